# As a browser does, it draws only the outputs that have been looked at.
lazy_session <- function() {
  session <- shiny::MockShinySession$new()
  define <- session$defineOutput
  get <- session$getOutput
  waiting <- list()
  rlang::env_binding_unlock(session, c("defineOutput", "getOutput"))
  session$defineOutput <- function(name, func, label) waiting[[name]] <<- func
  session$getOutput <- function(name) {
    if (!is.null(waiting[[name]])) {
      shiny::withReactiveDomain(session, define(name, waiting[[name]], name))
      waiting[[name]] <<- NULL
    }
    get(name)
  }
  session
}

# A browser tab without the browser, on the module that `serve` starts.
local_tab <- function(..., serve = gi_dashboard_server, env = parent.frame()) {
  force(env)
  session <- lazy_session()
  withr::defer(session$close(), env)
  current <- shiny::withReactiveDomain(session, serve("x", ...))
  session$flushReact()
  set <- function(id, value) {
    rlang::exec(session$setInputs, !!!rlang::set_names(list(value), id))
  }
  output <- function(id) shiny::isolate(session$getOutput(paste0("x-", id)))
  html <- function(id) paste(output(id)$html, collapse = "")
  list(
    session = session, current = current, output = output, html = html,
    text = function(id) trimws(gsub("(\\s|<[^>]*>)+", " ", html(id))),
    # What dashboard.js sends: `...` are the form's fields.
    click = function(action, ..., arg = NULL, was = list()) {
      request <- list(action = action, arg = arg, fields = list(...), was = was)
      set("x-request", request)
    },
    upload = function(id, lines, path = NULL) {
      path <- path %||% withr::local_tempfile(lines = lines, .local_envir = env)
      set(paste0("x-", id), data.frame(name = "my.csv", datapath = path))
    }
  )
}
