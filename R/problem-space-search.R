# Finds the point that an acquisition rule scores highest. A `pool` is a set of
# points that could be suggested now, with their `cost`; or, if there is none, a
# list of the `reason`. A finite domain's pool is all its open points. Any other
# starts from a random sample, which search_points() then refines.

start_count <- 12

open_pool <- function(view) {
  domain <- view$domain
  if (domain$is_finite) {
    closed <- if (domain$is_table) {
      view$closed[view$closed > 0]
    } else {
      domain$key %in% view$closed
    }
    open <- which(replace(domain$allowed, closed, FALSE))
    return(affordable(view, domain, open, finite_price(view)$cost[open]))
  }
  size <- min(400 + 150 * length(domain$inputs), 2500)
  inside <- sample_domain(domain, size, c(view$key, 1))
  near <- jostle(view, view$anchors, 250, c(1e-4, 0.3), 2)
  keep_open(view, join_points(
    inside, allowed_near(view, rbind(near, on_edges(view, inside$unit)))
  ))
}

# Uncertainty peaks on the faces and corners, which a sample never hits.
on_edges <- function(view, unit) {
  unit <- utils::head(unit, 150)
  ranged <- !vapply(view$domain$inputs, is_categorical, NA)
  unit[, ranged] <- 2 * unit[, ranged] - 0.5
  unit
}

keep_open <- function(view, points) {
  open <- which(!points$key %in% view$closed & !duplicated(points$key))
  kept <- take_points(points, open)
  affordable(view, points, open, price_points(view, kept$unit, kept$ids)$cost)
}

affordable <- function(view, points, open, cost) {
  if (length(open) == 0) {
    return(list(reason = "exhausted"))
  }
  fits <- fits_budget(view, cost)
  if (!any(fits)) {
    return(list(reason = "budget"))
  }
  cut <- !all(fits)
  if (cut) {
    open <- open[fits]
    cost <- cost[fits]
  }
  is_table <- isTRUE(points$is_table)
  c(
    take_points(points, open, ids = !is_table),
    list(table = if (is_table) points$ids, cost = cost, cut = cut)
  )
}

# A cost not yet known fits while anything more than rounding is left.
fits_budget <- function(view, cost) {
  fits <- cost <= view$left
  if (anyNA(fits)) {
    fits[is.na(fits)] <- is.infinite(view$left) ||
      view$left > 2e-9 * view$state$terms$budget
  }
  fits
}

allowed_near <- function(view, unit) {
  ids <- decode(view$domain$inputs, unit)
  as_points(view$domain, take_rows(ids, is_allowed(view$domain, ids)))
}

# `n` random steps from the rows of `unit`, of log-uniform size.
jostle <- function(view, unit, n, sizes, purpose) {
  if (nrow(unit) == 0) {
    return(unit)
  }
  inputs <- view$domain$inputs
  cells <- n * length(inputs)
  key <- c(view$key, purpose)
  size <- sizes[1] * (sizes[2] / sizes[1])^random_uniform(n, c(key, 1))
  # Half start from the first row, the best.
  from <- rep_len(rbind(1L, seq_len(nrow(unit))), n)
  moved <- unit[from, , drop = FALSE]
  step <- matrix(size * random_normal(cells, c(key, 2)), n)
  for (k in which(vapply(inputs, is_categorical, NA))) {
    level <- ceiling(
      random_uniform(n, c(key, 3, k)) * length(inputs[[k]]$levels)
    )
    step[, k] <- (level - moved[, k]) * (abs(step[, k]) > 0.1)
  }
  moved + step
}

with_forecast <- function(view, pool) {
  pool$forecast <- forecast_points(
    view, pool$unit, take_points(pool, TRUE)$ids,
    price = pool["cost"]
  )
  pool
}

# Returns a list of the best `point`, its `score` and its `cost`. `lead` is such
# a result from another rule, worth starting from.
search_points <- function(view, rule, pool, lead = NULL) {
  score <- acq_score(rule, pool$forecast, view)$value
  if (view$domain$is_finite) {
    return(best_of(c(pool, list(score = score))))
  }
  rows <- start_rows(view, pool$unit, score)
  front <- c(
    take_points(pool, rows),
    list(score = score[rows], cost = pool$cost[rows])
  )
  if (!is.null(lead)) {
    front <- merge_front(view, rule, front, lead$point$unit)
  }
  best_of(refine(view, rule, front, pool$cut))
}

# The same, where `lead` is known to be on the right hill.
polish_point <- function(view, rule, lead, budget_binds) {
  forecast <- forecast_points(view, lead$point$unit, lead$point$ids)
  score <- acq_score(rule, forecast, view)$value
  front <- c(lead$point, list(score = score, cost = lead$cost))
  if (!view$domain$is_finite) {
    front <- refine(view, rule, front, budget_binds)
  }
  best_of(front)
}

