# What the stages and legs of runs cost. `ids` include the `.run`.

next_stage_cost <- function(state, unit, ids, stage) {
  cost <- double(length(stage))
  for (each in unique(stage)) {
    rows <- which(stage == each)
    cost[rows] <- price_points(
      state, unit[rows, , drop = FALSE], take_rows(ids, rows),
      stages = each
    )$cost
  }
  cost
}

#' @export
problem_cost.curves_problem <- function(state, ids) {
  unit <- encode(study_domain(state)$inputs, ids)
  next_stage_cost(state, unit, ids[names(ids) != ".stage"], ids$.stage)
}

# For runs that have `reached` some stage, the expected cost of what is left of
# each leg, a row each. A long leg is priced from a few of its stages.
leg_costs <- function(state, unit, ids, reached) {
  knots <- knots_of(state)
  from <- c(0, knots)[seq_along(knots)]
  cost <- state$terms$cost
  shares <- if (is.function(cost)) c(1, 3, 5) / 6 else 0.5
  rate <- matrix(0, length(reached), length(knots))
  for (share in shares) {
    stages <- from + ceiling(share * (knots - from))
    price <- price_points(state, unit, ids, stages = stages)$cost
    rate <- rate + price / length(shares)
  }
  runs <- curve_runs(state)
  weight <- survival <- stage_survival(runs$reached, runs$finished, max(knots))
  if (is.list(cost) && !is_learned(cost)) {
    rate[] <- 1
    weight <- weight * cost$by_stage
  }
  total <- c(0, cumsum(weight))
  by_leg <- function(stage) rep(total[stage + 1], each = length(reached))
  left <- by_leg(knots) - pmax.int(by_leg(from), total[reached + 1])
  rate * pmax.int(left, 0) / survival[reached + 1]
}
