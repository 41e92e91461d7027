# What the stopping rules mean in a study. A verdict is a list of `fires` and
# the rule's `memory`, which the next suggestion's memo keeps for it.

judge <- function(rule, survey, memory) {
  past_design <- isTRUE(survey$stage != "design")
  if (!past_design || is.na(survey$view$best)) {
    return(list(fires = FALSE, memory = memory))
  }
  stop_check(rule, survey, memory)
}

stop_check <- function(rule, survey, memory) {
  UseMethod("stop_check")
}

check_common_rule <- function(rule, survey, memory) {
  list(fires = stop_fires(rule, survey$view$state, survey_signal(survey)))
}

#' @export
stop_check.gi_stop_gittins <- check_common_rule

#' @export
stop_check.gi_stop_never <- check_common_rule

#' @export
stop_check.gi_stop_custom <- check_common_rule

check_combined_rules <- function(rule, survey, memory) {
  verdicts <- lapply(seq_along(rule$rules), function(k) {
    stop_check(rule$rules[[k]], survey, memory[[k]])
  })
  combine <- if (inherits(rule, "gi_stop_any")) any else all
  list(
    fires = combine(vapply(verdicts, `[[`, NA, "fires")),
    memory = lapply(verdicts, `[[`, "memory")
  )
}

#' @export
stop_check.gi_stop_any <- check_combined_rules

#' @export
stop_check.gi_stop_all <- check_combined_rules

# Rules on the results alone ---------------------------------------------------

# How much the last `lag` results raised the best one; NA if there are too few.
recent_gain <- function(state, lag) {
  evidence <- study_evidence(state)
  arrival <- state$ledger$finished[evidence$trial[evidence$done]]
  value <- evidence$value[order(arrival, na.last = FALSE)]
  if (length(value) > lag) max(value) - max(utils::head(value, -lag)) else NA
}

#' @export
stop_check.gi_stop_convergence <- function(rule, survey, memory) {
  state <- survey$view$state
  still <- state$steps >= rule$window && recent_gain(state, rule$window) == 0
  list(fires = is_warm(rule, state) && isTRUE(still))
}

#' @export
stop_check.gi_stop_gss <- function(rule, survey, memory) {
  state <- survey$view$state
  small <- state$steps >= rule$window - 1 &&
    recent_gain(state, rule$window - 1) <=
      rule$share * stats::IQR(study_evidence(state)$value)
  list(fires = is_warm(rule, state) && isTRUE(small))
}

# Rules that watch a signal fall -----------------------------------------------

# In the outcome's units, per unit of cost where that applies.
stop_signal <- function(rule, survey) {
  UseMethod("stop_signal")
}

# The memory holds the signal's `first` and `recent` values, one per revision.
#' @export
stop_check.gi_stop_signal <- function(rule, survey, memory) {
  state <- survey$view$state
  if (survey$stage != "search") {
    return(list(fires = is_flat(survey$view), memory = memory))
  }
  first <- rule[["first"]] %||% 0
  if (!identical(memory$revision, state$revision)) {
    signal <- stop_signal(rule, survey)
    memory <- list(
      revision = state$revision, count = sum(memory$count, 1),
      first = utils::head(c(memory$first, signal), first),
      recent = utils::tail(c(memory$recent, signal), rule$smooth)
    )
  }
  threshold <- rule[["threshold"]] %||% if (first > 0) {
    rule$share * exp(stats::median(log(memory$first)))
  } else {
    state$terms$lambda
  }
  ready <- is_warm(rule, state) && memory$count >= max(first + 1, rule$smooth)
  fallen <- isTRUE(mean(memory$recent) <= threshold)
  list(fires = ready && fallen, memory = memory)
}

best_score <- function(survey, rule) {
  search_points(survey$view, rule, survey$pool, survey$top)$score
}

outcome_scale <- function(survey) {
  survey$view$belief$outcome$scale
}

#' @export
stop_signal.gi_stop_ei <- function(rule, survey) {
  outcome_scale(survey) * exp(best_score(survey, acq_ei()))
}

#' @export
stop_signal.gi_stop_eipc_median <- function(rule, survey) {
  outcome_scale(survey) * exp(best_score(survey, acq_eipc()))
}

#' @export
stop_signal.gi_stop_smooth_gittins <- stop_signal.gi_stop_eipc_median

