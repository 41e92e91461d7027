# What the default preset recommends, and what it does next. An arm's `reach` is
# how far from its estimate a sure alternative can lie for more of its scores to
# pay: its index is its estimate plus its reach. A recommended arm has a reach
# downward too. It and a rival are still in contest while their gap is less than
# the two reaches, added as the sides of a right angle.

# The first of the largest, in the order that settles ties.
top_arm <- function(belief, score) {
  .Call(ffi_top_arm, score, belief$tie_place)
}

# Each arm's `value`, less the cost of finishing it if a winner must be.
net_of_finishing <- function(belief, value) {
  lambda <- belief$given_lambda
  problem <- belief$problem
  if (!problem$exact || is.null(lambda) || !is.null(problem$within)) {
    return(value)
  }
  value - pmin.int(lambda * belief$price * (belief$end - belief$claimed), 1e300)
}

# There are fewer than `top` until that many have a score.
#' @export
chosen_arms.pooled_race <- function(belief) {
  problem <- belief$problem
  merit <- net_of_finishing(belief, belief$merit)
  if (problem$top > 1) {
    arms <- order(-merit, belief$tie_place)[seq_len(problem$top)]
    return(arms[merit[arms] > -Inf])
  }
  if (!is.null(problem$within)) {
    near <- merit >= max(merit) - problem$within - 1e-12 * diff(problem$range)
    merit[!near | belief$price > min(belief$price[near])] <- -Inf
  }
  arm <- top_arm(belief, merit)
  arm[merit[arm] > -Inf]
}

look_size <- function(belief, arms) {
  batch <- belief$problem$batch
  size <- pmax.int(belief$claimed[arms] %/% look_parts$later, belief$first_look)
  pmin.int(size + batch * belief$troubled[arms], batch)
}

arm_reach <- function(belief, arms, lambda, side, more = 0) {
  claimed <- belief$claimed[arms] + more
  pooled_reach(belief$model, arms, side = side, list(
    pending = claimed - belief$count[arms],
    left = (belief$end[arms] - claimed) * belief$alive[arms],
    batch = as.double(look_size(belief, arms)),
    cost = lambda * belief$price[arms]
  ))
}

#' @export
arm_bonuses.pooled_race <- function(belief, arms, lambda, more = 0) {
  if (all(more == 0)) {
    return(upward_reach(belief, lambda)[arms])
  }
  arm_reach(belief, arms, lambda, 1L, more)
}

# Every arm's reach upward. One copy is kept for the user's lambda, and one for
# the latest other one.
upward_reach <- function(belief, lambda) {
  slot <- if (identical(lambda, belief$given_lambda)) "reach" else "paced_reach"
  key <- c(lambda, belief$first_look)
  kept <- belief[[slot]]
  if (!identical(kept$key, key)) {
    kept <- list(key = key, clock = -1, reach = double(length(belief$rated)))
  }
  if (kept$clock < belief$clock) {
    arms <- which(belief$rated > kept$clock)
    kept$reach[arms] <- arm_reach(belief, arms, key[1], 1L)
    kept$clock <- belief$clock
    belief[[slot]] <- kept
  }
  kept$reach
}

# The liveliest contest that scores of the `open` arms could settle: the `arm`
# to score, which may not be open, the rival's `index`, and its `margin` over
# the value to beat.
best_contest <- function(belief, open, lambda) {
  problem <- belief$problem
  field <- list(
    value = net_of_finishing(belief, belief$mean),
    reach = upward_reach(belief, lambda), open = open, lambda = lambda,
    claimed = belief$claimed, price = as.double(belief$price),
    tie_place = belief$tie_place, entry_fee = lambda * belief$first_look
  )
  chosen <- chosen_arms.pooled_race(belief)
  rivals <- replace(belief$alive, chosen, FALSE)
  if (length(chosen) < problem$top && any(rivals & open)) {
    return(fill_vacancy(field, rivals & open))
  }
  if (length(chosen) == 0 || !any(rivals)) {
    return(list(arm = chosen[1], index = belief$mean[chosen[1]], margin = 0))
  }
  if (!is.null(problem$within)) {
    return(cheapest_contest(belief, field, chosen, rivals))
  }
  down <- downward_reach(belief, field, chosen)
  value <- field$value[chosen]
  weakest <- distinct(c(which.min(value - down), which.min(value)))
  livelier(lapply(weakest, function(k) {
    duel(belief, field, chosen[k], down[k], rivals, 0)
  }))
}

downward_reach <- function(belief, field, arms) {
  arm_reach(belief, arms, field$lambda, -1L) * field$open[arms]
}

livelier <- function(contests) {
  if (length(contests) == 1) {
    return(contests[[1]])
  }
  contests[[which.max(vapply(contests, `[[`, 0, "margin"))]]
}

# Too few arms have a score to make a recommendation. An arm with only pending
# scores is as far from being recommended as one with none.
fill_vacancy <- function(field, rivals) {
  field$claimed[] <- 0
  c(.Call(ffi_nearest_rival, field, rivals, 0, Inf), margin = Inf)
}

# The `holder` against the one of `rivals` that is nearest to beating it by more
# than `lead`.
duel <- function(belief, field, holder, down, rivals, lead) {
  bar <- field$value[holder] + lead
  rival <- .Call(ffi_nearest_rival, field, rivals, down, bar)
  list(
    arm = pick_side(belief, field, holder, down, rival$arm),
    index = rival$index, margin = rival$index - bar
  )
}

# The holder is scored if its reach is the longer, or if its index is the top
# one in a race for a single best arm.
pick_side <- function(belief, field, holder, down, rival) {
  reach <- field$reach[c(holder, rival)] * field$open[c(holder, rival)]
  if (reach[2] == 0 && belief$claimed[rival] == 0 && field$open[rival]) {
    return(rival)
  }
  index <- field$value[c(holder, rival)] + reach
  single <- belief$problem$top == 1 && is.null(belief$problem$within)
  ahead <- single && reach[1] > 0 && index[1] > index[2]
  if (ahead || down > reach[2]) holder else rival
}

# The pick is wrong if another arm leads it by more than the margin, or if a
# cheaper one comes within the margin of the best.
cheapest_contest <- function(belief, field, pick, rivals) {
  within <- belief$problem$within
  leader <- top_arm(belief, belief$merit)
  down <- downward_reach(belief, field, c(pick, leader))
  cheaper <- rivals & belief$price < belief$price[pick]
  livelier(c(
    list(duel(belief, field, pick, down[1], rivals, within)),
    if (any(cheaper)) {
      list(duel(belief, field, leader, down[2], cheaper, -within))
    }
  ))
}
