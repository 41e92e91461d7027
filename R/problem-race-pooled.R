# The default race, which is decided by contests. Its belief also holds
#   folded      how many scores the model has, and after how many corrections
#   first_look  how many items an arm gets at first
#   anchor      the arm that the others are likened to, once there is one
#   chosen      chosen_arms(), or NULL since an arm has changed
#   likeness    by arm: the correlation of its luck with the anchor's

#' @export
update_arms.pooled_race <- function(belief, state, arms) {
  arms <- distinct(c(arms, fold_scores(state, belief)))
  rate_arms.pooled_race(belief, arms)
  belief$first_look <- first_look(belief, state$terms$budget)
}

# With many arms, most are out after a few scores, so a whole batch for each
# would be a large part of the bill.
first_look <- function(belief, budget) {
  round_cost <- belief$usual_price * length(belief$price)
  size <- if (is.null(belief$given_lambda)) {
    budget / round_cost / look_parts$first
  } else {
    worth <- first_round$worth * belief$model$width / belief$given_lambda
    max(worth / round_cost, belief$shortest_look)
  }
  max(min(floor(size), belief$problem$batch), 1)
}

#' @export
rate_arms.pooled_race <- function(belief, arms) {
  law <- pooled_law(belief$model, arms, belief$total[arms])
  note_arms(belief, arms, law)
  belief$chosen <- NULL
  if (any(law$likeness == 1)) {
    belief$anchor <- arms[law$likeness == 1]
  }
  for (slot in c("reach", "paced_reach")) {
    kept <- belief[[slot]]
    if (!is.null(kept)) {
      kept$stale <- distinct(c(kept$stale, arms))
      # Past this, a list that nobody asks for would slow every step.
      if (length(kept$stale) > max(length(arms), 1000)) belief[[slot]] <- NULL
    }
  }
}

# Gives the model the scores that it lacks, and returns the arms that changed.
# If any that it has were since mended or replaced, it starts again.
fold_scores <- function(state, belief) {
  new <- if (!is.null(belief$model)) arrivals(state, belief, belief$version)
  total <- c(belief$scores, state$corrections)
  afresh <- is.null(new) ||
    any(belief$folded + c(length(new$trial), 0) != total)
  if (afresh) {
    start_pooled_model(belief, state$terms$budget)
    new <- arrivals(state, belief, 0L)
    first <- order(new$trial)
    cell <- cell_numbers(trial_ids(state, new$trial[first]))
    new <- take_rows(new, first[!duplicated(cell)])
  } else if (length(new$trial) == 0) {
    return(integer())
  }
  belief$folded <- total
  changed <- add_scores(
    belief$model, new$version, state$ids[["1"]][new$trial],
    belief$item_rank[state$ids[["2"]][new$trial]],
    belief$problem$sign * counted_values(state, new$trial)
  )
  if (afresh) seq_along(belief$count) else changed
}

start_pooled_model <- function(belief, budget) {
  problem <- belief$problem
  prior <- belief$roster
  prior$mean <- belief$prior_mean
  prior$price <- if (!belief$learned) belief$price
  items <- list(
    group = item_group_numbers(problem), weight = item_weights(problem)
  )
  belief$model <- new_pooled_model(
    prior, problem$sign * problem$range,
    take_rows(items, order(belief$item_rank)),
    problem$target == "finite", if (!problem$learns_noise) problem$noise
  )
  # A race that ends by itself may buy everything. Learned prices are left out,
  # since they depend on when the model was started.
  if (is.infinite(budget) && is.null(belief$given_lambda)) {
    price <- prior$price %||% rep(1, length(prior$mean))
    budget <- belief$items * max(sum(price), 1e-100)
  }
  start <- max(pooled_ladder$worth * belief$model$width / budget, 1e-250)
  belief$ladder <- c(pooled_ladder, start = start, floored = TRUE)
  belief$shortest_look <- shortest_look(problem$batch, length(prior$mean))
  belief$likeness <- double(length(prior$mean))
  belief$anchor <- belief$reach <- belief$paced_reach <- NULL
}

