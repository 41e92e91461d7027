#' Compare values of lambda
#'
#' For each `lambda`: would the study stop now, what would it try next, and
#' roughly how much more would it spend? The study is not changed; use
#' [gi_update()] to adopt a value.
#'
#' The spend is simulated. Functions are drawn from the posterior on up to 400
#' promising points, and the index policy is played on each, for at most 200
#' tries. That takes the present model at its word and ignores the warm-up, so
#' expect the right order of magnitude, and a low figure early in a study.
#'
#' @param study A study from [gi_study()].
#' @param ... Must be empty.
#' @param lambda A numeric vector of up to 100 positive values, or `NULL` for
#'   five powers of ten at and below the one at which the study would just stop.
#' @param draws A whole number: how many functions to simulate.
#' @return A data frame with a row for each value: `.lambda`; `.stop`, `TRUE` if
#'   no try is worth its cost; the next point's identifying columns, its
#'   `.index` and `.expected_cost`; and the mean number of further tries and
#'   their total cost, `.more_trials` and `.more_cost`, within the budget. It
#'   has no rows if nothing is left or affordable.
#' @examples
#' space <- gi_space(x = gi_real(0, 20))
#' study <- gi_study(space, "maximize", lambda = 0.01, seed = 1)
#' gi_run(study, function(p) sin(p$x) + p$x / 10, max_trials = 8)
#' gi_what_if(study, lambda = c(0.1, 0.01, 0.001))
#' @export
gi_what_if <- function(study, lambda = NULL, ..., draws = 20) {
  check_no_dots(...)
  if (is.null(modelled_state(study, "study")$terms$lambda)) {
    # The model is more cautious once there is a lambda, whatever its value.
    study <- gi_update(gi_copy(study), lambda = 1)
  }
  view <- new_view(state_of(study))
  draws <- check_count(draws, "draws", upper = 1000)
  if (!is.null(lambda)) {
    lambda <- check_numbers(lambda, "lambda", 0, above = TRUE)
    check_limit(length(lambda), 100, "values of lambda")
  }
  pool <- open_pool(view)
  if (is.null(pool$reason)) {
    pool <- with_forecast(view, pool)
    lambda <- lambda %||% lambda_ladder(view, pool)
  } else {
    lambda <- double()
  }
  surveys <- lapply(lambda, function(value) survey_indices(view, pool, value))
  what_if_frame(view, lambda, surveys, draws)
}

lambda_ladder <- function(view, pool) {
  ratio <- search_points(view, acq_eipc(), pool)$score
  stops_at <- clamp(ratio, -40, 40) + log(view$belief$outcome$scale)
  10^(ceiling(stops_at / log(10)) - 0:4)
}

what_if_frame <- function(view, lambda, surveys, draws) {
  tops <- lapply(surveys, `[[`, "top")
  score <- vapply(tops, `[[`, 0, "score")
  ids <- stack_columns(c(
    list(take_rows(view$busy$ids, 0)), lapply(tops, function(top) top$point$ids)
  ))
  more <- vapply(surveys, simulate_spend, double(2), draws = draws)
  new_frame(c(
    list(.lambda = lambda, .stop = score <= view$target),
    problem_present(view$state, ids),
    list(
      .index = user_value(view, score),
      .expected_cost = vapply(tops, `[[`, 0, "cost"),
      .more_trials = more[1, ], .more_cost = more[2, ]
    )
  ))
}

# The mean number and cost of further tries.
simulate_spend <- function(survey, draws) {
  view <- survey$view
  if (survey$top$score <= view$target) {
    return(c(0, 0))
  }
  index <- acq_score(acq_pbgi(), survey$pool$forecast, view)$value
  rows <- utils::head(order(index, decreasing = TRUE), 400)
  points <- join_points(survey$top$point, take_points(survey$pool, rows))
  points <- take_points(points, !duplicated(points$key))
  forecast <- forecast_points(view, points$unit, points$ids)
  # The leader comes last, as a point that is never tried again.
  unit <- rbind(points$unit, view$gp$x[view$leader %||% 1, ])
  size <- nrow(unit)
  root <- gp_deviations(view$gp, unit, diag(size))
  outcome <- view$belief$outcome
  game <- list(
    mean = c(forecast$mean, view$target),
    covariance = tcrossprod(root) +
      diag(c(rep(outcome$roughness, size - 1), 0)),
    price = exp(c(forecast$log_cost + view$log_lambda, 600)),
    cost = c(replace(forecast$cost, is.na(forecast$cost), 1), Inf),
    noise = if (view$noisy) outcome$reading + view$gp$nugget else least_nugget,
    left = view$left
  )
  rowMeans(vapply(seq_len(draws), function(draw) {
    play_out(game, random_normal(200, c(view$key, 5, draw)))
  }, double(2)))
}

# One run of the index policy on a finite Gaussian belief. Drawing each reading
# from its predictive distribution is the same as drawing the function first.
play_out <- function(game, normals) {
  mean <- game$mean
  variance <- diag(game$covariance)
  learned <- matrix(0, length(mean), 0)
  covariance_with <- function(j) {
    game$covariance[, j] - drop(learned %*% learned[j, ])
  }
  tried <- length(mean)
  spent <- 0
  for (surprise in normals) {
    leader <- tried[which.max(mean[tried])]
    sd <- abs(variance - covariance_with(leader)) / sqrt(variance + game$noise)
    index <- .Call(ffi_index, mean, sd, game$price, FALSE)$value
    index[game$cost > game$left - spent] <- -Inf
    pick <- which.max(index)
    if (index[pick] <= mean[leader]) {
      break
    }
    gain <- covariance_with(pick) / sqrt(variance[pick] + game$noise)
    mean <- mean + gain * surprise
    variance <- pmax.int(variance - gain^2, 0)
    learned <- cbind(learned, gain)
    tried <- c(tried, pick)
    spent <- spent + game$cost[pick]
  }
  c(length(tried) - 1, spent)
}
