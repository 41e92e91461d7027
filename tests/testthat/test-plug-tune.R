skip_without_hosts("tune", "rpart", "MASS")

withr::local_seed(1)
folds <- rsample::vfold_cv(MASS::Boston, v = 2)
tree <- parsnip::decision_tree(
  "regression",
  cost_complexity = tune::tune("cp"), tree_depth = tune::tune()
)
workflow <- workflows::workflow(medv ~ ., tree)
rmse <- yardstick::metric_set(yardstick::rmse)
depths <- function(range, preprocessor = medv ~ .) {
  model <- parsnip::decision_tree("regression", tree_depth = tune::tune())
  list(
    object = workflows::workflow(preprocessor, model), resamples = folds,
    param_info = dials::parameters(dials::tree_depth(range))
  )
}
results <- withr::with_seed(1, tune_gittins(tree, medv ~ ., folds, lambda = 5))

test_that("it stops by itself, on tune's own means", {
  study <- gi_study_of(results)
  expect_equal(gi_status(study)$reason, "converged")
  trials <- gi_trials(study)
  again <- tune::collect_metrics(tune::tune_grid(
    workflow, folds,
    grid = trials[c(1, nrow(trials)), c("cp", "tree_depth")], metrics = rmse
  ))
  joined <- merge(trials, again)
  expect_equal(nrow(joined), 2)
  expect_equal(joined$.value, joined$mean)
  # What the folds share is no error in a comparison.
  expect_true(all(joined$.se < joined$std_err))
  expect_true(all(trials$.cost > 0))

  metrics <- tune::collect_metrics(results)
  metrics <- metrics[metrics$.metric == "rmse", ]
  expect_equal(metrics$mean, trials$.value)
  expect_equal(metrics$.iter, c(rep(0, 6), seq_len(nrow(trials) - 6)))
  expect_equal(anyDuplicated(metrics$.config), 0)
  expect_true(all(metrics$n == 2))
})

test_that("tune's verbs accept the result", {
  metrics <- tune::collect_metrics(results)
  least <- min(metrics$mean[metrics$.metric == "rmse"])
  expect_equal(tune::show_best(results, metric = "rmse")$mean[1], least)
  best <- tune::select_best(results, metric = "rmse")
  fit <- tune::extract_fit_engine(tune::fit_best(results))
  expect_equal(fit$control$cp, best$cp)
  expect_equal(fit$control$maxdepth, best$tree_depth)
  expect_output(print(results), "2-fold")
  for (type in c("marginals", "performance", "parameters")) {
    drawn <- ggplot2::layer_data(tune::autoplot(results, type = type))
    expect_equal(nrow(drawn) / nrow(metrics), 2 - (type == "performance"))
  }
})

test_that("earlier results are used, and continued", {
  more <- tune_gittins(
    workflow, folds,
    initial = results, iter = 1, lambda = 1e-9
  )
  before <- tune::collect_metrics(results)
  after <- tune::collect_metrics(more)
  expect_equal(after[seq_len(nrow(before)), ], before)
  trials <- gi_trials(gi_study_of(more))
  expect_equal(
    trials$.value[seq_len(nrow(before) / 2)],
    before$mean[before$.metric == "rmse"]
  )
  expect_false("initial" %in% trials$.phase)
  other <- rsample::vfold_cv(MASS::Boston, 2)
  expect_error(
    tune_gittins(workflow, other, initial = results), "same",
    class = "gittinsopt_error_input"
  )
  more <- rsample::manual_rset(c(folds$splits, other$splits), letters[1:4])
  expect_refused(tune_gittins(workflow, more, initial = results), "same")
  expect_refused(
    do.call(tune_gittins, c(depths(c(1, 3)), list(initial = results))),
    "same parameters"
  )
})

test_that("a small space is never fitted twice, and predictions are kept", {
  fits <- 0
  control <- tune::control_bayes(save_pred = TRUE, extract = function(fit) {
    fits <<- fits + 1
  })
  small <- do.call(tune_gittins, c(depths(c(1, 3)), list(
    metrics = yardstick::metric_set(yardstick::rsq), control = control,
    cost = function(p) p$tree_depth, budget = 1000
  )))
  expect_equal(fits, 6)
  expect_equal(gi_status(gi_study_of(small))$spent, 1 + 2 + 3)
  expect_equal(gi_best(gi_study_of(small))$tree_depth, 3)
  expect_equal(gi_trials(gi_study_of(small))$.state, rep("done", 3))
  expect_equal(gi_status(gi_study_of(small))$reason, "exhausted")
  expect_equal(nrow(tune::collect_metrics(small)), 3)
  expect_equal(nrow(tune::collect_extracts(small)), 6)
  predictions <- tune::collect_predictions(small)
  expect_equal(as.vector(table(predictions$.config)), rep(506, 3))
})

