# Writes esem.json, the answers to the plans that tests/cli/cfa/esem_lavaan.rs runs, and the panel that they read.
# lavaan fits each model unrotated, and GPArotation rotates it. The standard errors come from numerical derivatives of
# that whole procedure, because lavaan's default ones treat the items' variances as known.
# Run it from the repository's root: Rscript tests/references/esem.R
suppressMessages({library(lavaan); library(GPArotation)})
options(warn = 1)
set.seed(1)

# Two waves (a, b) of six items on two factors, and ten items (g) with a general and two specific factors.
ROW_COUNT <- 400
draw_normal <- function(column_count) matrix(rnorm(ROW_COUNT * column_count), ROW_COUNT)
wave_loadings <- cbind(c(0.8, 0.7, 0.6, 0.2, 0, -0.1), c(0, 0.25, -0.1, 0.7, 0.8, 0.6))
first <- draw_normal(2) %*% chol(matrix(c(1, 0.3, 0.3, 1), 2))
second <- 0.3 + 0.6 * first + draw_normal(2)
stable <- 0.3 * draw_normal(6)
general_loadings <- cbind(rep(c(0.7, 0.5), 5), c(0.7, 0.6, 0.5, 0.6, rep(0, 6)), c(0, 0, 0.1, 0, 0.7, 0.6, 0.5, 0.6, 0, 0))
panel <- round(data.frame(first %*% t(wave_loadings) + stable + 0.6 * draw_normal(6), second %*% t(wave_loadings) + stable + 0.6 * draw_normal(6),
  draw_normal(3) %*% t(general_loadings) + 0.6 * draw_normal(10)), 1)
names(panel) <- c(paste0("a", 1:6), paste0("b", 1:6), paste0("g", 1:10))
write.csv(panel, "tests/data/esem-panel.csv", row.names = FALSE, quote = FALSE)
files <- list(holzinger = "examples/data/holzinger.csv", survey = "tests/data/cfa-survey.csv", panel = "tests/data/esem-panel.csv")

## A rotation maps standardised loadings, and the transform to start from, to the transform.
wrap_rotation <- function(rotate, ...) function(loadings, start) {
  axes <- t(solve(start))
  qr.solve(loadings, unclass(rotate(loadings, Tmat = axes %*% diag(1 / sqrt(colSums(axes^2))), eps = 1e-7, maxit = 3000, ...)$loadings))
}
rotate_promax <- function(loadings, start) {
  nearest <- svd(start)
  varimax <- wrap_rotation(Varimax, normalize = TRUE)(loadings, nearest$u %*% t(nearest$v))
  fitted <- qr.solve(loadings %*% varimax, sign(loadings %*% varimax) * (loadings %*% varimax)^4)
  varimax %*% fitted %*% diag(sqrt(diag(solve(crossprod(fitted)))))
}
geomin <- wrap_rotation(geominQ, delta = 0.01)
# Orthogonal bi-geomin has a better optimum than the one that is nearest to the expected pattern.
search_bigeomin <- function(loadings, expected) {
  best <- bigeominT(loadings, delta = 0.01, randomStarts = 20)
  gains <- crossprod(expected, best$loadings^2)
  transform <- best$Th[, if (gains[2, 2] + gains[3, 3] > gains[2, 3] + gains[3, 2]) 1:3 else c(1, 3, 2)]
  targets <- loadings %*% transform * expected
  transform %*% diag(apply(targets, 2, function(x) sign(x[abs(x) >= max(abs(x)) / 2][1])))
}
mark_items <- function(item_count, ...) sapply(list(...), function(rows) 1:item_count %in% rows)

