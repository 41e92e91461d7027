# Our speed beside the peers', on one thread and under the BLAS that R is using.
# GITTINSOPT_PYTHON names a Python with Optuna and BoTorch. Start R with
# OMP_NUM_THREADS=1, which holds OpenBLAS to one thread.

source(file.path("inst", "bench", "common.R"))
source(file.path("inst", "bench", "speed-work.R"))

blas <- if (grepl("openblas", extSoftVersion()[["BLAS"]])) "open" else "other"
cat(R.version.string, "with", extSoftVersion()[["BLAS"]], "\n")

measure <- function(title, name, settings, run) {
  results <- run_resumably(paste("speed", name, blas, sep = "-"), settings, run)
  if (!is.null(title)) {
    show_table(title, results)
  }
  invisible(results)
}

measure("A million indices", "index", all_settings(n = 1e6), function(at) {
  set.seed(1)
  mean <- stats::rnorm(at$n)
  sd <- stats::rlnorm(at$n)
  cost <- sd * 10^stats::runif(at$n, -12, 1.5)
  p <- stats::runif(at$n)
  list(
    gittinsopt = typical_seconds(function() gi_index(mean, sd, cost), 15),
    qnorm = typical_seconds(function() stats::qnorm(p), 15)
  )
})

settings <- all_settings(package = names(fitters), seed = 1:3, n = c(200, 500))
fits <- measure(NULL, "fit", settings, function(at) {
  as.list(time_fit(at$package, at$n, at$seed))
})
show_table(
  "A fit from cold, and its held-out error",
  summarize_by(fits, c("n", "package"), function(runs) {
    list(seconds = mean(runs$seconds), error = mean(runs$error))
  })
)

# Rounds alternate between the packages, so that a slow spell falls on both.
measure_steps <- function(title, name, sizes, rounds, run) {
  runs <- measure(NULL, name, all_settings(round = 1:rounds, n = sizes), run)
  show_table(title, summarize_by(runs, "n", function(runs) {
    lapply(runs[-(1:2)], stats::median, na.rm = TRUE)
  }))
}

measure_steps("A step in a space", "step", c(50, 200, 500), 15, function(at) {
  data <- bquote(hartmann_sample(.(at$n), 1))
  list(
    gittinsopt = time_apart(bquote(time_our_search(.(data)))),
    Optuna = time_python("optuna", eval(data), at$n),
    # It takes up to a minute a round.
    mlr3mbo = if (at$round == 1) time_apart(call("time_mlr3mbo", data)) else NA
  )
})

measure_steps("A step on a table", "table", c(50, 200), 3, function(at) {
  data <- bquote(hartmann_sample(2000 + .(at$n), 1, inputs = 7))
  list(
    gittinsopt = time_apart(bquote(time_our_table(.(data), .(at$n)))),
    BoTorch = time_python("botorch", eval(data), at$n)
  )
})

settings <- all_settings(work = names(in_steps))
measure("Work, counted in steps", "steps", settings, function(at) {
  found <- time_apart(call("time_in_steps", at$work))
  list(step = found[1], seconds = found[2], steps = found[2] / found[1])
})

settings <- all_settings(times = c(1, 10), feature = names(features))
measure("A step with each feature", "features", settings, function(at) {
  found <- time_apart(bquote(
    c(features[[.(at$feature)]](.(at$times)), peak_megabytes())
  ))
  list(seconds = found[1], megabytes = found[2])
})

settings <- all_settings(candidates = c(1e4, 1e5, 1e6))
measure("Scoring after 200 results", "score", settings, function(at) {
  data <- hartmann_sample(at$candidates, 1, inputs = 7)
  study <- gi_study(gi_candidates(data[1:7]), "minimize", lambda = 1e-4)
  gi_import(study, data.frame(.row = 1:200), data$y[1:200])
  lapply(c(one_thread = 1, two_threads = 2), function(threads) {
    previous <- options(gittinsopt.threads = threads)
    on.exit(options(previous))
    typical_seconds(function() predict(study), 5, elapsed_seconds)
  })
})

settings <- all_settings(table = names(clean_tables))
measure("Reading 100,000 rows", "read", settings, function(at) {
  set.seed(1)
  path <- tempfile(fileext = ".csv")
  utils::write.csv(clean_tables[[at$table]](1e5), path, row.names = FALSE)
  list(
    gittinsopt = typical_seconds(function() gi_read(path), 15),
    read.csv = typical_seconds(function() utils::read.csv(path), 15)
  )
})

measure("Loading the package", "load", all_settings(runs = 7), function(at) {
  code <- 'cat(system.time(library(gittinsopt))[["elapsed"]])'
  list(seconds = stats::median(replicate(at$runs, in_new_process(code))))
})
