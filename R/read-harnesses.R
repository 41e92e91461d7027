# The log formats of lm-evaluation-harness, Inspect and promptfoo.

# lm-evaluation-harness --------------------------------------------------------

lm_eval_fields <- c(
  "doc_id", "doc", "target", "arguments", "resps", "filtered_resps", "filter",
  "metrics", "doc_hash", "prompt_hash", "target_hash"
)

lm_eval_samples <- function(records, path) {
  item <- vapply(records, field_text, "", "doc_id")
  filter <- vapply(records, field_text, "", "filter")
  # An item has a line for each filter, which older releases do not name.
  if (anyNA(filter)) {
    place <- stats::ave(seq_along(item), item, FUN = seq_along)
    filter <- paste0("filter", place)
  }
  suffix <- if (length(unique(filter)) > 1) paste0(",", filter) else ""
  scores <- Map(lm_eval_metrics, records, suffix)
  name <- sub("(?i)[.]jsonl?([.]\\w+)?$", "", basename(path), perl = TRUE)
  pattern <- "^samples_(.+)_(\\d{4}-\\d\\d-\\d\\dT[-0-9.]+)$"
  task <- "task"
  model <- NA
  if (grepl(pattern, name)) {
    task <- sub(pattern, "\\1", name)
    summary <- paste0("results_", sub(pattern, "\\2", name), ".json")
    model <- lm_eval_model(file.path(dirname(path), summary))
  }
  # The tasks of one run share its time stamp.
  guess <- enc2utf8(sub(pattern, "run \\2", name))
  part <- log_part(json_text(model, json_text(guess)), task, item, scores)
  part$guessed_arm <- if (is.na(model)) guess
  part
}

lm_eval_metrics <- function(record, suffix) {
  listed <- intersect(unlist(json_field(record, "metrics")), names(record))
  names <- if (length(listed) > 0) listed else names(record)
  names <- sort(setdiff(as.character(names), lm_eval_fields), method = "radix")
  values <- lapply(names, json_field, x = record)
  # A list of verdicts, as IFEval gives, counts as their mean. Other lists are
  # parts of a corpus's metric, such as BLEU.
  values <- lapply(values, function(x) {
    if (is.list(x) && is.logical(unlist(x))) mean(unlist(x)) else x
  })
  text <- vapply(values, json_text, "")
  names(text) <- sprintf("%s%s", names, suffix)
  is_score <- length(listed) > 0 | is.na(text) | text %in% c("TRUE", "FALSE") |
    grepl("^(?i)([-+.0-9e]+|nan|-?infinity|n/a)$", text, perl = TRUE)
  text[is_score & !vapply(values, is.list, NA)]
}

lm_eval_model <- function(path) {
  if (!file.exists(path)) {
    return(NA)
  }
  summary <- json_records(file_text(path, new_reading(quiet = TRUE)))[[1]]
  arguments <- json_field(summary, "config", "model_args")
  if (is.character(arguments)) {
    pairs <- trimws(strsplit(arguments[1], ",", fixed = TRUE)[[1]])
    arguments <- as.list(sub("^[^=]*=", "", pairs))
    names(arguments) <- sub("=.*", "", pairs)
  }
  keys <- c("peft", "pretrained", "model", "model_id", "path", "engine")
  given <- vapply(keys, field_text, "", x = arguments, USE.NAMES = FALSE)
  field_text(summary, "model_name", given[!is.na(given)][1])
}

# Inspect and vitals -----------------------------------------------------------

