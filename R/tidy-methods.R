# The methods paragraph of a report. Each sentence is vignette("methods") for
# the settings that this study has, so rules are in the present tense: they hold
# whether or not it has got so far.

# The `paragraph`, the `references` that it cites, the `changes` on the way, and
# any table of `inputs`, with their `constraints`.
methods_words <- function(x) {
  state <- state_of(x)
  problem <- state$problem
  changes <- change_words(x, state)
  sentences <- c(
    paste0(
      "This report was made with the R package gittinsopt ",
      utils::packageVersion("gittinsopt"), " (The gittinsopt authors 2026). ",
      "The search has ",
      if (!is.null(problem[["preset"]])) {
        paste0("the preset \"", problem$preset, "\" and ")
      },
      "the seed ", plain_numerals(problem$seed), "."
    ),
    switch(class(x)[1],
      gi_study = study_methods(state),
      gi_curves = curves_methods(state),
      gi_race = race_methods(state),
      gi_boxes = boxes_methods(state)
    ),
    choice_methods(state, class(x)[1]), cost_methods(state),
    stop_methods(state, class(x)[1]), history_methods(x, state),
    if (length(changes) > 0) {
      "The terms or the options were changed on the way; these are the last."
    }
  )
  paragraph <- paste(sentences, collapse = " ")
  known <- method_references()
  cited <- vapply(known$key, grepl, NA, paragraph, fixed = TRUE)
  domain <- if (!is.null(problem[["space"]])) study_domain(state)
  inputs <- domain$inputs
  list(
    paragraph = paragraph, references = take_rows(known, cited),
    changes = changes, constraints = c(
      vapply(domain$linear, format, ""),
      if (!is.null(domain$constraint) || "constraint" %in% state$lacking) {
        "Those of the user's function."
      }
    ),
    inputs = if (!is.null(inputs)) {
      list(Input = names(inputs), Values = vapply(inputs, format, ""))
    }
  )
}

curves_methods <- function(state) {
  problem <- state$problem
  c(
    design_methods(state, "run"),
    paste0(
      "A run has up to ", count_of(problem$stages, "stage"), ", can be paused ",
      "and resumed, and is judged by its ", problem$target, " value. Each ",
      "change along a curve is modelled by a regression on its level and its ",
      "last change, with errors that are a Gaussian process over the inputs, ",
      "so a run's forecast is a Gaussian walk."
    ),
    if (!is.null(curves_model(state)[["finals"]])) {
      paste(
        "Final values have a Gaussian process of their own, which reads a",
        "finished run exactly, and any other through its forecast."
      )
    }
  )
}

race_methods <- function(state) {
  problem <- state$problem
  c(
    paste0(
      "Arms are scored from ", problem$range[1], " to ", problem$range[2],
      ", in batches of up to ", count_of(problem$batch, "item"), ", to find ",
      describe_goal(problem), "."
    ),
    describe_items(problem), failure_methods(state),
    if (problem$pooled) {
      paste0(
        "A score is modelled by a probit of its arm's ability less its item's ",
        "difficulty, with the posterior approximated by expectation ",
        "propagation (Minka 2001). The abilities' prior is ",
        if (problem$learns_prior) "learned from the arms" else "the user's",
        if (!is.null(problem$features)) " and their features", "."
      )
    } else {
      paste0(
        "An arm's scores are modelled as independent and normal, with a ",
        "standard deviation of ", format_number(problem$noise), " and a ",
        "normal prior on their mean (Xie, He and Cao 2026)."
      )
    },
    if (!isTRUE(problem$acquisition$plain_means)) {
      paste0(
        "Arms are ranked by their estimate",
        if (problem$z > 0) {
          times <- format_number(problem$z)
          paste(", made worse by", times, "times its standard error")
        }, "."
      )
    },
    if (!is.null(confident_rule(problem$stopping))) {
      paste(
        "Confidence comes from tests by betting on items in a random order",
        "(Waudby-Smith and Ramdas 2023), which hold at any stopping time and",
        "do not use the model."
      )
    }
  )
}

failure_methods <- function(state) {
  if (state$failed > 0) {
    paste("An item that an arm keeps failing is", switch(
      state$problem[["failed"]] %||% "unknown",
      unknown = "forecast from its other items.",
      worst = "given the worst score.",
      ignore = "left out of its mean."
    ))
  }
}

boxes_methods <- function(state) {
  paste0(
    "The boxes are taken to be independent, with the laws and costs that the ",
    "user gave. The recommendation is the best prize in hand",
    if (!is.null(state$problem$fallback)) ", or the fallback if that is better",
    "."
  )
}

# A rule's label, with the settings that it was given.
rule_words <- function(rule) {
  if (!is.null(rule[["rules"]])) {
    joint <- if (inherits(rule, "gi_stop_any")) ", or " else ", and "
    return(paste(vapply(rule$rules, rule_words, ""), collapse = joint))
  }
  settings <- Filter(is_number, unclass(rule))
  paste0(
    sub("\\byour\\b", "the user's", rule$label),
    if (length(settings) > 0) paste0(" (", describe_row(settings, 1), ")")
  )
}

choice_methods <- function(state, kind) {
  rule <- state$problem$acquisition
  if (!inherits(rule, "gi_acq_pbgi")) {
    how <- sub("^by ", "", rule_words(rule))
    return(paste0("The next try is chosen by ", how, "."))
  }
  pooled <- isTRUE(state$problem[["pooled"]])
  paste0(
    "The next try is chosen by the Gittins index, the sure payoff at which ",
    "exploring an option is just worth its price",
    switch(kind,
      gi_study = " (Xie et al. 2024)",
      gi_boxes = " (Weitzman 1979; Dumitriu, Tetali and Winkler 2003)",
      gi_curves = ", in a heuristic extension to runs of Xie et al. 2024",
      if (pooled) ", in a heuristic extension of Xie, He and Cao 2026"
    ), "."
  )
}

