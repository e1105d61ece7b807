# Writes ordinal.json, the expected values of tests/cli/cfa/ordinal.rs, and the data that it reads. It needs cfa.R's data.
# Run it from the repository's root: Rscript tests/references/ordinal.R
suppressMessages({ library(lavaan); library(semTools) })
options(warn = -1)

# The first 600 rows of the survey. A seventh of each item is deleted at random. `pN1` and `pC1` are never observed together.
set.seed(1)
files <- list(survey = "tests/data/cfa-survey.csv", incomplete = "tests/data/cfa-incomplete.csv", holzinger = "examples/data/holzinger.csv")
survey <- read.csv(files$survey)
items <- c(paste0("N", 1:4), paste0("C", 1:3))
incomplete <- survey[1:600, c(items, "E3", "E4", "gender", "age", "w", "times")]
incomplete$pN1 <- replace(incomplete$N1, c(TRUE, FALSE), NA)
incomplete$pC1 <- replace(incomplete$C1, c(FALSE, TRUE), NA)
for (item in c(items, "E3", "E4")) incomplete[[item]][runif(600) < 1 / 7] <- NA
write.csv(incomplete, files$incomplete, row.names = FALSE, na = "")

format_list <- function(x) paste0("[", paste0('"', x, '"', collapse = ", "), "]")
format_table_key <- function(key, x) if (length(x)) sprintf("%s = { %s }", key, paste(names(x), "=", sapply(x, format_list), collapse = ", "))
format_syntax_lines <- function(x, operator) if (length(x)) paste(names(x), operator, sapply(x, paste, collapse = " + "))
format_label <- function(e) trimws(paste(e$lhs, e$op, e$rhs))
make_table <- function(x, rows = rownames(x)) list(rows = I(rows), columns = I(colnames(x)), values = unname(as.matrix(x)))
fit_model <- function(m, data, ...) sem(c(format_syntax_lines(m$factors, "=~"), format_syntax_lines(m$regressions, "~")), data, std.lv = TRUE,
  baseline.conditional.x.free.slopes = FALSE, ...)

ROBUST <- c(cfi_robust = "cfi.robust", tli_robust = "tli.robust", rmsea_robust = "rmsea.robust",
  rmsea_lower_robust = "rmsea.ci.lower.robust", rmsea_upper_robust = "rmsea.ci.upper.robust")
SCALED <- c(n = "ntotal", df = "df", chi_square = "chisq", chi_square_scaled = "chisq.scaled", cfi_scaled = "cfi.scaled", srmr = "srmr")
get_measures <- function(fit, keys) setNames(as.numeric(fitMeasures(fit, keys, fm.args = list(robust = any(keys %in% ROBUST)))), names(keys))
get_parameters <- function(fit) {
  e <- subset(parameterEstimates(fit, standardized = TRUE), se > 0 & op != "~*~")
  make_table(cbind(estimate = e$est, se = e$se, standardized = e$std.all), format_label(e))
}

cases <- list()
add_case <- function(name, source, m, keys, statistics = NULL, tables = NULL, data_keys = "") {
  message(name)
  keys <- c(format_table_key("factors", m$factors), format_table_key("regressions", m$regressions), keys)
  cases[[name]] <<- list(data = files[[source]], data_keys = data_keys, keys = paste(keys, collapse = "\n"), statistics = as.list(statistics), tables = tables)
}
MLR <- 'method = "mlr"'; FIML <- 'missing = "fiml"'; WLSMV <- 'method = "wlsmv"'; PAIRWISE <- c(WLSMV, 'missing = "pairwise"')
WEIGHT <- 'weight = "w"'; GROUP <- 'group = "gender"'
two <- list(factors = list(N = paste0("N", 1:4), C = paste0("C", 1:3)))
predicted <- c(two, list(regressions = list(N = c("age", "gender"), C = "age")))

## Robust indices
add_robust_case <- function(name, source, m, keys, data_keys = "", ...) {
  add_case(name, source, m, keys, get_measures(fit_model(m, read.csv(files[[source]]), ...), ROBUST), data_keys = data_keys)
}
add_robust_case("robust_mlr", "survey", two, MLR, estimator = "MLR")
add_robust_case("robust_mlr_predictors", "survey", predicted, MLR, estimator = "MLR")
add_robust_case("robust_fiml", "incomplete", two, c(MLR, FIML), estimator = "MLR", missing = "fiml")
add_robust_case("robust_fiml_predictors", "incomplete", predicted, c(MLR, FIML), estimator = "MLR", missing = "fiml")
add_robust_case("robust_wlsmv", "survey", two, WLSMV, ordered = TRUE)
add_robust_case("robust_wlsmv_weights", "survey", two, WLSMV, WEIGHT, ordered = TRUE, sampling.weights = "w")

