# A race's belief about one group of its items.

# The `arm`, `item` and maximizing `value` of every score that counts.
scored_cells <- function(state, belief) {
  trial <- unlist(lapply(which(belief$count > 0), function(arm) {
    if (belief$tidy[arm]) {
      belief$trials[[arm]]
    } else {
      sort_cells(state, belief, arm)$scored
    }
  }))
  c(
    lapply(trial_ids(state, trial), as.integer),
    list(value = belief$problem$sign * counted_values(state, trial))
  )
}

# As much of a belief as a leaderboard needs, for the items that are `inside`.
group_belief <- function(belief, cells, inside) {
  problem <- as.list(belief$problem)
  arms <- length(belief$count)
  items <- which(inside)[order(belief$item_rank[inside])]
  weight <- item_weights(problem)[items]
  weight <- weight / mean(weight)
  own <- take_rows(cells, inside[cells$item])
  place <- match(own$item, items)
  prior <- belief$roster
  prior$mean <- belief$prior_mean
  form <- form_by_arm(take_rows(cells, !inside[cells$item]), arms)
  prior$features <- c(prior$features, list(.form = form))
  model <- new_pooled_model(
    prior, problem$sign * problem$range,
    list(group = rep(1L, length(items)), weight = weight), TRUE,
    if (!problem$learns_noise) problem$noise
  )
  add_scores(model, rep(1L, length(place)), own$arm, place, own$value)
  total <- sum_by(weight[place] * own$value, own$arm, arms)
  count <- tabulate(own$arm, arms)
  law <- pooled_law(model, seq_len(arms), total)
  problem[c("top", "within", "exact")] <- list(1, NULL, FALSE)
  list2env(law, new_env(
    kind = belief$kind, model = model, version = 0, count = count,
    problem = problem, end = rep(length(items), arms), alive = belief$alive,
    roster = belief$roster, ties = belief$ties, tie_place = belief$tie_place,
    merit = ifelse(belief$alive & count > 0, law$mean, -Inf),
    anchor = if (any(count > 0)) which(law$likeness == 1)
  ))
}

# Each arm's mean lead over the other arms on the same items; NA without any.
form_by_arm <- function(cells, arms) {
  lead <- cells$value - stats::ave(cells$value, cells$item)
  count <- tabulate(cells$arm, arms)
  sum_by(lead, cells$arm, arms) / replace(count, count == 0, NA)
}
