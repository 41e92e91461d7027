# The runs that could go on and the configurations that could start, and their
# indices. `options` is a list of
#   points, number, reached  which they are; a new one has reached stage 0
#   cost                     of the next stage
#   legs                     the expected cost of each leg left, a row each
#   mean, sd                 the walk of the final value, warped
#   chance                   that the run does not fail

# How many new configurations a step weighs, and how many before it gives up.
pool_sizes <- c(usual = 250, thorough = 5000)

take_options <- function(options, rows) {
  for (name in names(options)) {
    field <- options[[name]]
    options[[name]] <- if (name == "points") {
      take_points(field, rows)
    } else if (is.matrix(field)) {
      field[rows, , drop = FALSE]
    } else {
      field[rows]
    }
  }
  options
}

# The runs at `rows`, then new ones at the points `fresh`.
list_options <- function(view, rows, fresh = NULL) {
  runs <- view$runs
  count <- length(fresh$key)
  options <- list(
    points = join_points(take_points(runs$points, rows), fresh),
    run = c(rows, rep(NA, count)),
    number = c(runs$number[rows], rep(view$number, count)),
    reached = c(runs$reached[rows], double(count))
  )
  options$cost <- next_stage_cost(
    view$state, options$points, options$number, options$reached + 1
  )
  options
}

# About `size` configurations that have not been run. A sample of a table keeps
# the last step's favourites, so the search builds on itself.
fresh_points <- function(view, size) {
  domain <- view$domain
  if (domain$is_finite) {
    open <- which(domain$allowed & !domain$key %in% view$started$key)
    if (length(open) > size) {
      drawn <- ceiling(random_uniform(size, view$key) * length(open))
      if (length(open) < 4 * size) {
        drawn <- random_order(length(open), view$key)[seq_len(size)]
      }
      kept <- which(domain$key[open] %in% view$state$memo$favourites)
      open <- open[union(kept, drawn)]
    }
    return(take_points(domain, open))
  }
  runs <- view$runs
  points <- sample_domain(domain, min(size, 2000), c(view$key, 1))
  leaders <- utils::head(rank_runs(view$state, runs), 5)
  if (length(leaders) > 0) {
    unit <- runs$points$unit[leaders, , drop = FALSE]
    near <- jostle(view, unit, 100, c(0.02, 0.4), 2)
    points <- join_points(points, allowed_near(view, near))
  }
  take_points(points, !points$key %in% view$started$key)
}

with_walks <- function(view, options) {
  state <- view$state
  model <- curves_belief(state, "outcome")
  unit <- options$points$unit
  row <- match(options$run, model$rows)
  new <- is.na(row)
  walks <- run_walks(model)
  options$mean <- walks$mean[row]
  options$sd <- walks$sd[row, , drop = FALSE]
  if (any(new)) {
    walks <- new_walks(model, unit[new, , drop = FALSE], view$taken)
    options$mean[new] <- walks$mean
    options$sd[new, ] <- walks$sd
    options$sd[new, 1] <- walks$sd[, 1] * first_stage_surprise(model)
  }
  if (!is.null(state$terms$lambda)) {
    # Late stages are learned from the few runs that got there, so forecasts
    # are too sure. That matters little to a ranking, but much to a stop.
    options$sd[, -1] <- options$sd[, -1] * 2
  }
  if (state$problem$target == "best") {
    so_far <- warp(model, view$runs$value[options$run])
    options$mean <- pmax.int(options$mean, so_far, na.rm = TRUE)
  }
  options$legs <- leg_costs(
    state, options$points, options$number, options$reached
  )
  options$chance <- rep(1, length(row))
  risk <- curves_belief(state, "risk")
  if (!is.null(risk)) {
    chance <- forecast_success(risk$gp, unit, FALSE)
    options$chance <- pmax.int(exp(chance$log), 1e-12)
  }
  options
}

