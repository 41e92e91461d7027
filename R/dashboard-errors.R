# Errors and messages as sentences for someone who writes no R.

dash_reread_hint <- function(what) {
  paste("Choose", what, "under the upload, and read it again.")
}

# The package's hints name R functions; these say the same of the page. One
# that has no entry here is left out.
dash_hints <- c(
  "as_run = TRUE" = paste(
    "Is this the right study's sheet? If those settings are what was really",
    "run, tick the box under the upload, and read it again."
  ),
  "To change a recorded result" = paste(
    "Nothing was recorded. Leave that row blank, or correct the result on the",
    "History page."
  ),
  "give that row to" = paste(
    "Nothing was recorded. Leave that row blank, and make the change on the",
    "History page."
  ),
  "is not recommended without it" =
    "A point is not recommended without it. Type it on the History page.",
  "To keep more, name them" = "To record more, see Terms.",
  "learns its costs" = paste(
    "This study learns its costs, so each result needs one. An estimate will",
    "do; you can correct it later."
  ),
  "Give `decimal`" = dash_reread_hint("its decimal mark"),
  "`percent`" = dash_reread_hint("what 45% means"),
  "its `encoding`" = dash_reread_hint("its encoding"),
  "give `skip`" = dash_reread_hint("the rows above the names"),
  "or give `like`" = "If they are one level, spell them alike.",
  "skip = " = "Put a row of names above the table.",
  "in `text`" = "Spell them alike, or make them differ by more than case.",
  "columns = c(" = "Name the columns of scores arm, item and value.",
  "lists them" = "Is this the right study's sheet?",
  "A store keeps no code" = paste(
    "A store keeps no code, so whoever starts the dashboard must supply it.",
    "Results can still be recorded."
  ),
  "the bound is wrong" = "If that is a slip, correct it on the History page.",
  "earliest trials stand" = "Those of the earliest trials stand.",
  "counts as a further result" =
    "Each counts as a further result. Undo this if they are not new.",
  "Only pending trials" = "Results are withdrawn on the History page.",
  "choose it afresh" = "To choose it afresh, type auto for it under Terms.",
  "To allow it, give" = "To allow it, change its range under Terms.",
  "Divide the successes" = "Divide the successes by the size.",
  "Only a study weighs" = "Only a study weighs results by them.",
  "Record more with" = "Record some more results first."
)

# Patterns within a sentence, and what the page says instead.
dash_phrases <- c(
  "^`trials` includes" = "The list includes trial",
  "^`data`" = "The file",
  " (in|of) `(trials|data)`" = " \\1 the file",
  "^`(trials|data)[$]([^`]*)`" = "The file's \\2",
  "^`fix[$]([^`]*)`" = "The held \\1",
  "`se(\\[[0-9]+\\])?`" = "`standard error`",
  "^`as_run`" = "A run sheet",
  "^`.constraint`" = "The constraint",
  "^`[.]?([a-z ]+)(\\[[0-9]+\\])?`" = "The \\1",
  ", or with `columns`| for `same`" = "",
  "Try another `encoding`" = "Choose another encoding under the upload",
  ", give `sheet`" = ", name the sheet under the upload",
  "when `decimal` is" = "when the decimal mark is",
  "gi_open[(][)] was not given (.*)[.]$" =
    "the study was opened without its \\1 function.",
  "with gi_update[(]x, space = [)]" = "under Terms",
  "gi_update[(][)] can relax them" = "they can be relaxed under Terms",
  "; (gi_correct[(][)] mends a slip|`exact = TRUE` would score it on all)" = ""
)

# Users' text is in quotes, and is never taken for code.
dash_has_code <- function(text) {
  text <- gsub("\"([^\"\\\\]|\\\\.)*\"", "", text)
  grepl("\\bgi_[a-z_]+[(]|`[^`]*[=(][^`]*`|\\b(NA|NULL)\\b", text)
}

# One line of the package's. Of its sentences, those that need R are left out,
# but for the first of a message, which says what went wrong.
dash_plain <- function(line, first = TRUE) {
  for (k in seq_along(dash_phrases)) {
    line <- gsub(names(dash_phrases)[k], dash_phrases[[k]], line)
  }
  sentences <- strsplit(line, "(?<=[.?]) (?=[A-Z`])", perl = TRUE)[[1]]
  kept <- !dash_has_code(sentences) | (first & seq_along(sentences) == 1)
  gsub("`([a-z_. ]+)`", "\\1", paste(sentences[kept], collapse = " "))
}

dash_sentence <- function(condition) {
  rlang::local_options(cli.condition_width = Inf, cli.num_colors = 1)
  lines <- if (inherits(condition, "gittinsopt_error")) {
    c(condition$message, condition[["body"]])
  } else {
    conditionMessage(condition)
  }
  lines <- readable_text(cli::ansi_strip(unname(lines)))
  if (inherits(condition, c("gittinsopt_warning", "gittinsopt_message"))) {
    lines <- strsplit(lines, "\n(\u2139|i) ")[[1]]
  }
  lines <- gsub("\\s+", " ", gsub("\n(\u2139|i|!) ", " ", lines))
  lines <- sub("^(!|\u2139|i) ", "", lines)
  if (any(startsWith(class(condition), "gittinsopt_"))) {
    for (cue in names(dash_hints)) {
      hinted <- seq_along(lines) > 1 & grepl(cue, lines, fixed = TRUE)
      lines[hinted] <- dash_hints[[cue]]
    }
    lines <- mapply(dash_plain, lines, seq_along(lines) == 1)
  }
  if (inherits(condition[["parent"]], "error")) {
    lines <- c(lines, dash_sentence(condition[["parent"]]))
  }
  shorten(paste(trimws(lines[nzchar(lines)]), collapse = " "), 2000)
}

# Shiny shows a failed validation as text, even where errors are sanitized. What
# a reading verb warns of is in the verdict.
dash_or_explain <- function(code) {
  tryCatch(
    withCallingHandlers(code, gittinsopt_warning = rlang::cnd_muffle),
    error = function(cause) {
      if (inherits(cause, "shiny.silent.error")) {
        stop(cause)
      }
      shiny::validate(dash_sentence(cause))
    }
  )
}
