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
#'     of its central 68%, and are `NA` until some run has finished. For a
#'     failed run they are `NA`, unless `target` is `"best"`;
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
  run <- match(trial_ids(state, charged)$.run, runs$number)
  new_frame(c(problem_present(state, ids), list(
    .state = run_states(runs), .value = state$problem$sign * final$value,
    .se = final$se, .index = state$problem$sign * final$index,
    .spent = sum_by(state$ledger$cost[charged], run, length(runs$number))
  )))
}

run_finals <- function(state) {
  view <- problem_view(state)
  runs <- view$runs
  settled <- runs$finished | (runs$failed & state$problem$target == "best")
  final <- lapply(runs[c("value", "se")], replace, !settled, NA)
  final$index <- replace(final$value, !runs$finished | !runs$allowed, NA)
  model <- curves_model(state)
  open <- which(!runs$finished & !runs$failed)
  if (is.null(model) || length(open) == 0 || !any(runs$finished)) {
    return(final)
  }
  view$taken <- view$taken[0, , drop = FALSE]
  field <- with_walks(view, new_field(view, open))
  scale <- model$scale
  final$value[open] <- scale$from(field$mean)
  final$se[open] <- scale$spread(field$mean, total_sd(field))
  lambda <- current_decision(state)$survey$signal$lambda
  # A spent budget sets no lambda, so the last one stands.
  lambda <- if (is.na(lambda)) state$memo$lambda %||% NA_real_ else lambda
  rows <- which(runs$allowed[open] & !is.na(field$cost + lambda))
  price <- log_price(scale, lambda)
  index <- index_function(field, knots_of(state))(rows, price)
  final$index[open[rows]] <- scale$from(index)
  final
}
