skip_without_hosts("ellmer", "vitals", "httpuv", "callr")

server <- local_chat_server()
sums <- data.frame(input = paste("Add {", 1:24, "and 100 }"))
sums$target <- as.character(1:24 + 100)
exact <- function(row) row$result == row$target
models <- c(
  "good", "half", "busy", "spent", "shaky", "filtered", "prim", "cut", "judge"
)
chats <- lapply(stats::setNames(nm = models), server$chat)
prices <- data.frame(model = models, input = 2, output = 30)
prices$input[models == "judge"] <- 7
reply <- (100 * 2 + 10 * 30) / 1e6
ask <- function(arm, item = 1:2, scorer = exact, ...) {
  fn <- gi_chat_evaluator(chats, sums, scorer, ..., prices = prices)
  fn(data.frame(arm = arm, item = item))
}

test_that("a race of chats finds the best, and pays for the tokens used", {
  race <- gi_race(
    c("half", "good"), 4,
    batch = 2, cost = cost_learned(), lambda = 5, seed = 1
  )
  gi_run(race, gi_chat_evaluator(chats, sums, exact, prices = prices))
  trials <- gi_trials(race)
  expect_equal(gi_best(race)$arm, "good")
  expect_equal(trials$.value, 1 * (trials$arm == "good" | trials$item %% 2))
  expect_equal(
    gi_status(race)$spent, reply * (server$calls("good") + server$calls("half"))
  )
  expect_length(chats$good$get_turns(), 0)
})

test_that("a passing rate limit is waited out, and a lasting one fails", {
  busy <- suppressMessages(ask("busy", 1))
  expect_equal(busy[1:2], list(value = 1, cost = reply))
  expect_equal(server$calls("busy"), 2)
  spent <- suppressMessages(ask("spent", 1))
  expect_equal(spent[1:2], list(value = NA_real_, cost = 0))
  expect_match(spent$message, "429.*Out of quota")
  expect_equal(server$calls("spent"), 3)
})

test_that("an error fails its own question only, and a race goes on", {
  race <- gi_race(
    c("shaky", "half"), 2,
    cost = cost_learned(), budget = 1, retries = 0, seed = 1
  )
  fn <- gi_chat_evaluator(chats, sums, exact, prices = prices)
  expect_message(gi_run(race, fn), class = "gittinsopt_message_failure")
  trials <- gi_trials(race)
  expect_equal(
    trials$.state == "failed", trials$arm == "shaky" & trials$item == 2
  )
  shaky <- fn(data.frame(arm = "shaky", item = 2:3))
  expect_equal(shaky[1:2], list(value = c(NA, 1), cost = c(0, reply)))
  expect_match(shaky$message[1], "Broke on {this}", fixed = TRUE)
})

test_that("a refused or cut-off reply fails, and is charged", {
  replies <- ask(c("filtered", "prim", "cut"), 1)
  expect_equal(replies$value, rep(NA_real_, 3))
  expect_equal(replies$cost, rep(reply, 3))
  expect_match(replies$message[1:2], "refused")
  expect_match(replies$message[3], "token limit")
  solved <- suppressWarnings(ask("cut", 1, solver = vitals::generate()))
  expect_equal(solved[1:2], list(value = NA_real_, cost = reply))
})

# A copy of a chat that has replied `text`, in the provider's `json`.
replied <- function(chat, text, json) {
  chat$clone()$set_turns(list(
    ellmer::UserTurn(list(ellmer::ContentText("Well?"))),
    ellmer::AssistantTurn(
      list(ellmer::ContentText(text)),
      json = json, tokens = c(100, 10, 0)
    )
  ))
}

test_that("each provider's way to end a reply is understood", {
  value <- function(json, ...) {
    solver <- function(input, solver_chat) {
      chat <- replied(solver_chat, "101", json)
      list(result = "101", solver_chat = list(chat))
    }
    ask("good", 1, solver = solver, ...)$value
  }
  endings <- list(
    error = list(choices = list(list(finish_reason = "error"))),
    error = list(choices = list(list(error = list(message = "Lost")))),
    error = list(status = "failed"),
    cut_off = list(stop_reason = "max_tokens"),
    cut_off = list(stopReason = "model_context_window_exceeded"),
    cut_off = list(candidates = list(list(finishReason = "MAX_TOKENS"))),
    cut_off = list(incomplete_details = list(reason = "max_output_tokens"))
  )
  for (k in seq_along(endings)) {
    expect_equal(value(endings[[k]]), NA_real_)
    others <- setdiff(names(endings), names(endings)[k])
    expect_equal(value(endings[[k]], failures = others), 1)
  }
  tool <- list(input = list(status = "failed", stop_reason = "error"))
  expect_equal(value(list(status = "completed", content = list(tool))), 1)
})

