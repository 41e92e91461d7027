confident_race <- function(scores, level, tolerance = 0, ..., seed = 1,
                           items = ncol(scores)) {
  rule <- stop_confident(level, tolerance)
  race <- gi_race(nrow(scores), items, ..., stopping = rule, seed = seed)
  suppressMessages(gi_run(race, unname(scores)))
}

# Rows of 0s and 1s with exactly these means, on items of mixed difficulty.
rows_with_means <- function(means, items) {
  noisy <- gi_simulate_scores(length(means), items, binary = FALSE, seed = 1)
  1 * unname(t(apply(-noisy, 1, rank, ties.method = "first")) <= means * items)
}

test_that("the wealth is that of bettors who each keep to a share", {
  withr::local_seed(1)
  a <- runif(40) * 0.6
  b <- runif(40)
  draws <- item_draws(race_belief(state_of(gi_race(2, 64, budget = 1))))
  loss <- 1 + b - a
  bound <- (64 * 0.95 - cumsum(c(0, loss[-40]))) / (64 - 0:39)
  wealth <- vapply(0.95 / 2^(0:4), function(share) {
    cumprod(1 + pmin(share * 64 / (64 - 0:39), 0.95) * (loss / bound - 1))
  }, loss)
  expect_equal(
    .Call(ffi_bet_against, draws, list(a), b, 0.05), max(rowMeans(wealth))
  )
})

test_that("a true claim is seldom beaten, whatever the groups and weights", {
  withr::local_seed(1)
  group <- rep(1:3, c(40, 15, 5))
  # The rival is poor on most items, and makes up for it on the heavy ones.
  rival <- ifelse(group == 1, rbinom(60, 1, 0.2), rbinom(60, 1, 0.9))
  holder <- ifelse(group == 3, 0, runif(60))
  for (weight in list(NULL, 1 / tabulate(group)[group], 0.1 + rival)) {
    sheet <- data.frame(item = 1:60, group = group)
    sheet$weight <- weight
    race <- gi_race(2, if (is.null(weight)) 60 else sheet, budget = 1)
    belief <- race_belief(state_of(race))
    lead <- weighted.mean(rival - holder, weight %||% rep(1, 60))
    wealth <- vapply(1:200, function(seed) {
      belief$problem$seed <- seed
      draws <- item_draws(belief)
      bet <- function(margin) {
        rows <- list(as.double(rival[draws$order]))
        .Call(ffi_bet_against, draws, rows, holder[draws$order], margin)
      }
      c(true = bet(lead - 1e-6), false = bet(lead + 1e-6))
    }, c(0, 0))
    expect_lte(mean(wealth[1, ] >= 2), 1 / 2)
    expect_lte(mean(wealth[1, ] >= 5), 1 / 5)
    expect_true(all(wealth[2, ] == Inf))
  }
})

test_that("the stop is right for each goal, and spares most of the cost", {
  means <- c(0.85, 0.78, 0.6, 0.55, 0.5, 0.4, 0.3, 0.2)
  scores <- rows_with_means(means, 400)
  race <- confident_race(scores, 0.95)
  expect_identical(gi_status(race)$reason, "converged")
  expect_identical(gi_best(race)$arm, 1L)
  expect_lt(gi_status(race)$spent, 0.4 * length(scores))
  expect_gte(summary(race)$claim$confidence, 0.95)
  expect_output(print(race), "it reached 95% confidence")
  expect_gt(nrow(gi_suggest(race)), 0)
  loose <- confident_race(scores, 0.95, 0.2)
  expect_lt(gi_status(loose)$spent, gi_status(race)$spent)
  expect_setequal(gi_best(confident_race(scores, 0.95, top = 2), 2)$arm, 1:2)
  cheap <- confident_race(
    100 * (1 - scores), 0.95, 1, "minimize",
    within = 15, cost = c(3, 2, 1, 1, 1, 1, 1, 4), range = c(0, 100)
  )
  expect_identical(gi_best(cheap)$arm, 2L)
  expect_identical(gi_status(cheap)$reason, "converged")
  whole <- confident_race(scores[c(1, 8), ], 0.95, exact = TRUE)
  expect_identical(gi_leaderboard(whole)$.n[1], 400L)
})

test_that("a prior that is sure and wrong cannot mislead it", {
  scores <- rows_with_means(c(0.5, 0.7, 0.4), 200)
  prior <- prior_normal(c(0.9, 0.1, 0.5), 0.01)
  misled <- gi_race(3, 200, lambda = 1e-5, prior = prior, seed = 1)
  expect_identical(gi_best(gi_run(misled, scores))$arm, 1L)
  expect_identical(gi_best(confident_race(scores, 0.95, prior = prior))$arm, 2L)
})

test_that("a budget that ends first gives the confidence reached", {
  scores <- rows_with_means(c(0.8, 0.6, 0.4), 300)
  race <- confident_race(scores, 1 - 1e-9, budget = 450)
  expect_identical(gi_status(race)$reason, "budget")
  reached <- summary(race)$claim$confidence
  expect_true(reached > 0.5 && reached < 1 - 1e-9)
  expect_output(print(race), paste0("Confidence: ", floor(1000 * reached) / 10))
  expect_output(print(race), "chance at 99%\\s+or\\s+more")
  gi_run(gi_update(race, budget = NULL), scores)
  expect_identical(gi_status(race)$reason, "converged")
})

