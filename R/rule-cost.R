#' Learn costs from the results
#'
#' Pass `cost = cost_learned()` when you know what a try cost only afterwards,
#' as with run times. Report each cost to [gi_observe()]; [gi_run()] times your
#' function, in seconds, unless it returns a cost.
#'
#' A study fits a second Gaussian process to the logarithm of the costs, failed
#' and imported trials included, and uses the expected cost in the index, the
#' stop and the budget. Spending can therefore pass a budget by as much as the
#' last tries exceed their forecasts.
#'
#' A race uses the mean cost of each arm's scores so far: see [gi_race()].
#'
#' @param guess A positive number, or `NULL`: what to expect, and to reserve
#'   from the budget, until a cost has been reported.
#' @return An object for the `cost` argument of [gi_study()] or [gi_race()].
#' @examples
#' space <- gi_space(size = gi_integer(1, 40))
#' study <- gi_study(space, "minimize", cost = cost_learned(), lambda = 0.01)
#' trial <- gi_suggest(study)
#' gi_observe(study, trial, 0.31, cost = 12.5)
#' @export
cost_learned <- function(guess = NULL) {
  if (!is.null(guess)) {
    guess <- check_number(guess, "guess", 0, above = TRUE)
  }
  structure(list(guess = guess), class = "gi_cost_learned")
}

#' @export
print.gi_cost_learned <- function(x, ...) {
  cat("<cost: learned from the results>\n")
  invisible(x)
}

is_learned <- function(cost) {
  !is.numeric(cost) && inherits(cost, "gi_cost_learned")
}

# A cost function that gi_open() was not given is read as if it were learned.
learns_costs <- function(state) {
  is_learned(state$terms$cost) && !"cost" %in% state$lacking
}

# Gives a function, cost_learned(), one number, or one number for each of
# `labels`, which name the options (each a `noun`) where there is a list of
# them.
check_cost <- function(cost, labels = NULL, noun = "candidate") {
  if (is.function(cost) || is_learned(cost)) {
    return(cost)
  }
  if (!is.numeric(cost) || (is.null(labels) && length(cost) != 1)) {
    per <- if (!is.null(labels)) paste0(" one for each ", noun, ",")
    abort_argument(
      cost, "cost", paste0("a number,", per, " a function or cost_learned()")
    )
  }
  values <- check_numbers(cost, "cost", lower = 0)
  if (length(values) == 1 && (is.null(names(cost)) || is.null(labels))) {
    return(values)
  }
  if (is.null(names(cost))) {
    return(check_length(values, length(labels), "cost", noun))
  }
  values[match_names(names(cost), labels, "cost", noun)]
}

call_cost_function <- function(fn, columns) {
  rows <- new_frame(columns)
  if (nrow(rows) == 0) {
    return(double())
  }
  cost <- call_user("cost", fn(rows))
  check_one_per_row(cost, is.numeric, nrow(rows), "cost", "number")
  bad <- which(!is.finite(cost) | cost < 0)[1]
  if (!is.na(bad)) {
    abort("callback", c(
      "The {.arg cost} function returned {cost[bad]} for
       {describe_row(rows, bad)}.",
      i = "Costs must be finite, and not negative."
    ))
  }
  as.double(cost)
}
