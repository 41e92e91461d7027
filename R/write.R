#' Write a run sheet or results for a spreadsheet
#'
#' Writes a CSV file that a spreadsheet opens correctly, and that [gi_read()]
#' brings back exactly: UTF-8 with a byte-order mark, numbers in full, `NA` as a
#' blank and times in UTC.
#'
#' Text that starts with `=`, `+`, `-`, `@`, a tab or a carriage return would
#' run as a formula, so it gets an apostrophe in front, in headers too. So does
#' all of a column whose text would be taken for something else, such as `007`
#' or `1-2`. [gi_read()] drops these apostrophes.
#'
#' A file holds no types, so a factor comes back as text unless it is read
#' `like` its study, and a column of nothing but `NA` as logical. Row names are
#' not written, nor is a row of nothing but missing text. The limit is 50
#' million cells.
#'
#' @param x A data frame of numbers, text, logicals, factors, dates and times.
#' @param path String: the file to write. One that exists is replaced, and is
#'   left as it was if writing fails.
#' @param ... Must be empty.
#' @param decimal String: `"."`, or `","` for spreadsheets that expect decimal
#'   commas, and so semicolons between fields.
#' @return `path`, invisibly.
#' @examples
#' study <- gi_study(gi_space(ph = gi_real(4, 9)), "maximize", budget = 12)
#' sheet <- gi_suggest(study, n = 3)
#' sheet$.value <- NA # a blank column to fill in
#' path <- gi_write(sheet, tempfile(fileext = ".csv"))
#' readLines(path, encoding = "UTF-8")
#' @export
gi_write <- function(x, path, ..., decimal = ".") {
  check_no_dots(...)
  check_writable_table(x)
  check_destination(path)
  delimiter <- if (check_decimal(decimal) == ".") "," else ";"
  cells <- unname(Map(writable_column, x, names(x)))
  is_text <- vapply(cells, is.character, NA)
  cells[!is_text] <- lapply(cells[!is_text], value_cells, decimal)
  cells <- with_empty_rows_marked(cells, is_text)
  header <- utf8_text(names(x), "the names of `x`")
  guarded <- text_to_guard(header, cells, is_text, delimiter)
  cells[is_text] <- Map(guard_text, cells[is_text], guarded$columns[is_text])
  cells[is_text] <- lapply(cells[is_text], quote_text)
  write_whole(path, c(
    paste(quote_text(guard_text(header, guarded$header)), collapse = delimiter),
    do.call(paste, c(cells, sep = delimiter))
  ))
  invisible(path)
}

