# Writes geometric.json and ../data/tea-survey.csv. Run it from the repository's root:
#   Rscript tests/references/geometric.R
# Each axis is given factorplan's sign, so that the tests compare signed values.
suppressMessages({ library(FactoMineR); library(ca); library(psych); library(cluster); library(jsonlite) })

read_data <- function(path, ...) read.csv(path, check.names = FALSE, ...)
make_table <- function(x, rows = rownames(x), columns = colnames(x)) {
  x <- as.matrix(x)
  list(rows = I(as.character(rows)), columns = I(columns), values = unname(x))
}
make_axis_table <- function(x, k, signs = 1, rows = rownames(x)) {
  make_table(sweep(as.matrix(x)[, 1:k, drop = FALSE], 2, rep_len(signs, k), "*"), rows, paste("axis", 1:k))
}
make_inertia_table <- function(values) make_table(cbind(eigenvalue = values), seq_along(values))
find_axis_signs <- function(coordinates, contributions, k) {
  sapply(1:k, function(axis) sign(coordinates[which.max(round(contributions[, axis], 8)), axis]))
}
make_individual_table <- function(individuals, k, signs) {
  parts <- list(sweep(individuals$coord[, 1:k], 2, signs, "*"), individuals$contrib[, 1:k], individuals$cos2[, 1:k])
  make_table(head(do.call(cbind, parts), 12), columns = paste0("axis ", 1:k, rep(c("", " contribution", " cos2"), each = k)))
}
label_levels <- function(d) { d[] <- Map(function(x, name) factor(paste0(name, "=", x)), d, names(d)); d }

# The tests make the same numbers, so that no large file is stored.
generate_uniforms <- function(count) {
  state <- 1
  vapply(seq_len(count), function(i) { state <<- (state * 48271) %% 2147483647; state / 2147483647 }, 0)
}

answers <- list(source = paste("FactoMineR", packageVersion("FactoMineR"), "; ca", packageVersion("ca"),
  "; psych", packageVersion("psych"), "; cluster", packageVersion("cluster"), ";", R.version.string))

## Correspondence analysis
make_ca_case <- function(counts, k, rows = NULL, columns = NULL, cells = TRUE) {
  fit <- CA(counts, ncp = 1000, row.sup = rows, col.sup = columns, graph = FALSE)
  active <- as.matrix(counts[rownames(fit$row$coord), rownames(fit$col$coord)])
  test <- suppressWarnings(chisq.test(active, correct = FALSE))
  signs <- find_axis_signs(rbind(fit$row$coord, fit$col$coord), rbind(fit$row$contrib, fit$col$contrib), k)
  tables <- list(eigenvalues = make_inertia_table(head(fit$eig[, 1], 20)))
  take_first_rows <- function(x) head(as.matrix(x), 20)
  other <- ca(active)
  for (side in c("row", "column")) {
    part_result <- if (side == "row") fit$row else fit$col
    tables[[paste0(side, "_coordinates")]] <- make_axis_table(take_first_rows(part_result$coord), k, signs)
    tables[[paste0(side, "_contributions")]] <- make_axis_table(take_first_rows(part_result$contrib), k)
    tables[[paste0(side, "_cos2")]] <- make_axis_table(take_first_rows(part_result$cos2), k)
    tables[[paste0(side, "_standard_coordinates")]] <- make_axis_table(take_first_rows(part_result$coord), k, signs / other$sv[1:k])
    points <- sapply(c(mass = "mass", distance = "dist", inertia = "inertia"), function(part) other[[paste0(substr(side, 1, 3), part)]])
    tables[[paste0(side, "s")]] <- make_table(take_first_rows(points), rownames(take_first_rows(part_result$coord)))
    passive <- if (side == "row") fit$row.sup else fit$col.sup
    if (!is.null(passive)) {
      tables[[paste0("supplementary_", side, "_coordinates")]] <- make_axis_table(passive$coord, k, signs)
      tables[[paste0("supplementary_", side, "_cos2")]] <- make_axis_table(passive$cos2, k)
    }
  }
  if (cells) tables <- c(tables, lapply(list(expected = test$expected, standardized_residuals = test$residuals,
    adjusted_residuals = test$stdres, row_profiles = prop.table(active, 1), column_profiles = prop.table(active, 2)), make_table))
  list(statistics = list(n = sum(active), total_inertia = sum(fit$eig[, 1]), chi_square = test$statistic[[1]],
    df = test$parameter[[1]], p_value = test$p.value), tables = tables)
}
children <- read_data("tests/data/children.csv", row.names = 1)
answers$children <- make_ca_case(children, 3, 15:18, 6:8)

