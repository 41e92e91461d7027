test_that("regret follows the recommendation, scored on the truth", {
  seen <- cos(1:40)
  truth <- seen + sin(3 * 1:40) / 5
  cost <- 1:40
  study <- gi_optimize(
    function(p) seen[p$.row], gi_candidates(data.frame(x = 1:40)), "minimize",
    cost = cost, lambda = 1e-3, initial = 4, stopping = stop_never(),
    max_steps = 12, seed = 1
  )
  rows <- gi_trials(study)$.row
  leader <- vapply(4:16, function(n) rows[which.min(seen[rows[1:n]])], 0L)
  regret <- truth[leader] - min(truth)
  adjusted <- regret + 1e-3 * cumsum(c(0, cost[rows[-(1:4)]]))
  expect_equal(gi_regret(study, truth), data.frame(
    step = 0:12, spent = cumsum(cost[rows])[4:16], regret,
    adjusted_regret = adjusted
  ))
  expect_equal(
    gi_regret(study, function(p) truth[p$x], optimum = min(truth))$regret,
    regret
  )
  stops <- gi_stopping_times(study, list(never = stop_never()), truth)
  expect_identical(stops$rule, c("never", "hindsight", "immediate"))
  expect_identical(stops$fired, c(FALSE, TRUE, TRUE))
  expect_equal(
    stops$adjusted_regret, c(adjusted[13], min(adjusted), adjusted[1])
  )
  expect_refused(gi_regret(study, truth[-1]), "needs 40")
  expect_refused(gi_regret(study, identity), "optimum")
  expect_refused(gi_stopping_times(study, stop_never()), "list of stopping")
})

test_that("a replay stops where live studies with fitted models stop", {
  begin <- function(...) {
    gi_study(
      plane_space(), "maximize", ...,
      acquisition = acq_eipc(), noise = 0.05, initial = 10, seed = 2
    )
  }
  reading <- function(p) hills(p) + sin(50 * p$.trial) / 15
  long <- gi_run(
    begin(lambda = 1, stopping = stop_never(), max_steps = 25), reading
  )
  before <- gi_status(long)
  replayed <- gi_stopping_times(
    long, list(own = stop_gittins(0)), hills,
    optimum = 2, lambda = c(0.05, 0.005)
  )
  replayed <- replayed[replayed$rule == "own", ]
  expect_identical(replayed$fired, c(TRUE, TRUE))
  for (k in 1:2) {
    live <- gi_run(
      begin(lambda = replayed$lambda[k], stopping = stop_gittins(0)), reading
    )
    expect_identical(replayed$spent[k], gi_status(live)$spent)
    expect_equal(replayed$regret[k], 2 - hills(gi_best(live)), tolerance = 1e-3)
  }
  expect_identical(gi_status(long), before)
})
