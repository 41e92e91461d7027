#' Rules for choosing what to try next
#'
#' * `acq_pbgi()`, the default, picks the largest Pandora's box Gittins index,
#'   [gi_index()], of the posterior at a point and `lambda` times its cost.
#' * `acq_eipc()` picks the largest expected improvement per unit of cost. It
#'   works in logarithms, so it still ranks points where that underflows.
#' * `acq_ei()` picks the largest expected improvement, whatever the cost.
#' * `acq_lcb()` picks the best confidence bound: the mean, moved `sqrt(beta)`
#'   standard deviations in the hopeful direction. It ignores cost.
#' * [acq_thompson()] picks the best point of one random function from the
#'   posterior, and [acq_random()] any open point. They ignore cost too.
#' * `acq_custom()` picks the largest of your own scores.
#'
#' Each serves every kind of problem, though a race with `top`, `within` or
#' `exact` takes only `acq_pbgi()` and `acq_custom()`. A run, an arm or a box is
#' scored by its final value and the cost of finishing it. The stop, `.worth`
#' and `.index` come from the Gittins index whichever rule chooses.
#'
#' @param cooling Logical: raise the cost to a power that falls from 1 to 0 as
#'   the budget left after the initial design is spent? It needs a `budget`.
#' @param beta A number, or `NULL` for `0.4 log(d t^2 pi^2 / 0.6)` at step `t`
#'   with `d` inputs, arms or boxes.
#' @param fn A function of two arguments that returns one score for each row of
#'   the first; the highest wins, in either direction. The first is a data frame
#'   of points: the identifying columns, `.mean`, `.sd`, `.cost` and `.index`.
#'   The second is a list of `best`, `lambda`, `step` and `direction`. On a
#'   continuous space your scores are searched without gradients.
#' @return An object for the `acquisition` argument of any problem.
#' @references Xie, Q., Astudillo, R., Frazier, P., Scully, Z. and Terenin, A.
#'   (2024). Cost-aware Bayesian optimization via the Pandora's box Gittins
#'   index. \doi{10.48550/arXiv.2406.20062}
#' @examples
#' space <- gi_space(x = gi_real(-5, 5))
#' optimistic <- acq_custom(function(points, status) {
#'   2 * points$.sd - points$.mean
#' })
#' gi_optimize(
#'   function(p) p$x^2, space, "minimize",
#'   budget = 8, acquisition = optimistic
#' )
#' @name acquisition
NULL

#' @rdname acquisition
#' @export
acq_pbgi <- function() {
  new_rule("acq", "pbgi", "the largest Gittins index (PBGI)")
}

#' @rdname acquisition
#' @export
acq_eipc <- function(cooling = FALSE) {
  if (check_flag(cooling, "cooling")) {
    return(new_rule("acq", "cooled_eipc", "by EIPC, with cost cooling"))
  }
  new_rule("acq", "eipc", "the largest expected improvement per cost (EIPC)")
}

#' @rdname acquisition
#' @export
acq_lcb <- function(beta = NULL) {
  if (!is.null(beta)) {
    beta <- check_number(beta, "beta", 0)
  }
  new_rule("acq", "lcb", "the best confidence bound", beta = beta)
}

#' @rdname acquisition
#' @export
acq_ei <- function() {
  new_rule("acq", "ei", "the largest expected improvement (EI)")
}

#' @rdname acquisition
#' @export
acq_custom <- function(fn) {
  fn <- check_function(fn, "fn")
  new_rule("acq", "custom", "your own scores", fn = fn)
}
