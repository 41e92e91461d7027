#' Tune a tidymodels workflow, with an eye on run time
#'
#' Called like `tune::tune_bayes()`, with no `objective`. It learns how long
#' each configuration takes to resample, buys one resample at a time, and stops
#' when nothing is worth its time. It optimizes the first metric. No
#' configuration is fitted twice on one resample. An interrupt returns the
#' results so far, once a configuration has been finished.
#'
#' @section Resamples one at a time:
#' Each configuration of the initial design is scored on one resample, and the
#' best of them on the rest. From then on the multi-stage Gittins index decides
#' whether to start a configuration, to score a contender on one more resample,
#' or to stop. Configurations are compared on the same resamples, so what those
#' have in common does not count as noise.
#'
#' Only a configuration that has been run on every resample can win, so tune's
#' functions see no others. As for finetune's racing results,
#' `collect_metrics()` and `collect_predictions()` give them all with
#' `all_configs = TRUE`. Their notes and extracts are always kept. In the study,
#' an unfinished trial has the mean that is expected of it, and a `.message`.
#' `tune_bayes()` can go on from the result only if enough configurations were
#' finished, so give `batch = Inf` if that is your plan.
#'
#' @section Failures:
#' A mean over some resamples cannot be compared with a mean over all of them.
#' So a configuration is a failed trial if the first metric is missing, through
#' an error or an `NA`, on more resamples than it is for a finished one. It gets
#' no more resamples, the search keeps away from it, and a warning says so. Its
#' metrics are `NA` in the result, so that `select_best()` passes it over; its
#' notes and predictions are kept.
#'
#' @param object A parsnip model or a workflow, with arguments marked `tune()`.
#' @param preprocessor A formula or a recipe.
#' @param resamples An rsample `rset`.
#' @param ... Other arguments of [gi_study()], such as `bound` or `stopping`,
#'   but not `size` or those for further measures.
#' @param iter A whole number, or `NULL`: the most configurations to start after
#'   the initial ones, failures included. The default stop does not fire in the
#'   first 10.
#' @param param_info A `dials::parameters()` set, or `NULL` for the workflow's
#'   own. It is converted by [gi_as_space()].
#' @param metrics A `yardstick::metric_set()`, or `NULL` for tune's defaults.
#' @param eval_time Numeric vector, or `NULL`: the times for survival metrics.
#'   The first is optimized.
#' @param initial A whole number: the size of the initial design, by default
#'   2(d + 1) for d parameters. Or a data frame of configurations to try first,
#'   or earlier results of `tune_grid()`, `tune_bayes()` or `tune_gittins()` on
#'   the same resamples, which are used and not charged. With no `iter`, too few
#'   of those are topped up to the default size. Those that a race left
#'   unfinished may be taken further.
#' @param control From `tune::control_bayes()` or `tune::control_grid()`. The
#'   default saves the workflow, as `fit_best()` needs. `no_improve`,
#'   `uncertain` and `save_gp_scoring` have no effect.
#' @param lambda A positive number, or `NULL`: how much of the metric one unit
#'   of cost is worth.
#' @param budget A positive number, or `NULL`: a cap on the total cost. With
#'   neither, lambda is set after the initial design, so that an average
#'   configuration costs a twentieth of the distance from the design's median
#'   value to its best.
#' @param cost By default the seconds that a configuration takes on all the
#'   resamples. Timings vary, so only a declared cost makes a run exactly
#'   repeatable: a number, or a function of a data frame of configurations.
#'   Each resample is charged an equal part of it.
#' @param batch A whole number, `Inf` or `NULL`: how many resamples to buy at a
#'   time. With `Inf`, every configuration is resampled in full. The default is
#'   one for each parallel worker, and enough to finish in 25 looks; or all, if
#'   there are fewer than four or `preset` is `"paper"`.
#' @return A tibble of class `iteration_results`, as from `tune_bayes()`, for
#'   `collect_metrics()`, `show_best()`, `select_best()`, `fit_best()` and
#'   `autoplot()`. [gi_study_of()] gives the study, whose [gi_best()] discounts
#'   lucky results.
#' @seealso `vignette("hosts", package = "gittinsopt")`.
#' @examples
#' # Loading tidymodels alone takes several seconds
#' if (interactive() && rlang::is_installed(c("tune", "rpart"))) {
#'   tree <- parsnip::decision_tree("regression", min_n = tune::tune())
#'   folds <- rsample::vfold_cv(mtcars, v = 3)
#'   results <- tune_gittins(tree, mpg ~ ., folds, iter = 2)
#'   tune::show_best(results, metric = "rmse")
#' }
#' @export
tune_gittins <- function(object, ...) {
  check_installed(c("dials", "tune"), "to tune a tidymodels workflow")
  check_class(
    object, c("model_spec", "workflow"), "object", "a model or a workflow"
  )
  UseMethod("tune_gittins")
}

#' @rdname tune_gittins
#' @export
tune_gittins.model_spec <- function(object, preprocessor, resamples, ...) {
  check_class(
    preprocessor, c("formula", "recipe"), "preprocessor",
    "a formula or a recipe"
  )
  tune_gittins(workflows::workflow(preprocessor, object), resamples, ...)
}

