# How stores and workers scale. Run it on an idle machine.
# Its arguments name the parts: `sqlite` and `workers`, which are the default,
# and `postgres`, which starts a server on loopback.
source(file.path("inst", "bench", "common.R"))

timed <- function(code) {
  time <- system.time(code, gcFirst = FALSE)
  c(elapsed = time[["elapsed"]], cpu = sum(time[c("user.self", "sys.self")]))
}

# A race of 100 arms on 2,000 items, scored batch by batch in random order.
race_with <- function(scores) {
  set.seed(1)
  race <- gi_race(
    100, 2000,
    budget = 2e5, acquisition = acq_random(), stopping = stop_never(), seed = 1
  )
  table <- matrix(stats::rbinom(2e5, 1, stats::runif(100)), 100)
  gi_run(race, table, max_trials = scores / 8)
}

# Each size of log takes its turn in every round, so that a change in the
# machine's speed touches them alike.
time_store <- function(label, store, races, rounds = 5, calls = 40) {
  names <- names(races)
  stored <- Map(gi_store, lapply(races, gi_copy), list(store), names)
  times <- replicate(rounds, vapply(names, function(name) {
    invisible(gc())
    open <- timed(gi_open(store, name))
    race <- stored[[name]]
    rows <- replicate(calls, gi_suggest(race), simplify = FALSE)
    observe <- timed(for (batch in rows) gi_observe(race, batch, rep(1, 8)))
    c(open_s = open, observe_ms = 1000 * observe / calls)
  }, double(4)))
  data.frame(store = label, scores = names, t(apply(times, 1:2, stats::median)))
}

# The share of the time that workers spend in the objective, which sleeps for
# between 0.2 and 1.8 times `seconds`. `whole` is of the call to gi_run(), and
# `steady` from when every worker has begun until the last trial begins. The
# rest of the call goes in `starting`, before a worker's first trial, `between`
# its trials, and in `ending`, after its last.
time_workers <- function(seconds, trials, store, workers = 8) {
  space <- gi_space(a = gi_real(0, 1), b = gi_real(0, 1), c = gi_real(0, 1))
  study <- gi_study(space, "maximize", budget = trials, seed = 1, store = store)
  objective <- rlang::set_env(function(p) {
    began <- as.double(Sys.time())
    Sys.sleep(seconds * stats::runif(1, 0.2, 1.8))
    list(
      value = sin(7 * p$a) * cos(5 * p$b) + p$c,
      message = sprintf("%.4f %.4f", began, as.double(Sys.time()))
    )
  }, list2env(list(seconds = seconds), parent = globalenv()))
  called <- as.double(Sys.time())
  time <- timed(gi_run(study, objective, workers = workers))
  spells <- utils::read.table(text = gi_trials(study)$.message)
  window <- sort(spells[[1]])[c(workers, trials)]
  within <- pmin(spells[[2]], window[2]) - pmax(spells[[1]], window[1])
  began <- sort(spells[[1]]) - called
  ended <- sort(spells[[2]]) - called
  first <- seq_len(workers)
  last <- trials + 1 - first
  share <- function(spans) sum(spans) / (workers * time[["elapsed"]])
  data.frame(
    seconds, trials,
    steady = sum(pmax(within, 0)) / (workers * diff(window)),
    whole = share(ended - began), starting = share(began[first]),
    between = share(began[-first] - ended[-last]),
    ending = share(time[["elapsed"]] - ended[last]),
    elapsed = time[["elapsed"]], caller_cpu_ms = 1000 * time[["cpu"]] / trials
  )
}

parts <- commandArgs(trailingOnly = TRUE)
if (length(parts) == 0) {
  parts <- c("sqlite", "workers")
}

if (any(c("sqlite", "postgres") %in% parts)) {
  sizes <- c("1,600" = 1600, "16,000" = 16000, "150,000" = 150000)
  races <- lapply(sizes, race_with)
}
if ("sqlite" %in% parts) {
  file <- tempfile(fileext = ".sqlite")
  show_table("Opening and observing", time_store("SQLite", file, races))
  cat("The file has", round(file.size(file) / 1e6), "MB.\n")
}
if ("postgres" %in% parts) {
  source(file.path("tools", "setup.R"))
  source(file.path("tools", "postgres.R"))
  with_postgres({
    con <- DBI::dbConnect(RPostgres::Postgres())
    show_table("Opening and observing", time_store("PostgreSQL", con, races))
    DBI::dbDisconnect(con)
  })
}
if ("workers" %in% parts) {
  show_table("8 workers on a stored study", rbind(
    time_workers(1, 160, tempfile()), time_workers(5, 240, tempfile())
  ))
}
