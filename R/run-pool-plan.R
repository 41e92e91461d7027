# A pool under the user's future plan. A job's ticket is its future.

# Setting a plan loads the package, unless the environment names one.
has_plan <- function() {
  named <- nzchar(Sys.getenv("R_FUTURE_PLAN")) ||
    !is.null(getOption("future.plan"))
  if (!named && !isNamespaceLoaded("future")) {
    return(FALSE)
  }
  check_installed("future", "to evaluate under a plan")
  !inherits(future::plan(), "sequential")
}

plan_pool <- function() {
  list(
    has_room = function(pool) future::nbrOfFreeWorkers() > 0,
    launch = launch_future,
    pause = function(pool, waited) Sys.sleep(min(0.005 + waited / 100, 1)),
    poll = poll_future,
    # A scheduler's job may be in the queue still.
    is_started = function(job) {
      inherits(job$ticket, c("ClusterFuture", "MulticoreFuture"))
    },
    cancel = cancel_future,
    close = function(pool) NULL
  )
}

# All travels inside the task, since future strips the environment from a
# function that it is given as a global. It warns of draws unless it has a seed.
launch_future <- function(pool, order) {
  if (length(pool$jobs) == 0 && isTRUE(pool$lost)) {
    renew_plan()
    pool$lost <- FALSE
  }
  future::future(
    quote(gittinsopt_task$code$supervise(gittinsopt_task)),
    substitute = FALSE, envir = globalenv(), seed = order$seed,
    globals = list(gittinsopt_task = c(pool$task, order)),
    packages = pool$task$packages
  )
}

# Earlier releases of future do not replace a worker that has died.
renew_plan <- function() {
  if (future::nbrOfFreeWorkers() == 0) {
    plan <- future::plan("list")
    future::plan(future::sequential)
    future::plan(plan)
  }
}

poll_future <- function(pool, job) {
  rlang::local_options(future.resolved.timeout = 0)
  if (future::resolved(job$ticket)) future::value(job$ticket)
}

# Only later releases of future can.
cancel_future <- function(pool, job) {
  pool$lost <- TRUE
  try(getExportedValue("future", "cancel")(job$ticket), silent = TRUE)
}