inspect_log <- function(header, samples, reading) {
  if (length(samples) == 0) {
    abort_read("The Inspect log holds no samples. Run it with samples logged.")
  }
  status <- field_text(header, "status", "started")
  if (status != "success") {
    remark_on(reading, "The log's status is {list_values(status)}, so some
      items may be missing.")
  }
  log_part(
    json_text(json_field(header, "eval", "model"), "model"),
    json_text(json_field(header, "eval", "task"), "task"),
    vapply(samples, field_text, "", "id"),
    lapply(samples, inspect_metrics)
  )
}

# A scorer gives one value, or a dictionary of them.
inspect_metrics <- function(sample) {
  scores <- json_field(sample, "scores")
  unlist(lapply(names(scores), function(scorer) {
    value <- json_field(scores, scorer, "value")
    if (is.null(names(value))) {
      return(stats::setNames(json_text(value), scorer))
    }
    stats::setNames(
      vapply(value, json_text, ""), paste0(scorer, "/", names(value))
    )
  }))
}

inspect_archive <- function(path, reading) {
  members <- zip_members(path)
  member <- function(name) {
    json_records(as_utf8(or_unreadable(
      zip_member_text(path, name), "an Inspect log",
      "Convert it with `inspect log convert --to json`."
    )))
  }
  header <- intersect(c("header.json", "_journal/start.json"), members)[1]
  # The summaries have the scores without the transcripts.
  samples <- if ("summaries.json" %in% members) {
    "summaries.json"
  } else {
    unique(grep("^samples/.*[.]json$", members, value = TRUE))
  }
  inspect_log(
    member(header)[[1]], unlist(lapply(samples, member), recursive = FALSE),
    reading
  )
}

# promptfoo --------------------------------------------------------------------

are_promptfoo_results <- function(records) {
  length(records) > 0 && all(c("success", "provider") %in% names(records[[1]]))
}

# Arms are named, and items numbered, as in promptfoo's CSV.
promptfoo_results <- function(results) {
  numbers <- function(...) {
    suppressWarnings(as.double(vapply(results, field_text, "", ...)))
  }
  arm <- vapply(results, promptfoo_arm, "", USE.NAMES = FALSE)
  # One provider may be listed twice, with different settings.
  column <- numbers("promptIdx", "0")
  key <- paste(column, arm)
  first <- which(!duplicated(key))
  first <- first[order(column[first])]
  arm <- make.unique(arm[first], " #")[match(key, key[first])]
  item <- numbers("testIdx") + 1
  if (anyNA(item)) {
    variables <- vapply(lapply(results, json_field, "vars"), deparse1, "")
    item <- match(variables, unique(variables))
  }
  sorted <- order(column, item)
  log_part(
    arm[sorted], "test", exact_numerals(item[sorted]),
    lapply(results[sorted], promptfoo_metrics)
  )
}

promptfoo_arm <- function(result) {
  provider <- json_field(result, "provider")
  id <- field_text(provider, "id", json_text(provider))
  prompt <- json_field(result, "prompt")
  sprintf(
    "[%s] %s", field_text(provider, "label", id),
    field_text(prompt, "label", field_text(prompt, "display", "prompt"))
  )
}

# `error` is also set when an assertion fails; a call that failed has reason 2,
# or in older releases no grading.
promptfoo_metrics <- function(result) {
  reason <- field_text(result, "failureReason")
  ungraded <- !is.null(json_field(result, "error")) &&
    is.null(json_field(result, "gradingResult"))
  if (reason %in% "2" || (is.na(reason) && ungraded)) {
    return(NULL)
  }
  named <- vapply(as.list(json_field(result, "namedScores")), json_text, "")
  c(
    score = field_text(result, "score"), pass = field_text(result, "success"),
    named[setdiff(names(named), c("score", "pass"))]
  )
}

# A CSV has a column for each arm, whose cells start `[PASS] (1.00)`; or in
# later releases, such a column followed by Status and Score. NULL for others.
promptfoo_grid <- function(grid) {
  top <- lower_case(utils::head(grid$cells, 10))
  is_arm <- matrix(grepl("^\\[.+\\] ", top), nrow(top))
  at <- match(TRUE, rowSums(is_arm) > 0)
  if (is.na(at) || at == length(grid$row)) {
    return(NULL)
  }
  cells <- grid$cells[-seq_len(at), , drop = FALSE]
  arms <- which(is_arm[at, ])
  columns <- lapply(arms, promptfoo_column, cells, top[at, ])
  is_scored <- !vapply(columns, is.null, NA)
  if (!any(is_scored)) {
    return(NULL)
  }
  labels <- make.unique(grid$cells[at, arms[is_scored]], " #")
  log_part(
    rep(labels, each = nrow(cells)), "test",
    rep(as.character(seq_len(nrow(cells))), length(labels)),
    unlist(columns, recursive = FALSE, use.names = FALSE)
  )
}

promptfoo_column <- function(k, cells, header) {
  if (identical(header[k + 1:2], c("status", "score"))) {
    status <- lower_case(cells[, k + 1])
    score <- cells[, k + 2]
  } else {
    text <- lower_case(cells[, k])
    pattern <- "(?s)^\\[(pass|fail|error)\\](?: *\\((-?[0-9.,]+)[,)])?.*"
    status <- sub(pattern, "\\1", text, perl = TRUE)
    score <- sub(pattern, "\\2", text, perl = TRUE)
  }
  known <- status %in% c("pass", "fail", "error")
  if (!any(known)) {
    return(NULL)
  }
  # An unknown status is passed on, to be refused as a score.
  pass <- ifelse(known, as.character(status == "pass"), status)
  score <- ifelse(known & score != "", chartr(",", ".", score), pass)
  lapply(seq_along(status), function(i) {
    if (status[i] == "") {
      character()
    } else if (status[i] != "error") {
      c(score = score[i], pass = pass[i])
    }
  })
}
