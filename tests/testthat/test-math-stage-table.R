test_that("stage tables meet the oracle", {
  oracle <- read_oracle("stage_table.csv")
  cases <- split(oracle, oracle$case)
  tables <- lapply(cases, function(x) gi_stage_table(x$sd, x$cost))
  found <- unsplit(tables, oracle$case)
  expected <- oracle$index_minus_mean
  expect_within(found, expected, 1e-10, pmax(1, abs(expected)))
})

test_that("two stages agree with direct integration, at any ratio of sds", {
  for (last_sd in 10^c(-9, -4, -2, 0, 2, 5)) {
    sd <- c(1, last_sd)
    cost <- c(0.02, 0.1 * last_sd)
    root <- -gi_stage_table(sd, cost)
    worth <- function(z) {
      (exp(gi_log_ei(root[1] + z, sd[2], 0)) - cost[2]) * dnorm(z)
    }
    edges <- root[2] - root[1] + c(0, min(20 * last_sd, 1), 5, 30)
    gain <- sum(vapply(1:3, function(k) {
      integrate(worth, edges[k], edges[k + 1], rel.tol = 1e-10)$value
    }, 0))
    expect_within(gain, cost[1], 1e-9)
  }
})

test_that("stages that are free or reveal nothing fold into their neighbours", {
  expect_equal(gi_stage_table(c(3, 4), c(0.2, 0)), c(gi_index(0, 5, 0.2), Inf))
  expect_equal(gi_stage_table(c(0, 2), 0.1), gi_index(0, 2, c(0.2, 0.1)))
  expect_equal(gi_stage_table(c(2, 0), 0.5), c(gi_index(-0.5, 2, 0.5), -0.5))
  expect_equal(gi_stage_table(0, c(1, 0, 2)), c(-3, -2, -2))
  expect_identical(gi_stage_table(c(0, 1, 0), 0), c(Inf, Inf, 0))
})

test_that("wild schedules keep the mean of the law that is carried back", {
  withr::local_seed(1)
  for (decades in rep(c(2, 6, 14), 6)) {
    sd <- c(1, 10^runif(6, -decades, 0) * (runif(6) > 0.1))[sample(7)]
    cost <- 10^runif(7, -decades, 0) * (runif(7) > 0.1)
    # Before a prohibitive first stage, the bonus is minus the total cost.
    first <- gi_stage_table(c(1e-3, sd), c(100, cost))[1]
    expect_within(first, -100 - sum(cost), 1e-9)
  }
})

test_that("tables scale, and one stage is a box", {
  sd <- c(0.5, 2, 1)
  cost <- c(1e-3, 0.2, 1e-40)
  table <- gi_stage_table(sd, cost)
  for (scale in c(1e-120, 1e120)) {
    expect_equal(gi_stage_table(scale * sd, scale * cost) / scale, table)
  }
  expect_within(table[3], gi_index(0, 1, 1e-40), 1e-12)
})

test_that("many prices are interpolated from shared tables", {
  sd <- 0.1 / (1:12)
  price <- c(0, exp(seq(-6, 6, length.out = 400)), 1)
  direct <- vapply(price, function(p) gi_stage_table(sd, p * 1e-3), sd)
  shared <- gi_stage_table(sd, 1e-3, price = price)
  expect_identical(shared[, 1], rep(Inf, 12))
  expect_within(shared[, -1], direct[, -1], 1e-8)
  few <- gi_stage_table(sd, 1e-3, price = c(a = 1, b = 0))
  expect_identical(few, cbind(a = direct[, 402], b = Inf))
})

test_that("bad schedules are refused", {
  expect_refused(gi_stage_table(c(1, -1), 1), "sd\\[2\\]")
  expect_refused(gi_stage_table(1, NA), "cost")
  expect_refused(gi_stage_table(double(), 1), "at least one")
  expect_refused(gi_stage_table(1:3, 1:2), "needs 3")
  expect_refused(gi_stage_table(1, 1, price = -1), "price")
  expect_refused(gi_stage_table(rep(1, 1e5 + 1), 1), "100,000", "limit")
})
