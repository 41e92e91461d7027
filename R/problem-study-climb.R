# Finds the point of a study that a scorer rates highest. A `front` is the best
# points so far, with their `score` and `cost`.

# Returns the best `point`, with its `score` and `cost`, the pool's `scores`,
# and any `spare` points. `lead` is such a result from another scorer: worth
# starting from, or if `polish`, known to be on the right hill.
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
  spare <- if (polish) lead$spare else options$spare
  if (is_climbed(options, scorer, polish)) {
    rows <- start_rows(options, pool$unit, score)
    front <- take_points(pool, rows)
    front[c("score", "cost")] <- list(score[rows], pool$cost[rows])
    if (!polish && !is.null(lead)) {
      front <- merge_front(options, scorer, front, lead$point$unit)
    }
    front <- refine(options, scorer, front)
    spare <- if (!polish) spare_points(options, front, score)
  }
  c(best_of(front), list(scores = score, spare = spare))
}

is_climbed <- function(options, scorer, polish) {
  # Then the top index decides nothing: the pick is a bold one.
  moot <- isTRUE(options$none_pays) && scorer$ranks_by_index &&
    is_crowded(options)
  !options$domain$is_finite && !moot &&
    switch(options$effort, thorough = TRUE, spare = FALSE, !polish)
}

# The best points, each a fair share of a lengthscale from all better ones, so
# that they climb different hills.
start_rows <- function(view, unit, score) {
  ranked <- first_of(order(-score), climb_starts$ranked)
  reach <- pmin.int(view$model$lengthscale, 1)
  scaled <- t(unit[ranked, , drop = FALSE]) / reach
  climbs <- study_searches[[view$effort]]$climbs
  ranked[.Call(ffi_apart, scaled, climb_starts$apart, climbs)]
}

refine <- function(view, scorer, front) {
  domain <- view$domain
  continuous <- domain$steps == 0
  smooth <- scorer$smooth && view$model$smooth
  # Steps are ignored at first, and then held while the rest is polished.
  relaxed <- domain$types == "real" |
    seq_along(continuous) %in% block_columns(domain$blocks)
  if (smooth && any(relaxed & !continuous)) {
    front <- climb(view, scorer, front, relaxed)
  }
  climbs <- smooth && any(continuous)
  if (climbs) {
    front <- climb(view, scorer, front, continuous)
  }
  for (round in seq_len(any(!continuous) * discrete_search$rounds)) {
    before <- max(front$score)
    moves <- discrete_moves(view, front, round)
    front <- merge_front(view, scorer, front, moves)
    if (max(front$score) <= before) {
      break
    }
    if (climbs && round %% 2 == 1) {
      front <- climb(view, scorer, front, continuous)
    }
  }
  # Gradients cannot slide along a function's edge or that of the budget.
  hemmed_in <- view$pool$cut || !is.null(domain$constraint)
  if (hemmed_in || !smooth) shake(view, scorer, front) else front
}

