# Slow, and tied to the details of shiny.
skip_on_cran()
skip_if_not_installed("shiny")

ph_study <- function(..., budget = 30) {
  gi_study(
    gi_space(ph = gi_real(4, 9)), "maximize", ...,
    budget = budget, seed = 1
  )
}

test_that("typed numbers are read in either convention, and never evaluated", {
  typed <- c(
    "1,5" = 1.5, "-,5" = -0.5, "0,125" = 0.125, "1.234" = 1.234,
    "1.234,5" = 1234.5, "1,234.5" = 1234.5, "1,234,567" = 1234567, "7." = 7,
    "1234,567" = 1234.567, "2,5e-3" = 0.0025
  )
  expect_equal(dash_numbers(names(typed), "it"), unname(typed))
  expect_identical(dash_numbers(c("\u22123", ""), "it"), c(-3, NA))
  expect_refused(dash_numbers("1,500", "it"), "1.500 or 1500")
  wrong <- c("1+1", "0x10", "Inf", "1e999", "61%", "6 1", "1,2,3", "{q()}")
  for (text in wrong) {
    expect_refused(dash_numbers(text, "it"), "is not a number")
  }
})

test_that("results are recorded together, and a blank stays pending", {
  study <- ph_study()
  tab <- local_tab(study)
  tab$click("suggest", n = "4")
  tab$click("record", `value:1` = "61,5", `value:2` = "sixty")
  expect_match(tab$text("notice"), "the result of trial 2")
  tab$click("record", `value:1` = "61,5", `failed:1` = "failed")
  expect_match(tab$text("notice"), "also ticked as failed")
  expect_identical(gi_status(study)$pending, 4L)
  tab$click(
    "record",
    `value:1` = " 61,5", `cost:1` = "2", `failed:2` = "failed",
    `note:2` = "spilled", `cost:3` = "9"
  )
  tab$click("withdraw", arg = "4")
  trials <- gi_trials(study)
  expect_identical(trials$.state, c("done", "failed", "pending", "cancelled"))
  expect_identical(trials$.value, c(61.5, NA, NA, NA))
  expect_identical(trials$.message[2], "spilled")
  expect_match(tab$text("verdict"), "Best 61.5 so far Spent 3 of 30 Results 1")
  expect_match(tab$text("verdict"), "Not saved")
  tab$click("correct", `value:4` = "70", was = list(`value:4` = ""))
  expect_identical(gi_best(study)$.value, 70)
})

test_that("tabs follow each other, and a stale one overwrites nothing", {
  study <- ph_study()
  one <- local_tab(study)
  two <- local_tab(study)
  one$click("suggest", n = "1")
  one$click("record", `value:1` = "610")
  two$click("record", `value:1` = "62")
  expect_match(two$text("notice"), "already has the value 610, not 62")
  expect_false(grepl("gi_", two$text("notice")))
  one$click("correct", `value:1` = "61", was = list(`value:1` = "610"))
  two$click("correct", `value:1` = "6,1", was = list(`value:1` = "610"))
  expect_match(two$text("notice"), "changed elsewhere, to 61.")
  two$click("correct", `cost:1` = "3", was = list(`cost:1` = "1"))
  one$click("update", budget = "50", was = list(budget = "30"))
  two$click("update", budget = "10", was = list(budget = "30"))
  expect_match(two$text("notice"), "budget was changed elsewhere, to 50.")
  gi_suggest(study)
  two$session$elapse(1000)
  expect_match(two$text("verdict"), "61 so far Spent 3 of 50 Results 1 1 pend")
})

test_that("withdrawing all spares what another tab has since asked for", {
  study <- ph_study(budget = 100.125)
  tab <- local_tab(study)
  tab$click("suggest", n = "3")
  expect_match(tab$html("pending"), "withdraw_all\" data-gi-arg=\"3\"")
  gi_suggest(study)
  tab$click("withdraw_all", arg = "3")
  expect_identical(gi_pending(study)$.trial, 4L)
  expect_match(tab$html("terms"), "value=\"100.125\"")
})

