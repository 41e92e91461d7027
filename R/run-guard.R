# A guard is a process beside an evaluation, which ends it once nobody waits for
# its result. Otherwise it would go on being paid for, while another run took
# its trial over. This runs on workers: see `worker_code`.

# Seconds between a guard's looks, and so the longest that an orphan lives.
guard_interval <- 0.1

# Seconds past its time-out in which an evaluation with no fork may end by R's
# own time limit, which spares its worker.
guard_grace <- 2

# Is the `run`'s process on this machine? Machines may share a name, but the
# run's temporary folder is its own, and outlasts a kill.
is_local_run <- function(run) {
  here <- list(host = Sys.info()[["nodename"]])
  !is.na(is_alive(run$host, run$pid, run$process, here)) &&
    dir.exists(run$folder)
}

# Ends the process `pid` when one of its `keepers` dies, or it `is_unwanted()`.
guard_process <- function(pid, keepers, is_unwanted,
                          is_over = function() FALSE) {
  while (!is.na(process_start(pid)) && !is_over()) {
    if (anyNA(vapply(keepers, process_start, "")) || is_unwanted()) {
      return(end_processes(pid))
    }
    Sys.sleep(guard_interval)
  }
}

# Guards the worker's fork `pid` from a second fork, which ends when that does.
guard_fork <- function(pid, run) {
  keepers <- c(Sys.getpid(), if (is_local_run(run)) run$pid)
  in_detached_fork(
    guard_process(pid, keepers, function() file.exists(run$abandoned))
  )
}

# A detached fork signs off through its parent's pipe, so the run would take a
# worker that is itself a fork for lost.
in_detached_fork <- function(code) {
  getExportedValue("parallel", "mcparallel")(
    tryCatch(code, finally = tools::pskill(Sys.getpid(), tools::SIGKILL)),
    mc.set.seed = FALSE, detached = TRUE
  )
}

# Guards the worker itself from a new R session, for as long as the file
# `orders` exists. A plan may have no worker but the run's own process.
guard_worker <- function(task, orders) {
  local <- is_local_run(task$run)
  if (local && task$run$pid == Sys.getpid()) {
    return()
  }
  # Starting R takes time, and only a stored study's trials can be taken over.
  keepers <- if (local && task$run$stored) task$run$pid
  if (is.null(keepers) && is.infinite(task$timeout)) {
    return()
  }
  deadline <- clock() + task$timeout + guard_grace
  start_session(
    list(follow_orders, orders, Sys.getpid(), keepers, deadline), orders,
    c("--vanilla", "--default-packages=NULL")
  )
}

follow_orders <- function(orders, pid, keepers, deadline) {
  guard_process(
    pid, keepers, function() clock() > deadline, function() !file.exists(orders)
  )
}