best_of <- function(scored) {
  top <- which(scored$score == max(scored$score))
  top <- top[order(scored$cost[top])[1]]
  list(
    point = take_points(scored, top), score = scored$score[top],
    cost = scored$cost[top]
  )
}

# The best points, each a fair share of a lengthscale from all better ones, so
# that they climb different hills.
start_rows <- function(view, unit, score) {
  ranked <- utils::head(order(score, decreasing = TRUE), 500)
  scaled <- t(unit[ranked, , drop = FALSE]) / pmin.int(view$gp$lengthscale, 1)
  free <- rep(TRUE, length(ranked))
  starts <- integer()
  while (any(free) && length(starts) < start_count - 1) {
    first <- which.max(free)
    starts <- c(starts, ranked[first])
    free <- free & colSums((scaled - scaled[, first])^2) > 0.25^2
  }
  starts
}

refine <- function(view, rule, front, budget_binds) {
  types <- vapply(view$domain$inputs, `[[`, "", "type")
  climbs <- acq_is_smooth(rule) && any(types == "real")
  if (climbs) {
    front <- climb(view, rule, front)
  }
  for (round in seq_len(if (any(types != "real")) 8 else 0)) {
    before <- max(front$score)
    front <- merge_front(view, rule, front, discrete_moves(view, front))
    if (max(front$score) <= before) {
      break
    }
    if (climbs && round %% 2 == 1) {
      front <- climb(view, rule, front)
    }
  }
  # Gradients cannot slide along a constraint or the edge of the budget.
  hemmed_in <- budget_binds || !is.null(view$domain$constraint)
  if (hemmed_in || !acq_is_smooth(rule)) {
    for (round in 1:5) {
      sizes <- c(0.1, 1) * 0.3^round
      steps <- jostle(view, front$unit, 100, sizes, 10 + round)
      front <- merge_front(view, rule, front, steps)
    }
  }
  front
}

# The best of a front and some more points, best first.
merge_front <- function(view, rule, front, unit) {
  more <- keep_open(view, allowed_near(view, unit))
  if (!is.null(more$reason)) {
    return(front)
  }
  forecast <- with_forecast(view, more)$forecast
  score <- c(front$score, acq_score(rule, forecast, view)$value)
  points <- join_points(front, more)
  rows <- order(score, decreasing = TRUE)
  rows <- utils::head(rows[!duplicated(points$key[rows])], start_count)
  c(
    take_points(points, rows),
    list(score = score[rows], cost = c(front$cost, more$cost)[rows])
  )
}

# Follows the gradient in the real inputs that apply, holding the others.
climb <- function(view, rule, front) {
  inputs <- view$domain$inputs
  lower <- upper <- front$unit
  for (k in which(vapply(inputs, `[[`, "", "type") == "real")) {
    applies <- !is.na(front$ids[[k]])
    lower[applies, k] <- 0
    upper[applies, k] <- 1
  }
  tolerance <- if (inherits(rule, "gi_acq_pbgi")) 1e-9 else 1e-4
  peaks <- maximize(
    function(unit) score_with_gradient(view, rule, unit),
    front$unit, lower, upper,
    tolerance = tolerance
  )
  merge_front(view, rule, front, peaks$x)
}

score_with_gradient <- function(view, rule, unit) {
  domain <- view$domain
  answer <- list(value = rep(-Inf, nrow(unit)), gradient = 0 * unit)
  rows <- seq_len(nrow(unit))
  if (!is.null(domain$constraint)) {
    rows <- which(is_allowed(domain, decode(domain$inputs, unit)))
    unit <- unit[rows, , drop = FALSE]
  }
  if (length(rows) > 0) {
    forecast <- forecast_points(view, unit, decode(domain$inputs, unit), TRUE)
    score <- acq_score(rule, forecast, view, gradient = TRUE)
    score$value[!fits_budget(view, forecast$cost)] <- -Inf
    answer$value[rows] <- score$value
    answer$gradient[rows, ] <- score$gradient
  }
  answer
}

# The front's best points, each with one discrete input changed: to another
# level, or by a power of two.
discrete_moves <- function(view, front) {
  inputs <- view$domain$inputs
  rows <- utils::head(order(front$score, decreasing = TRUE), 4)
  moves <- lapply(seq_along(inputs), function(k) {
    input <- inputs[[k]]
    from <- rows[!is.na(front$ids[[k]][rows])]
    if (input$type == "real" || length(from) == 0) {
      return(NULL)
    }
    value <- if (input$type == "integer") {
      jumps <- 2^(0:floor(log2(input$upper - input$lower)))
      outer(front$ids[[k]][from], c(-jumps, jumps), `+`)
    } else {
      levels <- random_order(length(input$levels), c(view$key, 3, k))
      rep(utils::head(levels, 100), each = length(from))
    }
    unit <- front$unit[rep_len(from, length(value)), , drop = FALSE]
    unit[, k] <- encode(inputs[k], list(snap(input, c(value))))
    unit
  })
  do.call(rbind, c(list(front$unit[0, , drop = FALSE]), moves))
}
