# 8 models by 12 prompts, whose effects add on the probit scale.
grid <- expand.grid(model = letters[1:8], prompt = paste0("p", 1:12))
ability <- seq(-1, 1, length.out = 8)[grid$model] +
  0.4 * sin(1:12)[grid$prompt]
grid_scores <- 1 * matrix(random_uniform(96 * 100, 1) < pnorm(ability), 96)

unseen_values <- function(arms, hidden) {
  race <- gi_race(arms, 100, budget = 1, seed = 1)
  gi_import(race, replace(grid_scores, row(grid_scores) %in% hidden, NA))
  board <- gi_leaderboard(race)
  board[match(hidden, board$arm), ]
}

test_that("unseen arms are predicted as a probit regression predicts them", {
  hidden <- seq(1, 96, by = 9)
  right <- rowSums(grid_scores)
  fit <- glm(
    cbind(right, 100 - right) ~ model + prompt, binomial("probit"),
    cbind(grid, right)[-hidden, ]
  )
  expected <- unname(predict(fit, grid[hidden, ], type = "response"))
  informed <- unseen_values(grid, hidden)
  expect_within(informed$.value, expected, 0.03)
  expect_lt(max(informed$.se / unseen_values(96, hidden)$.se), 0.6)
})

test_that("a number acts by its rank, and noise is next to ignored", {
  hidden <- c(1, 96)
  size <- data.frame(size = 10^as.integer(grid$model))
  by_size <- unseen_values(size, hidden)
  expect_within(by_size$.value, pnorm(c(-1, 1)), 0.05)
  expect_identical(unseen_values(log(size), hidden), by_size)
  shuffled <- grid[order(random_uniform(96, 2)), ]
  rownames(shuffled) <- NULL
  expect_within(
    unseen_values(shuffled, hidden)$.value, unseen_values(96, hidden)$.value,
    0.05
  )
})

test_that("a race spends less on the relatives of poor arms", {
  on_poor <- function(arms) {
    race <- gi_run(gi_race(arms, 100, lambda = 1e-5, seed = 1), grid_scores)
    sum(as.integer(grid$model)[gi_trials(race)$arm] <= 4)
  }
  expect_lt(on_poor(grid), 0.5 * on_poor(96))
})

test_that("labels come from `arm` or the row names, and their order is idle", {
  table <- cbind(arm = paste(grid$model, grid$prompt), grid)
  named <- grid_scores
  rownames(named) <- rownames(grid) <- table$arm
  play <- function(arms) {
    cells_of(gi_run(gi_race(arms, 100, budget = 150, seed = 1), named))
  }
  expect_identical(play(table[96:1, ]), play(grid))
})

test_that("an added arm learns from its relatives, after a reload too", {
  race <- gi_race(grid, 100, budget = 1, seed = 1)
  gi_import(race, grid_scores)
  gi_update(race, add = data.frame(arm = 97:99, model = c("a", "h", "new")))
  board <- gi_leaderboard(race)
  expected <- c(pnorm(c(-1, 1)), mean(grid_scores))
  expect_within(board$.value[match(97:99, board$arm)], expected, 0.05)
  expect_identical(gi_leaderboard(unserialize(serialize(race, NULL))), board)
  expect_output(print(summary(race)), "put down to \"model\" \\([6-9].%\\)")
})

test_that("odd features are harmless, and unusable ones are refused", {
  odd <- data.frame(
    same = 1, unknown = NA, own = letters[1:4], flag = c(TRUE, NA, TRUE, FALSE),
    day = as.Date("2026-01-01") + 0:3, size = c(1, NA, 1e300, -1e300)
  )
  scores <- grid_scores[c(1, 2, 3, 8), ]
  race <- gi_run(gi_race(odd, 100, lambda = 1e-4, seed = 1), scores)
  expect_identical(gi_best(race)$arm, 4L)
  refused <- function(arms, pattern, kind = "input", ...) {
    expect_refused(gi_race(arms, 5, budget = 1, ...), pattern, kind)
  }
  refused(grid[0, ], "a row for each arm")
  refused(data.frame(arm = c("a", "a")), "more than once")
  refused(data.frame(.cost = 1:2), "dot")
  refused(data.frame(x = I(list(1, 2))), "arms\\$x")
  refused(grid, "prior", prior = "general")
  refused(data.frame(x = paste(rep(1:1001, 2))), "levels", "limit")
  expect_refused(
    gi_update(race, add = data.frame(arm = 5, size = "big")), "add\\$size"
  )
})
