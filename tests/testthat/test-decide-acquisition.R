seen <- known_grid[c(5, 17, 23, 38)]
values <- c(0.3, 1.1, 0.9, -0.4)
open <- setdiff(known_grid, seen)
belief <- known_posterior(seen, values, new = open)

first_pick <- function(rule, ...) {
  study <- known_study(acquisition = rule, ...)
  gi_suggest(gi_import(study, data.frame(x = seen), values))$x
}

test_that("the confidence bound is hopeful in either direction", {
  for (beta in list(NULL, 0, 25)) {
    width <- sqrt(if (is.null(beta)) 0.4 * log(pi^2 / 0.6) else beta)
    expect_identical(
      first_pick(acq_lcb(beta), lambda = 1),
      open[which.max(belief$mean + width * belief$sd)]
    )
  }
  study <- gi_run(
    line_study(budget = 15, acquisition = acq_lcb()), function(p) p$x^2
  )
  expect_lt(gi_best(study)$.value, 0.01)
})

test_that("Thompson sampling picks a point as often as it is the best", {
  skip_if_not_installed("MASS")
  picks <- vapply(
    1:300, function(seed) first_pick(acq_thompson(), lambda = 1, seed = seed), 0
  )
  draws <- withr::with_seed(
    1, MASS::mvrnorm(20000, belief$mean, belief$covariance)
  )
  best <- open[max.col(draws)]
  expect_within(ecdf(picks)(open), ecdf(best)(open), 1.63 / sqrt(300))
})

test_that("random picks are uniform, on a table and on a space", {
  table <- gi_candidates(data.frame(x = 1:2000 / 2000))
  for (space in list(table, gi_space(x = gi_real(0, 1)))) {
    study <- known_study(lambda = 1, space = space, acquisition = acq_random())
    gi_import(study, data.frame(x = seen), values)
    expect_gt(ks.test(gi_suggest(study, 100)$x, "punif")$p.value, 0.001)
  }
})

test_that("cooling counts cost for less as the budget is spent", {
  cost <- function(p) exp(8 * p$x) / 3000
  log_ei <- gi_log_ei(belief$mean, belief$sd, 1.1)
  picks <- vapply(c(0.02, 0.9), function(spent) {
    study <- known_study(
      budget = 100, cost = cost, acquisition = acq_eipc(TRUE)
    )
    gi_import(study, data.frame(x = seen[-4]), values[-4])
    row <- replace(gi_suggest(study), "x", seen[4])
    gi_observe(study, row, values[4], cost = 100 * spent, as_run = TRUE)
    score <- log_ei - (1 - spent) * log(cost(list(x = open)))
    pick <- gi_suggest(study)$x
    expect_identical(pick, open[which.max(score)])
    pick
  }, 0)
  expect_lt(picks[1], picks[2])
  expect_refused(
    known_study(lambda = 1, acquisition = acq_eipc(TRUE)), "budget"
  )
})

test_that("improvement past a known bound is not counted", {
  study <- known_study(lambda = 0.01, bound = 1.3)
  gi_import(study, data.frame(x = seen), values)
  index <- predict(study, data.frame(x = open))$.index
  for (k in c(1, 9, 17, 30)) {
    tail <- function(y) {
      pnorm(y, belief$mean[k], belief$sd[k], lower.tail = FALSE)
    }
    expect_equal(
      integrate(tail, index[k], 1.3, rel.tol = 1e-9)$value, 0.01,
      tolerance = 1e-6
    )
  }
  reached <- line_study(lambda = 1e-9, bound = 0, stopping = stop_gittins(0))
  gi_import(reached, data.frame(x = -2:2), c(9, 5, 0, 2, 7))
  expect_identical(gi_status(reached)$reason, "converged")
})

test_that("every acquisition works with every stopping rule", {
  acquisitions <- list(
    acq_pbgi(), acq_eipc(), acq_eipc(TRUE), acq_ei(), acq_lcb(), acq_thompson(),
    acq_random()
  )
  rules <- list(
    stop_gittins(2, smooth = 2), stop_ei(0.1, warmup = 2),
    stop_eipc_median(0.5, 2, warmup = 2), stop_regret_gap(0.5, 2, warmup = 2),
    stop_ucb_lcb(1, warmup = 2), stop_gss(warmup = 2),
    stop_convergence(warmup = 2), stop_prb(0.5, warmup = 2)
  )
  space <- gi_candidates(data.frame(x = seq(-5, 5, by = 0.1)))
  for (acquisition in acquisitions) {
    for (rule in rules) {
      study <- gi_optimize(
        function(p) p$x^2, space, "minimize",
        lambda = 0.1, budget = 60, acquisition = acquisition, stopping = rule,
        seed = 1
      )
      expect_identical(gi_status(study)$reason, "converged")
    }
  }
})