test_that("a configuration that fails is a failed trial, with its notes", {
  # rpart refuses a depth above 30.
  call <- c(depths(c(29, 32)), list(
    initial = data.frame(tree_depth = c(31L, 29L, 30L)), iter = 1,
    metrics = rmse, cost = 1
  ))
  expect_warning(
    mixed <- suppressMessages(do.call(tune_gittins, call)), "30",
    class = "gittinsopt_warning_failure"
  )
  expect_equal(tune::collect_metrics(mixed)$tree_depth, 29:30)
  expect_match(tune::collect_notes(mixed)$note, "30")
  call$initial <- data.frame(tree_depth = 31L)
  call$max_failures <- 1
  expect_error(
    suppressMessages(do.call(tune_gittins, call)), "30",
    class = "gittinsopt_error_callback"
  )
})

# A cubic needs four values of x, and the rows outside the second fold have
# three. That fold is also far the hardest.
wild <- data.frame(x = c(rep(1:3, 4), 4, 4, 1:4))
wild$y <- wild$x + c(sin(1:12), 40, -40, cos(1:4))
polynomials <- function(tuner, held_out, ...) {
  splits <- lapply(held_out, function(rows) {
    rsample::make_splits(
      list(analysis = setdiff(1:18, rows), assessment = rows), wild
    )
  })
  recipe <- recipes::recipe(y ~ x, wild)
  suppressMessages(tuner(
    parsnip::linear_reg(), recipes::step_poly(recipe, x, degree = tune::tune()),
    rsample::manual_rset(splits, names(held_out)), ...,
    param_info = dials::parameters(list(degree = dials::degree_int(c(1, 3)))),
    metrics = rmse
  ))
}
uneven <- list(easy = 1:3, hard = c(13L, 14L, 18L))
line_error <- function(rows) {
  fit <- lm(y ~ x, wild[-rows, ])
  sqrt(mean((wild$y[rows] - predict(fit, wild[rows, ]))^2))
}

test_that("failing on a hard resample is a failure, whichever comes first", {
  grid <- polynomials(tune::tune_grid, uneven, grid = data.frame(degree = 3:2))
  expect_equal(tune::select_best(grid, metric = "rmse")$degree, 3)
  starts <- list(
    data.frame(degree = c(1L, 3L, 1L)), data.frame(degree = c(3L, 1L)), grid
  )
  for (initial in starts) {
    expect_warning(
      tuned <- polynomials(tune_gittins, uneven, initial = initial, iter = 0),
      "fewer than 2",
      class = "gittinsopt_warning_failure"
    )
    trials <- gi_trials(gi_study_of(tuned))
    expect_equal(sort(trials$degree == 3), c(FALSE, TRUE))
    expect_equal(trials$.state == "failed", trials$degree == 3)
    best <- tune::show_best(tuned, metric = "rmse")
    expect_equal(best$degree, trials$degree[trials$degree < 3])
    expect_match(tune::collect_notes(tuned)$note, "degree")
    if (best$degree == 1) {
      expect_equal(best$mean, mean(vapply(uneven, line_error, 0)))
    }
  }
})

test_that("a resample that defeats every configuration fails none", {
  hopeless <- list(easy = 1:3, flat = which(wild$x > 1))
  expect_warning(
    tuned <- polynomials(
      tune_gittins, hopeless,
      initial = data.frame(degree = 1:2), iter = 0
    ),
    "more than 1 of the 2",
    class = "gittinsopt_warning_failure"
  )
  trials <- gi_trials(gi_study_of(tuned))
  expect_equal(trials$.state, c("done", "done"))
  expect_equal(trials$.value[1], line_error(1:3))
})

