# Joins the fits of single resamples into the shape that tune_bayes() returns: a
# row for each resample and iteration, with the whole initial design as
# iteration 0. Many of tune's functions rank whatever is in `.metrics`, so the
# scores of unfinished configurations are kept apart, in an attribute.

tune_job_results <- function(job, race, known) {
  names <- config_names(race, known)
  runs <- Map(function(runs, label, iter) {
    lapply(Filter(Negate(is.null), runs), label_tune_run, label, iter)
  }, race$runs, names$label, names$iter)
  runs <- c(list(known$rows)[!is.null(known)], unlist(runs, recursive = FALSE))
  standing <- race_standing(race)
  if (length(runs) == 0 && any(race$flat)) {
    abort("state", c(
      "The stored study has stopped, and a store keeps none of tune's results.",
      i = "To go on from earlier results, pass them as {.arg initial}."
    ))
  }
  if (length(runs) == 0 || !any(standing$whole)) {
    abort_no_result(race$study, "iter")
  }
  rows <- merge_tune_runs(job, runs)
  rows$.metrics <- lapply(
    rows$.metrics, without_scores, names$label[standing$failed]
  )
  open <- names$label[standing$open]
  unfinished <- NULL
  if (length(open) > 0) {
    unfinished <- with_configs(rows, function(label) label %in% open)
    unfinished <- unfinished[c(tune_row_ids(rows), ranked_tune_columns(rows))]
    rows <- with_configs(rows, function(label) !label %in% open)
  }
  outcomes <- unlist(lapply(runs, attr, "outcomes"))
  results <- new_tune_iterations(job, rows, outcomes)
  class(results) <- c("gi_tune_results", class(results))
  attr(results, "unfinished") <- unfinished
  attr(results, "study") <- race$study
  tune::.stash_last_result(results)
  results
}

# Each trial's `label` and `iter`. After `known` results, a top-up of the design
# counts as iterations.
config_names <- function(race, known) {
  fitted <- !race$flat & !seq_along(race$flat) %in% race$imported
  initial <- is.null(known) & gi_trials(race$study)$.phase == "initial"
  iter <- max(known$rows$.iter, 0L) + cumsum(fitted & !initial)
  label <- ifelse(
    initial, paste0("initial", zero_padded(cumsum(fitted))),
    paste0("iter", zero_padded(iter))
  )
  list(
    label = replace(replace(label, !fitted, NA), race$imported, known$label),
    iter = replace(replace(iter, initial, 0L), race$imported, known$iter)
  )
}

zero_padded <- function(x) {
  formatC(x, width = nchar(max(x, 0)), flag = "0", format = "d")
}

nested_tune_columns <- function(rows) {
  intersect(c(".metrics", ".notes", ".predictions", ".extracts"), names(rows))
}

# Those from which a ranking can be made.
ranked_tune_columns <- function(rows) {
  intersect(c(".metrics", ".predictions"), names(rows))
}

tune_row_ids <- function(rows) {
  grep("^id|^[.]iter$", names(rows), value = TRUE)
}

plain_resamples <- function(resamples) {
  tibble::as_tibble(lapply(resamples, identity))
}

new_tune_run <- function(fits, rows, outcomes) {
  columns <- as.list(fits)[nested_tune_columns(fits)]
  vctrs::new_data_frame(
    c(columns, list(.resample = rows)),
    outcomes = unlist(outcomes)
  )
}

label_tune_run <- function(run, label, iter) {
  run$.iter <- as.integer(iter)
  for (column in nested_tune_columns(run)) {
    run[[column]] <- lapply(run[[column]], function(table) {
      if (".config" %in% names(table)) {
        table$.config <- rep(label, nrow(table))
      }
      table
    })
  }
  run
}

# In order, since tune gives the resamples their weights by position.
merge_tune_runs <- function(job, runs) {
  fits <- vctrs::vec_rbind(!!!lapply(runs, new_frame))
  fits <- fits[order(fits$.iter, fits$.resample), ]
  groups <- vctrs::vec_group_loc(fits[c(".iter", ".resample")])
  rows <- plain_resamples(job$resamples)[groups$key$.resample, ]
  for (column in nested_tune_columns(fits)) {
    rows[[column]] <- lapply(groups$loc, function(at) {
      join_tables(fits[[column]][at])
    })
  }
  rows$.iter <- groups$key$.iter
  rows
}

# NULL, as in tune, if all are.
join_tables <- function(tables) {
  tables <- Filter(Negate(is.null), tables)
  if (length(tables) > 0) vctrs::vec_rbind(!!!tables)
}

# Otherwise select_best() could choose what the study counts as a failure.
without_scores <- function(table, labels) {
  if (NROW(table) > 0) {
    table$.estimate[table$.config %in% labels] <- NA
  }
  table
}

with_configs <- function(rows, is_wanted) {
  for (column in ranked_tune_columns(rows)) {
    rows[[column]] <- lapply(rows[[column]], function(table) {
      if (!is.null(table)) vctrs::vec_slice(table, is_wanted(table$.config))
    })
  }
  rows
}

unfinished_labels <- function(results) {
  unlist(lapply(attr(results, "unfinished")$.metrics, `[[`, ".config"))
}

# The results as tune's own, with the unfinished configurations put back.
with_unfinished <- function(results) {
  kept <- attributes(results)
  unfinished <- kept[["unfinished"]]
  columns <- lapply(results, identity)
  if (!is.null(unfinished)) {
    ids <- tune_row_ids(unfinished)
    row <- vctrs::vec_match(new_frame(columns[ids]), new_frame(unfinished[ids]))
    for (column in intersect(ranked_tune_columns(unfinished), names(columns))) {
      columns[[column]] <- Map(
        function(...) join_tables(list(...)),
        columns[[column]], unfinished[[column]][row]
      )
    }
  }
  kept$class <- setdiff(kept$class, "gi_tune_results")
  attributes(columns) <- kept[names(kept) != "unfinished"]
  columns
}

#' @exportS3Method tune::collect_metrics
collect_metrics.gi_tune_results <- function(x, ..., all_configs = FALSE) {
  tune::collect_metrics(configs_to_collect(x, all_configs), ...)
}

#' @exportS3Method tune::collect_predictions
collect_predictions.gi_tune_results <- function(x, ..., all_configs = FALSE) {
  tune::collect_predictions(configs_to_collect(x, all_configs), ...)
}

configs_to_collect <- function(x, all_configs) {
  if (!check_flag(all_configs, "all_configs")) {
    attr(x, "unfinished") <- NULL
  }
  with_unfinished(x)
}
