# What an arm's items cost.

set_declared_prices <- function(state, belief) {
  cost <- state$terms$cost
  arms <- belief$roster$arms
  belief$priced <- !belief$learned
  price <- if (is.function(cost)) {
    mean_cell_costs(cost, arms, belief$problem$items)
  } else {
    list(mean = rep_len(if (belief$learned) 0 else cost, length(arms)))
  }
  belief$price <- as.double(price$mean)
  belief$usual_price <- mean(price$mean)
  belief$dearest <- max(price$mean)
  belief$least_cost <- price$least
}

mean_cell_costs <- function(fn, arms, items) {
  blocks <- chunks(length(arms), max(1e6 %/% length(items), 1))
  stack_columns(lapply(blocks, function(block) {
    cost <- matrix(ncol = length(block), call_cost_function(fn, list(
      arm = rep(arms[block], each = length(items)),
      item = rep(items, length(block))
    )))
    list(mean = colMeans(cost), least = apply(cost, 2, min))
  }))
}

# Returns the arms whose price changed. Until any cost is known they count as
# free, so that the race goes on.
learn_prices <- function(state, belief) {
  price <- belief$paid
  unknown <- is.na(price)
  guess <- if (all(unknown)) {
    state$terms$cost$guess
  } else {
    usual <- log2(sum(price[!unknown]) / sum(!unknown))
    2^(round(price_guess_steps * usual) / price_guess_steps)
  }
  belief$priced <- !is.null(guess)
  price[unknown] <- belief$usual_price <- guess %||% 0
  changed <- which(price != belief$price)
  belief$price <- price
  belief$dearest <- max(price)
  changed
}

cell_costs <- function(state, belief, arm, item) {
  cost <- state$terms$cost
  if (is.function(cost)) {
    ids <- list(arm = arm, item = item)
    call_cost_function(cost, problem_present(state, ids))
  } else if (belief$priced) {
    belief$price[arm]
  } else {
    rep(NA_real_, length(arm))
  }
}

#' @export
problem_cost.race_problem <- function(state, ids) {
  cell_costs(state, race_belief(state), ids$arm, ids$item)
}

race_saving <- function(state) {
  belief <- race_belief(state)
  rest <- belief$price * (belief$end - belief$count)
  if (is.function(state$terms$cost)) {
    rest <- belief$price * belief$items - scored_cell_costs(state, belief)
  }
  full <- state$spent + if (belief$priced) sum(rest) else NA
  list(
    scored = belief$scores, cells = length(rest) * as.double(belief$items),
    spent = state$spent, full_cost = full,
    saved = if (isTRUE(full > 0)) 1 - state$spent / full else NA_real_
  )
}

scored_cell_costs <- function(state, belief) {
  ids <- trial_ids(state, trials_in(state, "done"))
  cost <- cell_costs(state, belief, ids$arm, ids$item)
  sum_by(cost, ids$arm, length(belief$price))
}
