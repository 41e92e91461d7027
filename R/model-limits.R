# The chance that a measure meets its limit. A `limit` is a list of
#   model, range  the measure's model, and the ends on its scale
#   count         how many readings it rests on
#   noisy         are they noisy?
# or, while the readings are all equal and there is no model, of the `chance`.

new_limit <- function(model, range, value, noisy) {
  if (is.null(model)) {
    met <- sum(excess_over(value, range) == 0)
    # Laplace's rule of succession.
    return(list(chance = (met + 1) / (length(value) + 2), met = met > 0))
  }
  range[is.finite(range)] <- model$scale$to(range[is.finite(range)])
  list(model = model, range = range, count = length(value), noisy = noisy)
}

limit_law <- function(limit, unit, gradient) {
  if (!is.null(limit$model)) model_law(limit$model, unit, NULL, gradient)
}

# The `log` of the chance of meeting them all, and its gradient `d_log`. For a
# `try` it is the chance that the point can be recommended afterwards.
limits_chance <- function(limits, unit, gradient = FALSE, try = TRUE) {
  chance <- list(log = 0, d_log = 0)
  for (limit in limits) {
    laws <- list(limit_law(limit, unit, gradient))
    at <- function(laws) list(log_within(limit, laws[[1]], if (try) 1))
    chance$log <- chance$log + at(laws)[[1]]
    if (gradient) {
      chance$d_log <- chance$d_log + law_slopes(laws, at)[[1]]
    }
  }
  chance
}

# A noisy reading, of so many smallest tries, moves the mean, which must end
# clear of the limit by what is then left in doubt. The tails are Student's, as
# the variance is only fitted.
log_within <- function(limit, law, multiple) {
  if (is.null(limit$model)) {
    return(log(limit$chance))
  }
  mean <- law$mean
  variance <- pmax.int(law$variance, least_plan_variance)
  sd <- sqrt(variance + limit$model$roughness)
  margin <- 0
  if (limit$noisy && !is.null(multiple)) {
    scatter <- law$scatter / multiple + limit$model$steady
    sd <- variance / sqrt(variance + scatter)
    left <- sqrt(variance * scatter / (variance + scatter))
    margin <- pmin.int(stats::qnorm(limit_level) * left, diff(limit$range) / 4)
  }
  from <- (limit$range[1] + margin - mean) / sd
  to <- (limit$range[2] - margin - mean) / sd
  # By symmetry, both ends are taken in the lower tail, where logs are exact.
  log_below <- function(z) stats::pt(z, limit$count, log.p = TRUE)
  larger <- log_below(pmin.int(to, -from))
  ratio <- exp(log_below(pmin.int(from, -to)) - larger)
  larger + log1p(-pmin.int(ratio, 1 - 1e-15))
}

# Is each point on the right side of both ends, at `limit_level`?
is_surely_within <- function(limit, unit) {
  law <- model_law(limit$model, unit, NULL)
  margin <- stats::qnorm(limit_level) * sqrt(law$variance)
  law$mean - margin >= limit$range[1] & law$mean + margin <= limit$range[2]
}

expect_readings <- function(limits, unit, multiple) {
  lapply(limits, function(limit) {
    if (!is.null(limit$model)) {
      limit$model$multiple <- multiple
      limit$model <- model_expect(limit$model, unit)
    }
    limit
  })
}

# For each point and each of so many `draws` of the measures: is a limit missed?
draw_misses <- function(limits, unit, draws, key) {
  missed <- FALSE
  for (k in seq_along(limits)) {
    model <- limits[[k]]$model
    if (!is.null(model)) {
      value <- model_paths(model, draws, c(key, k))(unit)$value +
        sqrt(model$roughness) * random_normal(nrow(unit) * draws, c(key, k, 9))
      missed <- missed | excess_over(value, limits[[k]]$range) > 0
    }
  }
  missed
}
