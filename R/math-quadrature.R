# The expected maximum of independent laws, by adaptive quadrature.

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
