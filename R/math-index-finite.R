most_chain_states <- 3000
most_beta_items <- 2500

#' The Gittins index of a discrete prize
#'
#' The sure payoff at which you would be indifferent between taking it and
#' paying to see a prize that has finitely many values. At no cost it is the
#' best value that can occur.
#'
#' @inheritParams gi_index
#' @param values Numeric vector: what the prize can be.
#' @param probs Numeric vector: the probability of each value, summing to 1.
#' @return A numeric vector: the index at each `cost`, or `NA` where that is.
#' @seealso [box_discrete()]
#' @examples
#' gi_index_discrete(c(14, 0), c(0.5, 0.5), cost = 1)
#' gi_index_discrete(c(18, 0), c(0.2, 0.8), cost = 1)
#' @export
gi_index_discrete <- function(values, probs, cost, direction = "maximize") {
  sign <- direction_sign(direction)
  prize <- check_lottery(values, probs)
  cost <- check_numbers(cost, "cost", lower = 0, allow_na = TRUE)
  sign * discrete_index(sign * prize$values, prize$probs, cost)
}

discrete_index <- function(values, probs, cost) {
  best_first <- order(values, decreasing = TRUE)
  .Call(ffi_discrete_index, values[best_first], probs[best_first], cost)
}

# Room for probabilities that were printed to seven digits.
probability_slack <- 1e-6

# Without the values that cannot occur.
check_lottery <- function(values, probs) {
  values <- check_amounts(values, "values", lower = -Inf)
  probs <- check_numbers(probs, "probs", lower = 0)
  check_length(probs, length(values), "probs", "value", recycle = FALSE)
  if (abs(sum(probs) - 1) > probability_slack) {
    abort("input", c(
      "{.arg probs} must sum to 1, not {format_value(sum(probs))}.",
      i = "If they are weights, divide them by their sum."
    ))
  }
  list(values = values[probs > 0], probs = probs[probs > 0] / sum(probs))
}

#' Gittins indices of a Markov chain
#'
#' An option moves between states at random, and each move has a cost. Once it
#' reaches a terminal state it can be selected, for that state's reward. A
#' state's index is the sure payoff at which you would be indifferent between
#' taking it and playing on from that state, free to quit. There is no
#' discounting, and the chain may have cycles.
#'
#' The indices are exact but for rounding. Time grows with the cube of the
#' number of states, of which there may be 3,000.
#'
#' @param transition A square numeric matrix: row `i` holds the probabilities of
#'   moving from state `i` to each state. Terminal states' rows are ignored.
#' @param cost Numeric vector: the cost of leaving each state, in the units of
#'   `reward`. A single value is recycled, and terminal states' may be `NA`.
#' @param reward Numeric vector: each terminal state's reward, and `NA` for
#'   every other state. Where `transition` has row names, any names of `reward`
#'   and `cost` are matched to them.
#' @return A numeric vector, named by the rows of `transition`. A terminal
#'   state's index is its reward, and one that cannot reach any has `-Inf`.
#' @references Dumitriu, I., Tetali, P. and Winkler, P. (2003). On playing golf
#'   with two balls. *SIAM Journal on Discrete Mathematics*, 16, 604-615.
#' @seealso [box_chain()]
#' @examples
#' # A draft goes to review, which accepts it, rejects it or sends it back
#' moves <- rbind(
#'   draft = c(0, 1, 0, 0),
#'   review = c(0.5, 0, 0.2, 0.3),
#'   accepted = 0,
#'   rejected = 0
#' )
#' gi_chain_index(moves, cost = c(2, 1, 0, 0), reward = c(NA, NA, 30, 0))
#' @export
gi_chain_index <- function(transition, cost, reward) {
  chain <- check_chain(transition, cost, reward)
  stats::setNames(solve_chain(chain)$index, rownames(transition))
}

# A list of `index` and `lowest`: see src/core/chain.h.
solve_chain <- function(chain, lambda = 1, start = 1) {
  .Call(
    ffi_chain_index, chain$transition, lambda * chain$cost, chain$reward,
    as.integer(start)
  )
}

# `x` in the order of the states' `labels`, if both have names.
by_state <- function(x, labels, arg = "transition") {
  if (missing(x)) {
    abort_argument(x, arg, "a numeric vector")
  }
  if (is.null(labels) || is.null(names(x)) || identical(names(x), labels)) {
    return(x)
  }
  if (!setequal(names(x), labels) || anyDuplicated(names(x))) {
    abort("input", c(
      "The names of {.arg {arg}} must be the states, each once.",
      i = "The rows of {.arg transition} are {list_values(labels)}."
    ))
  }
  x[match(labels, names(x))]
}

