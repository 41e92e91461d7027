#' Use your own model in a study
#'
#' A study needs only a mean and a standard deviation at each point. With these
#' two functions, a linear model, a random forest or any other supplies them,
#' and the index, the stop, batches, failures and learned costs work as usual.
#'
#' `fit` is first called once the initial design has its results, and again
#' after each new one. Both functions may use random numbers, which the study's
#' `seed` settles. The stop believes your `sd`: if it does not shrink where much
#' has been tried, the search goes on until `budget` or `max_steps` ends it.
#'
#' Where a rule needs points to be related, as a batch does, their errors get
#' the correlation that [gi_gp()] expects before any data. `noise = "fitted"`
#' takes the mean squared residual, which is too low for a flexible model. A
#' continuous space is searched without gradients. [gi_model()] returns what
#' `fit` did; the `"fit"` plot and [stop_regret_gap()] need the Gaussian
#' process.
#'
#' @param fit A function of `data`, a data frame of the inputs of the successful
#'   trials, and `value`, a numeric vector of their outcomes. It may return
#'   anything. Text inputs are factors with all their levels, here and in
#'   `newdata`, which may hold a level that has no result yet.
#' @param predict A function of what `fit` returned and `newdata`, a data frame
#'   of inputs. It returns a data frame with a row for each point: the `mean` of
#'   the outcome, and the `sd` of the doubt about it, a reading's noise aside.
#' @return An object for the `surrogate` argument of [gi_study()]. Pass it again
#'   to [gi_open()], as `surrogate`.
#' @seealso `vignette("own-models")`, which also shows a random forest.
#' @examples
#' quadratic <- surrogate_custom(
#'   function(data, value) lm(value ~ x + I(x^2), data),
#'   function(model, newdata) {
#'     found <- predict(model, newdata, se.fit = TRUE)
#'     data.frame(mean = found$fit, sd = found$se.fit)
#'   }
#' )
#' gi_optimize(
#'   function(p) cosh(p$x - 1), gi_space(x = gi_real(-2, 3)), "minimize",
#'   budget = 10, initial = 5, surrogate = quadratic, seed = 1
#' )
#' @export
surrogate_custom <- function(fit, predict) {
  structure(
    list(
      fit = check_function(fit, "fit"),
      predict = check_function(predict, "predict")
    ),
    class = c("gi_surrogate_custom", "gi_surrogate")
  )
}

#' @export
print.gi_surrogate_custom <- function(x, ...) {
  cat("<surrogate: your own model>\n")
  invisible(x)
}

# The variance of a reading that tells nothing.
no_reading <- 1e30

# The outcome is the user's mean, plus the user's sd times a Gaussian process of
# variance 1. That `link` learns only of tries that are expected.
#' @export
fit_model.gi_surrogate_custom <- function(surrogate, evidence, past) {
  scale <- standard_scale(evidence$value)
  if (is.null(scale) || !evidence$designed) {
    return(NULL)
  }
  inputs <- evidence$inputs
  object <- with_random_key(evidence$key, call_user("fit", surrogate$fit(
    input_frame(inputs, evidence$ids), evidence$sign * evidence$value
  )))
  # It needs a point to stand on.
  first <- evidence$unit[1, , drop = FALSE]
  blank <- gp_data(inputs, first, 0, no_reading, mean = 0)
  link <- gp_solve(blank, gp_prior(length(inputs), least_nugget)$centre)
  model <- structure(class = "custom_model", list(
    object = object, predict = surrogate$predict, evidence = evidence,
    scale = scale, link = link, lengthscale = link$lengthscale, smooth = FALSE,
    roughness = 0
  ))
  residual <- if (identical(evidence$noise, "fitted")) {
    fitted <- own_law(model, evidence$unit, evidence$ids)$mean
    mean((scale$to(evidence$value) - fitted)^2)
  }
  known <- mean(known_noise(evidence$noise, evidence$se, scale$unit))
  model$scatter <- max(known, residual, least_nugget)
  model
}

