# Writes cfa.json, lavaan's answers to the plans that tests/cli/cfa runs, and the data that they read.
# Run it from the repository's root: Rscript tests/references/cfa.R
suppressMessages(library(lavaan))
options(warn = 1)

# The first 900 people of bfi, with made-up weights and counts, and some items cut into two and three levels.
set.seed(1)
items <- c(paste0("N", 1:4), paste0("C", 1:3), paste0("E", 3:5), paste0("A", 2:4))
survey <- read.csv("examples/data/bfi.csv")[1:900, c(items, "O1", "gender", "age", "education")]
for (item in items[1:7]) survey[[paste0("b", item)]] <- as.integer(survey[[item]] > if (grepl("N", item)) 3 else 4)
for (item in items[1:7]) survey[[paste0("t", item)]] <- findInterval(survey[[item]], c(3, 5))
survey$w <- round(runif(900, 20, 200))
survey$times <- sample(1:3, 900, replace = TRUE)
survey$band <- findInterval(survey$age, c(21, 30))
write.csv(survey, "tests/data/cfa-survey.csv", row.names = FALSE, na = "")
holzinger <- read.csv("examples/data/holzinger.csv")
write.csv(round(cov(holzinger[paste0("x", 1:9)]), 6), "tests/data/cfa-covariances.csv")
covariances <- as.matrix(read.csv("tests/data/cfa-covariances.csv", row.names = 1))
files <- list(survey = "tests/data/cfa-survey.csv", holzinger = "examples/data/holzinger.csv", democracy = "examples/data/democracy.csv")

## One description of a model gives both the plan's keys and lavaan's syntax.
format_list <- function(x) paste0("[", paste0('"', x, '"', collapse = ", "), "]")
format_table_key <- function(key, x) if (length(x)) sprintf("%s = { %s }", key, paste(names(x), "=", sapply(x, format_list), collapse = ", "))
format_plan_keys <- function(m) c(format_table_key("factors", m$factors), format_table_key("regressions", m$regressions),
  if (length(m$covariances)) sprintf("covariances = [%s]", paste(sapply(m$covariances, format_list), collapse = ", ")))
format_syntax_lines <- function(x, operator) if (length(x)) paste(names(x), operator, sapply(x, paste, collapse = " + "))
format_syntax <- function(m) c(format_syntax_lines(m$factors, "=~"), format_syntax_lines(m$regressions, "~"), unlist(lapply(m$covariances, paste, collapse = " ~~ ")))
# As in Mplus, the baseline fixes the slopes on observed predictors at 0.
fit_model <- function(m, data, ...) sem(paste(c(format_syntax(m), m$extra), collapse = "\n"), data, std.lv = TRUE,
  baseline.conditional.x.free.slopes = FALSE, ...)

make_table <- function(x, rows = rownames(x)) list(rows = I(rows), columns = I(colnames(x)), values = unname(as.matrix(x)))
format_label <- function(e) trimws(paste(e$lhs, e$op, e$rhs))
get_fit_measures <- function(fit, requested = NULL) {
  plain <- c(chi_square = "chisq", p_value = "pvalue", cfi = "cfi", tli = "tli", rmsea = "rmsea", rmsea_lower = "rmsea.ci.lower",
    rmsea_upper = "rmsea.ci.upper", baseline_chi_square = "baseline.chisq")
  known <- c(plain, setNames(paste0(plain, ".scaled"), paste0(names(plain), "_scaled")), parameters = "npar", df = "df",
    baseline_df = "baseline.df", srmr = "srmr", log_likelihood = "logl", aic = "aic", bic = "bic", n = "ntotal")
  computed <- fitMeasures(fit, fm.args = list(robust = FALSE))
  known <- known[known %in% names(computed)[!is.na(computed)] & (is.null(requested) | names(known) %in% requested)]
  setNames(as.numeric(computed[known]), names(known))
}

get_parameters <- function(fit) {
  e <- parameterEstimates(fit)
  s <- standardizedSolution(fit)
  s <- s[match(format_label(e), format_label(s)), ]
  selected <- e$se > 0 & e$op != "~*~"
  x <- cbind(estimate = e$est, se = e$se, lower = e$ci.lower, standardized = s$est.std, standardized_se = ifelse(s$se > 1e-7, s$se, NA))
  make_table(x[selected, ], format_label(e)[selected])
}

get_modification_indices <- function(fit) {
  m <- suppressWarnings(modindices(fit, sort. = TRUE))
  given <- lavNames(fit, "ov.x")
  m <- m[!(m$op == "~" & m$rhs %in% lavNames(fit, "ov.ord")), ]
  m <- head(m[m$op != "~1" & m$op != "~*~" & !m$lhs %in% given & (m$op == "~" | !m$rhs %in% given), ], 12)
  make_table(cbind(index = m$mi, expected_change = m$epc), format_label(m))
}

