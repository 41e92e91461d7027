# The life of a trial, as a function of the log. A `state` holds
#   problem, terms  the terms as they now stand
#   ledger          one vector per column below, indexed by trial
#   ids             likewise for the identifying columns, as plain numbers
#   pending         the ids of pending trials
#   amendments      what gi_update() added or excluded, in order
#   memo            the problem's note to itself at its latest suggestion
#   moved           the `trial` and suggested `ids` of results run elsewhere
#   version         how many events there are
#   revision        how many of them brought evidence or new terms
#   updated         the version of the latest gi_update(), or 0
#   lacking         the functions that gi_open() was not given, if any
#   link            to its store, if any
#   unsaved         results that gi_run() has yet to write there
#   cache           for the problem's own use; never the only copy of anything
# Applying an event takes time in proportion to its rows, not to the log.

# A column ends at its last written row, so always index it by trial.
new_ledger <- function() {
  new_env(
    suggestion = integer(),
    state = character(),
    phase = character(),
    value = double(),
    se = double(),
    cost = double(), # as charged, or as imported
    expected = double(), # what a pending trial reserves
    reported = logical(), # was `cost` measured rather than declared?
    message = character(),
    extras = list(), # by name: its measures, and levels that the study lacks
    share = double(), # how much of it was run, if a tuner buys it in parts
    source = character(), # the related task that it is from, or NA
    size = double(), # the units in it, if the study counts them
    block = character(),
    time = double(),
    asked = integer(), # the version that suggested it
    finished = integer(), # the version that brought its first result
    top_index = double(), # the outlook when it was suggested
    top_value = double()
  )
}

new_state <- function(problem, terms) {
  ids <- rep(list(double()), length(problem$columns))
  new_env(
    problem = problem, terms = terms,
    ledger = new_ledger(),
    ids = do.call(new_env, stats::setNames(ids, seq_along(ids))),
    id_names = as.character(seq_along(ids)),
    trials = 0L, suggestions = 0L, steps = 0L,
    pending = integer(), done = 0L, failed = 0L, failures_in_a_row = 0L,
    spent = 0, corrections = 0L, moved = list(), amendments = list(),
    memo = NULL, updated = 0L,
    version = 0L, revision = 0L, touched = list(), cache = new_env()
  )
}

apply_event <- function(state, event) {
  type <- event$type
  state$version <- state$version + 1L
  switch(type,
    suggest = apply_suggestion(state, event),
    observe = apply_observation(state, event),
    import = apply_import(state, event),
    correct = apply_correction(state, event),
    cancel = apply_cancellation(state, event),
    withdraw = apply_withdrawal(state, event),
    update = apply_update(state, event)
  )
  if (type != "suggest" && type != "cancel") {
    state$revision <- state$revision + 1L
  }
  poke(state, "touched", state$version, list(event$trial))
}

# By position, since users' names need not survive as symbols in every locale.
set_ids <- function(state, trial, ids) {
  set_columns(state$ids, trial, ids, state$id_names)
}

apply_suggestion <- function(state, event) {
  trial <- event$trial
  set_ids(state, trial, event$ids)
  set_columns(state$ledger, trial, list(
    suggestion = event$suggestion, state = "pending", phase = event$phase,
    expected = event$expected, time = event$time, asked = state$version,
    top_index = event$top_index, top_value = event$top_value
  ))
  set_additions(state, event)
  state$trials <- max(trial)
  state$suggestions <- max(event$suggestion)
  state$pending <- c(state$pending, trial)
  searching <- event$suggestion[event$phase == "search"]
  state$steps <- state$steps + length(distinct(searching))
  if (!is.null(event$memo)) {
    state$memo <- event$memo
  }
}

# A step is a suggestion after the initial design that has not been withdrawn.
count_steps <- function(state, trial) {
  ledger <- state$ledger
  searching <- trial[ledger$phase[trial] == "search"]
  length(distinct(ledger$suggestion[searching]))
}

# The rows of one suggestion are consecutive, so a look at each side finds them.
with_siblings <- function(state, trial) {
  suggestion <- state$ledger$suggestion
  # An imported row has none.
  trial <- trial[!is.na(suggestion[trial])]
  repeat {
    beside <- setdiff(c(trial - 1L, trial + 1L), c(trial, 0L))
    beside <- beside[suggestion[beside] %in% suggestion[trial]]
    if (length(beside) == 0) {
      return(trial)
    }
    trial <- c(trial, beside)
  }
}

# `to` is one state, or one for each trial. None goes back to being pending.
set_states <- function(state, trial, to) {
  from <- state$ledger$state[trial]
  if (to[1] == "cancelled" || any(from == "cancelled", na.rm = TRUE)) {
    state$steps <- state$steps + steps_gained(state, trial, to)
  }
  poke(state$ledger, "state", trial, to)
  state$done <- state$done + sum(to == "done")
  state$failed <- state$failed + sum(to == "failed")
  if (identical(trial, state$pending)) {
    state$pending <- integer()
  } else {
    state$pending <- state$pending[is.na(match(state$pending, trial))]
    state$done <- state$done - sum(from == "done", na.rm = TRUE)
    state$failed <- state$failed - sum(from == "failed", na.rm = TRUE)
  }
}

steps_gained <- function(state, trial, to) {
  rows <- with_siblings(state, trial)
  before <- state$ledger$state[rows] != "cancelled"
  after <- replace(before, rows %in% trial, to[1] != "cancelled")
  count_steps(state, rows[after]) - count_steps(state, rows[before])
}

