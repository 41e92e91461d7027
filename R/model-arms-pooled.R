# The default preset's estimates, from the model in src/core/race.h. There a
# score runs from 0 (worst) to 1, and arms and items go by the ranks of their
# labels, so that the order in which they were given changes nothing. A pooled
# belief also holds
#   model          the C model, which is changed in place
#   folded         how many scores it has taken in, and after how many
#                  corrections
#   floor, width   the worst score on the maximizing scale, and the range
#   merit          by arm: what it is recommended by; -Inf if it cannot be
#   open           by arm: is it alive, with items left to buy?
#   rated          by arm: the `clock` when it last changed

start_race_model <- function(belief) {
  problem <- belief$problem
  roster <- belief$roster
  by_rank <- order(roster$rank)
  arms <- length(by_rank)
  belief$floor <- min(problem$sign * problem$range)
  belief$width <- diff(problem$range)
  terms <- feature_terms(take_rows(roster$features, by_rank))
  if (!belief$learned && !all(roster$stated)) {
    terms <- c(terms, list(.price = price_term(belief$price[by_rank])))
  }
  terms <- terms[lengths(terms) > 0]
  plan <- c(
    list(
      arms = arms, items = belief$items, finite = problem$target == "finite",
      anchored = all(roster$stated),
      noise = if (problem$learns_noise) 0 else (problem$noise / belief$width)^2
    ),
    take_rows(stated_priors(belief), by_rank), lay_out_terms(terms, arms)
  )
  belief$model <- .Call(ffi_race_new, plan)
  belief$by_rank <- by_rank
  belief$term_names <- names(terms)
  belief$merit <- belief$rated <- double(arms)
  belief$open <- logical(arms)
  belief$clock <- belief$clock %||% 0
}

# The normal law of a probit whose Phi has the stated mean and sd. Its variance
# is 0 for an arm whose prior is to be learned.
stated_priors <- function(belief) {
  stated <- belief$roster$stated
  chance <- (belief$prior_mean[stated] - belief$floor) / belief$width
  z <- stats::qnorm(pmin(pmax(chance, 1e-3), 1 - 1e-3))
  wanted <- (belief$roster$sd[stated] / belief$width)^2
  # The variance of Phi is the integral of this, up to an angle whose sine is
  # variance / (1 + variance). So the midpoint rule can solve for the angle.
  rate <- function(angle) {
    wanted / 16 * 2 * pi * exp(z^2 / (1 + sin(pmin(angle, pi / 2))))
  }
  angle <- 0
  for (step in 1:16) {
    angle <- angle + rate(angle + rate(angle) / 2)
  }
  share <- sin(pmin(angle, asin(0.8)))
  mean <- variance <- double(length(stated))
  variance[stated] <- share / (1 - share)
  mean[stated] <- z / sqrt(1 - share)
  list(mean = mean, variance = variance)
}

# Gives the model the scores that it lacks, and returns the arms that changed.
# If any that it has were since mended or replaced, it starts again.
fold_scores <- function(state, belief) {
  new <- if (!is.null(belief$model)) arrivals(state, belief$version)
  total <- c(sum(belief$count), state$corrections)
  if (is.null(new) || any(belief$folded + c(length(new$trial), 0) != total)) {
    start_race_model(belief)
    new <- arrivals(state, 0L)
    first <- order(new$trial)
    cell <- state$ids[["1"]] * (most_items + 1) + state$ids[["2"]]
    new <- take_rows(new, first[!duplicated(cell[new$trial[first]])])
  } else if (length(new$trial) == 0) {
    return(integer())
  }
  arm <- belief$roster$rank[state$ids[["1"]][new$trial]]
  item <- belief$item_rank[state$ids[["2"]][new$trial]]
  score <- belief$problem$sign * state$ledger$value[new$trial] - belief$floor
  score <- pmin.int(pmax.int(score / belief$width, 0), 1)
  sizes <- length(arm)
  if (sizes == 0) {
    sizes <- integer()
  } else if (any(arm != arm[1] | new$version != new$version[1])) {
    sorted <- order(new$version, arm)
    sizes <- rle(new$version[sorted])$lengths
    arm <- arm[sorted]
    item <- item[sorted]
    score <- score[sorted]
  }
  changed <- .Call(ffi_race_add, belief$model, sizes, arm, item, score)
  belief$folded <- total
  changed <- belief$by_rank[changed]
  estimate_arms(belief, changed)
  changed
}

# The scored trials whose results came after version `since`, with the `version`
# that brought each. Within one, they are in the order of their ids.
arrivals <- function(state, since) {
  versions <- since + seq_len(state$version - since)
  touched <- state$touched[versions]
  trial <- as.integer(unlist(touched))
  version <- rep.int(versions, lengths(touched))
  finished <- state$ledger$finished[trial]
  imported <- is.na(finished)
  arrived <- state$ledger$state[trial] == "done" &
    ((imported & !duplicated(trial)) | (!imported & finished == version))
  trial <- trial[arrived]
  version <- version[arrived]
  sorted <- if (is.unsorted(trial)) order(trial) else seq_along(trial)
  list(trial = trial[sorted], version = version[sorted])
}

race_targets <- function(belief, arms = seq_along(belief$count)) {
  .Call(ffi_race_targets, belief$model, belief$roster$rank[arms])
}

estimate_arms <- function(belief, arms) {
  target <- race_targets(belief, arms)
  mean <- belief$floor + belief$width * target$mean
  finished <- target$weight == 0
  mean[finished] <- belief$total[arms[finished]] / belief$items
  set_columns(belief, arms, list(mean = mean, sd = belief$width * target$sd))
}

rate_pooled_arms <- function(belief, arms) {
  merit <- belief$mean[arms] - belief$problem$z * belief$sd[arms]
  merit[belief$count[arms] == 0 | !belief$alive[arms]] <- -Inf
  belief$clock <- belief$clock + 1
  set_columns(belief, arms, list(
    merit = merit, rated = belief$clock,
    open = belief$alive[arms] & belief$claimed[arms] < belief$end[arms]
  ))
}

# The ends of central intervals, in the user's units, and the arms' `laws`.
pooled_intervals <- function(belief, level) {
  target <- race_targets(belief)
  # A mean of 0s and 1s moves in steps, and can reach the ends of its range.
  finite <- belief$problem$target == "finite"
  slack <- finite * (1 - target$graded) * level / (4 * belief$items)
  z <- stats::qnorm((1 + level) / 2)
  end <- function(side) {
    chance <- stats::pnorm(target$probit + side * z * target$spread)
    rest <- pmin(pmax(target$weight * chance + side * slack, 0), target$weight)
    end <- belief$floor + belief$width * (target$base + rest)
    beyond <- (target$weight > 0) * pmax(side * (end - belief$mean), 0)
    belief$problem$sign * (belief$mean + side * beyond)
  }
  list(
    lower = pmin(end(-1), end(1)), upper = pmax(end(-1), end(1)),
    laws = probit_laws(target)
  )
}

# As normal_laws(), for comparing arms: without the doubt that they all share.
probit_laws <- function(target) {
  list(
    quantile = function(z, arms) {
      probit <- target$probit[arms] + z * target$own_spread[arms]
      target$base[arms] + target$weight[arms] * stats::pnorm(probit)
    },
    normal_score = function(x, arms) {
      chance <- (x - target$base[arms]) / target$weight[arms]
      probit <- stats::qnorm(pmin.int(pmax.int(chance, 0), 1))
      (probit - target$probit[arms]) / target$own_spread[arms]
    }
  )
}
