# Earlier results. The file is shown first, with a guess at what its columns
# are, and the import can be undone.

dash_import_server <- function(desk) {
  file <- dash_on_table(desk, "earlier", function(table, request) {
    if (length(dash_free_columns(table, desk$trials())$numeric) == 0) {
      abort("input", "The file has no column of numbers to take as results. Its
                      columns are {list_values(names(table), 12)}.")
    }
  })
  dash_render(desk, "importing", writes = TRUE, dash_card(
    "Add earlier results",
    dash_help(
      "Results from before the study inform it, and are not charged. The",
      "file needs a column for each setting, and one for the result."
    ),
    dash_table_upload(desk$ns("earlier"), "Results"),
    shiny::uiOutput(desk$ns("import_preview"))
  ))
  dash_render(desk, "import_preview", {
    if (!is.null(file()$table)) {
      trials <- shiny::isolate(desk$trials())
      shiny::div(
        # Choices made for one file are not carried to another.
        `data-gi-form` = paste0("import-", rlang::hash(file()$upload$datapath)),
        dash_import_controls(file()$table, trials, desk$definition())
      )
    }
  })
  dash_on_click(desk, "import", function(study, request) {
    outcome <- dash_import(study, file()$table, request)
    file(NULL)
    outcome
  })
}

# What headers are taken to mean, as whole words.
dash_header_words <- c(
  value = paste0(
    "values?|results?|outcomes?|responses?|yields?|scores?|objective|y|loss|",
    "error|accuracy|conversion"
  ),
  cost = "costs?|prices?", se = "se|sem|standard error", run = "run",
  stage = "stage|epoch|step", block = "block",
  label = "id|no|nr|number|row|index|batch|plate|lot|well|day|week|date|trial"
)

dash_is_named <- function(name, role) {
  words <- paste(dash_header_words[role], collapse = "|")
  grepl(paste0("(^|[^a-z])(", words, ")($|[^a-z])"), tolower(name))
}

# Positions, named, of `all` the columns that the study does not know already,
# and of those that are `numeric`.
dash_free_columns <- function(table, trials) {
  taken <- setdiff(c(names(trials), reserved_names), c(".value", ".cost"))
  numeric <- vapply(table, function(column) {
    any(!is.na(dash_plain_numbers(readable_text(utils::head(column, 1000)))))
  }, NA)
  place <- stats::setNames(as.character(seq_along(table)), names(table))
  free <- !names(table) %in% taken
  list(all = place[free], numeric = place[free & numeric])
}

# The one column that can be the results; or "", so that the user is asked.
dash_guess_results <- function(columns) {
  name <- names(columns)
  other <- dash_is_named(name, setdiff(names(dash_header_words), "value"))
  named <- dash_is_named(name, "value")
  guess <- if (".value" %in% name) {
    columns[name == ".value"]
  } else {
    columns[!other & (named | !any(named))]
  }
  if (length(guess) == 1) guess else ""
}

dash_import_controls <- function(table, trials, definition) {
  columns <- dash_free_columns(table, trials)
  ask <- function(label, role, among = columns$numeric, none = "None") {
    guess <- among[dash_is_named(names(among), role)]
    if (!paste0(".", role) %in% setdiff(names(table), ".cost")) {
      choices <- c(stats::setNames("", none), among)
      dash_labelled(label, dash_select(role, choices, c(guess, "")[1]))
    }
  }
  shiny::tagList(
    dash_preview(table),
    dash_fields(
      class = "gi-narrow",
      dash_labelled("Results", dash_select(
        "value", c("Choose a column" = "", columns$numeric),
        dash_guess_results(columns$numeric)
      )),
      ask("Costs", "cost"),
      if (".run" %in% names(trials)) {
        list(
          ask("Run", "run", columns$all, "One for each setting"),
          ask("Stage", "stage", none = "The last")
        )
      },
      if (definition$study) ask("Standard errors", "se"),
      if (definition$own_model) {
        list(ask("Block", "block", columns$all), dash_labelled(
          "Related task", dash_input("source", placeholder = "none"),
          "Name it, if these only guide the study."
        ))
      }
    ),
    dash_bar(dash_button("import", "Add these results", primary = TRUE))
  )
}

dash_import <- function(study, table, request) {
  if (is.null(table)) {
    abort("input", "Upload a table of earlier results first.")
  }
  readers <- list(
    value = dash_outcomes, cost = dash_amounts, se = dash_amounts,
    stage = dash_amounts, block = function(text, label) text,
    run = function(text, label) dash_run_numbers(text, study)
  )
  place <- match(dash_field(request, names(readers)), seq_along(table))
  if (is.na(place[1]) || anyDuplicated(place, incomparables = NA)) {
    abort("input", "Choose the column that has the results, and use no column
                    twice.")
  }
  rows <- table[!seq_along(table) %in% place]
  rows[c(".value", ".cost")] <- NULL
  for (k in which(!is.na(place))) {
    rows[[paste0(".", names(readers)[k])]] <-
      dash_read_column(table, place[k], readers[[k]])
  }
  filled <- dash_is_filled(rows$.value)
  if (!any(filled)) {
    abort("input", "Choose a column that has results in it.")
  }
  rows <- rows[filled, , drop = FALSE]
  source <- dash_field(request, "source")
  if (!nzchar(source)) {
    dash_check_new_results(study, rows)
  }
  before <- nrow(gi_trials(study))
  gi_import(study, rows, source = if (nzchar(source)) source)
  # Another process may have added trials meanwhile, but not amid these.
  added <- which(gi_trials(study)$.phase == "imported")
  added <- added[added > before]
  list(
    text = c(
      paste0("Added ", count_of(nrow(rows), "earlier result"), "."),
      if (!all(filled)) paste0("Left out as blank: ", sum(!filled), ".")
    ),
    undo = if (length(added) == nrow(rows)) {
      paste(range(added), collapse = "-")
    }
  )
}

# Numbers as they are, and text through `read`, which names a faulty row.
dash_read_column <- function(table, k, read) {
  if (is.numeric(table[[k]])) {
    return(table[[k]])
  }
  label <- paste("row", seq_len(nrow(table)), "of", names(table)[k])
  read(trimws(readable_text(table[[k]])), label)
}

# Runs with names get the numbers after the study's own.
dash_run_numbers <- function(names, study) {
  names[!nzchar(names)] <- NA
  last <- max(0, gi_trials(study)$.run)
  last + match(names, unique(names), incomparables = NA)
}

# The same file twice would count as twice the evidence.
dash_check_new_results <- function(study, rows) {
  trials <- gi_trials(study)
  trials <- trials[trials$.state %in% c("done", "failed"), , drop = FALSE]
  shared <- intersect(names(dash_identifying(trials)), names(rows))
  shared <- setdiff(shared, ".run")
  signature <- function(rows) {
    value <- replace(rows$.value, is.na(rows$.value), NA)
    do.call(paste, unname(lapply(c(rows[shared], list(value)), function(x) {
      if (is.numeric(x)) signif(as.double(x), 10) else x
    })))
  }
  if (all(signature(rows) %in% signature(trials))) {
    abort("state", "The study already has every result in this file.")
  }
}
