#' Kinds of box
#'
#' A box is an option that must be paid for before it can be selected. Any
#' mixture of kinds can go into [gi_boxes()].
#'
#' * `box_normal()` and `box_discrete()` are opened by one trial, whose value
#'   is the prize.
#' * `box_stages()` takes a trial for each stage, which moves its expected prize
#'   by a normal step. A trial's value is the new expected prize, and the last
#'   one is the prize.
#' * `box_chain()` moves at each trial, until it reaches a terminal state. A
#'   trial's value is the number of the new state.
#'
#' @param mean A number: the expected prize at the start.
#' @param sd A number: the prize's standard deviation. For `box_stages()`, a
#'   numeric vector: that of each stage's step.
#' @param cost A number: the cost of opening. For `box_stages()` and
#'   `box_chain()`, a numeric vector: the cost of each stage, or of leaving each
#'   state. A single value is recycled.
#' @inheritParams gi_index_discrete
#' @inheritParams gi_chain_index
#' @param start A whole number or a row name of `transition`: the first state.
#' @return An element for the `boxes` argument of [gi_boxes()].
#' @seealso [gi_index()], [gi_index_discrete()], [gi_stage_table()] and
#'   [gi_chain_index()] for their indices.
#' @examples
#' box_normal(mean = 10, sd = 3, cost = 0.5)
#' box_discrete(values = c(18, 0), probs = c(0.2, 0.8), cost = 1)
#' box_stages(mean = 8, sd = c(4, 2), cost = c(0.2, 1.5))
#'
#' # Each try works one time in four
#' box_chain(rbind(c(0.75, 0.25), 0), cost = 1, reward = c(NA, 15))
#' @name box_kinds
NULL

new_box <- function(kind, label, parts) {
  structure(
    c(list(label = label), parts),
    class = c(paste0("gi_box_", kind), "gi_box")
  )
}

check_size <- function(x, arg, lower = -Inf) {
  check_amounts(check_number(x, arg, lower), arg, lower)
}

#' @rdname box_kinds
#' @export
box_normal <- function(mean, sd, cost) {
  parts <- list(
    mean = check_size(mean, "mean"), sd = check_size(sd, "sd", 0),
    cost = check_size(cost, "cost", 0)
  )
  new_box("walk", paste("a normal prize,", describe_row(parts, 1)), parts)
}

#' @rdname box_kinds
#' @export
box_discrete <- function(values, probs, cost) {
  parts <- c(check_lottery(values, probs), cost = check_size(cost, "cost", 0))
  label <- paste0(
    "one of ", count_of(length(parts$values), "prize"), ", ",
    describe_row(parts["cost"], 1)
  )
  new_box("discrete", label, parts)
}

#' @rdname box_kinds
#' @export
box_stages <- function(mean, sd, cost) {
  parts <- c(mean = check_size(mean, "mean"), check_walk(sd, cost))
  label <- paste0(
    count_of(length(parts$sd), "stage"), " from a mean of ",
    format_number(parts$mean), ", costing ", format_number(sum(parts$cost))
  )
  new_box("walk", label, parts)
}

#' @rdname box_kinds
#' @export
box_chain <- function(transition, cost, reward, start = 1) {
  parts <- check_chain(transition, cost, reward)
  states <- length(parts$reward)
  if (is.character(start) && !is.null(rownames(transition))) {
    start <- check_choice(start, rownames(transition), "start")
    start <- match(start, rownames(transition))
  }
  parts$start <- check_count(start, "start", 1, states)
  new_box("chain", paste("a chain of", count_of(states, "state")), parts)
}

#' @export
print.gi_box <- function(x, ...) {
  cat("<box: ", x$label, ">\n", sep = "")
  invisible(x)
}

# What a kind of box must do ---------------------------------------------------

# A box's position is a list of `at`, its stage or state, and `mean`, its
# expected prize on the maximizing scale. Both may be vectors, one element for
# each simulated game.

# Turns the box to the maximizing scale, and adds its `first` position and these
# vectors over `at`:
#   cost    of the next trial; NA once it is finished
#   to_end  the expected cost of finishing
#   sd      of the prize
#   index   less `mean` for a walk
box_prepare <- function(box, sign, lambda) UseMethod("box_prepare")

# The position after a trial that gave `value`, in the user's terms.
box_move <- function(box, position, value) UseMethod("box_move")

# A trial's `value`, from a uniform draw.
box_draw <- function(box, position, uniform) UseMethod("box_draw")

# The chance of each of its `values`, if it is finished from `at`. A walk's
# prize is normal, and has none.
box_chances <- function(box, at) UseMethod("box_chances")

# The law of the smallest index that it will have from here on: a list of its
# `cdf`, the places of its `jumps`, and the `span` that holds all finite values.
box_floor <- function(box, position) UseMethod("box_floor")

is_walk <- function(box) {
  inherits(box, "gi_box_walk")
}

box_index <- function(box, position) {
  box$index[position$at] + if (is_walk(box)) position$mean else 0
}

step_law <- function(values, probs) {
  rising <- order(values)
  jumps <- values[rising]
  # Mass that is missing lies at -Inf.
  below <- pmax(1 - c(rev(cumsum(rev(probs[rising]))), 0), 0)
  below[below < 1e-12] <- 0
  list(
    cdf = function(x) below[findInterval(x, jumps) + 1L],
    jumps = jumps, span = jumps[c(1, length(jumps))]
  )
}

