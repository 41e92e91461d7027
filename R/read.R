#' Read candidates, results and scores from a file
#'
#' Reads a table as people save it, or the log of a language model evaluation.
#' The content tells the format: delimited text (also compressed by gzip, bzip2
#' or xz), an Excel workbook (needs readxl) or a JSON log (needs jsonlite).
#'
#' Whatever is skipped or reinterpreted is told in a message of class
#' `gittinsopt_message_read`. A value that could mean two things, such as
#' `1,234` with nothing to show the decimal mark, is an error of class
#' `gittinsopt_error_read`, which names the row and the argument that settles
#' it. `vignette("files", package = "gittinsopt")` lists the rules, and the
#' forms of scores and logs.
#'
#' A `.value` of `failed`, `error` or `NaN` is read as `NaN`, a failure. A blank
#' one is a result still to come: with `like` its row is left out, and without
#' it is `NA`, which would also be recorded as a failure. The limits are a
#' gigabyte for each file once unpacked, and 50 million cells.
#'
#' @param path String: the file. For scores, a character vector of files, whose
#'   names, if any, replace the name of each log's model.
#' @param like A study, race or other problem, or `NULL`. Headers, levels, arms
#'   and items are spelled and typed as it has them, whatever their letter case
#'   and spacing, and a level, arm or item that it does not know is an error.
#'   `value`, `cost`, `se` and `message` get their dots, as do columns of
#'   numbers named `trial` and, where it has them, `size` and `stage`. For
#'   curves, the labels in `run` become the next unused `.run` numbers.
#'   `.block` and `.source` change the model, so they need their dots, or
#'   `columns`. For a race, a table with no `.trial` column is read as scores.
#' @param ... Must be empty: give the other arguments by name.
#' @param as String. `"table"` keeps the file's columns. `"scores"` gives a row
#'   for each score, with `arm`, `item` and `.value`, as logs always do.
#'   `"matrix"` gives arms by items, with `NA` where there is no score.
#' @param columns Named character vector, or `NULL`: new names for the file's
#'   columns, such as `c(.value = "yield")`.
#' @param text Character vector: columns to keep as the text that was typed.
#' @param metric String, or `NULL` for the first: which of a log's scores.
#' @param sheet String or whole number, or `NULL` for the first with a table.
#' @param skip Whole number, or `NULL` to find out: the rows above the header.
#' @param delimiter,decimal,encoding Strings, or `NULL` to find out: the
#'   character between fields, the decimal mark (`"."` or `","`), and an
#'   encoding from [iconvlist()].
#' @param percent String, or `NULL` for the study's scale: whether 45% is 45
#'   (`"points"`) or 0.45 (`"fraction"`).
#' @param failures Character vector: which calls in a log are `NaN`, whatever
#'   the harness scored them. Any of `"error"` (the call ended in an error),
#'   `"judge"` (its judge gave no grade), `"cut_off"` (a token limit ended the
#'   reply), `"refusal"` (the provider filtered it) and `"empty"`
#'   (lm-evaluation-harness logged no text). A kind that is left out keeps the
#'   harness's score, or is 0 if it has none.
#' @return A data frame for [gi_candidates()], [gi_import()] or [gi_observe()];
#'   or with `as = "matrix"`, a matrix for [gi_import()] or [gi_run()]. If the
#'   items of scores belong to several tasks or subjects, a `group` column says
#'   which; a matrix has an attribute `"items"` instead, for [gi_race()].
#' @seealso [gi_write()]
#' @examples
#' space <- gi_space(ph = gi_real(4, 9), salt = gi_choice(c("NaCl", "KCl")))
#' study <- gi_study(space, "maximize", budget = 12)
#' path <- tempfile(fileext = ".csv")
#' writeLines(c("In May", "pH;Salt;Yield", "5,5;nacl;61", "7;KCL ;74"), path)
#' gi_import(study, gi_read(path, like = study, columns = c(.value = "yield")))
#' @export
gi_read <- function(path, like = NULL, ..., as = "table", columns = NULL,
                    text = character(), metric = NULL, sheet = NULL,
                    skip = NULL, delimiter = NULL, decimal = NULL,
                    encoding = NULL, percent = NULL,
                    failures = c("error", "judge", "cut_off")) {
  check_no_dots(...)
  check_files(path)
  check_sheet <- if (is.numeric(sheet)) check_count else check_string
  optional <- function(x, check, ...) if (!is.null(x)) check(x, ...)
  separators <- c(delimiters, " ", ":")
  scales <- c("points", "fraction")
  reading <- new_reading(
    like = if (!is.null(like)) vocabulary_of(state_of(like, "like")),
    as = check_choice(as, c("table", "scores", "matrix"), "as"),
    columns = optional(columns, check_renaming),
    text = optional(text, check_text_columns),
    metric = optional(metric, check_string, "metric"),
    sheet = optional(sheet, check_sheet, "sheet"),
    skip = optional(skip, check_count, "skip", lower = 0),
    delimiter = optional(delimiter, check_choice, separators, "delimiter"),
    decimal = optional(decimal, check_choice, c(".", ","), "decimal"),
    percent = optional(percent, check_choice, scales, "percent"),
    encoding = optional(encoding, check_string, "encoding"),
    failures = check_failures(failures, "empty")
  )
  result <- join_parts(lapply(seq_along(path), read_at, path, reading), reading)
  untold <- reading$remarks - most_remarks
  if (untold > 0) inform("read", "And {untold} more such note{?s}.")
  result
}

