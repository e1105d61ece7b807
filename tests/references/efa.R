# Writes efa.json: what R's packages give for the plans in tests/cli/efa. Run it from this directory.
suppressMessages({library(psych); library(GPArotation); library(lavaan)})
set.seed(1)

bfi <- read.csv("../../examples/data/bfi.csv")
items <- bfi[2:26]
reversed <- c("A1", "C4", "C5", "E1", "E2", "O2", "O5")
items[reversed] <- 7 - items[reversed]
whole <- complete.cases(items)
R <- cor(items[whole, ])
n <- sum(whole)
harman <- Harman74.cor$cov

make_table <- function(x, rows = rownames(x), columns = colnames(x)) {
  force(rows); force(columns)
  list(rows = I(as.character(rows)), columns = I(columns), values = matrix(signif(as.numeric(as.matrix(unclass(x))), 10), length(rows)))
}
make_factor_table <- function(x, rows = rownames(x)) make_table(x, rows, paste0("F", seq_len(ncol(x))))
make_named_list <- function(values, names) lapply(setNames(as.list(values), names), unname)

# Orders factors by variance and makes their loadings sum positive, as factorplan does.
arrange_factors <- function(P, Phi = diag(ncol(P)), order = base::order(-diag(Phi %*% crossprod(P)))) {
  force(Phi); force(order)
  P <- unclass(P)[, order, drop = FALSE]
  signs <- diag(sign(colSums(P)), ncol(P))
  list(P = P %*% signs, Phi = signs %*% Phi[order, order] %*% signs)
}
make_solution_tables <- function(s) list(pattern = make_factor_table(s$P), factor_correlations = make_factor_table(s$Phi, paste0("F", seq_len(ncol(s$P)))))
fit_ml <- function(S, k, n = NA) factanal(covmat = S, factors = k, n.obs = n, rotation = "none", control = list(opt = list(factr = 1, maxit = 5000)))
get_loadings <- function(fit) matrix(fit$loadings, nrow(fit$loadings), dimnames = list(rownames(fit$loadings), NULL))
fit_paf <- function(S, k, ...) get_loadings(fa(S, k, fm = "pa", rotate = "none", min.err = 1e-13, max.iter = 1e5, ...))
rotate_loadings <- function(rotation, L, ...) {
  fit <- rotation(L, randomStarts = 50, eps = 1e-7, maxit = 20000, ...)
  c(arrange_factors(get_loadings(fit), if (is.null(fit$Phi)) diag(ncol(L)) else fit$Phi), criterion = min(fit$Table[, 2]))
}
rotate_promax <- function(L, power = 4) {
  P <- get_loadings(stats::promax(rotate_loadings(Varimax, L, normalize = TRUE)$P, m = power))
  arrange_factors(P, solve(crossprod(qr.solve(L, P))))
}
make_correlation_case <- function(x) list(tables = list(correlation = make_table(x)))
compute_latent_correlations <- function(d, ...) unclass(lavCor(d, ...))[names(d), names(d)]
answers <- list()

