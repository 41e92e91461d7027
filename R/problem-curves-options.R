# How the options of curves are ranked, forecast and taken.

#' @export
options_top.curves_problem <- function(options, lambda, ...) {
  price <- log_price(options$scale, lambda)
  top <- top_run(options$field, options$knots, options$target, price)
  curves_top(options, top, lambda)
}

#' @export
options_top_at.curves_problem <- function(options, aim) {
  top <- top_run(options$field, options$knots, options$target + aim)
  curves_top(options, top, exp(top$log_price) * options$scale$unit)
}

# Runs that the budget cannot finish are worth nothing, so where it cuts any, it
# may be `stuck` well before it is spent.
curves_top <- function(options, best, lambda) {
  index_at <- index_function(options$field, options$knots)
  top <- c(priced_index(options, best$index), list(
    lambda = lambda, log_lambda = best$log_price, rough = best$rough
  ))
  top$stuck <- isTRUE(options$futile) || isTRUE(top$margin <= 0)
  options$top <- top
  own <- furthest_near_top(options$field, best, options$target, index_at)
  rows <- c(own$row, if (own$row == best$row) followers(options, best))
  index <- c(own$index, index_at(rows[-1], best$log_price))
  c(top, list(pick = searched_stage(options, rows, index)))
}

# Until some cost is known, runs can be ranked but not priced.
priced_index <- function(options, index) {
  target <- max(options$scale$from(options$target), options$in_hand)
  index <- options$scale$from(replace(index, anyNA(options$field$cost), NA))
  list(index = index, margin = index - target)
}

# The first of `rows`, with an agenda for them all.
searched_stage <- function(options, rows, index) {
  field <- options$field
  pick <- stage_pick(field, rows[1], "search")
  pick <- c(pick, priced_index(options, index[1]))
  if (isTRUE(options$futile)) {
    pick$margin <- -Inf
  }
  if (options$domain$is_finite) {
    ranked <- order(is.na(field$run), options$top$rough, decreasing = TRUE)
    pick$favourites <- first_of(field$points$key[ranked], most_favourites)
  }
  if (!is.na(pick$cost)) {
    index <- options$scale$from(index)
    pick$agenda <- new_agenda(options, take_field(field, rows), index)
  }
  pick
}

#' @export
options_take.curves_problem <- function(options, found) {
  row <- found$ranked[1]
  index_at <- index_function(options$field, options$knots)
  searched_stage(options, row, index_at(row, options$top$log_lambda))
}

# Of each run's final value, against the cost of finishing it.
#' @export
options_forecast.curves_problem <- function(options) {
  field <- options$field
  sd <- total_sd(field)
  list(
    mean = field$mean, sd = sd, spread = sd, cost = rowSums(field$legs),
    log_cost = log(rowSums(charged_legs(field))), order = seq_along(sd),
    ids = function() stage_ids(field),
    index = function() {
      index_at <- index_function(field, options$knots)
      index_at(seq_along(sd), options$top$log_lambda)
    }
  )
}

# The runs likeliest to beat what is held, with the `root` of their correlation.
# The paper preset's stop takes them all, as if independent.
#' @export
options_field.curves_problem <- function(options, points) {
  if (!is_robust(options$state) && !isTRUE(options$ahead)) {
    return(NextMethod())
  }
  field <- options$field
  hope <- (field$mean - options$target) / pmax.int(total_sd(field), 1e-9)
  field <- take_field(field, first_of(order(-hope), shortfall_size$runs))
  model <- curves_model(options$state)
  list(
    mean = field$mean, spread = total_sd(field), sure = options$held$mean,
    root = finals_root(model, field$points$unit, field$run)
  )
}

#' @export
options_draws.curves_problem <- function(options, n, key) {
  apart <- NextMethod()
  function(forecast, gradient) {
    root <- forecast[["root"]]
    if (is.null(root)) {
      return(apart(forecast, gradient))
    }
    normals <- matrix(random_normal(nrow(root) * n, key), ncol = n)
    list(value = forecast$mean + forecast$spread * crossprod(root, normals))
  }
}

#' @export
options_game.curves_problem <- function(options) {
  knots <- options$knots
  field <- take_field(
    options$field, first_of(order(-options$top$rough), game_size$runs)
  )
  table <- table_function(field, knots)
  bonus <- vapply(seq_along(field$run), function(row) {
    ahead <- table(row, options$top$log_lambda)
    c(rep(Inf, length(knots) - length(ahead)), ahead)
  }, as.double(knots))
  ends <- pmax(outer(-field$reached, c(0, knots), `+`), 0)
  structure(class = "walk_game", list(
    mean = field$mean, sd = field$sd, cost = field$legs, held = options$target,
    bonus = matrix(bonus, ncol = length(knots), byrow = TRUE),
    trials = ends[, -1, drop = FALSE] - ends[, -ncol(ends), drop = FALSE]
  ))
}

#' @export
options_ahead.curves_problem <- function(view) {
  view[c("left", "ahead")] <- list(Inf, TRUE)
  view$runs$busy[] <- FALSE
  options <- open_runs(view)
  if (is.finite(view$in_hand) && !identical(options$stage, "blind")) options
}
