#' Rules for when to stop
#'
#' * `stop_gittins()`, the default, stops when no Gittins index beats the best
#'   value in hand. That is the same moment at which no point's expected
#'   improvement per unit of cost exceeds `lambda`. Without a `lambda` it never
#'   fires, and the budget is used up.
#' * `stop_never()` leaves the end to `budget` and `max_steps`.
#' * `stop_custom()` asks a function of yours, once the initial design is done.
#' * `stop_any()` and `stop_all()` combine rules: a study stops when any, or
#'   all, of them fire on one step.
#'
#' @param warmup A whole number, or `NULL` for the preset's: how many steps to
#'   take after the initial design before the rule may fire. It guards against a
#'   model that is too sure of itself after few points.
#' @param smooth A whole number: compare the mean of the signal's last `smooth`
#'   values instead, so that one search that misses its maximum cannot stop it.
#'   A study's is its best improvement per unit of cost; any other's, its
#'   margin.
#' @param ... Stopping rules.
#' @param fn A function that returns `TRUE` to stop or `FALSE`. It gets a list
#'   of `step` (since the initial design), `best`, `index`, `margin`, `spent`
#'   and `lambda`, as in [gi_status()], and `trials`, as from [gi_trials()].
#' @return An object for the `stopping` argument of any problem.
#' @seealso [other_stopping] for the rules that this one is compared with.
#' @references Xie, Q., Cai, L., Terenin, A., Frazier, P. and Scully, Z. (2025).
#'   Cost-aware stopping for Bayesian optimization.
#'   \doi{10.48550/arXiv.2507.12453}
#' @examples
#' space <- gi_space(x = gi_real(-5, 5))
#' good_enough <- stop_custom(function(status) status$best < 0.01)
#' gi_optimize(
#'   function(p) p$x^2, space, "minimize",
#'   budget = 30, stopping = good_enough
#' )
#' @name stopping
NULL

#' @rdname stopping
#' @export
stop_gittins <- function(warmup = NULL, smooth = 1) {
  warmup <- check_warmup(warmup)
  if (check_count(smooth, "smooth") > 1) {
    return(new_signal_rule(
      "smooth_gittins", "when improvement per cost averages under lambda",
      warmup, smooth
    ))
  }
  new_rule(
    "stop", "gittins", "when no index beats the best value",
    warmup = warmup
  )
}

#' @rdname stopping
#' @export
stop_never <- function() {
  new_rule("stop", "never", "never")
}

#' @rdname stopping
#' @export
stop_custom <- function(fn) {
  fn <- check_function(fn, "fn")
  new_rule("stop", "custom", "when your own function says so", fn = fn)
}

#' @rdname stopping
#' @export
stop_any <- function(...) {
  combine_rules("any", ", or ", rlang::list2(...))
}

#' @rdname stopping
#' @export
stop_all <- function(...) {
  combine_rules("all", ", and ", rlang::list2(...))
}

combine_rules <- function(name, joint, rules) {
  if (length(rules) == 0) {
    abort("input", "Give at least one stopping rule to combine.")
  }
  for (k in seq_along(rules)) {
    check_rule(rules[[k]], "stop", paste0("..", k))
  }
  labels <- vapply(rules, `[[`, "", "label")
  new_rule("stop", name, paste(labels, collapse = joint), rules = unname(rules))
}

# The first stop_confident() within `rule`, or NULL.
confident_rule <- function(rule) {
  if (inherits(rule, "gi_stop_confident")) {
    return(rule)
  }
  for (part in rule[["rules"]]) {
    found <- confident_rule(part)
    if (!is.null(found)) {
      return(found)
    }
  }
}

check_warmup <- function(warmup) {
  if (!is.null(warmup)) check_count(warmup, "warmup", lower = 0)
}

#' Stop a race as soon as its recommendation beats every index
#'
#' The recommendation-aware stop fires when no unfinished arm's index reaches
#' the estimate of the recommended arm. Unlike [stop_gittins()], it does not
#' wait for that arm to be scored on every item, so it spends far less. It is a
#' heuristic, and a lucky start can set it off: `warmup` guards against that.
#' Without a `lambda` it never fires. Other problems, and the default race,
#' measure from their recommendation anyway, so there the two are alike.
#'
#' @param warmup A whole number: how many suggestions to make before it may
#'   fire.
#' @return An object for the `stopping` argument of [gi_race()].
#' @examples
#' scores <- gi_simulate_scores(arms = 20, items = 300, seed = 1)
#' race <- gi_race(20, 300, lambda = 1e-4, stopping = stop_recommended())
#' gi_run(race, scores)
#' @export
stop_recommended <- function(warmup = 0) {
  new_rule(
    "stop", "recommended", "when no index reaches the recommended estimate",
    warmup = check_count(warmup, "warmup", lower = 0)
  )
}

#' Stop a race once its recommendation is right, with a stated confidence
#'
#' Stops when the scores show that the recommendation meets the race's goal to
#' within `tolerance`. The chance that it ever stops on one that does not is at
#' most `1 - level`, however often it is asked. That rests only on the random
#' order of the items and on the `range` of the scores: not on the race's model
#' or prior, which choose what to buy. `vignette("methods")` has the argument.
#'
#' * For the best arm: no other beats the pick by more than `tolerance`.
#' * For `top`: no other beats any of the picks by more than `tolerance`.
#' * For `within`: the pick is within `within + tolerance` of the best, and no
#'   cheaper arm is within `within - tolerance`.
#'
#' The default race then needs neither a `lambda` nor a `budget`, and a `lambda`
#' does not stop it. With no tolerance, arms that nearly tie are scored on
#' nearly every item.
#'
#' If a budget ends it first, `print()` and [summary.gi_race()] give the
#' confidence reached, which is nil until every rival has been tested. They also
#' count the rivals left and, except for `within`, give the tolerance that does
#' hold at `level`, if that is at most half the range.
#'
#' The claim is about the arms that are still in, on these items; or with
#' `target = "latent"`, on the population of which they are a random sample. A
#' score that you import counts once the random order reaches its item, so do
#' not choose the `seed` by the results. An item that an arm keeps failing
#' counts against the claim, unless `failed` in [gi_race()] says otherwise. If
#' that leaves the claim out of reach, the race ends as `exhausted`.
#'
#' @param level A number between 0 and 1: the confidence.
#' @param tolerance A number, in units of the score: a gap too small to matter.
#' @return An object for the `stopping` argument of [gi_race()].
#' @examples
#' scores <- gi_simulate_scores(arms = 20, items = 300, seed = 1)
#' sure <- stop_confident(0.95, tolerance = 0.01)
#' gi_run(gi_race(20, 300, stopping = sure, seed = 1), scores)
#' @export
stop_confident <- function(level = 0.95, tolerance = 0) {
  check_level(level)
  tolerance <- check_number(tolerance, "tolerance", 0, 1e100)
  new_rule(
    "stop", "confident",
    paste0(
      "when the goal is met",
      if (tolerance > 0) paste(" to within", format_number(tolerance)),
      ", with ", format_number(100 * level, 10), "% confidence"
    ),
    level = as.double(level), tolerance = tolerance
  )
}