fit_steps <- function(data, steps, ...) lapply(steps, function(step) do.call(fit_model, c(list(two, data[order(data$gender), ], group = "gender", ...), step)))
constrain_equal <- function(...) list(group.equal = c(...))
continuous <- list(configural = constrain_equal(""), scalar = constrain_equal("loadings", "intercepts"))
ordinal <- list(configural = constrain_equal(""), thresholds = constrain_equal("thresholds"), scalar = constrain_equal("thresholds", "loadings", "intercepts"),
  strict = c(constrain_equal("thresholds", "loadings", "intercepts", "residuals"), parameterization = "theta"))
add_steps_case <- function(name, source, keys, fits, measure) add_case(name, source, two, c(keys, GROUP), tables = list(invariance = make_table(t(sapply(fits, measure)))))
add_steps_case("robust_mlr_groups", "survey", MLR, fit_steps(survey, continuous, estimator = "MLR"), function(fit) get_measures(fit, ROBUST))
add_steps_case("robust_fiml_groups", "incomplete", c(MLR, FIML), fit_steps(incomplete, continuous, estimator = "MLR", missing = "fiml"), function(fit) get_measures(fit, ROBUST))

# Savalei's (2021) indices for several groups from their definition, with dense matrices. lavaan 0.7.2's own change between
# steps that imply the same correlations, so only its configural RMSEA is used.
compute_robust_indices <- function(fit) {
  n <- lavInspect(fit, "nobs")
  join_blocks <- function(blocks, factors) as.matrix(Matrix::bdiag(Map(`*`, blocks, factors)))
  sample <- lapply(lavTech(fit, "sampstat"), `[[`, "cov")
  implied <- lapply(lavTech(fit, "implied"), `[[`, "cov")
  pairs <- which(lower.tri(sample[[1]]), arr.ind = TRUE); a <- pairs[, 1]; b <- pairs[, 2]
  gamma <- join_blocks(lavTech(fit, "gamma"), sum(n) / n)
  weight <- join_blocks(lavTech(fit, "wls.v"), n / sum(n))
  normal_weight <- join_blocks(lapply(lapply(implied, solve), function(q) q[a, a] * q[b, b] + q[a, b] * q[b, a]), n / sum(n))
  is_correlation <- rep(rev(seq_len(nrow(gamma) / length(n))) <= length(a), length(n))
  jacobian <- do.call(rbind, lavTech(fit, "delta"))
  projection <- jacobian %*% lavTech(fit, "inverted.information") %*% t(jacobian) %*% weight
  residual <- (diag(nrow(gamma)) - projection)[is_correlation, ]
  excess <- sum(n * mapply(function(s, p) log(det(p) / det(s)) + sum(solve(p) * s) - nrow(s), sample, implied)) -
    sum(normal_weight * (residual %*% gamma %*% t(residual)))
  baseline_excess <- -sum(n * log(sapply(sample, det))) - sum(diag(join_blocks(lavTech(fit, "gamma"), 1))[is_correlation])
  df <- sum(is_correlation) - sum(svd(projection[is_correlation, ])$d > 1e-6)
  c(cfi_robust = 1 - excess / baseline_excess, tli_robust = 1 - excess / df / (baseline_excess / sum(is_correlation)), rmsea_robust = sqrt(length(n) * excess / df / sum(n)))
}
fits <- fit_steps(survey, ordinal, ordered = TRUE)
stopifnot(abs(compute_robust_indices(fits$configural)[["rmsea_robust"]] - fitMeasures(fits$configural, "rmsea.robust")) < 1e-6)
add_steps_case("robust_wlsmv_groups", "survey", WLSMV, fits, compute_robust_indices)

## Pairwise deletion
add_pairwise_case <- function(name, m, keys = NULL, data_keys = "", data = incomplete, measures = SCALED, has_scores = FALSE, ...) {
  fit <- fit_model(m, data, ordered = items, missing = "pairwise", ...)
  tables <- list(parameters = get_parameters(fit))
  if (has_scores) tables$scores <- make_table(lavPredict(fit)[1:20, ], as.character(1:20))
  add_case(name, "incomplete", m, c(PAIRWISE, keys, if (has_scores) "save_scores = true"), get_measures(fit, measures), tables, data_keys)
}
mixed <- list(factors = list(N = two$factors$N, C = c(two$factors$C, "E3", "E4")))
ORDINAL <- 'ordinal = ["N1:C3"]'
add_pairwise_case("pairwise", two, measures = c(SCALED, ROBUST), has_scores = TRUE)
add_pairwise_case("pairwise_mixed", mixed, ORDINAL, has_scores = TRUE)
add_pairwise_case("pairwise_predictors", c(mixed, predicted["regressions"]), ORDINAL)
add_pairwise_case("pairwise_weights", two, data_keys = WEIGHT, sampling.weights = "w")
add_pairwise_case("pairwise_counts", two, data_keys = 'count = "times"', data = incomplete[rep(1:600, incomplete$times), ])
add_steps_case("pairwise_groups", "incomplete", PAIRWISE, fit_steps(incomplete, ordinal, ordered = TRUE, missing = "pairwise"), function(fit) get_measures(fit, SCALED[-1]))

