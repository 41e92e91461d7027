# What a try at each of some points would bring and cost. A `forecast` holds
#   mean, sd  standardized; `sd` is how far the try could move the comparison
#   spread    the posterior sd of the outcome
#   cost      the expected cost
#   log_cost  the log of that cost per success
#   success   the `log` of the chance of success; NULL before any failure
# and, if asked for, their gradients, such as `d_mean`.
# `ids` is evaluated only if a user's function needs it.

forecast_points <- function(view, unit, ids, gradient = FALSE,
                            price = price_points(view, unit, ids, gradient)) {
  forecast <- forecast_outcome(view, unit, gradient)
  forecast$cost <- price$cost
  forecast$log_cost <- log(price$cost)
  # An unknown cost is the same unknown everywhere.
  forecast$log_cost[is.na(price$cost)] <- 0
  forecast$d_log_cost <- price$d_log %||% 0
  if (!is.null(view$belief$risk)) {
    chance <- forecast_success(view$belief$risk$gp, unit, gradient)
    forecast$success <- chance
    forecast$log_cost <- forecast$log_cost - chance$log
    forecast$d_log_cost <- forecast$d_log_cost - (chance$d_log %||% 0)
  }
  forecast$unit <- unit
  forecast$ids <- function() ids
  forecast
}

forecast_outcome <- function(view, unit, gradient) {
  outcome <- view$belief$outcome
  found <- gp_predict(view$gp, unit, gradient, view$probe)
  spread <- sqrt(found$variance + outcome$roughness)
  forecast <- list(mean = found$mean, sd = spread, spread = spread)
  forecast$d_mean <- found$d_mean
  forecast$d_spread <- found$d_variance * (0.5 / pmax.int(spread, 1e-150))
  if (!view$noisy) {
    forecast$d_sd <- forecast$d_spread
    return(forecast)
  }
  # One reading at x moves mean(x) - mean(leader) by this sd. The posterior sd
  # would go on promising gains that no single reading can deliver.
  reading <- found$variance + outcome$reading + view$gp$nugget
  lever <- found$variance - (found$probe %||% 0)
  forecast$sd <- abs(lever) / sqrt(reading)
  if (gradient) {
    d_lever <- found$d_variance - (found$d_probe %||% 0)
    forecast$d_sd <- d_lever * (sign(lever) / sqrt(reading)) -
      found$d_variance * (0.5 * forecast$sd / reading)
  }
  forecast
}

# The chance that a new label, +1 or -1, is predicted above zero.
forecast_success <- function(gp, unit, gradient) {
  found <- gp_predict(gp, unit, gradient)
  variance <- found$variance + gp$nugget
  z <- found$mean / sqrt(variance)
  chance <- list(log = stats::pnorm(z, log.p = TRUE))
  if (gradient) {
    d_z <- found$d_mean / sqrt(variance) -
      found$d_variance * (0.5 * z / variance)
    chance$d_log <- d_z * exp(stats::dnorm(z, log = TRUE) - chance$log)
  }
  chance
}

# A list of each point's expected `cost` and, where it varies smoothly and is
# asked for, `d_log`, the gradient of its log.
price_points <- function(view, unit, ids, gradient = FALSE) {
  cost <- view$state$terms$cost
  if (is.function(cost)) {
    price <- list(
      cost = call_cost_function(cost, show_ids(view$domain$inputs, ids))
    )
    price$d_log <- if (gradient) cost_slopes(view, unit, price$cost)
    return(price)
  }
  if (is_learned(cost)) {
    return(learned_price(view$belief$cost, unit, gradient))
  }
  list(
    cost = if (length(cost) == 1) rep(cost, nrow(unit)) else cost[ids[[".row"]]]
  )
}

# The mean of a log-normal, with the scatter of repeated timings included.
learned_price <- function(model, unit, gradient) {
  if (is.null(model$gp)) {
    return(list(cost = rep(model$constant, nrow(unit))))
  }
  found <- gp_predict(model$gp, unit, gradient)
  half <- 0.5 * model$scale^2
  log_cost <- model$center + model$scale * found$mean +
    half * (found$variance + model$gp$nugget)
  list(
    cost = exp(pmin.int(log_cost, log_cost_range[2])),
    d_log = if (gradient) model$scale * found$d_mean + half * found$d_variance
  )
}

# Finite differences in the real inputs, all in one call, and only ever at
# points that are allowed.
cost_slopes <- function(view, unit, cost) {
  inputs <- view$domain$inputs
  real <- which(vapply(inputs, `[[`, "", "type") == "real")
  row <- rep(seq_len(nrow(unit)), length(real))
  column <- rep(real, each = nrow(unit))
  step <- ifelse(unit[cbind(row, column)] > 0.5, -1e-7, 1e-7)
  moved <- unit[row, , drop = FALSE]
  cells <- cbind(seq_along(row), column)
  moved[cells] <- moved[cells] + step
  ids <- decode(inputs, moved)
  usable <- if (is.null(view$domain$constraint)) {
    seq_along(row)
  } else {
    which(is_allowed(view$domain, ids))
  }
  nearby <- price_points(view, NULL, take_rows(ids, usable))$cost
  slope <- log(nearby / cost[row[usable]]) / step[usable]
  slopes <- 0 * unit
  slopes[cbind(row, column)[usable, , drop = FALSE]] <-
    replace(slope, !is.finite(slope), 0)
  slopes
}

# The costs of a finite domain's points, found once for each set of terms.
finite_price <- function(view) {
  state <- view$state
  domain <- view$domain
  if (!is.function(state$terms$cost)) {
    return(price_points(view, domain$unit, domain$ids))
  }
  cached(state$cache, "price", list(state$terms$cost, state$amendments), {
    cost <- rep(NA_real_, length(domain$key))
    ids <- take_rows(domain$ids, domain$allowed)
    cost[domain$allowed] <- price_points(view, NULL, ids)$cost
    list(cost = cost)
  })
}

#' @export
problem_cost.study_problem <- function(state, ids) {
  view <- list(
    state = state, domain = study_domain(state), belief = study_belief(state)
  )
  price_points(view, encode(view$domain$inputs, ids), ids)$cost
}

# A forecast in the user's units.
forecast_columns <- function(view, forecast) {
  index <- if (!is.null(view$log_lambda)) {
    user_value(view, acq_score(acq_pbgi(), forecast, view)$value)
  }
  list(
    .mean = user_value(view, forecast$mean),
    .sd = view$belief$outcome$scale * forecast$spread,
    .cost = forecast$cost,
    .index = index %||% rep(NA_real_, length(forecast$mean))
  )
}
