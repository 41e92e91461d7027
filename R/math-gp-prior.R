# Priors on `theta`, in the form that src/core/gp_fit.h describes, with the
# `starts` of a cold fit.

prior_entry <- function(start, lower, upper, power = 0, rate = 0, sd = Inf) {
  c(
    lower = log(lower), upper = log(upper), power = power, rate = rate,
    centre = log(start), precision = 1 / sd^2
  )
}

prior_entries <- function(style, inputs) {
  if (style == "paper") {
    # Gamma(3, 6) and Gamma(2, 0.15), as densities in the unlogged values.
    return(list(
      lengthscale = prior_entry(0.693, 1e-3, 1e3, power = 2, rate = 6),
      variance = prior_entry(0.693, 1e-4, 1e4, power = 1, rate = 0.15)
    ))
  }
  list(
    lengthscale = log_normal_entry(lengthscale_prior, 1e-3, 1e3, sqrt(inputs)),
    variance = log_normal_entry(variance_prior, 1e-4, 1e4)
  )
}

log_normal_entry <- function(prior, lower, upper, times = 1) {
  prior_entry(prior$median * times, lower, upper, sd = prior$log_sd)
}

nugget_entries <- list(
  readings = log_normal_entry(readings_prior, 1e-8, 10),
  noise = log_normal_entry(noise_prior, 1e-8, 10),
  roughness = log_normal_entry(roughness_prior, least_nugget, 10)
)

# `nugget` is a fixed variance, or the name of a kind to fit. A lengthscale or
# variance of NA is fitted.
gp_prior <- function(inputs, nugget, style = "default", lengthscale = NA,
                     variance = NA) {
  entries <- prior_entries(style, inputs)
  nugget_entry <- nugget_entries[[if (is.numeric(nugget)) 1 else nugget]]
  table <- rbind(
    matrix(entries$lengthscale, inputs, 6, byrow = TRUE),
    entries$variance, nugget_entry,
    deparse.level = 0
  )
  fixed <- log(c(
    rep_len(lengthscale, inputs), variance,
    if (is.numeric(nugget)) max(nugget, 1e-300) else NA
  ))
  table[!is.na(fixed), c("lower", "upper", "centre")] <- fixed[!is.na(fixed)]
  prior <- lapply(stats::setNames(nm = colnames(table)), function(k) table[, k])
  prior$starts <- list(prior$centre)
  if (style != "paper") {
    # The likelihood often has a second mode: wiggly and exact.
    prior$starts[[2]] <- prior$centre - c(rep(1, inputs), 0, 5)
  }
  prior
}

# The prior with one more lengthscale, for an embedding that holds points apart.
with_own_lengthscale <- function(prior) {
  entry <- log_normal_entry(own_lengthscale_prior, 1e-3, 1e3)
  insert <- function(x, more) append(x, more, length(x) - 2)
  c(
    Map(insert, prior[names(entry)], entry),
    list(starts = lapply(prior$starts, insert, entry[["centre"]]))
  )
}

# Up to a constant; -Inf out of bounds.
log_prior <- function(prior, theta) {
  if (any(theta < prior$lower | theta > prior$upper)) {
    return(-Inf)
  }
  sum(prior$power * theta - prior$rate * exp(theta) -
    prior$precision * (theta - prior$centre)^2 / 2)
}

