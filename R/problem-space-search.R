# Where a study or curves look for the next point. Their views also hold
#   domain  the space, as amended
#   busy    the points tried or in hand
#   closed  the keys that may not be suggested

# About `size` open points: of a finite domain, a sample that keeps the memo's
# favourites; of any other, a sample and some points near the `anchors`. `pool`
# is a study's or curves' constants.
open_points <- function(view, size, pool, anchors) {
  domain <- view$domain
  if (!domain$is_finite) {
    inside <- sample_domain(domain, min(size, pool$most), c(view$key, 1))
    kept <- seq_len(min(nrow(anchors), pool$anchors))
    more <- rbind(
      jostle(view, anchors[kept, , drop = FALSE], pool$near, pool$steps, 2),
      on_edges(view, inside$unit, pool$edges)
    )
    points <- join_points(inside, allowed_near(view, more))
    return(take_points(points, !points$key %in% view$closed))
  }
  closed <- view$closed
  closed <- if (domain$is_table) closed[closed > 0] else domain$key %in% closed
  open <- which(replace(domain$allowed, closed, FALSE))
  if (length(open) > size) {
    # Repeats are few unless the sample is a good part of the whole.
    drawn <- if (length(open) < 4 * size) {
      random_order(length(open), view$key)[seq_len(size)]
    } else {
      ceiling(random_uniform(size, view$key) * length(open))
    }
    kept <- which(domain$key[open] %in% view$state$memo$favourites)
    open <- open[union(kept, drawn)]
  }
  # Prices are kept by the rows of the study's own listing.
  c(keep_points(domain, open), if (is.null(domain$relisted)) list(rows = open))
}

on_edges <- function(view, unit, n) {
  unit <- unit[seq_len(min(nrow(unit), n)), , drop = FALSE]
  ranged <- !seq_len(ncol(unit)) %in% view$domain$factors
  unit[, ranged] <- 2 * unit[, ranged] - 0.5
  unit
}

allowed_near <- function(view, unit) {
  ids <- nearest_ids(view$domain, unit)
  allowed <- is_allowed(view$domain, ids, snapped = TRUE)
  as_points(view$domain, if (all(allowed)) ids else take_rows(ids, allowed))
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
  for (k in view$domain$factors) {
    offered <- offered_levels(inputs[[k]])
    level <- offered[ceiling(random_uniform(n, c(key, 3, k)) * length(offered))]
    step[, k] <- (level - moved[, k]) * (abs(step[, k]) > 0.1)
  }
  moved + step
}

# The row of `points` that is farthest from all the busy ones, among a sample.
farthest_point <- function(view, points) {
  rows <- random_order(length(points$key), c(view$key, 4))
  rows <- utils::head(rows, blind_sample)
  rows[which.max(busy_distance(view, points$unit[rows, , drop = FALSE]))]
}

# From each row of `unit` to the nearest busy point, squared, in these inputs.
busy_distance <- function(view, unit, columns = seq_len(ncol(unit))) {
  busy <- view$busy$unit
  if (nrow(busy) == 0 || nrow(unit) == 0) {
    return(double(nrow(unit)))
  }
  apply(squared_gaps(view, unit, busy, columns), 1, min)
}

# The same to each row of `others`, a column each.
squared_gaps <- function(view, unit, others, columns = seq_len(ncol(unit))) {
  squares <- 0
  for (k in columns) {
    gap <- outer(unit[, k], others[, k], `-`)
    categorical <- is_categorical(view$domain$inputs[[k]])
    squares <- squares + if (categorical) gap != 0 else gap^2
  }
  squares
}

# Have so many equal outcomes shown that there is nothing to find?
is_flat <- function(view, count) {
  count >= flat_after$base + flat_after$per_input * length(view$domain$inputs)
}
