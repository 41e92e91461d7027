# Which process holds each suggestion. That is no part of the log, so taking a
# suggestion over changes nothing that comes after it.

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

write_claims <- function(db, study, suggestion) {
  insert_rows(db, "claims", c(
    list(study = study, suggestion = suggestion, time = clock()),
    this_process()
  ))
}

# The claims on pending suggestions, and whether each is `mine` or `alive`.
read_claims <- function(db, state) {
  pending <- unique(state$ledger$suggestion[state$pending])
  claims <- reading_store(db, select_rows(
    db, "claims", names(store_tables$claims)[-1],
    sprintf("study = $1 AND suggestion IN (%s)", toString(c(0L, pending))),
    state$link$study
  ))
  here <- this_process()
  holder <- paste(claims$host, claims$pid, claims$process)
  first <- which(!duplicated(holder))
  alive <- vapply(first, function(k) {
    is_alive(claims$host[k], claims$pid[k], claims$process[k], here)
  }, NA)
  claims$alive <- alive[match(holder, holder[first])]
  claims$mine <- holder == paste(here$host, here$pid, here$process)
  claims
}
