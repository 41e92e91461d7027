# What all plots share: colours, marks, text and axes.

# From Okabe and Ito's palette, for colour-blind readers. No two things in a
# plot differ by colour alone.
plot_colours <- c(
  main = "#0072B2", second = "#D55E00", third = "#009E73", muted = "#8C8C8C",
  ink = "#222222"
)

most_named_rows <- 60

new_plot <- function(data = NULL, mapping = ggplot2::aes()) {
  ggplot2::ggplot(data, mapping) +
    ggplot2::theme_minimal(base_size = 12) +
    ggplot2::theme(
      plot.background = ggplot2::element_rect(fill = "white", colour = NA),
      plot.title.position = "plot", plot.caption.position = "plot",
      plot.title = ggplot2::element_text(face = "bold", size = 13),
      plot.subtitle = ggplot2::element_text(size = 10.5, colour = "grey30"),
      plot.caption = ggplot2::element_text(hjust = 0, colour = "grey30"),
      plot.margin = ggplot2::margin(8, 14, 6, 8),
      panel.grid.minor = ggplot2::element_blank(),
      legend.position = "bottom", legend.margin = ggplot2::margin(0, 0, 0, 0),
      legend.box.spacing = ggplot2::unit(6, "pt")
    )
}

draw_notice <- function(text) {
  plot <- new_plot() +
    ggplot2::annotate(
      "text",
      x = 0, y = 0, label = wrap_text(text, 45), colour = "grey30", size = 4.5
    ) +
    ggplot2::theme(
      axis.text = ggplot2::element_blank(),
      axis.title = ggplot2::element_blank(),
      panel.grid.major = ggplot2::element_blank()
    )
  attr(plot, "notice") <- text
  plot
}

# A mark's colour, shape and size, for key_scales().
mark <- function(colour, shape, size = 2) {
  list(colour = plot_colours[[colour]], shape = shape, size = size)
}

# Points whose `key` picks one of `marks`, and a legend with at most `across`
# keys to a row. Shapes 21 to 25 are filled with white.
key_points <- function(data, marks, across = 5) {
  keys <- intersect(names(marks), data$key)
  if (length(keys) == 0) {
    return(NULL)
  }
  guide <- ggplot2::guide_legend(
    nrow = ceiling(length(keys) / across), order = 2
  )
  scales <- lapply(c("colour", "shape", "size"), function(aesthetic) {
    ggplot2::scale_discrete_manual(
      aesthetic,
      name = NULL, limits = keys, guide = guide,
      values = unlist(lapply(marks[keys], `[[`, aesthetic))
    )
  })
  mapping <- ggplot2::aes(
    .data$x, .data$y,
    colour = .data$key, shape = .data$key, size = .data$key
  )
  # The first in the legend are drawn on top.
  data <- data[order(-match(data$key, keys)), , drop = FALSE]
  c(scales, ggplot2::geom_point(
    mapping, data,
    inherit.aes = FALSE, fill = "white"
  ))
}

keyed <- function(x, y, key) {
  size <- if (length(x) > 0 && length(y) > 0) max(length(x), length(y)) else 0
  points <- lapply(list(x = x, y = y, key = key), rep_len, size)
  new_frame(take_rows(points, !is.na(points$x) & !is.na(points$y)))
}

# One dreadful value would flatten the rest, so values below Tukey's outer fence
# are drawn on it, if that at least halves the range. Higher is better here, and
# nothing in `kept` is moved.
outer_fence <- function(values, kept) {
  quartiles <- stats::quantile(values, c(0.25, 0.75), TRUE, names = FALSE)
  if (!isTRUE(diff(quartiles) > 0)) {
    return(-Inf)
  }
  fence <- min(quartiles[1] - 3 * diff(quartiles), kept, na.rm = TRUE)
  ends <- range(values, kept, na.rm = TRUE)
  if (fence > mean(ends)) fence else -Inf
}

# Where to put trials that have no value.
worse_edge <- function(heights, sign) {
  ends <- range(sign * heights, finite = TRUE)
  sign * (ends[1] - 0.05 * diff(ends))
}

# Users' text on one line. A long one loses its middle, since names in a family
# tend to differ at either end.
plain_text <- function(text, width = 32) {
  text <- gsub("[[:cntrl:]]+", " ", readable_text(text, "?"))
  size <- nchar(text)
  long <- which(size > width)
  half <- (width - 3) %/% 2
  text[long] <- paste0(
    substr(text[long], 1, half), "...",
    substring(text[long], size[long] - half + 1)
  )
  text
}

wrap_text <- function(text, width = 76) {
  if (length(text) > 0) {
    paste(strwrap(paste(text, collapse = " "), width), collapse = "\n")
  }
}

caption_text <- function(...) {
  wrap_text(c(...), 90)
}

percent <- function(share) {
  paste0(signif(100 * share, 6), "%")
}

rough_percent <- function(share) {
  text <- paste0(round(100 * share), "%")
  text[share > 0 & text == "0%"] <- "<1%"
  replace(text, share < 1 & text == "100%", ">99%")
}

axis_numbers <- function(x) {
  vapply(x, format, "", digits = 12, scientific = 3)
}

whole_breaks <- function(limits) {
  breaks <- pretty(limits)
  breaks[breaks == round(breaks)]
}

better_note <- function(sign) {
  if (sign > 0) "Higher is better." else "Lower is better."
}

# Results that cannot be the best, by their standing.
barred_keys <- c(
  missed = "Misses a limit", unmeasured = "Lacks a measure",
  unavailable = "No longer on offer"
)

barred_marks <- function(size) {
  stats::setNames(list(
    mark("second", 13, size + 0.6), mark("muted", 5, size),
    mark("muted", 3, size)
  ), barred_keys)
}

# The `look` of a plot whose heights include weighted measures.
total_look <- function(look, weights) {
  if (!is.null(weights)) {
    names(weights) <- plain_text(names(weights))
    sum <- sub("^the outcome", "", describe_total(first_of(weights, 4)))
    look$note <- paste0(
      "The total is ", plain_text(look$outcome, 60), sum,
      if (length(weights) > 4) paste(" and", length(weights) - 4, "more"), "."
    )
    look$outcome <- "Total"
  }
  look
}

# A y axis with a row for each label, the first on top, and `notes` opposite.
# Rows go by number, so that labels which shorten alike stay apart.
row_axis <- function(labels, notes, notes_title = NULL) {
  rows <- seq_along(labels)
  if (length(rows) > most_named_rows) {
    return(list(ggplot2::scale_y_reverse(), ggplot2::labs(y = "Rank")))
  }
  list(
    ggplot2::scale_y_reverse(
      breaks = rows, labels = plain_text(labels),
      expand = ggplot2::expansion(add = 0.6),
      sec.axis = ggplot2::dup_axis(name = notes_title, labels = notes)
    ),
    ggplot2::labs(y = NULL),
    ggplot2::theme(
      panel.grid.major.y = ggplot2::element_blank(),
      axis.title.y.right = ggplot2::element_text(
        size = 10, margin = ggplot2::margin(l = 8)
      ),
      axis.text.y = ggplot2::element_text(size = min(9.6, 260 / length(rows)))
    )
  )
}

first_rows <- function(data, n) {
  data <- utils::head(data, n)
  data$row <- seq_len(nrow(data))
  data
}

rows_note <- function(shown, total, what) {
  if (shown < total) {
    paste0("The first ", shown, " of ", format_count(total), " ", what, ".")
  }
}
