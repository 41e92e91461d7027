# Keeps a study from paying again for what it has, or is about to have. Two
# points are near if they are so in every input, in unit terms.

# Without the points near a closed one. Polishing is let through: the model must
# expect a gain that pays, and the bench must be able to tell the two apart.
without_repeats <- function(view, points) {
  if (!view$robust || view$domain$is_table) {
    return(points)
  }
  closed <- view$busy$unit[view$busy$key %in% view$closed, , drop = FALSE]
  bench <- bench_reach(view$state)
  reach <- pmax.int(bench, repeat_reach(view, nrow(closed)))
  near <- which(is_near(points$unit, closed, reach))
  if (length(near) > 0 && !is.null(view$model)) {
    some <- take_points(points, near)
    gain <- model_law(view$model, some$unit, some$ids)$mean - view$target
    price <- view$state$terms$lambda * view$mean_cost / view$scale$unit
    least <- max(near_repeat$gain, price, na.rm = TRUE)
    near <- near[gain <= least | is_near(some$unit, closed, bench)]
  }
  if (length(near) > 0) take_points(points, -near) else points
}

# It shrinks as points accumulate, so that room is always left.
repeat_reach <- function(view, count) {
  if (view$domain$is_finite) {
    return(0)
  }
  ranged <- sum(view$domain$types != "choice")
  min(near_repeat$reach, near_repeat$room / count^(1 / max(ranged, 1)))
}

# The points that were `asked` for and those `run` instead; NULL if none differ.
moved_points <- function(state) {
  if (length(state$moved) == 0) {
    return(NULL)
  }
  domain <- study_domain(state)
  trial <- unlist(field_of(state$moved, "trial"))
  asked <- as_points(domain, stack_columns(field_of(state$moved, "ids")))
  run <- as_points(domain, trial_ids(state, trial))
  differ <- asked$key != run$key
  list(asked = take_points(asked, differ), run = take_points(run, differ))
}

# How far a suggestion must be from a result, by input, not to be rounded to it.
# A single edit among many results does not count, and nor do large ones: no
# step is wider than the gap between two settings that were run.
bench_reach <- function(state) {
  cached(state$cache, "bench", state$revision, {
    moved <- moved_points(state)
    count <- length(moved$run$key)
    unmoved <- double(max(sum(!is.na(state$ledger$finished)) - count, 0))
    inputs <- study_domain(state)$inputs
    vapply(seq_along(inputs), function(k) {
      if (count < bench_rounding$moves || is_categorical(inputs[[k]])) {
        return(0)
      }
      run <- moved$run$unit[, k]
      moves <- c(abs(moved$asked$unit[, k] - run), unmoved)
      usual <- stats::quantile(moves, bench_rounding$quantile, type = 1)
      gaps <- diff(sort(unique(signif(run))))
      min(bench_rounding$of_move * usual, bench_rounding$of_gap * gaps)
    }, 0)
  })
}

# By row of `unit`. Few pairs outlast the first input or two.
is_near <- function(unit, others, reach) {
  near <- logical(nrow(unit))
  if (nrow(others) == 0 || all(reach == 0)) {
    return(near)
  }
  first <- which.max(reach > 0)
  sorted <- order(others[, first])
  along <- others[sorted, first]
  from <- findInterval(unit[, first] - reach[first], along, left.open = TRUE)
  count <- findInterval(unit[, first] + reach[first], along) - from
  row <- rep.int(seq_along(near), count)
  other <- sorted[sequence(count, from + 1L)]
  for (k in seq_along(reach)[-first]) {
    kept <- abs(unit[row, k] - others[other, k]) <= reach[k]
    row <- row[kept]
    other <- other[kept]
  }
  replace(near, row, TRUE)
}