test_that("plots take the app's labels, or the viewer's", {
  skip_if_not_installed("ggplot2", "3.4.0")
  study <- scripted_study(c(2, 1))
  own <- dash_labels("Yield", "Hours")
  typed <- list(type = "leaderboard", cost_label = " {days} ", up = "y")
  labels <- dash_plot(study, dash_view(typed, own))$labels
  expect_identical(c(labels$x, labels$y), c("{days}", "Yield"))
  expect_refused(gi_dashboard(study, cost_label = 1), "a string")
})

# The picture that a tab shows for a `view`.
picture_of <- function(tab, ...) {
  tab$session$setInputs(`x-view` = list(...))
  tab$session$elapse(200)
  tab$output("plot")
}

test_that("every plot on offer is drawn, and is the one that was chosen", {
  skip_if_not_installed("ggplot2", "3.4.0")
  problems <- lapply(example_kinds[c("boxes", "race", "curves")], function(k) {
    gi_run(k$make(seed = 1), k$measure, max_trials = 5)
  })
  space <- gi_space(a = gi_real(0, 1), b = gi_choice(c("K", "Na")))
  problems$study <- gi_run(
    gi_study(space, "maximize", weights = c(hours = -1), budget = 7, seed = 1),
    function(p) list(value = sin(4 * p$a) + (p$b == "K"), hours = p$a)
  )
  drawn <- character()
  for (problem in problems) {
    tab <- local_tab(problem)
    menu <- sub("</select>.*", "", tab$html("plot_controls"))
    types <- sub("\".*", "", strsplit(menu, "<option value=\"")[[1]][-1])
    pictures <- vapply(types, function(k) picture_of(tab, type = k)$src, "")
    expect_match(pictures, "^data:image/png")
    expect_identical(anyDuplicated(pictures), 0L)
    drawn <- union(drawn, types)
  }
  expect_setequal(drawn, names(plot_titles))
})

test_that("only a plot that lists options grows with the rows asked for", {
  skip_if_not_installed("ggplot2", "3.4.0")
  tab <- local_tab(gi_race(60, 4, budget = 9))
  expect_equal(picture_of(tab, n = "all")$height, 1120)
  expect_equal(picture_of(tab, type = "progress", n = "all")$height, 480)
})

test_that("the Run page says no more than is so", {
  boxes <- gi_boxes(list(a = box_normal(0, 1, 0.1)))
  tab <- local_tab(boxes)
  expect_match(tab$text("pending"), "Press Suggest")
  tab$click("suggest", n = "2")
  expect_match(tab$text("notice"), "No more are available. Close")
  tab$click("record", `value:1` = "1")
  expect_identical(tab$text("pending"), "Nothing is waiting to be run.")
})

test_that("the findings say when a gap is unlikely, or out of the question", {
  said <- function(prize) {
    boxes <- list(a = box_discrete(c(prize, 0), c(0.03, 0.97), cost = 1))
    tab <- local_tab(gi_boxes(boxes, fallback = 10, seed = 1))
    tab$session$elapse(1000)
    tab$text("shortfall")
  }
  expect_match(said(20), "by 0\\.\\d+\\. With 90% probability there is no gap")
  expect_match(said(5), "^No other option is expected to beat")
})

test_that("plots keep up with a study that never stops changing", {
  session <- shiny::MockShinySession$new()
  withr::defer(session$close())
  version <- shiny::reactiveVal()
  settled <- shiny::withReactiveDomain(session, dash_lagging(version))
  for (k in 1:5) {
    version(k)
    session$flushReact()
  }
  expect_identical(shiny::isolate(settled()), 4L)
  session$elapse(200)
  expect_identical(shiny::isolate(settled()), 5L)
})