# Omega, AVE and HTMT by their published formulas, from lavaan's standardised solution. Each item has one factor.
compute_validity <- function(fit, factors) {
  s <- lavInspect(fit, "std")
  implied <- cov2cor(lavInspect(fit, "cov.ov"))
  r <- abs(cov2cor(lavInspect(fit, "sampstat")$cov))
  compute_omega <- function(f) sum(s$lambda[factors[[f]], f])^2 / sum(implied[factors[[f]], factors[[f]]])
  compute_ave <- function(f) mean(s$lambda[factors[[f]], f]^2)
  compute_monotrait_mean <- function(f) mean(r[factors[[f]], factors[[f]]][lower.tri(diag(length(factors[[f]])))])
  compute_htmt <- function(f, g) if (f == g) NA else mean(r[factors[[f]], factors[[g]]]) / sqrt(compute_monotrait_mean(f) * compute_monotrait_mean(g))
  f <- setNames(nm = names(factors))
  list(reliability = make_table(cbind(omega = sapply(f, compute_omega), ave = sapply(f, compute_ave))), htmt = make_table(outer(f, f, Vectorize(compute_htmt))),
    residuals = make_table(unclass(lavResiduals(fit, zstat = FALSE, summary = FALSE)$cov)))
}

compute_bifactor_omegas <- function(fit, factors) {
  lambda <- lavInspect(fit, "std")$lambda
  implied <- cov2cor(lavInspect(fit, "cov.ov"))
  compute_share <- function(f, of) sum(colSums(lambda[factors[[f]], of, drop = FALSE])^2) / sum(implied[factors[[f]], factors[[f]]])
  f <- setNames(nm = names(factors))
  make_table(cbind(omega = sapply(f, compute_share, of = f), omega_hierarchical = mapply(compute_share, f, f)))
}

# lavPredict shifts the scores of a model with observed variables in its regressions, by an amount that changes with
# `meanstructure`. There the scores are worked out from lavaan's estimates, by their definition.
compute_scores <- function(fit) {
  y <- lavInspect(fit, "data")
  factors <- lavNames(fit, "lv")
  selected <- head(order(-rowSums(is.na(y))), 20)
  rows <- lavInspect(fit, "case.idx")[selected]
  computed <- if (!any(colnames(y) %in% c(lavNames(fit, "eqs.y"), lavNames(fit, "eqs.x"))) && !length(lavNames(fit, "ov.x"))) {
    lavPredict(fit)[selected, , drop = FALSE]
  } else if (lavInspect(fit, "categorical")) {
    t(sapply(rows, find_posterior_mode, fit = fit))
  } else {
    all <- lavInspect(fit, "cov.all")
    means <- if (lavInspect(fit, "meanstructure")) list(lavInspect(fit, "mean.ov"), lavInspect(fit, "mean.lv")) else list(colMeans(y), 0)
    t(sapply(selected, function(i) {
      seen <- colnames(y)[!is.na(y[i, ])]
      unclass(means[[2]]) + drop((y[i, seen] - means[[1]][seen]) %*% solve(all[seen, seen], all[seen, factors]))
    }))
  }
  make_table(`colnames<-`(computed, factors), as.character(rows))
}

find_posterior_mode <- function(row, fit) {
  e <- lavInspect(fit, "est")
  y <- unlist(survey[row, rownames(e$lambda)])
  cuts <- rbind(-Inf, matrix(e$tau, ncol = length(y)), Inf)
  prior <- drop(e$gamma %*% unlist(survey[row, colnames(e$gamma)]))
  compute_cumulative <- function(level, f) pnorm((cuts[cbind(level, seq_along(y))] - e$lambda %*% f) / sqrt(diag(e$theta)))
  nlminb(prior, function(f) sum((f - prior) * solve(e$psi, f - prior)) / 2 - sum(log(compute_cumulative(y + 1, f) - compute_cumulative(y, f))))$par
}

cases <- list()
add_case <- function(name, file, data_keys, keys, statistics, tables) {
  cases[[name]] <<- list(data = file, data_keys = paste(data_keys, collapse = "\n"), keys = paste(keys, collapse = "\n"),
    statistics = as.list(statistics), tables = tables)
}

