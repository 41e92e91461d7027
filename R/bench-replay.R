#' Analyse a finished study against the truth
#'
#' For simulations and benchmark tables, where the true outcome of every point
#' is known. Steps are counted from the end of the initial design, step 0.
#'
#' * The *simple regret* is how far the point that would be recommended falls
#'   short of the optimum.
#' * The *cost-adjusted regret* adds `lambda` times what was spent after the
#'   initial design.
#'
#' `gi_stopping_times()` replays the study, and asks each rule at each step, so
#' one long run, made with [stop_never()], serves any number of rules. It adds
#' two yardsticks: `"hindsight"`, the step of least cost-adjusted regret, and
#' `"immediate"`, step 0. Results count as they stood at the time.
#'
#' @param study A study from [gi_study()].
#' @param ... Must be empty.
#' @param truth The true outcomes: a numeric vector over the candidates, or a
#'   function of one row of a data frame. For `gi_stopping_times()` it may be
#'   `NULL`, which leaves out the regrets and the yardsticks.
#' @param optimum A number: the best true outcome. For a vector `truth` the
#'   default is its best.
#' @param lambda A number, or `NULL` for the study's. `gi_stopping_times()`
#'   takes several, and replays [stop_gittins()] at each.
#' @param rules A named list of [stopping] rules.
#' @return `gi_regret()` returns a data frame with a row per step: `step`,
#'   `spent` (in all), `regret` and `adjusted_regret`, which is `NA` with no
#'   lambda. `gi_stopping_times()` returns the row at which each rule stops,
#'   after its `lambda`, its name `rule`, and `fired`. A rule that never fires
#'   gets the last step.
#' @examples
#' grid <- data.frame(x = seq(0, 20, by = 0.1))
#' truth <- sin(grid$x) + grid$x / 10
#' study <- gi_optimize(
#'   function(p) truth[p$.row], gi_candidates(grid), "maximize",
#'   lambda = 0.01, stopping = stop_never(), max_steps = 25, seed = 1
#' )
#' head(gi_regret(study, truth))
#' rules <- list(gittins = stop_gittins(0), still = stop_convergence())
#' gi_stopping_times(study, rules, truth)
#' @export
gi_regret <- function(study, truth, ..., optimum = NULL, lambda = NULL) {
  check_no_dots(...)
  state <- study_state(study, "study")
  lambda <- check_lambda(lambda) %||% state$terms$lambda %||% NA_real_
  score <- regret_scorer(state, truth, optimum)
  with_regrets(replay_study(study, list(), lambda)$path, score, lambda)
}

#' @rdname gi_regret
#' @export
gi_stopping_times <- function(study, rules, truth = NULL, ..., optimum = NULL,
                              lambda = NULL) {
  check_no_dots(...)
  state <- study_state(study, "study")
  check_named_list(rules, "rules", "stopping rules")
  for (k in seq_along(rules)) {
    arg <- paste0("rules$", names(rules)[k])
    check_rule(rules[[k]], "stop", arg, study_kind(state$problem))
  }
  lambda <- lambda %||% state$terms$lambda %||% NA_real_
  lambda <- check_numbers(lambda, "lambda", 0, above = TRUE, allow_na = TRUE)
  if (length(lambda) == 0) {
    abort_argument(lambda, "lambda", "at least one number")
  }
  score <- if (!is.null(truth)) regret_scorer(state, truth, optimum)
  replay <- replay_study(study, rules, lambda)
  tables <- lapply(seq_along(lambda), function(j) {
    path <- with_regrets(replay$path, score, lambda[j])
    row <- stats::setNames(replay$fired[, j], names(rules))
    if (!is.null(score)) {
      row <- c(row, hindsight = which.min(path$adjusted_regret), immediate = 1)
    }
    fired <- unname(!is.na(row))
    c(
      list(
        lambda = rep(lambda[j], length(row)), rule = names(row), fired = fired
      ),
      take_rows(path, replace(row, !fired, nrow(path)))
    )
  })
  new_frame(stack_columns(tables))
}

check_named_list <- function(x, arg, noun) {
  if (missing(x) || !rlang::is_bare_list(x) || length(x) == 0 ||
    !rlang::is_dictionaryish(x)) {
    abort_argument(x, arg, paste("a list of", noun, "with distinct names"))
  }
}

