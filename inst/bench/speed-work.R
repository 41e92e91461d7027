# The pieces of work that speed.R times, for us and for each peer. Each returns
# seconds, or NA if the peer is not installed.

hartmann <- gi_test_task("hartmann6")

cpu_seconds <- function(code) {
  sum(system.time(code)[c("user.self", "sys.self")])
}

elapsed_seconds <- function(code) {
  system.time(code)[["elapsed"]]
}

# The median of a few runs, since the machine may be shared.
typical_seconds <- function(work, runs = 7, time = cpu_seconds) {
  stats::median(replicate(runs, time(work())))
}

# Uniform points and their outcome `y`. A seventh input tilts the function.
hartmann_sample <- function(n, seed, inputs = 6) {
  set.seed(seed)
  data <- as.data.frame(matrix(stats::runif(n * inputs), n))
  names(data) <- paste0("x", seq_len(inputs))
  data$y <- hartmann$fn(data) * if (inputs > 6) 1 + data$x7 / 2 else 1
  data
}

fit_ours <- function(x, y, ...) {
  model <- gi_gp(x, y, ...)
  function(new) predict(model, new)$mean
}

fit_km <- function(x, y, ...) {
  model <- DiceKriging::km(
    design = x, response = y, control = list(trace = FALSE), ...
  )
  function(new) DiceKriging::predict(model, new, "UK")$mean
}

# Each fits from cold, and returns a function that predicts. A package's bare
# name stands for its defaults.
fitters <- list(
  gittinsopt = fit_ours,
  gittinsopt_smooth = function(x, y) {
    fit_ours(x, y, kernel = "squared_exponential")
  },
  DiceKriging = fit_km,
  DiceKriging_smooth = function(x, y) fit_km(x, y, covtype = "gauss"),
  GauPro = function(x, y) {
    model <- GauPro::gpkm(as.matrix(x), y, kernel = "matern52")
    function(new) model$pred(as.matrix(new))
  }
)

time_fit <- function(package, n, seed) {
  if (!requireNamespace(sub("_.*", "", package), quietly = TRUE)) {
    return(c(seconds = NA, error = NA))
  }
  held_out <- hartmann_sample(2000, 0)
  data <- hartmann_sample(n, seed)
  fitters[[package]](data[1:20, 1:6], data$y[1:20])
  seconds <- cpu_seconds(model <- fitters[[package]](data[1:6], data$y))
  error <- sqrt(mean((model(held_out[1:6]) - held_out$y)^2))
  c(seconds = seconds, error = error)
}

# The first step fits from cold, and is left out for everyone. The rest are
# enough to include refits in their usual share.
time_our_steps <- function(study, fn, steps = 25, measured = identity) {
  step <- function() {
    trial <- measured(gi_suggest(study))
    gi_observe(study, trial, fn(trial))
  }
  step()
  cpu_seconds(for (k in seq_len(steps)) step()) / steps
}

hartmann_study <- function(n, ..., columns = function(data) data) {
  data <- columns(hartmann_sample(n, 1))
  study <- gi_study(hartmann$space, "minimize", ..., seed = 1)
  gi_import(study, data[names(data) != "y"], data$y)
}

in_steps <- list(
  summary = list(n = 3000, steps = 2, run = summary),
  batch = list(n = 200, steps = 25, run = function(x) gi_suggest(x, 96))
)

# The seconds of a step, and of that work, in the same study.
time_in_steps <- function(name) {
  work <- in_steps[[name]]
  study <- hartmann_study(work$n, lambda = 1e-4)
  step <- time_our_steps(study, hartmann$fn, work$steps)
  c(step, cpu_seconds(suppressWarnings(work$run(study))))
}

# Each gives the seconds of a step at so many `times` the usual size.
features <- list(
  plain = function(times) {
    time_our_steps(hartmann_study(100 * times, lambda = 1e-4), hartmann$fn, 10)
  },
  limits = function(times) {
    measured <- function(x) cbind(x, mass = x$x1 + x$x2^2, heat = sin(3 * x$x3))
    study <- hartmann_study(
      100 * times,
      lambda = 1e-4, limits = list(mass = c(-Inf, 1), heat = c(0.5, Inf)),
      columns = measured
    )
    time_our_steps(study, hartmann$fn, 10, measured)
  },
  mixtures = function(times) {
    parts <- paste0("x", seq_len(3 * times))
    part <- list(gi_real(0, 1, step = 0.01))
    inputs <- stats::setNames(rep(part, length(parts)), parts)
    space <- do.call(gi_space, c(inputs, list(.constraint = gi_mixture(parts))))
    study <- gi_study(space, "minimize", lambda = 1e-4, initial = 100, seed = 1)
    blend <- function(x) drop(sin(5 * as.matrix(x[parts])) %*% sin(seq(parts)))
    design <- gi_suggest(study, 100)
    time_our_steps(gi_observe(study, design, blend(design)), blend, 10)
  },
  sources = function(times) {
    study <- hartmann_study(100, lambda = 1e-4)
    earlier <- hartmann_sample(100 * times, 2)
    suppressMessages(gi_import(study, earlier[1:6], earlier$y, source = "a"))
    time_our_steps(study, hartmann$fn, 10)
  },
  sizes = function(times) {
    rate <- function(x) stats::plogis(-3 - hartmann$fn(x) / 2)
    share <- function(x) stats::rbinom(nrow(x), x$.size, rate(x)) / x$.size
    data <- cbind(hartmann_sample(100 * times, 1)[1:6], .size = 1000)
    study <- gi_study(
      hartmann$space, "maximize",
      lambda = 1e-7, size = c(100, 10000), noise = "binomial", seed = 1
    )
    time_our_steps(gi_import(study, data, share(data)), share, 10)
  },
  confident = function(times) {
    scores <- gi_simulate_scores(100 * times, 1000, seed = 1)
    race <- gi_race(
      100 * times, 1000,
      stopping = stop_confident(0.95, 0.01), seed = 1
    )
    cpu_seconds(gi_run(race, scores)) / max(gi_trials(race)$.suggestion)
  }
)

