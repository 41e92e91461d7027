#' Record results
#'
#' Results may arrive in any order. The vectors follow the rows of `trials`, and
#' default to its `.value`, `.cost`, `.se` and `.message` columns, so a
#' filled-in run sheet goes straight in. Either every row is recorded or none
#' is.
#'
#' Repeating a result is harmless. A different result for a finished trial is
#' refused: use [gi_correct()].
#'
#' A study's measures (see [gi_study()]) are further columns of `trials`. One
#' that is missing can be added later, with [gi_correct()]. Other columns are
#' not kept, and a message names each of them once. A value better than a
#' study's `bound`, by more than its stated noise explains, is recorded with a
#' warning.
#'
#' In a study with a `size`, edit `.size` to the units that were really run. The
#' declared cost follows it.
#'
#' @inheritParams gi_suggest
#' @param trials A data frame of rows from [gi_suggest()], or a numeric vector
#'   of their `.trial` ids.
#' @param value Numeric vector: the outcomes. `NA`, `NaN` and infinite values
#'   record a failure, which is charged like any other trial. A race's scores
#'   must lie in its `range`; for boxes, see [box_kinds].
#' @param cost Numeric vector, or `NULL`: what each trial really cost, replacing
#'   the declared cost where it is not `NA`. Under [cost_learned()] a successful
#'   trial needs one. A `difftime` is read as seconds.
#' @param se Numeric vector, or `NULL`: the standard error of each value. A
#'   study weighs its results by it. Races, curves and boxes keep it, but do not
#'   search by it, and say so once.
#' @param message Character vector, or `NULL`: a note, such as why a run failed.
#' @param ... Must be empty.
#' @param as_run Logical. Inputs in `trials` that differ from the suggestion by
#'   more than rounding (a thousandth of the input's range), or that are another
#'   candidate's, are refused, unless this is `TRUE`, which records them as what
#'   was really run. For another candidate, edit its inputs, `.row` or both.
#' @param block A string, number or date, a vector with one for each row, or
#'   `NULL` for any `.block` column: the week, plate or batch that the results
#'   come from. Results of one block share an unknown shift, and those without
#'   one have none. It is for a study with the package's own model.
#' @return `x`, invisibly. It is changed in place.
#' @examples
#' study <- gi_study(gi_space(ph = gi_real(4, 9)), "maximize", budget = 12)
#' sheet <- gi_suggest(study, n = 3)
#' sheet$.value <- c(61, 74, NA)
#' gi_observe(study, sheet)
#' gi_trials(study)
#' @export
gi_observe <- function(x, trials, value = NULL, cost = NULL, se = NULL,
                       message = NULL, ..., as_run = FALSE, block = NULL) {
  check_no_dots(...)
  state <- state_of(x)
  as_run <- check_flag(as_run, "as_run")
  if (missing(trials)) {
    check_trials(state)
  }
  trials <- without_unrun(trials, value, cost, se, message)
  event <- transact(x, state, function() {
    trial <- check_trials(state, trials)
    results <- read_results(trials, length(trial), value, cost, se, message)
    ids <- inputs_as_run(state, trial, trials, as_run)
    results <- with_groups(state, results, trials, trial, block)
    observation(state, with_measures(state, trial, results, trials), ids)
  })
  remark_on_event(state, event, trials)
  if (as_run && is.data.frame(trials)) {
    repeated <- trials[!trials[[".trial"]] %in% event$trial, , drop = FALSE]
    remark_on_kept_inputs(state, repeated[[".trial"]], repeated)
  }
  invisible(x)
}

# The event that records these results, or NULL if there is nothing new.
observation <- function(state, results, ids = NULL) {
  if (!all(state$ledger$state[results$trial] == "pending")) {
    fresh <- lacks_result(state, results)
    results <- take_rows(results, fresh)
    ids <- if (!is.null(ids)) take_rows(ids, fresh)
  }
  if (length(results$trial) == 0) {
    return(NULL)
  }
  results$cost <- charged_cost(state, results, ids)
  problem_vet(state, c(list(type = "observe"), results, list(ids = ids)))
}

