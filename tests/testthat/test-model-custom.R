bowl_fit <- function(data, value) lm(value ~ x + I(x^2), data)

bowl_predict <- function(model, newdata) {
  found <- predict(model, newdata, se.fit = TRUE)
  data.frame(mean = unname(found$fit), sd = unname(found$se.fit))
}

bowl <- surrogate_custom(bowl_fit, bowl_predict)
bowl_grid <- data.frame(x = seq(-2, 3, by = 0.125))
bowl_seen <- bowl_grid[c(1, 9, 17, 33, 41), , drop = FALSE]
bowl_value <- function(p) 100 * cosh(p$x - 1)

bowl_study <- function(..., surrogate = bowl, space = gi_candidates(bowl_grid),
                       lambda = 0.5) {
  study <- gi_study(
    space, "minimize", ...,
    lambda = lambda, surrogate = surrogate, initial = 5, seed = 1
  )
  gi_import(study, bowl_seen, bowl_value(bowl_seen), cost = 1)
}

# The user's own law at the open points.
bowl_law <- function() {
  open <- bowl_grid[!bowl_grid$x %in% bowl_seen$x, , drop = FALSE]
  cbind(open, bowl_predict(bowl_fit(bowl_seen, bowl_value(bowl_seen)), open))
}

test_that("the index, the pick and the stop follow from the user's law", {
  law <- bowl_law()
  cost <- function(p) 1 + p$x^2
  index <- -mapply(plain_index, -law$mean, law$sd, 0.5 * cost(law))
  study <- bowl_study(cost = cost)
  expect_equal(
    as.list(predict(study, law["x"])),
    list(.mean = law$mean, .sd = law$sd, .cost = cost(law), .index = index)
  )
  best <- min(bowl_value(bowl_seen))
  expect_equal(gi_status(study)$margin, best - min(index))
  expect_identical(gi_suggest(study)$x, law$x[which.min(index)])
  expect_equal(
    coef(gi_model(study)), coef(bowl_fit(bowl_seen, bowl_value(bowl_seen)))
  )
  expect_match(printed(summary(study)), "your own")
})

test_that("with noise, a try reveals only part of the doubt", {
  model <- bowl_fit(bowl_seen, bowl_value(bowl_seen))
  law <- bowl_predict(model, bowl_grid)
  for (noise in list(40, "fitted")) {
    variance <- if (is.numeric(noise)) noise^2 else mean(residuals(model)^2)
    study <- bowl_study(noise = noise)
    tried <- bowl_predict(model, bowl_seen)
    leader <- which.min(tried$mean)
    alike <- drop(plain_kernel(bowl_grid, bowl_seen$x[leader], 5 / 4, 1))
    lever <- law$sd * abs(law$sd - alike * tried$sd[leader])
    revealed <- pmax(lever, 1e-9) / sqrt(law$sd^2 + variance)
    expect_equal(
      predict(study)$.index, -mapply(plain_index, -law$mean, revealed, 0.5)
    )
    expect_equal(
      unlist(gi_best(study)[c(".value", ".se")]),
      unlist(tried[leader, ]),
      ignore_attr = TRUE
    )
  }
})

test_that("a continuous space is searched without gradients", {
  study <- bowl_study(space = gi_space(x = gi_real(-2, 3)))
  model <- gi_model(study)
  peak <- optimize(function(x) {
    law <- bowl_predict(model, data.frame(x = x))
    plain_index(-law$mean, law$sd, 0.5)
  }, c(0.2, 1.8), maximum = TRUE)
  expect_within(gi_suggest(study)$x, peak$maximum, 0.01)
})

test_that("fit gets the successes in the user's terms, once the design is in", {
  calls <- list()
  spy <- surrogate_custom(
    function(data, value) calls[[length(calls) + 1]] <<- cbind(data, value),
    function(model, newdata) data.frame(mean = 0 * newdata$n, sd = 1)
  )
  space <- gi_space(
    dose = gi_real(1, 99, log = TRUE), n = gi_integer(1, 9),
    salt = gi_choice(c("Na", "K"))
  )
  study <- gi_study(space, "minimize", lambda = 1, surrogate = spy, seed = 1)
  dose <- function(p) if (p$.trial == 2) NA else p$dose
  gi_status(quietly(gi_run(study, dose, max_trials = 10)))
  trials <- gi_trials(study)[-2, ]
  trials$salt <- factor(trials$salt, c("Na", "K"))
  expect_identical(vapply(calls, nrow, 0L), 8:9)
  expect_equal(
    calls[[2]], cbind(trials[c("dose", "n", "salt")], value = trials$.value),
    ignore_attr = "row.names"
  )
})

test_that("a level keeps its code, whichever rows are asked about", {
  coded <- surrogate_custom(
    function(data, value) NULL,
    function(model, newdata) data.frame(mean = as.integer(newdata$k), sd = 1)
  )
  space <- gi_space(x = gi_real(0, 1), k = gi_choice(c("c", "a", "b")))
  study <- gi_study(space, "maximize", lambda = 1, surrogate = coded, seed = 1)
  gi_run(study, function(p) p$x, max_trials = 6)
  expect_equal(predict(study, data.frame(x = 0.5, k = "b"))$.mean, 3)
})