test_that("what `failures` leaves out is graded, or else is 0", {
  arms <- c("shaky", "cut", "prim")
  half <- function(row) 0.5
  expect_equal(ask(arms, 2, half, failures = NULL)$value, c(0, 0.5, 0.5))
  expect_equal(ask(arms[-1], 2, half, failures = "cut_off")$value, c(NA, 0.5))
  ungraded <- ask(arms[1:2], 2, function(row) NA, failures = "error")
  expect_equal(ungraded$value, c(NA, 0))
  expect_match(ungraded$message[2], "no grade")
  expect_refused(ask("good", failures = "length"), "cut_off")
})

test_that("a judge's outage or half a verdict fails the trial", {
  down <- vitals::model_graded_qa(
    template = "{input} {answer}", scorer_chat = chats$shaky
  )
  result <- suppressWarnings(ask("good", 2, down))
  expect_equal(result[1:2], list(value = NA_real_, cost = reply))
  halved <- function(row) {
    judge <- replied(chats$judge, "GRADE: I?", list(stop_reason = "max_tokens"))
    list(score = "P", scorer_chat = list(judge))
  }
  result <- ask("good", 1, halved)
  expect_equal(result$value, NA_real_)
  expect_equal(result$cost, reply + (100 * 7 + 10 * 30) / 1e6)
  expect_match(result$message, "judge's reply was cut off")
  expect_equal(ask("good", 1, halved, failures = "error")$value, 0.5)
})

test_that("models that grade themselves are warned of, once", {
  for (scorer in c(vitals::model_graded_qa(), vitals::model_graded_fact())) {
    expect_warning(
      gi_chat_evaluator(chats, sums, scorer), "scorer_chat",
      class = "gittinsopt_warning_judge"
    )
  }
  own <- function(row) list(score = 1, scorer_chat = row$solver_chat)
  fn <- gi_chat_evaluator(chats, sums, own, prices = prices)
  expect_silent(fn(data.frame(arm = "good", item = 1)))
  rows <- data.frame(arm = "half", item = 1)
  expect_warning(fn(rows), class = "gittinsopt_warning_judge")
  expect_silent(fn(rows))
  shared <- vitals::model_graded_qa(scorer_chat = chats$judge)
  expect_warning(ask(c("judge", "good"), 1, shared), NA)
})

test_that("a scorer's fault fails the trial, and the answer is charged", {
  for (scorer in list(function(row) stop("oops"), function(row) "yes")) {
    result <- ask("good", 1, scorer)
    expect_equal(result[1:2], list(value = NA_real_, cost = reply))
    expect_match(result$message, "oops|\"yes\"")
  }
  partial <- function(row) list(score = factor("P", c("I", "P", "C")))
  expect_equal(ask("good", 1, partial)$value, 0.5)
})

test_that("ellmer's prices are used, and earlier turns are not charged", {
  chat <- server$chat("gpt-4.1-nano", name = "OpenAI")
  chat$chat("Add 1 and 1", echo = "none")
  one_reply <- as.double(chat$get_cost())
  expect_gt(one_reply, 0)
  fn <- gi_chat_evaluator(list(nano = chat), sums, exact)
  expect_equal(fn(data.frame(arm = "nano", item = 3))$cost, one_reply)

  fn <- gi_chat_evaluator(chats, sums, exact)
  expect_warning(
    unpriced <- fn(data.frame(arm = "good", item = 1:2)), "prices",
    class = "gittinsopt_warning_cost"
  )
  expect_equal(unpriced[1:2], list(value = c(1, 1), cost = c(NA_real_, NA)))
})

test_that("vitals solvers and scorers work, and the judge is paid", {
  solver <- vitals::generate()
  detected <- ask("half", 1:2, vitals::detect_includes(), solver = solver)
  expect_equal(detected[1:2], list(value = c(1, 0), cost = c(reply, reply)))
  judged <- ask("half", 1:2, vitals::model_graded_qa(scorer_chat = chats$judge))
  expect_equal(judged$value, c(1, 0))
  expect_equal(judged$cost, rep(reply + (100 * 7 + 10 * 30) / 1e6, 2))
  shaky <- ask("shaky", 1:2, vitals::detect_exact(), solver = solver)
  expect_equal(shaky$value, c(1, NA))
  expect_match(shaky$message[2], "errored")
})

test_that("items are found by id, and bad input is refused unpaid", {
  named <- cbind(sums, id = paste0("q", 24:1))
  fn <- gi_chat_evaluator(chats, named, function(row) as.numeric(row$result),
    prices = prices
  )
  expect_equal(fn(data.frame(arm = "good", item = "q24"))$value, 101)
  before <- server$calls("good")
  expect_refused(fn(data.frame(arm = "good", item = c("q1", "q99"))), "q99")
  expect_refused(fn(data.frame(arm = c("good", "other"), item = "q1")), "other")
  expect_refused(gi_chat_evaluator(unname(chats), sums, exact), "names")
  expect_refused(gi_chat_evaluator(chats$good, sums, exact), "list")
  expect_refused(gi_chat_evaluator(chats, sums["target"], exact), "input")
  expect_refused(
    gi_chat_evaluator(chats, sums, function(a, b) a == b), "one argument"
  )
  expect_refused(
    gi_chat_evaluator(chats, sums, exact, prices = prices[1:2]), "output"
  )
  expect_equal(server$calls("good"), before)
})
