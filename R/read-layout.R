# Finds the table in a grid: its header, and the rows that are data. A table is
# a grid of those rows, with `names`.

find_table <- function(grid, reading) {
  if (!is.null(reading$skip)) {
    grid <- grid_rows(grid, grid$row > reading$skip)
  }
  if (length(grid$row) == 0) {
    abort_read("The file has no filled cells{if (!is.null(reading$skip))
                ' below the skipped rows' else ''}.")
  }
  at <- if (is.null(reading$skip)) header_row(grid, reading) else 1
  grid <- skip_rows(grid, seq_len(at - 1), "above the header", reading)
  header <- grid_rows(grid, 1)
  table <- without_repeated_header(grid_rows(grid, -1), header, reading)
  table <- without_footer(without_units(table, reading), reading)
  check_row_lengths(table, header, reading)
  if (is.null(reading$skip)) {
    check_has_header(table, header, reading)
  }
  table$names <- unguard(header$cells[1, ], header$raw[1, ])$text
  grid_columns(table, table$names != "" | colSums(table$cells != "") > 0)
}

skip_rows <- function(grid, rows, where, reading) {
  if (length(rows) == 0) {
    return(grid)
  }
  cells <- grid$cells[rows[1], ]
  shown <- paste(cells[cells != ""], collapse = " ")
  remark_on(reading, "Skipped {cli::qty(length(rows))}row{?s}
    {list_values(grid$row[rows])}, {where}: {list_values(shown)}.")
  grid_rows(grid, -rows)
}

# For each row, how many of the names that the caller expects it holds.
known_headers <- function(cells, reading) {
  expected <- c(reading$like$identifying, reading$columns, ".trial", ".value")
  rowSums(header_key(cells) %in% header_key(expected) & cells != "")
}

header_row <- function(grid, reading) {
  top <- utils::head(grid$cells, 200)
  known <- known_headers(utils::head(top, 50), reading)
  if (max(known) >= 2) {
    return(which.max(known))
  }
  filled <- top != ""
  # A header names the columns that the fuller rows use, except perhaps the
  # first, which may hold row names.
  count <- rowSums(filled)
  fuller <- count >= min(2, max(count)) & count >= max(count) / 2
  busy <- which(colMeans(filled[fuller, , drop = FALSE]) >= 0.5)
  needed <- if (length(busy) > 1) busy[-1] else busy
  named <- rowSums(filled[, needed, drop = FALSE])
  at <- match(TRUE, named == length(needed), nomatch = which.max(named))
  while (is_caption(top, at, grid$row)) {
    at <- at + 1
  }
  if (has_gappy_header(top, at)) at - 1 else at
}

# A row as wide as the table that is still no header, as in `Date:,2024-06-05`.
is_caption <- function(top, at, row) {
  if (at + 2 > nrow(top)) {
    return(FALSE)
  }
  cells <- top[at, top[at, ] != ""]
  marked <- function(k) grepl("^#|:( |$)", top[k, top[k, ] != ""][1])
  if (marked(at) && marked(at + 1) && grepl(":", cells[1])) {
    return(TRUE)
  }
  below <- top[at + 1, top[at, ] != ""]
  numbers <- looks_numeric(top[at + 2, ])
  are_names <- !any(
    below == "", looks_numeric(below), is_gap_word(below), is_unit_cell(below)
  )
  is_title <- row[at + 1] > row[at] + 1 && any(grepl(" ", cells), all(numbers))
  are_names && any(numbers) &&
    any(marked(at), is_title, duplicated(cells), grepl("^\\d", cells))
}

# Whether row `at` is already data, under a header with blanks in it.
has_gappy_header <- function(top, at) {
  if (at == 1) {
    return(FALSE)
  }
  above <- top[at - 1, top[at - 1, ] != ""]
  numbers <- top[at, looks_numeric(top[at, ])]
  length(above) > 1 && !any(looks_numeric(above)) && length(numbers) > 0 &&
    !(length(numbers) > 3 && are_number_labels(numbers))
}

are_number_labels <- function(text) {
  values <- suppressWarnings(as.double(text))
  !anyNA(values) && !anyDuplicated(values) && all(values == round(values))
}

# The columns that hold more numbers than other text, judged by their top.
numeric_columns <- function(cells) {
  cells <- utils::head(cells, 50)
  filled <- cells != "" & !is_gap_word(cells)
  colSums(filled & looks_numeric(cells)) > colSums(filled) / 2
}

check_has_header <- function(table, header, reading) {
  names <- header$cells[1, ]
  judged <- if (length(table$row) > 0) table else header
  numeric <- numeric_columns(judged$cells)
  if (!any(numeric) || !all(looks_numeric(names[numeric]))) {
    return(invisible())
  }
  if (!are_number_labels(names[numeric]) || sum(numeric) < 2) {
    abort_read(c(
      "Row {header$row} should name the columns, but holds numbers:
       {list_values(names)}.",
      i = "Add a header. If this is one, pass {.code skip = {header$row - 1}}."
    ))
  }
  if (!header_key(names[1]) %in% c("", arm_headers, item_headers)) {
    remark_on(reading, "Took row {header$row} for the header, though it holds
      numbers: {list_values(names)}.")
  }
}

# Files that were joined end to end repeat their header.
without_repeated_header <- function(table, header, reading) {
  names <- header$cells[1, ]
  again <- which(table$cells[, 1] == names[1])
  differing <- colSums(t(table$cells[again, , drop = FALSE]) != names)
  again <- again[differing == 0 & sum(names != "") > 1]
  skip_rows(table, again, "the header again", reading)
}

is_unit_cell <- function(text) {
  grepl(
    paste0("^([[(].*[])]|:?-+:?|\u2013|[Uu]nits?:?|", unit_pattern, ")$"), text,
    perl = TRUE
  )
}

without_units <- function(table, reading) {
  if (length(table$row) < 2) {
    return(table)
  }
  first <- table$cells[1, ]
  unit <- is_unit_cell(first)
  if (!any(unit) || any(looks_numeric(first))) {
    return(table)
  }
  numeric <- numeric_columns(utils::head(table$cells, 50)[-1, , drop = FALSE])
  if (!any(unit & numeric) || !all(unit | numeric | first == "")) {
    return(table)
  }
  skip_rows(table, 1, "the units", reading)
}

check_row_lengths <- function(table, header, reading) {
  if (is.null(table$fields)) {
    return(invisible())
  }
  beyond <- table$cells[, -seq_len(header$fields), drop = FALSE]
  long <- match(TRUE, rowSums(beyond != "") > 0)
  if (!is.na(long)) {
    abort_read(c(
      "Row {table$row[long]} has {table$fields[long]} fields, but the header in
       row {header$row} has {header$fields}.",
      i = "Name every column, and put quotes round any value that holds
           {list_values(table$delimiter)}. If the header or the separator is
           mistaken, give {.arg skip} or {.arg delimiter}."
    ))
  }
  named <- max(which(header$cells != ""))
  uneven <- table$fields < named |
    (table$fields > header$fields & table$fields > min(table$fields, Inf))
  if (any(uneven)) {
    remark_on(reading, "The header has {header$fields} fields, unlike
      {cli::qty(sum(uneven))}row{?s} {list_values(table$row[uneven])}. Fields
      were matched from the left.")
  }
}
