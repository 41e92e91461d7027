test_that("a discrete prize's expected improvement at its index is the cost", {
  values <- c(3, -2, 7, 3, 100, 0.5)
  probs <- c(0.1, 0.3, 0.05, 0.25, 0, 0.3)
  cost <- c(1e-9, 0.2, 0.5, 2, 40)
  gain <- function(g, sign) sum(probs * pmax(sign * (values - g), 0))
  high <- gi_index_discrete(values, probs, cost)
  low <- gi_index_discrete(values, probs, cost, "minimize")
  expect_within(vapply(high, gain, 0, sign = 1), cost, 1e-13)
  expect_within(vapply(low, gain, 0, sign = -1), cost, 1e-13)
  expect_identical(gi_index_discrete(values, probs, c(0, NA)), c(7, NA))
})

test_that("chain indices meet the oracle", {
  for (chain in oracle_chains()) {
    index <- gi_chain_index(chain$transition, chain$cost, chain$reward)
    expect_equal(index, chain$index, tolerance = 1e-12)
  }
})

test_that("a loop that is almost never left keeps its digits", {
  moves <- rbind(wait = c(1 - 1e-13, 1e-13), won = NA)
  expect_equal(
    gi_chain_index(moves, c(1e-14, NA), c(NA, 1)), c(wait = 0.9, won = 1),
    tolerance = 1e-12
  )
})

test_that("beta tables meet the oracle", {
  oracle <- read_oracle("beta_table.csv")
  for (x in split(oracle, oracle$case)) {
    table <- gi_beta_table(
      x$n_items[1], x$batch[1], x$alpha[1], x$beta[1], x$cost_per_item[1]
    )
    expect_identical(table$n, x$n)
    expect_identical(table$successes, x$successes)
    expect_within(table$index, x$index, 1e-12)
  }
})

test_that("a large beta table's first index leaves its holder indifferent", {
  items <- 240
  index <- gi_beta_table(items, 2, 2, 3, 1e-4)$index[1]
  worth <- function(g) {
    later <- 0:items / items - g
    for (n in seq(items - 2, 0, by = -2)) {
      s <- 0:n
      later <- -2e-4 + Reduce(`+`, lapply(0:2, function(j) {
        ratio <- lbeta(2 + s + j, 5 + n - s - j) - lbeta(2 + s, 3 + n - s)
        choose(2, j) * exp(ratio) * pmax(later[s + j + 1], 0)
      }))
    }
    later
  }
  expect_gt(worth(index - 1e-5), 0)
  expect_lt(worth(index + 1e-5), 0)
})

test_that("free answers are worth the best that is still possible", {
  expect_equal(gi_beta_table(2, 1, 1, 1, 0)$index, c(1, 0.5, 1, 0, 0.5, 1))
})

test_that("bad lotteries, chains and tests are refused", {
  expect_refused(gi_index_discrete(1:2, c(0.5, 0.6), 1), "sum to 1, not 1.1")
  expect_refused(gi_index_discrete(1:2, 1, 1), "needs 2")
  expect_refused(gi_chain_index(matrix(1, 2, 3), 1, c(NA, 1)), "square")
  expect_refused(gi_chain_index(diag(2) / 2, 1, c(NA, 1)), "Row 1")
  expect_refused(gi_chain_index(diag(2), 1, c(NA, NA)), "no number")
  expect_refused(gi_chain_index(diag(2), NA, c(NA, 1)), "cost")
  expect_refused(gi_beta_table(10, 2, 0, 1, 0.1), "alpha")
  expect_refused(gi_beta_table(1e6, 2, 1, 1, 0.1), "2,500", "limit")
})

test_that("a chain's states are matched by name", {
  states <- c("start", "poor", "rich")
  moves <- matrix(0, 3, 3, dimnames = list(states, states))
  moves["start", ] <- c(0, 0.75, 0.25)
  reward <- c(rich = 8, start = NA, poor = 0)
  cost <- c(poor = 0, rich = 0, start = 1)
  expect_equal(
    gi_chain_index(moves[, 3:1], cost, reward),
    c(start = 8 - 1 / 0.25, poor = 0, rich = 8)
  )
  expect_refused(gi_chain_index(moves, c(a = 1, b = 0, c = 0), reward), "names")
})
