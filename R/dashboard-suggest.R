# Asking for suggestions, perhaps with some settings held.

dash_most_suggestions <- 200
dash_most_listed <- 1000

dash_ask_controls <- function(study, definition, read_only) {
  title <- shiny::h2("To run")
  if (read_only) {
    return(title)
  }
  holds <- definition$study && length(definition$inputs) > 1
  shiny::tagList(
    shiny::div(class = "gi-card-head", title, dash_bar(
      if (holds) dash_tick("holding", "Hold a setting"),
      dash_labelled(
        if (inherits(study, "gi_race")) "How many batches" else "How many",
        dash_input("n", "1", class = "gi-short", inputmode = "numeric")
      ),
      dash_button("suggest", "Suggest", primary = TRUE)
    )),
    if (holds) {
      dash_when("holding=ticked", dash_fields(
        Map(dash_hold_control, definition$inputs, seq_along(definition$inputs),
          readable_text(names(definition$inputs)),
          USE.NAMES = FALSE
        )
      ))
    }
  )
}

dash_hold_control <- function(input, k, name) {
  field <- paste0(c("hold:", "at:"), k)
  label <- paste("Value at which to hold", name)
  levels <- if (input$type == "choice") offered_levels(input)
  value <- if (is.null(levels)) {
    dash_input(field[2], `aria-label` = label)
  } else if (length(levels) <= dash_most_listed) {
    names(levels) <- input$levels[levels]
    dash_select(field[2], levels, label = label)
  }
  shiny::div(
    dash_labelled(name, dash_select(field[1], c(
      "Free to vary" = "", "The same for the whole batch" = "same",
      "At a value that I give" = "fix"
    )[c(TRUE, TRUE, !is.null(value))])),
    dash_when(paste0(field[1], "=fix"), class = "gi-held", value)
  )
}

# gi_suggest()'s `fix` and `same`.
dash_holds <- function(request, inputs) {
  how <- dash_field(request, sprintf("hold:%d", seq_along(inputs)))
  fix <- lapply(which(how == "fix"), function(k) {
    label <- paste("the value at which to hold", names(inputs)[k])
    value <- dash_numbers(dash_field(request, paste0("at:", k)), label)
    if (is.na(value)) {
      abort("input", "Give {label}.")
    }
    if (inputs[[k]]$type == "choice") inputs[[k]]$levels[value] else value
  })
  list(
    fix = stats::setNames(fix, names(inputs)[how == "fix"]),
    same = as.character(names(inputs)[how == "same"])
  )
}

dash_suggest <- function(study, request) {
  typed <- dash_field(request, "n")
  n <- dash_whole(typed, "how many to suggest", dash_most_suggestions)
  holds <- dash_holds(request, definition_of(study)$inputs)
  rows <- gi_suggest(study, n, fix = holds$fix, same = holds$same)
  if (nrow(rows) == 0) {
    abort("state", "Nothing more can be suggested now: no option is left that
                    is free to run and within the budget.")
  }
  doubtful <- rows$.trial[rows$.worth %in% FALSE]
  held <- rows[c(names(holds$fix), holds$same)]
  cost <- sum(rows$.expected_cost)
  list(text = c(
    paste0(
      "Suggested ", count_of(nrow(rows), "trial"),
      if (length(held) > 0) paste(" with", describe_row(held, 1)),
      if (!is.na(cost)) paste(", expected to cost", dash_format(cost, 4)), "."
    ),
    if (length(unique(rows$.suggestion)) < n) {
      capped <- !is.na(terms_of(study)$budget)
      paste0("No more are available", " within the budget"[capped], ".")
    },
    if (length(doubtful) > 0) {
      paste0(
        "Not expected to repay the cost: trial ", list_values(doubtful, 12), "."
      )
    }
  ))
}
