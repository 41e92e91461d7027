#' Run a study in the browser
#'
#' A Shiny app in which someone who writes no R can define a study, get
#' suggestions, download them as a run sheet, type or upload results, mend or
#' withdraw them, change the terms, and read whether to stop and what was found.
#' It shows studies, races, boxes and curves, and follows what other tabs and
#' processes write.
#'
#' @section Where studies are kept:
#' Every change goes straight to the study's store. With no `x`, that is the
#' file `studies.sqlite` in `tools::R_user_dir("gittinsopt")`, which is made
#' when the first study is created, and whose studies `gi_dashboard()` lists the
#' next time. Delete the file to remove them. A study in memory is changed in
#' place, and lasts as long as R does. Any study can be downloaded as a file of
#' its own, which [gi_open()] and the app's first page open.
#'
#' @section Who can use it:
#' There is no login: whoever reaches the port can read every study in the
#' store, and change it unless `read_only` is `TRUE`. So by default the app
#' listens to this computer alone.
#'
#' @section Limits:
#' Uploads of 100 MB, unless the option `shiny.maxRequestSize` is set; 200
#' suggestions a click; and 40 inputs and 20 measures typed into the form for a
#' new study.
#'
#' @param x A study of any kind; a store, which is the path of an SQLite file or
#'   a DBI connection; or `NULL`. If a stored study needs a function of yours,
#'   such as its cost, pass the result of [gi_open()].
#' @param ... Must be empty.
#' @param read_only Logical. If `TRUE`, the server refuses every change. Plots,
#'   downloads and trying a lambda still work.
#' @param outcome_label,cost_label Strings, or `NULL`: what the plots call the
#'   outcome and the cost, such as `"Yield (%)"` and `"Dollars"`. A viewer can
#'   type others.
#' @param host String: the address to listen on.
#' @param port A whole number, or `NULL` for any free port.
#' @return A Shiny app, which runs when it is printed or given to
#'   [shiny::runApp()].
#' @seealso [gi_dashboard_ui()] to put it in an app of your own, and
#'   `vignette("dashboard", package = "gittinsopt")`.
#' @examplesIf rlang::is_installed("shiny")
#' study <- gi_study(gi_space(ph = gi_real(4, 9)), "maximize", budget = 12)
#' app <- gi_dashboard(study)
#' if (interactive()) shiny::runApp(app)
#' @export
gi_dashboard <- function(x = NULL, ..., read_only = FALSE, outcome_label = NULL,
                         cost_label = NULL, host = "127.0.0.1", port = NULL) {
  check_no_dots(...)
  check_installed("shiny", "to run the dashboard")
  check_flag(read_only, "read_only")
  labels <- dash_labels(outcome_label, cost_label)
  if (!rlang::is_string(host) || !nzchar(host)) {
    abort_argument(host, "host", "an address, such as \"127.0.0.1\"")
  }
  listen <- list(host = host)
  listen$port <- if (!is.null(port)) check_count(port, "port", upper = 65535)
  app <- if (inherits(x, "gi_problem")) {
    dash_study_app(x, read_only, labels)
  } else {
    dash_store_app(x, read_only, labels)
  }
  shiny::shinyApp(app$ui, app$server, dash_allow_uploads, listen)
}

dash_allow_uploads <- function() {
  limit <- getOption("shiny.maxRequestSize", 100 * 2^20)
  before <- options(shiny.maxRequestSize = limit)
  shiny::onStop(function() options(before))
}

dash_study_app <- function(study, read_only, labels) {
  kinds <- c(gi_race = "Race", gi_boxes = "Boxes", gi_curves = "Runs")
  kind <- c(kinds[names(kinds) %in% class(study)], "Study")[[1]]
  list(
    ui = dash_page(terms_of(study)$name %||% kind, gi_dashboard_ui("study")),
    server = function(input, output, session) {
      dash_module("study", function() study, read_only, labels)
    }
  )
}

# The address names the study, so a reload, a bookmark and Back all work.
dash_store_app <- function(store, read_only, labels) {
  shelf <- dash_shelf(store, read_only)
  named_in <- function(query) shiny::parseQueryString(query %||% "")[["study"]]
  list(
    ui = function(request) {
      name <- named_in(request$QUERY_STRING)
      if (is.null(name)) {
        return(dash_page("Studies", dash_home_ui("home", shelf, read_only)))
      }
      dash_page(name, gi_dashboard_ui("study"), back = TRUE)
    },
    server = function(input, output, session) {
      name <- named_in(shiny::isolate(session$clientData$url_search))
      if (is.null(name)) {
        dash_home_server("home", shelf, read_only)
      } else {
        dash_module("study", function() shelf$open(name), read_only, labels)
      }
    }
  )
}

dash_link_to <- function(name) {
  escaped <- utils::URLencode(enc2utf8(name), reserved = TRUE, repeated = TRUE)
  paste0("?study=", escaped)
}

dash_page <- function(title, content, back = FALSE) {
  title <- readable_text(title)
  shiny::fluidPage(
    title = paste(title, "- gittinsopt"), lang = "en",
    shiny::tags$head(shiny::tags$link(rel = "icon", href = "data:,")),
    shiny::div(
      class = "gi-app",
      shiny::tags$header(
        shiny::h1(title),
        if (back) shiny::a(href = "?", "All studies")
      ),
      content
    )
  )
}

# A store, the studies opened from it, and the last few tables of candidates.
# Tabs share a handle, and so its fitted model. Nothing is written until a study
# is created.
dash_shelf <- function(store, read_only) {
  if (!inherits(store, "DBIConnection")) {
    store <- dash_store_path(store, read_only)
  }
  is_file <- is.character(store)
  opened <- list()
  uploads <- list()
  shelf <- list(
    place = if (is_file) paste("the file", store) else "the database",
    studies = function() {
      if (is_file && !file.exists(store)) {
        return(data.frame(name = character(), kind = character()))
      }
      gi_studies(store)
    },
    open = function(name) {
      # A handle goes bad if its store is replaced, as from a backup.
      if (inherits(try(gi_version(opened[[name]]), TRUE), "try-error")) {
        opened[[name]] <<- gi_open(store, name)
      }
      opened[[name]]
    },
    hold = function(table) {
      ticket <- paste0("#", rlang::hash(table))
      uploads <<- utils::tail(replace(uploads, ticket, list(table)), 5)
      ticket
    },
    held = function(ticket) if (rlang::is_string(ticket)) uploads[[ticket]],
    keep = function(study, name) {
      if (is_file) {
        dir.create(dirname(store), showWarnings = FALSE, recursive = TRUE)
      }
      opened[[name]] <<- gi_store(study, store, name)
    }
  )
  # A file that is no store is refused now, and not in the browser.
  shelf$studies()
  shelf
}

dash_store_path <- function(path, read_only) {
  if (!is.null(path) && (!rlang::is_string(path) || !nzchar(path))) {
    abort_argument(
      path, "x", "a study, the path of a store, a DBI connection or NULL"
    )
  }
  check_installed(c("DBI", "RSQLite"), "to keep the dashboard's studies")
  if (is.null(path)) {
    return(file.path(tools::R_user_dir("gittinsopt"), "studies.sqlite"))
  }
  if (!dir.exists(dirname(path)) || (read_only && !file.exists(path))) {
    wanted <- if (read_only) "a store that exists" else "in an existing folder"
    abort_argument(path, "x", wanted)
  }
  file.path(normalizePath(dirname(path), "/"), basename(path))
}
