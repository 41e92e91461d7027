# What the acquisition rules mean in a study.

# Returns the rule's choice, in the form that search_points() does.
acq_pick <- function(rule, survey) {
  UseMethod("acq_pick")
}

#' @export
acq_pick.default <- function(rule, survey) {
  search_points(survey$view, rule, survey$pool, survey$top)
}

#' @export
acq_pick.gi_acq_pbgi <- function(rule, survey) {
  survey$top
}

#' @export
acq_pick.gi_acq_thompson <- function(rule, survey) {
  rule$path <- gp_paths(survey$view$gp, 1, c(survey$view$key, 6))
  acq_pick.default(rule, survey)
}

# A continuous space's pool lists its uniform sample first.
#' @export
acq_pick.gi_acq_random <- function(rule, survey) {
  pool <- survey$pool
  row <- if (survey$view$domain$is_finite) {
    ceiling(random_uniform(1, c(survey$view$key, 6)) * length(pool$key))
  } else {
    1
  }
  list(point = take_points(pool, row), cost = pool$cost[row])
}

# Scores points from their `forecast`, on the standardized, maximizing scale.
# Returns a list of the `value` and, if asked for, its `gradient` in the inputs.
acq_score <- function(rule, forecast, view, gradient = FALSE) {
  UseMethod("acq_score")
}

acq_is_smooth <- function(rule) {
  !inherits(rule, "gi_acq_custom")
}

# Free points would all tie at an infinite index; the floor ranks them.
log_cost_range <- c(-690, 690)

# The chain rule, from a score's partial derivatives.
with_gradient <- function(score, forecast, d_log_cost = 0) {
  if (!is.null(score$d_mean)) {
    score$gradient <- score$d_mean * forecast$d_mean +
      score$d_sd * forecast$d_sd + d_log_cost * forecast$d_log_cost
  }
  score
}

log_improvement <- function(forecast, over, gradient) {
  .Call(ffi_log_ei, forecast$mean, forecast$sd, over, gradient)
}

# Improvement past a known bound cannot be had, so it adds to the price.
#' @export
acq_score.gi_acq_pbgi <- function(rule, forecast, view, gradient = FALSE) {
  price <- exp(clamp(
    forecast$log_cost + view$log_lambda, log_cost_range[1], log_cost_range[2]
  ))
  beyond <- if (!is.null(view$bound)) {
    log_improvement(forecast, view$bound, gradient)
  }
  lost <- exp(beyond$value %||% -Inf)
  score <- .Call(ffi_index, forecast$mean, forecast$sd, price + lost, gradient)
  if (gradient && !is.null(beyond)) {
    score$d_mean <- score$d_mean + score$d_cost * lost * beyond$d_mean
    score$d_sd <- score$d_sd + score$d_cost * lost * beyond$d_sd
  }
  with_gradient(score, forecast, score$d_cost * price)
}

# The log of the expected improvement, over a power of the cost.
score_improvement <- function(forecast, view, gradient, power) {
  score <- log_improvement(forecast, view$target, gradient)
  if (!is.null(view$bound)) {
    beyond <- log_improvement(forecast, view$bound, gradient)
    lost <- pmin.int(exp(beyond$value - score$value), 1, na.rm = TRUE)
    score$value <- score$value + log1p(-lost)
    for (slope in if (gradient) c("d_mean", "d_sd")) {
      score[[slope]] <- (score[[slope]] - lost * beyond[[slope]]) / (1 - lost)
    }
  }
  score$value <- score$value -
    power * pmax.int(forecast$log_cost, log_cost_range[1])
  with_gradient(score, forecast, -power)
}

# Blind to cost, but a try that fails improves nothing.
#' @export
acq_score.gi_acq_ei <- function(rule, forecast, view, gradient = FALSE) {
  forecast$log_cost <- -(forecast$success$log %||% 0)
  forecast$d_log_cost <- -(forecast$success$d_log %||% 0)
  score_improvement(forecast, view, gradient, 1)
}

#' @export
acq_score.gi_acq_eipc <- function(rule, forecast, view, gradient = FALSE) {
  score_improvement(forecast, view, gradient, 1)
}

#' @export
acq_score.gi_acq_cooled_eipc <- function(rule, forecast, view,
                                         gradient = FALSE) {
  ledger <- view$state$ledger
  initial <- sum(ledger$cost[ledger$phase == "initial"], na.rm = TRUE)
  power <- view$left / (view$state$terms$budget - initial)
  power <- clamp(min(power, 1, na.rm = TRUE), 0, 1)
  score_improvement(forecast, view, gradient, power)
}

#' @export
acq_score.gi_acq_lcb <- function(rule, forecast, view, gradient = FALSE) {
  width <- sqrt(rule$beta %||% confidence_beta(view))
  list(
    value = forecast$mean + width * forecast$spread,
    gradient = if (gradient) forecast$d_mean + width * forecast$d_spread
  )
}

# Srinivas et al. (2010) with delta = 0.1, scaled by a fifth as is usual.
confidence_beta <- function(view) {
  0.4 * log(length(view$domain$inputs) * (view$steps + 1)^2 * pi^2 / 0.6)
}

#' @export
acq_score.gi_acq_thompson <- function(rule, forecast, view, gradient = FALSE) {
  drawn <- path_values(rule$path, forecast$unit, gradient)
  list(value = drawn$value[, 1], gradient = drawn$gradient)
}

#' @export
acq_score.gi_acq_custom <- function(rule, forecast, view, gradient = FALSE) {
  points <- new_frame(c(
    problem_present(view$state, forecast$ids()),
    forecast_columns(view, forecast)
  ))
  score <- with_random_key(view$key, call_user(
    "acquisition", rule$fn(points, view_status(view))
  ))
  check_one_per_row(score, is.numeric, nrow(points), "acquisition", "number")
  if (anyNA(score)) {
    abort("callback", "The {.arg acquisition} function returned {.code NA}.")
  }
  list(value = as.double(score))
}
