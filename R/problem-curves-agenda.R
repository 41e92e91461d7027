# A decision that covers several stages. Nothing is learned between knots, and
# one short leg among hundreds moves the model little, so not every stage needs
# a fit. An `agenda` is kept in the memo, and has an entry for each leg:
#   ids              the configuration, with `.run` and the first `.stage`
#   until, index     the leg's last stage, and the run's index before it
# and the `revision` at which it was drawn up.

# The rows that follow the top one.
followers <- function(options, top) {
  model <- curves_model(options$state)
  field <- options$field
  ranked <- union(top$row, order(top$rough, decreasing = TRUE))
  ranked <- first_of(ranked, length(model$rows) %/% agenda_size$runs)
  leg <- leg_of(field$reached[ranked] + 1, options$knots)
  paid <- cumsum(field$legs[cbind(ranked, leg)])
  most <- min(options$state$spent, options$left) / agenda_size$parts
  ranked <- ranked[which(paid <= most)]
  if (length(ranked) < 2) {
    return(integer())
  }
  # Close neighbours would tell the same story.
  unit <- field$points$unit[ranked, , drop = FALSE]
  apart <- as.matrix(stats::dist(t(t(unit) / model$lengthscale)))
  ranked[colSums(apart < agenda_size$apart & upper.tri(apart)) == 0][-1]
}

new_agenda <- function(view, field, index) {
  knots <- knots_of(view$state)
  new <- is.na(field$run)
  field$number[new] <- view$number - 1 + seq_len(sum(new))
  list(
    ids = unname(stage_ids(field)), index = index,
    until = knots[leg_of(field$reached + 1, knots)],
    revision = view$state$revision
  )
}

# The agenda's next stage, if nothing has happened but what it asked for. What
# is paid only raises a run's index, so the old one is a safe guide.
agenda_pick <- function(view) {
  state <- view$state
  agenda <- view$agenda
  if (is.null(agenda) || length(state$pending) > 0) {
    return(NULL)
  }
  runs <- view$runs
  ids <- stats::setNames(agenda$ids, state$problem$columns)
  run <- match(ids$.run, runs$number)
  reached <- replace(runs$reached[run], is.na(run), 0)
  due <- which(reached < agenda$until & (is.na(run) | is_live(runs)[run]))[1]
  done <- sum(reached - ids$.stage + 1)
  if (is.na(due) || done != state$revision - agenda$revision) {
    return(NULL)
  }
  field <- if (is.na(run[due])) {
    fresh <- as_points(view$domain, config_ids(take_rows(ids, due)))
    # A cancelled start, or an import, may have put it under another number.
    if (fresh$key %in% view$closed) {
      return(NULL)
    }
    new_field(view, integer(), fresh)
  } else {
    new_field(view, run[due])
  }
  index <- agenda$index[due]
  margin <- index - view$in_hand
  priced <- !is.null(state$terms$lambda)
  if (fits_budget(view, field$cost) && (margin > 0 || !priced)) {
    c(stage_pick(field, 1, "search"), list(
      index = index, margin = margin, lambda = state$memo$lambda, resumed = TRUE
    ))
  }
}
