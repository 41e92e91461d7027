# A Gaussian process behind the model interface. Its `noise` is the known
# variance of a future reading.

# The memo holds the hyperparameters, and how many points they were fitted to.
# `shift` is added to them after the fit.
fit_gp_model <- function(data, prior, scale, past, shift = 0) {
  n <- length(data$y)
  memo <- past$memo
  starts <- refit_starts(past, n, prior)
  if (length(starts) > 0) {
    some <- if (past$seldom) gp_subset(data, seq_len(min(n, curve_refits$runs)))
    memo <- list(theta = gp_fit_theta(some %||% data, prior, starts), n = n)
  }
  gp <- gp_solve(data, clamp(memo$theta, prior$lower, prior$upper) + shift)
  structure(
    list(gp = gp, memo = memo, scale = scale, noise = 0),
    class = "gp_model"
  )
}

# Where to start fitting from; nowhere if the memo's values will do.
refit_starts <- function(past, n, prior) {
  memo <- past$memo
  if (past$seldom) {
    due <- is.null(memo) || n >= curve_refits$growth * memo$n
    return(if (due) list(memo$theta %||% prior$centre))
  }
  fresh <- first_of(prior$starts, if (n > study_refits$single) 1 else Inf)
  if (is.null(memo) || (past$cold && !past$current)) {
    return(fresh)
  }
  settled <- n > study_refits$always && n < study_refits$growth * memo$n
  if (!past$current && !settled) {
    every <- study_refits$every
    outgrown <- n <= study_refits$cold || n %/% every > memo$n %/% every
    c(list(memo$theta), if (outgrown) fresh)
  }
}

#' @export
fit_model.gi_surrogate <- function(surrogate, evidence, past) {
  scale <- standard_scale(evidence$value, surrogate$variance)
  if (is.null(scale)) {
    return(NULL)
  }
  on_scale <- function(x) if (!is.null(x)) scale$to(evidence$sign * x)
  inputs <- evidence$inputs
  noise <- known_noise(evidence$noise, evidence$se, scale$unit)
  data <- gp_data(
    inputs, evidence$unit, scale$to(evidence$value), noise, surrogate$kernel,
    on_scale(surrogate$mean)
  )
  nugget <- outcome_nugget(surrogate, evidence, scale$unit)
  prior <- surrogate_prior(surrogate, inputs, nugget)
  fits_roughness <- identical(nugget, "roughness")
  if (fits_roughness) {
    data$share <- roughness_shares(data$y)
  }
  widening <- 2 * c(double(length(inputs)), 1, fits_roughness)
  full <- full_caution(surrogate, evidence$guards_stop)
  model <- fit_gp_model(data, prior, scale, past, widening * log(full))
  gp <- model$gp
  caution <- full
  # Noisy readings can have a ceiling that their mean is far from.
  if (full > 1 && !evidence$noisy && is.null(surrogate$caution)) {
    caution <- earned_caution(gp, full, on_scale(evidence$bound))
  }
  if (caution != full) {
    gp <- gp_solve(data, gp$theta + widening * log(caution / full))
  }
  rough <- fits_roughness || (!evidence$noisy && !is.null(surrogate$roughness))
  parts <- list(
    gp = gp, data = data, prior = prior, evidence = evidence, smooth = TRUE,
    lengthscale = gp$lengthscale, noise = mean(noise),
    scatter = mean(noise) + gp$nugget,
    roughness = rough * max(gp$nugget - 2 * least_nugget * caution^2, 0)
  )
  replace(model, names(parts), parts)
}

# A result's share grows with its distance below the median, measured in the
# distance from there to the best. A smooth outcome has no roughness to share.
roughness_shares <- function(y) {
  middle <- stats::median(y)
  span <- max(max(y) - middle, roughness_growth$least_span)
  shortfall <- pmax.int(middle - y, 0) / span
  pmin.int(1 + roughness_growth$rate * shortfall^2, roughness_growth$most)
}

