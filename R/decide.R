# Decides a study's next point, and whether it pays. A `survey` of a view holds
#   view    with `lambda` and `log_lambda` filled in, once there is a model
#   stage   "design", "blind" (no model yet) or "search"
#   reason  why nothing can be suggested, if so
#   top     the point of the highest index, in a search
#   pick    the point to suggest, before a search

survey_view <- function(view) {
  due <- design_is_due(view)
  pick <- if (due) next_design_point(view)
  if (!is.null(pick)) {
    return(list(view = view, stage = "design", pick = pick))
  }
  pool <- open_pool(view)
  if (!is.null(pool$reason)) {
    return(list(view = view, reason = pool$reason))
  }
  if (due || is.null(view$gp)) {
    stage <- if (due) "design" else "blind"
    return(list(view = view, stage = stage, pick = farthest_point(view, pool)))
  }
  survey_indices(view, with_forecast(view, pool))
}

survey_indices <- function(view, pool, lambda = view$state$terms$lambda) {
  paced <- if (is.null(lambda)) {
    view$typical_cost <- view$typical_cost %||% mean(pool$cost)
    pace_lambda(view$state$problem$pacing, view, pool)
  } else {
    list(lambda = lambda, log_lambda = standard_log_lambda(view, lambda))
  }
  view$log_lambda <- paced$log_lambda
  view$lambda <- paced$lambda %||%
    (exp(paced$log_lambda) * view$belief$outcome$scale)
  top <- if (is.null(paced$lead)) {
    search_points(view, acq_pbgi(), pool)
  } else {
    polish_point(view, acq_pbgi(), paced$lead, pool$cut)
  }
  list(view = view, stage = "search", pool = pool, top = top)
}

current_survey <- function(state) {
  cached(state$cache, "survey", state$version, survey_view(new_view(state)))
}

survey_signal <- function(survey) {
  view <- survey$view
  signal <- list(
    best = view$best, index = NA_real_, margin = NA_real_,
    lambda = view$lambda %||% view$state$terms$lambda %||% NA_real_
  )
  # Until some cost is known, points can be ranked but not priced.
  if (!is.null(survey$top) && !is.na(survey$top$cost)) {
    signal$index <- user_value(view, survey$top$score)
    signal$margin <- view$belief$outcome$scale *
      (survey$top$score - view$target)
  } else if (identical(survey$stage, "blind") && is_flat(view)) {
    signal$margin <- -signal$lambda * max(survey$pick$cost, 0, na.rm = TRUE)
    signal$index <- view$best + view$state$problem$sign * signal$margin
  }
  signal
}

# Equal outcomes say little about the variance, until there are very many.
is_flat <- function(view) {
  view$state$done >= 25 + 5 * length(view$domain$inputs)
}

#' @export
problem_outlook.study_problem <- function(state) {
  survey <- current_survey(state)
  signal <- survey_signal(survey)
  reason <- survey$reason %||% stage_reason(state, survey)
  # Would a larger budget buy something worthwhile?
  pinched <- reason == "budget" ||
    (reason == "converged" && isTRUE(survey$pool$cut))
  if (pinched && !is.null(state$terms$lambda) && !is.null(survey$view$gp)) {
    unbounded <- survey_signal(survey_view(replace(survey$view, "left", Inf)))
    if (reason == "budget" || isTRUE(unbounded$margin > 0)) {
      signal <- unbounded
      reason <- "budget"
    }
  }
  c(list(reason = reason), signal)
}

current_verdict <- function(state) {
  cached(state$cache, "verdict", state$version, {
    judge(state$problem$stopping, current_survey(state), state$memo$stopping)
  })
}

stage_reason <- function(state, survey) {
  if (standing_trials(state) >= most_observations) {
    "limit"
  } else if (survey$stage == "design") {
    "continue"
  } else if (survey$stage == "blind" && length(state$pending) > 0) {
    "waiting"
  } else if (current_verdict(state)$fires) {
    "converged"
  } else {
    "continue"
  }
}

choose_point <- function(survey) {
  view <- survey$view
  if (survey$stage != "search") {
    searching <- survey$stage == "blind" && view$state$done > 0
    return(c(survey$pick, list(
      phase = if (searching) "search" else "initial",
      worth = !isTRUE(survey_signal(survey)$margin <= 0), index = NA_real_
    )))
  }
  pick <- acq_pick(view$state$problem$acquisition, survey)
  if (!identical(pick, survey$top)) {
    forecast <- forecast_points(view, pick$point$unit, pick$point$ids)
    pick$score <- acq_score(acq_pbgi(), forecast, view)$value
  }
  c(pick, list(
    phase = "search", worth = is.na(pick$cost) || pick$score > view$target,
    index = if (is.na(pick$cost)) NA_real_ else user_value(view, pick$score),
    lambda = view$lambda
  ))
}

#' @export
problem_propose.study_problem <- function(state, n) {
  survey <- current_survey(state)
  picks <- list()
  if (!survey$view$domain$is_finite && is.infinite(state$terms$budget)) {
    check_trial_limit(state, n)
  }
  while (is.null(survey$reason)) {
    check_trial_limit(state, length(picks) + 1)
    pick <- choose_point(survey)
    picks[[length(picks) + 1]] <- pick
    if (length(picks) == n) {
      break
    }
    survey <- survey_view(view_after(survey$view, pick))
  }
  if (length(picks) > 0) as_offer(state, picks)
}

as_offer <- function(state, picks) {
  field <- function(name) unlist(lapply(picks, `[[`, name))
  last <- picks[[length(picks)]]
  pace <- if (is.null(state$terms$lambda) && !is.null(last$lambda)) {
    last[c("lambda", "index")]
  }
  list(
    ids = stack_columns(lapply(picks, function(pick) pick$point$ids)),
    group = seq_along(picks), expected = field("cost"), worth = field("worth"),
    index = field("index"), phase = field("phase"),
    memo = c(
      belief_memo(state),
      list(pace = pace, stopping = current_verdict(state)$memory)
    )
  )
}