hair <- read_data("examples/data/hair-eye.csv")
by_eye <- rbind(xtabs(Freq ~ Hair + Eye, hair), xtabs(Freq ~ paste0("Sex=", Sex) + Eye, hair))
answers$hair <- make_ca_case(by_eye, 2, 5:6, which(colnames(by_eye) == "Hazel"))

noise <- matrix(generate_uniforms(260 * 230), 260, dimnames = list(paste0("r", 1:260), paste0("c", 1:230)))
large <- floor(noise * (6 + (row(noise) * col(noise)) %% 7))
answers$large <- make_ca_case(large, 4, cells = FALSE)

## Multiple correspondence analysis
set.seed(2026)
tea <- read_data("examples/data/tea.csv")
questions <- c("Tea", "How", "how", "where", "price", "sugar")
survey <- cbind(tea[c(questions, "sex", "age")], weight = round(runif(300, 0.3, 3), 2), count = sample(0:3, 300, TRUE))
survey$How[sample(300, 25)] <- NA
survey$price[sample(300, 12)] <- NA
write.csv(survey, "tests/data/tea-survey.csv", row.names = FALSE, na = "", quote = FALSE)

make_mca_case <- function(d, k, passive = NULL, weights = NULL, others = NULL, groups = NULL, method = "Indicator",
  aids = FALSE) {
  ids <- rownames(d)
  d[is.na(d)] <- "(missing)"
  active <- label_levels(d)
  excluded <- which(unlist(lapply(active, levels)) %in% passive)
  fit <- MCA(if (is.null(groups)) active else cbind(active, label_levels(groups)), ncp = 1000, graph = FALSE, method = method,
    row.w = weights, ind.sup = others, excl = if (length(excluded)) excluded, quali.sup = if (!is.null(groups)) ncol(d) + seq_along(groups))
  signs <- find_axis_signs(fit$var$coord, fit$var$contrib, k)
  rows <- c(head(setdiff(seq_along(ids), others), 15), head(others, 15))
  scores <- rbind(head(fit$ind$coord, 15), head(fit$ind.sup$coord, 15))
  tables <- list(eigenvalues = make_inertia_table(fit$eig[1:k, 1]), level_coordinates = make_axis_table(fit$var$coord, k, signs),
    level_contributions = make_axis_table(fit$var$contrib, k))
  tables$level_cos2 <- make_axis_table(fit$var$cos2, k)
  if (!is.null(groups)) tables$supplementary_coordinates <- make_axis_table(fit$quali.sup$coord, k, signs)
  if (!length(excluded) && method == "Indicator") tables$eta2 <- make_axis_table(fit$var$eta2, k)
  if (!length(excluded) && method == "Indicator" && is.null(weights)) {
    tables$level_v_test <- make_axis_table(fit$var$v.test, k, signs)
    indicators <- as.matrix(tab.disjonctif(active))[setdiff(seq_along(ids), others), ]
    tables$burt <- make_table(crossprod(indicators))
    if (!is.null(groups)) tables$supplementary_v_test <- make_axis_table(fit$quali.sup$v.test, k, signs)
  }
  if (length(excluded)) {
    # FactoMineR does not place excluded levels. A passive level lies at its people's mean score over the singular value.
    chose <- as.matrix(tab.disjonctif(active))[, excluded, drop = FALSE] * if (is.null(weights)) 1 else weights
    tables$passive_coordinates <- make_axis_table(crossprod(chose, fit$ind$coord) / colSums(chose), k, signs / sqrt(fit$eig[1:k, 1]))
  }
  list(tables = tables, scores = if (aids) make_individual_table(fit$ind, k, signs) else make_axis_table(scores, k, signs, ids[rows]))
}
gaps <- c("How=(missing)", "price=(missing)")
answers$passive <- make_mca_case(survey[questions], 3, c(gaps, "Tea=green"), groups = survey["sex"])
answers$level <- make_mca_case(survey[questions], 3, groups = survey["sex"], aids = TRUE)
answers$listwise <- make_mca_case(na.omit(survey[questions]), 3)
answers$weighted <- make_mca_case(survey[questions], 3, gaps, survey$weight, groups = survey["sex"])
answers$individuals <- make_mca_case(survey[questions], 3, others = which(survey$age >= 60))
answers$women <- make_mca_case(survey[survey$sex == "F", questions], 2)
answers$burt <- make_mca_case(survey[questions], 3, groups = survey["sex"], method = "Burt")
merged <- tea[questions]
merged$price[merged$price %in% c("p_cheap", "p_unknown")] <- "other"
answers$merged <- make_mca_case(merged, 2)

