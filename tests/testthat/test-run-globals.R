skip_if_not_installed("future", "1.25.0")

# Runs `code` as a user's script would, and gives its last value.
local_script <- function(code, env = parent.frame()) {
  before <- ls(globalenv())
  withr::defer(
    rm(list = setdiff(ls(globalenv()), before), envir = globalenv()), env
  )
  eval(substitute(code), globalenv())
}

test_that("a global is sent, and a closure's variable of its name is not", {
  objective <- local_script({
    dose <- 30
    volume <- 1000
    from_workspace <- function() dose
    local({
      dose <- 2
      volume <- 5
      inner <- function() from_workspace()
      function(p) dose * volume + inner()
    })
  })
  sent <- worker_needs(objective)$globals
  expect_setequal(names(sent), c("dose", "from_workspace"))
  expect_identical(sent$dose, 30)
})

test_that("globals are found through lists, environments, formulas and dots", {
  objective <- local_script({
    in_list <- in_object <- in_formula <- in_dots <- in_wrapper <- unused <- 1
    steps <- list(list(function() in_list))
    object <- new.env()
    object$self <- object
    object$method <- function() in_object
    makeActiveBinding("active", function() stop("It was read."), object)
    delayedAssign("lazy", stop("It was forced."), assign.env = object)
    model <- response ~ I(input * in_formula)
    wrapped <- Vectorize(function(a) in_wrapper)
    (function(...) function(p) list(steps, object, model, wrapped, ...))(
      function() in_dots
    )
  })
  expect_setequal(names(worker_needs(objective)$globals), c(
    "steps", "object", "model", "wrapped",
    paste0("in_", c("list", "object", "formula", "dots", "wrapper"))
  ))
})

test_that("packages are attached so that they mask each other as here", {
  objective <- local_script({
    spread <- function() sd(mtcars$mpg)
    local({
      sd <- 1
      function(p) head(sd + spread())
    })
  })
  # R attaches its default packages in this order.
  expect_identical(
    worker_needs(objective)$packages, c("datasets", "utils", "stats")
  )
})

test_that("a worker computes what this process does, under any plan", {
  skip_without_forks()
  objective <- local_script({
    dose <- 30
    scaled <- local({
      dose <- 100
      function(x) dose * x
    })
    mean.doubled <- function(x, ...) 2 * unclass(x)
    helpers <- list(get = function() dose)
    local({
      dose <- 2
      function(p) scaled(dose) + mean(`class<-`(helpers$get(), "doubled"))
    })
  })
  value_under <- function(...) {
    before <- future::plan(...)
    on.exit(future::plan(before))
    gi_trials(gi_run(plain_study(budget = 1), objective, workers = 1))$.value
  }
  withr::local_options(parallelly.maxWorkers.localhost = Inf)
  expect_identical(value_under(future::multicore, workers = 2), 260)
  # With one worker, future evaluates in this process.
  expect_identical(value_under(future::multicore, workers = 1), 260)
  expect_identical(globalenv()$dose, 30)
  expect_identical(value_under(future::sequential), 260)
})
