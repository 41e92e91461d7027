# A race in words, for print() and summary().

#' @export
problem_describe.race_problem <- function(state, outlook) {
  belief <- race_belief(state)
  problem <- belief$problem
  words <- race_words(belief, outlook)
  list(
    title = paste0(
      "A race of ", count_of(length(belief$price), "arm"), " on ",
      count_of(belief$items, "item"), ", for ", describe_goal(problem), "."
    ),
    unit = "score", evidence = words$evidence,
    notes = c(
      words$choice, describe_claim(belief), describe_items(problem),
      describe_saving(state), describe_losses(belief)
    ),
    terms = describe_confident_terms(belief),
    verdict = describe_confident_verdict(belief, outlook),
    details = function() describe_race_method(belief, words)
  )
}

# What each kind of race has to say for itself.
race_words <- function(belief, outlook) UseMethod("race_words", belief$kind)

#' @export
race_words.pooled_race <- function(belief, outlook) {
  list(
    choice = describe_choice(belief), batch = "up to ",
    evidence = describe_contest(belief, outlook)
  )
}

# The published stop compares the index with a finished arm, not with the best.
#' @export
race_words.independent_race <- function(belief, outlook) {
  finished <- belief$by_final$top()
  outlook$best <- belief$problem$sign * finished
  list(
    evidence = if (is.na(outlook$margin) || belief$recommends) {
      NULL
    } else if (finished == -Inf) {
      "No arm has been scored on every item yet."
    } else {
      compare_index(outlook, "the best finished arm's score")
    },
    features = if (!is.null(belief$problem$features)) {
      "Features: not used, since this method takes arms to be independent."
    }
  )
}

describe_goal <- function(problem) {
  best <- paste(if (problem$sign > 0) "highest" else "lowest", "mean score")
  if (!is.null(problem$within)) {
    paste(
      "the cheapest arm within", format_number(problem$within), "of the", best
    )
  } else if (isTRUE(problem$top > 1)) {
    paste0("the ", format_count(problem$top), " ", best, "s")
  } else {
    paste("the", best)
  }
}

describe_choice <- function(belief) {
  problem <- belief$problem
  arms <- chosen_arms(belief)
  if (length(arms) == 0) {
    return(NULL)
  }
  arms <- arms[order(-belief$merit[arms])]
  count <- belief$count[arms]
  c(
    if (problem$top > 1) {
      paste0("The top arms: ", list_values(belief$roster$arms[arms], 10), ".")
    },
    if (!is.null(problem$within)) describe_bargain(belief, arms),
    if (any(count < belief$end[arms])) {
      paste0(
        if (problem$top > 1) "Each has" else "It has", " been scored on ",
        paste(format_count(unique(range(count))), collapse = " to "),
        " of the items",
        if (!problem$exact) "; `exact = TRUE` would score it on all", "."
      )
    }
  )
}

describe_bargain <- function(belief, pick) {
  leader <- top_arm(belief, belief$merit)
  if (leader == pick) {
    return("No cheaper arm looks to be within the margin of it.")
  }
  paste0(
    "It costs ", format_number(belief$price[pick], 3), " an item. The leader, ",
    list_values(belief$roster$arms[leader]), ", costs ",
    format_number(belief$price[leader], 3), " and scores about ",
    format_number(belief$problem$sign * belief$mean[leader]), "."
  )
}

# The model's `chance` that the goal is met, and the `confidence` that the
# scores alone give, to within the `tolerance` of stop_confident().
race_claim <- function(belief) {
  rule <- belief$confident
  tolerance <- rule$tolerance %||% 0
  reached <- if (!is.null(rule)) confidence_reached(belief, tolerance)
  list(
    tolerance = tolerance, chance = chance_of_goal(belief, tolerance),
    confidence = reached %||% NA_real_
  )
}

describe_claim <- function(belief) {
  claim <- race_claim(belief)
  if (is.na(claim$chance)) {
    return(NULL)
  }
  goal <- state_goal(belief$problem, claim$tolerance)
  chance <- state_chance(claim$chance, all(belief$sd[belief$alive] == 0))
  if (is.na(claim$confidence)) {
    return(paste0("Chance: ", chance, ", by the model, that ", goal, "."))
  }
  # Confidence is never rounded up.
  percent <- floor(1000 * claim$confidence + 1e-9) / 10
  paste0(
    "Confidence: ",
    if (percent > 0) paste0(format_number(percent), "%") else "none yet",
    " that ", goal, ", by the scores alone.",
    if (claim$confidence < belief$confident$level) {
      paste0(
        " The model puts the chance at ", chance, ". ", describe_shown(belief)
      )
    }
  )
}

# Confidence goes by the least tested rival, so it is nil for most of a race.
# This is what the scores do show by then. A bound past half the range says
# nothing.
describe_shown <- function(belief) {
  problem <- belief$problem
  rule <- belief$confident
  chosen <- recommended_arms(belief)
  claims <- open_claims(belief, rule, chosen)
  left <- sum(Reduce(`|`, lapply(claims, `[[`, "rivals")))
  lead <- if (is.null(problem$within)) tolerance_reached(belief, rule) else Inf
  paste0(
    "The scores have yet to rule out ", format_count(left), " of ",
    count_of(sum(belief$alive) - length(chosen), "rival"),
    if (lead > 0 && lead <= diff(problem$range) / 2) {
      digit <- 10^(floor(log10(lead)) - 1)
      shown <- state_goal(problem, digit * ceiling(lead / digit))
      paste0(", but show with ", state_level(rule), " that ", shown)
    },
    "."
  )
}

