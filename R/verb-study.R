#' Cost-aware Bayesian optimization
#'
#' A study models the outcome with a Gaussian process, gives every point a
#' Gittins index from its posterior and its cost, suggests the point with the
#' best index, and stops when no index beats the best value in hand. Drive it
#' with [gi_suggest()] and [gi_observe()], or with [gi_run()]. `gi_optimize()`
#' is `gi_study()` followed by `gi_run()`.
#'
#' @section Noise:
#' Without noise no point is tried twice, and the best value seen is the
#' recommendation. With noise, a point may be repeated, and the recommendation
#' is the tried point with the best posterior mean. A standard error given with
#' a result is added to `noise`, and makes any study noisy; results without one,
#' and future ones, are taken to have the average.
#'
#' @section Sizes and blocks:
#' With a `size`, a result is the mean of `.size` units, such as visitors,
#' simulations or replicates, and each suggestion says how many to run. Tries
#' start small, and grow with what is already known at their point. Set the
#' least to what is worth a round of your time, since only units are priced.
#' Give `.size` with imported results, and `.size` or `.block` in the list that
#' `fn` returns. Under `"binomial"`, an `se` is only recorded.
#'
#' A measure with a limit has the same size. If all its values are whole numbers
#' of successes among their `.size`, as a simulated power is, it is modelled as
#' a share. `noise = "none"` then says that the outcome itself is exact.
#'
#' Give results a `block` (see [gi_observe()]) where a week or a plate shifts
#' them all alike. Only results that share a block can be compared closely, so
#' suggest several at a time. See `vignette("ab-tests")`.
#'
#' @section More than one outcome:
#' `limits`, `weights` and `measures` name further things that each try
#' measures. Give them as columns to [gi_observe()], or in the list that `fn`
#' returns. Each one with a limit or a weight has a model of its own, which is
#' noisy if the study is. [gi_front()] shows the trade-offs, and [gi_update()]
#' changes the terms.
#'
#' A try that misses a limit wins nothing, so its cost is divided by its chance
#' of meeting them all. A miss is never recommended, and nor is a point whose
#' measure is missing. Under noise a point must be on the right side of every
#' limit with 90% probability. While nothing meets the limits, the study looks
#' for something that does; it gives up only after 25 + 5d results, and when the
#' chance is too small to pay for.
#'
#' With `weights` the study optimizes a total, and lambda, the index,
#' [predict()] and the `best` of [gi_status()] are of that total. It makes no
#' use of a `bound`.
#'
#' @section Unclean results:
#' The default preset needs no setting for a ruined reading, a penalty value, a
#' long tail or a plateau. It compresses the poorer half of the results, and
#' discounts any that the others contradict. [gi_trials()] marks as `.stray`
#' those that are far off, and `print()` names them. One that is far too good is
#' still recommended, as it may be true, so check it. [gi_shortfall()] says what
#' a stop may have left on the table.
#'
#' While all its results are equal a study keeps exploring, and concludes that
#' the outcome is flat only after 25 + 5d of them.
#'
#' @section Batches, repeats and failures:
#' Suggestions keep away from pending trials, and must beat the best that those
#' are expected to bring. Without noise, the default preset suggests no point
#' within 1% of a tried one in every input, unless it is expected to gain its
#' price. If you round suggestions and record them `as_run`, it learns your
#' steps from the first three, and keeps a step away.
#'
#' The index allows for the chance of failure, once a trial has failed, and a
#' failed point is not suggested again.
#'
#' @section Presets:
#' Here and above, d is the number of inputs.
#'
#' | | `"default"` | `"paper"` |
#' |---|---|---|
#' | `initial` | 2(d + 1), cut short at half the budget | 2(d + 1) |
#' | for a table | at most 6 or d + 1, whichever is more | 2(d + 1) |
#' | its points | cheap ones favoured | blind to cost |
#' | priors (see [gi_gp()]) | log-normal | gamma |
#' | `roughness` (see [gi_surrogate()]) | fitted | 0.001 standard deviations |
#' | `caution` | 1 to 3 when there is a `lambda` | 1 |
#' | poor results and strays | compressed and discounted | taken as they are |
#' | refits | warm-started | from cold, at every step |
#' | warm-up of [stop_gittins()] | 10 | 20 |
#' | `max_steps` | 300, or 1,000 with a budget | 200 |
#' | `pacing` | [pace_remaining()] | [pace_decay()] |
#'
#' `"paper"` is the published method, and stays fixed. `"default"` may improve
#' between releases; `vignette("methods")` states it.
#'
#' @section Size limits:
#' A study takes up to 200 inputs, ten million candidates, 5,000 trials and 200
#' measures, of which 20 may have a limit or a weight.
#'
#' @param space From [gi_space()] or [gi_candidates()]: what can be tried.
#' @param direction String: `"minimize"` or `"maximize"`.
#' @param ... For `gi_optimize()`, arguments of `gi_study()`. Otherwise empty.
#' @param cost What one evaluation costs, in any unit: a number; a numeric
#'   vector over the candidates, matched to the table's row names if it is
#'   named; a function from a data frame of points to their costs;
#'   [cost_learned()]; or [cost_setup()]. A function must depend on its point
#'   alone, not on the time or on earlier tries, as its answers are cached. A
#'   cost reported with a result replaces the declared one.
#' @param lambda A positive number, `"auto"` or `NULL`: how much of the outcome
#'   one unit of cost is worth. [gi_what_if()] helps to choose it. `"auto"`
#'   waits for the initial design, and then prices an average try at 1% of the
#'   gap from the median result to the best. The choice is logged, is shown by
#'   `print()` and [gi_status()], and stays until you change it.
#' @param budget A positive number, or `NULL`: a cap on the total cost, the
#'   initial design included. With no `lambda` it is used up; with both, the
#'   first to bind stops the study. One of the two must be given.
#' @param noise `"none"`, `"fitted"`, or a number: the known standard deviation
#'   of a reading. With a `size` it is that of one unit, is `"fitted"` unless
#'   given, and may be `"binomial"`: each result is a share from 0 to 1.
#' @param size One or two whole numbers up to 1e12, or `NULL`: the units in each
#'   try, or the least and the most. `cost` is then that of one unit.
#' @param bound A number, or `NULL`: the best that the outcome could possibly
#'   be, such as an accuracy of 100. Gains past it are not counted, so the study
#'   stops sooner when it is close. A result past it gives a warning, unless
#'   a known `noise` or its `se` explains it.
#' @param initial A whole number, a data frame or `NULL`: the size of the
#'   initial design, toward which imported results count, or your own points to
#'   try first. The package's own is a Latin hypercube for a space, and a random
#'   sample for a table. Where known costs differ more than fourfold, the
#'   default preset draws points in inverse proportion to their cost instead.
#' @param acquisition An [acquisition] rule.
#' @param stopping A [stopping] rule.
#' @param pacing A [pacing] rule, or `NULL`; used when there is no `lambda`.
#' @param surrogate Settings from [gi_surrogate()], or a [surrogate_custom()].
#' @param preset String: `"default"` or `"paper"`. It fills in the arguments
#'   left `NULL`.
#' @param max_steps A whole number, `Inf` or `NULL`: the most suggestions after
#'   the initial design, failed ones included. With 0, only the design is run.
#' @param max_failures A whole number or `Inf`: stop after so many failed
#'   suggestions in a row.
#' @param seed A whole number, or `NULL` to draw one from R's generator, which
#'   is otherwise untouched. On one platform and release, the same seed and
#'   results give the same suggestions.
#' @param repeats Logical: may a noisy study suggest a point again? Give `FALSE`
#'   if the error would be the same, as it is on fixed cross-validation folds.
#'   A data frame in `initial` is still run as given.
#' @param limits A named list, or `NULL`: for each measure, the lower and upper
#'   end of the range that it must lie in, as in `list(impurity = c(-Inf, 2))`.
#' @param weights A named numeric vector, or `NULL`: what one unit of each
#'   measure adds to the outcome, as in `c(minutes = -0.1)`.
#' @param measures A character vector, or `NULL`: measures that are only
#'   recorded. They may be numbers, logicals or text.
#' @inheritParams gi_run
#' @inheritParams gi_store
#' @return A study: a handle that the verbs change in place.
#' @seealso [gi_status()], [gi_best()], [gi_trials()], [predict.gi_study()],
#'   [gi_update()], and `vignette("gittinsopt")`.
#' @examples
#' space <- gi_space(x = gi_real(0, 10), effort = gi_integer(1, 20))
#' error <- function(p) sin(p$x) + 0.05 * p$x + 2 / p$effort
#'
#' # A try costs its effort, and a unit of effort is worth 0.001 of error
#' study <- gi_study(
#'   space, "minimize",
#'   cost = function(p) p$effort, lambda = 0.001, seed = 1
#' )
#' while (!gi_should_stop(study)) {
#'   trial <- gi_suggest(study)
#'   gi_observe(study, trial, error(trial))
#' }
#' study
#'
#' gi_optimize(error, space, "minimize", budget = 15, seed = 1)
#' @export
gi_study <- function(space, direction, ..., cost = 1, lambda = NULL,
                     budget = NULL, noise = "none", bound = NULL,
                     initial = NULL,
                     acquisition = acq_pbgi(), stopping = stop_gittins(),
                     pacing = NULL, surrogate = gi_surrogate(),
                     preset = "default", max_steps = NULL, max_failures = 10,
                     seed = NULL, store = NULL, name = NULL,
                     if_exists = "error", repeats = TRUE, limits = NULL,
                     weights = NULL, measures = NULL, size = NULL) {
  check_no_dots(...)
  check_space(space)
  size <- check_size_range(size)
  if (!is.null(size) && missing(noise)) {
    noise <- "fitted"
  }
  sign <- direction_sign(direction)
  preset <- check_choice(preset, c("default", "paper"), "preset")
  settings <- study_preset(preset, capped = !is.null(budget))
  domain <- new_domain(space)
  priced <- setup_terms(list(cost = cost), space$inputs)
  terms <- new_terms(
    lambda, budget, check_point_cost(priced$cost, domain),
    max_steps %||% settings$max_steps,
    auto = TRUE
  )
  terms$change <- priced$change
  problem <- list(
    space = space, sign = sign, preset = preset,
    columns = c(names(space$inputs), if (!is.null(space$table)) ".row"),
    noise = check_study_noise(noise, size),
    bound = if (!is.null(bound)) check_number(bound, "bound"),
    design = check_initial(initial, domain, settings$share, settings$thrifty),
    surrogate = check_surrogate(surrogate, space$inputs, settings),
    warmup = settings$warmup, cold_refits = settings$cold_refits,
    nugget = settings$nugget,
    max_failures = check_count(max_failures, "max_failures", infinite = TRUE),
    seed = check_seed(seed), repeats = check_flag(repeats, "repeats")
  )
  own <- inherits(surrogate, "gi_surrogate_custom")
  if (own && !is.null(size)) {
    abort("input", "{.arg size} is for a study with the package's own model.")
  }
  problem$size <- size
  if (is.null(initial) && domain$is_table && preset == "default" && !own) {
    most <- max(table_design, length(space$inputs) + 1)
    problem$design$size <- min(problem$design$size, most)
  }
  pacing <- pacing %||% settings$pacing
  kind <- study_kind(problem)
  rules <- check_rules(kind, budget, acquisition, stopping, pacing)
  problem <- structure(c(problem, rules), class = "study_problem")
  measured <- new_measure_terms(limits, weights, measures, problem$columns)
  terms <- c(terms, measured)
  check_fits_measures(problem, terms)
  place_handle(new_handle(problem, terms, "gi_study"), store, name, if_exists)
}

