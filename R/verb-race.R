#' Find the best model on a benchmark without scoring them all
#'
#' A race has *arms* (models, prompts, configurations) and *items* (questions),
#' and each score of one arm on one item has a price. It looks for the arm with
#' the best mean over all the items. Each suggestion is a batch of items for the
#' arm with the top Gittins index, which weighs the arm's estimate, what more
#' scores could reveal, and what they cost.
#'
#' @section The two models:
#' By default a score depends on the ability of its arm and the difficulty of
#' its item, and the race stops when no rival's index beats the leader, so the
#' winner is seldom scored on every item. The race learns which arms answer as
#' the leader does, and compares those on fewer items. For a recommendation
#' with a guarantee, use [stop_confident()].
#'
#' With `preset = "paper"`, and for the [race_baselines], arms are independent.
#' [stop_gittins()] then waits until an arm with every score beats every index.
#' The `margin` in [gi_status()] is measured from the best such arm, and is
#' `Inf` while there is none. [stop_recommended()] stops much sooner, with less
#' assurance. `vignette("methods")` states both models.
#'
#' @section Goals and features:
#' The goal is the best arm, or the `top` few, or the cheapest arm `within` a
#' margin of the best. [gi_best()] lists first the arms that meet it.
#'
#' `arms` may be a data frame with a row for each arm. Its column `arm`, or else
#' its row names, gives the labels. Every other column is a feature, such as the
#' model, the prompt or the size, and scores of one arm then inform the arms
#' that resemble it. A feature that explains nothing is learned to be idle.
#'
#' @section Groups and weights:
#' `items` may be a data frame of `item`, and either or both of `group` and
#' `weight`. The target is then the weighted mean, and items are drawn in rounds
#' that cover every group in about the proportion of its weight. Without
#' `weight`, every item counts equally. For a macro average, in which every
#' group does, give each item one over the size of its group. `gi_leaderboard(by
#' = "group")` reports each group.
#'
#' @section Failures:
#' A failed call is not a zero, and is charged its expected cost unless you
#' report another. Its item goes into the arm's next batch, up to `retries`
#' times. After that it counts as `failed` says:
#'
#' * `"unknown"`, the default: it is forecast from the arm's other items. That
#'   flatters an arm that fails on the hard ones, so [gi_best()] and
#'   [gi_leaderboard()] warn if the missing scores could change the
#'   recommendation, and [stop_confident()] allows for any value of them.
#' * `"worst"`: the worst score in `range`. So does a failure that is imported.
#' * `"ignore"`: nothing. The arm's mean is that of its other items.
#'
#' An arm is retired, and so neither suggested nor recommended,
#' once `retire_after` different items and more than `retries` batches in a row
#' have failed, or all its items have. `gi_update(race, add = arm)` brings it
#' back. After a stop for `max_failures`, which suggests an outage, any
#' [gi_update()] forgives that whole run of failures.
#'
#' @section Limits:
#' A million arms, a million items, 500 million cells, 20,000 batches for one
#' arm, and 100 features. With [stop_confident()], `top` times the arms is at
#' most 10 million.
#'
#' @param arms A whole number, a vector of distinct labels, or a data frame of
#'   features.
#' @param items A whole number, a vector of distinct labels, or a data frame of
#'   `item`, `group` and `weight`.
#' @param direction String: `"maximize"` or `"minimize"`.
#' @param ... Must be empty: give the other arguments by name.
#' @param batch A whole number: how many items a suggestion holds. The default
#'   preset's first looks are shorter if the arms are many or the budget small.
#' @param cost The price of one item for one arm, in any unit. A number; a
#'   numeric vector over the arms, matched by name if it has names; a function
#'   from a data frame of `arm` and `item` to a vector, whose mean over an arm's
#'   items enters its index; or [cost_learned()], which uses the mean cost of
#'   each arm's scores so far, and about the mean of those for other arms.
#' @param lambda A positive number, or `NULL`: how much mean score one unit of
#'   cost is worth. If a point of accuracy is worth 20 dollars, it is
#'   `0.01 / 20`.
#' @param budget A positive number, or `NULL`: a cap on the total cost. Give
#'   `lambda`, `budget` or both, unless the default race has [stop_confident()].
#' @param top A whole number: how many of the best arms to find.
#' @param within A number, or `NULL`: find the cheapest arm whose mean is within
#'   this much of the best.
#' @param exact `TRUE`, `FALSE`, or `NULL` for the preset's: whether the winners
#'   must be scored on every item. `"paper"` and the baselines ask for that.
#' @param prior What you believe of an arm's mean before any score: a
#'   [prior_normal()], the name of a published prior listed there, or `NULL`.
#'   Then it is learned, or for `"paper"` is the general prior.
#' @param range Two numbers: the lowest and highest possible score of an item.
#' @param noise A positive number, or `NULL`: the standard deviation of an arm's
#'   scores across items. By default it is learned for each arm; `"paper"` takes
#'   the most it can be, half the range.
#' @param target String. `"finite"` is the mean over these very items, known
#'   exactly once all are scored. `"latent"` is the mean over the population
#'   that they were drawn from.
#' @param z A number: how many standard errors count against an arm in the
#'   recommendation. `NULL` means 0, or 1 for `"paper"` and the baselines.
#' @param acquisition An [acquisition] rule, one of the [race_baselines], or
#'   `NULL` for the top index.
#' @param stopping A [stopping] rule, or `NULL` for [stop_gittins()].
#' @param pacing [pace_decay()], or `NULL`: with no `lambda`, lower it whenever
#'   the race would otherwise stop. The last batches are cut short to fit.
#' @param preset String. `"paper"` is the published method, and stays fixed: the
#'   general prior (Gittins-G), the default stop and `z = 1`. `"default"`
#'   stops sooner, and may improve between releases.
#' @param seed A whole number, or `NULL` to draw one. It settles ties and the
#'   order of items, whatever order the labels are given in.
#' @param retries A whole number: how often a failed item is tried again.
#' @param retire_after A whole number or `Inf`: see Failures.
#' @param max_failures A whole number or `Inf`: how many suggestions in a row
#'   may fail before the race stops. `NULL` allows enough to retire three arms.
#' @param max_steps A whole number or `Inf`: the most suggestions to make.
#' @param failed String, or `NULL` for `"unknown"`: what an item that an arm
#'   keeps failing counts as. See Failures.
#' @inheritParams gi_store
#' @return A race: a handle that [gi_suggest()], [gi_observe()], [gi_run()] and
#'   the other verbs change in place. Its identifying columns are `arm` and
#'   `item`.
#' @references Xie, Q., He, Y. and Cao, N. (2026). Efficient cost-aware LLM
#'   evaluation via Bayesian bandit Gittins indices. ICML 2026 workshop.
#'   \doi{10.48550/arXiv.2609.25645}
#' @seealso [gi_leaderboard()], [gi_versus()], [gi_import()] for scores that you
#'   already have, and `vignette("llm-evaluation", package = "gittinsopt")`.
#' @examples
#' scores <- gi_simulate_scores(arms = 20, items = 300, seed = 1)
#' race <- gi_race(rownames(scores), 300, lambda = 1e-4, seed = 1)
#' while (!gi_should_stop(race)) {
#'   rows <- gi_suggest(race)
#'   gi_observe(race, rows, scores[rows$arm[1], rows$item])
#' }
#' race
#' head(gi_leaderboard(race))
#' @export
gi_race <- function(arms, items, direction = "maximize", ..., batch = 8,
                    cost = 1, lambda = NULL, budget = NULL, top = 1,
                    within = NULL, exact = NULL, prior = NULL,
                    range = c(0, 1), noise = NULL, target = "finite", z = NULL,
                    acquisition = NULL, stopping = NULL, preset = "default",
                    seed = NULL, retries = 2, retire_after = 16,
                    max_failures = NULL, max_steps = Inf, store = NULL,
                    name = NULL, if_exists = "error", pacing = NULL,
                    failed = NULL) {
  check_no_dots(...)
  table <- if (!missing(arms) && is.data.frame(arms)) read_arm_table(arms)
  arms <- table$arms %||% check_labels(arms, "arms", most_arms)
  sheet <- if (!missing(items) && is.data.frame(items)) read_item_table(items)
  items <- sheet[["items"]] %||% check_labels(items, "items", most_items)
  batch <- min(check_count(batch, "batch"), length(items))
  cap <- check_budget(budget)
  check_race_size(length(arms), length(items), batch, acquisition, cap)
  sign <- direction_sign(direction)
  range <- check_score_range(range)
  preset <- check_choice(preset, c("default", "paper"), "preset")
  rules <- check_rules(
    "a race", budget, acquisition %||% acq_pbgi(), stopping %||% stop_gittins(),
    pacing
  )
  pooled <- preset == "default" && !inherits(acquisition, "gi_acq_race")
  problem <- c(
    list(
      sign = sign, columns = c("arm", "item"), arms = arms, items = items,
      batch = batch, range = range, warmup = 0, preset = preset,
      prior = check_prior(prior %||% "general", arms, range),
      noise = check_spread(noise %||% (diff(range) / 2), "noise", range),
      target = check_choice(target, c("finite", "latent"), "target"),
      z = check_number(z %||% if (pooled) 0 else 1, "z", 0, 1000),
      pooled = pooled, learns_prior = pooled && is.null(prior),
      learns_noise = pooled && is.null(noise), features = table$features
    ),
    rules, check_race_goal(top, within, exact, length(arms), pooled),
    check_failure_policy(retries, retire_after, max_failures, batch)
  )
  problem$item_groups <- sheet$groups
  problem$item_weights <- sheet$weights
  problem$failed <- check_failed(failed)
  check_rules_usable(problem, budget)
  check_features_usable(problem)
  check_items_usable(problem)
  terms <- new_terms(
    lambda, budget, check_cost(cost, arms, "arm"), max_steps,
    self_ending = pooled && !is.null(confident_rule(problem$stopping))
  )
  problem$seed <- check_seed(seed)
  class(problem) <- "race_problem"
  race <- new_handle(problem, terms, "gi_race")
  # A cost function that cannot be used fails now.
  race_belief(state_of(race))
  place_handle(race, store, name, if_exists)
}

