# What the verbs ask of a problem. What a decision asks is in decide-options.R.
# A `problem` is a classed list with at least `sign`, `seed`, `max_failures` and
# `columns`, the names of its identifying columns. Those travel as `ids`: a
# named list of numeric vectors, in a coding of the problem's own choice.
# Methods never change the state; they may keep anything that follows from it in
# `state$cache`. Values here are in the user's units and sign.

# A list of `ids`, `value`, `se` and any more `columns`, for the best `n`
# available options.
problem_best <- function(state, n) UseMethod("problem_best", state$problem)

# From `ids` to the columns that users see.
problem_present <- function(state, ids) {
  UseMethod("problem_present", state$problem)
}

# From a user's data frame to `ids`, or an error that names `arg`.
problem_identify <- function(state, data, arg) {
  UseMethod("problem_identify", state$problem)
}

# Which rows of `data` contradict `ids`? Any of the columns may be absent.
problem_differs <- function(state, ids, data) {
  UseMethod("problem_differs", state$problem)
}

#' @export
problem_differs.default <- function(state, ids, data) {
  shown <- problem_present(state, ids)
  differs <- logical(length(ids[[1]]))
  for (name in names(shown)) {
    given <- .subset2(data, name)
    if (!is.null(given) && !identical(given, shown[[name]])) {
      same <- as.character(given) == as.character(shown[[name]])
      differs <- differs | is.na(same) | !same
    }
  }
  differs
}

# The `ids` of what was really run, from the user's edit, `data`, of their rows.
problem_as_run <- function(state, ids, data) {
  UseMethod("problem_as_run", state$problem)
}

#' @export
problem_as_run.default <- function(state, ids, data) {
  shown <- problem_present(state, ids)
  absent <- setdiff(names(shown), names(data))
  problem_identify(state, new_frame(c(as.list(data), shown[absent])), "trials")
}

# The declared or expected cost of each row of `ids`; NA if unknown.
problem_cost <- function(state, ids) UseMethod("problem_cost", state$problem)

# A last look at an "observe", "import" or "correct" event, which it may refuse.
# Returns the event.
problem_vet <- function(state, event) UseMethod("problem_vet", state$problem)

# Warns of what is amiss in an event, just logged, whose `ids` are the user's.
problem_remark <- function(state, event) {
  UseMethod("problem_remark", state$problem)
}

#' @export
problem_remark.default <- function(state, event) NULL

# Replicates may agree, so an import that repeats a result is not refused.
warn_of_repeats <- function(state, event) {
  if (event$type != "import") {
    return()
  }
  value <- state$ledger$value
  earlier <- trials_in(state, c("done", "failed"), event[["source"]] %||% NA)
  earlier <- earlier[earlier < event$trial[1]]
  earlier <- earlier[signif(value[earlier], 12) %in% signif(event$value, 12)]
  signature <- function(trial) {
    row_signature(c(trial_ids(state, trial), list(value[trial])))
  }
  twin <- if (length(earlier) > 0) {
    earlier[match(signature(event$trial), signature(earlier), 0)]
  }
  if (length(twin) > 0) {
    warn("repeat", c(
      "{length(twin)} imported row{?s} {?has/have} the same inputs and result as
       trial {list_values(unique(twin))}.",
      i = "Each counts as a further result. {.fn gi_withdraw} takes out those
           that are not new."
    ))
  }
}

warn_of_surplus <- function(trial, noun) {
  if (length(trial) > 0) {
    warn("surplus", c(
      "Trial {list_values(trial)} is charged, but its {noun} has more results
       than can count.",
      i = "Those of the earliest trials stand, and {.fn gi_correct} mends them."
    ))
  }
}

# Checks gi_update()'s `add`, `exclude` and new `terms`. Returns a list of the
# `terms` to record and an `amendment` of plain data, which may be NULL.
problem_amend <- function(state, terms, add, exclude) {
  UseMethod("problem_amend", state$problem)
}

# From gi_run()'s `fn` to a function of one suggestion's rows.
problem_evaluator <- function(state, fn) {
  UseMethod("problem_evaluator", state$problem)
}