time_our_search <- function(data, steps = 25) {
  study <- gi_study(hartmann$space, "minimize", budget = 100, seed = 1)
  time_our_steps(gi_import(study, data[1:6], data$y), hartmann$fn, steps)
}

time_our_table <- function(data, n) {
  candidates <- gi_candidates(data[1:7])
  study <- gi_study(candidates, "minimize", lambda = 1e-4, seed = 1)
  gi_import(study, data.frame(.row = seq_len(n)), data$y[seq_len(n)])
  time_our_steps(study, function(trial) data$y[trial$.row])
}

time_python <- function(peer, data, n) {
  python <- Sys.getenv("GITTINSOPT_PYTHON")
  if (!nzchar(python)) {
    return(NA)
  }
  file <- tempfile(fileext = ".csv")
  utils::write.csv(data, file, row.names = FALSE)
  as.numeric(system2(
    python, c(file.path("inst", "bench", "speed-peers.py"), peer, file, n),
    stdout = TRUE, env = c("LD_LIBRARY_PATH=", "OMP_NUM_THREADS=1")
  ))
}

time_mlr3mbo <- function(data, steps = 3) {
  if (!requireNamespace("mlr3mbo", quietly = TRUE)) {
    return(NA)
  }
  lgr::get_logger("mlr3")$set_threshold("error")
  clock <- double()
  objective <- bbotk::ObjectiveRFunDt$new(
    function(xdt) {
      clock <<- c(clock, sum(proc.time()[c("user.self", "sys.self")]))
      data.table::data.table(y = hartmann$fn(as.data.frame(xdt)))
    },
    do.call(paradox::ps, lapply(data[1:6], function(x) paradox::p_dbl(0, 1)))
  )
  instance <- bbotk::oi(
    objective,
    terminator = bbotk::trm("evals", n_evals = nrow(data) + 1 + steps)
  )
  instance$eval_batch(data.table::as.data.table(data[1:6]))
  bbotk::opt("mbo")$optimize(instance)
  mean(utils::tail(diff(clock), steps))
}

# Runs R code in a new process, and returns the numbers that it prints.
in_new_process <- function(code) {
  rscript <- file.path(R.home("bin"), "Rscript")
  scan(text = system2(rscript, c("-e", shQuote(code)), TRUE), quiet = TRUE)
}

# Evaluates a call to this file's functions in a new process, so that R's
# garbage collector does not charge one package for the heap of another.
time_apart <- function(call) {
  in_new_process(deparse1(collapse = "\n", bquote({
    source(file.path("inst", "bench", "common.R"))
    source(file.path("inst", "bench", "speed-work.R"))
    cat(.(call))
  })))
}

peak_megabytes <- function() {
  peak <- grep("^VmHWM", readLines("/proc/self/status"), value = TRUE)
  as.numeric(gsub("\\D", "", peak)) / 1024
}

clean_tables <- list(
  runs = function(n) {
    data.frame(
      run = seq_len(n), solvent = sample(c("water", "ethanol", "THF"), n, TRUE),
      ph = round(stats::runif(n, 4, 9), 2), temp = sample(20:90, n, TRUE),
      yield = round(stats::runif(n, 0, 100), 4)
    )
  },
  reals = function(n) as.data.frame(matrix(stats::rnorm(5 * n), n)),
  named = function(n) {
    data.frame(name = paste0("Lot-", seq_len(n)), clean_tables$reals(n))
  },
  short = function(n) {
    data.frame(
      model = sample(letters, n, TRUE), item = sample(500, n, TRUE),
      score = sample(0:1, n, TRUE)
    )
  },
  names = function(n) {
    data.frame(name = paste0("Lot-", seq_len(n)), y = round(stats::runif(n), 3))
  }
)
