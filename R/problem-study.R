# A `view` is the belief with the work in hand taken into account: pending
# trials, and the earlier picks of a batch. It holds
#   busy    the points tried or in hand
#   closed  the keys that may not be suggested
#   left    the budget left
#   gp      the outcome's model, told of the work in hand; NULL if there is none
#   target  the standardized value that a try must beat
#   bound   the standardized best possible value, if one is known
#   key     for random numbers, different at each pick

new_view <- function(state, pending = state$pending) {
  evidence <- study_evidence(state)
  belief <- study_belief(state)
  ranked <- rank_successes(state, 5)
  view <- list(
    state = state, domain = study_domain(state), belief = belief,
    noisy = evidence$noisy, busy = evidence$points,
    closed = evidence$points$key[!evidence$noisy | !evidence$done],
    anchors = evidence$successes$unit[ranked$rows, , drop = FALSE],
    best = state$problem$sign * ranked$value[1],
    left = budget_left(state), typical_cost = typical_cost(state),
    steps = state$steps, key = c(state$problem$seed, state$trials)
  )
  if (!is.null(belief$outcome)) {
    view <- with_model(view, evidence, ranked)
  }
  in_hand <- as_points(view$domain, trial_ids(state, pending))
  for (row in seq_along(pending)) {
    view <- expect_result(view, take_points(in_hand, row))
  }
  view
}

typical_cost <- function(state) {
  ledger <- state$ledger
  costs <- c(
    ledger$cost[which(!is.na(ledger$finished))], ledger$expected[state$pending]
  )
  if (any(costs > 0, na.rm = TRUE)) mean(costs, na.rm = TRUE)
}

with_model <- function(view, evidence, ranked) {
  outcome <- view$belief$outcome
  view$gp <- outcome$gp
  view$bound <- outcome$bound
  # With nothing to recommend, any result at all is an improvement.
  view$target <- min(outcome$gp$y) - 10
  if (length(ranked$rows) > 0) {
    view$target <- standard_value(outcome, ranked$value[1])
    view$leader <- ranked$rows[1]
  }
  # A failure teaches nothing of the outcome, but its surroundings should not
  # stay attractive for being unknown.
  for (row in which(!evidence$done)) {
    view$gp <- gp_append(view$gp, evidence$points$unit[row, ], outcome$reading)
  }
  with_probe(view)
}

# The weights whose sum is a point's posterior covariance with the leader b:
# k(x, b) - k(x)' K^-1 k(b) = k(x)' K^-1 e_b times b's noise variance.
with_probe <- function(view) {
  if (view$noisy && !is.null(view$leader)) {
    noise <- gp_noise(view$gp)
    view$probe <- gp_inverse_times(
      view$gp, replace(0 * noise, view$leader, noise[view$leader])
    )
  }
  view
}

# Takes one point in hand to return its posterior mean.
expect_result <- function(view, point) {
  view$busy <- join_points(view$busy, point)
  view$closed <- c(view$closed, point$key)
  if (is.null(view$gp)) {
    return(view)
  }
  view$gp <- gp_append(view$gp, point$unit, view$belief$outcome$reading)
  last <- length(view$gp$y)
  if (view$gp$y[last] > view$target) {
    view$target <- view$gp$y[last]
    view$leader <- last
  }
  with_probe(view)
}

view_after <- function(view, pick) {
  view <- expect_result(view, pick$point)
  view$left <- view$left - max(pick$cost, 0, na.rm = TRUE)
  view$steps <- view$steps + (pick$phase == "search")
  view$key[2] <- view$key[2] + 1
  view
}

standard_log_lambda <- function(view, lambda) {
  quantize(log(lambda) - log(view$belief$outcome$scale))
}

user_value <- function(view, standard) {
  outcome <- view$belief$outcome
  view$state$problem$sign * (outcome$center + outcome$scale * standard)
}

view_status <- function(view) {
  list(
    best = view$best, lambda = view$lambda, step = view$steps,
    direction = if (view$state$problem$sign > 0) "maximize" else "minimize"
  )
}
