# The options of curves are the paused runs and the open configurations. Each
# reveals its final value leg by leg. The view is as for a study, and also holds
#   runs    with those that have a stage in hand marked as busy
#   taken   the unit inputs of the runs that are under way or have failed
#   number  the next new run's

#' @export
problem_view.curves_problem <- function(state, ...) {
  runs <- curve_runs(state)
  domain <- study_domain(state)
  ranked <- rank_runs(state, runs)
  pace <- curves_pace
  if (is_robust(state)) {
    pace$per_try <- finals_per_try
  }
  new_view(
    state, runs$value[ranked[1]], c(state$problem$seed, state$trials),
    domain = domain, size = length(domain$inputs), runs = runs, ranked = ranked,
    busy = runs$points, closed = runs$points$key, pace = pace,
    number = next_run_number(state), agenda = state$memo$agenda,
    taken = runs$points$unit[runs$busy | runs$failed, , drop = FALSE],
    in_hand = max(runs$value[is_held(state, runs)], -Inf),
    premature = length(ranked) == 0,
    lost = if (length(ranked) == 0) lost_runs(state, runs)
  )
}

# The trials at which runs have failed, since the terms last changed. A run's
# early stages may all succeed, so these need not be in a row.
lost_runs <- function(state, runs) {
  trial <- trials_in(state, "failed")
  trial <- trial[which(state$ledger$finished[trial] > state$updated)]
  run <- trial_ids(state, trial)$.run
  trial[run %in% runs$number[runs$failed] & !duplicated(run)]
}

#' @export
view_claim.curves_problem <- function(view, pick, options) {
  if (is.na(pick$run)) {
    view$busy <- join_points(view$busy, pick$points)
    view$closed <- view$busy$key
    view$number <- view$number + 1
  } else {
    view$runs$busy[pick$run] <- TRUE
  }
  view$taken <- rbind(view$taken, pick$points$unit)
  view$agenda <- NULL
  view
}

stage_pick <- function(field, row, phase) {
  pick <- take_field(field, row)
  c(pick, list(ids = stage_ids(pick), phase = phase))
}

#' @export
view_options.curves_problem <- function(view) {
  if (!is.null(view$searching) && !is.null(curves_model(view$state))) {
    return(open_runs(view))
  }
  pick <- agenda_pick(view)
  if (!is.null(pick)) {
    return(c(view, list(stage = "planned", pick = pick)))
  }
  due <- if (length(view$busy$key) < most_runs) design_left(view)
  pick <- if (!is.null(due)) opening_pick(view, integer(), due)
  scouts <- if (is.null(pick)) scouting_options(view)
  if (!is.null(scouts)) {
    return(scouts)
  }
  pick <- pick %||% first_curve_pick(view)
  planned <- list(stage = "design", pick = pick)
  if (is.null(pick)) open_runs(view) else c(view, planned)
}

opening_pick <- function(view, rows, fresh = NULL) {
  field <- new_field(view, rows, fresh)
  row <- which(fits_budget(view, field$cost))[1]
  if (!is.na(row)) stage_pick(field, row, "initial")
}

# The leading run goes to the end first: until then there is nothing to beat,
# and no telling what early values mean.
first_curve_pick <- function(view) {
  runs <- view$runs
  if (!any(runs$finished & runs$allowed)) {
    run <- furthest_runs(runs)[1]
    if (!is.na(run) && !runs$busy[run]) opening_pick(view, run)
  }
}