#' @rdname gi_study
#' @export
gi_optimize <- function(fn, space, direction, ..., max_trials = Inf,
                        progress = rlang::is_interactive()) {
  check_function(fn, "fn")
  study <- gi_study(space, direction, ...)
  # The caller holds no handle yet, so an early end must hand it over.
  withCallingHandlers(
    tryCatch(
      gi_run(study, fn, max_trials = max_trials, progress = progress),
      interrupt = function(interrupt) {
        warn("interrupt", "Interrupted. {.fn gi_run} resumes this study.")
        study
      }
    ),
    gittinsopt_error_callback = function(cause) {
      cause$study <- study
      cause$footer <- c(i = "The study so far is in this error's `study`.")
      stop(cause)
    }
  )
}

study_preset <- function(preset, capped) {
  switch(preset,
    default = list(
      warmup = study_defaults$warmup,
      max_steps = study_defaults$max_steps[1 + capped], prior = "default",
      pacing = pace_remaining(), cold_refits = FALSE, nugget = "roughness",
      share = study_defaults$design_share, thrifty = TRUE
    ),
    paper = list(
      warmup = 20, max_steps = 200, prior = "paper",
      pacing = pace_decay(), cold_refits = TRUE, nugget = 1e-6, share = Inf,
      thrifty = FALSE
    )
  )
}

