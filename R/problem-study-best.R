# What a study recommends.

# For each success, what is believed of its point: the `value` and `total`
# (maximizing), the `measures`, and whether it `meets` the limits. Without noise
# those are the means of its readings. A measure that was never read is NA.
point_standings <- function(state) {
  basis <- c(state$revision, state$terms$lambda)
  cached(state$cache, "standings", basis, {
    evidence <- study_evidence(state)
    key <- evidence$successes$key
    averaged <- function(value) {
      if (!anyDuplicated(key)) {
        return(value)
      }
      stats::ave(value, match(key, key), FUN = function(x) {
        if (all(is.na(x))) NA else mean(x, na.rm = TRUE)
      })
    }
    model <- if (!evidence$exact) lone_outcome_model(state)
    value <- if (is.null(model)) {
      averaged(evidence$value)
    } else {
      model$scale$from(model_estimates(model)$mean)
    }
    measures <- lapply(evidence$measures, averaged)
    unit <- evidence$successes$unit
    for (name in if (evidence$noisy) names(measures)) {
      read <- !is.na(measures[[name]])
      measures[[name]][read] <- predict_measure(state, name, unit)[read]
    }
    found <- judge_measures(state, value, measures)
    for (limit in if (evidence$noisy) study_limits(state)) {
      if (!is.null(limit$model)) {
        found$meets <- found$meets & is_surely_within(limit, unit)
      }
    }
    c(list(value = value, measures = measures), found)
  })
}

# The tried, available points that meet the limits, best first: their `rows`
# among the successes, and the total `value` (maximizing) of the first `n`.
rank_successes <- function(state, n = 1) {
  evidence <- study_evidence(state)
  standings <- point_standings(state)
  value <- standings$total
  first <- !duplicated(evidence$successes$key)
  rows <- which(evidence$eligible & standings$meets & first)
  rows <- first_of(rows[order(value[rows], decreasing = TRUE)], n)
  list(rows = rows, value = value[rows])
}

standard_errors <- function(state, rows) {
  evidence <- study_evidence(state)
  model <- if (!evidence$exact) lone_outcome_model(state)
  if (!is.null(model)) {
    found <- model_estimates(model, rows)
    return(model$scale$spread(found$mean[rows], as.double(found$se)))
  }
  if (is.character(state$problem$noise)) {
    return(rep(NA_real_, length(rows)))
  }
  group <- match(evidence$successes$key, evidence$successes$key)
  size <- evidence$size %||% 1
  variance <- known_noise(state$problem$noise, evidence$se, 1, size)
  sqrt(variance / tabulate(group)[group])[rows]
}

#' @export
problem_best.study_problem <- function(state, n) {
  standings_at(state, rank_successes(state, n)$rows)
}

# As problem_best() gives them, for any `rows` of the successes.
standings_at <- function(state, rows) {
  list(
    ids = take_rows(study_evidence(state)$successes$ids, rows),
    value = state$problem$sign * point_standings(state)$value[rows],
    se = standard_errors(state, rows), columns = measure_columns(state, rows)
  )
}

# A measure that is only recorded shows its latest reading at the point.
measure_columns <- function(state, rows) {
  terms <- state$terms
  evidence <- study_evidence(state)
  standings <- point_standings(state)
  trial <- rev(evidence$trial[evidence$done])
  key <- evidence$successes$key
  columns <- lapply(stats::setNames(nm = terms[["measures"]]), function(name) {
    standings$measures[[name]][rows] %||% local({
      column <- extra_column(state, name, trial)
      column[!is.na(column)][match(key[rows], rev(key)[!is.na(column)])]
    })
  })
  if (!is.null(weights_of(terms))) {
    columns$.total <- state$problem$sign * standings$total[rows]
  }
  if (!is.null(terms[["limits"]])) {
    unit <- evidence$successes$unit[rows, , drop = FALSE]
    columns$.p_feasible <- if (evidence$noisy && length(rows) > 0) {
      chance <- limits_chance(study_limits(state), unit, try = FALSE)
      rep_len(exp(chance$log), length(rows))
    } else {
      as.double(standings$meets[rows])
    }
  }
  columns
}

recommended_ids <- function(state) {
  take_rows(study_evidence(state)$successes$ids, rank_successes(state)$rows)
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
  counts <- evidence$eligible & evidence$meets
  value[trial[counts]] <- evidence$total[counts]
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
