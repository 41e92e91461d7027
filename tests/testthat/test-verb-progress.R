# The best value after each step, by importing the results so far afresh.
imported_bests <- function(x, make) {
  trials <- gi_trials(x)
  vapply(unique(trials$.suggestion), function(step) {
    so_far <- trials[trials$.suggestion <= step, ]
    gi_status(gi_import(make(), so_far))$best
  }, 0)
}

slipping_kinds <- c(
  example_kinds[c("boxes", "race", "curves")],
  list(noisy = list(
    make = function(...) line_study(budget = 20, noise = "fitted", ...),
    measure = function(rows) rows$x^2 + sin(rows$.trial)
  ))
)

for (name in names(slipping_kinds)) {
  kind <- slipping_kinds[[name]]

  test_that(paste("progress forgets a result that was mended, for", name), {
    make <- function() kind$make(seed = 1)
    x <- make()
    slip <- c(boxes = 950, race = 1, curves = -950, noisy = -950)[[name]]
    for (step in 1:7) {
      rows <- gi_suggest(x)
      value <- kind$measure(rows)
      if (step == 2) {
        wrong <- cbind(rows, .value = value)
        value[] <- slip
      }
      gi_observe(x, rows, value)
      if (step == 5) {
        before <- gi_progress(x)
        gi_correct(x, wrong)
      }
    }
    progress <- gi_progress(x)
    # A model's fit depends a little on where it started.
    expect_equal(progress$best, imported_bests(x, make), tolerance = 5e-3)
    expect_false(isTRUE(all.equal(progress$best[2:4], before$best[2:4])))
    expect_identical(progress$index[1:4], c(before$index[1], NA, NA, NA))
    expect_false(anyNA(progress$index[6:7]))
    expect_identical(gi_progress(reloaded(x)), progress)

    gi_correct(x, 1, cost = 0.5)
    expect_identical(gi_progress(x)$index[1:6], progress$index[1:6])
  })
}

test_that("a long history is mended at some steps, and carried on between", {
  boxes <- stats::setNames(rep(list(box_normal(0, 1, 1e-3)), 60), 1:60)
  x <- gi_boxes(boxes, seed = 1)
  for (value in c(950, 2:60)) gi_observe(x, gi_suggest(x), value)
  gi_correct(x, 1, 1)
  lag <- 1:60 - gi_progress(x)$best
  expect_true(all(lag %in% 0:1))
  expect_gte(sum(lag == 0), 40)
})

test_that("progress is judged by today's limits and weights, under noise", {
  make <- function(...) line_study(budget = 20, noise = 0.01, seed = 1, ...)
  read <- function(p) list(value = p$x, y = -p$x)
  changes <- list(
    list(limits = list(y = c(-Inf, 0))), list(weights = c(y = 3)),
    list(limits = NULL)
  )
  for (change in changes) {
    first <- list(limits = list(y = c(-Inf, 2)), measures = "y")
    x <- gi_run(do.call(make, first), read, max_trials = 6)
    before <- gi_progress(x)
    do.call(gi_update, c(list(x), change))
    progress <- gi_progress(x)
    today <- function() do.call(make, replace(first, names(change), change))
    expect_equal(progress$best, imported_bests(x, today), tolerance = 0.01)
    expect_gt(max(abs(progress$best - before$best)[1:5], na.rm = TRUE), 1)
    expect_identical(progress$index[1:5], rep(NA_real_, 5))

    gi_update(x, limits = first$limits, weights = NULL)
    expect_identical(gi_progress(x)[1:5, ], before[1:5, ])
  }
})

test_that("a limit on a measure that came later leaves early steps no best", {
  x <- line_study(budget = 20, noise = 0.01, seed = 1)
  gi_run(x, function(p) p$x, max_trials = 5)
  gi_update(x, measures = "y", limits = list(y = c(-Inf, 9)))
  gi_run(x, function(p) list(value = p$x, y = p$x), max_trials = 4)
  best <- gi_progress(x)$best
  expect_identical(best[1:5], rep(NA_real_, 5))
  expect_identical(best[9], gi_status(x)$best)
})
