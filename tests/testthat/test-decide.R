# What the one decision gives every kind of problem.

deciding_kinds <- list(
  table = list(make = sequence_problems$table, lambda = 0.01),
  curves = list(make = sequence_problems$curves, lambda = 0.002),
  race = list(make = sequence_problems$race, lambda = 0.001),
  published = list(
    make = function(...) sequence_problems$race(..., preset = "paper"),
    lambda = 0.001
  ),
  boxes = list(make = sequence_problems$boxes, lambda = 0.3)
)

plain_results <- function(rows) sequence_results(rows, list())$value

played <- function(kind, ..., trials = Inf, lambda = kind$lambda) {
  x <- kind$make(..., lambda = lambda, seed = 1)
  gi_run(x, plain_results, max_trials = trials)
}

plain_improvement <- function(mean, sd, best) {
  z <- (mean - best) / sd
  sd * (z * pnorm(z) + dnorm(z))
}

three_boxes <- function(...) {
  boxes <- list(
    sure = box_normal(1.2, 0.1, 0.01), wide = box_normal(0, 3, 0.9),
    coin = box_discrete(c(0, 2), c(0.75, 0.25), 0.1)
  )
  gi_boxes(boxes, fallback = 1, ...)
}

test_that("every acquisition rule keeps to the budget, in every problem", {
  rules <- list(
    acq_ei(), acq_eipc(), acq_eipc(cooling = TRUE), acq_lcb(), acq_thompson(),
    acq_random(), acq_custom(function(points, status) points$.sd)
  )
  for (name in names(deciding_kinds)) {
    kind <- deciding_kinds[[name]]
    budget <- c(table = 9, curves = 16, boxes = 0.7, race = 42, published = 42)
    for (rule in rules) {
      x <- kind$make(
        lambda = kind$lambda, budget = budget[[name]], acquisition = rule,
        stopping = stop_never(), seed = 1
      )
      while (!gi_should_stop(x)) {
        twin <- reloaded(x)
        rows <- gi_suggest(x, 2)
        expect_identical(gi_suggest(twin, 2), rows)
        gi_observe(x, rows, plain_results(rows))
      }
      expect_identical(gi_status(x)$reason, "budget")
      expect_lte(gi_status(x)$spent, budget[[name]] + 1e-9)
    }
  }
})

test_that("a race picks by improvement, its cost, or a bound, as defined", {
  price <- c(1, 1, 1, 1, 4, 30)
  scores <- gi_simulate_scores(6, 40, seed = 2)
  scores[col(scores) > c(30, 4, 12, 8, 10, 6)] <- NA
  first_arm <- function(rule) {
    race <- gi_race(
      6, 40,
      lambda = 1e-4, cost = price, acquisition = rule, seed = 1
    )
    gi_import(race, unname(scores))
    board <- gi_leaderboard(race)
    list(arm = gi_suggest(race)$arm[1], board = board[order(board$arm), ])
  }
  board <- first_arm(acq_pbgi())$board
  gain <- plain_improvement(board$.value, board$.se, max(board$.value))
  expect_identical(first_arm(acq_ei())$arm, which.max(gain))
  expect_identical(
    first_arm(acq_eipc())$arm, which.max(gain / price / (40 - board$.n))
  )
  expect_identical(
    first_arm(acq_lcb(100))$arm, which.max(board$.value + 10 * board$.se)
  )
})

test_that("boxes pick by a bound, and by draws from their own laws", {
  first_box <- function(seed, rule) {
    gi_suggest(three_boxes(acquisition = rule, seed = seed))$box
  }
  expect_identical(first_box(1, acq_lcb(1)), "wide")
  expect_identical(first_box(1, acq_lcb(0)), "sure")
  drawn <- vapply(1:400, first_box, "", acq_thompson())
  expect_within(mean(drawn == "coin"), 0.25 * pnorm(2 / 3), 0.06)
  drawn <- vapply(1:300, first_box, "", acq_random())
  expect_within(mean(drawn == "coin"), 1 / 3, 0.08)
})

test_that("the other stops fire for boxes just where they are defined to", {
  stops <- function(rule) gi_should_stop(three_boxes(stopping = rule, seed = 1))
  gain <- plain_improvement(0, 3, 1)
  expect_true(stops(stop_ei(gain * 1.001)))
  expect_false(stops(stop_ei(gain * 0.999)))
  gap <- 3 * sqrt(0.4 * log(3 * pi^2 / 0.6)) - 1
  expect_true(stops(stop_ucb_lcb(gap * 1.001)))
  expect_false(stops(stop_ucb_lcb(gap * 0.999)))
  # Within 2 of the best unless the wide box passes 3.
  expect_true(stops(stop_prb(2, level = pnorm(1) - 0.08)))
  expect_false(stops(stop_prb(2, level = pnorm(1) + 0.08)))
})

test_that("a race stops on a probable leader, or on closed bounds", {
  scores <- gi_simulate_scores(5, 400, seed = 3)
  run <- function(rule) {
    race <- gi_race(5, 400, budget = 2000, preset = "paper", stopping = rule)
    gi_leaderboard(gi_run(race, unname(scores)))
  }
  withr::local_seed(1)
  expect_gt(run(stop_prb(0, 0.9))$.p_best[1], 0.85)
  board <- run(stop_ucb_lcb(0.2))
  width <- sqrt(0.4 * log(5 * (sum(board$.n) / 8 + 1)^2 * pi^2 / 0.6))
  lower <- (board$.value - width * board$.se)[board$.n > 0]
  expect_lte(max(board$.value + width * board$.se) - max(lower), 0.2)
  expect_lt(sum(board$.n), 2000)
})

