test_that("pathwise draws have the posterior's mean and covariance", {
  inputs <- list(gi_real(0, 1), gi_choice(letters[1:3]))
  x <- cbind(c(0.1, 0.4, 0.5, 0.9), c(1, 2, 1, 3))
  new <- cbind(c(0.2, 0.3, 0.3, 0.7), c(1, 1, 2, 3))
  one_hot <- function(x) cbind(x[, 1], outer(x[, 2], 1:3, `==`) / sqrt(2))
  y <- c(1, -1, 0.5, 2)
  for (kernel in names(kernel_labels)) {
    gp <- gp_solve(
      gp_data(inputs, x, y, 0, kernel, 0.3), log(c(0.3, 1.2, 2, 0.09))
    )
    expected <- plain_gp(
      one_hot(x), y, one_hot(new), 0.3, 0.3, c(0.3, rep(1.2, 3)), 2, kernel
    )
    draws <- do.call(cbind, lapply(1:150, function(key) {
      path_values(gp_paths(gp, 40, key), new)$value
    }))
    sd <- expected$sd
    expect_within(rowMeans(draws), expected$mean, 4 / sqrt(6000), sd)
    expect_within(cov(t(draws)), expected$covariance, 0.1, sd %o% sd)
  }
})

test_that("a path's gradient agrees with finite differences", {
  data <- gp_example()
  path <- gp_paths(gi_gp(data$x, data$y)$core, 1, 1)
  at <- c(0.2, 0.5, 0.9)
  expect_equal(
    c(path_values(path, rbind(at), TRUE)$gradient),
    differences(function(x) c(path_values(path, rbind(x))$value), at),
    tolerance = 1e-6
  )
})
