# Climbs from each row of `starts`, within the matching rows of `lower` and
# `upper`. `fn` takes a matrix of points and returns a list of their `value`
# (-Inf where not allowed) and its `gradient`. Returns a list of `x` and
# `value`.
maximize <- function(fn, starts, lower, upper, first_step = 0.05,
                     tolerance = 1e-9, evaluations = 60L) {
  settings <- list(
    first_step = first_step, tolerance = tolerance, evaluations = evaluations
  )
  .Call(ffi_maximize, fn, t(starts), t(lower), t(upper), settings)
}
