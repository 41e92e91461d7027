test_that("the likelihood's gradient agrees with finite differences", {
  inputs <- list(gi_real(0, 1), gi_real(0, 1), gi_choice(letters[1:3]))
  theta <- log(c(0.3, 0.9, 1.4, 1.3, 0.05))
  for (n in c(21, 270)) {
    example <- gp_example(n)
    x <- cbind(example$x[, 1:2], ceiling(example$x[, 3]))
    for (kernel in names(kernel_labels)) {
      data <- gp_data(inputs, x, c(scale(example$y)), x[, 1] / 10, kernel)
      data$doubt <- x[, 2] / 5
      on_each_backend(function() {
        expect_equal(
          gp_solve(data, theta, gradient = TRUE)$gradient,
          differences(
            function(t) gp_solve(data, t)$log_likelihood, theta, 1e-5
          ),
          tolerance = 1e-6
        )
      })
    }
  }
})

test_that("the factor and the inverse are right at every edge of a panel", {
  for (n in 1:37) {
    x <- cbind(seq_len(n) / n)
    y <- sin(7 * x[, 1])
    kernel <- exp(-outer(x[, 1], x[, 1], `-`)^2 / (2 * 0.3^2)) + diag(0.1, n)
    weights <- solve(kernel, y)
    nugget_slope <- 0.05 * (sum(weights^2) - sum(diag(solve(kernel))))
    data <- gp_data(list(gi_real(0, 1)), x, y, 0, "squared_exponential", 0)
    on_each_backend(function() {
      gp <- gp_solve(data, log(c(0.3, 1, 0.1)), gradient = TRUE)
      expect_equal(gp$factor, chol(kernel), tolerance = 1e-12)
      expect_equal(gp$weights, weights, tolerance = 1e-12)
      expect_equal(gp$gradient[3], nugget_slope, tolerance = 1e-10)
      expect_equal(gp_precision(gp), diag(solve(kernel)), tolerance = 1e-12)
    })
  }
})

test_that("a singular covariance gets jitter", {
  data <- gp_data(list(gi_real(0, 1)), cbind(c(0, 0, 1)), c(1, 1, 0))
  gp <- gp_solve(data, c(0, 0, -Inf))
  expect_gt(gp$jitter, 0)
  expect_equal(gp_predict(gp, cbind(0))$mean, 1)
})

test_that("the option chooses the backend", {
  backend <- function(simd) {
    withr::local_options(gittinsopt.simd = simd)
    .Call(ffi_host_describe)$backend
  }
  expect_identical(backend(FALSE), "reference")
  expect_identical(backend(TRUE), backend(NULL))
  two_lanes <- c(x86_64 = "SSE2", aarch64 = "NEON")[R.version$arch]
  skip_if(is.na(two_lanes), "no tuned backend")
  expect_identical(backend(2), unname(two_lanes))
  expect_true(backend(TRUE) %in% c(two_lanes, "AVX2"))
})

test_that("large matrices go to an optimized BLAS, and not the reference one", {
  blas <- extSoftVersion()[["BLAS"]]
  is_open <- grepl("openblas", blas)
  is_reference <- grepl("/blas/libblas[.]so", blas)
  skip_if_not(is_open || is_reference, "another BLAS")
  expect_identical(.Call(ffi_host_describe)$optimized_blas, is_open)
  skip_if_not(is_open, "no OpenBLAS")
  withr::local_options(gittinsopt.simd = 2)
  x <- cbind(1:1501 / 1501)
  kernel <- exp(-outer(x[, 1], x[, 1], `-`)^2 / (2 * 0.3^2)) + diag(0.1, 1501)
  data <- gp_data(list(gi_real(0, 1)), x, x[, 1], 0, "squared_exponential", 0)
  gp <- gp_solve(data, log(c(0.3, 1, 0.1)), gradient = TRUE)
  inverse <- chol2inv(chol(kernel))
  expect_equal(gp_precision(gp), diag(inverse), tolerance = 1e-10)
  nugget_slope <- 0.05 * (sum(gp$weights^2) - sum(diag(inverse)))
  expect_equal(gp$gradient[3], nugget_slope, tolerance = 1e-9)
  expect_equal(gp$weights, c(inverse %*% x), tolerance = 1e-9)
})

test_that("each backend's kernels agree with their formulas to rounding", {
  distance <- c(0, 10^seq(-8, 4, length.out = 5000))
  matern <- function(s, square) (1 + s + square * s^2) * exp(-s)
  formulas <- list(
    matern52 = matern(sqrt(5 * distance^2), 1 / 3),
    matern32 = matern(sqrt(3 * distance^2), 0),
    squared_exponential = exp(-distance^2 / 2)
  )
  for (kernel in names(formulas)) {
    data <- gp_data(list(gi_real(0, 1)), cbind(0), 1, 0, kernel, mean = 0)
    size <- pmax(formulas[[kernel]], 1e-100)
    on_each_backend(function() {
      found <- gp_predict(gp_solve(data, c(0, 0, -Inf)), cbind(distance))$mean
      # exp() magnifies the rounding of its argument.
      expect_within(found, formulas[[kernel]], 1e-15, size * (1 - log(size)))
    })
  }
})

test_that("a point's prediction does not depend on its neighbours", {
  data <- gp_example(41)
  on_each_backend(function() {
    gp <- gi_gp(data$x, data$y)$core
    parts <- function(rows) {
      found <- gp_predict(gp, data$new[rows, , drop = FALSE], gradient = TRUE)
      with(found, cbind(mean, variance, d_mean, d_variance))
    }
    alone <- do.call(rbind, lapply(1:29, parts))
    # An optimized BLAS may round each place in a panel in its own way.
    is_tuned <- .Call(ffi_host_describe)$backend != "reference"
    expect_equal(alone, parts(1:29), tolerance = if (is_tuned) 0 else 1e-10)
  })
})

test_that("results do not depend on the number of threads", {
  data <- gp_example(90)
  fit <- gi_gp(data$x, data$y)
  new <- gp_example(5003, seed = 2)$x
  with_threads <- function(threads) {
    withr::local_options(gittinsopt.threads = threads)
    list(predict(fit, new, gradient = TRUE), gi_index(new[, 1], new[, 2], 0.01))
  }
  on_each_backend(function() {
    expect_identical(with_threads(2), with_threads(1))
  })
})

test_that("two threads is the default's most, and a fork uses one", {
  expect_lte(.Call(ffi_host_describe)$threads, 2)
  skip_on_os("windows")
  data <- gp_example(90)
  fit <- gi_gp(data$x, data$y)
  new <- gp_example(5000, seed = 2)$x
  expected <- predict(fit, new)
  job <- parallel::mcparallel(
    list(.Call(ffi_host_describe)$threads, predict(fit, new))
  )
  answer <- parallel::mccollect(job, wait = FALSE, timeout = 60)
  expect_identical(answer[[1]], list(1L, expected))
})
