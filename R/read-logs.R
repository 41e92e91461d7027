# What the logs of evaluation harnesses have in common. Each is read into
# entries of `arm`, `task`, `item`, `metric` and `value`, all text. An entry
# with no `metric` is a call that failed.

is_json_text <- function(content) {
  opening <- "^\\s*(//[^\r\n]*\\s+)*(\\{\\s*[\"}]|\\[\\s*[]{])"
  grepl(opening, content, perl = TRUE, useBytes = TRUE)
}

# A list of the objects in JSON text: one, an array's, or one a line.
json_records <- function(content) {
  check_installed("jsonlite", "to read evaluation logs")
  # Python writes NaN and Infinity, which JSON does not allow bare.
  bare <- "\"(?:[^\"\\\\]++|\\\\.)*+\"(*SKIP)(*F)|(NaN|-?Infinity)"
  content <- replace_bytes(bare, "\"\\1\"", content)
  content <- as_utf8(replace_bytes("^\\s*(//[^\r\n]*\\s+)+", "", content))
  lines <- strsplit(replace_bytes("\r\n?", "\n", content), "\n", fixed = TRUE)
  lines <- as_utf8(lines[[1]])
  filled <- which(grepl("\\S", lines, perl = TRUE, useBytes = TRUE))
  if (length(filled) > 1 && jsonlite::validate(lines[filled[1]])) {
    return(lapply(filled, function(k) {
      parse_log(lines[k], paste("Line", k, "of the file"))
    }))
  }
  parsed <- parse_log(content, "The file")
  if (is.null(names(parsed))) parsed else list(parsed)
}

parse_log <- function(json, what) {
  tryCatch(
    jsonlite::parse_json(json, bigint_as_char = TRUE),
    error = function(cause) {
      reason <- sub("(?s)\n.*", "", conditionMessage(cause),
        perl = TRUE, useBytes = TRUE
      )
      abort_read(c(
        "{what} is not valid JSON ({reason}).",
        i = "It may be cut short, or have a comma after its last item."
      ))
    }
  )
}

# `x[[a]][[b]]`, or NULL wherever a log is not shaped as expected.
json_field <- function(x, ...) {
  for (name in c(...)) {
    x <- if (is.list(x) && name %in% names(x)) x[[name]]
  }
  x
}

# One filled value as text, or else `otherwise`.
json_text <- function(x, otherwise = NA_character_) {
  if (!rlang::is_scalar_atomic(x) || is.na(x) || !nzchar(x)) {
    return(otherwise)
  }
  if (is.numeric(x)) exact_numerals(x) else trimws(x)
}

field_text <- function(x, name, otherwise = NA_character_) {
  json_text(json_field(x, name), otherwise)
}

json_log <- function(content, path, reading) {
  records <- json_records(content)
  first <- if (length(records) > 0) records[[1]]
  results <- json_field(first, "results", "results") %||%
    json_field(first, "results") %||% records
  if (!is.null(json_field(first, "doc_id"))) {
    lm_eval_samples(records, path)
  } else if (!is.null(json_field(first, "eval", "model"))) {
    inspect_log(first, json_field(first, "samples"), reading)
  } else if (are_promptfoo_results(results)) {
    promptfoo_results(results)
  } else if (!is.null(json_field(first, "configs"))) {
    abort_read(c(
      "This is lm-evaluation-harness's summary, with no score for each item.",
      i = "Read the {.file samples_*.jsonl} files that {.code --log_samples}
           writes beside it."
    ))
  } else {
    abort_read(c(
      "The file is JSON, but not a log of lm-evaluation-harness, Inspect, vitals
       or promptfoo.",
      i = "Save other tables as CSV."
    ))
  }
}

# `scores` has, for each item, a character vector named by metric, or NULL if
# the call failed.
log_part <- function(arm, task, item, scores) {
  if (anyNA(item)) {
    abort_read("Record {which(is.na(item))[1]} of the log names no item.")
  }
  scores[vapply(scores, is.null, NA)] <- list(stats::setNames("NaN", NA))
  each <- rep(seq_along(item), lengths(scores))
  list(kind = "log", data = list(
    arm = rep_len(arm, length(item))[each], task = rep(task, length(each)),
    item = item[each], metric = as.character(unlist(lapply(scores, names))),
    value = as.character(unlist(scores, use.names = FALSE))
  ))
}

relabel_arms <- function(arm, label) {
  if (length(unique(arm)) > 1) paste(label, arm) else rep(label, length(arm))
}

log_scores <- function(entries, reading) {
  metric <- choose_metric(entries$metric, reading)
  entries$item <- task_items(entries, reading)
  cell <- match(entries$arm, entries$arm) +
    length(entries$arm) * (match(entries$item, entries$item) - 1)
  chosen <- entries$metric %in% c(metric, NA)
  lacking <- length(setdiff(cell, cell[chosen]))
  if (lacking > 0) {
    remark_on(reading, "Left out {lacking} item{?s} with no
      {list_values(metric)}.")
  }
  entries <- take_rows(entries, chosen)
  cell <- match(cell[chosen], unique(cell[chosen]))
  value <- log_values(entries)
  if (anyDuplicated(cell)) {
    remark_on(reading, c(
      "Averaged the repeated scores of
       {list_values(unique(entries$arm[duplicated(cell)]))}.",
      i = "To keep runs of one model apart, name their paths."
    ))
  }
  failed <- is.na(value)
  if (any(failed)) {
    remark_on(reading, "{sum(failed)} call{?s} failed or had no score, and
      {?is/are} not counted as 0.")
  }
  totals <- rowsum(cbind(replace(value, failed, 0), !failed), cell)
  c(
    take_rows(entries[c("arm", "item")], !duplicated(cell)),
    list(.value = unname(totals[, 1] / totals[, 2]))
  )
}

choose_metric <- function(metrics, reading) {
  metrics <- sort(unique(metrics), method = "radix")
  metrics <- c(intersect("score", metrics), setdiff(metrics, "score"))
  if (length(metrics) == 0) {
    abort_read("The log holds no scores.")
  }
  if (is.null(reading$metric)) {
    others <- setdiff(metrics[-1], "pass")
    if (length(others) > 0) {
      remark_on(reading, "Read the metric {list_values(metrics[1])}. For
        {list_values(others)}, give {.arg metric}.")
    }
    return(metrics[1])
  }
  place <- match_loosely(reading$metric, metrics)
  if (is.na(place)) {
    abort_read("The log has no metric {list_values(reading$metric)}, only
                {list_values(metrics, 20)}.")
  }
  metrics[place]
}

# Each task numbers its items afresh, so those of several need its name.
task_items <- function(entries, reading) {
  full <- paste0(entries$task, "/", entries$item)
  known <- reading$like$roles[["item"]]$levels
  if (length(unique(entries$task)) > 1 || any(full %in% known)) {
    full
  } else {
    entries$item
  }
}

log_values <- function(entries) {
  word <- lower_case(entries$value)
  # N is Inspect's "no answer", which it scores as 0.
  value <- unname(c(grade_words, n = 0)[word])
  value[is.na(value)] <- suppressWarnings(as.double(word[is.na(value)]))
  at <- match(TRUE, is.na(value) & !word %in% c(NA, "nan", missing_words))
  if (!is.na(at)) {
    abort_read("The {list_values(entries$metric[at])} of item
                {list_values(entries$item[at])} is
                {list_values(entries$value[at])}, which is not a score.")
  }
  replace(value, !is.finite(value), NA)
}
