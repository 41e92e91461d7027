# The Terms page's table of settings: ranges, choices and set-up costs.

dash_range_parts <- c(
  from = "From", to = "To", step = "Step", levels = "Choices",
  change = "Cost of a change"
)

dash_offered <- function(input) {
  levels <- input$levels[offered_levels(input)]
  if (is.null(input$ranks)) levels else sort(levels)
}

# By field, for the parts that can be changed.
dash_range_texts <- function(definition) {
  inputs <- definition$inputs
  unlist(lapply(seq_along(inputs), function(k) {
    input <- inputs[[k]]
    text <- if (definition$is_table || is.logical(input$levels)) {
      character()
    } else if (input$type == "choice") {
      c(levels = paste(readable_text(dash_offered(input)), collapse = "; "))
    } else {
      ends <- dash_exact(c(input$lower, input$upper, input$step %||% NA))
      stats::setNames(ends, c("from", "to", "step"))
    }
    if (definition$study) {
      place <- match(names(inputs)[k], names(definition$change))
      text[["change"]] <- dash_exact(c(definition$change, NA)[place])
    }
    stats::setNames(text, sprintf("%s:%d", names(text), k))
  }))
}

dash_ranges_card <- function(definition) {
  now <- dash_range_texts(definition)
  if (length(now) == 0) {
    return(NULL)
  }
  names <- names(definition$inputs)
  columns <- Map(function(part, title) {
    field <- paste0(part, ":", seq_along(names))
    cells <- dash_input_cells(field, paste(title, "for", names), now[field])
    if (any(field %in% names(now))) {
      dash_column(
        title, ifelse(field %in% names(now), cells, ""),
        if (part == "levels") "gi-wide" else "gi-entry"
      )
    }
  }, names(dash_range_parts), dash_range_parts)
  dash_card(
    "Settings",
    dash_help(
      if (!definition$is_table) {
        "Widen or narrow a range, or add or drop a choice. Every result is
         kept."
      },
      if (definition$study) {
        "The cost of a change is paid when a setting differs from the trial
         before."
      }
    ),
    shiny::div(class = "gi-scroll gi-compact", dash_table(
      dash_value_column("Setting", names), do.call(paste0, unname(columns))
    )),
    dash_bar(dash_button("ranges", "Save settings", primary = TRUE))
  )
}

dash_update_ranges <- function(study, request) {
  definition <- definition_of(study)
  if (length(definition$lacking) > 0) {
    abort("state", "The study was opened without its {definition$lacking}
                    function{?s}, so its settings cannot be changed here.")
  }
  inputs <- definition$inputs
  edited <- dash_edited(request, dash_range_texts(definition), "a setting")
  costly <- startsWith(names(request$fields), "change:")
  terms <- list()
  if (!all(costly)) {
    revised <- Map(function(input, k) {
      dash_revised_input(input, k, names(inputs)[k], edited, request)
    }, inputs, seq_along(inputs))
    terms$space <- gi_space(!!!revised, .constraint = definition$constraints)
  }
  if (any(costly)) {
    change <- dash_field(edited, paste0("change:", seq_along(inputs)))
    terms$cost <- dash_with_changes(definition$cost, change, names(inputs))
  }
  rlang::exec(gi_update, study, !!!terms)
  list(text = "Saved the settings.", clear = names(request$fields))
}

# The `edited` request has every field, and `request` only those typed in.
dash_revised_input <- function(input, k, name, edited, request) {
  text <- function(part) dash_field(edited, paste0(part, ":", k))
  if (input$type != "choice") {
    return(dash_range(
      format_value(name), text(c("from", "to", "step")),
      input$type == "integer", input$log, input$when
    ))
  }
  levels <- dash_offered(input)
  if (paste0("levels:", k) %in% names(request$fields)) {
    typed <- dash_levels(text("levels"), format_value(name), is.numeric(levels))
    levels <- if (is.ordered(levels)) ordered(typed, typed) else typed
  }
  gi_choice(levels, input$when)
}

# `cost`, with the `text` of what changing each of these inputs costs.
dash_with_changes <- function(cost, text, names) {
  change <- dash_amounts(text, paste("the cost of changing", names))
  change <- stats::setNames(change, names)[which(change > 0)]
  if (length(change) == 0) {
    return(cost)
  }
  if (is_learned(cost) && is.null(cost$guess)) {
    abort("input", "Set-up costs need a rough cost of one trial to go with.")
  }
  cost_setup(cost, change)
}