# Under `gp`: the best upper bound anywhere, less the best lower bound at its
# data. It bounds the simple regret, with high probability.
confidence_gap <- function(survey, gp) {
  view <- survey$view
  view[c("gp", "noisy", "probe")] <- list(gp, FALSE, NULL)
  pool <- with_forecast(view, survey$pool)
  at_data <- gp_predict(gp, gp$x)
  half <- sqrt(confidence_beta(view) * at_data$variance)
  upper <- max(search_points(view, acq_lcb(), pool)$score, at_data$mean + half)
  upper - max(at_data$mean - half)
}

#' @export
stop_signal.gi_stop_ucb_lcb <- function(rule, survey) {
  outcome <- survey$view$belief$outcome
  gp <- outcome$gp
  size <- max(ceiling(rule$best_share * length(gp$y)), 20)
  rows <- utils::head(order(gp$y, decreasing = TRUE), size)
  units <- standardizer(gp$y[rows])
  if (length(rows) == length(gp$y) || is.null(units$scale)) {
    return(outcome$scale * confidence_gap(survey, gp))
  }
  data <- gp_subset(gp, rows)
  data$y <- standard_value(units, data$y)
  data$noise <- data$noise / units$scale^2
  data$mean <- NA_real_
  theta <- gp_fit_theta(data, outcome$prior, list(outcome$memo$theta))
  refitted <- gp_solve(data, theta)
  outcome$scale * units$scale * confidence_gap(survey, refitted)
}

# Ishibashi et al. (2023), with the incumbents before and after the last result,
# and one set of hyperparameters for both.
#' @export
stop_signal.gi_stop_regret_gap <- function(rule, survey) {
  after <- survey$view$belief$outcome$gp
  last <- length(after$y)
  if (last == 1) {
    return(Inf)
  }
  before <- gp_solve(gp_subset(after, -last), after$theta)
  leaders <- c(which.max(gp_fitted(after)), which.max(gp_fitted(before)))
  shift <- max(gp_fitted(after)) - max(gp_fitted(before))
  root <- gp_deviations(after, after$x[leaders, , drop = FALSE], diag(2))
  spread <- sqrt(sum((root[1, ] - root[2, ])^2))
  swap <- exp(.Call(ffi_log_ei, shift, spread, 0, FALSE)$value)
  guess <- gp_predict(before, after$x[last, , drop = FALSE])
  v <- guess$variance
  noise <- gp_noise(after)[last]
  divergence <- 0.5 * (log1p(v / noise) - v / (v + noise) +
    v * (after$y[last] - guess$mean)^2 / (v + noise)^2)
  outcome_scale(survey) * (abs(shift) + swap +
    confidence_gap(survey, before) * sqrt(max(divergence, 0) / 2))
}

# The probabilistic regret bound -----------------------------------------------

#' @export
stop_check.gi_stop_prb <- function(rule, survey, memory) {
  state <- survey$view$state
  if (!is_warm(rule, state) || state$steps %% rule$every != 0) {
    return(list(fires = FALSE))
  }
  if (survey$stage != "search") {
    return(list(fires = is_flat(survey$view)))
  }
  draw <- near_optimum_sampler(survey, rule$epsilon)
  list(fires = exceeds_level(draw, rule$level))
}

# A function that makes `n` draws, and counts those in which the leader is
# within `epsilon` of the best point.
near_optimum_sampler <- function(survey, epsilon) {
  view <- survey$view
  forecast <- survey$pool$forecast
  hope <- forecast$mean + 5 * forecast$spread
  rows <- utils::head(order(hope, decreasing = TRUE), 2000)
  unit <- rbind(
    view$gp$x, survey$top$point$unit,
    survey$pool$unit[rows[hope[rows] > view$target], , drop = FALSE]
  )
  function(n, batch) {
    paths <- gp_paths(view$gp, n, c(view$key, 7, batch))
    value <- t(path_values(paths, unit)$value)
    top <- value[cbind(seq_len(n), max.col(value, "first"))]
    sum(top - value[, view$leader] <= epsilon / outcome_scale(survey))
  }
}

# A sequential test, with its 5% risk shared among the looks.
exceeds_level <- function(draw, level) {
  totals <- c(64, 128, 256, 512, 1000)
  risk <- 0.05 / length(totals) / 2
  hits <- 0
  for (look in seq_along(totals)) {
    n <- totals[look]
    hits <- hits + draw(n - c(0, totals)[look], look)
    lower <- stats::qbeta(risk, hits, n - hits + 1)
    upper <- stats::qbeta(1 - risk, hits + 1, n - hits)
    if (lower >= level || upper < level) {
      break
    }
  }
  hits / n >= level
}
