# A study's own words in print() and summary().

#' @export
problem_describe.study_problem <- function(state, outlook) {
  list(
    title = paste0(
      "A study to ", direction_of(state$problem$sign), " an outcome, over ",
      describe_domain(state), "."
    ),
    unit = "evaluation",
    notes = c(
      describe_sizes(state), describe_measures(state), describe_sources(state),
      describe_changes(state)
    ),
    seeking = if (is_seeking(state)) {
      "it is looking for a point that meets the limits."
    },
    evidence = if (is_seeking(state)) {
      "None is likely enough to meet the limits; gi_update() can relax them."
    },
    gaps = function() describe_untried(state, study_evidence(state)$points$ids),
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
    if (!is.null(lone_outcome_model(state))) {
      model_report(lone_outcome_model(state))$lines()
    }
  )
}

is_seeking <- function(state) {
  !is.null(state$terms[["limits"]]) &&
    length(study_evidence(state)$value) > 0 &&
    length(rank_successes(state)$rows) == 0
}

describe_sizes <- function(state) {
  evidence <- study_evidence(state)
  range <- state$problem[["size"]]
  c(
    if (!is.null(range)) {
      paste0(
        "Sizes: ", paste(format_count(unique(range)), collapse = " to "),
        " units a try, and ", format_count(sum(evidence$size)),
        " in the results."
      )
    },
    if (any(evidence$block > 0)) {
      paste0(
        "The results come from ", count_of(max(evidence$block), "block"),
        ". Estimates are for an average one."
      )
    }
  )
}

describe_measures <- function(state) {
  terms <- state$terms
  evidence <- study_evidence(state)
  trial <- evidence$trial[evidence$done]
  standings <- point_standings(state)
  c(
    if (!is.null(weights_of(terms))) {
      paste0("The total is ", describe_total(weights_of(terms)), ".")
    },
    if (!is.null(terms[["limits"]])) {
      paste0("Limits: ", describe_limits(terms$limits), ".")
    },
    if (is_seeking(state)) describe_nearest(terms$limits, standings, trial),
    unlist(Map(function(value, name) {
      if (anyNA(value)) {
        paste0(
          "Missing: ", name, " for trial ", list_values(trial[is.na(value)]),
          ", which cannot be recommended without it."
        )
      }
    }, standings$measures, names(standings$measures)), use.names = FALSE)
  )
}

# The nearest miss, by its worst excess in that measure's standard deviations.
describe_nearest <- function(limits, standings, trial) {
  measures <- standings$measures[names(limits)]
  excess <- do.call(pmax.int, unname(Map(function(value, range) {
    spread <- stats::sd(value, na.rm = TRUE)
    excess_over(value, range) / if (isTRUE(spread > 0)) spread else 1
  }, measures, limits)))
  row <- which.min(excess)
  paste0(
    "Nothing on offer is known to meet them.",
    if (length(row) > 0) {
      paste0(
        " The nearest is trial ", trial[row], ", with ",
        describe_row(measures, row), "."
      )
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
    if (length(past_bound(state, done)) > 0) {
      "A result is better than `bound`, so the stop may come too soon."
    },
    if (!all(same_numbers(value[exact], value[exact][match(point, point)]))) {
      'Repeats of one point disagree. Use noise = "fitted" for such data.'
    }
  )
}

#' @export
problem_strays.study_problem <- function(state) {
  found <- cached(state$cache, "strays", state$revision, {
    evidence <- study_evidence(state)
    # Reading the trials must not depend on a user's own model.
    own <- inherits(state$problem$surrogate, "gi_surrogate_custom")
    model <- if (!own && is_robust(state)) lone_outcome_model(state)
    list(trial = evidence$trial[evidence$done], side = model_strays(model))
  })
  replace(double(state$trials), found$trial, found$side)
}
