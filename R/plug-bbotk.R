#' Tune and optimize in mlr3
#'
#' Once gittinsopt is loaded, before or after the host, `bbotk::opt("gittins")`
#' is an optimizer and `mlr3tuning::tnr("gittins")` a tuner, for `tune()` and
#' `auto_tuner()`. They learn what a configuration costs, try the one with the
#' best Gittins index, and stop when none is worth its cost or when the
#' terminator fires, so `trm("none")` is safe.
#'
#' The search space is converted as by [gi_as_space()]. Results already in the
#' archive are used, and not charged. The archive gains the columns
#' `gittins_index` and `expected_cost`, and [gi_study_of()] gives the study.
#' Configurations are evaluated one at a time, for one measure.
#'
#' An evaluation that raises an error or gives `NA`, on even one fold, is a
#' failed trial: the search goes on and keeps away from it, and a warning counts
#' such trials. It is in the study, but not in the archive or its benchmark
#' result, so `trm("evals")` does not count it; `budget` and `max_steps` do.
#' Under encapsulation, the fallback learner's score is used as usual.
#'
#' The tuner resamples no configuration twice, as the splits would be the same,
#' and a score that the archive repeats for a configuration counts once. To have
#' a random learner's promising configurations repeated, set `noise`.
#'
#' @section Folds one at a time:
#' With four or more resampling iterations, the tuner buys them one at a time,
#' compares configurations on the same ones, and finishes only contenders, as
#' [tune_gittins()] does.
#'
#' mlr3tuning resamples a configuration in full and ranks every row of its
#' archive, and its `"budget"` tag is for a learner's parameters, not for folds.
#' So early folds are resampled outside the instance. The last goes through it,
#' by the objective's `resampling` constant, as with `tnr("irace")`, and all are
#' joined into one ordinary resample result. The archive thus holds only
#' finished configurations, and the study holds all. `trm("evals")` counts those
#' that were started, and other terminators see the archive. If one fires before
#' any is finished, the best so far is finished first.
#'
#' Every configuration is resampled in full if the measure is not a plain mean
#' over folds, if `noise` is set, or if a callback has an `on_eval_*`,
#' `on_resample_*` or `on_optimizer_before_eval` stage.
#'
#' @section Parameters:
#' * `lambda`: how much of the measure one unit of cost is worth.
#' * `budget`: a cap on the total cost. With neither, lambda is set after the
#'   initial design, so that an average evaluation costs a twentieth of the
#'   distance from the design's median value to its best.
#' * `cost`: by default [cost_learned()], in seconds, from the archive's
#'   `runtime_learners`, from a codomain column tagged `"time"`, or else by
#'   timing the evaluation. Timings vary, so only a declared cost makes a run
#'   exactly repeatable: a number, or a function of a data frame of points, with
#'   log-scale parameters in natural units.
#' * `noise`: by default `"fitted"` for an objective with the property
#'   `"noisy"`, which tuning has, since many learners are random; and `"none"`
#'   otherwise. When folds are bought apart, they show the noise.
#' * `batch`: how many folds to buy at a time, or `Inf` for all. The default is
#'   one for each worker of the future plan, and enough to finish in 25 looks.
#' * `bound`, `initial`, `acquisition`, `stopping`, `pacing`, `surrogate`,
#'   `preset`, `max_steps`, `max_failures` and `seed`: as in [gi_study()].
#'
#' @section Acquisition functions for mlr3mbo:
#' `mlr3mbo::acqf("pbgi", lambda = , cost = )` is the Gittins index, in the
#' measure's units, and `acqf("logeipc", cost = )` is the logarithm of expected
#' improvement per unit of cost. They cannot stop mlr3mbo's loop. `lambda` and
#' `cost` are as above, except that with no run times in the archive every point
#' costs 1 by default. Both are for one measure, which the surrogate must model.
#' They can be parts of an `AcqFunctionMulti`. That takes the direction from the
#' codomain's first column, so put the measure before a `"time"` column.
#'
#' A cost is weighed against the surrogate's predictions, so these must be in
#' the measure's own units. mlr3mbo's default surrogate predicts on a log scale,
#' and is refused before anything is evaluated. Pass
#' `surrogate = srlrn(default_gp())`, or any other with no output transformation
#' or with one that inverts the posterior.
#'
#' @examples
#' if (requireNamespace("bbotk", quietly = TRUE)) {
#'   objective <- bbotk::ObjectiveRFun$new(
#'     function(xs) list(y = (xs$x - 1)^2),
#'     domain = paradox::ps(x = paradox::p_dbl(-5, 5))
#'   )
#'   instance <- bbotk::oi(
#'     objective,
#'     terminator = bbotk::trm("evals", n_evals = 8)
#'   )
#'   bbotk::opt("gittins", cost = 1, lambda = 0.01)$optimize(instance)
#' }
#' @seealso `vignette("hosts", package = "gittinsopt")`.
#' @name gittins_mlr3
NULL

