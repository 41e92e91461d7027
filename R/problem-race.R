# The options of a race are its open arms. A try is a batch of items, and the
# law of an option is that of its mean score. Its view also holds the `belief`.

#' @export
problem_view.race_problem <- function(state, ...) {
  belief <- race_belief(state)
  leader <- chosen_arms(belief)[1]
  new_view(
    state, arm_estimates(belief, leader)$value,
    c(belief$problem$seed, 3, state$suggestions + 1),
    kind = belief$kind, belief = belief, ladder = belief$ladder,
    baseline = belief$baseline, stage = "search", size = length(belief$open),
    scale = plain_scale, leader = leader,
    target = if (is.na(leader)) max(belief$mean) else belief$mean[leader]
  )
}

#' @export
view_options.race_problem <- function(view) {
  belief <- view$belief
  if (belief$open_count > 0) {
    return(view)
  }
  sure <- !is.null(belief$confident) && is_confident(belief, belief$confident)
  c(view, reason = waiting_or(view, if (sure) "converged" else "exhausted"))
}

# A belief that is about to be changed leaves the cache until that is done.
changing_belief <- function(view, code) {
  cache <- view$state$cache
  cache$belief <- NULL
  force(code)
  cache$belief <- view$belief
}

# Counts a pick as pending before it is in the log. The arm is recounted at the
# next look.
#' @export
view_claim.race_problem <- function(view, pick, options) {
  belief <- view$belief
  arm <- pick$ids$arm[1]
  changing_belief(view, {
    queue <- arm_queue(view$state, belief, arm)
    poke(belief, "stale", length(belief$stale) + 1L, arm)
    set_columns(belief, arm, list(
      queue = list(queue[!queue %in% pick$ids$item]),
      claimed = belief$claimed[arm] + length(pick$ids$item)
    ))
    rate_arms(belief, arm)
  })
  # As published, lambda stands through a batch.
  if (inherits(belief$kind, "independent_race")) {
    view$ladder$deepest <- 0
  }
  view
}

#' @export
view_memo.race_problem <- function(view, picks) {
  if (!is.null(view$belief$plan)) list(dropped = view$belief$plan$dropped)
}

# The open arms that the budget covers an item of, in the order for ties.
affordable_arms <- function(view) {
  belief <- view$belief
  price <- belief$least_cost %||% belief$price
  belief$ties[(belief$open & price <= max(view$left, 0))[belief$ties]]
}

# The next batch of the first of `arms` that the budget covers any of, or NULL.
# `size` is one for all, or one for each.
offer_batch <- function(view, arms, size = view$belief$problem$batch) {
  belief <- view$belief
  state <- view$state
  left <- view$left
  for (k in seq_along(arms)) {
    arm <- arms[k]
    most <- size[min(k, length(size))]
    if (belief$baseline) {
      item <- arm_queue(state, belief, arm)
      item <- race_items(belief$problem$acquisition, belief, arm, item)
    } else {
      item <- arm_queue(state, belief, arm, most)
    }
    if (length(item) > most) {
      item <- item[seq_len(most)]
    }
    ids <- list(arm = rep.int(arm, length(item)), item = item)
    cost <- cell_costs(state, belief, ids$arm, item)
    fits <- is.na(cost) | cumsum(cost) <= max(left, 0)
    if (fits[1] && (left > 0 || belief$priced)) {
      ids <- if (all(fits)) ids else take_rows(ids, fits)
      return(list(ids = ids, cost = cost[fits], phase = "search"))
    }
  }
}

# Should the stop be judged on the affordable arms too? Only a lambda can make a
# difference, and a race asks a user's own rule only once a step.
asks_twice <- function(belief) {
  !is.null(belief$given_lambda) &&
    !inherits(belief$problem$stopping, "gi_stop_custom")
}

# Of what all an arm's unseen items would reveal, the share of the variance that
# `more` of them do.
revealed_share <- function(belief, arms, more) {
  weight <- belief$prior_items[arms] + belief$count[arms]
  unseen <- belief$items - belief$count[arms]
  finite <- belief$problem$target == "finite"
  more / (more + weight) * (1 + finite * weight / unseen)
}