attitudes <- read_data("tests/data/wg93.csv")
fit <- mjca(as.data.frame(lapply(attitudes[1:5], factor)), supcol = 5, lambda = "adjusted")
labels <- sub(":", "=", fit$levelnames)
signs <- find_axis_signs(fit$colpcoord[1:20, ], fit$colctr[1:20, ], 3)
answers$adjusted <- list(tables = list(
  eigenvalues = make_table(cbind(eigenvalue = fit$sv^2, percent = 100 * fit$inertia.e), seq_along(fit$sv)),
  level_coordinates = make_axis_table(fit$colpcoord[1:20, ], 3, signs, labels[1:20]),
  level_cos2 = make_axis_table(fit$colcor[1:20, ], 3, 1, labels[1:20]),
  supplementary_coordinates = make_axis_table(fit$colpcoord[21:22, ], 3, signs, labels[21:22])))

## Principal components
decathlon <- read_data("examples/data/decathlon.csv", row.names = 1)
events <- decathlon[1:10]
olympic <- decathlon$Competition == "OlympicG"
fit <- PCA(decathlon[c(1:10, 12)], ind.sup = which(!olympic), quanti.sup = 11, graph = FALSE)
signs <- sign(colSums(fit$var$coord))[1:3]
shrink <- sqrt((sum(olympic) - 1) / sum(olympic)) # FactoMineR standardises by n.
answers$pca <- list(tables = list(eigenvalues = make_inertia_table(fit$eig[, 1]), loadings = make_axis_table(fit$var$coord, 3, signs),
  variable_cos2 = make_axis_table(fit$var$cos2, 3), variable_contributions = make_axis_table(fit$var$contrib, 3),
  supplementary_numeric = make_axis_table(fit$quanti.sup$coord, 3, signs)),
  scores = make_axis_table(rbind(fit$ind$coord, fit$ind.sup$coord), 3, signs * shrink))

fit <- PCA(events, graph = FALSE)
answers$pca_aids <- list(statistics = list(n = 41), scores = make_individual_table(fit$ind, 2, sign(colSums(fit$var$coord))[1:2] * sqrt(40 / 41)))

fit <- PCA(events, row.w = decathlon$Rank, graph = FALSE)
answers$weighted_pca <- list(tables = list(eigenvalues = make_inertia_table(fit$eig[, 1]),
  loadings = make_axis_table(fit$var$coord, 2, sign(colSums(fit$var$coord))[1:2])))

unrotated <- unclass(principal(events, 3, rotate = "none")$loadings)
turned <- varimax(unrotated, eps = 1e-14)
for (name in c("varimax", "oblimin")) {
  if (name == "oblimin") turned <- GPArotation::oblimin(unrotated, eps = 1e-8, maxit = 1e5)
  pattern <- unclass(turned$loadings)
  phi <- if (is.null(turned$Phi)) diag(3) else turned$Phi
  arrange <- diag(3)[, order(-diag(phi %*% crossprod(pattern)))]
  arrange <- arrange %*% diag(sign(colSums(pattern %*% arrange)))
  structure <- pattern %*% phi %*% arrange
  answers[[name]] <- list(tables = list(loadings = make_axis_table(pattern %*% arrange, 3), variable_correlations = make_axis_table(structure, 3)),
    scores = make_axis_table(scale(events) %*% solve(cor(events), structure), 3))
}

