# Learning curves. Each ends in a mark that says where its run stands.

draw_curves <- function(numbers, look) {
  data <- numbers$data
  if (nrow(data) == 0) {
    return(draw_notice("No run has a result yet."))
  }
  marks <- list(
    "Best run" = mark("second", 18, 4), Running = mark("third", 17, 2.4),
    Finished = mark("main", 19), Paused = mark("muted", 1),
    Failed = mark("ink", 4)
  )
  key <- names(marks)[match(data$.state, tolower(names(marks)))]
  key[data$.run %in% numbers$best] <- "Best run"
  is_end <- !duplicated(data$.run, fromLast = TRUE)
  worst <- vapply(split(numbers$sign * data$.value, data$.run), min, 0)
  fence <- outer_fence(worst, numbers$sign * data$.value[key == "Best run"])
  height <- numbers$sign * pmax(numbers$sign * data$.value, fence)
  lines <- keyed(data$.stage, height, key)
  lines$run <- data$.run
  new_plot(data) +
    curve_lines(lines[!is_end | duplicated(data$.run), ], marks) +
    key_points(lines[is_end, ], marks) +
    ggplot2::scale_x_continuous(
      breaks = whole_breaks, limits = c(1, numbers$stages)
    ) +
    ggplot2::scale_y_continuous(labels = axis_numbers) +
    ggplot2::labs(
      x = "Stage", y = look$outcome, subtitle = runs_note(numbers),
      caption = caption_text(
        better_note(numbers$sign),
        if (any(worst < fence)) "The poorest values are drawn at the edge."
      )
    )
}

# The later a kind of run comes in `marks`, the further back it is drawn.
curve_lines <- function(lines, marks) {
  kind <- match(lines$key, names(marks))
  rows <- order(-kind, lines$run, lines$x)
  lines <- lines[rows, ]
  kind <- kind[rows]
  lines$run <- match(lines$run, unique(lines$run))
  colours <- c(plot_colours[c("second", "third", "main")], "grey72", "grey50")
  if (nrow(lines) > 0) {
    ggplot2::geom_path(
      ggplot2::aes(.data$x, .data$y, group = .data$run), lines,
      colour = unname(colours)[kind], linewidth = ifelse(kind == 1, 1.1, 0.45)
    )
  }
}

runs_note <- function(numbers) {
  wrap_text(c(
    tally_runs(numbers$states),
    if (length(numbers$best) > 0) paste0("The best is run ", numbers$best, ".")
  ))
}
