# Writes comparison.json: lavaan's fit measures and difference tests of the rival models in tests/cli/cfa/comparison.rs.
# Run it from the repository's root: Rscript tests/references/comparison.R
suppressMessages(library(lavaan))
holzinger <- read.csv("examples/data/holzinger.csv")
survey <- read.csv("tests/data/cfa-survey.csv")
make_table <- function(x) list(rows = I(rownames(x)), columns = I(colnames(x)), values = unname(x))
get_measures <- function(fits, keys) make_table(t(sapply(fits, function(fit) setNames(as.numeric(fitMeasures(fit, keys)), names(keys)))))
make_test <- function(name, statistic, df) make_table(matrix(c(statistic, df, pchisq(statistic, df, lower.tail = FALSE)), 1,
  dimnames = list(name, c("chi_square_difference", "df_difference", "difference_p_value"))))
test_nested <- function(name, restricted, general) with(lavTestLRT(restricted, general)[2, ], make_test(name, `Chisq diff`, `Df diff`))
plain <- c(chi_square = "chisq", df = "df", cfi = "cfi", rmsea = "rmsea", srmr = "srmr", aic = "aic", bic = "bic")

three <- "visual =~ x1 + x2 + x3; textual =~ x4 + x5 + x6; speed =~ x7 + x8 + x9"
equal <- "speed =~ x9 + x8 + x7; textual =~ x6 + a*x5 + a*x4; visual =~ x3 + x2 + x1; speed ~~ 0*textual"
compare_abilities <- function(keys, ...) {
  fits <- list(b = sem(equal, holzinger, ...), a = sem(three, holzinger, ...))
  list(tables = list(comparison = get_measures(fits, keys), comparison_tests = test_nested("b", fits$b, fits$a)))
}
cases <- list(source = paste("lavaan", packageVersion("lavaan")), ml = compare_abilities(plain),
  mlr = compare_abilities(c(plain, chi_square_scaled = "chisq.scaled"), estimator = "MLR"),
  groups = compare_abilities(plain, group = "school"))

# With random predictors, both likelihoods are those of all three variables.
joint <- sapply(c(b = "x4 ~ x1; x7 ~ x4", a = "x1 ~ x4 + x7"), function(model) fitMeasures(sem(model, holzinger, fixed.x = FALSE), c("aic", "bic")))
cases$restated <- as.list(joint[, "b"] - joint[, "a"])

# Satorra's (2000) test, scaled and shifted, with both Jacobians at the restricted estimates.
fit_ordinal <- function(model, ...) sem(model, survey, ordered = TRUE, ...)
two <- "N =~ N1 + N2 + N3 + N4; C =~ C1 + C2 + C3"
freed <- paste(two, "; N1 ~~ N2; C =~ N4")
restricted <- fit_ordinal(two)
general <- fit_ordinal(freed)
values <- parTable(general)
values$est <- with(parTable(restricted), est[match(paste(values$lhs, values$op, values$rhs), paste(lhs, op, rhs))])
values$est[is.na(values$est)] <- 0
embedded <- suppressWarnings(fit_ordinal(freed, start = values, do.fit = FALSE))
weights <- lavInspect(restricted, "wls.v")
project <- function(fit) with(list(J = lavInspect(fit, "delta")), weights %*% J %*% solve(t(J) %*% weights %*% J, t(J) %*% weights))
product <- (project(embedded) - project(restricted)) %*% lavInspect(restricted, "gamma")
scale <- sqrt(2 / sum(product * t(product)))
difference <- fitMeasures(restricted, "chisq") - fitMeasures(general, "chisq")
cases$wlsmv <- list(tables = list(comparison = get_measures(list(b = general, a = restricted), c(chi_square_scaled = "chisq.scaled", df = "df")),
  comparison_tests = make_test("b", scale * difference + 2 - scale * sum(diag(product)), 2)))
writeLines(jsonlite::toJSON(cases, auto_unbox = TRUE, digits = I(7)), "tests/references/comparison.json")