pick_by_chance <- function(probs, uniform) {
  findInterval(uniform * sum(probs), cumsum(probs)) + 1L
}

# Walks ------------------------------------------------------------------------

#' @export
box_prepare.gi_box_walk <- function(box, sign, lambda) {
  from_end <- function(x) c(rev(cumsum(rev(x))), 0)
  structure(class = class(box), list(
    sign = sign, first = list(at = 1, mean = sign * box$mean),
    step = box$sd, price = lambda * box$cost,
    cost = c(box$cost, NA), to_end = from_end(box$cost),
    sd = sqrt(from_end(box$sd^2)),
    index = c(solve_walk(box$sd, lambda * box$cost)$bonus, 0)
  ))
}

#' @export
box_move.gi_box_walk <- function(box, position, value) {
  list(at = position$at + 1, mean = box$sign * value)
}

#' @export
box_draw.gi_box_walk <- function(box, position, uniform) {
  box$sign * position$mean + box$step[position$at] * stats::qnorm(uniform)
}

#' @export
box_floor.gi_box_walk <- function(box, position) {
  mean <- position$mean
  stages <- seq.int(position$at, length(box$step))
  reach <- 8.5 * box$sd[position$at]
  list(
    cdf = function(x) {
      1 - solve_walk(box$step[stages], box$price[stages], mean - x)$cdf
    },
    jumps = box_index(box, position),
    span = c(
      mean - reach - sum(box$price[stages]),
      min(mean + reach, box_index(box, position))
    )
  )
}

# Discrete prizes --------------------------------------------------------------

#' @export
box_prepare.gi_box_discrete <- function(box, sign, lambda) {
  values <- sign * box$values
  mean <- sum(box$probs * values)
  structure(class = class(box), list(
    sign = sign, first = list(at = 1, mean = mean),
    values = values, probs = box$probs,
    cost = c(box$cost, NA), to_end = c(box$cost, 0),
    sd = c(sqrt(sum(box$probs * (values - mean)^2)), 0),
    index = c(discrete_index(values, box$probs, lambda * box$cost), NA)
  ))
}

#' @export
box_move.gi_box_discrete <- box_move.gi_box_walk

#' @export
box_draw.gi_box_discrete <- function(box, position, uniform) {
  box$sign * box$values[pick_by_chance(box$probs, uniform)]
}

#' @export
box_chances.gi_box_discrete <- function(box, at) {
  box$probs
}

#' @export
box_floor.gi_box_discrete <- function(box, position) {
  step_law(pmin(box$values, box$index[1]), box$probs)
}

# Chains -----------------------------------------------------------------------

#' @export
box_prepare.gi_box_chain <- function(box, sign, lambda) {
  chain <- box[c("transition", "cost", "reward")]
  chain$reward <- sign * chain$reward
  index <- solve_chain(chain, lambda)$index
  terminal <- !is.na(chain$reward)
  values <- chain$reward[terminal]
  ends <- chain_endings(chain, moving = !terminal & index > -Inf)
  share <- ends$chance / rowSums(ends$chance)
  mean <- drop(share %*% values)
  structure(class = class(box), list(
    first = list(at = box$start, mean = mean[box$start]),
    chain = chain, lambda = lambda, values = values, chance = ends$chance,
    cost = replace(chain$cost, terminal, NA), to_end = ends$cost, mean = mean,
    sd = sqrt(rowSums(share * outer(mean, values, "-")^2)), index = index
  ))
}

# From each state, the `chance` of ending in each terminal one, and the expected
# `cost` until the chain ends or can no longer.
chain_endings <- function(chain, moving) {
  terminal <- !is.na(chain$reward)
  ends <- cbind(diag(length(terminal))[, terminal, drop = FALSE], 0)
  if (any(moving)) {
    rows <- chain$transition
    diag(rows) <- 0
    rows <- rows[moving, , drop = FALSE]
    leaving <- diag(rowSums(rows), sum(moving)) - rows[, moving, drop = FALSE]
    ends[moving, ] <- tryCatch(
      solve(
        leaving, cbind(rows[, terminal, drop = FALSE], chain$cost[moving]),
        tol = 0
      ),
      error = function(cause) {
        abort("numerical", parent = cause, c(
          "A chain has a cycle that it all but never leaves.",
          i = "Make its chances of leaving 0, or larger than 1e-15."
        ))
      }
    )
  }
  ends <- pmax(ends, 0)
  list(chance = ends[, -ncol(ends), drop = FALSE], cost = ends[, ncol(ends)])
}

#' @export
box_move.gi_box_chain <- function(box, position, value) {
  list(at = value, mean = box$mean[value])
}

#' @export
box_draw.gi_box_chain <- function(box, position, uniform) {
  to <- position$at
  for (from in unique(position$at)) {
    here <- position$at == from
    to[here] <- pick_by_chance(box$chain$transition[from, ], uniform[here])
  }
  to
}

#' @export
box_chances.gi_box_chain <- function(box, at) {
  box$chance[at, ]
}

#' @export
box_floor.gi_box_chain <- function(box, position) {
  lowest <- solve_chain(box$chain, box$lambda, position$at)$lowest
  step_law(box$index[lowest > 0], lowest[lowest > 0])
}