## Rotates every matrix of a model. `sets` lists the groups that share a rotation, and `blocks` the factors that do.
rotate_model <- function(fit, values, case, starts = NULL) {
  model <- lav_model_set_parameters(fit@Model, values)
  matrices <- model@GLIST
  find_matrix <- function(name, group) which(names(matrices) == name)[group]
  transforms <- list()
  for (groups in case$sets) {
    labels <- model@dimNames[[find_matrix("lambda", 1)]]
    items <- match(case$items, labels[[1]])
    loadings <- matrices[[find_matrix("lambda", groups[1])]][items, match(case$blocks[[1]], labels[[2]])]
    residuals <- rowMeans(sapply(groups, function(group) diag(matrices[[find_matrix("theta", group)]])[items]))
    # lavaan represents an item that has a predictor by a latent variable.
    for (i in which(case$items %in% labels[[2]])) {
      row <- match(case$items[i], labels[[2]])
      loadings[i, ] <- matrices$beta[row, match(case$blocks[[1]], labels[[2]])]
      residuals[i] <- matrices$psi[row, row]
    }
    loadings <- loadings / sqrt(rowSums(loadings^2) + residuals)
    start <- if (is.null(starts)) case$find_start(loadings, case$expected) else starts[[length(transforms) + 1]]
    transform <- case$rotate(loadings, start)
    transforms <- c(transforms, list(transform))
    full <- diag(length(labels[[2]]))
    for (factors in case$blocks) full[match(factors, labels[[2]]), match(factors, labels[[2]])] <- transform
    inverse <- solve(full)
    changes <- list(lambda = function(x) x %*% full, psi = function(x) inverse %*% x %*% t(inverse), beta = function(x) inverse %*% x %*% full,
      alpha = function(x) inverse %*% x, gamma = function(x) inverse %*% x)
    for (name in intersect(names(changes), names(matrices))) for (index in find_matrix(name, groups)) matrices[[index]] <- changes[[name]](matrices[[index]])
  }
  list(values = lav_model_get_parameters(model, matrices, type = "user"), transforms = transforms)
}

# The orthogonal transform that is nearest to the expected pattern, which fixes the order and the signs.
find_nearest <- function(loadings, expected) with(svd(crossprod(loadings, expected)), u %*% t(v))

answer_case <- function(file, keys, syntax, blocks, items, expected, rotate = geomin, sets = list(1), find_start = find_nearest, ...) {
  data <- read.csv(files[[file]])
  if (!is.null(list(...)$group)) data <- data[order(data[[list(...)$group]]), ]
  case <- list(blocks = blocks, items = items, expected = expected, rotate = rotate, sets = sets, find_start = find_start)
  fit <- sem(syntax, data, rotation = "none", baseline = FALSE, ...)
  values <- lav_model_get_parameters(fit@Model)
  rotated <- rotate_model(fit, values, case)
  # Along the principal axes of the covariance matrix, a step of 1% of a standard error respects the equalities.
  axes <- with(eigen(lavInspect(fit, "vcov"), symmetric = TRUE), (vectors %*% diag(sqrt(pmax(values, 0))))[, values > 1e-10])
  derivatives <- apply(axes, 2, function(axis) {
    ends <- lapply(c(0.01, -0.01), function(step) rotate_model(fit, values + step * axis, case, rotated$transforms)$values)
    (ends[[1]] - ends[[2]]) / 0.02
  })
  rows <- parTable(fit)
  labels <- trimws(paste(rows$lhs, rows$op, rows$rhs))
  if (max(rows$group) > 1) labels <- paste0(labels, " [", c("", lavInspect(fit, "group.label"))[rows$group + 1], "]")
  errors <- sqrt(rowSums(derivatives^2))
  selected <- rows$op %in% c("=~", "~", "~~", "~1") & errors > 1e-4 & (rows$lhs %in% unlist(blocks) | rows$rhs %in% unlist(blocks))
  statistics <- c(chi_square = fit@test$standard$stat, df = fit@test$standard$df)
  if (length(fit@test) > 1) statistics["chi_square_scaled"] <- fit@test[[length(fit@test)]]$stat
  list(data = files[[file]], data_keys = "", keys = paste(keys, collapse = "\n"), statistics = as.list(statistics),
    tables = list(parameters = list(rows = labels[selected], columns = c("estimate", "se"), values = cbind(rotated$values, errors)[selected, ])))
}

