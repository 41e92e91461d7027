closest <- function(points) {
  min(dist(points[c("a", "b")], "maximum"))
}

begun_plane <- function(..., trials = 14) {
  study <- gi_study(plane_space(), "maximize", ..., seed = 2)
  gi_run(study, hills, max_trials = trials)
}

test_that("a plate of 96 is of distinct points, and only the first few pay", {
  for (noise in list("none", 0.05)) {
    batch <- gi_suggest(begun_plane(lambda = 0.003, noise = noise), 96)
    expect_identical(nrow(batch), 96L)
    expect_gt(closest(batch), 0.005)
    expect_true(batch$.worth[1])
    expect_false(any(batch$.worth[41:96]))
  }
})

test_that("the rows that are worth it add their price to the batch, together", {
  withr::local_seed(1)
  x <- c(0.1, 0.5)
  study <- gi_import(known_study(lambda = 0.02), data.frame(x), c(0.2, 0.6))
  batch <- gi_suggest(study, 20)
  law <- known_posterior(x, c(0.2, 0.6), new = batch$x)
  root <- chol(law$covariance + diag(1e-8, 20))
  draws <- law$mean + crossprod(root, matrix(rnorm(20 * 20000), 20))
  gain <- rowMeans(apply(pmax(draws, 0.6), 2, cummax)) - 0.6
  net <- gain - 0.02 * 1:20
  expect_identical(batch$.worth, seq_len(20) <= sum(batch$.worth))
  expect_gt(net[sum(batch$.worth)], 0.9 * max(net))
})

test_that("a point next to a result is suggested only for a gain that pays", {
  trials <- gi_trials(begun_plane(lambda = 0.05, trials = Inf))
  expect_gt(closest(trials), 0.01)
  polished <- begun_plane(budget = 40, trials = Inf)
  expect_lt(closest(gi_trials(polished)), 0.01)
})

test_that("what the bench rounds is not paid for twice, live or reopened", {
  study <- gi_study(plane_space(), "maximize", budget = 40, seed = 1)
  for (step in 1:40) {
    trial <- gi_suggest(study)
    trial[c("a", "b")] <- round(trial[c("a", "b")], 1)
    gi_observe(study, trial, hills(trial), as_run = TRUE)
    if (step == 25) {
      expect_identical(gi_suggest(reloaded(study)), gi_suggest(gi_copy(study)))
    }
  }
  expect_lte(sum(duplicated(gi_trials(study)[c("a", "b")])), 1)
  grid <- expand.grid(a = 0:10 / 10, b = 0:10 / 10)
  expect_equal(gi_best(study)$.value, max(hills(grid)))
})

test_that("nearness agrees with a comparison of every pair", {
  withr::local_seed(1)
  for (trial in 1:20) {
    unit <- matrix(round(runif(150), 1), 50)
    others <- matrix(round(runif(60), 1), 20)
    reach <- sample(c(0, 0.15, 0.25))
    by_pair <- apply(unit, 1, function(point) {
      any(colSums(abs(t(others) - point) <= reach) == 3)
    })
    expect_identical(is_near(unit, others, reach), by_pair)
  }
})

test_that("points that the user picks instead close nothing around them", {
  withr::local_seed(1)
  study <- gi_study(plane_space(), "maximize", lambda = 1e-4, seed = 1)
  for (step in 1:20) {
    trial <- gi_suggest(study)
    trial[c("a", "b")] <- as.list(runif(2))
    gi_observe(study, trial, hills(trial), as_run = TRUE)
  }
  expect_lt(max(bench_reach(state_of(study))), 0.01)
  expect_within(gi_best(gi_run(study, hills))$.value, 1.6834, 0.01)
})

test_that("a design point that was run differently is not asked for again", {
  own <- data.frame(a = c(0.123, 0.456, 0.789), b = 0.5)
  study <- gi_study(plane_space(), "maximize", budget = 9, initial = own)
  asked <- vapply(1:3, function(step) {
    trial <- gi_suggest(study)
    gi_observe(study, replace(trial, "a", round(trial$a, 1)), 1, as_run = TRUE)
    trial$a
  }, 0)
  expect_identical(asked, own$a)
})

test_that("near repeats are weighed while no cost is known", {
  space <- gi_space(x = gi_real(0, 1))
  study <- gi_study(space, "maximize", cost = cost_learned(), lambda = 0.01)
  gi_import(study, data.frame(x = 1:5 / 6), c(1, 2, 3, 4, 5))
  options <- view_options(problem_view(state_of(study)))
  points <- as_points(options$domain, list(x = c(5 / 6 + 0.005, 0.95)))
  expect_equal(without_repeats(options, points)$ids$x, points$ids$x)
})
