# Reads the trials and results that users hand to the recording verbs.

check_trials <- function(state, trials) {
  if (!missing(trials) && is.data.frame(trials)) {
    trials <- .subset2(trials, ".trial") %||% abort("input", c(
      "{.arg trials} has no {.field .trial} column.",
      i = "Keep the columns that {.fn gi_suggest} gave. For results that were
           not suggested, use {.fn gi_import}."
    ))
  }
  if (missing(trials) || !is.numeric(trials)) {
    wanted <- "rows from gi_suggest(), or their .trial ids"
    abort_argument(trials, "trials", wanted)
  }
  unknown <- is.na(trials) | trials < 1 | trials > state$trials |
    trials != round(trials)
  if (any(unknown)) {
    abort("input", c(
      "{.arg trials} includes {list_values(trials[unknown])}, but this study has
       {state$trials} trial{?s}.",
      i = "{.fn gi_trials} lists them."
    ))
  }
  if (anyDuplicated.default(trials)) {
    abort("input", c(
      "{.arg trials} includes {trials[anyDuplicated(trials)]} more than once.",
      i = "Give each trial one row."
    ))
  }
  as.integer(trials)
}

# An argument that was not given falls back on its dotted column.
given_or_column <- function(given, rows, column) {
  given %||% if (is.data.frame(rows)) .subset2(rows, column)
}

# In rows from gi_trials(), a trial that was never run has no value, but is no
# failure.
without_unrun <- function(rows, ...) {
  if (!is.data.frame(rows) || !is.null(c(...)) || is.null(rows[[".value"]])) {
    return(rows)
  }
  unrun <- which(
    rows[[".state"]] %in% c("pending", "cancelled") & is.na(rows[[".value"]])
  )
  if (length(unrun) == 0) {
    return(rows)
  }
  inform("unrun", c(
    i = "Left out {length(unrun)} pending or cancelled row{?s} without a value.
         To record a failure, give {.code value = NA}."
  ))
  rows[-unrun, , drop = FALSE]
}

read_values <- function(value, n) {
  if (is.null(value)) {
    abort("input", c(
      "{.arg value} is missing.",
      i = "Give it, or a {.field .value} column. Use {.code NA} for a failure."
    ))
  }
  if (!is_numeric_vector(value) && !is.logical(value)) {
    abort_argument(
      value, "value", "a numeric vector", "Use NA for a trial that failed."
    )
  }
  value <- check_length(as.double(value), n, "value", "trial", recycle = FALSE)
  # Squares of larger values overflow.
  huge <- is.finite(value) & abs(value) > 1e150
  check_elements(
    value, huge, "value", "at most 1e150 in size",
    "Use NA for a trial that failed, rather than a huge penalty."
  )
}

read_amounts <- function(amount, n, arg) {
  if (is.null(amount)) {
    return(rep(NA_real_, n))
  }
  if (inherits(amount, "difftime") && arg == "cost") {
    amount <- as.double(amount, units = "secs")
  }
  amount <- check_numbers(amount, arg, lower = 0, allow_na = TRUE)
  check_length(amount, n, arg, "trial")
}

read_messages <- function(message, n) {
  if (is.null(message)) {
    return(rep(NA_character_, n))
  }
  if (!is.atomic(message)) {
    abort_argument(message, "message", "a character vector")
  }
  message <- check_length(as.character(message), n, "message", "trial")
  replace(message, !nzchar(message), NA)
}

# The columns of `rows` that are the study's measures, as plain numbers,
# logicals or text. NULL if it has none of them.
read_measures <- function(state, rows, n) {
  names <- intersect(state$terms[["measures"]], if (is.list(rows)) names(rows))
  modelled <- modelled_measures(state$terms)
  columns <- lapply(stats::setNames(nm = names), function(name) {
    column <- column_named(rows, name) %||% NA
    if (inherits(column, "difftime")) {
      column <- as.double(column, units = "secs")
    }
    numbers <- is_numeric_vector(column) || is.logical(column)
    if (name %in% modelled && numbers) {
      huge <- is.finite(column) & abs(column) > 1e50
      check_elements(column, huge, name, "at most 1e50 in size")
    } else if (name %in% modelled && !all(is_blank(column))) {
      abort_argument(
        column, name, "numeric, since it has a limit or a weight",
        "Use NA where it was not measured."
      )
    } else if (!is.atomic(column) || !is.null(dim(column))) {
      abort_argument(column, name, "numbers, text, logicals or dates")
    }
    column <- if (numbers) as.vector(column) else as.character(column)
    check_length(replace(column, is_blank(column), NA), n, name, "trial")
  })
  if (length(columns) > 0) columns
}

# The `extras` of these trials: what they had `before`, with these columns.
# Naming them by trial makes a store readable.
by_trial <- function(columns, trial, before = NULL) {
  if (length(columns) == 0 && all(lengths(before) == 0)) {
    return(NULL)
  }
  rows <- lapply(seq_along(trial), function(k) {
    row <- as.list(before[[k]])
    row[names(columns)] <- lapply(columns, `[[`, k)
    row <- row[!vapply(row, is.na, NA)]
    if (length(row) > 0) row
  })
  stats::setNames(rows, trial)
}

# The `results` of `trial`, with the measures that `rows` hold.
with_measures <- function(state, trial, results, rows) {
  results <- c(list(trial = trial), results)
  if (!is.null(state$terms[["measures"]])) {
    results$extras <- by_trial(read_measures(state, rows, length(trial)), trial)
  }
  results
}

# The result columns of an event. A failure is a value of NA, with a message.
read_results <- function(rows, n, value, cost, se, message) {
  if (is.data.frame(rows)) {
    if (is.null(value)) value <- .subset2(rows, ".value")
    if (is.null(cost)) cost <- .subset2(rows, ".cost")
    if (is.null(se)) se <- .subset2(rows, ".se")
    if (is.null(message)) message <- .subset2(rows, ".message")
  }
  value <- read_values(value, n)
  cost <- read_amounts(cost, n, "cost")
  se <- read_amounts(se, n, "se")
  message <- read_messages(message, n)
  failed <- !is.finite(value)
  if (any(failed)) {
    silent <- failed & is.na(message)
    message[silent] <- paste0("The value was ", value[silent], ".")
    value[failed] <- NA
    se[failed] <- NA
  }
  list(
    value = value, se = se, cost = cost, reported = !is.na(cost),
    message = message
  )
}
