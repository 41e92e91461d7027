# Climbs from each row of `starts`, within the matching rows of `lower` and
# `upper`. `fn` takes a matrix of points and returns a list of their `value`
# (-Inf where not allowed) and its `gradient`. Returns a list of `x` and
# `value`. Steps are measured in each input's `scale`, if it has one.
maximize <- function(fn, starts, lower, upper, first_step = 0.05,
                     tolerance = 1e-9, evaluations = 60L, scale = NULL) {
  if (!is.null(scale)) {
    times <- function(x, by) x * rep(by, each = nrow(x))
    scaled <- function(x) {
      found <- fn(times(x, scale))
      list(value = found$value, gradient = times(found$gradient, scale))
    }
    peaks <- maximize(
      scaled, times(starts, 1 / scale), times(lower, 1 / scale),
      times(upper, 1 / scale), first_step, tolerance, evaluations
    )
    return(list(x = times(peaks$x, scale), value = peaks$value))
  }
  settings <- list(
    first_step = first_step, tolerance = tolerance, evaluations = evaluations
  )
  .Call(ffi_maximize, fn, t(starts), t(lower), t(upper), settings)
}
