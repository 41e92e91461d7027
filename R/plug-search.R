# The loop that every host's adapter runs. A search is a list of its `study`,
# and whether it is `timed`.

# Hosts are often called with neither a lambda nor a budget. A try must then
# promise `tolerance` of the spread of the first results.
host_tolerance <- 0.05

# The host gives the space and direction, and one number for each try.
unhosted_settings <- c(
  "space", "direction", "limits", "weights", "measures", "size"
)

new_host_search <- function(space, direction, settings,
                            tolerance = host_tolerance) {
  settings <- settings[!vapply(settings, is.null, NA)]
  unhosted <- intersect(names(settings), unhosted_settings)
  if (length(unhosted) > 0) {
    abort("input", c(
      "{.arg {unhosted}} cannot be given to a tuner.",
      i = "Make the study yourself, with {.fn gi_study} and {.fn gi_as_space}."
    ))
  }
  unpriced <- is.null(settings[["lambda"]]) &&
    !isTRUE(is.finite(check_budget(settings[["budget"]])))
  if (unpriced) {
    settings$lambda <- auto_lambda(tolerance)
  }
  if (isFALSE(settings[["repeats"]]) && is.data.frame(settings[["initial"]])) {
    settings$initial <- unique(settings$initial)
  }
  new_env(
    study = rlang::inject(gi_study(space, direction, !!!settings)),
    timed = is_learned(own_cost(settings[["cost"]]))
  )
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

# `gaps` is plain text: what else is missing from the results.
report_host_failures <- function(study, gaps = NULL) {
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
      i = "The first said: {first}",
      i = if (length(gaps) > 0) "{gaps}"
    ))
  } else if (length(gaps) > 0) {
    warn("failure", "{gaps}")
  }
}

# For a search that ended with nothing to return. `steps` and `budget` are the
# host's names for those settings.
abort_no_result <- function(study, steps = "max_steps", budget = "budget") {
  abort("input", if (gi_status(study)$reason == "limit") {
    "{.arg initial} and {.arg {steps}} allow no evaluation."
  } else {
    "{.arg {budget}} does not cover one evaluation."
  })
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
