# A decision that covers several stages. Nothing is learned between knots, and
# one short leg among hundreds moves the model little, so not every stage needs
# a fit. An `agenda` is kept in the memo, and has an entry for each leg:
#   ids              the configuration, with `.run` and the first `.stage`
#   until, index     the leg's last stage, and the run's index before it
# and the `revision` at which it was drawn up.

# The rows of `options` that follow the top one: a leg for every 15 runs so far,
# and together at most a twentieth of what is spent or of what is left.
followers <- function(view, options, top) {
  model <- curves_belief(view$state, "outcome")
  ranked <- union(top$row, order(top$rough, decreasing = TRUE))
  ranked <- utils::head(ranked, length(model$rows) %/% 15)
  leg <- leg_of(options$reached[ranked] + 1, knots_of(view$state))
  paid <- cumsum(options$legs[cbind(ranked, leg)])
  ranked <- ranked[which(paid <= min(view$state$spent, view$left) / 20)]
  if (length(ranked) < 2) {
    return(integer())
  }
  # Close neighbours would tell the same story.
  unit <- options$points$unit[ranked, , drop = FALSE]
  apart <- as.matrix(stats::dist(t(t(unit) / model$kernel$lengthscale)))
  ranked[colSums(apart < 0.2 & upper.tri(apart)) == 0][-1]
}

new_agenda <- function(view, options, index) {
  knots <- knots_of(view$state)
  new <- is.na(options$run)
  options$number[new] <- view$number - 1 + seq_len(sum(new))
  list(
    ids = unname(option_ids(options)), index = index,
    until = knots[leg_of(options$reached + 1, knots)],
    revision = view$state$revision
  )
}

# The agenda's next stage, if nothing has happened but what it asked for. What
# is paid only raises a run's index, so the old one is a safe guide.
plan_from_agenda <- function(view) {
  state <- view$state
  agenda <- state$memo$agenda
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
  pick <- if (is.na(run[due])) {
    fresh <- as_points(view$domain, config_ids(take_rows(ids, due)))
    list_options(view, integer(), fresh)
  } else {
    list_options(view, run[due])
  }
  index <- agenda$index[due]
  margin <- index - value_in_hand(view)
  priced <- !is.null(state$terms$lambda)
  if (fits_budget(view, pick$cost) && (margin > 0 || !priced)) {
    list(
      pick = pick, phase = "search", index = index, margin = margin,
      own_index = index, lambda = state$memo$lambda, resumed = TRUE
    )
  }
}
