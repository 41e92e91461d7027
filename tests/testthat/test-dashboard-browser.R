# The main path, from defining a study to its stop.

page <- start_browsing()
app <- browsing$app
store <- browsing$store

name <- "Suzuki & Co. #2, 50% <b>"
file_name <- "Suzuki _ Co. _2_ 50_ _b_"
yield <- function(rows) {
  round(90 - (rows$celsius - 70)^2 / 40 - 15 * (rows$solvent != "water"), 1)
}

test_that("a study is defined in a form that survives a mistake and a reload", {
  page$visit(app$url)
  page$type(field("name"), name)
  page$type(field("setting:1"), "celsius")
  page$type(field("from:1"), "20,5")
  page$type(field("to:1"), "100")
  page$type(field("setting:2"), "solvent")
  page$click(paste(field("kind:2"), "option[value=choice]"))
  page$type(field("levels:2"), "water; 1,4-dioxane; \u00e9ther")
  select_option("noise", "none")
  page$type(field("cost"), "20")
  page$press("create")
  page$shows(".gi-notice", "Give a budget or a lambda")
  expect_false(file.exists(store) && name %in% gi_studies(store)$name)
  page$reload()
  page$type(field("lambda"), "0,1")
  look_over("home")
  page$press("create")
  page$shows(".gi-verdict", "Keep going.")
  expect_identical(page$text("h1"), name)
  expect_identical(gi_status(gi_open(store, name))$lambda, 0.1)
})

test_that("typed results outlive a reload and another process's writing", {
  study <- gi_open(store, name)
  page$type(field("n"), "4")
  page$press("suggest")
  rows <- gi_trials(study)
  page$type(field("value:1"), sub(".", ",", yield(rows)[1], fixed = TRUE))
  page$click(field("failed:2"))
  page$type(field("note:2"), "<img src=x onerror=alert(1)> {1 + 1}")
  page$type(field("value:4"), "7")
  page$type(field("cost:1"), "2")
  gi_observe(study, 4, yield(rows)[4])
  page$shows(".gi-orphans", "what you typed for it (7) was not recorded")
  look_over("run")
  # The caret is back where it was, so the next key lands there.
  page$command("/actions", list(actions = list(list(
    type = "key", id = "keys", actions = list(
      list(type = "keyDown", value = "5"), list(type = "keyUp", value = "5")
    )
  ))))
  page$reload()
  page$press("record")
  page$shows(".gi-notice", "Recorded 1 result and 1 failure. Still pending: 1.")
  trials <- gi_trials(study)
  expect_identical(trials$.state, c("done", "failed", "pending", "done"))
  expect_identical(trials$.value[1], yield(rows)[1])
  expect_identical(trials$.cost, c(25, 20, NA, 20))
  turn_to("history")
  page$shows("#study-history", "<img src=x onerror=alert(1)> {1 + 1}")
})

test_that("a stale tab cannot overwrite a correction", {
  study <- gi_open(store, name)
  right <- gi_trials(study)$.value[1]
  first <- page$command("/window", method = "GET")
  page$type(field("value:1", "corrections"), "11")
  second <- page$command("/window/new", list(type = "tab"))$handle
  page$command("/window", list(handle = second))
  page$visit(app$url)
  page$click("#home-studies a[href*=Suzuki]")
  page$loaded()
  turn_to("history")
  page$type(field("value:1", "corrections"), "22")
  page$press("correct")
  page$command("/window", method = "DELETE")
  page$command("/window", list(handle = first))
  page$press("correct")
  page$shows(".gi-notice", "result of trial 1 was changed elsewhere, to 22")
  expect_identical(gi_trials(study)$.value[1], 22)
  expect_identical(page$value(field("value:1", "corrections")), "22")
  look_over("history")
  page$type(field("value:1", "corrections"), right)
  page$press("correct")
  expect_identical(gi_trials(study)$.value[1], right)
})

test_that("a wrong file is refused, and a messy run sheet goes in", {
  study <- gi_open(store, name)
  turn_to("run")
  page$type(field("n"), "3")
  page$press("suggest")
  sheet <- quietly(gi_read(
    page$download("#study-run_sheet", paste0(file_name, "-run-sheet.csv"))
  ))
  expect_equal(sheet$.trial, c(3, 5, 6, 7))
  unfold("Upload a filled-in")
  page$upload("#study-sheet", text_file("lunch.csv", c("dish,price", "soup,4")))
  page$shows(".gi-notice.gi-failed", "Could not use lunch.csv.")
  expect_match(page$text(".gi-notice"), "columns are \"dish\"[^`]*$")
  page$screenshot(file.path(tempdir(), "photo.png"))
  page$upload("#study-sheet", file.path(tempdir(), "photo.png"))
  page$shows(".gi-notice.gi-failed", "photo.png")
  expect_identical(gi_status(study)$pending, 4L)
  comma <- function(x) sub(".", ",", x, fixed = TRUE)
  page$upload("#study-sheet", text_file("Monday.csv", encoding = "latin1", c(
    "Monday's runs;;;", ";;;", ".Trial; Celsius ;SOLVENT;.value",
    paste(
      sheet$.trial, comma(round(sheet$celsius, 2)), toupper(sheet$solvent),
      c(comma(yield(sheet)[1:3]), ""),
      sep = ";"
    ),
    ";;;"
  )))
  page$shows(".gi-notice", "Recorded 3 results. Still pending: 1.")
  expect_equal(gi_trials(study)$.value[c(3, 5:7)], c(yield(sheet)[1:3], NA))
})

