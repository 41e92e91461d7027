#' Optimize an expensive function, called like `optim()`
#'
#' A global search within bounds, for a function so slow that a few dozen
#' evaluations must do. It starts at `par`, tries a small design over the whole
#' box, and goes on until no evaluation is expected to repay its cost. To polish
#' many digits of a cheap, smooth function, [stats::optim()] is the better tool.
#'
#' An error or a value that is not finite is a failed evaluation, from which the
#' search learns to keep away. A warning counts them. An interrupt returns the
#' best point so far.
#'
#' @param par Numeric vector of up to 200 values: the first point to try. Its
#'   names are passed on to `fn`.
#' @param fn A function of a numeric vector like `par`, returning one number.
#' @param lower,upper Numeric vectors, recycled from length one: finite bounds.
#'   Equal bounds hold a parameter fixed.
#' @param control A named list:
#'   * `maxit`: the most evaluations; by default 100, or 10 for each parameter
#'     if that is more.
#'   * `fnscale`: negative to maximize. Its size does not matter.
#'   * `reltol`: with no `lambda` or `budget`, stop when an evaluation promises
#'     less than this share of the distance from the median value of the initial
#'     design to its best. The default is `1e-4`.
#'   * `trace`: positive to report each evaluation.
#'   * `lambda`, `budget`, `cost`, `noise`, `seed`, or another argument of
#'     [gi_study()] but `direction`, `size` and those for further measures. By
#'     default an evaluation costs 1. A `cost` function takes one vector like
#'     `par`, and [cost_learned()] times `fn`.
#'
#'   The other controls of `optim()` are accepted, and have no effect.
#' @param ... Further arguments for `fn` and `gr`, by name.
#' @param gr A function, or `NULL`: the gradient, used only for the Hessian.
#' @param method Ignored, so that a call to `optim()` needs no other change.
#' @param hessian Logical: add [stats::optimHess()] at the result? Its
#'   evaluations are not counted, and may fall just outside the bounds.
#' @return As for `optim()`, a list of `par`, `value`, `counts`, `convergence`
#'   and `message`. `convergence` is 0 if no further evaluation pays, 1 if
#'   `maxit`, the budget or an interrupt came first, and 52 if evaluations kept
#'   failing. With noise, `value` is the posterior mean. [gi_study_of()] gives
#'   the study.
#' @examples
#' bumpy <- function(x, shift) sum((x - shift)^2) + sin(3 * x[1])
#' fit <- gi_optim(
#'   c(a = 3, b = -3), bumpy,
#'   lower = -4, upper = 4, control = list(maxit = 25, seed = 1), shift = 1
#' )
#' fit$par
#' @export
gi_optim <- function(par, fn, lower, upper, control = list(), ..., gr = NULL,
                     method = NULL, hessian = FALSE) {
  check_function(fn, "fn")
  check_flag(hessian, "hessian")
  if (!is.null(gr)) {
    check_function(gr, "gr")
  }
  if (missing(par)) {
    abort_argument(par, "par", "a numeric vector")
  }
  control <- check_optim_control(control)
  box <- new_optim_box(par, lower, upper)
  objective <- function(x) fn(x, ...)
  search <- new_host_search(
    box$space, control$direction, optim_settings(control$study, box),
    control$reltol
  )
  reason <- until_interrupted(
    search, run_optim(search, box, objective, control),
    "Interrupted. This is the best point so far."
  )
  report_host_failures(search$study)
  result <- optim_result(search$study, box, reason)
  if (hessian && reason != "interrupted") {
    gradient <- if (!is.null(gr)) function(x) gr(x, ...)
    result$hessian <- stats::optimHess(result$par, objective, gradient)
  }
  result
}

check_optim_control <- function(control) {
  if (!rlang::is_bare_list(control) || !rlang::is_dictionaryish(control)) {
    abort_argument(
      control, "control", "a list with distinct names",
      "Give a gradient as `gr`. If fn has an argument such as `c`, R takes it
       for `control` unless `control` is named too."
    )
  }
  own <- c("maxit", "fnscale", "reltol", "trace")
  unused <- c(
    "parscale", "ndeps", "abstol", "alpha", "beta", "gamma", "REPORT", "type",
    "warn.1d.NelderMead", "lmm", "factr", "pgtol", "temp", "tmax"
  )
  passed <- setdiff(names(formals(gi_study)), c(unhosted_settings, "..."))
  unknown <- setdiff(names(control), c(own, unused, passed))
  if (length(unknown) > 0) {
    abort("input", c(
      "{.arg control} has no setting {list_values(unknown)}.",
      i = "The settings are {.arg {c(own, passed)}}."
    ))
  }
  fnscale <- check_number(control[["fnscale"]] %||% 1, "control$fnscale")
  if (fnscale == 0) {
    abort_argument(fnscale, "control$fnscale", "positive or negative")
  }
  list(
    direction = if (fnscale > 0) "minimize" else "maximize",
    maxit = if (!is.null(control[["maxit"]])) {
      check_count(control[["maxit"]], "control$maxit")
    },
    reltol = max(
      check_number(control[["reltol"]] %||% 1e-4, "control$reltol", 0), 1e-16
    ),
    trace = isTRUE(control[["trace"]] > 0),
    study = control[intersect(names(control), passed)]
  )
}

