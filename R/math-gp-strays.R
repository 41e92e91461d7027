# Results that the others contradict.

# The data with the `doubt` that leaves no result further from what the others
# predict than `limits`, in sd, for a poor and a good one. The further out a
# result is, the less it then pulls, as under a heavy-tailed likelihood.
discount_strays <- function(data, theta, limits) {
  data$doubt[] <- 0
  rule <- c(stray_search, list(limits = limits, least = least_nugget))
  data$doubt <- .Call(ffi_stray_doubt, gp_solve(data, theta), rule)
  data
}

# Of each result, given the others.
gp_precision <- function(gp) {
  .Call(ffi_precisions, gp$factor)
}