# A function from the ids of recommended points to their simple regrets.
regret_scorer <- function(state, truth, optimum) {
  domain <- study_domain(state)
  sign <- state$problem$sign
  if (missing(truth) || !(is.function(truth) || domain$is_table)) {
    abort_argument(truth, "truth", "a function, or a vector over candidates")
  }
  if (!is.function(truth)) {
    truth <- check_numbers(truth, "truth")
    check_length(truth, length(domain$key), "truth", "candidate", FALSE)
    optimum <- optimum %||% (sign * max(sign * truth))
  }
  optimum <- check_number(optimum, "optimum")
  function(ids) {
    value <- if (is.function(truth)) {
      true_values(truth, problem_present(state, ids), row_signature(ids))
    } else {
      truth[ids[[".row"]]]
    }
    sign * (optimum - value)
  }
}

true_values <- function(truth, columns, signature) {
  first <- which(!duplicated(signature))
  values <- vapply(first, function(row) {
    value <- call_user("truth", truth(new_frame(take_rows(columns, row))))
    check_one_per_row(value, is.numeric, 1, "truth", "number")
    as.double(value)
  }, 0)
  values[match(signature, signature[first])]
}

with_regrets <- function(path, score, lambda) {
  columns <- path[c("step", "spent")]
  if (!is.null(score)) {
    columns$regret <- score(path$ids)
    columns$adjusted_regret <- columns$regret +
      lambda * (path$spent - path$spent[1])
  }
  new_frame(columns)
}

# Walks through the log, pausing wherever the study chose between a search step
# and stopping. Returns the `path` of those moments, and for each rule and
# lambda the first of them at which it `fired`.
replay_study <- function(study, rules, lambda) {
  state <- new_state(study$problem, study$terms)
  fired <- matrix(NA_integer_, length(rules), length(lambda))
  memories <- array(list(), dim(fired))
  moments <- list()
  for (event in c(study$log, list(NULL))) {
    if (is_decision(event)) {
      # The hyperparameters are in the log, so nothing is refitted.
      state$memo <- event$memo %||% state$memo
      best <- recommended_ids(state)
      if (length(best[[1]]) > 0) {
        moments[[length(moments) + 1]] <- list(
          step = state$steps, spent = state$spent, ids = best
        )
        verdicts <- judge_all(state, rules, lambda, memories, is.na(fired))
        memories <- verdicts$memories
        fired[verdicts$fires] <- length(moments)
      }
    }
    if (!is.null(event)) {
      apply_event(state, event)
    }
  }
  list(path = as_path(moments), fired = fired)
}

is_decision <- function(event) {
  is.null(event) || (event$type == "suggest" && event$phase[1] == "search")
}

as_path <- function(moments) {
  if (length(moments) == 0) {
    abort("state", "The study has no successful result to analyse.")
  }
  list(
    step = vapply(moments, `[[`, 0L, "step"),
    spent = vapply(moments, `[[`, 0, "spent"),
    ids = stack_columns(lapply(moments, `[[`, "ids"))
  )
}

uses_lambda <- function(rule) {
  kinds <- c("gittins", "smooth_gittins", "recommended", "custom")
  inherits(rule, paste0("gi_stop_", kinds)) ||
    any(vapply(rule[["rules"]], uses_lambda, NA))
}

# Asks the rules that are `open`. Those blind to lambda are asked only once.
judge_all <- function(state, rules, lambda, memories, open) {
  fires <- open & FALSE
  own_lambda <- state$terms$lambda
  on.exit(state$terms["lambda"] <- list(own_lambda))
  blind <- !vapply(rules, uses_lambda, NA)
  survey <- NULL
  for (j in which(colSums(open) > 0)) {
    asked <- which(open[, j] & (j == 1 | !blind))
    if (length(asked) > 0) {
      state$terms["lambda"] <- list(if (!is.na(lambda[j])) lambda[j])
      # A second lambda reuses the forecasts of the first.
      survey <- survey_options(
        survey %||% view_options(c(problem_view(state), thorough = TRUE))
      )
    }
    for (k in asked) {
      verdict <- judge(rules[[k]], survey, memories[[k, j]])
      memories[k, j] <- list(verdict$memory)
      fires[k, if (blind[k]) TRUE else j] <- verdict$fires
    }
  }
  list(fires = fires, memories = memories)
}
