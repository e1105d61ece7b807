# Writes invariance.json, the answers of lavaan and semTools to the plans that tests/cli/cfa/invariance_lavaan.rs runs,
# and the simulated panel that they read. Run it from the repository's root: Rscript tests/references/invariance.R
suppressMessages({library(lavaan); library(semTools)})
options(warn = 1)

# The functions of cfa.R, without its cases.
for (statement in parse("tests/references/cfa.R")) {
  if (identical(statement[[1]], quote(`<-`)) && is.call(statement[[3]]) && identical(statement[[3]][[1]], quote(`function`))) eval(statement)
}

# Four items on three occasions (a, b, c), in two groups. The intercept of item 4 rises on the last occasion and in the
# second group. Columns o* are cut into four levels, t* into two, and m* have drop-out that depends on a1.
set.seed(3)
row_count <- 500
panel <- data.frame(g = rep(1:2, each = row_count / 2))
trait <- rnorm(row_count, 0.3 * panel$g - 0.45)
specific <- matrix(rnorm(4 * row_count, sd = 0.3), row_count)
for (k in 1:3) {
  state <- 0.8 * trait + rnorm(row_count, 0.2 * k - 0.4, 0.6)
  for (j in 1:4) {
    name <- paste0(letters[k], j)
    shift <- if (j == 4) 0.5 * (k == 3) + 0.5 * (panel$g == 2) - 0.4 else 0
    panel[[name]] <- round(c(0.8, 0.7, 0.9, 0.7)[j] * state + specific[, j] + rnorm(row_count, shift, 0.6), 2)
  }
}
for (name in names(panel)[-1]) {
  panel[[paste0("o", name)]] <- findInterval(panel[[name]], c(-0.8, 0, 0.8))
  panel[[paste0("t", name)]] <- as.integer(panel[[name]] > c(-0.7, 0.6, -0.4, 0.9)[as.integer(substring(name, 2))])
}
has_dropped_out <- panel$a1 + rnorm(row_count) > 1
for (name in c(paste0("c", 1:4), paste0("oc", 1:4))) panel[[paste0("m", name)]] <- ifelse(has_dropped_out, NA, panel[[name]])
# In the second group, the middle threshold of `shifted` is higher.
panel$shifted <- (panel$a2 > -0.8) + (panel$a2 > 0.5 * panel$g - 0.75) + (panel$a2 > 0.8)
write.csv(panel, "tests/data/invariance-panel.csv", row.names = FALSE, na = "")

files <- list(panel = "tests/data/invariance-panel.csv", holzinger = "examples/data/holzinger.csv")
holzinger <- read.csv(files$holzinger)
holzinger <- holzinger[order(holzinger$school), ]
cases <- list()
format_model <- function(syntax) sprintf('model = """\n%s\n"""', paste(syntax, collapse = "\n"))
format_key <- function(key, x) paste(key, "=", if (length(x)) format_list(x) else "[]")
WLSMV <- 'method = "wlsmv"'; MLR <- 'method = "mlr"'; VARIANCE <- 'identification = "variance"'
abilities <- c("visual =~ x1 + x2 + x3", "textual =~ x4 + x5 + x6", "speed =~ x7 + x8 + x9")
format_factor <- function(factor, prefix) paste(factor, "=~", paste0(prefix, 1:4, collapse = " + "))
groups <- list(panel = "g", holzinger = "school")

## One multigroup model. `extra` has what lavaan needs in addition to fit the same model.
add_equal_case <- function(name, source, syntax, equal, partial = NULL, keys = NULL, extra = NULL, freed = partial, ...) {
  message(name)
  classes <- sub("residual_", "residual.", sub("factor_", "lv.", equal))
  fit <- sem(c(syntax, extra), get(source), group = groups[[source]], group.equal = c("", classes)[if (length(equal)) -1 else 1], group.partial = freed, ...)
  e <- subset(parameterEstimates(fit), se > 0)
  parameters <- make_table(cbind(estimate = e$est, se = e$se), sprintf("%s [%s]", format_label(e), lavInspect(fit, "group.label")[e$group]))
  keys <- c(format_model(syntax), sprintf('group = "%s"', groups[[source]]), format_key("group_equal", equal), if (length(partial)) format_key("partial", partial), keys)
  add_case(name, files[[source]], NULL, keys, get_fit_measures(fit, c("chi_square", "chi_square_scaled", "df")), list(parameters = parameters))
}
scalar <- c("loadings", "intercepts"); ordinal_scalar <- c("thresholds", scalar)
add_equal_case("equal_nothing", "holzinger", abilities, NULL)
add_equal_case("equal_partial_item", "holzinger", abilities, scalar, c("x3", "x7~ 1"), freed = c("visual =~ x3", "x3 ~1", "x7 ~1"))
add_equal_case("equal_partial_marker", "holzinger", abilities, scalar, "textual=~x4")
add_equal_case("equal_variance_identified", "holzinger", abilities, c(scalar, "residuals"), "x3 ~~ x3", c(VARIANCE, MLR), std.lv = TRUE, estimator = "MLR")
add_equal_case("equal_structure", "holzinger", c(abilities, "speed ~ visual + ageyr", "x2 ~~ x7"),
  c(scalar, "regressions", "factor_variances", "factor_covariances", "residual_covariances", "means"))
