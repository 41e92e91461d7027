#' Rules for spending a budget when no lambda is given
#'
#' The Gittins index needs a price for cost. A high one favours cheap, safe
#' tries; a low one favours bold ones. With only a budget, these rules choose
#' it.
#'
#' * `pace_remaining()`, the default, takes the lambda at which the top index
#'   beats the best value by a set amount: a thousandth of the outcomes'
#'   standard deviation for each average try that the budget still covers,
#'   beyond the last five, up to a tenth. So the search looks for large gains
#'   while much is left, and polishes at the end. It has no units to tune.
#' * `pace_decay()` is the published rule, PBGI-D. It divides lambda whenever
#'   the index of the last point chosen is below the best value seen since.
#'
#' @param start A positive number: the first lambda, in outcome units per unit
#'   of cost.
#' @param divisor A number above 1.
#' @return An object for the `pacing` argument of [gi_study()].
#' @examples
#' gi_optimize(
#'   function(p) p$x^2, gi_space(x = gi_real(-5, 5)), "minimize",
#'   budget = 10, pacing = pace_decay()
#' )
#' @name pacing
NULL

#' @rdname pacing
#' @export
pace_remaining <- function() {
  new_rule("pace", "remaining", "by how much of the budget is left")
}

#' @rdname pacing
#' @export
pace_decay <- function(start = 0.1, divisor = 2) {
  new_rule(
    "pace", "decay", "by decay (PBGI-D)",
    start = check_number(start, "start", 0, above = TRUE),
    divisor = check_number(divisor, "divisor", 1, above = TRUE)
  )
}

# Returns a list of `log_lambda`, standardized, and optionally the exact
# `lambda` and a `lead`: the point of the top index there. The lambda and index
# of the last suggestion are in `view$state$memo$pace`.
pace_lambda <- function(rule, view, pool) {
  UseMethod("pace_lambda")
}

#' @export
pace_lambda.gi_pace_remaining <- function(rule, view, pool) {
  tries <- view$left / view$typical_cost
  aim <- clamp(1e-3 * (if (is.na(tries)) 0 else tries - 5), 1e-8, 0.1)
  # The top index equals g at the best ratio of improvement over g to cost.
  view$target <- view$target + quantize(aim)
  lead <- search_points(view, acq_eipc(), pool)
  list(
    log_lambda = max(lead$score, -600), lead = if (lead$score > -600) lead
  )
}

#' @export
pace_lambda.gi_pace_decay <- function(rule, view, pool) {
  state <- view$state
  last <- state$memo$pace
  lambda <- last$lambda %||% rule$start
  overtaken <- !is.null(last) && state$memo$revision < state$revision &&
    isTRUE(state$problem$sign * (last$index - view$best) < 0)
  if (overtaken) {
    lambda <- max(lambda / rule$divisor, 1e-300)
  }
  list(log_lambda = standard_log_lambda(view, lambda), lambda = lambda)
}
