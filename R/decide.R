# The one decision, for every problem: rank the options by index, judge the
# stop, and fill a batch. A `survey` is a view's options with their `top`, and
# the `signal` that users see: `best`, `index`, `margin` and `lambda`.

survey_view <- function(view) {
  survey <- survey_options(view_options(view))
  if (!is.null(survey$wider)) {
    unpaid <- !is.null(view$state$terms$lambda) && survey$signal$margin <= 0
    if (!is.null(survey$reason) || isTRUE(unpaid)) {
      survey <- survey_options(survey$wider())
    }
  }
  survey$view <- view
  survey
}

survey_options <- function(options) {
  lambda <- options$state$terms$lambda
  top <- if (!is.null(options$reason)) {
    list(lambda = if (!is.null(options$ladder)) rung(options))
  } else if (options$stage != "search") {
    planned_top(options, lambda)
  } else if (is.null(lambda)) {
    paced_top(options)
  } else {
    options_top(options, lambda)
  }
  options$top <- top
  options$signal <- list(
    best = options$best, index = options$sign * (top$index %||% NA_real_),
    margin = top$margin %||% NA_real_,
    lambda = lambda %||% top$lambda %||% NA_real_
  )
  stuck <- !is.null(options$unbounded) &&
    (identical(options$reason, "budget") || isTRUE(top$stuck))
  if (stuck) past_budget(options) else options
}

# On a flat outcome, a try loses just what it costs.
planned_top <- function(options, lambda) {
  pick <- options$pick
  index <- pick$index
  if (isTRUE(options$flat) && !is.null(lambda)) {
    pick$margin <- -lambda * max(pick$cost, 0, na.rm = TRUE)
    index <- options$sign * options$best + pick$margin
  }
  list(pick = pick, index = index, margin = pick$margin, lambda = pick$lambda)
}

# With the signal that a larger budget would give. It is `pinched` if that would
# buy something worthwhile.
past_budget <- function(survey) {
  priced <- !is.null(survey$state$terms$lambda)
  if (priced && !is.null(survey$unbounded) && is.null(survey$pinched)) {
    survey$signal <- survey_options(survey$unbounded())$signal
    survey$pinched <- isTRUE(survey$signal$margin > 0)
  }
  survey
}

# The stop ---------------------------------------------------------------------

# The `survey` of the state as it is, the stopping rule's `memory`, the `reason`
# that the survey gives, and the `outlook`: the signal, and the final `reason`.
current_decision <- function(state) {
  kept <- state$cache$decision
  if (!is.null(kept) && kept$version == state$version) {
    return(kept)
  }
  survey <- survey_view(problem_view(state))
  rule <- .subset2(state$problem, "stopping")
  verdict <- judge(rule, survey, state$memo$stopping)
  reason <- survey$reason %||% reason_to_stop(rule, survey, verdict$fires)
  signal <- survey$signal
  if (reason == "converged" && isTRUE(signal$margin <= 0)) {
    beyond <- past_budget(survey)
    if (isTRUE(beyond$pinched)) {
      reason <- "budget"
      signal <- beyond$signal
    }
  }
  cache <- state$cache
  cache$decision <- list(
    version = state$version, survey = survey, memory = verdict$memory,
    reason = reason,
    outlook = with_limits(state, c(reason = reason, signal), survey)
  )
  cache$decision
}

outlook <- function(state) {
  current_decision(state)$outlook
}

reason_to_stop <- function(rule, survey, fires) {
  top <- survey$top
  if (isTRUE(survey$full)) {
    "limit"
  } else if (survey$stage == "blind" && length(survey$state$pending) > 0) {
    "waiting"
  } else if (isTRUE(survey$pinched)) {
    "budget"
  } else if (fires) {
    "converged"
  } else if (is.null(top$pick)) {
    top$blocked %||% "budget"
  } else if (!is.null(top$within) && fires_within_budget(rule, survey)) {
    "budget"
  } else {
    "continue"
  }
}

# Would the rule fire, if it saw only the options that the budget can pay for?
fires_within_budget <- function(rule, survey) {
  within <- survey$top$within
  survey$top[names(within)] <- within
  survey$signal$margin <- within$margin
  judge(rule, survey, survey$state$memo$stopping)$fires
}

# The reasons that owe nothing to the options.
with_limits <- function(state, outlook, survey) {
  lacking <- state$lacking
  if (length(lacking) > 0 && !all(lacking %in% c("acquisition", "stopping"))) {
    outlook <- without_guesses(state, outlook)
  }
  if (outlook$reason == "converged" && length(state$pending) > 0) {
    outlook$reason <- "waiting"
  }
  if (outlook$reason == "continue" && is_out_of_steps(state, survey)) {
    outlook$reason <- "limit"
  }
  failures <- max(state$failures_in_a_row, length(survey[["lost"]]))
  if (failures >= .subset2(state$problem, "max_failures")) {
    outlook$reason <- "failing"
  }
  outlook
}