shake <- function(view, scorer, front) {
  for (round in seq_len(random_search$rounds)) {
    sizes <- c(0.1, 1) * random_search$shrink^round
    steps <- jostle(view, front$unit, random_search$points, sizes, 10 + round)
    front <- merge_front(view, scorer, front, steps)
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

# Follows the gradient in the `moving` inputs that apply, holding the others.
climb <- function(view, scorer, front, moving) {
  domain <- view$domain
  moving[lengths(domain$pins) > 0] <- FALSE
  lower <- upper <- front$unit
  for (k in which(moving)) {
    applies <- !is.na(front$ids[[k]])
    lower[applies, k] <- 0
    upper[applies, k] <- 1
  }
  score <- function(unit) score_with_gradient(view, scorer, unit)
  search <- if (any(moving[block_columns(domain$blocks)])) {
    function(...) slide(..., domain = domain, moving = moving)
  } else {
    function(...) maximize(..., scale = climb_scale(view))$x
  }
  peaks <- search(
    score, front$unit, lower, upper,
    tolerance = climb_tolerance[[2 - scorer$ranks_by_index]],
    evaluations = study_searches[[view$effort]]$evaluations
  )
  merge_front(view, scorer, front, peaks)
}

# In lengthscales a hill is nearly round, and a few steps reach its top. Powers
# of two keep the bounds exact.
climb_scale <- function(view) {
  if (view$effort != "thorough") {
    2^ceiling(log2(pmin.int(view$model$lengthscale, 2)))
  }
}

# The climb along linear constraints, which are flat in shares.
slide <- function(score, starts, lower, upper, domain, moving, ...) {
  bends <- block_bends(domain$blocks, domain$inputs)
  ends <- lapply(list(starts, lower, upper), unit_to_shares, bends)
  score_shares <- function(shares) {
    unit <- shares_to_unit(shares, bends)
    found <- score(unit)
    for (k in which(bends > 0)) {
      found$gradient[, k] <- found$gradient[, k] * expm1(bends[k]) /
        (bends[k] * exp(bends[k] * unit[, k]))
    }
    found$gradient[, !moving] <- 0
    found
  }
  project <- function(shares, rows) {
    inside <- shares
    inside[] <- clamp(shares, ends[[2]][rows, ], ends[[3]][rows, ])
    for (block in domain$blocks) {
      columns <- block$columns
      inside[, columns] <- polytope_near(
        without_steps(block$polytope), shares[, columns, drop = FALSE],
        ends[[1]][rows, columns, drop = FALSE],
        held = !moving[columns]
      )
    }
    inside
  }
  peaks <- maximize_within(score_shares, ends[[1]], project, ...)
  shares_to_unit(peaks$x, bends)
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
  rows <- is_allowed(domain, nearest_ids(domain, unit), snapped = TRUE)
  if (any(rows)) {
    score <- score_at(unit[rows, , drop = FALSE])
    answer$value[rows] <- score$value
    answer$gradient[rows, ] <- score$gradient
  }
  answer
}

# The front's best points, each with one discrete input changed: to another
# level, or by a power of two of its steps.
discrete_moves <- function(view, front, round) {
  inputs <- view$domain$inputs
  rows <- first_of(order(-front$score), discrete_search$from)
  free <- setdiff(seq_along(inputs), which(lengths(view$domain$pins) > 0))
  moves <- lapply(free, function(k) {
    input <- inputs[[k]]
    from <- rows[!is.na(front$ids[[k]][rows])]
    if (input_step(input) == 0 || length(from) == 0) {
      return(NULL)
    }
    value <- if (input$type == "choice") {
      levels <- offered_levels(input)
      levels <- levels[random_order(length(levels), c(view$key, 3, k))]
      rep(first_of(levels, discrete_search$levels), each = length(from))
    } else {
      jumps <- input_step(input) * 2^(0:floor(log2(input_size(input) - 1)))
      outer(front$ids[[k]][from], c(-jumps, jumps), `+`)
    }
    unit <- front$unit[rep_len(from, length(value)), , drop = FALSE]
    unit[, k] <- encode(inputs[k], list(snap(input, c(value))))
    unit
  })
  best <- front$unit[rows, , drop = FALSE]
  traded <- lapply(view$domain$blocks, trades, view, best, round)
  do.call(rbind, c(list(best[0, , drop = FALSE]), moves, traded))
}

# Rows of `unit` with one input of the block up and another down, by the coarser
# of their steps, so that a constraint's sum stays as it is.
trades <- function(block, view, unit, round) {
  polytope <- block$polytope
  weights <- polytope$weights
  if (polytope$stepped == 0) {
    return(NULL)
  }
  row <- 1 + (round - 1) %% nrow(weights)
  parts <- which(weights[row, ] != 0)
  pairs <- expand.grid(up = parts, down = parts, from = seq_len(nrow(unit)))
  each <- abs(weights[row, ]) * polytope$step
  amount <- pmax.int(each[pairs$up], each[pairs$down])
  bends <- block_bends(list(block), view$domain$inputs)
  shares <- unit_to_shares(unit, bends)
  columns <- cbind(block$columns[pairs$up], block$columns[pairs$down])
  moved <- matrix(shares[cbind(pairs$from, c(columns))], ncol = 2) +
    amount / cbind(weights[row, pairs$up], -weights[row, pairs$down])
  inside <- rowSums(abs(moved - 0.5) > 0.5 + input_rounding$arithmetic) == 0
  kept <- which(inside & amount > 0 & pairs$up != pairs$down)
  kept <- kept[random_order(length(kept), c(view$key, 6, round))]
  kept <- first_of(kept, discrete_search$trades)
  shares <- shares[pairs$from[kept], , drop = FALSE]
  cells <- cbind(seq_along(kept), c(columns[kept, ]))
  shares[cells] <- clamp(moved[kept, ], 0, 1)
  shares_to_unit(shares, bends)
}

best_of <- function(scored) {
  top <- which(scored$score == max(scored$score))
  top <- top[order(scored$cost[top])[1]]
  list(
    point = take_points(scored, top), score = scored$score[top],
    cost = scored$cost[top]
  )
}
