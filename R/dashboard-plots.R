# The Plots page, and the Run page's picture of progress.

# The plots with a row for each option, of which the viewer may ask for more.
dash_listing_plots <- c("leaderboard", "spend", "boxes")

dash_plots_ui <- function(ns) {
  dash_card(
    NULL,
    shiny::uiOutput(
      ns("plot_controls"),
      `data-gi-form` = "plot", `data-gi-live` = ns("view")
    ),
    shiny::plotOutput(ns("plot"), height = "auto"),
    if (rlang::is_installed("ggplot2")) {
      dash_bar(dash_download_button(ns("picture"), "Download plot"))
    }
  )
}

# `labels` holds the app's own `outcome_label` and `cost_label`.
dash_plots_server <- function(desk, labels) {
  view <- desk$view <- dash_steady(dash_view(desk$input$view, labels))
  render <- function(name, alt, least, height, draw) {
    # A phone gets a wider picture, scaled down, so that no label is cut off.
    width <- function() {
      key <- paste0("output_", desk$ns(name), "_width")
      max(desk$session$clientData[[key]], least)
    }
    desk$output[[name]] <- shiny::renderPlot(
      dash_or_explain({
        shiny::req(desk$settled())
        draw(desk$study(), view())
      }),
      width = width, height = height, res = 96, alt = alt
    )
  }
  render("progress", "The study's progress", 440, 320, function(study, view) {
    view[c("type", "n")] <- list("", 8)
    plot <- dash_plot(study, view)
    caption <- wrap_text(plot$labels$caption, 55)
    plot + ggplot2::labs(title = NULL, subtitle = NULL, caption = caption)
  })
  height <- function() {
    rows <- dash_or_explain(dash_suited(desk$study(), view()))$n
    480 + 16 * (clamp(rows, 20, most_named_rows) - 20)
  }
  render("plot", "The chosen plot", 620, height, dash_plot)
  dash_download(desk, "picture", "-plot.png", function(path) {
    plot <- dash_plot(desk$study(), view())
    inches <- height() / 96
    ggplot2::ggsave(path, plot, "png", width = 8, height = inches, dpi = 200)
  })
  dash_render(desk, "plot_controls", dash_plot_controls(desk$study(), labels))
}

dash_view <- function(sent, labels) {
  request <- dash_request(list(fields = sent))
  label <- function(name) {
    typed <- dash_field(request, name)
    if (nzchar(typed)) plain_text(typed, 80) else labels[[name]]
  }
  rows <- c("20" = 20, "60" = 60, all = Inf)[dash_field(request, "n")]
  list(
    type = dash_field(request, "type"), n = if (is.na(rows)) 20 else rows[[1]],
    inputs = unname(request$fields[c("across", "up")]),
    outcome = label("outcome_label"), cost = label("cost_label")
  )
}

# Choices that were made for another study or plot give way to the defaults.
dash_suited <- function(study, view) {
  types <- plot_types(study)
  view$type <- c(intersect(view$type, types), types)[[1]]
  view$inputs <- if (view$type == "surface") {
    intersect(view$inputs, dash_input_names(study))
  }
  if (!view$type %in% dash_listing_plots) {
    view$n <- min(view$n, 20)
  }
  view
}

dash_plot <- function(study, view) {
  check_installed("ggplot2", "to draw plots")
  view <- dash_suited(study, view)
  ggplot2::autoplot(
    study, view$type,
    inputs = if (length(view$inputs) > 0) view$inputs, n = view$n,
    outcome_label = view$outcome, cost_label = view$cost
  )
}

dash_input_names <- function(study) {
  setdiff(names(dash_identifying(gi_trials(study))), reserved_names)
}

dash_plot_controls <- function(study, labels) {
  inputs <- stats::setNames(nm = dash_input_names(study))
  listing <- paste(dash_listing_plots, collapse = ",")
  axis <- function(label, name, none) {
    choices <- c(stats::setNames("", none), inputs)
    dash_labelled(
      label, dash_select(name, choices),
      `data-gi-when` = "type=surface"
    )
  }
  naming <- function(label, name, example) {
    hint <- labels[[name]] %||% paste("such as", example)
    dash_labelled(label, dash_input(name, placeholder = hint, maxlength = 80))
  }
  dash_fields(
    class = "gi-plot-controls",
    dash_labelled("Plot", dash_select("type", plot_types(study))),
    dash_labelled(
      "Rows", dash_select("n", c("20" = "20", "60" = "60", All = "all")),
      `data-gi-when` = paste0("type=", listing)
    ),
    if (length(inputs) > 1 && "surface" %in% plot_types(study)) {
      list(
        axis("Input", "across", "The most relevant"),
        axis("Second input", "up", "None chosen")
      )
    },
    naming("Label for results", "outcome_label", "Yield (%)"),
    naming("Label for costs", "cost_label", "Dollars")
  )
}
