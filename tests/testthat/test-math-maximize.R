banana <- function(x) {
  bend <- x[, 2] - x[, 1]^2
  list(
    value = -100 * bend^2 - (1 - x[, 1])^2,
    gradient = cbind(400 * x[, 1] * bend + 2 * (1 - x[, 1]), -200 * bend)
  )
}

climb_box <- function(fn, starts, lower = -2, upper = 2) {
  bound <- function(x) matrix(x, nrow(starts), ncol(starts), byrow = TRUE)
  maximize(fn, starts, bound(lower), bound(upper), 0.5, 1e-14, 200L)
}

test_that("every start reaches the top of Rosenbrock's ridge", {
  found <- climb_box(banana, rbind(c(-1.2, 1), c(2, -2), c(0, 0)))
  expect_within(c(found$x), rep(1, 6), 1e-5)
})

test_that("bounds hold, and equal bounds fix a coordinate", {
  expect_within(
    c(climb_box(banana, cbind(-1, 1), upper = c(0.5, 2))$x), c(0.5, 0.25), 1e-6
  )
  expect_within(
    c(climb_box(banana, cbind(0, 0), c(-1, -2), c(-1, 2))$x), c(-1, 1), 1e-6
  )
})

test_that("in its inputs' own scales, a narrow bowl is soon climbed", {
  scale <- 2^c(-7, -3, 0)
  top <- c(0.51, 0.3, 2)
  bowl <- function(x) {
    z <- (c(x) - top) / scale
    list(value = -sum(z^2), gradient = rbind(-2 * z / scale))
  }
  start <- rbind(rep(0.5, 3))
  found <- maximize(
    bowl, start, 0 * start, 2 * start,
    evaluations = 12L, scale = scale
  )
  expect_within(found$x[1:2], top[1:2], 1e-5)
  expect_identical(found$x[3], 1)
})

test_that("it matches L-BFGS-B on correlated bowls with active bounds", {
  withr::local_seed(1)
  for (case in 1:20) {
    curvature <- crossprod(matrix(rnorm(80), 10))
    centre <- rnorm(8, sd = 3)
    loss <- function(x) sum((x - centre) * curvature %*% (x - centre))
    slope <- function(x) 2 * drop(curvature %*% (x - centre))
    expected <- optim(
      rep(0, 8), loss, slope,
      method = "L-BFGS-B", lower = -2, upper = 2
    )
    found <- climb_box(
      function(x) list(value = -loss(c(x)), gradient = -slope(c(x))),
      matrix(0, 1, 8)
    )
    expect_lte(-found$value, expected$value + 1e-6)
  }
})

test_that("a search can run inside another", {
  nested <- function(x) {
    expect_within(climb_box(banana, cbind(-1.2, 1))$value, 0, 1e-9)
    banana(x)
  }
  start <- cbind(0.5, 0.5)
  expect_identical(climb_box(nested, start), climb_box(banana, start))
})

test_that("it backs away from values that are not finite", {
  cliff <- function(x) list(value = ifelse(x > 1, NaN, x), gradient = 1 + 0 * x)
  found <- climb_box(cliff, cbind(c(0, 1.5)))
  expect_within(found$value[1], 1, 1e-4)
  expect_identical(found$value[2], -Inf)
})