test_that("a run sheet goes out and comes back, in parts", {
  study <- ph_study()
  tab <- local_tab(study)
  tab$click("suggest", n = "3")
  sheet <- utils::read.csv(tab$output("run_sheet"), fileEncoding = "UTF-8-BOM")
  expect_equal(sheet$ph, round(gi_trials(study)$ph, 3))
  lines <- function(value, ph = sheet$ph) {
    c(".trial,ph,.value", paste(1:3, ph, value, sep = ","))
  }
  tab$upload("sheet", lines(c(5, "failed", "")))
  expect_identical(gi_trials(study)$.state, c("done", "failed", "pending"))
  moved <- lines(c(5, "failed", 7), replace(sheet$ph, 3, 4.25))
  tab$upload("sheet", moved)
  expect_match(tab$text("notice"), "tick the box")
  tab$click("sheet_again", as_run = "ticked")
  expect_match(tab$text("notice"), "Recorded 1 result. Already recorded: 2.")
  expect_identical(gi_best(study)$ph, 4.25)
})

test_that("what the verbs remark on is shown, without R's names", {
  study <- ph_study(bound = 100)
  gi_suggest(study)
  tab <- local_tab(study)
  tab$upload("sheet", c(".trial,.value,purity", "1,950,98.2"))
  notice <- tab$text("notice")
  expect_match(notice, "Recorded 1 result.*purity.*bound of 100.*History page")
  expect_no_match(notice, "gi_")
})

test_that("a file's doubtful decimal mark is asked for", {
  study <- ph_study()
  gi_suggest(study)
  tab <- local_tab(study)
  file <- c("trial\tvalue", "1\t1,250")
  tab$upload("sheet", file)
  expect_match(tab$text("notice"), "Choose its decimal mark")
  tab$click("sheet_again", decimal = ",")
  expect_identical(gi_trials(study)$.value, 1.25)
})

test_that("a downloaded history goes into another study, failures and all", {
  study <- ph_study()
  gi_import(study, data.frame(ph = 5), 1)
  quietly(gi_observe(study, gi_suggest(study, 3)[1:2, ], c(NA, 3)))
  source <- local_tab(study)
  fresh <- ph_study()
  tab <- local_tab(fresh)
  tab$upload("earlier", path = source$output("table"))
  tab$click("import", value = "4")
  expect_identical(gi_trials(fresh)$.value, c(1, NA, 3))
  expect_equal(gi_trials(fresh)$ph, gi_trials(study)$ph[1:3])
})

test_that("earlier results are shown first, and go in once", {
  study <- ph_study()
  tab <- local_tab(study)
  file <- c("ph,cost,Yield", "5,2,40", "6,3,", "7,4,55", "8,1,failed")
  for (time in 1:2) {
    tab$upload("earlier", file)
    expect_match(tab$html("import_preview"), "selected>Yield.*selected>.?cost")
    tab$click("import", value = "3", cost = "2")
  }
  expect_match(tab$text("notice"), "already has every result")
  expect_identical(gi_trials(study)$.value, c(40, 55, NA))
  expect_identical(gi_trials(study)$.cost, c(2, 4, 1))
})

test_that("read-only mode refuses every change, whatever the page shows", {
  study <- ph_study()
  gi_observe(study, gi_suggest(study, 3)[1:2, ], c(1, 2))
  tab <- local_tab(study, read_only = TRUE)
  before <- gi_version(study)
  writing <- c(
    "suggest", "record", "withdraw", "withdraw_all", "correct", "import",
    "adopt", "update", "resume", "take_out", "mend", "ranges", "measures",
    "sheet_again", "earlier_again"
  )
  for (action in writing) {
    tab$click("turn")
    tab$click(action, arg = "3", n = "1", `value:3` = "5", budget = "9")
    expect_match(tab$text("notice"), "read-only")
  }
  for (id in c("sheet", "earlier")) {
    tab$click("turn")
    tab$upload(id, c(".trial,.value", "3,5"))
    expect_match(tab$text("notice"), "read-only")
  }
  tab$click("try", lambda = "1000")
  expect_match(tab$text("what_if"), "1000 does not pay 0 0")
  expect_identical(gi_version(study), before)
})

