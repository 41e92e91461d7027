test_that("progress draws the running best against the cost", {
  values <- c(5, 6, NA, 3, 4, 1e6, 4.5)
  picture <- drawn(scripted_study(values, 1:7), cost_label = "Hours")
  expect_equal(picture$layers$GeomStep$x, cumsum(1:7))
  expect_equal(picture$layers$GeomStep$y, c(5, 5, 5, 3, 3, 3, 3))
  expect_equal(marked(picture, "Initial design")$y, c(5, 6, 3))
  expect_equal(marked(picture, "Failed")$x, 6)
  # The quartiles of the six results are 4.125 and 5.75.
  expect_equal(marked(picture, "Off the scale")$y, 5.75 + 3 * 1.625)
  expect_null(picture$layers$GeomVline)
  expect_says(picture, "Hours")
  expect_says(picture, "Lower is better")
})

test_that("imported results are drawn where they came in, unless withdrawn", {
  study <- line_study(budget = 9)
  gi_import(study, data.frame(x = c(0.1, 0.2)), c(4, 7))
  expect_equal(marked(drawn(study), "Best value")$y, 4)
  gi_observe(study, gi_suggest(study), 5, cost = 2)
  gi_import(study, data.frame(x = c(0.3, 0.4)), c(6, 3))
  gi_withdraw(study, 5)
  expect_equal(
    marked(drawn(study), "Imported")[c("x", "y")],
    data.frame(x = c(0, 0, 2), y = c(4, 7, 6)),
    ignore_attr = TRUE
  )
})

test_that("the index closes on the best value, and the stop is marked", {
  boxes <- three_boxes(fallback = 10)
  gi_run(boxes, function(trial) c(risky = 0, safe = 14)[[trial$box]])
  picture <- drawn(boxes, "index")
  expect_equal(picture$layers$GeomLine$y, c(12, plain_index(5, 2, 0.1)))
  expect_equal(picture$layers$GeomStep$y, c(10, 14))
  expect_equal(picture$layers$GeomVline$xintercept, 2)
  expect_says(picture, "the stopping rule fired")
})

test_that("boxes are drawn against the best prize in hand", {
  boxes <- three_boxes(fallback = 10)
  gi_observe(boxes, gi_suggest(boxes), 0)
  picture <- drawn(boxes)
  expect_equal(marked(picture, "Index")$x, c(plain_index(5, 2, 0.1), 12))
  expect_equal(marked(picture, "Index")$y, 2:1)
  expect_equal(marked(picture, "Prize found")$x, 0)
  expect_equal(picture$layers$GeomVline$xintercept, 10)
})

test_that("a leaderboard has the intervals of its first rows", {
  scores <- gi_simulate_scores(arms = 1500, items = 20, seed = 1)
  race <- gi_run(gi_race(1500, 20, budget = 300, seed = 1), unname(scores))
  board <- gi_leaderboard(race, 0.5)
  picture <- drawn(race, n = 5, level = 0.5)
  expect_equal(picture$layers$GeomLinerange$xmin, board$.lower[1:5])
  expect_equal(marked(picture, "Recommended")$x, gi_best(race)$.value)
  expect_says(picture, "The first 5 of 1,500 arms")
  everyone <- drawn(race, n = Inf, level = 0.5)
  expect_equal(everyone$layers$GeomLinerange$xmax, board$.upper)
})

test_that("a chance is shown as 0% or 100% only once no doubt is left", {
  race <- gi_race(3, 60, lambda = 1e-4, seed = 1)
  scores <- matrix(c(1, 0, 0), 3, 60)
  gi_import(race, replace(scores, col(scores) > 50, NA))
  gi_update(race, exclude = 3)
  chances <- function() {
    grep("%$|^out$", unlist(drawn(race, "leaderboard")$text), value = TRUE)
  }
  expect_equal(gi_leaderboard(race)$.p_best, c(1, 0, 0))
  expect_setequal(chances(), c(">99%", "<1%", "out"))
  gi_import(race, replace(scores, col(scores) <= 50, NA))
  expect_setequal(chances(), c("100%", "0%", "out"))
})

test_that("a race that ends on confidence is not explained by its margin", {
  race <- gi_race(3, 40, stopping = stop_confident(0.9), seed = 1)
  picture <- drawn(gi_run(race, matrix(c(0.9, 0.2, 0.1), 3, 40)), "index")
  expect_says(picture, "confidence ends the race")
  expect_error(expect_says(picture, "Margin"))
})

test_that("a race for the top three marks three", {
  scores <- gi_simulate_scores(arms = 6, items = 16, seed = 1)
  race <- gi_run(gi_race(6, 16, budget = 96, top = 3, seed = 1), unname(scores))
  best <- gi_best(race, 3)$.value
  expect_equal(marked(drawn(race), "Recommended")$x, rev(best))
  expect_length(grep("(best)", drawn(race, "spend")$text, fixed = TRUE), 3)
})

