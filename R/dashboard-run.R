# The Run page: suggestions go out, and results come in.

dash_most_pending <- 200

dash_run_ui <- function(ns) {
  shiny::tagList(
    dash_card(
      NULL,
      form = "results",
      shiny::uiOutput(ns("ask"), `data-gi-form` = "suggest"),
      shiny::uiOutput(ns("pending"), class = "gi-scroll"),
      shiny::div(class = "gi-remarks gi-orphans", role = "alert"),
      shiny::uiOutput(ns("recording"))
    ),
    shiny::div(`data-gi-form` = "doubts", shiny::uiOutput(ns("doubts"))),
    shiny::div(
      class = "gi-columns",
      dash_card("Progress", shiny::plotOutput(ns("progress"), height = "auto")),
      dash_card("Best so far", shiny::uiOutput(ns("best"), class = "gi-scroll"))
    )
  )
}

dash_run_server <- function(desk) {
  pending <- dash_steady({
    rows <- dash_pending(desk$current())
    # A process can end without a word to the store.
    if (any(nzchar(rows$.holder))) shiny::invalidateLater(3 * dash_poll_ms)
    rows
  })
  any_pending <- dash_steady(nrow(pending()) > 0)
  dash_render(desk, "ask", {
    dash_ask_controls(desk$study(), desk$definition(), desk$read_only)
  })
  dash_render(desk, "pending", dash_scoped(desk, {
    if (nrow(shiny::req(pending())) == 0) {
      dash_nothing_pending(desk$current(), desk$read_only)
    } else {
      dash_pending_table(pending(), desk$trials(), desk$read_only)
    }
  }))
  dash_render(desk, "recording", {
    if (isTRUE(any_pending())) {
      dash_record_controls(desk$ns, desk$definition(), desk$read_only)
    }
  })
  dash_render(desk, "best", {
    most <- clamp(terms_of(desk$current())$top, 8, 100)
    dash_best_table(gi_best(desk$current(), most), desk$trials())
  })
  dash_on_click(desk, "suggest", dash_suggest)
  dash_on_click(desk, "record", dash_record_typed)
  dash_on_click(desk, "withdraw", function(study, request) {
    trial <- dash_whole(request$arg, "the trial", .Machine$integer.max)
    gi_cancel(study, trial)
    list(text = paste0("Withdrew trial ", dash_format(trial, 10), "."))
  })
  dash_on_click(desk, "withdraw_all", dash_withdraw_all)
  dash_sheet_server(desk)
  dash_doubts_server(desk)
}

# With the `.holder` of each row: "" unless another process may be running it.
# A store knows who asked for a row, but not whether they are at work on it.
dash_pending <- function(study) {
  rows <- rounded_settings(gi_pending(study), definition_of(study))
  here <- rows$.alive %in% TRUE & rows$.pid %in% Sys.getpid()
  holder <- ifelse(
    is.na(rows$.alive), paste("held on", plain_text(rows$.host)),
    paste("held by process", rows$.pid)
  )
  free <- here | rows$.alive %in% FALSE | is.na(rows$.host)
  rows$.holder <- as.character(replace(holder, free, ""))
  rows
}

# Only as far as the page had shown, as another tab may have asked for more.
dash_withdraw_all <- function(study, request) {
  last <- dash_whole(request$arg, "the trial", .Machine$integer.max)
  rows <- dash_pending(study)
  rows <- rows[rows$.trial <= last, , drop = FALSE]
  held <- nzchar(rows$.holder)
  gi_cancel(study, rows$.trial[!held])
  list(text = c(
    paste0("Withdrew ", count_of(sum(!held), "trial"), "."),
    if (any(held)) paste0("Left to other processes: ", sum(held), ".")
  ))
}

