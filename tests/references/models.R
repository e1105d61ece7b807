# Writes models.json. Run it from the repository's root:
#   Rscript tests/references/models.R
# Each model is fitted to the first rows of a file, and predicts the rest. Axes are given factorplan's signs.
suppressMessages({
  library(FactoMineR)
  library(psych)
  library(lavaan)
  library(jsonlite)
})

read_data <- function(path) read.csv(path, check.names = FALSE)
make_table <- function(x, rows = rownames(x), columns = colnames(x)) {
  list(rows = I(as.character(rows)), columns = I(columns), values = unname(as.matrix(x)))
}
apply_signs <- function(x, signs) sweep(as.matrix(x)[, seq_along(signs), drop = FALSE], 2, signs, "*")
# The first rows that were held out, by their numbers in a file of their own.
make_held_out_table <- function(x, columns = paste("axis", seq_len(ncol(x)))) {
  x <- head(x, 10)
  make_table(x, seq_len(nrow(x)), columns)
}
find_axis_signs <- function(coordinates, contributions) {
  vapply(seq_len(ncol(coordinates)), function(axis) sign(coordinates[which.max(contributions[, axis]), axis]), 0)
}
label_levels <- function(d) {
  d[] <- Map(function(x, name) factor(paste0(name, "=", x)), d, names(d))
  d
}

versions <- vapply(c("FactoMineR", "psych", "lavaan"), function(package) paste(package, packageVersion(package)), "")
answers <- list(source = paste(c(versions, R.version.string), collapse = "; "))

## Factor analysis, and a second wave on its factors
items <- read_data("examples/data/bfi.csv")[c(paste0("A", 1:5), paste0("N", 1:5))]
items$A1 <- 7 - items$A1
old <- na.omit(items[1:2000, ])
new <- items[-(1:2000), ]
# The defaults of optim and varimax stop at four digits.
fit <- factanal(old, 2, rotation = "none", control = list(opt = list(factr = 1)))
pattern <- unclass(varimax(fit$loadings, eps = 1e-15)$loadings)
pattern <- pattern[, order(-colSums(pattern^2))]
fit <- structure(list(weights = solve(cor(old), pattern)), class = c("psych", "fa"))
signs <- sign(colSums(pattern))
factors <- c("F1", "F2")
answers$efa <- make_held_out_table(apply_signs(predict(fit, new, old), signs), factors)

new <- na.omit(new)
before <- apply_signs(predict(fit, old, old), signs)
after <- apply_signs(predict(fit, new, old), signs)
compare_scores <- function(axis) {
  test <- t.test(after[, axis], before[, axis])
  difference <- mean(after[, axis]) - mean(before[, axis])
  c(
    fitted_sd = sd(before[, axis]), mean = mean(after[, axis]), sd = sd(after[, axis]), difference = difference,
    lower = test$conf.int[1], upper = test$conf.int[2], shift = difference / sd(before[, axis]), p_value = test$p.value
  )
}
congruence <- diag(factor.congruence(cor(old, before), cor(new, after), digits = 12))
answers$wave <- list(statistics = list(n = nrow(new), fitted_n = nrow(old)), tables = list(
  score_comparison = make_table(t(sapply(1:2, compare_scores)), factors),
  variable_comparison = make_table(cbind(
    fitted_mean = colMeans(old), fitted_sd = sapply(old, sd), mean = colMeans(new), sd = sapply(new, sd)
  )),
  variable_correlations = make_table(cor(new, after), columns = factors),
  fitted_variable_correlations = make_table(cor(old, before), columns = factors),
  congruence = make_table(cbind(congruence), factors)
))

## Principal components. FactoMineR standardises by n, and factorplan by n - 1.
events <- read_data("examples/data/decathlon.csv")[2:11]
fit <- PCA(events[1:30, ], ncp = 3, graph = FALSE)
answers$pca <- make_held_out_table(apply_signs(predict(fit, events[-(1:30), ])$coord, sign(colSums(fit$var$coord))) * sqrt(29 / 30))

## Multiple correspondence analysis, and clusters on its axes
tea <- read_data("examples/data/tea.csv")
habits <- label_levels(tea[1:18])
fit <- MCA(habits[1:200, ], ncp = 3, graph = FALSE)
signs <- find_axis_signs(fit$var$coord, fit$var$contrib)
before <- apply_signs(fit$ind$coord, signs)
after <- apply_signs(predict(fit, habits[-(1:200), ])$coord, signs)
answers$mca <- make_held_out_table(after)
locations <- habits$where[-(1:200)]
answers$levels <- list(tables = list(
  level_positions = make_table(rowsum(after, locations) / c(table(locations)), columns = paste("axis", 1:3)),
  level_comparison = make_table(cbind(fitted_percent = table(habits$where[1:200]) / 2, percent = table(locations)))
))

branches <- cutree(hclust(dist(before), "ward.D2"), 3)
partition <- kmeans(before, rowsum(before, branches) / c(table(branches)), 100, algorithm = "Lloyd")
centres <- partition$centers[order(-partition$size), ]
member <- apply(after, 1, function(point) which.min(colSums((t(centres) - point)^2)))
test <- suppressWarnings(chisq.test(rbind(sort(partition$size, TRUE), tabulate(member, 3))))
answers$cluster <- make_table(cbind(cluster = member), seq_along(member))
answers$cluster_wave <- list(statistics = list(chi_square = unname(test$statistic), df = 2, p_value = test$p.value))

## Mixed data
mixed <- cbind(tea["age"], label_levels(tea[c("sex", "Tea", "how", "where")]))
fit <- FAMD(mixed[1:200, ], ncp = 2, graph = FALSE)
signs <- find_axis_signs(
  rbind(fit$quanti.var$coord, fit$quali.var$coord), rbind(fit$quanti.var$contrib, fit$quali.var$contrib)
)
answers$famd <- make_held_out_table(apply_signs(predict(fit, mixed[-(1:200), ])$coord, signs))

## Correspondence analysis of a table, and of two variables
find_ca_signs <- function(fit) {
  find_axis_signs(rbind(fit$row$coord, fit$col$coord), rbind(fit$row$contrib, fit$col$contrib))
}
counts <- read.csv("tests/data/children.csv", row.names = 1)[1:5]
fit <- CA(counts[1:14, ], ncp = 2, graph = FALSE)
answers$ca <- make_table(apply_signs(predict(fit, counts[-(1:14), ])$coord, find_ca_signs(fit)), columns = paste("axis", 1:2))

make_cross_table <- function(rows) as.data.frame.matrix(table(habits$where[rows], habits$how[rows]))
fit <- CA(make_cross_table(1:200), ncp = 2, graph = FALSE)
answers$crossed <- list(tables = list(
  level_positions = make_table(apply_signs(predict(fit, make_cross_table(-(1:200)))$coord, find_ca_signs(fit)), columns = paste("axis", 1:2)),
  fitted_level_positions = make_table(apply_signs(fit$row$coord, find_ca_signs(fit)), columns = paste("axis", 1:2))
))

## A confirmatory model. With a mean structure, lavaan centres new rows on the fitted means.
pupils <- read_data("examples/data/holzinger.csv")
model <- "visual =~ x1 + x2 + x3; textual =~ x4 + x5 + x6"
fit <- cfa(model, pupils[1:200, ], std.lv = TRUE, meanstructure = TRUE)
answers$cfa <- make_held_out_table(lavPredict(fit, pupils[-(1:200), ]), c("visual", "textual"))

write_json(answers, "tests/references/models.json", auto_unbox = TRUE, digits = I(11), na = "null")