wide <- matrix(floor(1000 * generate_uniforms(12 * 400)), 12, dimnames = list(1:12, paste0("c", 1:400)))
for (scaled in c(TRUE, FALSE)) {
  fit <- prcomp(wide, scale. = scaled)
  signs <- sign(colSums(fit$rotation))[1:3]
  answers[[if (scaled) "wide" else "wide_covariance"]] <- list(scores = make_axis_table(fit$x, 3, signs),
    tables = list(eigenvalues = make_inertia_table(fit$sdev[1:11]^2), loadings = make_axis_table(head(fit$rotation, 20), 3, signs * fit$sdev[1:3])))
}

## Mixed data
wine <- read_data("tests/data/wine.csv")
wine[1:2] <- label_levels(wine[1:2])
for (name in c("famd", "weighted_famd")) {
  fit <- FAMD(wine[1:7], ncp = 3, row.w = if (name == "weighted_famd") wine$Typical, graph = FALSE)
  signs <- find_axis_signs(rbind(fit$quanti.var$coord, fit$quali.var$coord), rbind(fit$quanti.var$contrib, fit$quali.var$contrib), 3)
  answers[[name]] <- list(scores = make_individual_table(fit$ind, 3, signs), tables = list(eigenvalues = make_inertia_table(fit$eig[1:3, 1]),
    loadings = make_axis_table(fit$quanti.var$coord, 3, signs), variable_contributions = make_axis_table(fit$quanti.var$contrib, 3),
    level_coordinates = make_axis_table(fit$quali.var$coord, 3, signs), level_contributions = make_axis_table(fit$quali.var$contrib, 3),
    level_cos2 = make_axis_table(fit$quali.var$cos2, 3), variable_links = make_axis_table(fit$var$coord, 3)))
  if (name == "famd") answers$famd$tables$level_v_test <- make_axis_table(fit$quali.var$v.test, 3, signs)
}

## Clusters
make_cluster_case <- function(scores, k, described) {
  tree <- hclust(dist(scores), "ward.D2")
  consolidate <- function(k) {
    start <- rowsum(scores, cutree(tree, k)) / tabulate(cutree(tree, k))
    kmeans(scores, start, iter.max = 1000, algorithm = "Lloyd")
  }
  compute_silhouettes <- function(fit) silhouette(fit$cluster, dist(scores))[, "sil_width"]
  tried <- sapply(2:10, function(k) mean(compute_silhouettes(consolidate(k))))
  fit <- consolidate(if (is.null(k)) which.max(tried) + 1 else k)
  by_size <- order(-fit$size, -fit$centers[, 1])
  member <- match(fit$cluster, by_size)
  numbers <- as.character(seq_along(by_size))
  marks <- catdes(cbind(cluster = factor(member), described), 1, proba = 1)
  collect_column <- function(part, column, rows) make_table(sapply(part, function(part_result) part_result[rows, column]), rows, numbers)
  tables <- list(joins = make_table(cbind(height = head(rev(tree$height), 10)^2 / 2 / nrow(scores)), 1:10),
    clusters = make_table(cbind(size = fit$size[by_size], within_inertia = fit$withinss[by_size] / nrow(scores),
      silhouette = tapply(compute_silhouettes(fit), member, mean)), numbers))
  if (is.null(k)) tables$silhouettes <- make_table(cbind(silhouette = tried), 2:10)
  if (!is.null(marks$quanti)) {
    tables$variable_v_test <- collect_column(marks$quanti, "v.test", names(described))
    tables$cluster_means <- collect_column(marks$quanti, "Mean in category", names(described))
  } else {
    levels <- rownames(marks$category[[1]])
    tables$cluster_level_percent <- collect_column(marks$category, "Mod/Cla", levels)
    tables$level_cluster_percent <- collect_column(marks$category, "Cla/Mod", levels)
  }
  list(statistics = list(clusters = length(by_size), between_percent = 100 * fit$betweenss / fit$totss), tables = tables,
    scores = make_table(cbind(cluster = member), rownames(scores)))
}
fit <- prcomp(events, scale. = TRUE)
answers$athletes <- make_cluster_case(fit$x[, 1:3] * sign(sum(fit$rotation[, 1])), NULL, events[c("Discus", "Javeline")])
answers$drinkers <- make_cluster_case(MCA(label_levels(tea[1:18]), ncp = 3, graph = FALSE)$ind$coord, 4, data.frame(lapply(tea[c("where", "price")], factor)))

write_json(answers, "tests/references/geometric.json", auto_unbox = TRUE, digits = I(11), na = "null")
