# Reads the features of arms, as a named list of character and double vectors.

most_features <- 100
most_effects <- 1000
most_feature_cells <- 1e7

# A list of the `arms`' labels and their `features`.
read_arm_table <- function(table) {
  check_distinct(names(table), "names(arms)")
  labels <- .subset2(table, "arm")
  if (is.null(labels)) {
    labels <- attr(table, "row.names")
    labels <- if (is.character(labels)) labels else seq_along(labels)
  }
  if (length(labels) == 0) {
    abort_argument(table, "arms", "a data frame with a row for each arm")
  }
  columns <- as.list(table)[names(table) != "arm"]
  bad <- startsWith(as.character(names(columns)), ".") | names(columns) == ""
  if (any(bad)) {
    abort("input", c(
      "{.arg arms} has a column named {list_values(names(columns)[bad])}.",
      i = "A feature needs a name that does not start with a dot. Give prices
           as {.arg cost}, and a prior as {.arg prior}."
    ))
  }
  check_limit(length(columns), most_features, "features")
  labels <- check_labels(labels, "arms$arm", most_arms, count = FALSE)
  features <- Map(read_feature, columns, sprintf("arms$%s", names(columns)))
  list(arms = labels, features = check_feature_size(features))
}

read_feature <- function(x, arg) {
  if (!is.atomic(x) || is.complex(x) || length(dim(x)) > 1) {
    abort_argument(x, arg, "a vector of numbers or labels")
  }
  if (is.factor(x) || !is.numeric(unclass(x))) {
    return(enc2utf8(as.character(x)))
  }
  check_numbers(as.double(x), arg, allow_na = TRUE)
}

# Returns the features, or NULL if there are none.
check_feature_size <- function(features) {
  if (length(features) == 0) {
    return(NULL)
  }
  check_limit(
    sum(lengths(features)), most_feature_cells, "values of features"
  )
  check_limit(
    sum(vapply(feature_terms(features), `[[`, 0, "size")), most_effects,
    "levels of features that two arms or more share",
    "Leave out the feature with the most levels, or merge some of them."
  )
  features
}

# The features of the `new` arms in gi_update(); those not given are unknown.
added_features <- function(known, new) {
  if (is.null(known) || length(new$arm) == 0) {
    return(NULL)
  }
  added <- Map(function(old, name) {
    arg <- paste0("add$", name)
    x <- read_feature(new[[name]] %||% rep(NA, length(new$arm)), arg)
    if (is.double(old) && is.character(x) && !all(is.na(x))) {
      abort_argument(new[[name]], arg, "numeric, as it is for the other arms")
    }
    as.vector(x, typeof(old))
  }, known, names(known))
  check_feature_size(join_features(known, added))
  added
}

join_features <- function(known, added) {
  if (is.null(known)) added else Map(c, known, added)
}