# Text comes as factors with every level, so that a model codes it the same way
# whichever rows it is given.
input_frame <- function(inputs, ids) {
  new_frame(Map(function(column, input) {
    if (is.character(column)) factor(column, input$levels) else column
  }, show_ids(inputs, ids[seq_along(inputs)]), inputs))
}

# The user's `mean` and `sd` on the scale. An exact result outranks them.
own_law <- function(model, unit, ids) {
  evidence <- model$evidence
  rows <- input_frame(evidence$inputs, ids)
  found <- if (nrow(rows) > 0) {
    check_own_law(rows, with_random_key(
      evidence$key, call_user("predict", model$predict(model$object, rows))
    ))
  }
  tried <- match(point_hash(unit), point_hash(evidence$unit))
  known <- !evidence$noisy & !is.na(tried)
  mean <- evidence$sign * as.double(found$mean)
  list(
    mean = model$scale$to(replace(mean, known, evidence$value[tried[known]])),
    sd = replace(as.double(found$sd) / model$scale$unit, known, 0)
  )
}

check_own_law <- function(rows, found) {
  is_column <- function(x) is.numeric(x) && length(x) == nrow(rows)
  if (!is.list(found) || !is_column(found[["mean"]]) ||
    !is_column(found[["sd"]])) {
    abort("callback", c(
      "The {.arg predict} function was given {nrow(rows)} row{?s}, and returned
       {describe_value(found)}.",
      i = "It must return a data frame of {.field mean} and {.field sd}, both
           numeric, with a row for each."
    ))
  }
  bad <- which(!is.finite(found$mean + found$sd) | found$sd < 0)[1]
  if (!is.na(bad)) {
    abort("callback", c(
      "The {.arg predict} function returned a mean of {found$mean[bad]} and an
       sd of {found$sd[bad]} for {describe_row(rows, bad)}.",
      i = "Both must be finite, and the sd not negative. If the model has too
           few results, raise {.arg initial}, or add some with {.fn gi_import}."
    ))
  }
  found
}

#' @export
model_law.custom_model <- function(model, unit, ids, gradient = FALSE) {
  own <- own_law(model, unit, ids)
  link <- gp_predict(model$facing %||% model$link, unit, FALSE, model$probe)
  variance <- own$sd^2 * link$variance
  list(
    mean = own$mean, variance = variance, reading = variance + model$scatter,
    shared = if (!is.null(link$probe)) own$sd * link$probe
  )
}

# As for any Gaussian process, with a reading at the leader that tells nothing.
#' @export
model_against.custom_model <- function(model, leader, point) {
  model$facing <- gp_append(model$link, point$unit, no_reading)
  weight <- no_reading * own_law(model, point$unit, point$ids)$sd
  model$probe <- gp_inverse_times(model$facing, c(0 * model$link$y, weight))
  model
}

#' @export
model_expect.custom_model <- function(model, unit, ids) {
  own <- own_law(model, unit, ids)
  noise <- pmin.int(model$scatter / own$sd^2, no_reading)
  for (row in seq_along(noise)) {
    model$link <- gp_append(model$link, unit[row, ], noise[row])
    model$expected <- own$mean[row]
  }
  model
}

#' @export
model_paths.custom_model <- function(model, draws, key) {
  paths <- gp_paths(model$link, draws, key)
  function(unit, ids, gradient = FALSE) {
    own <- own_law(model, unit, ids)
    list(value = own$mean + own$sd * path_values(paths, unit)$value)
  }
}

#' @export
model_covariance.custom_model <- function(model, unit, ids) {
  root <- gp_deviations(model$link, unit, diag(nrow(unit)))
  tcrossprod(own_law(model, unit, ids)$sd * root)
}

#' @export
model_report.custom_model <- function(model) {
  list(object = model$object, lines = function() {
    "The model is your own, and the stop is only as good as its `sd`."
  })
}
