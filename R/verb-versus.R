#' Compare two arms of a race, item by item
#'
#' Estimates how far `a`'s mean over all the items lies above `b`'s, from their
#' differences on the items that both have. It uses neither the race's model nor
#' its prior. Arms that answer alike get a narrow interval, and it shrinks to a
#' point once both have every score. Groups and weights are allowed for.
#'
#' The usual interval is Student's, with one more disagreement than was seen, so
#' that a few equal scores do not look certain. It is for a pair and a moment
#' that were not chosen by these scores, and a race does choose them: it favours
#' a winner somewhat. With `anytime = TRUE` the interval is wider, and covers
#' the difference at every moment of the race at once. To vouch for a winner
#' against all its rivals, use [stop_confident()].
#'
#' An item that either arm has failed widens the interval by all that its score
#' could be, unless `failed` in [gi_race()] says what it counts as.
#'
#' @param race A race, from [gi_race()].
#' @param a,b The labels of two arms.
#' @param level A number between 0 and 1: the confidence of the interval.
#' @param anytime `TRUE` or `FALSE`: give a confidence sequence? It needs a race
#'   whose arms take the items in one order, as the default preset's do.
#' @return A data frame of one row:
#'   * `.difference`: `a`'s mean less `b`'s, or `NA` with no common item;
#'   * `.lower`, `.upper`: its interval;
#'   * `.p_better`: the probability that `a` is the better, in the race's
#'     direction, or `NA` with fewer than two common items. It is Student's,
#'     whatever `anytime` is, and leaves failed items out;
#'   * `.n`: how many items both have.
#' @examples
#' scores <- gi_simulate_scores(arms = 20, items = 300, seed = 1)
#' race <- gi_race(rownames(scores), 300, lambda = 1e-5, seed = 1)
#' gi_run(race, scores)
#' leaders <- gi_best(race, 2)$arm
#' gi_versus(race, leaders[1], leaders[2])
#' @export
gi_versus <- function(race, a, b, level = 0.95, anytime = FALSE) {
  check_class(race, "gi_race", "race", "a race, from gi_race()")
  check_level(level)
  state <- state_of(race, "race")
  belief <- race_belief(state)
  arms <- c(check_arm(a, belief, "a"), check_arm(b, belief, "b"))
  if (arms[1] == arms[2]) {
    abort("input", "{.arg a} and {.arg b} must be different arms.")
  }
  if (check_flag(anytime, "anytime") && !belief$one_order) {
    abort("input", c(
      "{.code anytime = TRUE} needs arms that take the items in one order.",
      i = "The default {.arg preset} does that, and so does any race with
           {.fn stop_confident}."
    ))
  }
  found <- compare_arms(state, belief, arms, level, anytime)
  unit <- belief$problem$sign * diff(belief$problem$range)
  ends <- sort(unit * found$ends)
  new_frame(list(
    .difference = unit * found$difference, .lower = ends[1], .upper = ends[2],
    .p_better = found$chance, .n = found$count
  ))
}

check_arm <- function(label, belief, arg) {
  if (missing(label) || !is_label_vector(label) || length(label) != 1) {
    abort_argument(label, arg, "the label of one arm")
  }
  match_labels(label, belief$roster$arms, "arm", arg)
}
