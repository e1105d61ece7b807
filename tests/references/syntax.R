# Writes syntax.json, lavaan's results for the models that tests/cli/cfa/syntax_lavaan.rs runs, and one data file.
# Run it from the repository's root: Rscript tests/references/syntax.R
suppressMessages(library(lavaan))
options(warn = 1)

# Simulated: four occasions with dropout, a covariate, and one trait of twin pairs.
set.seed(1)
n <- 240
x <- rnorm(n)
level <- 5 + 0.5 * x + rnorm(n)
slope <- 1 + 0.3 * x + 0.2 * level + rnorm(n, sd = 0.5)
panel <- data.frame(x, setNames(lapply(0:3, function(time) level + time * slope + rnorm(n, sd = 0.8)), paste0("t", 1:4)))
panel$m4 <- ifelse(panel$t1 > 6.2, NA, panel$t4)
panel$zygosity <- rep(c("dz", "mz"), each = n / 2)
genes <- rnorm(n)
shared <- rnorm(n)
panel$twin1 <- 0.7 * genes + 0.5 * shared + rnorm(n, sd = 0.5)
panel$twin2 <- 0.7 * ifelse(panel$zygosity == "mz", genes, 0.5 * genes + sqrt(0.75) * rnorm(n)) + 0.5 * shared + rnorm(n, sd = 0.5)
write.csv(rapply(panel, round, "numeric", how = "replace", digits = 3), "tests/data/cfa/panel.csv", row.names = FALSE, na = "")
files <- list(panel = "tests/data/cfa/panel.csv", survey = "tests/data/cfa-survey.csv", holzinger = "examples/data/holzinger.csv",
  democracy = "examples/data/democracy.csv", matrix = "tests/data/cfa-covariances.csv")

make_table <- function(x, rows) list(rows = I(rows), columns = I(colnames(x)), values = unname(x))

# Every row of lavaan's table but the exogenous moments, and the defaults that only set a unit or an origin.
get_tables <- function(fit) {
  p <- parTable(fit)
  label <- trimws(paste(p$lhs, p$op, p$rhs))
  if (lavInspect(fit, "ngroups") > 1) label <- paste0(label, " [", lavInspect(fit, "group.label")[pmax(p$group, 1)], "]")
  is_derived <- p$op == "~~" & p$lhs == p$rhs & p$lhs %in% lavNames(fit, "ov.ord")
  is_default <- p$user == 0 & p$free == 0 & (p$op %in% c("~1", "~*~") | (p$op == "~~" & p$lhs != p$rhs))
  selected <- p$op %in% c("=~", "~", "~~", "~1", "|", "~*~") & p$exo == 0 & !is_default & !(is_derived & p$user == 0) & !(p$op == "=~" & p$lhs == p$rhs)
  selected <- selected | (p$op == "~" & p$free > 0)
  varies <- selected & p$free > 0 & p$se > 1e-5
  list(estimates = make_table(cbind(estimate = p$est[selected]), label[selected]), errors = make_table(cbind(se = p$se[varies]), label[varies]))
}

cases <- list()
add_case <- function(name, source, model, keys = NULL, data_keys = NULL, ...) {
  message(name)
  options <- list(model, baseline.conditional.x.free.slopes = FALSE, ...)
  if (source == "matrix") options$sample.cov <- as.matrix(read.csv(files$matrix, row.names = 1)) else options$data <- read.csv(files[[source]])
  if (!is.null(options$group)) options$group.label <- as.character(sort(unique(options$data[[options$group]])))
  fit <- do.call(sem, options)
  stopifnot(lavInspect(fit, "converged"))
  measures <- c(chi_square = "chisq", df = "df", cfi = "cfi", baseline_df = "baseline.df", chi_square_scaled = "chisq.scaled", aic = "aic")
  computed <- fitMeasures(fit, fm.args = list(robust = FALSE))
  measures <- measures[measures %in% names(computed)[!is.na(computed)]]
  cases[[name]] <<- c(list(data = files[[source]], data_keys = paste(data_keys, collapse = "\n"), keys = paste(keys, collapse = "\n"), model = model,
    statistics = as.list(setNames(as.numeric(computed[measures]), names(measures)))), get_tables(fit))
}

