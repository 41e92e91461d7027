test_that("it searches a table at a fraction of the cost, and stops", {
  table <- rate_table(40)
  finals <- decaying_loss(list(rate = table$table$rate, .stage = 30))
  curves <- some_curves(Inf, table, stages = 30)
  status <- gi_status(curves)
  expect_identical(status$reason, "converged")
  expect_lte(status$margin, 0)
  expect_lt(status$spent, 40 * 30 / 3)
  # With its regret priced in stages, it still beats running them all threefold.
  regret <- gi_best(curves)$.value - min(finals)
  expect_lt(status$spent + regret / 1e-4, 40 * 30 / 3)
  expect_stages_in_order(curves)

  runs <- gi_runs(curves)
  expect_equal(runs$.spent, runs$.stage)
  expect_equal(min(runs$.index), status$best)
})

test_that("it copes with noisy curves that turn back", {
  # The fastest learners overfit, and end worst.
  truth <- function(p) exp(-p$rate * p$.stage) + 0.05 * p$rate^2 * p$.stage
  noisy <- function(p) truth(p) + 0.005 * random_normal(1, p$.trial)
  curves <- some_curves(Inf, fn = noisy, lambda = NULL, budget = 90)
  lowest <- optimize(function(x) truth(list(rate = x, .stage = 12)), 0:1)
  expect_within(truth(gi_best(curves)), lowest$objective, 0.02)
})

test_that("a budget is used and never passed", {
  price <- function(p) 0.5 + p$rate * p$.stage / 10
  curves <- some_curves(Inf, cost = price, lambda = NULL, budget = 40)
  status <- gi_status(curves)
  expect_identical(status$reason, "budget")
  expect_equal(status$spent, sum(price(gi_trials(curves))))
  expect_lte(status$spent, 40)
  expect_gt(status$spent, 39)
})

test_that("a higher price stops sooner, and a lower one resumes", {
  curves <- some_curves(Inf, lambda = 0.05)
  spent <- gi_status(curves)$spent
  gi_update(curves, lambda = 1e-5)
  expect_false(gi_should_stop(curves))
  gi_run(curves, decaying_loss, max_trials = 10)
  expect_equal(gi_status(curves)$spent, spent + 10)
})

test_that("the sign and units of the outcome do not matter", {
  mirrored <- gi_curves(rate_table(), 12, "maximize", lambda = 0.1, seed = 1)
  gi_run(mirrored, function(p) 7 - 1000 * decaying_loss(p), max_trials = 40)
  plain <- some_curves(40, rate_table())
  expect_identical(gi_trials(mirrored)$.row, gi_trials(plain)$.row)
  expect_equal(
    gi_runs(mirrored)$.index, 7 - 1000 * gi_runs(plain)$.index,
    tolerance = 1e-6
  )
})

test_that("mixed and constrained spaces give valid configurations", {
  space <- gi_space(
    rate = gi_real(0.01, 1, log = TRUE), kind = gi_choice(c("deep", "flat")),
    depth = gi_integer(1, 5, when = list(kind = "deep")),
    .constraint = function(p) p$rate < 0.6
  )
  loss <- function(p) decaying_loss(p) + (p$kind == "flat")
  curves <- some_curves(60, space, loss)
  trials <- gi_trials(curves)
  expect_lt(max(trials$rate), 0.6)
  expect_identical(is.na(trials$depth), trials$kind == "flat")
  expect_identical(as.character(gi_best(curves)$kind), "deep")
})

test_that("flat curves, single stages and tiny tables all come to an end", {
  flat <- some_curves(Inf, fn = function(p) 1, stages = 3)
  expect_identical(gi_status(flat)$reason, "converged")
  single <- some_curves(Inf, stages = 1, lambda = 0.01)
  expect_lt(gi_best(single)$.value, exp(-1) + 0.32)
  for (rows in 1:2) {
    tiny <- some_curves(Inf, rate_table(rows), stopping = stop_never())
    expect_identical(gi_status(tiny)$reason, "exhausted")
    expect_equal(gi_status(tiny)$spent, 12 * rows)
  }
})

test_that("pending stages belong to different runs, and return in any order", {
  curves <- gi_curves(rate_space(), 8, "minimize", budget = 50, seed = 1)
  in_hand <- gi_suggest(curves, 3)
  while (nrow(in_hand) > 0) {
    expect_false(anyDuplicated(in_hand$.run) > 0)
    back <- 1 + (nrow(gi_trials(curves)) %% 3) %% nrow(in_hand)
    gi_observe(curves, in_hand[back, ], decaying_loss(in_hand[back, ]))
    in_hand <- rbind(in_hand[-back, ], quietly(gi_suggest(curves)))
  }
  expect_stages_in_order(curves)
  expect_equal(gi_status(curves)$spent, 50)
  expect_lt(gi_best(curves)$.value, 0.18)
})

test_that("a cancelled stage is offered again, and a late result counts", {
  curves <- some_curves(6)
  trial <- gi_suggest(curves)
  gi_cancel(curves, trial)
  again <- gi_suggest(curves)
  expect_identical(again[c(".run", ".stage")], trial[c(".run", ".stage")])
  gi_observe(curves, rbind(trial, again), c(0.5, 0.5))
  expect_equal(gi_runs(curves)$.stage[trial$.run], trial$.stage)
  expect_equal(gi_status(curves)$spent, 8)
})

