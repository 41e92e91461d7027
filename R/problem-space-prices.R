# What a try at a point costs, for a study or for a stage of curves.

# As check_cost(), or given `stages`, a list of the cost `by_stage`. A function
# is tried now, so that a fault shows before anything is paid.
check_point_cost <- function(cost, domain, stages = NULL) {
  labels <- if (domain$is_table) domain$labels %||% seq_along(domain$key)
  if (!is.null(stages) && is.numeric(cost) && length(cost) > 1) {
    if (length(cost) == stages && stages != length(labels)) {
      return(list(by_stage = check_numbers(cost, "cost", lower = 0)))
    }
    if (is.null(labels)) {
      check_length(cost, stages, "cost", "stage")
    }
  }
  cost <- check_cost(cost, labels)
  if (is.function(cost)) {
    ids <- sample_domain(domain, 20, 0)$ids
    if (!is.null(stages)) {
      ids$.run <- seq_along(ids[[1]])
      ids$.stage <- rep_len(c(1, stages), length(ids$.run))
    }
    call_cost_function(cost, show_ids(domain$inputs, ids))
  }
  cost
}

# NULL unless costs are learned.
cost_model <- function(state) {
  learned <- is_learned(state$terms$cost)
  cached(state$cache, "cost", state$revision, if (learned) {
    trial <- which(state$ledger$reported)
    paid <- state$ledger$cost[trial] - changes_made(state, trial)
    guess <- state$terms$cost$guess
    evidence <- list(
      inputs = study_domain(state)$inputs, ids = trial_ids(state, trial),
      cost = pmax.int(paid, 0) / size_multiples(state, trial) /
        trial_shares(state, trial),
      guess = if (!is.null(guess)) guess * least_size(state),
      knots = knots_of(state)
    )
    fit_cost_model(evidence, past_fit(state, "cost"))
  })
}

# `unit` and `worked` are of the points or runs that have been tried.
risk_model <- function(state, unit, worked) {
  cached(state$cache, "risk", state$revision, fit_risk_model(
    study_domain(state)$inputs, unit, worked, past_fit(state, "risk")
  ))
}

# NULL for a study.
knots_of <- function(state) {
  stages <- state$problem[["stages"]]
  if (!is.null(stages)) comparison_stages(stages)
}

# A list of each point's expected `cost` and, where it varies smoothly and is
# asked for, `d_log`, the gradient of its log. Given `stages`, the points are
# runs, and the costs are those of each stage in turn. With sizes, they are
# those of a smallest try.
price_points <- function(state, unit, ids, gradient = FALSE, stages = NULL) {
  cost <- state$terms$cost
  if (is.function(cost)) {
    if (!is.null(stages)) {
      ids <- lapply(ids, rep, length(stages))
      ids$.stage <- rep(stages, each = nrow(unit))
    }
    cost <- call_cost_function(cost, problem_present(state, ids)) *
      least_size(state)
    slopes <- if (gradient) cost_slopes(state, unit, cost)
    return(list(cost = cost, d_log = slopes))
  }
  if (is_learned(cost) && is.null(stages)) {
    return(expected_cost(cost_model(state), unit, gradient))
  }
  list(cost = if (is_learned(cost)) {
    legs <- leg_of(stages, knots_of(state))
    expected_stage_costs(cost_model(state), unit, ids$.run, legs)
  } else if (is.list(cost)) {
    rep(cost$by_stage[stages], each = nrow(unit))
  } else {
    each <- if (length(cost) == 1) cost else cost[ids[[".row"]]]
    rep_len(each * least_size(state), nrow(unit) * max(length(stages), 1))
  })
}

# Finite differences in the real inputs, all in one call, and only ever at
# points that are allowed.
cost_slopes <- function(state, unit, cost) {
  domain <- study_domain(state)
  inputs <- domain$inputs
  real <- which(domain$types == "real")
  row <- rep(seq_len(nrow(unit)), length(real))
  column <- rep(real, each = nrow(unit))
  step <- ifelse(unit[cbind(row, column)] > 0.5, -1e-7, 1e-7)
  moved <- unit[row, , drop = FALSE]
  cells <- cbind(seq_along(row), column)
  moved[cells] <- moved[cells] + step
  ids <- decode(inputs, moved)
  usable <- if (is.null(domain$constraint)) {
    seq_along(row)
  } else {
    which(is_allowed(domain, ids))
  }
  nearby <- price_points(state, NULL, take_rows(ids, usable))$cost
  slope <- log(nearby / cost[row[usable]]) / step[usable]
  slopes <- 0 * unit
  slopes[cbind(row, column)[usable, , drop = FALSE]] <-
    replace(slope, !is.finite(slope), 0)
  slopes
}

# The costs of a finite domain's points, found once for each set of terms.
finite_price <- function(state) {
  domain <- study_domain(state)
  if (!is.function(state$terms$cost)) {
    return(price_points(state, domain$unit, domain$ids)$cost)
  }
  cached(state$cache, "price", list(state$terms$cost, state$amendments), {
    ids <- take_rows(domain$ids, domain$allowed)
    cost <- price_points(state, NULL, ids)$cost
    replace(rep(NA_real_, length(domain$key)), domain$allowed, cost)
  })
}

# A cost not yet known fits while anything more than rounding is left.
fits_budget <- function(view, cost) {
  fits <- cost <= view$left
  if (anyNA(fits)) {
    fits[is.na(fits)] <- is.infinite(view$left) ||
      view$left > 2e-9 * view$state$terms$budget
  }
  fits
}

# The mean cost of a try, or of a run's `stages`, over the space; NA if unknown.
average_cost <- function(state, stages = NULL) {
  cost <- state$terms$cost
  if (is.numeric(cost) && length(cost) == 1) {
    return(cost * max(length(stages), 1) * least_size(state))
  }
  basis <- list(cost, state$amendments, if (is_learned(cost)) state$revision)
  cached(state$cache, "average", basis, {
    points <- sample_domain(study_domain(state), thrift$sample, 0)
    ids <- points$ids
    ids$.run <- if (!is.null(stages)) double(length(points$key))
    found <- price_points(state, points$unit, ids, stages = stages)$cost
    sum(found) / length(points$key)
  })
}