test_that("the study reaches its stop, and goes on under another lambda", {
  study <- gi_open(store, name)
  page$type(field("n"), "5")
  for (round in 1:10) {
    rows <- gi_pending(study)
    record(rows, yield(rows))
    if (gi_should_stop(study)) break
    page$press("suggest")
  }
  page$reload()
  page$shows(".gi-verdict", "No further evaluation is expected to repay")
  expect_gt(gi_best(study)$.value, 85)
  page$shows("#study-best", "water")
  turn_to("plots")
  page$until("window.last = $('#study-plot img').attr('src')")
  select_option("type", "fit")
  page$until("($('#study-plot img').attr('src') || last) !== last")
  look_over("plots")
  page$type(field("outcome_label"), "Yield (%)")
  page$reload()
  page$until("Shiny.shinyapp.$inputValues['study-view']?.type === 'fit'")
  expect_identical(page$value(field("outcome_label")), "Yield (%)")
  image <- page$download("#study-picture", paste0(file_name, "-plot.png"))
  expect_identical(readBin(image, "raw", 4)[-1], charToRaw("PNG"))
  turn_to("terms")
  page$type(field("lambda", "what-if"), "1e-9")
  page$press("try")
  page$shows("#study-what_if", "pays")
  look_over("terms")
  expect_true(gi_should_stop(study))
  page$press("adopt")
  page$shows(".gi-verdict", "Keep going.")
  expect_quiet_page(app)
})

test_that("a study file comes back in, and candidates make a study", {
  turn_to("history")
  file <- page$download("#study-file", paste0(file_name, ".sqlite"))
  page$visit(app$url)
  unfold("Open a study file")
  page$upload("#home-study_file", file)
  page$shows("#home-studies", paste(name, "(2)"))
  expect_identical(
    gi_trials(gi_open(store, paste(name, "(2)"))),
    gi_trials(gi_open(store, name))
  )
  page$type(field("name"), "Ligands")
  select_option("source", "table")
  page$upload("#home-candidates", text_file("ligands.csv", c(
    "No;Ligand;Loading;Price", "1;XPhos;0,5;12", "2;=SPhos;1,5;30", "3;dppf;2;8"
  )))
  page$shows("#home-columns", "The file has 3 rows.")
  page$reload()
  page$shows("#home-columns", "=SPhos")
  page$type(field("budget"), "50")
  look_over("candidates")
  page$press("create")
  page$shows(".gi-subtitle", "3 candidates with 2 inputs")
  turn_to("history")
  page$upload("#study-earlier", text_file("may.csv", c(
    "ligand,loading,yield", "xphos,0.5,41"
  )))
  page$shows("#study-import_preview", "XPhos")
  look_over("import")
  page$press("import")
  expect_identical(gi_best(gi_open(store, "Ligands"))$.row, 1L)
  expect_quiet_page(app)
})

test_that("races, boxes and curves are run by hand, and by another process", {
  scores <- gi_simulate_scores(arms = 12, items = 100, seed = 1)
  rownames(scores)[1:2] <- c("<b>bold</b>", "{x}")
  prizes <- c(near = 3, far = 9.5, deep = 12)
  problems <- list(
    race = gi_race(rownames(scores), 100, lambda = 2e-4, top = 2, seed = 1),
    boxes = gi_boxes(Map(box_normal, prizes * 0 + 8, 6:4, 0.5), seed = 1),
    curves = gi_curves(
      gi_space(rate = gi_real(0.01, 1, log = TRUE)), 8, "minimize",
      budget = 30, seed = 1
    )
  )
  truths <- list(
    race = function(rows) scores[rows$arm[1], rows$item],
    boxes = function(rows) prizes[[rows$box]],
    curves = function(rows) round(exp(-rows$rate * rows$.stage), 3)
  )
  verdicts <- c(race = "can stop", boxes = "left to try", curves = "used up")
  for (kind in names(problems)) {
    problem <- gi_store(problems[[kind]], store, kind)
    page$visit(paste0(app$url, "/?study=", kind))
    page$press("suggest")
    rows <- gi_pending(problem)
    record(rows, truths[[kind]](rows))
    expect_equal(gi_trials(problem)$.value, unname(truths[[kind]](rows)))
    gi_run(problem, truths[[kind]])
    page$shows(".gi-verdict", verdicts[[kind]])
    page$shows(".gi-tile", dash_format(gi_best(problem)$.value, 4))
    page$until("$('#study-progress img').length")
    look_over(kind)
  }
  expect_quiet_page(app)
})
