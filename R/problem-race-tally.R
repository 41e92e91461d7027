# What a race knows of each arm, on the maximizing scale. It is a function of
# the log: an arm is recounted from its own trials whenever one of them changes,
# so a step takes time in proportion to one arm's row. By arm, a belief holds
#   trials         the ids of its trials
#   count, total   how many scores it has, and their sum
#   claimed        `count` and the items pending
#   end            the items that it can ever have: all but those left out
#   alive          is it neither excluded nor retired?
#   price          of one item; `paid` is the mean cost of its scores, or NA
#   mean, sd       the posterior of its target
#   index          its Gittins index once the pending items are in; -Inf if it
#                  has nothing left to buy
#   tidy           are its trials all scored, and the first in its `order`?
#   troubled       has a call to it failed?
#   queue          the items left to buy, in order; NULL until needed
# Here the arms are independent, as published. A `pooled` belief takes its
# estimates from race-model.R instead, and its indices from race-contest.R.

race_belief <- function(state) {
  cache <- state$cache
  belief <- cache$belief
  if (!is.null(belief) && belief$version == state$version &&
    length(belief$stale) == 0) {
    return(belief)
  }
  # If this is interrupted, the next call starts afresh.
  cache$belief <- NULL
  basis <- list(state$terms, length(state$amendments), state$moves)
  if (!identical(belief$basis, basis)) {
    cache$outlook <- NULL
    belief <- new_race_belief(state, basis)
  }
  catch_up(state, belief)
  cache$belief <- belief
  belief
}

new_race_belief <- function(state, basis) {
  problem <- unclass(state$problem)
  roster <- race_roster(state)
  arms <- length(roster$arms)
  ties <- tie_order(roster$rank, problem$seed)
  items <- length(problem$items)
  belief <- new_env(
    basis = basis, version = 0L, seen = 0L, stale = integer(),
    problem = problem, roster = roster, ties = ties, items = items,
    tie_place = order(ties), given_lambda = state$terms$lambda,
    learned = is_learned(state$terms$cost),
    gittins = inherits(problem$acquisition, "gi_acq_pbgi"),
    plain_means = isTRUE(problem$acquisition$plain_means),
    pooled = isTRUE(problem$pooled), troubled = logical(arms),
    natural = !inherits(problem$stopping, "gi_stop_recommended"),
    prior_mean = problem$sign * roster$mean,
    prior_items = (problem$noise / roster$sd)^2,
    trials = vector("list", arms), queue = vector("list", arms),
    order = vector("list", arms), item_rank = label_ranks(problem$items),
    count = double(arms), total = double(arms), claimed = double(arms),
    end = rep(as.double(items), arms), alive = !roster$excluded,
    paid = rep(NA_real_, arms), mean = double(arms), sd = double(arms),
    index = double(arms), tidy = !logical(arms), lambda = 0,
    prior_sd = stats::median(roster$sd),
    by_index = new_ranking(ties), by_merit = new_ranking(ties),
    by_final = new_ranking(ties),
    tables = cached(state$cache, "tables", NULL, new_env())
  )
  set_declared_prices(state, belief)
  belief
}

catch_up <- function(state, belief) {
  if (state$trials > belief$seen) {
    new <- seq.int(belief$seen + 1L, state$trials)
    file_trials(belief, new, as.integer(state$ids[["1"]][new]))
  }
  changed <- trials_changed(state, belief$version)
  arms <- distinct(c(belief$stale, as.integer(state$ids[["1"]][changed])))
  for (arm in arms) {
    recount_arm(state, belief, arm)
  }
  if (belief$learned) {
    arms <- union(arms, learn_prices(state, belief))
  }
  if (belief$pooled) {
    arms <- c(arms, fold_scores(state, belief))
    rate_arms(belief, arms)
  } else if (belief$lambda == 0) {
    set_race_lambda(belief, race_lambda(state, belief))
  } else {
    rate_arms(belief, arms)
  }
  belief$stale <- integer()
  belief$seen <- state$trials
  belief$version <- state$version
}

file_trials <- function(belief, trial, arm) {
  if (all(arm == arm[1])) {
    poke(belief, "trials", arm[1], list(c(belief$trials[[arm[1]]], trial)))
  } else {
    arms <- unique(arm)
    filed <- Map(c, belief$trials[arms], split(trial, match(arm, arms)))
    poke(belief, "trials", arms, filed)
  }
}

recount_arm <- function(state, belief, arm) {
  trial <- belief$trials[[arm]]
  order <- belief$order[[arm]]
  if (is.null(order)) {
    order <- draw_item_order(belief, arm)
  }
  ledger <- state$ledger
  total <- .Call(ffi_sum_in_order, trial, ledger$value, state$ids[["2"]], order)
  tidy <- !is.na(total)
  cells <- if (!tidy) sort_cells(state, belief, arm)
  if (!tidy) {
    trial <- cells$scored
    total <- sum(ledger$value[trial])
  }
  count <- as.double(length(trial))
  set_columns(belief, arm, list(
    count = count, total = belief$problem$sign * total,
    claimed = count + length(cells$pending),
    end = as.double(belief$items - length(cells$left_out)),
    alive = (tidy || !cells$retired) && !belief$roster$excluded[arm],
    tidy = tidy, troubled = isTRUE(cells$troubled), queue = list(NULL)
  ))
  if (belief$learned) {
    reported <- trial[ledger$reported[trial]]
    paid <- sum(ledger$cost[reported]) / length(reported)
    poke(belief, "paid", arm, paid)
  }
}

