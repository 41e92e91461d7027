# The life of a local R session that works for a pool, and the `letters` by
# which the two speak: files that appear whole, and are read once. This runs on
# workers: see `worker_code`.

letter <- function(folder, kind, worker = 0L) {
  file.path(folder, paste0(kind, worker))
}

post_letter <- function(value, file) {
  # A system may clear out temporary folders during a long evaluation.
  if (!dir.exists(dirname(file))) {
    dir.create(dirname(file), FALSE, recursive = TRUE, mode = "0700")
  }
  draft <- paste0(file, ".draft")
  saveRDS(value, draft, compress = FALSE)
  if (!file.rename(draft, file)) {
    stop("The file ", file, " could not be written.", call. = FALSE)
  }
}

take_letter <- function(file) {
  if (file.exists(file)) {
    on.exit(unlink(file))
    readRDS(file)
  }
}

# NULL once `is_hopeless()`, which costs more to ask than the file does.
await_letter <- function(file, is_hopeless) {
  began <- asked <- clock()
  while (!file.exists(file)) {
    if (clock() - asked > guard_interval) {
      if (is_hopeless()) {
        break
      }
      asked <- clock()
    }
    nap(clock() - began)
  }
  take_letter(file)
}

# Adds about a hundredth to a wait, so that long ones cost no CPU.
nap <- function(waited) {
  Sys.sleep(min(0.001 + max(waited, 0) / 100, guard_interval))
}

# Has a new R session make a `call`, given as a list, which passes in `file`.
start_session <- function(call, file, flags = NULL) {
  saveRDS(as.call(call), file, compress = FALSE)
  system2(
    file.path(R.home("bin"), "Rscript"),
    c(flags, "-e", shQuote("eval(readRDS(commandArgs(TRUE)))"), shQuote(file)),
    stdout = FALSE, stderr = FALSE, wait = FALSE
  )
}

become_workers <- function(folder, slots, run, libraries) {
  .libPaths(libraries)
  # R loads a function at its first use, which each fork would do again.
  report_on(compiler::enableJIT, -1)
  if (length(slots) == 1) {
    return(serve_pool(folder, slots, run))
  }
  # Each fork then makes a temporary folder of its own.
  suppressWarnings(file.remove(tempdir()))
  for (k in slots) {
    in_detached_fork({
      tempdir(check = TRUE)
      serve_pool(folder, k, run)
      unlink(tempdir(), recursive = TRUE)
    })
  }
  # R's own way out would end the forks.
  tools::pskill(Sys.getpid(), tools::SIGKILL)
}

serve_pool <- function(folder, k, run) {
  is_over <- function() file.exists(run$abandoned) || !is_running(run)
  answer <- function(kind, value) {
    if (!is_over()) post_letter(value, letter(folder, kind, k))
  }
  answer("process", list(
    pid = Sys.getpid(), start = process_start(Sys.getpid()), folder = tempdir()
  ))
  task <- tryCatch(load_task(letter(folder, "task")), error = conditionMessage)
  answer("ready", if (is.character(task)) task else TRUE)
  while (is.function(task)) {
    order <- await_letter(letter(folder, "order", k), is_over)
    if (is.null(order)) {
      break
    }
    answer("report", tryCatch(
      supervise(c(task(), order)),
      error = function(failure) {
        list(error = conditionMessage(failure), seconds = 0)
      }
    ))
  }
}

# A function that gives the task as it was sent, whatever evaluations did to it.
load_task <- function(file) {
  task <- readRDS(file)
  for (package in task$packages) {
    library(package, character.only = TRUE)
  }
  if (task$fork) {
    return(function() task)
  }
  bytes <- serialize(task, NULL, xdr = FALSE)
  rm(task)
  function() unserialize(bytes)
}
