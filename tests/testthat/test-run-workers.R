skip_if_not_installed("future", "1.25.0")

# Forked workers start at once. The slow suite has most tests of R sessions.
local_forked_workers <- function(env = parent.frame()) {
  skip_without_forks()
  skip_if_not(future::supportsMulticore())
  withr::local_options(
    parallelly.maxWorkers.localhost = Inf, .local_envir = env
  )
  before <- future::plan(future::multicore, workers = 2)
  withr::defer(future::plan(before), env)
}

# An objective travels with its environment, which here would be the tests'.
standalone <- function(fn, ...) {
  rlang::set_env(fn, list2env(list(...), parent = globalenv()))
}

crash_or_hang <- standalone(function(p) {
  switch(as.character(p$.trial),
    "2" = tools::pskill(Sys.getpid(), tools::SIGKILL),
    "3" = stop("no {luck}"),
    "4" = for (k in 1:600) Sys.sleep(0.1)
  )
  p$x
})

expect_survives_failures <- function(crashed) {
  study <- plain_study(budget = 7)
  expect_message(
    gi_run(study, crash_or_hang, workers = 2, timeout = 2), "3 of 7"
  )
  trials <- gi_trials(study)
  expect_identical(trials$.value, replace(trials$x, 2:4, NA))
  expect_match(trials$.message[2], crashed)
  expect_identical(
    trials$.message[3:4], c("no {luck}", "It timed out after 2 seconds.")
  )
}

test_that("workers evaluate every kind of problem", {
  local_forked_workers()
  for (kind in example_kinds[c("table", "boxes", "race", "curves")]) {
    x <- kind$make(seed = 1, stopping = stop_never())
    gi_run(x, standalone(kind$measure), workers = 2, max_trials = 4)
    trials <- gi_trials(x)
    expect_identical(unique(trials$.suggestion), 1:4)
    expect_identical(trials$.value, kind$measure(trials))
  }
})

test_that("a crash, an error or a time-out fails one trial, and no more", {
  local_forked_workers()
  expect_survives_failures("crashed")
})

test_that("a worker is refilled while the other is still at work", {
  local_forked_workers()
  objective <- standalone(flag = withr::local_tempfile(), function(p) {
    while (p$.trial == 1 && !file.exists(flag)) Sys.sleep(0.01)
    if (p$.trial == 4) file.create(flag)
    p$x
  })
  study <- plain_study(budget = 4, store = local_store())
  gi_run(study, objective, workers = 2, timeout = 60)
  trials <- gi_trials(study)
  expect_identical(trials$.value, trials$x)
  expect_identical(order(trials$.time)[1:2], 2:3)
})

test_that("a time-out ends the programs that an evaluation started", {
  local_forked_workers()
  skip_if_not(nzchar(Sys.which("ps")))
  file <- withr::local_tempfile()
  objective <- standalone(file = file, function(p) {
    system(paste("echo $$ >", shQuote(file), "; exec sleep 60"))
  })
  study <- plain_study(budget = 1)
  expect_warning(gi_run(study, objective, timeout = 1), "timed out")
  pid <- as.integer(readLines(file))
  wait_until(function() is.na(process_start(pid)), 10)
})

# Kills a run whose evaluation is waiting for a program. Neither may go on, nor
# may the worker.
expect_no_orphan <- function() {
  skip_if_not(nzchar(Sys.which("ps")))
  file <- withr::local_tempfile()
  forked <- getOption("gittinsopt.fork", TRUE)
  objective <- standalone(file = file, forked = forked, function(p) {
    parent <- paste0("$(ps -o ppid= -p ", Sys.getpid(), ")")
    pids <- paste("$$", Sys.getpid(), if (forked) parent)
    system(paste("echo", pids, ">", shQuote(file), "; exec sleep 60"))
  })
  store <- local_sqlite_file()
  run <- start_fork(gi_run(plain_study(store = store), objective, workers = 1))
  wait_until(function() isTRUE(file.size(file) > 0))
  pids <- scan(file, quiet = TRUE)
  is_running <- function() !is.na(vapply(pids, process_start, ""))
  expect_identical(is_running(), rep(TRUE, 2 + forked))
  tools::pskill(run$pid, tools::SIGKILL)
  wait_until(function() !any(is_running()), 20)
  suppressWarnings(parallel::mccollect(run, wait = FALSE, timeout = 1))
  expect_identical(gi_pending(gi_open(store))$.trial, 1L)
}

test_that("an evaluation ends with a run that is killed", {
  local_forked_workers()
  expect_no_orphan()
})

