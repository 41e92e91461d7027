#' Other rules for choosing the next arm
#'
#' The usual methods for finding the best arm, to compare with the Gittins index
#' under the same verbs. None of them looks at prices. The stop, `.worth` and
#' `.index` still come from the index, so give a race only a `budget` to run one
#' as published.
#'
#' * `acq_ucb_e()` scores the arm with the largest `mean + sqrt(a / n)`, on a
#'   range of 0 to 1, and unseen arms first.
#' * `acq_ucb_e_lrf()` scores a share `warmup` of every row. It then refits an
#'   ensemble of rank-one factorizations at each step, bounds each unknown cell
#'   by their mean plus `eta` standard deviations, and scores the least certain
#'   items of the arm with the best mean bound. It was published with
#'   `batch = 32`, and takes up to 20 million cells.
#' * `acq_successive_rejects()` scores all surviving arms on the same items, and
#'   drops the worst after each phase (synchronized successive rejects).
#' * `acq_successive_halving()` does likewise in `log2(arms)` phases that share
#'   the budget equally, and drops the worse half after each.
#' * `acq_thompson()` scores the arm that is best in one draw from the
#'   posterior.
#' * `acq_random()` is uniform sampling: it takes the arms in turn, in a random
#'   order.
#'
#' The last two also serve [gi_study()]; see [acquisition].
#'
#' The two successive rules need a `budget`, which they turn into a number of
#' scores at the mean price. They suggest nothing from a phase until all of the
#' last one is in. `acq_thompson()` recommends as the race does, and the others
#' by the plain mean of the scores, among survivors.
#'
#' @param a A number: how much to explore.
#' @param ensemble A whole number from 2 to 1,000: how many factorizations.
#' @param warmup A number from 0 to 1.
#' @param eta A number: how many standard deviations to add.
#' @return An object for the `acquisition` argument of [gi_race()].
#' @examples
#' scores <- gi_simulate_scores(arms = 20, items = 300, seed = 1)
#' race <- gi_race(20, 300, budget = 900, acquisition = acq_ucb_e(), seed = 1)
#' gi_best(gi_run(race, scores))
#' @name race_baselines
NULL

new_race_rule <- function(name, label, ..., plain_means = TRUE, parent = NULL) {
  rule <- new_rule("acq", name, label, plain_means = plain_means, ...)
  class(rule) <- append(class(rule), c(parent, "gi_acq_race"), 1)
  rule
}

#' @rdname race_baselines
#' @export
acq_ucb_e <- function(a = 1) {
  new_race_rule(
    "ucb_e", "the largest upper confidence bound (UCB-E)",
    a = check_number(a, "a", 0)
  )
}

#' @rdname race_baselines
#' @export
acq_thompson <- function() {
  new_race_rule(
    "thompson", "the best in a posterior draw (Thompson sampling)",
    plain_means = FALSE
  )
}

#' @rdname race_baselines
#' @export
acq_random <- function() {
  new_race_rule("random", "uniform sampling")
}

# What a race asks of its rule -------------------------------------------------

# Refuses terms or sizes that the rule cannot work with.
race_check <- function(rule, terms, arms, items) {
  UseMethod("race_check")
}

#' @export
race_check.default <- function(rule, terms, arms, items) {
  invisible()
}

# Work that serves every suggestion until the log changes; kept as
# `belief$plan`.
race_plan <- function(rule, state, belief) {
  UseMethod("race_plan")
}

#' @export
race_plan.default <- function(rule, state, belief) {
  NULL
}

# A score for each arm. The highest wins, and NA is never chosen.
race_scores <- function(rule, state, belief, draw) {
  UseMethod("race_scores")
}

# The items of `queue` that may go into the arm's batch, best first.
race_items <- function(rule, belief, arm, queue) {
  UseMethod("race_items")
}

#' @export
race_items.default <- function(rule, belief, arm, queue) {
  queue
}

#' @export
race_scores.gi_acq_pbgi <- function(rule, state, belief, draw) {
  belief$index
}

#' @export
race_scores.gi_acq_random <- function(rule, state, belief, draw) {
  -belief$claimed
}

#' @export
race_scores.gi_acq_thompson <- function(rule, state, belief, draw) {
  key <- c(belief$problem$seed, 3, state$suggestions + draw)
  normal <- random_normal(length(belief$mean), key)[belief$roster$rank]
  belief$mean + belief$sd * normal
}

# Pending items narrow the bound, so that batches asked for together spread out.
#' @export
race_scores.gi_acq_ucb_e <- function(rule, state, belief, draw) {
  mean <- belief$total / belief$count
  mean[belief$count == 0] <- belief$prior_mean[belief$count == 0]
  range <- belief$problem$range
  score <- mean + (range[2] - range[1]) * sqrt(rule$a / belief$claimed)
  replace(score, belief$claimed == 0, Inf)
}

#' @export
race_scores.gi_acq_custom <- function(rule, state, belief, draw) {
  sign <- belief$problem$sign
  open <- which(belief$index > -Inf)
  points <- list(
    arm = belief$roster$arms, .mean = sign * belief$mean, .sd = belief$sd,
    .cost = belief$price, .index = sign * belief$index, .n = belief$claimed
  )
  score <- rep(NA_real_, length(belief$index))
  score[open] <- custom_scores(
    rule, take_rows(points, open), sign, race_leader(belief)$value,
    belief$lambda, state$steps + draw - 1,
    key = c(belief$problem$seed, 3, state$suggestions + draw)
  )
  score
}

# `best` is on the maximizing scale.
custom_scores <- function(rule, points, sign, best, lambda, step, key) {
  points <- new_frame(points)
  status <- list(
    best = sign * best, lambda = lambda, step = step,
    direction = if (sign > 0) "maximize" else "minimize"
  )
  score <- with_random_key(
    key, call_user("acquisition", rule$fn(points, status))
  )
  check_one_per_row(score, is.numeric, nrow(points), "acquisition", "number")
  if (anyNA(score)) {
    abort("callback", "The {.arg acquisition} function returned {.code NA}.")
  }
  as.double(score)
}
