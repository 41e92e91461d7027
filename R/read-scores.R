# From a wide or long table to columns `arm`, `item` and `.value`.

# As header_key() gives them, the likeliest first.
arm_headers <- c(
  "arm", "model", "modelname", "modelid", "system", "candidate", "config",
  "configuration", "method", "provider", "prompt"
)
item_headers <- c(
  "item", "itemid", "questionid", "docid", "sampleid", "exampleid",
  "instanceid", "testid", "taskid", "question", "sample", "example", "instance",
  "test", "task", "id"
)
score_headers <- c(
  "value", "score", "correct", "iscorrect", "accuracy", "acc", "result", "pass",
  "passed", "grade"
)
margin_headers <- c(
  "mean", "average", "avg", "overall", "total", "sum", "rank", "cost", "price",
  "params", "parameters", "id", "unnamed:0"
)

table_scores <- function(table, reading) {
  if (length(table$row) == 0) {
    abort_read("The file has a header, but no scores.")
  }
  key <- header_key(table$names)
  found <- lapply(
    list(arm = arm_headers, item = item_headers, .value = score_headers),
    function(headers) order(match(key, headers), na.last = NA)
  )
  found$.value <- c(which(table$names == ".value"), found$.value)
  if (length(key) == 3 && length(found$.value) == 0) {
    found$.value <- setdiff(1:3, c(found$arm[1], found$item[1]))
  }
  if (all(lengths(found) > 0)) {
    long_scores(table, found, reading)
  } else {
    wide_scores(table, reading)
  }
}

score_role <- function(reading) {
  reading$like$roles$.value %||% list(type = "outcome", fractions = TRUE)
}

