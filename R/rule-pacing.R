#' Rules for spending a budget when no lambda is given
#'
#' The Gittins index needs a price for cost. A high one favours cheap, safe
#' tries; a low one favours bold ones. With only a budget, these rules choose
#' it.
#'
#' * `pace_remaining()`, the default for studies and curves, takes the lambda at
#'   which the top index beats the best value by an amount that shrinks with the
#'   budget left. So the search looks for large gains while much is left, and
#'   polishes at the end. It has no units to tune, and is not for races.
#' * `pace_decay()` is the published rule, PBGI-D. It divides lambda whenever
#'   the index of the last point chosen is below the best value seen since.
#'
#' @param start A positive number: the first lambda, in outcome units per unit
#'   of cost.
#' @param divisor A number above 1.
#' @return An object for the `pacing` argument of a study, curves or a race.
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
