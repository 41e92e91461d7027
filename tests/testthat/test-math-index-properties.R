# What must hold for any input, tried on seeded random ones.

random_prizes <- function(n) {
  sd <- 10^runif(n, -3, 3)
  list(mean = rnorm(n) * sd, sd = sd, cost = sd * 10^runif(n, -30, 3))
}

expect_no_less <- function(larger, smaller, scale = 1, tolerance = 1e-12) {
  expect_gte(min((larger - smaller) / scale), -tolerance)
}

test_that("a Gaussian index is monotone, bounded and scales with its prize", {
  withr::local_seed(1)
  p <- random_prizes(20000)
  index <- gi_index(p$mean, p$sd, p$cost)
  scale <- pmax(abs(index), abs(p$mean), p$sd)
  more <- 1 + 10^runif(20000, -10, 0)
  expect_no_less(gi_index(p$mean, p$sd * more, p$cost), index, scale)
  expect_no_less(index, gi_index(p$mean, p$sd, p$cost * more), scale)
  expect_no_less(index, p$mean - p$cost, scale)
  # Scarf's bound, which holds for any prize of this mean and sd.
  expect_no_less(p$mean - p$cost + p$sd^2 / (4 * p$cost), index, scale)
  expect_within(
    gi_index(7 * p$mean + p$sd, 7 * p$sd, 7 * p$cost), 7 * index + p$sd,
    1e-12, scale
  )
})

test_that("a discrete index is monotone, bounded and scales with its prize", {
  withr::local_seed(2)
  for (round in 1:40) {
    values <- round(rnorm(sample(8, 1)), 1)
    probs <- proportions(rexp(length(values)))
    cost <- sort(10^runif(6, -4, 1))
    index <- gi_index_discrete(values, probs, cost)
    expect_no_less(index[-6], index[-1])
    expect_no_less(index, sum(values * probs) - cost)
    expect_no_less(max(values) - cost, index)
    expect_equal(
      gi_index_discrete(3 * values + 1, probs, 3 * cost), 3 * index + 1
    )
  }
})

test_that("stages are worth more than one box, and less than a free look", {
  withr::local_seed(3)
  for (round in 1:25) {
    stages <- sample(2:6, 1)
    sd <- 10^runif(stages, -1, 1)
    cost <- 10^runif(stages, -3, 0)
    table <- gi_stage_table(sd, cost)
    whole <- sqrt(sum(sd^2))
    expect_no_less(table[1], gi_index(0, whole, sum(cost)), 1, 1e-8)
    expect_no_less(gi_index(0, whole, cost[1]), table[1], 1, 1e-8)
    expect_no_less(table, gi_stage_table(sd, 1.1 * cost), 1, 1e-8)
    expect_equal(gi_stage_table(5 * sd, 5 * cost), 5 * table, tolerance = 1e-8)
  }
})

test_that("a chain's index is monotone, bounded and scales with its rewards", {
  withr::local_seed(4)
  for (round in 1:25) {
    transition <- rbind(
      proportions(matrix(rexp(28), 4), 1), cbind(matrix(0, 3, 4), diag(3))
    )
    cost <- c(10^runif(4, -2, 0), 0, 0, 0)
    reward <- c(rep(NA, 4), rnorm(3))
    index <- gi_chain_index(transition, cost, reward)
    # Playing to the end, whatever happens.
    to_the_end <- solve(
      diag(4) - transition[1:4, 1:4],
      transition[1:4, 5:7] %*% reward[5:7] - cost[1:4]
    )
    expect_no_less(index[1:4], to_the_end)
    expect_no_less(max(reward[5:7]) - cost, index)
    expect_no_less(index, gi_chain_index(transition, 1.1 * cost, reward))
    expect_equal(
      gi_chain_index(transition, 3 * cost, 3 * reward + 1), 3 * index + 1
    )
  }
})

test_that("a beta index rises with successes and falls with cost", {
  withr::local_seed(5)
  for (round in 1:10) {
    shape <- 10^runif(2, -0.5, 1)
    items <- sample(5:30, 1)
    cost <- 10^runif(1, -5, -2)
    table <- gi_beta_table(items, 4, shape[1], shape[2], cost)
    dearer <- gi_beta_table(items, 4, shape[1], shape[2], 2 * cost)
    expect_no_less(table$index, dearer$index)
    expect_no_less((table$successes + items - table$n) / items, table$index)
    expect_no_less(diff(table$index)[diff(table$n) == 0], 0)
  }
})
