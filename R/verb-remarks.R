# What the recording verbs say of what they took. They speak only once it is in
# the log, so a handler that stops at a warning loses no result.

# Of the `event` that came from a user's `rows`, or NULL if they held no news.
remark_on_event <- function(state, event, rows) {
  if (is.null(event)) {
    return()
  }
  if (event$type != "correct") {
    announce_failures(event)
  }
  remark_on_columns(state, event, rows)
  remark_on_results(state, event$trial)
  if (!is.null(state$terms[["measures"]])) {
    remark_on_measures(state, event$trial)
  }
  if (!is.null(event[["source"]])) {
    remark_on_levels(state, event)
  }
  if (!is.null(event[["ids"]])) {
    problem_remark(state, event)
  }
}

announce_failures <- function(event) {
  failed <- event$trial[is.na(event$value)]
  if (length(failed) > 0) {
    inform("failure", c(
      "!" = "Recorded {length(failed)} failure{?s}, for {.field .trial}
             {list_values(failed)}.",
      i = "If that is a mistake, {.fn gi_correct} mends it."
    ))
  }
}

# Those of `topics` that this handle has yet to bring up, so that a loop says
# each thing once.
unsaid <- function(state, topics) {
  topics <- topics[!topics %in% state$cache$said]
  cache <- state$cache
  cache$said <- c(cache$said, topics)
  topics
}

# gi_pending() adds these to the package's own columns.
holder_names <- c(".host", ".pid", ".alive")

remark_on_columns <- function(state, event, rows) {
  given <- if (is.list(rows)) attr(rows, "names")
  # A loop gives the same columns every time.
  cache <- state$cache
  if (identical(cache$kept_columns, list(given, state$updated))) {
    return()
  }
  known <- c(
    .subset2(state$problem, "columns"), reserved_names, holder_names,
    state$terms[["measures"]],
    if (!is.null(.subset2(state$problem, "item_groups"))) "group"
  )
  known <- known[known != ".size" | is_sized(state)]
  extra <- which(is.na(match(given, known)))
  if (length(extra) == 0) {
    cache$kept_columns <- list(given, state$updated)
    return()
  }
  lost <- vapply(extra, function(k) is_lost(.subset2(rows, k), event), NA)
  lost <- unsaid(state, given[extra[lost]])
  if (length(lost) > 0) {
    inform("columns", c(
      "The study does not keep the {cli::qty(length(lost))}column{?s}
       {list_values(lost, 12)}.",
      i = "It keeps only each trial's inputs, result, cost, standard error and
           message, so hold on to your table.",
      i = if (inherits(state$problem, "study_problem")) {
        "To keep more, name them in {.code gi_update(x, measures = )}."
      }
    ))
  }
}

remark_on_measures <- function(state, trial, once = FALSE) {
  ledger <- state$ledger
  for (name in modelled_measures(state$terms)) {
    own <- trial[ledger$state[trial] == "done" & is.na(ledger$source[trial])]
    lacking <- own[is.na(readings(state, name, own))]
    if (length(lacking) > 0 && (!once || length(unsaid(state, name)) > 0)) {
      inform("measure", c(
        "!" = "There is no {list_values(name)} for trial
               {list_values(lacking)}.",
        i = "The rest is recorded, but a point is not recommended without it.
             {.fn gi_correct} adds it."
      ))
    }
  }
}

# A misspelt level would pass for one that only the related task had.
remark_on_levels <- function(state, event) {
  for (name in state$problem$columns) {
    labels <- unique(extra_column(state, name, event$trial))
    labels <- labels[!is.na(labels)]
    if (length(labels) > 0) {
      inform("levels", c(i = "The study has no {list_values(name)} of
        {list_values(labels)}. Those rows tell only of the other inputs."))
    }
  }
}

# Does the column hold something, which was not also given as an argument?
is_lost <- function(column, event) {
  if (!is_plain_column(column)) {
    return(TRUE)
  }
  filled <- !is.na(column)
  if (!is.numeric(column)) {
    filled <- filled & !is_blank(column)
  }
  is_given_as <- function(part) {
    same <- if (length(part) == length(column)) part[filled] == column[filled]
    any(same, na.rm = TRUE) && all(same, na.rm = TRUE)
  }
  any(filled) && !any(vapply(event[result_parts], is_given_as, NA))
}

# Of the results that these trials have.
remark_on_results <- function(state, trial) {
  if (inherits(state$problem, "study_problem")) {
    return(remark_on_bound(state, trial))
  }
  given <- any(state$ledger$se[trial] > 0, na.rm = TRUE)
  if (given && length(unsaid(state, ".se")) > 0) {
    inform("se", c(
      "Standard errors are kept, but the search does not use them.",
      i = "Only a study weighs results by {.arg se}. Races and curves go by how
           the results themselves vary, and boxes take them as exact."
    ))
  }
}

remark_on_bound <- function(state, trial) {
  past <- past_bound(state, trial, stray_report$sds)
  if (length(past) > 0) {
    warn("bound", c(
      "A result is better than the study's bound of {state$problem$bound}:
       {list_values(state$ledger$value[past])}, for {.field .trial}
       {list_values(past)}.",
      i = "If that is a slip, {.fn gi_correct} mends it. Unless it is that or
           noise, the bound is wrong, and the study may stop too soon."
    ))
  }
}

# Only a trial's first result can move it.
remark_on_kept_inputs <- function(state, trial, rows) {
  if (!is.data.frame(rows)) {
    return()
  }
  edited <- trial[problem_differs(state, trial_ids(state, trial), rows)]
  if (length(edited) > 0) {
    warn("inputs", c(
      "The inputs given for trial {list_values(edited)} are not the recorded
       ones, which stand.",
      i = "A finished trial's inputs cannot change. Correct its result to a
           failure, and import what was really run."
    ))
  }
}

# `trial` are those whose values have just been changed.
remark_on_auto_lambda <- function(x, state, trial) {
  if (is.null(state$terms$auto) || length(trial) == 0) {
    return()
  }
  lambdas <- field_of(field_of(x$log, "terms"), "lambda")
  chosen <- max(0, which(lengths(lambdas) > 0))
  before <- trial %in% unlist(state$touched[seq_len(chosen)]) &
    !(state$ledger$finished[trial] > chosen) %in% TRUE
  if (any(before) && chosen < state$version) {
    inform("lambda", c(
      "Lambda stays at {format_number(state$terms$lambda)}, which was chosen
       with the old result of trial {list_values(trial[before])}.",
      i = "To choose it afresh, call {.code gi_update(x, lambda = \"auto\")}."
    ))
  }
}