add_single_group_case <- function(name, source, m, keys = NULL, data_keys = NULL, data = read.csv(files[[source]]), with = "scores", ...) {
  message(name)
  fit <- fit_model(m, data, ...)
  explained <- lavInspect(fit, "r2")
  tables <- list(parameters = get_parameters(fit), modification_indices = get_modification_indices(fit), explained = make_table(cbind(r_squared = explained)))
  if ("validity" %in% with) tables <- c(tables, compute_validity(fit, m$factors))
  if ("wald" %in% with) {
    s <- subset(standardizedSolution(fit), op == "=~")
    tables$parameters <- make_table(cbind(standardized_z = s$z, standardized_p_value = s$pvalue), format_label(s))
  }
  if ("bifactor" %in% with) tables$reliability <- compute_bifactor_omegas(fit, m$factors)
  if ("scores" %in% with) tables$scores <- compute_scores(fit)
  add_case(name, files[[source]], data_keys, c(format_plan_keys(m), keys, if ("scores" %in% with) "save_scores = true"), get_fit_measures(fit), tables)
}

abilities <- list(visual = paste0("x", 1:3), textual = paste0("x", 4:6), speed = paste0("x", 7:9))
list_two_factors <- function(prefix = "") list(N = paste0(prefix, "N", 1:4), C = paste0(prefix, "C", 1:3))
traits <- c(list_two_factors(), list(E = paste0("E", 3:5), A = paste0("A", 2:4)))
mimic <- list(factors = traits[1:3], regressions = list(N = c("age", "gender"), C = "age", E = c("N", "C", "age"), O1 = c("C", "gender")))
crossed <- list(factors = modifyList(abilities, list(visual = c("x1", "x2", "x3", "x9"))), covariances = list(c("x5", "x3")))
MLR <- 'method = "mlr"'; FIML <- 'missing = "fiml"'; WLSMV <- 'method = "wlsmv"'; WEIGHT <- 'weight = "w"'
both <- c("scores", "validity")

add_single_group_case("plain", "holzinger", list(factors = abilities, covariances = list(c("x2", "x3"))), with = both)
add_single_group_case("cross_loading", "holzinger", crossed)
add_single_group_case("second_order", "survey", list(factors = c(traits, list(G = c("E", "A", "C", "N")))))
add_single_group_case("standardized_tests", "holzinger", list(factors = c(abilities, list(g = names(abilities)))), with = "wald")
add_single_group_case("bifactor", "holzinger", list(factors = c(abilities[-1], list(general = paste0("x", 1:9)))), "orthogonal = true", orthogonal = TRUE,
  with = c("scores", "bifactor"))
add_single_group_case("single_item", "holzinger", list(factors = c(abilities[1:2], list(speed = "x9"))), with = NULL)
add_single_group_case("paths", "democracy", list(factors = list(ind60 = paste0("x", 1:3), dem60 = paste0("y", 1:4), dem65 = paste0("y", 5:8)),
  regressions = list(dem60 = "ind60", dem65 = c("ind60", "dem60")), covariances = list(c("y1", "y5"), c("y2", "y6"))))
add_single_group_case("two_outcomes", "survey", list(factors = traits, regressions = list(A = c("N", "C"), O1 = "C", E = "N")))
add_single_group_case("feedback", "survey", list(factors = traits, regressions = list(E = c("A", "C"), A = c("E", "N"))), with = NULL)
add_single_group_case("observed", "survey", mimic)
add_single_group_case("observed_only", "democracy", list(regressions = list(y1 = c("x1", "x2"), y5 = c("y1", "x1"), y6 = "y5")), with = NULL)
add_single_group_case("observed_mlr", "survey", mimic, MLR, estimator = "MLR")
add_single_group_case("fiml", "survey", list(factors = traits), FIML, missing = "fiml", with = both)
add_single_group_case("fiml_mlr", "survey", list(factors = traits), c(FIML, MLR), missing = "fiml", estimator = "MLR")
add_single_group_case("fiml_observed", "survey", list(factors = list_two_factors(), regressions = list(N = c("age", "education"), C = "age")), c(FIML, MLR), missing = "fiml", estimator = "MLR")
# Without a mean structure, lavaan's robust test centres the rows on their unweighted means.
add_single_group_case("weights", "survey", list(factors = traits), NULL, WEIGHT, sampling.weights = "w", meanstructure = TRUE)
cases$weights$statistics[c("parameters", "srmr", "aic", "bic")] <- NULL
cases$weights$tables$parameters <- with(cases$weights$tables$parameters, {
  selected <- !endsWith(rows, "~1")
  list(rows = I(rows[selected]), columns = columns, values = values[selected, ])
})
add_single_group_case("weights_fiml", "survey", list(factors = list_two_factors()), FIML, WEIGHT, sampling.weights = "w", missing = "fiml")
expanded <- survey[rep(1:900, survey$times), ]
add_single_group_case("counts_mlr", "survey", list(factors = list_two_factors()), c(FIML, MLR), 'count = "times"', expanded, NULL, estimator = "MLR", missing = "fiml")
add_single_group_case("counts_wlsmv", "survey", list(factors = list_two_factors()), WLSMV, 'count = "times"', expanded, NULL, ordered = TRUE)
add_single_group_case("ordinal", "survey", list(factors = traits), WLSMV, ordered = TRUE, with = both)
add_single_group_case("binary", "survey", list(factors = list_two_factors("b")), WLSMV, ordered = TRUE, with = both)
add_single_group_case("ordinal_second_order", "survey", list(factors = c(traits, list(G = c("E", "A", "C", "N"))), covariances = list(c("N1", "N2"))), WLSMV, ordered = TRUE, with = NULL)
add_single_group_case("ordinal_paths", "survey", list(factors = traits[1:3], regressions = list(E = c("N", "C"), O1 = "E")), WLSMV, ordered = TRUE, with = NULL)
add_single_group_case("ordinal_weights", "survey", list(factors = list_two_factors()), WLSMV, WEIGHT, ordered = TRUE, sampling.weights = "w")
add_single_group_case("ordinal_observed", "survey", mimic, WLSMV, ordered = c(items[1:10], "O1"), with = NULL)
add_single_group_case("ordinal_predictors", "survey", list(factors = list_two_factors(), regressions = list(N = c("age", "gender"), C = "age", N4 = "gender")),
  WLSMV, ordered = items[1:7], with = NULL)