## The whole of one analysis: maximum likelihood and promax on bfi.
fit <- fit_ml(R, 5, n); s <- rotate_promax(get_loadings(fit)); main <- apply(abs(s$P), 1, which.max)
by_psych <- fa(R, 5, n.obs = n, fm = "ml", rotate = "none")
weights <- solve(s$P %*% s$Phi %*% t(s$P) + diag(fit$uniquenesses), s$P %*% s$Phi)
scores <- scale(items, colMeans(items[whole, ]), sapply(items[whole, ], sd)) %*% weights
scales <- lapply(1:5, function(f) suppressWarnings(psych::alpha(items[whole, main == f])))
collect_item_values <- function(part) unlist(lapply(scales, function(scale) setNames(part(scale), rownames(scale$item.stats))))[names(items)]
omega <- sapply(1:5, function(f) { l <- s$P[main == f, f]; sum(l)^2 / (sum(l)^2 + sum(1 - l^2)) })
find_noncentrality <- function(p) uniroot(function(x) pchisq(fit$STATISTIC, fit$dof, x) - p, c(0, 3000), tol = 1e-9)$root
sphericity <- cortest.bartlett(R, n); normality <- mardia(items[whole, ], plot = FALSE)
groups <- split(as.data.frame(scores[whole, ]), paste0("gender=", bfi$gender[whole]))
get_interval_bound <- function(end) t(sapply(groups, sapply, function(x) t.test(x)$conf.int[end]))
anova <- apply(scores[whole, ], 2, function(x) summary(lm(x ~ factor(bfi$gender[whole])))[c("r.squared", "coefficients")])
answers$big_five <- list(
  statistics = make_named_list(
    c(n, KMO(R)$MSA, sphericity$chisq, sphericity$df, fit$STATISTIC, fit$dof, sqrt(mean(by_psych$residual[lower.tri(R)]^2)), by_psych$RMSEA[1],
      sqrt(c(find_noncentrality(0.95), find_noncentrality(0.05)) / fit$dof / (n - 1)), 1 - (fit$STATISTIC - fit$dof) / (sphericity$chisq - sphericity$df), by_psych$BIC,
      (sphericity$chisq / sphericity$df - fit$STATISTIC / fit$dof) / (sphericity$chisq / sphericity$df - 1), mean(1 - fit$uniquenesses),
      normality$b1p, normality$skew, normality$b2p, normality$kurtosis, sum(!whole)),
    c("n", "kmo", "sphericity_chi_square", "sphericity_df", "chi_square", "df", "rmsr", "rmsea", "rmsea_lower", "rmsea_upper", "cfi", "bic", "tli", "common_share",
      "mardia_skewness", "mardia_skewness_chi_square", "mardia_kurtosis", "mardia_kurtosis_z", "n_incomplete")),
  tables = c(make_solution_tables(s), list(
    structure = make_factor_table(s$P %*% s$Phi),
    variables = make_table(cbind(initial_communality = smc(R), communality = 1 - fit$uniquenesses, uniqueness = fit$uniquenesses, kmo = KMO(R)$MSAi,
      complexity = rowSums(s$P^2)^2 / rowSums(s$P^4), item_total = collect_item_values(function(x) x$item.stats$r.drop), alpha_without = collect_item_values(function(x) x$alpha.drop$raw_alpha))),
    eigenvalues = make_table(cbind(eigenvalue = eigen(R)$values), 1:25),
    variance = make_table(cbind(variance = diag(s$Phi %*% crossprod(s$P))), paste0("F", 1:5)),
    reliability = make_table(cbind(alpha = sapply(scales, function(x) x$total$raw_alpha), omega), paste0("F", 1:5)),
    residuals = make_table((by_psych$residual - diag(diag(by_psych$residual)))[1:4, ]),
    reproduced = make_table((tcrossprod(get_loadings(fit)) + diag(fit$uniquenesses))[1:4, ]),
    missing = make_table(cbind(n = colSums(is.na(items)))),
    score_weights = make_factor_table(weights, names(items)),
    score_quality = make_table(cbind(determinacy = sqrt(diag(t(s$P %*% s$Phi) %*% solve(R, s$P %*% s$Phi))), variance = diag(cov(scores[whole, ]))), paste0("F", 1:5)),
    supplementary_numeric = make_factor_table(cor(bfi[c("age", "education")], scores, use = "pairwise")),
    supplementary_coordinates = make_factor_table(t(sapply(groups, colMeans))), supplementary_lower = make_factor_table(get_interval_bound(1)),
    supplementary_upper = make_factor_table(get_interval_bound(2)),
    supplementary_eta2 = make_factor_table(rbind(gender = sapply(anova, `[[`, 1))),
    supplementary_p_value = make_factor_table(rbind(gender = sapply(anova, function(x) x$coefficients[2, 4]))))),
  scores = make_factor_table(scores[1:80, ], bfi$id[1:80]))

## Each method, rotation and kind of score on Harman's 24 tests.
L <- get_loadings(fit_ml(harman, 4)); spectrum <- eigen(harman); noise <- mean(spectrum$values[-(1:4)])
unrotated <- list(ml = L, paf = fit_paf(harman, 4), minres = fit_paf(harman, 4), pc = get_loadings(principal(harman, 4, rotate = "none")),
  ppca = `rownames<-`(spectrum$vectors[, 1:4] %*% diag(sqrt(spectrum$values[1:4] - noise)), rownames(harman)))
answers$methods <- lapply(unrotated, function(L) list(tables = list(unrotated = make_table(arrange_factors(L, order = 1:4)$P, columns = paste0("U", 1:4)))))

blocks <- list(1:4, 5:9, 10:13, 14:19); target <- matrix(0, 24, 4); for (f in 1:4) target[blocks[[f]], f] <- NA
aimed <- targetQ(L, Target = target, randomStarts = 20, eps = 1e-7, maxit = 20000); aimed <- arrange_factors(get_loadings(aimed), aimed$Phi, 1:4)
general <- bifactorT(L, randomStarts = 100, eps = 1e-7, maxit = 20000); G <- get_loadings(general)
general <- arrange_factors(G, order = c(1, 1 + order(-colSums(G[, -1]^2))))
rotations <- list(
  '"varimax"' = rotate_loadings(Varimax, L, normalize = TRUE), '{ name = "varimax", normalize = false }' = rotate_loadings(Varimax, L),
  '"quartimax"' = rotate_loadings(quartimax, L, normalize = TRUE), '"equamax"' = rotate_loadings(cfT, L, kappa = 4 / 48, normalize = TRUE),
  '"promax"' = rotate_promax(L), '{ name = "promax", power = 2 }' = rotate_promax(L, 2), '"quartimin"' = rotate_loadings(quartimin, L),
  '{ name = "oblimin", gamma = -0.5, normalize = true }' = rotate_loadings(oblimin, L, gam = -0.5, normalize = TRUE),
  '"geomin"' = rotate_loadings(geominQ, L), '{ name = "geomin", epsilon = 0.5 }' = rotate_loadings(geominQ, L, delta = 0.5), '"bifactor"' = general)
