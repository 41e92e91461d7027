# Telling this machine's processes apart, and ending them.

this_process <- function() {
  pid <- Sys.getpid()
  list(
    host = encode_text(Sys.info()[["nodename"]]), pid = pid,
    process = paste(pid_space(), process_start(pid))
  )
}

# Containers can share a host's name, and number their processes apart.
pid_space <- function() {
  gsub("[^0-9]", "", Sys.readlink("/proc/self/ns/pid"))
}

# When a process started, since its number may be used again; "" where the
# system does not say, and NA if it is not running.
process_start <- function(pid) {
  status <- if (file.exists("/proc/self/stat")) {
    tryCatch(
      suppressWarnings(readLines(file.path("/proc", pid, "stat"))),
      error = function(failure) NULL
    )
  }
  if (length(status) == 0) {
    # There may be no /proc, or it may hide other users' processes.
    return(if (is.na(tools::psnice(pid))) NA_character_ else "")
  }
  fields <- strsplit(sub(".*[)] ", "", status[length(status)]), " ")[[1]]
  if (fields[1] %in% c("Z", "X")) NA_character_ else fields[20]
}

is_alive <- function(host, pid, process, here) {
  space <- paste0(pid_space(), " ")
  if (!isTRUE(host == here$host && pid > 0 && startsWith(process, space))) {
    return(NA)
  }
  start <- process_start(pid)
  !is.na(start) && (start == "" || process == paste0(space, start))
}

# Is this machine's process `pid` still the one that began at `start`?
is_running <- function(process) {
  !is.null(process) && identical(process_start(process$pid), process$start)
}

# With the programs that they started.
end_processes <- function(pids) {
  if (.Platform$OS.type == "unix" && nzchar(Sys.which("ps"))) {
    listed <- system2("ps", c("-A", "-o pid=", "-o ppid="), stdout = TRUE)
    family <- matrix(scan(text = listed, quiet = TRUE), 2)
    repeat {
      children <- setdiff(family[1, family[2, ] %in% pids], pids)
      if (length(children) == 0) {
        break
      }
      pids <- c(pids, children)
    }
  }
  tools::pskill(pids, if (is.na(tools::SIGKILL)) 15L else tools::SIGKILL)
}
