# A problem's random numbers are a function of a key: its seed, then whole
# numbers that say what they are for. So there is no generator to save, and R's
# own is never touched.

random_uniform <- function(n, key) {
  .Call(ffi_random_uniform, as.integer(n), as.double(key))
}

random_normal <- function(n, key) {
  stats::qnorm(random_uniform(n, key))
}

random_order <- function(n, key) {
  order(random_uniform(n, key))
}

check_seed <- function(seed) {
  if (is.null(seed)) {
    return(as.double(sample.int(.Machine$integer.max, 1)))
  }
  check_count(seed, "seed", -.Machine$integer.max, .Machine$integer.max)
}

# For users' rules, which may draw from R's generator.
with_random_key <- function(key, code) {
  previous <- globalenv()[[".Random.seed"]]
  on.exit(restore_random_seed(previous))
  set.seed(floor(random_uniform(1, key) * .Machine$integer.max))
  code
}

restore_random_seed <- function(previous) {
  global <- globalenv()
  if (is.null(previous)) {
    rm(".Random.seed", envir = global)
  } else {
    global[[".Random.seed"]] <- previous
  }
}
