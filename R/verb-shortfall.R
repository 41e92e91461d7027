#' What may have been left on the table
#'
#' By how much might the best option beat the recommended one? A stop says that
#' looking further would not pay, and this says what is given up by not looking.
#' It takes no account of cost or budget.
#'
#' The figures come from 400 draws of all the options under the model, so they
#' are as good as that is; `vignette("stopping")` measures them on real tables.
#' A study draws its 1,000 most promising points jointly, and curves their 300
#' most promising runs, paused or new. Curves do not know that a loss cannot be
#' negative, so after few runs the gap can exceed the best loss. A race's gap
#' is that to the first arm of [gi_best()]. The same state gives the same
#' figures.
#'
#' @param x A study, race, curves or boxes, such as [gi_study()] makes.
#' @param level A number between 0 and 1: the chance that the gap is at most
#'   `.upper`.
#' @return A data frame of one row: the `.expected` gap and its `.upper` bound,
#'   in the outcome's units and never negative. Both are 0 once nothing is in
#'   doubt, and `NA` until there is a final recommendation and a model.
#' @examples
#' space <- gi_space(a = gi_real(0, 1), b = gi_real(0, 1))
#' wave <- function(p) sin(9 * p$a) * cos(7 * p$b) + p$a
#' study <- gi_study(space, "maximize", lambda = 0.05, seed = 1)
#' gi_shortfall(gi_run(study, wave))
#' @export
gi_shortfall <- function(x, level = 0.9) {
  state <- state_of(x)
  check_level(level)
  check_has_functions(state)
  new_frame(shortfall_at(state, level))
}

shortfall_at <- function(state, level) {
  draws <- shortfall_draws(state)
  upper <- stats::quantile(draws, level, na.rm = TRUE, names = FALSE, type = 1)
  list(.expected = mean(draws), .upper = upper)
}

# A `gap` at its `level`, for the verdict, the report and the dashboard.
shortfall_words <- function(gap, level, show = format_number) {
  if (gap$.expected == 0) {
    return("No other option is expected to beat the recommended one.")
  }
  paste0(
    "The best option is expected to beat the recommended one by ",
    show(gap$.expected, 2), ". With ", show(100 * level, 6), "% probability ",
    if (gap$.upper > 0) {
      paste0("the gap is at most ", show(gap$.upper, 2), ".")
    } else {
      "there is no gap."
    }
  )
}

# For the verdict of a search that has ended.
describe_shortfall <- function(state) {
  gap <- if (length(state$lacking) == 0) shortfall_at(state, verdict_level)
  if (isTRUE(gap$.expected > 0)) {
    sub("^T", "Left on the table: t", shortfall_words(gap, verdict_level))
  }
}
