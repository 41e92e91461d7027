#' Run a study until it stops
#'
#' Suggests, evaluates and records, until [gi_should_stop()]. Trials that are
#' already pending are evaluated first, so after an interrupt or a reload the
#' same call carries on where it left off.
#'
#' An error in `fn` fails that suggestion, which is charged, and the run goes
#' on. If `fn` returns something that cannot be read, the run ends with an
#' error, the suggestion stays pending, and the error's `result` field holds
#' what was returned.
#'
#' @section Workers:
#' With `workers`, suggestions are evaluated in the background, and a worker
#' that finishes gets its next one at once. Workers are local R sessions that
#' last for this call, or else those of your [future::plan()], such as SSH hosts
#' or a scheduler's jobs. The objects and packages that `fn` names go with it,
#' as do the S3 methods in your workspace; your [options()] do not. Finding them
#' needs the globals package. The random numbers in `fn` follow from the study's
#' seed and the suggestion. Suggestions depend on the order in which results
#' arrive, so such a run cannot be repeated exactly.
#'
#' A crash or a time-out fails that suggestion, and the run goes on. To that
#' end, a worker on Linux or macOS forks for each evaluation, so `fn` keeps
#' nothing from one to the next. Set `options(gittinsopt.fork = FALSE)` if `fn`
#' cannot run in a fork. With no fork, as on Windows, an evaluation that is
#' still going 2 seconds after its `timeout` is ended with its worker. An
#' interrupt leaves unfinished suggestions pending.
#'
#' @section Stored studies:
#' Any number of processes may run one stored study. Each evaluates only the
#' pending trials that are its own, or were left by a dead process on its
#' machine: see [gi_pending()]. When a run's process dies, its workers on that
#' machine end too. Those on other machines go on, and are not recorded.
#'
#' If a PostgreSQL connection drops, the run tries again for up to
#' `getOption("gittinsopt.store_timeout", 60)` seconds. If a result cannot be
#' written, the run ends with an error whose `unsaved` field holds the `rows`
#' and `result` of each. The handle keeps them too, through [gi_store()],
#' [gi_copy()] and [saveRDS()], and the next `gi_run()` on it writes them first.
#'
#' @inheritParams gi_observe
#' @param fn A function of one suggestion's rows, as [gi_suggest()] gives them.
#'   It returns their values, or `list(value = , cost = , se = )`, with an
#'   element for each of a study's measures. It may add the `.size` that it ran,
#'   if not the one suggested, and a `.block`. Under [cost_learned()] it is
#'   timed, in seconds, if it returns no cost. For a race it may be a recorded
#'   matrix of arms by items, matched by its row and column names if it has
#'   them, in which `NA` is a failed call.
#' @param max_trials A whole number or `Inf`: the most suggestions to evaluate
#'   in this call.
#' @param workers A whole number up to 1,000: how many suggestions to evaluate
#'   at once, if the plan has that many workers. `NULL` evaluates them in this
#'   process, as does a recorded matrix.
#' @param timeout A positive number: the seconds after which an evaluation is
#'   ended, and fails. If it is finite, `workers = NULL` means one worker.
#' @param wait A number of seconds: how long to wait, each time that there is
#'   nothing to do, for the results that other processes owe a stored study.
#' @param progress Logical: show a progress bar?
#' @return `x`, which is changed in place.
#' @examples
#' study <- gi_study(gi_space(x = gi_real(-5, 5)), "minimize", lambda = 0.01)
#' gi_run(study, function(p) (p$x - 1)^2)
#' @export
gi_run <- function(x, fn, ..., max_trials = Inf, workers = NULL, timeout = Inf,
                   wait = 0, progress = rlang::is_interactive()) {
  check_no_dots(...)
  state <- state_of(x)
  check_has_functions(state)
  evaluate <- problem_evaluator(state, fn)
  timeout <- check_number(timeout, "timeout", 0, above = TRUE, infinite = TRUE)
  if (!is.null(workers) || is.finite(timeout)) {
    workers <- check_count(workers %||% 1, "workers", 1, most_workers)
  }
  run <- new_env(
    x = x, state = state, reports_cost = FALSE, recorded = list(),
    just_wrote = FALSE,
    left = check_count(max_trials, "max_trials", 0, infinite = TRUE),
    wait = check_number(wait, "wait", 0, infinite = TRUE),
    bar = if (check_flag(progress, "progress")) start_progress(state)
  )
  save_results(run)
  if (is.null(workers) || !is.function(fn)) {
    run_here(run, evaluate)
  } else {
    run_on_workers(run, fn, workers, timeout)
  }
  report_run_failures(state, unlist(run$recorded))
  remark_on_results(state, unlist(run$recorded))
  if (run$left > 0 && length(state$pending) > 0) {
    inform("held", c(
      "Other processes still hold {length(state$pending)} pending trial{?s}.",
      i = "{.fn gi_pending} lists them, and {.fn gi_cancel} releases them."
    ))
  }
  x
}

