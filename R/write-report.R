# A browser lays out a table slowly, and folded text not at all.
most_report_rows <- 10000
most_report_cells <- 2e5
most_report_trials <- 1e6
most_report_options <- 200

#' Write a report to hand in
#'
#' Writes one HTML page, with the verdict, the recommendation, the
#' [shortfall][gi_shortfall], a study's [effects][gi_effects], the plots, the
#' spend, a paragraph of methods with its references, and every trial that was
#' not cancelled. The page has no scripts and loads nothing, so it can be
#' mailed, read on a phone or printed. Writing it needs no pandoc, and does not
#' change the study.
#'
#' A study's page also has the effects on each limited or weighted measure, and
#' says of each trial whether it met the limits. Results from a `source` are in
#' a table of their own. The methods list what [gi_update()] changed, and when.
#'
#' The plots need ggplot2. Any part that cannot be made, for want of that, of
#' results, or of a function that [gi_open()] was not given, is replaced by the
#' reason.
#'
#' # Size
#'
#' Up to 10,000 trials and 200,000 cells, the trials are one table. Past that
#' they are plain text, in folded blocks of 10,000 that are printed only if
#' opened, at about 60 bytes a trial. Past a million trials, the page has the
#' last million and says so. It lists the first 200 arms, boxes or runs. Use
#' [gi_write()] on [gi_trials()] for all of them, with every digit.
#'
#' @param x A study, race, curves or boxes, such as [gi_study()] makes.
#' @param file String: the file to write. One that exists is replaced, and is
#'   left as it was if writing fails.
#' @param ... Must be empty.
#' @param title A string, or `NULL` for the study's name in its store, if any.
#' @inheritParams plot.gi_problem
#' @return `file`, invisibly.
#' @examples
#' offers <- gi_boxes(list(a = box_normal(5, 2, 1), b = box_normal(4, 4, 1)))
#' gi_observe(offers, gi_suggest(offers), 9.5)
#' \donttest{
#' page <- gi_report(offers, tempfile(fileext = ".html"), title = "Two offers")
#' if (interactive()) utils::browseURL(page)
#' }
#' @export
gi_report <- function(x, file, ..., title = NULL, level = 0.9,
                      outcome_label = NULL, cost_label = NULL) {
  check_no_dots(...)
  name <- terms_of(x)$name
  check_destination(file, "file", "an HTML", "html", "csv|db|pdf|docx?|r|rmd")
  title <- check_label(title, "title") %||% name %||% "Report"
  check_level(level)
  look <- new_look(x, level, 20, outcome_label, cost_label)
  # Other processes may add to a store while the page is being made.
  x <- if (is.null(name)) x else gi_copy(x)
  page <- with_utf8_locale(report_page(x, title, look))
  write_whole(file, page)
  invisible(file)
}

# The C locale would turn users' text into escapes, in sentences and in plots.
with_utf8_locale <- function(code) {
  before <- Sys.getlocale("LC_CTYPE")
  if (before %in% c("C", "POSIX")) {
    on.exit(Sys.setlocale("LC_CTYPE", before))
    for (locale in c("C.UTF-8", "en_US.UTF-8", ".UTF-8")) {
      if (nzchar(suppressWarnings(Sys.setlocale("LC_CTYPE", locale)))) break
    }
  }
  code
}

report_page <- function(x, title, look) {
  words <- overview_words(x)
  sorted <- sorted_trials(x)
  trials <- sorted$own
  effects <- if (inherits(x, "gi_study")) {
    or_reason(gi_effects(x, level = look$level))
  }
  sections <- Filter(length, list(
    Verdict = report_verdict(words),
    Recommendation = report_best(x, trials, look),
    Shortfall = report_shortfall(x, look$level),
    Effects = c(report_effects(effects), report_measures(x, effects, look)),
    Plots = report_plots(x, effects, look),
    Spend = report_spend(words, look),
    Methods = report_methods(x, words),
    Trials = c(report_trials(trials, look), if (sorted$cancelled > 0) {
      count <- count_of(sorted$cancelled, "trial")
      report_note(paste0("Cancelled, and not listed: ", count, "."))
    }),
    Sources = if (nrow(sorted$related) > 0) {
      c(
        "<p>These results are of related tasks, and only guided the study.</p>",
        report_trials(sorted$related, look)
      )
    }
  ))
  id <- tolower(names(sections))
  heads <- sprintf("<h2 id=\"%s\">%s</h2>", id, names(sections))
  c(
    "<!DOCTYPE html>", "<html lang=\"en\">", "<head>",
    "<meta charset=\"utf-8\">",
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">",
    paste(
      "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src",
      "'none'; img-src data:; style-src 'unsafe-inline'\">"
    ),
    html_text("title", title), "<style>",
    readLines(system.file("report", "report.css", package = "gittinsopt")),
    "</style>", "</head>", "<body>", "<header>", html_text("h1", title),
    html_text("p", words$title),
    report_note("As of", format(Sys.time(), "%Y-%m-%d %H:%M UTC.", tz = "UTC")),
    "<nav aria-label=\"Contents\">",
    sprintf("<a href=\"#%s\">%s</a>", id, names(sections)),
    "</nav>", "</header>", "<main>",
    unlist(Map(c, "<section>", heads, sections, "</section>")),
    "</main>", "</body>", "</html>"
  )
}