read_at <- function(k, paths, reading) {
  name_file <- function(cause) {
    message <- "Cannot read {list_values(paths[[k]])}."
    refuse_if(length(paths) > 1, message, parent = cause)
  }
  part <- withCallingHandlers(
    read_part(normalizePath(paths[[k]]), reading),
    gittinsopt_error_read = name_file
  )
  label <- rlang::names2(paths)[k]
  if (part$kind == "log" && nzchar(label)) {
    several <- length(unique(part$data$arm)) > 1
    part$data$arm[] <- if (several) paste(label, part$data$arm) else label
    part$data$revision[] <- ""
  }
  remark_if(label == "" && !is.null(part$guessed_arm), reading, "The log does
    not name its model, so the arm is {list_values(part$guessed_arm)}. Keep its
    results file beside it, or name the path, as in {.code c(llama = path)}.")
  part
}

# A list of `kind` ("table", "scores" or "log") and `data`.
read_part <- function(path, reading) {
  format <- container_of(path)
  content <- if (format == "text") file_text(path, reading)
  if (format == "eval") {
    inspect_archive(path, reading)
  } else if (format != "text") {
    grid_part(workbook_grid(path, format, reading), reading)
  } else if (has_bytes(json_opening, content)) {
    json_log(content, path, reading)
  } else {
    grid <- long_table(content, reading) %||% delimited_grid(content, reading)
    grid_part(grid, reading)
  }
}

grid_part <- function(grid, reading) {
  promptfoo_grid(grid, reading) %||% {
    table <- if (is.null(grid$names)) find_table(grid, reading) else grid
    table <- name_columns(table, reading)
    is_race <- isTRUE(reading$like$race) && !".trial" %in% table$names
    scores <- reading$as != "table" || is_race
    data <- (if (scores) table_scores else table_frame)(table, reading)
    list(kind = if (scores) "scores" else "table", data = data)
  }
}

join_parts <- function(parts, reading) {
  kinds <- vapply(parts, `[[`, "", "kind")
  data <- lapply(parts, `[[`, "data")
  refuse_if(!is.null(reading$metric) && !any(kinds == "log"), "{.arg metric} is
    for evaluation logs, and this file is a table. To choose a column, use
    {.code columns = c(.value = \"name\")}.")
  refuse_if(kinds == "table" & length(kinds) > 1, "Only scores can be read from
    several files at once. Read each table by itself, or pass
    {.code as = \"scores\"}.")
  logs <- data[kinds == "log"]
  if (length(logs) > 0) logs <- list(log_scores(stack_columns(logs), reading))
  scores <- c(data[kinds == "scores"], logs)
  if (length(scores) > 0) shape_scores(scores, reading) else data[[1]]
}

check_files <- function(path) {
  if (missing(path) || !is.character(path) || length(path) == 0) {
    abort_argument(path, "path", "the path of a file")
  }
  unreadable <- is.na(path) | dir.exists(path) | file.access(path, 4) != 0
  hint <- if (any(dir.exists(path))) "For a folder of logs, use list.files()."
  check_elements(unname(path), unreadable, "path", "a readable file", hint)
}

check_string <- function(x, arg) {
  valid <- rlang::is_string(x) && nzchar(x)
  if (valid) x else abort_argument(x, arg, "a string or NULL")
}

check_renaming <- function(x) {
  distinct <- is.character(x) && !anyDuplicated(x) && rlang::is_dictionaryish(x)
  wanted <- "distinct strings with distinct names, like c(.value = \"yield\")"
  if (distinct && !anyNA(x)) x else abort_argument(x, "columns", wanted)
}

check_text_columns <- function(x) {
  valid <- is.character(x) && !anyNA(x)
  if (valid) x else abort_argument(x, "text", "a character vector of names")
}
