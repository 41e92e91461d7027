# The points that may be tried: a space, as gi_update() has amended it. A
# finite domain (a table, or a small discrete space) lists them all in `ids`,
# `unit` and `key`, with `allowed` marking those not ruled out.
#
# A set of `points` is a list of `ids`, their `unit` matrix, and a `key` that is
# equal for equal points. Rows of a table may hold the whole `table` in place of
# their `ids`, which spares a copy; take_points() gives those back.

most_enumerated <- 20000

new_domain <- function(space, amendments = list()) {
  domain <- list(
    inputs = space$inputs, constraint = space$constraint,
    is_table = !is.null(space$table), labels = space$labels
  )
  tables <- list(space$table)
  for (amendment in amendments) {
    domain$exclusions <- c(domain$exclusions, amendment$exclusions)
    if (!is.null(amendment$table)) {
      domain$inputs <- amendment$inputs
      domain$labels <- amendment$labels
      tables <- c(tables, list(amendment$table))
    }
  }
  ids <- if (domain$is_table) {
    table <- if (length(tables) > 1) stack_columns(tables) else space$table
    c(table, list(.row = as.double(seq_along(table[[1]]))))
  } else {
    enumerate(space$inputs)
  }
  domain$is_finite <- !is.null(ids)
  if (domain$is_finite) {
    domain <- c(domain, as_points(domain, ids))
    domain$allowed <- is_allowed(domain, ids)
  }
  if (length(amendments) == 0 && !is.null(domain$constraint)) {
    check_feasible(domain)
  }
  domain
}

# Every point of a discrete space, or NULL if there are too many.
enumerate <- function(inputs) {
  sizes <- vapply(inputs, function(input) {
    switch(input$type,
      real = Inf,
      integer = input$upper - input$lower + 1,
      choice = length(input$levels)
    )
  }, 0)
  if (prod(sizes) > most_enumerated) {
    return(NULL)
  }
  grid <- arrayInd(seq_len(prod(sizes)), sizes)
  ids <- inputs
  for (k in seq_along(inputs)) {
    ids[[k]] <- grid[, k] - 1 + (inputs[[k]]$lower %||% 1)
  }
  ids <- blank_inactive(inputs, ids)
  take_rows(ids, !duplicated(point_hash(encode(inputs, ids))))
}

as_points <- function(domain, ids) {
  unit <- encode(domain$inputs, ids)
  key <- if (domain$is_table) ids[[".row"]] else point_hash(unit)
  if (anyNA(key)) {
    outside <- is.na(key)
    key[outside] <- -abs(1e3 + point_hash(unit[outside, , drop = FALSE]))
  }
  list(ids = ids, unit = unit, key = key)
}

take_points <- function(points, rows) {
  key <- points$key[rows]
  list(
    ids = if (is.null(points$table)) {
      take_rows(points$ids, rows)
    } else {
      take_rows(points$table, key)
    },
    unit = points$unit[rows, , drop = FALSE], key = key
  )
}

# The same, without copying a table's columns.
keep_points <- function(points, rows) {
  table <- if (isTRUE(points$is_table)) points$ids else points$table
  if (is.null(table)) {
    return(take_points(points, rows))
  }
  unit <- points$unit[rows, , drop = FALSE]
  list(table = table, unit = unit, key = points$key[rows])
}

join_points <- function(a, b) {
  if (is.null(a) || is.null(b)) {
    return(a %||% b)
  }
  list(
    ids = stack_columns(list(a$ids, b$ids)),
    unit = rbind(a$unit, b$unit),
    key = c(a$key, b$key)
  )
}

# Is each point part of the domain? The constraint sees only those in bounds,
# as all are that were `snapped` to the inputs.
is_allowed <- function(domain, ids, snapped = FALSE) {
  allowed <- if (domain$is_table) {
    !is.na(ids[[".row"]])
  } else {
    in_bounds(if (!snapped) domain$inputs, ids)
  }
  for (pattern in domain$exclusions) {
    columns <- ids[match(names(pattern), names(ids))]
    allowed <- allowed & !row_signature(columns) %in% row_signature(pattern)
  }
  if (!is.null(domain$constraint) && any(allowed)) {
    rows <- new_frame(show_ids(domain$inputs, take_rows(ids, allowed)))
    allowed[allowed] <- call_constraint(domain$constraint, rows)
  }
  allowed
}

# Equal for rows that agree to 12 digits, as after a trip through a file.
row_signature <- function(ids) {
  if (length(ids) == 1) {
    return(signif(ids[[1]], 12))
  }
  do.call(paste, unname(lapply(ids, function(x) sprintf("%.12g", x + 0))))
}

call_constraint <- function(constraint, rows) {
  answer <- call_user(".constraint", constraint(rows))
  check_one_per_row(
    answer, is.logical, nrow(rows), ".constraint", "TRUE or FALSE"
  )
  if (anyNA(answer)) {
    abort("callback", c(
      "The {.arg .constraint} function returned {.code NA} for
       {describe_row(rows, which(is.na(answer))[1])}.",
      i = "A parameter is {.code NA} where its {.arg when} does not hold; test
           for that with {.fn is.na}."
    ))
  }
  as.vector(answer)
}

# Up to `n` allowed points at random; a tight constraint gets more tries.
sample_domain <- function(domain, n, key) {
  if (domain$is_finite) {
    rows <- which(domain$allowed)
    order <- random_order(length(rows), key)
    return(take_points(domain, rows[utils::head(order, n)]))
  }
  inputs <- domain$inputs
  for (size in c(n, 1e4, 2e5)) {
    uniform <- matrix(random_uniform(size * length(inputs), key), size)
    ids <- spread_over(inputs, uniform)
    rows <- which(is_allowed(domain, ids, snapped = TRUE))
    if (length(rows) >= min(n, 20)) {
      break
    }
  }
  as_points(domain, take_rows(ids, utils::head(rows, n)))
}

check_feasible <- function(domain) {
  if (length(sample_domain(domain, 1, 0)$key) == 0) {
    abort("input", c(
      "{.arg .constraint} allows none of the points that were tried.",
      i = "It should return {.code TRUE} for allowed points. If they are rare,
           narrow the bounds, or list them with {.fn gi_candidates}."
    ))
  }
}

check_places <- function(x, arg, upper, allow_na = FALSE) {
  x <- check_numbers(x, arg, 1, upper, allow_na = allow_na)
  check_elements(x, x != round(x), arg, "a whole number")
}