# A trial that has a result may be given only that one again.
lacks_result <- function(state, results) {
  repeated <- state$ledger$state[results$trial] %in% c("done", "failed")
  gone <- !repeated & state$ledger$phase[results$trial] == "imported"
  if (any(gone)) {
    abort("state", c(
      "Trial {list_values(results$trial[gone])} was imported, and then
       withdrawn.",
      i = "To bring it back, import it again."
    ))
  }
  check_same_results(state, take_rows(results, repeated))
  !repeated
}

# New `ids` for the trials, or NULL if they were run as suggested.
inputs_as_run <- function(state, trial, trials, as_run) {
  if (!is.data.frame(trials)) {
    return(NULL)
  }
  ids <- trial_ids(state, trial)
  if (as_run) {
    moved <- problem_as_run(state, ids, trials)
    return(if (!identical(moved, ids)) moved)
  }
  differs <- problem_differs(state, ids, trials)
  if (any(differs, na.rm = TRUE)) {
    first <- which(differs)[1]
    abort("state", c(
      "The inputs of trial {trial[first]} in {.arg trials} are not the
       suggested ones: {describe_row(problem_present(state, ids), first, 7)}.",
      i = "If they are what was really run, pass {.code as_run = TRUE}."
    ))
  }
  NULL
}

check_same_results <- function(state, results) {
  ledger <- state$ledger
  trial <- results$trial
  for (name in intersect(c("value", "cost", "se", "size"), names(results))) {
    given <- results[[name]]
    recorded <- ledger[[name]][trial]
    unsaid <- name != "value" & is.na(given)
    first <- which(!same_numbers(recorded, given) & !unsaid)[1]
    if (!is.na(first)) {
      abort("state", c(
        "Trial {trial[first]} already has the {.arg {name}} {recorded[first]},
         not {given[first]}.",
        i = "To change a recorded result, use {.fn gi_correct}."
      ))
    }
  }
  block <- results[["block"]]
  moved <- which(!is.na(block) & !(block == ledger$block[trial]) %in% TRUE)
  if (length(moved) > 0) {
    abort("state", c(
      "Trial {trial[moved[1]]} is finished, and is not in the block
       {list_values(block[moved[1]])}.",
      i = "To change its {.field .block}, give that row to {.fn gi_correct}."
    ))
  }
  for (k in seq_along(results[["extras"]])) {
    check_same_measures(state, trial[k], results$extras[[k]])
  }
}

check_same_measures <- function(state, trial, given) {
  for (name in names(given)) {
    recorded <- extra_column(state, name, trial)
    if (!identical(as.character(recorded), as.character(given[[name]]))) {
      abort("state", c(
        "Trial {trial} is finished, and its {list_values(name)} is
         {format_value(recorded)}, not {format_value(given[[name]])}.",
        i = "To add or change a measure, give that row to {.fn gi_correct}."
      ))
    }
  }
}

charged_cost <- function(state, results, ids) {
  cost <- results$cost
  unreported <- !results$reported
  if (!any(unreported)) {
    return(cost)
  }
  if (learns_costs(state) && any(unreported & !is.na(results$value))) {
    abort("input", c(
      "{.arg cost} is missing for trial
       {list_values(results$trial[unreported & !is.na(results$value)])}.",
      i = "This study learns its costs, so each result needs one. An estimate
           will do; {.fn gi_correct} can mend it later."
    ))
  }
  declared <- state$ledger$expected[results$trial]
  size <- results[["size"]]
  if (!is.null(size)) {
    declared <- resized_cost(state, results$trial, declared, size)
  }
  if (!is.null(ids) && !"cost" %in% state$lacking) {
    moved <- problem_cost(state, ids) * (size %||% 1) / least_size(state) +
      changes_made(state, results$trial, ids)
    declared[!is.na(moved)] <- moved[!is.na(moved)]
  }
  cost[unreported] <- declared[unreported]
  cost[is.na(cost)] <- 0
  cost
}

