#' The standing of every arm in a race
#'
#' Estimates, intervals and chances are those of the race's model: see
#' [gi_race()]. A race spends little on arms that cannot win, so their estimates
#' lean on the prior and their order is rough. The winner's estimate is shrunk
#' toward the field too, which allows for its having been picked for a high
#' score. The default preset's chances come from up to 4,000 draws, so they are
#' good to about 0.01. For a claim that does not rest on the model, see
#' [stop_confident()] and [gi_versus()].
#'
#' By default an interval is skewed away from the ends of the range. With
#' `preset = "paper"` it is symmetric, and assumes the most noise that scores
#' can have, so it is too wide for scores that vary less.
#'
#' @param race A race, from [gi_race()].
#' @param level A number between 0 and 1: the probability of each interval.
#' @param by `NULL`, or `"group"` for a leaderboard of each group of items. Each
#'   is fitted to that group's scores, with an arm's form elsewhere as a
#'   feature.
#' @return A data frame with a row for each arm, in the order of [gi_best()],
#'   then the arms without a score, then those that are out:
#'   * `group`, if that was asked for, and `arm`;
#'   * `.value`, `.se`: the posterior mean and standard deviation of its mean
#'     score;
#'   * `.lower`, `.upper`: a central interval, within the range of the scores;
#'   * `.p_best`: the probability that it is the best of the arms still in;
#'   * `.n`: how many scores it has;
#'   * `.spent`: what it has been charged;
#'   * `.state`: `"open"`, `"finished"`, `"retired"` or `"excluded"`.
#' @examples
#' scores <- gi_simulate_scores(arms = 20, items = 300, seed = 1)
#' race <- gi_race(rownames(scores), 300, budget = 900, seed = 1)
#' head(gi_leaderboard(gi_run(race, scores)))
#' @export
gi_leaderboard <- function(race, level = 0.9, by = NULL) {
  check_class(race, "gi_race", "race", "a race, from gi_race()")
  check_level(level)
  state <- state_of(race, "race")
  if (!is.null(by)) {
    check_choice(by, "group", "by")
  }
  board <- (if (is.null(by)) arm_board else group_boards)(state, level)
  warn_of_telling_failures(race_belief(state))
  new_frame(board)
}

arm_board <- function(state, level) {
  belief <- race_belief(state)
  take_rows(c(
    list(arm = belief$roster$arms), arm_summaries(belief, level),
    list(.spent = arm_spends(state, belief), .state = arm_states(belief))
  ), race_standings(belief))
}

arm_summaries <- function(belief, level) {
  range <- belief$problem$range
  sign <- belief$problem$sign
  ends <- arm_intervals(belief$model, belief$mean, belief$sd, level)
  list(
    .value = sign * belief$mean, .se = belief$sd,
    .lower = pmax(pmin(sign * ends$lower, sign * ends$upper), range[1]),
    .upper = pmin(pmax(sign * ends$lower, sign * ends$upper), range[2]),
    .p_best = chances_of_best(belief), .n = as.integer(belief$count)
  )
}

# Chances come from draws, so a 0 or a 1 is exact only if no doubt is left.
# Until then, those of a `board` are kept from reading as 0% or 100%.
for_percentages <- function(board) {
  is_in <- board$.state %in% c("open", "finished")
  if (sum(is_in) > 1 && any(board$.se[is_in] > 0)) {
    board$.p_best[is_in] <- clamp(board$.p_best[is_in], 1e-3, 1 - 1e-3)
  }
  board
}

# On the `items` that are TRUE, or on all.
arm_spends <- function(state, belief, items = NULL) {
  ledger <- state$ledger
  vapply(belief$trials, function(trial) {
    if (!is.null(items)) {
      trial <- trial[items[state$ids[["2"]][trial]]]
    }
    sum(ledger$cost[trial[!is.na(ledger$finished[trial])]])
  }, 0)
}

group_boards <- function(state, level) {
  belief <- race_belief(state)
  groups <- belief$problem$item_groups
  if (is.null(groups)) {
    abort("input", c(
      "{.arg by} is {.val group}, but this race's items have no groups.",
      i = "Give {.arg items} in {.fn gi_race} as a data frame of {.field item}
           and {.field group}."
    ))
  }
  labels <- unique(groups)
  check_limit(
    length(labels) * as.double(length(belief$count)), most_board_rows,
    "rows in a leaderboard by group"
  )
  cells <- scored_cells(state, belief)
  stack_columns(lapply(labels, function(label) {
    part <- group_belief(belief, cells, groups == label)
    states <- arm_states(part)
    take_rows(c(
      list(group = rep(label, length(states)), arm = belief$roster$arms),
      arm_summaries(part, level),
      list(.spent = arm_spends(state, belief, groups == label), .state = states)
    ), order(!part$alive, part$count == 0, -part$mean, part$tie_place))
  }))
}

#' Describe a race in words
#'
#' As [summary.gi_problem()], with the saving against scoring everything, and
#' how sure the recommendation is.
#'
#' @param object A race, from [gi_race()].
#' @param ... Ignored.
#' @return A list with a print method. Beside the usual parts it has `saving`, a
#'   data frame of one row: the cells `scored`, all `cells`, the cost `spent`,
#'   the `full_cost` (that, and the other cells at their present prices), and
#'   the share `saved`. Its `claim` is one row too: the model's `chance` that
#'   the goal is met to within a `tolerance`, and the `confidence` of that,
#'   which is `NA` without [stop_confident()].
#' @examples
#' scores <- gi_simulate_scores(arms = 20, items = 300, seed = 1)
#' race <- gi_run(gi_race(20, 300, lambda = 1e-4, seed = 1), scores)
#' summary(race)$saving
#' @export
summary.gi_race <- function(object, ...) {
  parts <- NextMethod()
  parts$claim <- new_frame(race_claim(race_belief(state_of(object))))
  parts$saving <- new_frame(race_saving(state_of(object)))
  parts
}