# Of each open arm's mean, against the cost of finishing it.
#' @export
options_forecast.race_problem <- function(options) {
  belief <- options$belief
  arms <- which(belief$open)
  pending <- (belief$claimed - belief$count)[arms]
  left <- (belief$end - belief$claimed)[arms]
  sd <- belief$sd[arms] * sqrt(1 - revealed_share(belief, arms, pending))
  list(
    arms = arms, mean = belief$mean[arms], sd = sd, spread = sd,
    doubt = belief$sd[arms], cost = belief$price[arms],
    log_cost = log(left * if (belief$priced) belief$price[arms] else 1),
    order = match(affordable_arms(options), arms),
    ids = function() list(arm = arms),
    index = function() {
      belief$mean[arms] + arm_bonuses(belief, arms, options$top$lambda)
    },
    columns = list(.n = belief$claimed[arms])
  )
}

#' @export
options_in_hindsight.race_problem <- function(options, share, model = NULL) {
  belief <- options$belief
  arms <- which(belief$merit > -Inf)
  options$held <- list(mean = belief$mean[arms], spread = belief$sd[arms])
  options
}

#' @export
options_field.race_problem <- function(options, points) {
  belief <- options$belief
  arms <- belief$ties[belief$alive[belief$ties]]
  list(
    mean = belief$mean[arms], spread = belief$sd[arms],
    leader = match(options$leader, arms)
  )
}

# Only the published stop waits for the winner to be finished.
#' @export
options_game.race_problem <- function(options) {
  belief <- options$belief
  problem <- belief$problem
  lambda <- options$top$lambda
  arms <- which(belief$open)
  hope <- belief$mean[arms] + arm_bonuses(belief, arms, lambda)
  arms <- arms[first_of(order(-hope), game_size$arms)]
  left <- (belief$end - belief$claimed)[arms]
  looks <- cumsum(ceiling(game_size$growth^(0:40))) * problem$batch
  ends <- outer(left, c(0, looks[seq_len(sum(looks < max(left)) + 1)]), pmin)
  before <- ends[, -ncol(ends), drop = FALSE]
  trials <- ends[, -1, drop = FALSE] - before
  bonus <- trials + Inf
  for (look in seq_len(ncol(bonus))) {
    on <- trials[, look] > 0
    bonus[on, look] <- arm_bonuses(belief, arms[on], lambda, before[on, look])
  }
  share <- revealed_share(belief, arms, before + trials) -
    revealed_share(belief, arms, before)
  structure(class = "walk_game", list(
    mean = belief$mean[arms], bonus = bonus, trials = trials,
    sd = belief$sd[arms] * sqrt(pmax(share, 0)),
    cost = trials * belief$price[arms], winners = problem$top %||% 1,
    held = belief$mean[belief$alive & !belief$open],
    settles = isFALSE(problem$exact) || watches_recommendation(problem)
  ))
}

watches_recommendation <- function(problem) {
  inherits(problem$stopping, "gi_stop_recommended")
}

# The recommendation -----------------------------------------------------------

# Most baselines go by the plain mean of the scores, as published.
arm_estimates <- function(belief, arms) {
  if (!belief$plain_means) {
    return(list(value = belief$mean[arms], se = belief$sd[arms]))
  }
  count <- belief$count[arms]
  variance <- 1 / count - (belief$problem$target == "finite") / belief$items
  list(
    value = belief$total[arms] / count,
    se = belief$problem$noise * sqrt(variance)
  )
}

# Every arm, best first: those that can be recommended, then the unseen, then
# those that are out.
race_standings <- function(belief) {
  arms <- belief$ties
  found <- arm_estimates(belief, arms)
  z <- if (belief$plain_means) 0 else belief$problem$z * found$se
  arms[order(
    !arms %in% chosen_arms(belief), !belief$alive[arms],
    belief$count[arms] == 0, arms %in% belief$plan$dropped, z - found$value
  )]
}

#' @export
problem_best.race_problem <- function(state, n) {
  belief <- race_belief(state)
  if (n > 0) {
    warn_of_telling_failures(belief)
  }
  arms <- race_standings(belief)
  arms <- first_of(arms[belief$merit[arms] > -Inf], n)
  found <- arm_estimates(belief, arms)
  list(
    ids = list(arm = arms), value = state$problem$sign * found$value,
    se = found$se
  )
}
