# The form for a new study. An element with `data-gi-when` is shown while the
# field that it names has one of the values that it lists.

dash_define_ui <- function(ns) {
  dash_card(
    "New study",
    form = "define",
    shiny::div(
      class = "gi-fields",
      dash_labelled("Name", dash_input("name", maxlength = 100)),
      dash_labelled("Goal", dash_select("direction", c(
        "The highest result" = "maximize", "The lowest result" = "minimize"
      ))),
      dash_labelled("If a trial is repeated", dash_select("noise", c(
        "The result varies a little" = "fitted",
        "The result is exactly the same" = "none"
      )))
    ),
    shiny::h3("What can be tried"),
    shiny::div(class = "gi-fields", dash_labelled(
      "Options come from",
      dash_select("source", c(
        "Settings that I describe here" = "ranges",
        "A table of candidates that I upload" = "table"
      ))
    )),
    shiny::div(`data-gi-when` = "source=ranges", dash_settings_ui()),
    shiny::div(
      `data-gi-when` = "source=table",
      dash_help("One row for each thing that could be tried."),
      dash_table_upload(ns("candidates"), "Candidates"),
      shiny::uiOutput(ns("columns"))
    ),
    shiny::h3("Cost, and when to stop"),
    dash_cost_fields(),
    dash_bar(dash_button("create", "Create study", primary = TRUE))
  )
}

dash_cost_fields <- function() {
  shiny::tagList(
    shiny::div(
      class = "gi-fields",
      dash_labelled("Costs", dash_select("costing", c(
        "Are known beforehand" = "known",
        "Vary, and I will report each" = "learned"
      ))),
      dash_labelled(
        "Cost of one trial", dash_input("cost", "1"),
        "In any unit: money, hours, or 1 to count trials."
      ),
      dash_labelled(
        "Best possible result", dash_input("bound", placeholder = "optional"),
        "Such as 100 for a yield in percent."
      ),
      dash_labelled(
        "Budget", dash_input("budget"),
        "The most to spend in all, in that unit."
      ),
      dash_labelled(
        "Lambda", dash_input("lambda"),
        "Stops the study once trials no longer pay."
      )
    ),
    dash_help(
      "Give a budget, a lambda or both; you can change them later.",
      dash_lambda_help
    )
  )
}

dash_define_server <- function(desk, shelf) {
  # The page's address names its upload, so that a reload finds it again.
  ticket <- shiny::isolate(desk$session$clientData$url_hash_initial)
  candidates <- shiny::reactiveVal(shelf$held(ticket))
  dash_render(desk, "columns", {
    if (!is.null(candidates())) dash_roles_ui(candidates())
  })
  shiny::observeEvent(desk$input$candidates, candidates(NULL), priority = 1)
  dash_on_table(desk, "candidates", function(table) {
    check_limit(ncol(table), 1000, "columns")
    candidates(table)
    shiny::updateQueryString(shelf$hold(table), session = desk$session)
    NULL
  })
  dash_on_click(desk, "create", function(study, request) {
    name <- dash_field(request, "name")
    if (!nzchar(name) || nchar(name) > 100) {
      abort("input", "Give the study a name, of up to 100 characters.")
    }
    if (name %in% shelf$studies()$name) {
      abort("input", "There is already a study named {format_value(name)}.
                      Open it from the list, or choose another name.")
    }
    shelf$keep(dash_define(request, candidates()), name)
    list(clear = names(request$fields), go = dash_link_to(name))
  })
}

dash_define <- function(request, candidates) {
  options <- if (dash_field(request, "source") == "table") {
    dash_candidates(request, candidates)
  } else {
    list(space = dash_space(request))
  }
  lambda <- dash_positive(request, "lambda", "lambda")
  budget <- dash_positive(request, "budget", "the budget")
  if (is.null(lambda) && is.null(budget)) {
    abort("input", "Give a budget or a lambda, so that it knows when to stop.")
  }
  cost <- options[["cost"]] %||% dash_typed_cost(request)
  if (is.numeric(cost) && isTRUE(budget < min(cost))) {
    abort("input", "The budget, {budget}, does not cover a single trial.")
  }
  bound <- dash_numbers(dash_field(request, "bound"), "the best possible")
  gi_study(
    options$space, dash_field(request, "direction"),
    cost = cost, lambda = lambda, budget = budget,
    noise = if (dash_field(request, "noise") == "none") "none" else "fitted",
    bound = if (!is.na(bound)) bound
  )
}

dash_typed_cost <- function(request) {
  cost <- dash_positive(request, "cost", "the cost of one trial")
  if (dash_field(request, "costing") == "learned") {
    return(cost_learned(cost))
  }
  cost %||% abort("input", "Give the cost of one trial, or 1 to count trials.")
}