ordinal_factor <- format_factor("f", "oa")
add_equal_case("equal_thresholds", "panel", ordinal_factor, c("loadings", "thresholds"), keys = WLSMV, ordered = TRUE)
add_equal_case("equal_ordinal_partial", "panel", ordinal_factor, ordinal_scalar, "oa4", WLSMV, "oa4 ~*~ c(1, 1) * oa4", c("f =~ oa4", paste0("oa4 | t", 1:3)), ordered = TRUE)
add_equal_case("equal_binary", "panel", format_factor("f", "ta"), ordinal_scalar, keys = WLSMV, extra = sprintf("ta%d ~*~ c(1, NA) * ta%d", 1:4, 1:4), ordered = TRUE)
add_equal_case("equal_theta", "panel", ordinal_factor, c(ordinal_scalar, "residuals"), "oa2 ~~ oa2", c(WLSMV, 'parameterization = "theta"'), ordered = TRUE, parameterization = "theta")

## The sequence. `fit_step` takes the equal classes and further freed parameters. `tested` are the parameters of the step `failed`.
compute_difference <- function(general, restricted) {
  if (lavInspect(general, "categorical")) compute_satorra_statistic(general, restricted) else lavTestLRT(general, restricted)[2, "Chisq diff"]
}
add_sequence_case <- function(name, source, keys, steps, fit_step, mean_labels, failed = NULL, tested = NULL) {
  message(name)
  fits <- lapply(steps, fit_step, NULL)
  differences <- mapply(compute_difference, head(fits, -1), fits[-1])
  measures <- t(sapply(fits, get_fit_measures, c("chi_square", "chi_square_scaled", "df", "rmsea")))
  e <- subset(parameterEstimates(fits$scalar), op == "~1" & lhs %in% lavNames(fits$scalar, "lv") & se > 0)
  tables <- list(invariance = make_table(cbind(measures, chi_square_difference = c(NA, differences))))
  if (length(mean_labels)) tables$factor_means <- make_table(cbind(estimate = e$est, se = e$se), mean_labels)
  if (length(tested)) tables$invariance_parameters <- make_table(t(sapply(tested, function(parameter) {
    general <- fit_step(steps[[failed]], parameter)
    c(chi_square = compute_difference(general, fits[[failed]]), df = unname(fitMeasures(fits[[failed]], "df") - fitMeasures(general, "df")))
  })))
  add_case(name, files[[source]], NULL, keys, c(n = nrow(get(source))), tables)
}
continuous <- list(configural = "", metric = "loadings", scalar = scalar, strict = c(scalar, "residuals"))
ordinal <- list(configural = "", thresholds = "thresholds", metric = c("thresholds", "loadings"), scalar = ordinal_scalar)
fit_groups <- function(source, syntax, partial = NULL, ...) function(equal, freed) {
  # A freed marker loading would leave the configural model unidentified.
  sem(syntax, get(source), group = groups[[source]], group.equal = equal, group.partial = if (equal[1] != "") c(partial, freed), ...)
}
school_keys <- function(...) c(format_model(abilities), 'group = "school"', ...)
school_means <- paste0(c("visual", "textual", "speed"), ", school=Pasteur")
add_sequence_case("groups_mlr", "holzinger", school_keys(MLR), continuous, fit_groups("holzinger", abilities, estimator = "MLR"), school_means, "scalar", paste0("x", 1:9, " ~1"))
add_sequence_case("groups_partial", "holzinger", school_keys(VARIANCE, 'partial = ["x3 ~1", "x7"]'), continuous,
  fit_groups("holzinger", abilities, c("x3 ~1", "x7 ~1", "speed =~ x7"), std.lv = TRUE), school_means)
