# gi_run() with workers: keeps each of them busy, and records results as they
# come. A `job` is a suggestion's `rows`, its `ticket`, and when it `started`.

most_workers <- 1000

run_on_workers <- function(run, fn, workers, timeout) {
  check_installed("globals", "to evaluate on workers")
  pool <- new_pool(
    fn, min(workers, run$left), timeout,
    stored = !is.null(run$state$link)
  )
  on.exit({
    # An interrupt may have reached the workers too: no failure of theirs.
    try(collect_jobs(run, pool, failures = FALSE), silent = TRUE)
    close_pool(pool)
  })
  repeat {
    holding_errors(pool, fill_workers(run, pool))
    if (length(pool$jobs) > 0) {
      await_jobs(run, pool)
      next
    }
    # If the store is still at fault, this error has all that is unsaved.
    save_results(run)
    if (is.null(pool$error)) {
      break
    }
    if (is.null(pool$error[["unsaved"]])) {
      stop(pool$error)
    }
    pool$error <- NULL
  }
}

# An error starts no more work, but waits for what is being paid for.
holding_errors <- function(pool, code) {
  tryCatch(code, error = function(error) {
    if (is.null(pool$error) && length(pool$jobs) > 0) {
      inform("held", "An error is waiting for the workers to finish.")
    }
    pool$error <- pool$error %||% error
  })
}

fill_workers <- function(run, pool) {
  while (is.null(pool$error) && run$left > 0 && has_room(pool)) {
    busy <- vapply(pool$jobs, function(job) job$rows$.suggestion[1], 0L)
    rows <- next_rows(run, busy)
    if (is.null(rows) && length(busy) == 0) {
      rows <- await_others(run)
    }
    if (is.null(rows)) {
      break
    }
    key <- c(run$state$problem$seed, 99, rows$.suggestion[1])
    launch_job(pool, rows, floor(random_uniform(1, key) * .Machine$integer.max))
    run$left <- run$left - 1
  }
}

await_jobs <- function(run, pool) {
  began <- clock()
  repeat {
    pool$kind$pause(pool, clock() - began)
    if (collect_jobs(run, pool)) {
      break
    }
  }
  holding_errors(pool, show_progress(run$bar, run$state))
}

# Records the jobs that have ended, and says whether there were any.
collect_jobs <- function(run, pool, failures = TRUE) {
  count <- length(pool$jobs)
  k <- 1
  while (k <= length(pool$jobs)) {
    job <- pool$jobs[[k]]
    report <- poll_job(pool, job)
    if (is.null(report) || !(failures || is.null(report$error))) {
      k <- k + 1
      next
    }
    suspendInterrupts({
      pool$jobs[[k]] <- NULL
      holding_errors(pool, finish_rows(run, job$rows, as_outcome(
        run$state, job$rows, report
      )))
    })
    holding_errors(pool, relay_output(report))
  }
  length(pool$jobs) < count
}

# As if `fn` had just done here what it did on the worker.
as_outcome <- function(state, rows, report) {
  again <- function(rows) {
    if (!is.null(report$error)) {
      stop(simpleError(report$error))
    }
    report$result
  }
  outcome <- try_trial(list(result = problem_evaluator(state, again)(rows)))
  outcome$seconds <- report$seconds
  outcome
}

relay_output <- function(report) {
  writeLines(as.character(report$output))
  for (condition in report$conditions) {
    signal <- if (inherits(condition, "warning")) warning else message
    signal(condition)
  }
}
