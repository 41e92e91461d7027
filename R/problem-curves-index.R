# The runs that could go on and the configurations that could start, and their
# indices. A `field` of them is a list of
#   points, number, reached  which they are; a new one has reached stage 0
#   run                      its place among the runs, or NA for a new one
#   cost                     of the next stage
#   legs                     the expected cost of each leg left, a row each
#   mean, sd                 the walk of the final value, on the scale
#   chance                   that the run does not fail

take_field <- function(field, rows) {
  lapply(field, function(x) {
    if (is.list(x)) {
      take_points(x, rows)
    } else if (is.matrix(x)) {
      x[rows, , drop = FALSE]
    } else {
      x[rows]
    }
  })
}

# The runs at `rows`, then new ones at the points `fresh`.
new_field <- function(view, rows, fresh = NULL) {
  runs <- view$runs
  count <- length(fresh$key)
  field <- list(
    points = join_points(take_points(runs$points, rows), fresh),
    run = c(rows, rep(NA, count)),
    number = c(runs$number[rows], rep(view$number, count)),
    reached = c(runs$reached[rows], double(count))
  )
  field$cost <- next_stage_cost(
    view$state, field$points$unit, run_ids(field), field$reached + 1
  )
  field
}

run_ids <- function(field) {
  c(field$points$ids, list(.run = field$number))
}

stage_ids <- function(field) {
  c(run_ids(field), list(.stage = field$reached + 1))
}

with_walks <- function(view, field) {
  state <- view$state
  model <- model_expect(curves_model(state), view$taken)
  unit <- field$points$unit
  field <- c(field, model_law(model, unit, field$run))
  if (state$problem$target == "best") {
    so_far <- model$scale$to(view$runs$value[field$run])
    field$mean <- pmax.int(field$mean, so_far, na.rm = TRUE)
  }
  field$legs <- leg_costs(state, unit, run_ids(field), field$reached)
  chance <- exp(success_chance(curves_risk(state), unit)$log)
  field$chance <- rep_len(pmax.int(chance, 1e-12), nrow(unit))
  field
}

# Costs as the index counts them: per success, and 1 a leg while unknown. Free
# legs would all tie at an infinite index, so a floor ranks them.
charged_legs <- function(field) {
  legs <- field$legs
  legs[is.na(legs)] <- 1
  (legs + 1e-12 * max(legs) + 1e-200) / field$chance
}

total_sd <- function(field) {
  sqrt(rowSums(field$sd^2))
}

# A function of a row and a price of cost, which gives its stage table.
table_function <- function(field, knots) {
  legs <- charged_legs(field)
  first <- findInterval(field$reached, knots) + 1
  function(row, log_price) {
    ahead <- first[row]:length(knots)
    cost <- exp(clamp(log(legs[row, ahead]) + log_price, -60, 200))
    solve_walk(coarse_steps(field$sd[row, ahead]), cost)$bonus
  }
}

# The same for some rows, and their indices.
index_function <- function(field, knots) {
  table <- table_function(field, knots)
  function(rows, log_price) {
    field$mean[rows] + vapply(rows, function(row) table(row, log_price)[1], 0)
  }
}

# Roughly the log price at which each option's index is `level`: its expected
# gain over that level, per expected cost. The chance of paying for a leg falls
# from 1 toward the chance of a gain as the final value's variance is resolved.
rough_log_price <- function(field, level) {
  sd <- pmax.int(total_sd(field), 1e-9)
  knots <- seq_len(ncol(field$sd))
  resolved <- field$sd^2 %*% outer(knots, knots, `<`) / sd^2
  log_chance <- stats::pnorm((field$mean - level) / sd, log.p = TRUE)
  cost <- rowSums(charged_legs(field) * exp(resolved * log_chance))
  .Call(ffi_log_ei, field$mean, sd, level, FALSE)$value - log(cost)
}

# The few of each kind, started and new, that deserve an exact table.
shortlist <- function(field, score) {
  ranked <- order(score, decreasing = TRUE)
  new <- is.na(field$run[ranked])
  ranked[ifelse(new, cumsum(new), cumsum(!new)) <= shortlisted_runs]
}

# The `row` and `index` of the top option at `log_price`; or, without one, at
# the price that puts the likeliest option's index at `level`.
top_run <- function(field, knots, level, log_price = NULL) {
  index_at <- index_function(field, knots)
  rough <- rough_log_price(field, level)
  rows <- shortlist(field, rough)
  paced <- is.null(log_price)
  if (paced) {
    log_price <- falling_root(
      function(x) index_at(rows[1], x) - level,
      max(rough[rows[1]], -40 - log(max(charged_legs(field))))
    )
  }
  index <- index_at(rows, log_price)
  if (!paced) {
    more <- shortlist(field, rough_log_price(field, max(index)))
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
# if its index beats `target` by enough of what the top one does.
furthest_near_top <- function(field, top, target, index_at) {
  ahead <- which(field$reached > field$reached[top$row])
  ahead <- ahead[order(-field$reached[ahead], -top$rough[ahead])]
  needed <- target + (top$index - target) * further_share
  if (top$index > target) {
    for (row in ahead[!duplicated(field$reached[ahead])]) {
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
