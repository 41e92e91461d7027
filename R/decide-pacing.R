# Chooses lambda when there is only a budget.

# Returns the options' top at that lambda.
paced_top <- function(options) {
  rule <- .subset2(options$state$problem, "pacing")
  if (inherits(rule, "gi_pace_decay")) {
    options_top(options, decayed_lambda(rule, options))
  } else if (!is.null(options$ladder)) {
    descend(options, options$ladder$start, ladder_level(options))
  } else {
    pace <- options$pace
    tries <- max(options$left / options$mean_cost, 0, na.rm = TRUE)
    aim <- pace$per_try * (tries - pace$reserve)
    options_top_at(options, clamp(aim, pace$least, pace$most))
  }
}

decayed_lambda <- function(rule, options) {
  state <- options$state
  last <- state$memo$pace
  overtaken <- !is.null(last) && state$memo$revision < state$revision &&
    isTRUE(options$sign * (last$index - options$best) < 0)
  lambda <- last$lambda %||% rule$start
  if (overtaken) max(lambda / rule$divisor, 1e-300) else lambda
}

# A race steps down a ladder, until something is worth buying. It stays on that
# `level`, which the memo keeps.
descend <- function(options, start, level) {
  repeat {
    top <- options_top(options, rung(options, start, level))
    if (top$pays || level >= options$ladder$deepest) {
      return(c(top, level = level))
    }
    level <- level + 1
  }
}

ladder_level <- function(view) {
  view$level %||% view$state$memo$level %||% 0
}

rung <- function(view, start = view$ladder$start, level = ladder_level(view)) {
  max(start / view$ladder$divisor^level, 1e-300)
}

# What decay needs to know of the last `pick`.
decay_memo <- function(view, pick) {
  paced <- is.null(view$state$terms$lambda) && !is.null(pick$lambda)
  index <- view$sign * (pick$index %||% NA_real_)
  list(
    pace = if (paced) list(lambda = pick$lambda, index = index),
    revision = view$state$revision
  )
}