test_that("tune's internal functions are as we knew them", {
  known <- list(
    check_metrics_arg = c("mtr_set", "wflow", "...", "call"),
    check_eval_time_arg = c("eval_time", "mtr_set", "...", "call"),
    first_eval_time = c(
      "mtr_set", "...", "metric", "eval_time", "quietly", "call"
    ),
    new_iteration_results = c(
      "x", "parameters", "metrics", "eval_time", "eval_time_target",
      "outcomes", "rset_info", "workflow"
    ),
    pull_rset_attributes = "x", get_parallel_seeds = "workers",
    .loop_over_all_stages = c("resamples", "grid", "static"),
    .make_static = c(
      "workflow", "param_info", "grid", "metrics", "eval_time", "split_args",
      "control", "pkgs", "strategy", "data"
    ),
    initialize_catalog = c("control", "env", "workflow"),
    schedule_grid = c("grid", "wflow")
  )
  exported <- intersect(names(known), getNamespaceExports("tune"))
  arguments <- lapply(mget(exported, asNamespace("tune")), rlang::fn_fmls_names)
  expect_equal(arguments, known, info = "Mend R/plug-tune-internals.R.")
  expect_true("schedule_grid" %in% all.names(body(tune::.loop_over_all_stages)))

  # Fitting a survival model takes another package, but scoring needs its mode.
  survival <- yardstick::metric_set(yardstick::brier_survival)
  censored <- workflow
  censored$fit$actions$model$spec$mode <- "censored regression"
  expect_equal(tune_scoring(censored, survival, 5), list(
    metrics = survival, eval_time = 5, metric = "brier_survival",
    direction = "minimize", target_time = 5
  ))
  theirs <- tune::tune_bayes(
    workflow, folds,
    initial = results, iter = 0,
    control = tune::control_bayes(save_workflow = TRUE)
  )
  expect_equal(class(results), c("gi_tune_results", class(theirs)))
  expect_equal(names(results), names(theirs))
  expect_setequal(
    names(attributes(results)), c(names(attributes(theirs)), "study")
  )
  for (name in c("outcomes", "rset_info", "metrics")) {
    expect_equal(attr(results, name), attr(theirs, name), label = name)
  }
})

test_that("a recipe is tuned, from a grid's results, on a validation set", {
  withr::local_seed(1)
  recipe <- recipes::step_pca(
    recipes::recipe(medv ~ ., MASS::Boston), recipes::all_predictors(),
    num_comp = tune::tune()
  )
  split <- rsample::validation_set(
    rsample::initial_validation_split(MASS::Boston)
  )
  set <- dials::parameters(dials::num_comp(c(1, 13)))
  grid <- tune::tune_grid(
    parsnip::linear_reg(), recipe, split,
    grid = data.frame(num_comp = c(1L, 3L, 5L)), metrics = rmse
  )
  tuned <- tune_gittins(
    parsnip::linear_reg(), recipe, split,
    param_info = set, metrics = rmse, initial = grid, iter = 2
  )
  metrics <- tune::collect_metrics(tuned)
  # The default design has four points, and is not topped up.
  expect_equal(metrics$.iter, c(0, 0, 0, 1, 2))
  expect_lt(min(metrics$mean[4:5]), min(metrics$mean[1:3]))
})

test_that("an interrupt or the time limit returns the results so far", {
  fits <- 0
  control <- tune::control_grid(extract = function(fit) {
    fits <<- fits + 1
    if (fits == 3) rlang::interrupt()
    fits
  })
  expect_warning(
    cut <- tune_gittins(workflow, folds, metrics = rmse, control = control),
    class = "gittinsopt_warning_interrupt"
  )
  expect_equal(nrow(tune::collect_metrics(cut)), 1)
  control <- tune::control_bayes(time_limit = 1e-9, verbose_iter = TRUE)
  expect_message(
    cut <- tune_gittins(workflow, folds, metrics = rmse, control = control),
    "tree_depth = .*rmse"
  )
  expect_equal(nrow(tune::collect_metrics(cut)), 1)
})

test_that("it runs before any random number has been drawn", {
  withr::local_preserve_seed()
  control <- tune::control_grid()
  rm(".Random.seed", envir = globalenv())
  first <- tune_gittins(
    workflow, folds,
    metrics = rmse, initial = 1, iter = 0, control = control, seed = 1
  )
  expect_equal(gi_trials(gi_study_of(first))$.state, "done")
})

test_that("bad calls are refused", {
  expect_refused(tune_gittins(1), "workflow")
  expect_refused(tune_gittins(tree, folds), "formula")
  expect_refused(tune_gittins(workflow, MASS::Boston), "rsample")
  expect_refused(tune_gittins(workflow, folds, objective = 1), "objective")
  expect_refused(tune_gittins(workflow, folds, iter = -1), "iter")
  expect_refused(tune_gittins(workflow, folds, batch = 0.5), "batch")
  expect_refused(tune_gittins(workflow, folds, repeats = TRUE), "repeats")
  expect_refused(tune_gittins(workflow, folds, initial = 0, iter = 0), "iter")
  expect_refused(tune_gittins(workflow, folds, cost = 2, budget = 1), "budget")
  expect_refused(tune_gittins(parsnip::linear_reg(), medv ~ ., folds), "tune")
  expect_refused(tune_gittins(workflow, folds, weights = c(a = 1)), "a tuner")
  skip_if_not_installed("RSQLite")
  resume <- function(store) {
    tune_gittins(
      workflow, folds,
      initial = 1, iter = 0, store = store, if_exists = "resume"
    )
  }
  store <- withr::local_tempfile(fileext = ".sqlite")
  resume(store)
  expect_refused(resume(store), "has stopped", "state")
})

