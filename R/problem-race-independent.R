# The published race, and the baselines. By arm, its belief also holds the
# `index` at `lambda`, once the pending items are in, or -Inf unless it is open.
# Rankings `by_index`, `by_merit` and `by_final` (of arms with nothing left to
# buy) spare a step from looking at every arm.

#' @export
update_arms.independent_race <- function(belief, state, arms) {
  problem <- belief$problem
  if (is.null(belief$model)) {
    arms <- seq_along(belief$count)
    belief$model <- new_independent_model(
      belief$prior_mean, belief$prior_items, problem$noise, belief$items,
      problem$target == "finite"
    )
    plan_tables(state, belief)
    for (name in c("by_index", "by_merit", "by_final")) {
      belief[[name]] <- new_ranking(belief$ties)
    }
    belief$index <- double(length(arms))
    belief$bonuses <- vector("list", length(arms))
    belief$lambda <- belief$given_lambda
    belief$recommends <- watches_recommendation(problem)
    belief$prior_sd <- stats::median(belief$roster$sd)
  }
  if (is.null(belief$given_lambda) && (belief$learned || belief$version == 0)) {
    whole <- independent_ladder$arms * belief$items * belief$usual_price
    start <- belief$prior_sd / max(state$terms$budget, whole)
    belief$ladder <- c(independent_ladder, start = start)
  }
  if (belief$baseline && inherits(problem$acquisition, "gi_acq_elimination")) {
    belief$plan <- plan_elimination(problem$acquisition, state, belief)
  }
  rate_arms.independent_race(belief, arms)
}

#' @export
rate_arms.independent_race <- function(belief, arms) {
  was_open <- belief$open[arms]
  law <- note_arms(belief, arms, independent_law(
    belief$model, arms, belief$total[arms], belief$count[arms]
  ))
  open <- law$open
  index <- law$mean
  if (!is.null(belief$lambda)) {
    index[open] <- index[open] + arm_bonus(belief, arms[open])
  }
  if (!all(open, was_open)) {
    index[!open] <- -Inf
    final <- replace(law$mean, open | !belief$alive[arms], -Inf)
    belief$by_final$set(arms, final)
  }
  poke(belief, "index", arms, index)
  belief$by_index$set(arms, index)
  belief$by_merit$set(arms, law$merit)
}

#' @export
arm_bonuses.independent_race <- function(belief, arms, lambda, more = 0) {
  look_up_bonus(belief, arms, belief$claimed[arms] + more)
}

#' @export
chosen_arms.independent_race <- function(belief) {
  if (!belief$plain_means) {
    return(belief$by_merit$first())
  }
  merit <- replace(belief$total / belief$count, !belief$alive, NA)
  if (!all(is.na(merit[belief$plan$survivors]))) {
    merit[belief$plan$dropped] <- NA
  }
  belief$ties[which.max(merit[belief$ties])]
}

# An index is to beat the best finished arm or, for stop_recommended(), the
# recommended one.
#' @export
options_top.independent_race <- function(options, lambda, ...) {
  belief <- options$belief
  if (!identical(lambda, belief$lambda)) {
    changing_belief(options, {
      belief$lambda <- lambda
      belief$bonuses <- vector("list", length(belief$index))
      rate_arms(belief, seq_along(belief$index))
    })
  }
  targets <- c(
    gittins = belief$by_final$top(),
    recommended = max(belief$mean[options$leader], -Inf, na.rm = TRUE)
  )
  target <- targets[[1 + belief$recommends]]
  arm <- belief$by_index$first()
  index <- belief$index[arm]
  pick <- if (!belief$baseline) indexed_batch(options, arm, target)
  top <- list(
    index = if (belief$priced) index, margin = index - target, lambda = lambda,
    pick = pick %||% baseline_batch(options, target), target = target,
    margins = index - targets, pays = index > targets[[1]],
    blocked = if (!is.null(belief$plan)) waiting_or(options, "budget")
  )
  if (is.null(pick) && isTRUE(top$pick$margin <= 0) && asks_twice(belief)) {
    index <- max(belief$index[affordable_arms(options)])
    top$within <- list(margin = index - target, margins = index - targets)
  }
  top
}

# Of the best affordable arm, by a baseline's scores or else by the indices.
baseline_batch <- function(options, target) {
  belief <- options$belief
  arms <- affordable_arms(options)
  score <- if (belief$baseline && length(arms) > 0) {
    race_scores(belief$problem$acquisition, options$state, belief, options$key)
  }
  score <- (score %||% belief$index)[arms]
  # Sorting is needed only if the best arm's next item is too dear.
  indexed_batch(options, arms[which.max(score)], target) %||%
    indexed_batch(options, arms[order(-score, na.last = NA)], target)
}

indexed_batch <- function(options, arms, target) {
  pick <- offer_batch(options, arms)
  if (!is.null(pick)) {
    index <- options$belief$index[pick$ids$arm[1]]
    c(pick, index = if (options$belief$priced) index, margin = index - target)
  }
}

#' @export
options_take.independent_race <- function(options, found) {
  indexed_batch(options, found$forecast$arms[found$ranked], options$top$target)
}
