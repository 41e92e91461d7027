# What a race does next. Its `memo` holds `level`, the number of times that it
# has lowered lambda, and `dropped`, the arms that an elimination rule has put
# out. Only a change is written to the log. The default preset's decisions are
# in race-contest.R.

lowest_level <- 12

# A belief that is about to be changed leaves the cache until that is done.
with_belief <- function(state, change) {
  belief <- race_belief(state)
  cache <- state$cache
  cache$belief <- NULL
  result <- change(state, belief)
  cache$belief <- belief
  result
}

#' @export
problem_outlook.race_problem <- function(state) {
  with_belief(state, race_outlook)
}

race_outlook <- function(state, belief) {
  if (belief$pooled) {
    return(contest_outlook(state, belief))
  }
  problem <- belief$problem
  level <- settle_lambda(state, belief)
  if (!belief$gittins) {
    belief$plan <- race_plan(problem$acquisition, state, belief)
  }
  leader <- race_leader(belief)
  index <- belief$by_index$top()
  target <- if (belief$natural) {
    belief$by_final$top()
  } else {
    max(belief$mean[leader$arm], -Inf, na.rm = TRUE)
  }
  view <- list(
    best = problem$sign * leader$value,
    index = problem$sign * if (belief$priced) na_if_none(index) else NA_real_,
    margin = na_if_none(index) - target,
    lambda = belief$lambda, target = target,
    offer = next_batch(state, belief, budget_left(state), 1),
    memo = list(level = level, dropped = belief$plan$dropped)
  )
  view$reason <- race_reason(state, belief, view)
  view
}

# An index charges for finishing its arm. Were that charge large, a budget too
# small to finish many would go on the cheapest arms, whatever their scores.
race_lambda <- function(state, belief, level = state$memo$level %||% 0) {
  if (!is.null(state$terms$lambda)) {
    return(state$terms$lambda)
  }
  spend <- max(state$terms$budget, 20 * belief$items * belief$usual_price)
  max(belief$prior_sd / spend / 4^level, 1e-300)
}

# Lowers a lambda of the race's own choice until something is worth buying.
settle_lambda <- function(state, belief) {
  level <- state$memo$level %||% 0
  while (is.null(state$terms$lambda)) {
    set_race_lambda(belief, race_lambda(state, belief, level))
    index <- belief$by_index$top()
    if (index > belief$by_final$top() || index == -Inf ||
      level >= lowest_level) {
      break
    }
    level <- level + 1
  }
  level
}

race_reason <- function(state, belief, view) {
  pending <- length(state$pending) > 0
  if (is.na(view$margin)) {
    return(if (pending) "waiting" else "exhausted")
  }
  rule <- belief$problem$stopping
  if (stop_fires(rule, state, view)) {
    return("converged")
  }
  if (is.null(view$offer)) {
    phased <- pending && !is.null(belief$plan)
    return(if (phased) "waiting" else "budget")
  }
  if (affords_worth(state, belief, view)) "continue" else "budget"
}

# Would the rule go on, if it saw only the arms that the budget can pay for?
affords_worth <- function(state, belief, view) {
  rule <- belief$problem$stopping
  index <- view$offer$index
  if (index > view$target || index == belief$by_index$top() ||
    inherits(rule, "gi_stop_custom")) {
    return(TRUE)
  }
  index <- max(belief$index[affordable_arms(belief, budget_left(state))])
  !stop_fires(rule, state, list(margin = index - view$target))
}

affordable_arms <- function(belief, left) {
  (belief$least_cost %||% belief$price) <= max(left, 0)
}

# The batch that the rule picks among those that `left` can pay for some of, or
# NULL. It is the `draw`th suggestion of this call.
next_batch <- function(state, belief, left, draw) {
  if (belief$gittins) {
    arm <- belief$by_index$first()
    offer <- if (!is.na(arm)) offer_batch(state, belief, arm, left)
    if (!is.null(offer)) {
      return(offer)
    }
  }
  open <- belief$index > -Inf & affordable_arms(belief, left)
  if (!any(open)) {
    return(NULL)
  }
  score <- race_scores(belief$problem$acquisition, state, belief, draw)
  score[!open] <- NA
  score <- score[belief$ties]
  while (length(place <- which.max(score)) > 0) {
    offer <- offer_batch(state, belief, belief$ties[place], left)
    if (!is.null(offer)) {
      return(offer)
    }
    score[place] <- NA
  }
  NULL
}

