test_that("a failed item is retried, then left out, and is never a zero", {
  race <- paper_race(1, 40, lambda = 1e-3, retries = 2, seed = 1)
  answer <- function(rows) ifelse(rows$item == 7, NA, 1)
  expect_message(gi_run(race, answer), "3 of 42")
  expect_identical(sum(gi_trials(race)$item == 7), 3L)
  expect_identical(gi_status(race)$spent, 42)
  expect_equal(gi_best(race)$.value, textbook_arm(39, 39, 40, 8, 1)$mean)
  expect_identical(gi_leaderboard(race)$.state, "finished")
  expect_output(print(race), "Left out for failing: 1 cell")
})

test_that("an item that is left out shortens the arm's schedule", {
  race <- paper_race(1, 40, lambda = 1e-3, retries = 0, seed = 1)
  suppressMessages(gi_observe(race, gi_suggest(race), c(NA, NA, rep(1, 6))))
  expected <- textbook_arm(6, 6, 40, 8, 1e-3, end = 38)$index
  expect_equal(gi_status(race)$index, expected)
})

test_that("an arm that keeps failing is retired, and can come back", {
  race <- paper_race(c("down", "up"), 100, lambda = 1e-4, seed = 1)
  answer <- function(rows) {
    if (rows$arm[1] == "down") stop("503") else rows$item %% 2
  }
  expect_message(gi_run(race, answer), "503")
  expect_identical(gi_status(race)$failed, 32L)
  expect_identical(gi_leaderboard(race)$.state, c("finished", "retired"))
  expect_identical(gi_leaderboard(race)$.p_best, c(1, 0))
  gi_update(race, add = "down")
  gi_run(race, function(rows) rep(1, nrow(rows)))
  expect_identical(gi_best(race), new_frame(list(
    arm = "down", .value = 1, .se = 0
  )))
})

test_that("an outage stops the race, and an update forgives it", {
  race <- gi_race(30, 100, lambda = 1e-4, seed = 1)
  expect_warning(gi_run(race, function(rows) stop("offline")), "offline")
  expect_identical(gi_status(race)$reason, "failing")
  expect_true(any(gi_leaderboard(race)$.state == "retired"))
  gi_update(race)
  expect_true(all(gi_leaderboard(race)$.state == "open"))
  expect_false(gi_should_stop(race))
})

test_that("arms can be added, repriced and excluded", {
  race <- paper_race(c("a", "b"), 16, cost = c(b = 2, a = 1), lambda = 1e-3)
  gi_run(race, rbind(a = rep(1:0, 8), b = 0))
  expect_refused(gi_update(race, add = "c"), "no price")
  gi_update(race, add = data.frame(arm = "c", .cost = 3, .mean = 0.8))
  rows <- gi_suggest(race)
  expect_equal(rows$.index[1], textbook_arm(0, 0, 16, 8, 3e-3, 0.8)$index)
  gi_update(race, cost = 5)
  gi_run(race, rbind(c = rep(1, 16), a = 0, b = 0))
  expect_identical(gi_leaderboard(race)$.spent[1], 8 * 3 + 8 * 5)
  gi_update(race, exclude = "c")
  expect_identical(gi_best(race)$arm, "a")
  expect_refused(gi_update(race, exclude = "d"), "unknown arm")
})

test_that("an error is charged the learned price, not its duration", {
  race <- paper_race(1, 40, cost = cost_learned(), lambda = 1e-3)
  gi_run(race, function(rows) list(value = rep(1, 8), cost = 2), max_trials = 1)
  expect_warning(gi_run(race, function(rows) stop("timeout"), max_trials = 1))
  expect_identical(gi_status(race)$spent, 32)
})
