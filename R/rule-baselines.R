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
#' The last two serve every problem; see [acquisition].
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

#' @rdname race_baselines
#' @export
acq_successive_rejects <- function() {
  new_race_rule(
    "successive_rejects", "synchronized successive rejects",
    synchronized = TRUE, parent = "gi_acq_elimination"
  )
}

#' @rdname race_baselines
#' @export
acq_successive_halving <- function() {
  new_race_rule(
    "successive_halving", "successive halving",
    synchronized = TRUE, parent = "gi_acq_elimination"
  )
}

#' @rdname race_baselines
#' @export
acq_ucb_e_lrf <- function(ensemble = 64, warmup = 0.05, eta = 5) {
  new_race_rule(
    "ucb_e_lrf", "the largest low-rank upper bound (UCB-E-LRF)",
    ensemble = check_count(ensemble, "ensemble", 2, 1000),
    warmup = check_number(warmup, "warmup", 0, 1),
    eta = check_number(eta, "eta", 0, 1000)
  )
}