check_writable_table <- function(x) {
  check_data_frame(x, "x")
  if (ncol(x) == 0 || !rlang::is_dictionaryish(x)) {
    abort("input", "{.arg x} needs at least one column, and a name of its own
                    for each.")
  }
  check_file_cells(nrow(x), ncol(x))
}

check_destination <- function(path) {
  if (missing(path) || !rlang::is_string(path) || !nzchar(path) ||
    dir.exists(path)) {
    abort_argument(path, "path", "the path of a file")
  }
  if (grepl("[.](xls.?|ods|tsv|gz|zip|rds|sqlite)$", lower_case(path))) {
    abort_argument(path, "path", "the name of a CSV file", "End it in .csv.")
  }
  if (!dir.exists(dirname(path))) {
    abort_argument(path, "path", "in a folder that exists")
  }
}

writable_column <- function(column, name) {
  if (inherits(column, "POSIXlt")) {
    column <- as.POSIXct(column)
  }
  if (inherits(column, "difftime")) {
    column <- as.double(column, units = "secs")
  }
  label <- paste0("x$", name)
  if (!is_plain_column(column) && !inherits(column, c("Date", "POSIXct"))) {
    abort_argument(column, label, "numbers, text, logicals, dates or times")
  }
  if (is.character(column) || is.factor(column)) {
    utf8_text(as.character(column), label)
  } else {
    column
  }
}

# In the C locale R takes unmarked text for ASCII, though it is usually UTF-8.
utf8_text <- function(text, label) {
  given <- !is.na(text)
  latin <- Encoding(text) == "latin1"
  text[latin] <- enc2utf8(text[latin])
  native <- !validUTF8(text)
  text[native] <- iconv(text[native], "", "UTF-8")
  if (anyNA(text[given])) {
    abort("input", c(
      "There is text in no known encoding in {label}.",
      i = "Convert it with {.fn iconv}."
    ))
  }
  as_utf8(text)
}

value_cells <- function(column, decimal) {
  text <- if (inherits(column, "POSIXct")) {
    time_cells(as.double(column))
  } else if (inherits(column, "Date")) {
    format(column, "%Y-%m-%d")
  } else if (is.double(column)) {
    double_cells(as.double(column), decimal)
  } else {
    as.character(column)
  }
  replace(text, is.na(column) & !text %in% "NaN", "")
}

double_cells <- function(x, decimal) {
  text <- without_small_exponents(exact_numerals(x))
  if (are_integers(x)) {
    text[is.finite(x)] <- paste0(text[is.finite(x)], ".0")
  }
  # A spreadsheet would run -Inf as a formula.
  text[x %in% -Inf] <- "-1e999"
  if (decimal == ",") {
    # 1,234 could be a thousand and more; 1,2340 cannot.
    text <- chartr(".", ",", sub("^(-?[1-9]\\d{0,2}[.]\\d{3})$", "\\10", text))
  }
  text
}

# A spreadsheet shows, and saves, only three digits of 1.2345e-05.
without_small_exponents <- function(text) {
  small <- grepl("e-[01]\\d$", text, perl = TRUE)
  zeros <- strrep("0", as.integer(sub(".*e-", "", text[small])) - 1)
  sign <- ifelse(startsWith(text[small], "-"), "-", "")
  digits <- gsub("e.*|[-.]", "", text[small])
  replace(text, small, sprintf("%s0.%s%s", sign, zeros, digits))
}

# Seven decimals of a second tell apart the doubles of this century.
time_cells <- function(seconds) {
  whole <- floor(seconds)
  fraction <- sprintf("%.7f", pmin(seconds - whole, 0.9999999))
  sprintf(
    "%s%sZ", format(.POSIXct(whole, "UTC"), "%Y-%m-%dT%H:%M:%S"),
    sub("[.]?0*$", "", substring(fraction, 2))
  )
}

# gi_read() skips a row of blanks.
with_empty_rows_marked <- function(cells, is_text) {
  k <- match(FALSE, is_text)
  if (!is.na(k)) {
    blank <- c(lapply(cells[is_text], is.na), lapply(cells[!is_text], `==`, ""))
    cells[[k]][Reduce(`&`, blank)] <- "NA"
  }
  cells
}

guard_text <- function(text, all) {
  guarded <- !is.na(text) & (all | grepl(formula_start, text, perl = TRUE))
  replace(text, guarded, paste0("'", text[guarded]))
}

quote_text <- function(text) {
  quoted <- sprintf("\"%s\"", gsub("\"", "\"\"", text, fixed = TRUE))
  replace(quoted, is.na(text), "")
}

# Which text needs an apostrophe on every cell, found by reading it without.
text_to_guard <- function(header, cells, is_text, delimiter) {
  reading <- new_reading(quiet = TRUE)
  attempt <- function(code) {
    tryCatch(code, gittinsopt_error_read = function(cause) NULL)
  }
  plain <- cells
  plain[is_text] <- lapply(cells[is_text], guard_text, all = FALSE)
  raw <- rbind(guard_text(header, FALSE), do.call(cbind, plain))
  raw[is.na(raw)] <- ""
  grid <- new_grid(raw, delimiter = delimiter)
  table <- attempt(find_table(grid, reading))
  intact <- identical(table$names, header) && identical(table$row, grid$row[-1])
  changed <- function(k) {
    text <- raw[-1, k]
    column <- unguard(trim_cells(text), text)
    column <- c(column, list(row = seq_along(text), name = header[k]))
    role <- column_role(header[k], reading)
    back <- attempt(typed_columns(list(column), list(role), reading)[[1]])
    role$type %in% c("guess", "text") &&
      any(!intact, !identical(back, cells[[k]]), spreadsheet_recasts(text))
  }
  list(
    header = !intact || any(spreadsheet_recasts(header)),
    columns = vapply(seq_along(cells), function(k) is_text[k] && changed(k), NA)
  )
}

# Text that a spreadsheet makes a number or a date of, such as 007, 1-2 or SEP2.
spreadsheet_recasts <- function(text) {
  months <- paste(c(month.abb, month.name, "sept"), collapse = "|")
  pattern <- sprintf("(?i)^(\\d+([-/:.,e]\\d+)*%%?|(%s)[- ]?\\d+)$", months)
  grepl(pattern, text, perl = TRUE)
}

# Written beside its place and then moved, so that a failure loses nothing.
write_whole <- function(path, lines) {
  if (file.exists(path)) {
    path <- normalizePath(path)
  }
  draft <- tempfile("draft", dirname(path))
  on.exit(unlink(draft))
  refuse <- function(cause) {
    abort("write", c(
      "Cannot write {list_values(path)}.",
      i = "If a spreadsheet has it open, close it."
    ), parent = cause)
  }
  lines[1] <- paste0("\ufeff", lines[1])
  tryCatch(
    {
      write_crlf_lines(lines, draft)
      if (file.exists(path)) {
        Sys.chmod(draft, file.mode(path), use_umask = FALSE)
      }
      file.rename(draft, path)
    },
    error = refuse,
    warning = refuse
  )
}

write_crlf_lines <- function(lines, path) {
  connection <- file(path, "wb")
  on.exit(close(connection))
  writeLines(lines, connection, sep = "\r\n", useBytes = TRUE)
}
