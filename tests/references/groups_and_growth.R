# Writes groups_and_growth.json, lavaan's answers to the plans of tests/cli/cfa/groups.rs and growth.rs, and the growth data.
# Run it from the repository's root: Rscript tests/references/groups_and_growth.R
suppressMessages(library(lavaan))

set.seed(1)
n <- 200
treated <- rep(0:1, n / 2)
level <- rnorm(n, 10, 1.5)
slope <- 0.5 + 0.4 * treated + 0.1 * (level - 10) + rnorm(n, 0, 0.4)
growth <- data.frame(round(sapply(0:3, function(time) level + time * slope + rnorm(n, 0, 0.7)), 3), treated)
names(growth)[1:4] <- paste0("t", 1:4)
write.csv(growth, "tests/data/cfa/growth.csv", row.names = FALSE)
holzinger <- read.csv("examples/data/holzinger.csv")
survey <- read.csv("tests/data/cfa-survey.csv")

make_table <- function(x, rows = rownames(x)) list(rows = I(rows), columns = I(colnames(x)), values = unname(as.matrix(unclass(x))))
list_suffixes <- function(fit) if (lavInspect(fit, "ngroups") > 1) paste0(" [", lavInspect(fit, "group.label"), "]") else ""
format_labels <- function(fit, e) paste0(trimws(paste(e$lhs, e$op, e$rhs)), list_suffixes(fit)[if (is.null(e$group)) 1 else e$group])
inspect_groups <- function(fit, what) lavInspect(fit, what, drop.list.single.group = FALSE)
stack_groups <- function(fit, matrices) {
  rows <- unlist(Map(function(x, suffix) paste0(rownames(x), suffix), matrices, list_suffixes(fit)), use.names = FALSE)
  make_table(do.call(rbind, matrices), rows)
}

get_parameters <- function(fit) {
  e <- parameterEstimates(fit)
  s <- standardizedSolution(fit)
  s <- s[match(format_labels(fit, e), format_labels(fit, s)), ]
  x <- cbind(estimate = e$est, se = e$se, standardized = s$est.std, standardized_se = ifelse(s$se > 1e-7, s$se, NA))
  make_table(x[e$se > 0, ], format_labels(fit, e)[e$se > 0])
}

get_tables <- function(fit) list(
  parameters = get_parameters(fit),
  explained = stack_groups(fit, lapply(inspect_groups(fit, "rsquare"), function(x) cbind(r_squared = x))),
  pattern = stack_groups(fit, lapply(inspect_groups(fit, "std"), `[[`, "lambda") |> lapply(function(x) {
    x[lavNames(fit, "ov.ind"), lavNames(fit, "lv"), drop = FALSE]
  })),
  factor_correlations = stack_groups(fit, inspect_groups(fit, "cor.lv"))
)

# Each row's scores, in the order of the data.
get_scores <- function(fit, rows) {
  scores <- do.call(rbind, lavPredict(fit, drop.list.single.group = FALSE))
  unname(scores[match(rows, unlist(inspect_groups(fit, "case.idx"))), , drop = FALSE])
}

abilities <- "visual =~ x1 + x2 + x3\ntextual =~ x4 + x5 + x6\nspeed =~ x7 + x8 + x9"
fit <- sem(abilities, holzinger, group = "school", group.label = c("Grant-White", "Pasteur"), group.equal = c("loadings", "intercepts"))
indices <- head(modindices(fit, sort. = TRUE, op = c("=~", "~~")), 8)
compute_omegas <- function(std) cbind(omega = apply(std$lambda, 2, function(x) sum(x)^2 / (sum(x)^2 + sum(1 - x[x != 0]^2))))
scored_rows <- c(1:3, 299:301)
schools <- list(
  statistics = list(groups = 2, n = 301, chi_square = fitMeasures(fit, "chisq")[[1]], srmr = fitMeasures(fit, "srmr")[[1]]),
  tables = c(get_tables(fit), list(
    groups = make_table(cbind(n = lavInspect(fit, "nobs"), chi_square = lavInspect(fit, "test")$standard$stat.group),
      paste0("school=", lavInspect(fit, "group.label"))),
    reliability = stack_groups(fit, lapply(inspect_groups(fit, "std"), compute_omegas)),
    residuals = stack_groups(fit, lapply(resid(fit, type = "cor.bentler"), `[[`, "cov")),
    modification_indices = make_table(cbind(index = indices$mi, expected_change = indices$epc), format_labels(fit, indices))
  )),
  scored_rows = scored_rows, scores = get_scores(fit, scored_rows)
)

fit <- sem("N =~ N1 + N2 + N3 + N4\nC =~ C1 + C2 + C3", survey, ordered = TRUE, group = "gender", group.label = 1:2, group.equal = "loadings")
ordinal <- list(statistics = list(chi_square_scaled = fitMeasures(fit, "chisq.scaled")[[1]]), tables = get_tables(fit))

fit <- sem(abilities, holzinger)
marker <- list(tables = get_tables(fit), scored_rows = scored_rows, scores = get_scores(fit, scored_rows))

fit <- sem("i =~ 1*t1 + 1*t2 + 1*t3 + 1*t4\ns =~ 0*t1 + 1*t2 + 2*t3 + 3*t4\nt1 + t2 + t3 + t4 ~ 0*1\ni + s ~ 1", growth)
means <- cbind(observed = colMeans(growth[1:4]), implied = fitted(fit)$mean, residual = resid(fit, type = "cor.bentler")$mean)
curve <- list(tables = c(get_tables(fit), list(mean_residuals = make_table(means))), scored_rows = 1:4, scores = get_scores(fit, 1:4))

references <- list(source = paste("lavaan", packageVersion("lavaan")), schools = schools, ordinal = ordinal, marker = marker, growth = curve)
jsonlite::write_json(references, "tests/references/groups_and_growth.json", auto_unbox = TRUE, digits = 7, na = "null")
