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
#' @return An object for the `cost` argument of a study, curves or a race.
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

#' Charge for changing the set-up
#'
#' Use `cost_setup()` when changing the solvent or reheating the oven costs more
#' than another run as things stand. A try costs `cost`, plus
#' `change[["ligand"]]` whenever `ligand` differs from the suggestion before,
#' and likewise for each input named in `change`.
#'
#' The study weighs a change against all the tries that would follow it, so it
#' stays while that pays best, and stops only when no visit to another set-up
#' would repay its change. A batch comes in an order that saves changes, so run
#' its rows from the top. `vignette("methods")` has the rule.
#'
#' The initial design makes few changes, but at least one of each input, however
#' dear, unless that would take it past half the `budget`. To avoid it, give
#' your own `initial` points.
#'
#' @section What is charged:
#' * The first suggestion pays no change. Pending and failed trials count as the
#'   suggestion before; cancelled and imported ones do not.
#' * A real input stays only at exactly the same value.
#' * An input that does not apply (see `when` in [gi_real()]) costs nothing, and
#'   costs a change when it next applies.
#' * A row is charged its `.expected_cost`, even if the one before it is later
#'   cancelled or run differently. Results recorded `as_run` are charged for the
#'   changes that they made. A cost that you report replaces the whole charge.
#' * With [cost_learned()], report each cost with its change included. The study
#'   learns from what is left once `change` is taken off.
#'
#' `lambda = "auto"` goes by a try without its changes. [predict.gi_study()]
#' gives the cost of trying each point next. A new `cost` in [gi_update()]
#' replaces the changes too. Races and curves do not take set-up costs.
#'
#' @param cost What a try costs when nothing changes, as in [gi_study()]: a
#'   number, a numeric vector over the candidates, a function, or
#'   [cost_learned()] with a `guess`. A function must depend on its point alone,
#'   as its answers are cached.
#' @param change A named numeric vector, or a named list of numbers: what it
#'   costs to change each of these inputs, in the unit of `cost`.
#' @return An object for the `cost` argument of [gi_study()] or [gi_update()].
#' @examples
#' space <- gi_space(oven = gi_real(150, 250), minutes = gi_real(10, 60))
#' reheating <- cost_setup(1, change = c(oven = 8))
#' study <- gi_study(space, "maximize", cost = reheating, budget = 40, seed = 1)
#' plate <- gi_suggest(study, n = 6)
#' plate[c("oven", "minutes", ".expected_cost")]
#' @export
cost_setup <- function(cost = 1, change) {
  if (!is.numeric(cost) && !is.function(cost) && !is_learned(cost)) {
    abort_argument(cost, "cost", "numbers, a function or cost_learned()")
  }
  if (is.numeric(cost)) {
    check_numbers(cost, "cost", lower = 0)
  }
  if (is_learned(cost) && is.null(cost$guess)) {
    abort("input", c(
      "{.fn cost_learned} needs a {.arg guess} inside {.fn cost_setup}.",
      i = "The initial design weighs each change against the cost of a try."
    ))
  }
  structure(
    list(cost = cost, change = check_change(change)),
    class = "gi_cost_setup"
  )
}

check_change <- function(change) {
  named <- !missing(change) && length(change) > 0 && rlang::is_named(change)
  if (!named || !all(vapply(change, is_number, NA))) {
    abort_argument(
      change, "change", "a number for each of some inputs, by name",
      "For example: change = c(solvent = 8)."
    )
  }
  check_distinct(names(change), "names(change)")
  prices <- check_numbers(unlist(change, use.names = FALSE), "change", 0)
  stats::setNames(prices, names(change))
}

#' @export
print.gi_cost_setup <- function(x, ...) {
  cat("<cost: a try's own, plus ", list_changes(x$change), ">\n", sep = "")
  invisible(x)
}

list_changes <- function(change) {
  prices <- vapply(change, format_number, "")
  paste(prices, "for a change of", names(change), collapse = " and ")
}

is_setup <- function(cost) {
  inherits(cost, "gi_cost_setup")
}

# What a try costs, changes aside.
own_cost <- function(cost) {
  if (is_setup(cost)) cost$cost else cost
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
  if (is_setup(cost)) {
    abort("input", c(
      "{.fn cost_setup} is only for {.fn gi_study}.",
      i = "Give a {.arg cost} that does not depend on what was tried before."
    ))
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
