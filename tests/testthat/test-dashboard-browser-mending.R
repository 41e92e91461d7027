# Mistakes, and their mending.

page <- start_browsing()

ph_study <- function(..., lambda = 0.01) {
  gi_study(gi_space(ph = gi_real(4, 9)), "maximize", ...,
    lambda = lambda, seed = 1
  )
}

test_that("a doubted result is mended in one click, and the plots follow", {
  ph <- seq(4, 9, 0.5)
  yield <- replace(95 - 3 * (ph - 7)^2 + sin(9 * ph) / 4, 7, 950)
  study <- ph_study(noise = "fitted", initial = data.frame(ph))
  for (value in yield) gi_observe(study, gi_suggest(study), value)
  gi_suggest(study)
  study <- show_study(study, "typo")
  page$shows(".gi-verdict", "Check: trial 7 (950)")
  look_over("doubts")
  page$until("window.last = $('#study-progress img').attr('src')")
  page$shows("[data-gi-action=mend]", "Change to 95")
  page$press("mend")
  expect_identical(gi_trials(study)$.value[7], 95)
  expect_lt(max(gi_progress(study)[c("best", "index")], na.rm = TRUE), 110)
  page$until("$('#study-progress img').attr('src') !== last")
  expect_identical(page$text("#study-doubts"), "")
  # The button has gone, and the keyboard has not lost its place.
  page$until("$(document.activeElement).is('.gi-card')")
})

test_that("an import takes the right column, goes in once, and is undone", {
  study <- show_study(ph_study(), "import", "history")
  lines <- c("ph,yield,batch", "5,61,1", "7,74,1", "8,70,2")
  import <- function(lines) {
    page$upload("#study-earlier", text_file("may.csv", lines))
    page$shows("#study-import_preview", paste(length(lines) - 1, "rows."))
    page$press("import")
  }
  import(lines)
  expect_identical(gi_trials(study)$.value, c(61, 74, 70))
  import(lines)
  page$shows(".gi-notice", "already has every result")
  import(c(lines, "6,66,2"))
  page$shows(".gi-notice", "3 imported rows have the same inputs and result")
  page$press("take_out", ".gi-notice")
  expect_identical(gi_status(study)$done, 3L)
  import(c("ph,titre,od", "4,1,2", "9,3,4"))
  page$shows(".gi-notice", "Choose the column that has the results")
  unfold("Withdraw results")
  fill(trials = "2 - 3")
  page$press("take_out")
  page$shows("#study-history", "Withdrew the result 74.")
  expect_identical(gi_best(study, Inf)$.value, 61)
  look_over("withdrawn")
})

test_that("curves take a file's runs and stages", {
  space <- gi_space(rate = gi_real(0, 1))
  curves <- gi_curves(space, 3, "minimize", budget = 30, seed = 1)
  curves <- show_study(curves, "stages", "history")
  page$upload("#study-earlier", text_file("runs.csv", c(
    "Run,Stage,rate,loss", "A,1,0.5,9", "A,2,0.5,7", "B,1,0.5,8"
  )))
  page$press("import")
  expect_equal(
    as.list(gi_trials(curves)[c(".run", ".stage", ".value")]),
    list(.run = c(1, 1, 2), .stage = c(1, 2, 1), .value = c(9, 7, 8))
  )
})

test_that("hidden fields block nothing, and a blank price is named", {
  page$visit(browsing$app$url)
  fill(name = "prices", budget = "50", `from:2` = "no number")
  select_option("kind:2", "choice")
  fill(`setting:1` = "metal", `from:1` = "1")
  select_option("kind:1", "choice")
  fill(`levels:1` = "Pd; Pd")
  page$press("create")
  page$shows(".gi-notice", "Give \"metal\" two or more choices")
  # Shiny has noticed that the table's part of the form is hidden.
  page$js("$('#home-columns').trigger('hidden')")
  page$until(
    "Shiny.shinyapp.$inputValues['.clientdata_output_home-columns_hidden']"
  )
  select_option("source", "table")
  copper <- "\u041c\u0435\u0434\u044c"
  metals <- c("metal;price", "Pd;90", paste0(copper, ";"), "Ni;7")
  page$upload("#home-candidates", text_file("metals.csv", metals, "CP1251"))
  page$shows(".gi-notice", "Choose its encoding")
  unfold("Read metals.csv")
  select_option("encoding", "CP1251")
  page$press("candidates_again")
  page$shows("#home-columns", copper)
  page$press("create")
  page$shows(".gi-notice", "\"price\" is blank in row 2")
  page$js("sessionStorage.clear()")
})