test_that("rules on results count finished boxes and runs", {
  boxes <- lapply(1:6, function(k) box_stages(0, c(1, 1), c(0.01, 0.01)))
  x <- gi_boxes(
    stats::setNames(boxes, 1:6),
    stopping = stop_convergence(2), seed = 1
  )
  prizes <- c(1, 3, 2, 2.5, 9, 9)
  gi_run(x, function(p) if (p$.trial %% 2 == 1) 50 else prizes[p$.trial / 2])
  expect_identical(gi_status(x)[c("reason", "done")], data.frame(
    reason = "converged", done = 8L
  ))

  x <- played(deciding_kinds$curves, stopping = stop_convergence(1, warmup = 0))
  trials <- gi_trials(x)
  finals <- trials$.value[trials$.stage == 6]
  expect_identical(gi_status(x)$reason, "converged")
  expect_identical(which(finals > cummin(finals)), length(finals))
})

test_that("a smoothed stop waits for the mean of the last margins", {
  race <- sequence_problems$race(
    lambda = 0.003, stopping = stop_gittins(smooth = 3), seed = 1
  )
  margins <- double()
  repeat {
    status <- gi_status(race)
    margins <- c(margins, if (status$done > 0) status$margin)
    due <- length(margins) >= 3 && mean(tail(margins, 3)) <= 0
    expect_identical(status$stop, due)
    if (status$stop) break
    gi_run(race, plain_results, max_trials = 1)
  }
})

test_that("combined rules stop where their parts do", {
  for (kind in deciding_kinds) {
    done <- function(rule) gi_status(played(kind, stopping = rule))$done
    parts <- list(stop_gittins(), stop_custom(function(now) now$step >= 4))
    alone <- vapply(parts, done, 0L)
    expect_identical(done(stop_any(!!!parts)), min(alone))
    expect_identical(done(stop_all(!!!parts)), max(alone))
  }
  # Each of the published race's two rules keeps its own value to beat.
  kind <- replace(deciding_kinds$published, "lambda", 0.005)
  parts <- list(stop_gittins(), stop_recommended())
  alone <- vapply(parts, done, 0L)
  expect_lt(alone[2], alone[1])
  expect_identical(done(stop_any(!!!parts)), alone[2])
  expect_identical(done(stop_all(!!!parts)), alone[1])
})

test_that("a rule that fires while a try still pays is not put on the budget", {
  study <- known_study(
    lambda = 1e-4, budget = 5, cost = function(p) ifelse(p$x > 0.5, 9, 1),
    stopping = stop_custom(function(status) status$step >= 2)
  )
  gi_import(study, data.frame(x = 0), 0)
  gi_run(study, function(p) p$x)
  expect_identical(gi_status(study)$reason, "converged")
})

test_that("decay divides lambda just when the best value passes the index", {
  for (kind in deciding_kinds[c("table", "race", "published")]) {
    x <- kind$make(budget = 60, pacing = pace_decay(0.2, 3), seed = 1)
    sign <- state_of(x)$problem$sign
    lambda <- 0.2
    while (!gi_should_stop(x)) {
      expect_true(gi_status(x)$lambda %in% c(lambda, NA))
      rows <- gi_suggest(x)
      gi_observe(x, rows, plain_results(rows))
      if (isTRUE(sign * (gi_status(x)$best - rows$.index[1]) > 0)) {
        lambda <- lambda / 3
      }
    }
    expect_lt(lambda, 0.2)
  }
  # Curves reconsider only at the end of a leg.
  curves <- played(
    deciding_kinds$curves,
    lambda = NULL, budget = 60, pacing = pace_decay(0.2, 3), trials = 40
  )
  divisions <- log(0.2 / gi_status(curves)$lambda, 3)
  expect_equal(divisions, max(round(divisions), 1))
})

test_that("a rule with no meaning for a problem is refused in words", {
  make <- function(name, ...) deciding_kinds[[name]]$make(..., budget = 9)
  for (name in c("table", "curves", "boxes")) {
    for (rule in list(acq_ucb_e(), acq_ucb_e_lrf(), acq_successive_halving())) {
      expect_refused(make(name, acquisition = rule), "compares arms")
    }
  }
  for (name in c("curves", "race", "boxes")) {
    nested <- stop_any(stop_never(), stop_all(stop_regret_gap()))
    expect_refused(make(name, stopping = nested), "stop_regret_gap")
  }
  expect_refused(make("race", stopping = stop_convergence()), "single scores")
  for (goal in list(list(top = 2), list(within = 0.1), list(exact = TRUE))) {
    race <- function(...) do.call(make, c("race", goal, list(...)))
    expect_refused(race(stopping = stop_prb(0.1)), "no other goal")
    expect_refused(race(acquisition = acq_ei()), "no other goal")
  }
  expect_refused(make("race", pacing = pace_remaining()), "only estimates")
  expect_refused(make("boxes", stopping = acq_ei()), "a rule such as stop_")
  expect_refused(three_boxes(acquisition = acq_eipc(TRUE)), "budget")
})
