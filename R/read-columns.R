# From a table of text to typed columns. A column's `role` has a `type`
# ("guess", "text", "number", "outcome" or "levels"), and what goes with it:
# `levels`, or whether numbers are `whole`, the `largest` that the study knows,
# and whether that is `open` to change by this very column.

table_frame <- function(table, reading) {
  # write.csv() and pandas number the rows, under a blank header.
  unnamed <- table$names[1] %in% c("", "Unnamed: 0") && length(table$names) > 1
  first <- if (unnamed) table$whole[[1]] %||% table$cells[, 1]
  numbered <- unnamed && all(has_bytes("^\\d+$", first), !duplicated(first))
  remark_if(numbered, reading, "Left out the first column, which has no name and
    numbers the rows.")
  kept <- setdiff(seq_along(table$names), which(numbered))
  table$names[kept] <- distinct_names(table$names[kept], reading)
  absent <- setdiff(reading$like$identifying, table$names)
  if (any(c(".trial", ".row") %in% table$names)) absent <- NULL
  refuse_if(length(absent) > 0, "The file has no column {list_values(absent)},
    and no {.field .trial}. | Its columns are {list_values(table$names, 20)}.
    Rename one in the file, or with {.arg columns}.")
  columns <- typed_columns(lapply(kept, table_column, table, reading))
  frame <- new_frame(stats::setNames(columns, table$names[kept]))
  if (!is.null(table[["first_run"]])) {
    frame$.run <- numbered_runs(frame$.run, table$first_run, reading)
  }
  without_blank_results(frame, table$row, reading)
}

# A file's own labels may be text, or the numbers of other runs in the study.
numbered_runs <- function(labels, first, reading) {
  numbers <- first - 1 + match(labels, unique(labels[!is.na(labels)]))
  remark_if(!isTRUE(all(numbers == labels)), reading, "Numbered the runs from
    {first}. To keep the file's numbers, name their column {.field .run}.")
  numbers
}

# The verbs take NA for a failure, but a blank cell is a result still to come.
without_blank_results <- function(frame, row, reading) {
  value <- frame[[".value"]]
  blank <- is.numeric(value) & is.na(value) & !is.nan(value)
  remark_if(blank & is.null(reading$like), reading, "Read the blank
    {.field .value} of {cli::qty(sum(blank))}row{?s} {list_values(row[blank])}
    as NA, which would be recorded as a failure. To leave blanks out, give
    {.arg like}.")
  blank <- which(blank & !is.null(reading$like))
  failed <- intersect(blank, which(frame[[".state"]] == "failed"))
  if (length(failed) > 0) frame[[".value"]][failed] <- NaN
  blank <- setdiff(blank, failed)
  noun <- if (anyNA(frame[[".trial"]][blank] %||% NA)) "row" else "trial"
  left <- (if (noun == "row") row else frame[[".trial"]])[blank]
  remark_if(blank > 0, reading, "Left out {noun}{cli::qty(length(left))}{?s}
    {list_values(left)}, with no result yet. For a run that failed, write
    {.val failed}.")
  if (length(blank) > 0) new_frame(take_rows(frame, -blank)) else frame
}

# The distinct cells of column `k`, or of several columns end to end. `index`
# says which of them each row has.
table_column <- function(k, table, reading,
                         role = column_role(table$names[k], reading)) {
  whole <- table$whole[k][[1]]
  cells <- as.vector(table$cells[, k])
  tidy <- function(text) tidy_cells(replace(text, is.na(text), "NA"))
  if (is.character(whole)) cells <- per_distinct(whole, tidy)
  key <- if (is.null(table$stored)) cells else paste(table$stored[, k], cells)
  first <- which(!duplicated(key))
  c(unguard(cells[first]), list(
    index = if (length(first) < length(key)) match(key, key[first]) else first,
    stored = table$stored[, k][first] %||% character(length(first)),
    name = table$names[k], row = table$row, delimiter = table$delimiter,
    role = role, reading = reading, numbers = if (is.double(whole)) whole
  ))
}

distinct_names <- function(given, reading) {
  names <- ifelse(given == "", paste0("column_", seq_along(given)), given)
  names <- make.unique(names, sep = "_")
  remark_if(names != given, reading, "Named the columns whose headers are blank
    or repeated {list_values(names[names != given])}.")
  names
}

reserved_roles <- list(
  .value = list(type = "outcome"), .cost = list(type = "number"),
  .se = list(type = "number"), .trial = list(type = "number", whole = TRUE),
  .message = list(type = "text", missing = "NA"),
  .index = list(type = "guess", blank = NA_real_),
  .expected_cost = list(type = "guess", blank = NA_real_),
  .row = list(type = "guess", blank = NA_integer_),
  .suggestion = list(type = "guess", blank = NA_integer_)
)

column_role <- function(name, reading) {
  role <- c(reading$like$roles, reserved_roles)[[name]]
  if (name %in% reading$text_columns) role <- list(type = "text")
  role %||% list(type = "guess")
}

typed_columns <- function(columns) {
  columns <- lapply(columns, function(column) {
    if (column$role$type == "outcome") column <- grades_as_numbers(column)
    c(column, if (column$role$type != "text") survey_numbers(column))
  })
  # Only a column of numbers tells the decimal mark of the others.
  marks <- unique(unlist(lapply(columns, function(column) {
    is_label <- column$role$type == "levels" && !is.numeric(column$role$levels)
    if (!any(is_label, column$literal, column$kind == "text")) column$marks
  })))
  lapply(columns, function(column) {
    column$table_marks <- marks
    typed <- switch(column$role$type,
      text = column_text(column),
      guess = guessed_column(column),
      levels = column_levels(column),
      required_numbers(column)
    )
    values <- column$numbers %||% typed[column$index]
    whole <- is.integer(typed) && is.double(values) && are_integers(values)
    if (whole) as.integer(values) else values
  })
}

column_text <- function(column) {
  gaps <- c("", column$role[["missing"]])
  replace(column$text, column$text %in% gaps & !column$literal, NA)
}

truth_words <- c(
  true = TRUE, false = FALSE, wahr = TRUE, falsch = FALSE, vrai = TRUE,
  faux = FALSE, verdadero = TRUE, falso = FALSE
)
grade_words <- c(
  yes = 1, no = 0, pass = 1, passed = 1, correct = 1, incorrect = 0, wrong = 0,
  c = 1, p = 0.5, i = 0, truth_words
)

# Beside a pass, a fail is a score of 0, and not a call that failed. A letter
# among numbers is more likely a slip than a grade.
grades_as_numbers <- function(column) {
  word <- lower_case(column$text)
  passes <- any(word %in% c("pass", "passed"))
  grades <- c(grade_words, if (passes) c(fail = 0, failed = 0))
  graded <- word %in% names(grades)
  if (any(has_bytes("\\d", word))) graded <- word %in% names(truth_words)
  column$text[graded] <- as.character(grades[word[graded]])
  column
}

required_numbers <- function(column) {
  wrong <- c("text", if (column$role$type != "outcome") "failure")
  hint <- if (length(wrong) == 1) "| Write one, {.val failed}, or nothing yet."
  message <- paste("{cell} is not a number.", hint)
  refuse_at(column, column$kind %in% wrong, message)
  refuse_at(column, odd_units(column), "The unit of {cell} is not that of the
    other rows. Write them all in one unit.")
  values <- column_numbers(column)
  whole <- isTRUE(column$role$whole) && are_integers(values)
  if (whole) as.integer(values) else values
}

guessed_column <- function(column) {
  if (any(column$literal)) {
    column_text(column)
  } else if (all(column$text %in% c("", "NA"))) {
    rep(column$role$blank %||% NA, length(column$text))
  } else if (holds_numbers(column)) {
    guessed_numbers(column)
  } else {
    guessed_words(column_text(column), column)
  }
}

guessed_words <- function(text, column) {
  known <- replace(text, column$kind == "missing", NA)
  truth <- function(text) unname(truth_words[lower_case(text)])
  # The first few settle it: they are distinct.
  are_truths <- !anyNA(truth(first_of(known[!is.na(known)], 100)))
  typed <- if (are_truths) truth(known) else column_dates(known, column)
  remark_at(column, text == "NA" & all(is.na(typed)), "Kept {cell} as text.
    Where text is missing, leave the cell blank.")
  if (all(is.na(typed))) merge_spellings(text, column) else typed
}

holds_numbers <- function(column) {
  numbers <- column$number
  # Codes such as 007 would lose their zeros, and long ones their last digits.
  is_code <- has_bytes("^(0\\d+|\\d{16,})$", column$text[numbers])
  if (any(is_code) || all(column$booked[numbers])) {
    return(all(column$kind %in% c("nan", "missing")) && "nan" %in% column$kind)
  }
  words <- column$kind == "text" | column$kind == "pending"
  # Among decimal points, 128,64 is more likely a list than a number.
  listed <- "." %in% setdiff(column$table_marks, column$marks) &
    !identical(column$delimiter, ";") & is.null(column$reading$decimal)
  odd <- words | odd_units(column) | (listed & numbers & is.na(column$point))
  mostly <- any(odd) && sum(numbers[column$index]) >= sum(words[column$index])
  remark_at(column, odd & mostly, "Kept a column of numbers as text, because of
    {cell}. | If it is a slip, mend it. If it is a header, give {.arg skip}.")
  !any(odd)
}

guessed_numbers <- function(column) {
  values <- column_numbers(column)
  remark_at(column, column$kind == "failure", "Read {cell} as a failure, NaN,
    and others like it.")
  unsure <- is.null(column$reading$decimal) && "," %in% column$delimiter
  remark_at(column, unsure & column$number & is.na(column$point), "Read {cell}
    as {values[at]}. | If it is a list, name the column in {.arg text}.")
  remark_serial_dates(values, column)
  whole <- !any(is.nan(values)) && are_integers(values) &&
    !any(has_bytes("[.,]0$", column$text))
  if (whole) as.integer(values) else values
}