answers$rotations <- lapply(rotations, function(s) list(tables = make_solution_tables(s)))
for (name in c('"quartimin"', '"geomin"')) answers$rotations[[name]]$statistics <- list(rotation_criterion = rotations[[name]]$criterion)
answers$rotations[['"bifactor"']]$statistics <- list(omega_hierarchical = sum(general$P[, 1])^2 / sum(harman))
answers$target <- list(tables = list(pattern = make_table(aimed$P, columns = c("spatial", "verbal", "speed", "memory"))))

s <- rotate_loadings(oblimin, fit_paf(harman, 4))
kinds <- c(thurstone = "Thurstone", bartlett = "Bartlett", anderson_rubin = "Anderson", ten_berge = "tenBerge")
psi <- 1 - rowSums((s$P %*% s$Phi) * s$P); precise <- s$P / psi
weights <- lapply(kinds, function(kind) factor.scores(harman, s$P, s$Phi, method = kind)$weights)
weights$bartlett <- precise %*% solve(crossprod(s$P, precise))
weights$anderson_rubin <- with(eigen(t(precise) %*% harman %*% precise), precise %*% vectors %*% diag(1 / sqrt(values)) %*% t(vectors))
answers$scores <- lapply(weights, function(W) list(tables = list(score_weights = make_factor_table(W, rownames(harman)))))
hierarchy <- suppressMessages(psych::omega(harman, 4, plot = FALSE))
answers$omega <- list(statistics = list(omega_hierarchical = hierarchy$omega_h, omega_total = hierarchy$omega.tot))

tests <- t(sapply(1:5, function(k) unlist(fit_ml(harman, k, 145)[c("STATISTIC", "dof", "PVAL")], use.names = FALSE)))
colnames(tests) <- c("chi_square", "df", "p_value")
left <- 24 - c(0, cumsum(spectrum$values)[-24])
answers$rules <- list(tables = list(
  likelihood_tests = make_table(cbind(tests, bic = tests[, 1] - tests[, 2] * log(145)), 1:5),
  eigenvalues = make_table(cbind(map = vss(harman, 8, n.obs = 145, fm = "pc", plot = FALSE)$map, ekc_threshold = pmax(1, left / 24:1 * (1 + sqrt(24 / 145))^2)[1:8]), 1:8)))
simulate_thresholds <- function(draw) {
  list(tables = list(eigenvalues = make_table(cbind(parallel_threshold = apply(replicate(4000, eigen(draw(), only.values = TRUE)$values), 1, quantile, 0.95)[1:6]), 1:6)))
}
answers$parallel_normal <- simulate_thresholds(function() cor(matrix(rnorm(145 * 24), 145)))
answers$parallel_permutation <- simulate_thresholds(function() cor(sapply(items[whole, ], sample)))

## Other correlations, missing answers and weights, on ten items. `age` serves as a weight.
ten <- items[c(6:10, 16:20)]; full <- complete.cases(ten); age <- bfi$age
compute_weighted_pairs <- function(d, w, f) outer(names(d), names(d), Vectorize(function(a, b) { both <- complete.cases(d[c(a, b)]); f(d[both, a], d[both, b], w[both]) }))
label_items <- function(x) `dimnames<-`(x, list(names(ten), names(ten)))
fit_saturated <- function(...) lavInspect(lavaan(paste(c(paste(names(ten), "~ 1"), outer(names(ten), names(ten), paste, sep = " ~~ ")[upper.tri(diag(10), TRUE)]), collapse = "\n"), ...), "cor.ov")
answers$correlations <- list(
  'correlation = "spearman"' = make_correlation_case(cor(ten[full, ], method = "spearman")),
  'missing = "pairwise"' = c(make_correlation_case(cor(ten, use = "pairwise")), list(statistics = list(test_n = min(crossprod(!is.na(ten)))))),
  'correlation = "spearman"\nmissing = "pairwise"' = make_correlation_case(cor(ten, method = "spearman", use = "pairwise")),
  'correlation = "covariance"\nmissing = "pairwise"' = list(tables = list(covariance = make_table(cov(ten, use = "pairwise")))),
  'correlation = "polychoric"' = c(make_correlation_case(compute_latent_correlations(ten[full, ], ordered = names(ten)))),
  'correlation = "polychoric"\nmissing = "pairwise"' = make_correlation_case(compute_latent_correlations(ten, ordered = names(ten), missing = "pairwise")),
  'missing = "fiml"' = make_correlation_case(compute_latent_correlations(ten, missing = "fiml")))
