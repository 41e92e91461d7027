# Numbers as people type them.

currency_pattern <- "[$\u20ac\u00a3\u00a5]"

unit_pattern <- local({
  base <- paste0(
    "(?:[nu\u00b5\u03bcmck]?(?:g|[lL]|m|s|M|mol|Hz|V|W|J|A)|[kM]?Pa|K|h|hr|",
    "min|sec|(?:second|minute|hour|day)s?|rpm|m?bar|psi|atm|ppm|eq|equiv|",
    "USD|EUR|GBP|[kMG]B)"
  )
  paste0(
    "(?:%|\u00b0[CF]?|\u2103|", currency_pattern, "|", base, "(?:/", base, ")?)"
  )
})

missing_words <- c(
  "na", "n/a", "n.a.", "<na>", "#n/a", "null", "-", "--", ".", "?", "\u2013",
  "\u2014"
)
pending_words <- c("none", "pending", "tbd", "todo", "missing")
failure_words <- c(
  "failed", "fail", "failure", "error", "crashed", "crash", "timeout",
  "timed out", "oom"
)

is_error_cell <- function(text) {
  grepl("^(#[A-Z][A-Z/0]*[!?]|Err:\\d{3})$", text, perl = TRUE)
}

# Words that stand where a number would.
is_gap_word <- function(text) {
  lower_case(text) %in% c(missing_words, pending_words, failure_words, "nan") |
    is_error_cell(text)
}

looks_numeric <- function(text) {
  per_distinct(text, function(text) number_forms(text)$number)
}

# What each text is worth if the decimal mark is a `point`, and if a `comma`,
# whether it is a `number` with either, its `unit`, and whether it is `booked`
# as accountants write negatives.
number_forms <- function(text) {
  n <- length(text)
  forms <- list(
    point = rep(NA_real_, n), comma = rep(NA_real_, n), unit = character(n),
    booked = logical(n)
  )
  plain <- grepl("^-?(\\d+|(0|\\d{4,})[.]\\d+|\\d+[.](\\d\\d?|\\d{4,}))$", text,
    perl = TRUE
  )
  forms$point[plain] <- as.double(text[plain])
  whole <- plain & !grepl(".", text, fixed = TRUE)
  forms$comma[whole] <- forms$point[whole]
  rest <- which(!plain)
  rest <- rest[grepl("(?i)\\d|inf|[^ -~]", text[rest], perl = TRUE)]
  if (length(rest) > 0) {
    dressed <- dressed_forms(plain_characters(text[rest]))
    for (part in names(forms)) {
      forms[[part]][rest] <- dressed[[part]]
    }
  }
  forms$number <- !is.na(forms$point) | !is.na(forms$comma)
  forms
}

dressed_forms <- function(text) {
  booked <- grepl("^[(].*[)]$|^[^-]*\\d-$", text, perl = TRUE)
  text[booked] <- paste0("-", gsub("^[(]|[-)]$", "", text[booked]))
  unit <- character(length(text))
  before <- paste0("^([-+]?)(", currency_pattern, ") ?(.*)$")
  # A letter needs a space before it: 7B, 5k and 2a are labels.
  after <- paste0("^(.*\\d)(?: |(?![[:alpha:]]))(", unit_pattern, ")()$")
  for (pattern in c(before, after)) {
    found <- unit == "" & grepl(pattern, text, perl = TRUE)
    unit[found] <- sub(pattern, "\\2", text[found], perl = TRUE)
    text[found] <- sub(pattern, "\\1\\3", text[found], perl = TRUE)
  }
  list(
    point = numeral_values(text, ".", ","),
    comma = numeral_values(text, ",", "."), unit = unit, booked = booked
  )
}

numeral_values <- function(text, decimal, thousands) {
  pattern <- sprintf(
    paste0(
      "(?i)^[-+]?(?:inf(?:inity)?|(?=[%1$s]?\\d)",
      "(?:\\d*|[1-9]\\d{0,2}([%2$s '])\\d{3}(?:\\1\\d{3})*)",
      "(?:[%1$s]\\d*)?(?:e[-+]?\\d+)?)$"
    ),
    decimal, thousands
  )
  valid <- grepl(pattern, text, perl = TRUE)
  digits <- gsub(paste0("[", thousands, " ']"), "", text[valid])
  replace(
    rep(NA_real_, length(text)), valid, as.double(chartr(decimal, ".", digits))
  )
}

