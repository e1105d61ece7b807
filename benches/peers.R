# The usual R packages at work: Rscript peers.R WORKLOAD DATA.csv FACTORS
arguments <- commandArgs(TRUE)
answers <- data.table::fread(arguments[2], data.table = FALSE)
factors <- as.integer(arguments[3])
options(mc.cores = parallel::detectCores())
set.seed(0)

columns <- setdiff(names(answers), "group")
items <- split(columns, (seq_along(columns) - 1) %% factors)
model <- sprintf("f%s =~ %s", names(items), vapply(items, paste, "", collapse = " + "))
run_efa <- function(x, ...) psych::fa(x, factors, rotate = "oblimin", n.rotations = 1, ...)
run_cfa <- function(...) lavaan::cfa(paste(model, collapse = "\n"), answers, std.lv = TRUE, ...)

result <- suppressMessages(suppressWarnings(switch(arguments[1],
  wide = {
    fit <- factanal(factors = factors, covmat = cor(answers), n.obs = nrow(answers), rotation = "none")
    GPArotation::geominQ(fit$loadings[, ], randomStarts = 10)
  },
  ordinal = run_efa(lavaan::lavCor(answers, ordered = names(answers))[, ], n.obs = nrow(answers)),
  bootstrap = run_efa(answers, fm = "ml", n.iter = 500),
  cfa = run_cfa(ordered = TRUE),
  fiml = run_cfa(missing = "fiml"),
  invariance = {
    fit_step <- function(equal) lavaan::cfa(model, answers, ordered = TRUE, group = "group", group.equal = equal)
    lavaan::lavTestLRT(fit_step(""), fit_step(c("thresholds", "loadings")))
  },
  mediation = {
    model <- c(model, "f1 ~ f0", "f2 ~ f0 + f1", "f3 ~ f0 + f1 + f2")
    # lavaan's own option leaves one core idle.
    cores <- parallel::detectCores()
    parallel::mclapply(seq_len(cores), function(core) lavaan::coef(run_cfa(se = "bootstrap", bootstrap = ceiling(1000 / cores))))
  },
  defaults = {
    psych::fa.parallel(answers, fa = "pc", plot = FALSE)
    run_efa(answers)
  },
  clusters = {
    axes <- FactoMineR::PCA(answers, ncp = factors, graph = FALSE)
    FactoMineR::HCPC(axes, nb.clust = -1, kk = 100, graph = FALSE)
  }
)))
