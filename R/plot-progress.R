# The best value and the top index, against the cost so far.

most_drawn_steps <- 2000

draw_progress <- function(numbers, status, look, results) {
  data <- numbers$data
  shown <- if (results) result_rows(numbers)
  barred <- shown$key %in% barred_keys & !is.na(shown$value)
  path <- data[!is.na(data$best), c("spent", "best")]
  if (nrow(data) == 0 && NROW(shown) > 0 && !is.na(status$best)) {
    path <- new_frame(list(spent = 0, best = status$best))
  }
  if (nrow(path) == 0 && !any(barred)) {
    return(draw_notice(no_results(status)))
  }
  path <- thin_steps(path)
  last <- path[nrow(path), ]
  sign <- numbers$sign
  fence <- outer_fence(sign * (shown %||% data)$value, sign * last$best)
  points <- keyed(last$spent, last$best, "Best value")
  if (results) {
    points <- rbind(points, result_points(shown, sign, fence))
    path$best <- sign * pmax(sign * path$best, fence)
  }
  failures <- thin_steps(data[data$failed > 0, ])
  worst <- worse_edge(c(points$y, path$best), numbers$sign)
  points <- rbind(points, keyed(failures$spent, worst, "Failed"))
  marks <- c(list(
    "Best value" = mark("main", 19, 3), Result = mark("muted", 16, 1.6),
    "Initial design" = mark("muted", 1, 1.6), Imported = mark("third", 15, 1.6),
    "Off the scale" = mark("muted", if (numbers$sign > 0) 6 else 2, 1.6),
    Failed = mark("second", 4)
  ), barred_marks(1.6))
  side <- far_side(c(points$y, path$best), c(last$best, points$y)[1])
  crowded <- any(barred) || length(unique(points$key)) > 5
  new_spend_plot(numbers, path, status, side, look, from = 0) +
    key_points(points, marks, across = if (crowded) 3 else 5) +
    ggplot2::labs(caption = caption_text(
      look$note, better_note(numbers$sign), change_note(numbers)
    ))
}

no_results <- function(status) {
  if (status$done > 0) {
    "No suggestion has led to a best value yet."
  } else if (status$failed > 0) {
    "Every trial so far has failed."
  } else {
    "There are no results yet."
  }
}

thin_steps <- function(data) {
  size <- min(nrow(data), most_drawn_steps)
  data[round(seq(1, nrow(data), length.out = size)), ]
}

# A study's results, the imported ones too: `spent`, `value` and a `key`.
result_rows <- function(numbers) {
  data <- numbers$data
  imported <- numbers$imported
  key <- c(
    ifelse(data$phase == "initial", "Initial design", "Result"),
    rep("Imported", nrow(imported))
  )
  barred <- barred_keys[c(numbers$standing, imported$standing)]
  key[!is.na(barred)] <- barred[!is.na(barred)]
  new_frame(list(
    spent = c(data$spent, imported$spent),
    value = c(data$value, imported$value), key = key
  ))
}

result_points <- function(rows, sign, fence) {
  far <- sign * rows$value < fence
  keyed(
    rows$spent, ifelse(far, sign * fence, rows$value),
    ifelse(far, "Off the scale", rows$key)
  )
}

change_note <- function(numbers) {
  if (length(numbers$changes) > 0) {
    "The limits, the weights or the space changed at a dashed line."
  }
}

# The `path` of the best value against spend, and the stop.
new_spend_plot <- function(numbers, path, status, side, look, from = NA) {
  new_plot(numbers$data, ggplot2::aes(.data$spent, .data$best)) +
    (if (length(numbers$changes) > 0) {
      ggplot2::geom_vline(
        xintercept = numbers$changes, linetype = "dashed",
        colour = plot_colours[["muted"]], linewidth = 0.4
      )
    }) +
    stop_line(status, side) +
    (if (nrow(path) > 1) {
      ggplot2::geom_step(
        data = path, colour = plot_colours[["main"]], linewidth = 0.9
      )
    }) +
    ggplot2::scale_x_continuous(labels = axis_numbers, limits = c(from, NA)) +
    ggplot2::scale_y_continuous(labels = axis_numbers) +
    ggplot2::labs(
      x = look$cost %||% "Cost so far", y = look$outcome,
      subtitle = progress_note(status, numbers$seeking)
    )
}

