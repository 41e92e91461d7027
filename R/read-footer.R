# Rows under a table that are not data: totals, averages and notes. `mean` and
# `sum` are also ordinary levels, so a label alone is not believed.

summary_words <- list(
  total = c("total", "totals", "grand total", "gesamt", "summe", "totaal"),
  sum = "sum",
  mean = c("mean", "average", "avg", "mittelwert", "moyenne"),
  other = c("sd", "std", "stdev", "se", "median", "min", "max", "count", "n")
)

without_footer <- function(table, reading) {
  rows <- length(table$row)
  if (rows < 2 || ncol(table$cells) < 2) {
    return(table)
  }
  last <- rows
  while (last > max(1, rows - 50) && is_footnote(table, last)) {
    last <- last - 1
  }
  last <- last_above_summaries(table, last, reading)
  skip_rows(table, last + seq_len(rows - last), "below the data", reading)
}

# One cell of words. It may also be a label whose results are still blank.
is_footnote <- function(table, at) {
  filled <- which(table$cells[at, ] != "")
  text <- table$cells[at, filled[1]]
  if (length(filled) > 1 || looks_numeric(text) || startsWith(text, "'") ||
    is_gap_word(text)) {
    return(FALSE)
  }
  above <- table$cells[seq_len(min(at - 1, 50)), , drop = FALSE]
  in_numbers <- numeric_columns(above)[filled] &&
    all(above[, seq_len(filled - 1)] == "")
  opening <- "^([#*(]|(notes?|source|exported|generated|printed|end of)\\b)"
  set_apart <- any(diff(table$row[max(1, at - 3):at]) > 1) ||
    (identical(table$fields[at], 1L) && table$fields[1] > 1)
  in_numbers || (!text %in% above[, filled] && (
    grepl(opening, lower_case(text)) || (set_apart && grepl("\\S+ \\S+ ", text))
  ))
}

row_label <- function(cells) {
  sub("[ :]+$", "", lower_case(cells[cells != ""][1]))
}

last_above_summaries <- function(table, last, reading) {
  first <- last + 1
  while (first > max(2, last - 10) &&
    row_label(table$cells[first - 1, ]) %in% unlist(summary_words)) {
    first <- first - 1
  }
  if (first > last) {
    return(last - is_bare_total(table, last))
  }
  sums_up <- function(at) is_summary(table, at, first - 1, reading)
  if (is.na(Position(sums_up, first:last))) last else first - 1
}

# For each number in row `at`, whether it is `statistic` of the first `rows`, as
# far as its digits go. NA where there is no number, or nothing to tell by.
agrees_with <- function(statistic, table, at, rows) {
  cells <- table$cells
  numeric <- utils::head(which(looks_numeric(cells[at, ])), 50)
  vapply(numeric, function(k) {
    forms <- number_forms(cells[c(at, seq_len(rows)), k])
    decimals <- nchar(sub("^[^.,]*[.,]?", "", cells[at, k]))
    any(vapply(forms[c("point", "comma")], function(values) {
      above <- values[-1][!is.na(values[-1])]
      slack <- 0.51 * 10^-decimals + 1e-9 * abs(values[1])
      if (length(unique(above)) < 2 && identical(statistic(above), above[1])) {
        return(NA)
      }
      isTRUE(abs(statistic(above) - values[1]) <= slack)
    }, NA))
  }, NA)
}

is_summary <- function(table, at, rows, reading) {
  cells <- table$cells[at, ]
  label <- row_label(cells)
  place <- match(TRUE, cells != "")
  above <- table$cells[seq_len(rows), , drop = FALSE]
  if (cells[place] %in% above[, place]) {
    return(FALSE)
  }
  sums <- agrees_with(sum, table, at, rows)
  means <- agrees_with(mean, table, at, rows)
  all_agree <- function(x) any(x, na.rm = TRUE) && all(x, na.rm = TRUE)
  kind <- names(Filter(function(words) label %in% words, summary_words))
  agrees <- switch(kind,
    total = any(sums | means, na.rm = TRUE),
    sum = all_agree(sums),
    mean = all_agree(means),
    other = return(FALSE)
  )
  found <- agrees || numeric_columns(above)[place]
  if (!found && label %in% c(summary_words$total, "average")) {
    remark_on(reading, "Kept row {table$row[at]}, {list_values(cells[place])},
      as data, since its numbers do not sum up the rows above.")
  }
  found
}

# A last row of sums, with no label.
is_bare_total <- function(table, at) {
  cells <- table$cells[at, ]
  at >= 4 && cells[1] == "" && all(table$cells[seq_len(at - 1), 1] != "") &&
    all(cells == "" | looks_numeric(cells)) &&
    isTRUE(all(agrees_with(sum, table, at, at - 1)))
}
