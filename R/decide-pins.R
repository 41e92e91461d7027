# gi_suggest()'s `fix` and `same`. They narrow the domain of one view, and leave
# the study's own decision, and so its stop, as it was.

# The survey from which to fill a batch of `n`.
pinned_survey <- function(state, n, fix, same) {
  survey <- current_decision(state)$survey
  if (!inherits(state$problem, "study_problem")) {
    abort("input", c(
      "{.arg fix} and {.arg same} are for {.fn gi_study}.",
      i = "Here, {.arg exclude} and {.arg include} in {.fn gi_update} rule
           options out and in."
    ))
  }
  view <- survey$view
  inputs <- names(view$domain$inputs)
  check_subset(same %||% character(), inputs, "same", "an input")
  if (length(fix) > 0) {
    view$domain <- fix_domain(view$domain, fix)
    survey <- survey_view(view)
  }
  shared <- match(setdiff(same, names(fix)), inputs)
  if (n == 1 || length(shared) == 0 || is.null(survey$top$pick)) {
    return(survey)
  }
  survey_view(best_shared_view(survey, shared, n))
}

# Tries out a batch at each of a few values of the `shared` inputs. The fullest
# wins, and of those the one that gains most, or else the first.
best_shared_view <- function(survey, shared, n) {
  size <- min(n, shared_search$picks)
  compares <- survey$stage == "search" &&
    inherits(survey$state$problem$acquisition, "gi_acq_pbgi")
  best <- list(count = -1)
  for (pins in shared_values(survey, shared, n)) {
    view <- survey$view
    view$domain <- pin_domain(view$domain, pins)
    if (length(view$domain$unmet) > 0) {
      next
    }
    batch <- c(trial_batch(view, survey$top, size), list(view = view))
    better <- batch$count == best$count && isTRUE(batch$gain > best$gain)
    if (batch$count > best$count || (compares && better)) {
      best <- batch
    }
    if (!compares && best$count == size) {
      break
    }
  }
  best$view %||% abort("state", "No shared value was found for {.arg same}.")
}

# The `count` of picks that the view gives, up to `size`, and their expected
# `gain` net of their price, each on top of those before. It is on the scale.
trial_batch <- function(view, top, size) {
  batch <- list(count = 0, gain = 0)
  while (batch$count < size) {
    options <- view_options(view)
    pick <- options$pick
    if (is.null(options$reason) && is.null(pick)) {
      options$top <- top
      pick <- if (is.null(top$log_lambda)) {
        survey_options(options)$top$pick
      } else {
        options_top(options, top$lambda, price = top$log_lambda)$pick
      }
      batch$gain <- batch$gain + net_gain(options, pick)
    }
    if (is.null(pick)) {
      break
    }
    batch$count <- batch$count + 1
    view <- view_after(view, pick, options)
  }
  batch
}

net_gain <- function(options, pick) {
  forecast <- forecast_points(options, pick$point$unit, pick$point$ids)
  per_cost <- new_scorer(acq_eipc(), options)$score(forecast)$value
  cost <- if (is.na(pick$cost)) 1 else pick$cost
  cost * (exp(per_cost) - exp(options$top$log_lambda %||% NA))
}

# A list of pins: those of the most promising points that are well apart in the
# `shared` inputs. Where points are listed, only values that can fill the batch.
shared_values <- function(survey, shared, n) {
  view <- survey$view
  domain <- view$domain
  planned <- survey$stage == "design" &&
    !is.null(view$state$problem$design$ids)
  points <- if (planned) survey$pick$point else promising_points(survey, shared)
  along <- points$unit[, shared, drop = FALSE]
  open <- rep(TRUE, nrow(along))
  if (domain$is_finite && !planned) {
    value <- point_hash(open_points(view, Inf)$unit[, shared, drop = FALSE])
    room <- tabulate(match(value, value))[match(point_hash(along), value)]
    open <- room >= min(n, max(room, na.rm = TRUE)) & !is.na(room)
  }
  values <- list()
  while (any(open) && length(values) < shared_search$values) {
    row <- which.max(open)
    pins <- domain$pins %||% vector("list", length(domain$inputs))
    pins[shared] <- take_points(points, row)$ids[shared]
    values <- c(values, list(pins))
    gaps <- abs(t(along) - along[row, ])
    open <- open & colSums(gaps > shared_search$apart) > 0
  }
  values
}

# Best first: by their index or, without a model, by how far their `shared`
# inputs are from all that have been tried. The design's own points go first.
promising_points <- function(survey, shared) {
  view <- survey$view
  if (survey$stage == "search") {
    rows <- order(-forecast_index(survey$forecast, survey))
    return(join_points(
      choose_pick(survey)$point, take_points(survey$pool, rows)
    ))
  }
  size <- if (view$domain$is_finite) Inf else blind_sample
  points <- open_points(view, size, study_searches$thorough, view$anchors)
  pool <- priced_pool(view, points)
  rows <- random_order(length(pool$key), c(view$key, 4))
  sets <- list(
    design_left(view), take_points(pool, first_of(rows, thrift$sample))
  )
  sets <- lapply(sets[lengths(sets) > 0], function(points) {
    take_points(points, order(-busy_distance(view, points$unit, shared)))
  })
  Reduce(join_points, sets, NULL)
}