cost_methods <- function(state) {
  cost <- state$terms$cost
  if (is.null(cost)) {
    return(NULL)
  }
  how <- if (is_function_place(cost)) {
    "given by the user's function"
  } else if (is_learned(cost)) {
    "learned from the costs recorded so far"
  } else if (is.numeric(cost) && length(cost) == 1) {
    format_number(cost)
  } else {
    "that which the user gave for its option"
  }
  change <- state$terms[["change"]]
  paste0(
    "The expected cost of a measurement is ", how,
    if (!is.null(change)) {
      paste0(
        ", plus ", list_changes(change), ". The index spreads the cost of a ",
        "change over the tries expected to follow it, and a batch is ordered ",
        "to save changes"
      )
    }, "."
  )
}

stop_methods <- function(state, kind) {
  terms <- state$terms
  problem <- state$problem
  rule <- problem$stopping
  priced <- !is.null(terms$lambda %||% terms$auto)
  own <- inherits(rule, "gi_stop_gittins")
  warmup <- if (own && is.null(rule$warmup)) problem$warmup
  stops <- c(
    if (!inherits(rule, "gi_stop_never") && (priced || !own)) {
      paste0(
        rule_words(rule),
        if (own && kind == "gi_study") " (Xie et al. 2025)",
        if (isTRUE(warmup > 0)) {
          paste(" after a warm-up of", count_of(warmup, "step"))
        }
      )
    },
    if (is.finite(terms$budget)) {
      budget <- format_number(terms$budget, 7)
      paste("when the budget of", budget, "covers no more")
    },
    if (is.finite(terms$max_steps)) {
      paste("after", count_of(terms$max_steps, "step"))
    },
    if (is.finite(problem$max_failures)) {
      paste("after", count_of(problem$max_failures, "failure"), "in a row")
    },
    "when nothing is left to try"
  )
  c(
    if (!is.null(terms$lambda)) {
      paste0(
        "One unit of cost is priced at ", format_number(terms$lambda),
        " of the outcome (lambda)",
        if (!is.null(terms$auto)) ", as chosen from the first results", "."
      )
    } else if (priced) {
      "The price of a unit of cost (lambda) is set from the first results."
    } else {
      paste0(
        "The price of a unit of cost (lambda) is set ",
        if (is.null(problem$pacing)) {
          "so as to use the budget"
        } else {
          rule_words(problem$pacing)
        }, "."
      )
    },
    paste0("The search stops ", paste(stops, collapse = "; or "), ".")
  )
}

# What was done by hand, which a reader could not guess from the rules.
history_methods <- function(x, state) {
  type <- unlist(field_of(x$log, "type"))
  ledger <- state$ledger
  trial <- seq_len(state$trials)
  trial <- trial[ledger$phase[trial] != "imported"]
  asked <- ledger$asked[trial][!duplicated(ledger$suggestion[trial])]
  batch <- max(0, tabulate(match(asked, asked)))
  count <- function(kind) {
    length(unique(unlist(state$touched[which(type == kind)])))
  }
  mended <- count("correct")
  withdrawn <- count("withdraw")
  c(
    if (batch > 1) {
      paste("Up to", format_count(batch), "suggestions were made at a time.")
    },
    if (own_imports(state) > 0) {
      imported <- count_of(own_imports(state), "result")
      paste0("Imported, and not charged: ", imported, ".")
    },
    if (mended > 0) {
      paste0("Corrected afterwards: ", count_of(mended, "result"), ".")
    },
    if (withdrawn > 0) {
      paste0("Withdrawn afterwards: ", count_of(withdrawn, "trial"), ".")
    }
  )
}

# For each work, the `key` by which it is cited, its `text` and any `doi`. The
# papers are those of inst/CITATION, with the older ones that the methods cite.
method_references <- function() {
  entries <- utils::citation("gittinsopt")
  own <- lapply(seq_along(entries), function(k) {
    entry <- entries[k]
    part <- if (is.null(entry$doi)) "given" else "family"
    family <- format(entry$author, include = part)
    authors <- sub(", ([^,]*)$", " and \\1", toString(family))
    where <- entry$booktitle %||% entry$note
    short <- if (length(family) > 3) paste(family[1], "et al.") else authors
    list(
      key = paste(short, entry$year),
      text = paste0(
        authors, " (", entry$year, "). ", gsub("[{}]", "", entry$title), ".",
        if (!is.null(where)) paste0(" ", where, ".")
      ),
      doi = entry$doi %||% NA_character_
    )
  })
  older <- list(
    key = c(
      "Dumitriu, Tetali and Winkler 2003", "Minka 2001",
      "Waudby-Smith and Ramdas 2023", "Weitzman 1979"
    ),
    text = c(
      paste(
        "Dumitriu, Tetali and Winkler (2003). On playing golf with two balls.",
        "SIAM Journal on Discrete Mathematics, 16, 604-615."
      ),
      paste(
        "Minka (2001). Expectation propagation for approximate Bayesian",
        "inference. UAI."
      ),
      paste(
        "Waudby-Smith and Ramdas (2023). Estimating means of bounded random",
        "variables by betting."
      ),
      paste(
        "Weitzman (1979). Optimal search for the best alternative.",
        "Econometrica, 47, 641-654."
      )
    ),
    doi = rep(NA_character_, 4)
  )
  all <- stack_columns(c(own, list(older)))
  take_rows(all, order(all$key, method = "radix"))
}
