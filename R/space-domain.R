# The points that may be tried: a space, as gi_update() has amended it. A
# finite domain (a table, or a small discrete space) lists them all in `ids`,
# `unit` and `key`, with `allowed` marking those not ruled out. Its `linear`
# constraints are searched as `blocks`, and it may have `pins` for one call.
#
# A set of `points` is a list of `ids`, their `unit` matrix, and a `key` that is
# equal for equal points. Rows of a table may hold the whole `table` in place of
# their `ids`, which spares a copy; take_points() gives those back.

most_enumerated <- 20000

new_domain <- function(space, amendments = list()) {
  domain <- list(
    inputs = space$inputs, constraint = space$constraint, linear = space$linear,
    is_table = !is.null(space$table), labels = space$labels
  )
  tables <- list(space$table)
  for (amendment in amendments) {
    domain$exclusions <- amend_exclusions(domain$exclusions, amendment)
    if (!is.null(amendment$space)) {
      domain[c("inputs", "linear")] <- amendment$space[c("inputs", "linear")]
    }
    if (!is.null(amendment$table)) {
      domain$inputs <- amendment$inputs
      domain$labels <- amendment$labels
      tables <- c(tables, list(amendment$table))
    }
  }
  domain$factors <- which(vapply(domain$inputs, is_categorical, NA))
  domain$types <- vapply(domain$inputs, `[[`, "", "type")
  domain$steps <- vapply(domain$inputs, input_step, 0)
  domain$blocks <- new_blocks(domain$linear, domain$inputs)
  domain <- with_listing(domain, if (domain$is_table) {
    table <- if (length(tables) > 1) stack_columns(tables) else space$table
    c(table, list(.row = as.double(seq_along(table[[1]]))))
  } else {
    enumerate(domain)
  })
  if (length(amendments) == 0) {
    check_feasible(domain)
  }
  domain
}

# `ids` are all the domain's points, or NULL if they cannot be listed.
with_listing <- function(domain, ids) {
  domain$is_finite <- !is.null(ids)
  if (domain$is_finite) {
    domain <- c(domain, as_points(domain, ids))
    domain$allowed <- is_allowed(domain, ids, snapped = TRUE)
  }
  domain
}

# Every point of a discrete space, or NULL if there are too many.
enumerate <- function(domain) {
  inputs <- domain$inputs
  tied <- c(block_columns(domain$blocks), which(lengths(domain$pins) > 0))
  free <- setdiff(seq_along(inputs), tied)
  sizes <- vapply(inputs[free], input_size, 0)
  listed <- list()
  for (block in domain$blocks) {
    room <- most_enumerated %/% prod(sizes)
    shares <- if (room >= 1) list_block(block, room)
    sizes <- c(sizes, nrow(shares) %||% Inf)
    listed <- c(listed, list(shares))
  }
  if (prod(sizes) > most_enumerated) {
    return(NULL)
  }
  grid <- arrayInd(seq_len(prod(sizes)), c(sizes, 1))
  ids <- lapply(inputs, function(input) rep(input$lower %||% 1, nrow(grid)))
  for (j in seq_along(free)) {
    ids[[free[j]]] <- input_values(inputs[[free[j]]])[grid[, j]]
  }
  for (j in seq_along(listed)) {
    shares <- listed[[j]][grid[, length(free) + j], , drop = FALSE]
    ids <- set_block(ids, domain$blocks[[j]], inputs, shares)
  }
  ids <- blank_inactive(inputs, with_pins(domain, ids))
  take_rows(ids, !duplicated(point_hash(encode(inputs, ids))))
}

with_pins <- function(domain, ids) {
  for (k in which(lengths(domain$pins) > 0)) {
    if (!is.na(domain$pins[[k]])) ids[[k]][] <- domain$pins[[k]]
  }
  ids
}

# The inputs without their conditions, so that no value is blanked before its
# parent has been pinned.
unconditional <- function(inputs) {
  lapply(inputs, function(input) replace(unclass(input), "needs", list(NULL)))
}