# number_forms() of a column's cells, and what the others hold. `marks` are the
# decimal marks that some cell can only have.
survey_numbers <- function(column) {
  text <- unique(column$text)
  survey <- number_forms(text)
  word <- replace(text, !survey$number, lower_case(text[!survey$number]))
  survey$kind <- rep("text", length(text))
  survey$kind[word %in% c("", missing_words)] <- "missing"
  survey$kind[word %in% pending_words] <- "pending"
  survey$kind[word %in% failure_words] <- "failure"
  survey$kind[word == "nan"] <- "nan"
  survey$kind[is_error_cell(text)] <- "error"
  survey$kind[survey$number] <- "number"
  survey <- take_rows(survey, match(column$text, text))
  survey$comma[column$native] <- survey$point[column$native]
  survey$marks <- c(".", ",")[c(
    any(survey$number & is.na(survey$comma)),
    any(survey$number & is.na(survey$point))
  )]
  survey
}

# "row 3 of "yield"". A wide table has several columns end to end.
cell_place <- function(column, at) {
  cell <- arrayInd(at, c(length(column$row), length(column$name)))
  paste("row", column$row[cell[1]], "of", list_values(column$name[cell[2]]))
}

cell_shown <- function(column, at) {
  paste(list_values(column$text[at]), "in", cell_place(column, at))
}

column_numbers <- function(column, reading) {
  mark <- decimal_mark(column, reading)
  values <- if (mark == ".") column$point else column$comma
  other <- column$number & is.na(values)
  values[other] <- (if (mark == ".") column$comma else column$point)[other]
  thousands <- paste0("\\d[", if (mark == ".") "," else ".", " '\u2019]\\d{3}")
  regrouped <- column$number & !other & abs(values) >= 1000
  regrouped[regrouped] <- grepl(thousands, column$text[regrouped], perl = TRUE)
  regrouped[column$native] <- FALSE
  values <- without_percent(values, column)
  at <- match(TRUE, column$number & (column$booked | column$unit != "") |
    (regrouped & is.null(reading$decimal)))
  if (!is.na(at)) {
    remark_on(reading, "Read {cell_shown(column, at)} as
      {format(values[at], digits = 15)}, and others like it.")
  }
  at <- match("error", column$kind)
  if (!is.na(at)) {
    remark_on(reading, "Read {cell_shown(column, at)} as blank, and any other
      spreadsheet error.")
  }
  replace(values, column$kind %in% c("nan", "failure"), NaN)
}

decimal_mark <- function(column, reading) {
  given <- reading$decimal
  if (!is.null(given)) {
    wrong <- is.na(if (given == ".") column$point else column$comma)
    at <- match(TRUE, column$number & wrong)
    if (!is.na(at)) {
      abort_read("{cell_shown(column, at)} is not a number when {.arg decimal}
                  is {.val {given}}.")
    }
    return(given)
  }
  marks <- if (length(column$marks) > 0) column$marks else column$table_marks
  twofold <- which(column$point != column$comma)
  if (length(marks) == 1 || length(twofold) == 0) {
    return(c(marks, ".")[1])
  }
  # Only where semicolons hint at decimal commas is 1.234 in doubt.
  if (length(marks) == 0 && !identical(column$delimiter, ";")) {
    twofold <- twofold[grepl(",", column$text[twofold], fixed = TRUE)]
  }
  if (length(twofold) > 0) {
    at <- twofold[1]
    abort_read(c(
      "{cell_shown(column, at)} could be {column$point[at]} or
       {column$comma[at]}.",
      i = "Give {.arg decimal} as {.val .} or {.val ,}, or save the file without
           thousands separators and with four decimals."
    ))
  }
  "."
}

# For a role with `fractions`, 45% is 0.45.
without_percent <- function(values, column) {
  percent <- column$unit == "%"
  if (!any(percent)) {
    return(values)
  }
  fractions <- isTRUE(column$role$fractions)
  bare <- column$number & !percent & values != 0
  at <- match(TRUE, bare & (abs(values) > 1) == fractions)
  if (!is.na(at)) {
    abort_read(c(
      "{cell_shown(column, at)} has no percent sign, unlike
       {cell_shown(column, which(percent)[1])}.",
      i = "Write them all one way."
    ))
  }
  if (fractions) replace(values, percent, values[percent] / 100) else values
}

# The first cell whose unit is not the column's. Money and percentages are often
# marked on only some rows.
odd_unit <- function(column) {
  unit <- column$unit
  usual <- unit[column$number & unit != ""][1]
  if (is.na(usual)) {
    return(NA)
  }
  optional <- grepl(paste0("%|", currency_pattern), usual)
  match(TRUE, column$number & unit != usual & !(optional & unit == ""))
}