long_scores <- function(table, found, reading) {
  place <- vapply(found, `[`, 0, 1)
  if (any(lengths(found) > 1 & table$names[place] != names(place))) {
    remark_on(reading, "Took the arms, items and scores from
      {list_values(table$names[place])}. To choose others, give
      {.arg columns}.")
  }
  extras <- intersect(c(".cost", ".se"), table$names)
  columns <- lapply(c(place, match(extras, table$names)), table_column,
    table = table
  )
  roles <- c(list(score_role(reading)), lapply(extras, column_role, reading))
  numbers <- typed_columns(columns[-(1:2)], roles, reading)
  labels <- lapply(columns[1:2], function(column) {
    text <- score_labels(column)
    exact <- !is.null(reading$like) || any(column$literal) ||
      column$name %in% reading$text_columns
    if (exact) text else merge_spellings(text, column$name, reading)
  })
  c(labels, stats::setNames(numbers, c(".value", extras)))
}

score_labels <- function(column) {
  at <- match("", column$text)
  if (!is.na(at)) {
    abort_read("There is no label in {cell_place(column, at)}.")
  }
  column$text
}

wide_scores <- function(table, reading) {
  key <- header_key(table$names)
  wordy <- wordy_columns(table$cells)
  labelled <- c(
    order(match(key, c(arm_headers, item_headers)), na.last = NA),
    if (key[1] %in% c("", "name", "x")) 1, which(wordy)
  )
  # A column of words comes before an `id` that only counts the rows.
  labelled <- utils::head(c(labelled[wordy[labelled]], labelled), 1)
  rows <- if (length(labelled) > 0) {
    score_labels(table_column(table, labelled))
  } else {
    as.character(seq_along(table$row))
  }
  corner <- c(key[labelled], "none")[1]
  known <- unlist(lapply(reading$like$roles, function(role) {
    as.character(role$levels)
  }))
  aside <- (wordy | key %in% c("", margin_headers)) & !table$names %in% known
  aside[labelled] <- FALSE
  if (any(aside)) {
    remark_on(reading, "Left the {cli::qty(sum(aside))}column{?s}
      {list_values(table$names[aside])} out of the scores.")
  }
  scored <- setdiff(which(!aside), labelled)
  columns <- table$names[scored]
  check_wide_labels(rows, columns, table$names)
  value <- typed_columns(
    list(table_column(table, scored)), list(score_role(reading)), reading
  )[[1]]
  labels <- list(rep(rows, length(columns)), rep(columns, each = length(rows)))
  if (rows_are_items(rows, columns, corner, reading)) {
    labels <- rev(labels)
  }
  list(arm = labels[[1]], item = labels[[2]], .value = value)
}

# The columns that hold more words than scores.
wordy_columns <- function(cells) {
  scored <- per_distinct(cells, function(text) {
    looks_numeric(text) | lower_case(text) %in% names(grade_words)
  })
  words <- !scored & cells != "" & !per_distinct(cells, is_gap_word)
  colSums(words) > colSums(matrix(scored, nrow(cells)))
}

check_wide_labels <- function(rows, columns, names) {
  twice <- c(rows[duplicated(rows)], columns[duplicated(columns)])
  if (length(columns) > 0 && length(twice) == 0) {
    return(invisible())
  }
  abort_read(c(
    if (length(twice) > 0) {
      "The label {list_values(twice[1])} is used twice in a wide table."
    } else {
      "A wide table of scores needs named columns after its labels."
    },
    i = "If each row is one score, say which of {list_values(names)} are which:
         {.code columns = c(arm = , item = , .value = )}."
  ))
}

rows_are_items <- function(rows, columns, corner, reading) {
  if (isTRUE(reading$like$race)) {
    known <- function(text, name) {
      !anyNA(level_places(text, reading$like$roles[[name]]$levels))
    }
    upright <- known(rows, "arm") + known(columns, "item")
    turned <- known(rows, "item") + known(columns, "arm")
    if (upright != turned) {
      return(turned > upright)
    }
  }
  turned <- corner %in% setdiff(item_headers, "id")
  if (!turned && !corner %in% c("", arm_headers)) {
    remark_on(reading, "Took each row for an arm. If the rows are items, name
      the first column {.field item}.")
  }
  turned
}

# Joins the scores of all the files, in the form that was asked for.
shape_scores <- function(parts, reading) {
  shared <- Reduce(intersect, lapply(parts, names))
  scores <- stack_columns(lapply(parts, `[`, shared))
  for (name in c("arm", "item")) {
    levels <- if (isTRUE(reading$like$race)) reading$like$roles[[name]]$levels
    scores[[name]] <- typed_labels(scores[[name]], levels, name)
  }
  arms <- unique(scores$arm)
  items <- unique(scores$item)
  scores <- take_rows(scores, !is.na(scores$.value) | is.nan(scores$.value))
  row <- match(scores$arm, arms)
  column <- match(scores$item, items)
  if (reading$as != "matrix") {
    return(new_frame(take_rows(scores, order(row, column))))
  }
  check_file_cells(length(arms), length(items))
  cell <- row + length(arms) * (column - 1)
  at <- anyDuplicated(cell)
  if (at > 0) {
    abort_read(c(
      "The arm {list_values(scores$arm[at])} has more than one score for the
       item {list_values(scores$item[at])}.",
      i = "Read them with {.code as = \"scores\"}, and average the repeats."
    ))
  }
  blank <- matrix(NA_real_, length(arms), length(items))
  dimnames(blank) <- list(arms, items)
  replace(blank, cell, scores$.value)
}

typed_labels <- function(text, levels, noun) {
  if (is.null(levels)) {
    counts <- all(grepl("^(0|[1-9]\\d{0,8})$", unique(text), perl = TRUE))
    return(if (counts) as.integer(text) else text)
  }
  place <- level_places(text, levels)
  if (anyNA(place)) {
    unknown <- text[is.na(place)][1]
    shown <- paste("The", noun, list_values(unknown))
    abort_unknown_label(shown, unknown, levels)
  }
  levels[place]
}
