# Writes bifactor.json: GPArotation's bi-geomin and orthogonal rotations of four ML factors of Harman's 24 tests.
# Run it from the repository's root: Rscript tests/references/bifactor.R
suppressMessages(library(GPArotation))
set.seed(1)

harman <- Harman74.cor$cov
unrotated <- unclass(factanal(covmat = harman, factors = 4, rotation = "none", control = list(opt = list(factr = 1, maxit = 5000)))$loadings)
make_table <- function(x, rows, columns) list(rows = I(rows), columns = I(columns), values = unname(x))

# Orders the factors by variance, after any general factor, and makes their loadings sum positive.
describe_rotation <- function(rotate, ..., is_bifactor = TRUE, labels = NULL) {
  rotated <- rotate(unrotated, ..., randomStarts = 20, eps = 1e-7, maxit = 20000)
  pattern <- unclass(rotated$loadings)
  correlations <- if (is.null(rotated$Phi)) diag(4) else rotated$Phi
  variances <- diag(correlations %*% crossprod(pattern))
  order <- if (is.null(labels)) order(!(is_bifactor & 1:4 == 1), -variances) else 1:4
  if (is.null(labels)) labels <- paste0("F", 1:4)
  signs <- diag(sign(colSums(pattern[, order])))
  answer <- list(tables = list(pattern = make_table(pattern[, order] %*% signs, rownames(harman), labels),
    factor_correlations = make_table(signs %*% correlations[order, order] %*% signs, labels, labels)))
  if (is_bifactor) answer$statistics <- list(omega_hierarchical = sum(pattern[, 1])^2 / sum(harman))
  answer
}

target <- matrix(0, 24, 4)
target[, 1] <- target[5:9, 2] <- target[10:13, 3] <- target[14:19, 4] <- NA
answers <- list(source = paste("GPArotation", packageVersion("GPArotation")),
  bigeomin = describe_rotation(bigeominT, delta = 0.01),
  oblique_bigeomin = describe_rotation(bigeominQ, delta = 0.01),
  orthogonal_geomin = describe_rotation(geominT, delta = 0.01, is_bifactor = FALSE),
  orthogonal_target = describe_rotation(targetT, Target = target, labels = c("general", "verbal", "speed", "memory")))
jsonlite::write_json(answers, "tests/references/bifactor.json", auto_unbox = TRUE, digits = 8)