test_that("the spend keeps the best arm in view, however cheap", {
  race <- gi_race(
    c("dear", "fair", "cheap"), 2,
    cost = c(9, 5, 1), budget = 30, stopping = stop_never(), seed = 1
  )
  gi_run(race, rbind(c(0, 0), c(0, 1), c(1, 1)))
  picture <- drawn(race, "spend", n = 2)
  expect_equal(picture$layers$GeomCol$xmax, c(18, 2))
  expect_says(picture, "7% (best)")
  expect_says(picture, "The 1 not shown took 33%")
})

test_that("each curve ends in the mark of its state", {
  picture <- drawn(three_runs())
  expect_equal(picture$layers$GeomPath$y, c(8, 7, 9, 5, 4))
  ends <- lapply(c("Best run", "Paused", "Failed"), marked, picture = picture)
  expect_equal(vapply(ends, `[[`, 0, "x"), 3:1)
  expect_equal(vapply(ends, `[[`, 0, "y"), c(4, 7, 10))
  expect_says(picture, "1 finished, 1 paused, 1 failed")
})

test_that("a model's plots draw its numbers", {
  model <- gi_gp(mtcars[c("wt", "hp")], mtcars$mpg)
  picture <- drawn(model, level = 0.5)
  z <- residuals(model, "standardized")
  expect_equal(
    marked(picture, "Outside its interval")$x,
    sort(mtcars$mpg[abs(z) > qnorm(0.75)])
  )
  expect_equal(picture$layers$GeomLinerange$y, mtcars$mpg - residuals(model))
  expect_equal(
    drawn(model, "relevance")$layers$GeomCol$xmax,
    as.data.frame(model, type = "relevance")$relevance
  )
  cells <- drawn(model, "surface")$plot$data
  cells <- cells[cells$panel == "95% quantile", ]
  belief <- predict(model, data.frame(wt = cells$x, hp = cells$y))
  expect_equal(cells$fill, qnorm(0.95, belief$mean, belief$sd))
})

test_that("a log input is drawn on a log axis, in the user's sign", {
  study <- kernel_study()
  picture <- drawn(study, inputs = "gamma")
  lines <- picture$layers$GeomLine
  belief <- predict(study, data.frame(
    kernel = "rbf", degree = NA, gamma = 10^lines$x[1:201], `C {x^2}` = 2,
    check.names = FALSE
  ))
  expect_equal(range(lines$x), c(-4, 0))
  expect_equal(lines$y, c(belief$.mean, belief$.index))
  expect_equal(marked(picture, "Result")$y, 2)
  expect_equal(marked(picture, "Result off this slice")$y, 6)
  expect_says(picture, "At kernel = rbf, C {x^2} = 2.")
})

test_that("a table shows the best candidate at each position", {
  table <- expand.grid(a = c(1, 2, 5), b = c("u", "v"), c = 1:4)
  study <- gi_study(gi_candidates(table), "minimize", lambda = 0.01, seed = 1)
  gi_import(study, table[c(1, 8, 15, 22), ], value = c(4, 1, 3, 2))
  belief <- predict(study)
  picture <- drawn(study, inputs = "b")
  expect_equal(
    marked(picture, "Index")$y, as.vector(tapply(belief$.index, table$b, min))
  )
  cells <- drawn(study, inputs = c("a", "b"))$plot$data
  cells <- cells[order(cells$panel, cells$y, cells$x), ]
  expect_equal(cells$fill, c(
    tapply(belief$.mean, table[1:2], min),
    tapply(belief$.index, table[1:2], min)
  ))
  expect_equal(cells$xmax[1:3], c(1.5, 3.5, 6.5))
})

test_that("with noise the best is drawn at its estimate, not its luck", {
  study <- known_study(noise = 0.5, lambda = 0.01)
  x <- c(0.1, 0.1, 0.5, 0.9)
  gi_import(study, data.frame(x = x), value = c(2, 1, 0, 0.5))
  picture <- drawn(study, "surface")
  plain <- known_posterior(x, c(2, 1, 0, 0.5), noise = 0.5, new = 0.1)
  expect_equal(marked(picture, "Best")$y, plain$mean, tolerance = 1e-6)
  expect_equal(marked(picture, "Result")$y, c(1, 2, 0, 0.5))
})

test_that("a factor of very many levels keeps those that were tried", {
  space <- gi_space(f = gi_choice(paste0("level", 1:300)))
  study <- gi_study(space, "maximize", lambda = 0.01, seed = 1)
  gi_import(study, data.frame(f = c("level250", "level99")), value = 1:2)
  picture <- drawn(study, "surface")
  expect_equal(marked(picture, "Result")$x, 39:40)
  expect_says(picture, "level38 | level99 | level250")
  expect_says(picture, "40 of the 300 levels")
})

