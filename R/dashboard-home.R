# The first page on a store: its studies, and two ways to add one.

dash_home_ui <- function(id, shelf, read_only) {
  ns <- shiny::NS(id)
  dash_root(
    ns,
    dash_card(
      "Your studies",
      shiny::uiOutput(ns("studies"), class = "gi-scroll"),
      if (!read_only) dash_keeping_ui(ns, shelf$place)
    ),
    if (!read_only) dash_define_ui(ns)
  )
}

dash_keeping_ui <- function(ns, place) {
  shiny::tagList(
    dash_help(
      "Every change is saved at once, in", paste0(readable_text(place), "."),
      "Start the dashboard the same way to find your studies here again."
    ),
    dash_more(
      "Open a study file",
      dash_help("A file from \"Download study file\" is copied in here."),
      dash_upload(ns("study_file"), "Study file (.sqlite)")
    )
  )
}

dash_home_server <- function(id, shelf, read_only) {
  shiny::moduleServer(id, function(input, output, session) {
    desk <- dash_desk(input, output, session, read_only)
    studies <- shiny::reactiveVal()
    desk$refresh <- function() {
      studies(tryCatch(shelf$studies(), error = dash_sentence))
    }
    shiny::observe({
      shiny::invalidateLater(2 * dash_poll_ms)
      desk$refresh()
    })
    dash_render(desk, "studies", dash_study_list(studies()))
    dash_on_upload(desk, "study_file", function(path) {
      dash_copy_studies(path, shelf)
    })
    dash_define_server(desk, shelf)
  })
}

dash_study_list <- function(studies) {
  if (!is.data.frame(studies) || nrow(studies) == 0) {
    return(dash_empty(if (is.character(studies)) studies else "None yet."))
  }
  links <- sprintf(
    "<a href=\"%s\">%s</a>",
    html_escape(vapply(studies$name, dash_link_to, "")),
    html_escape(studies$name)
  )
  dash_table(
    dash_column("Name", links), dash_value_column("Kind", studies$kind),
    dash_time_column(studies$changed)
  )
}

# A study that is already here is never replaced: the copy gets a number.
dash_copy_studies <- function(path, shelf) {
  if (!identical(readBin(path, "raw", 15), charToRaw("SQLite format 3"))) {
    abort("input", c(
      "It is not a study file.",
      i = "Those come from \"Download study file\" on a study's History page."
    ))
  }
  names <- gi_studies(path)$name
  if (length(names) == 0) {
    abort("input", "There is no study in it.")
  }
  copies <- lapply(names, function(name) gi_copy(gi_open(path, name)))
  for (k in seq_along(names)) {
    taken <- shelf$studies()$name
    numbered <- sprintf("%s (%d)", names[k], seq_along(taken) + 1L)
    names[k] <- setdiff(c(names[k], numbered), taken)[1]
    shelf$keep(copies[[k]], names[k])
  }
  list(text = paste0("Added ", list_values(names), " to your studies."))
}