# With enough runs that one decision covers several legs.
wide_curves <- function(...) {
  scattered <- function(p) {
    list(value = decaying_loss(p) + sin(1e3 * p$.row), cost = 1 + p$rate)
  }
  curves <- some_curves(
    64, rate_table(300), scattered,
    initial = 50, cost = cost_learned(), ...
  )
  list(curves = curves, fn = scattered)
}

test_that("saving and reloading at every stage changes nothing", {
  wide <- wide_curves()
  copy <- gi_copy(wide$curves)
  longest <- 0
  for (step in 1:25) {
    copy <- reloaded(copy)
    gi_runs(copy)
    gi_run(copy, wide$fn, max_trials = 1)
    longest <- max(longest, length(state_of(copy)$memo$agenda$until))
  }
  expect_gt(longest, 1)
  gi_run(wide$curves, wide$fn, max_trials = 25)
  expect_identical(history_of(copy), history_of(wide$curves))
  expect_stages_in_order(copy)
})

test_that("a cancelled first stage does not get its configuration run twice", {
  curves <- some_curves(15, rate_table(), lambda = NULL, budget = 99)
  state <- state_of(curves)
  view <- problem_view(state)
  fresh <- take_points(fresh_points(view, Inf), 1:2)
  agenda <- new_agenda(view, new_field(view, integer(), fresh), c(0, 0))
  state$memo$agenda <- agenda
  gi_cancel(curves, gi_suggest(curves))
  gi_run(curves, decaying_loss, max_trials = 2)
  expect_equal(gi_trials(curves)$.row[16:17], rep(fresh$key[1], 2))
  expect_equal(anyDuplicated(gi_runs(curves)$.row), 0)
})

test_that("a study in a store goes on as one in memory does", {
  skip_if_not_installed("RSQLite")
  path <- withr::local_tempfile(fileext = ".sqlite")
  stored <- some_curves(15, cost = 1:12, store = path)
  in_memory <- some_curves(15, cost = 1:12)
  for (curves in list(stored, in_memory)) {
    gi_update(curves, exclude = list(.run = 1))
    gi_run(curves, decaying_loss, max_trials = 6)
  }
  reopened <- gi_run(gi_open(path), decaying_loss, max_trials = 12)
  gi_run(in_memory, decaying_loss, max_trials = 12)
  expect_identical(history_of(reopened), history_of(in_memory))
  expect_equal(gi_runs(reopened), gi_runs(in_memory))
})

test_that("a user's own rules choose and stop", {
  curves <- some_curves(
    Inf, rate_table(),
    acquisition = acq_custom(function(points, status) -points$rate),
    stopping = stop_custom(function(status) status$step >= 5)
  )
  trials <- gi_trials(curves)
  expect_equal(trials$rate[trials$.phase == "search"], rep(0.01, 5))
})

test_that("bad arguments are refused by name", {
  make <- function(stages = 5, ...) {
    gi_curves(rate_space(), stages, "minimize", lambda = 1, ...)
  }
  expect_refused(make(0), "stages")
  expect_refused(make(1e5), "stages", "limit")
  expect_refused(make(target = "first"), "target")
  expect_refused(make(cost = 1:3), "cost")
  expect_refused(make(acquisition = acq_ucb_e()), "acquisition")
  expect_refused(make(stopping = stop_regret_gap()), "stopping")
  expect_refused(gi_update(make(), exclude = list(.run = 3)), "no run")
  expect_refused(gi_runs(1), "study of curves")
})

test_that("it does not start near copies without end", {
  # The first stage is smooth in the inputs, and the later ones are rough.
  space <- gi_space(a = gi_real(0, 1), b = gi_real(0, 1))
  loss <- function(p) {
    late <- (p$.stage - 1) / 9
    1 + (p$a - 0.5)^2 - late * (0.5 + 0.1 * sin(90 * p$a + 70 * p$b))
  }
  curves <- some_curves(300, space, loss, stages = 10, lambda = 1e-3)
  expect_identical(gi_status(curves)$reason, "converged")
  # Ripples aside, no run could end below this.
  expect_lt(gi_best(curves)$.value, 0.5)
})

test_that("curves with nothing to recommend are failing, not converged", {
  curves <- gi_curves(
    line_space(), 5, "minimize",
    lambda = 100, initial = 2, max_failures = 6, seed = 1,
    stopping = stop_gittins(warmup = 0)
  )
  dying <- function(p) if (p$.stage < 3) p$x^2 / p$.stage else NA
  expect_warning(gi_run(curves, dying, max_trials = 40), "failed")
  expect_identical(gi_runs(curves)$.state, rep("failed", 6))
  expect_identical(gi_status(curves)$reason, "failing")
  expect_match(printed(curves), "nothing to recommend, and 6 runs failed")
  gi_run(gi_update(curves), function(p) p$x^2, max_trials = 40)
  expect_identical(gi_status(curves)$reason, "converged")
  expect_identical(gi_best(curves)$.stage, 5L)
})

test_that("lambda is chosen from first values, or if they tie, the latest", {
  chosen <- function(first) {
    curves <- some_curves(
      7,
      fn = function(p) if (p$.stage == 1) first(p$rate) else 0.2,
      stages = 5, lambda = "auto", initial = data.frame(rate = c(1, 2, 6) / 10)
    )
    gi_status(curves)$lambda
  }
  # A hundredth of the gap from the median to the best, over five stages.
  expect_equal(chosen(function(rate) 1 + rate), 0.1 / 100 / 5)
  expect_equal(chosen(function(rate) 1), 0.8 / 100 / 5)
})
