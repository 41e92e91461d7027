# The best of many options whose scores change one at a time. Each block of
# scores keeps its maximum, so a change or a query takes about sqrt(n) steps.
# `tie_order` lists the options, and the earlier wins a tie.
new_ranking <- function(tie_order) {
  size <- as.integer(ceiling(sqrt(length(tie_order))))
  within <- seq_len(size)
  place <- order(tie_order)
  block_of <- (place - 1L) %/% size
  score <- rep(-Inf, size * size)
  top <- rep(-Inf, size)
  list(
    set = function(options, value) {
      if (any(score[place[options]] != value)) {
        score[place[options]] <<- value
        blocks <- block_of[options]
        for (block in if (length(blocks) > 1) unique(blocks) else blocks) {
          top[block + 1L] <<- max(score[block * size + within])
        }
      }
    },
    top = function() max(top),
    # NA when every score is -Inf.
    first = function() {
      block <- which.max(top)
      if (top[block] == -Inf) {
        return(NA_integer_)
      }
      start <- (block - 1L) * size
      tie_order[start + which.max(score[start + within])]
    }
  )
}
