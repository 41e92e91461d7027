# The steps of gi_progress(). Each suggestion noted the outlook of its time,
# which is of no use if it rested on a result that has been mended since, or on
# limits or weights that no longer hold.

# Each takes a fit of the model. The steps between carry the last best value on.
most_mended_steps <- 40

# The outlook after each of `versions`, where a suggestion recorded it before
# the next of them. After the last, it is the present one. `best` is a function,
# since not every problem needs it.
noted_outlooks <- function(x, state, versions) {
  ledger <- state$ledger
  last <- length(versions)
  asking <- match(seq_len(last), findInterval(ledger$asked, versions))
  asking[last] <- NA
  asked <- ledger$asked[asking]
  stale <- which(was_misled(x, state, asked) | was_rejudged(x, state, asked))
  noted <- function(column, mended, now) {
    replace(replace(column[asking], stale, mended), last, now)
  }
  list(
    index = noted(ledger$top_index, NA, outlook(state)$index),
    best = function() {
      mended <- mended_bests(x, state, asked[stale] - 1L)
      noted(ledger$top_value, mended, outlook(state)$best)
    }
  )
}

# The versions at which results were recorded, mended or withdrawn.
result_versions <- function(log) {
  types <- c("observe", "import", "correct", "withdraw")
  which(unlist(field_of(log, "type")) %in% types)
}

# At each of `versions`, did any trial have another result than it has today?
was_misled <- function(x, state, versions) {
  if (state$corrections == 0) {
    return(logical(length(versions)))
  }
  at <- result_versions(x$log)
  size <- lengths(state$touched[at])
  parts <- c("value", "se", if (learns_costs(state)) "cost")
  rows <- join_fields(list(events = x$log[at], size = size), c("trial", parts))
  rows$right <- Reduce(`&`, lapply(parts, function(part) {
    same_numbers(state$ledger[[part]][rows$trial], rows[[part]])
  }))
  if (!is.null(modelled_measures(state$terms))) {
    blank <- lapply(size, vector, mode = "list")
    extras <- Map(`%||%`, field_of(x$log[at], "extras"), blank)
    rows$right <- rows$right & mapply(
      identical, unlist(extras, FALSE), state$ledger$extras[rows$trial]
    )
  }
  rows <- take_rows(c(rows, list(at = rep(at, size))), order(rows$trial))
  wrong <- which(!rows$right)
  # A trial's last row is right, so a wrong one holds until the next row.
  findInterval(versions, sort(rows$at[wrong])) >
    findInterval(versions, sort(rows$at[wrong + 1]))
}

# At each of `versions`, were the limits or weights other than they are today?
was_rejudged <- function(x, state, versions) {
  if (state$updated == 0) {
    return(logical(length(versions)))
  }
  at <- which(unlist(field_of(x$log, "type")) == "update")
  amend <- function(terms, given) replace(terms, names(given), given)
  changes <- field_of(x$log[at], "terms")
  past <- Reduce(amend, changes, x$terms, accumulate = TRUE)
  judging <- function(terms) list(terms[["limits"]], weights_of(terms))
  same <- vapply(lapply(past, judging), identical, NA, judging(state$terms))
  !same[findInterval(versions, at) + 1]
}

# The best value at each of `versions`, had every result been right from the
# first, and judged as it is today.
mended_bests <- function(x, state, versions) {
  best <- rep(NA_real_, length(versions))
  if (length(versions) == 0) {
    return(best)
  }
  judging <- names(state$terms) %in% c("limits", "weights", "measures")
  today <- state$terms[judging]
  cached(state$cache, "mended", list(state$corrections, today, versions), {
    log <- mended_log(x$log[seq_len(max(versions))], state$ledger)
    past <- replay_log(new_handle(x$problem, x$terms, class(x)))
    spread <- seq(1, length(versions), length.out = most_mended_steps)
    for (k in unique(round(spread))) {
      apply_events(past, log[seq.int(past$version + 1, versions[k])])
      finished <- which(past$ledger$state %in% c("done", "failed"))
      gone <- finished[state$ledger$state[finished] == "cancelled"]
      if (length(gone) > 0) {
        forget_results(past, gone)
      }
      past$terms[names(today)] <- today
      # Its warm starts were fitted to the wrong results.
      past$memo <- NULL
      best[k] <- problem_view(past, pending = integer())$best
    }
    best
  })
}

mended_log <- function(log, ledger) {
  parts <- c("value", "se", "cost", "reported", "message", "extras")
  today <- mget(parts, ledger)
  for (at in result_versions(log)) {
    log[[at]][parts] <- take_rows(today, log[[at]]$trial)
  }
  log
}
