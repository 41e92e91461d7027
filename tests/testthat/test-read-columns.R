column_file <- function(..., beside = "k", name = "x", sep = "\t") {
  file_of(paste0(name, sep, "other"), paste0(c(...), sep, beside))
}
values_of <- function(...) quiet_read(column_file(...))[[1]]

test_that("numbers are read however they are typed", {
  expect_identical(values_of("1,234.5", "12,000"), c(1234.5, 12000))
  expect_identical(values_of("1.234,5", "12.000"), c(1234.5, 12000))
  expect_identical(values_of("1\u202f234,5", "1'000"), c(1234.5, 1000))
  expect_identical(
    values_of("\u22122.5", "(3)", "4-", "+1E-2", ".5", "\uff11\uff12", "-inf"),
    c(-2.5, -3, -4, 0.01, 0.5, 12, -Inf)
  )
  expect_identical(values_of("1,5e-3", "2"), c(0.0015, 2))
  expect_identical(values_of("$1,200.50", "3"), c(1200.5, 3))
  expect_identical(values_of("20\u00b0C", "25 \u00b0C"), c(20L, 25L))
  path <- column_file("45%", "7.5 %")
  percent <- noted_read("\"45%\" in row 2 .* as 45", path)
  expect_identical(percent$x, c(45, 7.5))
  expect_unread(values_of("45%", "0.5"), "no percent sign")
})

test_that("1,234 is settled by the file, or else by the user", {
  path <- column_file("1,234", "2,500")
  expect_unread(gi_read(path), "\"1,234\" in row 2 .* 1234 or 1.234")
  expect_identical(gi_read(path, decimal = ",")$x, c(1.234, 2.5))
  expect_identical(gi_read(path, decimal = ".")$x, c(1234L, 2500L))
  expect_identical(values_of("1,234", beside = "0,5"), 1.234)
  expect_identical(values_of("1,234", beside = "0.5"), 1234L)
  expect_identical(values_of("1.234", "2.500"), c(1.234, 2.5))
  expect_unread(values_of("1.234", sep = ";"), "could be")
  expect_unread(values_of("0.5", "0,5", "1,234"), "row 4")
  expect_unread(gi_read(column_file("0.5"), decimal = ","), "not a number")
})

test_that("labels that resemble numbers stay text", {
  labels <- list(
    c("007", "12"), c("12345678901234567", "1"), c("7B", "13B"), c("1a", "2a"),
    c("(64,32)", "(8,4)"), c("0x10", "0x1F"), c("5 mg", "2 g"), c("1-2", "3-4"),
    c("T", "F"), c("None", "5"), c("NA", "EU"), c("None", "none of it"),
    c("'s-Hertogenbosch", "Delft"), c("'a'", "'b'"), c("1.2.3", "1.2.4")
  )
  for (text in labels) {
    expect_identical(values_of(text), text)
  }
  expect_identical(values_of("128,64", "64,128", beside = "0.5")[1], "128,64")
  expect_identical(gi_read(column_file("1.10"), text = "X")$x, "1.10")
  slip <- noted_read("\"0.l\" in row 3", column_file("0.2", "0.l", "0.3"))
  expect_type(slip$x, "character")
})

test_that("gaps in numbers are NA, and failures NaN", {
  expect_identical(
    values_of("1.5", "", "NA", "n/a", "-", "#N/A", "NULL", "NaN", "Failed"),
    c(1.5, rep(NA, 6), NaN, NaN)
  )
  expect_identical(is.nan(values_of("1", "", "failed")), c(FALSE, FALSE, TRUE))
  error <- noted_read("#DIV/0!\" in row 3", column_file("1", "#DIV/0!"))
  expect_identical(error$x, c(1L, NA))
  expect_identical(values_of("true", "FALSE", "NA"), c(TRUE, FALSE, NA))
  expect_unread(values_of("1", "<0.1", name = ".value"), "row 3 of \".value\"")
  expect_unread(values_of("90", "2 h", name = ".cost"), "one unit")
})

