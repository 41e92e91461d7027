skip_if_not(on_postgres(), "tools/suite-stores.R runs it")

end_session <- function(con) {
  pid <- DBI::dbGetInfo(con)$pid
  other <- withr::local_db_connection(DBI::dbConnect(RPostgres::Postgres()))
  DBI::dbGetQuery(other, sprintf("SELECT pg_terminate_backend(%d)", pid))
  running <- paste("SELECT pid FROM pg_stat_activity WHERE pid =", pid)
  wait_until(function() nrow(DBI::dbGetQuery(other, running)) == 0)
}

# A connection to a new database.
local_database <- function(encoding = "UTF8", env = parent.frame()) {
  name <- basename(tempfile("database_"))
  edit_store("test_", sprintf(
    "CREATE DATABASE %s TEMPLATE template0 ENCODING '%s'", name, encoding
  ))
  con <- DBI::dbConnect(RPostgres::Postgres(), dbname = name)
  withr::local_db_connection(con, .local_envir = env)
}

test_that("a connection that the server ends gives an error, and no loss", {
  address <- local_address()
  con <- local_connection(address)
  study <- plain_study(store = con)
  gi_observe(study, gi_suggest(study, 2)[1, ], 5)
  end_session(con)
  expect_refused(quietly(gi_observe(study, 2, 6)), kind = "store")
  # RPostgres connects again by itself.
  gi_observe(study, 2, 6)
  expect_identical(gi_trials(gi_open(local_store(address)))$.value, c(5, 6))
})

test_that("a run outlasts drops while it evaluates, and while it suggests", {
  con <- local_connection(local_address())
  armed <- FALSE
  price <- function(p) {
    if (armed) {
      armed <<- FALSE
      end_session(con)
    }
    rep(1, nrow(p))
  }
  study <- plain_study(budget = 3, cost = price, store = con)
  armed <- TRUE
  evaluated <- integer()
  quietly(gi_run(study, function(p) {
    evaluated <<- c(evaluated, p$.trial)
    end_session(con)
    10 * p$.trial
  }))
  expect_identical(evaluated, 1:3)
  expect_identical(gi_trials(gi_open(con))$.value, c(10, 20, 30))
})

test_that("a server that stays away ends the run, which can go on later", {
  con <- local_database()
  sql <- paste("ALTER DATABASE", DBI::dbGetInfo(con)$dbname)
  allow <- function(is) edit_store("test_", paste(sql, "ALLOW_CONNECTIONS", is))
  study <- plain_study(store = con)
  withr::local_options(gittinsopt.store_timeout = 0.3)
  shut_out <- function(p) {
    allow(FALSE)
    end_session(con)
    42
  }
  expect_refused(quietly(gi_run(study, shut_out)), "reached", "store")
  allow(TRUE)
  gi_run(study, stop, max_trials = 0)
  expect_identical(gi_trials(gi_open(con))$.value, 42)
})

test_that("a transaction does not go on in a new session", {
  con <- local_connection(local_address())
  DBI::dbExecute(con, "CREATE TABLE mine (a integer)")
  write <- function(db) {
    in_transaction(db, function() {
      end_session(con)
      try(DBI::dbGetQuery(con, "SELECT 1"), silent = TRUE)
      run_sql(db, "INSERT INTO mine VALUES (1)")
    })
  }
  expect_refused(quietly(with_database(new_place(con), write)), "lost", "store")
  expect_identical(nrow(DBI::dbReadTable(con, "mine")), 0L)
})

test_that("a transaction of the user's that has failed is left to them", {
  con <- local_connection(local_address())
  study <- plain_study(store = con)
  DBI::dbExecute(con, "BEGIN")
  DBI::dbExecute(con, "SAVEPOINT mine")
  expect_error(DBI::dbGetQuery(con, "SELECT 1 / 0"), "zero")
  expect_refused(gi_suggest(study), "of yours", "store")
  DBI::dbExecute(con, "ROLLBACK TO mine")
  DBI::dbExecute(con, "COMMIT")
  expect_identical(gi_suggest(study)$.trial, 1L)
})

