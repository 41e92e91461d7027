#' Test problems with known answers
#'
#' `gi_task()` describes a problem for [gi_compare()]. `gi_test_task()` gives
#' those of the two papers, and two classics, all on the unit cube with inputs
#' `x1`, `x2` and so on:
#'
#' * `"gp_draw"`: a function to maximize, drawn by `seed` from a Matern 5/2
#'   process with lengthscale 0.1 and variance 1, by 1,024 random features. Its
#'   optimum is found by search, so above three inputs it may be a local one.
#' * `"ackley"`, `"levy"`, `"rosenbrock"`: to minimize, stretched from
#'   \[-1, 1\], \[-10, 10\] and \[-5, 10\]; the last two are divided by 100 and
#'   100,000.
#' * `"branin"` (2 inputs) and `"hartmann6"` (6), to minimize.
#'
#' `gi_test_cost()` gives the papers' cost functions on the unit cube, each with
#' a mean of 1:
#' * `"uniform"`;
#' * `"linear"`: `(1 + 20 mean(x)) / 11`;
#' * `"periodic"`: `exp(2 mean(cos(4 pi (x - peak))))` over its mean.
#'
#' @inheritParams gi_study
#' @param fn A function, as for [gi_run()].
#' @param optimum A number: the best true outcome.
#' @param truth As for [gi_regret()]; the default suits an `fn` that returns one
#'   number and has no noise.
#' @param ... Must be empty.
#' @param name String: one of the problems above.
#' @param inputs A whole number, or `NULL` for the problem's own or else 2.
#' @param cost For `gi_task()`, as for [gi_study()]. For `gi_test_task()`, a
#'   `shape`; the periodic cost is dearest at the optimum.
#' @param seed A whole number: which function to draw.
#' @param shape String: `"uniform"`, `"linear"` or `"periodic"`.
#' @param peak Numeric vector: where the periodic cost is highest.
#' @return A task is a list of `space`, `direction`, `fn`, `cost`, `truth` and
#'   `optimum`; a test task also has the optimum's place, `solution`.
#'   `gi_test_cost()` returns a function of a data frame.
#' @examples
#' task <- gi_test_task("branin", cost = "linear")
#' study <- gi_optimize(
#'   task$fn, task$space, task$direction,
#'   cost = task$cost, budget = 25, seed = 1
#' )
#' gi_best(study)$.value - task$optimum
#' @export
gi_task <- function(fn, space, direction, ..., cost = 1, truth = fn,
                    optimum = NULL) {
  check_no_dots(...)
  check_function(fn, "fn")
  probe <- gi_study(space, direction, cost = cost, lambda = 1, seed = 1)
  regret_scorer(state_of(probe), truth, optimum)
  structure(
    list(
      space = space, direction = direction, fn = fn, cost = cost,
      truth = truth, optimum = optimum
    ),
    class = "gi_task"
  )
}

#' @export
print.gi_task <- function(x, ...) {
  writeLines(paste0(
    "<task: ", x$direction, " over ", describe_space(x$space), ">"
  ))
  invisible(x)
}

#' @rdname gi_task
#' @export
gi_test_task <- function(name, inputs = NULL, ..., cost = "uniform", seed = 1) {
  check_no_dots(...)
  name <- check_choice(name, c("gp_draw", names(test_functions)), "name")
  range <- switch(name,
    branin = c(2, 2),
    hartmann6 = c(6, 6),
    rosenbrock = c(2, most_inputs),
    c(1, most_inputs)
  )
  inputs <- inputs %||% max(range[1], 2)
  inputs <- check_count(inputs, "inputs", range[1], range[2])
  seed <- check_seed(seed)
  problem <- test_functions[[name]] %||% drawn_function(inputs, seed)
  solution <- rep_len(problem$solution, inputs)
  names <- paste0("x", seq_len(inputs))
  task <- gi_task(
    function(x) problem$at(unname(as.matrix(x[names]))),
    gi_space(!!!stats::setNames(rep(list(gi_real(0, 1)), inputs), names)),
    if (name == "gp_draw") "maximize" else "minimize",
    cost = gi_test_cost(check_choice(cost, cost_shapes, "cost"), solution),
    optimum = problem$at(matrix(solution, 1))
  )
  task$solution <- stats::setNames(solution, names)
  task
}

cost_shapes <- c("uniform", "linear", "periodic")

#' @rdname gi_task
#' @export
gi_test_cost <- function(shape, peak = 0.5) {
  shape <- check_choice(shape, cost_shapes, "shape")
  peak <- check_numbers(peak, "peak")
  function(x) {
    x <- unname(as.matrix(x[!names(x) %in% reserved_names]))
    switch(shape,
      uniform = rep(1, nrow(x)),
      linear = (1 + 20 * rowMeans(x)) / 11,
      periodic = exp(2 * colMeans(cos(4 * pi * (t(x) - peak)))) /
        besselI(2 / ncol(x), 0)^ncol(x)
    )
  }
}

drawn_function <- function(inputs, seed) {
  prior <- list(
    kernel = 0L, lengthscale = rep(0.1, inputs), variance = 1,
    categorical = logical(inputs)
  )
  path <- prior_paths(prior, 1, c(seed, -2), features = 1024)
  at <- function(x) prior_values(path, x)[, 1]
  size <- min(1000 * inputs^2, 10000)
  sample <- matrix(random_uniform(size * inputs, c(seed, -3)), size)
  starts <- sample[order(-at(sample))[1:60], , drop = FALSE]
  peaks <- maximize(
    function(x) list(value = at(x), gradient = prior_gradient(path, x)),
    starts, 0 * starts, 0 * starts + 1,
    first_step = 0.01, tolerance = 1e-12, evaluations = 200L
  )
  list(at = at, solution = peaks$x[which.max(peaks$value), ])
}