add_single_group_case("ordinal_predicted_scores", "survey", list(factors = list_two_factors(), regressions = list(N = c("age", "gender"), C = "age")), WLSMV, ordered = items[1:7])
add_single_group_case("ordinal_continuous", "survey", list(factors = list_two_factors(), regressions = list(age = c("N", "C"))), WLSMV, ordered = items[1:7], with = NULL)
add_single_group_case("ordinal_mediator", "survey", list(factors = list_two_factors(), regressions = list(age = "gender", O1 = c("gender", "age"), N = c("O1", "gender"), C = "age")),
  WLSMV, ordered = items[1:7], with = NULL)
local({
  fit <- fit_model(crossed, NULL, sample.cov = covariances, sample.nobs = 301)
  add_case("matrix", "tests/data/cfa-covariances.csv", c('layout = "covariance"', "n = 301"), format_plan_keys(crossed), get_fit_measures(fit), list(parameters = get_parameters(fit)))
})

# The derivatives of all the groups' statistics by a model's parameters, after its equality constraints.
compute_jacobian <- function(fit) {
  jacobian <- do.call(rbind, lavTech(fit, "delta"))
  constraints <- fit@Model@ceq.JAC
  if (nrow(constraints) == 0) return(jacobian)
  decomposition <- qr(t(constraints))
  jacobian %*% qr.Q(decomposition, complete = TRUE)[, -seq_len(decomposition$rank)]
}

# Satorra's (2000) scaled and shifted difference statistic from its definition, with both Jacobians at the restricted
# estimates. lavTestLRT of lavaan 0.7.2 evaluates each at its own model's estimates, which depends on the variables' units.
compute_satorra_statistic <- function(general, restricted) {
  # The general model reproduces the restricted model's implied statistics exactly, so fitting it to them finds that point.
  statistics <- general@SampleStats
  statistics@WLS.obs <- lapply(lavTech(restricted, "wls.est"), as.numeric)
  options <- modifyList(general@Options, list(se = "none", test = "none", baseline = FALSE))
  embedded <- lavaan(slot_options = options, slot_par_table = general@ParTable, slot_sample_stats = statistics, slot_data = general@Data)
  stopifnot(max(abs(unlist(lavTech(embedded, "wls.est")) - unlist(statistics@WLS.obs))) < 1e-4)

  multipliers <- lavInspect(general, "nobs") - 1
  weight <- as.matrix(Matrix::bdiag(Map(`*`, lavTech(general, "wls.v"), multipliers)))
  gamma <- as.matrix(Matrix::bdiag(Map(`/`, lavTech(general, "gamma"), multipliers)))
  compute_projection <- function(jacobian) weight %*% jacobian %*% solve(t(jacobian) %*% weight %*% jacobian, t(jacobian) %*% weight)
  u_gamma <- (compute_projection(compute_jacobian(embedded)) - compute_projection(compute_jacobian(restricted))) %*% gamma
  difference <- fitMeasures(restricted, c("chisq", "df")) - fitMeasures(general, c("chisq", "df"))
  scale <- sqrt(difference[["df"]] / sum(u_gamma * t(u_gamma)))
  scale * difference[["chisq"]] + difference[["df"]] - scale * sum(diag(u_gamma))
}

