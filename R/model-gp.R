# What a study has learned from its finished trials: Gaussian processes for the
# outcome, the cost and the chance of failure. A belief is a function of the
# evidence and of the last suggestion's memo, which holds the warm starts.

# Rounding to 1.5e-11 hides the last-bit differences between one study and the
# same in other units, which an optimizer would otherwise magnify.
quantize <- function(x) {
  round(x * 2^36) / 2^36
}

quantize_ratio <- function(x) {
  exp(quantize(log(x)))
}

standard_value <- function(units, value) {
  quantize((value - units$center) / units$scale)
}

study_evidence <- function(state) {
  cached(state$cache, "evidence", state$revision, {
    domain <- study_domain(state)
    ledger <- state$ledger
    trial <- trials_in(state, c("done", "failed"))
    points <- as_points(domain, trial_ids(state, trial))
    done <- ledger$state[trial] == "done"
    successes <- take_points(points, done)
    se <- ledger$se[trial[done]]
    list(
      trial = trial, points = points, done = done, successes = successes,
      value = state$problem$sign * ledger$value[trial[done]],
      se = se,
      eligible = is_allowed(domain, successes$ids),
      noisy = !identical(state$problem$noise, 0) || any(se > 0, na.rm = TRUE)
    )
  })
}

study_belief <- function(state) {
  cached(state$cache, "belief", state$revision, {
    evidence <- study_evidence(state)
    list(
      outcome = fit_outcome(state, evidence),
      cost = if (is_learned(state$terms$cost)) fit_cost(state, evidence),
      risk = fit_risk(state, evidence)
    )
  })
}

belief_memo <- function(state) {
  c(
    lapply(study_belief(state), function(model) model$memo),
    list(revision = state$revision, corrections = state$corrections)
  )
}

# Returns a list of the `gp` and its `memo`: the hyperparameters, and how many
# points they were fitted to. `shift` is added to them after the fit.
refit <- function(state, name, data, prior, cold = FALSE, shift = 0) {
  n <- length(data$y)
  memo <- state$memo[[name]]
  starts <- refit_starts(state, memo, n, prior, cold)
  if (length(starts) > 0) {
    memo <- list(theta = gp_fit_theta(data, prior, starts), n = n)
  }
  theta <- clamp(memo$theta, prior$lower, prior$upper)
  list(gp = gp_solve(data, theta + shift), memo = memo)
}

# Where to start fitting from; nowhere if the memo's values will do.
refit_starts <- function(state, memo, n, prior, cold) {
  fresh <- utils::head(prior$starts, if (n > 100) 1 else Inf)
  if (is.null(memo) || state$memo$corrections != state$corrections) {
    return(fresh)
  }
  if (state$memo$revision == state$revision) {
    return(NULL)
  }
  if (cold) {
    return(fresh)
  }
  if (n > 60 && n < 1.04 * memo$n) {
    return(NULL)
  }
  # A warm start can stay in a mode that the data have outgrown.
  c(list(memo$theta), if (n <= 40 || n %/% 10 > memo$n %/% 10) fresh)
}

# NULL until the outcomes have a scale. Otherwise it also holds the `center` and
# `scale`, and two standardized variances: `reading`, the known noise of a
# future result, and `roughness`, the unpredictable part of a noise-free one.
fit_outcome <- function(state, evidence) {
  problem <- state$problem
  surrogate <- problem$surrogate
  units <- if (length(evidence$value) > 0) {
    standardizer(evidence$value, surrogate$variance)
  }
  if (is.null(units$scale)) {
    return(NULL)
  }
  noise <- known_noise(problem$noise, evidence$se, units$scale)
  inputs <- study_domain(state)$inputs
  data <- gp_data(
    inputs, evidence$successes$unit, standard_value(units, evidence$value),
    noise, surrogate$kernel,
    if (!is.null(surrogate$mean)) {
      standard_value(units, problem$sign * surrogate$mean)
    }
  )
  nugget <- outcome_nugget(problem, evidence$noisy, units$scale)
  prior <- surrogate_prior(surrogate, inputs, nugget)
  fits_roughness <- identical(nugget, "roughness")
  if (fits_roughness) {
    data$share <- roughness_shares(data$y)
  }
  widening <- 2 * c(double(length(inputs)), 1, fits_roughness)
  full <- full_caution(state)
  model <- refit(
    state, "outcome", data, prior, problem$cold_refits, widening * log(full)
  )
  bound <- if (!is.null(problem$bound)) {
    standard_value(units, problem$sign * problem$bound)
  }
  caution <- earned_caution(state, model$gp, evidence$noisy, bound)
  if (caution != full) {
    model$gp <- gp_solve(data, model$gp$theta + widening * log(caution / full))
  }
  rough <- fits_roughness || (!evidence$noisy && !is.null(surrogate$roughness))
  numerical <- 2 * least_nugget * caution^2
  c(model, units, list(
    data = data, prior = prior, reading = mean(noise), bound = bound,
    roughness = rough * max(model$gp$nugget - numerical, 0)
  ))
}

# Poor results are erratic, as when training diverges, and matter little. Their
# share of the roughness grows with their distance below the median, measured in
# the distance from there to the best. A smooth outcome has none to share.
roughness_shares <- function(y) {
  middle <- stats::median(y)
  shortfall <- pmax.int(middle - y, 0) / max(max(y) - middle, 0.05)
  pmin.int(1 + 30 * shortfall^2, 1e4)
}

known_noise <- function(noise, se, scale) {
  variance <- (se / scale)^2
  given <- !is.na(variance)
  variance[!given] <- if (any(given)) mean(variance[given]) else 0
  if (is.numeric(noise)) {
    variance <- variance + (noise / scale)^2
  }
  quantize_ratio(pmin.int(variance, 1e100))
}

outcome_nugget <- function(problem, noisy, scale) {
  roughness <- problem$surrogate$roughness
  if (identical(problem$noise, "fitted")) {
    "readings"
  } else if (noisy) {
    1e-8
  } else if (!is.null(roughness)) {
    quantize_ratio(max((roughness / scale)^2, least_nugget))
  } else {
    problem$nugget
  }
}

fit_side_model <- function(state, name, unit, y) {
  inputs <- study_domain(state)$inputs
  prior <- gp_prior(length(inputs), "noise")
  refit(state, name, gp_data(inputs, unit, y), prior)
}

# A model of log cost, or a list of one `constant` while costs do not vary.
fit_cost <- function(state, evidence) {
  measured <- state$ledger$reported[evidence$trial]
  cost <- state$ledger$cost[evidence$trial[measured]]
  if (!any(cost > 0)) {
    constant <- if (any(measured)) 0 else state$terms$cost$guess
    return(list(constant = constant %||% NA_real_))
  }
  positive <- cost[cost > 0]
  floor <- max(min(positive) / 2, stats::median(positive) / 1000)
  log_cost <- log(pmax.int(cost, floor))
  units <- standardizer(log_cost)
  if (is.null(units$scale)) {
    return(list(constant = mean(cost)))
  }
  unit <- evidence$points$unit[measured, , drop = FALSE]
  y <- standard_value(units, log_cost)
  c(fit_side_model(state, "cost", unit, y), units)
}

# Regression on +1 for a success and -1 for a failure; NULL without both.
fit_risk <- function(state, evidence) {
  if (any(evidence$done) && !all(evidence$done)) {
    fit_side_model(state, "risk", evidence$points$unit, 2 * evidence$done - 1)
  }
}
