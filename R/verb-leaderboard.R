#' The standing of every arm in a race
#'
#' Estimates, intervals and chances are those of the race's model: see
#' [gi_race()]. A race spends little on arms that cannot win, so their estimates
#' lean on the prior and their order is rough. The chances take the arms to be
#' independent given the scores.
#'
#' By default an interval is skewed away from the ends of the range. With
#' `preset = "paper"` it is symmetric, and assumes the most noise that scores
#' can have, so it is too wide for scores that vary less.
#'
#' @param race A race, from [gi_race()].
#' @param level A number between 0 and 1: the probability of each interval.
#' @return A data frame with a row for each arm, in the order of [gi_best()],
#'   then the arms without a score, then those that are out:
#'   * `arm`;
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
gi_leaderboard <- function(race, level = 0.9) {
  check_class(race, "gi_race", "race", "a race, from gi_race()")
  check_level(level)
  state <- state_of(race, "race")
  belief <- race_belief(state)
  range <- state$problem$range
  sign <- state$problem$sign
  value <- sign * belief$mean
  ends <- arm_intervals(belief$model, belief$mean, belief$sd, level)
  alive <- belief$alive
  chance <- double(length(value))
  chance[alive] <- chance_of_best(ends$laws, which(alive))
  ledger <- state$ledger
  new_frame(take_rows(list(
    arm = belief$roster$arms, .value = value, .se = belief$sd,
    .lower = pmax(pmin(sign * ends$lower, sign * ends$upper), range[1]),
    .upper = pmin(pmax(sign * ends$lower, sign * ends$upper), range[2]),
    .p_best = chance, .n = as.integer(belief$count),
    .spent = vapply(belief$trials, function(trial) {
      sum(ledger$cost[trial[!is.na(ledger$finished[trial])]])
    }, 0),
    .state = arm_states(belief)
  ), race_standings(belief)))
}

#' Describe a race in words
#'
#' As [summary.gi_problem()], with the saving against scoring everything.
#'
#' @param object A race, from [gi_race()].
#' @param ... Ignored.
#' @return A list with a print method. Beside the usual parts it has `saving`, a
#'   data frame of one row: the cells `scored`, all `cells`, the cost `spent`,
#'   the `full_cost` (that, and the other cells at their present prices), and
#'   the share `saved`.
#' @examples
#' scores <- gi_simulate_scores(arms = 20, items = 300, seed = 1)
#' race <- gi_run(gi_race(20, 300, lambda = 1e-4, seed = 1), scores)
#' summary(race)$saving
#' @export
summary.gi_race <- function(object, ...) {
  parts <- NextMethod()
  parts$saving <- new_frame(race_saving(state_of(object)))
  parts
}
