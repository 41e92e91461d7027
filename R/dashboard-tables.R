# Tables are pasted together, since tags take a millisecond a cell, so all that
# goes into one passes through html_escape().

# A column is a vector of HTML: its head, and then a cell for each row. So
# paste0() sets columns side by side. `cells` is HTML, and `title` text.
dash_column <- function(title, cells, class = "") {
  title <- html_escape(title)
  c(
    sprintf("<th class=\"%s\">%s</th>", class, title),
    # On a phone there is no head, and each cell shows its label.
    sprintf("<td class=\"%s\" data-label=\"%s\">%s</td>", class, title, cells)
  )
}

dash_value_column <- function(title, x, digits = 5) {
  if (is.numeric(x)) {
    dash_column(title, dash_format(x, digits), "gi-number")
  } else {
    dash_column(title, html_escape(shorten(readable_text(x), 300)))
  }
}

dash_percent_column <- function(title, share) {
  cells <- sprintf("%.0f%%", 100 * share)
  cells[which(share > 0 & cells == "0%")] <- "under 1%"
  cells[which(share > 0.995 & share < 1)] <- "over 99%"
  dash_column(title, replace(cells, is.na(share), ""), "gi-number")
}

dash_interval_column <- function(title, rows, digits) {
  ends <- lapply(rows[c(".lower", ".upper")], dash_format, digits)
  dash_column(title, paste(ends[[1]], "to", ends[[2]]), "gi-number")
}

dash_badges <- function(text, class = "") {
  badges <- sprintf(
    "<span class=\"gi-badge %s\">%s</span> ", class, html_escape(text)
  )
  ifelse(nzchar(text), badges, "")
}

dash_trial_column <- function(trial) {
  dash_column("Trial", sprintf("%d", trial), "gi-trial")
}

dash_time_column <- function(time) {
  dash_column("Changed", format(time, "%Y-%m-%d %H:%M"), "gi-time")
}

dash_input_cells <- function(name, label, value = "", was = value,
                             type = "text", hint = "") {
  sprintf(
    paste(
      "<input type=\"%s\" data-gi-field=\"%s\" aria-label=\"%s\" value=\"%s\"",
      "data-gi-was=\"%s\" placeholder=\"%s\" autocomplete=\"off\">"
    ),
    type, name, html_escape(label), html_escape(value), html_escape(was),
    html_escape(hint)
  )
}

# A row whose `label` is blank has no button.
dash_button_column <- function(action, label, arg) {
  cells <- sprintf(
    paste(
      "<button type=\"button\" class=\"gi-link\" data-gi-action=\"%s\"",
      "data-gi-arg=\"%s\">%s</button>"
    ),
    action, html_escape(arg), html_escape(label)
  )
  dash_column("", replace(cells, !nzchar(label), ""), "gi-last")
}

dash_id_titles <- c(
  .row = "Candidate", .run = "Run", .stage = "Stage", .size = "Size",
  .block = "Block"
)

dash_grouping <- function(rows) {
  intersect(c(".size", ".block"), names(rows))
}

# In a table of trials, these come first, and any measures last.
dash_identifying <- function(trials) {
  trials[seq_len(match(".trial", names(trials)) - 1)]
}

dash_measure_names <- function(trials) {
  setdiff(names(trials), c(names(dash_identifying(trials)), reserved_names))
}

# Fields are named by a measure's number, as in "measure2:12".
dash_measure_fields <- function(trials) {
  names <- dash_measure_names(trials)
  stats::setNames(names, sprintf("measure%d", seq_along(names)))
}

# `trials` sets the digits, so that a setting reads the same in every table.
dash_id_columns <- function(rows, trials,
                            names = base::names(dash_identifying(trials))) {
  columns <- lapply(names[names %in% names(rows)], function(name) {
    all <- column_named(trials, name)
    dash_value_column(
      if (name %in% names(dash_id_titles)) dash_id_titles[[name]] else name,
      column_named(rows, name),
      if (is.double(all)) setting_digits(all) else 10
    )
  })
  do.call(paste0, columns)
}

dash_table <- function(...) {
  rows <- paste0("<tr>", ..., "</tr>")
  # A phone has room for three columns of text.
  wide <- lengths(strsplit(rows[1], "</th>")) > 4 || any(grepl("<input", rows))
  shiny::HTML(paste0(
    "<table class=\"gi-table", if (wide) " gi-stacked", "\"><thead>", rows[1],
    "</thead><tbody>",
    paste(rows[-1], collapse = ""), "</tbody></table>"
  ))
}

# The first rows of an uploaded table, to show how it was read.
dash_preview <- function(table) {
  rows <- utils::head(table, 4)
  columns <- lapply(seq_len(min(ncol(rows), 30)), function(k) {
    dash_value_column(names(rows)[k], rows[[k]], 8)
  })
  shiny::tagList(
    shiny::div(class = "gi-scroll", do.call(dash_table, columns)),
    dash_help("The file has", paste0(count_of(nrow(table), "row"), "."))
  )
}