## Ordinal mediators
add_mediator_case <- function(name, m, keys, ordered) {
  fit <- fit_model(m, survey, ordered = ordered)
  add_case(name, "survey", m, c(WLSMV, keys), get_measures(fit, SCALED), list(parameters = get_parameters(fit)))
}
add_mediator_case("ordinal_mediator", list(factors = two$factors["N"], regressions = list(C1 = c("age", "gender"), N = c("C1", "gender"))),
  'ordinal = ["N1:N4", "C1"]', c(items[1:4], "C1"))
add_mediator_case("binary_mediator", list(factors = two$factors["C"], regressions = list(bN1 = c("age", "gender"), C = "bN1")), NULL, c(items[5:7], "bN1"))

## A pair that is never observed
# lavaan counts the pair as a degree of freedom, and its arbitrary covariance in the SRMR.
planned <- list(factors = list(N = c("pN1", "N2", "N3", "N4"), C = c("pC1", "C2", "C3")))
local({
  fit <- fit_model(planned, incomplete, missing = "fiml")
  # lavaan's own saturated estimates stop short of the maximum here, so the saturated model is fitted as any other.
  pairs <- setdiff(combn(unlist(planned$factors), 2, paste, collapse = " ~~ "), "pN1 ~~ pC1")
  saturated <- sem(pairs, incomplete, missing = "fiml", se = "none", baseline = FALSE)
  sample <- fitted(saturated); implied <- fitted(fit); variables <- rownames(implied$cov)
  deviations <- sqrt(diag(sample$cov))[variables]
  residuals <- list(cov = (sample$cov[variables, variables] - implied$cov) / outer(deviations, deviations), mean = (sample$mean[variables] - implied$mean) / deviations)
  residuals$cov["pN1", "pC1"] <- residuals$cov["pC1", "pN1"] <- NA
  statistics <- get_measures(fit, c(chi_square = "chisq", log_likelihood = "logl", df = "df", baseline_df = "baseline.df")) - c(0, 0, 1, 1)
  statistics["srmr"] <- sqrt(mean(c(residuals$cov[lower.tri(residuals$cov, diag = TRUE)], residuals$mean)^2, na.rm = TRUE))
  add_case("planned_fiml", "incomplete", planned, FIML, statistics, list(parameters = get_parameters(fit), residuals = make_table(unclass(residuals$cov))))
  robust <- fit_model(planned, incomplete, missing = "fiml", estimator = "MLR")
  test <- as.list(fitMeasures(robust, c("chisq", "df", "chisq.scaling.factor"), fm.args = list(robust = FALSE)))
  add_case("planned_mlr", "incomplete", planned, c(MLR, FIML), with(test, c(chi_square_scaled = chisq / (chisq.scaling.factor * df / (df - 1)))),
    list(parameters = get_parameters(robust)))
})
# lavaan cannot fit this by pairwise deletion. The polychoric correlations and their variances are lavaan's, from the items
# without `pN1` and without `pC1`, and the discrepancy is minimised here.
local({
  variables <- unlist(planned$factors)
  correlations <- variances <- matrix(NA, 7, 7, dimnames = list(variables, variables))
  for (omitted in c("pN1", "pC1")) {
    others <- setdiff(variables, omitted)
    fit <- fit_model(list(factors = list(f = others)), incomplete, ordered = TRUE, missing = "pairwise", do.fit = FALSE)
    correlations[others, others] <- lavInspect(fit, "sampstat")$cov
    variances[others, others][lower.tri(diag(6))] <- tail(diag(lavTech(fit, "gamma")[[1]]), 15) / lavInspect(fit, "nobs")
  }
  is_same_factor <- outer(1:7 <= 4, 1:7 <= 4, "==")
  compute_discrepancy <- function(x) sum((correlations - outer(x[1:7], x[1:7]) * ifelse(is_same_factor, 1, x[8]))^2 / variances, na.rm = TRUE)
  minimum <- nlminb(c(rep(0.7, 7), 0), compute_discrepancy)
  labels <- c(paste(rep(c("N", "C"), 4:3), "=~", variables), "N ~~ C")
  add_case("planned_pairwise", "incomplete", planned, PAIRWISE, c(chi_square = minimum$objective * 599 / 600, df = 20 - 8),
    list(parameters = make_table(cbind(estimate = minimum$par), labels)))
})

