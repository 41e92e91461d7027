scores <- unname(gi_simulate_scores(8, 100, seed = 3))

run_rule <- function(rule, budget, ...) {
  gi_run(gi_race(8, 100, budget = budget, acquisition = rule, ...), scores)
}

test_that("UCB-E takes the largest bound, and recommends the best mean", {
  race <- run_rule(acq_ucb_e(2), 400, seed = 1)
  trials <- gi_trials(race)
  means <- function(seen) tapply(seen$.value, factor(seen$arm, 1:8), mean)
  shortfall <- vapply(9:max(trials$.suggestion), function(step) {
    seen <- trials[trials$.suggestion < step, ]
    n <- tabulate(seen$arm, 8)
    bound <- means(seen) + sqrt(2 / n)
    max(bound[n < 100]) - bound[[trials$arm[nrow(seen) + 1]]]
  }, 0)
  expect_lt(max(shortfall), 1e-12)
  expect_setequal(trials$arm[1:64], 1:8)
  expect_equal(gi_best(race)$.value, max(means(trials)))
})

test_that("uniform sampling shares the budget equally", {
  counts <- gi_leaderboard(run_rule(acq_random(), 192))$.n
  expect_identical(counts, rep(24L, 8))
})

test_that("Thompson sampling picks an arm as often as it is likely best", {
  prior <- prior_normal(c(0.6, 0.5), 0.1)
  race <- gi_race(
    2, 2000,
    budget = 2000, batch = 1, prior = prior, target = "latent",
    acquisition = acq_thompson(), seed = 1
  )
  share <- mean(gi_suggest(race, 1000)$arm == 1)
  expect_within(share, pnorm(0.1 / sqrt(0.02)), 0.045)
})

test_that("successive rejects keeps its schedule on shared items", {
  race <- run_rule(acq_successive_rejects(), 300, seed = 1)
  quota <- ceiling((300 - 8) / ((0.5 + sum(1 / 2:8)) * 8:2))
  items <- split(gi_trials(race)$item, gi_trials(race)$arm)
  expect_equal(unname(sort(lengths(items))), c(quota, quota[7]))
  longest <- items[[gi_best(race)$arm]]
  for (arm in 1:8) {
    expect_identical(items[[arm]], longest[seq_along(items[[arm]])])
  }
  for (n in quota) {
    means <- rowMeans(scores[, longest[1:n]])
    out <- means[lengths(items) == n]
    expect_equal(min(out), min(means[lengths(items) >= n]))
  }
})

test_that("what full rows cannot use goes to the earlier phases", {
  race <- run_rule(acq_successive_rejects(), 700, seed = 1)
  expect_within(gi_status(race)$spent, 696, 4)
})

test_that("successive halving halves, and waits for a phase to come in", {
  rule <- acq_successive_halving()
  counts <- gi_leaderboard(run_rule(rule, 248, seed = 1))$.n
  expect_within(sort(counts), rep(c(10, 30, 70), c(4, 2, 2)), 1)
  race <- gi_race(8, 100, budget = 248, acquisition = rule)
  expect_within(nrow(gi_suggest(race, 100)), 80, 8)
  expect_identical(gi_status(race)$reason, "waiting")
  expect_refused(gi_race(8, 100, lambda = 1, acquisition = rule), "budget")
})

test_that("the low-rank fit is alternating ridge regression", {
  withr::local_seed(1)
  kept <- matrix(rbinom(800, 1, 0.5), 8)
  left <- start <- rnorm(8)
  for (round in 1:3) {
    right <- colSums(kept * scores * left) / (colSums(kept * left^2) + 0.1)
    left <- drop((kept * scores) %*% right / (kept %*% right^2 + 0.1))
  }
  known <- list(
    row = c(row(scores)), column = c(col(scores)), value = c(scores),
    columns = 100L
  )
  fit <- .Call(ffi_rank_one, known, as.double(kept), start, 3L, 0.1)
  expect_equal(fit, list(left = left, right = right))
})

test_that("UCB-E-LRF warms up evenly, then finds the best of rank-one rows", {
  rank_one <- outer(seq(0.3, 1, length.out = 8), seq(0.2, 1, length.out = 100))
  rule <- acq_ucb_e_lrf(ensemble = 16, warmup = 0.2)
  race <- gi_race(8, 100, budget = 400, acquisition = rule, seed = 1)
  gi_run(race, rank_one)
  expect_identical(tabulate(gi_trials(race)$arm[1:160]), rep(20L, 8))
  expect_identical(gi_leaderboard(race)$arm[1], 8L)
  expect_identical(gi_leaderboard(race)$.n[1], 100L)
})

test_that("a custom rule chooses among the open arms", {
  last <- acq_custom(function(points, status) points$arm)
  expect_identical(unique(gi_trials(run_rule(last, 150))$arm), 8:7)
})

test_that("simulated scores have the stated centre and spread", {
  simulated <- gi_simulate_scores(600, 600, mean = 0.7, spread = 0.3, seed = 1)
  probit <- qnorm(rowMeans(simulated))
  expect_within(c(median(probit), sd(probit)), c(qnorm(0.7), 0.3), 0.07)
  expect_within(cor(probit, log(attr(simulated, "cost"))), 0.6, 0.1)
})
