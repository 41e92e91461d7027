# The Findings page: what the results add up to.

dash_ranking_rows <- 25

dash_findings_ui <- function(ns) {
  shiny::tagList(
    shiny::div(
      class = "gi-columns",
      dash_card("What may be left", shiny::uiOutput(ns("shortfall"))),
      dash_card(
        "Report",
        dash_help(
          "One page to mail or print: the verdict, plots, methods and every",
          "trial. It takes the labels typed on the Plots page."
        ),
        dash_bar(dash_download_button(ns("report"), "Download report"))
      )
    ),
    shiny::div(`data-gi-form` = "versus", shiny::uiOutput(ns("comparing"))),
    shiny::uiOutput(ns("effects")), shiny::uiOutput(ns("front")),
    dash_card(
      "Ranking",
      form = "ranking",
      controls = dash_bar(
        dash_button("rank", "Previous", "previous"),
        dash_button("rank", "Next", "next")
      ),
      shiny::uiOutput(ns("ranking"), class = "gi-scroll gi-compact"),
      dash_bar(dash_csv_buttons(ns("ranks"), "Download ranking"))
    )
  )
}

dash_findings_server <- function(desk) {
  # These take draws from the model, so they wait for the rest of the page.
  render <- function(name, card) {
    dash_render(desk, name, {
      shiny::req(desk$settled())
      card(desk$study())
    })
  }
  render("shortfall", dash_shortfall_text)
  render("effects", dash_effects_card)
  render("front", dash_front_card)
  dash_ranking_server(desk)
  dash_versus_server(desk)
  dash_download(desk, "report", "-report.html", function(path) {
    view <- desk$view()
    gi_report(
      desk$study(), path,
      outcome_label = view$outcome, cost_label = view$cost
    )
  })
}

dash_shortfall_text <- function(study) {
  gap <- gi_shortfall(study, verdict_level)
  if (is.na(gap$.expected)) {
    return(dash_empty("It is too early to say."))
  }
  shiny::tagList(
    shiny::p(shortfall_words(gap, verdict_level, dash_format)),
    dash_help("This is by the model, and takes no account of cost.")
  )
}

dash_effects_card <- function(study) {
  if (!inherits(study, "gi_study")) {
    return(NULL)
  }
  table <- function(effects) {
    dash_table(
      dash_value_column("Setting", effects$input),
      dash_value_column("From", effects$from),
      dash_value_column("To", effects$to),
      dash_value_column("Changes the result by", effects$.effect, 3),
      dash_interval_column("90% interval", effects, 2),
      dash_percent_column("Share", effects$.share)
    )
  }
  dash_card(
    "What each setting does",
    shiny::div(class = "gi-scroll gi-compact", tryCatch(
      table(gi_effects(study)),
      gittinsopt_error_state = function(cause) dash_empty(dash_sentence(cause))
    )),
    dash_help(
      "Each row compares the two values whose effects differ most. Its share",
      "is the part of the variation in the result that the setting explains."
    )
  )
}

dash_front_card <- function(study) {
  if (!"front" %in% plot_types(study)) {
    return(NULL)
  }
  front <- utils::head(new_frame(c(gi_front(study))), dash_most_pending)
  met <- front[[".feasible"]]
  dash_card(
    "The trade-offs",
    shiny::div(class = "gi-scroll gi-compact", dash_best_table(
      front, gi_trials(study),
      last = if (!is.null(met)) {
        dash_value_column("Limits", ifelse(met, "met", "missed"))
      }
    )),
    dash_help(
      "No other trial beats one of these on every measure. To choose",
      "differently among them, change the limits or weights under Terms."
    )
  )
}

# Every option -----------------------------------------------------------------

dash_ranking <- function(study) {
  if (inherits(study, "gi_race")) gi_leaderboard(study) else gi_best(study, Inf)
}

dash_ranking_server <- function(desk) {
  ranking <- shiny::reactive(dash_or_explain(dash_ranking(desk$current())))
  page <- dash_per_study(desk, 1)
  pages <- function() max(ceiling(nrow(ranking()) / dash_ranking_rows), 1)
  dash_render(desk, "ranking", {
    dash_ranking_table(ranking(), min(page(), pages()), desk$trials())
  })
  dash_on_click(desk, "rank", writes = FALSE, function(study, request) {
    page(clamp(page() + if (request$arg == "next") 1 else -1, 1, pages()))
    NULL
  })
  dash_csv_download(desk, "ranks", "-ranking.csv", dash_ranking)
}

dash_ranking_table <- function(ranking, page, trials) {
  place <- (page - 1) * dash_ranking_rows + seq_len(dash_ranking_rows)
  place <- place[place <= nrow(ranking)]
  rows <- ranking[place, , drop = FALSE]
  shiny::tagList(
    dash_best_table(
      rows, trials, dash_column("Place", sprintf("%.0f", place), "gi-trial"),
      if (".p_best" %in% names(rows)) {
        chance <- for_percentages(ranking)$.p_best[place]
        paste0(
          dash_interval_column("90% interval", rows, 3),
          dash_percent_column("Chance of being best", chance),
          dash_value_column("Scores", rows$.n),
          dash_value_column("State", rows$.state)
        )
      }
    ),
    if (nrow(ranking) > length(place)) {
      dash_help(
        "Places", format_count(min(place)), "to", format_count(max(place)),
        "of", paste0(format_count(nrow(ranking)), ".")
      )
    }
  )
}

# Two arms ---------------------------------------------------------------------

dash_versus_server <- function(desk) {
  pair <- dash_per_study(desk)
  dash_render(desk, "comparing", {
    if (inherits(desk$study(), "gi_race")) {
      dash_card(
        "Compare two arms",
        dash_bar(
          dash_labelled("Arm", dash_input("a", placeholder = "the leader")),
          dash_labelled("With", dash_input("b", placeholder = "the next best")),
          dash_button("compare", "Compare", primary = TRUE)
        ),
        shiny::uiOutput(desk$ns("versus"), class = "gi-scroll gi-compact")
      )
    }
  })
  dash_render(desk, "versus", {
    if (!is.null(pair())) dash_versus_text(desk$current(), pair())
  })
  dash_on_click(desk, "compare", writes = FALSE, function(study, request) {
    typed <- dash_field(request, c("a", "b"))
    arms <- as.character(dash_or_explain(gi_leaderboard(study))$arm)
    chosen <- arms[match_loosely(typed, arms)]
    unknown <- typed[nzchar(typed) & is.na(chosen)]
    if (length(unknown) > 0) {
      abort("input", "The arm {list_values(unknown[1])}
                      {unknown_label(unknown[1], arms)}")
    }
    blank <- is.na(chosen)
    chosen[blank] <- setdiff(arms, chosen)[seq_len(sum(blank))]
    if (anyNA(chosen) || chosen[1] == chosen[2]) {
      abort("input", "Name two different arms.")
    }
    pair(chosen)
    NULL
  })
}

dash_versus_text <- function(race, pair) {
  found <- gi_versus(race, pair[1], pair[2])
  if (found$.n == 0) {
    return(dash_empty("These two have no scored item in common yet."))
  }
  shiny::tagList(
    dash_table(
      dash_value_column("Arms", paste(pair, collapse = " less ")),
      dash_value_column("Difference", found$.difference, 3),
      dash_interval_column("95% interval", found, 2),
      dash_percent_column("Chance that the first is better", found$.p_better),
      dash_value_column("Items in common", found$.n)
    ),
    dash_help(
      "From the scores alone. It favours an arm that was picked for leading."
    )
  )
}
