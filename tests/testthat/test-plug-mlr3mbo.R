skip_without_hosts("mlr3mbo", "mlr3learners", "DiceKriging", "rpart")
loadNamespace("mlr3learners")
quiet_mlr3()
# DiceKriging relies on partial matching.
withr::local_options(warnPartialMatchDollar = FALSE)

kriging <- function(...) {
  learner <- mlr3::lrn(
    "regr.km",
    control = list(trace = FALSE), nugget.stability = 1e-8
  )
  mlr3mbo::srlrn(learner, ...)
}

# Six results on a log-scale input, whose run time is 2x.
evaluated <- function(tag = "minimize") {
  instance <- bbotk_instance(
    function(xs) list(y = 15 + 10 * sin(log(xs$x)), seconds = 2 * xs$x),
    paradox::ps(x = paradox::p_dbl(0.001, 1000)),
    codomain = paradox::ps(
      y = paradox::p_dbl(tags = tag), seconds = paradox::p_dbl(tags = "time")
    )
  )
  space <- paradox::ps(x = paradox::p_dbl(0.01, 100, logscale = TRUE))
  instance <- bbotk::oi(instance$objective, space, instance$terminator)
  instance$eval_batch(data.table::data.table(x = c(-4.5, -3, -0.5, 1, 3, 4.5)))
  instance
}
candidates <- data.table::data.table(x = c(-2, 0.2, 2))

scores <- function(key, surrogate, ...) {
  acquisition <- mlr3mbo::acqf(key, surrogate = surrogate, ...)
  acquisition$update()
  acquisition$eval_dt(candidates)[[acquisition$id]]
}

test_that("pbgi is where the expected gain equals the cost", {
  withr::local_seed(1)
  for (tag in c("minimize", "maximize")) {
    surrogate <- kriging(
      archive = evaluated(tag)$archive,
      output_trafo = mlr3mbo::ot("standardize")
    )
    surrogate$update()
    index <- scores("pbgi", surrogate, lambda = 0.02, cost = function(p) p$x)
    posterior <- surrogate$predict(candidates)
    gap <- (posterior$mean - index) * if (tag == "maximize") 1 else -1
    z <- gap / posterior$se
    gain <- gap * pnorm(z) + posterior$se * dnorm(z)
    expect_equal(gain, 0.02 * exp(candidates$x))
    expect_equal(mlr3mbo::acqf("pbgi", surrogate)$codomain$tags$acq_pbgi, tag)
  }
})

test_that("logeipc is the host's own EI over a declared or learned cost", {
  withr::local_seed(1)
  for (tag in c("minimize", "maximize")) {
    surrogate <- kriging(archive = evaluated(tag)$archive)
    surrogate$update()
    gain <- scores("ei", surrogate)
    expect_equal(exp(scores("logeipc", surrogate, cost = 4)), gain / 4)
    learned <- gain / exp(scores("logeipc", surrogate))
    expect_equal(log(learned), log(2) + candidates$x, tolerance = 0.1)
  }
})

test_that("among several acquisition functions, more is always better", {
  withr::local_seed(1)
  several <- mlr3mbo::AcqFunctionMulti$new(list(
    mlr3mbo::acqf("pbgi", cost = 1), mlr3mbo::acqf("logeipc", cost = 1)
  ))
  for (tag in c("minimize", "maximize")) {
    surrogate <- kriging(archive = evaluated(tag)$archive)
    surrogate$archive$start_time <- Sys.time()
    surrogate$update()
    several$surrogate <- surrogate
    several$update()
    # The second search must also choose its own lambda.
    expect_equal(as.list(several$eval_dt(candidates)), list(
      acq_pbgi = scores("pbgi", surrogate, cost = 1) * direction_sign(tag),
      acq_logeipc = scores("logeipc", surrogate, cost = 1)
    ))
  }
})

test_that("a surrogate of something other than the measure is refused", {
  surrogate <- kriging(archive = evaluated()$archive, cols_y = "seconds")
  expect_refused(mlr3mbo::acqf("pbgi", surrogate), "seconds")
})

test_that("a surrogate on another scale is refused before any evaluation", {
  for (key in c("pbgi", "logeipc")) {
    instance <- bbotk_instance(
      function(xs) xs$x^2, paradox::ps(x = paradox::p_dbl(-1, 1))
    )
    expect_error(
      bbotk::opt("mbo", acq_function = mlr3mbo::acqf(key))$optimize(instance),
      "OutputTrafoLog",
      class = "gittinsopt_error_input"
    )
    expect_equal(instance$archive$n_evals, 0)
  }
  surrogate <- kriging(archive = evaluated()$archive)
  acquisition <- mlr3mbo::acqf("pbgi", surrogate)
  surrogate$output_trafo <- mlr3mbo::ot("standardize", invert_posterior = FALSE)
  expect_error(acquisition$update(), class = "gittinsopt_error_input")
})

test_that("a faulty cost is an error, not a random proposal", {
  acquisition <- mlr3mbo::acqf(
    "pbgi", kriging(archive = evaluated()$archive),
    cost = function(p) -p$x
  )
  expect_error(acquisition$update(), class = "gittinsopt_error_callback")
})

test_that("both tune a learner inside mlr3mbo's loop", {
  withr::local_seed(1)
  learner <- mlr3::lrn(
    "regr.rpart",
    cp = paradox::to_tune(1e-3, 0.5, logscale = TRUE), minbucket = 2
  )
  for (key in c("pbgi", "logeipc")) {
    tuner <- mlr3tuning::tnr(
      "mbo",
      acq_function = mlr3mbo::acqf(key), surrogate = kriging()
    )
    instance <- mlr3tuning::tune(
      tuner, mlr3::tsk("mtcars"), learner, mlr3::rsmp("holdout"),
      term_evals = 6
    )
    chosen <- instance$archive$data[[paste0("acq_", key)]]
    expect_equal(is.finite(chosen), 1:6 > 4)
  }
})