outcome_nugget <- function(surrogate, evidence, unit) {
  if (identical(evidence$noise, "fitted")) {
    "readings"
  } else if (evidence$noisy) {
    known_noise_nugget
  } else if (!is.null(surrogate$roughness)) {
    quantize_ratio(max((surrogate$roughness / unit)^2, least_nugget))
  } else {
    surrogate$preset$nugget
  }
}

#' @export
model_law.gp_model <- function(model, unit, ids, gradient = FALSE) {
  model <- unclass(model)
  found <- gp_predict(model$gp, unit, gradient, model$probe)
  list(
    mean = found$mean, variance = found$variance, shared = found$probe,
    reading = found$variance + model$noise + model$gp$nugget,
    d_mean = found$d_mean, d_variance = found$d_variance,
    d_shared = found$d_probe
  )
}

#' @export
model_expect.gp_model <- function(model, unit, ids) {
  for (row in seq_len(nrow(unit))) {
    model$gp <- gp_append(model$gp, unit[row, ], model$noise)
  }
  model$expected <- model$gp$y[length(model$gp$y)]
  model
}

# The weights whose sum is a point's posterior covariance with the leader b:
# k(x, b) - k(x)' K^-1 k(b) = k(x)' K^-1 e_b times b's noise variance.
#' @export
model_against.gp_model <- function(model, leader, point) {
  noise <- gp_noise(model$gp)
  model$probe <- gp_inverse_times(
    model$gp, replace(0 * noise, leader, noise[leader])
  )
  model
}

#' @export
model_paths.gp_model <- function(model, draws, key) {
  paths <- gp_paths(model$gp, draws, key)
  function(unit, ids, gradient = FALSE) path_values(paths, unit, gradient)
}

#' @export
model_covariance.gp_model <- function(model, unit, ids) {
  tcrossprod(gp_deviations(model$gp, unit, diag(nrow(unit))))
}

#' @export
model_of_best.gp_model <- function(model, size) {
  gp <- model$gp
  rows <- first_of(order(gp$y, decreasing = TRUE), size)
  inner <- standard_scale(gp$y[rows])
  if (length(rows) == length(gp$y) || is.null(inner)) {
    return(model)
  }
  data <- gp_subset(gp, rows)
  data$y <- inner$to(data$y)
  data$noise <- data$noise / inner$unit^2
  data$mean <- NA_real_
  gp <- gp_solve(data, gp_fit_theta(data, model$prior, list(model$memo$theta)))
  scale <- linear_scale(
    model$scale$from(inner$center), model$scale$unit * inner$unit
  )
  parts <- list(gp, gp$lengthscale, scale, rows)
  replace(model, c("gp", "lengthscale", "scale", "rows"), parts)
}

# What the last result did, with the hyperparameters held: the model `before`
# it, the `shift` of the best mean, the `spread` of the new leader against the
# old, and the `divergence` of the posterior. NULL if it is the only result.
last_result_effect <- function(model) {
  after <- model$gp
  last <- length(after$y)
  if (last == 1) {
    return(NULL)
  }
  before <- gp_solve(gp_subset(after, -last), after$theta)
  leaders <- c(which.max(gp_fitted(after)), which.max(gp_fitted(before)))
  root <- gp_deviations(after, after$x[leaders, , drop = FALSE], diag(2))
  guess <- gp_predict(before, after$x[last, , drop = FALSE])
  v <- guess$variance
  noise <- gp_noise(after)[last]
  list(
    before = replace(model, c("gp", "rows"), list(before, seq_len(last - 1))),
    shift = max(gp_fitted(after)) - max(gp_fitted(before)),
    spread = sqrt(sum((root[1, ] - root[2, ])^2)),
    divergence = 0.5 * (log1p(v / noise) - v / (v + noise) +
      v * (after$y[last] - guess$mean)^2 / (v + noise)^2)
  )
}