add_sequence_case("groups_partial_marker", "holzinger", school_keys('partial = ["x3 ~1", "x7"]'), continuous,
  fit_groups("holzinger", abilities, c("x3 ~1", "x7 ~1", "speed =~ x7")), school_means)
ordinal_keys <- c(format_model(ordinal_factor), 'group = "g"', WLSMV)
add_sequence_case("groups_ordinal", "panel", ordinal_keys, ordinal, fit_groups("panel", ordinal_factor, ordered = TRUE), "f, g=2", "scalar", paste0("oa", 1:4, " ~1"))
shifted_factor <- "f =~ oa1 + shifted + oa3 + oa4"
add_sequence_case("groups_thresholds", "panel", c(format_model(shifted_factor), 'group = "g"', WLSMV), ordinal, fit_groups("panel", shifted_factor, ordered = TRUE),
  NULL, "thresholds", c("oa1 | t3", "shifted | t2"))
block <- paste(paste0('efa("b")*f', 1:3, collapse = " + "), "=~", paste0("x", 1:9, collapse = " + "))
add_sequence_case("groups_esem", "holzinger", c(format_model(block), 'group = "school"'), continuous, fit_groups("holzinger", block, rotation = "none"),
  NULL, "scalar", c("x3 ~1", "x7 ~1"))

## Occasions. For semTools, the factor is f and the items are a1_ to a4_ on every occasion.
fit_occasions <- function(prefixes, partial = NULL, group = NULL, ordered = NULL, ...) function(equal, freed) {
  factors <- paste0("f", seq_along(prefixes))
  items <- setNames(lapply(1:4, function(j) paste0(prefixes, j)), paste0(prefixes[1], 1:4, "_"))
  freed <- gsub(paste0("(", prefixes[1], "[1-4])"), "\\1_", sub("^f1", "f", c(partial, freed)))
  parameterization <- if ("residuals" %in% equal) "theta" else "delta"
  syntax <- measEq.syntax(paste(mapply(format_factor, factors, prefixes), collapse = "\n"), panel, ID.fac = "std.lv", meanstructure = TRUE, ordered = ordered, parameterization = parameterization,
    longFacNames = list(f = factors), longIndNames = items, long.equal = equal, long.partial = if (length(freed)) freed else "", group = group, group.equal = if (length(group)) equal else "", ...)
  cfa(as.character(syntax), panel, ordered = ordered, parameterization = parameterization, group = group, ...)
}
occasion_keys <- function(prefixes, ...) {
  k <- seq_along(prefixes)
  c(sprintf("factors = { %s }", paste0("f", k, " = ", sapply(prefixes, function(prefix) format_list(paste0(prefix, 1:4))), collapse = ", ")),
    sprintf("occasions = { %s }", paste0("w", k, ' = ["f', k, '"]', collapse = ", ")), ...)
}
waves <- c("a", "b", "c"); wave_means <- c("f2, w2", "f3, w3")
add_sequence_case("occasions_ml", "panel", occasion_keys(waves), continuous, fit_occasions(waves), wave_means, "scalar", paste0("a", 1:4, " ~1"))
add_sequence_case("occasions_partial_fiml", "panel", occasion_keys(c("a", "b", "mc"), MLR, 'missing = "fiml"', 'partial = ["mc4 ~ 1"]'), continuous,
  fit_occasions(c("a", "b", "mc"), "a4 ~ 1", estimator = "MLR", missing = "fiml"), wave_means)
list_items <- function(prefixes) c(outer(prefixes, 1:4, paste0))
add_sequence_case("occasions_ordinal", "panel", occasion_keys(c("oa", "oc"), WLSMV), ordinal,
  fit_occasions(c("oa", "oc"), ordered = list_items(c("oa", "oc"))), "f2, w2")
add_sequence_case("occasions_pairwise", "panel", occasion_keys(c("oa", "moc"), WLSMV, 'missing = "pairwise"'), ordinal,
  fit_occasions(c("oa", "moc"), ordered = list_items(c("oa", "moc")), missing = "pairwise"), "f2, w2")
add_sequence_case("occasions_and_groups", "panel", occasion_keys(c("a", "b"), 'group = "g"'), continuous, fit_occasions(c("a", "b"), group = "g"),
  c("f2, g=1, w2", "f1, g=2, w1", "f2, g=2, w2"))

writeLines(c(sprintf('{"source": "lavaan %s, semTools %s",', packageVersion("lavaan"), packageVersion("semTools")),
  paste0('"', names(cases), '": ', sapply(cases, format_json), c(rep(",", length(cases) - 1), "}"))), "tests/references/invariance.json")
