# The top of the page: go on or stop, and the figures behind that.

dash_note_starts <- paste0(
  "^((Check|Left on the table|Never tried|Limits|Missing|At an edge|Chance|",
  "Confidence|Retired for failing): |The total is |Nothing on offer |",
  "The recommendation depends )"
)

# print()'s sentences, unwrapped.
dash_printed <- function(study) {
  rlang::with_options(format(study), width = 10000, OutDec = ".")
}

dash_verdict_ui <- function(study, read_only) {
  status <- gi_status(study)
  lines <- readable_text(dash_printed(study))
  sentence <- grep("^(Going on|Stopped|Waiting): ", lines, value = TRUE)[1]
  verdict <- dash_verdict(status, sentence, definition_of(study)$lacking)
  notes <- vapply(grep(dash_note_starts, lines, value = TRUE), dash_plain, "")
  terms <- terms_of(study)
  shiny::tagList(
    shiny::p(
      class = "gi-subtitle", readable_text(lines[1]),
      if (read_only) {
        shiny::span(class = "gi-badge", "Read-only")
      } else if (is.null(terms$name)) {
        shiny::span(
          class = "gi-badge gi-pending",
          "Not saved: download a copy from History"
        )
      }
    ),
    shiny::div(
      class = "gi-summary",
      shiny::div(
        class = c("gi-verdict", paste0("gi-", status$reason)),
        shiny::strong(verdict[1]),
        lapply(unname(c(verdict[2], notes)), shiny::span)
      ),
      dash_tiles(status, terms)
    )
  )
}

# A headline, and the package's sentence less any advice that needs R.
dash_verdict <- function(status, sentence, lacking) {
  reason <- status$reason
  why <- sub("^[^:]*: (.)", "\\U\\1", sentence, perl = TRUE)
  why <- dash_plain(why)
  headline <- switch(reason,
    continue = if (length(lacking) > 0) "No verdict." else "Keep going.",
    waiting = "Wait for results.",
    converged = "You can stop.",
    budget = "The budget is used up.",
    failing = "Stop: too many failures.",
    "Stop."
  )
  if (status$stop && status$pending > 0 && reason != "waiting") {
    headline <- "Finish the pending trials."
  }
  if (reason %in% c("failing", "limit", "budget")) {
    why <- paste(why, "To carry on, see Terms.")
  }
  c(headline, why)
}

dash_tiles <- function(status, terms) {
  budget <- terms$budget
  tile <- function(label, value, note) {
    shiny::div(
      class = "gi-tile",
      shiny::span(label), shiny::strong(value), shiny::span(note)
    )
  }
  best <- if (is.finite(status$best)) dash_format(status$best, 4)
  others <- c(pending = status$pending, failed = status$failed)
  others <- others[others > 0]
  shiny::tagList(
    tile(
      if (is.null(terms$weights)) "Best" else "Best total", best %||% "\u2013",
      if (!is.null(best)) "so far"
    ),
    tile(
      "Spent", dash_format(status$spent, 4),
      if (is.na(budget)) "no budget" else paste("of", dash_format(budget, 7))
    ),
    tile(
      "Results", format_count(status$done),
      paste(format_count(others), names(others), collapse = ", ")
    )
  )
}
