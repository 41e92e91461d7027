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
  identifying <- names(roles)
  results <- state$ledger$value[seq_len(state$trials)]
  scale <- if (race) problem$range else results
  scale <- scale[!is.na(scale)]
  fractions <- length(scale) > 0 && all(abs(scale) <= 1)
  roles$.value <- list(type = "outcome", fractions = fractions)
  roles$.se <- list(type = "number", fractions = fractions)
  list(race = race, identifying = identifying, roles = roles)
}

input_role <- function(input) {
  if (input$type == "choice") {
    return(list(type = "levels", levels = input$levels))
  }
  list(
    type = "number", whole = input$type == "integer",
    fractions = max(abs(c(input$lower, input$upper))) <= 1
  )
}

result_columns <- c(".trial", ".value", ".cost", ".se", ".message")

name_columns <- function(table, reading) {
  given <- table$names
  names <- given
  chosen <- find_columns(reading$columns, given, "columns")
  names[chosen] <- names(reading$columns)
  own <- reading$like$identifying
  wanted <- c(own, reserved_names)
  free <- !seq_along(names) %in% chosen
  place <- match_loosely(names, wanted)
  names[free & !is.na(place)] <- wanted[place[free & !is.na(place)]]
  if (!is.null(reading$like)) {
    free <- free & is.na(place)
    # A column that numbers runs as R1, R2 and so on is not our `.trial`.
    numbered <- numeric_columns(table$cells)
    free <- free & (header_key(names) != "trial" | numbered)
    names <- adopt_names(names, free, c(own, result_columns), reading)
  }
  twice <- names[duplicated(names) & names %in% c(wanted, names[chosen])]
  if (length(twice) > 0) {
    abort_read(c(
      "More than one column stands for {list_values(twice[1])}:
       {list_values(given[names == twice[1]])}.",
      i = "Delete or rename all but one."
    ))
  }
  either <- ifelse(reading$text %in% names, reading$text, NA)
  by_header <- find_columns(reading$text[is.na(either)], given, "text")
  reading$text_columns <- c(either, names[by_header])
  table$names <- names
  table
}

find_columns <- function(wanted, names, arg) {
  place <- match_loosely(as.character(wanted), names)
  if (anyNA(place)) {
    abort_read(c(
      "{.arg {arg}} names {list_values(unname(wanted[is.na(place)]))}, which the
       file does not have.",
      i = "Its columns are {list_values(names, 20)}."
    ))
  }
  place
}

# Headers that differ by punctuation, or by a unit in brackets.
adopt_names <- function(names, free, wanted, reading) {
  lacking <- setdiff(wanted, names)
  place <- match_loosely(names, lacking, header_key)
  bare <- sub(" *[[(][^][()]*[])]$", "", names)
  lacking_still <- replace(lacking, place[free & !is.na(place)], NA)
  place[is.na(place)] <- match_loosely(
    bare[is.na(place)], lacking_still, header_key
  )
  found <- free & !is.na(place) & names != ""
  if (any(found)) {
    remark_on(reading, "Read {list_values(names[found])} as
      {list_values(lacking[place[found]])}.")
  }
  replace(names, found, lacking[place[found]])
}

check_identifies <- function(names, reading) {
  absent <- setdiff(reading$like$identifying, names)
  if (length(absent) > 0 && !any(c(".trial", ".row") %in% names)) {
    abort_read(c(
      "The file has no column {list_values(absent)}, and no {.field .trial}.",
      i = "Its columns are {list_values(names, 20)}. Rename one in the file, or
           with {.arg columns}."
    ))
  }
}

column_levels <- function(column, reading) {
  levels <- column$role$levels
  place <- if (is.numeric(levels) && !any(column$kind == "text")) {
    values <- column_numbers(column, reading)
    match(signif(values, 14), signif(levels, 14))
  } else {
    level_places(column$text, levels)
  }
  at <- match(TRUE, is.na(place) & column$kind != "missing")
  if (!is.na(at)) {
    abort_unknown_label(cell_shown(column, at), column$text[at], levels)
  }
  levels[place]
}

level_places <- function(text, levels) {
  per_distinct(text, function(text) {
    if (is.logical(levels)) {
      truth <- c(truth_words, yes = 1, no = 0, y = 1, n = 0, t = 1, f = 0)
      truth <- c(truth, "1" = 1, "0" = 0)
      return(match(truth[label_key(text)], as.double(levels)))
    }
    # A spreadsheet turns the level "007" into 7, and "0.50" into 0,5.
    as_number <- function(text) {
      signif(suppressWarnings(as.double(chartr(",", ".", text))), 14)
    }
    place <- match_loosely(text, as.character(levels))
    lost <- is.na(place)
    place[lost] <- match_loosely(text[lost], as.character(levels), as_number)
    place
  })
}

abort_unknown_label <- function(shown, text, levels) {
  labels <- as.character(levels)
  alike <- labels[label_key(labels) == label_key(text)]
  if (length(alike) > 1) {
    abort_read("{shown} could be any of {list_values(alike)}. Spell it
                exactly.")
  }
  distance <- utils::adist(
    shorten(label_key(text), 100), shorten(label_key(labels), 100)
  )
  near <- !is.numeric(levels) && min(distance) <= min(2, nchar(text) / 3)
  abort_read(c(
    "{shown} is not one of {list_values(levels)}.",
    i = if (near) "Did you mean {list_values(labels[which.min(distance)])}?"
  ))
}
