page_of <- function(x, ...) {
  path <- withr::local_tempfile(fileext = ".html")
  expect_identical(gi_report(x, path, ...), path)
  paste(readLines(path, encoding = "UTF-8"), collapse = "\n")
}

# Plots take most of the time, so only a few pages have them.
local_no_ggplot2 <- function(env = parent.frame()) {
  real <- check_installed
  swap <- function(fn) {
    utils::assignInNamespace("check_installed", fn, "gittinsopt")
  }
  swap(function(package, why) real(sub("(ggplot2)", "\\1.gone", package), why))
  withr::defer(swap(real), env)
}

matches_in <- function(text, pattern) {
  regmatches(text, gregexpr(pattern, text, perl = TRUE))[[1]]
}

section_of <- function(page, id) {
  matches_in(page, paste0("(?s)<h2 id=\"", id, "\">.*?</section>"))
}

# A section's first table, as a matrix of its cells' HTML.
table_in <- function(page, id) {
  table <- matches_in(section_of(page, id), "(?s)<table>.*?</table>")[1]
  rows <- lapply(matches_in(table, "<tr>.*?</tr>"), function(row) {
    sub("^<.*?>", "", matches_in(row, "<t[dh]\\b[^>]*>[^<]*"))
  })
  `colnames<-`(do.call(rbind, rows[-1]), rows[[1]])
}

expect_has <- function(text, ...) {
  for (wanted in c(...)) expect_match(text, wanted, fixed = TRUE)
}

test_that("a page agrees with the verbs, for every kind, and changes nothing", {
  local_no_ggplot2()
  for (kind in example_kinds) {
    x <- use_every_verb(kind$make(seed = 1), kind)
    twin <- gi_copy(x)
    page <- page_of(x, outcome_label = "Y", level = 0.8)
    trials <- subset(gi_trials(x), .state != "cancelled")
    table <- table_in(page, "trials")
    expect_identical(as.integer(table[, "Trial"]), trials$.trial)
    expect_identical(table[, "State"], trials$.state)
    expect_equal(as.double(table[, "Y"]), trials$.value, tolerance = 1e-4)
    expect_equal(as.double(table[, "Cost"]), trials$.cost, tolerance = 1e-4)
    expect_equal(
      as.double(table_in(page, "recommendation")[, "Y"]), gi_best(x)$.value,
      tolerance = 1e-4
    )
    spent <- as.double(table_in(page, "spend")[, "Spent"])
    expect_equal(sum(spent), gi_status(x)$spent)
    gap <- gi_shortfall(x, 0.8)
    if (isTRUE(gap$.upper > 0)) {
      expect_has(page, paste("at most", format(gap$.upper, digits = 2)))
    }
    expect_match(page, "verdict\"><strong>(Going on|Waiting|Stopped):")
    expect_has(
      page, "There are no plots. The ggplot2", "not charged: 1 result",
      "Corrected afterwards: 1 result", "<li>After ",
      "Cancelled, and not listed"
    )
    expect_identical(gi_suggest(x), gi_suggest(twin))
  }
})

test_that("a report says so when a gap is possible, but unlikely", {
  local_no_ggplot2()
  boxes <- list(long_shot = box_discrete(c(20, 0), c(0.03, 0.97), cost = 1))
  page <- page_of(gi_boxes(boxes, fallback = 10, seed = 1))
  expect_has(section_of(page, "shortfall"), "probability there is no gap.")
})

test_that("empty, pending and failed studies get a page that says so", {
  for (kind in example_kinds[c("study", "race", "curves")]) {
    x <- kind$make(seed = 1, max_failures = 1)
    expect_has(page_of(x), "no trials yet", "nothing to recommend")
    rows <- gi_suggest(x)
    expect_has(page_of(x), "<td>pending</td>")
    quietly(gi_observe(x, rows, rep(NA, nrow(rows)), message = "a < b"))
    page <- page_of(x)
    expect_has(page, "Stopped:", "<td>a &lt; b</td>", "It is not known until")
  }
})

test_that("plots are embedded, nothing is loaded, and the device is kept", {
  skip_if_not_installed("ggplot2", "3.4.0")
  skip_if_not_installed("jsonlite")
  skip_if_not(capabilities("png"))
  withr::local_pdf(NULL)
  withr::local_pdf(NULL)
  devices <- list(grDevices::dev.cur(), grDevices::dev.list())
  page <- page_of(example_problem("boxes"))
  expect_identical(list(grDevices::dev.cur(), grDevices::dev.list()), devices)
  sources <- matches_in(page, "(?<= src=\")[^\"]*")
  expect_length(sources, 4)
  expect_length(matches_in(page, "<img alt=\"Plot: \\w"), 4)
  bytes <- jsonlite::base64_dec(sub("data:image/png;base64,", "", sources[1]))
  expect_identical(rawToChar(bytes[c(2:4, length(bytes) - 7:4)]), "PNGIEND")
  expect_match(matches_in(page, "(?<=href=\")[^\"]*"), "^(#|https://doi.org/)")
  expect_false(grepl("<script|<link|url[(]|@import", page))
})

