#' Tune runs that report stage by stage
#'
#' For training runs, resampling folds and anything else that reports as it goes
#' and can be paused. Every paused run and every untried configuration gets a
#' Gittins index, from the forecast of its final value and the cost of the
#' stages left. The best index decides whether to start a configuration, resume
#' a run, or stop, so poor runs are left after a few stages.
#'
#' A suggestion is one stage of one run: the inputs, the number of the `.run`,
#' and the `.stage` to do. A run's stages come in order, one at a time, so keep
#' each run's checkpoint under its number. [gi_runs()] lists the runs.
#'
#' The study starts `initial` runs, and takes the best of them to the end to see
#' a whole curve; with only a budget, others may overtake it on the way. A run
#' is reconsidered at stages 1, 2, 3, 5, 8, 12 and so on, or at each if there
#' are eight or fewer. Finished runs show how much early values tell, and where
#' that is little, the search turns to whole runs. `vignette("methods")` states
#' the model.
#'
#' @section Runs that end early or fail:
#' If a run is over before its last stage, as when it has converged, record that
#' stage with `message = "finished"`; in [gi_run()], return
#' `list(value = , message = "finished")`. If you find out only when asked for
#' one more stage, give that message with a value of `NA`: that stage counts as
#' a failed trial, and the run as finished. How long runs last is learned, and
#' lowers the expected cost of the others.
#'
#' Any other `NA` fails the run. It is not resumed unless [gi_correct()] mends
#' it, and a second model learns where runs fail. Under `target = "best"` its
#' earlier values still count. While there is no run to recommend, the stopping
#' rule does not fire, and `max_failures` failed runs stop the study.
#'
#' A run that diverges, or a ruined reading, does not mislead the forecasts of
#' other runs. [gi_trials()] marks as `.stray` a reading that stands out from
#' those on both sides of it.
#'
#' @section Other verbs:
#' [gi_best()] ranks finished runs, or under `target = "best"` all runs, with
#' the `.stage` that gave the value. Until a run has finished it gives the
#' furthest ones, at their values so far. An `se` given with the results shows
#' in its `.se`, but the forecasts and the choice of runs do not use it.
#'
#' [gi_import()] takes a row for each stage, with the inputs, `.stage` (by
#' default the last) and optionally your own `.run` numbers; without them, rows
#' with equal inputs are one run. Stages may be missing. An unfinished run may
#' be resumed, unless you rule it out with
#' `gi_update(x, exclude = list(.run = ))`.
#'
#' @section Limits:
#' Up to 10,000 stages and 2,000 runs. Each configuration is run once, unless
#' `initial` repeats it. Of a table with more than 250 open rows, each step
#' weighs a fresh sample.
#'
#' @inheritParams gi_study
#' @param stages A whole number: how many stages a full run has.
#' @param ... Must be empty.
#' @param target String: what a run is worth. `"last"` is its last value;
#'   `"best"` its best, for when you keep the best checkpoint; and `"mean"` the
#'   mean of its values, for resampling folds.
#' @param cost What one stage costs, in any unit: a number; a numeric vector
#'   over the candidates, or else over the stages; a function from a data frame
#'   of inputs, `.run` and `.stage` to their costs; or [cost_learned()]. A cost
#'   reported with a result replaces it.
#' @param initial A whole number, a data frame or `NULL`: how many runs to start
#'   before there is a model, or your own configurations to start first. The
#'   default is 2(d + 1) for d inputs, cut short at a quarter of the budget.
#' @param stopping A [stopping] rule. A step is one stage, and the default
#'   warm-up is 10 of them.
#' @param preset String: `"default"` or `"paper"`. No method for curves has been
#'   published, so `"paper"` is a plainer one that stays fixed. It takes every
#'   reading as it is, and does not turn to whole runs.
#' @param max_steps A whole number, `Inf` or `NULL`: the most stages after the
#'   initial design. The default is 300 full runs' worth, or no limit with a
#'   `budget`.
#' @return A study of curves: a handle that the verbs change in place.
#' @seealso [gi_runs()], and `vignette("learning-curves")`.
#' @examples
#' space <- gi_space(rate = gi_real(0.01, 1, log = TRUE))
#' loss <- function(p) exp(-p$rate * p$.stage) + 0.3 * p$rate
#'
#' # One epoch is worth 0.001 of loss
#' curves <- gi_curves(space, stages = 20, "minimize", lambda = 0.001, seed = 1)
#' gi_run(curves, loss)
#' gi_runs(curves)
#' @export
gi_curves <- function(space, stages, direction, ..., target = "last", cost = 1,
                      lambda = NULL, budget = NULL, initial = NULL,
                      acquisition = acq_pbgi(), stopping = stop_gittins(),
                      preset = "default", max_steps = NULL, max_failures = 10,
                      seed = NULL, store = NULL, name = NULL,
                      if_exists = "error", pacing = NULL) {
  check_no_dots(...)
  check_space(space)
  stages <- check_count(stages, "stages")
  check_limit(
    stages, most_curve_stages, "stages", "Let a stage be several iterations."
  )
  sign <- direction_sign(direction)
  preset <- check_choice(preset, c("default", "paper"), "preset")
  domain <- new_domain(space)
  runs <- if (is.null(budget)) curves_defaults$max_runs else Inf
  cost <- check_point_cost(cost, domain, stages)
  max_steps <- max_steps %||% (runs * stages)
  terms <- new_terms(lambda, budget, cost, max_steps, auto = TRUE)
  design <- check_initial(initial, domain, curves_defaults$design_share, FALSE)
  check_limit(design$size, most_runs, "runs")
  problem <- list(
    space = space, stages = stages, sign = sign, preset = preset,
    columns = c(
      names(space$inputs), if (!is.null(space$table)) ".row", ".run", ".stage"
    ),
    target = check_choice(target, c("last", "best", "mean"), "target"),
    design = design, warmup = curves_defaults$warmup,
    max_failures = check_count(max_failures, "max_failures", infinite = TRUE),
    seed = check_seed(seed)
  )
  rules <- check_rules("curves", budget, acquisition, stopping, pacing)
  problem <- structure(c(problem, rules), class = "curves_problem")
  place_handle(new_handle(problem, terms, "gi_curves"), store, name, if_exists)
}
