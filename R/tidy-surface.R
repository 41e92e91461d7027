# The posterior over one or two inputs. A space is sliced through its best
# point. A table has no slices to speak of, so all its candidates are listed.

most_axis_levels <- 40

surface_numbers <- function(x, inputs, at, level) {
  model <- mean_surface(x)
  ground <- if (inherits(x, "gi_gp")) model_ground(x) else study_ground(x)
  domain <- ground$domain
  held <- read_held(domain$inputs, at)
  shown <- choose_inputs(model, inputs, held)
  points <- if (domain$is_table) {
    table_points(domain, held)
  } else {
    slice_points(ground, shown, held)
  }
  rows <- new_frame(show_ids(domain$inputs, points$ids))
  allowed <- which(points$allowed)
  if (length(allowed) == 0) {
    abort("state", "No point of this slice is allowed.")
  }
  # A cost function need not answer for points that are ruled out.
  asked <- new_frame(take_rows(
    if (domain$is_table) rows[".row"] else rows, allowed
  ))
  law <- if (inherits(x, "gi_gp")) {
    found <- gp_predict(x$core, gp_points(x, asked, "x"))
    model_beliefs(x, found$mean, sqrt(found$variance))
  } else {
    study_beliefs(state_of(x), asked)
  }
  belief <- with_interval(law$columns, level, law$at)
  belief <- take_rows(belief, match(seq_len(nrow(rows)), allowed))
  list(
    data = new_frame(c(rows, belief)),
    inputs = domain$inputs[shown], sign = ground$sign,
    positions = unname((points$grid %||% points$ids)[shown]),
    is_table = domain$is_table, hidden = length(domain$inputs) - length(shown),
    held = show_ids(domain$inputs, points$held)[-c(shown, points$moved)],
    tried = tried_points(ground, shown, points), weights = model$weights,
    moved = names(domain$inputs)[points$moved]
  )
}

# The `domain`, and some points (`ids`, `value`, `state`): the recommended one
# at its estimate, and then all that the study has tried, best first.
study_ground <- function(study) {
  state <- state_of(study)
  trials <- trial_standings(state)
  domain <- study_domain(state)
  sign <- state$problem$sign
  ids <- trial_ids(state, seq_len(state$trials))[seq_along(domain$inputs)]
  best <- recommended_ids(state)[seq_along(ids)]
  estimate <- sign * rank_successes(state)$value
  rows <- order(trials$standing != "done", -sign * trials$value)
  rows <- rows[!trials$standing[rows] %in% c("cancelled", "related")]
  list(
    domain = domain, sign = sign,
    ids = stack_columns(list(best, take_rows(ids, rows))),
    value = c(estimate, trials$value[rows]),
    state = c(rep("best", length(estimate)), trials$standing[rows])
  )
}

# A model has no best point, so its slices go through the middle of its data.
model_ground <- function(model) {
  data <- model_data(model)
  middle <- Map(function(input, id) {
    id <- sort(id)
    if (is_categorical(input) && length(id) > 0) {
      as.double(which.max(tabulate(id)))
    } else {
      id[max(ceiling(length(id) / 2), 1)]
    }
  }, model$inputs, data$ids)
  list(
    domain = list(inputs = model$inputs, is_table = FALSE), middle = middle,
    ids = data$ids, value = data$value, state = rep("done", length(data$value))
  )
}

# `at` as ids, with NA for the inputs that it leaves free.
read_held <- function(inputs, at) {
  held <- lapply(inputs, function(input) NA_real_)
  if (length(at) == 0) {
    return(held)
  }
  if (!is.vector(at) && !is.data.frame(at) || !rlang::is_dictionaryish(at) ||
    any(lengths(at) != 1)) {
    abort_argument(at, "at", "a named list with one value for each name")
  }
  check_subset(names(at), names(inputs), "names(at)", "the name of an input")
  where <- match(names(at), names(inputs))
  for (j in seq_along(at)) {
    label <- paste0("at$", names(at)[j])
    held[[where[j]]] <- read_column(inputs[[where[j]]], at[[j]], label)
    if (is.na(held[[where[j]]])) {
      abort_argument(at[[j]], label, "a known value")
    }
  }
  held
}

# The positions of the inputs to show: by default the two most relevant.
choose_inputs <- function(model, given, held) {
  inputs <- model$inputs
  if (is.null(given)) {
    return(default_inputs(model, held))
  }
  if (!is.character(given) || !length(given) %in% 1:2 || anyDuplicated(given)) {
    abort_argument(given, "inputs", "the names of one or two different inputs")
  }
  check_subset(given, names(inputs), "inputs", "the name of an input")
  shown <- match(given, names(inputs))
  if (!all(is.na(held[shown]))) {
    abort("input", "An input cannot be in both {.arg inputs} and {.arg at}.")
  }
  if (!can_apply(inputs, shown, held)) {
    abort("input", c(
      "There is no slice to draw for {list_values(given)}.",
      i = "A {.arg when} rules it out. Change {.arg inputs} or {.arg at}."
    ))
  }
  shown
}

default_inputs <- function(model, held) {
  free <- which(is.na(unlist(held, use.names = FALSE)))
  if (length(free) > 2) {
    free <- free[order(-total_effects(model)[free])]
  }
  shown <- integer()
  for (k in free) {
    if (length(shown) < 2 && can_apply(model$inputs, c(shown, k), held) &&
      can_move(model$domain, c(shown, k), held)) {
      shown <- c(shown, k)
    }
  }
  if (length(shown) == 0) {
    abort("input", "{.arg at} must leave an input free to vary.")
  }
  # Names of levels read best down the side.
  levels <- vapply(model$inputs[shown], function(input) {
    if (is_categorical(input)) length(input$levels) else 0
  }, 0)
  shown[order(levels, shown)]
}

