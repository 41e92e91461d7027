most_games <- 1e7

#' What a policy earns on Pandora's boxes
#'
#' Both functions start from where the boxes now stand, with pending trials not
#' yet run, and change nothing. They count the final prize, less `lambda` times
#' the cost from here on (plus it, when minimizing).
#'
#' `gi_expected_value()` is the expectation under the index policy with no
#' budget, which no policy can beat. It needs no simulation: it is the expected
#' maximum, over the boxes and the fallback, of the smallest index that each box
#' will have. It is good to about nine digits.
#'
#' `simulate()` plays games under any rule, within the budget, `max_steps` and
#' the stop. With one `seed`, every rule meets the same prizes, so differences
#' between rules are precise.
#'
#' @param x,object Boxes, from [gi_boxes()].
#' @param nsim A whole number up to ten million: how many games to play.
#' @param seed A whole number, or `NULL` to draw one.
#' @param ... Must be empty.
#' @param acquisition A rule as in [gi_boxes()], or `NULL` for the boxes' own.
#' @return `gi_expected_value()` returns a number. `simulate()` returns a data
#'   frame with a row for each game: the `box` selected (`NA` for the fallback),
#'   its `prize`, the `trials` run, the cost `spent`, and the `net` result. A
#'   game that ends with nothing to select has the worst prize, an infinite one.
#' @examples
#' offers <- gi_boxes(
#'   list(
#'     safe = box_discrete(c(14, 0), c(0.5, 0.5), cost = 1),
#'     risky = box_discrete(c(18, 0), c(0.2, 0.8), cost = 1)
#'   ),
#'   fallback = 10
#' )
#' gi_expected_value(offers)
#' mean(simulate(offers, 1e4, seed = 1)$net)
#' mean(simulate(offers, 1e4, seed = 1, acquisition = acq_eipc())$net)
#' @export
gi_expected_value <- function(x) {
  state <- state_of(check_class(x, "gi_boxes", "x", "boxes, from gi_boxes()"))
  shelf <- box_shelf(state)
  board <- live_board(state)
  held <- max(board$prize, shelf$fallback)
  laws <- lapply(which(board$index > held), function(k) {
    box_floor(shelf$boxes[[k]], list(at = board$at[k], mean = board$mean[k]))
  })
  state$problem$sign * expected_maximum(laws, held)
}

#' @rdname gi_expected_value
#' @importFrom stats simulate
#' @export
simulate.gi_boxes <- function(object, nsim = 1, seed = NULL, ...,
                              acquisition = NULL) {
  check_no_dots(...)
  state <- state_of(object, "object")
  problem <- state$problem
  check_limit(check_count(nsim, "nsim"), most_games, "games")
  rule <- acquisition %||% problem$acquisition
  check_rule(rule, "acq", "acquisition", "boxes")
  simple <- paste0("gi_stop_", c("gittins", "recommended", "never"))
  if (!inherits(problem$stopping, simple)) {
    abort("input", c(
      "Games can be simulated only under {.fn stop_gittins} without smoothing,
       or {.fn stop_never}, and not under {.fn stop_custom} or other rules.",
      i = "Play them with {.fn gi_run}, each on a {.fn gi_copy} of the boxes."
    ))
  }
  seed <- check_seed(seed)
  shelf <- box_shelf(state)
  lots <- chunks(nsim, max(2e5 %/% length(shelf$boxes), 1))
  games <- stack_columns(lapply(lots, function(lot) {
    play_games(state, rule, length(lot), c(seed, 5, lot[1]))
  }))
  new_frame(list(
    box = shelf$names[games$box], prize = problem$sign * games$prize,
    trials = games$trials, spent = games$spent,
    net = problem$sign * (games$prize - state$terms$lambda * games$spent)
  ))
}