test_that("base64 matches RFC 4648", {
  found <- vapply(1:6, \(n) base64_text(charToRaw("foobar")[1:n]), "")
  expect_identical(
    found, c("Zg==", "Zm8=", "Zm9v", "Zm9vYg==", "Zm9vYmE=", "Zm9vYmFy")
  )
  expect_identical(base64_text(as.raw(c(255, 255, 254))), "///+")
})

test_that("users' text stays text, in the C locale too", {
  local_no_ggplot2()
  odd <- "<q>\"{caf\u00e9}\" & %s \u6eb6"
  safe <- "&lt;q&gt;&quot;{caf\u00e9}&quot; &amp; %s \u6eb6"
  space <- stats::setNames(list(gi_choice(c(odd, "<q>", "b"))), odd)
  study <- gi_study(do.call(gi_space, space), "maximize", budget = 9, seed = 1)
  rows <- gi_suggest(study, 3)
  value <- c(2, 1, NA)[match(rows[[1]], c(odd, "<q>", "b"))]
  quietly(gi_observe(study, rows, value, message = rep(odd, 3)))
  for (locale in c(Sys.getlocale("LC_CTYPE"), "C")) {
    page <- withr::with_locale(c(LC_CTYPE = locale), {
      page <- page_of(study, title = odd, outcome_label = odd, cost_label = odd)
      expect_identical(Sys.getlocale("LC_CTYPE"), locale)
      page
    })
    expect_false(grepl("<q>|U\\+|\\\\u", page))
    expect_has(page, paste0("<title>", safe), paste("at", safe, "="))
    table <- table_in(page, "trials")
    expect_identical(sum(colnames(table) == safe), 3L)
    expect_identical(table[, "Message"], rep(safe, 3))
  }
  latin <- iconv("\u00e9<", "UTF-8", "latin1")
  expect_identical(
    html_escape(c(latin, "a\001", NA)), c("\u00e9&lt;", "a\ufffd", "")
  )
  expect_true(validUTF8(html_escape(rawToChar(as.raw(c(60, 255))))))
})

test_that("the methods are those of the study's own settings", {
  words <- function(x) methods_words(x)$paragraph
  cited <- function(x) {
    setdiff(methods_words(x)$references$key, "The gittinsopt authors 2026")
  }
  plain <- line_study(lambda = 0.25)
  expect_has(
    words(plain), "Matern 5/2", "compressed", "no noise", "priced at 0.25",
    "warm-up of 10 steps", "design of up to 4 points"
  )
  expect_identical(cited(plain), c("Xie et al. 2024", "Xie et al. 2025"))
  other <- line_study(
    budget = 7, noise = 0.3, acquisition = acq_lcb(2), preset = "paper",
    surrogate = gi_surrogate("matern32", transform = "log"),
    initial = data.frame(x = 1:2), cost = cost_learned()
  )
  expect_has(
    words(other), "log of the outcome", "Matern 3/2", "deviation of 0.3",
    "beta = 2", "2 points given by the user", "budget of 7", "learned from",
    "posterior mean", "PBGI-D"
  )
  expect_false(grepl("compress|discount|widen|index|warm", words(other)))
  expect_identical(cited(other), character())
  expect_true("Minka 2001" %in% cited(gi_race(3, 9, budget = 9)))
  paper <- gi_race(3, 9, budget = 9, preset = "paper")
  expect_identical(cited(paper), "Xie, He and Cao 2026")
  expect_has(words(paper), "independent and normal")
  expect_true("Weitzman 1979" %in% cited(three_boxes()))
  curves <- three_runs()
  expect_false(grepl("Final values", words(curves)))
  gi_import(curves, data.frame(x = 0), 3)
  expect_has(words(curves), "Gaussian walk", "Final values")
})

test_that("a stored study is reported without its functions", {
  skip_if_not_installed("RSQLite")
  local_no_ggplot2()
  store <- withr::local_tempfile(fileext = ".sqlite")
  space <- gi_space(x = gi_real(0, 1), .constraint = function(p) p$x > 0.1)
  gi_optimize(
    square, space, "minimize",
    cost = function(p) p$x, budget = 3, seed = 1, store = store, name = "<b>"
  )
  page <- page_of(gi_open(store))
  expect_has(page, "<h1>&lt;b&gt;</h1>", "the user&#39;s function")
  expect_has(section_of(page, "shortfall"), "gi_open() was not given")
  expect_has(section_of(page, "effects"), "constraint")
  expect_false(grepl(basename(store), page, fixed = TRUE))
})

