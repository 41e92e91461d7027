# A new study's options, from the columns of an uploaded table.

dash_roles <- c(
  "A setting" = "input", "A setting, on a log scale" = "log",
  "The cost of the trial" = "cost", "Not used" = "ignore"
)

# Named after the column, so that a choice is not carried to another file's.
dash_role_fields <- function(table) {
  paste0("role:", seq_along(table), ":", vapply(names(table), rlang::hash, ""))
}

# A column with a gap is still taken for what it looks like, so that the gap is
# reported. One that is half empty is most likely of results.
dash_guess_role <- function(column, name) {
  counts_rows <- grepl("^(id|no|nr|number|row|index|run|#)[.]?$", tolower(name))
  blank <- is_blank(column)
  results <- mean(blank) >= 0.5 || (any(blank) && dash_is_named(name, "value"))
  if (dash_is_named(name, "cost") && !all(blank)) {
    "cost"
  } else if (results || length(unique(column)) == 1 || counts_rows ||
    name %in% reserved_names) {
    "ignore"
  } else {
    "input"
  }
}

dash_roles_ui <- function(table) {
  fields <- dash_role_fields(table)
  shiny::tagList(
    dash_preview(table),
    dash_fields(lapply(seq_along(table), function(k) {
      name <- readable_text(names(table)[k])
      role <- dash_guess_role(table[[k]], name)
      blank <- which(is_blank(table[[k]]))
      shiny::div(
        dash_labelled(
          name, dash_select(fields[k], dash_roles, role),
          if (length(blank) > 0) paste("Blank in row", list_values(blank))
        ),
        dash_when("changes=ticked", class = "gi-held", dash_input(
          paste0("change:", fields[k]),
          placeholder = "Cost of a change",
          `aria-label` = paste("Cost of a change of", name),
          `data-gi-when` = paste0(fields[k], "=input,log")
        ))
      )
    })),
    dash_help(
      "Mark any column of results as not used; add them on the History page",
      "afterwards. A column of costs replaces the cost given below. Run sheets",
      "show a candidate's settings, and its number in this table."
    ),
    dash_tick("changes", "Add set-up costs")
  )
}

# As dash_space(), and with any `cost`.
dash_candidates <- function(request, table) {
  if (is.null(table)) {
    abort("input", "Upload a table of candidates first.")
  }
  fields <- dash_role_fields(table)
  role <- dash_field(request, fields)
  used <- role %in% c("input", "log")
  if (!any(used) || sum(role == "cost") > 1) {
    abort("input", "Mark at least one column as a setting, and at most one as
                    the cost.")
  }
  for (k in which(used | role == "cost")) {
    blank <- which(is_blank(table[[k]]))
    if (length(blank) > 0) {
      abort("input", "The column {format_value(names(table)[k])} is blank in row
                      {list_values(blank)}, counting from the first candidate.
                      Fill it in, or mark the column as not used.")
    }
  }
  list(
    space = gi_candidates(table[used], log = names(table)[role == "log"]),
    cost = if (any(role == "cost")) {
      dash_read_column(table, which(role == "cost"), dash_amounts)
    },
    change = dash_field(request, paste0("change:", fields[used]))
  )
}
