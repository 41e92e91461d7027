# The terms of a problem are what gi_update() can change.

check_lambda <- function(lambda) {
  if (!is.null(lambda)) {
    check_number(
      lambda, "lambda", 0,
      above = TRUE,
      hint = "It is how much of the outcome one unit of cost is worth to you."
    )
  }
}

check_budget <- function(budget) {
  check_number(budget %||% Inf, "budget", 0, above = TRUE, infinite = TRUE)
}

check_max_steps <- function(max_steps) {
  check_count(max_steps, "max_steps", lower = 0, infinite = TRUE)
}

# `cost` has been through check_cost().
new_terms <- function(lambda, budget, cost, max_steps) {
  terms <- list(
    lambda = check_lambda(lambda),
    budget = check_budget(budget),
    cost = cost,
    max_steps = check_max_steps(max_steps)
  )
  check_has_end(terms)
  terms
}

check_has_end <- function(terms) {
  if (is.null(terms$lambda) && is.infinite(terms$budget)) {
    abort("input", c(
      "Give {.arg lambda}, a finite {.arg budget}, or both.",
      i = "{.arg lambda} is how much of the outcome one unit of cost is worth
           to you: the search stops when no try is expected to repay its cost.",
      i = "{.arg budget} caps the total cost, which by default is 1 a
           measurement: the search stops when it is used up."
    ))
  }
}