test_that("a malformed request or a failing function ends no session", {
  broken <- FALSE
  study <- ph_study(cost = function(p) if (broken) stop("No {price}") else p$ph)
  tab <- local_tab(study)
  requests <- list(
    1, list(action = 2), list(action = "record", fields = list(1, "a"))
  )
  for (request in requests) {
    tab$session$setInputs(`x-request` = request)
    expect_match(tab$html("notice"), "gi-failed")
  }
  tab$session$setInputs(`x-sheet` = list(name = "a", datapath = tempfile()))
  expect_match(tab$text("notice"), "Choose one file")
  gi_import(study, data.frame(ph = 4:9), sin(4:9))
  broken <- TRUE
  tab$click("suggest", n = "1")
  expect_match(tab$text("notice"), "function failed. No {price}", fixed = TRUE)
  broken <- FALSE
  tab$click("suggest", n = "1")
  expect_identical(gi_status(study)$pending, 1L)
})

test_that("users' text stays text", {
  odd <- c("<script>a</script>", "=1+1", "{stop()}\"'")
  table <- stats::setNames(data.frame(odd), "<i>x")
  study <- gi_study(gi_candidates(table), "maximize", budget = 9, seed = 1)
  tab <- local_tab(study)
  tab$click("suggest", n = "3")
  expect_match(tab$html("pending"), "&lt;script&gt;a")
  expect_false(any(grepl("(^|,)\"?=1", readLines(tab$output("run_sheet")))))
  tab$click("record", `value:1` = odd[1])
  notice <- tab$html("notice")
  tab$click("record", `value:1` = "1", `value:2` = "2", `note:2` = odd[1])
  pages <- lapply(c("pending", "history", "best", "plot_controls"), tab$html)
  expect_false(any(grepl("<script>a|<i>", c(notice, pages))))
})

test_that("every kind of problem is suggested, recorded and repriced", {
  problems <- list(
    gi_race(c("a", "b"), 6, batch = 2, lambda = 0.001, seed = 1),
    gi_boxes(list(a = box_normal(0, 1, 0.1), b = box_normal(0, 2, 0.1))),
    gi_curves(gi_space(x = gi_real(0, 1)), 5, "minimize", lambda = 0.01)
  )
  for (problem in problems) {
    tab <- local_tab(problem)
    tab$click("suggest", n = "1")
    expect_match(tab$html("pending"), "value:1")
    tab$click("record", `value:1` = "0,5")
    expect_identical(gi_trials(problem)$.value[1], 0.5)
    expect_match(tab$html("history"), "value=\"0.5\"")
    expect_match(tab$text("best"), "0[.][0-9]|listed here")
    tab$click("try", lambda = "")
    expect_length(gregexpr("Use this", tab$text("what_if"))[[1]], 5)
    tab$click("adopt", arg = paste(0.25, gi_status(problem)$lambda))
    expect_identical(gi_status(problem)$lambda, 0.25)
  }
})

test_that("a stop for failures or steps can be lifted, but not all terms", {
  study <- ph_study(max_failures = 1)
  tab <- local_tab(study)
  tab$click("suggest", n = "1")
  tab$click("record", `value:1` = "failed")
  expect_match(tab$text("verdict"), "too many failures.*see Terms")
  tab$click("resume")
  expect_false(gi_should_stop(study))
  gi_update(study, max_steps = 0)
  tab$click("resume")
  expect_false(gi_should_stop(study))
  tab$click("update", budget = "", was = list(budget = "30"))
  expect_match(tab$text("notice"), "needs a lambda or a budget")
})

test_that("the history turns its pages", {
  study <- ph_study()
  gi_import(study, data.frame(ph = seq(4, 9, length.out = 45)), sin(1:45))
  tab <- local_tab(study)
  expect_match(tab$text("history"), "Trials 26 to 45 of 45")
  for (time in 1:3) tab$click("turn", arg = "older")
  expect_match(tab$text("history"), "Trials 1 to 5 of 45")
  tab$click("find", trial = "30")
  expect_match(tab$text("history"), "Trials 11 to 30 of 45")
})