set_results <- function(state, event) {
  columns <- c("value", "se", "cost", "reported", "message", "time")
  set_columns(state$ledger, event$trial, event[columns], columns)
  set_states(state, event$trial, c("done", "failed")[is.na(event$value) + 1L])
  set_additions(state, event)
}

# The columns that most events lack.
added_columns <- c("extras", "source", "share", "size", "block")

set_additions <- function(state, event) {
  for (name in added_columns[match(added_columns, names(event), 0L) > 0L]) {
    if (!is.null(event[[name]])) {
      poke(state$ledger, name, event$trial, unname(event[[name]]))
    }
  }
}

apply_observation <- function(state, event) {
  trial <- event$trial
  set_results(state, event)
  poke(state$ledger, "finished", trial, state$version)
  if (!is.null(event$ids)) {
    asked <- list(trial = trial, ids = trial_ids(state, trial))
    state$moved <- c(state$moved, list(asked))
    set_ids(state, trial, event$ids)
  }
  state$spent <- state$spent + sum(event$cost)
  # Results that arrive together have no order, so one success clears the run.
  state$failures_in_a_row <- if (all(is.na(event$value))) {
    state$failures_in_a_row + length(unique(state$ledger$suggestion[trial]))
  } else {
    0L
  }
}

apply_import <- function(state, event) {
  set_ids(state, event$trial, event$ids)
  set_results(state, event)
  poke(state$ledger, "phase", event$trial, "imported")
  state$trials <- max(event$trial)
}

apply_correction <- function(state, event) {
  ledger <- state$ledger
  mended <- ledger$state[event$trial] == "failed" & !is.na(event$value)
  set_results(state, event)
  state$spent <- sum(ledger$cost[which(!is.na(ledger$finished))])
  state$corrections <- state$corrections + 1L
  if (any(mended)) {
    state$failures_in_a_row <- 0L
  }
}

apply_cancellation <- function(state, event) {
  set_states(state, event$trial, "cancelled")
  poke(state$ledger, "time", event$trial, event$time)
}

apply_withdrawal <- function(state, event) {
  trial <- event$trial
  ledger <- state$ledger
  if (any(ledger$state[trial] == "failed")) {
    state$failures_in_a_row <- 0L
  }
  forget_results(state, trial)
  set_columns(ledger, trial, event[c("message", "time")])
  set_additions(state, event)
  if (!is.null(event[["ids"]])) {
    set_ids(state, trial, event$ids)
  }
}

forget_results <- function(state, trial) {
  ledger <- state$ledger
  set_columns(ledger, trial, list(
    value = NA_real_, se = NA_real_, cost = NA_real_, reported = FALSE,
    finished = NA_integer_
  ))
  set_states(state, trial, "cancelled")
  state$spent <- sum(ledger$cost[which(!is.na(ledger$finished))])
  state$corrections <- state$corrections + 1L
  moved <- lapply(state$moved, function(asked) {
    kept <- !asked$trial %in% trial
    list(trial = asked$trial[kept], ids = take_rows(asked$ids, kept))
  })
  state$moved <- moved[lengths(field_of(moved, "trial")) > 0]
  # Running beliefs take it that a finished trial stays finished.
  rm(list = setdiff(names(state$cache), "said"), envir = state$cache)
}

apply_update <- function(state, event) {
  state$terms[names(event$terms)] <- event$terms
  state$updated <- state$version
  state$lacking <- lacking_roles(state)
  if (!is.null(event$amendment)) {
    state$amendments <- c(state$amendments, list(event$amendment))
  }
  # Warm starts are in the old space's units, so past_fit() must pass them over.
  if (!is.null(event$amendment[["space"]])) {
    state$memo$corrections <- NULL
  }
  state$failures_in_a_row <- 0L
}

# Reading ----------------------------------------------------------------------

field_of <- function(events, field) {
  lapply(events, .subset2, field)
}

trial_ids <- function(state, trial) {
  columns <- .subset2(state$problem, "columns")
  ids <- vector("list", length(columns))
  for (k in seq_along(ids)) {
    ids[[k]] <- state$ids[[state$id_names[k]]][trial]
  }
  names(ids) <- columns
  ids
}

# Those of the study itself, or of one related task.
trials_in <- function(state, states, source = NA) {
  trial <- which(state$ledger$state %in% states)
  if (length(state$ledger$source) == 0) {
    return(trial)
  }
  trial[state$ledger$source[trial] %in% source]
}

trial_shares <- function(state, trial) {
  share <- state$ledger$share[trial]
  replace(share, is.na(share), 1)
}

# Numbers, unless one of them is text. NA where a trial has none.
extra_column <- function(state, name, trial) {
  values <- lapply(state$ledger$extras[trial], `[[`, name)
  known <- lengths(values) > 0
  found <- unlist(values, use.names = FALSE) %||% double()
  found[replace(cumsum(known), !known, NA)]
}

# What amendments have put in this `field`, and none has restored since.
still_excluded <- function(state, field) {
  Reduce(function(excluded, amendment) {
    c(setdiff(excluded, amendment[["restore"]]), amendment[[field]])
  }, state$amendments, NULL)
}

# For a problem that keeps a running belief, as of version `since`. A trial may
# come up more than once.
trials_changed <- function(state, since) {
  if (since >= state$version) {
    return(integer())
  }
  as.integer(unlist(state$touched[(since + 1L):state$version], FALSE, FALSE))
}

# With room for rounding, so that ten costs of 0.1 fit a budget of 1.
budget_left <- function(state) {
  reserved <- sum(state$ledger$expected[state$pending], na.rm = TRUE)
  state$terms$budget * (1 + 1e-9) - state$spent - reserved
}