# Costs as the index counts them: per success, and 1 a leg while unknown. Free
# legs would all tie at an infinite index, so a floor ranks them.
charged_legs <- function(options) {
  legs <- options$legs
  legs[is.na(legs)] <- 1
  (legs + 1e-12 * max(legs) + 1e-200) / options$chance
}

total_sd <- function(options) {
  sqrt(rowSums(options$sd^2))
}

# A function of some rows and a price of cost, which gives their indices.
index_function <- function(options, knots) {
  legs <- charged_legs(options)
  first <- findInterval(options$reached, knots) + 1
  function(rows, log_price) {
    vapply(rows, function(row) {
      ahead <- first[row]:length(knots)
      sd <- options$sd[row, ahead]
      # Very uneven steps are slow to tabulate, and the small ones do not count.
      sd <- pmax.int(sd, 0.03 * max(sd), 1e-9)
      cost <- exp(clamp(log(legs[row, ahead]) + log_price, -60, 200))
      options$mean[row] + solve_walk(sd, cost)$bonus[1]
    }, 0)
  }
}

# Roughly the log price at which each option's index is `level`: its expected
# gain over that level, per expected cost. The chance of paying for a leg falls
# from 1 toward the chance of a gain as the final value's variance is resolved.
rough_log_price <- function(options, level) {
  sd <- pmax.int(total_sd(options), 1e-9)
  knots <- seq_len(ncol(options$sd))
  resolved <- options$sd^2 %*% outer(knots, knots, `<`) / sd^2
  log_chance <- stats::pnorm((options$mean - level) / sd, log.p = TRUE)
  cost <- rowSums(charged_legs(options) * exp(resolved * log_chance))
  .Call(ffi_log_ei, options$mean, sd, level, FALSE)$value - log(cost)
}

# The few of each kind, started and new, that deserve an exact table.
shortlist <- function(options, score, size = 4) {
  ranked <- order(score, decreasing = TRUE)
  new <- is.na(options$run[ranked])
  ranked[ifelse(new, cumsum(new), cumsum(!new)) <= size]
}

# The `row` and `index` of the top option at `log_price`; or, without one, at
# the price that puts the likeliest option's index at `level`.
top_option <- function(options, knots, level, log_price = NULL) {
  index_at <- index_function(options, knots)
  rough <- rough_log_price(options, level)
  rows <- shortlist(options, rough)
  paced <- is.null(log_price)
  if (paced) {
    log_price <- falling_root(
      function(x) index_at(rows[1], x) - level,
      max(rough[rows[1]], -40 - log(max(charged_legs(options))))
    )
  }
  index <- index_at(rows, log_price)
  if (!paced) {
    more <- shortlist(options, rough_log_price(options, max(index)))
    more <- setdiff(more, rows)
    index <- c(index, index_at(more, log_price))
    rows <- c(rows, more)
  }
  list(
    row = rows[which.max(index)], index = max(index), log_price = log_price,
    rough = rough
  )
}

# The index takes runs to be independent, but much of the doubt about late
# stages is shared, and only a run that gets there settles it. Left alone, the
# index would start near copies without end. So the run furthest along goes on,
# if its index beats `target` by half as much as the top one.
furthest_near_top <- function(options, top, target, index_at) {
  ahead <- which(options$reached > options$reached[top$row])
  ahead <- ahead[order(-options$reached[ahead], -top$rough[ahead])]
  needed <- target + (top$index - target) / 2
  if (top$index > target) {
    for (row in ahead[!duplicated(options$reached[ahead])]) {
      index <- index_at(row, top$log_price)
      if (index >= needed) {
        return(list(row = row, index = index))
      }
    }
  }
  top
}

# Near enough to the root of a falling function, by a few bounded secant steps.
falling_root <- function(fn, x) {
  height <- fn(x)
  step <- if (height > 0) 0.5 else -0.5
  for (try in 1:4) {
    moved <- fn(x + step)
    x <- x + step
    if (moved == height) {
      break
    }
    step <- clamp(step * moved / (height - moved), -3, 3)
    height <- moved
    if (abs(step) < 0.05) {
      return(x + step)
    }
  }
  x
}
