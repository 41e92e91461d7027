wave <- sin(9 * known_grid) + known_grid

# One long run, and its exact posterior after each step.
recorded <- known_study(
  lambda = 0.01, cost = function(p) 1 + p$x, stopping = stop_never(),
  max_steps = 14
)
gi_import(recorded, data.frame(.row = c(3, 20, 30)), wave[c(3, 20, 30)])
gi_run(recorded, function(p) wave[p$.row])
rows <- gi_trials(recorded)$.row
beliefs <- lapply(3:17, function(n) {
  tried <- rows[1:n]
  c(known_posterior(known_grid[tried], wave[tried]), list(tried = tried))
})

best_ei <- function(belief, cost = 1) {
  ei <- exp(gi_log_ei(belief$mean, belief$sd, max(wave[belief$tried])))
  max((ei / cost)[-belief$tried])
}

bounds_gap <- function(belief, step) {
  half <- sqrt(0.4 * log((step + 1)^2 * pi^2 / 0.6)) * belief$sd
  max(belief$mean + half) - max((belief$mean - half)[belief$tried])
}

expect_stops_at <- function(rule, fires) {
  expected <- which(fires)[1] - 1L
  expect_gt(expected, 0)
  replayed <- gi_stopping_times(recorded, list(rule = rule))
  expect_identical(replayed$step, expected)
  live <- known_study(
    lambda = 0.01, cost = function(p) 1 + p$x, stopping = rule
  )
  gi_import(live, data.frame(.row = rows[1:3]), wave[rows[1:3]])
  while (!gi_should_stop(live)) {
    live <- reloaded(gi_run(live, function(p) wave[p$.row], max_trials = 1))
  }
  expect_identical(gi_status(live)$done, expected + 3L)
}

ei <- vapply(beliefs, best_ei, 0)
eipc <- vapply(beliefs, best_ei, 0, cost = 1 + known_grid)
step <- 0:14

test_that("the improvement rules fire where their formulas say", {
  expect_stops_at(stop_gittins(0), eipc <= 0.01)
  expect_stops_at(stop_gittins(9), eipc <= 0.01 & step >= 9)
  smoothed <- stats::filter(eipc, rep(1 / 4, 4), sides = 1)
  expect_stops_at(stop_gittins(0, smooth = 4), smoothed <= 0.01)
  expect_stops_at(stop_ei(1e-3, warmup = 0), ei <= 1e-3)
  expect_stops_at(
    stop_eipc_median(0.01, 3, warmup = 0), eipc <= 0.01 * median(eipc[1:3])
  )
  expect_stops_at(stop_eipc_median(1, 7, warmup = 0), step >= 7)
})

test_that("the confidence rules fire where their formulas say", {
  gaps <- mapply(bounds_gap, beliefs, step)
  expect_stops_at(stop_ucb_lcb(0.05, warmup = 0), gaps <= 0.05)
  signal <- vapply(step, function(t) {
    after <- beliefs[[t + 1]]
    earlier <- utils::head(after$tried, -1)
    before <- c(
      known_posterior(known_grid[earlier], wave[earlier]), list(tried = earlier)
    )
    new <- utils::tail(after$tried, 1)
    pair <- vapply(
      list(after$tried, earlier), function(r) r[which.max(wave[r])], 0L
    )
    shift <- wave[pair[1]] - wave[pair[2]]
    v <- before$sd[new]^2
    surprise <- (wave[new] - before$mean[new])^2 / v
    divergence <- (log(1 + v / 1e-10) - 1 + surprise) / 2
    2 * shift + bounds_gap(before, t) * sqrt(divergence / 2)
  }, 0)
  for (share in c(0.3, 0.01)) {
    expect_stops_at(
      stop_regret_gap(share, 3, warmup = 0),
      signal <= share * median(signal[1:3]) & step >= 3
    )
  }
})

test_that("UCB-LCB leaves the worst results out of its model", {
  x <- seq(-5, 5, length.out = 60)
  y <- ifelse(x < 0, 1000 * (1 + sin(7 * x)) + 30, (x - 2)^2)
  stops <- vapply(c(0.5, 1), function(share) {
    study <- line_study(
      lambda = 1, preset = "paper",
      stopping = stop_ucb_lcb(20, share, warmup = 0)
    )
    gi_should_stop(gi_import(study, data.frame(x), y))
  }, NA)
  expect_identical(stops, c(TRUE, FALSE))
})

test_that("the rules on results fire where their formulas say", {
  best <- cummax(wave[rows])
  gain <- function(lag) best[step + 3] - best[pmax(step + 3 - lag, 1)]
  spread <- vapply(step, function(t) IQR(wave[rows[1:(t + 3)]]), 0)
  still <- gain(3) == 0 & step >= 3
  expect_stops_at(stop_convergence(3, warmup = 0), still)
  expect_stops_at(
    stop_gss(3, 0.1, warmup = 0), gain(2) <= 0.1 * spread & step >= 2
  )
  parts <- list(
    stop_convergence(3, warmup = 0), stop_ei(1e-3, warmup = 0, smooth = 2)
  )
  small <- stats::filter(ei, c(0.5, 0.5), sides = 1) <= 1e-3
  expect_stops_at(stop_any(!!!parts), still | small)
  expect_stops_at(stop_all(!!!parts), still & small)
})

test_that("PRB fires when exact draws say that the leader is near enough", {
  skip_if_not_installed("MASS")
  chance <- withr::with_seed(1, vapply(beliefs, function(belief) {
    draws <- MASS::mvrnorm(4000, belief$mean, belief$covariance, tol = 1e-3)
    mean(apply(draws, 1, max) - max(wave[belief$tried]) <= 0.1)
  }, 0))
  found <- gi_stopping_times(
    recorded,
    list(
      each = stop_prb(0.1, warmup = 0),
      fifth = stop_prb(0.1, every = 5, warmup = 0)
    )
  )$step
  expect_gte(chance[found[1] + 1], 0.92)
  expect_true(all(chance[seq_len(found[1])] < 0.97))
  expect_identical(found[2] %% 5L, 0L)
  expect_gte(found[2], found[1])
})

test_that("the sequential test stops drawing once the answer is clear", {
  drawn <- function(share) {
    total <- 0
    verdict <- exceeds_level(function(n, look) {
      total <<- total + n
      round(share * n)
    }, 0.95)
    c(verdict, total)
  }
  expect_equal(drawn(0.5), c(FALSE, 64))
  expect_equal(drawn(1), c(TRUE, 128))
  expect_equal(drawn(0.94), c(FALSE, 1000))
})

test_that("rules check their arguments, and where they are used", {
  expect_refused(stop_ei(), "threshold")
  expect_refused(stop_prb(0.1, level = 2), "level")
  expect_refused(stop_gss(warmpu = 1), "warmup")
  expect_refused(stop_any(stop_never(), acq_ei()), "stop_gittins")
  expect_refused(line_study(lambda = 1, acquisition = acq_ucb_e()), "a study")
  expect_refused(gi_race(3, 10, lambda = 1, stopping = stop_gss()), "stopping")
})
