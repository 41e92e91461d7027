test_that("a study's shortfall is that of its posterior", {
  withr::local_seed(1)
  x <- c(0.1, 0.5, 0.6)
  y <- c(0.2, 0.6, -0.1)
  study <- gi_import(known_study(lambda = 0.02), data.frame(x), y)
  law <- known_posterior(x, y)
  root <- chol(law$covariance + diag(1e-8, 41))
  draws <- law$mean + crossprod(root, matrix(rnorm(41 * 20000), 41))
  gap <- pmax(apply(draws, 2, max) - 0.6, 0)
  expect_within(gi_shortfall(study)$.expected, mean(gap), 3, sd(gap) / 20)
  for (level in c(0.5, 0.9)) {
    expect_within(mean(gap <= gi_shortfall(study, level)$.upper), level, 0.07)
  }
})

test_that("it is unknown at first, capped by a bound, and 0 at the end", {
  table <- gi_candidates(data.frame(x = 1:12))
  study <- gi_study(table, "minimize", budget = 20, bound = 0, seed = 1)
  unknown <- data.frame(.expected = NA_real_, .upper = NA_real_)
  expect_identical(gi_shortfall(study), unknown)
  wave <- function(p) 1.05 + sin(p$x)
  gi_run(study, wave, max_trials = 4)
  expect_lte(gi_shortfall(study, 0.99)$.upper, gi_best(study)$.value + 1e-9)
  gi_run(study, wave)
  expect_identical(gi_shortfall(study), data.frame(.expected = 0, .upper = 0))
  expect_refused(gi_shortfall(study, 90), "level")
})

test_that("it ignores the budget and pending work, and changes nothing", {
  study <- gi_optimize(hills, plane_space(), "maximize", budget = 8, seed = 1)
  spent <- gi_shortfall(study)
  expect_gt(spent$.expected, 0)
  gi_update(study, budget = 20)
  twin <- gi_copy(study)
  expect_identical(gi_shortfall(study), spent)
  expect_identical(gi_suggest(study, 3), gi_suggest(twin, 3))
  expect_within(gi_shortfall(study)$.expected / spent$.expected, 1, 0.2)
})

test_that("boxes fall short by the expected excess of those unopened", {
  prizes <- list(a = box_normal(0, 0.1, 0.001), b = box_normal(0, 1, 5))
  boxes <- gi_boxes(prizes, seed = 1)
  gi_observe(boxes, gi_suggest(boxes), 0.3)
  expect_true(gi_should_stop(boxes))
  excess <- dnorm(0.3) - 0.3 * pnorm(-0.3)
  expect_within(gi_shortfall(boxes)$.expected, excess, 0.07)
  expect_within(gi_shortfall(boxes)$.upper, qnorm(0.9) - 0.3, 0.25)
})

test_that("the bounds of races and curves cover the true gap", {
  withr::local_seed(1)
  covered <- vapply(1:20, function(seed) {
    scores <- matrix(rbinom(1600, 1, seq(0.5, 0.7, length.out = 8)), 8)
    rownames(scores) <- letters[1:8]
    race <- gi_race(letters[1:8], 200, budget = 300, seed = seed)
    gi_run(race, function(x) scores[cbind(match(x$arm, letters), x$item)])
    means <- rowMeans(scores)
    max(means) - means[[gi_best(race)$arm]] <= gi_shortfall(race)$.upper
  }, NA)
  expect_gte(mean(covered), 0.75)

  finals <- decaying_loss(list(rate = rate_table(40)$table$rate, .stage = 12))
  gaps <- vapply(1:8, function(seed) {
    curves <- some_curves(Inf, rate_table(40), lambda = 1e-3, seed = seed)
    c(gi_best(curves)$.value - min(finals), gi_shortfall(curves)$.upper)
  }, double(2))
  expect_gte(mean(gaps[1, ] <= gaps[2, ]), 0.75)
  expect_lt(mean(gaps[2, ]), sd(finals))
})

test_that("a verdict gives the shortfall, and the levels never tried", {
  rows <- expand.grid(ligand = letters[1:6], heat = 1:5)
  study <- gi_study(gi_candidates(rows), "maximize", budget = 9, seed = 1)
  tried <- rows[rows$ligand %in% c("a", "b", "d"), ][1:9, ]
  gi_import(study, tried, tried$heat + sin(1:9), cost = 1)
  expect_no_match(printed(study), "Left on|Never tried")
  gi_update(study, budget = 0.5)
  upper <- format(signif(gi_shortfall(study)$.upper, 2))
  expect_match(printed(study), paste0("the gap is at most ", upper, "\\."))
  expect_match(printed(study), "Never tried: ligand = .?c.*e.*f")
  gi_update(study, exclude = which(rows$ligand %in% c("c", "e", "f")))
  expect_no_match(printed(study), "Never tried")
})

test_that("a verdict says so when a gap is possible, but unlikely", {
  boxes <- list(long_shot = box_discrete(c(20, 0), c(0.03, 0.97), cost = 1))
  x <- gi_boxes(boxes, fallback = 10, seed = 1)
  expect_match(printed(x), "by 0\\.\\d+. With 90% probability there is no gap")
})
