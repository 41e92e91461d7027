# A pool of local R sessions, which last for the call. Each gets the task once.
# After that, orders and reports pass as files in the pool's `folder`, which
# takes no port and none of R's few connections. A job's ticket is the number of
# its worker, and `workers` holds each one's process.

# Seconds for a new R session to give a sign of life.
session_patience <- 120

# Seconds between looks at whether the busy workers are alive.
roll_call_interval <- 0.25

session_pool <- function() {
  list(
    has_room = function(pool) TRUE, launch = post_order, pause = await_report,
    poll = fetch_report, is_started = function(job) TRUE, cancel = end_session,
    close = close_sessions
  )
}

busy_sessions <- function(pool) {
  vapply(pool$jobs, .subset2, 0L, "ticket")
}

post_order <- function(pool, order) {
  k <- setdiff(seq_len(pool$size), busy_sessions(pool))[1]
  if (is.null(pool$folder)) {
    pool$folder <- tempfile("workers")
    pool$workers <- vector("list", pool$size)
    start_sessions(pool, seq_len(pool$size))
  } else if (!is_running(pool$workers[[k]])) {
    start_sessions(pool, k)
  }
  post_letter(order, letter(pool$folder, "order", k))
  k
}

# Returns once the workers numbered `slots` are ready for orders. Where it can
# fork, one new session becomes them all.
start_sessions <- function(pool, slots) {
  folder <- pool$folder
  task <- pool$task
  unlink(outer(c("process", "ready", "order", "report"), slots, function(...) {
    letter(folder, ...)
  }))
  post_letter(task, letter(folder, "task"))
  on.exit(unlink(letter(folder, "task")))
  for (group in if (task$fork) list(slots) else slots) {
    start_session(
      list(task$code$become_workers, folder, group, task$run, .libPaths()),
      letter(folder, "start", group[1])
    )
  }
  deadline <- clock() + session_patience
  for (k in slots) {
    pool$workers[[k]] <- await_letter(
      letter(folder, "process", k), function() clock() > deadline
    ) %||% stop("R did not start in ", session_patience, " s.", call. = FALSE)
  }
  for (k in slots) {
    ready <- await_letter(
      letter(folder, "ready", k), function() !is_running(pool$workers[[k]])
    )
    if (!isTRUE(ready)) {
      stop(ready %||% "R ended as it loaded what `fn` needs.", call. = FALSE)
    }
  }
}

await_report <- function(pool, waited) {
  reports <- letter(pool$folder, "report", busy_sessions(pool))
  began <- clock()
  while (!any(file.exists(reports)) && clock() - began < roll_call_interval) {
    nap(waited + clock() - began)
  }
  pool$roll_call <- clock() - (pool$last_roll_call %||% 0) > roll_call_interval
  if (pool$roll_call) {
    pool$last_roll_call <- clock()
  }
}

fetch_report <- function(pool, job) {
  # In this order, since a worker may report and then die.
  lost <- isTRUE(pool$roll_call) && !is_running(pool$workers[[job$ticket]])
  take_letter(letter(pool$folder, "report", job$ticket)) %||%
    if (lost) stop("Its R session ended.", call. = FALSE)
}

end_session <- function(pool, job) {
  worker <- pool$workers[[job$ticket]]
  pool$workers[job$ticket] <- list(NULL)
  if (is_running(worker)) {
    end_processes(worker$pid)
  }
  unlink(worker$folder, recursive = TRUE)
}

# Idle workers leave by themselves.
close_sessions <- function(pool) {
  if (!is.null(pool$folder)) {
    file.create(pool$task$run$abandoned, showWarnings = FALSE)
    unlink(pool$folder, recursive = TRUE)
  }
}
