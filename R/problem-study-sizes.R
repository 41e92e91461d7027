# How finely to measure. A `plan` buys some multiple of a smallest try at one
# point, in stages that can be given up.

# The whole `units` nearest to `multiple` that the range and the budget allow,
# and their `cost`. A smallest try has this `cost`, of which `change` is set-up.
sized_try <- function(view, multiple, cost, change) {
  range <- view$state$problem$size
  each <- (cost - change) / range[1]
  affordable <- floor((view$left - change) / each)
  wanted <- pmin.int(signif(multiple * range[1], 2), affordable, na.rm = TRUE)
  units <- clamp(round(wanted), range[1], range[2])
  list(units = units, cost = change + units * each)
}

# The pick with its `units`. Without a model they are the least, and then grow
# with the units spent, as small tries may be why all results are equal.
with_units <- function(view, pick, multiple = NULL) {
  state <- view$state
  if (!is_sized(state)) {
    return(pick)
  }
  multiple <- multiple %||% if (pick$phase == "search") {
    mean(size_multiples(state, study_evidence(state)$trial)) * blind_growth
  }
  change <- change_cost(view, pick$ids)
  found <- sized_try(view, multiple %||% 1, pick$cost, change)
  replace(pick, names(found), found)
}

# Plans ------------------------------------------------------------------------

# A forecast of each point's plan that gains most for its cost, with the `units`
# and `cost` of its first stage. `price` is from charged_price().
planned_forecast <- function(view, law, unit, ids, price, success) {
  gradient <- !is.null(law$d_mean)
  limits <- lapply(view$limits, limit_law, unit, gradient)
  laws <- c(list(against_rival(view, law, unit)), limits)
  change <- change_cost(view, ids)
  own <- price$cost - change
  # Of what the index charges for a smallest try, the part that grows with it.
  growing <- pmin.int(own * charged_share(view, unit) / exp(price$log), 1)
  growing[is.na(growing)] <- 1
  most <- pmax.int((view$left - change) / own, 1, na.rm = TRUE)
  terms <- function(laws, kind) {
    found <- plan_terms(view, laws, kind, most, growing)
    c(found, list(log_cost = price$log + found$log_tries - found$log_chance))
  }
  best <- best_plans(view, nrow(unit), function(kind) terms(laws, kind))
  plan <- terms(laws, best)
  slopes <- if (gradient) {
    law_slopes(laws, function(laws) terms(laws, best)[c("sd", "log_cost")])
  }
  c(sized_try(view, plan$first, price$cost, change), list(
    mean = plan$mean, sd = plan$sd, log_cost = plan$log_cost - success$log,
    d_mean = law$d_mean, d_sd = slopes$sd, first = plan$first,
    d_log_cost = (price$d_log %||% 0) + slopes$log_cost - success$d_log,
    chance = list(log = success$log + plan$log_chance),
    noise = laws[[1]]$scatter / plan$multiple + view$model$steady,
    planned_cost = change + own * exp(plan$log_tries)
  ))
}

# The `kind` of plan for each of so many points. Laws are recycled over kinds.
best_plans <- function(view, count, terms) {
  paired <- c(FALSE, if (!is.null(view[["rivals"]])) TRUE)
  doublings <- 0:size_plans$doublings
  kinds <- list(
    doublings = rep(doublings, length(paired)),
    paired = rep(paired, each = length(doublings))
  )
  plan <- terms(lapply(kinds, rep, each = count))
  mean <- rep_len(plan$mean, length(plan$sd))
  worth <- .Call(ffi_log_ei, mean, plan$sd, view$target, FALSE)$value -
    plan$log_cost
  worth[is.na(worth)] <- -Inf
  take_rows(kinds, max.col(matrix(worth, count), "first"))
}

# The smallest plan adds a set share to what is known at the point, and each of
# its `doublings` allows twice the stages. A `paired` one measures the other
# side of the comparison as much. `laws` are the outcome's and then the limits'.
# `log_tries` is the expected price, in smallest tries.
plan_terms <- function(view, laws, kind, most, growing) {
  known <- lapply(laws[lengths(laws) > 0], function(law) {
    law$scatter / pmax.int(law$variance, least_plan_variance)
  })
  least <- pmax.int(size_plans$share * do.call(pmin.int, unname(known)), 1)
  multiple <- pmin.int(least * 2^kind$doublings, most)
  halvings <- floor(log2(multiple / least) + 1e-9)
  halvings <- clamp(halvings, 0, size_plans$halvings)
  law <- laws[[1]]
  # A pair is begun on its less known side.
  paired <- kind$paired & law$variance >= (law[["other_variance"]] %||% Inf)
  sd <- planned_move(law, multiple, paired, view$model$steady)
  log_chance <- 0
  for (k in seq_along(view$limits)) {
    log_chance <- log_chance +
      log_within(view$limits[[k]], laws[[k + 1]], multiple)
  }
  bought <- multiple * (1 + paired) *
    staged_share((view$target - law$mean) / sd, halvings)
  list(
    mean = law$mean, sd = sd, log_chance = log_chance, multiple = multiple,
    first = multiple / 2^halvings, log_tries = log1p(growing * (bought - 1))
  )
}

# The sd by which a plan moves mean(x) - mean(leader): that of the reading at x,
# and then of one at the other side, given the first.
planned_move <- function(law, multiple, paired, steady) {
  shared <- law$shared %||% 0
  reading <- pmax.int(law$variance, least_plan_variance) +
    law$scatter / multiple + steady
  lever <- law$variance - shared
  move <- lever^2 / reading
  if (any(paired)) {
    lever <- shared - law$other_variance - lever * shared / reading
    reading <- law$other_variance + law$other_scatter / multiple + steady -
      shared^2 / reading
    move <- move + paired * lever^2 / pmax.int(reading, least_plan_variance)
  }
  sqrt(move)
}

# A plan in 2^`halvings` equal stages breaks even where a single try would at
# this share of its cost, when it is so many of its sd `behind` the leader.
staged_share <- function(behind, halvings) {
  log_share <- 0 * halvings
  behind <- rep_len(replace(behind, is.na(behind), 0), length(halvings))
  for (k in setdiff(halvings, 0)) {
    log_share[halvings == k] <- staging_curve(2^k)(behind[halvings == k])
  }
  exp(log_share)
}

staging_curves <- new.env(parent = emptyenv())

staging_curve <- function(stages) {
  cached(staging_curves, paste0("stages", stages), stages, {
    cost <- exp(seq(2, -14, by = -0.5))
    each <- rep(1 / stages, stages)
    bonus <- vapply(cost, \(x) solve_walk(sqrt(each), x * each)$bonus[1], 0)
    single <- .Call(ffi_log_ei, 0, 1, bonus, FALSE)$value
    stats::approxfun(bonus, single - log(cost), rule = 2)
  })
}

# The law with that of the `other` side of each comparison. A reading of the
# leader moves its rival's lead just as one of the rival would.
against_rival <- function(view, law, unit) {
  rivals <- view[["rivals"]]
  if (!is.null(rivals)) {
    leads <- colSums(t(unit) != rivals$unit) == 0
    law$mean[leads] <- rivals$mean[2]
    law$shared[leads] <- rivals$shared[2]
    law$other_variance <- rivals$variance[1 + leads]
    law$other_scatter <- rivals$scatter[1 + leads]
  }
  law
}