test_that("a guard that ends first does not cost a worker its report", {
  skip_without_forks()
  run <- new_pool(identity, 1, Inf, FALSE)$task$run
  worker <- start_fork({
    evaluation <- start_fork(1)
    parallel::mccollect(evaluation)
    guard <- guard_fork(evaluation$pid, run)
    wait_until(function() is.na(process_start(guard$pid)), 10)
    "report"
  })
  expect_identical(parallel::mccollect(worker)[[1]], "report")
})

test_that("R sessions leave no orphan, with a fork or without", {
  skip_unless_stressing()
  expect_no_orphan()
  withr::local_options(gittinsopt.fork = FALSE)
  expect_no_orphan()
})

test_that("with no fork, an evaluation that swallows its time limit fails", {
  local_forked_workers()
  withr::local_options(gittinsopt.fork = FALSE)
  objective <- standalone(function(p) {
    for (k in seq_len(if (p$.trial == 1) 7 else 0)) try(Sys.sleep(0.1), TRUE)
    p$x
  })
  study <- plain_study(budget = 2)
  trials <- gi_trials(quietly(gi_run(study, objective, timeout = 0.5)))
  expect_identical(trials$.value, c(NA, trials$x[2]))
  expect_identical(trials$.message[1], "It timed out after 0.5 seconds.")
})

test_that("with no fork, a program that hangs is ended with its worker", {
  skip_unless_stressing()
  withr::local_options(gittinsopt.fork = FALSE)
  file <- withr::local_tempfile()
  objective <- standalone(file = file, function(p) {
    if (p$.trial == 1) {
      system(paste("echo $$ >", shQuote(file), "; exec sleep 60"))
    }
    p$x
  })
  study <- plain_study(budget = 2)
  trials <- gi_trials(quietly(gi_run(study, objective, timeout = 1)))
  expect_identical(trials$.value, c(NA, trials$x[2]))
  expect_identical(trials$.message[1], "It timed out after 1 seconds.")
  expect_identical(process_start(as.integer(readLines(file))), NA_character_)
})

test_that("random numbers follow the seed, and the caller's are untouched", {
  local_forked_workers()
  withr::local_seed(1)
  before <- .Random.seed
  draws <- function(seed, workers) {
    study <- plain_study(budget = 3, seed = seed)
    gi_run(study, standalone(function(p) stats::runif(1)), workers = workers)
    gi_trials(study)$.value
  }
  first <- draws(1, 2)
  expect_identical(draws(1, 1), first)
  expect_identical(anyDuplicated(c(first, draws(2, 2))), 0L)
  expect_identical(.Random.seed, before)
  future::plan(future::sequential)
  expect_identical(draws(1, 2), first)
  # With one worker, future evaluates in this process.
  future::plan(future::multicore, workers = 1)
  expect_identical(draws(1, 1), first)
  expect_identical(.Random.seed, before)
})

test_that("a fork compiles loops as this process would", {
  local_forked_workers()
  before <- compiler::enableJIT(2)
  withr::defer(compiler::enableJIT(before))
  objective <- standalone(function(p) compiler::enableJIT(-1))
  study <- gi_run(plain_study(budget = 1), objective, workers = 1)
  expect_identical(gi_trials(study)$.value, 2)
})

test_that("each R session has its own temporary folder, until the call ends", {
  skip_without_forks()
  objective <- standalone(function(p) {
    list(value = as.double(dir.exists(tempdir())), message = tempdir())
  })
  trials <- gi_trials(gi_run(plain_study(budget = 3), objective, workers = 3))
  expect_identical(trials$.value, c(1, 1, 1))
  expect_length(setdiff(trials$.message, tempdir()), 3)
  wait_until(function() !any(dir.exists(trials$.message)), 30)
})

test_that("a package that workers cannot load ends the run, at no cost", {
  skip_without_forks()
  attach(list(absent_function = identity), name = "package:absent")
  withr::defer(detach("package:absent"))
  study <- plain_study()
  objective <- standalone(function(p) absent_function(1))
  expect_refused(gi_run(study, objective, workers = 2), "absent", "workers")
  expect_identical(gi_trials(study)$.state, "pending")
})

test_that("a worker's output, warnings and timing reach the caller", {
  local_forked_workers()
  study <- line_study(budget = 9, cost = cost_learned())
  objective <- standalone(function(p) {
    cat("printed\n")
    warning("warned")
    Sys.sleep(0.1)
    1
  })
  gi_run(study, objective, workers = 2, max_trials = 1) |>
    expect_warning("warned") |>
    expect_output("printed")
  expect_gte(gi_trials(study)$.cost, 0.1)
})

