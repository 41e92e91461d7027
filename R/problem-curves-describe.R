# What a study of curves recommends, and its own words in print().

#' @export
problem_best.curves_problem <- function(state, n) {
  runs <- curve_runs(state)
  rows <- utils::head(rank_runs(state, runs), n)
  ids <- c(runs$points$ids, list(.run = runs$number, .stage = runs$stage))
  list(
    ids = take_rows(ids, rows), value = state$problem$sign * runs$value[rows],
    se = replace(runs$se, !is_held(state, runs), NA)[rows]
  )
}

run_states <- function(runs) {
  states <- rep("paused", length(runs$number))
  states[runs$busy] <- "running"
  states[runs$failed] <- "failed"
  replace(states, runs$finished, "finished")
}

tally_runs <- function(states) {
  kinds <- c("finished", "running", "paused", "failed")
  counts <- tabulate(match(states, kinds), length(kinds))
  tally <- paste(format_count(counts), kinds)[counts > 0]
  paste0("Runs: ", toString(tally), ".")
}

#' @export
problem_describe.curves_problem <- function(state, outlook) {
  problem <- state$problem
  list(
    title = paste0(
      "Runs of up to ", count_of(problem$stages, "stage"), ", to ",
      direction_of(problem$sign), " their ", problem$target, " value, over ",
      describe_domain(state), "."
    ),
    unit = "stage", notes = describe_runs(state),
    gaps = function() describe_untried(state, curve_runs(state)$points$ids),
    details = function() curves_details(state)
  )
}

describe_runs <- function(state) {
  runs <- curve_runs(state)
  if (length(runs$number) == 0) {
    return(NULL)
  }
  provisional <- !any(is_held(state, runs)) &&
    length(rank_runs(state, runs)) > 0
  paste0(
    tally_runs(run_states(runs)),
    if (provisional) " The best above is not yet a final value."
  )
}

curves_details <- function(state) {
  problem <- state$problem
  model <- curves_model(state)
  c(
    paste0("It chooses ", problem$acquisition$label, "."),
    if (!is.null(state$terms$lambda)) {
      paste0("It stops ", problem$stopping$label, ".")
    },
    paste0("It compares runs at stages ", toString(knots_of(state)), "."),
    if (!is.null(model)) model_report(model)$lines(),
    paste0("The seed is ", format(problem$seed, scientific = FALSE), ".")
  )
}

# Readings that stand out from those on both sides, by a margin that matters
# between runs. A run's last one has only one side, and may rise while it lasts.
#' @export
problem_strays.curves_problem <- function(state) {
  strays <- double(state$trials)
  runs <- curve_runs(state)
  cells <- runs$cells
  later <- which(diff(cells$run) == 0) + 1
  finals <- runs$value[runs$reached > 0]
  if (!is_robust(state) || length(later) < stray_report$least) {
    return(strays)
  }
  reading <- state$problem$sign * state$ledger$value[cells$trial]
  step <- reading[later] - reading[later - 1]
  back <- -step[match(later + 1, later)]
  open <- is.na(back) & !runs$finished[cells$run[later]]
  back[is.na(back)] <- replace(step, open & step > 0, 0)[is.na(back)]
  limit <- max(
    spike_report$steps * stats::quantile(abs(step), spike_report$quantile),
    stats::mad(finals)
  )
  far <- sign(step) == sign(back) & pmin.int(abs(step), abs(back)) > limit
  replace(strays, cells$trial[later[far]], sign(step[far]))
}
