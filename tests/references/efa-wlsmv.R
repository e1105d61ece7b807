# Writes efa-wlsmv.json, lavaan's exploratory factor analyses by WLSMV of the data that cfa.R writes.
# Run it from the repository's root: Rscript tests/references/efa-wlsmv.R
suppressMessages(library(lavaan))
survey <- read.csv("tests/data/cfa-survey.csv")
ratings <- c(paste0("N", 1:4), paste0("C", 1:3), paste0("A", 2:4))
binary <- c(paste0("bN", 1:4), paste0("bC", 1:3))

measures <- c(df = "df", chi_square = "chisq", chi_square_scaled = "chisq.scaled", p_value_scaled = "pvalue.scaled",
  cfi_scaled = "cfi.scaled", tli_scaled = "tli.scaled", rmsea_scaled = "rmsea.scaled",
  rmsea_lower_scaled = "rmsea.ci.lower.scaled", rmsea_upper_scaled = "rmsea.ci.upper.scaled",
  baseline_chi_square_scaled = "baseline.chisq.scaled", scaling_factor = "chisq.scaling.factor",
  cfi_robust = "cfi.robust", tli_robust = "tli.robust", rmsea_robust = "rmsea.robust",
  rmsea_lower_robust = "rmsea.ci.lower.robust", rmsea_upper_robust = "rmsea.ci.upper.robust", srmr = "srmr")
read_measures <- function(fit, keys = names(measures)) setNames(as.numeric(fitMeasures(fit)[measures[keys]]), keys)
build_table <- function(x) list(rows = I(rownames(x)), columns = I(colnames(x)), values = unname(unclass(x)))

fit_efa <- function(items, factor_count, ordered = items, data = survey, ...) {
  syntax <- paste(paste0('efa("block") * f', seq_len(factor_count), collapse = " + "), "=~", paste(items, collapse = " + "))
  sem(syntax, data, ordered = ordered, rotation = "oblimin", ...)
}
# Factors are ordered by explained variance, and their loadings have a positive sum.
read_pattern <- function(fit, items) {
  estimates <- lavInspect(fit, "std")
  pattern <- unclass(estimates$lambda)[items, ]
  pattern <- pattern[, order(-diag(estimates$psi %*% crossprod(pattern)))]
  pattern <- sweep(pattern, 2, sign(colSums(pattern)), "*")
  colnames(pattern) <- paste0("F", seq_len(ncol(pattern)))
  pattern
}
build_case <- function(items, factor_count, keys = names(measures), ...) {
  fit <- fit_efa(items, factor_count, ...)
  list(statistics = as.list(read_measures(fit, keys)), tables = list(pattern = build_table(read_pattern(fit, items))))
}
scaled <- grep("robust", names(measures), invert = TRUE, value = TRUE)

cases <- list(source = paste("lavaan", packageVersion("lavaan")), ratings = build_case(ratings, 3), binary = build_case(binary, 2),
  pairwise = build_case(ratings, 3, scaled, missing = "pairwise"),
  weights = build_case(ratings, 3, scaled, data = na.omit(survey[c(ratings, "w")]), sampling.weights = "w"),
  mixed = build_case(c(ratings[1:7], "age"), 2, setdiff(scaled, "srmr"), ordered = ratings[1:7]))
fits <- efa(na.omit(survey[ratings]), 1:3, ordered = TRUE, se = "none", rotation = "none")
candidates <- t(sapply(fits[1:3], read_measures, c("df", "chi_square_scaled", "cfi_scaled", "rmsea_scaled", "cfi_robust", "rmsea_robust")))
rownames(candidates) <- 1:3
cases$ratings$tables$candidates <- build_table(candidates)
jsonlite::write_json(cases, "tests/references/efa-wlsmv.json", auto_unbox = TRUE, digits = 8)
