# Spells a table's headers and levels as a study does.

# `roles` are as in read-columns.R, by column name.
vocabulary_of <- function(state) {
  problem <- state$problem
  race <- inherits(problem, "race_problem")
  as_levels <- function(levels) list(type = "levels", levels = levels)
  roles <- if (race) {
    lapply(list(arm = race_roster(state)$arms, item = problem$items), as_levels)
  } else if (inherits(problem, "boxes_problem")) {
    list(box = as_levels(box_shelf(state)$names))
  } else {
    lapply(study_domain(state)$inputs, input_role)
  }
  results <- state$ledger$value[seq_len(state$trials)]
  whole <- if (identical(problem[["noise"]], "binomial")) 1
  known <- if (race) problem$range else c(results, problem[["bound"]], whole)
  largest <- max(0, abs(known), na.rm = TRUE)
  curves <- inherits(problem, "curves_problem")
  counts <- c(".trial", ".size"[is_sized(state)], ".stage"[curves])
  list(
    race = race, identifying = names(roles),
    measures = state$terms[["measures"]], counts = counts,
    next_run = if (curves) next_run_number(state),
    roles = c(roles, measure_roles(state), list(
      .value = list(type = "outcome", largest = largest, open = !race),
      .se = list(type = "number", largest = largest),
      .size = list(
        type = "number", whole = TRUE, largest = max(problem[["size"]], 0)
      )
    ))
  )
}

measure_roles <- function(state) {
  lapply(stats::setNames(nm = modelled_measures(state$terms)), function(name) {
    known <- readings(state, name, seq_len(state$trials))
    largest <- max(0, abs(known), na.rm = TRUE)
    list(type = "number", largest = largest, open = TRUE)
  })
}

input_role <- function(input) {
  if (input$type == "choice") {
    return(list(type = "levels", levels = input$levels))
  }
  largest <- max(abs(c(input$lower, input$upper)))
  list(type = "number", whole = input$type == "integer", largest = largest)
}

result_columns <- c(".value", ".cost", ".se", ".message")

name_columns <- function(table, reading) {
  names <- given <- table$names
  chosen <- find_columns(reading$columns, given, "columns")
  own <- c(reading$like$identifying, reading$like$measures)
  wanted <- c(own, reserved_names)
  place <- match_loosely(given, wanted)
  names[!is.na(place)] <- wanted[place[!is.na(place)]]
  names[chosen] <- names(reading$columns)
  if (!is.null(reading$like)) {
    # A column that numbers runs as R1, R2 and so on is not one of our counts.
    counts <- reading$like$counts
    counts <- counts[!header_key(counts) %in% header_key(own)]
    counting <- header_key(without_unit(names)) %in% header_key(counts)
    free <- is.na(place) & !seq_along(names) %in% chosen &
      (!counting | numeric_columns(table$cells))
    names <- adopt_names(names, free, c(own, result_columns, counts), reading)
    # In a run sheet the trial says which run it is.
    first_run <- reading$like$next_run
    if (!is.null(first_run) && !any(c(".trial", ".run") %in% names)) {
      names <- adopt_names(names, free & !names %in% wanted, ".run", reading)
      table$first_run <- if (".run" %in% names) first_run
    }
  }
  twice <- names[duplicated(names) & names %in% c(wanted, names[chosen])]
  refuse_if(length(twice) > 0, "More than one column stands for
    {list_values(twice[1])}: {list_values(given[names == twice[1]])}. Delete or
    rename all but one.")
  by_header <- find_columns(setdiff(reading$text, names), given, "text")
  reading$text_columns <- c(reading$text, names[by_header])
  table$names <- names
  table
}

find_columns <- function(wanted, names, arg) {
  place <- match_loosely(as.character(wanted), names)
  refuse_if(anyNA(place), "{.arg {arg}} names
    {list_values(unname(wanted[is.na(place)]))}, which the file does not have.
    Its columns are {list_values(names, 20)}.")
  place
}

without_unit <- function(header) sub(" *[[(][^][()]*[])]$", "", header)

# Headers that differ by punctuation, or by a unit in brackets.
adopt_names <- function(names, free, wanted, reading) {
  lacking <- setdiff(wanted, names)
  place <- match_loosely(names, lacking, header_key)
  bare <- without_unit(names[is.na(place)])
  lacking_still <- replace(lacking, place[free & !is.na(place)], NA)
  place[is.na(place)] <- match_loosely(bare, lacking_still, header_key)
  found <- free & !is.na(place) & names != ""
  remark_if(found, reading, "Read {list_values(names[found])} as
    {list_values(lacking[place[found]])}.")
  replace(names, found, lacking[place[found]])
}

column_levels <- function(column) {
  levels <- column$role$levels
  text <- column$text
  place <- if (is.numeric(levels) && !any(column$kind == "text")) {
    match(signif(column_numbers(column), 14), signif(levels, 14))
  } else {
    level_places(text, levels)
  }
  lost <- is.na(place) & column$kind != "missing"
  refuse_at(column, lost, "{cell} {unknown_label(text[at], levels)}")
  level <- levels[place]
  inexact <- which(is.character(levels) & text != paste(level) & !is.na(level))
  symbols <- inexact[is_symbol(text[inexact]) & is_symbol(level[inexact])]
  refuse_at(column, symbols[level[symbols] %in% text], "{cell} may not be
    {list_values(level[at])}, which other rows have. If it is, spell it so.")
  remark_at(column, inexact, "Read {cell} as the level {list_values(level[at])},
    and others like it.")
  level
}

level_places <- function(text, levels) {
  if (is.logical(levels)) {
    truth <- c(truth_words, yes = 1, no = 0, y = 1, n = 0, t = 1, f = 0)
    return(match(c(truth, "1" = 1, "0" = 0)[label_key(text)], levels + 0))
  }
  # A spreadsheet turns the level "007" into 7, and "0.50" into 0,5.
  value <- \(x) signif(suppressWarnings(as.double(chartr(",", ".", x))), 14)
  place <- match_loosely(text, as.character(levels))
  lost <- is.na(place)
  replace(place, lost, match_loosely(text[lost], paste(levels), value))
}

# The end of a sentence that says why `text` is none of `levels`.
unknown_label <- function(text, levels) {
  key <- shorten(label_key(c(text, paste(levels))), 100)
  distance <- utils::adist(key[1], key[-1])
  nearest <- list_values(levels[distance == min(distance)])
  near <- !is.numeric(levels) && min(distance) <= min(2, nchar(text) / 3)
  hint <- if (near) paste0(" Did you mean ", nearest, "?")
  several <- paste0("could be any of ", nearest, ". Spell it exactly.")
  none <- paste0("is not one of ", list_values(levels), ".", hint)
  if (sum(distance == 0) > 1) several else none
}