format_block <- function(factors, items, name = "a") paste(paste0('efa("', name, '")*', factors, collapse = " + "), "=~", paste(items, collapse = " + "))
format_model_key <- function(syntax) paste0("model = '''\n", paste(syntax, collapse = "\n"), "\n'''")
answer_syntax <- function(file, syntax, keys, ...) answer_case(file, c(format_model_key(syntax), keys), syntax, ...,
  rotate = wrap_rotation(geominQ, delta = 0.001))

abilities <- c("visual", "textual", "speed")
ability_pattern <- mark_items(9, 1:3, 4:6, 7:9)
answer_abilities <- function(keys, rotate, ...) answer_case("holzinger", c('factors = { visual = ["x1:x3"], textual = ["x4:x6"], speed = ["x7:x9"] }', "esem = true", keys),
  format_block(abilities, paste0("x", 1:9)), list(abilities), paste0("x", 1:9), ability_pattern, rotate, ...)

two <- c("f1", "f2")
six <- paste0("x", 1:6)
six_pattern <- mark_items(6, 1:3, 4:6)
answer_schools <- function(keys, sets, ...) answer_syntax("holzinger", format_block(two, six), c('group = "school"', keys), list(two), six, six_pattern, sets = sets, group = "school", ...)

traits <- c(paste0("N", 1:4), paste0("C", 1:3))
answer_traits <- function(keys, extra = NULL, ...) answer_syntax("survey", c(format_block(two, traits), extra), keys, list(two), traits, mark_items(7, 1:4, 5:7), ...)

ten <- paste0("g", 1:10)
general_pattern <- mark_items(10, 1:10, 1:4, 5:8)
answer_bifactor <- function(keys, rotate, ...) answer_case("panel", c('factors = { f1 = ["g1:g4"], f2 = ["g5:g8"], g = ["g1:g10"] }', "esem = true", keys),
  format_block(c("g", two), ten), list(c("g", two)), ten, general_pattern, rotate, ...)

format_wave <- function(factors, prefix) sprintf('efa("%s")*%s =~ %s', prefix, factors, sapply(c("p", "q"), function(label) paste0(label, 1:6, "*", prefix, 1:6, collapse = " + ")))
waves <- c(format_wave(two, "a"), format_wave(c("f3", "f4"), "b"), paste0("a", 1:6, " ~~ b", 1:6), "f3 ~~ NA*f3", "f4 ~~ NA*f4")

# The fit of each step of invariance. `fit_step` takes the classes of parameters that are equal.
answer_sequence <- function(file, keys, fit_step) {
  steps <- list(configural = "", metric = "loadings", scalar = c("loadings", "intercepts"), strict = c("loadings", "intercepts", "residuals"))
  values <- t(sapply(steps, function(classes) with(fit_step(classes)@test$standard, c(stat, df))))
  list(data = files[[file]], data_keys = "", keys = paste(keys, collapse = "\n"),
    tables = list(invariance = list(rows = names(steps), columns = c("chi_square", "df"), values = unname(values))))
}
fit_schools <- function(classes) sem(format_block(two, six), read.csv(files$holzinger), group = "school", group.equal = classes, rotation = "none", se = "none")
fit_waves <- function(classes) {
  tie_items <- function(operator, label, right) sprintf("%s %s %s%d*%s", c(paste0("a", 1:6), paste0("b", 1:6)), operator, label, 1:6, right)
  syntax <- if ("loadings" %in% classes) waves else c(format_block(two, paste0("a", 1:6)), format_block(c("f3", "f4"), paste0("b", 1:6), "b"), waves[5:10])
  if ("intercepts" %in% classes) syntax <- c(syntax, tie_items("~", "i", 1), "f3 + f4 ~ NA*1")
  if ("residuals" %in% classes) syntax <- c(syntax, tie_items("~~", "r", c(paste0("a", 1:6), paste0("b", 1:6))))
  sem(syntax, read.csv(files$panel), meanstructure = TRUE, rotation = "none", se = "none")
}

