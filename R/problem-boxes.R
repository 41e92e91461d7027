# A board is where the boxes stand, on the maximizing scale: a matrix for each
# name below, with a column for each box. The live problem has one row, and a
# simulation has one for each game.
#   at, mean         the box's position
#   cost, to_end, sd as in box_prepare()
#   index            -Inf once it is finished or excluded
#   prize            -Inf until it is finished

board_cells <- function(box, position, excluded = FALSE) {
  at <- position$at
  finished <- is.na(box$cost[at])
  list(
    at = at, mean = position$mean, cost = box$cost[at],
    to_end = box$to_end[at], sd = box$sd[at],
    index = replace(box_index(box, position), finished | excluded, -Inf),
    prize = replace(position$mean, !finished | excluded, -Inf)
  )
}

board_rows <- function(board, rows) {
  lapply(board, function(x) x[rows, , drop = FALSE])
}

# Replays only the boxes whose trials have changed.
live_board <- function(state) {
  shelf <- box_shelf(state)
  kept <- state$cache$board
  basis <- list(length(state$amendments), state$moves)
  fresh <- !identical(kept$basis, basis)
  changed <- if (fresh) {
    seq_along(shelf$boxes)
  } else {
    unique(trial_ids(state, trials_changed(state, kept$version))$box)
  }
  board <- kept$board
  if (length(changed) > 0) {
    cells <- stack_columns(Map(function(k, values) {
      position <- replay_box(shelf$boxes[[k]], shelf$names[k], values)
      board_cells(shelf$boxes[[k]], position, shelf$excluded[k])
    }, changed, box_results(state, changed)))
    board <- if (fresh) {
      lapply(cells, matrix, nrow = 1)
    } else {
      Map(replace, board, list(changed), cells)
    }
  }
  state$cache$board <- list(
    basis = basis, version = state$version, board = board
  )
  board
}

# The rule's score for each box in each game, given the `best` prize in hand.
box_scores <- function(rule, state, board, best, step) {
  if (inherits(rule, "gi_acq_pbgi")) {
    return(board$index)
  }
  if (inherits(rule, "gi_acq_custom")) {
    return(custom_box_scores(rule, state, board, best, step))
  }
  score <- log_improvements(box_shelf(state)$boxes, board, best)
  if (inherits(rule, "gi_acq_eipc")) {
    score <- score - log(pmax(board$to_end, 1e-300))
  }
  score
}

log_improvements <- function(boxes, board, best) {
  # With nothing in hand, any prize improves on one below them all.
  if (any(best == -Inf)) {
    best[best == -Inf] <- min(board$mean - 10 * board$sd, na.rm = TRUE)
  }
  score <- board$mean
  score[] <- .Call(
    ffi_log_ei, board$mean, board$sd, rep_len(best, length(score)), FALSE
  )$value
  for (k in which(!vapply(boxes, is_walk, NA))) {
    gain <- pmax(outer(-best, boxes[[k]]$values, "+"), 0)
    for (at in unique(board$at[, k])) {
      here <- board$at[, k] == at
      chances <- box_chances(boxes[[k]], at)
      score[here, k] <- log(gain[here, , drop = FALSE] %*% chances)
    }
  }
  score
}

custom_box_scores <- function(rule, state, board, best, step) {
  sign <- state$problem$sign
  score <- board$index
  for (game in seq_along(best)) {
    open <- which(board$index[game, ] > -Inf)
    points <- list(
      box = box_shelf(state)$names[open], .mean = sign * board$mean[game, open],
      .sd = board$sd[game, open], .cost = board$cost[game, open],
      .index = sign * board$index[game, open]
    )
    score[game, open] <- custom_scores(
      rule, points, sign, if (best[game] > -Inf) best[game] else NA_real_,
      state$terms$lambda, step, c(state$problem$seed, 3, step, game)
    )
  }
  score
}

na_if_none <- function(x) {
  if (x > -Inf) x else NA_real_
}

# The boxes that could be tried now, and the best prize in hand.
box_choices <- function(state) {
  board <- live_board(state)
  busy <- trial_ids(state, state$pending)$box
  list(
    board = board, index = replace(board$index, busy, -Inf),
    best = max(board$prize, box_shelf(state)$fallback)
  )
}

#' @export
problem_outlook.boxes_problem <- function(state) {
  choices <- box_choices(state)
  sign <- state$problem$sign
  fires <- function(index) {
    view$margin <- index - choices$best
    stop_fires(state$problem$stopping, state, view)
  }
  top <- max(choices$index)
  affordable <- choices$board$cost <= max(budget_left(state), 0)
  top_affordable <- max(choices$index[which(affordable)], -Inf)
  view <- list(
    best = sign * na_if_none(choices$best), index = sign * na_if_none(top),
    margin = na_if_none(top) - choices$best, lambda = state$terms$lambda
  )
  view$reason <- if (top == -Inf) {
    if (length(state$pending) > 0) "waiting" else "exhausted"
  } else if (fires(top)) {
    "converged"
  } else if (top_affordable == -Inf ||
    (top_affordable < top && fires(top_affordable))) {
    "budget"
  } else {
    "continue"
  }
  view
}

#' @export
problem_propose.boxes_problem <- function(state, n) {
  choices <- box_choices(state)
  cost <- choices$board$cost
  left <- max(budget_left(state), 0)
  ties <- box_shelf(state)$ties
  open <- ties[choices$index[ties] > -Inf & cost[ties] <= left]
  if (length(open) == 0) {
    return(NULL)
  }
  score <- box_scores(
    state$problem$acquisition, state, choices$board, choices$best, state$steps
  )
  chosen <- integer()
  for (box in open[order(-score[open])]) {
    if (cost[box] <= left) {
      chosen <- c(chosen, box)
      left <- left - cost[box]
    }
    if (length(chosen) == n) {
      break
    }
  }
  index <- choices$index[chosen]
  list(
    ids = list(box = chosen), group = seq_along(chosen),
    expected = cost[chosen], worth = index > choices$best,
    index = state$problem$sign * index, phase = "search"
  )
}

#' @export
problem_best.boxes_problem <- function(state, n) {
  shelf <- box_shelf(state)
  box <- c(NA, shelf$ties)
  prize <- c(shelf$fallback, live_board(state)$prize[shelf$ties])
  best <- order(-prize)[seq_len(min(n, sum(prize > -Inf)))]
  list(
    ids = list(box = box[best]), value = state$problem$sign * prize[best],
    se = double(length(best))
  )
}
