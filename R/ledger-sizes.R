# A study's `size` is the least and the most units in a try. Its prices, and its
# models' noise, are those of a smallest try.

most_size <- 1e12

is_sized <- function(state) {
  !is.null(.subset2(state$problem, "size"))
}

least_size <- function(state) {
  state$problem[["size"]][1] %||% 1
}

check_size_range <- function(size) {
  if (is.null(size)) {
    return(NULL)
  }
  if (!is_numeric_vector(size) || !length(size) %in% 1:2 || anyNA(size)) {
    abort_argument(size, "size", "a whole number, or the least and the most")
  }
  size <- check_sizes(rep_len(as.double(size), 2), "size")
  if (size[1] > size[2]) {
    abort("input", "{.arg size} must give the least first, not {size[1]}.")
  }
  size
}

check_sizes <- function(size, arg) {
  wrong <- !is.na(size) & (size < 1 | size > most_size | size != round(size))
  check_elements(size, wrong, arg, "a whole number of units, from 1 to 1e12")
}

# How many smallest tries each of these trials amounts to.
size_multiples <- function(state, trial) {
  if (is_sized(state)) state$ledger$size[trial] / least_size(state) else 1
}
