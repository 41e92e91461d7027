# What changes of set-up cost a study. Its terms hold `change`, the price of
# changing each of some inputs, beside the `cost` of a try as things stand. A
# `setup` is those inputs' columns of `ids`.

# The `terms` of a study, with a cost_setup() taken apart.
setup_terms <- function(terms, inputs) {
  if (is_setup(terms$cost)) {
    change <- terms$cost$change
    check_subset(names(change), names(inputs), "names(change)", "an input")
    terms$change <- if (any(change > 0)) change[change > 0]
    terms$cost <- terms$cost$cost
  }
  terms
}

# The same for gi_update(), where a new cost replaces the old changes too.
updated_cost <- function(state, cost) {
  terms <- list(cost = cost)
  if (inherits(state$problem, "study_problem")) {
    terms <- setup_terms(terms, state$problem$space$inputs)
  }
  if (is.null(terms$change) && !is.null(state$terms$change)) {
    terms["change"] <- list(NULL)
  }
  terms
}

ids_of <- function(points) {
  take_points(points, seq_along(points$key))$ids
}

setup_of <- function(state, ids) {
  ids[names(state$terms$change)]
}

# A real input that has been to the unit cube and back is off by rounding.
is_kept <- function(input, from, to) {
  size <- abs(from) + if (input$log) 0 else input$upper - input$lower
  abs(to - from) <= input_rounding$arithmetic * size
}

# A matrix, by row and input, of what is paid to go `from` one setup `to`
# another. An input that does not apply needs no setting, and holds none.
change_parts <- function(state, from, to, same = is_kept) {
  change <- state$terms$change
  domain <- study_domain(state)
  inputs <- setup_of(state, domain$inputs)
  rows <- max(length(from[[1]]), length(to[[1]])) * (length(to[[1]]) > 0)
  parts <- matrix(0, rows, length(change))
  for (k in seq_along(change)) {
    kept <- from[[k]] == to[[k]]
    if (inputs[[k]]$type == "real" && !domain$is_table) {
      kept <- kept | same(inputs[[k]], from[[k]], to[[k]])
    }
    parts[, k] <- change[[k]] * (!is.na(to[[k]]) & !kept %in% TRUE)
  }
  parts
}

change_between <- function(state, from, to, same = is_kept) {
  rowSums(change_parts(state, from, to, same))
}

# The trials that were suggested and not withdrawn, in order.
on_the_bench <- function(state) {
  ledger <- state$ledger
  which(ledger$phase != "imported" & ledger$state != "cancelled")
}

# What each `trial` owes for its changes, if it was run at `ids`. Inputs that
# have been typed in or read back may be rounded.
changes_made <- function(state, trial, ids = trial_ids(state, trial)) {
  if (is.null(state$terms$change)) {
    return(0)
  }
  run <- sort(union(on_the_bench(state), trial))
  run <- run[state$ledger$phase[run] != "imported"]
  before <- c(NA, run)[match(trial, run)]
  to <- setup_of(state, ids)
  from <- Map(function(was, now) {
    ifelse(before %in% trial, now[match(before, trial)], was)
  }, setup_of(state, trial_ids(state, before)), to)
  alike <- function(input, a, b) is_rounded(input, a, b, 3)
  change_between(state, from, to, alike) * !is.na(before)
}

describe_changes <- function(state) {
  change <- state$terms$change
  if (!is.null(change)) {
    trial <- which(!is.na(state$ledger$finished))
    paste0(
      "Set-up: a try costs a further ", list_changes(change), ". ",
      count_of(sum(changes_made(state, trial) > 0), "evaluation"),
      " so far needed one."
    )
  }
}

# The route --------------------------------------------------------------------
# A view's `route` has the `setups` of the suggestions so far, and then of the
# batch in the order in which it will be run, with the number of each `pick`.
# The first so many are `fixed`. It is NULL if changes are free.

new_route <- function(state) {
  if (!is.null(state$terms$change)) {
    trial <- on_the_bench(state)
    list(
      setups = setup_of(state, trial_ids(state, trial)), pick = 0 * trial,
      fixed = max(length(trial), 1)
    )
  }
}

# The places that a new try might follow: the end of each spell in one setup.
route_stops <- function(view) {
  route <- view$route
  place <- seq_along(route$pick)
  place <- place[place >= route$fixed]
  moves <- change_between(
    view$state, take_rows(route$setups, place),
    take_rows(route$setups, place + 1)
  )
  place[moves > 0 | place == length(route$pick)]
}

# The least `cost` that each point adds to the route's changes, and the place
# that it would then come `after`.
detours <- function(view, ids) {
  state <- view$state
  setups <- view$route$setups
  to <- setup_of(state, ids)
  stops <- route_stops(view)
  cost <- rep(if (length(stops) > 0) Inf else 0, length(to[[1]]))
  after <- double(length(cost))
  for (stop in stops) {
    here <- take_rows(setups, stop)
    # Past the end this is all NA, which costs nothing to reach.
    onward <- take_rows(setups, rep(stop + 1, length(cost)))
    added <- change_between(state, here, to) +
      change_between(state, to, onward) - change_between(state, here, onward)
    after[added <= cost] <- stop
    cost <- pmin.int(cost, pmax.int(added, 0))
  }
  list(cost = cost, after = after)
}