test_that("dates are read where they have one meaning", {
  days <- as.Date(c("2024-01-31", "2024-02-01"))
  for (text in list(
    c("2024-01-31", "2024/2/1"), c("31/01/2024", "01/02/2024"),
    c("1/31/2024", "2/1/2024"), c("31.01.2024", "1.2.2024"),
    c("31 Jan 2024", "February 1, 2024")
  )) {
    expect_identical(values_of(text), days)
  }
  unsure <- noted_read("day or its month", column_file("01/02/2024"))
  expect_identical(unsure$x, "01/02/2024")
  expect_identical(values_of("2024-02-30"), "2024-02-30")
  times <- values_of("1970-01-02T05:30:01.5+05:30", "1970-01-01 00:01Z")
  expect_identical(as.double(times), c(86401.5, 60))
  noted_read("serial dates", column_file("45352", name = "run date"))
})

test_that("spellings of a level are merged, unless case may be the point", {
  path <- column_file("dmac", "DMAc", "DMAc.", "DMAc", "THF")
  expect_identical(
    noted_read("\"dmac\", \"DMAc.\" as", path)$x, c(rep("DMAc", 4), "THF")
  )
  expect_identical(gi_read(path, text = "x")$x[1], "dmac")
  distinct <- list(
    c("CO", "Co", "CO"), c("c1ccccc1", "C1CCCCC1"), rep(c("Think", "THINK"), 2)
  )
  for (text in distinct) {
    expect_identical(noted_read("apart", column_file(text))$x, text)
  }
  skip_if_not_installed("utf8")
  expect_identical(values_of("e\u0301ther"), "\u00e9ther")
})

lab_study <- function() {
  space <- gi_space(
    pH = gi_real(4, 9), salt = gi_choice(factor(c("NaCl", "None", "NA"))),
    lot = gi_choice(c("007", "012")), stir_rate = gi_integer(1, 9),
    warm = gi_choice(c(FALSE, TRUE)),
    dose = gi_choice(c(0.5, 1), when = list(salt = "NaCl"))
  )
  gi_study(space, "maximize", budget = 30, seed = 1)
}

test_that("`like` spells headers and levels as the study does", {
  study <- lab_study()
  header <- " PH ;Salt;LOT;Stir rate (Hz);warm;dose;Value;Cost;remark"
  path <- file_of(
    header, "5,5;nacl ;7;2;yes;0,50;61;2;a", "7;NONE;012;3,0;FALSE;NA;74;;b",
    "8;na;12;4;0;;failed;1;c"
  )
  history <- quiet_read(path, like = study)
  expect_identical(history, data.frame(
    pH = c(5.5, 7, 8), salt = factor(c("NaCl", "None", "NA")),
    lot = c("007", "012", "012"), stir_rate = 2:4, warm = c(TRUE, FALSE, FALSE),
    dose = c(0.5, NA, NA), .value = c(61, 74, NaN), .cost = c(2, NA, 1),
    remark = c("a", "b", "c")
  ))
  suppressMessages(gi_import(study, history))
  expect_identical(gi_trials(study)$.state, c("done", "done", "failed"))
  refused <- function(row, pattern) {
    expect_unread(quiet_read(file_of(header, row), like = study), pattern)
  }
  refused("5;NaCI;7;2;yes;1;61;2;a", "row 2 of \"salt\".*mean \"NaCl\"")
  refused("low;NaCl;7;2;yes;1;61;2;a", "\"low\" in row 2 of \"pH\"")
  refused("5;NaCl;7;2;yes;0,7;61;2;a", "not one of 0.5, 1")
  expect_unread(
    gi_read(file_of("pH,y", "5,1"), like = study), "no column \"salt\""
  )
})

test_that("names and levels that differ only in case are not confused", {
  space <- gi_space(
    "T" = gi_real(0, 9), t = gi_real(0, 9), cost = gi_choice(c("CO", "Co"))
  )
  study <- gi_study(space, "maximize", budget = 9)
  read <- function(row) gi_read(file_of("t,T,Cost", row), like = study)
  expect_identical(as.list(read("1,2,Co")), list(t = 1, "T" = 2, cost = "Co"))
  expect_unread(read("1,2,co"), "any of \"CO\", \"Co\"")
})