# The ids nearest to rows of `unit` that meet the bounds, steps, pins and linear
# constraints.
nearest_ids <- function(domain, unit) {
  inputs <- domain$inputs
  ids <- with_pins(domain, decode(unconditional(inputs), unit))
  if (length(domain$blocks) > 0) {
    shares <- unit_to_shares(unit, block_bends(domain$blocks, inputs))
    ids <- settle_blocks(ids, domain$blocks, inputs, shares)
  }
  blank_inactive(inputs, ids)
}

# The same, spread evenly by a matrix of uniforms.
spread_ids <- function(domain, uniform, key) {
  inputs <- domain$inputs
  ids <- with_pins(domain, spread_over(unconditional(inputs), uniform))
  if (length(domain$blocks) > 0) {
    bends <- block_bends(domain$blocks, inputs)
    shares <- unit_to_shares(uniform, bends)
    for (block in domain$blocks) {
      even <- bends[block$columns] == 0
      columns <- block$columns[even]
      shares[, columns] <-
        tilted(uniform[, columns, drop = FALSE], block$tilts[even])
    }
    ids <- settle_blocks(ids, domain$blocks, inputs, shares, key)
  }
  blank_inactive(inputs, ids)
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

# Is each point part of the domain, give or take a bench's rounding? A function
# sees only those in bounds, as all are that the domain has `snapped` to itself.
is_allowed <- function(domain, ids, snapped = FALSE) {
  allowed <- if (domain$is_table) {
    !is.na(ids[[".row"]])
  } else if (snapped) {
    rep(TRUE, length(ids[[1]]))
  } else {
    in_bounds(domain$inputs, ids) &
      meets_linear(domain$linear, domain$inputs, ids)
  }
  allowed <- allowed & meets_pins(domain$pins, ids) &
    !is_excluded(domain$exclusions, ids)
  for (constraint in c(domain$constraint)) {
    if (any(allowed)) {
      rows <- new_frame(show_ids(domain$inputs, take_rows(ids, allowed)))
      allowed[allowed] <- call_constraint(constraint, rows)
    }
  }
  allowed
}

# May each point be suggested?
is_offered <- function(domain, ids) {
  is_allowed(domain, ids) &
    (domain$is_table | in_bounds(domain$inputs, ids, on_steps = TRUE))
}

meets_pins <- function(pins, ids) {
  met <- TRUE
  for (k in which(lengths(pins) > 0)) {
    met <- met & signif(ids[[k]], 12) %in% signif(pins[[k]], 12)
  }
  met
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
  # A point of a polytope takes longer to make.
  for (size in c(n, 1e4, if (length(domain$blocks) > 0) 3e4 else 2e5)) {
    uniform <- matrix(random_uniform(size * length(inputs), key), size)
    ids <- spread_ids(domain, uniform, key)
    rows <- which(is_allowed(domain, ids, snapped = TRUE))
    if (length(rows) >= min(n, 20)) {
      break
    }
  }
  as_points(domain, take_rows(ids, utils::head(rows, n)))
}

check_feasible <- function(domain) {
  if (!is.null(domain$constraint) && is_empty(domain)) {
    abort("input", c(
      "{.arg .constraint} allows none of the points that were tried.",
      i = "If it is a sum or an equation, state it with {.fn gi_mixture} or
           {.fn gi_linear}, which are searched directly.",
      i = "Otherwise it should return {.code TRUE} for allowed points. If they
           are rare, narrow the bounds, or list them with {.fn gi_candidates}."
    ))
  }
}

is_empty <- function(domain) {
  length(sample_domain(domain, 1, 0)$key) == 0
}

check_places <- function(x, arg, upper, allow_na = FALSE) {
  x <- check_numbers(x, arg, 1, upper, allow_na = allow_na)
  check_elements(x, x != round(x), arg, "a whole number")
}
