#' The Gittins index of a Gaussian prize
#'
#' A closed box holds a normally distributed prize, and opening it has a cost.
#' Its index is the sure payoff at which you would be indifferent between taking
#' that payoff and paying to look: the `g` whose expected improvement equals the
#' cost. `gi_log_ei()` gives the logarithm of that expected improvement, which
#' stays accurate far past the point where the improvement itself underflows.
#'
#' The index is accurate to about 14 digits for `cost / sd` from `1e-300` to
#' `1e12`. When maximizing it is `mean - cost` at `sd = 0`, and `Inf` at
#' `cost = 0` with a positive `sd`.
#'
#' @param mean,sd Numeric vectors: the prize's mean and standard deviation.
#' @param cost Numeric vector: the cost of opening, in the prize's units.
#' @param threshold Numeric vector: the value to improve on.
#' @param direction String: `"maximize"` or `"minimize"`.
#' @param ... Must be empty.
#' @param gradient Logical: also return the partial derivatives?
#'
#' @return A numeric vector. Arguments of length 1 are recycled, and `NA` in
#'   gives `NA` out. With `gradient = TRUE` it has an attribute `"gradient"`, as
#'   from [deriv()]: a matrix with one column for each of the three arguments.
#'
#' @references Weitzman, M. L. (1979). Optimal search for the best alternative.
#'   *Econometrica*, 47, 641-654.
#' @examples
#' # Of two boxes with one mean and cost, the less certain is worth more
#' gi_index(mean = 0, sd = c(1, 3), cost = 0.1)
#'
#' # At the index, the expected improvement is the cost
#' exp(gi_log_ei(0, 1, threshold = gi_index(0, 1, cost = 0.1)))
#' @export
gi_index <- function(mean, sd, cost, direction = "maximize", ...,
                     gradient = FALSE) {
  check_no_dots(...)
  sign <- direction_sign(direction)
  prize <- check_prize(
    mean, sd,
    cost = check_numbers(cost, "cost", lower = 0, allow_na = TRUE)
  )
  gradient <- check_flag(gradient, "gradient")
  # Multiplying by 1 would copy, which takes a tenth as long as the index.
  oriented <- if (sign > 0) identity else `-`
  found <- .Call(
    ffi_index, oriented(prize$mean), prize$sd, prize$cost, gradient
  )
  if (!gradient) {
    return(oriented(found$value))
  }
  structure(oriented(found$value), gradient = cbind(
    mean = found$d_mean, sd = sign * found$d_sd, cost = sign * found$d_cost
  ))
}

#' @rdname gi_index
#' @export
gi_log_ei <- function(mean, sd, threshold, direction = "maximize", ...,
                      gradient = FALSE) {
  check_no_dots(...)
  sign <- direction_sign(direction)
  prize <- check_prize(
    mean, sd,
    threshold = check_numbers(threshold, "threshold", allow_na = TRUE)
  )
  gradient <- check_flag(gradient, "gradient")
  found <- .Call(
    ffi_log_ei, sign * prize$mean, prize$sd, sign * prize$threshold, gradient
  )
  structure(found$value, gradient = if (gradient) {
    d_mean <- sign * found$d_mean
    cbind(mean = d_mean, sd = found$d_sd, threshold = -d_mean)
  })
}

check_prize <- function(mean, sd, ...) {
  prize <- list(
    mean = check_numbers(mean, "mean", allow_na = TRUE),
    sd = check_numbers(sd, "sd", lower = 0, allow_na = TRUE),
    ...
  )
  sizes <- lengths(prize)
  if (length(unique(sizes[sizes != 1])) > 1) {
    abort("input", c(
      "{.arg {names(prize)}} have lengths {sizes}.",
      i = "Give them one length; a single value is recycled."
    ))
  }
  prize
}