test_that("a batch spreads out, and what is pending counts", {
  flat <- surrogate_custom(
    function(data, value) NULL,
    function(model, newdata) data.frame(mean = 0 * newdata$x + 150, sd = 80)
  )
  study <- bowl_study(surrogate = flat, space = gi_space(x = gi_real(-2, 3)))
  twin <- gi_copy(study)
  batch <- gi_suggest(study, 4)
  expect_gt(min(dist(batch$x)), 0.5)
  expect_equal(vapply(1:4, function(k) gi_suggest(twin)$x, 0), batch$x)
})

test_that("a random model is repeatable, and leaves R's generator alone", {
  bagged <- surrogate_custom(
    function(data, value) bowl_fit(data, value + rnorm(length(value), 0, 9)),
    bowl_predict
  )
  withr::local_seed(1)
  before <- .Random.seed
  study <- bowl_study(surrogate = bagged)
  twin <- gi_run(reloaded(study), bowl_value, max_trials = 3)
  predict(study)
  gi_run(study, bowl_value, max_trials = 3)
  expect_identical(history_of(study), history_of(twin))
  expect_identical(.Random.seed, before)
})

test_that("it works with failures, learned costs, a budget and every rule", {
  timed <- function(p) {
    list(value = if (p$x < -1) NA else bowl_value(p), cost = exp(p$x / 3))
  }
  rules <- list(
    list(acq_pbgi(), stop_prb(1, warmup = 0)),
    list(acq_thompson(), stop_ucb_lcb(1, warmup = 0)),
    list(acq_eipc(), stop_ei(0.01, warmup = 0))
  )
  for (rule in rules) {
    study <- bowl_study(
      lambda = NULL, budget = 14, cost = cost_learned(),
      acquisition = rule[[1]], stopping = rule[[2]]
    )
    quietly(gi_run(study, timed))
    expect_within(gi_best(study)$x, 1, 0.25)
  }
  expect_gt(gi_what_if(bowl_study(), 1e-3)$.more_trials, 1)
  expect_refused(bowl_study(stopping = stop_regret_gap()), "your own model")
})

test_that("its surface and relevance are drawn from the user's model", {
  plane <- surrogate_custom(
    function(data, value) lm(value ~ ., data), bowl_predict
  )
  space <- gi_space(a = gi_real(0, 1), b = gi_real(0, 1), c = gi_real(0, 1))
  study <- gi_optimize(
    function(p) 2 * p$a + p$c + sin(99 * p$b) / 99, space, "maximize",
    budget = 9, surrogate = plane, seed = 1
  )
  relevance <- as.data.frame(study, type = "relevance")
  expect_identical(relevance$input, c("a", "c", "b"))
  expect_within(relevance$relevance, c(0.8, 0.2, 0), 0.05)
  surface <- as.data.frame(study, type = "surface")
  expect_length(unique(surface$b), 1)
  expect_within(surface$.mean, 2 * surface$a + surface$c, 0.05)
  expect_refused(as.data.frame(study, type = "fit"), "type")
})

test_that("a faulty model is named, and nothing is lost", {
  answers <- list(
    "data frame of mean and sd" = function(n) double(n),
    "data frame of mean and sd" = function(n) list(mean = double(n), sd = 1),
    "data frame of mean and sd" = function(n) data.frame(means = 1:n, sd = 1),
    "sd of -1" = function(n) data.frame(mean = double(n), sd = -1),
    "mean of NaN" = function(n) data.frame(mean = NaN, sd = double(n)),
    "`predict` function failed" = function(n) stop("no")
  )
  for (k in seq_along(answers)) {
    faulty <- surrogate_custom(bowl_fit, function(model, newdata) {
      answers[[k]](nrow(newdata))
    })
    study <- bowl_study(surrogate = faulty)
    expect_refused(gi_suggest(study), names(answers)[k], "callback")
    gi_import(study, data.frame(x = 0.5), 7)
    expect_identical(gi_best(study)$.value, 7)
  }
  broken <- surrogate_custom(function(data, value) stop("no"), bowl_predict)
  expect_refused(gi_status(bowl_study(surrogate = broken)), "fit", "callback")
  expect_refused(surrogate_custom(bowl_fit, "predict"), "predict")
})

test_that("a stored study takes its model again, and is readable without it", {
  skip_if_not_installed("RSQLite")
  store <- withr::local_tempfile(fileext = ".sqlite")
  study <- bowl_study(store = store)
  expected <- gi_suggest(gi_copy(study))
  bare <- gi_open(store)
  expect_identical(gi_best(bare), gi_best(study))
  expect_match(printed(bare), "not given `surrogate`")
  expect_refused(gi_suggest(bare), "surrogate", "state")
  expect_refused(predict(bare), "surrogate", "state")
  expect_identical(gi_suggest(gi_open(store, surrogate = bowl)), expected)
})
