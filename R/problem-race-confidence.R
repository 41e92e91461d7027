# How sure a race can be of its recommendation, by the scores alone.
#
# The goal is met if some claims hold: that none of the `rivals` leads a
# `holder` by more than a `margin`. If it is not met, one of a few true rivals,
# the `suspects`, must have been cleared wrongly, so only they need to share the
# risk. Half of a suspect's risk goes to a bet on its scores alone, against the
# least that the holder's mean can be. The other half is shared by the bets on
# its differences from each arm that could be the holder.

# One over the risk of clearing each of `arms`, for one suspect.
clearing_odds <- function(belief, arms, holder, margin) {
  margin <- margin / diff(belief$problem$range)
  bar <- belief$lowest[holder] + margin
  odds <- rep(Inf, length(arms))
  unsure <- belief$highest[arms] > bar + 1e-12
  rows <- belief$row[arms[unsure]]
  bet <- function(against, lead) {
    .Call(ffi_bet_against, belief$draws, rows, against, lead)
  }
  paired <- bet(belief$row[[holder]], margin) / (length(belief$row) - 1)
  odds[unsure] <- pmax.int(bet(NULL, bar), paired) / 2
  odds
}

# The highest level at which the goal is met to within `tolerance`.
confidence_reached <- function(belief, tolerance) {
  chosen <- recommended_arms(belief)
  if (length(chosen) == 0) {
    return(0)
  }
  goal <- race_claims(belief, chosen)
  odds <- vapply(goal$claims, function(claim) {
    margin <- claim$margin + tolerance
    min(clearing_odds(belief, which(claim$rivals), claim$holder, margin), Inf)
  }, 0)
  max(1 - goal$suspects / min(odds), 0)
}

# The least tolerance at which every rival is cleared at the level of `rule`,
# from above and to 0.1%. The same suspects share the risk at every tolerance,
# except for `within`, so this holds at that level too.
tolerance_reached <- function(belief, rule) {
  chosen <- recommended_arms(belief)
  needed <- length(chosen) / (1 - rule$level)
  ends <- c(rule$tolerance, diff(belief$problem$range))
  claims <- open_claims(belief, rule, chosen)
  while (length(claims) > 0 && ends[2] - ends[1] > 1e-3 * ends[2]) {
    middle <- mean(ends)
    left <- lapply(claims, function(claim) {
      arms <- which(claim$rivals)
      odds <- clearing_odds(belief, arms, claim$holder, middle)
      claim$rivals[arms] <- odds < needed
      if (any(claim$rivals)) claim
    })
    left <- left[lengths(left) > 0]
    ends[1 + (length(left) == 0)] <- middle
    claims <- if (length(left) > 0) left else claims
  }
  ends[1 + (length(claims) > 0)]
}

# The claims, each with the `rivals` that are not yet cleared at the level of
# `rule`. Those that have none are left out.
open_claims <- function(belief, rule, chosen) {
  goal <- race_claims(belief, chosen)
  needed <- goal$suspects / (1 - rule$level)
  slot <- sprintf("cleared %a %a", rule$level, rule$tolerance)
  kept <- belief[[slot]]
  belief[[slot]] <- NULL
  claims <- list()
  for (claim in goal$claims) {
    margin <- claim$margin + rule$tolerance
    key <- sprintf("%d %a %d", claim$holder, margin, belief$corrections)
    note <- note_cleared(belief, claim, margin, needed, kept[[key]])
    belief[[slot]][[key]] <- note
    claim$rivals <- claim$rivals & !note$cleared
    claims <- c(claims, if (any(claim$rivals)) list(claim))
  }
  claims
}

# Only what has changed since the last `note` is worked out again. More scores
# of the holder cannot undo a clearing, unless they replace a failure.
note_cleared <- function(belief, claim, margin, needed, note) {
  holder <- claim$holder
  grown <- !is.null(note) && belief$recounted[holder] > note$version
  if (is.null(note) || (grown && (note$shaky || !belief$tidy[holder]))) {
    none <- logical(length(claim$rivals))
    note <- list(cleared = none, known = none, version = 0)
  }
  note$known[belief$recounted > note$version] <- FALSE
  if (grown) {
    note$known <- note$known & note$cleared
  }
  arms <- which(claim$rivals & !note$known)
  note$cleared[arms] <- clearing_odds(belief, arms, holder, margin) >= needed
  note$known[arms] <- TRUE
  note$version <- belief$version
  note$shaky <- !belief$tidy[holder]
  note
}

is_confident <- function(belief, rule) {
  problem <- belief$problem
  chosen <- recommended_arms(belief)
  unfinished <- isTRUE(problem$pooled) && problem$exact &&
    any(belief$count[chosen] < belief$end[chosen])
  length(chosen) > 0 && !unfinished &&
    length(open_claims(belief, rule, chosen)) == 0
}

# Does the stop owe nothing to the index?
ends_on_confidence <- function(stopping, lambda) {
  inherits(stopping, "gi_stop_confident") ||
    (is.null(lambda) && !is.null(confident_rule(stopping)))
}
