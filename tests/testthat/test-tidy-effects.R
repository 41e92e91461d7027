unit_cube <- function(size, ...) {
  inputs <- stats::setNames(rep(list(gi_real(0, 1)), size), letters[1:size])
  do.call(gi_space, c(inputs, ...))
}

# A study that has imported `fn` at `points`.
told_study <- function(space, points, fn, direction = "maximize", ...) {
  study <- gi_study(space, direction, budget = 500, seed = 1, ...)
  gi_import(study, points, fn(points))
}

even_points <- function(n, size) {
  points <- outer(seq_len(n), sqrt(c(2, 3, 5, 7)[1:size])) %% 1
  stats::setNames(as.data.frame(points), letters[1:size])
}

curve_of <- function(effects, input) {
  data <- attr(effects, "numbers")$data
  data[data$input == input, ]
}

test_that("effects and shares match Sobol's, in the user's units and sign", {
  # The variances are 16 / 12, 36 / 180, and 36 / 144 for the interaction.
  fn <- function(p) {
    100 - 4 * p$a + 6 * (p$b - 0.5)^2 + 6 * (p$a - 0.5) * (p$b - 0.5)
  }
  variance <- c(16 / 12, 36 / 180, 0)
  study <- told_study(unit_cube(3), even_points(50, 3), fn, "minimize")
  found <- gi_effects(study)
  expect_identical(found$input, c("a", "b", "c"))
  expect_within(found$.share, variance / (sum(variance) + 36 / 144), 0.025)
  expect_identical(c(found$from[1], found$to[1]), c("0", "1"))
  expect_within(found$.effect[1], -4, 0.3)
  expect_true(found$.lower[3] < 0 && found$.upper[3] > 0)
  b <- curve_of(found, "b")
  expect_within(b$.effect, 6 * (b$number - 0.5)^2 - 0.5, 0.2)
  expect_within(attr(found, "numbers")$mean, 98.5, 0.05)
})

test_that("a table that has all been tried gives its analysis of variance", {
  table <- expand.grid(
    dose = c(1, 2, 4, 8), salt = c("K", "Na", "Li"), stirred = c(FALSE, TRUE)
  )
  y <- exp(sin(1:24) + table$dose / 4)
  study <- told_study(gi_candidates(table), table, function(p) y, "minimize")
  found <- gi_effects(study)
  squares <- stats::anova(stats::lm(y ~ factor(dose) + salt + stirred, table))
  expect_equal(
    found$.share[match(names(table), found$input)],
    (squares$`Sum Sq` / sum(squares$`Sum Sq`))[1:3]
  )
  salt <- curve_of(found, "salt")
  expect_identical(salt$setting, levels(table$salt))
  expect_equal(salt$.effect, as.vector(tapply(y, table$salt, mean)) - mean(y))
  expect_equal(found$.lower, found$.upper)
  expect_false(attr(found, "numbers")$dependent)
  gi_update(study, exclude = which(table$dose == 8 & table$salt == "K"))
  kept <- !(table$dose == 8 & table$salt == "K")
  expect_equal(
    curve_of(gi_effects(study), "salt")$.effect,
    as.vector(tapply(y[kept], table$salt[kept], mean)) - mean(y[kept])
  )
  expect_output(print(gi_effects(study)), "depend on each other")
})

test_that("a log input counts by decade, a conditional one where it applies", {
  space <- gi_space(
    rate = gi_real(1e-3, 10, log = TRUE), kind = gi_choice(c("flat", "deep")),
    depth = gi_integer(1, 3, when = list(kind = "deep"))
  )
  points <- expand.grid(rate = 10^(-3:1), depth = c(NA, 1:3))
  points$kind <- ifelse(is.na(points$depth), "flat", "deep")
  fn <- function(p) log10(p$rate) + ifelse(p$kind == "deep", p$depth, 0)
  found <- gi_effects(told_study(space, points, fn))
  variance <- c(rate = 16 / 12, kind = 1, depth = 1 / 3)
  expect_identical(found$input, names(variance))
  expect_within(found$.share, variance / sum(variance), 0.03)
  expect_within(curve_of(found, "depth")$.effect, -1:1, 0.1)
  rate <- curve_of(found, "rate")
  expect_identical(range(rate$number), c(1e-3, 10))
  expect_within(rate$.effect, log10(rate$number) + 1, 0.2)
})

test_that("a level does not count more for having an input of its own", {
  space <- gi_space(
    kind = gi_choice(c("flat", "deep")),
    depth = gi_integer(1, 5, when = list(kind = "deep"))
  )
  points <- data.frame(kind = c("flat", rep("deep", 5)), depth = c(NA, 1:5))
  found <- gi_effects(told_study(space, points, function(p) c(0, 8:12)))
  expect_within(curve_of(found, "kind")$.effect, c(-5, 5), 0.3)
})