MLR <- 'method = "mlr"'; WLSMV <- 'method = "wlsmv"'; VARIANCE <- 'identification = "variance"'; THETA <- 'parameterization = "theta"'
two <- "visual =~ x1 + x2 + x3\ntextual =~ x4 + x5 + x6\n"
growth <- "i =~ 1*t1 + 1*t2 + 1*t3 + 1*t4\ns =~ 0*t1 + 1*t2 + 2*t3 + 3*t4\nt1 + t2 + t3 + t4 ~ 0*1\ni + s ~ 1\n"
items <- paste0("tN", 1:4)

## Defaults
add_case("marker", "holzinger", paste0(two, "x9 ~ visual + ageyr; x8 ~ textual; speed =~ x7; speed ~ textual; x5 ~~ x2"))
add_case("factor_covariance", "holzinger", paste0(two, "x9 ~~ visual + textual; x7 ~ x9"))
add_case("variance", "holzinger", "visual =~ x1 + 0.5*x2 + x3; visual ~~ NA*visual; textual =~ x4 + x5 + x6; textual ~~ 2*textual", VARIANCE, std.lv = TRUE)
add_case("modelled_predictors", "holzinger", "x9 ~ x1 + x2 + x3 + x4; x2 ~~ x1; x6 ~~ x5; x7 ~~ x9")
add_case("orthogonal", "holzinger", paste0(two, "f =~ x7 + x8; f + x9 ~ visual + textual"), "orthogonal = true", orthogonal = TRUE)
add_case("single_indicators", "holzinger", paste0(two, "g =~ visual; f =~ x9; x9 ~~ 0.2*x9; h =~ x7"))
add_case("phantom", "holzinger", paste0(two, "p =~ 0; p ~~ 1*p; x7 ~ a*p + start(0.5)*p + visual; x8 ~ a*p + textual; x7 ~~ 0*x8"))
add_case("modifiers", "holzinger", "visual =~ start(2)*x1 + 0.5?x2 + equal('visual=~x2')*x3\ntextual =~ NA*x4 + label('l')*x4 +\n (1/2)*x5\n + l*x6\ntextual ~ -0.5*visual")
add_case("labelled_marker", "holzinger", "visual =~ a*x1 + a*x2 + x3; textual =~ x4 + x5 + x6")
add_case("bifactor", "holzinger", "g =~ x1 + x2 + x3 + x4 + x5 + x6 + x7 + x8 + x9; t =~ x4 + x5 + x6; s =~ x7 + x8 + x9; g ~~ 0*t + 0*s; t ~~ 0*s")

## Means
add_case("growth", "panel", paste0(growth, "i + s ~ x"))
add_case("growth_free_times", "panel", paste0(sub("2\\*t3 \\+ 3\\*t4", "t3 + t4", growth), "t1 ~~ e*t1; t2 ~~ e*t2; t3 ~~ e*t3; t4 ~~ e*t4"), MLR, estimator = "MLR")
add_case("growth_fiml", "panel", gsub("t4", "m4", growth), 'missing = "fiml"', missing = "fiml")
add_case("means", "democracy", "a =~ y1 + l*y2 + y3; b =~ y5 + l*y6 + y7; y1 + y5 ~ m*1; y2 + y6 ~ n*1; b ~ 1")

