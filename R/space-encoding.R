# A point has three forms.
#   shown  columns of the user's own types
#   ids    columns of doubles: the value itself, or the number of a level;
#          NA where a conditional parameter does not apply
#   unit   a matrix for the Gaussian process: ranges and ranks mapped to [0, 1],
#          unordered levels left as numbers
# A level keeps its number for good. Where gi_update() has put one between two
# others, the input has `places`: the rank of each.
# `inputs` is a named list of parameters, and `ids` starts with their columns.
# Loops that run at every step unclass each, as `$` would look for a method.

is_categorical <- function(input) {
  .subset2(input, "type") == "choice" && is.null(input$ranks)
}

# Where an input's unit interval starts and how long it is, after any log.
input_span <- function(input) {
  if (is_categorical(input)) {
    return(c(0, 1))
  }
  ends <- if (input$type == "choice") {
    c(1, input$ranks)
  } else {
    c(input$lower, input$upper)
  }
  if (isTRUE(input$log)) {
    ends <- log(ends)
  }
  c(ends[1], if (ends[2] > ends[1]) ends[2] - ends[1] else 1)
}

input_widths <- function(inputs) {
  vapply(inputs, function(x) input_span(unclass(x))[2], 0, USE.NAMES = FALSE)
}

encode <- function(inputs, ids) {
  unit <- matrix(0, length(ids[[1]]), length(inputs))
  for (k in seq_along(inputs)) {
    input <- unclass(inputs[[k]])
    span <- input_span(input)
    value <- if (isTRUE(input$log)) log(ids[[k]]) else ids[[k]]
    if (!is.null(input$places)) {
      value <- input$places[value]
    }
    value <- (value - span[1]) / span[2]
    if (anyNA(value)) {
      value[is.na(value)] <- if (is_categorical(input)) 0 else 0.5
    }
    unit[, k] <- value
  }
  unit
}

# The nearest points of the space.
decode <- function(inputs, unit) {
  ids <- inputs
  for (k in seq_along(inputs)) {
    input <- unclass(inputs[[k]])
    span <- input_span(input)
    share <- unit[, k]
    value <- span[1] + span[2] * share
    if (isTRUE(input$log)) {
      value <- exp(value)
    }
    if (input$type == "real") {
      # exp(log(bound)) can miss the bound.
      value[share <= 0] <- input$lower
      value[share >= 1] <- input$upper
    }
    ids[[k]] <- snap(input, id_at_rank(input, value))
  }
  blank_inactive(inputs, ids)
}

id_at_rank <- function(input, rank) {
  if (is.null(input$places)) {
    return(rank)
  }
  as.double(match(clamp(round(rank), 1, input$ranks), input$places))
}

# The nearest ids that may be suggested.
snap <- function(input, value) {
  if (input$type == "choice") {
    value <- clamp(round(value), 1, length(input$levels))
    offered <- input$offered
    if (is.null(offered)) {
      return(value)
    }
    return(offered[pmax.int(findInterval(value, offered), 1)])
  }
  if (!is.null(input$step)) {
    value <- step_value(input, round((value - input$lower) / input$step))
  } else if (input$type == "integer") {
    value <- round(value)
  }
  clamp(value, input$lower, input$upper)
}

# All the ids of a discrete input.
input_values <- function(input) {
  if (input$type == "choice") {
    return(offered_levels(input))
  }
  count <- seq_len(input_size(input)) - 1
  snap(input, input$lower + count * input_step(input))
}

# From a matrix of uniforms to points spread evenly over each input's values.
spread_over <- function(inputs, uniform) {
  ids <- inputs
  for (k in seq_along(inputs)) {
    ids[[k]] <- spread_input(unclass(inputs[[k]]), uniform[, k])
  }
  blank_inactive(inputs, ids)
}

spread_input <- function(input, uniform) {
  if (input$type == "choice") {
    count <- input_size(input)
    return(offered_levels(input)[clamp(round(0.5 + uniform * count), 1, count)])
  }
  ends <- c(input$lower, input$upper) + c(-0.5, 0.5) * input_step(input)
  snap(input, if (input$log) {
    ends <- log(pmax.int(ends, input$lower / 2))
    exp(ends[1] + uniform * diff(ends))
  } else {
    ends[1] + uniform * diff(ends)
  })
}

# gi_space() gives each conditional parameter `needs`: for every ancestor, its
# position and the levels under which the parameter applies.
is_active <- function(input, ids) {
  active <- rep(TRUE, length(ids[[1]]))
  for (need in input$needs) {
    active <- active & ids[[need$input]] %in% need$levels
  }
  active
}

blank_inactive <- function(inputs, ids) {
  for (k in seq_along(inputs)) {
    if (!is.null(.subset2(inputs[[k]], "needs"))) {
      ids[[k]][!is_active(inputs[[k]], ids)] <- NA
    }
  }
  ids
}

show_ids <- function(inputs, ids) {
  for (k in seq_along(ids)) {
    input <- if (k <= length(inputs)) inputs[[k]] else list(type = "integer")
    if (input$type == "choice") {
      ids[[k]] <- input$levels[ids[[k]]]
    } else if (input$type == "integer" && are_integers(ids[[k]])) {
      ids[[k]] <- as.integer(ids[[k]])
    }
  }
  ids
}