dash_record_controls <- function(ns, definition, read_only) {
  sheet <- dash_csv_buttons(ns("run_sheet"), "Download run sheet")
  if (read_only) {
    return(dash_bar(sheet))
  }
  shiny::tagList(
    dash_bar(
      dash_button("record", "Record results", primary = TRUE), sheet,
      dash_help("A blank result stays pending. Grey numbers are the plan.")
    ),
    dash_sheet_upload(ns),
    if (definition$own_model) {
      dash_more("Name the block that these results are from", dash_fields(
        dash_labelled(
          "Block", dash_input("block", placeholder = "such as week 3"),
          "A week or a plate that may shift all its results alike. In a run
           sheet, add a column named block."
        )
      ))
    }
  )
}

dash_nothing_pending <- function(study, read_only) {
  # The verdict says why, if it cannot be had.
  stops <- isTRUE(try(suppressWarnings(gi_should_stop(study)), silent = TRUE))
  dash_empty(paste(
    "Nothing is waiting to be run.",
    if (!read_only && !stops) "Press Suggest for what to try next."
  ))
}

dash_pending_table <- function(pending, trials, read_only) {
  rows <- utils::head(pending, dash_most_pending)
  badges <- paste0(
    dash_badges(rows$.holder, "gi-pending"),
    dash_badges(ifelse(rows$.worth %in% FALSE, "unlikely to pay", ""))
  )
  shown <- c(names(dash_identifying(rows)), ".size"[read_only])
  shiny::tagList(
    dash_table(
      dash_trial_column(rows$.trial), dash_id_columns(rows, rows, shown),
      if (any(nzchar(badges))) dash_column("", badges, "gi-wide"),
      if (!read_only) dash_entry_columns(rows, dash_measure_fields(trials))
    ),
    if (!read_only && nrow(pending) > 1) {
      shiny::tags$button(
        type = "button", class = "gi-link gi-under", "Withdraw all",
        `data-gi-action` = "withdraw_all", `data-gi-arg` = max(pending$.trial)
      )
    },
    if (nrow(pending) > nrow(rows)) {
      dash_help(
        "These are the oldest", nrow(rows), "of", format_count(nrow(pending)),
        "pending trials. The run sheet has them all."
      )
    }
  )
}

dash_entry_columns <- function(rows, measures) {
  trial <- rows$.trial
  entry <- function(title, name, class = "gi-entry", ...) {
    field <- paste0(name, ":", trial)
    label <- paste(title, "for trial", trial)
    dash_column(title, dash_input_cells(field, label, ...), class)
  }
  paste0(
    if (".size" %in% names(rows)) {
      entry("Size", "size", hint = sprintf("%.0f", rows$.size))
    },
    entry("Result", "value"),
    do.call(paste0, c("", unname(Map(entry, measures, names(measures))))),
    entry("Cost", "cost", hint = dash_format(rows$.expected_cost, 4)),
    entry("Failed", "failed", class = "gi-tick", type = "checkbox"),
    entry("Note", "note", class = "gi-note"),
    dash_button_column("withdraw", "Withdraw", trial)
  )
}

# Of rows from gi_best() or gi_front(). `first` and `last` are further columns.
dash_best_table <- function(best, trials, first = NULL, last = NULL) {
  if (nrow(best) == 0) {
    return(dash_empty("The best options will be listed here."))
  }
  total <- best[[".total"]]
  unsure <- any(best$.se > 0, na.rm = TRUE)
  if (identical(names(best), c("box", ".value", ".se"))) {
    best$box <- replace(paste(best$box), is.na(best$box), "(the fallback)")
  }
  shiny::tagList(
    dash_table(
      first,
      dash_value_column(if (unsure) "Estimate" else "Result", best$.value, 4),
      if (unsure) dash_value_column("\u00b1", best$.se, 2),
      dash_id_columns(best, trials, dash_measure_names(trials)),
      if (!is.null(total)) dash_value_column("Total", total, 4),
      dash_id_columns(best, trials), last
    ),
    if (unsure) {
      dash_help(
        "Estimates allow for noise, so they differ from single results.",
        "\u00b1 is one standard error."
      )
    }
  )
}
