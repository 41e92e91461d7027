test_that("bad arguments are named, with the value and the fix", {
  expect_refused(line_study(), "lambda.*worth.*budget.*caps")
  expect_refused(gi_study(line_space(), budget = 1), "direction.*missing")
  expect_refused(gi_study(line_space(), "min", budget = 1), "minimize.*\"min\"")
  expect_refused(gi_study(iris, "minimize", budget = 1), "gi_candidates")
  expect_refused(gi_study(line_space(), "minimize", 3), "unnamed")
  expect_refused(line_study(lamda = 1), "Did you mean `lambda`")
  bad <- list(
    lambda = list(0, -1, NA, Inf, "1", 1:2), budget = list(0, NA, "9"),
    cost = list(-1, NA, 1:2, "1", NULL), noise = list(-1, "yes", 1:2),
    initial = list(-1, 2.5, 1e9, data.frame(x = 9)),
    seed = list(0.5, "a", 1e20),
    acquisition = list("ei", acq_ei, stop_never()), stopping = list(acq_ei()),
    pacing = list(1), surrogate = list(list()), preset = list("best"),
    max_steps = list(-1), max_failures = list(0)
  )
  for (name in names(bad)) {
    for (value in bad[[name]]) {
      arguments <- list(lambda = 1)
      arguments[name] <- list(value)
      expect_refused(do.call(line_study, arguments), name)
    }
  }
})

test_that("a faulty cost function shows before anything is paid", {
  priced <- function(cost) line_study(lambda = 1, cost = cost)
  expect_refused(priced(function(p) p$x), "returned -.* for x = -", "callback")
  expect_refused(priced(function(p) sum(p$x^2)), "each row", "callback")
  expect_refused(
    priced(function(p) stop("no {price}")), "no \\{price", "callback"
  )
})

test_that("named costs are matched to the table's row names", {
  table <- gi_candidates(data.frame(x = 1:3, row.names = c("u", "v", "w")))
  priced <- function(cost) gi_study(table, "maximize", budget = 99, cost = cost)
  rows <- gi_suggest(priced(c(w = 30, u = 10, v = 20)), 3)
  expect_identical(rows$.expected_cost, 10 * rows$x)
  expect_refused(priced(c(w = 30, u = 10)), "\"v\"")
  expect_refused(priced(1:2), "needs 3")
})

test_that("minimizing -f mirrors maximizing f", {
  for (preset in c("default", "paper")) {
    run <- function(sign, direction) {
      gi_optimize(
        function(p) sign * hills(p), plane_space(), direction,
        cost = function(p) 1 + 3 * p$a, lambda = 1e-3, preset = preset, seed = 2
      )
    }
    up <- run(1, "maximize")
    down <- run(-1, "minimize")
    expect_identical(gi_trials(down)[1:2], gi_trials(up)[1:2])
    expect_identical(gi_progress(down)$index, -gi_progress(up)$index)
    expect_identical(gi_status(down)$margin, gi_status(up)$margin)
  }
})

test_that("rescaling the outcome and lambda together changes no decision", {
  grid <- gi_candidates(expand.grid(a = 0:20 / 20, b = 0:20 / 20))
  for (space in list(plane_space(), grid)) {
    run <- function(scale, shift) {
      gi_trials(gi_optimize(
        function(p) scale * (hills(p) + shift), space, "maximize",
        cost = function(p) 1 + 3 * p$a, lambda = 1e-3 * scale, seed = 2
      ))[1:2]
    }
    plain <- run(1, 0)
    expect_identical(run(7300, 2), plain)
    expect_identical(run(1e-9, 0), plain)
  }
})

test_that("the budget is never passed, and with no lambda it is used up", {
  for (pacing in list(pace_remaining(), pace_decay())) {
    study <- gi_optimize(
      hills, plane_space(), "maximize",
      cost = function(p) 1 + 9 * p$a, budget = 80, pacing = pacing, seed = 1
    )
    expect_identical(gi_status(study)$reason, "budget")
    expect_lte(gi_status(study)$spent, 80 + 1e-6)
    expect_gt(gi_status(study)$spent, 78.9)
  }
})

test_that("with lambda and a budget, the first to bind stops", {
  reason <- function(budget) {
    gi_status(
      gi_run(line_study(lambda = 0.1, budget = budget), function(p) p$x^2)
    )$reason
  }
  expect_identical(c(reason(8), reason(100)), c("budget", "converged"))
})

test_that("the paper's preset has its design, warm-up and cap", {
  phases <- function(...) {
    study <- gi_run(
      line_study(lambda = 1e3, preset = "paper", ...), function(p) p$x^2
    )
    c(table(gi_trials(study)$.phase))
  }
  expect_identical(phases(), c(initial = 4L, search = 20L))
  expect_identical(
    phases(stopping = stop_gittins(3), initial = 5),
    c(initial = 5L, search = 3L)
  )
  table <- gi_candidates(data.frame(x = 1:300))
  study <- gi_study(
    table, "maximize",
    lambda = 1, preset = "paper", stopping = stop_never()
  )
  gi_observe(study, gi_suggest(study, 4), 1:4)
  gi_suggest(study, 199)
  expect_false(gi_should_stop(study))
  gi_suggest(study)
  expect_identical(gi_status(study)$reason, "limit")
})

test_that("the user's own design comes first, replicates and all", {
  own <- data.frame(x = c(1, -2, 1))
  study <- line_study(budget = 6, initial = own, noise = "fitted")
  gi_run(study, function(p) p$x^2 + p$.trial / 10)
  expect_identical(gi_trials(study)$x[1:3], own$x)
  expect_identical(
    gi_trials(study)$.phase, rep(c("initial", "search"), each = 3)
  )
})

test_that("the default design leaves half of a small budget for the search", {
  space <- do.call(
    gi_space, setNames(rep(list(gi_real(0, 1)), 6), letters[1:6])
  )
  study <- gi_optimize(hills, space, "maximize", budget = 10, seed = 1)
  expect_identical(
    gi_trials(study)$.phase, rep(c("initial", "search"), each = 5)
  )
})

test_that("a million candidates are scored, and the best is found", {
  x <- seq(0, 1, length.out = 1e6)
  study <- known_study(lambda = 0.01, space = gi_candidates(data.frame(x)))
  gi_import(study, data.frame(.row = c(1, 1e6)), c(0.5, 0.5))
  middle <- known_posterior(0:1, c(0.5, 0.5), new = seq(0, 0.5, by = 5e-4))
  expect_equal(
    gi_status(study)$index, max(gi_index(middle$mean, middle$sd, 0.01)),
    tolerance = 1e-5
  )
  expect_unchanged_by(
    study, gi_import(study, data.frame(.row = 1:5000), 1:5000), "5,000", "limit"
  )
})

test_that("the default design favours cheap points, and the paper's does not", {
  cost <- function(p) exp(p$x)
  table <- gi_candidates(data.frame(x = -500:500 / 100))
  for (space in list(line_space(), table)) {
    spend <- function(preset) {
      study <- gi_study(
        space, "minimize",
        cost = cost, lambda = 1, initial = 100, preset = preset, seed = 1
      )
      mean(gi_suggest(study, 100)$.expected_cost)
    }
    expect_within(spend("paper"), sinh(5) / 5, 9)
    expect_lt(spend("default"), 2)
  }
})
