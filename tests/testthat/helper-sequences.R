# Seeded cases whose suggestions are on record in sequences.csv. A case is the
# arguments of a constructor, and how it is played: `n` suggestions at a time,
# and whether results are `noisy`, `fail` in places, or are `timed`.

sequence_grid <- expand.grid(a = 0:11 / 11, b = 0:9 / 9)

sequence_problems <- list(
  space = function(...) {
    gi_study(gi_space(a = gi_real(0, 1), b = gi_real(0, 1)), "maximize", ...)
  },
  table = function(...) gi_study(gi_candidates(sequence_grid), "minimize", ...),
  mixed = function(...) {
    space <- gi_space(
      a = gi_real(0.01, 1, log = TRUE), b = gi_integer(0, 9),
      kind = gi_choice(c("x", "y")), .constraint = function(p) p$a * p$b < 6
    )
    gi_study(space, "minimize", ...)
  },
  curves = function(...) {
    gi_curves(gi_candidates(sequence_grid), 6, "minimize", ...)
  },
  runs = function(...) {
    space <- gi_space(a = gi_real(0, 1), b = gi_real(0, 1))
    gi_curves(space, 12, "maximize", ...)
  },
  race = function(...) gi_race(6, 40, batch = 5, ...),
  boxes = function(...) {
    boxes <- c(
      lapply(1:6, function(k) box_normal(-k / 8, k / 2, k / 20)),
      lapply(1:3, function(k) box_stages(0, c(k, 1, 1) / 2, c(1, 2, k) / 20)),
      lapply(1:3, function(k) box_discrete(c(0, k), c(k, 1) / (k + 1), 0.1))
    )
    gi_boxes(stats::setNames(boxes, seq_along(boxes)), ...)
  }
)

sequence_cost <- function(rows) {
  1 + 3 * (rows[["a"]] %||% (rows$arm / 6 + rows$item %% 3 / 4))
}

# What rows bring. `wobble` is fixed by the trial, and runs from -1 to 1.
sequence_results <- function(rows, play) {
  wobble <- sin(1000 * rows$.trial^1.5)
  value <- if (!is.null(rows[["box"]])) {
    1.5 * wobble
  } else if (!is.null(rows[["arm"]])) {
    as.double(sin(rows$item * (37 + rows$arm)) < rows$arm / 8 - 0.3)
  } else {
    stage <- rows[[".stage"]] %||% Inf
    sin(7 * rows$a) * cos(5 * rows$b) + rows$a + (rows$b - 0.5) / stage
  }
  if (isTRUE(play$noisy)) {
    value <- value + 0.2 * wobble
  }
  if (isTRUE(play$fail)) {
    value[rows$.trial %% 7 == 3] <- NA
  }
  list(value = value, cost = if (isTRUE(play$timed)) sequence_cost(rows))
}

sequence_case <- function(problem, ..., play = list()) {
  list(problem = problem, arguments = list(...), play = play)
}

# The cases that every problem with a `cost` has, at its own size of terms.
shared_sequence_cases <- function(problem, lambda, budget) {
  case <- function(...) sequence_case(problem, ...)
  cases <- list(
    lambda = case(lambda = lambda),
    budget = case(budget = budget, cost = sequence_cost),
    both = case(lambda = lambda / 3, budget = budget, cost = sequence_cost),
    batches = case(lambda = lambda, play = list(n = 3)),
    paced_batches = case(budget = budget / 2, play = list(n = 3)),
    failures = case(lambda = lambda, play = list(fail = TRUE)),
    learned = case(
      budget = budget, cost = cost_learned(), play = list(timed = TRUE)
    )
  )
  stats::setNames(cases, paste(problem, names(cases)))
}

sequence_cases <- function() {
  noisy <- list(noisy = TRUE)
  c(
    shared_sequence_cases("space", 0.01, 30),
    shared_sequence_cases("table", 0.01, 40),
    shared_sequence_cases("curves", 0.002, 100),
    shared_sequence_cases("race", 0.001, 200),
    list(
      `space noise` = sequence_case(
        "space", lambda = 0.01, noise = 0.15, play = noisy
      ),
      `table noise` = sequence_case(
        "table", lambda = 0.01, noise = "fitted", play = c(noisy, n = 2)
      ),
      `mixed lambda` = sequence_case("mixed", lambda = 0.01),
      `curves noise` = sequence_case("curves", lambda = 0.002, play = noisy),
      `runs lambda` = sequence_case("runs", lambda = 0.002),
      `boxes lambda` = sequence_case("boxes", lambda = 0.3),
      `boxes budget` = sequence_case("boxes", lambda = 0.3, budget = 0.8),
      `boxes batches` = sequence_case("boxes", play = list(n = 3)),
      `boxes failures` = sequence_case("boxes", play = list(fail = TRUE))
    )
  )
}

# A row for each suggestion, with the outlook before it. It asks once more after
# the stop, since that is answered too.
play_sequence <- function(case, preset, rounds, seed = 1) {
  x <- do.call(
    sequence_problems[[case$problem]],
    c(case$arguments, preset = preset, seed = seed)
  )
  record <- list()
  for (round in seq_len(rounds)) {
    status <- gi_status(x)
    rows <- gi_suggest(x, case$play[["n"]] %||% 1)
    record[[round]] <- sequence_rows(rows, status)
    if (status$stop) {
      break
    }
    results <- sequence_results(rows, case$play)
    suppressMessages(gi_observe(x, rows, results$value, results$cost))
  }
  do.call(rbind, record)
}

sequence_rows <- function(rows, status) {
  shown <- rows[seq_len(match(".trial", names(rows)) - 1)]
  text <- do.call(paste, lapply(shown, function(column) {
    if (is.double(column)) round(column, 3) else column
  }))
  choice <- unname(vapply(split(text, rows$.suggestion), toString, ""))
  first <- which(!duplicated(rows$.suggestion))[seq_len(max(length(choice), 1))]
  data.frame(
    reason = status$reason, choice = c(choice, "none")[seq_along(first)],
    worth = rows$.worth[first], index = signif(rows$.index[first], 6)
  )
}

# Continuous searches drift apart between platforms, so theirs are short.
recorded_sequence <- function(name, preset) {
  case <- sequence_cases()[[name]]
  short <- case$problem %in% c("space", "mixed")
  rounds <- (if (short) 12 else 60) / (case$play[["n"]] %||% 1)
  cbind(case = name, preset = preset, play_sequence(case, preset, rounds))
}
