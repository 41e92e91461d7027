# Scores of 0 and 1 with exactly these row means.
field_with_means <- function(means, items = 400) {
  noisy <- gi_simulate_scores(length(means), items, binary = FALSE, seed = 1)
  1 * unname(t(apply(-noisy, 1, rank, ties.method = "first")) <= means * items)
}

field <- field_with_means(c(0.85, 0.78, 0.74, 0.55, 0.5, 0.4, 0.3, 0.2))

run_field <- function(..., scores = field) {
  gi_run(gi_race(nrow(scores), ncol(scores), ..., seed = 1), scores)
}

test_that("a clear winner is named unfinished, unless its score is wanted", {
  clear <- field[-(2:3), ]
  race <- run_field(lambda = 2e-5, scores = clear)
  expect_identical(gi_status(race)$reason, "converged")
  expect_identical(gi_best(race)$arm, 1L)
  expect_lt(max(gi_leaderboard(race)$.n), 200)
  expect_output(print(race), "exact = TRUE")
  for (terms in list(list(lambda = 2e-5), list(budget = 600))) {
    race <- do.call(run_field, c(terms, list(exact = TRUE, scores = clear)))
    expect_equal(as.list(gi_best(race)), list(arm = 1L, .value = 0.85, .se = 0))
  }
  expect_identical(gi_status(race)$spent, 600)
})

test_that("the nearest rival is the one that a sort of the indices finds", {
  withr::local_seed(1)
  # Few distinct values, so that ties are common.
  draw <- function(...) sample(c(...), 6, replace = TRUE)
  for (round in 1:200) {
    arms <- list(
      value = draw(0.25, 0.5, 0.75), reach = draw(0, 0, 0.375),
      open = draw(TRUE, TRUE, FALSE), claimed = draw(0, 8), price = draw(1, 4),
      tie_place = sample(6), entry_fee = 0.125, likeness = draw(0, 0.5)
    )
    pair <- sample(6, 2)
    rivals <- replace(draw(TRUE, FALSE), pair[1], TRUE)
    holder <- list(
      arm = pair[2], bar = 0.5, down = sample(c(0, 0.5), 1),
      fade = sample(c(0, 2), 1), anchor = sample(0:6, 1), anchor_reach = 0.25
    )
    up <- replace(arms$reach, holder$anchor, 0.25) * arms$open
    index <- with(c(arms, holder), {
      both <- sqrt(up^2 + pmax(down - fade * likeness, 0)^2)
      tried <- ifelse(both == 0, pmin(value, bar), value + both)
      ifelse(open & up == 0 & claimed == 0, value - entry_fee * price, tried)
    })
    first <- order(!rivals | 1:6 == holder$arm, -index, arms$tie_place)[1]
    expect_identical(
      with(arms, .Call(
        ffi_nearest_rival, value, reach, likeness, open, claimed, price,
        tie_place, entry_fee, rivals, holder
      )),
      list(arm = first, index = index[first], reach = up[first])
    )
    ranked <- order(-index, arms$tie_place)
    expect_identical(top_arm(arms, index), ranked[1])
    expect_identical(
      top_arm(arms, index, among = arms$open), ranked[arms$open[ranked]][1]
    )
  }
})

test_that("arms take the items in one order", {
  items <- with(gi_trials(run_field(budget = 400)), split(item, arm))
  longest <- items[[which.max(lengths(items))]]
  expect_identical(items, lapply(items, function(x) longest[seq_along(x)]))
  expect_true(is.unsorted(longest))
})

test_that("many arms open on short looks at different items, and then meet", {
  race <- gi_race(64, 30, lambda = 1e-4, seed = 1)
  rows <- gi_suggest(race, 64)
  expect_identical(tabulate(rows$arm), rep(4L, 64))
  expect_length(unique(rows$item), 12)
  orders <- race_belief(state_of(race))$orders
  expect_length(unique(lapply(orders, \(x) c(sort(x[1:12]), x[-(1:12)]))), 1)
  expect_identical(nrow(gi_suggest(gi_race(64, 30, lambda = 1e-7))), 8L)
})

test_that("a lead on few scores is checked, though its rival is known", {
  race <- gi_race(2, 400, lambda = 1e-5, seed = 1)
  known <- rbind(rep(c(1, 1, 1, 0), 100), c(rep(1, 8), rep(NA, 392)))
  gi_import(race, known)
  expect_identical(gi_best(race)$arm, 2L)
  expect_false(gi_should_stop(race))
  expect_identical(gi_suggest(race)$arm, rep(2L, 8))
})

