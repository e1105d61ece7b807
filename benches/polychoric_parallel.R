# Seconds a replicate of polychoric parallel analysis of bfi, here and in psych. From the repository's root:
#   Rscript benches/polychoric_parallel.R target/release/factorplan
options(mc.cores = parallel::detectCores())
data_file <- normalizePath("examples/data/bfi.csv")
items <- na.omit(read.csv(data_file)[2:26])

# The difference between two numbers of replicates leaves out each program's fixed costs.
time_replicate <- function(run, min_count, max_count) diff(sapply(c(min_count, max_count), function(count) system.time(run(count))[["elapsed"]])) / (max_count - min_count)

ours <- time_replicate(function(count) {
  plan <- tempfile(fileext = ".toml")
  writeLines(c("[data]", sprintf("path = '%s'", data_file), "[[analysis]]", "name = 'a'", "kind = 'efa'", "active = ['A1:O5']",
               "correlation = 'polychoric'", sprintf("factors = { rule = 'parallel', replicates = %d }", count)), plan)
  stopifnot(system2(commandArgs(TRUE)[1], c("run", plan, "--out", tempfile()), stderr = FALSE) == 0)
}, 100, 2100)
theirs <- time_replicate(function(count) capture.output(psych::fa.parallel(items, cor = "poly", fa = "pc", n.iter = count, sim = FALSE, plot = FALSE)), 2, 22)
cat(sprintf("factorplan %.2f ms, psych %.0f ms a replicate: %.0f times as fast\n", 1000 * ours, 1000 * theirs, theirs / ours))