test_that("many trials are all there as text, up to the limit", {
  local_no_ggplot2()
  race <- gi_race(c("<a>", "b\tc"), 5100, budget = 9, seed = 1)
  cells <- expand.grid(arm = c("<a>", "b\tc"), item = 1:5100)
  gi_import(race, cells, cells$item %% 4 / 4)
  blocks <- matches_in(page_of(race), "(?s)<pre [^>]*>\\K.*?(?=</pre)")
  back <- do.call(rbind, lapply(blocks, \(x) utils::read.delim(text = x)))
  expect_identical(back$Trial, 1:10200)
  expect_identical(back$Score, cells$item %% 4 / 4)
  expect_identical(unique(back$arm), c("&lt;a&gt;", "b c"))
  cut <- report_trials(gi_trials(race), new_look(race, 0.9, 1, NULL), most = 50)
  expect_has(toString(cut), "only the last 50", "Trials 10,151 to 10,200")
})

test_that("a failure is classed, and spoils no file", {
  local_no_ggplot2()
  folder <- withr::local_tempdir()
  for (name in c("a.sqlite", "a.csv", "no/a.html", ".")) {
    expect_error(
      gi_report(three_boxes(), file.path(folder, name)), "`file`",
      class = "gittinsopt_error_input"
    )
  }
  path <- file.path(folder, "a.html")
  writeLines("old", path)
  expect_error(gi_report(cars, path), class = "gittinsopt_error_input")
  expect_error(
    gi_report(three_boxes(), file.path(folder, strrep("a", 300))),
    class = "gittinsopt_error_write"
  )
  expect_identical(readLines(path), "old")
  expect_identical(list.files(folder), "a.html")
})

test_that("a page keeps related work apart, and recommends no miss", {
  local_no_ggplot2()
  study <- limited_study(cost = cost_setup(1, c(x = 2)))
  gi_update(study, space = gi_space(x = gi_real(0, 12, step = 1)), budget = 80)
  page <- page_of(study)
  expect_false(grepl("<(i|u|March)>", page))
  expect_identical(
    table_in(page, "recommendation")[1, c("x", "Outcome", "dirt", "Total")],
    c(x = "3", Outcome = "11", dirt = "1.5", Total = "8")
  )
  trials <- table_in(page, "trials")
  expect_identical(trials[, "Total"], c("5", "20", "8", "30", ""))
  expect_identical(trials[, "Limits"], c("met", "missed", "met", "", ""))
  expect_identical(table_in(page, "sources")[, "Outcome"], paste(901:903))
  expect_identical(sum(as.integer(table_in(page, "spend")[, "Trials"])), 5L)
  expect_has(section_of(page, "effects"), "on dirt", "on hours", "on Outcome")
  methods <- section_of(page, "methods")
  expect_has(
    methods, "dirt at most 2", "outcome - 0.5 * hours", "3 results from",
    "2 for a change of x", "of those that meet the limits", "inputs&#39; steps",
    "After 5 trials: the budget became 80; x became real from 0 to 12"
  )
  expect_false(grepl("not charged", methods))
  expect_has(page_of(blend_study()), "1 mixture", "<li>a + b + c = 10</li>")
})

test_that("a page has a study's sizes and blocks", {
  local_no_ggplot2()
  study <- line_study(budget = 9000, size = c(50, 500), noise = "binomial")
  rows <- data.frame(x = -2:1, .size = 100, .value = c(0, 0.1, 0.3, 0.2))
  gi_import(study, rows, block = c("a", "a", "b", "b"))
  page <- page_of(study)
  expect_has(page, "logit of the", "binomial noise", "50 to 500", "one block")
  expect_false(grepl("first compressed|no noise", page))
  expect_identical(table_in(page, "trials")[, "Block"], c("a", "a", "b", "b"))
  expect_equal(as.data.frame(study, type = "fit")$.value, rows$.value)
  rows <- gi_suggest(study)
  expect_identical(dash_run_sheet(study)$.size, rows$.size)
})

test_that("a race's methods say what its claim rests on", {
  race <- gi_race(
    2, data.frame(item = 1:4, group = c(1, 1, 2, 2)),
    stopping = stop_confident(), failed = "worst", seed = 1
  )
  suppressMessages(gi_run(race, rbind(c(1, 1, 1, 1), c(NA, 0, 1, 0))))
  words <- methods_words(race)
  expect_match(words$paragraph, "over 2 groups.*given the worst score.*betting")
  expect_true("Waudby-Smith and Ramdas 2023" %in% words$references$key)
})
