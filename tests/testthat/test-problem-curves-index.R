# The sure payoff that makes a walk from 0 worth nothing, by dynamic programming
# on a grid.
grid_index <- function(sd, cost) {
  grid <- seq(-8, 8, length.out = 801) * sqrt(sum(sd^2))
  worth <- grid
  for (t in rev(seq_along(sd))) {
    move <- dnorm(outer(grid, grid, `-`), sd = sd[t])
    worth <- drop(move %*% pmax(worth, 0)) / rowSums(move) - cost[t]
  }
  rising <- abs(grid) < max(grid) / 2
  -approx(worth[rising], grid[rising], 0, ties = mean)$y
}

all_options <- function(curves) {
  open_runs(problem_view(state_of(curves)), 1000)$field
}

test_that("an option's index solves the stopping problem of its legs left", {
  options <- list(
    mean = c(1, -2), sd = rbind(c(1, 0.5, 0.4), c(0, 0.6, 0.3)),
    legs = rbind(c(1, 2, 4), c(0, 1, 4)), reached = c(0, 2), chance = c(1, 0.5)
  )
  expect_within(
    index_function(options, c(1, 3, 7))(1:2, log(0.02)),
    c(
      1 + grid_index(c(1, 0.5, 0.4), 0.02 * c(1, 2, 4)),
      -2 + grid_index(c(0.6, 0.3), 0.04 * c(1, 4))
    ),
    2e-3
  )
})

test_that("the shortlist holds the top index of all options", {
  for (steps in c(20, 35, 50)) {
    curves <- some_curves(steps, rate_table(40), stopping = stop_never())
    options <- all_options(curves)
    knots <- comparison_stages(12)
    for (log_price in log(c(1e-4, 1e-2))) {
      every <- index_function(options, knots)(seq_along(options$run), log_price)
      top <- top_run(options, knots, 0, log_price)
      expect_within(top$index, max(every), 1e-9)
    }
  }
})

test_that("without lambda, the price puts the top index at the level asked", {
  options <- all_options(some_curves(20, rate_table(40)))
  top <- top_run(options, comparison_stages(12), 0.1)
  expect_within(top$index, 0.1, 0.02)
})

test_that("legs cost what their stages do, weighed by the chance of need", {
  price <- c(5, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 9)
  curves <- gi_curves(rate_space(), 12, "minimize", cost = price, lambda = 1)
  legs_after <- function(reached) {
    ids <- list(rate = 0.5, .run = 9)
    drop(leg_costs(state_of(curves), cbind(0.5), ids, reached))
  }
  expect_equal(legs_after(0), c(5, 1, 1, 4, 8, 20))
  expect_equal(legs_after(6), c(0, 0, 0, 0, 6, 20))

  gi_import(curves, data.frame(
    rate = c(0.1, 0.2), .stage = c(3, 12), .message = c("finished", NA)
  ), value = 1:2)
  # One of two runs ended at stage 3, beside half a run that never ends.
  expect_equal(legs_after(0), c(5, 1, 1, 0.6 * c(4, 8, 20)))
  expect_equal(legs_after(5), c(0, 0, 0, 0, 8, 20))
})

test_that("learned costs follow the inputs and the stage", {
  seconds <- function(p) 20 * p$rate * ifelse(p$.stage == 1, 3, 1)
  curves <- some_curves(
    60,
    fn = function(p) list(value = decaying_loss(p), cost = seconds(p)),
    cost = cost_learned(), lambda = 1e-6, stopping = stop_never()
  )
  expect_equal(gi_status(curves)$spent, sum(seconds(gi_trials(curves))))
  new <- list(rate = c(0.1, 0.1, 0.4), .run = 101:103, .stage = c(1, 9, 9))
  expected <- problem_cost(state_of(curves), new)
  expect_within(expected / seconds(new), rep(1, 3), 0.1)
})

test_that("a dear configuration is passed over for an equal cheap one", {
  twins <- expand.grid(rate = 10^seq(-2, 0, 0.25), dear = c(0, 1))
  curves <- some_curves(
    50, gi_candidates(twins, log = "rate"),
    cost = 1 + 99 * twins$dear, initial = twins[c(2, 5, 8, 12), ]
  )
  trials <- gi_trials(curves)
  expect_equal(trials$.cost, 1 + 99 * trials$dear)
  expect_lt(mean(trials$dear[trials$.phase == "search"]), 0.2)
})
