# Plays Pandora's boxes from where they stand, many games at once.

most_game_steps <- 1e6

# All the games take their steps together. The board keeps only those that are
# still `playing`. Every game opens with the boxes that are `due`.
play_games <- function(state, rule, count, key, due = integer()) {
  shelf <- box_shelf(state)
  board <- board_rows(live_board(state), rep(1, count))
  board$moves <- array(0, dim(board$at))
  held <- problem_best(state, 1)
  games <- list(
    box = rep(held$ids$box[1], count), trials = integer(count),
    prize = rep(max(board$prize, shelf$fallback), count), spent = double(count)
  )
  playing <- seq_len(count)
  for (step in seq.int(state$steps, length.out = most_game_steps)) {
    so_far <- take_rows(games, playing)
    choice <- rep(due[step - state$steps + 1], length(playing))
    if (anyNA(choice)) {
      choice <- choose_boxes(state, rule, board, so_far, step, key)
    }
    if (anyNA(choice)) {
      board <- board_rows(board, !is.na(choice))
      playing <- playing[!is.na(choice)]
      choice <- choice[!is.na(choice)]
    }
    if (length(playing) == 0) {
      return(games)
    }
    cell <- cbind(seq_along(playing), choice)
    games$spent[playing] <- games$spent[playing] + board$cost[cell]
    games$trials[playing] <- games$trials[playing] + 1L
    board <- move_boxes(shelf, board, choice, playing, key)
    better <- board$prize[cell] > games$prize[playing]
    games$prize[playing[better]] <- board$prize[cell][better]
    games$box[playing[better]] <- choice[better]
  }
  abort("limit", c(
    "A game was still going after {format_count(most_game_steps)} trials.",
    i = "Give the boxes a {.arg budget} or {.arg max_steps}."
  ))
}

# Each game's next box, or NA if it is over.
choose_boxes <- function(state, rule, board, games, step, key) {
  left <- state$terms$budget * (1 + 1e-9) - state$spent - games$spent
  open <- board$index > -Inf & board$cost <= pmax(left, 0)
  stopping <- state$problem$stopping
  may_stop <- !inherits(stopping, "gi_stop_never") &&
    step >= (stopping$warmup %||% 0)
  going <- rowSums(open & (!may_stop | board$index > games$prize)) > 0 &
    step < state$terms$max_steps
  choice <- rep(NA_integer_, length(going))
  if (any(going)) {
    if (!all(going)) {
      board <- board_rows(board, going)
    }
    score <- box_scores(rule, board, list(
      kind = state$problem, state = state, sign = state$problem$sign,
      scale = plain_scale, size = ncol(open), steps = step, key = c(key, step),
      top = list(lambda = state$terms$lambda)
    ), games$prize[going], left[going])
    score <- pmax(score, -.Machine$double.xmax)
    score[!open[going, , drop = FALSE]] <- -Inf
    ties <- box_shelf(state)$ties
    choice[going] <- ties[max.col(score[, ties, drop = FALSE], "first")]
  }
  choice
}

# A user's rule is asked game by game, and any other about all games at once.
box_scores <- function(rule, board, options, held, left) {
  score <- board$index
  if (inherits(rule, "gi_acq_pbgi")) {
    return(score)
  }
  cells <- which(score > -Inf)
  apart <- inherits(rule, "gi_acq_custom")
  for (cells in if (apart) split(cells, row(score)[cells]) else list(cells)) {
    game <- (cells - 1L) %% length(held) + 1L
    options$left <- left[game]
    if (apart) {
      options$best <- options$sign * na_if_none(held[game[1]])
      options$key <- c(options$state$problem$seed, 3, options$steps, game[1])
    }
    forecast <- board_forecast(options$state, board, held, cells)
    score[cells] <- new_scorer(rule, options)$score(forecast)$value
  }
  score
}

# A draw belongs to a game, a box and its count of moves, whatever the rule.
move_boxes <- function(shelf, board, choice, playing, key) {
  lot <- board$moves[cbind(seq_along(choice), choice)] * most_boxes + choice
  for (rows in split(seq_along(choice), match(lot, lot))) {
    k <- choice[rows[1]]
    box <- shelf$boxes[[k]]
    moves <- board$moves[rows[1], k]
    uniform <- random_uniform(max(playing[rows]), c(key, shelf$rank[k], moves))
    position <- list(at = board$at[rows, k], mean = board$mean[rows, k])
    value <- box_draw(box, position, uniform[playing[rows]])
    cells <- board_cells(box, box_move(box, position, value))
    cells$moves <- moves + 1
    for (name in names(cells)) {
      board[[name]][rows, k] <- cells[[name]]
    }
  }
  board
}