#' Add earlier results
#'
#' Results from before the study inform the model and count toward the initial
#' design, but are not charged. Points outside the space or the table of
#' candidates are used as evidence, and never recommended. An input that
#' rounding to three or more digits took past the end of its range counts as on
#' it. A candidate's inputs are recognized from six digits.
#'
#' A result that a study or boxes have already, with the same inputs and value,
#' counts again, with a warning. Races and curves refuse it. [gi_withdraw()]
#' takes imported rows out again.
#'
#' A race takes any pattern of cells, one score for each, and never buys them
#' again. A box's results advance it in the order of their rows.
#'
#' @section Related work:
#' Give a `source` for results of a task that is only like this one: another
#' substrate, last month's data, a simulation. Each source gets a model of its
#' own, and the study learns how far its own results follow that model, so the
#' source may be on another scale, or turn out to be no help. Half of the
#' initial design goes where the sources look best.
#'
#' Such results are never the best, do not count toward the design, and are no
#' bar to trying the same point. They may have levels that the study lacks.
#' Their measures guide the study's likewise; their `cost` and `se` are only
#' recorded. A source needs three results to be of use, and a study takes up to
#' 20 sources.
#'
#' @inheritParams gi_observe
#' @param data A data frame with the identifying columns. For a table of
#'   candidates, either the inputs or `.row` will do. A study with a range of
#'   sizes needs `.size`. A race also takes a matrix of arms by items, with `NA`
#'   where there is no score, matched by its row and column names if it has
#'   them.
#' @param cost Numeric vector, or `NULL`: what each result cost, from which
#'   [cost_learned()] learns.
#' @param source A string, a character vector with an element for each row, or
#'   `NULL` for any `.source` column: the related task that the results are
#'   from. `NA` is the study's own. It is for a study with the package's own
#'   model.
#' @return `x`, invisibly. It is changed in place.
#' @examples
#' study <- gi_study(gi_space(ph = gi_real(4, 9)), "maximize", budget = 12)
#' gi_import(study, data.frame(ph = c(3.5, 5, 7)), value = c(80, 55, 71))
#' gi_best(study)
#' @export
gi_import <- function(x, data, value = NULL, cost = NULL, se = NULL, ...,
                      source = NULL, block = NULL) {
  check_no_dots(...)
  state <- state_of(x)
  if (!missing(data)) {
    if (inherits(x, "gi_race") && is.matrix(data)) {
      data <- tabulate_scores(state, data)
    }
    data <- without_unrun(data, value, cost, se)
  }
  n <- nrow(check_data_frame(data, "data"))
  results <- read_results(data, n, value, cost, se, NULL)
  source <- read_sources(state, given_or_column(source, data, ".source"), n)
  event <- transact(x, state, function() {
    found <- if (is.null(source)) {
      list(ids = problem_identify(state, data, "data"))
    } else {
      identify_related(state, data, !is.na(source))
    }
    trial <- state$trials + seq_len(n)
    event <- c(list(type = "import", trial = trial, ids = found$ids), results)
    event <- with_groups(state, event, data, trial, block)
    columns <- c(read_measures(state, data, n), found$extras)
    event$extras <- by_trial(columns, trial)
    event$source <- source
    # Another task's costs are not this one's to learn from.
    event$reported[!is.na(source)] <- FALSE
    if (n > 0) problem_vet(state, event)
  })
  remark_on_event(state, event, data)
  invisible(x)
}

# By row; NULL if all are the study's own.
read_sources <- function(state, source, n) {
  if (is.null(source) || (is.atomic(source) && all(is_blank(source)))) {
    return(NULL)
  }
  if (!is.character(source) && !is.factor(source)) {
    abort_argument(source, "source", "a string, such as \"March\"")
  }
  check_own_model(state, "source")
  source <- check_length(as.character(source), n, "source", "row")
  source[is_blank(source)] <- NA
  count <- sum(!is.na(union(source_names(state), source)))
  check_limit(count, most_sources, "sources")
  source
}

