# Who pays for a change of set-up. A `visit` is the change and the tries that
# would follow it, and its first try bears only a `share` of the change: so much
# that its gain per cost is the whole visit's. It then pays just when the visit
# does, whatever lambda is.

# The `unit` of a point in each of the pool's most promising new setups, and its
# `share`. NULL if nothing in the pool needs a change.
plan_visits <- function(view, pool) {
  if (is.null(view$route)) {
    return(NULL)
  }
  points <- take_points(pool, TRUE)
  tries <- visit_tries(view, points, pool$cost)
  ranked <- order(tries$log_cost - tries$log_gain)
  ranked <- ranked[tries$change[ranked] > 0]
  setups <- setup_of(view$state, points$ids)
  firsts <- share <- NULL
  while (length(ranked) > 0 && length(firsts) < visit_size$setups) {
    first <- ranked[1]
    setup <- take_rows(setups, first)
    there <- Reduce(`&`, Map(`%in%`, take_rows(setups, ranked), setup))
    mates <- take_points(points, ranked[there])
    if (!view$domain$is_finite) {
      sample <- first_of(seq_along(points$key), visit_size$sample)
      moved <- set_up_as(view, take_points(points, sample), setup)
      mates <- join_points(mates, moved)
    }
    share <- c(share, visit_share(view, mates))
    firsts <- c(firsts, first)
    ranked <- ranked[!there]
  }
  if (length(firsts) > 0) {
    list(unit = points$unit[firsts, , drop = FALSE], share = share)
  }
}

# The options, with every try bearing all of its change.
without_visits <- function(options) {
  options$visits <- NULL
  options$forecast <- forecast_pool(options, options$pool)
  options
}

# Each point's forecast as one try, with its `change`, and the `log_gain` that
# it would bring if it counts.
visit_tries <- function(view, points, cost = NULL) {
  price <- if (!is.null(cost)) list(cost = cost)
  tries <- forecast_points(view, points$unit, points$ids, price = price)
  gain <- .Call(ffi_log_ei, tries$mean, tries$sd, view$target, FALSE)$value
  c(tries, list(log_gain = gain, change = change_cost(view, points$ids)))
}

# For `points` in one setup. The visit is filled as a batch is: each try must
# beat the expected best of those before it, with the doubt that they leave. It
# ends when one more would lower its gain per cost, or pass the budget.
visit_share <- function(view, points) {
  tries <- visit_tries(view, points)
  change <- tries$change[1]
  rows <- order(tries$log_cost - tries$log_gain)
  rows <- first_of(rows, visit_size$points)
  points <- take_points(points, rows)
  own <- tries$cost[rows] - tries$change[rows]
  mean <- tries$mean[rows]
  sd <- tries$sd[rows]
  log_chance <- rep_len(tries$success$log, length(tries$mean))[rows]
  alone <- tries$log_gain[rows] + log_chance
  # Costs are unknown if gi_open() was not given their function.
  if (!is.finite(max(alone)) || anyNA(own)) {
    return(1)
  }
  model <- view$model
  covariance <- model_covariance(model, points$unit, points$ids) +
    diag(model$roughness + least_nugget, length(rows))
  doubt <- diag(covariance)
  noise <- if (view$noisy) model$scatter else 0
  # Gains are relative to the best, as they may be too small for a double.
  unit <- max(alone)
  gained <- 0
  paid <- change
  open <- own + paid <= view$left
  for (step in seq_len(visit_size$tries)) {
    left <- sd * sqrt(pmax.int(diag(covariance), 0) / doubt)
    bar <- view$target + gained * exp(unit)
    gain <- .Call(ffi_log_ei, mean, left, bar, FALSE)$value
    gain <- exp(gain + log_chance - unit) * open
    best <- which.max((gained + gain) / (paid + own))
    if (gain[best] * paid <= gained * own[best]) {
      break
    }
    gained <- gained + gain[best]
    paid <- paid + own[best]
    open <- replace(open, best, FALSE) & own + paid <= view$left
    covariance <- covariance - tcrossprod(covariance[, best]) /
      max(covariance[best, best] + noise, least_nugget)
  }
  if (gained == 0) {
    return(1)
  }
  clamp(max(exp(alone - unit) * paid / gained - own) / change, 0, 1)
}

# The share of its change that each point bears: that of the visit to its setup,
# or between a space's numbers, of the nearest. Without one it bears it all.
borne_share <- function(view, unit) {
  visits <- view$visits
  inputs <- view$domain$inputs
  columns <- match(names(view$state$terms$change), names(inputs))
  share <- rep(1, nrow(unit))
  # Different levels are at least this far apart.
  nearest <- share * if (view$domain$is_finite) .Machine$double.xmin else 1
  for (k in seq_along(visits$share)) {
    gap <- drop(squared_gaps(view, unit, t(visits$unit[k, ]), columns))
    share[gap < nearest] <- visits$share[k]
    nearest <- pmin.int(nearest, gap)
  }
  share
}

# The `price` of some points, with its `log`, the log of what the index charges
# for a try, and any `d_log`. A `price` that is given includes the changes.
charged_price <- function(view, unit, ids, gradient, price) {
  change <- change_cost(view, ids)
  if (is.null(price)) {
    price <- price_points(view$state, unit, ids, gradient)
    price$cost <- price$cost + change
  }
  own <- pmax.int(price$cost - change, 0)
  own[is.na(own)] <- 1
  price$log <- log(own) + log(charged_share(view, unit))
  if (any(change > 0)) {
    own <- exp(price$log)
    charged <- own + change * borne_share(view, unit)
    price$log <- log(charged)
    price$d_log <- (price$d_log %||% 0) * ifelse(own > 0, own / charged, 0)
  }
  price
}

# The price jumps where a kept input moves, so a climb must leave it be.
holding_still <- function(view, forecast) {
  if (is.null(view$route) || is.null(forecast$d_mean)) {
    return(forecast)
  }
  setup <- setup_of(view$state, forecast$ids())
  columns <- match(names(setup), names(view$domain$inputs))
  free <- 1 + 0 * forecast$d_mean
  for (stop in route_stops(view)) {
    moves <- change_parts(view$state, take_rows(view$route$setups, stop), setup)
    free[, columns] <- free[, columns] * (moves > 0)
  }
  slopes <- c("d_mean", "d_sd", "d_spread", "d_log_cost")
  replace(forecast, slopes, lapply(forecast[slopes], `*`, free))
}

# For a game: a function from the row of a `forecast` that was tried last to the
# `price` and `cost` of them all, and of the leader. Later visits are taken to
# be like the best one now.
prices_after <- function(options, forecast) {
  if (is.null(options$route)) {
    return(NULL)
  }
  ids <- forecast$ids()
  setups <- setup_of(options$state, ids)
  change <- change_cost(options, ids)
  own <- forecast$cost - change
  log_rate <- options$top$log_lambda - forecast$success$log
  charged <- own * charged_share(options, forecast$unit)
  share <- min(options$visits$share, 1)
  function(row) {
    change <- change_between(options$state, take_rows(setups, row), setups)
    list(
      price = exp(c(log(charged + share * change) + log_rate, 600)),
      cost = c(own + change, Inf)
    )
  }
}
