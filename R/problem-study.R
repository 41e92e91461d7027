# A study's options are the open points of its space, and one try reveals all
# that a point will tell. Its view also holds
#   model   of the outcome, told of the work in hand; NULL if there is none
#   leader  the place of the point to beat, among the model's, and its mean,
#           `leading`
#   bound   the best possible value on the scale, if one is known
#   limits  on its measures, as in model-limits.R

#' @export
problem_view.study_problem <- function(state, pending = state$pending, ...) {
  evidence <- study_evidence(state)
  ranked <- rank_successes(state, study_searches$quick$anchors)
  domain <- study_domain(state)
  repeats <- evidence$noisy && !isFALSE(state$problem[["repeats"]])
  view <- new_view(
    state, ranked$value[1], c(state$problem$seed, state$trials),
    domain = domain, size = length(domain$inputs), one_try = TRUE,
    robust = is_robust(state), noisy = evidence$noisy, busy = evidence$points,
    risk = risk_model(state, evidence$points$unit, evidence$done),
    closed = evidence$points$key[!repeats | !evidence$done],
    anchors = evidence$successes$unit[ranked$rows, , drop = FALSE],
    limits = study_limits(state), pace = study_pace,
    mean_cost = mean_paid(state), route = new_route(state),
    full = standing_trials(state) >= most_observations,
    check_room = function(count, n) {
      endless <- !domain$is_finite && is.infinite(state$terms$budget)
      check_trial_limit(state, if (endless) n else count)
    }
  )
  # A long search may conclude that nothing meets the limits.
  view$premature <- length(ranked$rows) == 0 &&
    !(length(view$limits) > 0 && is_flat(view, length(evidence$value)))
  model <- outcome_model(state)
  if (!is.null(model)) {
    view <- with_model(view, model, evidence, ranked)
  }
  in_hand <- if (length(pending) > 0) {
    as_points(domain, trial_ids(state, pending))
  }
  for (row in seq_along(pending)) {
    multiple <- size_multiples(state, pending[row])
    view <- expect_result(view, take_points(in_hand, row), multiple)
  }
  view
}

mean_paid <- function(state) {
  ledger <- state$ledger
  costs <- c(
    ledger$cost[which(!is.na(ledger$finished))], ledger$expected[state$pending]
  )
  if (any(costs > 0, na.rm = TRUE)) mean(costs, na.rm = TRUE)
}

with_model <- function(view, model, evidence, ranked) {
  scale <- view$scale <- model$scale
  bound <- if (!inherits(model, "sum_model")) view$state$problem$bound
  view$bound <- if (!is.null(bound)) scale$to(view$sign * bound)
  view$target <- min(scale$to(evidence$total), 0, na.rm = TRUE) - hopeless_sds
  if (length(ranked$rows) > 0) {
    view$target <- scale$to(ranked$value[1])
    view$leader <- ranked$rows[1]
  }
  view$leading <- view$target
  # A failure teaches nothing of the outcome, but its surroundings should not
  # stay attractive for being unknown.
  failed <- take_points(evidence$points, !evidence$done)
  facing_leader(view, model_expect(model, failed$unit, failed$ids))
}

facing_leader <- function(view, model) {
  leader <- if (view$noisy) view$leader
  view$model <- if (is.null(leader)) {
    model
  } else {
    model_against(model, leader, take_points(modelled_points(view), leader))
  }
  view$rivals <- if (is_sized(view$state)) leader_rivals(view)
  view
}

# Against itself the leader has nothing to gain, but its own mean may fall below
# another's. Gives the laws of the leader, at `unit`, and of the tried point
# that is likeliest to gain by that. In a continuous space, neighbours stand in.
leader_rivals <- function(view) {
  if (is.null(view[["leader"]]) || !view$domain$is_finite) {
    return(NULL)
  }
  leader <- take_points(modelled_points(view), view$leader)
  tried <- study_evidence(view$state)$successes
  others <- take_points(tried, rank_successes(view$state, Inf)$rows)
  points <- join_points(leader, take_points(others, others$key != leader$key))
  if (length(points$key) > 1) {
    law <- model_law(view$model, points$unit, points$ids)
    law$scatter <- rep_len(law$scatter, length(law$mean))
    apart <- sqrt(pmax.int(law$variance + law$variance[1] - 2 * law$shared, 0))
    gain <- .Call(ffi_log_ei, law$mean, apart, view$target, FALSE)$value
    fields <- c("mean", "variance", "shared", "scatter")
    rows <- c(1, 1 + which.max(gain[-1]))
    c(take_rows(law[fields], rows), list(unit = drop(leader$unit)))
  }
}

# The busy points in the model's order: successes, failures, and tries in hand.
modelled_points <- function(view) {
  done <- study_evidence(view$state)$done
  rows <- replace(seq_along(view$busy$key), seq_along(done), order(!done))
  take_points(view$busy, rows)
}