check_race_goal <- function(top, within, exact, arms, pooled) {
  goal <- list(
    top = check_count(top, "top", 1, arms),
    within = if (!is.null(within)) check_number(within, "within", 0),
    exact = check_flag(exact %||% !pooled, "exact")
  )
  if (goal$top > 1 && !is.null(within)) {
    abort("input", c(
      "{.arg top} and {.arg within} are different goals.",
      i = "Give one of them."
    ))
  }
  asked <- c(top = top > 1, within = !is.null(within), exact = !goal$exact)
  if (!pooled && any(asked)) {
    abort("input", c(
      "This value of {.arg {c('top', 'within', 'exact')[asked][1]}} needs the
       default {.arg preset}, and an {.arg acquisition} that is no baseline.",
      i = "The published method and the baselines look for the one best arm.
           {.fn stop_recommended} lets them stop before it is finished."
    ))
  }
  goal
}

check_score_range <- function(range) {
  ends <- check_numbers(range, "range", -1e100, 1e100)
  if (length(ends) != 2 || ends[2] - ends[1] < 1e-100) {
    abort("input", c(
      "{.arg range} must be two increasing numbers, not {list_values(ends)}.",
      i = "Give the lowest and the highest score, such as {.code c(1, 5)}."
    ))
  }
  ends
}

