hilly_study <- function(seed, ..., n = 14) {
  study <- gi_study(plane_space(), "maximize", ..., seed = seed)
  design <- gi_suggest(study, n)
  gi_observe(study, design, hills(design))
}

survey_of <- function(study) {
  survey_view(problem_view(state_of(study)))
}

grid_index <- function(survey) {
  grid <- as.matrix(expand.grid(0:80 / 80, 0:80 / 80))
  max(forecast_index(forecast_points(survey, grid), survey))
}

missed_index <- function(survey) {
  grid_index(survey) - survey$top$found$score
}

test_that("a quick search finds the top index of a fine grid", {
  for (seed in 1:4) {
    survey <- survey_of(hilly_study(seed, lambda = 1e-3))
    expect_identical(survey$effort, "quick")
    expect_lt(missed_index(survey), 1e-3)
  }
})

test_that("only a thorough search says that nothing pays", {
  for (seed in 1:3) {
    survey <- survey_of(hilly_study(seed, lambda = 2))
    expect_lte(survey$signal$margin, 0)
    expect_identical(survey$effort, "thorough")
    expect_lt(grid_index(survey), survey$target)
  }
})

test_that("the published method and other rules always search thoroughly", {
  settings <- list(
    list(preset = "paper"), list(acquisition = acq_eipc()),
    list(stopping = stop_prb(0.1))
  )
  for (setting in settings) {
    study <- do.call(hilly_study, c(list(1, lambda = 1e-3, n = 6), setting))
    expect_identical(survey_of(study)$effort, "thorough")
  }
})

test_that("the light search of a large batch finds nearly the top index", {
  for (seed in 1:4) {
    study <- hilly_study(seed, lambda = 1e-4)
    gi_suggest(study, 6)
    survey <- survey_of(study)
    expect_identical(survey$effort, "light")
    expect_lt(missed_index(survey), 0.1)
  }
})

test_that("starts are taken in order, each apart from those before", {
  withr::local_seed(1)
  for (case in 1:20) {
    points <- matrix(runif(90), 3)
    gaps <- as.matrix(dist(t(points)))
    taken <- 1L
    for (k in 2:30) {
      taken <- c(taken, k[all(gaps[k, taken] > 0.4)])
    }
    expect_identical(.Call(ffi_apart, points, 0.4, case), head(taken, case))
  }
})
