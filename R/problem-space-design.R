# Where a study looks before it has a model. A `design` is a list of its `size`,
# the `share` of the budget at which it is cut short, whether it is `thrifty`,
# and the user's own `ids`.

check_initial <- function(initial, domain, settings) {
  if (is.null(initial)) {
    size <- 2 * (length(domain$inputs) + 1)
    return(
      list(
        size = size, share = settings$design_share, thrifty = settings$thrifty
      )
    )
  }
  if (!is.data.frame(initial)) {
    size <- check_count(
      initial, "initial", 0, most_observations,
      hint = "It may also be a data frame of points to try first."
    )
    return(list(size = size, share = Inf, thrifty = settings$thrifty))
  }
  check_limit(nrow(initial), most_observations, "trials in a study")
  ids <- identify_points(domain, initial, "initial")
  outside <- which(!is_allowed(domain, ids))[1]
  if (!is.na(outside)) {
    abort("input", c(
      "Row {outside} of {.arg initial} is not in the space:
       {describe_row(show_ids(domain$inputs, ids), outside)}.",
      i = "For results that you have from such points, use {.fn gi_import}."
    ))
  }
  list(size = nrow(initial), share = Inf, ids = ids)
}

design_points <- function(view) {
  state <- view$state
  design <- state$problem$design
  cached(state$cache, "design", list(state$terms$cost, state$amendments), {
    key <- c(state$problem$seed, -1)
    if (!is.null(design$ids)) {
      as_points(view$domain, design$ids)
    } else {
      cheap <- if (design$thrifty) thrifty_design(view, design$size, key)
      cheap %||% even_design(view$domain, design$size, key)
    }
  })
}

even_design <- function(domain, size, key) {
  if (domain$is_table) {
    return(sample_domain(domain, size, key))
  }
  cube <- latin_hypercube(size, length(domain$inputs), key)
  points <- as_points(domain, spread_over(domain$inputs, cube))
  take_points(points, !duplicated(points$key))
}

# A design blind to cost is often most of the bill. NULL if costs are unknown,
# or too even for that to matter.
thrifty_design <- function(view, size, key) {
  cost <- view$state$terms$cost
  if (is_learned(cost) || (is.numeric(cost) && length(cost) == 1)) {
    return(NULL)
  }
  pool <- sample_domain(view$domain, 2000 + size, key)
  pool <- take_points(pool, !duplicated(pool$key))
  cost <- price_points(view, pool$unit, pool$ids)$cost
  ends <- stats::quantile(cost, c(0.1, 0.9), names = FALSE)
  if (!isTRUE(ends[2] > 4 * ends[1])) {
    return(NULL)
  }
  # The offset keeps the nearly free points from taking every place.
  wait <- -log(random_uniform(length(cost), c(key, 1))) *
    (cost + 0.1 * stats::median(cost))
  take_points(pool, utils::head(order(wait), size))
}

# Of several random ones, that whose closest two points are farthest apart.
latin_hypercube <- function(n, inputs, key) {
  cubes <- lapply(seq_len(if (n > 1 && n <= 200) 20 else 1), function(try) {
    strata <- vapply(
      seq_len(inputs), function(k) random_order(n, c(key, try, k)), integer(n)
    )
    matrix(strata - random_uniform(n * inputs, c(key, try)), n, inputs) / n
  })
  if (length(cubes) == 1) {
    return(cubes[[1]])
  }
  cubes[[which.max(vapply(cubes, function(x) min(stats::dist(x)), 0))]]
}

# The first point of the design that is still to be tried, or NULL.
next_design_point <- function(view) {
  design <- design_points(view)
  # A user's design may repeat a point on purpose.
  tried <- tabulate(match(view$busy$key, design$key), length(design$key))
  first <- match(design$key, design$key)
  occurrence <- stats::ave(first, first, FUN = seq_along)
  due <- take_points(design, occurrence > tried[first])
  due <- take_points(due, is_allowed(view$domain, due$ids))
  cost <- price_points(view, due$unit, due$ids)$cost
  row <- which(fits_budget(view, cost))[1]
  if (!is.na(row)) list(point = take_points(due, row), cost = cost[row])
}

design_is_due <- function(view) {
  design <- view$state$problem$design
  if (!is.null(design$ids)) {
    return(!is.null(next_design_point(view)))
  }
  count <- length(view$busy$key)
  budget <- view$state$terms$budget
  cut_short <- count >= 3 && is.finite(budget) &&
    budget - view$left >= design$share * budget * (1 - 1e-6)
  view$steps == 0 && count < design$size && !cut_short
}

# The open point farthest from all that were tried, among a sample of them.
farthest_point <- function(view, pool) {
  rows <- seq_along(pool$key)
  rows <- utils::head(rows[random_order(length(rows), c(view$key, 4))], 200)
  busy <- view$busy$unit
  categorical <- vapply(view$domain$inputs, is_categorical, NA)
  squares <- matrix(0, length(rows), nrow(busy))
  for (k in seq_along(categorical)) {
    gap <- outer(pool$unit[rows, k], busy[, k], `-`)
    squares <- squares + if (categorical[k]) gap != 0 else gap^2
  }
  row <- rows[if (nrow(busy) > 0) which.max(apply(squares, 1, min)) else 1]
  list(point = take_points(pool, row), cost = pool$cost[row])
}
