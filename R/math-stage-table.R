most_stages <- 100000

#' Gittins indices of a Gaussian walk
#'
#' An option is learned about in stages. Stage `t` costs `cost[t]`, and moves
#' the option's expected value by a normal step with standard deviation `sd[t]`.
#' It can be selected only after its last stage, and abandoned at any point. Its
#' Gittins index is its current mean plus a bonus that depends on the stage
#' alone, so one table serves every mean. When minimizing, subtract the bonus.
#'
#' The bonus is negative where finishing costs more than the information is
#' worth, and `Inf` where the next look is free. It is accurate to about `1e-10`
#' of the larger of the total standard deviation and the total cost, for costs
#' down to `1e-200` of the largest `sd`. There may be up to 100,000 stages.
#'
#' @param sd Numeric vector: the standard deviation of each stage's step, which
#'   may be 0.
#' @param cost Numeric vector: the cost of each stage, in the units of `sd`,
#'   which may be 0. A single `sd` or `cost` is recycled.
#' @param ... Must be empty.
#' @param price Numeric vector, or `NULL`: multipliers of `cost`, for a table at
#'   each. Many prices are interpolated from a few shared tables (about 18 for
#'   each factor of 10 that they span, and ten more), to about `1e-8`.
#' @return A numeric vector: the index minus the mean, before each stage is paid
#'   for. With `price`, a matrix that has a column for each.
#' @seealso [gi_index()] for one stage; [box_stages()] and [gi_race()], which
#'   act on these tables.
#' @examples
#' # A pilot, then a costly trial: the chance to quit makes the option better
#' gi_stage_table(sd = c(1, 1), cost = c(0.05, 0.5))
#' gi_index(0, sd = sqrt(2), cost = 0.55)
#'
#' gi_stage_table(sd = c(1, 1), cost = c(0.05, 0.5), price = c(0.1, 1, 10))
#' @export
gi_stage_table <- function(sd, cost, ..., price = NULL) {
  check_no_dots(...)
  walk <- check_walk(sd, cost)
  if (is.null(price)) {
    return(solve_walk(walk$sd, walk$cost)$bonus)
  }
  labels <- names(price)
  price <- check_numbers(price, "price", lower = 0, upper = 1e100)
  check_limit(length(price) * length(walk$sd), 1e8, "entries in a table")
  tables <- tables_by_price(walk, price)
  colnames(tables) <- labels
  tables
}

check_amounts <- function(x, arg, lower = 0) {
  x <- check_numbers(x, arg, lower = lower)
  if (length(x) == 0) {
    abort_argument(x, arg, "at least one number")
  }
  check_elements(x, abs(x) > 1e150, arg, "at most 1e150 in size")
}

check_walk <- function(sd, cost) {
  sd <- check_amounts(sd, "sd")
  cost <- check_amounts(cost, "cost")
  stages <- if (length(sd) > 1) length(sd) else length(cost)
  check_limit(stages, most_stages, "stages")
  list(
    sd = check_length(sd, stages, "sd", "stage"),
    cost = check_length(cost, stages, "cost", "stage")
  )
}

# The steps of a walk, raised to where its table is quick.
coarse_steps <- function(sd) {
  pmax.int(sd, least_table_step * max(sd), 1e-9)
}

# A list of `bonus` and `cdf`: see src/core/stages.h.
solve_walk <- function(sd, cost, at = double()) {
  solved <- if (is.finite(sum(cost))) .Call(ffi_stage_table, sd, cost, at)
  solved %||% abort("numerical", c(
    "The indices of these stages could not be computed.",
    i = "Their standard deviations and costs span too many orders of magnitude."
  ))
}

tables_by_price <- function(walk, price) {
  levels <- unique(price)
  shared <- levels > 0
  nodes <- unique(as.vector(price_stencil(levels[shared])$node))
  if (length(nodes) >= sum(shared)) {
    shared[] <- FALSE
  }
  tables <- matrix(0, length(walk$sd), length(levels))
  for (k in which(!shared)) {
    tables[, k] <- solve_walk(walk$sd, walk$cost * levels[k])$bonus
  }
  lattice <- new_price_lattice(walk)
  for (stage in if (any(shared)) seq_along(walk$sd)) {
    tables[stage, shared] <- lattice_bonus(lattice, stage, levels[shared])
  }
  tables[, match(price, levels), drop = FALSE]
}

# A bonus is smooth in log(price), so it is interpolated between tables at
# evenly spaced nodes, solved when first needed. The nodes are fixed, so an
# answer does not depend on which other prices were asked about.
lattice_spacing <- 0.125
stencil_offsets <- -4:5
stencil_weights <- (-1)^(0:9) * choose(9, 0:9)

new_price_lattice <- function(walk) {
  new_env(walk = walk, nodes = double(), tables = double())
}

# For each positive price, a row of nodes and of their Lagrange weights.
price_stencil <- function(price) {
  place <- log(price) / lattice_spacing
  node <- floor(place) + rep(stencil_offsets, each = length(price))
  # The tiny shift gives all the weight to a node that is hit exactly.
  weight <- rep(stencil_weights, each = length(price)) / (place - node + 1e-100)
  list(node = node, weight = weight)
}

# `stage` is one number, or one for each price.
lattice_bonus <- function(lattice, stage, price) {
  stencil <- price_stencil(price)
  column <- match(stencil$node, lattice$nodes)
  if (anyNA(column)) {
    extend_lattice(lattice, unique(stencil$node[is.na(column)]))
    column <- match(stencil$node, lattice$nodes)
  }
  at_nodes <- lattice$tables[(column - 1) * length(lattice$walk$sd) + stage]
  rows <- length(price)
  size <- length(stencil_offsets)
  bonus <- .rowSums(stencil$weight * at_nodes, rows, size) /
    .rowSums(stencil$weight, rows, size)
  # A free stage is infinite at every node.
  bonus[is.na(bonus)] <- Inf
  bonus
}

extend_lattice <- function(lattice, nodes) {
  walk <- lattice$walk
  tables <- lapply(exp(nodes * lattice_spacing), function(price) {
    solve_walk(walk$sd, walk$cost * price)$bonus
  })
  suspendInterrupts({
    lattice$tables <- c(lattice$tables, unlist(tables))
    lattice$nodes <- c(lattice$nodes, nodes)
  })
}
