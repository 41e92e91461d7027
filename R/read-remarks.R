# What a reading may take on, and how it speaks up.

most_file_bytes <- 1e9
most_file_cells <- 5e7
most_remarks <- 20

# The options of one call, and a count of what it has said.
new_reading <- function(..., quiet = FALSE) {
  new_env(..., quiet = quiet, remarks = 0)
}

remark_on <- function(reading, message, .envir = parent.frame()) {
  reading$remarks <- reading$remarks + 1
  if (!reading$quiet && reading$remarks <= most_remarks) {
    inform("read", message, .envir)
  }
}

abort_read <- function(message, ..., .envir = parent.frame()) {
  abort("read", message, ..., .envir = .envir)
}