open_runs <- function(view, size = curves_pool$usual) {
  runs <- view$runs
  sampled <- !view$domain$is_finite || length(view$domain$key) > size
  if (sampled && size < curves_pool$thorough) {
    usual <- view
    view$wider <- function() open_runs(usual, curves_pool$thorough)
  }
  full <- length(view$busy$key) >= most_runs
  fresh <- if (!full) fresh_points(view, size)
  field <- new_field(view, which(is_live(runs) & !runs$busy), fresh)
  if (length(field$run) == 0) {
    reason <- waiting_or(view, if (full) "limit" else "exhausted")
    return(c(view, reason = reason))
  }
  fits <- fits_budget(view, field$cost)
  if (is.null(curves_model(view$state))) {
    return(blind_options(view, take_field(field, fits)))
  }
  field <- with_walks(view, field)
  # The best value can come at any stage; the others need the whole run.
  pays <- fits & (view$state$problem$target == "best" |
    fits_budget(view, rowSums(field$legs)))
  options <- if (any(fits)) {
    indexed_options(view, take_field(field, if (any(pays)) pays else fits))
  } else {
    c(view, reason = "budget")
  }
  options$futile <- !any(pays)
  options$unbounded <- if (!all(pays)) function() indexed_options(view, field)
  options
}

fresh_points <- function(view, size) {
  leaders <- first_of(view$ranked, curves_pool$anchors)
  anchors <- view$runs$points$unit[leaders, , drop = FALSE]
  points <- open_points(view, size, curves_pool, anchors)
  take_points(points, seq_along(points$key))
}

# Without a model: a new run far from the others, or else the longest run.
blind_options <- function(view, field) {
  if (length(field$run) == 0) {
    return(c(view, reason = "budget"))
  }
  begun <- sum(view$runs$reached > 0)
  new <- which(is.na(field$run))
  owed <- begun > blind_runs_per_finish * sum(view$runs$finished)
  row <- if (length(new) == 0 || (owed && length(new) < length(field$run))) {
    which.max(field$reached)
  } else {
    new[farthest_point(view, take_points(field$points, new))]
  }
  phase <- if (view$state$done == 0) "initial" else "search"
  c(view, list(
    stage = "blind", flat = is_flat(view, begun) && is.finite(view$in_hand),
    pick = stage_pick(field, row, phase)
  ))
}

# A run under way is to be beaten too, as is a `leader` that waits.
indexed_options <- function(view, field, leader = NULL) {
  model <- curves_model(view$state)
  runs <- view$runs
  under_way <- c(which(runs$busy & is_live(runs)), leader)
  under_way <- intersect(under_way, model$rows)
  target <- max(
    model$scale$to(view$in_hand),
    if (length(under_way) > 0) model_law(model, NULL, under_way)$mean
  )
  c(view, list(
    stage = "search", field = field,
    knots = knots_of(view$state)[seq_len(ncol(field$sd))],
    scale = model$scale, mean_cost = mean(rowSums(field$legs)),
    target = if (is.finite(target)) target else max(field$mean),
    held = list(mean = model$scale$to(view$in_hand), spread = 0)
  ))
}

#' @export
view_memo.curves_problem <- function(view, picks) {
  state <- view$state
  pick <- picks[[length(picks)]]
  if (!isTRUE(pick$resumed) && pick$phase == "search") {
    list(
      outcome = curves_model(state)$memo, cost = cost_model(state)$memo,
      risk = curves_risk(state)$memo, corrections = state$corrections,
      lambda = pick$lambda, agenda = if (length(picks) == 1) pick$agenda,
      favourites = pick$favourites
    )
  }
}

#' @export
problem_values.curves_problem <- function(state) {
  runs <- curve_runs(state)
  last <- runs$cells$trial[findInterval(which(runs$finished), runs$cells$run)]
  list(value = runs$value[runs$finished], trial = last)
}

# A try is a whole run. Each counts by its first value, as only one has ended.
# Where those are all equal, only the latest values give a scale.
#' @export
problem_stakes.curves_problem <- function(state) {
  runs <- curve_runs(state)
  begun <- sum(runs$reached > 0)
  designed <- state$steps > 0 || begun >= state$problem$design$size
  if (designed && begun >= design_size$least && any(runs$finished)) {
    first <- runs$cells$worth[!duplicated(runs$cells$run)]
    latest <- runs$value[runs$reached > 0]
    list(
      value = if (any(first != first[1])) first else latest,
      cost = average_cost(state, seq_len(state$problem$stages))
    )
  }
}