## Reliability
compute_alphas <- function(data, sets) sapply(sets, function(set) psych::alpha(data[set], warnings = FALSE)$total$raw_alpha)
complete <- na.omit(survey[items])
add_case("reliability_ordinal", "survey", two, WLSMV, tables = list(reliability = make_table(cbind(alpha = compute_alphas(complete, two$factors),
  omega_categorical = unlist(compRelSEM(fit_model(two, complete, ordered = TRUE), obs.var = FALSE))))))
add_case("reliability_pairwise", "incomplete", two, PAIRWISE, tables = list(reliability = make_table(cbind(alpha = compute_alphas(incomplete, two$factors)))))
add_case("reliability_fiml", "incomplete", two, FIML, tables = list(reliability = make_table(cbind(
  alpha = unlist(compRelSEM(fit_model(two, incomplete, missing = "fiml"), tau.eq = TRUE))))))

# Omega describes standardised items, so semTools gets them standardised. These models reproduce the variances.
holzinger <- read.csv(files$holzinger)[paste0("x", 1:9)]
abilities <- list(visual = paste0("x", 1:3), textual = paste0("x", 4:6), speed = paste0("x", 7:9))
local({
  m <- list(factors = c(abilities, list(g = names(abilities))))
  omegas <- unlist(compRelSEM(fit_model(m, scale(holzinger)), obs.var = FALSE, higher = "g"))
  total <- unlist(compRelSEM(fit_model(list(factors = abilities), scale(holzinger)), obs.var = FALSE, return.total = -1))
  add_case("reliability_second_order", "holzinger", m, NULL, tables = list(reliability = make_table(cbind(omega_hierarchical = omegas[["g"]],
    omega_total = unname(total), alpha = compute_alphas(holzinger, list(names(holzinger)))), "g")))
})
local({
  m <- list(factors = c(abilities[-1], list(general = names(holzinger))))
  squares <- colSums(lavInspect(fit_model(m, holzinger, orthogonal = TRUE), "std")$lambda^2)
  add_case("reliability_bifactor", "holzinger", m, "orthogonal = true", tables = list(reliability = make_table(cbind(ecv = squares / sum(squares),
    alpha = compute_alphas(holzinger, m$factors)))))
})
local({
  traits <- list(C = paste0("C", 1:3), E = paste0("E", 3:5), A = paste0("A", 2:4))
  m <- list(factors = c(traits, list(G = names(traits))))
  total <- unlist(compRelSEM(fit_model(list(factors = traits), survey, ordered = TRUE), obs.var = FALSE, return.total = -1))
  add_case("reliability_ordinal_second_order", "survey", m, WLSMV, tables = list(reliability = make_table(cbind(omega_categorical = unname(total)), "G")))
  m <- list(factors = c(traits[c("C", "A")], list(general = unname(unlist(traits)))))
  omegas <- unlist(compRelSEM(fit_model(m, survey, ordered = TRUE, orthogonal = TRUE), obs.var = FALSE))
  add_case("reliability_ordinal_bifactor", "survey", m, c(WLSMV, "orthogonal = true"), tables = list(reliability = make_table(cbind(omega_hierarchical_categorical = omegas))))
})
# The uniquenesses and the implied correlations of an ESEM do not depend on the rotation.
local({
  fit <- sem(paste(paste0("efa('block') * ", names(abilities), collapse = " + "), "=~", paste(names(holzinger), collapse = " + ")), holzinger, estimator = "MLR")
  uniquenesses <- diag(lavInspect(fit, "std")$theta); implied <- cov2cor(fitted(fit)$cov)
  add_case("reliability_esem", "holzinger", list(factors = abilities), c(MLR, "esem = true"), get_measures(fit, ROBUST[1:3]),
    list(reliability = make_table(cbind(items = 3, alpha = compute_alphas(holzinger, abilities),
      omega = sapply(abilities, function(set) 1 - sum(uniquenesses[set]) / sum(implied[set, set]))))))
})

format_json <- function(x) jsonlite::toJSON(x, auto_unbox = TRUE, digits = I(7), na = "null")
versions <- sapply(c("lavaan", "semTools", "psych"), function(name) paste(name, packageVersion(name)))
writeLines(c(sprintf('{"source": "%s",', paste(versions, collapse = ", ")),
  paste0('"', names(cases), '": ', sapply(cases, format_json), c(rep(",", length(cases) - 1), "}"))), "tests/references/ordinal.json")
