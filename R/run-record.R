# From what gi_run()'s `fn` returned to the log. An `outcome` is a list of that
# `result` or the `error` that was raised, and the `seconds` that it took.

finish_rows <- function(run, rows, outcome) {
  if (!is.null(outcome$error)) {
    outcome$result <- failed_result(rows, outcome$error)
    # If fn's costs are dollars, the time that an error took is not one.
    if (run$reports_cost) {
      outcome$seconds <- NA
    }
  }
  run$reports_cost <- run$reports_cost || "cost" %in% names(outcome$result)
  if (is.null(run$state$link)) {
    return(record_outcome(run, rows, outcome))
  }
  # It is paid for, so it waits in the handle until a write succeeds.
  x <- run$x
  x$unsaved <- c(x$unsaved, list(list(
    rows = rows, result = outcome$result, seconds = outcome$seconds
  )))
  save_results(run)
}

save_results <- function(run) {
  x <- run$x
  drop_first <- function(...) x$unsaved <- x$unsaved[-1]
  while (length(x$unsaved) > 0) {
    outcome <- x$unsaved[[1]]
    withCallingHandlers(
      outlasting_drops(function() record_outcome(run, outcome$rows, outcome)),
      gittinsopt_error_store = function(cause) abort_unsaved(run, cause),
      gittinsopt_error_callback = drop_first
    )
    drop_first()
  }
}

abort_unsaved <- function(run, cause) {
  unsaved <- lapply(run$x$unsaved, `[`, c("rows", "result"))
  trial <- unlist(lapply(unsaved, function(one) one$rows$.trial))
  abort("store", c(
    "The result of trial {list_values(trial)} could not be written.",
    i = "The first was {describe_value(unsaved[[1]]$result)}. All are in this
         error's {.field unsaved}.",
    i = "Mend the store, then call {.fn gi_run} on the same handle, which is
         this error's {.field study}."
  ), parent = cause, unsaved = unsaved, study = run$x)
}

record_outcome <- function(run, rows, outcome) {
  state <- run$state
  trial <- .subset2(rows, ".trial")
  result <- outcome$result
  late <- NULL
  event <- transact(run$x, state, function() {
    withCallingHandlers(
      {
        results <- read_outcome(state, trial, result, outcome$seconds)
        finished <- state$ledger$state[trial] %in% c("done", "failed")
        if (any(finished)) {
          late <<- take_rows(results, finished)
          results <- take_rows(results, !finished)
        }
        observation(state, results)
      },
      gittinsopt_error = function(cause) abort_unreadable(result, cause)
    )
  })
  run$just_wrote <- !is.null(event)
  poke(run, "recorded", length(run$recorded) + 1L, list(event$trial))
  if (!is.null(event) && !is.null(state$terms[["measures"]])) {
    remark_on_measures(state, event$trial, once = TRUE)
  }
  if (!is.null(late)) {
    report_late_results(state, late)
  }
}

abort_unreadable <- function(result, cause) {
  abort("callback", c(
    "{.arg fn} returned {describe_value(result)}, which cannot be recorded.",
    i = "It must return one number for each row, or
         {.code list(value = , cost = , se = )} with any of the study's
         measures.",
    i = "The suggestion is still pending, and what was returned is in this
         error's {.field result}."
  ), parent = cause, result = result)
}

read_outcome <- function(state, trial, result, seconds) {
  n <- length(trial)
  if (!is.list(result)) {
    result <- list(value = result)
  }
  parts <- names(result) %||% character(length(result))
  known <- c(
    result_parts, state$terms[["measures"]], ".block", ".size"[is_sized(state)]
  )
  unknown <- parts[!parts %in% known]
  if (length(unknown) > 0) {
    abort("input", "The list has an entry named {list_values(unknown[1])}.")
  }
  cost <- result[["cost"]] %||% if (is_learned(state$terms$cost)) seconds / n
  results <- read_results(
    NULL, n, result[["value"]], cost, result[["se"]], result[["message"]]
  )
  results <- with_groups(state, results, result, trial)
  with_measures(state, trial, results, result)
}

# Someone else recorded these trials while they were being evaluated.
report_late_results <- function(state, late) {
  differs <- !same_numbers(state$ledger$value[late$trial], late$value)
  if (any(differs)) {
    late <- take_rows(late, differs)
    warn("late", c(
      "Trial {list_values(late$trial, 100)} had a result, which stands.",
      i = "To record this run's {list_values(late$value, 100)} instead, use
           {.fn gi_correct}."
    ))
  }
}