# R6 supplies these to methods.
utils::globalVariables(c("self", "super"))

# Classes are made on demand, since their parents need not be installed.
new_bbotk_optimizer <- function() {
  R6::R6Class(
    "OptimizerBatchGittins",
    inherit = bbotk::OptimizerBatch,
    public = list(initialize = function() {
      super$initialize(
        id = "gittins", param_set = bbotk_settings(),
        param_classes = c("ParamLgl", "ParamInt", "ParamDbl", "ParamFct"),
        properties = c("single-crit", "dependencies"), packages = "gittinsopt",
        label = "Gittins Index", man = "gittinsopt::gittins_mlr3"
      )
    }),
    private = list(
      .optimize = function(inst) {
        optimize_instance(inst, self$param_set$values)
      },
      .assign_result = function(inst) assign_instance_result(inst)
    )
  )$new()
}

new_mlr3_tuner <- function() {
  mlr3tuning::TunerBatchFromOptimizerBatch$new(
    new_bbotk_optimizer(),
    man = "gittinsopt::gittins_mlr3"
  )
}

# gi_study() checks the values.
bbotk_settings <- function() {
  others <- c(
    "cost", "noise", "bound", "initial", "acquisition", "stopping", "pacing",
    "surrogate", "preset", "max_steps", "max_failures", "seed", "batch"
  )
  do.call(paradox::ps, c(
    list(lambda = paradox::p_dbl(0), budget = paradox::p_dbl(0)),
    lapply(stats::setNames(nm = others), function(name) paradox::p_uty())
  ))
}

optimize_instance <- function(instance, settings) {
  tuning <- inherits(instance$objective, "ObjectiveTuning")
  check_installed(
    c("bbotk", "paradox", if (tuning) c("mlr3", "mlr3tuning")),
    "to search by Gittins index"
  )
  set <- instance$search_space
  archive <- instance$archive
  if (set$length == 0) {
    return(instance$eval_batch(data.table::data.table()))
  }
  # Every configuration is scored on the same splits, so a second score of one
  # is no independent reading. A user who states the noise says otherwise.
  settings$repeats <- !tuning || !is.null(settings[["noise"]])
  noisy <- "noisy" %in% instance$objective$properties
  plan <- mlr3_fold_plan(instance, settings)
  settings$batch <- NULL
  fitted <- noisy && is.null(plan)
  settings$noise <- settings[["noise"]] %||% if (fitted) "fitted" else "none"
  settings$cost <- settings[["cost"]] %||% cost_learned()
  space <- paradox_space(set)
  search <- new_host_search(space, archive_direction(archive), settings)
  study <- search$study
  archive$data_extra$OptimizerBatchGittins <- study
  if (archive$n_evals > 0) {
    import_archive(search, archive, space, settings$repeats)
  }
  if (is.null(plan)) {
    run_instance(search, instance)
  } else {
    run_fold_race(new_fold_race(search, plan, mlr3_host(instance)))
  }
  report_host_failures(study)
  if (archive$n_evals == 0 && !instance$is_terminated) {
    abort_no_result(study)
  }
}

