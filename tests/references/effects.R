# Writes effects.json: lavaan's defined parameters and bootstrap, and semTools' Monte Carlo intervals, for the plans that
# tests/cli/cfa/effects.rs and bootstrap.rs run. Run it from the repository's root: Rscript tests/references/effects.R
suppressMessages({ library(lavaan); library(semTools) })
options(warn = 1)
set.seed(1)
files <- list(survey = "tests/data/cfa-survey.csv", holzinger = "examples/data/holzinger.csv", democracy = "examples/data/democracy.csv")

make_table <- function(x, rows) list(rows = I(rows), columns = I(colnames(x)), values = unname(as.matrix(x)))
format_model_key <- function(model) sprintf('model = """\n%s\n"""', paste(model, collapse = "\n"))

# `effects` maps the label of each row to its formula, which only lavaan is given. `keys` replaces `model` in the plan.
# monteCarloCI is slow, so only the cases with `has_limits` store the limits of their effects.
build_case <- function(file, model, effects, keys = format_model_key(model), more_keys = NULL, data_keys = "", replicates = NULL,
                       has_limits = !is.null(replicates), ...) {
  data <- read.csv(files[[file]])
  if (!is.null(list(...)$group)) data <- data[order(data[[list(...)$group]]), ]
  syntax <- c(model, sprintf("effect%d := %s", seq_along(effects), effects))
  resampling <- if (!is.null(replicates)) list(se = "bootstrap", bootstrap = replicates, iseed = 1)
  fit <- do.call(sem, c(list(paste(syntax, collapse = "\n"), data, ...), resampling))
  e <- parameterEstimates(fit)
  s <- standardizedSolution(fit)
  stopifnot(e$lhs == s$lhs, e$rhs == s$rhs)
  x <- cbind(estimate = e$est, se = e$se, lower = e$ci.lower, upper = e$ci.upper, standardized = s$est.std, standardized_se = s$se,
    standardized_lower = s$ci.lower, standardized_upper = s$ci.upper)
  is_effect <- e$op == ":=" & grepl("^effect", e$lhs)
  is_defined <- e$op == ":=" & !is_effect
  if (has_limits && is.null(replicates)) for (standardized in c(FALSE, TRUE)) {
    limits <- monteCarloCI(fit, standardized = standardized)[e$lhs[is_effect], c("ci.lower", "ci.upper")]
    x[is_effect, paste0(if (standardized) "standardized_", c("lower", "upper"))] <- as.matrix(limits)
  }
  tables <- list(effects = make_table(x[is_effect, has_limits | !grepl("lower|upper", colnames(x))], names(effects)))
  if (any(is_defined)) tables$defined <- make_table(x[is_defined, , drop = FALSE], e$lhs[is_defined])
  if (!is.null(replicates)) {
    is_path <- e$op %in% c("=~", "~") & e$se > 0
    levels <- if (is.null(e$group)) "" else sprintf(" [%s]", lavInspect(fit, "group.label")[e$group[is_path]])
    tables$parameters <- make_table(x[is_path, ], paste0(paste(e$lhs, e$op, e$rhs)[is_path], levels))
    more_keys <- c(more_keys, paste("bootstrap =", replicates))
  }
  list(data = files[[file]], data_keys = data_keys, keys = paste(c(keys, more_keys), collapse = "\n"), tables = tables)
}

# The three rows of x -> m -> y, whose paths are labelled a and b, beside the direct path c.
list_simple_effects <- function(x, m, y, index = "", level = "") setNames(
  gsub("#", index, c("a#*b#", "a#*b#", "a#*b# + c#")),
  paste0(c(paste(x, "->", m, "->", y), paste(x, "->", y, c("(indirect)", "(total)"))), level))
list_group_effects <- function(x, m, y, levels) unlist(lapply(seq_along(levels), function(g) list_simple_effects(x, m, y, g, sprintf(" [%s]", levels[g]))))

democracy <- c("ind60 =~ x1 + x2 + x3", "dem60 =~ y1 + y2 + y3 + y4", "dem65 =~ y5 + y6 + y7 + y8", "dem60 ~ a*ind60", "dem65 ~ c*ind60 + b*dem60")
traits <- c("N =~ N1 + N2 + N3", "C =~ C1 + C2 + C3", "E =~ E3 + E4 + E5", "E ~ a*C", "N ~ c*C + b*E")
trait_keys <- c('factors = { N = ["N1:N3"], C = ["C1:C3"], E = ["E3:E5"] }', 'regressions = { E = ["C"], N = ["C", "E"] }')
schools <- c("x4 ~ c(a1, a2)*x1", "x5 ~ c(c1, c2)*x1 + c(b1, b2)*x4", "difference := a1*b1 - a2*b2")
school_effects <- list_group_effects("x1", "x4", "x5", c("Grant-White", "Pasteur"))