# A part that cannot be made gives the sentence that says why.
or_reason <- function(code) {
  reason <- function(cause) cli::ansi_strip(rlang::cnd_header(cause))
  tryCatch(
    code,
    gittinsopt_error_state = reason, gittinsopt_error_package = reason
  )
}

report_note <- function(...) {
  html_text("p", paste(..., recycle0 = TRUE), " class=\"note\"")
}

report_verdict <- function(words) {
  lead <- function(text) {
    sub("^([A-Z][a-z -]{2,24}:)", "<strong>\\1</strong>", html_escape(text))
  }
  c(
    sprintf("<p class=\"verdict\">%s</p>", lead(words$verdict)),
    html_list(lead(words$facts))
  )
}

report_best <- function(x, trials, look) {
  best <- recommended(x)
  options <- switch(class(x)[1],
    gi_race = list(
      "Leaderboard", for_percentages(gi_leaderboard(x, look$level))
    ),
    gi_boxes = list("The boxes", box_numbers(x)$data),
    gi_curves = list("The runs, each with its forecast", gi_runs(x)),
    list("Runners-up", gi_best(x, 5)[-1, ])
  )
  count <- nrow(options[[2]])
  # Without noise, every point that is listed is sure to meet the limits.
  if (all(c(best$.p_feasible, options[[2]]$.p_feasible) == 1)) {
    best$.p_feasible <- options[[2]]$.p_feasible <- NULL
  }
  if (all(c(best$.se, options[[2]][[".se"]]) %in% 0)) {
    best$.se <- options[[2]]$.se <- NULL
  }
  if (inherits(x, "gi_boxes")) {
    best$box[is.na(best$box)] <- "(the fallback)"
  }
  c(
    if (nrow(best) == 0) {
      "<p>There is nothing to recommend yet.</p>"
    } else {
      report_table(best, "The recommendation", look, trials)
    },
    if (count > 0) {
      c(
        html_text("h3", options[[1]]),
        report_table(
          utils::head(options[[2]], most_report_options), options[[1]], look,
          trials
        ),
        report_note(rows_note(min(count, most_report_options), count, "rows"))
      )
    }
  )
}

report_shortfall <- function(x, level) {
  gap <- or_reason(gi_shortfall(x, level))
  html_text("p", if (is.character(gap)) {
    "It needs the functions that gi_open() was not given."
  } else if (is.na(gap$.expected)) {
    "It is not known until there is a final recommendation and a model."
  } else {
    paste(
      shortfall_words(gap, level),
      "This is by the model, and takes no account of cost."
    )
  })
}

report_effects <- function(effects) {
  if (!is.data.frame(effects)) {
    return(if (!is.null(effects)) html_text("p", effects))
  }
  words <- effect_words(effects)
  c(
    html_text("p", paste(
      words$before, "A share is the part of the variation that an input",
      "explains alone."
    )),
    html_table(words$table, "Main effects", seq_along(words$table) > 3),
    report_note(words$after)
  )
}

# The effects on each measure, and on the outcome where it is not the total.
report_measures <- function(x, effects, look) {
  if (!is.data.frame(effects)) {
    return(NULL)
  }
  terms <- terms_of(x)
  names <- c(if (!is.null(terms$weights)) ".value", modelled_measures(terms))
  unlist(lapply(names, function(name) {
    found <- or_reason(gi_effects(x, level = look$level, measure = name))
    title <- paste("Effects on", if (name == ".value") look$outcome else name)
    c(html_text("h3", title), if (is.character(found)) {
      html_text("p", found)
    } else {
      table <- effect_words(found)$table
      html_table(table, title, seq_along(table) > 3)
    })
  }))
}

report_spend <- function(words, look) {
  c(
    html_text("p", words$spent),
    if (nrow(words$spend) > 0) report_table(words$spend, "Spend by phase", look)
  )
}

report_methods <- function(x, words) {
  methods <- methods_words(x)
  cited <- methods$references
  link <- sprintf(" <a href=\"https://doi.org/%1$s\">doi:%1$s</a>", cited$doi)
  link[is.na(cited$doi)] <- ""
  c(
    html_text("p", methods$paragraph),
    if (!is.null(methods$inputs)) {
      c("<h3>Inputs</h3>", html_table(methods$inputs, "Inputs"))
    },
    report_list("Constraints", methods$constraints),
    report_list("Changes on the way", methods$changes),
    report_list("Rules and fit", words$details),
    "<h3>References</h3>",
    html_list(paste0(html_escape(cited$text), link))
  )
}

