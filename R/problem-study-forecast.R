# What trying a study's points would reveal and cost.

# `ids` is evaluated only if a user's function needs it.
forecast_points <- function(view, unit, ids, gradient = FALSE, price = NULL) {
  price <- price %||% price_points(view$state, unit, ids, gradient)
  forecast <- forecast_outcome(view, unit, ids, gradient)
  forecast$cost <- price$cost
  forecast$log_cost <- log(price$cost)
  # An unknown cost is the same unknown everywhere.
  forecast$log_cost[is.na(price$cost)] <- 0
  forecast$d_log_cost <- price$d_log %||% 0
  if (!is.null(view$risk)) {
    chance <- forecast$success <- success_chance(view$risk, unit, gradient)
    forecast$log_cost <- forecast$log_cost - chance$log
    forecast$d_log_cost <- forecast$d_log_cost - (chance$d_log %||% 0)
  }
  forecast$unit <- unit
  forecast$ids <- function() ids
  forecast
}

forecast_outcome <- function(view, unit, ids, gradient) {
  law <- model_law(view$model, unit, ids, gradient)
  spread <- sqrt(law$variance + .subset2(view$model, "roughness"))
  forecast <- list(mean = law$mean, sd = spread, spread = spread)
  forecast$d_mean <- law$d_mean
  forecast$d_spread <- law$d_variance * (0.5 / pmax.int(spread, 1e-150))
  if (!view$noisy) {
    forecast$d_sd <- forecast$d_spread
    return(forecast)
  }
  # One reading at x moves mean(x) - mean(leader) by this sd. The posterior sd
  # would go on promising gains that no single reading can deliver.
  lever <- law$variance - (law$shared %||% 0)
  forecast$sd <- abs(lever) / sqrt(law$reading)
  if (gradient) {
    d_lever <- law$d_variance - (law$d_shared %||% 0)
    forecast$d_sd <- d_lever * (sign(lever) / sqrt(law$reading)) -
      law$d_variance * (0.5 * forecast$sd / law$reading)
  }
  forecast
}

forecast_pool <- function(view, pool) {
  price <- pool["cost"]
  forecast_points(view, pool$unit, take_points(pool, TRUE)$ids, price = price)
}

#' @export
options_forecast.study_problem <- function(options, points = NULL) {
  if (is.null(points)) {
    return(options$forecast)
  }
  forecast_points(options, points$unit, points$ids)
}

#' @export
options_draws.study_problem <- function(options, n, key) {
  paths <- model_paths(options$model, n, key)
  function(forecast, gradient) paths(forecast$unit, forecast$ids(), gradient)
}

# A continuous space's pool lists its uniform sample first.
#' @export
options_random.study_problem <- function(options, uniform) {
  pool <- options$pool
  row <- max(options$domain$is_finite * ceiling(uniform * length(pool$key)), 1)
  list(point = take_points(pool, row), cost = pool$cost[row])
}

#' @export
options_field.study_problem <- function(options) {
  forecast <- options$forecast
  hope <- forecast$mean + prb_draws$hope * forecast$spread
  rows <- utils::head(order(-hope), prb_draws$points)
  points <- Reduce(join_points, list(
    modelled_points(options), options$top$found$point,
    take_points(options$pool, rows[hope[rows] > options$target])
  ))
  list(unit = points$unit, ids = function() points$ids, leader = options$leader)
}

# The same options as a `model` of finished trials sees them, noise aside.
#' @export
options_in_hindsight.study_problem <- function(options, share, model = NULL) {
  tried <- study_evidence(options$state)$successes
  size <- max(ceiling(share * length(tried$key)), least_refitted)
  model <- model %||% model_of_best(outcome_model(options$state), size)
  options[c("model", "scale", "noisy")] <- list(model, model$scale, FALSE)
  options$forecast <- forecast_pool(options, options$pool)
  tried <- take_points(tried, model[["rows"]] %||% TRUE)
  law <- model_law(model, tried$unit, tried$ids)
  options$held <- list(mean = law$mean, spread = sqrt(law$variance))
  options
}

# The leader comes last, as a point that is never tried again.
#' @export
options_game.study_problem <- function(options) {
  found <- options$top$found
  rows <- utils::head(order(-found$scores), game_size$points)
  points <- join_points(found$point, take_points(options$pool, rows))
  points <- take_points(points, !duplicated(points$key))
  forecast <- forecast_points(options, points$unit, points$ids)
  leader <- take_points(modelled_points(options), options$leader %||% 1)
  points <- join_points(points, leader)
  model <- options$model
  structure(class = "joint_game", list(
    mean = c(forecast$mean, options$target),
    covariance = model_covariance(model, points$unit, points$ids) +
      diag(c(rep(model$roughness, length(forecast$mean)), 0)),
    price = exp(c(forecast$log_cost + options$top$log_lambda, 600)),
    cost = c(forecast$cost, Inf),
    noise = if (options$noisy) model$scatter else least_nugget
  ))
}
