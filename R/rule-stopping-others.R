#' Other rules for when to stop
#'
#' The usual rules, to compare or [combine][stop_any()] with [stop_gittins()].
#' Each works with any [acquisition] rule. None weighs a gain against `lambda`.
#'
#' * `stop_ei()`: the best expected improvement is at most `threshold`.
#' * `stop_eipc_median()` (LogEIPC-med): the best expected improvement per unit
#'   of cost is at most `share` of its median over the `first` steps.
#' * `stop_regret_gap()` (SRGap-med; Ishibashi et al. 2023): likewise for a
#'   bound on how much the last result changed the expected simple regret.
#' * `stop_ucb_lcb()` (Makarova et al. 2022): the best upper confidence bound
#'   anywhere is within `threshold` of the best lower bound among the points
#'   tried, under a model refitted to the best results.
#' * `stop_gss()`: over the last `window` results, the best value has gained at
#'   most `share` of the interquartile range of all results.
#' * `stop_convergence()`: the last `window` results brought no new best.
#' * `stop_prb()` (Wilson 2024): with probability `level`, the recommendation is
#'   within `epsilon` of the optimum. Batches of posterior draws are made until
#'   a 95% Clopper-Pearson test settles that, or 1,000 have been drawn. The
#'   optimum of a draw is taken over at most 2,000 promising points.
#'
#' The two median rules cannot fire during the steps that define their median.
#' `stop_regret_gap()` is only for a study with its Gaussian process.
#' `stop_gss()` and `stop_convergence()` count finished runs or boxes, and are
#' not for races. The others serve every problem, but for a race with `top`,
#' `within` or `exact`.
#'
#' @inheritParams stop_gittins
#' @param threshold,epsilon Numbers, in the outcome's units. For
#'   `stop_ucb_lcb()`, the standard error of one result is a natural choice.
#' @param share A number from 0 to 1.
#' @param first,window Whole numbers of steps.
#' @param best_share A number from 0 to 1: the share of results that the model
#'   keeps, though never fewer than 20.
#' @param level A number from 0.5 to 1.
#' @param every A whole number: check only on every such step, to save time.
#' @param smooth A whole number: compare the mean of the signal's last `smooth`
#'   values, and do not fire before there are that many.
#' @param ... Must be empty.
#' @return An object for the `stopping` argument, and for [gi_stopping_times()].
#' @examples
#' gi_optimize(
#'   function(p) p$x^2, gi_space(x = gi_real(-5, 5)), "minimize",
#'   budget = 50, stopping = stop_any(stop_ei(1e-3), stop_convergence())
#' )
#' @name other_stopping
NULL

new_signal_rule <- function(name, label, warmup, smooth, ...) {
  rule <- new_rule(
    "stop", name, label,
    warmup = check_warmup(warmup), smooth = check_count(smooth, "smooth"), ...
  )
  class(rule) <- append(class(rule), "gi_stop_signal", 1)
  rule
}

#' @rdname other_stopping
#' @export
stop_ei <- function(threshold, ..., warmup = NULL, smooth = 1) {
  check_no_dots(...)
  new_signal_rule(
    "ei", "when the expected improvement is small", warmup, smooth,
    threshold = check_number(threshold, "threshold", 0)
  )
}

#' @rdname other_stopping
#' @export
stop_eipc_median <- function(share = 0.01, first = 20, ..., warmup = NULL,
                             smooth = 1) {
  check_no_dots(...)
  new_signal_rule(
    "eipc_median", "when improvement per cost has fallen far", warmup, smooth,
    share = check_number(share, "share", 0, 1),
    first = check_count(first, "first")
  )
}

#' @rdname other_stopping
#' @export
stop_regret_gap <- function(share = 0.01, first = 20, ..., warmup = NULL,
                            smooth = 1) {
  check_no_dots(...)
  new_signal_rule(
    "regret_gap", "when results barely move the regret", warmup, smooth,
    share = check_number(share, "share", 0, 1),
    first = check_count(first, "first")
  )
}

#' @rdname other_stopping
#' @export
stop_ucb_lcb <- function(threshold, best_share = 0.5, ..., warmup = NULL,
                         smooth = 1) {
  check_no_dots(...)
  new_signal_rule(
    "ucb_lcb", "when the confidence bounds have closed", warmup, smooth,
    threshold = check_number(threshold, "threshold", 0),
    best_share = check_number(best_share, "best_share", 0, 1)
  )
}

#' @rdname other_stopping
#' @export
stop_gss <- function(window = 5, share = 0.1, ..., warmup = NULL) {
  check_no_dots(...)
  new_rule(
    "stop", "gss", "when the best value gains little",
    window = check_count(window, "window", lower = 2),
    share = check_number(share, "share", 0, 1), warmup = check_warmup(warmup)
  )
}

#' @rdname other_stopping
#' @export
stop_convergence <- function(window = 5, ..., warmup = NULL) {
  check_no_dots(...)
  new_rule(
    "stop", "convergence", "when the best value stands still",
    window = check_count(window, "window"), warmup = check_warmup(warmup)
  )
}

#' @rdname other_stopping
#' @export
stop_prb <- function(epsilon, level = 0.95, every = 1, ..., warmup = NULL) {
  check_no_dots(...)
  new_rule(
    "stop", "prb", "when the best point is probably near enough the optimum",
    epsilon = check_number(epsilon, "epsilon", 0),
    level = check_number(level, "level", 0.5, 1),
    every = check_count(every, "every"), warmup = check_warmup(warmup)
  )
}
