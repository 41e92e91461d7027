test_that("a reading that stands out from its run is marked, on either side", {
  for (slip in c(50, -50)) {
    spoiled <- function(p) decaying_loss(p) + slip * (p$.trial == 9)
    trials <- gi_trials(some_curves(40, fn = spoiled))
    expect_identical(which(trials$.stray), 9L)
  }
  expect_false(any(gi_trials(some_curves(40))$.stray))
})

test_that("a plunge is raised to a limit about what the others predict", {
  x <- c(0, 0.25, 0.5, 0.75, 1)
  z <- cbind(x, x + c(0.5, 0.6, -90, 0.7, 9), deparse.level = 0)
  data <- list(z = z, known = z < Inf, unit = cbind(x), categorical = FALSE)
  tamed <- without_plunges(data, c(log(2), qlogis(0.01), 0))
  expect_identical(tamed[-3, ], z[-3, ])
  r <- sqrt(5) * abs(outer(x, x, `-`)) / 2
  kernel <- 1 + 0.99 * (1 + r + r^2 / 3) * exp(-r) + diag(0.01, 5)
  # The changes and a zero have the median 0.55.
  change <- c(0.5, 0.6, 0.7, 9) - 0.55
  weights <- solve(kernel[-3, -3], kernel[-3, 3])
  variance <- (kernel[3, 3] - sum(weights * kernel[-3, 3])) *
    mean(change * solve(kernel[-3, -3], change))
  expected <- 0.5 + 0.55 + sum(weights * change) - plunge_limit * sqrt(variance)
  expect_equal(tamed[3, 2], expected)
})

test_that("ruined readings and runs that diverge add little to the loss", {
  loss <- function(spoil) {
    mean(vapply(1:3, function(seed) {
      fn <- function(p) decaying_loss(p) + spoil(p, seed)
      curves <- some_curves(600, fn = fn, lambda = 1e-3, seed = seed)
      # The best rate is log(40) / 12.
      regret <- gi_best(curves)$.value - (1 + log(40)) / 40
      regret + 1e-3 * gi_status(curves)$spent
    }, 0))
  }
  clean <- loss(function(p, seed) 0)
  ruined <- function(p, seed) 50 * (p$.trial == 6 * seed - 1)
  expect_lt(loss(ruined), 1.3 * clean)
  diverges <- function(p, seed) 1e4 * (p$rate > 0.7 && p$.stage > 2)
  expect_lt(loss(diverges), 1.3 * clean)
})
