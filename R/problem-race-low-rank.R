# UCB-E with low-rank factorization, at the published settings.

low_rank_rounds <- 10L
low_rank_ridge <- 0.1
low_rank_dropout <- 0.05

# How many more items each arm needs before the first fit.
warmup_left <- function(rule, belief) {
  wanted <- max(ceiling(rule$warmup * belief$items), 1)
  (pmin(wanted, belief$end) - belief$claimed) * belief$alive
}

#' @export
race_scores.gi_acq_ucb_e_lrf <- function(rule, state, belief, key) {
  left <- warmup_left(rule, belief)
  if (any(left > 0)) {
    return(replace(left, left <= 0, NA))
  }
  fit <- cached(
    belief, "fit", state$revision, fit_low_rank(rule, state, belief)
  )
  # Pending items count as resolved, so that batches asked for together spread.
  unknown <- pmax(belief$items - belief$count, 1)
  fit$mean + rule$eta * fit$doubt * (belief$items - belief$claimed) / unknown
}

#' @export
race_items.gi_acq_ucb_e_lrf <- function(rule, belief, arm, queue) {
  left <- warmup_left(rule, belief)[arm]
  if (left > 0) {
    return(queue[seq_len(left)])
  }
  queue[order(-belief$fit$value$sd[arm, queue])]
}

# On a range of 0 to 1: each cell's `sd`, and each arm's `mean` and mean sd.
fit_low_rank <- function(rule, state, belief) {
  problem <- belief$problem
  trial <- trials_in(state, "done")
  ids <- trial_ids(state, trial)
  known <- list(
    row = as.integer(ids$arm), column = as.integer(ids$item),
    value = (problem$sign * state$ledger$value[trial] -
      min(problem$sign * problem$range)) / diff(problem$range),
    columns = belief$items
  )
  rank <- belief$roster$rank
  fits <- lapply(seq_len(rule$ensemble), function(member) {
    key <- c(problem$seed, 4, state$revision, member)
    kept <- random_uniform(length(trial), c(key, 1)) > low_rank_dropout
    .Call(
      ffi_rank_one, known, as.double(kept),
      random_normal(length(rank), key)[rank], low_rank_rounds, low_rank_ridge
    )
  })
  left <- do.call(cbind, lapply(fits, `[[`, "left"))
  right <- do.call(cbind, lapply(fits, `[[`, "right"))
  mean <- tcrossprod(left, right) / rule$ensemble
  spread <- tcrossprod(left^2, right^2) - rule$ensemble * mean^2
  sd <- sqrt(pmax(spread, 0) / (rule$ensemble - 1))
  cell <- cbind(known$row, known$column)
  mean[cell] <- known$value
  sd[cell] <- 0
  list(sd = sd, mean = rowMeans(mean), doubt = rowMeans(sd))
}
