bowl <- function(x) sum((x - c(1, -2))^2) + 3

test_that("gi_optim() finds what optim() finds, in the same shape", {
  seen <- list()
  fn <- function(x, center) {
    seen[[length(seen) + 1]] <<- x
    (x[["a"]] - center[1])^2 + (x[["b"]] - center[2])^2 + 3
  }
  call <- quote(optimizer(
    c(a = 4, b = 4), fn,
    center = c(1, -2), method = "L-BFGS-B", lower = -5, upper = 5,
    control = list(factr = 1e7), hessian = TRUE
  ))
  theirs <- eval(call, list(optimizer = stats::optim))
  withr::local_seed(1)
  seen <- list()
  ours <- eval(call, list(optimizer = gi_optim))
  expect_named(ours, names(theirs))
  expect_named(ours$counts, names(theirs$counts))
  expect_equal(ours$par, theirs$par, tolerance = 0.05)
  expect_equal(ours$value, bowl(ours$par))
  expect_equal(ours$hessian, theirs$hessian, tolerance = 1e-4)
  expect_identical(ours$convergence, 0L)
  expect_identical(seen[[1]], c(a = 4, b = 4))
  expect_equal(ours$counts[[1]], nrow(gi_trials(gi_study_of(ours))))
})

test_that("fnscale maximizes, and maxit and a budget cap the evaluations", {
  calls <- 0
  hill <- function(x) {
    calls <<- calls + 1
    -bowl(x)
  }
  control <- list(fnscale = -7, maxit = 14, seed = 1)
  fit <- gi_optim(c(0, 0), hill, -5, 5, control)
  expect_equal(calls, 14)
  expect_identical(fit$counts, c(`function` = 14L, gradient = NA))
  expect_identical(fit$convergence, 1L)
  expect_equal(fit$value, -3, tolerance = 0.1)
  expect_null(names(fit$par))

  control <- list(budget = 30, cost = function(x) 7 + x[2], seed = 1)
  trials <- gi_trials(gi_study_of(gi_optim(c(0, 0), bowl, -5, 5, control)))
  expect_equal(trials$.cost, 7 + trials$x2)
  expect_lte(sum(trials$.cost), 30)
})

test_that("the default lambda follows the first values' scale", {
  run <- function(scale) {
    gi_optim(c(4, 4), function(x) scale * bowl(x), -5, 5, list(
      reltol = 0.01, cost = 4, seed = 2
    ))
  }
  fit <- run(1)
  first <- gi_trials(gi_study_of(fit))$.value[1:6]
  expect_equal(
    gi_status(gi_study_of(fit))$lambda, 0.01 * (median(first) - min(first)) / 4
  )
  expect_equal(run(1024)$par, fit$par)
  given <- gi_optim(4, abs, -5, 5, list(lambda = 0.3, maxit = 6))
  expect_equal(gi_status(gi_study_of(given))$lambda, 0.3)
})

test_that("equal bounds fix a parameter, and a start outside moves in", {
  fit <- gi_optim(c(9, 9), bowl, c(-5, 0), c(5, 0), list(maxit = 10, seed = 1))
  expect_equal(fit$par, c(1, 0), tolerance = 0.05)
  expect_identical(fit$par[2], 0)
  expect_equal(gi_trials(gi_study_of(fit))$x1[1], 5)
  expect_output(
    gi_optim(c(a = 2, a = 1), sum, 0, 3, list(maxit = 1, trace = 1)),
    "1 value 3 best 3"
  )
})

test_that("failed evaluations are survived and counted", {
  fragile <- function(x) {
    if (x > 3) stop("too {large}")
    if (x < -3) .Machine$double.xmax else (x - 1)^2
  }
  expect_warning(
    fit <- gi_optim(4, fragile, -5, 5, list(maxit = 15, seed = 1)),
    "too {large}",
    fixed = TRUE, class = "gittinsopt_warning_failure"
  )
  expect_equal(fit$par, 1, tolerance = 0.1)
  expect_error(
    gi_optim(4, function(x) stop("never"), -5, 5), "never",
    class = "gittinsopt_error_callback"
  )
  expect_error(
    gi_optim(1:2, identity, -5, 5), "one number",
    class = "gittinsopt_error_callback"
  )
})

test_that("an interrupt returns the best point so far", {
  values <- double()
  fn <- function(x) {
    if (length(values) == 3) rlang::interrupt()
    values <<- c(values, x^2)
    x^2
  }
  expect_warning(
    fit <- gi_optim(4, fn, -5, 5),
    class = "gittinsopt_warning_interrupt"
  )
  expect_equal(fit$value, min(values))
  expect_identical(fit$convergence, 1L)
})

test_that("bad calls are refused before anything is evaluated", {
  never <- function(x) stop("evaluated")
  expect_refused(gi_optim(1, never), "finite bounds")
  expect_refused(gi_optim(1, never, -Inf, 1), "finite bounds")
  expect_refused(gi_optim(1:3, never, c(0, 0), 5), "needs 3")
  expect_refused(gi_optim(1, never, 2, 1), "at most")
  expect_refused(gi_optim(1, never, 1, 1), "below")
  expect_refused(gi_optim(NA, never, 0, 1), "par")
  expect_refused(gi_optim(1, never, never, lower = 0, upper = 1), "gradient")
  expect_refused(gi_optim(1, never, 0, 1, list(maxiter = 3)), "maxiter")
  expect_refused(gi_optim(1, never, 0, 1, list(fnscale = 0)), "fnscale")
  expect_refused(gi_optim(1, never, 0, 1, list(budget = 0.5)), "budget")
  none <- list(initial = 0, max_steps = 0)
  expect_refused(gi_optim(1, never, 0, 1, none), "max_steps")
  expect_refused(gi_optim(1, never, 0, 1, list(weights = c(a = 1))), "weights")
  expect_refused(gi_study_of(list()), "gi_optim")
  expect_refused(gi_as_space(list()), "paradox")
})

test_that("par is tried before a design of one's own, and displaces none", {
  tried <- function(design) {
    control <- list(initial = data.frame(a = design), max_steps = 0)
    fit <- gi_optim(c(a = 1), function(x) x^2, -5, 5, control)
    gi_trials(gi_study_of(fit))$a
  }
  expect_equal(tried(c(2, 3)), c(1, 2, 3))
  expect_equal(tried(c(2, 1, 3)), c(1, 2, 3))
  expect_refused(tried(c(2, 9)), "Row 2")
})