test_that("the default has less cost-adjusted regret than the published rule", {
  loss <- function(seed, preset) {
    scores <- gi_simulate_scores(15, 400, seed = seed)
    race <- gi_race(15, 400, lambda = 1e-4, preset = preset, seed = seed)
    means <- rowMeans(scores)
    max(means) - means[gi_best(gi_run(race, scores))$arm] +
      1e-4 * gi_status(race)$spent
  }
  total <- function(preset) sum(vapply(1:6, loss, 0, preset))
  expect_lt(total("default"), 0.8 * total("paper"))
})

test_that("the top arms are found by scoring those at the boundary", {
  race <- run_field(lambda = 1e-5, top = 2)
  expect_setequal(gi_best(race, 2)$arm, 1:2)
  scored <- rowSums(vapply(1:10, function(seed) {
    race <- gi_race(8, 400, lambda = 1e-5, top = 2, seed = seed)
    tabulate(gi_trials(gi_run(race, field))$arm, 8)
  }, integer(8)))
  expect_setequal(order(-scored)[1:2], 2:3)
  expect_output(print(race), "The top arms: 1, 2")
  race <- run_field(lambda = 1e-5, top = 3, exact = TRUE)
  expect_equal(gi_best(race, 3)$.value, c(0.85, 0.78, 0.74))
  everyone <- run_field(lambda = 1, top = 8)
  expect_setequal(gi_best(everyone, 8)$arm, 1:8)
})

test_that("the cheapest arm within the margin is found, in either direction", {
  price <- c(3, 2, 1, 0.6, 0.5, 1, 0.2, 0.1)
  means <- rowMeans(field)
  for (within in c(0.02, 0.2, 0.5)) {
    near <- which(means >= max(means) - within)
    race <- run_field(lambda = 3e-6, cost = price, within = within)
    expect_identical(gi_best(race)$arm, near[which.min(price[near])])
    expect_identical(gi_status(race)$best, gi_best(race)$.value)
    expect_identical(gi_leaderboard(race)$arm[1], gi_best(race)$arm)
  }
  errors <- run_field(
    "minimize",
    lambda = 3e-4, cost = price, within = 50, range = c(0, 100),
    scores = 100 * (1 - field)
  )
  expect_identical(gi_best(errors)$arm, gi_best(race)$arm)
  expect_output(print(race), "It costs 0.5 an item. The leader, 1, costs 3")
})

test_that("every goal ends, whatever the size and the terms", {
  cases <- expand.grid(
    arms = c(1, 3), items = c(1, 12), goal = 1:4, terms = 1:4
  )
  for (k in seq_len(nrow(cases))) {
    arms <- cases$arms[k]
    scores <- field[seq_len(arms), seq_len(cases$items[k]), drop = FALSE]
    goal <- list(
      list(), list(top = min(arms, 2)), list(within = 0.1), list(exact = TRUE)
    )[[cases$goal[k]]]
    terms <- list(
      list(lambda = 1e6), list(lambda = 1e-3, cost = 0), list(budget = 99),
      list(lambda = 1e-3, budget = 10, cost = seq_len(arms))
    )[[cases$terms[k]]]
    race <- do.call(run_field, c(goal, terms, list(scores = scores)))
    expect_true(
      gi_status(race)$stop && all(is.finite(unlist(gi_best(race)[1, ])))
    )
    expect_equal(sum(gi_leaderboard(race)$.p_best), 1)
    if (cases$terms[k] == 3) {
      expect_identical(gi_status(race)$done, length(scores))
    }
  }
})

test_that("a failing arm is retired, and a failed item is not a zero", {
  race <- gi_race(3, 40, lambda = 1e-4, exact = TRUE, seed = 1)
  suppressMessages(gi_run(race, function(rows) {
    score <- c(NA, 0.9, 0.3)[rows$arm] + 0.05 * sin(rows$item)
    replace(score, rows$item == 7, NA)
  }))
  board <- gi_leaderboard(race)
  expect_identical(board$arm, c(2L, 3L, 1L))
  expect_identical(board$.state[-2], c("finished", "retired"))
  expect_within(board$.value[1], 0.9, 0.005)
  expect_identical(board$.n[1], 39L)
})

test_that("a custom rule chooses the arm, and the contest still stops it", {
  last <- acq_custom(function(points, status) points$arm)
  race <- run_field(lambda = 1e-4, acquisition = last)
  expect_identical(unique(gi_trials(race)$arm), 8:1)
  expect_identical(gi_status(race)$reason, "converged")
})

test_that("goals that make no sense are refused", {
  expect_refused(gi_race(3, 9, budget = 9, top = 4), "top")
  expect_refused(gi_race(3, 9, budget = 9, within = -1), "within")
  expect_refused(gi_race(3, 9, budget = 9, top = 2, within = 0), "different")
  expect_refused(paper_race(3, 9, budget = 9, top = 2), "preset")
  expect_refused(paper_race(3, 9, budget = 9, exact = FALSE), "exact")
})