#' Mend a recorded result
#'
#' Replaces the value, cost or standard error of finished trials, failed and
#' imported ones too. What is not given stays as it was, and the study's log
#' keeps both versions. An edited `.message` column is taken too, as are the
#' columns of a study's measures, where `NA` withdraws a reading, and `.size`
#' and `.block`. Inputs cannot be changed, and edited ones give a warning. To
#' take a result out altogether, use [gi_withdraw()].
#'
#' [gi_progress()] follows the right results. A `lambda` that the study chose
#' for itself stays, until `gi_update(x, lambda = "auto")`.
#'
#' @inheritParams gi_observe
#' @param trials A data frame with a `.trial` column, such as edited rows of
#'   [gi_trials()], or a numeric vector of ids.
#' @param value Numeric vector, or `NULL`: the right outcomes. `NA` turns a
#'   result into a failure.
#' @param cost Numeric vector, or `NULL`: the right costs. `NA` keeps a cost.
#' @return `x`, invisibly. It is changed in place.
#' @examples
#' study <- gi_study(gi_space(ph = gi_real(4, 9)), "maximize", budget = 12)
#' trial <- gi_suggest(study)
#' gi_observe(study, trial, 610)
#' gi_correct(study, trial, 61)
#' gi_best(study)
#' @export
gi_correct <- function(x, trials, value = NULL, cost = NULL, se = NULL) {
  state <- state_of(x)
  trial <- check_trials(state, trials)
  before <- state$ledger$value[trial]
  event <- transact(x, state, function() {
    check_finished(state, trial)
    ledger <- state$ledger
    measures <- read_measures(state, trials, length(trial))
    groups <- with_groups(state, list(), trials, trial)
    grouped <- any(c(".size", ".block") %in% names(trials))
    results <- corrected_results(
      ledger, trial,
      given_or_column(value, trials, ".value") %||%
        if (!is.null(measures) || grouped) ledger$value[trial],
      given_or_column(cost, trials, ".cost"),
      given_or_column(se, trials, ".se"),
      given_or_column(NULL, trials, ".message")
    )
    results[names(groups)] <- groups
    if (is_sized(state)) {
      declared <- which(!results$reported)
      resized <- resized_cost(state, trial, results$cost, results$size)
      results$cost[declared] <- resized[declared]
    }
    results$extras <- by_trial(measures, trial, ledger$extras[trial])
    results$reported[!is.na(ledger$source[trial])] <- FALSE
    if (length(trial) > 0) {
      problem_vet(state, c(list(type = "correct", trial = trial), results))
    }
  })
  remark_on_event(state, event, trials)
  remark_on_kept_inputs(state, trial, trials)
  remark_on_auto_lambda(x, state, trial[!same_numbers(before, event$value)])
  invisible(x)
}

check_finished <- function(state, trial) {
  unfinished <- trial[!state$ledger$state[trial] %in% c("done", "failed")]
  if (length(unfinished) > 0) {
    abort("state", c(
      "{.arg trials} includes {list_values(unfinished)}, with no result yet.",
      i = "Record a first result with {.fn gi_observe}."
    ))
  }
}

corrected_results <- function(ledger, trial, value, cost, se, message) {
  if (is.null(value) && is.null(cost) && is.null(se)) {
    abort("input", "Give the right {.arg value}, {.arg cost} or {.arg se}, or a
                    column for one of the study's measures.")
  }
  results <- read_results(
    NULL, length(trial), value %||% ledger$value[trial], cost,
    se %||% ledger$se[trial], NULL
  )
  kept <- is.na(results$cost) | same_numbers(results$cost, ledger$cost[trial])
  results$cost[kept] <- ledger$cost[trial[kept]]
  results$reported[kept] <- ledger$reported[trial[kept]]
  same_state <- is.na(results$value) == is.na(ledger$value[trial])
  results$message[same_state] <- ledger$message[trial[same_state]]
  message <- read_messages(message, length(trial))
  edited <- !is.na(message) & !(message == ledger$message[trial]) %in% TRUE
  results$message[edited] <- message[edited]
  results
}
