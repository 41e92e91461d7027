# The workers of one call to gi_run(): the user's future plan, or else local R
# sessions. A `pool` has the `task` that they all get, and its `jobs`. The
# task's `run` tells workers who waits for results, until the file `abandoned`
# appears. The pool's `kind` is a list of the functions in which the two differ:
#   has_room(pool)           is a worker free?
#   launch(pool, order)      starts on its `rows` and `seed`; gives a `ticket`
#   pause(pool, waited)      sleeps, after `waited` seconds with no news
#   poll(pool, job)          its report, or NULL; an error if the worker is lost
#   is_started(job)          is it sure that the job is in no queue?
#   cancel(pool, job)        ends a job, whose worker is then taken for lost
#   close(pool)              lets the workers go

new_pool <- function(fn, workers, timeout, stored) {
  option <- "gittinsopt.fork"
  fork <- check_flag(getOption(option, TRUE), option)
  needs <- worker_needs(fn)
  jit <- compiler::enableJIT(-1)
  # Once, since each evaluation starts from the functions as they were sent.
  compiled <- function(value) {
    if (jit == 0 || !is_users_function(value)) {
      return(value)
    }
    tryCatch(compiler::cmpfun(value), error = function(failure) value)
  }
  task <- list(
    fn = compiled(fn), globals = lapply(needs$globals, compiled),
    packages = needs$packages, code = worker_code, jit = jit,
    timeout = timeout, fork = fork && .Platform$OS.type == "unix",
    run = c(
      this_process(),
      start = process_start(Sys.getpid()),
      stored = stored, folder = tempdir(), abandoned = tempfile("abandoned")
    )
  )
  kind <- if (has_plan()) plan_pool() else session_pool()
  new_env(kind = kind, size = workers, task = task, jobs = list())
}

close_pool <- function(pool) {
  if (length(pool$jobs) > 0) {
    file.create(pool$task$run$abandoned, showWarnings = FALSE)
  }
  lapply(pool$jobs, function(job) pool$kind$cancel(pool, job))
  pool$kind$close(pool)
}

has_room <- function(pool) {
  running <- length(pool$jobs)
  running == 0 || (running < pool$size && pool$kind$has_room(pool))
}

launch_job <- function(pool, rows, seed) {
  ticket <- withCallingHandlers(
    pool$kind$launch(pool, list(rows = rows, seed = as.integer(seed))),
    error = function(cause) {
      abort("workers", c(
        "No worker could be started for trial {list_values(rows$.trial)}.",
        i = "It is still pending, and the next {.fn gi_run} begins with it."
      ), parent = cause)
    }
  )
  job <- list(rows = rows, ticket = ticket, started = clock())
  pool$jobs <- c(pool$jobs, list(job))
}

# The worker's report, or one on its behalf; NULL while it is at work.
poll_job <- function(pool, job) {
  lost <- function(why) {
    pool$kind$cancel(pool, job)
    list(error = why, seconds = clock() - job$started)
  }
  tryCatch(
    pool$kind$poll(pool, job) %||%
      if (is_overdue(pool, job)) lost(timed_out(pool$task$timeout)),
    error = function(failure) {
      lost(if (is_overdue(pool, job, grace = 0)) {
        timed_out(pool$task$timeout)
      } else {
        paste("The worker was lost.", conditionMessage(failure))
      })
    }
  )
}

# A worker keeps its own time, unless its machine has gone silent. These are the
# seconds to wait for that.
silence_allowed <- function(pool) {
  if (pool$task$fork) 60 else guard_grace + 3
}

is_overdue <- function(pool, job, grace = silence_allowed(pool)) {
  clock() - job$started > pool$task$timeout + grace && pool$kind$is_started(job)
}
