# The page on which to try a lambda, and to change the terms.

dash_lambda_help <- paste(
  "Lambda is the smallest gain in the result that is worth one unit of cost.",
  "If a point of yield is worth 200 dollars and costs are in dollars, it is",
  "1 / 200 = 0.005. A smaller lambda searches for longer."
)

dash_terms_ui <- function(ns) {
  shiny::tagList(
    dash_card(
      "Try another lambda",
      form = "what-if",
      dash_help(dash_lambda_help, "Trying one changes nothing."),
      dash_bar(
        dash_labelled(
          "Lambda to try",
          dash_input("lambda", placeholder = "blank for a range")
        ),
        dash_button("try", "Try", primary = TRUE)
      ),
      shiny::uiOutput(ns("what_if"), class = "gi-scroll")
    ),
    dash_card(
      "The study's terms",
      form = "terms",
      shiny::uiOutput(ns("terms")), shiny::uiOutput(ns("saving"))
    )
  )
}

dash_terms_server <- function(desk) {
  tried <- shiny::reactiveVal()
  dash_render(desk, "what_if", {
    if (identical(tried()$study, desk$current())) {
      dash_what_if_table(tried(), desk$current(), desk$trials(), desk$read_only)
    }
  })
  dash_render(desk, "terms", dash_scoped(
    desk, dash_terms_fields(desk$current(), desk$read_only)
  ))
  dash_render(desk, "saving", writes = TRUE, dash_bar(
    dash_button("update", "Save terms", primary = TRUE)
  ))
  dash_on_click(desk, "try", writes = FALSE, function(study, request) {
    tried(list(
      rows = gi_what_if(study, dash_positive(request, "lambda", "lambda")),
      study = study, version = gi_version(study), terms = dash_terms(study)
    ))
    NULL
  })
  dash_on_click(desk, "adopt", function(study, request) {
    dash_update(study, list(
      fields = c(lambda = request$arg), was = tried()$terms %||% character()
    ))["text"]
  })
  dash_on_click(desk, "update", dash_update)
  dash_on_click(desk, "resume", dash_resume)
}

# As text, and blank where there is none.
dash_terms <- function(study) {
  vapply(terms_of(study)[c("lambda", "budget")], dash_format, "", digits = 10)
}

dash_terms_fields <- function(study, read_only) {
  terms <- dash_terms(study)
  field <- function(name, label, help) {
    dash_labelled(label, help = help, dash_input(
      name, terms[[name]],
      was = terms[[name]], placeholder = "none", disabled = if (read_only) NA
    ))
  }
  reason <- gi_status(study)$reason
  shiny::tagList(
    shiny::div(
      class = "gi-fields",
      field("lambda", "Lambda", "With none, the study uses its budget up."),
      field("budget", "Budget", "The total, including what is already spent.")
    ),
    if (!read_only && reason %in% c("failing", "limit")) {
      shiny::div(`data-gi-form` = "resume", dash_bar(dash_button(
        "resume",
        if (reason == "limit") "Lift the limit on steps" else "Carry on anyway"
      )))
    }
  )
}

dash_update <- function(study, request) {
  now <- dash_terms(study)
  edited <- intersect(names(now), names(request$fields))
  if (length(edited) == 0) {
    abort("input", "Nothing is changed. Type a new lambda or budget first.")
  }
  dash_check_fresh(request, now[edited], paste("the", edited))
  terms <- lapply(stats::setNames(nm = edited), function(name) {
    dash_positive(request, name, paste("the", name))
  })
  if (!any(nzchar(replace(now, edited, dash_field(request, edited))))) {
    abort("input", "A study needs a lambda or a budget, to know when to stop.")
  }
  rlang::exec(gi_update, study, !!!terms)
  now <- dash_terms(study)
  now[!nzchar(now)] <- "none"
  list(
    text = sprintf("Saved. Lambda: %s. Budget: %s.", now[1], now[2]),
    clear = edited
  )
}

dash_resume <- function(study, request) {
  switch(gi_status(study)$reason,
    limit = gi_update(study, max_steps = Inf),
    failing = gi_update(study)
  )
  list(text = if (gi_should_stop(study)) "It still says stop." else "Going on.")
}

dash_what_if_table <- function(tried, study, trials, read_only) {
  rows <- tried$rows
  if (nrow(rows) == 0) {
    return(dash_empty("Nothing is left to try, at any lambda."))
  }
  shiny::tagList(
    dash_table(
      dash_value_column("Lambda", rows$.lambda, 7),
      dash_value_column("Going on", ifelse(rows$.stop, "does not pay", "pays")),
      dash_value_column("More trials", round(rows$.more_trials)),
      dash_value_column("More cost", rows$.more_cost, 2),
      dash_id_columns(rows, trials),
      if (!read_only) {
        lambda <- dash_format(rows$.lambda, 15)
        dash_button_column("adopt", "Use this lambda", lambda)
      }
    ),
    dash_help(
      "Each row ends with what would be tried next.",
      "The forecasts are rough, and low early in a study.",
      if (gi_status(study)$reason %in% c("budget", "limit")) {
        "They look past the limit that stopped it: raise that too, to go on."
      },
      if (gi_version(study) != tried$version) {
        "The study has changed since: press Try to bring this up to date."
      }
    )
  )
}
