#' Is it time to stop, and why?
#'
#' The answer is known before anything more is paid, and asking changes nothing.
#' While `gi_should_stop()` is `FALSE`, [gi_suggest()] has something to give.
#'
#' @inheritParams gi_suggest
#' @return `gi_should_stop()` returns `TRUE` or `FALSE`. `gi_status()` returns a
#'   data frame of one row:
#'   * `stop`, and its `reason`:
#'     * `"continue"`: there is none;
#'     * `"converged"`: the stopping rule fired;
#'     * `"waiting"`: nothing more pays until pending results arrive;
#'     * `"budget"`: what is left of it buys nothing worthwhile;
#'     * `"exhausted"`: no option is left;
#'     * `"failing"`: `max_failures` suggestions in a row failed; or so many
#'       runs of curves did, and there is none to recommend;
#'     * `"limit"`: `max_steps`, or a size limit, was reached.
#'   * `best`: the value of the recommended option, with any weighted measures.
#'   * `index`: the top Gittins index among the options left; `NA` before there
#'     is a model.
#'   * `margin`: by how much that index beats `best`, or what pending trials are
#'     expected to bring if that is better. Positive while going on pays. A
#'     race with `preset = "paper"` measures it from the best finished arm.
#'   * `spent`: the cost of finished trials, imported ones aside.
#'   * `lambda`: yours, or the one now chosen to fit the budget.
#'   * `done`, `pending`, `failed`: counts of trials, related work aside.
#' @examples
#' study <- gi_study(gi_space(x = gi_real(-5, 5)), "minimize", lambda = 0.01)
#' while (!gi_should_stop(study)) {
#'   trial <- gi_suggest(study)
#'   gi_observe(study, trial, trial$x^2)
#' }
#' gi_status(study)
#' @export
gi_status <- function(x) {
  state <- state_of(x)
  now <- outlook(state)
  related <- state$ledger$state[which(!is.na(state$ledger$source))]
  new_frame(list(
    stop = now$reason != "continue", reason = now$reason, best = now$best,
    index = now$index, margin = now$margin, spent = state$spent,
    lambda = now$lambda, done = state$done - sum(related == "done"),
    pending = length(state$pending),
    failed = state$failed - sum(related == "failed")
  ))
}

#' @rdname gi_status
#' @export
gi_should_stop <- function(x) {
  outlook(state_of(x))$reason != "continue"
}

#' The best options so far
#'
#' Without noise these are the best values seen. With noise they are the tried
#' options with the best posterior means, since the best reading is mostly luck.
#' A race ranks the arms that have a score by their estimate (see `z` in
#' [gi_race()]), and boxes the prizes in hand. The stopping rule vouches for
#' first place only.
#'
#' @inheritParams gi_suggest
#' @param n A whole number or `Inf`: how many to return, at most.
#' @return A data frame, best first: the identifying columns, the estimate
#'   `.value` and its standard error `.se`. It has no rows before a success.
#'
#'   A study's measures follow. With `weights`, so does the `.total` by which
#'   the rows are ranked. With `limits` there are only points that meet them,
#'   and `.p_feasible` is the chance that they do, which is 1 without noise.
#' @examples
#' space <- gi_space(x = gi_real(-5, 5))
#' study <- gi_optimize(function(p) p$x^2, space, "minimize", budget = 10)
#' gi_best(study, n = 3)
#' @export
gi_best <- function(x, n = 1) {
  state <- state_of(x)
  best_frame(state, problem_best(state, check_count(n, "n", infinite = TRUE)))
}

best_frame <- function(state, best) {
  new_frame(c(
    problem_present(state, best$ids),
    list(.value = best$value, .se = best$se), best[["columns"]]
  ))
}

#' The history of a study
#'
#' `gi_trials()` lists everything that was suggested or imported, and
#' `gi_progress()` how the spend and the best value grew.
#'
#' @inheritParams gi_suggest
#' @return `gi_trials()` returns a data frame with a row for every measurement:
#'   the identifying columns, `.trial`, `.suggestion`, `.value`, `.se`, `.cost`
#'   (`NA` until it finishes), `.state` (`"pending"`, `"done"`, `"failed"` or
#'   `"cancelled"`), `.phase` (`"imported"`, `"initial"` or `"search"`),
#'   `.message`, the `.time` of its latest change, and `.stray`: is the result
#'   far worse or far better than the others predict? Only the default preset of
#'   a study or curves doubts a result, and later results may clear it. A study
#'   also has its measures, and any `.size`, `.block` and `.source`.
#'
#'   `gi_progress()` has a row for each suggestion that has results, in the
#'   order they came: `step`, `phase`, and then, as they stood after that step,
#'   `spent`, `best` and the top `index`. The index is `NA` before there is a
#'   model, and where the next result came before the next suggestion.
#'
#'   Steps that rested on a result which has since been mended or withdrawn, or
#'   on other `limits` or `weights` than today's, have no index, and their
#'   `best` is worked out again. Except in a study without noise, that is done
#'   for at most 40 evenly spaced steps, and carried on between them.
#' @examples
#' space <- gi_space(x = gi_real(-5, 5))
#' study <- gi_optimize(function(p) p$x^2, space, "minimize", budget = 8)
#' gi_trials(study)
#' gi_progress(study)
#' @export
gi_trials <- function(x) {
  trials_frame(state_of(x))
}

#' @rdname gi_trials
#' @export
gi_progress <- function(x) {
  state <- state_of(x)
  ledger <- state$ledger
  finished <- order(ledger$finished, na.last = NA)
  suggestion <- ledger$suggestion[finished]
  last <- finished[!duplicated(suggestion, fromLast = TRUE)]
  steps <- unname(split(finished, match(suggestion, ledger$suggestion[last])))
  noted <- noted_outlooks(x, state, ledger$finished[last])
  new_frame(list(
    step = seq_along(steps),
    phase = ledger$phase[last],
    spent = cumsum(vapply(steps, function(rows) sum(ledger$cost[rows]), 0)),
    best = problem_best_path(state, steps, noted$best()),
    index = noted$index
  ))
}
