# What runs on a worker. It is sent along with the task, and calls only base
# packages, so a worker needs no gittinsopt. Its report is a list of the
# `result` or an `error`, the `seconds`, and the `output` and `conditions`.

supervise <- function(task) {
  # The run's own process and its forks share its folder, and its workspace.
  if (tempdir() == task$run$folder) {
    # A fork would wait for ever to hand its report to a dead parent.
    on.exit(if (is.na(process_start(task$run$pid))) end_processes(Sys.getpid()))
  } else {
    added <- setdiff(names(task$globals), names(globalenv()))
    list2env(task$globals, globalenv())
    on.exit(rm(list = added, envir = globalenv()))
  }
  # The same numbers under any plan, and any release of future.
  set.seed(task$seed, kind = "L'Ecuyer-CMRG")
  workspace <- globalenv()
  workspace$.Random.seed <- parallel::nextRNGSubStream(workspace$.Random.seed)
  if (task$fork) {
    report_from_fork(task$fn, task)
  } else {
    report_from_worker(task$fn, task)
  }
}

# R's time limit does not reach into compiled code or another program, and try()
# swallows it. So the clock has the last word, and a guard enforces it.
report_from_worker <- function(fn, task) {
  orders <- tempfile("guard")
  on.exit(unlink(orders))
  guard_worker(task, orders)
  limited <- function(rows) {
    setTimeLimit(elapsed = task$timeout, transient = TRUE)
    on.exit(setTimeLimit())
    fn(rows)
  }
  report <- report_on(limited, task$rows)
  if (report$seconds >= task$timeout) {
    report$result <- NULL
    report$error <- timed_out(task$timeout)
  }
  report
}

timed_out <- function(timeout) {
  paste("It timed out after", format(timeout), "seconds.")
}

report_on <- function(fn, rows) {
  conditions <- list()
  keep <- function(condition, restart) {
    if (length(conditions) < 1000) {
      conditions[[length(conditions) + 1]] <<- condition
    }
    tryInvokeRestart(restart)
  }
  started <- clock()
  report <- NULL
  output <- utils::capture.output(report <- tryCatch(
    withCallingHandlers(
      list(result = fn(rows)),
      message = function(condition) keep(condition, "muffleMessage"),
      warning = function(condition) keep(condition, "muffleWarning")
    ),
    error = function(failure) {
      list(error = paste(conditionMessage(failure), collapse = "\n"))
    }
  ))
  c(report, list(
    seconds = max(clock() - started, 0), output = output,
    conditions = conditions
  ))
}

# The fork can crash, or be ended, and leave the worker as it was.
report_from_fork <- function(fn, task) {
  started <- clock()
  child <- getExportedValue("parallel", "mcparallel")(
    {
      # Forking turns the compiler off, and loops then take ten times as long.
      compiler::enableJIT(task$jit)
      report_on(fn, task$rows)
    },
    mc.set.seed = FALSE
  )
  collect <- function(seconds) {
    suppressWarnings(getExportedValue("parallel", "mccollect")(
      child,
      wait = FALSE, timeout = seconds
    ))
  }
  answer <- NULL
  on.exit(if (is.null(answer)) {
    end_processes(child$pid)
    collect(1)
  })
  guard_fork(child$pid, task$run)
  while (is.null(answer) && clock() - started < task$timeout) {
    answer <- collect(max(min(started + task$timeout - clock(), 1), 0))
  }
  if (is.list(answer[[1]])) {
    return(answer[[1]])
  }
  list(
    error = if (is.null(answer)) timed_out(task$timeout) else "It crashed.",
    seconds = clock() - started
  )
}

# Made as the package is installed, so that it is compiled then, and not again
# in every fork. Its parts must be in files that sort before this one.
worker_code <- local({
  code <- new_env(guard_interval = guard_interval, guard_grace = guard_grace)
  for (name in c(
    "clock", "pid_space", "process_start", "is_alive", "is_running",
    "end_processes", "is_local_run", "guard_process", "guard_fork",
    "in_detached_fork", "guard_worker", "follow_orders", "letter",
    "post_letter", "take_letter", "await_letter", "nap", "start_session",
    "become_workers", "serve_pool", "load_task", "supervise",
    "report_from_worker", "timed_out", "report_on", "report_from_fork"
  )) {
    code[[name]] <- `environment<-`(get(name, mode = "function"), code)
  }
  code
})
