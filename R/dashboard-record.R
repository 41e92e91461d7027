# Results and corrections, from the page's fields.

# A table's fields are named like "value:12".
dash_field_trials <- function(fields) {
  valid <- grepl("^[a-z]+[0-9]*:[0-9]{1,9}$", fields)
  as.integer(sub(".*:", "", replace(fields, !valid, NA)))
}

dash_typed_rows <- function(study, request) {
  trial <- sort(unique(dash_field_trials(names(request$fields))))
  text <- function(name) dash_field(request, sprintf("%s:%d", name, trial))
  label <- function(name) sprintf("the %s of trial %d", name, trial)
  value <- dash_outcomes(text("value"), label("result"))
  failed <- nzchar(text("failed"))
  both <- trial[failed & !is.na(value)]
  if (length(both) > 0) {
    abort("input", "Trial {both[1]} has a result, and is also ticked as failed.
                    Clear one of the two.")
  }
  fields <- dash_measure_fields(gi_trials(study))
  measures <- Map(function(name, field) {
    dash_readings(study, name, text(field), label(name))
  }, unname(fields), names(fields))
  size <- dash_amounts(text("size"), label("size"))
  new_frame(c(measures, list(
    .trial = trial, .value = replace(value, failed, NaN),
    .cost = dash_amounts(text("cost"), label("cost")), .message = text("note"),
    .block = rep(dash_field(request, "block"), length(trial))
  ), if (!all(is.na(size))) list(.size = size)))
}

# A measure that is only recorded is text, unless all of it reads as numbers.
dash_readings <- function(study, name, text, label) {
  numeric <- name %in% modelled_measures(terms_of(study)) ||
    !anyNA(dash_plain_numbers(text[nzchar(text)]))
  if (numeric) dash_numbers(text, label) else text
}

dash_record_typed <- function(study, request) {
  rows <- dash_typed_rows(study, request)
  filled <- rows$.trial[dash_is_filled(rows$.value)]
  if (length(filled) == 0) {
    abort("input", "Type a result, or tick Failed, for at least one trial.")
  }
  fields <- names(request$fields)
  list(
    text = dash_observe(study, rows),
    clear = c(fields[dash_field_trials(fields) %in% filled], "block")
  )
}

# Records the rows that are not blank, and says what came of it.
dash_observe <- function(study, rows, as_run = FALSE) {
  rows <- rows[dash_is_filled(rows[[".value"]]), , drop = FALSE]
  note <- readable_text(rows[[".message"]] %||% character(nrow(rows)))
  note[is.na(rows[[".value"]]) & !nzchar(note)] <- "Marked as failed."
  before <- gi_trials(study)$.state
  gi_observe(study, rows, message = note, as_run = as_run)
  after <- gi_trials(study)$.state
  trial <- rows[[".trial"]]
  fresh <- trial[!before[trial] %in% c("done", "failed")]
  counts <- c(
    result = sum(after[fresh] == "done"),
    failure = sum(after[fresh] == "failed")
  )
  counts <- counts[counts > 0]
  recorded <- paste(Map(count_of, counts, names(counts)), collapse = " and ")
  repeated <- length(trial) - length(fresh)
  pending <- sum(after == "pending")
  c(
    if (length(fresh) > 0) paste0("Recorded ", recorded, "."),
    if (repeated > 0) paste0("Already recorded: ", repeated, "."),
    if (pending > 0) paste0("Still pending: ", format_count(pending), ".")
  )
}

# What a cell of the history holds, to `digits`.
dash_cell_text <- function(rows, name, digits = 15) {
  measure <- dash_measure_fields(rows)[name]
  column <- rows[[if (is.na(measure)) paste0(".", name) else measure]]
  text <- if (is.character(column)) {
    readable_text(column)
  } else {
    dash_format(column, digits)
  }
  replace(text, name == "value" & rows$.state == "failed", "failed")
}

dash_correct <- function(study, request) {
  trials <- gi_trials(study)
  fields <- names(request$fields)
  known <- dash_field_trials(fields) %in% trials$.trial
  measures <- dash_measure_fields(trials)
  groups <- sub("^[.]", "", dash_grouping(trials))
  nouns <- c(
    value = "result", cost = "cost", se = "standard error",
    stats::setNames(nm = groups), measures
  )
  fields <- fields[known & sub(":.*", "", fields) %in% names(nouns)]
  if (length(fields) == 0) {
    abort("input", "Nothing is changed. Type over a result or a cost first.")
  }
  trial <- dash_field_trials(fields)
  name <- sub(":.*", "", fields)
  label <- paste("the", nouns[name], "of trial", trial)
  now <- vapply(seq_along(fields), function(k) {
    dash_cell_text(trials[trial[k], ], name[k])
  }, "")
  dash_check_fresh(request, stats::setNames(now, fields), label)
  text <- dash_field(request, fields)
  blank <- !nzchar(text) & name %in% c("value", "cost", groups)
  if (any(blank)) {
    abort("input", c(
      "Type {label[blank][1]}: it cannot be blank.",
      i = "For a trial that gave no result, type the word failed. To take one
           out, use Withdraw results on the History page."
    ))
  }
  edited <- measures[intersect(name, names(measures))]
  kept <- c(".trial", ".value", ".cost", ".se", ".state", dash_grouping(trials))
  rows <- trials[c(kept, edited)]
  for (kind in unique(name)) {
    own <- name == kind
    if (kind %in% names(edited)) {
      rows[trial[own], edited[[kind]]] <-
        dash_readings(study, edited[[kind]], text[own], label[own])
    } else {
      read <- switch(kind,
        value = dash_outcomes,
        block = function(text, label) text,
        dash_amounts
      )
      rows[trial[own], paste0(".", kind)] <- read(text[own], label[own])
    }
  }
  list(text = dash_mend(study, rows[unique(trial), ]), clear = fields)
}

# A result typed for a withdrawn trial is its first, and so no correction.
dash_mend <- function(study, rows) {
  late <- !rows$.state %in% c("done", "failed")
  if (!any(late)) {
    gi_correct(study, rows)
    return(paste0("Corrected trial ", list_values(rows$.trial, 12), "."))
  }
  if (!all(late & dash_is_filled(rows$.value))) {
    abort("input", "Trial {rows$.trial[late][1]} was withdrawn. Type its result,
                    and save that apart from any corrections.")
  }
  dash_observe(study, rows)
}