check_failure_policy <- function(retries, retire_after, max_failures, batch) {
  retries <- check_count(retries, "retries", 0, 1000)
  retire_after <- check_count(retire_after, "retire_after", infinite = TRUE)
  batches <- max(ceiling(min(retire_after, 1000) / batch), 2)
  list(
    retries = retries, retire_after = retire_after,
    max_failures = check_count(
      max_failures %||% (3 * (retries + 1) * batches), "max_failures",
      infinite = TRUE
    )
  )
}

check_rules_usable <- function(problem, budget) {
  plain <- problem$top == 1 && is.null(problem$within) && !problem$exact
  if (problem$pooled && !plain) {
    kind <- "a race with `top`, `within` or `exact`"
    check_rules(kind, budget, problem$acquisition, problem$stopping)
  }
  if (!is.null(confident_rule(problem$stopping))) {
    pairs <- problem$top * length(problem$arms)
    check_limit(pairs, most_claims, "pairs of a pick and a rival")
  }
}

check_features_usable <- function(problem) {
  if (problem$pooled && !problem$learns_prior && !is.null(problem$features)) {
    abort("input", c(
      "{.arg arms} has features, from which the prior is learned, and
       {.arg prior} is given too.",
      i = "Leave out {.arg prior}. A hunch about each arm can be a feature."
    ))
  }
}

# Unknown is NULL, as it is in a race that was saved without the choice.
check_failed <- function(failed) {
  choices <- c("unknown", "worst", "ignore")
  failed <- check_choice(failed %||% "unknown", choices, "failed")
  if (failed != "unknown") failed
}

check_items_usable <- function(problem) {
  if (has_item_table(problem) && !problem$pooled) {
    abort("input", c(
      "Groups and weights of {.arg items} need the default {.arg preset}, and
       an {.arg acquisition} that is no baseline.",
      i = "The published method and the baselines take all items to be alike."
    ))
  }
  if (has_item_table(problem) && problem$target != "finite") {
    abort("input", c(
      "Groups and weights of {.arg items} need {.code target = \"finite\"}.",
      i = "They define a mean over these very items."
    ))
  }
}
