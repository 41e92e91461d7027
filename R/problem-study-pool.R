# The points that a study's search starts from, by its `effort`:
#   quick     a hill that one step misses is there for the next
#   thorough  a stop is final, so this follows when nothing seems to pay
#   light     deep in a batch, where a pick need only be somewhere good
#   spare     what the last light search left, with no climb

search_effort <- function(view) {
  suits <- suits_quick_search(view)
  if (!is_crowded(view)) {
    return(if (suits && is.null(view$thorough)) "quick" else "thorough")
  }
  served <- tries_in_hand(view) %% crowded_batch$picks != 0
  if (suits && served && !is.null(view$spare)) "spare" else "light"
}

# Nothing is climbed, so the pool is all there is.
unmodelled_effort <- function(view) {
  if (is_crowded(view)) "light" else "thorough"
}

# It leans on gradients. Visits and other rules read more of the pool than its
# top.
suits_quick_search <- function(view) {
  problem <- unclass(view$state$problem)
  all(
    view$robust, !view$domain$is_finite, isTRUE(view$model$smooth),
    is.null(view$searching), is.null(view$route),
    inherits(problem$acquisition, "gi_acq_pbgi"),
    inherits(problem$stopping, c("gi_stop_gittins", "gi_stop_never"))
  )
}

tries_in_hand <- function(view) {
  length(view$busy$key) - length(study_evidence(view$state)$done)
}

is_crowded <- function(view) {
  view$robust && tries_in_hand(view) >= crowded_batch$in_hand
}

# The view in which to take a closer look, or NULL.
closer_view <- function(view) {
  if (view$effort == "spare") {
    replace(view, "spare", list(NULL))
  } else if (view$effort == "quick") {
    replace(view, "thorough", TRUE)
  }
}

starting_pool <- function(view, effort) {
  if (effort == "spare") {
    open <- !view$spare$key %in% view$closed
    return(priced_pool(view, take_points(view$spare, open)))
  }
  pool <- study_searches[[effort]]
  size <- pool$base + pool$per_input * view$size
  size <- if (view$domain$is_finite) Inf else size
  priced_pool(view, open_points(view, size, pool, view$anchors))
}

# What a search leaves for the next picks.
spare_points <- function(options, front, score) {
  if (options$effort == "light") {
    rows <- first_of(order(-score), crowded_batch$points)
    join_points(front, take_points(options$pool, rows))
  }
}

# The distinct `points` that the budget covers, with their `cost`, and whether
# it `cut` any; or the `reason` why there are none.
priced_pool <- function(view, points) {
  points <- without_repeats(view, with_stays(view, points))
  if (is.null(points$rows)) {
    if (anyDuplicated(points$key)) {
      points <- take_points(points, !duplicated(points$key))
    }
    points$cost <- price_points(view$state, points$unit, points$ids)$cost
  } else {
    points$cost <- finite_price(view$state)[points$rows]
  }
  points$cost <- points$cost + change_cost(view, ids_of(points))
  fits <- fits_budget(view, points$cost)
  if (!all(fits)) {
    points <- c(keep_points(points, fits), list(cost = points$cost[fits]))
  }
  reason <- if (length(fits) == 0) "exhausted" else if (!any(fits)) "budget"
  c(points, list(cut = !all(fits), reason = reason))
}
