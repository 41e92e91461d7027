#' Compare methods over problems and seeds
#'
#' Runs a study to its end for every task, method and seed, and averages the
#' regrets. Methods share seeds, and so any random draws in a task's function.
#'
#' @param tasks A named list. Each element is a [gi_task()], or a function that
#'   makes one from a seed.
#' @param methods A named list. Each element is a list of arguments for
#'   [gi_study()], which take precedence over the task's `cost` and over `...`.
#' @param ... Arguments for [gi_study()] that all methods share, such as
#'   `lambda` and `budget`.
#' @param seeds A numeric vector of whole numbers.
#' @inheritParams gi_run
#' @return A data frame with a row for each `task`, `method` and `metric`: the
#'   `mean` over seeds, its standard error `se`, and the number of `runs`. The
#'   metrics are `"regret"` and `"adjusted_regret"`, as in [gi_regret()];
#'   `"total_regret"`, which charges the initial design too; `"spent"`; and
#'   `"steps"`. The attribute `"runs"` is a data frame of the single runs.
#' @examples
#' gi_compare(
#'   tasks = list(branin = gi_test_task("branin", cost = "linear")),
#'   methods = list(pbgi = list(), random = list(acquisition = acq_random())),
#'   budget = 15, seeds = 1:3
#' )
#' @export
gi_compare <- function(tasks, methods, ..., seeds = 1:10,
                       progress = rlang::is_interactive()) {
  check_named_list(tasks, "tasks", "tasks")
  check_named_list(methods, "methods", "argument lists")
  shared <- check_study_arguments(rlang::list2(...), "...")
  for (name in names(methods)) {
    check_study_arguments(methods[[name]], paste0("methods$", name))
  }
  seeds <- vapply(check_numbers(seeds, "seeds"), check_seed, 0)
  if (length(seeds) == 0) {
    abort_argument(seeds, "seeds", "at least one whole number")
  }
  bar <- if (check_flag(progress, "progress")) {
    cli::cli_progress_bar(total = length(tasks) * length(seeds))
  }
  runs <- list()
  for (name in names(tasks)) {
    for (seed in seeds) {
      runs <- c(runs, run_methods(tasks[[name]], name, methods, shared, seed))
      if (!is.null(bar)) {
        cli::cli_progress_update(id = bar)
      }
    }
  }
  summarize_runs(new_frame(stack_columns(runs)))
}

check_study_arguments <- function(arguments, arg) {
  if (!rlang::is_bare_list(arguments) || !rlang::is_dictionaryish(arguments)) {
    abort_argument(arguments, arg, "a list of named arguments for gi_study()")
  }
  open <- setdiff(
    names(formals(gi_study)), c("space", "direction", "seed", "...")
  )
  check_subset(
    rlang::names2(arguments), open, paste0("names(", arg, ")"),
    "an argument of gi_study()"
  )
  arguments
}

run_methods <- function(task, name, methods, shared, seed) {
  if (is.function(task)) {
    task <- with_random_key(c(seed, 1), call_user("tasks", task(seed)))
  }
  check_class(task, "gi_task", paste0("tasks$", name), "from gi_task()")
  # Every method is checked before any is run.
  studies <- lapply(methods, function(method) {
    arguments <- c(method, shared, task[c("space", "direction", "cost")])
    arguments <- arguments[!duplicated(names(arguments))]
    rlang::exec("gi_study", !!!arguments, seed = seed)
  })
  lapply(names(methods), function(method) {
    study <- studies[[method]]
    with_random_key(c(seed, 2), gi_run(study, task$fn, progress = FALSE))
    c(
      list(task = name, method = method, seed = seed),
      final_regrets(study, task)
    )
  })
}

final_regrets <- function(study, task) {
  state <- state_of(study)
  score <- regret_scorer(state, task$truth, task$optimum)
  regret <- score(recommended_ids(state))[1]
  lambda <- state$terms$lambda %||% NA_real_
  searched <- sum(state$ledger$cost[state$ledger$phase == "search"])
  list(
    regret = regret, adjusted_regret = regret + lambda * searched,
    total_regret = regret + lambda * state$spent, spent = state$spent,
    steps = state$steps
  )
}

summarize_runs <- function(runs) {
  metrics <- setdiff(names(runs), c("task", "method", "seed"))
  cells <- unique(runs[c("task", "method")])
  rows <- lapply(seq_len(nrow(cells)), function(i) {
    mine <- runs$task == cells$task[i] & runs$method == cells$method[i]
    values <- runs[mine, metrics]
    c(take_rows(cells, rep(i, length(metrics))), list(
      metric = metrics, mean = colMeans(values),
      se = vapply(values, stats::sd, 0) / sqrt(sum(mine)),
      runs = rep(sum(mine), length(metrics))
    ))
  })
  structure(new_frame(stack_columns(rows)), runs = runs)
}
