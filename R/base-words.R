# Numbers, rows and counts as text, for messages and print().

describe_value <- function(x) {
  if (is.null(x)) {
    return("NULL")
  }
  if (is.function(x)) {
    return("a function")
  }
  if (is.data.frame(x)) {
    return(sprintf("a data frame of %d by %d", nrow(x), ncol(x)))
  }
  if (is.atomic(x) && length(x) == 1) {
    return(format_value(x))
  }
  if (is.object(x) || !is.vector(unname(x))) {
    return(paste0("an object of class <", class(x)[1], ">"))
  }
  kind <- if (is.list(x)) "a list" else paste("a", mode(x), "vector")
  paste(kind, "of length", length(x))
}

format_value <- function(x, digits = 7, width = 60) {
  if (is.character(x) || is.factor(x)) {
    return(encodeString(shorten(as.character(x), width), quote = "\""))
  }
  format(x, digits = digits)
}

shorten <- function(text, width) {
  long <- which(nchar(text, "chars", allowNA = TRUE) > width)
  text[long] <- paste0(substr(text[long], 1, width - 3), "...")
  text
}

# "a, b, c and 4 more"
list_values <- function(x, most = 6) {
  shown <- vapply(
    seq_len(min(length(x), most)), function(i) format_value(x[i]), ""
  )
  rest <- if (length(x) > most) paste(" and", length(x) - most, "more")
  paste0(paste(shown, collapse = ", "), rest)
}

format_count <- function(x) {
  format(x, big.mark = ",", decimal.mark = ".", scientific = FALSE, trim = TRUE)
}

wrap_lines <- function(text) {
  strwrap(text, width = getOption("width"), exdent = 2)
}

format_number <- function(x, digits = 4) {
  vapply(x, format, "", digits = digits)
}

count_of <- function(n, noun) {
  paste0(format_count(n), " ", noun, if (n != 1) "s")
}

# One row as text, with each column's name and value.
describe_row <- function(columns, row, digits = 4) {
  values <- vapply(
    columns, function(column) format_value(column[row], digits), ""
  )
  paste(names(columns), "=", values, collapse = ", ")
}

# The shortest numerals that read back as the same doubles.
exact_numerals <- function(x) {
  x <- as.double(x)
  text <- sprintf("%.15g", x)
  loose <- which(is.finite(x))
  for (format in c("%.16g", "%.17g")) {
    loose <- loose[as.double(text[loose]) != x[loose]]
    text[loose] <- sprintf(format, x[loose])
  }
  # A long run of digits would be taken for a code.
  long <- which(abs(x) >= 1e15 & is.finite(x) & !grepl("[.e]", text))
  replace(text, long, sprintf("%.16e", x[long]))
}

compare_index <- function(outlook, rival = "the best value") {
  verb <- if (outlook$margin > 0) "beats" else "does not beat"
  # Enough digits to tell the two apart.
  apart <- log10(abs(outlook$best) / abs(outlook$index - outlook$best))
  digits <- if (is.finite(apart)) min(max(ceiling(apart) + 2, 4), 10) else 4
  paste0(
    "The top index, ", format_number(outlook$index, digits), ", ", verb,
    " ", rival, ", ", format_number(outlook$best, digits), "."
  )
}
