# What a study's Gaussian process says of its results, and of itself.

#' @export
model_estimates.gp_model <- function(model, rows = NULL) {
  unit <- gp_unit(model$gp)[rows, , drop = FALSE]
  list(
    mean = gp_fitted(model$gp),
    se = if (length(rows) > 0) posterior_error(model, unit)
  )
}

# The root mean square error of the reported means. Few points leave the noise
# and the lengthscales in doubt, so it averages over a grid of them.
posterior_error <- function(model, unit) {
  reported <- gp_predict_level(model$gp, unit)
  if (length(model$gp$y) > error_grid$points) {
    return(sqrt(reported$variance))
  }
  prior <- model$prior
  mode <- clamp(model$memo$theta, prior$lower, prior$upper)
  grid <- expand.grid(error_grid[-1])[c(rep(1, length(mode) - 2), 2, 3)]
  thetas <- unique(t(mode + (prior$lower < prior$upper) * t(grid)))
  priors <- apply(thetas, 1, log_prior, prior = prior)
  fits <- lapply(which(is.finite(priors)), function(k) {
    gp <- gp_solve(model$data, thetas[k, ])
    found <- gp_predict_level(gp, unit)
    list(
      height = gp$log_likelihood + priors[k],
      error = found$variance + (found$mean - reported$mean)^2
    )
  })
  height <- vapply(fits, `[[`, 0, "height")
  weight <- exp(height - max(height))
  errors <- do.call(cbind, lapply(fits, `[[`, "error"))
  sqrt(drop(errors %*% weight) / sum(weight))
}

#' @export
model_report.gp_model <- function(model) {
  evidence <- model$evidence
  linear <- model$scale$linear %||% model$scale
  units <- list(
    center = evidence$sign * linear$center, scale = evidence$sign * linear$unit,
    warp = model$scale$warp
  )
  object <- new_gp(
    model$gp, evidence$inputs, units, model$prior,
    fitted_mean = is.na(model$data$mean)
  )
  list(object = object, lines = function() {
    estimates <- describe_row(as.list(stats::coef(object)), 1, digits = 3)
    c(
      paste0(describe_gp(object), " Its estimates: ", estimates, "."),
      describe_fit(summary(object)),
      if (evidence$guards_stop) doubt_the_stop(model)
    )
  })
}

# A stop is false when the model rules out a gain that is there. So it counts
# results better than the others allowed, and asks if chance explains so many.
doubt_the_stop <- function(model) {
  left_out <- gp_leave_one_out(model$gp)
  z <- left_out$error / (left_out$sd * tail_widening(model))
  level <- calibration_test$level
  surprises <- sum(z > stats::qnorm(level))
  chance <- min(
    stats::pbinom(surprises - 1, length(z), 1 - level, lower.tail = FALSE),
    length(z) * stats::pnorm(max(z), lower.tail = FALSE)
  )
  if (chance >= calibration_test$chance) {
    return(NULL)
  }
  text <- paste0(
    "Do not trust the stop: the model is too sure of itself. ",
    "Left out in turn, ", surprises, " of ", length(z), " results beat its ",
    100 * level, "% bound, and one was ",
    format_number(max(z), 2), " standard deviations better than predicted. ",
    "Look for slips among the results. If there are none, raise `caution` in ",
    "gi_surrogate(), or go on at a lower `lambda`."
  )
  warn("calibration", "{text}")
  text
}

# What a model's sd is multiplied by, in a claim about its upper tail.
tail_widening <- function(model) {
  if (isTRUE(model$robust)) shortfall_widening else 1
}

# A poor result is a stray if it was discounted, and by a margin that matters.
# The best one is judged by a fit without it, since the search has made the
# model bend to it.
#' @export
model_strays.gp_model <- function(model) {
  strays <- double(length(model$gp$y))
  if (!model$robust || length(strays) < stray_report$least) {
    return(strays)
  }
  gp <- gp_solve(model$data, model$memo$theta)
  precision <- gp_precision(gp)
  guess <- gp$y - gp$weights / precision
  sd <- sqrt(pmax.int(1 / precision - gp$doubt, 0))
  far <- gp$doubt > 0 & is_far_off(model$scale, gp$y, guess, sd)
  strays[far] <- sign(gp$y - guess)[far]
  # Among sizes or blocks, the highest reading is just the luckiest.
  if (!is.null(model$evidence$size) || any(gp$block > 0)) {
    return(strays)
  }
  best <- which.max(model$evidence$value)
  replace(strays, if (is_too_good(model, best)) best, 1)
}

# A poor result is judged in the outcome's own units, where a ruined reading
# shows for what it is.
is_far_off <- function(scale, y, guess, sd) {
  if (isTRUE(scale$curved)) {
    scale <- plain_scale
  }
  off <- pmax.int(scale$gap(guess, y) / scale$slope(guess), y - guess)
  off > stray_report$sds * sd & abs(y - guess) > stray_report$gap
}

is_too_good <- function(model, best) {
  evidence <- model$evidence
  rest <- evidence
  rest[c("value", "se")] <- take_rows(evidence[c("value", "se")], -best)
  rest$unit <- evidence$unit[-best, , drop = FALSE]
  scale <- outcome_scale(model$surrogate, rest, TRUE)
  y <- if (!is.null(scale)) scale$to(evidence$value)
  if (is.null(y) || y[best] - max(y[-best]) <= stray_report$gap) {
    return(FALSE)
  }
  cold <- list(cold = TRUE, current = FALSE, seldom = FALSE)
  others <- fit_model(model$surrogate, rest, cold)
  law <- model_law(others, evidence$unit[best, , drop = FALSE])
  is_far_off(scale, y[best], law$mean, sqrt(law$reading))
}
