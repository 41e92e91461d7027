# Decides the next stage, and whether it pays. A `view` is the runs with the
# work in hand taken into account: pending stages, and a batch's earlier picks.
#   started  the configurations that have a run
#   taken    the unit inputs of the runs that are under way or have failed
#   number   the next new run's
#   left     the budget left
# A `plan` is a `reason` why nothing can be suggested, or a `pick` (one option)
# with its `phase`; and, once there is a model, the top `index`, its `margin`
# and `lambda`, in the user's units but maximizing.

curves_view <- function(state) {
  runs <- curve_runs(state)
  list(
    state = state, domain = study_domain(state), runs = runs,
    started = runs$points, number = next_run_number(state),
    taken = runs$points$unit[runs$busy | runs$failed, , drop = FALSE],
    left = budget_left(state), steps = state$steps,
    key = c(state$problem$seed, state$trials)
  )
}

view_with_pick <- function(view, plan) {
  pick <- plan$pick
  if (is.na(pick$run)) {
    view$started <- join_points(view$started, pick$points)
    view$number <- view$number + 1
  } else {
    view$runs$busy[pick$run] <- TRUE
  }
  view$taken <- rbind(view$taken, pick$points$unit)
  view$left <- view$left - max(pick$cost, 0, na.rm = TRUE)
  view$steps <- view$steps + (plan$phase == "search")
  view$key[2] <- view$key[2] + 1
  view
}

current_plan <- function(state) {
  cached(state$cache, "plan", state$version, {
    view <- curves_view(state)
    plan_from_agenda(view) %||% plan_stage(view)
  })
}

plan_stage <- function(view) {
  plan_design(view) %||% plan_first_curve(view) %||% plan_search(view)
}

value_in_hand <- function(view) {
  max(view$runs$value[is_held(view$state, view$runs)], -Inf)
}

plan_design <- function(view) {
  state <- view$state
  design <- state$problem$design
  count <- length(view$started$key)
  if (is.null(design$ids)) {
    budget <- state$terms$budget
    cut_short <- count >= 3 && is.finite(budget) &&
      budget - view$left >= design$share * budget
    if (count >= design$size || cut_short || view$steps > 0) {
      return(NULL)
    }
  }
  points <- cached(state$cache, "design", length(state$amendments), {
    if (is.null(design$ids)) {
      even_design(view$domain, design$size, c(state$problem$seed, -1))
    } else {
      as_points(view$domain, design$ids)
    }
  })
  # A user's design may repeat a configuration on purpose.
  first <- match(points$key, points$key)
  tried <- tabulate(match(view$started$key, points$key), length(first))
  due <- take_points(points, stats::ave(first, first, FUN = seq_along) >
    tried[first])
  due <- take_points(due, is_allowed(view$domain, due$ids))
  options <- list_options(view, integer(), due)
  row <- which(fits_budget(view, options$cost))[1]
  if (!is.na(row) && count < most_runs) {
    list(pick = take_options(options, row), phase = "initial")
  }
}

# The leading run goes to the end first: until then there is nothing to beat,
# and no telling what early values mean.
plan_first_curve <- function(view) {
  runs <- view$runs
  if (any(runs$finished & runs$allowed)) {
    return(NULL)
  }
  begun <- which(is_live(runs) & runs$reached > 0)
  run <- begun[order(-runs$reached[begun], -runs$value[begun])][1]
  if (!is.na(run) && !runs$busy[run]) {
    pick <- list_options(view, run)
    if (fits_budget(view, pick$cost)) list(pick = pick, phase = "initial")
  }
}

plan_search <- function(view) {
  plan <- plan_among(view, pool_sizes[["usual"]])
  sampled <- !view$domain$is_finite ||
    length(view$domain$key) > pool_sizes[["usual"]]
  gives_up <- !is.null(plan$reason) ||
    (!is.null(view$state$terms$lambda) && isTRUE(plan$margin <= 0))
  if (sampled && gives_up) plan_among(view, pool_sizes[["thorough"]]) else plan
}

plan_among <- function(view, size) {
  runs <- view$runs
  full <- length(view$started$key) >= most_runs
  fresh <- if (!full) fresh_points(view, size)
  options <- list_options(view, which(is_live(runs) & !runs$busy), fresh)
  if (length(options$run) == 0) {
    return(list(reason = if (full) "limit" else "exhausted"))
  }
  fits <- fits_budget(view, options$cost)
  if (is.null(curves_belief(view$state, "outcome"))) {
    return(plan_blind(view, take_options(options, fits)))
  }
  options <- with_walks(view, options)
  finishes <- fits & fits_budget(view, rowSums(options$legs))
  # The best value can come at any stage; the others need the whole run.
  pays <- if (view$state$problem$target == "best") fits else finishes
  usable <- if (any(pays)) pays else fits
  plan <- if (any(usable)) {
    plan_by_index(view, take_options(options, usable))
  } else {
    list(reason = "budget")
  }
  plan$futile <- !any(pays)
  short <- !all(pays) && !is.null(view$state$terms$lambda) &&
    (plan$futile || isTRUE(plan$margin <= 0))
  if (short) {
    # Would a larger budget buy something worthwhile?
    unbounded <- plan_by_index(view, options)[c("index", "margin", "lambda")]
    plan$pinched <- isTRUE(unbounded$margin > 0)
    plan[names(unbounded)] <- unbounded
  }
  plan
}

