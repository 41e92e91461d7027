sd_over_fitted <- function(points, value, ..., lambda = 0.1) {
  belief <- function(...) {
    study <- gi_study(plane_space(), "maximize", ..., lambda = lambda, seed = 1)
    predict(gi_import(study, points, value), data.frame(a = 0.5, b = 0.1))
  }
  plain <- belief(surrogate = gi_surrogate(caution = 1), budget = 5)
  cautious <- belief(..., budget = 5)
  expect_equal(cautious$.mean, plain$.mean)
  cautious$.sd / plain$.sd
}

test_that("caution widens the posterior when there is a stop to guard", {
  points <- expand.grid(a = 0:3 / 3, b = 0:3 / 3)
  expect_equal(sd_over_fitted(points, hills(points)), 1.5)
  expect_equal(sd_over_fitted(points, hills(points), lambda = NULL), 1)
})

test_that("caution is withdrawn when the results pile up under a ceiling", {
  points <- withr::with_seed(1, data.frame(a = runif(60), b = runif(60)))
  capped <- pmin(sin(9 * points$a) + cos(7 * points$b), 0)
  expect_equal(sd_over_fitted(points, capped), 1)
  # A known bound explains the pile, and a user's own caution is kept.
  expect_equal(sd_over_fitted(points, capped, bound = 0), 1.5)
  own <- gi_surrogate(caution = 2)
  expect_equal(sd_over_fitted(points, capped, surrogate = own), 2)
})

test_that("the chance of an unbeaten best matches predictions made in turn", {
  x <- c(0.1, 0.9, 0.5, 0.3, 0.65)
  y <- c(-1, 0.2, 0.8, 0.1, 0.7)
  s <- sqrt(5) * abs(outer(x, x, `-`)) / 0.3
  k <- 2 * (1 + s + s^2 / 3) * exp(-s) + diag(0.01, 5)
  in_turn <- vapply(1:5, function(i) {
    before <- seq_len(i - 1)
    pull <- if (i > 1) solve(k[before, before], k[before, i]) else double()
    sd <- sqrt(k[i, i] - sum(pull * k[before, i]))
    pnorm(0.82, sum(pull * y[before]), c(1, 0.5) * sd, log.p = TRUE)
  }, double(2))
  data <- gp_data(gi_space(x = gi_real(0, 1))$inputs, cbind(x), y, mean = 0)
  gp <- gp_solve(data, log(c(0.3, 2, 0.01)))
  expect_equal(log_chance_unbeaten(gp, c(1, 0.5)), rowSums(in_turn))
})