answers$correlations[['correlation = "polychoric"']]$tables$thresholds <- make_table(t(sapply(ten[full, ], function(x) qnorm(cumsum(table(x))[1:5] / length(x)))), columns = as.character(1:5))
repeated <- ten[rep(which(full), age[full]), ]
answers$weighted <- list(
  'method = "ml"' = local({
    S <- cov.wt(ten[full, ], age[full], cor = TRUE)$cor; kish <- sum(age[full])^2 / sum(age[full]^2)
    c(make_correlation_case(S), list(statistics = list(effective_n = kish, chi_square = unname(fit_ml(S, 2, kish)$STATISTIC))))
  }),
  'correlation = "covariance"' = list(tables = list(covariance = make_table(cov.wt(ten[full, ], age[full])$cov))),
  'correlation = "spearman"' = make_correlation_case(cor(repeated, method = "spearman")),
  'correlation = "polychoric"' = make_correlation_case(compute_latent_correlations(repeated, ordered = names(ten))),
  'missing = "pairwise"' = make_correlation_case(label_items(compute_weighted_pairs(ten, age, function(x, y, w) cov.wt(cbind(x, y), w, cor = TRUE)$cor[1, 2]))),
  'missing = "fiml"' = make_correlation_case(unclass(fit_saturated(data = cbind(ten, age), missing = "fiml", sampling.weights = "age", se = "none", test = "none"))))

some <- na.omit(cbind(items[16:18], bfi[c("gender", "age")]))
answers$mixed <- make_correlation_case(compute_latent_correlations(some, ordered = names(some)[1:4]))
S <- cov(ten[full, ])
answers$covariance <- list(minres = fit_paf(S, 2, covar = TRUE), ml = get_loadings(fit_ml(S, 2)) * sqrt(diag(S)))
answers$covariance <- lapply(answers$covariance, function(L) list(tables = list(unrotated = make_table(arrange_factors(L, order = 1:2)$P, names(ten), c("U1", "U2")))))
fit <- efa(ten, 2, missing = "fiml", rotation = "oblimin", output = "lavaan"); standard <- lavInspect(fit, "std")
answers$fiml <- list(statistics = make_named_list(fitMeasures(fit, c("chisq", "df", "baseline.chisq", "cfi", "tli")), c("chi_square", "df", "sphericity_chi_square", "cfi", "tli")),
  tables = list(variables = make_table(cbind(uniqueness = diag(standard$theta)))))

## Awkward tables: a skipped level, unequal numbers of levels, empty cells and a near-perfect pair.
z <- matrix(rnorm(400 * 6), 400) * 0.6 + rnorm(400) * 0.8; z[, 6] <- z[, 5] + rnorm(400, sd = 0.12)
cuts <- list(skipped = c(-1, 0, 1), binary = 1.55, rare = -1.4, seven = seq(-1.5, 1.5, 0.6), twin = c(-1, 0, 1), other_twin = c(-0.9, 0.1, 1))
awkward <- as.data.frame(Map(function(cut, j) findInterval(z[, j], cut), cuts, 1:6)); awkward$skipped[awkward$skipped >= 2] <- awkward$skipped[awkward$skipped >= 2] + 1
write.csv(awkward, "../data/awkward-ratings.csv", row.names = FALSE, quote = FALSE)
answers$awkward <- make_correlation_case(suppressWarnings(compute_latent_correlations(awkward, ordered = names(awkward))))

fit_pattern <- function(d) arrange_factors(get_loadings(oblimin(get_loadings(factanal(covmat = cor(d), factors = 2, rotation = "none")))))$P
P <- fit_pattern(ten[full, ]); match_factors <- function(B) B[, apply(abs(crossprod(B, P)), 2, which.max)]
draws <- replicate(3000, match_factors(fit_pattern(ten[sample(which(full), replace = TRUE), ])))
end <- function(tail) make_factor_table(matrix(sapply(1:20, function(cell) {
  x <- matrix(draws, 20)[cell, ]
  quantile(x, pnorm(2 * qnorm(mean(x < P[cell])) + qnorm(tail)))
}), 10), names(ten))
answers$bootstrap <- list(tables = list(pattern_se = make_factor_table(apply(draws, 1:2, sd)), pattern_lower = end(0.025), pattern_upper = end(0.975)))

answers$source <- paste(R.version.string, paste(sapply(c("psych", "GPArotation", "lavaan"), function(p) paste(p, packageVersion(p))), collapse = ", "), sep = "; ")
writeLines(jsonlite::toJSON(answers, auto_unbox = TRUE, digits = NA, na = "null"), "efa.json")