test_that("an unreadable result ends the run, once the others are recorded", {
  local_forked_workers()
  study <- plain_study()
  objective <- standalone(function(p) {
    if (p$.trial == 1) "text" else c(Sys.sleep(0.3), 2)
  })
  error <- expect_refused(
    quietly(gi_run(study, objective, workers = 2)), "text", "callback"
  )
  expect_identical(error$result, "text")
  expect_identical(gi_trials(study)$.value[1:2], c(NA, 2))
  expect_identical(gi_pending(study)$.trial, 1L)
})

test_that("workers, timeout and wait are checked", {
  study <- plain_study()
  for (bad in list(0, 1.5, 1001, NA, "2", 1:2)) {
    expect_error(gi_run(study, identity, workers = bad), "workers")
  }
  expect_refused(gi_run(study, identity, timeout = 0), "timeout")
  expect_refused(gi_run(study, identity, wait = -1), "wait")
  expect_identical(gi_version(study), 0L)
})

test_that("with no plan, R sessions last for the call, and get fn's globals", {
  skip_unless_stressing()
  assign("gittinsopt_test_shift", 10, globalenv())
  withr::defer(rm("gittinsopt_test_shift", envir = globalenv()))
  objective <- standalone(calls = 0, function(p) {
    stopifnot(!isNamespaceLoaded("gittinsopt"))
    calls <<- calls + 1
    list(value = calls * p$x + gittinsopt_test_shift, cost = Sys.getpid())
  })
  withr::local_options(gittinsopt.fork = FALSE)
  study <- plain_study(budget = 1e12)
  trials <- gi_trials(gi_run(study, objective, workers = 2, max_trials = 4))
  expect_identical(trials$.value, trials$x + 10)
  pids <- setdiff(trials$.cost, Sys.getpid())
  expect_length(pids, 2)
  expect_s3_class(future::plan(), "sequential")
  wait_until(function() all(is.na(vapply(pids, process_start, ""))), 30)
})

test_that("R sessions survive failures, with a fork or without", {
  skip_unless_stressing()
  expect_survives_failures("crashed")
  withr::local_options(gittinsopt.fork = FALSE)
  expect_survives_failures("worker was lost")
})

test_that("an R session that dies is replaced, and its evaluation ends", {
  skip_unless_stressing()
  file <- withr::local_tempfile()
  objective <- standalone(file = file, function(p) {
    if (p$.trial == 1) {
      writeLines(format(Sys.getpid()), file)
      system(paste("kill -9 $(ps -o ppid= -p", Sys.getpid(), ")"))
      Sys.sleep(60)
    }
    p$x
  })
  study <- plain_study(budget = 3)
  trials <- gi_trials(quietly(gi_run(study, objective, workers = 1)))
  expect_identical(trials$.value, replace(trials$x, 1, NA))
  expect_match(trials$.message[1], "worker was lost")
  wait_until(function() is.na(process_start(as.integer(readLines(file)))), 20)
})

test_that("the user's cluster goes on after its workers die", {
  skip_unless_stressing()
  before <- future::plan(future::multisession, workers = 2)
  withr::defer(future::plan(before))
  withr::local_options(gittinsopt.fork = FALSE)
  objective <- standalone(function(p) {
    if (p$.trial <= 3) tools::pskill(Sys.getpid(), tools::SIGKILL)
    p$x
  })
  study <- plain_study(budget = 6)
  trials <- gi_trials(quietly(gi_run(study, objective, workers = 2)))
  expect_identical(trials$.value, replace(trials$x, 1:3, NA))
})

test_that("an interrupt keeps what is done, and leaves the rest pending", {
  skip_unless_stressing()
  objective <- standalone(caller = Sys.getpid(), function(p) {
    if (p$.trial == 3) tools::pskill(caller, tools::SIGINT)
    if (p$.trial >= 2) Sys.sleep(60)
    p$x
  })
  study <- plain_study()
  tryCatch(gi_run(study, objective, workers = 2), interrupt = identity)
  expect_identical(gi_trials(study)$.state, c("done", "pending", "pending"))
  gi_run(study, function(p) p$x, max_trials = 2)
  expect_identical(gi_trials(study)$.value, gi_trials(study)$x)
})

test_that("an interrupt ends the evaluations on the user's cluster", {
  skip_unless_stressing()
  before <- future::plan(future::multisession, workers = 2)
  withr::defer(future::plan(before))
  file <- withr::local_tempfile()
  objective <- standalone(caller = Sys.getpid(), file = file, function(p) {
    writeLines(format(Sys.getpid()), file)
    Sys.sleep(0.5)
    tools::pskill(caller, tools::SIGINT)
    Sys.sleep(60)
  })
  study <- plain_study()
  tryCatch(gi_run(study, objective, workers = 1), interrupt = identity)
  wait_until(function() is.na(process_start(as.integer(readLines(file)))), 20)
  expect_identical(gi_trials(study)$.state, "pending")
})