# An arm's `scored` trials, one for each item, and its items that are `pending`
# or `left_out`. A failure that was imported only says that a score is missing.
sort_cells <- function(state, belief, arm) {
  ledger <- state$ledger
  item_of <- state$ids[["2"]]
  trial <- belief$trials[[arm]]
  status <- ledger$state[trial]
  scored <- trial[status == "done"]
  scored <- scored[!duplicated(item_of[scored])]
  pending <- setdiff(item_of[trial[status == "pending"]], item_of[scored])
  failed <- trial[status == "failed" & ledger$phase[trial] != "imported"]
  failed <- failed[!failed %in% belief$roster$pardoned]
  if (length(failed) == 0) {
    return(list(scored = scored, pending = pending, retired = FALSE))
  }
  attempts <- tabulate(item_of[failed], belief$items)
  attempts[c(item_of[scored], pending)] <- 0
  left_out <- which(attempts > belief$problem$retries)
  list(
    scored = scored, pending = pending, left_out = left_out, troubled = TRUE,
    retired = length(left_out) == belief$items ||
      keeps_failing(state, failed, scored)
  )
}

keeps_failing <- function(state, failed, scored) {
  suggestion <- state$ledger$suggestion
  run <- failed[suggestion[failed] > max(0, suggestion[scored], na.rm = TRUE)]
  length(unique(state$ids[["2"]][run])) >= state$problem$retire_after &&
    length(unique(suggestion[run])) > state$problem$retries
}

# Their estimates, indices and places in the rankings. The prior counts as
# `prior_items` scores at its mean.
rate_arms <- function(belief, arms) {
  if (belief$pooled) {
    return(rate_pooled_arms(belief, arms))
  }
  problem <- belief$problem
  count <- belief$count[arms]
  total <- belief$total[arms]
  prior_items <- belief$prior_items[arms]
  variance <- 1 / (prior_items + count)
  mean <- (prior_items * belief$prior_mean[arms] + total) * variance
  if (problem$target == "finite") {
    unseen <- belief$items - count
    mean <- (total + unseen * mean) / belief$items
    variance <- unseen * (unseen * variance + 1) / belief$items^2
  }
  sd <- problem$noise * sqrt(variance)
  alive <- belief$alive[arms]
  open <- alive & belief$claimed[arms] < belief$end[arms]
  index <- final <- mean
  index[open] <- mean[open] + arm_bonus(belief, arms[open])
  index[!open] <- -Inf
  final[open | !alive] <- -Inf
  merit <- mean - problem$z * sd
  merit[count == 0 | !alive] <- -Inf
  set_columns(belief, arms, list(mean = mean, sd = sd, index = index))
  belief$by_index$set(arms, index)
  belief$by_final$set(arms, final)
  belief$by_merit$set(arms, merit)
}

set_race_lambda <- function(belief, lambda) {
  if (lambda != belief$lambda) {
    belief$lambda <- lambda
    belief$bonuses <- vector("list", length(belief$index))
    rate_arms(belief, seq_along(belief$index))
  }
}

# At least the first `wanted` of the items left to buy. Those that failed come
# up again first, since they keep their place.
arm_queue <- function(state, belief, arm, wanted = Inf) {
  queue <- belief$queue[[arm]]
  if (!is.null(queue)) {
    return(queue)
  }
  trial <- belief$trials[[arm]]
  order <- belief$order[[arm]] %||% draw_item_order(belief, arm)
  if (belief$tidy[arm]) {
    last <- min(length(trial) + wanted, belief$items)
    return(order[(length(trial) + 1L):last])
  }
  free <- rep.int(TRUE, belief$items)
  if (length(trial) > belief$count[arm]) {
    cells <- sort_cells(state, belief, arm)
    free[c(cells$pending, cells$left_out)] <- FALSE
    trial <- cells$scored
  }
  free[state$ids[["2"]][trial]] <- FALSE
  order[free[order]]
}

draw_item_order <- function(belief, arm) {
  shared <- belief$pooled || isTRUE(belief$problem$acquisition$synchronized)
  key <- c(belief$problem$seed, 2, if (shared) 0 else belief$roster$rank[arm])
  order <- cached(
    belief, "last_order", key,
    order(random_uniform(belief$items, key)[belief$item_rank])
  )
  poke(belief, "order", arm, list(order))
  order
}

# Counts an offer as pending before it is in the log, so that the next offer
# allows for it. The arm is recounted at the next look.
claim_items <- function(state, belief, arm, items) {
  queue <- arm_queue(state, belief, arm)
  poke(belief, "stale", length(belief$stale) + 1L, arm)
  set_columns(belief, arm, list(
    queue = list(queue[!queue %in% items]),
    claimed = belief$claimed[arm] + length(items)
  ))
  rate_arms(belief, arm)
}