# Folds one at a time ----------------------------------------------------------

five <- withr::with_seed(1, rsample::vfold_cv(MASS::Boston, v = 5))
race_depths <- function(..., resamples = five, cost = 1) {
  call <- depths(c(1, 6), medv ~ lstat + rm)
  tune_gittins(
    call$object, resamples, ...,
    param_info = call$param_info, metrics = rmse, cost = cost, seed = 1,
    control = tune::control_bayes(save_pred = TRUE, save_workflow = TRUE)
  )
}
raced <- race_depths(
  initial = data.frame(tree_depth = c(1L, 4L, 3L)), iter = 0, lambda = 5
)

test_that("an unfinished configuration is on record, but never ranked", {
  all <- tune::collect_metrics(raced, all_configs = TRUE)
  expect_equal(all$n, c(1, 5, 1))
  # On its one fold, depth 3 looks better than the winner does on all.
  expect_lt(all$mean[3], all$mean[2])
  expect_equal(gi_status(gi_study_of(raced))$spent, 7 / 5)
  grid <- tune::tune_grid(
    tune::extract_workflow(raced), five,
    grid = all["tree_depth"], metrics = rmse
  )
  joined <- merge(
    tune::collect_metrics(raced, summarize = FALSE, all_configs = TRUE),
    tune::collect_metrics(grid, summarize = FALSE), c("id", "tree_depth")
  )
  expect_equal(nrow(joined), 7)
  expect_equal(joined$.estimate.x, joined$.estimate.y)

  for (x in list(raced, raced[5:1, ])) {
    expect_equal(tune::show_best(x, metric = "rmse")$tree_depth, 4)
  }
  simplest <- tune::select_by_one_std_err(raced, tree_depth, metric = "rmse")
  expect_equal(simplest$tree_depth, 4)
  expect_equal(tune::compute_metrics(raced, rmse)$tree_depth, 4)
  fit <- tune::extract_fit_engine(tune::fit_best(raced))
  expect_equal(fit$control$maxdepth, 4)
  expect_equal(nrow(tune::collect_predictions(raced)), 506)
  expect_gt(nrow(tune::collect_predictions(raced, all_configs = TRUE)), 700)
})

test_that("a race is taken up where it was left, with no fold fitted again", {
  more <- race_depths(initial = raced, iter = 1, lambda = 1e-6)
  scores <- tune::collect_metrics(more, summarize = FALSE, all_configs = TRUE)
  expect_equal(anyDuplicated(scores[c("id", "tree_depth")]), 0)
  all <- tune::collect_metrics(more, all_configs = TRUE)
  expect_equal(all$.config, c(paste0("initial", 1:3), "iter1"))
  expect_gt(all$n[3], 1)
  expect_true(all(tune::collect_metrics(more)$n == 5))
})

test_that("weights, the apparent split and `batch` are honoured", {
  two <- data.frame(tree_depth = c(1L, 4L))
  weighted <- tune::add_resample_weights(five, 1:5)
  tuned <- race_depths(resamples = weighted, initial = two, iter = 0, batch = 2)
  expect_equal(
    gi_trials(gi_study_of(tuned))$.value[2], tune::collect_metrics(tuned)$mean
  )
  expect_equal(tune::collect_metrics(tuned, all_configs = TRUE)$n, c(2, 5))
  boots <- rsample::bootstraps(MASS::Boston, 2, apparent = TRUE)
  tuned <- race_depths(
    resamples = boots, initial = two, iter = 0, preset = "paper"
  )
  expect_equal(tuned$id, boots$id)
  metrics <- tune::collect_metrics(tuned)
  expect_equal(gi_trials(gi_study_of(tuned))$.value, metrics$mean)
  expect_equal(gi_trials(gi_study_of(tuned))$.se, metrics$std_err)
})

test_that("a random learner gives what tune_grid() does, with workers or not", {
  skip_if_not_installed("ranger")
  forest <- workflows::workflow(medv ~ ., parsnip::set_engine(
    parsnip::rand_forest("regression", trees = tune::tune()), "ranger",
    num.threads = 1
  ))
  job <- new_tune_job(forest, folds, NULL, rmse, NULL, tune::control_grid())
  fit <- function(workers, rows) {
    resample <- tune_resampler(replace(job, "workers", workers))
    vapply(c(3L, 5L), function(trees) {
      runs <- lapply(rows, resample, point = data.frame(trees = trees))
      vapply(vctrs::vec_rbind(!!!runs)$.metrics, `[[`, 0, ".estimate")
    }, double(2))
  }
  expect_equal(fit(1, list(1, 2)), fit(2, list(1:2)))
})
