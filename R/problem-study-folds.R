# The multi-stage index of a study's point whose result comes fold by fold. Its
# lead over the best finished point is a Gaussian walk, with a step for each
# look, and it can win only after the last.

# `field` has, by point, its `ids`, the folds `done`, the `noise` variance of a
# score, and the `cost` of a fold. `plan` has the number of `folds`, and the
# `batch` of them in a look. Returns how far each index is above the value to
# beat, on the view's scale. Indices that cannot pass `bar` are given as -Inf,
# and so are those that cannot be the top one.
fold_margins <- function(view, field, plan, lambda, bar = -Inf) {
  points <- as_points(view$domain, field$ids)
  law <- model_law(view$model, points$unit, points$ids)
  lever <- abs(law$variance - (law$shared %||% 0))
  noise <- field$noise / view$scale$slope(law$mean)^2
  chance <- success_chance(view$risk, points$unit)
  # What has run once seldom fails on a later fold.
  price <- field$cost * exp(
    log_price(view$scale, lambda) - chance$log * (field$done == 0)
  )
  price <- clamp(price, 1e-12, 1e12)
  lead <- law$mean - view$target
  # No index is above that of seeing all for the price of one fold.
  most <- .Call(
    ffi_index, lead, lever / sqrt(law$variance + 1e-300), price, FALSE
  )$value
  margin <- rep(-Inf, length(lead))
  for (k in order(-most)) {
    if (most[k] > max(margin, bar)) {
      ends <- look_ends(field$done[k], plan)
      sd <- fold_steps(
        law$variance[k], lever[k], noise[k], view$model$gp$nugget %||% 0, ends
      )
      margin[k] <- lead[k] + solve_walk(sd, price[k] * diff(ends))$bonus[1]
    }
  }
  pmin.int(margin, (view$bound %||% Inf) - view$target)
}

# How many folds are in hand now, and after each look to come.
look_ends <- function(done, plan) {
  unique(c(seq(done, plan$folds, by = plan$batch), plan$folds))
}

# The sd of each look's step. The mean of n scores is a reading with a variance
# of `rough` + `noise` / n, so more of them act as one further reading, with the
# difference in precision. That moves the lead as in reading_move().
fold_steps <- function(variance, lever, noise, rough, ends) {
  precision <- 1 / (rough + max(noise, 1e-12, na.rm = TRUE) / ends)
  gained <- precision - precision[1]
  moved <- lever^2 * gained / (1 + variance * gained)
  coarse_steps(sqrt(pmax.int(diff(moved), 0)))
}
