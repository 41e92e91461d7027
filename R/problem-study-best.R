# What a study recommends.

# The tried, available points, best first: their `rows` among the successes, and
# the `value` (maximizing) of the first `n`.
rank_successes <- function(state, n = 1) {
  evidence <- study_evidence(state)
  key <- evidence$successes$key
  group <- match(key, key)
  outcome <- if (evidence$noisy) study_belief(state)$outcome
  value <- if (!is.null(outcome)) {
    outcome$center + outcome$scale * gp_fitted(outcome$gp)
  } else if (anyDuplicated(key)) {
    stats::ave(evidence$value, group)
  } else {
    evidence$value
  }
  rows <- which(evidence$eligible & !duplicated(key))
  rows <- utils::head(rows[order(value[rows], decreasing = TRUE)], n)
  list(rows = rows, value = value[rows])
}

standard_errors <- function(state, rows) {
  evidence <- study_evidence(state)
  outcome <- if (evidence$noisy) study_belief(state)$outcome
  if (!is.null(outcome)) {
    unit <- evidence$successes$unit[rows, , drop = FALSE]
    return(outcome$scale * posterior_error(outcome, unit))
  }
  if (identical(state$problem$noise, "fitted")) {
    return(rep(NA_real_, length(rows)))
  }
  group <- match(evidence$successes$key, evidence$successes$key)
  variance <- known_noise(state$problem$noise, evidence$se, 1)
  sqrt(variance / tabulate(group)[group])[rows]
}

# The root mean square error of the reported means. Few points leave the noise
# and the lengthscales in doubt, so it averages over a grid of them.
posterior_error <- function(outcome, unit) {
  reported <- gp_predict(outcome$gp, unit)
  if (length(outcome$gp$y) > 100) {
    return(sqrt(reported$variance))
  }
  prior <- outcome$prior
  mode <- clamp(outcome$memo$theta, prior$lower, prior$upper)
  grid <- expand.grid(-2:2 * 0.4, -1:1, -3:8)[c(rep(1, ncol(unit)), 2, 3)]
  thetas <- unique(t(mode + (prior$lower < prior$upper) * t(grid)))
  priors <- apply(thetas, 1, log_prior, prior = prior)
  fits <- lapply(which(is.finite(priors)), function(k) {
    gp <- gp_solve(outcome$data, thetas[k, ])
    found <- gp_predict(gp, unit)
    list(
      height = gp$log_likelihood + priors[k],
      error = found$variance + (found$mean - reported$mean)^2
    )
  })
  height <- vapply(fits, `[[`, 0, "height")
  weight <- exp(height - max(height))
  errors <- do.call(cbind, lapply(fits, `[[`, "error"))
  sqrt(drop(errors %*% weight) / sum(weight))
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