test_that("the module follows a reactive, and hands the study back", {
  chosen <- shiny::reactiveVal()
  tab <- local_tab(chosen)
  tab$click("suggest", n = "1")
  study <- ph_study()
  chosen(study)
  tab$click("suggest", n = "2")
  expect_identical(shiny::isolate(tab$current()), study)
  expect_identical(gi_status(study)$pending, 2L)
})

test_that("the app listens on loopback, and checks its arguments", {
  withr::local_options(shiny.host = "0.0.0.0")
  expect_identical(gi_dashboard(ph_study())$options$host, "127.0.0.1")
  expect_refused(gi_dashboard(1), "a study, the path")
  expect_refused(gi_dashboard(ph_study(), readonly = TRUE), "read_only")
  expect_refused(gi_dashboard_server("a", "file.sqlite"), "reactive")
  expect_refused(gi_dashboard_ui(1), "id")
})

test_that("the verdict passes on a doubt, in words that need no R", {
  study <- gi_study(
    gi_space(ph = gi_real(4, 10)), "maximize",
    lambda = 1, stopping = stop_gittins(warmup = 0), seed = 1
  )
  ph <- seq(4, 10, 0.5)
  gi_import(study, data.frame(ph), replace(90 - (ph - 7)^2, 3, 860))
  verdict <- local_tab(study)$text("verdict")
  expect_match(verdict, "Check: trial 3")
  expect_false(grepl("gi_correct", verdict))
})

test_that("a stored study's measures go out and come back", {
  skip_if_not_installed("RSQLite")
  store <- withr::local_tempfile(fileext = ".sqlite")
  gi_store(limited_study(), store, "lab")
  study <- gi_open(store)
  tab <- local_tab(study)
  expect_match(tab$text("verdict"), "dirt at most 2.*total 8 .*Results 4")
  expect_match(tab$html("history"), "from &lt;March&gt;", fixed = TRUE)
  expect_false(grepl("<(i|u)>", paste(tab$html("history"), tab$html("best"))))
  expect_identical(dash_input_names(study), "x")
  tab$click("suggest", n = "2")
  sheet <- utils::read.csv(
    tab$output("run_sheet"),
    fileEncoding = "UTF-8-BOM", check.names = FALSE
  )
  sheet[1, c(".value", "dirt", "hours", "<i>")] <- list(40, 0.5, 2, "red")
  tab$upload("sheet", path = gi_write(sheet, withr::local_tempfile()))
  tab$click("record", `value:10` = "50", `measure1:10` = "dirty")
  expect_match(tab$text("notice"), "the dirt of trial 10")
  tab$click("record", `value:10` = "50", `measure2:10` = "1,5")
  expect_match(tab$text("notice"), "Recorded 1 result.*dirt.*History page")
  expect_no_match(tab$text("notice"), "gi_")
  expect_identical(gi_best(study)$.total, 39)
  tab$click("correct", `measure1:10` = "1", was = list(`measure1:10` = ""))
  tab$click("correct", `cost:9` = "3", was = list(`cost:9` = "1"))
  expect_equal(
    gi_trials(gi_open(store))[9:10, c(".value", "dirt", "hours", "<i>")],
    new_frame(list(
      .value = c(40, 50), dirt = c(0.5, 1), hours = c(2, 1.5),
      `<i>` = c("red", NA)
    )),
    ignore_attr = TRUE
  )
})

test_that("a run sheet's settings are short, and still the suggested ones", {
  space <- gi_space(
    a = gi_real(1e6, 1e6 + 1), b = gi_real(1e-6, 10, log = TRUE),
    c = gi_real(-5, 500), d = gi_real(1, 1.2, log = TRUE),
    e = gi_real(0, 1, step = 1 / 64)
  )
  study <- gi_study(space, "maximize", budget = 99, initial = 99, seed = 1)
  gi_suggest(study, 40)
  sheet <- dash_run_sheet(study)
  expect_identical(sheet$e, gi_trials(study)$e)
  expect_lte(max(nchar(exact_numerals(unlist(sheet[c("b", "c", "d")])))), 9)
  expect_identical(gi_status(gi_observe(study, sheet, 1:40))$done, 40L)
})

