# Writes local_optima.json: seeded matrices that are fitted with too few or too many factors, each with the best of 60
# random starts by stats::optim (least squares) and stats::factanal. Run from the repository's root.
set.seed(1)
START_COUNT <- 60
MIN_UNIQUENESS <- 0.005

compute_rmsr <- function(correlations, factor_count) {
  compute_residuals <- function(uniquenesses) {
    reduced <- correlations - diag(uniquenesses)
    decomposition <- eigen(reduced, symmetric = TRUE)
    vectors <- decomposition$vectors[, 1:factor_count, drop = FALSE]
    reduced - vectors %*% (pmax(decomposition$values[1:factor_count], 0) * t(vectors))
  }
  fits <- lapply(1:START_COUNT, function(start) {
    optim(runif(nrow(correlations)), function(u) sum(compute_residuals(u)^2) / 2, function(u) -diag(compute_residuals(u)),
          method = "L-BFGS-B", lower = MIN_UNIQUENESS, control = list(factr = 1e3, maxit = 1000))
  })
  residuals <- compute_residuals(fits[[which.min(sapply(fits, `[[`, "value"))]]$par)
  sqrt(mean(residuals[lower.tri(residuals)]^2))
}

make_case <- function(cluster_count, factor_count) {
  cluster <- rep(1:cluster_count, each = 3 + (factor_count > cluster_count))
  loadings <- runif(length(cluster), 0.7, 0.85)
  population <- outer(loadings, loadings) * outer(cluster, cluster, "==")
  diag(population) <- 1
  correlations <- round(cov2cor(rWishart(1, 199, population)[, , 1]), 3)
  starts <- matrix(runif(length(cluster) * START_COUNT, 0.05, 1), ncol = START_COUNT)
  fit <- factanal(covmat = correlations, factors = factor_count, n.obs = 200, start = starts, rotation = "none")
  list(factors = factor_count, correlations = correlations, rmsr = compute_rmsr(correlations, factor_count),
       chi_square = unname(fit$STATISTIC))
}

cases <- Map(make_case, rep(c(4, 4, 5, 2, 3), 3), rep(c(1, 2, 3, 3, 4), 3))
jsonlite::write_json(list(source = R.version.string, cases = cases), "tests/references/local_optima.json",
                     auto_unbox = TRUE, digits = 10)