# Without a model: a new run far from the others, or else the shortest run.
plan_blind <- function(view, options) {
  if (length(options$run) == 0) {
    return(list(reason = "budget"))
  }
  runs <- view$runs
  new <- which(is.na(options$run))
  # Equal first values may yet part, so some runs go on.
  owed <- sum(runs$reached > 0) > 4 * sum(runs$finished)
  row <- if (length(new) == 0 || (owed && length(new) < length(options$run))) {
    which.max(options$reached)
  } else {
    pool <- take_points(options$points, new)
    far <- farthest_point(c(view, list(busy = view$started)), pool)
    new[match(far$point$key, pool$key)]
  }
  plan <- list(
    pick = take_options(options, row), blind = TRUE,
    phase = if (view$state$done > 0) "search" else "initial"
  )
  lambda <- view$state$terms$lambda
  flat <- sum(runs$reached > 0) >= 25 + 5 * length(view$domain$inputs)
  if (flat && !is.null(lambda) && is.finite(value_in_hand(view))) {
    plan$margin <- -lambda * max(plan$pick$cost, 0, na.rm = TRUE)
    plan$index <- value_in_hand(view) + plan$margin
  }
  plan
}

plan_by_index <- function(view, options) {
  state <- view$state
  model <- curves_belief(state, "outcome")
  held <- value_in_hand(view)
  under_way <- (view$runs$busy & is_live(view$runs))[model$rows]
  view$target <- max(
    warp(model, held), if (any(under_way)) run_walks(model)$mean[under_way]
  )
  if (is.infinite(view$target)) {
    view$target <- max(options$mean)
  }
  lambda <- state$terms$lambda
  top <- if (is.null(lambda)) {
    top_option(options, knots_of(state), view$target + paced_aim(view, options))
  } else {
    log_price <- quantize(log(lambda) - log(model$scale))
    top_option(options, knots_of(state), view$target, log_price)
  }
  view$lambda <- lambda %||% (exp(top$log_price) * model$scale)
  own <- choose_option(state$problem$acquisition, view, options, top)
  plan <- list(
    pick = take_options(options, own$row), phase = "search",
    lambda = view$lambda
  )
  if (view$domain$is_finite) {
    ranked <- order(is.na(options$run), top$rough, decreasing = TRUE)
    plan$favourites <- options$points$key[utils::head(ranked, 15)]
  }
  # Until some cost is known, options can be ranked but not priced.
  if (!is.na(plan$pick$cost)) {
    plan$index <- unwarp(model, top$index)
    plan$own_index <- unwarp(model, own$index)
    plan$margin <- plan$index - max(unwarp(model, view$target), held)
    rows <- c(own$row, if (!is.null(own$rough)) followers(view, options, own))
    index <- index_function(options, knots_of(state))(rows[-1], top$log_price)
    plan$agenda <- new_agenda(
      view, take_options(options, rows), unwarp(model, c(own$index, index))
    )
  }
  plan
}

# By how much the top index should beat the best value when there is no lambda:
# more while the budget covers many runs, so that the search is bold early on.
paced_aim <- function(view, options) {
  runs_left <- view$left / mean(rowSums(options$legs))
  clamp(0.01 * max(runs_left - 2, 0, na.rm = TRUE), 1e-3, 0.2)
}

# The `row` that an acquisition rule picks, and its `index`.
choose_option <- function(rule, view, options, top) {
  index_at <- index_function(options, knots_of(view$state))
  if (inherits(rule, "gi_acq_pbgi")) {
    return(furthest_near_top(options, top, view$target, index_at))
  }
  sd <- total_sd(options)
  score <- if (inherits(rule, "gi_acq_random")) {
    random_uniform(length(sd), c(view$key, 6))
  } else if (inherits(rule, "gi_acq_custom")) {
    index <- index_at(seq_along(sd), top$log_price)
    custom_run_scores(rule, view, options, index)
  } else {
    acq_score(rule, list(
      mean = options$mean, sd = sd, spread = sd,
      log_cost = log(rowSums(charged_legs(options))),
      success = list(log = log(options$chance))
    ), view)$value
  }
  row <- which.max(score)
  list(row = row, index = index_at(row, top$log_price))
}

custom_run_scores <- function(rule, view, options, index) {
  state <- view$state
  model <- curves_belief(state, "outcome")
  sign <- state$problem$sign
  final <- final_forecast(model, options)
  points <- new_frame(c(problem_present(state, option_ids(options)), list(
    .mean = sign * final$value, .sd = final$se, .cost = rowSums(options$legs),
    .index = sign * unwarp(model, index)
  )))
  view$best <- best_run_value(state)
  score <- with_random_key(view$key, call_user(
    "acquisition", rule$fn(points, view_status(view))
  ))
  check_one_per_row(score, is.numeric, nrow(points), "acquisition", "number")
  if (anyNA(score)) {
    abort("callback", "The {.arg acquisition} function returned {.code NA}.")
  }
  score
}

option_ids <- function(options) {
  c(
    options$points$ids,
    list(.run = options$number, .stage = options$reached + 1)
  )
}
