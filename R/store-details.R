# Plain data as the rows of a table, and back. A value takes one row that gives
# its `type`, `size` and number of `attributes`, and holds a vector's first
# element. Its other elements follow, then its attributes. Of a function, only
# the place is kept.

most_stored_values <- 3e7
deepest_value <- 40

# Reading a class picks methods, so a store may name only these.
is_storable_class <- function(class) {
  grepl("^gi_[a-z0-9_]+$|^[a-z_]+_problem$", class) | class %in% c(
    "factor", "ordered", "data.frame", "tbl_df", "tbl", "AsIs", "table",
    "matrix", "array", "Date", "POSIXct", "POSIXt", "difftime"
  )
}

stored_type <- function(value) {
  type <- if (is_function_place(value)) "function" else typeof(value)
  plain <- any(type == c("NULL", "logical", "integer", "double", "list")) &&
    (is.null(oldClass(value)) || all(is_storable_class(oldClass(value))))
  if (!plain && type != "function" && type != "character") {
    abort("input", c(
      "A store cannot hold an object of class {.cls {class(value)}}.",
      i = "Use plain numbers, strings, logicals and factors."
    ))
  }
  type
}

# A list's names go beside its elements, where they can be read.
stored_attributes <- function(value, type) {
  extra <- if (type != "function") attributes(value)
  if (is.null(extra)) {
    return(NULL)
  }
  if (type == "list" && length(value) > 0 && !anyNA(extra[["names"]])) {
    extra[["names"]] <- NULL
  }
  if (type == "character" && !all(is_storable_class(extra[["class"]]))) {
    extra[["class"]] <- NULL
  }
  if (!is.null(extra[["row.names"]])) {
    extra[["row.names"]] <- .row_names_info(value, 0L)
  }
  extra
}

# Every value within `values`, parents first. `root` says which it is part of.
list_nodes <- function(values) {
  nodes <- list()
  elements <- list()
  visit <- function(value, name, parent, depth) {
    check_limit(depth, deepest_value, "levels of lists within lists")
    type <- stored_type(value)
    extra <- stored_attributes(value, type)
    names <- if (is.null(extra[["names"]])) attr(value, "names")
    value <- if (type != "function") unclass(value)
    self <- length(nodes) + 1L
    nodes[[self]] <<- list(
      name = name, parent = parent, depth = depth, type = type,
      size = length(value), attributes = length(extra)
    )
    elements[self] <<- list(if (type != "list") value)
    for (k in seq_len(if (type == "list") length(value) else 0)) {
      visit(value[[k]], names[k] %||% NA_character_, self, depth + 1L)
    }
    for (k in seq_along(extra)) {
      visit(extra[[k]], names(extra)[k], self, depth + 1L)
    }
  }
  for (value in values) {
    visit(value, NA_character_, 0L, 0L)
  }
  columns <- stack_columns(nodes)
  c(columns, list(elements = elements, root = cumsum(columns$depth == 0)))
}

# Columns for the details table. `root` is the place in `values` of each row.
encode_details <- function(values) {
  nodes <- list_nodes(values)
  count <- lengths(nodes$elements)
  check_limit(sum(as.double(count)), most_stored_values, "values in a store")
  span <- pmax(count, 1L)
  first <- cumsum(span) - span + 1L
  spread <- function(column) {
    replace(column[rep(NA_integer_, sum(span))], first, column)
  }
  places <- function(kept) sequence(count[kept], first[kept])
  number <- rep(NA_real_, sum(span))
  text <- rep(NA_character_, sum(span))
  wordy <- nodes$type == "character"
  number[places(!wordy)] <- unlist(nodes$elements[!wordy], use.names = FALSE)
  text[places(wordy)] <- encode_text(
    unlist(nodes$elements[wordy], use.names = FALSE)
  )
  fragile <- which(is_fragile(number))
  text[fragile] <- ifelse(is.nan(number[fragile]), "NaN", "-0")
  name <- encode_text(nodes$name)
  list(
    root = rep(nodes$root, span), path = spread(node_paths(nodes, name)),
    name = spread(name), type = spread(nodes$type), size = spread(nodes$size),
    attributes = spread(nodes$attributes), number = number, text = text
  )
}

# For people who read the table; the package does not.
node_paths <- function(nodes, name) {
  path <- ifelse(is.na(name), "", substr(name, 1, 100))
  for (depth in setdiff(seq_len(max(nodes$depth)), 1)) {
    at <- which(nodes$depth == depth)
    path[at] <- paste0(path[nodes$parent[at]], "/", path[at])
  }
  path
}

# The values that `rows` hold, one for each run of `spans` rows.
decode_details <- function(rows, spans) {
  name <- decode_text(rows$name)
  text <- decode_text(rows$text)
  number <- rows$number
  number[which(text == "NaN")] <- NaN
  number[which(text == "-0")] <- -1 / Inf
  type <- rows$type
  size <- rows$size
  extras <- rows$attributes
  line <- 0L
  read_several <- function(count, depth) {
    require_intact(count <= length(type) - line && depth <= deepest_value)
    values <- vector("list", count)
    lines <- integer(count)
    for (k in seq_len(count)) {
      lines[k] <- line + 1L
      values[k] <- list(read_one(depth))
    }
    if (count > 0 && !anyNA(name[lines])) {
      names(values) <- name[lines]
    }
    values
  }
  read_one <- function(depth) {
    line <<- line + 1L
    self <- line
    if (type[self] == "list") {
      value <- read_several(size[self], depth + 1L)
    } else {
      line <<- line + max(size[self], 1L) - 1L
      require_intact(line <= length(type))
      at <- seq.int(self, length.out = size[self])
      value <- decode_vector(type[self], number[at], text[at])
    }
    if (extras[self] > 0) {
      value <- with_attributes(value, read_several(extras[self], depth + 1L))
    }
    value
  }
  lapply(cumsum(spans), function(end) {
    value <- read_one(0L)
    require_intact(line == end)
    value
  })
}

decode_vector <- function(type, number, text) {
  switch(type,
    "NULL" = NULL,
    "function" = function_place(),
    logical = as.logical(number),
    integer = as.integer(number),
    double = number,
    character = text,
    require_intact(FALSE)
  )
}

with_attributes <- function(value, extra) {
  class <- extra[["class"]]
  require_intact(
    !is.null(value) && (is.null(class) || all(is_storable_class(class)))
  )
  attributes(value) <- c(attributes(value), extra)
  value
}
