# The loop that every host's adapter runs. A search is a list of its `study`,
# whether it is `timed`, and a `tolerance`, NULL once lambda needs no choosing.

# Hosts are often called with neither a lambda nor a budget. A try must then
# promise `tolerance` of the spread of the first results.
host_tolerance <- 0.05

new_host_search <- function(space, direction, settings,
                            tolerance = host_tolerance) {
  settings <- settings[!vapply(settings, is.null, NA)]
  unpriced <- is.null(settings[["lambda"]]) &&
    !isTRUE(is.finite(check_budget(settings[["budget"]])))
  if (unpriced) {
    # The initial design does not look at it.
    settings$lambda <- 1
  }
  new_env(
    study = rlang::inject(gi_study(space, direction, !!!settings)),
    direction = direction, timed = is_learned(settings[["cost"]]),
    tolerance = if (unpriced) tolerance
  )
}

# The lambda at which an average try costs `tolerance` of the distance from the
# median value to the best; NULL while the values say nothing of their scale.
scaled_lambda <- function(value, cost, direction, tolerance = host_tolerance) {
  value <- direction_sign(direction) * value[is.finite(value)]
  if (length(unique(value)) < 2) {
    return(NULL)
  }
  spread <- max(value) - stats::median(value)
  if (spread == 0) {
    spread <- max(value) - mean(value)
  }
  usual_cost <- mean(cost, na.rm = TRUE)
  tolerance * spread / if (isTRUE(usual_cost > 0)) usual_cost else 1
}

host_should_stop <- function(search) {
  if (!is.null(search$tolerance) && !is.na(gi_status(search$study)$index)) {
    trials <- gi_trials(search$study)
    cost <- trials$.cost
    if (all(is.na(cost))) {
      cost <- stats::predict(search$study)$.cost
    }
    gi_update(search$study, lambda = scaled_lambda(
      trials$.value, cost, search$direction, search$tolerance
    ))
    search$tolerance <- NULL
  }
  gi_should_stop(search$study)
}

# Records a `result` from try_trial(), which may have an `se` too.
host_observe <- function(search, trial, result, as_run = FALSE) {
  without_failure_messages(gi_observe(
    search$study, trial, result$value,
    cost = if (search$timed) result$seconds, se = result[["se"]],
    message = result[["message"]], as_run = as_run
  ))
}

# An interrupt ends `code` with this `warning`, if there is a result to keep.
until_interrupted <- function(search, code, warning) {
  tryCatch(code, interrupt = function(interrupt) {
    if (nrow(gi_best(search$study)) == 0) {
      rlang::interrupt()
    }
    warn("interrupt", warning)
    "interrupted"
  })
}

# Failures are reported once, by report_host_failures().
without_failure_messages <- function(code) {
  suppressMessages(code, classes = "gittinsopt_message_failure")
}

report_host_failures <- function(study) {
  trials <- gi_trials(study)
  failed <- trials$.state == "failed"
  first <- trials$.message[failed][1]
  if (any(failed) && !any(trials$.state == "done")) {
    abort("callback", c(
      "Every evaluation failed.",
      i = "The first of {sum(failed)} said: {first}"
    ), study = study)
  }
  if (any(failed & trials$.phase != "imported")) {
    warn("failure", c(
      "{sum(failed)} of {nrow(trials)} evaluation{?s} failed.",
      i = "The first said: {first}"
    ))
  }
}

# Text that is equal for equal points.
point_keys <- function(points, space) {
  columns <- lapply(as.list(points)[names(space$inputs)], function(column) {
    if (is.numeric(column)) {
      sprintf("%.17g", as.double(column))
    } else {
      encodeString(as.character(column), quote = "\"")
    }
  })
  do.call(paste, unname(columns))
}

#' The study behind a tuning result
#'
#' Every adapter drives a [gi_study()]. Fetch it to see why the search stopped,
#' which `lambda` it used, what each try cost and which tries failed, or to plot
#' it.
#'
#' @param x The result of [gi_optim()] or [tune_gittins()], or a bbotk instance,
#'   tuning instance or trained `AutoTuner` that was optimized by
#'   [`"gittins"`][gittins_mlr3].
#' @return A study.
#' @examples
#' fit <- gi_optim(4, function(x) (x - 1)^2, -5, 5, list(maxit = 10))
#' gi_status(gi_study_of(fit))
#' @export
gi_study_of <- function(x) {
  study <- if (missing(x)) {
    NULL
  } else if (inherits(x, c("OptimInstance", "AutoTuner"))) {
    x$archive$data_extra[["OptimizerBatchGittins"]]
  } else {
    attr(x, "study", exact = TRUE)
  }
  if (!inherits(study, "gi_study")) {
    abort_argument(x, "x", paste(
      "a result of gi_optim() or tune_gittins(), or an mlr3 instance that",
      "\"gittins\" has optimized"
    ))
  }
  study
}
