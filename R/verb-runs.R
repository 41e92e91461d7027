# What a study of curves says about its runs.

#' The runs of a study of curves
#'
#' Where each run stands, and where it is expected to end. [gi_trials()] has the
#' curves themselves.
#'
#' @param x A study of curves, from [gi_curves()].
#' @return A data frame with a row for each run: its inputs (and `.row`, for a
#'   table of candidates), then
#'   * `.run`: its number;
#'   * `.stage`: the last stage that has a value, or 0;
#'   * `.state`: `"running"` (a stage is pending), `"paused"`, `"finished"` or
#'     `"failed"`;
#'   * `.value` and `.se`: its final value, as the study's `target` defines it.
#'     For an unfinished run they are the forecast's median and half the width
#'     of its central 68%, and are `NA` until some run has finished;
#'   * `.index`: its Gittins index, which for a finished run is its value. It is
#'     `NA` for a run that failed or was excluded;
#'   * `.spent`: what its stages were charged.
#' @examples
#' space <- gi_space(rate = gi_real(0.01, 1, log = TRUE))
#' curves <- gi_curves(space, stages = 10, "minimize", budget = 40, seed = 1)
#' gi_run(curves, function(p) exp(-p$rate * p$.stage) + 0.3 * p$rate)
#' gi_runs(curves)
#' @export
gi_runs <- function(x) {
  check_class(x, "gi_curves", "x", "a study of curves, from gi_curves()")
  state <- state_of(x)
  runs <- curve_runs(state)
  final <- run_finals(state)
  ids <- c(runs$points$ids, list(.run = runs$number, .stage = runs$reached))
  charged <- which(!is.na(state$ledger$finished))
  run <- factor(match(trial_ids(state, charged)$.run, runs$number),
    levels = seq_along(runs$number)
  )
  new_frame(c(problem_present(state, ids), list(
    .state = run_states(runs), .value = state$problem$sign * final$value,
    .se = final$se, .index = state$problem$sign * final$index,
    .spent = unname(vapply(split(state$ledger$cost[charged], run), sum, 0))
  )))
}

run_states <- function(runs) {
  states <- rep("paused", length(runs$number))
  states[runs$busy] <- "running"
  states[runs$failed] <- "failed"
  replace(states, runs$finished, "finished")
}

final_forecast <- function(model, options) {
  sd <- total_sd(options)
  at <- function(z) unwarp(model, options$mean + z * sd)
  list(value = at(0), se = (at(1) - at(-1)) / 2)
}

run_finals <- function(state) {
  view <- curves_view(state)
  runs <- view$runs
  settled <- runs$finished | (runs$failed & state$problem$target == "best")
  final <- lapply(runs[c("value", "se")], replace, !settled, NA)
  final$index <- replace(final$value, !runs$finished | !runs$allowed, NA)
  model <- curves_belief(state, "outcome")
  open <- which(!runs$finished & !runs$failed)
  if (is.null(model) || length(open) == 0 || !any(runs$finished)) {
    return(final)
  }
  view$taken <- view$taken[0, , drop = FALSE]
  options <- with_walks(view, list_options(view, open))
  forecast <- final_forecast(model, options)
  final$value[open] <- forecast$value
  final$se[open] <- forecast$se
  # A spent budget sets no lambda, so the last one stands.
  lambda <- state$terms$lambda %||% current_plan(state)$lambda %||%
    state$memo$lambda %||% NA_real_
  rows <- which(runs$allowed[open] & !is.na(options$cost + lambda))
  index_at <- index_function(options, knots_of(state))
  index <- index_at(rows, quantize(log(lambda) - log(model$scale)))
  final$index[open[rows]] <- unwarp(model, index)
  final
}

best_run_value <- function(state) {
  runs <- curve_runs(state)
  state$problem$sign * runs$value[rank_runs(state, runs)[1]]
}

#' @export
problem_best.curves_problem <- function(state, n) {
  runs <- curve_runs(state)
  rows <- utils::head(rank_runs(state, runs), n)
  ids <- c(runs$points$ids, list(.run = runs$number, .stage = runs$stage))
  list(
    ids = take_rows(ids, rows), value = state$problem$sign * runs$value[rows],
    se = replace(runs$se, !is_held(state, runs), NA)[rows]
  )
}

#' @export
problem_describe.curves_problem <- function(state) {
  problem <- state$problem
  domain <- study_domain(state)
  space <- problem$space
  space$table <- if (domain$is_table) domain$ids
  list(
    title = paste0(
      "Runs of up to ", count_of(problem$stages, "stage"), ", to ",
      if (problem$sign > 0) "maximize" else "minimize", " their ",
      problem$target, " value, over ", describe_space(space), "."
    ),
    unit = "stage", notes = describe_runs(state),
    details = function() curves_details(state)
  )
}

describe_runs <- function(state) {
  runs <- curve_runs(state)
  if (length(runs$number) == 0) {
    return(NULL)
  }
  kinds <- c("finished", "running", "paused", "failed")
  counts <- tabulate(match(run_states(runs), kinds), length(kinds))
  provisional <- !any(is_held(state, runs)) &&
    length(rank_runs(state, runs)) > 0
  paste0(
    "Runs: ", toString(paste(counts, kinds)[counts > 0]), ".",
    if (provisional) " The best above is not yet a final value."
  )
}

curves_details <- function(state) {
  problem <- state$problem
  own <- curves_belief(state, "outcome")$kernel$own
  c(
    paste0("It chooses ", problem$acquisition$label, "."),
    if (!is.null(state$terms$lambda)) {
      paste0("It stops ", problem$stopping$label, ".")
    },
    paste0("It compares runs at stages ", toString(knots_of(state)), "."),
    if (!is.null(own)) {
      paste0(
        "The inputs account for about ", round(100 * (1 - own)),
        "% of the differences between curves; the rest is each run's own."
      )
    },
    paste0("The seed is ", format(problem$seed, scientific = FALSE), ".")
  )
}
