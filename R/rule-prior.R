# Means and variances on a range of 0 to 1.
published_priors <- list(
  general = c(0.5, 0.04),
  gsm8k = c(0.2, 0.01),
  piqa = c(0.4, 0.02),
  alpaca_eval = c(0.2, 0.01),
  mmlu_low = c(0.4, 0.02),
  mmlu_medium = c(0.6, 0.02),
  mmlu_high = c(0.75, 0.01)
)

#' A prior for the arms of a race
#'
#' What you believe of each arm's mean score before seeing any. A prior that is
#' too low makes the race settle for the first good arm, and one that is too
#' high makes it look at every arm for longer.
#'
#' In place of a `prior_normal()`, [gi_race()] takes the name of a published
#' prior, which it stretches from 0 to 1 onto its `range`. The first is known as
#' Gittins-G, and the others as Gittins-S. Those were chosen for the models of
#' their day, and today's score higher.
#'
#' | name | mean | variance |
#' |---|---|---|
#' | `"general"` | 0.5 | 0.04 |
#' | `"gsm8k"`, `"alpaca_eval"` | 0.2 | 0.01 |
#' | `"piqa"`, `"mmlu_low"` | 0.4 | 0.02 |
#' | `"mmlu_medium"` | 0.6 | 0.02 |
#' | `"mmlu_high"` | 0.75 | 0.01 |
#'
#' @param mean,sd Numeric vectors, in the units of the scores: one value for all
#'   arms, or one for each, matched by name if there are names. Every distinct
#'   `sd` needs stage tables of its own.
#' @return An object for the `prior` argument of [gi_race()].
#' @examples
#' hunch <- prior_normal(mean = c(small = 0.4, large = 0.7), sd = 0.15)
#' race <- gi_race(c("large", "small"), 500, lambda = 1e-4, prior = hunch)
#' gi_leaderboard(race)
#' @export
prior_normal <- function(mean, sd) {
  check_amounts(mean, "mean", lower = -Inf)
  check_amounts(check_numbers(sd, "sd", 0, above = TRUE), "sd")
  structure(list(mean = mean, sd = sd), class = "gi_prior")
}

#' @export
print.gi_prior <- function(x, ...) {
  cat("<prior: ", describe_prior(x), ">\n", sep = "")
  invisible(x)
}

describe_prior <- function(prior) {
  span <- function(x) paste(unique(format_number(range(x))), collapse = " to ")
  paste0("normal, mean ", span(prior$mean), ", sd ", span(prior$sd))
}

# A list of `mean` and `sd`, each of one value or of one for each arm.
check_prior <- function(prior, arms, range) {
  if (is.character(prior)) {
    name <- check_choice(prior, names(published_priors), "prior")
    prior <- prior_normal(
      range[1] + diff(range) * published_priors[[name]][1],
      diff(range) * sqrt(published_priors[[name]][2])
    )
  }
  check_class(
    prior, "gi_prior", "prior", "a prior_normal() or a published prior's name"
  )
  check_spread(min(prior$sd), "prior$sd", range)
  check_spread(max(prior$sd), "prior$sd", range)
  list(
    mean = check_numbers(
      per_arm(prior$mean, arms, "prior$mean"), "prior$mean", range[1], range[2],
      hint = "If the scores have another range, give it as `range`."
    ),
    sd = per_arm(prior$sd, arms, "prior$sd")
  )
}

per_arm <- function(x, arms, arg) {
  if (is.null(names(x))) {
    if (length(x) > 1) {
      check_length(x, length(arms), arg, "arm")
    }
    return(as.double(x))
  }
  as.double(x)[match_names(names(x), arms, arg, "arm")]
}

# Within these bounds, no ratio of variances overflows.
check_spread <- function(x, arg, range) {
  check_number(x, arg, 0, above = TRUE)
  check_number(x, arg, 1e-9 * diff(range), 1e9 * diff(range))
}
