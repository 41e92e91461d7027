# The stage tables of an independent race, which give the bonus in an index.

# Interpolation pays for more prices than this, and for learned prices unless
# there are more families (prior sds) than that.
few_prices <- 16
few_families <- 64

# Whose tables are interpolated between prices.
plan_tables <- function(state, belief) {
  belief$tables <- cached(state$cache, "tables", NULL, new_env())
  family <- match(belief$prior_items, unique(belief$prior_items))
  belief$interpolated <- if (belief$learned) {
    rep(max(family) <= few_families, length(family))
  } else {
    first <- !duplicated(complex(real = family, imaginary = belief$price))
    tabulate(family[first])[family] > few_prices
  }
}

# The walk of an arm's estimate as its count goes from `start` to `end`, in
# units of `scale` below, with a cost of 1 for each item.
arm_walk <- function(prior_items, start, end, batch) {
  count <- seq.int(start, end - 1, by = batch)
  size <- pmin(batch, end - count)
  weight <- prior_items + count
  list(sd = sqrt(size / (weight * (weight + size))), cost = size)
}

# What an arm's index adds to its mean. A step changes one arm, which mostly
# moves one row down the table that it used last, so that table is kept at hand.
arm_bonus <- function(belief, arms) {
  batch <- belief$problem$batch
  claimed <- belief$claimed[arms]
  if (length(arms) != 1 || belief$learned) {
    return(look_up_bonus(belief, arms, claimed))
  }
  start <- claimed %% batch
  end <- belief$end[arms]
  kept <- belief$bonuses[[arms]]
  if (is.null(kept) || kept$start != start || kept$end != end) {
    counts <- seq.int(start, end - 1, by = batch)
    bonus <- look_up_bonus(belief, arms, counts)
    kept <- list(start = start, end = end, bonus = bonus)
    poke(belief, "bonuses", arms, list(kept))
  }
  kept$bonus[claimed %/% batch + 1]
}

# For a count of each arm, or for counts of one arm that are whole batches
# apart. The tail of a table is the table of the tail, so arms share a walk if
# their priors are equally sure and their counts differ by whole batches. The
# noise only rescales it.
look_up_bonus <- function(belief, arms, count) {
  problem <- belief$problem
  prior_items <- belief$prior_items[arms]
  finite <- problem$target == "finite"
  scale <- problem$noise * (1 + finite * prior_items / belief$items)
  price <- pmin.int(belief$lambda * belief$price[arms] / scale, 1e150)
  stage <- count %/% problem$batch + 1
  start <- count[seq_along(arms)] %% problem$batch
  end <- belief$end[arms]
  shared <- belief$interpolated[arms] & price > 0 & end == belief$items
  own_price <- replace(price, shared, -1)
  key <- sprintf("%a %a %a %a", prior_items, start, end, own_price)
  price <- bonus <- rep_len(price, length(count))
  rows <- seq_along(count)
  for (rows in if (length(arms) == 1) list(rows) else split(rows, key)) {
    k <- rows[1]
    table <- belief$tables[[key[k]]]
    if (is.null(table)) {
      walk <- arm_walk(prior_items[k], start[k], end[k], problem$batch)
      table <- belief$tables[[key[k]]] <- if (shared[k]) {
        new_price_lattice(walk)
      } else {
        solve_walk(walk$sd, walk$cost * price[k])$bonus
      }
    }
    bonus[rows] <- if (shared[k]) {
      lattice_bonus(table, stage[rows], price[rows])
    } else {
      table[stage[rows]]
    }
  }
  scale * bonus
}
