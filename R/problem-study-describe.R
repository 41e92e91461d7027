# A study's own words in print() and summary().

#' @export
problem_describe.study_problem <- function(state) {
  problem <- state$problem
  domain <- study_domain(state)
  space <- problem$space
  space$table <- if (domain$is_table) domain$ids
  list(
    title = paste0(
      "A study to ", if (problem$sign > 0) "maximize" else "minimize",
      " an outcome, over ", describe_space(space), "."
    ),
    unit = "evaluation",
    details = function() study_details(state)
  )
}

study_details <- function(state) {
  problem <- state$problem
  warmup <- problem$stopping$warmup %||% problem$warmup
  c(
    paste0("It chooses ", problem$acquisition$label, "."),
    if (is.null(state$terms$lambda)) {
      paste0("It sets lambda ", problem$pacing$label, ".")
    } else if (inherits(problem$stopping, "gi_stop_gittins")) {
      paste0(
        "It stops ", problem$stopping$label, ", after a warm-up of ",
        count_of(warmup, "step"), "."
      )
    },
    paste0(
      "The preset is \"", problem$preset, "\", and the seed ",
      format(problem$seed, scientific = FALSE), "."
    ),
    doubt_the_premises(state),
    if (!is.null(study_belief(state)$outcome)) {
      c(describe_model(outcome_model(state)), doubt_the_stop(state))
    }
  )
}

# What the user stated, and the results contradict.
doubt_the_premises <- function(state) {
  problem <- state$problem
  done <- trials_in(state, "done")
  value <- state$ledger$value[done]
  exact <- identical(problem$noise, 0) & is.na(state$ledger$se[done])
  point <- do.call(paste, unname(trial_ids(state, done)))[exact]
  c(
    if (any(problem$sign * (value - problem$bound) > 0)) {
      "A result is better than `bound`, so the stop may come too soon."
    },
    if (!all(same_numbers(value[exact], value[exact][match(point, point)]))) {
      'Repeats of one point disagree. Use noise = "fitted" for such data.'
    }
  )
}

describe_model <- function(model) {
  estimates <- describe_row(as.list(stats::coef(model)), 1, digits = 3)
  c(
    paste0(describe_gp(model), " Its estimates: ", estimates, "."),
    describe_fit(summary(model))
  )
}

# A stop is false when the model rules out a gain that is there. So it counts
# results better than the others allowed, and asks if chance explains so many.
doubt_the_stop <- function(state) {
  left_out <- gp_leave_one_out(study_belief(state)$outcome$gp)
  z <- left_out$error / left_out$sd
  surprises <- sum(z > stats::qnorm(0.99))
  chance <- min(
    stats::pbinom(surprises - 1, length(z), 0.01, lower.tail = FALSE),
    length(z) * stats::pnorm(max(z), lower.tail = FALSE)
  )
  if (chance >= 0.005 || is.null(state$terms$lambda)) {
    return(NULL)
  }
  text <- paste0(
    "Do not trust the stop: the model is too sure of itself. ",
    "Left out in turn, ",
    surprises, " of ", length(z), " results beat its 99% bound, and one was ",
    format_number(max(z), 2), " standard deviations better than predicted. ",
    "Lower `lambda` with gi_update(), or raise `caution` in gi_surrogate()."
  )
  warn("calibration", "{text}")
  text
}
