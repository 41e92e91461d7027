# Each check returns its argument in plain form, or raises an input error.

describe_range <- function(noun, lower, upper, above) {
  if (above) {
    paste(noun, "above", lower)
  } else if (is.finite(lower) && is.finite(upper)) {
    paste(noun, "from", lower, "to", format(upper, scientific = upper > 1e15))
  } else if (is.finite(lower)) {
    paste(noun, "of at least", lower)
  } else {
    noun
  }
}

is_number <- function(x) {
  is.numeric(x) && length(x) == 1 && !is.na(x)
}

in_range <- function(x, lower, upper, above) {
  x <= upper & if (above) x > lower else x >= lower
}

check_number <- function(x, arg, lower = -Inf, upper = Inf, above = FALSE,
                         infinite = FALSE, hint = NULL) {
  valid <- !missing(x) && is_number(x) && in_range(x, lower, upper, above) &&
    (infinite || is.finite(x))
  if (!valid) {
    noun <- if (infinite) "a number" else "a finite number"
    abort_argument(x, arg, describe_range(noun, lower, upper, above), hint)
  }
  as.double(x)
}

check_count <- function(x, arg, lower = 1, upper = Inf, infinite = FALSE,
                        hint = NULL) {
  valid <- !missing(x) && is_number(x) && x == round(x) &&
    in_range(x, lower, upper, FALSE) && (infinite || is.finite(x))
  if (!valid) {
    wanted <- describe_range("a whole number", lower, upper, FALSE)
    abort_argument(x, arg, wanted, hint)
  }
  as.double(x)
}

# A column of nothing but NA is logical, so that counts as numeric.
is_numeric_vector <- function(x) {
  is.numeric(x) || (is.logical(x) && all(is.na(x)))
}

all_in_range <- function(x, lower, upper, above, allow_na) {
  ends <- .Call(ffi_extremes, x)
  (allow_na || !anyNA(x)) &&
    (ends[1] > ends[2] ||
      all(is.finite(ends) & in_range(ends, lower, upper, above)))
}

check_numbers <- function(x, arg, lower = -Inf, upper = Inf, above = FALSE,
                          allow_na = FALSE, hint = NULL) {
  if (missing(x) || !is_numeric_vector(x)) {
    abort_argument(x, arg, "a numeric vector", hint)
  }
  x <- as.double(x)
  if (!all_in_range(x, lower, upper, above, allow_na)) {
    bad <- !(is.finite(x) & in_range(x, lower, upper, above))
    bad <- bad & !(allow_na & is.na(x))
    wanted <- describe_range("a finite number", lower, upper, above)
    check_elements(x, bad, arg, wanted, hint)
  }
  x
}

# Recycles a single value; `per` names what the values stand for.
check_length <- function(x, n, arg, per, recycle = TRUE) {
  if (length(x) == n) {
    return(x)
  }
  if (recycle && length(x) == 1) {
    return(rep(x, n))
  }
  abort("input", c(
    "{.arg {arg}} has {length(x)} value{?s}, but needs {n}.",
    i = "Give one for each {per}."
  ))
}

check_flag <- function(x, arg) {
  if (!is.logical(x) || length(x) != 1 || is.na(x)) {
    abort_argument(x, arg, "TRUE or FALSE")
  }
  isTRUE(x)
}

check_choice <- function(x, choices, arg) {
  if (missing(x) || !rlang::is_string(x, choices)) {
    quoted <- format_value(choices)
    abort_argument(x, arg, paste(quoted, collapse = " or "))
  }
  unname(x)
}

check_class <- function(x, class, arg, wanted) {
  if (missing(x) || !inherits(x, class)) {
    abort_argument(x, arg, wanted)
  }
  x
}

check_function <- function(x, arg) {
  check_class(x, "function", arg, "a function")
}

check_data_frame <- function(x, arg) {
  check_class(x, "data.frame", arg, "a data frame")
}

check_limit <- function(size, limit, what, hint = NULL) {
  if (size > limit) {
    counts <- format_count(c(limit, size))
    abort("limit", c(
      "The limit is {counts[1]} {what}, and this would make {counts[2]}.",
      i = if (!is.null(hint)) "{hint}"
    ))
  }
}

# 1 to maximize, -1 to minimize: all mathematics is written for the former.
direction_sign <- function(direction) {
  direction <- check_choice(direction, c("minimize", "maximize"), "direction")
  if (direction == "maximize") 1 else -1
}

direction_of <- function(sign) {
  if (sign > 0) "maximize" else "minimize"
}

check_no_dots <- function(...) {
  if (...length() == 0) {
    return(invisible())
  }
  name <- rlang::names2(rlang::enexprs(...))[1]
  known <- setdiff(names(formals(sys.function(sys.parent()))), "...")
  if (name == "") {
    abort("input", c(
      "There are too many unnamed arguments.",
      i = "Give the later ones by name. The arguments are {.arg {known}}."
    ))
  }
  near <- known[utils::adist(name, known) <= 2 | startsWith(known, name)]
  abort("input", c(
    "There is no argument {.arg {name}}.",
    i = if (length(near) > 0) {
      "Did you mean {.arg {near[1]}}?"
    } else {
      "The arguments are {.arg {known}}."
    }
  ))
}

# The least version of each package in a DESCRIPTION's Suggests, by name.
least_versions <- function(suggests = NULL) {
  if (is.null(suggests)) {
    suggests <- utils::packageDescription("gittinsopt", fields = "Suggests")
  }
  entries <- strsplit(gsub("[[:space:])]", "", suggests), ",")[[1]]
  stated <- grepl("(>=", entries, fixed = TRUE)
  least <- ifelse(stated, sub(".*>=", "", entries), "0.0")
  stats::setNames(least, sub("[(].*", "", entries))
}

# `purpose` completes "The package is needed ...", as in "to draw plots".
check_installed <- function(package, purpose) {
  install <- function(names) paste0("install.packages(", deparse1(names), ")")
  lacking <- package[!vapply(package, requireNamespace, NA, quietly = TRUE)]
  if (length(lacking) > 0) {
    abort("package", c(
      "The {.pkg {lacking}} package{?s} {?is/are} needed {purpose}.",
      i = "Run {.code {install(lacking)}}."
    ))
  }
  least <- least_versions()
  least <- least[names(least) %in% package]
  loaded <- vapply(names(least), getNamespaceVersion, "")
  old <- names(least)[package_version(loaded) < least]
  if (length(old) > 0) {
    abort("package", c(
      "Version {least[old[1]]} or later of {.pkg {old[1]}} is needed {purpose},
       and this is {loaded[old[1]]}.",
      i = "Run {.code {install(old)}}, and restart R."
    ))
  }
}

check_one_per_row <- function(answer, is_type, n, role, noun) {
  if (!is_type(answer) || length(answer) != n) {
    abort("callback", c(
      "The {.arg {role}} function was given {n} row{?s}, and returned
       {describe_value(answer)}.",
      i = "It must return one {noun} for each row of a data frame: use
           {.fn ifelse} for {.code if}, and {.fn pmax} for {.fn max}."
    ))
  }
}

check_subset <- function(x, among, arg, wanted) {
  if (!is.character(x)) {
    abort_argument(x, arg, "a character vector of column names")
  }
  check_elements(
    x, !x %in% among, arg, wanted,
    paste0("They are ", list_values(among, 12), ".")
  )
}

check_level <- function(level) {
  if (!is_number(level) || level <= 0 || level >= 1) {
    abort_argument(level, "level", "a number between 0 and 1, such as 0.9")
  }
}
