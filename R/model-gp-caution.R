# By how much a study widens its fitted model, so as not to stop too soon.

# Caution guards the stop. With only a budget there is none to guard.
full_caution <- function(state) {
  surrogate <- state$problem$surrogate
  needed <- !is.null(state$terms$lambda) && is.null(surrogate$variance)
  surrogate$caution %||% if (needed) state$problem$caution else 1
}

# Under a ceiling or on a plateau, a wide model promises gains for ever. So the
# preset's caution is the widest under which the results are not a surprise.
# Noisy readings can have a ceiling that their mean is far from.
earned_caution <- function(state, gp, noisy, bound) {
  full <- full_caution(state)
  if (full == 1 || noisy || !is.null(state$problem$surrogate$caution)) {
    return(full)
  }
  choices <- seq(full, 1, by = -0.1)
  chance <- log_chance_unbeaten(gp, choices / full, bound)
  choices[which.max(pmin.int(chance, log(0.05)))]
}

# The log chance that no result would pass today's best, had each been predicted
# from those before it, with its standard deviation multiplied by each `scale`.
log_chance_unbeaten <- function(gp, scale, bound = NULL) {
  sd <- diag(gp$factor)
  mean <- gp$y - sd * backsolve(gp$factor, gp$y - gp$mean, transpose = TRUE)
  # A poor result's extra roughness was not known beforehand.
  sd <- sqrt(pmax.int(sd^2 - gp$nugget * (gp$share - 1), least_nugget))
  log_below <- function(level) {
    colSums(stats::pnorm(outer((level - mean) / sd, 1 / scale), log.p = TRUE))
  }
  # Failing to polish the best point says nothing about the rest of the space.
  best <- max(gp$y) + 0.02
  log_below(best) - if (is.null(bound)) 0 else log_below(max(bound, best))
}
