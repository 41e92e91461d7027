# What the default preset recommends, and what it does next. An arm's `reach` is
# how far from its estimate a sure alternative can lie for more of its scores to
# pay: its index is its estimate plus its reach. A recommended arm has a reach
# downward too. It and a rival are still in contest while their gap is less than
# the two reaches, added as the sides of a right angle. Doubt about the anchor
# counts against a rival only as far as the two are unlike.

# The first of the largest, in the order that settles ties. It is sought
# `among` the arms flagged there, or else among all.
top_arm <- function(belief, score, among = NULL) {
  .Call(ffi_top_arm, score, belief$tie_place, among)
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
  if (is.null(belief$chosen)) {
    belief$chosen <- choose_arms(belief)
  }
  belief$chosen
}

choose_arms <- function(belief) {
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

# The `claims` that the `chosen` arms meet the goal, in units of the score and
# without any tolerance, and the number of `suspects`.
race_claims <- function(belief, chosen) {
  within <- belief$problem$within
  rivals <- replace(belief$alive, chosen, FALSE)
  claims <- lapply(chosen, function(arm) {
    list(holder = arm, rivals = rivals, margin = within %||% 0)
  })
  if (is.null(within)) {
    return(list(claims = claims, suspects = length(chosen)))
  }
  # The suspects are the best arm, and the cheapest that is near enough to it,
  # which could be any while prices are being learned.
  leader <- top_arm(belief, belief$merit)
  cheaper <- rivals & belief$price < belief$price[chosen]
  list(
    claims = c(claims, list(
      list(holder = leader, rivals = cheaper, margin = -within)
    )),
    suspects = 1 + if (belief$learned) length(rivals) else 1
  )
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
# the latest other one, each with the arms that have gone `stale` in it.
upward_reach <- function(belief, lambda) {
  slot <- if (identical(lambda, belief$given_lambda)) "reach" else "paced_reach"
  key <- c(lambda, belief$first_look)
  kept <- belief[[slot]]
  if (!identical(kept$key, key)) {
    arms <- seq_along(belief$mean)
    kept <- new_env(key = key, stale = arms, reach = double(length(arms)))
    belief[[slot]] <- kept
  }
  if (length(kept$stale) > 0) {
    poke(kept, "reach", kept$stale, arm_reach(belief, kept$stale, lambda, 1L))
    kept$stale <- NULL
  }
  kept$reach
}

# The liveliest contest that scores of the `open` arms could settle: the `arm`
# to score, which may not be open, the rival's `index`, and its `margin` over
# the value to beat. It is `needed` if a `confident` rule waits for it.
best_contest <- function(belief, open, lambda, confident) {
  problem <- belief$problem
  chosen <- chosen_arms.pooled_race(belief)
  count <- length(chosen)
  # A holder is never its own rival, so one alone needs no copy of the field.
  rivals <- belief$alive
  if (problem$top > 1) {
    rivals[chosen] <- FALSE
  }
  if (count < problem$top && any(rivals & open)) {
    return(fill_vacancy(belief, open, lambda, rivals & open))
  }
  unopposed <- belief$open_count <= count && sum(belief$alive) == count
  if (count == 0 || unopposed) {
    return(list(arm = chosen[1], index = belief$mean[chosen[1]], margin = 0))
  }
  claims <- if (!is.null(confident)) open_claims(belief, confident, chosen)
  if (length(claims) > 0) {
    return(needed_contest(belief, open, lambda, claims))
  }
  if (!is.null(problem$within)) {
    return(bargain_contest(belief, open, lambda, chosen))
  }
  if (count == 1) {
    return(duel(belief, open, lambda, chosen, rivals, 0))
  }
  value <- net_of_finishing(belief, belief$mean)[chosen]
  down <- arm_reach(belief, chosen, lambda, -1L) * open[chosen]
  weakest <- chosen[distinct(c(which.min(value - down), which.min(value)))]
  livelier(lapply(
    weakest, duel,
    belief = belief, open = open, lambda = lambda, rivals = rivals, lead = 0
  ))
}

bargain_contest <- function(belief, open, lambda, chosen) {
  claims <- race_claims(belief, chosen)$claims
  livelier(lapply(Filter(\(claim) any(claim$rivals), claims), function(claim) {
    duel(belief, open, lambda, claim$holder, claim$rivals, claim$margin)
  }))
}

# For stop_confident(), only the rivals that are yet to be cleared contend. The
# contest is `stuck` if no score that can be bought would clear the next, and
# `closed` too if that is no fault of the budget.
needed_contest <- function(belief, open, lambda, claims) {
  can_move <- function(open) {
    vapply(claims, \(claim) open[claim$holder] || any(open & claim$rivals), NA)
  }
  ended <- function(claim) {
    finished <- function(arms) belief$count[arms] == belief$end[arms]
    finished(claim$holder) && any(finished(claim$rivals))
  }
  hopeless <- any(vapply(claims, ended, NA))
  movable <- can_move(open)
  if (hopeless || !any(movable)) {
    closed <- hopeless || !any(can_move(belief$open))
    return(list(stuck = TRUE, closed = closed, margin = NA_real_))
  }
  livelier(lapply(claims[movable], function(claim) {
    holder <- claim$holder
    rivals <- claim$rivals & (open[holder] | open)
    contest <- duel(belief, open, lambda, holder, rivals, claim$margin)
    turn <- is_holders_turn(belief, open, holder, contest$rival, rivals)
    contest$arm <- if (turn) holder else contest$rival
    c(contest, needed = TRUE)
  }))
}

# A rival is cleared on the items that it shares with the holder, so the holder
# keeps ahead. Rivals are cleared sooner once the holder is finished, so it goes
# on if that would cost no more than they have so far.
is_holders_turn <- function(belief, open, holder, rival, rivals) {
  claimed <- belief$claimed
  rest <- belief$price[holder] * (belief$end[holder] - claimed[holder])
  open[holder] && (!open[rival] ||
    claimed[holder] <= claimed[rival] ||
    (belief$problem$target == "finite" &&
      rest < sum((belief$price * claimed)[rivals])))
}

livelier <- function(contests) {
  contests[[which.max(vapply(contests, `[[`, 0, "margin"))]]
}

# Too few arms have a score to make a recommendation. An arm with only pending
# scores is as far from being recommended as one with none.
fill_vacancy <- function(belief, open, lambda, rivals) {
  nobody <- list(
    arm = 0L, bar = Inf, down = 0, fade = 0, anchor = 0L, anchor_reach = 0
  )
  none <- double(length(open))
  c(nearest_rival(belief, open, lambda, nobody, rivals, none), margin = Inf)
}

# The `holder` is as in src/core/contest.h. The vectors are not put in a list,
# since R would then copy each of them at its next change.
nearest_rival <- function(belief, open, lambda, holder, rivals, claimed) {
  .Call(
    ffi_nearest_rival, net_of_finishing(belief, belief$mean),
    upward_reach(belief, lambda), belief$likeness, open, claimed, belief$price,
    belief$tie_place, lambda * belief$first_look, rivals, holder
  )
}

# The `holder` against the one of `rivals` that is nearest to beating it by more
# than `lead`.
duel <- function(belief, open, lambda, holder, rivals, lead) {
  terms <- holder_terms(belief, open, lambda, holder, lead)
  rival <- nearest_rival(belief, open, lambda, terms, rivals, belief$claimed)
  arm <- rival$arm
  down <- max(terms$down - terms$fade * belief$likeness[arm], 0)
  untried <- rival$reach == 0 && belief$claimed[arm] == 0 && open[arm]
  # The holder's scores serve every contest, so its reach counts for more.
  list(
    arm = if (!untried && holder_weight * down > rival$reach) holder else arm,
    rival = arm, index = rival$index, margin = rival$index - terms$bar
  )
}

holder_terms <- function(belief, open, lambda, holder, lead) {
  anchor <- belief$anchor
  likeness <- belief$likeness[holder]
  terms <- list(
    arm = holder, bar = net_of_finishing(belief, belief$mean)[holder] + lead,
    down = 0, fade = 0, anchor = 0L, anchor_reach = 0
  )
  if (open[holder]) {
    share <- if (holder == anchor) c(1, 0.5) else 1
    down <- reach_of_share(belief, holder, lambda, -1L, share)
    terms$down <- down[1]
    terms$fade <- if (holder == anchor) 2 * (down[1] - down[2]) else 0
  }
  if (holder != anchor && likeness > 0) {
    terms$anchor <- anchor
    unlike <- 1 - likeness
    terms$anchor_reach <- reach_of_share(belief, anchor, lambda, 1L, unlike)
  }
  terms
}

# A reach for a share of an arm's doubt is that share of its reach at a price
# that is so much the higher.
reach_of_share <- function(belief, arm, lambda, side, share) {
  share * arm_reach(belief, rep.int(arm, length(share)), lambda / share, side)
}