report_list <- function(title, items) {
  if (length(items) > 0) {
    c(html_text("h3", title), html_list(html_escape(items)))
  }
}

report_trials <- function(trials, look, most = most_report_trials) {
  count <- nrow(trials)
  if (count == 0) {
    return("<p>There are no trials yet.</p>")
  }
  last <- c(".cost", ".state", ".phase", ".stray", ".message", ".time")
  first <- names(trials) %in% c(".trial", ".source")
  trials <- trials[order(match(names(trials), last, 0) - first)]
  if (look$outcome == "Mean score") look$outcome <- "Score"
  trials$.stray <- if (any(trials$.stray)) ifelse(trials$.stray, "yes", NA)
  if (!anyDuplicated(trials$.suggestion, incomparables = NA)) {
    trials$.suggestion <- NULL
  }
  if (count <= most_report_rows && count * ncol(trials) <= most_report_cells) {
    return(report_table(trials, "Every trial", look))
  }
  trials <- new_frame(take_rows(trials, max(count - most + 1, 1):count))
  flat <- function(text) {
    distinct <- unique(text)
    html_escape(gsub("[\t\r\n]", " ", distinct))[match(text, distinct)]
  }
  cells <- lapply(report_cells(trials, look), flat)
  head <- paste(flat(names(cells)), collapse = "\t")
  rows <- do.call(paste, c(unname(cells), sep = "\t"))
  blocks <- lapply(chunks(length(rows), most_report_rows), function(at) {
    ends <- format_count(trials$.trial[range(at)])
    c(
      sprintf("<details><summary>Trials %s to %s</summary>", ends[1], ends[2]),
      paste0("<pre tabindex=\"0\">", head), rows[at], "</pre></details>"
    )
  })
  c(
    html_text("p", paste0(
      "The ", count_of(count, "trial"), " are too many for one table, so ",
      if (count > most) paste("only the last", format_count(most)) else "they",
      " follow as text, which can be pasted into a spreadsheet. ",
      "gi_write(gi_trials(x), path) writes them all to a file."
    )),
    unlist(blocks)
  )
}

report_table <- function(rows, caption, look, trials = rows) {
  rows <- rows[vapply(rows, function(column) !all(is.na(column)), NA)]
  numeric <- vapply(rows, \(x) is.numeric(x) || inherits(x, "POSIXct"), NA)
  html_table(report_cells(rows, look, trials), caption, numeric)
}

column_titles <- c(
  .trial = "Trial", .suggestion = "Suggestion", .row = "Candidate",
  .run = "Run", .stage = "Stage", .se = "Standard error", .state = "State",
  .phase = "Phase", .message = "Message", .time = "Time (UTC)",
  .stray = "Doubted", .total = "Total", .feasible = "Limits",
  .size = "Size", .block = "Block", .p_best = "Chance of being best",
  .n = "Count", .spent = "Spent",
  .mean = "Mean", .sd = "Standard deviation", .index = "Index",
  .source = "Source", .p_feasible = "Chance in limits"
)

# The columns that hold anything, as text under their titles. `trials` sets the
# digits, so that a number reads the same in every table.
report_cells <- function(rows, look, trials = rows) {
  rows <- rows[vapply(rows, function(column) !all(is.na(column)), NA)]
  cells <- Map(function(column, name) {
    distinct <- unique(column)
    text <- if (inherits(column, "POSIXct")) {
      column <- as.double(column) %/% 60
      distinct <- unique(column)
      format(.POSIXct(60 * distinct, "UTC"), "%Y-%m-%d %H:%M")
    } else if (startsWith(name, ".p_")) {
      rough_percent(distinct)
    } else if (is.double(column)) {
      own <- name %in% c(".lower", ".upper", ".mean", ".index", ".total")
      all <- c(column_named(trials, if (own) ".value" else name), column)
      plain_numerals(distinct, shown_digits(all, name))
    } else {
      distinct
    }
    readable_text(text)[match(column, distinct)]
  }, rows, names(rows))
  titles <- c(
    column_titles,
    .value = look$outcome, .cost = look$cost %||% "Cost",
    .lower = paste0("Lower (", percent(look$level), ")"),
    .upper = paste0("Upper (", percent(look$level), ")")
  )
  known <- match(names(cells), names(titles))
  stats::setNames(cells, ifelse(is.na(known), names(cells), titles[known]))
}

shown_digits <- function(all, name) {
  digits <- setting_digits(all)
  if (name %in% c(".se", ".sd") && digits != 8) 2 else max(digits, 5)
}
