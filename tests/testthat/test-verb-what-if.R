test_that("each lambda gets the verdict and the point that it would bring", {
  study <- gi_study(
    plane_space(), "minimize",
    lambda = 1, stopping = stop_gittins(0), initial = 10, seed = 1
  )
  gi_run(study, hills, max_trials = 10)
  table <- gi_what_if(study, c(5, 0.01, 1e-4))
  for (k in 1:3) {
    copy <- gi_update(gi_copy(study), lambda = table$.lambda[k])
    expect_identical(table$.stop[k], gi_should_stop(copy))
    expect_equal(
      unlist(table[k, c("a", "b", ".index")]),
      unlist(gi_suggest(copy)[c("a", "b", ".index")])
    )
  }
  expect_identical(table$.more_cost[1], 0)
  expect_gt(table$.more_cost[3], table$.more_cost[2])
  expect_identical(gi_what_if(study)$.stop, c(TRUE, FALSE, FALSE, FALSE, FALSE))
  expect_refused(gi_what_if(study, -1), "lambda")
})

test_that("the forecast spend matches studies run on posterior draws", {
  study <- known_study(lambda = 0.01, cost = function(p) 1 + p$x)
  gi_import(study, data.frame(x = c(0.25, 0.75)), c(0, 0.5))
  draws <- simulate(gi_model(study), 150, seed = 1, newdata = known_grid)
  spent <- vapply(draws, function(f) {
    gi_status(gi_run(gi_copy(study), function(p) f[p$.row]))$spent
  }, 0)
  expect_within(
    gi_what_if(study, 0.01, draws = 500)$.more_cost, mean(spent),
    4 * sd(spent) / sqrt(150)
  )
  gi_update(study, budget = 3)
  expect_lte(gi_what_if(study, 1e-6)$.more_cost, 3)
})