test_that("under a constraint, only allowed points are asked about", {
  exact <- surrogate_custom(function(data, value) NULL, function(model, p) {
    stopifnot(p$a + p$b <= 1)
    data.frame(mean = 6 * p$a, sd = 0)
  })
  space <- unit_cube(2, .constraint = function(p) p$a + p$b <= 1)
  found <- gi_effects(told_study(
    space, even_points(8, 2) / 2, function(p) 6 * p$a,
    surrogate = exact
  ))
  # On the triangle, E[a] = 1 / 3 and E[a | b] = (1 - b) / 2.
  expect_within(found$.share, c(1, 1 / 4), 0.03)
  b <- curve_of(found, "b")
  expect_within(b$.effect, 3 * (1 - b$number) - 2, 0.25)
  expect_output(print(found), "own model")
})

test_that("a transform is undone before the mean is taken", {
  study <- told_study(
    unit_cube(2), even_points(25, 2), function(p) exp(p$a + 2 * p$b),
    surrogate = gi_surrogate(transform = "log")
  )
  a <- curve_of(gi_effects(study), "a")
  expect_within(a$.effect, (exp(a$number) - expm1(1)) * expm1(2) / 2, 0.45)
})

test_that("intervals under noise hold the truth about as often as they say", {
  withr::local_seed(1)
  table <- expand.grid(a = 0:5 / 5, b = 0:5 / 5)
  inside <- replicate(25, {
    fn <- function(p) 3 * p$a + sin(3 * p$b) + stats::rnorm(36, sd = 0.4)
    study <- told_study(gi_candidates(table), table, fn, noise = "fitted")
    a <- curve_of(gi_effects(study, level = 0.8), "a")
    mean(a$.lower < 3 * a$number - 1.5 & 3 * a$number - 1.5 < a$.upper)
  })
  expect_within(mean(inside), 0.8, 0.15)
})

test_that("reading effects changes nothing, and repeats itself", {
  kind <- example_kinds$table
  study <- gi_run(kind$make(seed = 1), kind$measure, max_trials = 6)
  twin <- gi_copy(study)
  withr::local_seed(1)
  before <- .Random.seed
  found <- gi_effects(study)
  expect_identical(.Random.seed, before)
  expect_identical(gi_effects(gi_copy(study)), found)
  expect_identical(gi_suggest(study), gi_suggest(twin))
  expect_identical(names(found[1:2]), c("input", "from"))
  expect_output(print(found[1:2]), "input +from")
})

test_that("what has no effects is refused in words", {
  study <- gi_study(unit_cube(1), "maximize", budget = 9)
  expect_error(gi_effects(study), "no model", class = "gittinsopt_error_state")
  expect_error(gi_effects(three_boxes()), class = "gittinsopt_error_input")
  skip_if_not_installed("RSQLite")
  store <- withr::local_tempfile(fileext = ".sqlite")
  space <- unit_cube(2, .constraint = function(p) p$a < p$b)
  told_study(space, even_points(5, 2), function(p) p$a, store = store)
  expect_error(gi_effects(gi_open(store)), "constraint")
})

test_that("the plot has each input's numbers under its own labels", {
  table <- expand.grid(`a <b>` = 1:3 * 10, salt = c("K", "Na"))
  fn <- function(p) p[[1]] + 4 * (p$salt == "K")
  study <- told_study(gi_candidates(table), table, fn)
  picture <- drawn(gi_effects(study))
  expect_equal(picture$layers$GeomPointrange$y, c(-10, 0, 10, 2, -2))
  expect_says(picture, "a <b>: 94%")
  expect_says(picture, "K | Na")
  expect_identical(drawn(study, "effects")$layers, picture$layers)
  expect_equal(drawn(gi_effects(study)[2, ])$layers$GeomPointrange$y, c(2, -2))
  expect_error(plot(gi_effects(study)[1:2]), class = "gittinsopt_error_input")
})

test_that("effects are on the total, or on one measure, and not a source's", {
  side <- gi_real(0, 1, step = 0.1)
  study <- gi_study(
    gi_space(a = side, b = side), "minimize",
    budget = 99, weights = c(m = 2), limits = list(l = c(-Inf, 1)), seed = 1
  )
  rows <- even_points(30, 2)
  gi_import(study, rows, 500 * rows$b, source = "other")
  rows$m <- replace(3 * rows$b - rows$a, 1, NA)
  rows$l <- 4 * rows$a
  quietly(gi_import(study, rows, 10 + 5 * rows$a))
  slopes <- list(c(3, 6), .value = c(5, 0), m = c(-1, 3), l = c(4, 0))
  for (k in seq_along(slopes)) {
    found <- gi_effects(study, measure = if (k > 1) names(slopes)[k])
    for (j in 1:2) {
      curve <- curve_of(found, letters[j])
      expect_within(curve$.effect, slopes[[k]][j] * (curve$number - 0.5), 0.25)
    }
  }
  expect_match(printed(gi_effects(study)), "2 \\* m.*mean is about 14.5")
  expect_says(drawn(found), "l, less its mean")
  expect_refused(gi_effects(study, measure = "a"), "`measure`")
})
