skip_without_hosts("bbotk", "mlr3tuning", "rpart")
quiet_mlr3()

line <- paradox::ps(x = paradox::p_dbl(-5, 5))
parabola <- function(xs) (xs$x - 1)^2
tree <- function() {
  mlr3::lrn(
    "classif.rpart",
    cp = paradox::to_tune(1e-4, 0.5, logscale = TRUE),
    minsplit = paradox::to_tune(2, 64, logscale = TRUE)
  )
}

test_that("the optimizer is a study, and stops by itself", {
  instance <- bbotk_instance(parabola, line)
  bbotk::opt("gittins", cost = 1, lambda = 1e-3, seed = 1)$optimize(instance)
  study <- gi_optimize(
    parabola, gi_space(x = gi_real(-5, 5)), "minimize",
    lambda = 1e-3, seed = 1
  )
  expect_equal(instance$archive$data$x, gi_trials(study)$x)
  expect_equal(gi_status(gi_study_of(instance))$reason, "converged")
  expect_equal(instance$result$x, 1, tolerance = 0.05)
  expect_equal(instance$result$y, min(instance$archive$data$y))
})

test_that("it obeys the terminator and the direction, and resumes", {
  instance <- bbotk_instance(function(xs) -parabola(xs), line, 5, "maximize")
  optimizer <- bbotk::opt("gittins", seed = 1)
  optimizer$optimize(instance)
  expect_equal(instance$archive$n_evals, 5)
  instance$terminator$param_set$values$n_evals <- 11
  optimizer$optimize(instance)
  trials <- gi_trials(gi_study_of(instance))
  expect_equal(trials$x, instance$archive$data$x)
  expect_equal(trials$.phase == "imported", 1:11 <= 5)
  expect_equal(instance$result$y, max(instance$archive$data$y))
  expect_equal(instance$result$x, 1, tolerance = 0.2)
})

test_that("a terminator that fires during a suggestion ends it cleanly", {
  instance <- bbotk_instance(parabola, line)
  price <- function(points) {
    if (instance$archive$n_evals == 3) {
      instance$terminator$param_set$values$n_evals <- 3
    }
    rep(1, nrow(points))
  }
  bbotk::opt("gittins", cost = price, budget = 50)$optimize(instance)
  expect_equal(
    gi_trials(gi_study_of(instance))$.state, c(rep("done", 3), "cancelled")
  )
  expect_equal(instance$result$y, min(instance$archive$data$y))
})

test_that("recorded times steer it to the cheap one of two equal basins", {
  for (dear in c(-1, 1)) {
    instance <- bbotk_instance(
      function(xs) {
        list(y = (abs(xs$x) - 3)^2, seconds = exp(0.6 * dear * xs$x))
      },
      line, 14,
      codomain = paradox::ps(
        y = paradox::p_dbl(tags = "minimize"),
        seconds = paradox::p_dbl(tags = "time")
      )
    )
    bbotk::opt("gittins", lambda = 0.3, seed = 1)$optimize(instance)
    trials <- gi_trials(gi_study_of(instance))
    expect_equal(trials$.cost, instance$archive$data$seconds)
    expect_gt(mean(dear * trials$x[-(1:4)] < 0), 0.6)
  }
})

test_that("errors and NA are failed trials, and a small grid is exhausted", {
  grid <- paradox::ps(k = paradox::p_int(1, 9, logscale = TRUE))
  fragile <- function(xs) {
    if (xs$k == 2) stop("no {two}")
    if (xs$k == 7) NA_real_ else (xs$k - 5)^2
  }
  instance <- bbotk_instance(fragile, paradox::ps(k = paradox::p_int(1, 9)))
  instance <- bbotk::oi(instance$objective, grid, bbotk::trm("none"))
  expect_warning(
    bbotk::opt("gittins", cost = 1, budget = 20, seed = 1)$optimize(instance),
    "2 of 9",
    class = "gittinsopt_warning_failure"
  )
  expect_setequal(unlist(instance$archive$data$x_domain), c(1, 3:6, 8:9))
  expect_equal(instance$result_x_domain, list(k = 5))
  broken <- bbotk_instance(function(xs) stop("ouch"), line)
  expect_error(
    bbotk::opt("gittins")$optimize(broken), "ouch",
    class = "gittinsopt_error_callback"
  )
})