cases <- list(
  latent = build_case("democracy", c(democracy, "product := a*b", "share := product / (product + c)"), list_simple_effects("ind60", "dem60", "dem65"),
    has_limits = TRUE),
  serial = build_case("holzinger", c("x2 ~ a*x1", "x3 ~ b*x1 + d*x2", "x9 ~ c*x1 + e*x2 + f*x3"), c(
    "x1 -> x2 -> x3" = "a*d", "x1 -> x3 (indirect)" = "a*d", "x1 -> x3 (total)" = "a*d + b",
    "x1 -> x2 -> x9" = "a*e", "x1 -> x3 -> x9" = "b*f", "x1 -> x2 -> x3 -> x9" = "a*d*f",
    "x1 -> x9 (indirect)" = "a*e + b*f + a*d*f", "x1 -> x9 (total)" = "a*e + b*f + a*d*f + c",
    "x2 -> x3 -> x9" = "d*f", "x2 -> x9 (indirect)" = "d*f", "x2 -> x9 (total)" = "d*f + e"),
    keys = 'regressions = { x2 = ["x1"], x3 = ["x1", "x2"], x9 = ["x1:x3"] }'),
  # lavaan standardises a shared label by its first parameter, and a number not at all, so it gets constraints.
  fixed_and_equal = build_case("holzinger", c("x2 ~ a*x1", "x3 ~ d*x1", "a == d", "x7 ~ 0*x1", "x9 ~ e*x2 + b*x3 + x7", "e == 0.25"), c(
    "x1 -> x2 -> x9" = "a*e", "x1 -> x3 -> x9" = "d*b", "x1 -> x9 (indirect)" = "a*e + d*b", "x1 -> x9 (total)" = "a*e + d*b"),
    keys = format_model_key(c("x2 ~ a*x1", "x3 ~ a*x1", "x7 ~ 0*x1", "x9 ~ 0.25*x2 + x3 + x7"))),
  feedback = build_case("holzinger", c("x4 ~ a*x5 + b*x1", "x1 ~ c*x3 + d*x4"), c(
    "x5 -> x4 (indirect)" = "a/(1 - b*d) - a", "x5 -> x4 (total)" = "a/(1 - b*d)",
    "x5 -> x4 -> x1" = "a*d", "x5 -> x1 (indirect)" = "a*d/(1 - b*d)", "x5 -> x1 (total)" = "a*d/(1 - b*d)",
    "x3 -> x1 -> x4" = "c*b", "x3 -> x4 (indirect)" = "c*b/(1 - b*d)", "x3 -> x4 (total)" = "c*b/(1 - b*d)",
    "x3 -> x1 (indirect)" = "c/(1 - b*d) - c", "x3 -> x1 (total)" = "c/(1 - b*d)",
    "x4 -> x1 (indirect)" = "d/(1 - b*d) - d", "x4 -> x1 (total)" = "d/(1 - b*d)",
    "x1 -> x4 (indirect)" = "b/(1 - b*d) - b", "x1 -> x4 (total)" = "b/(1 - b*d)"), has_limits = TRUE),
  through_loading = build_case("holzinger", c("visual =~ x1 + x2 + l*x3", "visual ~ a*x4", "x9 ~ b*visual + d*x3"), c(
    "x4 -> visual -> x3" = "a*l", "x4 -> x3 (indirect)" = "a*l", "x4 -> x3 (total)" = "a*l",
    "x4 -> visual -> x9" = "a*b", "x4 -> visual -> x3 -> x9" = "a*l*d", "x4 -> x9 (indirect)" = "a*b + a*l*d", "x4 -> x9 (total)" = "a*b + a*l*d",
    "visual -> x3 -> x9" = "l*d", "visual -> x9 (indirect)" = "l*d", "visual -> x9 (total)" = "l*d + b")),
  weights_fiml = build_case("survey", traits, list_simple_effects("C", "E", "N"), trait_keys, 'missing = "fiml"', 'weight = "w"',
    std.lv = TRUE, missing = "fiml", estimator = "MLR", sampling.weights = "w"),
  ordinal_mediator = build_case("survey", c("tC1 ~ a*age", "tC2 ~ c*age + b*tC1"), list_simple_effects("age", "tC1", "tC2"),
    more_keys = c('method = "wlsmv"', 'ordinal = ["tC1", "tC2"]'), ordered = c("tC1", "tC2")),
  groups = build_case("holzinger", schools, school_effects, more_keys = 'group = "school"', group = "school"),
  bootstrap_latent = build_case("democracy", c(democracy, "product := a*b"), list_simple_effects("ind60", "dem60", "dem65"), replicates = 1000),
  bootstrap_groups = build_case("holzinger", schools, school_effects, more_keys = 'group = "school"', replicates = 1000, group = "school"))

source <- sprintf("lavaan %s and semTools %s, by tests/references/effects.R", packageVersion("lavaan"), packageVersion("semTools"))
lines <- mapply(function(name, value) sprintf('"%s":%s', name, jsonlite::toJSON(value, auto_unbox = TRUE, digits = I(7), na = "null")),
  c("source", names(cases)), c(list(source), cases))
writeLines(paste0("{", paste(lines, collapse = ",\n"), "}"), "tests/references/effects.json")
