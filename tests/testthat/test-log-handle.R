test_that("reading, saving and copying change no later suggestion", {
  objective <- function(p) {
    list(value = if (p$a > 0.85) NA else hills(p), cost = 1 + p$b)
  }
  variants <- list(
    list(lambda = 1e-4),
    list(budget = 40, noise = "fitted", cost = cost_learned()),
    list(budget = 40, preset = "paper")
  )
  for (arguments in variants) {
    begin <- function() {
      do.call(gi_study, c(list(plane_space(), "maximize", seed = 3), arguments))
    }
    plain <- begin()
    handled <- begin()
    for (step in 1:14) {
      for (study in list(plain, handled)) {
        row <- gi_suggest(study)
        result <- objective(row)
        quietly(gi_observe(study, row, result$value, result$cost))
      }
      printed(summary(handled))
      gi_progress(handled)
      for (study in list(plain, handled)[step %% 4 == 0]) {
        gi_suggest(study)
      }
      handled <- if (step %% 2 == 0) reloaded(handled) else gi_copy(handled)
    }
    expect_identical(history_of(handled), history_of(plain))
    expect_identical(gi_status(handled), gi_status(plain))
  }
})

test_that("a copy is detached", {
  study <- line_study(budget = 10)
  gi_suggest(study)
  copy <- gi_copy(study)
  gi_observe(copy, 1, 5)
  gi_suggest(study)
  expect_identical(gi_trials(copy)$.state, "done")
  expect_identical(gi_trials(study)$.state, c("pending", "pending"))
})

test_that("only the log is saved, not the model", {
  study <- line_study(budget = 10)
  x <- seq(-5, 5, length.out = 200)
  gi_import(study, data.frame(x = x), sin(x))
  unfitted <- length(serialize(study, NULL))
  gi_status(study)
  expect_identical(length(serialize(study, NULL)), unfitted)
})

test_that("a study from a later format is refused", {
  study <- reloaded(line_study(budget = 10))
  study$format <- 99L
  expect_refused(gi_status(study), "99", "format")
})
