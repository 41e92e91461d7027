#' Pandora's boxes: which option to look into next, and when to settle
#'
#' Each of several independent boxes holds an uncertain prize, and has a cost to
#' open, in one step or many. You keep one prize, from a box that you have
#' finished, or the `fallback`. Paying for the box with the top Gittins index,
#' until no index beats the best prize in hand, maximizes the expected prize
#' less `lambda` times the cost. No other policy does better.
#'
#' That holds for one trial at a time and no budget. A budget only rules out
#' trials that it cannot cover; to use one up, give a small `lambda`. A box has
#' at most one trial pending, and a failed trial is charged and leaves it as it
#' was. In [gi_best()] the fallback is the row whose `box` is `NA`.
#'
#' @param boxes A list of up to 100,000 boxes, with distinct names: see
#'   [box_kinds].
#' @inheritParams gi_race
#' @inheritParams gi_store
#' @param fallback A number, or `NULL`: a sure payoff that needs no box.
#' @param lambda A positive number: how much prize one unit of cost is worth.
#' @param budget A positive number, or `NULL`: a cap on the total cost.
#' @param acquisition An [acquisition] rule, or `NULL` for the top index.
#' @param preset String: `"default"` or `"paper"`, which are the same.
#' @param seed A whole number, or `NULL` to draw one. It settles ties.
#' @param max_failures A whole number or `Inf`: how many trials in a row may
#'   fail before it stops.
#' @return A handle that [gi_suggest()], [gi_observe()], [gi_run()] and the
#'   other verbs change in place. Its identifying column is `box`.
#' @references Weitzman, M. L. (1979). Optimal search for the best alternative.
#'   *Econometrica*, 47, 641-654.
#' @seealso [gi_expected_value()] and `simulate()` for what a policy earns, and
#'   `vignette("pandoras-box", package = "gittinsopt")`.
#' @examples
#' offers <- gi_boxes(
#'   list(
#'     safe = box_discrete(c(14, 0), c(0.5, 0.5), cost = 1),
#'     risky = box_discrete(c(18, 0), c(0.2, 0.8), cost = 1)
#'   ),
#'   fallback = 10
#' )
#' trial <- gi_suggest(offers)
#' trial
#' gi_observe(offers, trial, 18)
#' offers
#' @export
gi_boxes <- function(boxes, direction = "maximize", ..., fallback = NULL,
                     lambda = 1, budget = NULL, acquisition = NULL,
                     stopping = NULL, preset = "default", seed = NULL,
                     max_failures = 5, max_steps = Inf, store = NULL,
                     name = NULL, if_exists = "error") {
  check_no_dots(...)
  check_choice(preset, c("default", "paper"), "preset")
  problem <- list(
    boxes = check_boxes(boxes, "boxes"), sign = direction_sign(direction),
    columns = "box", warmup = 0,
    fallback = if (!is.null(fallback)) check_size(fallback, "fallback"),
    max_failures = check_count(max_failures, "max_failures", infinite = TRUE)
  )
  problem <- c(problem, check_rules(
    "boxes", budget, acquisition %||% acq_pbgi(), stopping %||% stop_gittins()
  ))
  terms <- new_terms(check_box_lambda(lambda), budget, NULL, max_steps)
  problem$seed <- check_seed(seed)
  class(problem) <- "boxes_problem"
  x <- new_handle(problem, terms, "gi_boxes")
  box_shelf(state_of(x))
  place_handle(x, store, name, if_exists)
}
