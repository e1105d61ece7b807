# Writes repeated.json. Run it from the repository's root:
#   Rscript tests/references/repeated.R
# Each pupil's nine tests are stacked as three waves of three items, so that the waves share their respondents.
library(jsonlite)

pupils <- read.csv("examples/data/holzinger.csv")
test_waves <- function(wave_count) {
  waves <- lapply(seq_len(wave_count), function(wave) unname(as.matrix(pupils[1:40, 6 + 3 * (wave - 1) + 1:3])))
  scores <- matrix(prcomp(do.call(rbind, waves), scale. = TRUE)$x[, 1], ncol = wave_count)
  if (wave_count == 2) {
    return(t.test(scores[, 1], scores[, 2], paired = TRUE)$p.value)
  }
  anova(lm(scores ~ 1), X = ~1, test = "Spherical")[["G-G Pr"]][1]
}

answers <- list(source = R.version.string, paired_t = test_waves(2), greenhouse_geisser = test_waves(3))
write_json(answers, "tests/references/repeated.json", auto_unbox = TRUE, digits = I(11))