test_that("with noise the result is the best posterior mean", {
  withr::local_seed(1)
  noisy <- function(xs) parabola(xs) + rnorm(1, sd = 2)
  instance <- bbotk_instance(noisy, line, 25, properties = "noisy")
  bbotk::opt("gittins", cost = 1, budget = 25)$optimize(instance)
  posterior <- predict(gi_study_of(instance), instance$archive$data)
  expect_true(all(posterior$.sd > 0))
  expect_equal(
    instance$result$x, instance$archive$data$x[which.min(posterior$.mean)]
  )
})

test_that("tune() learns from the learner's run times, with no terminator", {
  withr::local_seed(1)
  instance <- mlr3tuning::tune(
    mlr3tuning::tnr("gittins", lambda = 10), mlr3::tsk("penguins"), tree(),
    mlr3::rsmp("holdout"), mlr3::msr("classif.acc")
  )
  archive <- instance$archive$data
  study <- gi_study_of(instance)
  trials <- gi_trials(study)
  expect_equal(gi_status(study)$reason, "converged")
  expect_equal(trials$.cost, archive$runtime_learners)
  expect_equal(trials$cp, vapply(archive$x_domain, `[[`, 0, "cp"))
  expect_equal(trials$minsplit, vapply(archive$x_domain, `[[`, 0L, "minsplit"))
  chosen <- merge(trials, gi_best(study)[c("cp", "minsplit")])
  expect_equal(instance$result$classif.acc, chosen$.value)
  expect_gt(instance$result$classif.acc, 0.85)
  expect_equal(instance$result_learner_param_vals$cp, gi_best(study)$cp)
})

test_that("auto_tuner() trains, predicts and resamples, with dependencies", {
  withr::local_seed(1)
  space <- paradox::ps(
    usesurrogate = paradox::p_int(0, 2),
    maxsurrogate = paradox::p_int(1, 5, depends = usesurrogate %in% 1:2),
    maxdepth = paradox::p_int(1, 6)
  )
  tuned <- mlr3tuning::auto_tuner(
    mlr3tuning::tnr("gittins"), mlr3::lrn("classif.rpart"),
    mlr3::rsmp("holdout"),
    search_space = space, term_evals = 10
  )
  task <- mlr3::tsk("penguins")
  resampled <- mlr3::resample(
    task, tuned, mlr3::rsmp("holdout"),
    store_models = TRUE
  )
  expect_lt(resampled$aggregate()[[1]], 0.15)
  trained <- resampled$learners[[1]]
  archive <- trained$archive$data
  expect_equal(is.na(archive$maxsurrogate), archive$usesurrogate == 0)
  expect_equal(gi_trials(gi_study_of(trained))$maxdepth, archive$maxdepth)
  expect_equal(
    trained$learner$param_set$values$maxdepth,
    gi_best(gi_study_of(trained))$maxdepth
  )
})

test_that("a learner's error costs one trial, and leaves no setting behind", {
  withr::local_seed(1)
  space <- paradox::ps(
    x = paradox::p_dbl(0, 1),
    .extra_trafo = function(x, param_set) {
      if (x$x > 0.5) c(x, error_train = 1) else x
    }
  )
  warnings <- capture_warnings(
    instance <- mlr3tuning::tune(
      mlr3tuning::tnr("gittins", cost = 1), mlr3::tsk("iris"),
      mlr3::lrn("classif.debug"), mlr3::rsmp("holdout"),
      search_space = space, term_evals = 4
    )
  )
  expect_match(warnings, "evaluations failed", all = FALSE)
  trials <- gi_trials(gi_study_of(instance))
  expect_equal(trials$.state == "failed", trials$x > 0.5)
  expect_null(instance$result_learner_param_vals$error_train)
})

