# What a race knows of each arm, on the maximizing scale. It is a function of
# the log: an arm is recounted from its own trials whenever one of them changes,
# so a step takes time in proportion to one arm's row. By arm, a belief holds
#   trials         the ids of its trials
#   count, total   how many scores it has, and their weighted sum
#   claimed        `count` and the items pending
#   end            the items that it can ever have: all but those left out
#   alive          is it neither excluded nor retired?
#   price          of one item; `paid` is the mean cost of its scores, or NA
#   mean, sd       the law of its target, from the `model`
#   open           is it alive, with items left to buy?
#   merit          what it is recommended by; -Inf if it cannot be
#   tidy           are its trials all scored, and the first in its `order`?
#   troubled       has a call to it failed?
#   unknown        how many items have failed, and lack a score
#   seen_weight, unknown_weight  the weights of its scored and unknown items
#   forfeited      the failed trials that count as the worst score
#   queue          the items left to buy, in order; NULL until needed
# With a `confident` rule it also holds each arm_record(), and the version at
# which the arm was last `recounted`.
# Its `kind` is an "independent_race", as published, or a "pooled_race".

# Brings the model and the ratings up to date with `arms`, just recounted.
update_arms <- function(belief, state, arms) {
  UseMethod("update_arms", belief$kind)
}

# The same when only their claims have changed.
rate_arms <- function(belief, arms) UseMethod("rate_arms", belief$kind)

# The arms that meet the goal, as far as is known.
chosen_arms <- function(belief) UseMethod("chosen_arms", belief$kind)

# The same, or none until enough of them have a score to meet the goal.
recommended_arms <- function(belief) {
  arms <- chosen_arms(belief)
  arms <- arms[which(belief$merit[arms] > -Inf)]
  if (length(arms) == (belief$problem$top %||% 1)) arms else integer()
}

# What the indices of open `arms` would add to their means, after `more` scores.
arm_bonuses <- function(belief, arms, lambda, more = 0) {
  UseMethod("arm_bonuses", belief$kind)
}

race_belief <- function(state) {
  cache <- state$cache
  belief <- cache$belief
  basis <- list(state$terms, length(state$amendments), length(state$moved))
  if (!identical(belief$basis, basis)) {
    belief <- new_race_belief(state, basis)
  } else if (belief$version == state$version && length(belief$stale) == 0) {
    return(belief)
  }
  # If this is interrupted, the next call starts afresh.
  cache$belief <- NULL
  catch_up(state, belief)
  cache$belief <- belief
  belief
}