## Invariance. `steps` gives each step's arguments to lavaan.
add_invariance_case <- function(name, m, group, steps, keys = NULL, data_keys = NULL, ...) {
  message(name)
  data <- survey[order(survey[[group]]), ]
  fits <- lapply(steps, function(step) do.call(fit_model, c(list(c(m, list(extra = step$extra)), data, group = group, ...), step[names(step) != "extra"])))
  requested <- c("chi_square", "df", "cfi", "rmsea", "srmr", "aic", "chi_square_scaled", "cfi_scaled", "rmsea_scaled")
  differences <- sapply(seq_along(fits)[-1], function(k) {
    if (fitMeasures(fits[[k]], "df") == fitMeasures(fits[[k - 1]], "df")) return(NA)
    if (lavInspect(fits[[k]], "categorical")) return(compute_satorra_statistic(fits[[k - 1]], fits[[k]]))
    suppressWarnings(lavTestLRT(fits[[k - 1]], fits[[k]]))[2, "Chisq diff"]
  })
  tables <- list(invariance = make_table(cbind(t(sapply(fits, get_fit_measures, requested)), chi_square_difference = c(NA, differences))))
  labels <- paste0(group, "=", lavInspect(fits$scalar, "group.label"))
  e <- subset(parameterEstimates(fits$scalar), op == "~1" & lhs %in% names(m$factors) & se > 0)
  tables$factor_means <- make_table(cbind(estimate = e$est, se = e$se), paste0(e$lhs, ", ", labels[e$group]))
  s <- subset(standardizedSolution(fits$configural), op == "=~")
  tables$group_loadings <- make_table(matrix(s$est.std, ncol = length(labels), dimnames = list(unique(format_label(s)), labels)))
  add_case(name, files$survey, data_keys, c(format_plan_keys(m), keys, sprintf('group = "%s"', group)), c(groups = length(labels)), tables)
}
constrain_equal <- function(...) list(group.equal = c(...))
continuous <- list(configural = constrain_equal(""), metric = constrain_equal("loadings"),
  scalar = constrain_equal("loadings", "intercepts"), strict = constrain_equal("loadings", "intercepts", "residuals"))
ordinal <- list(configural = constrain_equal(""), thresholds = constrain_equal("thresholds"), metric = constrain_equal("thresholds", "loadings"),
  scalar = constrain_equal("thresholds", "loadings", "intercepts"),
  strict = c(constrain_equal("thresholds", "loadings", "intercepts", "residuals"), parameterization = "theta"))
add_invariance_case("invariance_ml", list(factors = list_two_factors(), covariances = list(c("N1", "N2"))), "band", continuous)
add_invariance_case("invariance_mlr", list(factors = list_two_factors()), "band", continuous, MLR, estimator = "MLR")
add_invariance_case("invariance_fiml", list(factors = list_two_factors()), "gender", continuous, c(FIML, MLR), estimator = "MLR", missing = "fiml")
add_invariance_case("invariance_weights", list(factors = list_two_factors()), "gender", continuous, NULL, WEIGHT, sampling.weights = "w")
add_invariance_case("invariance_paths", list(factors = list_two_factors(), regressions = list(N = "age", C = c("N", "age"))), "gender", continuous)
add_invariance_case("invariance_ordinal", list(factors = list_two_factors()), "band", ordinal, WLSMV, ordered = TRUE)
add_invariance_case("invariance_three_levels", list(factors = list_two_factors("t")), "gender", ordinal, WLSMV, ordered = TRUE)
# Binary items leave nothing to test before the scalar step, where their scales are free in the second group.
scales <- with(list(item = unlist(list_two_factors("b"))), sprintf("%s ~*~ c(1, NA) * %s", item, item))
add_invariance_case("invariance_binary", list(factors = list_two_factors("b")), "gender",
  list(configural = ordinal$configural, scalar = c(ordinal$scalar, list(extra = scales)), strict = ordinal$strict), WLSMV, ordered = TRUE)

format_json <- function(x) jsonlite::toJSON(x, auto_unbox = TRUE, digits = I(7), na = "null")
writeLines(c(sprintf('{"source": "lavaan %s",', packageVersion("lavaan")),
  paste0('"', names(cases), '": ', sapply(cases, format_json), c(rep(",", length(cases) - 1), "}"))), "tests/references/cfa.json")