are_integers <- function(x) {
  all(x == round(x) & abs(x) <= .Machine$integer.max, na.rm = TRUE)
}

column_named <- function(data, name) {
  position <- match(name, names(data))
  if (!is.na(position)) .subset2(data, position)
}

# From shown columns to ids. Points may lie outside the bounds.
read_points <- function(inputs, data, arg) {
  absent <- setdiff(names(inputs), names(data))
  if (length(absent) > 0) {
    abort("input", c(
      "{.arg {arg}} has no column {list_values(absent)}.",
      i = "Its columns are {list_values(names(data), 12)}."
    ))
  }
  labels <- paste0(arg, "$", names(inputs))
  ids <- inputs
  for (k in seq_along(inputs)) {
    column <- column_named(data, names(inputs)[k])
    ids[[k]] <- read_column(inputs[[k]], column, labels[k])
  }
  for (k in seq_along(inputs)) {
    gap <- is.na(ids[[k]]) & is_active(inputs[[k]], ids)
    check_elements(ids[[k]], gap, labels[k], "a known value")
  }
  blank_inactive(inputs, ids)
}

read_column <- function(input, column, label) {
  if (input$type != "choice") {
    lower <- if (input$log) 0 else -Inf
    return(without_dust(
      input,
      check_numbers(column, label, lower, above = input$log, allow_na = TRUE)
    ))
  }
  if (!is_plain_column(column)) {
    abort_argument(column, label, "a vector of levels")
  }
  code <- level_numbers(input, column)
  unknown <- is.na(code) & !is_blank(column)
  check_elements(
    column, unknown, label, paste("one of", list_values(input$levels))
  )
  code
}

# So that 0.1 + 0.2 is the step 0.3.
without_dust <- function(input, value) {
  if (is.null(input$step)) {
    return(value)
  }
  nearest <- snap(input, value)
  dust <- input_rounding$arithmetic * max(abs(c(input$lower, input$upper)))
  dusty <- which(abs(value - nearest) <= dust)
  replace(value, dusty, nearest[dusty])
}

# A spreadsheet gives back a missing level as an empty string.
is_blank <- function(column) {
  is.na(column) | as.character(column) == ""
}

level_numbers <- function(input, column) {
  text <- as.character(input$levels)
  if (is.numeric(column)) {
    # Levels such as "01" or 1e5 come back from a file as other numerals.
    numbers <- suppressWarnings(as.double(text))
    code <- match(signif(column, 14), signif(numbers, 14), incomparables = NA)
    return(as.double(code))
  }
  as.double(match(as.character(column), text))
}

# A point between two steps is in bounds, unless it must be `on_steps`.
in_bounds <- function(inputs, ids, on_steps = FALSE) {
  inside <- rep(TRUE, length(ids[[1]]))
  for (k in seq_along(inputs)) {
    input <- unclass(inputs[[k]])
    if (!on_steps) {
      input$step <- NULL
    }
    value <- ids[[k]]
    inside <- inside & (is.na(value) | value == snap(input, value))
  }
  inside
}

# One number per point, equal for equal points: a sum with irrational weights.
point_hash <- function(unit) {
  weight <- 1 + random_uniform(ncol(unit), 0)
  hash <- 0
  for (k in seq_len(ncol(unit))) {
    hash <- hash + weight[k] * unit[, k]
  }
  hash
}

as_numbers <- function(x) {
  if (is.numeric(x)) x else suppressWarnings(as.double(as.character(x)))
}

# Is what was `given` near enough to `id`, on the input's own scale?
same_input <- function(input, id, given) {
  if (input$type == "choice") {
    return(level_numbers(input, given) == id)
  }
  given <- as_numbers(given)
  if (input$type == "integer") {
    return(given == id)
  }
  gap <- if (input$log) log(pmax.int(given, 0) / id) else given - id
  abs(gap) <= input_rounding$share * input_span(input)[2] &
    abs(given - id) < (input$step %||% Inf) / 4
}

# Is it also `id` rounded to the `least` significant digits, or more? In a wide
# range, 0.5 is near 0.1, but is no rounding of it. Two decimals may leave a
# small number with no digits.
is_rounded <- function(input, id, given, least = -1) {
  if (input$type == "choice") {
    return(same_input(input, id, given))
  }
  given <- as_numbers(given)
  gap <- abs(given - id)
  slack <- input_rounding$arithmetic * abs(id)
  if (input$type == "integer" || all(gap == 0, na.rm = TRUE)) {
    return(gap <= slack)
  }
  rounded <- gap <= input_rounding$share * abs(id) |
    (id == 0 & gap <= input_rounding$arithmetic * (input$upper - input$lower))
  # With more digits than these, it is within that share of itself.
  for (digits in least:3) {
    unit <- 10^(ceiling(log10(abs(id))) - digits)
    unit <- if (digits < 1) pmin.int(unit, 0.01) else unit
    whole <- abs(given - unit * round(given / unit)) <= slack
    rounded <- rounded | (whole & gap <= unit / 2 + slack)
  }
  (rounded & same_input(input, id, given)) %in% TRUE
}
