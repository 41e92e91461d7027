#' The trade-offs between outcomes
#'
#' The tried points that no other beats: none is at least as good in the outcome
#' and in every measure that has a limit or a weight, and better in one of them.
#' Use it to see what a limit costs, or what other weights would choose, and
#' then change them with [gi_update()].
#'
#' A weighted measure is better in the direction that helps the total. One with
#' a limit on one side is better the further it is on the right side, and one
#' with two ends, the nearer it is to that range. Points that miss a limit are
#' listed too. Those that lack a measure, or are no longer available, are not.
#' Under noise the values are the models' estimates, as in [gi_best()].
#'
#' The study searches where its terms say, so the front is thin elsewhere.
#'
#' @param x A study from [gi_study()]. For `plot()`, its front.
#' @param object A front.
#' @param ... For `plot()`, the arguments of `autoplot()`; there it must be
#'   empty.
#' @param outcome_label A string, or `NULL`: what to call the outcome.
#' @return `gi_front()` returns a data frame with the columns of [gi_best()],
#'   the best outcome first. With `limits`, `.feasible` marks the points that
#'   meet them. `autoplot()` returns a ggplot, with a panel for each measure,
#'   and `plot()` draws it, as does `plot(study, "front")`.
#' @examples
#' study <- gi_study(
#'   gi_space(hours = gi_real(1, 10)), "maximize",
#'   limits = list(impurity = c(-Inf, 2)), budget = 12, seed = 1
#' )
#' gi_run(study, function(p) {
#'   list(value = 90 * p$hours / (p$hours + 2), impurity = p$hours^2 / 20)
#' })
#' gi_best(study)
#' gi_front(study)
#' if (requireNamespace("ggplot2", quietly = TRUE)) plot(gi_front(study))
#' @order 1
#' @export
gi_front <- function(x) {
  state <- study_state(x, "x")
  points <- compared_points(state)
  front <- best_frame(state, standings_at(state, points$row[points$front]))
  if (!is.null(state$terms[["limits"]])) {
    front$.feasible <- points$meets[points$front]
  }
  structure(front, class = c("gi_front", "data.frame"), points = points)
}

# The tried points with all their measures, the best outcome first: their `row`
# among the successes, their `value` and `measures`, whether each `meets` the
# `limits`, and whether it is on the `front`, or is the `best`.
compared_points <- function(state) {
  evidence <- study_evidence(state)
  standings <- point_standings(state)
  merits <- do.call(cbind, c(list(standings$value), unname(Map(
    measure_merit, standings$measures, names(standings$measures), list(state)
  ))))
  rows <- which(
    evidence$eligible & !duplicated(evidence$successes$key) &
      stats::complete.cases(merits)
  )
  rows <- rows[order(-standings$value[rows])]
  list(
    row = rows, value = state$problem$sign * standings$value[rows],
    measures = take_rows(standings$measures, rows),
    meets = standings$meets[rows],
    front = is_unbeaten(merits[rows, , drop = FALSE]),
    best = rows %in% rank_successes(state)$rows,
    limits = state$terms[["limits"]], sign = state$problem$sign
  )
}

measure_merit <- function(value, name, state) {
  range <- state$terms[["limits"]][[name]]
  if (!name %in% names(weights_of(state$terms)) && all(is.finite(range))) {
    return(-excess_over(value, range))
  }
  measure_factor(state$terms, name, state$problem$sign, value) * value
}

# By row of `merits`, in which more is better.
is_unbeaten <- function(merits) {
  across <- t(merits)
  vapply(seq_len(nrow(merits)), function(row) {
    gap <- across - across[, row]
    !any(colSums(gap < 0) == 0 & colSums(gap > 0) > 0)
  }, NA)
}