run_here <- function(run, evaluate) {
  while (run$left > 0) {
    rows <- next_rows(run) %||% await_others(run)
    if (is.null(rows)) {
      break
    }
    run$left <- run$left - 1
    finish_rows(run, rows, try_trial(list(result = evaluate(rows))))
    show_progress(run$bar, run$state)
  }
}

# A suggestion that is ours and not among the `busy` ones, or else a new one;
# NULL if it is time to stop.
next_rows <- function(run, busy = integer()) {
  if (is.null(run$state$link)) {
    return(choose_rows(run, busy))
  }
  # A suggestion whose commit went unanswered is found among the pending ones.
  outlasting_drops(function() choose_rows(run, busy))
}

choose_rows <- function(run, busy) {
  x <- run$x
  # Writing a result has just read the store's news.
  current <- is.null(run$state$link) || run$just_wrote
  run$just_wrote <- FALSE
  state <- if (current) run$state else state_of(x)
  if (length(state$pending) > 0) {
    idle <- setdiff(state$ledger$suggestion[state$pending], busy)
    if (length(idle) > 0 && !is.null(state$link)) {
      idle <- claim_suggestion(x, state, busy)
    }
    if (length(idle) > 0) {
      chosen <- state$ledger$suggestion[state$pending] == idle[1]
      return(pending_rows(x, state, state$pending[chosen]))
    }
  }
  rows <- suggest_rows(x, state, 1, heed_stop = TRUE)
  if (length(.subset2(rows, ".trial")) > 0) rows
}

# Results from other processes may give this one more to do.
await_others <- function(run) {
  state <- run$state
  deadline <- clock() + run$wait
  rows <- NULL
  while (is.null(rows) && length(state$pending) > 0 && clock() < deadline) {
    Sys.sleep(min(0.5, run$wait))
    rows <- next_rows(run)
  }
  rows
}

# Adds the `seconds` to the list that `code` gives. An error gives a failed
# `value` instead, with its `message` and the `error` itself.
try_trial <- function(code) {
  started <- clock()
  outcome <- tryCatch(code, error = function(error) {
    message <- paste(conditionMessage(error), collapse = "\n")
    list(value = NA, message = message, error = error)
  })
  outcome$seconds <- max(clock() - started, 0)
  outcome
}

report_run_failures <- function(state, changed) {
  ledger <- state$ledger
  failed <- changed[ledger$state[changed] == "failed"]
  if (length(failed) == 0) {
    return(invisible())
  }
  report <- if (length(failed) == length(changed) ||
    outlook(state)$reason == "failing") {
    warn
  } else {
    inform
  }
  report("failure", c(
    "{length(failed)} of {length(changed)} trial{?s} failed.",
    i = "The first said: {ledger$message[failed[1]]}"
  ))
}

start_progress <- function(state, .envir = parent.frame()) {
  capped <- is.finite(state$terms$budget)
  cli::cli_progress_bar(
    total = if (capped) 1000 else NA,
    format = paste(
      if (capped) "{cli::pb_bar}" else "{cli::pb_spin}",
      "{cli::pb_status} | {cli::pb_elapsed}"
    ),
    auto_terminate = FALSE,
    .envir = .envir
  )
}

show_progress <- function(bar, state, .envir = parent.frame()) {
  if (is.null(bar)) {
    return()
  }
  view <- outlook(state)
  figures <- c(best = view$best, index = view$index, spent = state$spent)
  figures <- figures[!is.na(figures)]
  cli::cli_progress_update(
    id = bar,
    set = min(floor(1000 * state$spent / state$terms$budget), 1000),
    status = paste(
      c(paste(state$done, "done"), sprintf("%s %.4g", names(figures), figures)),
      collapse = " | "
    ),
    .envir = .envir
  )
}

# The oldest pending suggestion, `busy` ones aside, that this process holds or
# can take over from a dead one; NULL if there is none.
claim_suggestion <- function(x, state, busy) {
  oldest <- function(db) {
    claims <- read_claims(db, state)
    free <- (claims$mine | claims$alive %in% FALSE) &
      !claims$suggestion %in% busy
    if (any(free)) take_rows(claims, which(free)[1])
  }
  study <- state$link$study
  with_database(state$link$place, function(db) {
    claim <- oldest(db)
    if (is.null(claim) || claim$mine) {
      return(claim$suggestion)
    }
    in_transaction(db, function() {
      catch_up_with(db, x, state, lock = TRUE)
      suggestion <- oldest(db)$suggestion
      if (!is.null(suggestion)) {
        run_sql(
          db,
          "DELETE FROM gittinsopt_claims WHERE study = $1 AND suggestion = $2",
          study, suggestion
        )
        write_claims(db, study, suggestion)
      }
      suggestion
    })
  })
}