test_that("a blank result stays pending, and a failure is recorded", {
  study <- lab_study()
  sheet <- gi_suggest(study, n = 4)
  sheet$.value <- c("61", NA, "Failed", "#DIV/0!")
  path <- gi_write(sheet, tempfile())
  plain <- noted_read("rows 3, 5 as NA", path)
  expect_identical(is.nan(plain$.value), c(FALSE, FALSE, TRUE, FALSE))
  back <- noted_read("Left out trials 2, 4, with no", path, like = study)
  inputs <- setdiff(names(sheet), ".value")
  expect_identical(as.list(back[inputs]), as.list(sheet[c(1, 3), inputs]))
  suppressMessages(gi_observe(study, back))
  states <- c("done", "pending", "failed", "pending")
  expect_identical(gi_trials(study)$.state, states)
  again <- quiet_read(gi_write(gi_trials(study), tempfile()), like = study)
  expect_identical(again$.trial, c(1L, 3L))
  expect_identical(is.nan(again$.value), c(FALSE, TRUE))
  sheet$.value <- NA
  gi_observe(study, quiet_read(gi_write(sheet, path), like = study))
  expect_identical(gi_trials(study)$.state, states)
  sheet$.value <- c("61", "70", "failed", NA)
  gi_observe(study, quiet_read(gi_write(sheet, path), like = study))
  expect_identical(gi_trials(study)$.value, c(61, 70, NA, NA))
  expect_identical(gi_pending(study)$.trial, 4L)
})

test_that("percentages take the scale of the study", {
  space <- gi_space(share = gi_real(0, 1), load = gi_real(0, 100))
  study <- gi_study(space, "maximize", budget = 9)
  path <- file_of("share,load,.value", "50%,50%,80%")
  expect_equal(unname(unlist(quiet_read(path, like = study))), c(0.5, 50, 80))
  gi_import(study, data.frame(share = 1, load = 1), 0.7)
  expect_identical(quiet_read(path, like = study)$.value, 0.8)
})

test_that("boxes and added candidates are known to `like`", {
  boxes <- gi_boxes(list(North = box_normal(0, 1, 0.1)))
  found <- quiet_read(file_of("Box,Value", "north,2"), like = boxes)
  expect_identical(found, data.frame(box = "North", .value = 2))
  table <- gi_candidates(gi_read(file_of("base,x", "KOAc,1", "CsOAc,2")))
  study <- gi_study(table, "maximize", budget = 3)
  gi_update(study, add = data.frame(base = "KOPiv", x = 3))
  added <- quiet_read(file_of("BASE,X", "kopiv,3"), like = study)
  expect_identical(added$base, "KOPiv")
})

test_that("a file's runs and stages join those that curves have", {
  space <- gi_space(x = gi_real(0, 1))
  curves <- gi_curves(space, 3, "maximize", budget = 9)
  gi_import(curves, data.frame(x = 0.1, .stage = 1), 2)
  path <- file_of(
    "Run,STAGE (no.),x,Value", "1,1,0.5,3", "1,2,0.5,4", "0,1,0.5,5"
  )
  gi_import(curves, noted_read("runs from 2", path, like = curves))
  expect_equal(
    gi_trials(curves)[c(".run", ".stage", ".value")],
    data.frame(.run = c(1, 2, 2, 3), .stage = c(1, 1, 2, 1), .value = 2:5)
  )
  kept <- quiet_read(path, like = curves, columns = c(.run = "run"))
  expect_equal(kept$.run, c(1, 1, 0))

  named <- function(like) names(quiet_read(path, like = like))[1:2]
  study <- gi_study(space, "maximize", budget = 9)
  expect_identical(named(study), c("Run", "STAGE (no.)"))
  staged <- gi_space(x = gi_real(0, 1), stage = gi_integer(1, 5))
  expect_identical(
    named(gi_curves(staged, 3, "maximize", budget = 9)), c(".run", "stage")
  )
  path <- file_of("Run (id),Stage,x,Value", "R1,pilot,0.5,3", "R2,full,0.6,3")
  expect_identical(named(curves), c(".run", "Stage"))
  expect_equal(quiet_read(path, like = curves)$.run, 4:5)
  path <- file_of("Run,Trial,Value", "1,1,2")
  expect_identical(named(curves), c("Run", ".trial"))
})
