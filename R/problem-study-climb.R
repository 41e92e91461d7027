# Finds the point of a study that a scorer rates highest. A `front` is the best
# points so far, with their `score` and `cost`.

# Returns the best `point`, with its `score` and `cost`, and the pool's
# `scores`. `lead` is such a result from another scorer: worth starting from, or
# if `polish`, known to be on the right hill.
#' @export
options_best.study_problem <- function(options, scorer, lead = NULL,
                                       polish = FALSE, ...) {
  pool <- if (polish) c(lead$point, cost = lead$cost) else options$pool
  if (!is.null(scorer$uniform)) {
    # A continuous space's pool lists its uniform sample first.
    share <- options$domain$is_finite * random_uniform(1, scorer$uniform)
    row <- max(ceiling(share * length(pool$key)), 1)
    return(list(point = take_points(pool, row), cost = pool$cost[row]))
  }
  forecast <- if (polish) forecast_pool(options, pool) else options$forecast
  score <- scorer$score(forecast)$value
  front <- c(pool, list(score = score))
  if (!options$domain$is_finite) {
    rows <- start_rows(options, pool$unit, score)
    front <- take_points(pool, rows)
    front[c("score", "cost")] <- list(score[rows], pool$cost[rows])
    if (!polish && !is.null(lead)) {
      front <- merge_front(options, scorer, front, lead$point$unit)
    }
    front <- refine(options, scorer, front)
  }
  c(best_of(front), list(scores = score))
}

# The best points, each a fair share of a lengthscale from all better ones, so
# that they climb different hills.
start_rows <- function(view, unit, score) {
  ranked <- first_of(order(-score), climb_starts$ranked)
  reach <- pmin.int(view$model$lengthscale, 1)
  scaled <- t(unit[ranked, , drop = FALSE]) / reach
  free <- rep(TRUE, length(ranked))
  starts <- integer()
  while (any(free) && length(starts) < climb_starts$count - 1) {
    first <- which.max(free)
    starts <- c(starts, ranked[first])
    squares <- .colSums((scaled - scaled[, first])^2, ncol(unit), length(free))
    free <- free & squares > climb_starts$apart^2
  }
  starts
}

refine <- function(view, scorer, front) {
  types <- vapply(view$domain$inputs, `[[`, "", "type")
  smooth <- scorer$smooth && view$model$smooth
  climbs <- smooth && any(types == "real")
  if (climbs) {
    front <- climb(view, scorer, front)
  }
  for (round in seq_len(any(types != "real") * discrete_search$rounds)) {
    before <- max(front$score)
    front <- merge_front(view, scorer, front, discrete_moves(view, front))
    if (max(front$score) <= before) {
      break
    }
    if (climbs && round %% 2 == 1) {
      front <- climb(view, scorer, front)
    }
  }
  # Gradients cannot slide along a constraint or the edge of the budget.
  hemmed_in <- view$pool$cut || !is.null(view$domain$constraint)
  if (hemmed_in || !smooth) {
    for (round in seq_len(random_search$rounds)) {
      sizes <- c(0.1, 1) * random_search$shrink^round
      steps <- jostle(view, front$unit, random_search$points, sizes, 10 + round)
      front <- merge_front(view, scorer, front, steps)
    }
  }
  front
}

# The best of a front and some more points, best first.
merge_front <- function(view, scorer, front, unit) {
  more <- allowed_near(view, unit)
  more <- priced_pool(view, take_points(more, !more$key %in% view$closed))
  if (!is.null(more$reason)) {
    return(front)
  }
  score <- c(front$score, scorer$score(forecast_pool(view, more))$value)
  points <- join_points(front, more)
  rows <- order(score, decreasing = TRUE)
  rows <- first_of(rows[!duplicated(points$key[rows])], climb_starts$count)
  c(
    take_points(points, rows),
    list(score = score[rows], cost = c(front$cost, more$cost)[rows])
  )
}

# Follows the gradient in the real inputs that apply, holding the others.
climb <- function(view, scorer, front) {
  inputs <- view$domain$inputs
  lower <- upper <- front$unit
  for (k in which(vapply(inputs, `[[`, "", "type") == "real")) {
    applies <- !is.na(front$ids[[k]])
    lower[applies, k] <- 0
    upper[applies, k] <- 1
  }
  peaks <- maximize(
    function(unit) score_with_gradient(view, scorer, unit),
    front$unit, lower, upper,
    tolerance = scorer$tolerance
  )
  merge_front(view, scorer, front, peaks$x)
}

score_with_gradient <- function(view, scorer, unit) {
  domain <- view$domain
  score_at <- function(unit) {
    forecast <- forecast_points(view, unit, decode(domain$inputs, unit), TRUE)
    score <- scorer$score(forecast, TRUE)
    score$value[!fits_budget(view, forecast$cost)] <- -Inf
    score
  }
  if (is.null(domain$constraint)) {
    return(score_at(unit))
  }
  answer <- list(value = rep(-Inf, nrow(unit)), gradient = 0 * unit)
  rows <- is_allowed(domain, decode(domain$inputs, unit))
  if (any(rows)) {
    score <- score_at(unit[rows, , drop = FALSE])
    answer$value[rows] <- score$value
    answer$gradient[rows, ] <- score$gradient
  }
  answer
}

# The front's best points, each with one discrete input changed: to another
# level, or by a power of two.
discrete_moves <- function(view, front) {
  inputs <- view$domain$inputs
  rows <- first_of(order(-front$score), discrete_search$from)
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
      rep(first_of(levels, discrete_search$levels), each = length(from))
    }
    unit <- front$unit[rep_len(from, length(value)), , drop = FALSE]
    unit[, k] <- encode(inputs[k], list(snap(input, c(value))))
    unit
  })
  do.call(rbind, c(list(front$unit[0, , drop = FALSE]), moves))
}

best_of <- function(scored) {
  top <- which(scored$score == max(scored$score))
  top <- top[order(scored$cost[top])[1]]
  list(
    point = take_points(scored, top), score = scored$score[top],
    cost = scored$cost[top]
  )
}
