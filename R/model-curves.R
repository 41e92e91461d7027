# What has been learned from the runs: models of their curves, costs and
# failures. It is a function of the evidence and of the last suggestion's memo,
# which holds the hyperparameters.

# `part` is "outcome", "cost", "risk" or "survival". Each is fitted when first
# needed, since most stages need none.
curves_belief <- function(state, part) {
  cached(state$cache, paste("belief", part), state$version, {
    runs <- curve_runs(state)
    switch(part,
      outcome = fit_curves(state, runs, knots_of(state)),
      cost = if (is_learned(state$terms$cost)) {
        fit_stage_costs(state, runs, knots_of(state))
      },
      risk = fit_run_risk(state, runs),
      survival = stage_survival(runs, state$problem$stages)
    )
  })
}

# The memo of model `name`, refitted by `fit(theta)` once its `n` observations
# have grown enough to matter.
refreshed_memo <- function(state, name, n, fit) {
  memo <- state$memo[[name]]
  if (!isTRUE(state$memo$corrections == state$corrections)) {
    memo <- NULL
  }
  if (is.null(memo) || n >= 1.3 * memo$n) {
    memo <- list(theta = fit(memo$theta), n = n)
  }
  memo
}

# Linear above the best value, where gains are weighed against costs, and
# logarithmic below it.
warp <- function(units, value) {
  gap <- (value - units$center) / units$scale
  quantize(pmax(gap, 0) - log1p(pmax(-gap, 0)))
}

unwarp <- function(units, z) {
  gap <- pmax.int(z, 0) - expm1(clamp(-z, 0, 300))
  units$center + units$scale * gap
}

# NULL while all values are equal.
warp_units <- function(curves, finished) {
  latest <- curves$value[cbind(seq_along(curves$depth), curves$depth)]
  center <- max(if (any(finished)) latest[finished] else latest)
  for (values in list(latest, curves$value[curves$seen])) {
    gap <- abs(values - center)
    gap <- gap[gap > 1e-12 * abs(center)]
    if (length(gap) > 0) {
      scale <- stats::quantile(gap, 0.5, names = FALSE, type = 1)
      return(list(center = center, scale = scale))
    }
  }
}

# NULL until values have a scale. `rows` are the runs in the model, in order.
fit_curves <- function(state, runs, knots) {
  curves <- curves_at_knots(runs, knots)
  rows <- order(-curves$depth)[seq_len(sum(curves$depth > 0))]
  if (length(rows) < 2) {
    return(NULL)
  }
  curves <- list(
    value = curves$value[rows, , drop = FALSE], depth = curves$depth[rows],
    seen = curves$seen[rows, , drop = FALSE]
  )
  units <- warp_units(curves, is_held(state, runs)[rows])
  if (is.null(units)) {
    return(NULL)
  }
  known <- col(curves$value) <= curves$depth
  inputs <- study_domain(state)$inputs
  data <- list(
    unit = runs$points$unit[rows, , drop = FALSE],
    categorical = vapply(inputs, is_categorical, NA, USE.NAMES = FALSE),
    z = replace(warp(units, curves$value), !known, 0),
    known = known, seen = curves$seen
  )
  memo <- refreshed_memo(state, "outcome", sum(known), function(theta) {
    fit_curve_theta(data, theta %||% curve_prior(length(inputs))$centre)
  })
  c(solve_curves(data, memo$theta), units, list(rows = rows, memo = memo))
}

fit_run_model <- function(state, name, unit, y) {
  inputs <- study_domain(state)$inputs
  data <- gp_data(inputs, unit, y)
  prior <- gp_prior(length(inputs), "noise")
  memo <- refreshed_memo(state, name, length(y), function(theta) {
    rows <- seq_len(min(length(y), most_runs_for_fitting))
    gp_fit_theta(gp_subset(data, rows), prior, list(theta %||% prior$centre))
  })
  list(gp = gp_solve(data, memo$theta), memo = memo)
}

# Regression on +1 for a run that works and -1 for one that failed.
fit_run_risk <- function(state, runs) {
  tried <- runs$failed | runs$reached > 0
  if (any(runs$failed) && !all(runs$failed[tried])) {
    unit <- runs$points$unit[tried, , drop = FALSE]
    fit_run_model(state, "risk", unit, 1 - 2 * runs$failed[tried])
  }
}

# The chance that a run needs each stage. Half a run that never ends early
# keeps it above zero.
stage_survival <- function(runs, stages) {
  ends <- tabulate(runs$reached[runs$finished], stages)
  at_risk <- rev(cumsum(rev(tabulate(runs$reached, stages))))
  cumprod(c(1, 1 - ends / (at_risk + 0.5)))[seq_len(stages)]
}