test_that("internal tuning's values reach the result", {
  withr::local_seed(1)
  learner <- mlr3::lrn(
    "classif.debug",
    x = paradox::to_tune(0, 1), validate = "test", early_stopping = TRUE,
    iter = paradox::to_tune(upper = 1000, internal = TRUE)
  )
  instance <- mlr3tuning::tune(
    mlr3tuning::tnr("gittins"), mlr3::tsk("iris"), learner,
    mlr3::rsmp("holdout"),
    term_evals = 3
  )
  archive <- instance$archive$data
  row <- match(instance$result$x, archive$x)
  expect_equal(
    instance$result_learner_param_vals$iter,
    archive$internal_tuned_values[[row]]$iter
  )
})

test_that("an NA on one fold is a failure, and leaves no resampling behind", {
  # A tree that is pruned to its root has no rank correlation.
  task <- mlr3::as_task_regr(
    data.frame(x = 1:60, y = c(1:30, 100 * (31:60))), "y"
  )
  splits <- mlr3::rsmp("custom")
  splits$instantiate(
    task, list(c(1:10, 51:60), seq(2, 30, 2)), list(c(11, 50), c(1, 29))
  )
  learner <- mlr3::lrn("regr.rpart", minsplit = 2, cp = paradox::to_tune(0, 1))
  instance <- mlr3tuning::ti(
    task, learner, splits, mlr3::msr("regr.srho"), bbotk::trm("none")
  )
  design <- data.frame(cp = c(0.9, 0.01, 0.85, 0.2))
  tuner <- mlr3tuning::tnr("gittins", initial = design, max_steps = 0)
  warnings <- capture_warnings(tuner$optimize(instance))
  expect_match(warnings, "2 of 4", all = FALSE)
  archive <- instance$archive
  expect_equal(archive$data$cp, c(0.01, 0.2))
  expect_equal(archive$benchmark_result$uhashes, archive$data$uhash)
  for (row in 1:2) {
    expect_equal(archive$learner(row)$param_set$values$cp, archive$data$cp[row])
  }
})

test_that("the same splits count once, unless the noise is stated", {
  withr::local_seed(1)
  depths <- function(...) {
    instance <- mlr3tuning::ti(
      mlr3::tsk("mtcars"),
      mlr3::lrn("regr.rpart", minsplit = 4, maxdepth = paradox::to_tune(1, 3)),
      mlr3::rsmp("holdout"), mlr3::msr("regr.mse"), bbotk::trm("none")
    )
    instance$eval_batch(data.table::data.table(maxdepth = c(1L, 1L)))
    mlr3tuning::tnr("gittins", cost = 1, budget = 4, ...)$optimize(instance)
    list(
      fitted = instance$archive$data$maxdepth,
      counted = gi_status(gi_study_of(instance))$done
    )
  }
  once <- depths()
  expect_equal(sort(once$fitted), c(1, 1, 2, 3))
  expect_equal(once$counted, 3)
  expect_equal(depths(noise = 1)$counted, 2 + 4)
})

test_that("a target with no direction, or too small a budget, is refused", {
  poor <- bbotk::opt("gittins", cost = 2, budget = 1)
  expect_refused(poor$optimize(bbotk_instance(parabola, line)), "budget")
  instance <- bbotk_instance(parabola, line, tag = "learn")
  expect_refused(bbotk::opt("gittins")$optimize(instance), "minimize or")
})

# Folds one at a time ----------------------------------------------------------

penguins <- mlr3::tsk("penguins")
five <- withr::with_seed(1, mlr3::rsmp("cv", folds = 5)$instantiate(penguins))
race_trees <- function(..., learner = tree(), terminator = bbotk::trm("none"),
                       measure = mlr3::msr("classif.ce"), callbacks = NULL) {
  instance <- mlr3tuning::ti(
    penguins, learner, five, measure, terminator,
    store_models = TRUE, callbacks = callbacks
  )
  mlr3tuning::tnr("gittins", seed = 1, ...)$optimize(instance)
  instance
}

