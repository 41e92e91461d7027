# From the default preset's contests to its outlook and its suggestions.

# With only a budget, lambda starts where all of it is worth this share of the
# range of the scores.
budget_worth <- 0.05
deepest_level <- 40

contest_outlook <- function(state, belief) {
  problem <- belief$problem
  terms <- state$terms
  belief$lambda <- terms$lambda %||%
    max(budget_worth * belief$width / terms$budget, 1e-250)
  belief$first_look <- first_look(state, belief)
  level <- state$memo$level %||% 0
  left <- budget_left(state)
  open <- belief$open
  offer <- next_contest(state, belief, left, level, 1)
  level <- offer$level %||% level
  judged_at <- if (is.null(terms$lambda)) level else 0
  verdict <- if (!any(open)) {
    list(index = NA_real_, margin = NA_real_)
  } else if (isTRUE(offer$unhindered)) {
    offer
  } else {
    finish_winner(belief, best_contest(belief, open, judged_at), open, Inf)
  }
  view <- list(
    best = problem$sign * race_leader(belief)$value,
    index = problem$sign * if (belief$priced) verdict$index else NA_real_,
    margin = verdict$margin, lambda = belief$lambda / 2^judged_at,
    offer = offer, memo = list(level = level)
  )
  view$reason <- contest_reason(state, view)
  view
}

contest_reason <- function(state, view) {
  if (is.na(view$margin)) {
    return(if (length(state$pending) > 0) "waiting" else "exhausted")
  }
  rule <- state$problem$stopping
  if (stop_fires(rule, state, view)) {
    return("converged")
  }
  # Would the rule go on, if it saw only the arms that the budget can pay for?
  affordable <- !is.null(view$offer) &&
    (view$offer$worth || inherits(rule, "gi_stop_custom") ||
      !stop_fires(rule, state, view$offer))
  if (affordable) "continue" else "budget"
}

# The next batch that `left` can pay for some of, or NULL. It is the `draw`th
# suggestion of this call.
next_contest <- function(state, belief, left, level, draw) {
  open <- belief$open
  if (is.finite(left)) {
    open <- open & affordable_arms(belief, left)
  }
  while (any(open)) {
    choice <- choose_contest(state, belief, open, left, level)
    arm <- choice$arm
    if (!belief$gittins) {
      arm <- custom_choice(state, belief, open, choice$level, draw)
    }
    offer <- offer_batch(state, belief, arm, left, look_size(belief, arm))
    if (!is.null(offer)) {
      offer$index <- choice$index
      return(c(offer, list(
        margin = choice$margin, worth = choice$margin > 0, level = choice$level,
        unhindered = identical(open, belief$open)
      )))
    }
    open[arm] <- FALSE
  }
  NULL
}

# When no contest is worth its cost, lambda is halved until one is. That spends
# a budget, and finds the best use of scores that are asked for after the stop.
# The `index` and `margin` are those at the user's lambda, if there is one.
choose_contest <- function(state, belief, open, left, level) {
  given <- !is.null(state$terms$lambda)
  contest <- best_contest(belief, open, if (given) 0 else level)
  if (given) {
    contest <- finish_winner(belief, contest, open, left)
  }
  deeper <- contest
  if (given && contest$margin <= 0) {
    level <- max(level, 1)
    deeper <- best_contest(belief, open, level)
  }
  while (deeper$margin <= 0 && level < deepest_level) {
    level <- level + 1
    deeper <- best_contest(belief, open, level)
  }
  if (given) {
    contest$arm <- deeper$arm
  } else {
    contest <- finish_winner(belief, deeper, open, left)
  }
  if (!isTRUE(open[contest$arm])) {
    contest$arm <- top_arm(belief, replace(belief$mean, !open, -Inf))
  }
  c(contest, level = level)
}

# For `exact`: turns to the recommended arms once no contest pays, or once any
# more would leave too little of the budget to finish them.
finish_winner <- function(belief, contest, open, left) {
  arms <- if (belief$problem$exact) chosen_arms(belief)
  arms <- arms[open[arms]]
  if (length(arms) == 0) {
    return(contest)
  }
  spare <- left - sum((belief$price * (belief$end - belief$claimed))[arms])
  if (contest$margin <= 0 || (spare >= 0 &&
    spare < belief$problem$batch * belief$price[contest$arm])) {
    contest$arm <- arms[1]
    contest$margin <- Inf
  }
  contest
}

custom_choice <- function(state, belief, open, level, draw) {
  level <- if (is.null(state$terms$lambda)) level else 0
  index <- belief$mean + upward_reach(belief, level)
  belief$index <- replace(index, !belief$open, -Inf)
  score <- race_scores(belief$problem$acquisition, state, belief, draw)
  arms <- belief$ties[open[belief$ties]]
  arms[which.max(score[arms])]
}

several_contests <- function(state, belief, view, n) {
  offers <- vector("list", n)
  offer <- view$offer
  left <- budget_left(state)
  for (draw in seq_len(n)) {
    offers[[draw]] <- c(offer, size = length(offer$item))
    claim_items(state, belief, offer$arm, offer$item)
    left <- left - sum(offer$expected, na.rm = TRUE)
    offer <- if (draw < n) {
      next_contest(state, belief, left, offer$level, draw + 1)
    }
    if (is.null(offer)) {
      break
    }
  }
  stack_columns(offers[seq_len(draw)])
}
