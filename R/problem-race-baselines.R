# What a race asks of a baseline, which chooses among arms and items itself.

# A score for each arm. The highest wins, and NA is never chosen.
race_scores <- function(rule, state, belief, key) UseMethod("race_scores")

# The items of `queue` that may go into the arm's batch, best first.
race_items <- function(rule, belief, arm, queue) UseMethod("race_items")

#' @export
race_items.default <- function(rule, belief, arm, queue) {
  queue
}

#' @export
race_scores.gi_acq_random <- function(rule, state, belief, key) {
  -belief$claimed
}

#' @export
race_scores.gi_acq_thompson <- function(rule, state, belief, key) {
  normal <- random_normal(length(belief$mean), key)[belief$roster$rank]
  belief$mean + belief$sd * normal
}

# Pending items narrow the bound, so that batches asked for together spread out.
#' @export
race_scores.gi_acq_ucb_e <- function(rule, state, belief, key) {
  mean <- belief$total / belief$count
  mean[belief$count == 0] <- belief$prior_mean[belief$count == 0]
  range <- belief$problem$range
  score <- mean + (range[2] - range[1]) * sqrt(rule$a / belief$claimed)
  replace(score, belief$claimed == 0, Inf)
}
