# From a table of text to typed columns. A column's `role` is a list with a
# `type` ("guess", "text", "number", "outcome" or "levels"), and what goes with
# it: `whole` and `fractions` for numbers, `levels` for levels. A column takes
# along its role, its survey_numbers(), and the decimal marks of its table.

table_frame <- function(table, reading) {
  table <- with_distinct_names(without_row_numbers(table, reading), reading)
  check_identifies(table$names, reading)
  roles <- lapply(table$names, column_role, reading)
  columns <- lapply(seq_along(roles), table_column, table = table)
  frame <- new_frame(
    stats::setNames(typed_columns(columns, roles, reading), table$names)
  )
  without_blank_results(frame, table$row, reading)
}

# The verbs take NA for a failure, but a blank cell is a result still to come.
without_blank_results <- function(frame, row, reading) {
  value <- frame[[".value"]]
  blank <- is.numeric(value) & is.na(value) & !is.nan(value)
  if (!any(blank)) {
    return(frame)
  }
  if (is.null(reading$like)) {
    remark_on(reading, "Read the blank {.field .value} of
      {cli::qty(sum(blank))}row{?s} {list_values(row[blank])} as NA, which
      would be recorded as a failure. To leave blanks out, give {.arg like}.")
    return(frame)
  }
  failed <- which(blank & frame[[".state"]] %in% "failed")
  frame[[".value"]][failed] <- NaN
  blank[failed] <- FALSE
  if (any(blank)) {
    trial <- frame[[".trial"]][blank]
    by_trial <- !is.null(trial) && !anyNA(trial)
    remark_on(reading, c(
      "Left out {if (by_trial) 'trial' else 'row'}{cli::qty(sum(blank))}{?s}
       {list_values(if (by_trial) trial else row[blank])}, with no result yet.",
      i = "For a run that failed, write {.val failed}."
    ))
  }
  new_frame(take_rows(frame, !blank))
}

# The cells of column `k`, or of several columns end to end.
table_column <- function(table, k) {
  c(
    unguard(as.vector(table$cells[, k]), as.vector(table$raw[, k])),
    list(
      name = table$names[k], row = table$row,
      native = as.vector(table$native[, k]), delimiter = table$delimiter
    )
  )
}

# write.csv() and pandas number the rows, under a blank header.
without_row_numbers <- function(table, reading) {
  first <- table$cells[, 1]
  unnamed <- table$names[1] %in% c("", "Unnamed: 0") && length(table$names) > 1
  if (!unnamed || !all(grepl("^\\d+$", first)) || anyDuplicated(first)) {
    return(table)
  }
  remark_on(reading, "Left out the first column, which has no name and numbers
    the rows.")
  grid_columns(table, -1)
}

with_distinct_names <- function(table, reading) {
  names <- table$names
  blank <- names == ""
  names[blank] <- paste0("column_", which(blank))
  table$names <- make.unique(names, sep = "_")
  renamed <- blank | table$names != names
  if (any(renamed)) {
    remark_on(reading, "Named the columns whose headers are blank or repeated
      {list_values(table$names[renamed])}.")
  }
  table
}

column_role <- function(name, reading) {
  if (name %in% reading$text_columns) {
    return(list(type = "text"))
  }
  known <- match(name, names(reading$like$roles))
  if (!is.na(known)) {
    return(reading$like$roles[[known]])
  }
  switch(name,
    .value = list(type = "outcome"),
    .cost = ,
    .se = list(type = "number"),
    .trial = list(type = "number", whole = TRUE),
    .message = list(type = "text", missing = "NA"),
    .index = ,
    .expected_cost = list(type = "guess", blank = NA_real_),
    .row = ,
    .suggestion = list(type = "guess", blank = NA_integer_),
    list(type = "guess")
  )
}

typed_columns <- function(columns, roles, reading) {
  columns <- Map(surveyed_column, columns, roles)
  marks <- unique(unlist(lapply(columns, telling_marks)))
  lapply(columns, function(column) {
    column$table_marks <- marks
    switch(column$role$type,
      text = column_text(column),
      guess = guessed_column(column, reading),
      levels = column_levels(column, reading),
      required_numbers(column, reading)
    )
  })
}

surveyed_column <- function(column, role) {
  if (role$type == "outcome") {
    column <- grades_as_numbers(column)
  }
  c(column, list(role = role), if (role$type != "text") survey_numbers(column))
}

# Only a column of numbers tells the decimal mark of the others.
telling_marks <- function(column) {
  is_label <- column$role$type == "levels" && !is.numeric(column$role$levels)
  if (!is_label && !any(column$literal, column$kind == "text")) column$marks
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
  truth_words,
  yes = 1, no = 0, pass = 1, passed = 1, correct = 1, incorrect = 0, wrong = 0,
  c = 1, p = 0.5, i = 0
)

# Beside a pass, a fail is a score of 0, and not a call that failed. A letter
# among numbers is more likely a slip than a grade.
grades_as_numbers <- function(column) {
  word <- per_distinct(column$text, lower_case)
  grades <- grade_words
  if (any(word %in% c("pass", "passed"))) {
    grades <- c(grades, fail = 0, failed = 0)
  }
  graded <- word %in% names(grades)
  if (any(graded) && any(grepl("\\d", word))) {
    graded <- word %in% names(truth_words)
  }
  column$text[graded] <- as.character(grades[word[graded]])
  column
}

required_numbers <- function(column, reading) {
  is_outcome <- column$role$type == "outcome"
  at <- match(TRUE, column$kind %in% c("text", if (!is_outcome) "failure"))
  if (!is.na(at)) {
    abort_read(c(
      "{cell_shown(column, at)} is not a number.",
      i = if (is_outcome) {
        "Write a number, {.val failed}, or nothing if there is no result yet."
      }
    ))
  }
  at <- odd_unit(column)
  if (!is.na(at)) {
    abort_read("The unit of {cell_shown(column, at)} is not that of the other
                rows. Write them all in one unit.")
  }
  values <- column_numbers(column, reading)
  whole <- isTRUE(column$role$whole) && are_integers(values)
  if (whole) as.integer(values) else values
}

guessed_column <- function(column, reading) {
  text <- column_text(column)
  if (any(column$literal)) {
    return(text)
  }
  if (all(text %in% c(NA, "NA"))) {
    return(rep(column$role$blank %||% NA, length(text)))
  }
  if (holds_numbers(column, reading)) {
    return(guessed_numbers(column, reading))
  }
  known <- replace(text, column$kind == "missing", NA)
  truth <- unname(truth_words[per_distinct(known, lower_case)])
  typed <- if (identical(is.na(truth), is.na(known))) {
    truth
  } else {
    column_dates(known, column$name, reading)
  }
  if (!is.null(typed) && !all(is.na(known))) {
    return(typed)
  }
  if ("NA" %in% text) {
    remark_on(reading, "Kept {cell_shown(column, match('NA', text))} as text.
      Where text is missing, leave the cell blank.")
  }
  merge_spellings(text, column$name, reading)
}

holds_numbers <- function(column, reading) {
  numbers <- column$number
  if (!any(numbers)) {
    return(all(column$kind %in% c("nan", "missing")) && "nan" %in% column$kind)
  }
  # Codes such as 007 would lose their zeros, and long ones their last digits.
  is_code <- grepl("^(0\\d+|\\d{16,})$", column$text, perl = TRUE)
  if (any(is_code) || all(column$booked[numbers])) {
    return(FALSE)
  }
  words <- column$kind %in% c("text", "pending")
  # Among decimal points, 128,64 is more likely a list than a number.
  listed <- "." %in% setdiff(column$table_marks, column$marks) &
    !identical(column$delimiter, ";") & is.null(reading$decimal)
  at <- stats::na.omit(c(
    which(words), odd_unit(column), if (listed) first_comma_decimal(column)
  ))[1]
  if (!is.na(at) && sum(numbers) >= sum(words)) {
    remark_on(reading, c(
      "Kept a column of numbers as text, because of {cell_shown(column, at)}.",
      i = "If it is a slip, mend it. If it is a header, give {.arg skip}."
    ))
  }
  is.na(at)
}

first_comma_decimal <- function(column) {
  match(TRUE, column$number & is.na(column$point))
}

guessed_numbers <- function(column, reading) {
  values <- column_numbers(column, reading)
  at <- match("failure", column$kind)
  if (!is.na(at)) {
    remark_on(reading, "Read {cell_shown(column, at)} as a failure, NaN, and
      others like it.")
  }
  at <- first_comma_decimal(column)
  if (!is.na(at) && is.null(reading$decimal) && "," %in% column$delimiter) {
    remark_on(reading, "Read {cell_shown(column, at)} as {values[at]}. If it is
      a list, name the column in {.arg text}.")
  }
  remark_serial_dates(values, column$name, reading)
  whole <- !any(is.nan(values)) && are_integers(values) &&
    !any(grepl("[.,]0$", column$text, perl = TRUE))
  if (whole) as.integer(values) else values
}