test_that("the archive holds whole resamplings, made with no fold refitted", {
  fits <- 0
  learner <- R6::R6Class(
    inherit = mlr3::LearnerClassifRpart,
    private = list(.train = function(task) {
      fits <<- fits + 1
      super$.train(task)
    })
  )$new()
  learner$param_set$values <- tree()$param_set$values
  instance <- race_trees(
    learner = learner, cost = 5, initial = 4,
    terminator = bbotk::trm("evals", n_evals = 5)
  )
  study <- gi_study_of(instance)
  trials <- gi_trials(study)
  expect_equal(nrow(trials), 5)
  expect_equal(gi_status(study)$spent, fits)
  expect_lt(fits, 5 * 5)
  archive <- instance$archive
  expect_equal(archive$n_evals, sum(trials$.cost == 5))
  expect_equal(instance$result_x_domain$cp, gi_best(study)$cp)
  expect_identical(instance$objective$constants$values$resampling, list(
    instance$objective$resampling
  ))
  expect_length(instance$objective$callbacks, 0)
  for (row in seq_len(archive$n_evals)) {
    ours <- archive$resample_result(row)
    learner$param_set$values <- archive$learner_param_vals(row)
    theirs <- mlr3::resample(penguins, learner, five)
    expect_equal(ours$resampling$hash, five$hash)
    expect_equal(ours$score()$classif.ce, theirs$score()$classif.ce)
    expect_equal(ours$prediction()$row_ids, theirs$prediction()$row_ids)
    expect_equal(archive$data$classif.ce[row], theirs$aggregate()[[1]])
    expect_s3_class(ours$learners[[1]]$model, "rpart")
  }

  instance$terminator$param_set$values$n_evals <- archive$n_evals + 1
  before <- archive$n_evals
  mlr3tuning::tnr("gittins", seed = 1)$optimize(instance)
  expect_equal(
    gi_trials(gi_study_of(instance))$.cost, archive$data$runtime_learners
  )
  expect_equal(archive$n_evals, before + 1)
})

test_that("a terminator that fires early still leaves one whole result", {
  soon <- R6::R6Class(inherit = bbotk::TerminatorNone, public = list(
    asked = 0,
    is_terminated = function(archive) (self$asked <- self$asked + 1) > 3
  ))$new()
  instance <- race_trees(terminator = soon)
  expect_equal(instance$archive$n_evals, 1)
  expect_equal(instance$archive$resample_result(1)$iters, 5)
  expect_gt(instance$terminator$asked, 3)
})

test_that("an error ends a configuration, and internal tuning sees all folds", {
  withr::local_seed(1)
  learner <- mlr3::lrn(
    "classif.debug",
    error_train = paradox::to_tune(0, 1), validate = "test",
    early_stopping = TRUE,
    iter = paradox::to_tune(upper = 1000, internal = TRUE)
  )
  warnings <- capture_warnings(instance <- race_trees(
    learner = learner, initial = data.frame(error_train = 1:0), max_steps = 0,
    cost = 5
  ))
  expect_match(warnings, "1 of 2", all = FALSE)
  expect_equal(gi_trials(gi_study_of(instance))$.cost, c(1, 5))
  stopped <- vapply(
    instance$archive$learners(1), function(x) x$internal_tuned_values$iter, 0
  )
  expect_equal(instance$result_learner_param_vals$iter, ceiling(mean(stopped)))
})

test_that("where folds cannot come apart, all are run, or `batch` is refused", {
  watcher <- mlr3tuning::callback_batch_tuning(
    "watcher",
    on_eval_after_benchmark = function(callback, context) NULL
  )
  obstacles <- list(
    callback = list(callbacks = watcher), noise = list(noise = 0.01),
    mean = list(measure = mlr3::msr("classif.ce", average = "micro"))
  )
  for (word in names(obstacles)) {
    expect_refused(do.call(race_trees, c(obstacles[[word]], batch = 1)), word)
  }
  whole <- race_trees(callbacks = watcher, initial = 2, max_steps = 0)
  expect_equal(whole$archive$n_evals, 2)
  expect_refused(
    bbotk::opt("gittins", batch = 1)$optimize(bbotk_instance(parabola, line)),
    "tuning"
  )
})
