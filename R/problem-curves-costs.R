# What stages cost. A leg is the stages after one knot, up to the next.

# As check_cost(), or a list of the cost `by_stage`.
check_stage_cost <- function(cost, domain, stages) {
  labels <- if (domain$is_table) domain$labels %||% seq_along(domain$key)
  by_stage <- is.numeric(cost) && length(cost) == stages && stages > 1 &&
    length(cost) != length(labels)
  if (by_stage) {
    return(list(by_stage = check_numbers(cost, "cost", lower = 0)))
  }
  if (is.numeric(cost) && length(cost) > 1 && is.null(labels)) {
    check_length(cost, stages, "cost", "stage")
  }
  cost <- check_cost(cost, labels)
  if (is.function(cost)) {
    ids <- sample_domain(domain, 20, 0)$ids
    ids$.run <- seq_along(ids[[1]])
    ids$.stage <- rep_len(c(1, stages), length(ids$.run))
    call_cost_function(cost, show_ids(domain$inputs, ids))
  }
  cost
}

# A stage costs its run's `level` times its leg's `shape`. A Gaussian process
# carries the levels over to new runs.
fit_stage_costs <- function(state, runs, knots) {
  trial <- which(state$ledger$reported)
  cost <- state$ledger$cost[trial]
  if (!any(cost > 0)) {
    constant <- if (length(trial) > 0) 0 else state$terms$cost$guess
    return(list(constant = constant %||% NA_real_))
  }
  positive <- cost[cost > 0]
  cost <- pmax.int(cost, min(positive) / 2, stats::median(positive) / 1000)
  ids <- trial_ids(state, trial)
  run <- match(ids$.run, runs$number)
  timed <- sort(unique(run))
  leg <- leg_of(ids$.stage, knots)
  cell <- match(run, timed) + length(timed) * (leg - 1)
  count <- matrix(tabulate(cell, length(timed) * length(knots)), length(timed))
  paid <- replace(0 * count, count > 0, rowsum(cost, cell))
  shape <- leg_shape(paid / count)
  level <- rowSums(paid) / drop(count %*% shape)
  model <- list(shape = shape, number = runs$number[timed], level = level)
  units <- standardizer(quantize(log(level / level[1])))
  if (is.null(units$scale)) {
    return(c(model, list(constant = mean(level))))
  }
  units$center <- units$center + log(level[1])
  # The runs with the most stages have the surest levels.
  rows <- utils::head(order(-rowSums(count)), most_runs_for_fitting)
  unit <- runs$points$unit[timed[rows], , drop = FALSE]
  y <- standard_value(units, log(level[rows]))
  c(model, units, fit_run_model(state, "cost", unit, y))
}

leg_of <- function(stage, knots) {
  findInterval(stage - 1, knots) + 1
}

# Chains the typical ratio of each leg's mean cost to the last one's, within
# runs, so that it does not matter which runs went far.
leg_shape <- function(mean_cost) {
  ratio <- log(mean_cost / shift_right(mean_cost))
  ratio[!is.finite(ratio)] <- NA
  exp(cumsum(colSums(ratio, na.rm = TRUE) / pmax(colSums(!is.na(ratio)), 1)))
}

# A matrix of costs: the runs `number` at `points`, by `stages`.
stage_costs <- function(state, points, number, stages) {
  cost <- state$terms$cost
  count <- length(number)
  if (is.function(cost)) {
    ids <- c(points$ids, list(.run = number))
    ids <- take_rows(ids, rep(seq_len(count), length(stages)))
    ids$.stage <- rep(stages, each = count)
    cost <- call_cost_function(cost, problem_present(state, ids))
  } else if (is_learned(cost)) {
    model <- curves_belief(state, "cost")
    level <- as.double(model$level)[match(number, model$number)]
    new <- is.na(level)
    if (any(new)) {
      unit <- points$unit[new, , drop = FALSE]
      level[new] <- learned_price(model, unit, FALSE)$cost
    }
    shape <- model$shape[leg_of(stages, knots_of(state))]
    cost <- level * rep(shape %||% 1, each = count)
  } else if (is.list(cost)) {
    cost <- rep(cost$by_stage[stages], each = count)
  } else if (length(cost) > 1) {
    cost <- cost[points$ids[[".row"]]]
  }
  matrix(cost, count, length(stages))
}

next_stage_cost <- function(state, points, number, stage) {
  cost <- double(length(number))
  for (each in unique(stage)) {
    rows <- which(stage == each)
    cost[rows] <- stage_costs(
      state, take_points(points, rows), number[rows], each
    )
  }
  cost
}

#' @export
problem_cost.curves_problem <- function(state, ids) {
  points <- as_points(study_domain(state), config_ids(ids))
  next_stage_cost(state, points, ids$.run, ids$.stage)
}

# For runs that have `reached` some stage, the expected cost of what is left of
# each leg. A long leg is priced from a few of its stages.
leg_costs <- function(state, points, number, reached) {
  knots <- knots_of(state)
  from <- c(0, knots)[seq_along(knots)]
  cost <- state$terms$cost
  shares <- if (is.function(cost)) c(1, 3, 5) / 6 else 0.5
  rate <- 0
  for (share in shares) {
    stages <- from + ceiling(share * (knots - from))
    rate <- rate + stage_costs(state, points, number, stages) / length(shares)
  }
  survival <- curves_belief(state, "survival")
  weight <- survival
  if (is.list(cost) && !is_learned(cost)) {
    rate[] <- 1
    weight <- weight * cost$by_stage
  }
  total <- c(0, cumsum(weight))
  by_leg <- function(stage) rep(total[stage + 1], each = length(number))
  left <- by_leg(knots) - pmax.int(by_leg(from), total[reached + 1])
  rate * pmax.int(left, 0) / survival[reached + 1]
}