check_chain <- function(transition, cost, reward) {
  if (missing(transition) || !is.matrix(transition) ||
    !is.numeric(transition)) {
    abort_argument(transition, "transition", "a square numeric matrix")
  }
  states <- nrow(transition)
  if (ncol(transition) != states) {
    abort("input", c(
      "{.arg transition} must be square, not {states} by {ncol(transition)}.",
      i = "Give every state a row and a column, terminal ones too."
    ))
  }
  check_limit(states, most_chain_states, "states in a chain")
  labels <- rownames(transition)
  columns <- stats::setNames(seq_len(states), colnames(transition))
  if (setequal(labels, names(columns))) {
    transition <- transition[, by_state(columns, labels), drop = FALSE]
  }
  reward <- by_state(reward, labels, "reward")
  cost <- by_state(cost, labels, "cost")
  reward <- check_numbers(reward, "reward", -1e150, 1e150, allow_na = TRUE)
  check_length(reward, states, "reward", "state", recycle = FALSE)
  terminal <- !is.na(reward)
  if (!any(terminal)) {
    abort("input", c(
      "{.arg reward} has no number, so the chain could never be selected.",
      i = "Give each terminal state its reward."
    ))
  }
  cost <- check_numbers(cost, "cost", lower = 0, allow_na = TRUE)
  cost <- replace(check_length(cost, states, "cost", "state"), terminal, 0)
  list(
    transition = check_moves(transition, terminal),
    cost = check_amounts(cost, "cost"), reward = reward
  )
}

check_moves <- function(transition, terminal) {
  transition[terminal, ] <- 0
  check_numbers(transition, "transition", lower = 0)
  total <- replace(rowSums(transition), terminal, 1)
  wrong <- which(abs(total - 1) > probability_slack)[1]
  if (!is.na(wrong)) {
    abort("input", c(
      "Row {wrong} of {.arg transition} must sum to 1, not
       {format_value(total[[wrong]])}.",
      i = "If that state is terminal, give it a {.arg reward}."
    ))
  }
  unname(transition / total)
}

#' Gittins indices for a test of right-or-wrong answers
#'
#' A model answers a fixed set of items, a batch at a time, and its chance of
#' being right has a Beta prior. Once it has answered them all it can be
#' selected, for the share that it got right. This is the model that [gi_race()]
#' approximates by a Gaussian walk.
#'
#' Tables of up to 6,000 rows are exact but for rounding. Larger ones merge
#' nearly equal indices on the way, which moves the results by up to about
#' `1e-4`, and take some seconds at 1,000 items.
#'
#' @param items A whole number up to 2,500: the size of the test.
#' @param batch A whole number: the items bought at a time. The last batch may
#'   be short.
#' @param alpha,beta Positive numbers: the prior's parameters.
#' @param cost A number: the cost of one item, in units of accuracy.
#' @return A data frame with a row for each state: `n` items answered,
#'   `successes` among them, and the `index`.
#' @examples
#' table <- gi_beta_table(20, batch = 5, alpha = 1, beta = 1, cost = 0.001)
#' table[table$n <= 5, ]
#' @export
gi_beta_table <- function(items, batch, alpha, beta, cost) {
  items <- check_count(items, "items")
  check_limit(
    items, most_beta_items, "items",
    "For more, gi_stage_table() gives the Gaussian approximation."
  )
  batch <- as.integer(min(check_count(batch, "batch"), items))
  items <- as.integer(items)
  alpha <- check_amounts(check_number(alpha, "alpha", 0, above = TRUE), "alpha")
  beta <- check_amounts(check_number(beta, "beta", 0, above = TRUE), "beta")
  cost <- check_amounts(check_number(cost, "cost", 0), "cost")
  answered <- unique(c(seq.int(0L, items, by = batch), items))
  n <- rep(answered, answered + 1L)
  successes <- sequence(answered + 1L) - 1L
  index <- if (cost > 0) {
    .Call(ffi_beta_table, items, batch, alpha, beta, cost)
  } else {
    (successes + items - n) / items
  }
  new_frame(list(n = n, successes = successes, index = index))
}