# For each input, the levels under which all of `shown` apply; NULL for any.
needed_levels <- function(inputs, shown, held) {
  levels <- lapply(held, function(id) if (!is.na(id)) id)
  for (input in inputs[shown]) {
    for (need in input$needs) {
      so_far <- levels[[need$input]] %||% need$levels
      levels[[need$input]] <- intersect(so_far, need$levels)
    }
  }
  levels
}

can_apply <- function(inputs, shown, held) {
  levels <- needed_levels(inputs, shown, held)
  all(lengths(levels) > 0 | vapply(levels, is.null, NA))
}

# Does every equation that is `shown` have another input to give way?
can_move <- function(domain, shown, held) {
  free <- setdiff(which(is.na(held)), shown)
  all(vapply(equation_columns(domain), function(columns) {
    !any(columns %in% shown) || any(columns %in% free)
  }, NA))
}

table_points <- function(domain, held) {
  keep <- domain$allowed
  for (k in which(!is.na(held))) {
    keep <- keep & signif(domain$ids[[k]], 12) == signif(held[[k]], 12)
  }
  list(ids = take_rows(domain$ids, keep), allowed = keep[keep], held = held)
}

slice_points <- function(ground, shown, held) {
  domain <- ground$domain
  inputs <- domain$inputs
  kept <- c(shown, which(!is.na(held)))
  held <- slice_anchor(ground, shown, held)
  size <- if (length(shown) == 1) 201 else 41
  axes <- lapply(shown, function(k) {
    axis_values(inputs[[k]], ground$ids[[k]], size, is.null(ground$sign))
  })
  cells <- arrayInd(seq_len(prod(lengths(axes))), lengths(axes))
  moved <- integer()
  for (columns in rep(equation_columns(domain), 2)) {
    if (any(columns %in% c(kept, moved))) moved <- union(moved, columns)
  }
  moved <- setdiff(moved, kept)
  anchor <- held
  through <- function(positions) {
    ids <- lapply(anchor, rep, length(positions[[1]]))
    ids[shown] <- positions
    give_way(domain, ids, setdiff(seq_along(inputs), moved))
  }
  grid <- through(lapply(seq_along(shown), function(j) axes[[j]][cells[, j]]))
  ids <- blank_inactive(inputs, grid)
  held[vapply(ids, function(id) all(is.na(id)), NA)] <- NA_real_
  allowed <- is.null(ground$sign) | is_allowed(domain, ids)
  list(
    ids = ids, grid = grid, held = held, moved = moved, through = through,
    allowed = allowed & (length(moved) == 0 | adds_up(domain, ids))
  )
}

# A value for every input: the user's, or else that of the best point at which
# the shown inputs apply.
slice_anchor <- function(ground, shown, held) {
  inputs <- ground$domain$inputs
  levels <- needed_levels(inputs, shown, held)
  suits <- lapply(inputs[shown], is_active, ground$ids)
  rows <- order(!Reduce(`&`, suits))
  centre <- spread_over(unconditional(inputs), matrix(0.5, 1, length(inputs)))
  for (k in seq_along(inputs)) {
    choices <- c(ground$middle[[k]], ground$ids[[k]][rows], centre[[k]])
    if (!is.null(levels[[k]])) {
      choices <- c(choices[choices %in% levels[[k]]], levels[[k]])
    }
    held[[k]] <- choices[!is.na(choices)][1]
  }
  held
}

# `tried` is best first. Only a plain model's axis stretches to cover it.
axis_values <- function(input, tried, size, stretch) {
  if (is_categorical(input)) {
    levels <- unique(c(tried[!is.na(tried)], seq_along(input$levels)))
    return(sort(utils::head(levels, most_axis_levels)))
  }
  if (input$type == "choice") {
    ranks <- seq(1, input$ranks, length.out = most_axis_levels)
    return(id_at_rank(input, unique(round(ranks))))
  }
  if (!stretch && !is.null(input$step) && input_size(input) <= 1.5 * size) {
    return(input_values(input))
  }
  ends <- range(input$lower, input$upper, if (stretch) tried, na.rm = TRUE)
  all_fit <- input$type == "integer" && diff(ends) < size
  values <- if (input$log && !all_fit) {
    exp(seq(log(ends[1]), log(ends[2]), length.out = size))
  } else {
    seq(ends[1], ends[2], length.out = size)
  }
  values <- clamp(values, ends[1], ends[2])
  if (!stretch) {
    return(unique(snap(input, values)))
  }
  unique(if (input$type == "integer") round(values) else values)
}

# Where the tried points fall on the shown axes, and if they lie on the slice.
tried_points <- function(ground, shown, points) {
  on_slice <- rep(TRUE, length(ground$value))
  held <- points$held
  others <- setdiff(which(!is.na(held)), shown)
  if (length(points$moved) > 0) {
    held <- points$through(ground$ids[shown])
  }
  for (k in others) {
    id <- ground$ids[[k]]
    on_slice <- on_slice & (is.na(id) | signif(id, 12) == signif(held[[k]], 12))
  }
  list(
    positions = unname(ground$ids[shown]), value = ground$value,
    state = ground$state, on_slice = on_slice
  )
}
