# The terms of the regression that the features of arms become.
#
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
    reach <- feature_bends$reach
    list(
      level = ifelse(is.na(x), NA, 1L), size = 1,
      weight = ifelse(is.na(x), 0, clamp(weight, -reach, reach))
    )
  }
}

# A number has a trend in its rank, so that its scale does not matter. Unless
# there are many numbers, it may bend too: each value has an effect of its own
# if values recur, and else each bin of them.
number_terms <- function(x, bends) {
  rank <- rank(x, na.last = "keep")
  values <- length(unique(x[!is.na(x)]))
  bins <- feature_bends$bins
  recur <- values <= max(min(length(x) / 2, feature_bends$values), bins)
  bin <- ceiling(bins * rank / max(sum(!is.na(x)), 1))
  list(
    slope_term(rank),
    if (bends && values > 2) level_term(if (recur) x else bin)
  )
}

# Named by feature.
feature_terms <- function(features) {
  bends <- sum(vapply(features, is.double, NA)) <= feature_bends$most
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
