# What lies past the first screen: each is set up and used without any R.

page <- start_browsing()

create <- function(name, ...) {
  fill(name = name, ...)
  page$press("create")
  page$shows("h1", name)
  page$loaded()
  gi_open(browsing$store, name)
}

test_that("a blend is made on steps, with a set-up cost and an auto lambda", {
  page$visit(browsing$app$url)
  expect_no_match(page$text("body"), "Part of the mixture|At most|Fewest")
  page$click(field("detail"))
  fill(
    `setting:1` = "oil", `from:1` = "0", `to:1` = "100", `step:1` = "5",
    `setting:2` = "wax", `from:2` = "0", `to:2` = "100", `step:2` = "5",
    `setting:3` = "oven", `from:3` = "100", `to:3` = "150", `change:3` = "8",
    total = "100", lambda = "auto"
  )
  page$click(field("part:1"))
  page$click(field("part:2"))
  select_option("noise", "none")
  unfold("Other measures")
  fill(
    `measure:1` = "smoke", `most:1` = "2", `measure:2` = "hours",
    `weight:2` = "-0,5"
  )
  unfold("Trials of different sizes")
  look_over("more")
  study <- create("blend")
  page$click(field("holding"))
  select_option("hold:3", "same")
  fill(n = "3")
  page$press("suggest")
  select_option("hold:3", "fix")
  fill(`at:3` = "150", n = "6")
  page$press("suggest")
  page$shows(".gi-notice", "with oven = 150")
  rows <- gi_pending(study)
  expect_identical(rows$oil + rows$wax, rep(100, 9))
  expect_identical(rows$oil %% 5, rep(0, 9))
  expect_identical(rows$oven, rep(c(rows$oven[1], 150), c(3, 6)))
  expect_identical(rows$.expected_cost, replace(rep(1, 9), 4, 9))
  look_over("holding")
  page$paste(field("value:1"), paste(
    rows$oil + rows$oven / 10, rows$oil / 30, rows$wax / 50,
    sep = "\t", collapse = "\n"
  ))
  page$press("record")
  expect_identical(gi_best(study)$oil, max(rows$oil[rows$oil <= 60]))
  expect_equal(
    gi_best(study)$.total, with(gi_best(study), oil + oven / 10 - wax / 100)
  )
  page$shows(".gi-verdict", "smoke at most 2")
  turn_to("terms")
  page$shows("#study-terms", "It was chosen so that")
  expect_equal(
    as.double(page$value(field("lambda", "terms"))), gi_status(study)$lambda
  )
})

test_that("a range is widened, and limits, weights and set-up costs changed", {
  study <- gi_open(browsing$store, "blend")
  fill(`to:3` = "200", `change:3` = "3", form = "ranges")
  page$press("ranges")
  fill(`most:1` = "9", `weight:2` = "0", `measure:3` = "hue", form = "measures")
  page$press("measures")
  look_over("settings")
  expect_identical(gi_best(study)$oil, max(gi_trials(study)$oil))
  expect_identical(terms_of(study)$measures, c("smoke", "hours", "hue"))
  row <- gi_suggest(gi_copy(study), fix = list(oven = 200))
  expect_identical(c(row$oil + row$wax, row$.expected_cost), c(100, 4))
})

test_that("the findings are the verbs' own", {
  study <- gi_open(browsing$store, "blend")
  turn_to("findings")
  page$shows("#study-shortfall", paste0(
    "at most ", format(gi_shortfall(study)$.upper, digits = 2), "."
  ))
  page$shows("#study-effects", format(gi_effects(study)$.effect[1], digits = 3))
  page$shows("#study-front", "met")
  front <- page$js("return $('#study-front tbody td:first-child').get()
                      .map((cell) => Number(cell.innerText))")
  expect_equal(front, gi_front(study)$.value, tolerance = 1e-3)
  look_over("findings")
})

test_that("an A/B test has sizes and blocks", {
  page$visit(browsing$app$url)
  select_option("kind:1", "choice")
  unfold("Trials of different sizes")
  select_option("unit", "binomial")
  study <- create(
    "banner",
    `setting:1` = "colour", `levels:1` = "red; blue; grey", cost = "0,01",
    budget = "500", fewest = "200", largest = "5000"
  )
  fill(n = "2")
  page$press("suggest")
  unfold("Name the block")
  fill(`size:1` = "250", `value:1` = "12", `value:2` = "0,1", block = "week 1")
  look_over("sizes")
  page$press("record")
  page$shows(".gi-notice", "Divide the successes by the size.")
  fill(`value:1` = "0,048")
  page$press("record")
  turn_to("history")
  fill(`size:2` = "300", `block:2` = "week 2", form = "corrections")
  page$press("correct", "[data-gi-form=corrections]")
  expect_equal(
    as.list(gi_trials(study)[c(".size", ".block", ".cost")]),
    list(.size = c(250, 300), .block = c("week 1", "week 2"), .cost = c(2.5, 3))
  )
})

test_that("a race shows its confidence, every arm, any two, and its report", {
  scores <- gi_simulate_scores(arms = 30, items = 60, seed = 1)
  race <- gi_race(rownames(scores), 60, stopping = stop_confident(), seed = 1)
  gi_import(race, replace(scores, col(scores) > 50, NA))
  race <- show_study(race, "field", "findings")
  page$shows(".gi-verdict", "Confidence: ")
  arms <- gi_leaderboard(race)$arm
  page$shows("#study-ranking", "Places 1 to 25 of 30")
  page$click("[data-gi-arg=next]")
  page$shows("#study-ranking", arms[30])
  fill(b = "nobody")
  page$press("compare")
  page$shows(".gi-notice", "\"nobody\" is not one of")
  fill(b = arms[30])
  page$press("compare")
  page$shows("#study-versus", paste(arms[1], "less", arms[30]))
  gap <- mean(scores[arms[1], 1:50] - scores[arms[30], 1:50])
  page$shows("#study-versus td:nth-child(2)", format(gap, digits = 3))
  look_over("race-findings")
  report <- page$download("#study-report", "field-report.html")
  expect_match(paste(readLines(report), collapse = ""), arms[1])
  turn_to("plots")
  select_option("n", "all", "plot")
  page$until("$('#study-plot img').height() > 600")
  look_over("race-plots")
  expect_quiet_page()
})
