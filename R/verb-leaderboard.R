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
  if (!is_number(level) || level <= 0 || level >= 1) {
    abort_argument(level, "level", "a number between 0 and 1, such as 0.9")
  }
  state <- state_of(race, "race")
  standings <- race_standings(state)
  belief <- race_belief(state)
  range <- state$problem$range
  value <- state$problem$sign * belief$mean
  intervals <- if (belief$pooled) pooled_intervals else normal_intervals
  ends <- intervals(belief, level)
  alive <- belief$alive
  chance <- double(length(value))
  chance[alive] <- chance_of_best(ends$laws, which(alive))
  ledger <- state$ledger
  new_frame(take_rows(list(
    arm = belief$roster$arms, .value = value, .se = belief$sd,
    .lower = pmax(ends$lower, range[1]),
    .upper = pmin(ends$upper, range[2]),
    .p_best = chance, .n = as.integer(belief$count),
    .spent = vapply(belief$trials, function(trial) {
      sum(ledger$cost[trial[!is.na(ledger$finished[trial])]])
    }, 0),
    .state = arm_states(belief)
  ), standings))
}

normal_intervals <- function(belief, level) {
  value <- belief$problem$sign * belief$mean
  reach <- stats::qnorm((1 - level) / 2, lower.tail = FALSE) * belief$sd
  list(
    lower = value - reach, upper = value + reach,
    laws = normal_laws(belief$mean, belief$sd)
  )
}

arm_states <- function(belief) {
  states <- ifelse(belief$count < belief$end, "open", "finished")
  states[!belief$alive] <- "retired"
  replace(states, belief$roster$excluded, "excluded")
}

# The laws of the arms' means, on the maximizing scale, as `quantile(z, arms)`
# at a normal score and its inverse `normal_score(x, arms)`.
normal_laws <- function(mean, sd) {
  list(
    quantile = function(z, arms) mean[arms] + z * sd[arms],
    normal_score = function(x, arms) (x - mean[arms]) / sd[arms]
  )
}

# For independent `laws`, some perhaps certain. Across each cell of a grid, the
# rise in the maximum's distribution function is shared out by the rise in each
# one's logarithm. A narrow contender lies close to `lowest`, so a geometric
# grid from there resolves them all. Good to about 1e-4.
chance_of_best <- function(laws, arms) {
  chance <- double(length(arms))
  low <- laws$quantile(-6, arms)
  high <- laws$quantile(6, arms)
  lowest <- max(low, -Inf)
  unsure <- which(high > lowest)
  log_cdf <- function(x) {
    z <- laws$normal_score(x, arms[unsure])
    stats::pnorm(pmax.int(z, -30), log.p = TRUE)
  }
  before <- log_cdf(lowest)
  sure <- high == low & high >= lowest - 1e-12 * abs(lowest)
  chance[sure] <- exp(sum(before)) / sum(sure)
  if (length(unsure) == 0) {
    return(chance)
  }
  ends <- c(min((high - low)[unsure]) / 600, max(high) - lowest)
  for (step in exp(seq(log(ends[1]), log(ends[2]), length.out = 1000))) {
    after <- log_cdf(lowest + step)
    rise <- after - before
    chance[unsure] <- chance[unsure] +
      rise / max(sum(rise), 1e-300) * (exp(sum(after)) - exp(sum(before)))
    before <- after
  }
  chance / sum(chance)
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

race_saving <- function(state) {
  belief <- race_belief(state)
  rest <- belief$price * (belief$end - belief$count)
  if (is.function(state$terms$cost)) {
    rest <- belief$price * belief$items - scored_cell_costs(state, belief)
  }
  full <- state$spent + if (belief$priced) sum(rest) else NA
  list(
    scored = sum(belief$count), cells = length(rest) * as.double(belief$items),
    spent = state$spent, full_cost = full,
    saved = if (isTRUE(full > 0)) 1 - state$spent / full else NA_real_
  )
}

scored_cell_costs <- function(state, belief) {
  ids <- trial_ids(state, trials_in(state, "done"))
  cost <- cell_costs(state, belief, ids$arm, ids$item)
  arm <- factor(as.integer(ids$arm), seq_along(belief$price))
  vapply(split(cost, arm), sum, 0)
}