run_instance <- function(search, instance) {
  study <- search$study
  encode <- paradox_encoder(instance$search_space)
  while (!instance$is_terminated && !gi_should_stop(study)) {
    trial <- gi_suggest(study)
    result <- evaluate_in_instance(instance, archive_columns(encode, trial))
    if (is.null(result)) {
      gi_cancel(study, trial)
      break
    }
    host_observe(search, trial, result)
  }
}

archive_columns <- function(encode, trial) {
  c(
    encode(trial),
    list(gittins_index = trial$.index, expected_cost = trial$.expected_cost)
  )
}

import_archive <- function(search, archive, space, repeats) {
  points <- archive_points(archive, space)
  value <- archive$data[[archive$cols_y]]
  kept <- repeats | !duplicated(list2DF(c(points, list(value))))
  without_failure_messages(gi_import(
    search$study, points[kept, , drop = FALSE], value[kept],
    cost = if (search$timed) archive_times(archive)[kept]
  ))
}

archive_points <- function(archive, space) {
  points <- paradox_decoder(archive$search_space)(archive$data)
  new_frame(snap_points(points, space))
}

# NULL if the terminator fired while the suggestion was being made.
evaluate_in_instance <- function(instance, columns) {
  archive <- instance$archive
  row <- archive$n_evals + 1
  learner <- instance$objective[["learner"]]
  values <- learner$param_set$values
  result <- try_trial({
    instance$eval_batch(data.table::as.data.table(columns))
    list(
      value = archive$data[[archive$cols_y]][row],
      time = archive_times(archive)[row]
    )
  })
  error <- result$error
  ended <- inherits(error, c("terminated_error", "Mlr3ErrorBbotkTerminated"))
  # An error after the row was archived is a callback's, not the point's.
  if (!is.null(error) && !ended && archive$n_evals >= row) {
    stop(error)
  }
  if (isTRUE(result$time >= 0)) {
    result$seconds <- result$time
  }
  # mlr3tuning undoes a configuration only when it succeeds.
  if (!is.null(learner) && archive$n_evals < row) {
    learner$param_set$values <- values
    drop_unarchived_resamplings(archive)
  }
  if (!ended) result
}

# mlr3tuning stores a resampling before bbotk refuses its score of NA, and later
# finds a row's resampling by position.
drop_unarchived_resamplings <- function(archive) {
  stored <- archive[["benchmark_result"]]$uhashes
  kept <- intersect(stored, archive$data[["uhash"]])
  if (length(kept) == length(stored)) {
    return(invisible())
  }
  # $filter() refuses to leave nothing.
  archive$benchmark_result <- if (length(kept) == 0) {
    mlr3::BenchmarkResult$new()
  } else {
    archive$benchmark_result$filter(uhashes = kept)
  }
}

# The host's own choice is the best reading, which with noise is mostly luck.
assign_instance_result <- function(instance) {
  archive <- instance$archive
  study <- archive$data_extra[["OptimizerBatchGittins"]]
  best <- if (!is.null(study)) gi_best(study)
  if (NROW(best) == 0) {
    return(bbotk::assign_result_default(instance))
  }
  space <- paradox_space(instance$search_space)
  points <- archive_points(archive, space)
  row <- nearest_row(points, best)
  chosen <- lapply(as.list(archive$data), `[`, row)
  others <- setdiff(names(chosen), c(archive$cols_x, archive$cols_y))
  instance$assign_result(
    data.table::as.data.table(chosen[archive$cols_x]),
    unlist(chosen[archive$cols_y]),
    extra = data.table::as.data.table(chosen[others])
  )
}

# The trip through the host's logarithms moves a point's last digits.
nearest_row <- function(points, point) {
  gaps <- Map(function(column, value) {
    gap <- if (is.numeric(column)) {
      abs(column - as.double(value)) / max(abs(value), .Machine$double.xmin)
    } else {
      column != value
    }
    ifelse(is.na(gap), is.na(column) != is.na(value), gap)
  }, points, point[names(points)])
  which.min(Reduce(`+`, gaps))
}