answers <- list(
  source = paste("lavaan", packageVersion("lavaan"), "and GPArotation", packageVersion("GPArotation")),
  target_mlr = answer_abilities('method = "mlr"', wrap_rotation(targetQ, Target = ifelse(ability_pattern, NA, 0)), estimator = "MLR"),
  oblimin = answer_abilities('rotation = "oblimin"', wrap_rotation(quartimin)),
  varimax = answer_abilities('rotation = "varimax"', wrap_rotation(Varimax, normalize = TRUE)),
  promax = answer_abilities('rotation = "promax"', rotate_promax),
  bifactor_target = answer_bifactor("orthogonal = true", wrap_rotation(targetT, Target = ifelse(general_pattern, NA, 0))),
  bigeomin = answer_bifactor('rotation = "bigeomin"', wrap_rotation(bigeominT, delta = 0.01), find_start = search_bigeomin),
  oblique_bigeomin = answer_bifactor('rotation = { name = "bigeomin", orthogonal = false }', wrap_rotation(bigeominQ, delta = 0.01)),
  general_beside_block = answer_syntax("panel", c(paste("g =~ NA*", paste(ten, collapse = " + ")), "g ~~ 1*g", format_block(two, ten[1:8]), "g ~~ 0*f1 + 0*f2"),
    NULL, list(two), ten[1:8], mark_items(8, 1:4, 5:8)),
  structural = answer_syntax("holzinger", c(format_block(two, six), "speed =~ x7 + x8 + x9", "f1 + f2 ~ ageyr + sex", "x2 ~ sex", "speed ~ f1 + f2"),
    NULL, list(two), six, six_pattern),
  configural = answer_schools("group_equal = []", list(1, 2)),
  scalar = answer_schools('group_equal = ["loadings", "intercepts"]', list(1:2), group.equal = c("loadings", "intercepts")),
  equal_factor_moments = answer_schools('group_equal = ["loadings", "intercepts", "factor_variances", "factor_covariances"]', list(1:2),
    group.equal = c("loadings", "intercepts", "lv.variances", "lv.covariances")),
  waves = answer_syntax("panel", waves, NULL, list(two, c("f3", "f4")), paste0("a", 1:6), six_pattern),
  fiml = answer_traits('missing = "fiml"', missing = "fiml"),
  wlsmv = answer_traits('method = "wlsmv"', ordered = traits),
  wlsmv_covariate = answer_traits('method = "wlsmv"', "f1 + f2 ~ age", ordered = traits),
  group_sequence = answer_sequence("holzinger", c('factors = { f1 = ["x1:x3"], f2 = ["x4:x6"] }', "esem = true", 'group = "school"'), fit_schools),
  occasion_sequence = answer_sequence("panel", c('factors = { f1 = ["a1:a3"], f2 = ["a4:a6"], f4 = ["b4:b6"], f3 = ["b1:b3"] }', "esem = true",
    'occasions = { first = ["f1", "f2"], second = ["f3", "f4"] }'), fit_waves))

# The procedure above reproduces lavaan's own rotation.
check_against_lavaan <- function(answer, syntax, ...) {
  data <- read.csv(answer$data)
  rows <- parTable(sem(syntax, data[order(data$school), ], rotation.args = list(rstarts = 3), se = "none", baseline = FALSE, ...))
  loadings <- grepl("=~", answer$tables$parameters$rows)
  stopifnot(abs(rows$est[rows$op == "=~" & rows$lhs %in% two] - answer$tables$parameters$values[loadings, 1]) < 1e-3)
}
jsonlite::write_json(answers, "tests/references/esem.json", auto_unbox = TRUE, digits = 6)
check_against_lavaan(answers$scalar, format_block(two, six), group = "school", group.equal = c("loadings", "intercepts"))
check_against_lavaan(answers$structural, c(format_block(two, six), "speed =~ x7 + x8 + x9", "f1 + f2 ~ ageyr + sex", "x2 ~ sex", "speed ~ f1 + f2"))
