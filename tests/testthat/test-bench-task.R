test_that("the test functions have their published values", {
  at <- function(name, ...) {
    x <- rbind(c(...))
    colnames(x) <- paste0("x", seq_along(x))
    gi_test_task(name, ncol(x))$fn(as.data.frame(x))
  }
  expect_equal(at("ackley", 1, 1), 20 - 20 * exp(-0.2))
  expect_equal(at("rosenbrock", 1 / 3, 1 / 3, 1 / 3), 2e-5)
  expect_equal(at("levy", 0.75, 0.75), (2 + 10 * sin(1)^2) / 100)
  expect_equal(
    at("branin", (5 - pi) / 15, 12.275 / 15), 0.397887,
    tolerance = 1e-5
  )
  optima <- c(
    ackley = 0, levy = 0, rosenbrock = 0, branin = 0.397887,
    hartmann6 = -3.32237
  )
  for (name in names(optima)) {
    expect_within(gi_test_task(name)$optimum, optima[[name]], 1e-5)
  }
  expect_refused(gi_test_task("branin", 3), "inputs")
})

test_that("drawn functions have the prior's spread, and a true optimum", {
  grid <- data.frame(x1 = 0:500 / 500)
  draws <- vapply(1:15, function(seed) {
    task <- gi_test_task("gp_draw", 1, seed = seed)
    value <- task$fn(grid)
    expect_within(task$optimum, max(value) + 5e-4, 5e-4 + 1e-9)
    value
  }, grid$x1)
  expect_within(mean(draws^2), 1, 0.4)
  expect_within(
    mean(diff(draws, lag = 10)^2), 2 - 2 * c(plain_kernel(0, 0.02, 0.1, 1)),
    0.02
  )
})

test_that("the costs average 1, and the periodic one peaks at the optimum", {
  grid <- expand.grid(x1 = (1:100 - 0.5) / 100, x2 = (1:100 - 0.5) / 100)
  for (shape in c("uniform", "linear", "periodic")) {
    expect_equal(mean(gi_test_cost(shape, c(0.2, 0.7))(grid)), 1)
  }
  task <- gi_test_task("branin", cost = "periodic")
  expect_gte(
    task$cost(as.data.frame(rbind(task$solution))), max(task$cost(grid))
  )
})

test_that("a comparison averages the studies that it stands for", {
  task <- gi_test_task("levy", 1, cost = "linear")
  table <- gi_compare(
    list(fixed = task, made = function(seed) task),
    list(
      short = list(max_steps = 1), random = list(acquisition = acq_random())
    ),
    lambda = 0.01, max_steps = 3, seeds = 4:6
  )
  expect_identical(nrow(table), 20L)
  total <- vapply(4:6, function(seed) {
    status <- gi_status(
      gi_optimize(
        task$fn, task$space, "minimize",
        cost = task$cost, lambda = 0.01, max_steps = 1, seed = seed
      )
    )
    status$best - task$optimum + 0.01 * status$spent
  }, 0)
  found <- table[table$method == "short" & table$metric == "total_regret", ]
  expect_equal(found$mean, rep(mean(total), 2))
  expect_equal(found$se, rep(sd(total) / sqrt(3), 2))
  expect_identical(table$mean[table$metric == "steps"], c(1, 3, 1, 3))
  expect_refused(gi_compare(list(a = task), list(b = list(lamda = 1))), "lamda")
  expect_refused(gi_compare(task, list(b = list())), "list of tasks")
})
