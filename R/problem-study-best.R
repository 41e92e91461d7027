# What a study recommends.

# The tried, available points, best first: their `rows` among the successes, and
# the `value` (maximizing) of the first `n`.
rank_successes <- function(state, n = 1) {
  evidence <- study_evidence(state)
  key <- evidence$successes$key
  group <- match(key, key)
  model <- if (evidence$noisy) outcome_model(state)
  value <- if (!is.null(model)) {
    model$scale$from(model_estimates(model)$mean)
  } else if (anyDuplicated(key)) {
    stats::ave(evidence$value, group)
  } else {
    evidence$value
  }
  rows <- which(evidence$eligible & !duplicated(key))
  rows <- first_of(rows[order(value[rows], decreasing = TRUE)], n)
  list(rows = rows, value = value[rows])
}

standard_errors <- function(state, rows) {
  evidence <- study_evidence(state)
  model <- if (evidence$noisy) outcome_model(state)
  if (!is.null(model)) {
    found <- model_estimates(model, rows)
    return(model$scale$spread(found$mean[rows], as.double(found$se)))
  }
  if (identical(state$problem$noise, "fitted")) {
    return(rep(NA_real_, length(rows)))
  }
  group <- match(evidence$successes$key, evidence$successes$key)
  variance <- known_noise(state$problem$noise, evidence$se, 1)
  sqrt(variance / tabulate(group)[group])[rows]
}

#' @export
problem_best.study_problem <- function(state, n) {
  ranked <- rank_successes(state, n)
  list(
    ids = recommended_ids(state, n), value = state$problem$sign * ranked$value,
    se = standard_errors(state, ranked$rows)
  )
}

recommended_ids <- function(state, n = 1) {
  take_rows(study_evidence(state)$successes$ids, rank_successes(state, n)$rows)
}

# Without noise the path follows from the values, corrections included.
#' @export
problem_best_path.study_problem <- function(state, steps, noted) {
  evidence <- study_evidence(state)
  if (evidence$noisy) {
    return(problem_best_path.default(state, steps, noted))
  }
  trial <- evidence$trial[evidence$done]
  value <- rep(-Inf, state$trials)
  value[trial[evidence$eligible]] <- evidence$value[evidence$eligible]
  steps <- as.integer(unlist(steps))
  imported <- which(state$ledger$phase == "imported")
  # An import counts from the first step suggested after it, or the last step.
  joins <- pmin(findInterval(imported, cummax(steps)) + 1L, length(steps))
  gains <- value[steps]
  for (step in setdiff(joins, 0)) {
    gains[step] <- max(gains[step], value[imported[joins == step]])
  }
  best <- state$problem$sign * cummax(gains)
  replace(best, is.infinite(best), NA)
}