## Constraints
add_case("effects_coding", "holzinger", "f =~ NA*x4 + a*x4 + b*x5 + c*x6 + d*x1; x4 ~ i*1; x5 ~ j*1; x6 ~ k*1; x1 ~ l*1; f ~ 1; a + b + c + d == 4; i == -(j + k + l)")
add_case("nonlinear", "holzinger", "f =~ x1 + a*x2 + b*x3; g =~ x4 + c*x5 + d*x6; r := a / b; r == sqrt(d / c); exp(a) == 1 + b^2", MLR, estimator = "MLR")
add_case("bounds", "holzinger", "f =~ x1 + a*x2 + upper(0.6)*x3; g =~ x4 + x5 + x6; x4 ~~ e*x4; 0.5 < e; a > 0")
add_case("inequality", "holzinger", "f =~ x1 + a*x2 + b*x3; g =~ x4 + c*x5 + d*x6; a > b + 0.1; c > d")
add_case("weights", "survey", "N =~ N1 + a*N2 + a*N3 + N4; N ~ age; N1 ~ 1", data_keys = 'weight = "w"', sampling.weights = "w", estimator = "MLR")
add_case("observed_information", "holzinger", "f =~ x1 + x2 + x3; g =~ x4 + x5 + x6; g ~ f + x7", 'information = "observed"', information = "observed")
add_case("matrix", "matrix", "f =~ x1 + a*x2 + b*x3; g =~ x4 + x5 + x6; b == 2*a", data_keys = c('layout = "covariance"', "n = 301"), sample.nobs = 301)

## Ordinal variables
add_case("thresholds", "survey", "N =~ tN1 + tN2 + a*tN3 + a*tN4; tN1 | b*t1 + t2; tN3 | b*t1 + 0.6*t2; N ~ gender", WLSMV, ordered = items)
add_case("scales", "survey", "N =~ tN1 + tN2 + tN3 + tN4; tN1 + tN2 | a*t1 + b*t2; tN2 ~*~ tN2; tN2 ~ 1", WLSMV, ordered = items)
add_case("theta", "survey", "N =~ tN1 + tN2 + tN3 + tN4; tN1 + tN3 | a*t1 + b*t2; tN3 ~~ NA*tN3", c(WLSMV, THETA), ordered = items, parameterization = "theta")
add_case("ordinal_constraint", "survey", "N =~ tN1 + a*tN2 + b*tN3 + c*tN4; c == a * b", WLSMV, ordered = items)

## Groups
add_case("groups", "holzinger", "f =~ x1 + c(a, a)*x2 + c(b, c)*x3 + c(0, NA)*x9; x1 ~ c(m, m)*1; f ~ c(0, NA)*1; x2 ~~ e*x2; b == 2*c", 'group = "school"', group = "school")
add_case("group_paths", "holzinger", "x4 ~ c(a, a)*x1 + c(b, c)*x2; x5 ~ c(d, e)*x4", c('group = "sex"', MLR), group = "sex", estimator = "MLR")
add_case("twins", "panel", "A1 =~ NA*twin1 + c(a, a)*twin1 + 0.5?twin1; A2 =~ NA*twin2 + c(a, a)*twin2 + 0.5?twin2
C =~ NA*twin1 + c(s, s)*twin1 + c(s, s)*twin2
A1 ~~ 1*A1 + c(0.5, 1)*A2 + 0*C; A2 ~~ 1*A2 + 0*C; C ~~ 1*C
twin1 ~~ c(e, e)*twin1; twin2 ~~ c(e, e)*twin2; twin1 + twin2 ~ c(m, m)*1", 'group = "zygosity"', group = "zygosity")
add_case("ordinal_groups", "survey", "N =~ tN1 + c(a, a)*tN2 + tN3 + tN4; tN1 | c(b, b)*t1 + c(d, d)*t2; tN1 ~*~ c(1, NA)*tN1; N ~ c(0, NA)*1", c(WLSMV, 'group = "gender"'),
  ordered = items, group = "gender")

jsonlite::write_json(c(list(source = paste("lavaan", packageVersion("lavaan"))), cases), "tests/references/syntax.json", auto_unbox = TRUE, digits = I(8), na = "null")
