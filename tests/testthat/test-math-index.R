test_that("the index and its derivatives meet the high-precision oracle", {
  oracle <- read_oracle("gaussian_index.csv")
  index <- gi_index(oracle$mean, oracle$sd, oracle$cost, gradient = TRUE)
  scale <- pmax(abs(oracle$index), abs(oracle$mean), oracle$sd)
  expect_within(c(index), oracle$index, 1e-13, scale)
  for (name in c("mean", "sd", "cost")) {
    expected <- oracle[[paste0("d_", name)]]
    slope <- attr(index, "gradient")[, name]
    expect_within(slope, expected, 1e-10, pmax(abs(expected), 1e-300))
  }
})

test_that("log expected improvement meets the high-precision oracle", {
  oracle <- read_oracle("log_ei.csv")
  found <- gi_log_ei(oracle$mean, oracle$sd, oracle$threshold)
  expect_within(found, oracle$log_ei, 1e-13, pmax(1, abs(oracle$log_ei)))
})

test_that("the improvement over the index is the cost, at every ratio", {
  cost <- 10^seq(-300, 12, length.out = 20001)
  index <- gi_index(0, 1, cost)
  expect_within(gi_log_ei(0, 1, index), log(cost), 1e-13, 1 + abs(log(cost)))
  expect_true(all(diff(index) < 0))
})

test_that("the improvement agrees with numerical integration", {
  gain <- integrate(function(y) (y - 2) * dnorm(y, 1, 3), 2, Inf)$value
  expect_equal(exp(gi_log_ei(1, 3, 2)), gain, tolerance = 1e-7)
})

test_that("sure prizes and free boxes have their limiting values", {
  expect_identical(gi_index(3, 0, c(0, 0.5)), c(3, 2.5))
  expect_identical(gi_index(3, 1, 0), Inf)
  expect_identical(gi_index(3, 1, 0, "minimize"), -Inf)
  expect_identical(gi_index(3, 0, 0.5, "minimize"), 3.5)
  expect_identical(gi_log_ei(c(3, 1, 0), 0, 1), c(log(2), -Inf, -Inf))
  expect_equal(gi_log_ei(1, 1e-320, 0), 0)
  expect_equal(gi_index(0, 1e300, 1e-300), 1e300 * 52.4, tolerance = 0.01)
})

test_that("minimizing mirrors maximizing, gradients included", {
  at <- c(0.3, 1.7, 0.2)
  for (fn in list(gi_index, gi_log_ei)) {
    for (direction in c("maximize", "minimize")) {
      value <- function(p, ...) fn(p[1], p[2], p[3], direction, ...)
      slopes <- attr(value(at, gradient = TRUE), "gradient")
      expect_equal(c(slopes), differences(value, at), tolerance = 1e-7)
    }
  }
  expect_identical(gi_index(2, 1, 0.1, "minimize"), -gi_index(-2, 1, 0.1))
  expect_identical(gi_log_ei(2, 1, 1, "minimize"), gi_log_ei(-2, 1, -1))
})

test_that("missing values pass through, and empty input gives empty output", {
  expect_identical(gi_index(c(NA, 1), 0, 1), c(NA, 0))
  expect_identical(gi_log_ei(0, NA, 1), NA_real_)
  expect_identical(gi_index(double(), 1, 1), double())
})

test_that("bad arguments are named, with their values", {
  expect_refused(gi_index(0, c(1, -2), 1), "sd\\[2\\].*-2")
  expect_refused(gi_index(0, 1, -1), "cost")
  expect_refused(gi_index("a", 1, 1), "mean")
  expect_refused(gi_index(Inf, 1, 1), "finite")
  expect_refused(gi_index(0, 1), "cost.*missing")
  expect_refused(gi_index(1:2, 1:3, 1), "lengths 2, 3")
  expect_refused(gi_index(0, 1, 1, "up"), "direction")
  expect_refused(gi_index(0, 1, 1, gradeint = TRUE), "Did you mean `gradient`")
})