#' Settings for a study's Gaussian process
#'
#' By default a study fits every hyperparameter. Fix those that you know. A
#' fixed `variance` says that the outcome is a Gaussian process, and is taken at
#' its word: nothing is then compressed, discounted or widened unless you ask.
#' `vignette("methods")` states the model.
#'
#' @inheritParams gi_gp
#' @param prior String, or `NULL` for the preset's; see [gi_gp()].
#' @param roughness A number, or `NULL`: for a study without noise, the standard
#'   deviation of the part of the outcome that changes too fast with the inputs
#'   to be predicted. The default preset fits it; 0 interpolates.
#' @param caution A number from 1 to 100, or `NULL`: by what to multiply the
#'   fitted function's standard deviation. A fit takes its hyperparameters as
#'   certain and its errors as normal, so it is too sure of itself, and stops
#'   too soon. With a `lambda`, the default preset uses 1 to 3: more while
#'   little has been spent, and where tries are cheap.
#' @param transform String, or `NULL`: the scale on which the outcome is
#'   modelled. `"log"` suits values of at least 0 that vary by ratios, and
#'   `"logit"` shares from 0 to 1; a value at an end of the range counts as
#'   halfway there from the nearest other. `"none"` is the outcome's own scale.
#'   With `NULL` the default preset compresses the poorer half of the results,
#'   and the paper's does nothing. Only `variance` is on the modelled scale:
#'   `lambda`, indices, predictions and all else stay in the outcome's units.
#' @return An object for the `surrogate` argument of [gi_study()].
#' @examples
#' known <- gi_surrogate(lengthscale = 0.1, variance = 1, roughness = 0)
#' gi_study(
#'   gi_space(x = gi_real(0, 1)), "maximize",
#'   lambda = 0.01, surrogate = known
#' )
#'
#' # Run times that differ by orders of magnitude
#' gi_optimize(
#'   function(p) exp(12 * (p$x - 0.3)^2), gi_space(x = gi_real(0, 1)),
#'   "minimize",
#'   lambda = 0.01, surrogate = gi_surrogate(transform = "log"), seed = 1
#' )
#' @export
gi_surrogate <- function(kernel = "matern52", ..., lengthscale = NULL,
                         variance = NULL, mean = NULL, roughness = NULL,
                         caution = NULL, prior = NULL, transform = NULL) {
  check_no_dots(...)
  if (!is.null(lengthscale)) {
    lengthscale <- stats::setNames(
      check_numbers(lengthscale, "lengthscale", 1e-100, allow_na = TRUE),
      names(lengthscale)
    )
  }
  settings <- list(
    kernel = check_choice(kernel, names(kernel_labels), "kernel"),
    lengthscale = lengthscale,
    variance = if (!is.null(variance)) {
      check_number(variance, "variance", 0, above = TRUE)
    },
    mean = if (!is.null(mean)) check_number(mean, "mean"),
    roughness = if (!is.null(roughness)) {
      check_number(roughness, "roughness", 0)
    },
    caution = if (!is.null(caution)) check_number(caution, "caution", 1, 100),
    prior = if (!is.null(prior)) {
      check_choice(prior, c("default", "paper"), "prior")
    }
  )
  if (!is.null(transform)) {
    choices <- c("none", names(transform_ranges))
    settings$transform <- check_choice(transform, choices, "transform")
  }
  structure(settings, class = "gi_surrogate")
}

#' @export
print.gi_surrogate <- function(x, ...) {
  fixed <- names(Filter(length, x[c("lengthscale", "variance", "mean")]))
  writeLines(paste0(
    "<surrogate: ", kernel_labels[[x$kernel]],
    if (length(fixed) > 0) paste(", with fixed", toString(fixed)),
    if (!is.null(x$transform)) paste(", transform", x$transform), ">"
  ))
  invisible(x)
}

# One lengthscale per input, in unit terms; NA where it is to be fitted.
unit_lengthscales <- function(lengthscale, inputs) {
  if (is.null(lengthscale)) {
    return(rep(NA_real_, length(inputs)))
  }
  if (!is.null(names(lengthscale))) {
    check_subset(
      names(lengthscale), names(inputs), "names(lengthscale)", "an input"
    )
    lengthscale <- lengthscale[match(names(inputs), names(lengthscale))]
  }
  lengthscale <- check_length(
    unname(lengthscale), length(inputs), "lengthscale", "input"
  )
  lengthscale / input_widths(inputs)
}

surrogate_prior <- function(surrogate, inputs, nugget) {
  gp_prior(
    length(inputs), nugget, surrogate$prior,
    unit_lengthscales(surrogate$lengthscale, inputs),
    if (is.null(surrogate$variance)) NA else 1
  )
}