offer_batch <- function(state, belief, arm, left, size = belief$problem$batch) {
  problem <- belief$problem
  item <- if (belief$gittins) {
    arm_queue(state, belief, arm, size)
  } else {
    race_items(problem$acquisition, belief, arm, arm_queue(state, belief, arm))
  }
  item <- item[seq_len(min(length(item), size))]
  expected <- cell_costs(state, belief, rep.int(arm, length(item)), item)
  fits <- is.na(expected) | cumsum(expected) <= max(left, 0)
  if (fits[1] && (left > 0 || belief$priced)) {
    list(
      arm = arm, item = item[fits], expected = expected[fits],
      index = belief$index[arm]
    )
  }
}

#' @export
problem_propose.race_problem <- function(state, n) {
  problem <- race_belief(state)$problem
  view <- outlook(state)
  if (is.null(view$offer)) {
    return(NULL)
  }
  offers <- if (n > 1) {
    several <- if (isTRUE(problem$pooled)) several_contests else several_batches
    with_belief(state, function(state, belief) several(state, belief, view, n))
  } else if (isTRUE(problem$pooled)) {
    view$offer
  } else {
    c(view$offer, worth = view$offer$index > view$target)
  }
  memo <- view$memo
  memo$level <- max(memo$level, offers$level)
  size <- offers$size %||% length(offers$item)
  index <- problem$sign * offers$index
  index[is.na(offers$expected[1])] <- NA
  list(
    ids = list(arm = rep.int(offers$arm, size), item = offers$item),
    group = rep.int(seq_along(size), size), expected = offers$expected,
    worth = rep.int(offers$worth, size), index = rep.int(index, size),
    phase = "search", memo = if (!identical(memo, state$memo)) memo
  )
}

several_batches <- function(state, belief, view, n) {
  offers <- vector("list", n)
  offer <- view$offer
  left <- budget_left(state)
  for (draw in seq_len(n)) {
    target <- if (belief$natural) belief$by_final$top() else view$target
    offers[[draw]] <- c(
      offer,
      size = length(offer$item), worth = offer$index > target
    )
    claim_items(state, belief, offer$arm, offer$item)
    left <- left - sum(offer$expected, na.rm = TRUE)
    offer <- if (draw < n) next_batch(state, belief, left, draw + 1)
    if (is.null(offer)) {
      break
    }
  }
  stack_columns(offers[seq_len(draw)])
}

# The recommendation -----------------------------------------------------------

# Baselines go by the plain mean of the scores, as published.
arm_estimates <- function(belief) {
  if (!belief$plain_means) {
    return(list(
      value = belief$mean, se = belief$sd,
      merit = belief$mean - belief$problem$z * belief$sd
    ))
  }
  value <- belief$total / belief$count
  finite <- belief$problem$target == "finite"
  variance <- 1 / belief$count - finite / belief$items
  list(value = value, se = belief$problem$noise * sqrt(variance), merit = value)
}

race_leader <- function(belief) {
  if (belief$pooled) {
    arm <- chosen_arms(belief)[1]
    return(list(arm = arm, value = belief$mean[arm]))
  }
  if (!belief$plain_means) {
    arm <- belief$by_merit$first()
    return(list(arm = arm, value = belief$mean[arm]))
  }
  value <- belief$total / belief$count
  merit <- replace(value, !belief$alive, NA)
  if (!all(is.na(merit[belief$plan$survivors]))) {
    merit[belief$plan$dropped] <- NA
  }
  arm <- belief$ties[which.max(merit[belief$ties])][1]
  list(arm = arm, value = value[arm])
}

# Every arm, best first: those that can be recommended, then the unseen, then
# those that are out.
race_standings <- function(state) {
  belief <- race_belief(state)
  outlook(state) # brings the plan up to date
  arms <- belief$ties
  merit <- arm_estimates(belief)$merit
  chosen <- if (belief$pooled) chosen_arms(belief)
  arms[order(
    !arms %in% chosen, !belief$alive[arms], belief$count[arms] == 0,
    arms %in% belief$plan$dropped, -merit[arms]
  )]
}

#' @export
problem_best.race_problem <- function(state, n) {
  arms <- race_standings(state)
  belief <- race_belief(state)
  arms <- arms[belief$alive[arms] & belief$count[arms] > 0]
  arms <- arms[seq_len(min(n, length(arms)))]
  estimates <- arm_estimates(belief)
  list(
    ids = list(arm = arms), value = state$problem$sign * estimates$value[arms],
    se = estimates$se[arms]
  )
}
