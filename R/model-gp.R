# A Gaussian process behind the model interface. Its `noise` is the known
# variance of a future reading.

fit_gp_model <- function(data, prior, scale, past) {
  memo <- gp_memo(list(data), prior, past)
  gp <- gp_solve(data, clamp(memo$theta, prior$lower, prior$upper))
  structure(
    list(gp = gp, memo = memo, scale = scale, noise = 0),
    class = "gp_model"
  )
}

# The hyperparameters, how many points they were fitted to, and the likeliest
# `form` of the data, of one or two. `weigh` may discount points first, by the
# last fit, so that a stray never spoils one.
gp_memo <- function(forms, prior, past, weigh = NULL) {
  n <- length(forms[[1]]$y)
  if (length(past$memo$theta) != length(prior$centre)) {
    past$memo <- NULL
  }
  starts <- refit_starts(past, n, prior)
  if (length(starts) == 0) {
    return(past$memo)
  }
  if (past$seldom) {
    forms <- lapply(forms, gp_subset, seq_len(min(n, curve_refits$runs)))
  }
  held <- held_form(forms, past$memo)
  if (!is.null(weigh)) {
    last <- past$memo$theta %||% gp_fit_theta(forms[[held]], prior, starts)
    weighed <- weigh(forms[[held]], clamp(last, prior$lower, prior$upper))
    forms <- lapply(forms, replace, "doubt", weighed["doubt"])
  }
  warm <- identical(starts, list(past$memo$theta))
  open <- if (warm) held else seq_along(forms)
  modes <- lapply(forms[open], gp_fit_mode, prior, starts)
  height <- vapply(modes, `[[`, 0, "log_posterior")
  best <- which.max(height + amount_prior$log_odds * (open > 1))
  memo <- list(theta = modes[[best]]$theta, n = n)
  c(memo, if (open[best] > 1) list(form = open[best]))
}

held_form <- function(forms, memo) {
  min(memo$form %||% 1, length(forms))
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
    outgrown <- n <= study_refits$cold || cold_starts(n) > cold_starts(memo$n)
    c(list(memo$theta), if (outgrown) fresh)
  }
}

# A count that rises when a cold start is due.
cold_starts <- function(n) {
  single <- study_refits$single
  min(n, single) %/% study_refits$every +
    floor(log(max(n / single, 1), study_refits$again))
}

#' @export
model_law.gp_model <- function(model, unit, ids, gradient = FALSE) {
  model <- unclass(model)
  found <- gp_predict(model$gp, unit, gradient, model$probe)
  scatter <- if (is_binomial(model$evidence)) {
    share_scatter(model, found)
  } else {
    list(value = model$noise, d = if (gradient) 0)
  }
  list(
    mean = found$mean, variance = found$variance, shared = found$probe,
    reading = found$variance + scatter$value + model$gp$nugget,
    scatter = scatter$value + model$gp$nugget,
    d_mean = found$d_mean, d_variance = found$d_variance,
    d_shared = found$d_probe, d_scatter = scatter$d
  )
}

#' @export
model_expect.gp_model <- function(model, unit, ids) {
  share <- 1 / (model[["multiple"]] %||% 1)
  for (row in seq_len(nrow(unit))) {
    noise <- if (is_binomial(model$evidence)) {
      law <- gp_predict(model$gp, unit[row, , drop = FALSE])
      share_scatter(model, law)$value
    }
    noise <- (noise %||% model$noise) * share + (model[["steady"]] %||% 0)
    model$gp <- gp_append(model$gp, unit[row, ], noise, share = share)
  }
  model$expected <- model$gp$y[length(model$gp$y)]
  model
}

# The weights whose sum is a point's posterior covariance with the leader b:
# k(x, b) - k(x)' K^-1 k(b) = k(x)' K^-1 N e_b, with N the noise.
#' @export
model_against.gp_model <- function(model, leader, point) {
  gp <- model$gp
  own <- replace(0 * gp$y, leader, 1)
  model$probe <- gp_inverse_times(gp, gp_noise_times(gp, own))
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
  data$doubt <- data$doubt / inner$unit^2
  data$shift <- data$shift / inner$unit^2
  data$mean <- NA_real_
  data <- with_trend(data, data$trend$guides, model$memo$theta)
  gp <- gp_solve(data, gp_fit_theta(data, model$prior, list(model$memo$theta)))
  outer <- model$scale$linear %||% model$scale
  linear <- linear_scale(outer$from(inner$center), outer$unit * inner$unit)
  evidence <- model$evidence
  scale <- warped_scale(
    model$scale$warp, linear, evidence$sign, max(evidence$value)
  )
  parts <- list(gp, gp$lengthscale[seq_along(evidence$inputs)], scale, rows)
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
  unit <- gp_unit(after)
  root <- gp_deviations(after, unit[leaders, , drop = FALSE], diag(2))
  guess <- gp_predict(before, unit[last, , drop = FALSE])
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
