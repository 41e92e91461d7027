# Gaussian processes on unit inputs and standardized outcomes: the layer over C
# that gi_gp() and studies share. `data` is a list of `x`, `y`, `noise` (known
# variances), `doubt` (more variance, for points that are discounted), each
# point's `share` of the nugget, its `block` and their `shift`, `categorical`,
# `kernel` and `mean` (NA to fit it). With an `embedding`, `x` is not the `unit`
# points themselves, and a `trend` adds to the mean. `theta` is the logs of the
# lengthscales, the variance and the nugget.

kernel_labels <- c(
  matern52 = "Matern 5/2",
  matern32 = "Matern 3/2",
  squared_exponential = "squared exponential"
)

most_observations <- 5000

gp_data <- function(inputs, x, y, noise = 0, kernel = "matern52", mean = NULL) {
  completed_gp(list(
    x = x, y = y, noise = rep_len(as.double(noise), length(y)),
    categorical = vapply(inputs, is_categorical, NA, USE.NAMES = FALSE),
    kernel = match(kernel, names(kernel_labels)) - 1L,
    mean = mean %||% NA_real_
  ))
}

# Also for a model that release 0.1.0 saved, which has none of these.
completed_gp <- function(gp) {
  n <- length(gp$y)
  plain <- list(
    doubt = double(n), share = rep(1, n), block = integer(n), shift = 0
  )
  c(gp, plain[!names(plain) %in% names(gp)])
}

# The data of some rows, from data or from a solved model.
gp_subset <- function(data, rows) {
  c(
    list(
      x = data$x[rows, , drop = FALSE], unit = data$unit[rows, , drop = FALSE],
      embedding = data$embedding, trend = data$trend
    ),
    take_rows(data[c("y", "noise", "doubt", "share", "block")], rows),
    data[c("shift", "categorical", "kernel", "mean")]
  )
}

# A known variance sets the scale, so that one point, or equal ones, will do.
standardizer <- function(y, variance = NULL) {
  center <- mean(y)
  spread <- max(abs(y - center))
  scale <- if (!is.null(variance)) {
    sqrt(variance)
  } else if (spread > 1e-14 * abs(center)) {
    spread * stats::sd((y - center) / spread)
  }
  list(center = center, scale = scale)
}

# The best of the modes that `starts` climb to.
gp_fit_theta <- function(data, prior, starts) {
  gp_fit_mode(data, prior, starts)$theta
}

gp_fit_mode <- function(data, prior, starts) {
  if (all(prior$lower == prior$upper)) {
    return(list(theta = prior$lower, log_posterior = 0))
  }
  if (length(data$y) > most_for_fitting) {
    rows <- random_order(length(data$y), 0)[seq_len(most_for_fitting)]
    data <- gp_subset(data, rows)
  }
  data <- detrended(data)
  modes <- lapply(starts, function(start) {
    .Call(ffi_gp_fit, data, prior, start, 1e-3)
  })
  modes[[which.max(vapply(modes, `[[`, 0, "log_posterior"))]]
}

# The `gradient` is that of the log likelihood.
gp_solve <- function(data, theta, gradient = FALSE) {
  solution <- .Call(ffi_gp_solve, detrended(data), theta, gradient)
  if (is.null(solution) || !all(is.finite(solution$weights))) {
    abort("numerical", c(
      "The Gaussian process could not be solved.",
      i = "Check that any fixed hyperparameters suit the scale of the data."
    ))
  }
  inputs <- ncol(data$x)
  c(data[names(data) != "mean"], solution, list(
    theta = theta,
    lengthscale = exp(theta[seq_len(inputs)]),
    variance = exp(theta[inputs + 1]),
    nugget = exp(theta[inputs + 2])
  ))
}

# The posterior `mean` and latent `variance`, with gradients `d_mean` and
# `d_variance` if asked. `probe` is more weights, whose sum is also returned.
gp_predict <- function(gp, x, gradient = FALSE, probe = NULL) {
  embedded <- embed_points(gp$embedding, x)
  found <- .Call(ffi_gp_predict, gp, embedded, c(gp$weights, probe), gradient)
  found$mean <- gp$mean + found$sums[, 1]
  found$probe <- if (!is.null(probe)) found$sums[, 2]
  if (gradient && is.null(gp$embedding) && is.null(probe)) {
    found$d_mean <- found$d_sums
  } else if (gradient) {
    slope <- embedding_slope(gp$embedding, x)
    back <- function(d, skip = 0) {
      slope * d[, skip + seq_len(ncol(x)), drop = FALSE]
    }
    found$d_mean <- back(found$d_sums)
    found$d_variance <- back(found$d_variance)
    found$d_probe <- if (!is.null(probe)) back(found$d_sums, ncol(embedded))
  }
  if (is.null(gp$trend)) found else add_trend(found, gp$trend, x, gradient)
}

# K^-1 b
gp_inverse_times <- function(gp, b) {
  backsolve(gp$factor, backsolve(gp$factor, b, transpose = TRUE))
}

# One more point, in O(n^2), with the hyperparameters held. Without `y` it is
# taken to equal its posterior mean, which shrinks variances and moves no mean.
gp_append <- function(gp, point, noise, y = NULL, share = 1) {
  point <- matrix(point, 1)
  expected <- gp_predict(gp, point)$mean
  if (!is.null(gp$trend)) {
    gp$trend$shadows <- lapply(gp$trend$shadows, gp_append, point, 0)
  }
  if (!is.null(gp$embedding)) {
    gp$unit <- rbind(gp$unit, point)
    point <- embed_points(gp$embedding, point)
  }
  diagonal <- gp$nugget * share + gp$jitter + noise
  grown <- .Call(ffi_gp_append, gp, point, diagonal)
  gp$factor <- grown$factor
  gp$x <- rbind(gp$x, point)
  gp$noise <- c(gp$noise, noise + grown$jitter)
  gp$doubt <- c(gp$doubt, 0)
  gp$share <- c(gp$share, share)
  gp$block <- c(gp$block, 0L)
  gp$y <- c(gp$y, y %||% expected)
  n <- length(gp$y)
  gp$log_likelihood <- gp$log_likelihood +
    stats::dnorm(gp$y[n], expected, gp$factor[n, n], log = TRUE)
  gp$weights <- if (is.null(y)) {
    c(gp$weights, 0)
  } else {
    gp_inverse_times(gp, detrended(gp)$y - gp$mean)
  }
  gp
}

# All that was added to the covariance's diagonal, shifts aside.
gp_noise <- function(gp) {
  gp$noise + gp$doubt + gp$nugget * gp$share + gp$jitter
}

# The posterior mean at the data, in O(n).
gp_fitted <- function(gp) {
  gp$y - gp_noise_times(gp, gp$weights)
}

# Rasmussen and Williams (2006), equation 5.12.
gp_leave_one_out <- function(gp) {
  gp <- completed_gp(gp)
  precision <- gp_precision(gp)
  # A result's own doubt is no part of what the others predict.
  variance <- pmax.int(1 / precision - gp$doubt, least_nugget / precision)
  list(error = gp$weights / precision, sd = sqrt(variance))
}

# Deviations from the posterior mean, one column for each of `normals`.
gp_deviations <- function(gp, x, normals) {
  .Call(ffi_gp_draw, gp, embed_points(gp$embedding, x), normals)
}

gp_unit <- function(gp) {
  gp$unit %||% gp$x
}
