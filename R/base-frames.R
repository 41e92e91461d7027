# data.frame() would mend odd names, and take longer than a whole step.
new_frame <- function(columns) {
  attributes(columns) <- list(
    names = names(columns),
    class = "data.frame",
    row.names = .set_row_names(length(columns[[1]]))
  )
  columns
}

take_rows <- function(columns, rows) {
  lapply(columns, `[`, rows)
}

# Joins lists of columns end to end.
stack_columns <- function(parts) {
  columns <- lapply(seq_along(parts[[1]]), function(k) {
    unlist(lapply(parts, `[[`, k), use.names = FALSE)
  })
  names(columns) <- names(parts[[1]])
  columns
}

# `env[[name]][at] <- value`, which as written would copy the whole vector.
# `env` is from new_env(), and has the column already.
poke <- function(env, name, at, value) {
  .Call(ffi_set_columns, env, at, list(value), name)
}

# The same for several columns at once.
set_columns <- function(env, at, columns, names = attr(columns, "names")) {
  .Call(ffi_set_columns, env, at, columns, names)
}

# unique() for numbers that are usually all the same, without its overhead.
distinct <- function(x) {
  if (length(x) > 0 && all(x == x[1])) x[1] else unique(x)
}

new_env <- function(...) {
  list2env(list(...), parent = baseenv(), hash = TRUE)
}

# Keeps one value per name in `cache`, until its `key` changes.
cached <- function(cache, name, key, value) {
  entry <- cache[[name]]
  if (is.null(entry) || !identical(entry$key, key)) {
    entry <- list(key = key, value = value)
    cache[[name]] <- entry
  }
  entry$value
}

# 1:n in runs of at most `size`.
chunks <- function(n, size) {
  lapply(seq_len(ceiling(n / size)), function(k) {
    seq.int((k - 1) * size + 1, min(k * size, n))
  })
}

`%||%` <- function(x, y) if (is.null(x)) y else x

clamp <- function(x, lower, upper) {
  pmin.int(pmax.int(x, lower), upper)
}

clock <- function() {
  unclass(Sys.time())
}

# Equal, to the 15 digits that survive a trip through a text file.
same_numbers <- function(a, b) {
  (is.na(a) & is.na(b)) | (!is.na(a - b) & abs(a - b) <= 1e-14 * abs(a))
}

# utils::head() for a vector, at a tenth of its cost.
first_of <- function(x, n) {
  x[seq_len(min(length(x), n))]
}

# The sum of `x` in each of the groups 1 to `count`.
sum_by <- function(x, group, count) {
  unname(vapply(split(x, factor(as.integer(group), seq_len(count))), sum, 0))
}