test_that("a race that is cut short says what its scores do show", {
  scores <- rows_with_means(c(0.85, 0.8, 0.6, 0.55, 0.5, 0.4, 0.3, 0.2), 100)
  words <- function(race) paste(trimws(format(race)), collapse = " ")
  expect_match(
    words(confident_race(scores, 0.9, budget = 5)),
    "Confidence: none yet .* rule out 7 of 7 rivals[.]"
  )
  for (top in 1:2) {
    race <- confident_race(scores, 0.9, budget = 130 * top + 50, top = top)
    text <- words(race)
    expect_match(text, paste("yet to rule out . of", 8 - top, "rivals"))
    shown <- as.double(sub(".*but show with 90%[a-z ]+(0.\\d+).*", "\\1", text))
    # A race that had asked for that tolerance would have stopped by now.
    stops_at <- function(tolerance) {
      rule <- stop_confident(0.9, tolerance)
      twin <- gi_race(8, 100, top = top, stopping = rule, seed = 1)
      gi_should_stop(gi_import(twin, gi_trials(race)))
    }
    expect_true(stops_at(shown))
    expect_false(stops_at(shown - 0.011))
  }
})

test_that("the confidence is the same from the cache as afresh", {
  scores <- rows_with_means(c(0.8, 0.72, 0.7, 0.4), 120)
  rule <- stop_any(stop_never(), stop_confident(0.9, 0.02))
  race <- gi_race(4, 120, stopping = rule, seed = 2)
  repeat {
    reached <- confidence_reached(race_belief(state_of(race)), 0.02)
    expect_identical(gi_should_stop(race), reached >= 0.9)
    if (reached >= 0.9) break
    observe_from(race, gi_suggest(race, 2), scores)
  }
})

test_that("it serves other methods, the latent target, ties and a lone arm", {
  scores <- rows_with_means(c(0.9, 0.4, 0.3), 200)
  for (terms in list(
    list(acquisition = acq_random()), list(preset = "paper"),
    list(target = "latent"), list(lambda = 1)
  )) {
    race <- do.call(confident_race, c(list(scores, 0.9, budget = 600), terms))
    expect_identical(gi_status(race)$reason, "converged")
    expect_identical(gi_best(race)$arm, 1L)
    expect_lt(gi_status(race)$spent, 450)
  }
  tied <- scores[c(1, 1), 1:24]
  status <- gi_status(confident_race(tied, 0.99))
  expect_identical(list(status$reason, status$spent), list("converged", 48))
  latent <- confident_race(tied, 0.99, target = "latent")
  expect_identical(gi_status(latent)$reason, "exhausted")
  lone <- confident_race(scores[1, , drop = FALSE], 0.99)
  expect_identical(gi_status(lone)$spent, 8)
})

test_that("failures that could hide the truth deny the claim", {
  scores <- rows_with_means(c(0.7, 0.6, 0.2), 100)
  scores[2, scores[2, ] == 0][1:30] <- NA
  race <- confident_race(scores, 0.9)
  expect_identical(gi_status(race)$reason, "exhausted")
  expect_lt(suppressWarnings(summary(race))$claim$confidence, 0.9)
  expect_identical(nrow(gi_what_if(race, 1e-4)), 1L)
  gi_update(race, exclude = 1:3)
  expect_identical(gi_leaderboard(race)$.p_best, double(3))
  for (failed in c("worst", "ignore")) {
    race <- confident_race(scores, 0.9, failed = failed)
    expect_identical(gi_status(race)$reason, "converged")
    expect_identical(gi_best(race)$arm, if (failed == "worst") 1L else 2L)
  }
})

test_that("a confident race with groups goes on from a store", {
  skip_if_not_installed("RSQLite")
  scores <- rows_with_means(c(0.9, 0.4), 60)
  sheet <- data.frame(item = 1:60, group = c("a", "b", "b"), weight = 3:1)
  file <- withr::local_tempfile(fileext = ".sqlite")
  race <- gi_race(
    2, sheet,
    stopping = stop_confident(0.9), failed = "worst", seed = 1, store = file
  )
  copy <- gi_copy(gi_run(race, scores, max_trials = 2))
  opened <- gi_run(gi_open(file), scores)
  expect_identical(cells_of(opened), cells_of(gi_run(copy, scores)))
  expect_identical(summary(opened)$claim, summary(copy)$claim)
})

test_that("a confidence that makes no sense is refused", {
  expect_refused(stop_confident(95), "level")
  expect_refused(stop_confident(tolerance = -1), "tolerance.*0 to 1e.100")
  space <- gi_space(x = gi_real(0, 1))
  expect_refused(
    gi_study(space, "maximize", budget = 9, stopping = stop_confident()),
    "no meaning"
  )
})
