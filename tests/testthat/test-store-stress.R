skip_unless_stressing()

# One write for each line, so that a killed process leaves no half of one.
note <- function(numbers, file) {
  cat(paste0(numbers, "\n", collapse = ""), file = file, append = TRUE)
}

noted <- function(files) {
  as.integer(unlist(lapply(files[file.exists(files)], readLines)))
}

# Kills a process that is scoring the race `name`, after each of `delays`. Its
# suggestions take no time, so most kills land in the store's work.
expect_survives_kills <- function(address, name, delays) {
  store <- local_store(address)
  race <- gi_race(
    6, 100,
    batch = 3, budget = 600, acquisition = acq_random(), preset = "paper",
    stopping = stop_never(), seed = 1, store = store, name = name
  )
  acknowledged <- withr::local_tempfile()
  score <- function(race) {
    trial <- gi_suggest(race)$.trial
    gi_observe(race, trial, 1 / trial)
    note(trial, acknowledged)
  }
  # Once here, so that no fork has to load the code.
  score(race)
  write_forever <- function() {
    if (on_postgres()) {
      race <- gi_open(local_store(address), name)
    }
    repeat score(race)
  }
  for (delay in delays) {
    before <- file.size(acknowledged)
    writer <- start_fork(write_forever())
    wait_until(function() !identical(file.size(acknowledged), before))
    Sys.sleep(delay)
    died_at_work <- is.null(kill_fork(writer)[[1]])
    race <- gi_open(store, name)
    trials <- gi_trials(race)
    done <- which(trials$.state == "done")
    expect_true(all(
      died_at_work, noted(acknowledged) %in% done,
      identical(trials$.value[done], 1 / done),
      tabulate(trials$.suggestion[done]) %in% c(0, 3)
    ))
  }
}

test_that("a writer killed at 100 random moments loses nothing acknowledged", {
  withr::local_seed(1)
  address <- local_address()
  for (name in letters[1:5]) {
    expect_survives_kills(address, name, runif(20, 0, 0.025))
  }
})

test_that("a full disk gives an error, and loses nothing earlier", {
  address <- local_address()
  plain_study(budget = 1000, store = local_store(address))
  fill <- function(address, connect) {
    store <- if (startsWith(address, "test_")) connect(address) else address
    study <- gittinsopt::gi_open(store)
    for (k in 1:1000) {
      noise <- intToUtf8(sample(0x4e00:0x9fff, 1e5, replace = TRUE))
      answer <- tryCatch(
        gittinsopt::gi_observe(
          study, gittinsopt::gi_suggest(study), k,
          message = noise
        ),
        error = identity
      )
      if (inherits(answer, "error")) {
        trials <- gittinsopt::gi_trials(study)
        return(list(done = k - 1, error = answer, value = trials$.value))
      }
    }
  }
  call <- rlang::call2(
    rlang::set_env(fill, baseenv()), address,
    rlang::set_env(connect_to, baseenv())
  )
  file <- withr::local_tempfile()
  saveRDS(call, file)
  # The system refuses this process's writes past 4 MB, as it does the server's
  # past the suite's limit.
  code <- sprintf("saveRDS(eval(readRDS('%s')), '%s')", file, file)
  system(paste(
    "trap '' XFSZ; ulimit -f 8192;",
    shQuote(file.path(R.home("bin"), "Rscript")), "-e", shQuote(code)
  ))
  filled <- readRDS(file)
  expect_s3_class(filled$error, "gittinsopt_error_store")
  expect_match(conditionMessage(filled$error), "disk")
  expect_gt(filled$done, 5)
  trials <- gi_trials(gi_open(local_store(address)))
  expect_equal(trials$.value[trials$.state == "done"], seq_len(filled$done))
  expect_identical(trials$.value, filled$value)
})

# Each process makes the problem or resumes it, all at once, and then runs it.
# Returns the trials, and those that each process `evaluated`.
share <- function(make, measure, processes = 8) {
  address <- local_address()
  files <- file.path(withr::local_tempdir(), seq_len(processes))
  # Once here, so that no fork has to load the code.
  gi_run(make(store = local_store(), seed = 1), measure, max_trials = 10)
  forks <- lapply(files, function(file) {
    start_fork({
      x <- make(store = local_store(address), if_exists = "resume", seed = 1)
      gi_run(x, wait = 60, function(rows) {
        note(rows$.trial, file)
        Sys.sleep(0.05)
        measure(rows)
      })
      "finished"
    })
  })
  ends <- unname(parallel::mccollect(forks))
  expect_identical(ends, rep(list("finished"), processes))
  x <- gi_open(local_store(address))
  trials <- gi_trials(x)
  expect_identical(sort(noted(files)), trials$.trial)
  expect_identical(trials$.value, measure(trials))
  # Only a box with stages is tried more than once.
  once <- trials[!seq_len(nrow(trials)) %in% which(trials[["box"]] == "walk"), ]
  expect_identical(anyDuplicated(once[x$problem$columns]), 0L)
  list(trials = trials, evaluated = lengths(lapply(files, noted)))
}

test_that("8 processes share 120 trials, and none is lost or given twice", {
  withr::local_options(gittinsopt.threads = 1)
  table <- expand.grid(a = 1:15 / 15, b = 1:10 / 10)
  surrogate <- gi_surrogate(lengthscale = 0.2, variance = 1, roughness = 0)
  shared <- share(measure = hills, function(...) {
    gi_study(
      gi_candidates(table), "maximize",
      budget = 120, surrogate = surrogate, ...
    )
  })
  expect_identical(nrow(shared$trials), 120L)
  expect_true(all(shared$evaluated > 0))
})

for (name in c("boxes", "race", "curves")) {
  test_that(paste("processes share", name, "likewise"), {
    kind <- example_kinds[[name]]
    make <- function(...) kind$make(stopping = stop_never(), ...)
    expect_gt(nrow(share(make, kind$measure, processes = 4)$trials), 10)
  })
}
