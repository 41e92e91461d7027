# Successive rejects and successive halving. In each phase every survivor is
# scored up to a quota, on items in one shared order, and then the worst go.

# Each phase's `size`, in arms, and `quota`: the scores that each has by its
# end.
elimination_phases <- function(rule, arms, items, scores) {
  if (inherits(rule, "gi_acq_successive_rejects")) {
    size <- seq.int(arms, min(arms, 2))
    shape <- 1 / size
  } else {
    size <- ceiling(arms / 2^(seq_len(max(ceiling(log2(arms)), 1)) - 1))
    shape <- cumsum(1 / size)
  }
  leaving <- size - c(size[-1], 0)
  # Rounding up takes less than a score for each arm. What full rows cannot use
  # goes to the earlier phases.
  spare <- max(scores - arms, 0)
  quota <- rep(items, length(size))
  full <- logical(length(size))
  repeat {
    quota[!full] <- shape[!full] * (spare - items * sum(leaving[full])) /
      sum((leaving * shape)[!full])
    if (all(quota <= items)) {
      return(list(size = size, quota = pmax(ceiling(quota), 1)))
    }
    full <- full | quota > items
    quota[full] <- items
  }
}

# The `survivors`, the arms `dropped`, and this phase's `quota`.
plan_elimination <- function(rule, state, belief) {
  arms <- length(belief$price)
  price <- sum(belief$price) / arms
  scores <- if (belief$priced) state$terms$budget / price else 0
  scores <- min(scores, arms * (belief$items + 1))
  phases <- cached(
    belief, "phases", scores,
    elimination_phases(rule, arms, belief$items, scores)
  )
  dropped <- state$memo$dropped
  standing <- replace(belief$alive, dropped, FALSE)
  survivors <- belief$ties[standing[belief$ties]]
  repeat {
    phase <- sum(phases$size >= length(survivors))
    quota <- phases$quota[phase]
    count <- belief$count[survivors]
    if (phase == length(phases$size) ||
      any(count < quota & count < belief$end[survivors])) {
      return(list(survivors = survivors, dropped = dropped, quota = quota))
    }
    best_first <- order(-belief$total[survivors] / count)
    out <- best_first[-seq_len(phases$size[phase + 1])]
    dropped <- c(dropped, survivors[out])
    survivors <- survivors[-out]
  }
}

#' @export
race_scores.gi_acq_elimination <- function(rule, state, belief, key) {
  score <- -belief$claimed
  score[belief$claimed >= belief$plan$quota] <- NA
  replace(score, belief$plan$dropped, NA)
}

#' @export
race_items.gi_acq_elimination <- function(rule, belief, arm, queue) {
  first_of(queue, belief$plan$quota - belief$claimed[arm])
}