# The start `par`, which of its values are `free`, and the `space` of those.
new_optim_box <- function(par, lower, upper) {
  start <- stats::setNames(check_numbers(par, "par"), names(par))
  check_limit(length(start), most_inputs, "parameters")
  hint <- "A global search needs finite bounds."
  lower <- check_numbers(lower, "lower", hint = hint)
  upper <- check_numbers(upper, "upper", hint = hint)
  lower <- check_length(lower, length(start), "lower", "parameter")
  upper <- check_length(upper, length(start), "upper", "parameter")
  check_elements(lower, lower > upper, "lower", "at most `upper`")
  free <- which(lower < upper)
  if (length(free) == 0) {
    abort("input", "{.arg par} needs a value whose {.arg lower} bound is below
                    its {.arg upper}.")
  }
  usable <- rlang::is_dictionaryish(start) &&
    !any(startsWith(names(start), "."))
  labels <- if (usable) names(start) else paste0("x", seq_along(start))
  inputs <- Map(gi_real, lower[free], upper[free])
  names(inputs) <- labels[free]
  # As in optim(), a start outside the box moves to its edge.
  start[] <- pmin(pmax(start, lower), upper)
  list(par = start, free = free, space = gi_space(!!!inputs))
}

optim_vector <- function(box, points, row = 1) {
  columns <- as.list(points)[names(box$space$inputs)]
  replace(box$par, box$free, vapply(columns, `[[`, 0, row))
}

optim_settings <- function(settings, box) {
  price <- settings[["cost"]]
  if (is.function(price)) {
    settings$cost <- function(points) {
      unlist(lapply(seq_len(nrow(points)), function(row) {
        price(optim_vector(box, points, row))
      }))
    }
  }
  if (is.data.frame(settings[["initial"]])) {
    settings$initial <- starting_from_par(settings$initial, box)
  }
  settings$max_steps <- settings[["max_steps"]] %||% Inf
  settings
}

# `par` takes the design's first place, which must not cost the user a point.
starting_from_par <- function(initial, box) {
  start <- stats::setNames(as.list(box$par[box$free]), names(box$space$inputs))
  design <- check_initial(initial, new_domain(box$space), Inf, FALSE)$ids
  others <- point_keys(design, box$space) != point_keys(start, box$space)
  new_frame(stack_columns(list(start, take_rows(design, others))))
}

# Returns why it stopped.
run_optim <- function(search, box, objective, control) {
  study <- search$study
  for (count in seq_len(control$maxit %||% max(100, 10 * length(box$free)))) {
    if (gi_should_stop(search$study)) {
      break
    }
    trial <- gi_suggest(study)
    if (count == 1) {
      trial[names(box$space$inputs)] <- as.list(box$par[box$free])
    }
    result <- try_trial(list(value = objective(optim_vector(box, trial))))
    result$value <- check_optim_value(result$value, study)
    host_observe(search, trial, result, as_run = count == 1)
    if (control$trace) {
      best <- gi_best(study)$.value[1]
      cat(sprintf("eval %4d value %.7g best %.7g\n", count, result$value, best))
    }
  }
  if (gi_should_stop(search$study)) gi_status(study)$reason else "maxit"
}

check_optim_value <- function(value, study) {
  if (length(value) != 1 || !is_numeric_vector(value)) {
    abort("callback", c(
      "{.arg fn} must return one number, not {describe_value(value)}.",
      i = "The study so far is in this error's {.field study}."
    ), study = study)
  }
  value <- as.double(value)
  # Penalties such as .Machine$double.xmax are how optim()'s users say "failed".
  if (isTRUE(abs(value) > 1e150)) NA_real_ else value
}

optim_result <- function(study, box, reason) {
  best <- gi_best(study)
  if (nrow(best) == 0) {
    abort_no_result(study, budget = "control$budget")
  }
  status <- gi_status(study)
  result <- list(
    par = optim_vector(box, best), value = best$.value,
    counts = c(
      `function` = as.integer(status$done + status$failed),
      gradient = NA_integer_
    ),
    convergence = switch(reason,
      converged = 0L,
      exhausted = 0L,
      failing = 52L,
      1L
    ),
    message = switch(reason,
      converged = "no further evaluation is expected to repay its cost",
      failing = "too many evaluations in a row failed",
      budget = "the budget is used up",
      interrupted = "interrupted",
      "the limit on evaluations was reached"
    )
  )
  structure(result, study = study)
}