has_stopped <- function(status) {
  status$stop && status$reason != "waiting"
}

# The label stands at the bottom if `side` is 1, and at the top if it is -1.
stop_line <- function(status, side) {
  if (has_stopped(status)) {
    list(
      ggplot2::geom_vline(
        xintercept = status$spent, linetype = "dotted",
        colour = plot_colours[["ink"]]
      ),
      ggplot2::annotate(
        "text",
        x = status$spent, y = -side * Inf, label = " Stop ", angle = 90,
        hjust = (1 - side) / 2, vjust = 1.5, size = 3.4
      )
    )
  }
}

far_side <- function(heights, last) {
  if (last >= mean(range(heights))) 1 else -1
}

progress_note <- function(status, seeking) {
  spent <- format_number(status$spent)
  why <- switch(status$reason,
    converged = "the stopping rule fired",
    budget = "the budget ran out",
    exhausted = "nothing is left to try",
    failing = "too many failures in a row",
    "a limit was reached"
  )
  wrap_text(c(
    if (!is.na(status$best)) {
      paste0("Best: ", format_number(status$best, 5), ".")
    } else if (isTRUE(seeking)) {
      "Nothing is known to meet the limits."
    },
    if (has_stopped(status)) {
      paste0("Stopped after spending ", spent, ": ", why, ".")
    } else {
      paste0("Spent so far: ", spent, ".")
    }
  ))
}

draw_index <- function(numbers, status, look) {
  data <- numbers$data
  known <- is.finite(data$index)
  if (!any(known)) {
    return(draw_notice("There is no index to show yet."))
  }
  if (isTRUE(numbers$seeking)) {
    return(draw_notice("Nothing is known to meet the limits yet."))
  }
  # The steps before the first index would only squash the rest.
  path <- thin_steps(data[cumsum(known) > 0 & !is.na(data$best), ])
  tops <- thin_steps(data[known, ])
  dots <- if (nrow(tops) > 150) tops[nrow(tops), ] else tops
  last <- path[nrow(path), ]
  rival <- index_rival(status, numbers$sign)
  points <- rbind(
    keyed(last$spent, last$best, "Best value"),
    keyed(dots$spent, dots$index, "Top index"),
    keyed(status$spent, rival, "Value to beat")
  )
  marks <- list(
    "Top index" = mark("second", 18, 2.6), "Best value" = mark("main", 19, 3),
    "Value to beat" = mark("ink", 0, 3)
  )
  side <- far_side(c(tops$index, path$best), tops$index[nrow(tops)])
  new_spend_plot(numbers, path, status, side, look) +
    (if (nrow(tops) > 1) {
      ggplot2::geom_line(
        ggplot2::aes(y = .data$index), tops,
        colour = plot_colours[["second"]], linewidth = 0.4
      )
    }) +
    key_points(points, marks) +
    ggplot2::labs(caption = caption_text(
      look$note, margin_note(numbers, status, rival), change_note(numbers)
    ))
}

margin_note <- function(numbers, status, rival) {
  if (isTRUE(numbers$confident)) {
    return("The index chooses the next arm, and confidence ends the race.")
  }
  c(
    "Going on pays while the index is",
    if (numbers$sign > 0) "above" else "below",
    if (is.na(rival)) "the best value." else "the value to beat.",
    if (is.finite(status$margin)) {
      paste0("Margin now: ", format_number(status$margin, 2), ".")
    }
  )
}

# What the margin is measured from, if that is not the best value: a race's best
# finished arm, or what a pending trial should bring.
index_rival <- function(status, sign) {
  rival <- status$index - sign * status$margin
  apart <- abs(rival - status$best) > 1e-4 * abs(status$margin) +
    1e-9 * abs(rival)
  if (is.finite(rival) && isTRUE(apart)) rival else NA_real_
}