#' @export
problem_evaluator.default <- function(state, fn) {
  check_function(fn, "fn")
}

# The best value once each element of `steps`, a vector of trials, had finished.
# `noted` is what the outlook said then, or NA where nobody asked.
problem_best_path <- function(state, steps, noted) {
  UseMethod("problem_best_path", state$problem)
}

#' @export
problem_best_path.default <- function(state, steps, noted) {
  known <- which(!is.na(noted))
  c(NA, noted[known])[findInterval(seq_along(noted), known) + 1L]
}

# Plain text for print(): a list of a `title`, the `unit` that counts its trials
# ("evaluation"), and `details`, a function that gives lines for summary().
# Optionally `notes`, more lines for print(), and `evidence`, a sentence to
# replace the comparison of the top index with the best value in the `outlook`;
# `terms` and `verdict`, to replace the usual lines on lambda and on the stop;
# `seeking`, why it goes on with nothing to recommend; and `gaps`, a function
# that gives lines on what a finished search never saw.
problem_describe <- function(state, outlook) {
  UseMethod("problem_describe", state$problem)
}

# By trial: -1 or 1 for a result that is doubted, as for model_strays().
problem_strays <- function(state) UseMethod("problem_strays", state$problem)

#' @export
problem_strays.default <- function(state) double(state$trials)

# The suggestions that count against `max_steps`.
problem_steps <- function(state) UseMethod("problem_steps", state$problem)

#' @export
problem_steps.default <- function(state) state$steps

# For lambda = "auto": the maximizing `value` of the first results, and the
# `cost` of an average try. NULL until the initial design is in.
problem_stakes <- function(state) UseMethod("problem_stakes", state$problem)

# What every view starts with: see decide-options.R. `best` is on the maximizing
# scale.
new_view <- function(state, best, key, ..., kind = state$problem) {
  sign <- .subset2(state$problem, "sign")
  list(
    kind = kind, state = state, sign = sign, best = sign * best,
    left = budget_left(state), steps = state$steps, key = key, ...
  )
}

# A pending result may open more options.
waiting_or <- function(view, reason) {
  if (length(view$state$pending) > 0) "waiting" else reason
}

na_if_none <- function(x) {
  if (x > -Inf) x else NA_real_
}

# How a model stood at the last suggestion: its `memo`, unless a result has been
# mended since, and whether that is `current`. Refits may be `cold` or `seldom`.
past_fit <- function(state, name, cold = FALSE) {
  memo <- state$memo
  list(
    memo = if (isTRUE(memo$corrections == state$corrections)) memo[[name]],
    current = isTRUE(memo$revision == state$revision), cold = cold,
    seldom = !is.null(state$problem[["stages"]])
  )
}

trials_frame <- function(state) {
  ledger <- state$ledger
  trial <- seq_len(state$trials)
  shown <- problem_present(state, trial_ids(state, trial))
  related <- length(ledger$source) > 0
  for (name in if (related) names(shown)) {
    labels <- extra_column(state, name, trial)
    shown[[name]] <- with_labels(shown[[name]], labels)
  }
  measures <- lapply(
    stats::setNames(nm = state$terms[["measures"]]), extra_column,
    state = state, trial = trial
  )
  added <- list(
    .size = ledger$size[trial], .block = ledger$block[trial],
    .source = ledger$source[trial]
  )[c(is_sized(state), length(ledger$block) > 0, related)]
  new_frame(c(shown, list(
    .trial = trial,
    .suggestion = ledger$suggestion[trial],
    .value = ledger$value[trial],
    .se = ledger$se[trial],
    .cost = ledger$cost[trial],
    .state = ledger$state[trial],
    .phase = ledger$phase[trial],
    .message = ledger$message[trial],
    .time = .POSIXct(ledger$time[trial]),
    .stray = problem_strays(state) != 0
  ), added, measures))
}

with_labels <- function(column, labels) {
  given <- which(!is.na(labels))
  if (is.factor(column)) {
    levels(column) <- union(levels(column), labels[given])
  }
  if (length(given) > 0) replace(column, given, labels[given]) else column
}