test_that("a database in any encoding gives all text back", {
  text <- c("caf\u00e9", "\u20ac5", "\u6e29\u5ea6", "\U0001f9ea")
  readable <- c(LATIN1 = 1, WIN1252 = 2, EUC_JP = 0, SQL_ASCII = 4)
  for (encoding in names(readable)) {
    con <- local_database(encoding)
    for (name in text) {
      race <- gi_race(text, 2, budget = 9, seed = 1, store = con, name = name)
    }
    rows <- gi_suggest(race, 4)
    gi_observe(race, rows, rep(1, nrow(rows)), message = rows$arm)
    trials <- gi_trials(gi_open(con, name))
    expect_identical(trials$.message, rows$arm)
    expect_setequal(trials$arm, text)
    expect_identical(gi_studies(con)$name, text)
    expect_refused(plain_study(store = con, name = name), "already", "store")
    stored <- DBI::dbReadTable(con, "gittinsopt_studies")$name
    expect_equal(sum(stored %in% text), readable[[encoding]])
  }
})

test_that("text and numbers stay exact in the session that follows a drop", {
  con <- local_database("LATIN1")
  edit_store("test_", sprintf(
    "ALTER DATABASE %s SET extra_float_digits = 0", DBI::dbGetInfo(con)$dbname
  ))
  study <- plain_study(budget = 2, store = con)
  quietly(gi_run(study, function(p) {
    end_session(con)
    list(value = 1 / 3, message = "caf\u00e9")
  }))
  trials <- gi_trials(gi_open(con))
  expect_identical(trials$.value, rep(1 / 3, 2))
  expect_identical(trials$.message, rep("caf\u00e9", 2))
  size <- "SELECT octet_length(message) FROM gittinsopt_results"
  expect_identical(DBI::dbGetQuery(con, size)[[1]], c(4L, 4L))
})

test_that("a read-only connection can read, but not write", {
  address <- local_address()
  gi_suggest(plain_study(store = local_store(address)))
  con <- local_connection(address)
  DBI::dbExecute(con, "SET default_transaction_read_only = on")
  study <- gi_open(con)
  expect_unchanged_by(study, gi_observe(study, 1, 5), "read-only", "store")
})

test_that("a connection's own settings neither round nor delay a write", {
  con <- local_connection(local_address())
  DBI::dbExecute(con, "SET extra_float_digits = -3")
  DBI::dbExecute(con, "SET synchronous_commit = off")
  study <- plain_study(store = con)
  gi_observe(study, gi_suggest(study), pi)
  expect_identical(gi_trials(gi_open(con))$.value, pi)
  setting <- with_database(new_place(con), function(db) {
    in_transaction(db, function() ask_sql(db, "SHOW synchronous_commit")[[1]])
  })
  expect_identical(setting, "on")
})

test_that("a fork may not use its parent's connection", {
  study <- plain_study(store = local_store())
  fork <- start_fork(tryCatch(gi_suggest(study), error = conditionMessage))
  said <- parallel::mccollect(fork)[[1]]
  expect_match(said, "another process")
  expect_identical(gi_suggest(study)$.trial, 1L)
})

test_that("a dashboard and a worker share a study, and lose nothing", {
  address <- local_address()
  study <- plain_study(store = local_connection(address))
  tab <- local_tab(study)
  go <- withr::local_tempfile()
  worker <- start_fork({
    gi_run(gi_open(connect_to(address)), max_trials = 10, function(p) {
      wait_until(function() file.exists(go))
      Sys.sleep(0.1)
      p$x
    })
    TRUE
  })
  wait_until(function() gi_version(study) > 0)
  tab$session$elapse(1000)
  expect_match(tab$text("pending"), paste("held by process", worker$pid))
  tab$click("suggest", n = "1")
  tab$click("withdraw_all", arg = "2")
  expect_identical(gi_pending(study)$.trial, 1L)
  file.create(go)
  for (value in 101:102) {
    tab$click("suggest", n = "1")
    pending <- gi_pending(study)
    own <- paste0("value:", pending$.trial[pending$.pid == Sys.getpid()])
    rlang::exec(tab$click, "record", !!own := paste(value))
    expect_match(tab$text("notice"), "Recorded 1 result")
  }
  tab$click("take_out", trials = sub("value:", "", own))
  expect_true(parallel::mccollect(worker)[[1]])
  tab$session$elapse(1000)
  expect_match(tab$text("verdict"), "Spent 11 of 100 Results 11$")
  trials <- gi_trials(gi_open(local_connection(address)))
  expect_identical(trials$.value[which(trials$.value != trials$x)], 101)
})
