# Uploads. A table is first read with no questions asked. Any answers, such as
# its decimal mark, go with that one file, and are never carried to the next.

dash_upload <- function(id, label) {
  shiny::fileInput(id, label, width = "100%", buttonLabel = "Choose a file")
}

# `run` takes the path of the uploaded file.
dash_on_upload <- function(desk, name, run) {
  dash_on_arrival(desk, name, function(upload) dash_using(upload, run))
}

dash_on_arrival <- function(desk, name, run) {
  action <- list(writes = TRUE, run = function(study, request) {
    upload <- desk$input[[name]]
    # Only Shiny makes a data frame; a browser can send no more than a list.
    if (!is.data.frame(upload) || nrow(upload) != 1) {
      abort("input", "Choose one file to upload.")
    }
    run(upload)
  })
  shiny::observeEvent(
    desk$input[[name]], dash_respond(desk, action, dash_request(NULL))
  )
}

# On a copy under the user's own name for it, which messages can then use.
dash_using <- function(upload, run) {
  path <- file.path(tempfile("upload"), dash_file_name(upload$name))
  dir.create(dirname(path))
  on.exit(unlink(dirname(path), recursive = TRUE))
  file.copy(upload$datapath, path)
  withCallingHandlers(run(path), gittinsopt_error = function(cause) {
    abort("input", "Could not use {basename(path)}.", parent = cause)
  })
}

dash_file_name <- function(name) {
  name <- gsub("[^[:alnum:] ._()-]+", "_", readable_text(name))
  sub("^[. ]*$", "file", substring(name, nchar(name) - 59))
}

# Read it with dash_on_table().
dash_table_upload <- function(id, label) {
  shiny::tagList(
    dash_upload(id, paste(label, "(CSV or Excel)")),
    shiny::uiOutput(paste0(id, "_again"))
  )
}

# `run` takes the uploaded table, spelled like the desk's study, and a request
# with any further `question`. Returns a reactive value: the last `upload` and,
# if it could be used, its `table`.
dash_on_table <- function(desk, name, run, question = NULL) {
  last <- dash_per_study(desk)
  read <- function(upload, request = dash_request(NULL)) {
    last(list(upload = upload))
    dash_using(upload, function(path) {
      table <- dash_read(path, desk$study(), request)
      outcome <- run(table, request)
      last(list(upload = upload, table = table))
      outcome
    })
  }
  again <- paste0(name, "_again")
  dash_on_arrival(desk, name, read)
  dash_on_click(desk, again, function(study, request) {
    read(last()$upload %||% abort("input", "Upload the file again."), request)
  })
  dash_render(desk, again, {
    if (!is.null(last())) dash_reading_form(last(), again, question)
  })
  last
}

dash_encodings <- c(
  "Unicode (UTF-8)" = "UTF-8", "Western European" = "CP1252",
  "Western European (old Mac)" = "MACINTOSH", "Central European" = "CP1250",
  Cyrillic = "CP1251", Greek = "CP1253", Turkish = "CP1254", Hebrew = "CP1255",
  Arabic = "CP1256", Baltic = "CP1257", Thai = "CP874", Japanese = "CP932",
  "Chinese, simplified" = "GBK", "Chinese, traditional" = "BIG5",
  Korean = "CP949"
)

dash_reading_form <- function(last, action, question) {
  choice <- function(label, name, choices) {
    dash_labelled(label, dash_select(name, c("Work it out" = "", choices)))
  }
  box <- function(label, name) {
    dash_labelled(label, dash_input(name, placeholder = "Work it out"))
  }
  refused <- is.null(last$table)
  dash_more(
    paste("Read", dash_file_name(last$upload$name), "another way"),
    open = if (refused) NA,
    `data-gi-form` = paste0("read-", rlang::hash(last$upload$datapath)),
    if (refused) question,
    dash_fields(
      class = "gi-narrow",
      choice("Decimal mark", "decimal", c("1.5" = ".", "1,5" = ",")),
      choice("Encoding", "encoding", dash_encodings),
      choice("45% means", "percent", c("45" = "points", "0.45" = "fraction")),
      box("Rows above the names", "skip"), box("Sheet of a workbook", "sheet")
    ),
    dash_bar(dash_button(action, "Read it again"))
  )
}

dash_read <- function(path, study, request) {
  given <- function(name) {
    if (nzchar(dash_field(request, name))) dash_field(request, name)
  }
  skip <- dash_amounts(dash_field(request, "skip"), "the rows above the names")
  gi_read(
    path, study,
    decimal = given("decimal"), encoding = given("encoding"),
    percent = given("percent"), sheet = given("sheet"),
    skip = if (!is.na(skip)) skip
  )
}
