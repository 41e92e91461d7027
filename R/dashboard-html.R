# The parts that pages are made of. Users' text passes through readable_text(),
# since any that is not valid UTF-8 would close the browser's connection.

dash_root <- function(ns, ...) {
  shiny::div(
    class = "gi-dashboard", `data-gi-input` = ns("request"),
    htmltools::htmlDependency(
      "gittinsopt-dashboard", utils::packageVersion("gittinsopt"), "dashboard",
      package = "gittinsopt", script = "dashboard.js",
      stylesheet = "dashboard.css"
    ),
    ...,
    shiny::div(
      class = "gi-notices", `data-gi-form` = "notice",
      shiny::uiOutput(ns("notice"), role = "status"),
      shiny::div(
        class = "gi-offline", role = "alert",
        "The connection is lost. Reload this page once the dashboard is running
         again."
      )
    )
  )
}

dash_notice <- function(notice) {
  if (!is.null(notice)) {
    shiny::div(
      class = c("gi-notice", if (notice$failed) "gi-failed"),
      shiny::span(readable_text(notice$text)),
      if (!is.null(notice$undo)) {
        shiny::tags$button(
          type = "button", `data-gi-action` = "take_out",
          `data-gi-arg` = notice$undo, "Undo"
        )
      },
      shiny::tags$button(type = "button", class = "gi-dismiss", "Close")
    )
  }
}

# Any `controls` stand beside the title.
dash_card <- function(title, ..., form = NULL, controls = NULL) {
  head <- if (!is.null(title)) shiny::h2(title)
  if (!is.null(controls)) {
    head <- shiny::div(class = "gi-card-head", head, controls)
  }
  shiny::tags$section(
    class = "gi-card", tabindex = "-1", `data-gi-form` = form, head, ...
  )
}

# Folded away until it is asked for.
dash_more <- function(title, ...) {
  shiny::tags$details(shiny::tags$summary(title), ...)
}

# Shown while a field has one of some values, as in "kind=real,log". Fields that
# are not shown are not sent.
dash_when <- function(condition, ...) {
  shiny::div(`data-gi-when` = condition, ...)
}

dash_fields <- function(...) {
  shiny::div(class = "gi-fields", ...)
}

# `row(k)` for each k up to `most`, of which dashboard.js shows one more than
# are in use. One is rendered, and the rest are copies of its text.
dash_rows <- function(row, most, least) {
  template <- as.character(row("@"))
  rows <- vapply(seq_len(most), function(k) {
    gsub("@", k, template, fixed = TRUE)
  }, "")
  shiny::div(`data-gi-rows` = least, shiny::HTML(paste(rows, collapse = "")))
}

dash_help <- function(...) {
  shiny::p(class = "gi-help", paste(...))
}

dash_bar <- function(...) {
  shiny::div(class = "gi-bar", ...)
}

dash_button <- function(action, label, arg = NULL, primary = FALSE) {
  shiny::tags$button(
    type = "button", class = c("gi-button", if (primary) "gi-primary"),
    `data-gi-action` = action, `data-gi-arg` = arg, label
  )
}

dash_download_button <- function(id, label) {
  shiny::downloadLink(id, label, class = "gi-button")
}

# For dash_csv_download().
dash_csv_buttons <- function(id, label) {
  shiny::tagList(
    dash_download_button(id, label),
    shiny::downloadLink(
      paste0(id, "_comma"), "with decimal commas",
      class = "gi-link", `aria-label` = paste(label, "with decimal commas")
    )
  )
}

# A field with `was` is sent only once it is edited, along with that text.
dash_input <- function(name, value = "", ..., was = NULL) {
  shiny::tags$input(
    type = "text", `data-gi-field` = name, value = value, `data-gi-was` = was,
    autocomplete = "off", ...
  )
}

dash_labelled <- function(label, control, help = NULL, ...) {
  shiny::tags$label(
    class = "gi-field", ...,
    shiny::span(class = "gi-label", label), control,
    if (!is.null(help)) shiny::span(class = "gi-help", help)
  )
}

dash_tick <- function(name, label) {
  shiny::tags$label(
    class = "gi-check",
    shiny::tags$input(type = "checkbox", `data-gi-field` = name), label
  )
}

# `choices` are the values, named by their labels.
dash_select <- function(name, choices, selected = choices[1], label = NULL) {
  options <- sprintf(
    "<option value=\"%s\"%s>%s</option>", html_escape(choices),
    ifelse(choices == selected, " selected", ""), html_escape(names(choices))
  )
  shiny::HTML(paste0(
    "<select data-gi-field=\"", html_escape(name), "\"",
    if (!is.null(label)) paste0(" aria-label=\"", html_escape(label), "\""),
    ">", paste(options, collapse = ""), "</select>"
  ))
}

dash_empty <- function(text) {
  shiny::p(class = "gi-empty", text)
}