study_kind <- function(problem) {
  own <- inherits(problem$surrogate, "gi_surrogate_custom")
  if (own) "a study with your own model" else "a study"
}

check_space <- function(space) {
  wanted <- "gi_space() or gi_candidates()"
  check_class(space, c("gi_space", "gi_candidates"), "space", wanted)
}

check_study_noise <- function(noise, size) {
  if (identical(noise, "binomial") && is.null(size)) {
    abort("input", c(
      "{.code noise = \"binomial\"} needs a {.arg size}.",
      i = "Give the units in a try, or the least and the most."
    ))
  }
  if (rlang::is_string(noise, c("none", "fitted", "binomial"))) {
    return(if (noise == "none") 0 else noise)
  }
  if (!is_number(noise) || !is.finite(noise) || noise < 0) {
    abort_argument(
      noise, "noise",
      "\"none\", \"fitted\", \"binomial\" or a standard deviation",
      "For one that differs between results, give `se` to gi_observe()."
    )
  }
  as.double(noise)
}

check_surrogate <- function(surrogate, inputs, settings) {
  wanted <- "from gi_surrogate() or surrogate_custom()"
  check_class(surrogate, "gi_surrogate", "surrogate", wanted)
  unit_lengthscales(surrogate$lengthscale, inputs)
  surrogate$prior <- surrogate$prior %||% settings$prior
  surrogate
}
