# What a decision asks of a problem: its options, what trying each would reveal,
# and its price. Methods dispatch on a view's `kind`, and all values are
# maximized, except `best`, which is the user's.

# The belief, with pending work allowed for. new_view() has the common fields:
# the budget `left`, the `steps` taken and a random `key`. Optionally
#   premature, full  no rule may fire yet; no more trials are allowed
#   lost             with nothing to recommend, the trials that ended in failure
#   check_room       refuses the `count`th of `n` picks, past a size limit
problem_view <- function(state, ...) UseMethod("problem_view", state$problem)

# The view with a pick from `options` in hand too. A pick has its rows' `ids`
# and `cost`, its `phase` and, where known, its `index` and `margin`.
view_claim <- function(view, pick, options) UseMethod("view_claim", view$kind)

# A batch's picks in the order in which to run them, each with its cost then.
# The view has claimed all but the last.
view_order <- function(view, picks) UseMethod("view_order", view$kind)

# Plain numbers that later suggestions need, for the log.
view_memo <- function(view, picks) UseMethod("view_memo", view$kind)

# Options are a view, and a `reason` why there are none, or else their `stage`.
# In a "design", a "planned" stage or a "blind" one, which has no model and may
# be `flat`, they hold the `pick`. In a "search" they hold
#   scale, target    the scale of their laws, and the value to beat on it
#   size             the number of inputs, or of options
#   pace, mean_cost  for pace_remaining(); or a `ladder` of lambdas
#   top              once they are ranked
#   bold             the aim of a pick that does not pay, if that needs one
# A view that is `searching` asks for a search whenever there is a model.
# Two functions may give others: `unbounded`, if the budget hides any, and
# `wider`, for a closer look before giving up.
view_options <- function(view) UseMethod("view_options", view$kind)

# The top `index` and its `margin`, in the user's units, with `lambda` and the
# `pick`. If the budget does not cover that option, the pick is the best that it
# does, or NULL, and `within` has that one's margin.
options_top <- function(options, lambda, ...) {
  UseMethod("options_top", options$kind)
}

# The same, at the lambda that puts the top index `aim` above the target.
options_top_at <- function(options, aim) {
  UseMethod("options_top_at", options$kind)
}

# By option, on the scale: the `mean` and `spread` of its value, the `sd` that
# trying it would reveal, its `cost`, and `log_cost` per success. `ids` is a
# function, as are any exact `index`, `log_gain` and `quantile`. Those that may
# be picked are given in their `order` for ties. A study's options cannot be
# listed, so it has forecast_points() instead.
options_forecast <- function(options) {
  UseMethod("options_forecast", options$kind)
}

# What is `found` by a scorer: at least the best `score`.
options_best <- function(options, scorer, ...) {
  UseMethod("options_best", options$kind)
}

# The pick of what was found.
options_take <- function(options, found) UseMethod("options_take", options$kind)

# A function from a forecast to `n` draws of the options' `value`.
options_draws <- function(options, n, key) {
  UseMethod("options_draws", options$kind)
}

# A forecast of all that could be best, with the row of the `leader`. Options
# that cannot be listed give about so many `points`.
options_field <- function(options, points) {
  UseMethod("options_field", options$kind)
}

# Every option that might beat the leader, fit for options_field(). They have a
# `reason` if there is none, and are NULL without a model.
options_ahead <- function(view) UseMethod("options_ahead", view$kind)

# The options with the law of what is `held`, by the best `share` of results.
options_in_hindsight <- function(options, share, model = NULL) {
  UseMethod("options_in_hindsight", options$kind)
}

# A small likeness of the options, for play_game().
options_game <- function(options) UseMethod("options_game", options$kind)

# The final `value` of each finished option, and the `trial` that gave it.
problem_values <- function(state) UseMethod("problem_values", state$problem)

# What most problems leave as it is --------------------------------------------

#' @export
view_memo.default <- function(view, picks) NULL

#' @export
view_order.default <- function(view, picks) picks

#' @export
options_ahead.default <- function(view) view

#' @export
options_in_hindsight.default <- function(options, share, model = NULL) options

# Options that can be listed, and are taken to be independent ------------------

#' @export
options_best.default <- function(options, scorer, ...) {
  forecast <- options_forecast(options)
  score <- scorer$score(forecast)$value
  ranked <- forecast$order[order(-score[forecast$order])]
  list(score = max(score), ranked = ranked, forecast = forecast)
}

#' @export
options_draws.default <- function(options, n, key) {
  function(forecast, gradient) {
    uniform <- matrix(random_uniform(length(forecast$mean) * n, key), ncol = n)
    list(value = if (is.null(forecast$quantile)) {
      forecast$mean + forecast$spread * stats::qnorm(uniform)
    } else {
      forecast$quantile(uniform)
    })
  }
}

# A value in hand is `sure`, and needs no draw.
#' @export
options_field.default <- function(options, points) {
  c(options_forecast(options), list(sure = options$held$mean))
}

# Options that one try reveals: their index has a closed form ------------------

#' @export
options_top.default <- function(options, lambda, lead = NULL,
                                price = log_price(options$scale, lambda), ...) {
  options$top <- list(lambda = lambda, log_lambda = price)
  scorer <- new_scorer(acq_pbgi(), options)
  found <- options_best(options, scorer, lead, polish = !is.null(lead))
  pick <- options_take(options, c(found, index = found$score))
  c(options$top, pick[c("index", "margin")], list(pick = pick, found = found))
}

# The top index equals g at the best ratio of improvement over g to cost.
#' @export
options_top_at.default <- function(options, aim) {
  lead <- best_for_aim(options, aim)
  price <- max(lead$score, -600)
  lambda <- exp(price) * options$scale$unit
  options_top.default(options, lambda, if (lead$score > -600) lead, price)
}

best_for_aim <- function(options, aim) {
  aimed <- replace(options, "target", options$target + quantize(aim))
  options_best(aimed, new_scorer(acq_eipc(), aimed))
}

# Until some cost is known, points can be ranked but not priced.
#' @export
options_take.study_problem <- function(options, found) {
  point <- found$point
  forecast <- function() forecast_points(options, point$unit, point$ids)
  index <- found[["index"]] %||% forecast_index(forecast(), options)
  index[is.na(found$cost)] <- NA
  pick <- c(
    list(ids = point$ids, point = point, cost = found$cost, phase = "search"),
    index_and_margin(options, index)
  )
  pick$spare <- found$spare
  with_units(options, pick, forecast()$first)
}
