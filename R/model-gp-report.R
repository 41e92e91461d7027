# What a study's Gaussian process says of its results, and of itself.

#' @export
model_estimates.gp_model <- function(model, rows = NULL) {
  unit <- model$gp$x[rows, , drop = FALSE]
  list(
    mean = gp_fitted(model$gp),
    se = if (length(rows) > 0) posterior_error(model, unit)
  )
}

# The root mean square error of the reported means. Few points leave the noise
# and the lengthscales in doubt, so it averages over a grid of them.
posterior_error <- function(model, unit) {
  reported <- gp_predict(model$gp, unit)
  if (length(model$gp$y) > error_grid$points) {
    return(sqrt(reported$variance))
  }
  prior <- model$prior
  mode <- clamp(model$memo$theta, prior$lower, prior$upper)
  grid <- expand.grid(error_grid[-1])[c(rep(1, ncol(unit)), 2, 3)]
  thetas <- unique(t(mode + (prior$lower < prior$upper) * t(grid)))
  priors <- apply(thetas, 1, log_prior, prior = prior)
  fits <- lapply(which(is.finite(priors)), function(k) {
    gp <- gp_solve(model$data, thetas[k, ])
    found <- gp_predict(gp, unit)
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
  units <- list(center = model$scale$center, scale = model$scale$unit)
  object <- new_gp(
    model$gp, evidence$inputs, lapply(units, `*`, evidence$sign), model$prior,
    fitted_mean = is.na(model$data$mean)
  )
  list(object = object, lines = function() {
    estimates <- describe_row(as.list(stats::coef(object)), 1, digits = 3)
    c(
      paste0(describe_gp(object), " Its estimates: ", estimates, "."),
      describe_fit(summary(object)),
      if (evidence$guards_stop) doubt_the_stop(model$gp)
    )
  })
}

# A stop is false when the model rules out a gain that is there. So it counts
# results better than the others allowed, and asks if chance explains so many.
doubt_the_stop <- function(gp) {
  left_out <- gp_leave_one_out(gp)
  z <- left_out$error / left_out$sd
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
    "Lower `lambda` with gi_update(), or raise `caution` in gi_surrogate()."
  )
  warn("calibration", "{text}")
  text
}