new_race_belief <- function(state, basis) {
  # Never changed. An environment finds a field far sooner than a long list.
  problem <- do.call(new_env, unclass(state$problem))
  roster <- race_roster(state)
  arms <- length(roster$arms)
  ties <- tie_order(roster$rank, problem$seed)
  items <- length(problem$items)
  pooled <- isTRUE(problem$pooled)
  confident <- confident_rule(problem$stopping)
  kind <- c(if (pooled) "pooled_race" else "independent_race", "race_problem")
  belief <- new_env(
    kind = structure(list(), class = kind), basis = basis, version = 0L,
    seen = 0L, stale = integer(), problem = problem, roster = roster,
    ties = ties, tie_place = order(ties), items = items,
    given_lambda = state$terms$lambda, learned = is_learned(state$terms$cost),
    baseline = inherits(problem$acquisition, "gi_acq_race"),
    plain_means = isTRUE(problem$acquisition$plain_means),
    one_order = pooled || isTRUE(problem$acquisition$synchronized) ||
      !is.null(confident),
    prior_mean = problem$sign * roster$mean,
    prior_items = (problem$noise / roster$sd)^2,
    trials = vector("list", arms), queue = vector("list", arms),
    order = vector("list", arms), item_rank = label_ranks(problem$items),
    count = double(arms), total = double(arms), claimed = double(arms),
    end = rep(as.double(items), arms), alive = !roster$excluded,
    paid = rep(NA_real_, arms), mean = double(arms), sd = double(arms),
    open = logical(arms), merit = double(arms), tidy = !logical(arms),
    troubled = logical(arms), open_count = 0, scores = 0,
    unknown = double(arms),
    unknown_weight = double(arms), seen_weight = double(arms),
    forfeited = vector("list", arms), confident = confident
  )
  if (belief$one_order) {
    belief$draws <- item_draws(belief)
    # Bets go by the items that two arms have had from the very start.
    belief$orders <- if (pooled && is.null(confident)) {
      team_orders(problem, belief$draws$order)
    } else {
      list(belief$draws$order)
    }
  }
  if (!is.null(confident)) {
    belief$row <- rep(list(double()), arms)
    belief$lowest <- belief$recounted <- double(arms)
    belief$highest <- belief$lowest + 1
  }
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
  update_arms(belief, state, arms)
  belief$stale <- integer()
  belief$seen <- state$trials
  belief$corrections <- state$corrections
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
  cells <- NULL
  if (is.na(total)) {
    cells <- sort_cells(state, belief, arm)
    trial <- cells$scored
    total <- sum(counted_values(state, trial))
  }
  if (!is.null(cells) || !belief$tidy[arm]) {
    note_failures(belief, arm, cells)
  }
  seen <- count <- as.double(length(trial))
  if (!is.null(belief$problem$item_weights)) {
    weight <- belief$problem$item_weights[state$ids[["2"]][trial]]
    total <- sum(weight * counted_values(state, trial))
    seen <- sum(weight)
  }
  belief$scores <- belief$scores + count - belief$count[arm]
  set_columns(belief, arm, list(
    count = count, total = belief$problem$sign * total, seen_weight = seen,
    claimed = count + length(cells$pending), queue = list(NULL)
  ))
  if (!is.null(belief$confident)) {
    record <- arm_record(state, belief, arm, cells)
    set_columns(belief, arm, c(record, recounted = state$version))
  }
  if (belief$learned) {
    reported <- trial[ledger$reported[trial]]
    paid <- sum(ledger$cost[reported]) / length(reported)
    poke(belief, "paid", arm, paid)
  }
}

# The `cells` of a tidy arm are NULL.
note_failures <- function(belief, arm, cells) {
  set_columns(belief, arm, list(
    tidy = is.null(cells), troubled = isTRUE(cells$troubled),
    end = as.double(belief$items - length(cells$left_out)),
    alive = !isTRUE(cells$retired) && !belief$roster$excluded[arm],
    unknown = as.double(length(cells$unknown)),
    unknown_weight = weight_of(belief, cells$unknown),
    forfeited = list(cells$forfeited)
  ))
}

# The items left to buy, or at least the first `wanted`. Those that failed come
# up again first, since they keep their place.
arm_queue <- function(state, belief, arm, wanted = NULL) {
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
  rank <- belief$roster$rank[arm]
  order <- if (belief$one_order) {
    belief$orders[[rank %% length(belief$orders) + 1]]
  } else {
    item_draws(belief, rank)$order
  }
  poke(belief, "order", arm, list(order))
  order
}

# Notes and returns the `law` of distinct `arms`, with their standing.
note_arms <- function(belief, arms, law) {
  alive <- belief$alive[arms]
  if (identical(belief$problem$failed, "ignore")) {
    ended <- ignores_the_rest(belief, arms)
    law$mean[ended] <- (belief$total[arms] / belief$seen_weight[arms])[ended]
    law$sd[ended] <- 0
  }
  law$merit <- law$mean - belief$problem$z * law$sd
  law$merit[belief$count[arms] == 0 | !alive] <- -Inf
  law$open <- alive & belief$claimed[arms] < belief$end[arms]
  belief$open_count <- belief$open_count + sum(law$open - belief$open[arms])
  set_columns(belief, arms, law)
  law
}

arm_states <- function(belief) {
  states <- ifelse(belief$count < belief$end, "open", "finished")
  states[!belief$alive] <- "retired"
  replace(states, belief$roster$excluded, "excluded")
}