# The scored trials whose results came after version `since`, with the `version`
# that brought each. Within one, they are in the order of their ids.
arrivals <- function(state, belief, since) {
  versions <- since + seq_len(state$version - since)
  touched <- state$touched[versions]
  trial <- as.integer(unlist(touched))
  version <- rep.int(versions, lengths(touched))
  finished <- state$ledger$finished[trial]
  imported <- is.na(finished)
  scored <- state$ledger$state[trial] == "done"
  if (!all(scored) && identical(belief$problem$failed, "worst")) {
    arms <- distinct(state$ids[["1"]][trial])
    scored <- scored | trial %in% unlist(belief$forfeited[arms])
  }
  arrived <- scored &
    ((imported & !duplicated(trial)) | (!imported & finished == version))
  trial <- trial[arrived]
  version <- version[arrived]
  sorted <- if (is.unsorted(trial)) order(trial) else seq_along(trial)
  list(trial = trial[sorted], version = version[sorted])
}

# The pick's index and margin are those of the liveliest contest that the budget
# can pay for, and the top's those of the liveliest of all.
#' @export
options_top.pooled_race <- function(options, lambda, ...) {
  belief <- options$belief
  open <- belief$open
  if (options$left < belief$dearest) {
    open <- seq_along(open) %in% affordable_arms(options)
  }
  pick <- pays <- blocked <- within <- NULL
  while (is.null(pick) && any(open)) {
    contest <- next_contest(options, open, lambda, options$left)
    if (!is.null(contest$stuck)) {
      blocked <- if (contest$closed) waiting_or(options, "exhausted")
      break
    }
    pays <- contest$pays
    arm <- contest$arm
    if (is.na(arm) || !open[arm]) {
      arm <- top_arm(belief, belief$mean, among = open)
    }
    pick <- contest_batch(options, arm, contest)
    if (is.null(pick)) {
      open[arm] <- FALSE
    }
  }
  if (is.null(pick) || !identical(open, belief$open)) {
    within <- if (asks_twice(belief)) pick["margin"]
    contest <- next_contest(options, belief$open, lambda, Inf)
  }
  list(
    pick = pick, index = if (belief$priced) contest$index, lambda = lambda,
    margin = contest$margin, pays = is.null(pick) || pays, within = within,
    blocked = blocked
  )
}

next_contest <- function(options, open, lambda, left) {
  belief <- options$belief
  # Whoever asks only what the index would do is told without the stop's needs.
  confident <- belief$confident
  if (!is.null(confident) && isTRUE(options$searching)) {
    confident <- NULL
  }
  contest <- best_contest(belief, open, lambda, confident)
  contest$pays <- contest$margin > 0
  if (!belief$problem$exact) {
    return(contest)
  }
  ended <- if (is.null(confident)) !contest$pays else is.null(contest$needed)
  finish_winner(belief, contest, open, left, ended)
}

contest_batch <- function(options, arms, contest) {
  belief <- options$belief
  pick <- offer_batch(options, arms, look_size(belief, arms))
  if (!is.null(pick)) {
    c(pick, index = if (belief$priced) contest$index, margin = contest$margin)
  }
}

#' @export
options_take.pooled_race <- function(options, found) {
  contest_batch(options, found$forecast$arms[found$ranked], options$top$pick)
}

# For `exact`: turns to the recommended arms once the contests have `ended`, or
# once any more would leave too little of the budget to finish them.
finish_winner <- function(belief, contest, open, left, ended) {
  arms <- chosen_arms(belief)
  arms <- arms[open[arms]]
  if (length(arms) == 0 || isTRUE(contest$stuck)) {
    return(contest)
  }
  spare <- left - sum((belief$price * (belief$end - belief$claimed))[arms])
  if (ended || (spare >= 0 &&
    spare < belief$problem$batch * belief$price[contest$arm])) {
    contest$arm <- arms[1]
    contest$margin <- Inf
  }
  contest
}