test_that("a huge cost in one corner does not flatten a surface", {
  study <- gi_study(
    line_space(), "maximize",
    cost = function(p) ifelse(p$x > 4, 1e12, 1), lambda = 0.01, seed = 1
  )
  gi_import(study, data.frame(x = c(-4, 0, 3)), value = c(1, 3, 2))
  picture <- drawn(study, "surface")
  expect_gt(min(picture$layers$GeomLine$y), -10)
  expect_says(picture, "cut off")
  expect_lt(min(as.data.frame(study, type = "surface")$.index), -1e9)
})

test_that("users' text stays text", {
  long <- paste0(strrep("long-", 40), 1:2)
  odd <- c("x^2", "{stop('no')}", "<b>b</b>", "NA", "a\n\tb", long)
  race <- gi_run(gi_race(odd, 2, budget = 14, seed = 1), matrix(0.5, 7, 2))
  text <- drawn(race, main = "alpha[1]", outcome_label = "{x}")$text
  expect_true(all(vapply(text, is.character, NA)))
  shown <- c(
    odd[1:4], "a b", "alpha[1]", "{x}",
    paste0("long-long-long...ng-long-long-", 1:2)
  )
  expect_equal(setdiff(shown, unlist(text)), character())
  expect_true(validUTF8(plain_text("a\xffb")))
})

test_that("a plot with nothing to show says so", {
  expect_says(drawn(line_study(budget = 5)), "no results yet")
  expect_says(drawn(scripted_study(c(NA, NA))), "Every trial so far has failed")
  expect_says(drawn(scripted_study(1), "index"), "no index")
  expect_says(drawn(scripted_study(c(1, 1)), "surface"), "no model yet")
  expect_says(drawn(gi_race(3, 9, budget = 9)), "No arm has a score")
  expect_says(drawn(three_boxes(), "spend"), "Nothing has been spent")
  curves <- gi_curves(line_space(), 3, "minimize", budget = 9)
  expect_says(drawn(curves), "No run has a result")
})

test_that("every plot of every problem draws, and changes nothing", {
  skip_on_cran()
  curves <- three_runs()
  study <- kernel_study()
  boxes <- three_boxes()
  race <- gi_race(1, 40, lambda = 1e-6, seed = 1)
  for (x in list(study, race, boxes, curves)) {
    gi_run(x, function(rows) rep(0, nrow(rows)), max_trials = 1)
    gi_suggest(x)
    twin <- gi_copy(x)
    withr::local_seed(1)
    stream <- .Random.seed
    for (title in names(plot_types(x))) {
      expect_says(drawn(x, plot_types(x)[[title]]), title)
    }
    expect_identical(.Random.seed, stream)
    expect_identical(x$log, twin$log)
    expect_identical(quietly(gi_suggest(x)), quietly(gi_suggest(twin)))
  }
})

test_that("plot() draws what autoplot() builds, and checks its arguments", {
  skip_if_not_installed("ggplot2", "3.4.0")
  withr::local_pdf(NULL)
  study <- scripted_study(c(2, 1))
  expect_identical(expect_invisible(plot(study, ylab = "Error")), study)
  expect_equal(ggplot2::last_plot()$data$best, c(2, 1))
  expect_equal(ggplot2::last_plot()$labels$y, "Error")
  expect_refused(plot(study, "leaderboard"), "must be \"progress\" or")
  expect_refused(plot(study, input = "x"), "Did you mean `inputs`")
  expect_refused(plot(study, main = 1), "a string")
  expect_refused(plot(study, n = 0), "whole number")
  expect_refused(plot(study, inputs = "y"), "name of an input")
})

test_that("without ggplot2, plot() says what to install", {
  skip_on_cran()
  skip_if_not_installed("callr")
  cause <- callr::r(function() {
    boxes <- gittinsopt::gi_boxes(list(a = gittinsopt::box_normal(0, 1, 0.1)))
    loadNamespace("cli")
    .libPaths(character(), include.site = FALSE)
    if (!nzchar(system.file(package = "ggplot2"))) {
      tryCatch(plot(boxes), error = identity)
    }
  })
  skip_if(is.null(cause), "ggplot2 is in R's own library")
  expect_s3_class(cause, "gittinsopt_error_package")
  expect_match(conditionMessage(cause), "install.packages(\"ggp", fixed = TRUE)
})

test_that("a penalty flattens neither the progress nor the surface", {
  study <- line_study(lambda = 0.01, initial = data.frame(x = c(5, -4, 0, 2)))
  gi_run(study, function(p) if (p$x > 3.5) 1e4 else sin(p$x))
  for (type in c("progress", "surface")) {
    layers <- drawn(study, type)$layers
    heights <- unlist(lapply(layers, `[[`, "y"))
    expect_lt(diff(range(heights, finite = TRUE)), 10)
  }
})
