# Plots with a row for each arm, box or run.

draw_leaderboard <- function(numbers, best, look) {
  all <- for_percentages(numbers$data)
  if (all(all$.n == 0)) {
    return(draw_notice("No arm has a score yet."))
  }
  data <- first_rows(all, look$n)
  key <- c(
    open = "Partly scored", finished = "Fully scored", retired = "Out",
    excluded = "Out"
  )[data$.state]
  chance <- replace(rough_percent(data$.p_best), key == "Out", "out")
  key[data$.n == 0 & key != "Out"] <- "Not scored"
  key[data$arm %in% best$arm] <- "Recommended"
  marks <- list(
    Recommended = mark("second", 18, 4.5), "Fully scored" = mark("main", 15),
    "Partly scored" = mark("main", 19), "Not scored" = mark("muted", 1),
    Out = mark("muted", 4)
  )
  new_plot(data, ggplot2::aes(.data$.value, .data$row)) +
    ggplot2::geom_linerange(
      ggplot2::aes(xmin = .data$.lower, xmax = .data$.upper),
      colour = "grey65", linewidth = 0.7
    ) +
    key_points(keyed(data$.value, data$row, unname(key)), marks) +
    row_axis(data$arm, chance, "Chance of being best") +
    ggplot2::scale_x_continuous(labels = axis_numbers) +
    ggplot2::labs(x = look$outcome, subtitle = wrap_text(c(
      paste0("Estimates with ", percent(look$level), " intervals."),
      better_note(numbers$sign), rows_note(nrow(data), nrow(all), "arms")
    )))
}

draw_spend <- function(numbers, look) {
  all <- numbers$data
  if (sum(all$.spent) == 0) {
    return(draw_notice("Nothing has been spent yet."))
  }
  is_best <- all[[1]] %in% numbers$best
  # The recommended option is listed, however little it cost.
  listed <- rank(!is_best, ties.method = "first") <= look$n
  data <- first_rows(all[listed, ], Inf)
  labels <- plain_text(data[[1]])
  if (numbers$noun == "run") {
    labels <- paste("Run", labels)
  }
  notes <- rough_percent(data$.share)
  notes[is_best[listed]] <- paste(notes[is_best[listed]], "(best)")
  plurals <- c(arm = "arms", box = "boxes", run = "runs")
  noun <- if (nrow(all) == 1) numbers$noun else plurals[[numbers$noun]]
  options <- paste(format_count(nrow(all)), noun)
  fill <- plot_colours[ifelse(is_best[listed], "second", "main")]
  new_plot(data, ggplot2::aes(.data$.spent, .data$row)) +
    ggplot2::geom_col(orientation = "y", width = 0.7, fill = unname(fill)) +
    row_axis(labels, notes) +
    ggplot2::scale_x_continuous(
      labels = axis_numbers, expand = ggplot2::expansion(c(0, 0.02))
    ) +
    ggplot2::labs(x = look$cost %||% "Cost", subtitle = wrap_text(c(
      sprintf("Spent: %s, on %s.", format_number(sum(all$.spent)), options),
      if (!all(listed)) {
        sprintf(
          "The %s not shown took %s of it.",
          format_count(sum(!listed)), rough_percent(sum(all$.share[!listed]))
        )
      }
    )))
}

draw_boxes <- function(numbers, status, look) {
  all <- numbers$data[numbers$data$.state != "excluded", ]
  if (nrow(all) == 0) {
    return(draw_notice("Every box has been excluded."))
  }
  data <- first_rows(all, look$n)
  open <- data[!is.na(data$.index), ]
  points <- rbind(
    keyed(open$.index, open$row, "Index"),
    keyed(open$.mean, open$row, "Expected prize"),
    keyed(data$.value, data$row, "Prize found")
  )
  marks <- list(
    Index = mark("second", 18, 4), "Expected prize" = mark("muted", 1, 2.5),
    "Prize found" = mark("main", 19, 3)
  )
  in_hand <- !is.na(status$best)
  new_plot(data) +
    ggplot2::geom_segment(
      ggplot2::aes(
        .data$.mean, .data$row,
        xend = .data$.index, yend = .data$row
      ),
      open,
      colour = "grey75"
    ) +
    (if (in_hand) {
      ggplot2::geom_vline(
        xintercept = status$best, linetype = "dashed",
        colour = plot_colours[["main"]]
      )
    }) +
    key_points(points, marks) +
    row_axis(data$box, data$.state) +
    ggplot2::scale_x_continuous(labels = axis_numbers) +
    ggplot2::labs(
      x = look$outcome, subtitle = progress_note(status),
      caption = caption_text(
        better_note(numbers$sign),
        if (in_hand) "Try a box if its index beats the dashed line.",
        rows_note(nrow(data), nrow(all), "boxes")
      )
    )
}
