most_games <- 1e7
most_game_steps <- 1e6

#' What a policy earns on Pandora's boxes
#'
#' Both functions start from where the boxes now stand, with pending trials not
#' yet run, and change nothing. They count the final prize, less `lambda` times
#' the cost from here on (plus it, when minimizing).
#'
#' `gi_expected_value()` is the expectation under the index policy with no
#' budget, which no policy can beat. It needs no simulation: it is the expected
#' maximum, over the boxes and the fallback, of the smallest index that each box
#' will have. It is good to about nine digits.
#'
#' `simulate()` plays games under any rule, within the budget, `max_steps` and
#' the stop. With one `seed`, every rule meets the same prizes, so differences
#' between rules are precise.
#'
#' @param x,object Boxes, from [gi_boxes()].
#' @param nsim A whole number up to ten million: how many games to play.
#' @param seed A whole number, or `NULL` to draw one.
#' @param ... Must be empty.
#' @param acquisition A rule as in [gi_boxes()], or `NULL` for the boxes' own.
#' @return `gi_expected_value()` returns a number. `simulate()` returns a data
#'   frame with a row for each game: the `box` selected (`NA` for the fallback),
#'   its `prize`, the `trials` run, the cost `spent`, and the `net` result. A
#'   game that ends with nothing to select has the worst prize, an infinite one.
#' @examples
#' offers <- gi_boxes(
#'   list(
#'     safe = box_discrete(c(14, 0), c(0.5, 0.5), cost = 1),
#'     risky = box_discrete(c(18, 0), c(0.2, 0.8), cost = 1)
#'   ),
#'   fallback = 10
#' )
#' gi_expected_value(offers)
#' mean(simulate(offers, 1e4, seed = 1)$net)
#' mean(simulate(offers, 1e4, seed = 1, acquisition = acq_eipc())$net)
#' @export
gi_expected_value <- function(x) {
  state <- state_of(check_class(x, "gi_boxes", "x", "boxes, from gi_boxes()"))
  shelf <- box_shelf(state)
  board <- live_board(state)
  held <- max(board$prize, shelf$fallback)
  laws <- lapply(which(board$index > held), function(k) {
    box_floor(shelf$boxes[[k]], list(at = board$at[k], mean = board$mean[k]))
  })
  state$problem$sign * expected_maximum(laws, held)
}

expected_maximum <- function(laws, held) {
  cdf <- function(x) Reduce(function(p, law) p * law$cdf(x), laws, 1)
  if (length(laws) == 0 || (held == -Inf && cdf(-Inf) > 0)) {
    return(held)
  }
  spans <- vapply(laws, `[[`, double(2), "span")
  sure <- vapply(laws, function(law) law$cdf(-Inf) == 0, NA)
  low <- max(held, spans[1, sure])
  high <- max(spans[2, ], low)
  jumps <- unlist(lapply(laws, `[[`, "jumps"))
  edges <- sort(unique(c(low, high, jumps[jumps > low & jumps < high])))
  high - integrate_rising(cdf, edges)
}

# Clenshaw-Curtis weights for the n + 1 nodes (1 - cos(pi k / n)) / 2 on [0, 1].
clenshaw_curtis <- function(n) {
  degree <- 0:n
  moments <- ifelse(degree %% 2 == 0, 1 / (1 - degree^2), 0)
  solve(cos(outer(degree, degree) * pi / n), moments)
}

# The integral of a vectorized, rising function that is smooth between `edges`.
# The nodes all but touch each panel's ends, so no steep rise goes unseen.
integrate_rising <- function(fn, edges) {
  node <- clamp((1 - cos(pi * (0:16) / 16)) / 2, 1e-10, 1 - 1e-10)
  fine <- clenshaw_curtis(16)
  coarse <- as.vector(rbind(clenshaw_curtis(8), 0))[1:17]
  left <- edges[-length(edges)]
  width <- diff(edges)
  tolerance <- max(1e-12 * sum(width), 1e-15 * max(abs(edges)))
  total <- 0
  while (length(left) > 0) {
    values <- matrix(fn(as.vector(left + outer(width, node))), length(left))
    rough <- width * abs(drop(values %*% (fine - coarse))) > tolerance
    total <- total + sum((width * drop(values %*% fine))[!rough])
    left <- c(left[rough], left[rough] + width[rough] / 2)
    width <- rep(width[rough] / 2, 2)
  }
  total
}

#' @rdname gi_expected_value
#' @importFrom stats simulate
#' @export
simulate.gi_boxes <- function(object, nsim = 1, seed = NULL, ...,
                              acquisition = NULL) {
  check_no_dots(...)
  state <- state_of(object, "object")
  problem <- state$problem
  check_limit(check_count(nsim, "nsim"), most_games, "games")
  rule <- check_box_acquisition(acquisition %||% problem$acquisition)
  if (inherits(problem$stopping, "gi_stop_custom")) {
    abort("input", c(
      "Games cannot be simulated under {.fn stop_custom}.",
      i = "Play them with {.fn gi_run}, each on a {.fn gi_copy} of the boxes."
    ))
  }
  seed <- check_seed(seed)
  shelf <- box_shelf(state)
  lots <- chunks(nsim, max(2e5 %/% length(shelf$boxes), 1))
  games <- stack_columns(lapply(lots, function(lot) {
    play_games(state, rule, length(lot), c(seed, 5, lot[1]))
  }))
  new_frame(list(
    box = shelf$names[games$box], prize = problem$sign * games$prize,
    trials = games$trials, spent = games$spent,
    net = problem$sign * (games$prize - state$terms$lambda * games$spent)
  ))
}

# All the games take their steps together. The board keeps only those that are
# still `playing`.
play_games <- function(state, rule, count, key) {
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
    choice <- choose_boxes(state, rule, board, take_rows(games, playing), step)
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
choose_boxes <- function(state, rule, board, games, step) {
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
    score <- box_scores(rule, state, board, games$prize[going], step)
    score <- pmax(score, -.Machine$double.xmax)
    score[!open[going, , drop = FALSE]] <- -Inf
    ties <- box_shelf(state)$ties
    choice[going] <- ties[max.col(score[, ties, drop = FALSE], "first")]
  }
  choice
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