state_level <- function(rule) {
  paste0(format_number(100 * rule$level, 10), "% confidence")
}

# A model cannot be certain of what is not `known`.
state_chance <- function(chance, known) {
  held <- if (known) chance else clamp(chance, 0.01, 0.99)
  paste0(
    round(100 * held), "%",
    if (held < chance) " or more" else if (held > chance) " or less"
  )
}

state_goal <- function(problem, tolerance) {
  by <- if (tolerance > 0) paste(" by more than", format_number(tolerance))
  if (!is.null(problem$within)) {
    paste0(
      "it is the cheapest arm within the margin",
      if (tolerance > 0) paste(", give or take", format_number(tolerance))
    )
  } else {
    whom <- if (isTRUE(problem$top > 1)) "any of them" else "it"
    paste0("no other arm beats ", whom, by)
  }
}

describe_confident_terms <- function(belief) {
  if (ends_on_confidence(belief$problem$stopping, belief$given_lambda)) {
    paste0("Terms: it stops ", belief$problem$stopping$label, ".")
  }
}

# NULL where the words of any problem serve.
describe_confident_verdict <- function(belief, outlook) {
  rule <- belief$confident
  if (is.null(rule)) {
    return(NULL)
  }
  reached <- confidence_reached(belief, rule$tolerance) >= rule$level
  opening <- if (reached) {
    switch(outlook$reason, converged = "Stopped: it reached")
  } else {
    switch(outlook$reason,
      continue = "Going on: it has yet to reach",
      budget = "Stopped: the budget ended before",
      exhausted = "Stopped: no score that is left could bring"
    )
  }
  if (!is.null(opening)) paste0(opening, " ", state_level(rule), ".")
}

describe_contest <- function(belief, outlook) {
  problem <- belief$problem
  if (is.na(outlook$margin)) {
    return(NULL)
  }
  chosen <- chosen_arms(belief)
  if (outlook$margin == Inf) {
    return(if (length(chosen) < problem$top) {
      "Too few arms have a score yet."
    } else {
      "The winner is still to be scored on every item."
    })
  }
  if (sum(belief$alive) <= length(chosen)) {
    return("No other arm is in the race.")
  }
  if (outlook$margin == 0 || is.na(outlook$index)) {
    return("The leaders are too close to be worth telling apart.")
  }
  outlook$best <- outlook$index - problem$sign * outlook$margin
  plain <- problem$top == 1 && is.null(problem$within) && !problem$exact
  bar <- if (plain) "the best value" else "the value to beat"
  paste(compare_index(outlook, bar), "It allows for the doubt about both arms.")
}

describe_race_method <- function(belief, words) {
  problem <- belief$problem
  c(
    paste0("Next arm: ", problem$acquisition$label, "."),
    paste0("Stop: ", problem$stopping$label, "."),
    if (isTRUE(problem$learns_prior)) {
      describe_learned_prior(belief)
    } else {
      paste0("Prior: ", describe_prior(belief$roster), ".")
    },
    words$features,
    paste0(
      "Scores: from ", problem$range[1], " to ", problem$range[2],
      if (!isTRUE(problem$learns_noise)) {
        paste0(", with noise of sd ", format_number(problem$noise))
      },
      ", in batches of ", words$batch, problem$batch,
      ". The target is the ", problem$target, " mean."
    ),
    if (isTRUE(problem$learns_noise)) describe_learned_noise(belief),
    describe_relatives(belief)
  )
}

describe_relatives <- function(belief) {
  arms <- setdiff(which(belief$likeness >= relative_likeness), belief$anchor)
  if (length(arms) > 0) {
    paste0(
      "Arms that answer much as ",
      list_values(belief$roster$arms[belief$anchor]), " does: ",
      list_values(belief$roster$arms[arms[order(-belief$likeness[arms])]]), "."
    )
  }
}

describe_learned_prior <- function(belief) {
  share <- variance_shares(belief$model)
  names <- ifelse(names(share) == ".price", "price", format_value(names(share)))
  names[1] <- "each arm alone"
  shown <- first_of(order(-share), 6)
  paste0(
    "Prior: learned from the arms, within the range of the scores.",
    if (length(share) > 1 && sum(belief$count > 0) > 1) {
      paste0(" Their differences are put down to ", paste0(
        names[shown], " (", round(100 * share[shown]), "%)",
        collapse = ", "
      ), ".")
    }
  )
}

describe_learned_noise <- function(belief) {
  model <- belief$model
  noise <- model$width * race_targets(model, which(belief$count > 0))$noise
  paste0(
    "Difficulty: arms take the same items, and it is allowed for.",
    if (length(noise) > 0) {
      paste0(
        " The noise that is left has an sd of ",
        paste(unique(format_number(range(noise), 2)), collapse = " to "),
        ", by arm."
      )
    }
  )
}

describe_saving <- function(state) {
  saving <- race_saving(state)
  if (!is.na(saving$saved) && saving$spent > 0) {
    paste0(
      "Saving: ", format_number(100 * saving$saved, 3), "% of the ",
      if (is_learned(state$terms$cost)) "estimated ",
      format_number(saving$full_cost), " that scoring everything would cost."
    )
  }
}