test_that("an answer about one sheet is not carried to the next", {
  study <- ph_study()
  gi_suggest(study, 5)
  study <- show_study(study, "sheets")
  sheet <- page$download("#study-run_sheet_comma", "sheets-run-sheet.csv")
  expect_match(readLines(sheet)[-1], "^[1-5];[4-8],[0-9]{1,4};")
  unfold("Upload a filled-in")
  page$upload("#study-sheet", text_file("a.csv", c("trial,ph,value", "1,4,61")))
  page$shows(".gi-notice", "tick the box")
  look_over("refused")
  page$click(field("as_run"))
  page$press("sheet_again")
  expect_identical(gi_best(study)$ph, 4)
  page$upload("#study-sheet", text_file("b.csv", c("trial,ph,value", "2,9,70")))
  page$shows(".gi-notice", "not the suggested ones")
  expect_false(page$js("return $(arguments[0])[0].checked", field("as_run")))
  page$upload("#study-sheet", text_file("c.tsv", c("trial\tvalue", "2\t1,250")))
  page$shows(".gi-notice", "Choose its decimal mark")
  select_option("decimal", ",")
  page$press("sheet_again")
  expect_identical(gi_trials(study)$.value[2], 1.25)
})

test_that("a paste that does not fit is refused, and one that does goes in", {
  study <- gi_open(browsing$store, "sheets")
  first <- field("value:3", "results")
  page$paste(first, "1\n2\n3\n4\n5\n")
  page$shows(".gi-remark", "you copied 5 rows, and there is room for 3")
  expect_identical(page$value(first), "")
  page$paste(first, "1,5\t4\r\n2\t5\r\n3\t6\r\n")
  page$press("record")
  expect_identical(gi_trials(study)$.value[3:5], c(1.5, 2, 3))
  expect_identical(gi_trials(study)$.cost[3:5], c(4, 5, 6))
  page$until("$(document.activeElement).is('[data-gi-form=results]')")
})

test_that("a lambda is tried past the budget, and adopted more than once", {
  scores <- unname(gi_simulate_scores(30, 100, seed = 1))
  race <- gi_run(gi_race(30, 100, budget = 160, seed = 1), scores)
  race <- show_study(race, "spent", "terms")
  page$press("try")
  page$shows("#study-what_if", "pays, with a larger budget")
  lambdas <- gi_what_if(race, draws = 1)$.lambda
  for (row in 2:3) {
    page$press("adopt", sprintf("#study-what_if tr:nth-child(%d)", row))
    expect_equal(gi_status(race)$lambda, lambdas[row])
  }
  page$until("$(document.activeElement).is('.gi-card')")
  page$type(field("budget", "terms"), "900\ue007")
  page$shows(".gi-tile", "of 900")
  page$until("$(document.activeElement).is(arguments[0])", field("budget"))
  look_over("race-terms")
})

test_that("a study without its cost function gives no verdict or preview", {
  study <- ph_study(cost = function(p) 1e4 * p$ph)
  gi_run(study, function(p) sin(p$ph), max_trials = 4)
  show_study(study, "uncosted", "terms")
  page$shows(".gi-verdict", "opened without its cost function")
  page$press("try")
  page$shows(".gi-notice", "needs its cost function")
  expect_identical(page$text("#study-what_if"), "")
  look_over("uncosted")
  expect_quiet_page()
})

test_that("in a user's own app, studies and modules keep apart", {
  store <- browsing$store
  for (name in c("one", "two")) {
    gi_suggest(ph_study(store = store, name = name), 2)
  }
  race <- gi_race(c("a", "b"), 40, budget = 60, store = store, name = "r")
  gi_suggest(race)
  own <- local_app(store = store, function(store) {
    race <- gi_open(store, "r")
    shiny::shinyApp(
      shiny::fluidPage(
        shiny::radioButtons("name", "Study", c("one", "two")),
        shiny::textOutput("spent"),
        shiny::div(id = "first", gi_dashboard_ui("lab")),
        gi_dashboard_ui("race")
      ),
      function(input, output) {
        gi_dashboard_server("lab", shiny::reactive(gi_open(store, input$name)))
        current <- gi_dashboard_server("race", race, read_only = TRUE)
        output$spent <- shiny::renderText(gi_status(current())$spent)
      }
    )
  })
  page$visit(own$url)
  typed <- paste("#first", field("value:1", "results"))
  pick <- function(name) {
    scope <- "$('#lab-pending [data-gi-scope]').attr('data-gi-scope')"
    page$js(paste("window.last =", scope))
    page$click(sprintf("input[value=%s]", name))
    page$until(paste(scope, "!== last"))
  }
  page$type(typed, "61")
  page$shows("#lab-pending", paste("held by process", Sys.getpid()))
  pick("two")
  expect_identical(page$value(typed), "")
  page$type(typed, "74")
  pick("one")
  expect_identical(page$value(typed), "61")
  page$press("record")
  expect_identical(gi_best(gi_open(store, "one"))$.value, 61)

  version <- gi_version(race)
  page$js(
    "Shiny.setInputValue('race-request', {action: 'suggest', fields: {n: '1'}})"
  )
  page$shows("#race-notice", "read-only")
  expect_identical(gi_version(race), version)
  boxes <- page$js(
    "return $('.gi-notice').get().map((e) => e.getBoundingClientRect())"
  )
  expect_lte(boxes$bottom[1], boxes$top[2])
  pick("two")
  expect_identical(page$value(typed), "74")
  gi_observe(race, 1, 1, cost = 16)
  page$shows("#spent", "16")
  look_over("modules")
  expect_quiet_page(own)
  own$process$kill()
  page$until("$('.gi-offline').is(':visible')")
})