change_cost <- function(view, ids) {
  if (is.null(view$route)) 0 else detours(view, ids)$cost
}

# The user's own design is run in the order given.
route_with <- function(view, pick) {
  route <- view$route
  if (is.null(route)) {
    return(NULL)
  }
  count <- length(route$pick)
  order <- append(seq_len(count), count + 1, detours(view, pick$ids)$after)
  setups <- Map(c, route$setups, setup_of(view$state, pick$ids))
  given <- pick$phase == "initial" && !is.null(view$state$problem$design$ids)
  list(
    setups = take_rows(setups, order),
    pick = c(route$pick, max(route$pick, 0) + 1)[order],
    fixed = if (given) count + 1 else route$fixed
  )
}

# Each pick pays for the changes from the one before it, and what it keeps it
# keeps to the last bit.
#' @export
view_order.study_problem <- function(view, picks) {
  route <- route_with(view, picks[[length(picks)]])
  if (is.null(route)) {
    return(picks)
  }
  state <- view$state
  first <- length(route$pick) - length(picks)
  picks <- picks[route$pick[route$pick > 0]]
  from <- if (first > 0) take_rows(route$setups, first)
  for (k in seq_along(picks)) {
    ids <- picks[[k]]$ids
    to <- setup_of(state, ids)
    parts <- change_parts(state, from %||% to, to)
    kept <- names(to)[parts == 0 & !is.na(to)]
    ids[kept] <- (from %||% to)[kept]
    cost <- problem_cost(state, ids) * (picks[[k]][["units"]] %||% 1) /
      least_size(state) + sum(parts)
    picks[[k]][c("ids", "cost")] <- list(ids, cost)
    from <- setup_of(state, ids)
  }
  picks
}

# Staying ----------------------------------------------------------------------

# Those of `points` that are open once they take the values in `setup`, where
# it has any.
set_up_as <- function(view, points, setup) {
  inputs <- view$domain$inputs
  setup <- lapply(setup, rep_len, length(points$key))
  ids <- points$ids
  free <- lapply(setup, is.na)
  ids[names(setup)] <- Map(ifelse, free, ids[names(setup)], setup)
  points <- allowed_near(view, encode(inputs, ids))
  take_points(points, !points$key %in% view$closed)
}

# A sample never hits a value exactly, so each point gets a twin in a setup of
# the route. Of several inputs, every other twin leaves one free.
with_stays <- function(view, points) {
  count <- length(points$key)
  if (length(view$route$pick) == 0 || view$domain$is_finite || count == 0) {
    return(points)
  }
  stops <- route_stops(view)
  draw <- function(n, purpose) {
    ceiling(n * random_uniform(count, c(view$key, 20, purpose)))
  }
  setup <- take_rows(view$route$setups, stops[draw(length(stops), 1)])
  free <- if (length(setup) > 1) draw(2 * length(setup), 2)
  for (k in seq_along(setup)) {
    setup[[k]][free == k] <- NA
  }
  join_points(points, set_up_as(view, points, setup))
}

# Without a model, an input is held until its tries have cost as much as a
# change, and then takes a new value. Gives the row of the `pool` that does so
# and is nearest to the design's next point in `due`, or else farthest from the
# rest.
unmodelled_point <- function(view, pool, due) {
  if (is.null(view$route)) {
    return(farthest_point(view, pool))
  }
  size <- view$state$problem$design$size
  longest <- if (is.null(due)) Inf else design_spells(view$state)
  faults <- spell_faults(view, setup_of(view$state, ids_of(pool)), longest)
  rows <- which(faults == min(faults))
  some <- take_points(pool, rows)
  if (length(due$key) == 0) {
    return(rows[farthest_point(view, some)])
  }
  # Points that were moved stay due, so the next is counted from the end.
  aim <- max(length(due$key) - (size - length(view$busy$key)) + 1, 1)
  rows[which.min(squared_gaps(view, some$unit, t(due$unit[aim, ])))]
}

# By input, the most tries that the design makes at one value. A model that has
# seen only one takes the others to be like it, and seldom leaves. So there is a
# change halfway, if the design's share of the budget can pay for it.
design_spells <- function(state) {
  design <- state$problem$design
  change <- state$terms$change
  half <- design$size / 2
  room <- min(design$share, 1) * state$terms$budget - half * average_cost(state)
  # The cheapest changes come first.
  paid <- cumsum(sort(change))[rank(change, ties.method = "first")]
  ifelse(paid <= room, half, Inf)
}

# By row of `setup`: 0 if it keeps every input whose spell is not over, and has
# a new value of each other. Cutting a spell short is the worse fault.
spell_faults <- function(view, setup, longest) {
  state <- view$state
  setups <- view$route$setups
  count <- length(view$route$pick)
  if (count == 0) {
    return(double(length(setup[[1]])))
  }
  last <- take_rows(setups, count)
  away <- change_parts(state, setups, take_rows(last, rep(1, count))) > 0
  spell <- count - apply(away * seq_len(count), 2, max)
  held <- spell < pmin.int(state$terms$change / average_cost(state), longest)
  cut <- change_parts(state, last, setup)[, held, drop = FALSE] > 0
  stale <- Map(`%in%`, setup, setup_of(state, view$busy$ids))
  rowSums(cut) * (length(held) + 1) + Reduce(`+`, stale[!held], 0)
}