test_that("new choices keep a study's conditions and constraints", {
  space <- gi_space(
    salt = gi_choice(c("K", "Na")),
    dose = gi_real(1, 9, log = TRUE, when = list(salt = "K")),
    hours = gi_choice(c(1, 2, 4)),
    .constraint = function(p) p$hours != 2
  )
  study <- gi_study(space, "maximize", budget = 99, initial = 99, seed = 1)
  tab <- local_tab(study)
  tab$click("ranges", `levels:1` = "K; 7", was = list(`levels:1` = "K; Na"))
  tab$click("ranges", `levels:3` = "8; 2", was = list(`levels:3` = "1; 2; 4"))
  tab$click("ranges", `to:2` = "99", was = list(`to:2` = "8"))
  expect_match(tab$text("notice"), "changed elsewhere, to 9.")
  rows <- gi_suggest(study, 20)
  expect_setequal(rows$salt, c("K", "7"))
  expect_setequal(rows$hours, 8)
  expect_identical(is.na(rows$dose), rows$salt == "7")
})

test_that("no refusal or remark speaks R", {
  study <- ph_study()
  race <- gi_race(2, 9, budget = 9)
  curves <- gi_curves(gi_space(x = gi_real(0, 1)), 2, "minimize", budget = 9)
  said <- function(code) dash_sentence(rlang::catch_cnd(code))
  expect_identical(
    said(gi_suggest(study, fix = list(ph = 3))),
    paste(
      "The held ph is 3, but the input is real from 4 to 9. To allow it,",
      "change its range under Terms."
    )
  )
  sentences <- c(
    said(gi_observe(race, gi_suggest(race)[1, ], 7)),
    said(gi_observe(study, gi_suggest(study), 1e200)),
    said(gi_update(race, lambda = "auto")), said(gi_real(0, 1, step = 2)),
    said(gi_correct(study, 1, 2)), said(gi_space(.value = gi_real(0, 1))),
    said(gi_import(race, data.frame(arm = 1, item = c(2, 2)), 0:1)),
    said(gi_import(curves, data.frame(x = 0, .stage = c(1, 1)), 1:2))
  )
  expect_no_match(toString(sentences), "gi_|`|NA")
  expect_match(sentences[1], "^The value must be a score from 0 to 1, not 7.$")
  kept <- "Trial 1 is done. It said \"gi_run() gave NA\"."
  expect_identical(dash_plain(kept), kept)
})

test_that("a list of trials is read, or refused", {
  expect_identical(dash_trial_list(" 9 to 7; 2, 8", 9), c(7L, 8L, 9L, 2L))
  expect_refused(dash_trial_list("1-1e9", 9), "as in 3, 7-9")
  expect_refused(dash_trial_list("1-10", 9), "from 1 to 9")
})

test_that("a choice is held, and blocks and related work come from files", {
  space <- gi_space(ph = gi_real(4, 9), salt = gi_choice(c("K", "Na")))
  study <- gi_study(space, "maximize", budget = 9, seed = 1)
  tab <- local_tab(study)
  tab$click("suggest", n = "2", `hold:2` = "fix", `at:2` = "2")
  tab$upload("sheet", c("trial,value,Block", "1,5,May", "2,6,June"))
  tab$upload("earlier", c("ph,salt,lot,yield", "5,K,a,70"))
  tab$click("import", value = "4", block = "3", source = "pilot")
  expect_identical(
    as.list(gi_trials(study)[c("salt", ".block", ".source")]),
    list(
      salt = c("Na", "Na", "K"), .block = c("May", "June", "a"),
      .source = c(NA, NA, "pilot")
    )
  )
})