#' @rdname tune_gittins
#' @export
tune_gittins.workflow <- function(object, resamples, ..., iter = NULL,
                                  param_info = NULL, metrics = NULL,
                                  eval_time = NULL, initial = NULL,
                                  control = NULL, lambda = NULL, budget = NULL,
                                  cost = cost_learned(), batch = NULL) {
  job <- new_tune_job(
    object, resamples, param_info, metrics, eval_time,
    control %||% tune::control_bayes(save_workflow = TRUE)
  )
  earlier <- if (inherits(initial, "tune_results")) initial
  known <- if (!is.null(earlier)) earlier_scores(job, earlier)
  settings <- list(..., lambda = lambda, budget = budget, cost = cost)
  if (!isFALSE(settings[["repeats"]] %||% FALSE)) {
    abort_argument(
      settings$repeats, "repeats", "FALSE",
      "To average over more splits, give more `resamples`."
    )
  }
  settings$repeats <- FALSE
  if (!is.null(iter)) {
    settings$max_steps <- check_count(iter, "iter", 0, infinite = TRUE)
  }
  # Topping earlier results up to a full design would go past `iter`.
  capped <- isTRUE(is.finite(settings[["max_steps"]]))
  settings$initial <- if (is.null(known)) {
    initial
  } else if (capped) {
    nrow(known$scores)
  }
  settings$seed <- settings[["seed"]] %||% job$control[["seed"]]
  plan <- fold_plan(
    length(job$folds), batch, settings[["preset"]], job$workers, job$weight
  )
  search <- new_host_search(job$space, job$direction, settings)
  race <- new_fold_race(search, plan, tune_host(job))
  if (!is.null(known)) {
    import_scores(race, known)
  }
  catalog_tune_notes(job)
  until_interrupted(
    search, run_fold_race(race), "Interrupted. These are the results so far."
  )
  report_host_failures(search$study, describe_gaps(race))
  tune_job_results(job, race, known)
}

# What every fit needs. Its `folds` are the rows of the resamples that count:
# tune leaves the training set's own score out of a mean.
new_tune_job <- function(workflow, resamples, param_info, metrics, eval_time,
                         control) {
  check_class(resamples, "rset", "resamples", "resamples from rsample")
  check_class(
    control, c("control_bayes", "control_grid"), "control",
    "from control_bayes() or control_grid()"
  )
  param_info <- check_class(
    param_info %||% tune::extract_parameter_set_dials(workflow),
    "parameters", "param_info", "a dials::parameters() set"
  )
  if (nrow(param_info) == 0) {
    abort("input", "{.arg object} has no argument marked {.code tune()}.")
  }
  scoring <- tune_scoring(workflow, metrics, eval_time)
  if (!scoring$direction %in% c("minimize", "maximize")) {
    abort("input", "The first metric, {list_values(scoring$metric)}, must be one
                    to minimize or maximize.")
  }
  # This loads them, which is no part of the first configuration's cost.
  check_installed(parsnip::required_pkgs(workflow), "to fit this workflow")
  folds <- which(resamples$id != "Apparent")
  if (length(folds) == 0) {
    abort("input", "{.arg resamples} has only the training set's own score.")
  }
  weight <- as.vector(tune::extract_resample_weights(resamples))
  c(scoring, list(
    workflow = workflow, resamples = resamples, param_info = param_info,
    control = control, space = dials_space(param_info), folds = folds,
    weight = if (length(weight) == length(folds)) weight else 1 + 0 * folds,
    workers = tune_workers(workflow, control)
  ))
}

tune_host <- function(job) {
  deadline <- Sys.time() + 60 * (job$control[["time_limit"]] %||% NA)
  resample <- tune_resampler(job)
  begun <- FALSE
  list(
    fit = function(trial, folds, last) {
      look <- tune_look(job, resample, trial, folds, last)
      # tune catches a model's errors, so one at the start is in the call.
      if (!is.null(look$error) && !begun) {
        stop(look$error)
      }
      begun <<- TRUE
      look
    },
    report = if (isTRUE(job$control[["verbose_iter"]])) {
      function(race, trial) report_look(job, race, trial)
    },
    halted = function() isTRUE(Sys.time() > deadline),
    may_start = function(race) TRUE, strict = FALSE
  )
}

tune_look <- function(job, resample, trial, folds, last) {
  rows <- job$folds[folds]
  if (last) {
    rows <- c(rows, which(job$resamples$id == "Apparent"))
  }
  look <- try_trial(list(run = resample(trial$point, rows)))
  if (is.null(look$error)) {
    look$value <- vapply(
      look$run$.metrics[seq_along(folds)],
      function(table) as.double(target_rows(job, table)$.estimate)[1], 0
    )
    look$message <- if (anyNA(look$value)) first_tune_error(job, look$run)
  }
  look
}

report_look <- function(job, race, trial) {
  row <- gi_trials(race$study)[trial, ]
  inform("progress", "{describe_row(row[names(job$space$inputs)], 1)}:
         {job$metric} {signif(row$.value, 4)}, from {sum(race$tried[trial, ])}
         of {race$plan$folds} resample{?s}")
}