# Even `max_steps = 0` allows the initial design.
is_out_of_steps <- function(state, survey) {
  most <- state$terms$max_steps
  if (state$suggestions < most) {
    return(FALSE)
  }
  steps <- problem_steps(state)
  steps >= most && (steps > 0 || !identical(survey$stage, "design"))
}

# What stand-ins made of the outlook is not to be trusted.
without_guesses <- function(state, outlook) {
  outlook[c("index", "margin")] <- NA_real_
  outlook$lambda <- state$terms$lambda %||% NA_real_
  if (outlook$reason != "exhausted") {
    budget <- state$terms$budget
    spent <- is.finite(budget) && budget_left(state) <= 2e-9 * budget
    outlook$reason <- if (spent) "budget" else "continue"
  }
  outlook
}

# A batch ----------------------------------------------------------------------

# Up to `n` suggestions, or NULL. A list of `ids`, and per row `group` (1, 2,
# ... for the suggestion it belongs to), `expected` (cost), `worth`, `index`,
# `phase` and any `size`; and the `memo`, if it has changed.
propose <- function(state, n, fix = NULL, same = NULL) {
  decision <- current_decision(state)
  survey <- decision$survey
  if (length(fix) > 0 || length(same) > 0) {
    survey <- pinned_survey(state, n, fix, same)
  }
  if (n > 1) {
    # A claim may change what the survey rests on.
    rm("decision", envir = state$cache)
  }
  picks <- list()
  while (!is.null(survey$top$pick)) {
    view <- survey$view
    if (!is.null(view$check_room)) {
      view$check_room(length(picks) + 1, n)
    }
    pick <- picks[[length(picks) + 1]] <- choose_pick(survey)
    if (length(picks) == n) {
      break
    }
    survey <- survey_view(view_after(view, pick, survey))
  }
  if (length(picks) > 0) {
    run <- view_order(view, picks)
    offer <- if (n > 1) join_picks(run, view) else pick_rows(run[[1]], 1L, view)
    offer$memo <- next_memo(view, picks, decision$memory)
    offer
  }
}

choose_pick <- function(survey) {
  pick <- survey$top$pick
  if (survey$stage != "search") {
    return(pick)
  }
  # A try that does not pay begins no visit, so none follow to share its change.
  if (!is.null(survey[["visits"]]) && isTRUE(pick$margin <= 0)) {
    survey <- without_visits(survey)
    top <- survey$top
    pick <- options_top(survey, top$lambda, price = top$log_lambda)$pick
  }
  level <- survey$top$level
  # Where margins stop at zero, a lower lambda tells which comes nearest to pay.
  if (is.null(level) && !is.null(survey$ladder$floored) && pick$margin <= 0) {
    deeper <- descend(survey, survey$top$lambda, max(ladder_level(survey), 1))
    pick[c("ids", "cost")] <- deeper$pick[c("ids", "cost")]
    level <- deeper$level
  }
  rule <- .subset2(survey$state$problem, "acquisition")
  if (!inherits(rule, "gi_acq_pbgi") && !isTRUE(survey$baseline)) {
    pick <- options_take(survey, find_best(rule, survey))
  } else if (!is.null(survey$bold) && isTRUE(pick$margin <= 0)) {
    # The try that loses least is a near-repeat of the best, and tells nothing.
    pick <- options_take(survey, best_for_aim(survey, survey$bold))
  }
  c(pick, lambda = survey$top$lambda, level = level)
}

view_after <- function(view, pick, survey) {
  view <- view_claim(view, pick, survey)
  view$left <- view$left - sum(pick$cost, na.rm = TRUE)
  view$steps <- view$steps + (pick$phase == "search")
  view$key[length(view$key)] <- view$key[length(view$key)] + 1
  view$level <- pick$level %||% view$level
  view
}

pick_rows <- function(pick, group, view) {
  rows <- length(pick$cost)
  offer <- list(
    ids = pick$ids, group = rep.int(group, rows), expected = pick$cost,
    worth = rep.int(!isTRUE(pick$margin <= 0), rows),
    index = rep.int(view$sign * (pick$index %||% NA_real_), rows),
    phase = rep.int(pick$phase, rows)
  )
  offer$size <- pick[["units"]]
  offer
}

join_picks <- function(picks, view) {
  rows <- Map(pick_rows, picks, seq_along(picks), list(view))
  ids <- stack_columns(lapply(rows, .subset2, "ids"))
  c(list(ids = ids), stack_columns(lapply(rows, `[`, -1)))
}

# The problem's notes, the pacing's and the stopping rule's, over the last ones.
next_memo <- function(view, picks, memory) {
  pick <- picks[[length(picks)]]
  notes <- view_memo(view, picks)
  pacing <- .subset2(view$state$problem, "pacing")
  if (!is.null(pacing) && inherits(pacing, "gi_pace_decay")) {
    notes <- c(notes, decay_memo(view, pick))
  }
  notes$level <- pick$level %||% view$level
  notes$stopping <- memory
  last <- view$state$memo
  if (length(notes) > 0 && !identical(notes, last[names(notes)])) {
    replace(as.list(last), names(notes), notes)
  }
}
