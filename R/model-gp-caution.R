# By how much a study widens its fitted model, so as not to stop too soon.

# Caution guards the stop. With only a budget there is none to guard.
full_caution <- function(surrogate, guards_stop) {
  needed <- guards_stop && is.null(surrogate$variance)
  surrogate$caution %||% if (needed) surrogate$preset$caution else 1
}

# Under a ceiling or on a plateau, a wide model promises gains for ever. So the
# preset's caution is the widest under which the results are not a surprise.
earned_caution <- function(gp, full, bound) {
  choices <- seq.int(full, 1, by = -caution_test$step)
  chance <- log_chance_unbeaten(gp, choices / full, bound)
  choices[which.max(pmin.int(chance, log(caution_test$chance)))]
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
  best <- max(gp$y) + caution_test$polish
  log_below(best) - if (is.null(bound)) 0 else log_below(max(bound, best))
}
