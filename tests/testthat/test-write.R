expect_round_trip <- function(x, decimals = c(".", ",")) {
  for (decimal in decimals) {
    back <- quiet_read(gi_write(x, tempfile(), decimal = decimal))
    testthat::expect_true(identical(back, x), info = deparse1(x))
  }
}

test_that("the file is UTF-8 with a mark, and holds no formula", {
  x <- data.frame(
    "=a" = c("=1+1", "+x", "-x", "@x", "\tx", "\u00e9 \"q\"", NA),
    b = c(-1.5, 0.1 + 0.2, NA, NaN, -Inf, 1e-300, 2),
    check.names = FALSE
  )
  expected <- c(
    "\ufeff\"'=a\",\"b\"", "\"'=1+1\",-1.5", "\"'+x\",0.30000000000000004",
    "\"'-x\",", "\"'@x\",NaN", "\"'\tx\",-1e999",
    "\"\u00e9 \"\"q\"\"\",1e-300", ",2"
  )
  expect_identical(
    readBin(gi_write(x, tempfile()), "raw", 1000),
    charToRaw(paste0(expected, "\r\n", collapse = ""))
  )
  expect_round_trip(x)
})

test_that("numbers, dates and times come back exactly", {
  scale <- 10^(600 * random_uniform(500, 2) - 300)
  wild <- (random_uniform(500, 1) - 0.5) * scale
  expect_round_trip(data.frame(wild, whole = as.double(1:500), count = 1:500))
  expect_round_trip(data.frame(a = c(1.234, 12.5, 2^53, 1e15 + 2, 3e9)))
  expect_round_trip(data.frame(a = 1.234, b = NaN, c = Inf, d = 45000L))
  expect_round_trip(data.frame(a = c(1L, NA, 3L), b = c(TRUE, NA, FALSE)))
  expect_round_trip(data.frame(
    day = as.Date(c("2024-02-01", NA)), time = .POSIXct(1.7e9 + c(1 / 3, 0))
  ))
})

test_that("small numbers have no exponent, for a spreadsheet to round", {
  x <- data.frame(a = c(1.2345e-5, -3e-9, 1e-20))
  expect_identical(
    readLines(gi_write(x, tempfile()))[-1],
    c("0.000012345", "-0.000000003", "1e-20")
  )
  expect_round_trip(data.frame(a = 10^(-20 * random_uniform(2000, 3))))
})

test_that("any text comes back exactly, as cells and as headers", {
  awkward <- c(
    "007", "1", "1,5", "1,234", "TRUE", "NA", "None", "", " a ", "a\r\nb", "\r",
    "'", "'a", "'=a", "''", "'a'", "a'", "\"", "a;b", "a,b", "a\tb", "Total",
    "2024-01-31", "45%", "-", "DMAc", "dmac", "e\u0301", "a\u00a0b", "# a: b",
    "{x}", "\\", "failed", "mg", "sep=;", "```", "Note this", "\001", "\"a\r"
  )
  expect_round_trip(data.frame(a = awkward, b = seq_along(awkward)))
  for (text in awkward) {
    x <- data.frame(a = c(text, "DMAc", text), b = c(NA, 1L, NA))
    header <- stats::setNames(x[1, 1, drop = FALSE], paste0(text, "z"))
    # The decimal mark sets the delimiter, which matters to text with one.
    decimals <- c(".", if (grepl("[,;]", text)) ",")
    expect_round_trip(x, decimals)
    expect_round_trip(header, decimals)
  }
  names <- setdiff(awkward, "")
  columns <- stats::setNames(as.list(seq_along(names)), names)
  expect_round_trip(new_frame(columns))
})

test_that("codes are kept from a spreadsheet, and plain text is left plain", {
  x <- data.frame(a = c("1-2", "b"), b = c("x", "y z"))
  other <- utils::read.csv(gi_write(x, tempfile()), fileEncoding = "UTF-8-BOM")
  expect_identical(other, data.frame(a = c("'1-2", "'b"), b = x$b))
})

test_that("a study's trials come back exactly", {
  space <- gi_space(x = gi_real(0, 1), sign = gi_choice(c("+", "-")))
  study <- gi_study(space, "maximize", budget = 9, seed = 1)
  none <- gi_trials(study)
  expect_named(gi_read(gi_write(none, tempfile())), names(none))
  sheet <- gi_suggest(study, 3)
  expect_round_trip(sheet)
  suppressMessages(gi_observe(study, 1:2, c(pi, NA), message = c(NA, "=oops")))
  expect_round_trip(gi_trials(study))
})

test_that("a bad request leaves the file as it was", {
  path <- gi_write(data.frame(a = 1L), tempfile())
  bad <- list(
    list(1, path), list(data.frame(), path),
    list(data.frame(a = I(list(1))), path),
    list(data.frame(a = 1, a = 2, check.names = FALSE), path),
    list(data.frame(a = 1), tempdir()), list(data.frame(a = 1), "a.xlsx"),
    list(data.frame(a = 1), file.path(tempfile(), "a.csv"))
  )
  for (arguments in bad) {
    expect_error(do.call(gi_write, arguments), class = "gittinsopt_error_input")
  }
  expect_identical(gi_read(path), data.frame(a = 1L))
})

test_that("text that looks like a serial date is written, and stays text", {
  path <- withr::local_tempfile(fileext = ".csv")
  places <- data.frame(postcode = c("45000", "60311"), day = c("45000", "NaN"))
  gi_write(places, path)
  expect_identical(gi_read(path), places)
})
