# Features of arms, and the terms of the regression that they become. Features
# are kept as a named list of character and double vectors.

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
  dotted <- startsWith(as.character(names(columns)), ".")
  if (any(dotted | names(columns) == "")) {
    abort("input", c(
      "{.arg arms} has a column named
       {list_values(names(columns)[dotted | names(columns) == ''])}.",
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

check_features_usable <- function(problem) {
  if (problem$pooled && !problem$learns_prior && !is.null(problem$features)) {
    abort("input", c(
      "{.arg arms} has features, from which the prior is learned, and
       {.arg prior} is given too.",
      i = "Leave out {.arg prior}. A hunch about each arm can be a feature."
    ))
  }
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

# Terms ------------------------------------------------------------------------
# A term has `size` effects. Each arm has a `weight` on its `level`, which is NA
# where no other arm shares it. A term that could tell nothing is NULL.

level_term <- function(x) {
  levels <- sort(unique(x[duplicated(x)]), method = "radix")
  level <- match(x, levels)
  if (length(levels) > 1 || (length(levels) == 1 && anyNA(level))) {
    list(level = level, weight = rep(1, length(x)), size = length(levels))
  }
}

slope_term <- function(x) {
  spread <- sqrt(mean((x - mean(x, na.rm = TRUE))^2, na.rm = TRUE))
  if (isTRUE(spread > 1e-9)) {
    weight <- (x - mean(x, na.rm = TRUE)) / spread
    list(
      level = ifelse(is.na(x), NA, 1L), size = 1,
      weight = ifelse(is.na(x), 0, pmin(pmax(weight, -3), 3))
    )
  }
}

# A number has a trend in its rank, so that its scale does not matter. Unless
# there are many numbers, it may bend too: each value has an effect of its own
# if values recur, and else each eighth of them.
number_terms <- function(x, bends) {
  rank <- rank(x, na.last = "keep")
  values <- length(unique(x[!is.na(x)]))
  recur <- values <= max(min(length(x) / 2, 300), 8)
  eighth <- ceiling(8 * rank / max(sum(!is.na(x)), 1))
  list(
    slope_term(rank),
    if (bends && values > 2) level_term(if (recur) x else eighth)
  )
}

# Named by feature.
feature_terms <- function(features) {
  bends <- sum(vapply(features, is.double, NA)) <= 10
  terms <- lapply(features, function(x) {
    both <- if (is.double(x)) number_terms(x, bends) else list(level_term(x))
    both[lengths(both) > 0]
  })
  stats::setNames(
    as.list(unlist(terms, recursive = FALSE, use.names = FALSE)),
    rep(names(features), lengths(terms))
  )
}

# Dearer arms are often better, and a race meets the cheap ones first. Without
# this term it would take them to be typical of all.
price_term <- function(price) {
  if (any(price > 0)) {
    slope_term(log(pmax(price, min(price[price > 0]) / 2)))
  }
}

# The terms as src/core/race.h wants them, with an intercept first.
lay_out_terms <- function(terms, arms) {
  intercept <- list(level = rep(1L, arms), weight = rep(1, arms), size = 1)
  terms <- unname(c(list(intercept), terms))
  size <- vapply(terms, `[[`, 0, "size")
  level <- unlist(lapply(terms, `[[`, "level"))
  effect <- level - 1 + rep(cumsum(size) - size, each = arms)
  list(
    terms = length(terms), term_of = rep(seq_along(terms) - 1L, size),
    effect = as.integer(replace(effect, is.na(effect), -1)),
    weight = unlist(lapply(terms, `[[`, "weight"))
  )
}
