# Tables of what has been tried and paid for.

# The `lambda` and `budget` that were given, or NA; the `name` in its store, or
# NULL; how many options it is to pick, `top`; and any `measures`, `limits` and
# `weights`.
terms_of <- function(x) {
  state <- state_of(x)
  budget <- state$terms$budget
  list(
    lambda = state$terms$lambda %||% NA_real_,
    budget = if (is.finite(budget)) budget else NA_real_,
    name = state$link$name, top = state$problem[["top"]] %||% 1,
    measures = state$terms[["measures"]], limits = state$terms[["limits"]],
    weights = weights_of(state$terms)
  )
}

recommended <- function(x) {
  gi_best(x, terms_of(x)$top)
}

progress_numbers <- function(x) {
  state <- state_of(x)
  data <- gi_progress(x)
  ledger <- state$ledger
  finished <- order(ledger$finished, na.last = NA)
  suggestion <- ledger$suggestion[finished]
  step <- match(suggestion, unique(suggestion, fromLast = TRUE))
  value <- ledger$value[finished]
  failed <- tabulate(step[is.na(value)], nrow(data))
  done <- tabulate(step, nrow(data)) - failed
  total <- sum_by(replace(value, is.na(value), 0), step, nrow(data))
  data$value <- total / replace(done, done == 0, NA)
  data$failed <- failed
  numbers <- list(
    data = data, sign = state$problem$sign,
    confident = ends_on_confidence(state$problem$stopping, state$terms$lambda)
  )
  if (!inherits(x, "gi_study")) {
    return(numbers)
  }
  with_standings(numbers, x, state, finished)
}

# Each step of a study is one `trial`. What was noted under other limits or
# weights cannot be set beside what holds now.
with_standings <- function(numbers, x, state, trial) {
  data <- numbers$data
  standings <- trial_standings(state)
  found <- take_rows(standings, trial)
  data$value <- found$value
  if (!is.null(state$terms[["limits"]])) {
    data$missed <- as.integer(found$standing == "missed")
  }
  changed <- vapply(terms_history(x), function(change) {
    judged <- any(c("limits", "weights") %in% names(change$terms))
    c(change$version, judged, judged || !is.null(change$amendment$space))
  }, double(3))
  version <- state$ledger$finished[trial]
  stale <- version < max(0, changed[1, changed[2, ] > 0]) &
    seq_along(trial) < length(trial)
  data$index[stale] <- NA
  data$best[stale & study_evidence(state)$noisy] <- NA
  steps <- findInterval(changed[1, changed[3, ] > 0], version)
  list(
    data = data, sign = numbers$sign, standing = found$standing,
    changes = unique(data$spent[steps]), weights = weights_of(state$terms),
    seeking = is_seeking(state),
    imported = imported_results(x, state, standings, version, data$spent)
  )
}

# The study's own, each with what had been `spent` when it came in. Steps ended
# at these `versions`.
imported_results <- function(x, state, standings, versions, spent) {
  at <- which(unlist(field_of(x$log, "type")) == "import")
  trial <- as.integer(unlist(state$touched[at]))
  step <- rep(findInterval(at, versions), lengths(state$touched[at]))
  rows <- c(take_rows(standings, trial), list(spent = c(0, spent)[step + 1]))
  new_frame(take_rows(rows, !is.na(rows$value)))
}

# For each of a study's trials, its `value` with any weighted measures, whether
# it read `within` the limits, and its `standing`. That is its state, unless it
# is "related" work, or is done but cannot be the best: "missed" a limit,
# "unmeasured", or "unavailable".
trial_standings <- function(state) {
  evidence <- study_evidence(state)
  trial <- seq_len(state$trials)
  standing <- state$ledger$state[trial]
  standing[!is.na(state$ledger$source[trial])] <- "related"
  own <- evidence$trial[evidence$done]
  standing[own[!evidence$eligible]] <- "unavailable"
  standing[own[!evidence$meets]] <- "unmeasured"
  within <- ifelse(trial %in% own, TRUE, NA)
  for (name in names(state$terms[["limits"]])) {
    excess <- excess_over(evidence$measures[[name]], state$terms$limits[[name]])
    within[own] <- within[own] & excess == 0
  }
  standing[which(!within)] <- "missed"
  value <- rep(NA_real_, state$trials)
  value[own] <- state$problem$sign * evidence$total
  list(value = value, within = within, standing = standing)
}

# For each gi_update(): its `version`, the `terms` that it really changed, and
# any `amendment`.
terms_history <- function(x) {
  terms <- x$terms
  versions <- which(unlist(field_of(x$log, "type")) == "update")
  lapply(versions, function(version) {
    given <- as.list(x$log[[version]]$terms)
    same <- vapply(names(given), function(name) {
      !is_function_place(given[[name]]) &&
        identical(given[[name]], terms[[name]])
    }, NA)
    terms[names(given)] <<- given
    list(
      version = version, terms = given[!same],
      amendment = x$log[[version]]$amendment
    )
  })
}

spend_numbers <- function(x) {
  trials <- gi_trials(x)
  column <- if (inherits(x, "gi_curves")) ".run" else names(trials)[1]
  charged <- trials$.phase != "imported" &
    trials$.state %in% c("done", "failed")
  owner <- trials[[column]][charged]
  options <- unique(owner)
  group <- match(owner, options)
  spent <- sum_by(trials$.cost[charged], group, length(options))
  columns <- list(
    options,
    .n = tabulate(group, length(options)), .spent = spent,
    .share = if (sum(spent) > 0) spent / sum(spent) else 0 * spent
  )
  names(columns)[1] <- column
  list(
    data = new_frame(take_rows(columns, order(-spent))),
    best = recommended(x)[[column]], noun = sub(".", "", column, fixed = TRUE)
  )
}

box_numbers <- function(x) {
  state <- state_of(x)
  sign <- state$problem$sign
  shelf <- box_shelf(state)
  board <- lapply(live_board(state), as.vector)
  finished <- is.na(board$cost)
  tried <- trial_ids(state, trials_in(state, "done"))$box
  standing <- ifelse(seq_along(finished) %in% tried, "started", "closed")
  standing[finished] <- "finished"
  standing[shelf$excluded] <- "excluded"
  columns <- list(
    box = shelf$names, .state = standing, .mean = sign * board$mean,
    .sd = board$sd, .cost = board$cost,
    .index = sign * replace(board$index, board$index == -Inf, NA),
    .value = sign * replace(board$mean, !finished, NA)
  )
  rows <- shelf$ties[order(-pmax(board$index, board$prize)[shelf$ties])]
  list(data = new_frame(take_rows(columns, rows)), sign = sign)
}

curve_numbers <- function(x) {
  problem <- state_of(x)$problem
  trials <- gi_trials(x)
  runs <- gi_runs(x)
  rows <- order(trials$.run, trials$.stage)
  rows <- rows[!is.na(trials$.value[rows])]
  columns <- take_rows(trials[c(".run", ".stage", ".value")], rows)
  columns$.state <- runs$.state[match(columns$.run, runs$.run)]
  list(
    data = new_frame(columns), states = runs$.state, best = gi_best(x)$.run,
    sign = problem$sign, stages = problem$stages
  )
}