expect_result <- function(view, point, multiple) {
  view$busy <- join_points(view$busy, point)
  view$closed <- c(view$closed, point$key)
  if (is.null(view$model)) {
    return(view)
  }
  view$model$multiple <- multiple
  model <- model_expect(view$model, point$unit, point$ids)
  if (length(view$limits) > 0) {
    missing <- limits_chance(view$limits, point$unit)$log < log(0.5)
    view$limits <- expect_readings(view$limits, point$unit, multiple)
    if (missing) {
      return(facing_leader(view, model))
    }
  }
  bar <- if (view$robust) expected_best(view, point) else model$expected
  if (model$expected > view$leading) {
    view$leading <- model$expected
    view$leader <- length(view$busy$key)
  }
  view$target <- max(view$target, bar)
  facing_leader(view, model)
}

# The mean of the best value, once a try at `point` is in. A later try must add
# to that, or a whole batch would be paid for the same gain.
expected_best <- function(view, point) {
  law <- model_law(view$model, point$unit, point$ids)
  sd <- revealed(view, law)$sd
  view$target + exp(.Call(ffi_log_ei, law$mean, sd, view$target, FALSE)$value)
}

#' @export
view_claim.study_problem <- function(view, pick, options) {
  view$mean_cost <- options$mean_cost
  view$route <- route_with(view, pick)
  view$spare <- pick$spare
  # More in hand makes no try pay better, unless it saves that try a change.
  view$none_pays <- is.null(view$route) && isTRUE(options$top$margin <= 0) &&
    !is.null(view$state$terms$lambda)
  multiple <- (pick[["units"]] %||% 1) / least_size(view$state)
  expect_result(view, pick$point, multiple)
}

#' @export
view_options.study_problem <- function(view) {
  due <- if (is.null(view$searching)) design_left(view, design_size$slack)
  planned <- if (!is.null(due)) design_options(view, due)
  if (!is.null(planned)) {
    return(planned)
  }
  blind <- is.null(view$model) ||
    (is.null(view$searching) && is_clueless(view$limits))
  view$effort <- if (blind) unmodelled_effort(view) else search_effort(view)
  pool <- starting_pool(view, view$effort)
  if (blind && is.null(pool$reason)) {
    unmodelled_pick(view, "blind", pool, unmodelled_point(view, pool, NULL))
  } else {
    searched_options(view, pool)
  }
}

# The first of the points `due` that the budget covers. The package's own design
# is filled up with points far from the rest. NULL if the design is over.
design_options <- function(view, due) {
  own <- is.null(view$state$problem$design$ids)
  guided <- is_guided_turn(view)
  if (!guided && (!own || is.null(view$route))) {
    due$cost <- price_points(view$state, due$unit, due$ids)$cost +
      change_cost(view, due$ids)
    row <- which(fits_budget(view, due$cost))[1]
    if (!is.na(row)) {
      return(unmodelled_pick(view, "design", due, row))
    }
  }
  pool <- if (own) starting_pool(view, unmodelled_effort(view))
  if (own && is.null(pool$reason)) {
    unmodelled_pick(view, "design", pool, if (guided) {
      guided_row(view, pool)
    } else {
      unmodelled_point(view, pool, due)
    })
  }
}

searched_options <- function(view, pool) {
  options <- c(view, list(reason = pool$reason, stage = "search", pool = pool))
  if (!is.null(view$model) && pool$cut) {
    options$unbounded <- function() {
      view_options.study_problem(replace(view, "left", Inf))
    }
  }
  settled <- isTRUE(view$none_pays) && is.null(pool$reason)
  closer <- if (!settled) closer_view(view)
  if (!is.null(closer)) {
    options$wider <- function() view_options.study_problem(closer)
  }
  if (is.null(pool$reason)) {
    options$visits <- plan_visits(view, pool)
    options$forecast <- forecast_pool(options, pool)
    spreads <- view$robust && tries_in_hand(view) > 0 && !view$domain$is_finite
    options$bold <- if (spreads) study_pace$most
    options$mean_cost <- view$mean_cost %||% mean(pool$cost)
  }
  options
}

unmodelled_pick <- function(view, stage, pool, row) {
  point <- take_points(pool, row)
  value <- study_evidence(view$state)$value
  searching <- stage == "blind" && length(value) > 0
  flat <- is_flat(view, length(value)) &&
    (is.null(standard_scale(value)) || is_clueless(view$limits))
  c(view, list(
    stage = stage, flat = searching && flat,
    pick = with_units(view, list(
      ids = point$ids, point = point, cost = pool$cost[row],
      phase = if (searching) "search" else "initial"
    ))
  ))
}

#' @export
view_memo.study_problem <- function(view, picks) {
  state <- view$state
  c(measure_memos(state), list(
    outcome = lone_outcome_model(state)$memo, cost = cost_model(state)$memo,
    risk = view$risk$memo, revision = state$revision,
    corrections = state$corrections
  ))
}

#' @export
problem_values.study_problem <- function(state) {
  evidence <- study_evidence(state)
  trial <- evidence$trial[evidence$done]
  take_rows(list(value = evidence$total, trial = trial), evidence$meets)
}

#' @export
problem_cost.study_problem <- function(state, ids) {
  price_points(state, encode(study_domain(state)$inputs, ids), ids)$cost
}
