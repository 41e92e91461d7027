# The shape of the code that CONTRIBUTING.md describes. It reads the sources, so
# it runs in a checkout only.
sources <- list.files(test_path("..", "..", "R"), "[.]R$", full.names = TRUE)
skip_if(length(sources) == 0, "the sources are not at hand")
skip_if_not_installed("codetools")

# From the bottom up, by the first word of a file's name.
layers <- list(
  c("base", "gittinsopt"), c("ledger", "math", "rule", "space"), "model",
  "problem", "decide", c("log", "run", "store", "verb"),
  c("bench", "dashboard", "plot", "plug", "read", "tidy", "write")
)

layer_of <- function(file) {
  rank <- rep(seq_along(layers), lengths(layers))
  rank[match(sub("[-.].*", "", file), unlist(layers))]
}

# A row for each top-level assignment: its `file`, `name`, and what it `uses`.
definitions <- function(code) {
  assigned <- lapply(code, Filter, f = function(x) rlang::is_call(x, "<-"))
  calls <- unlist(assigned, use.names = FALSE)
  found <- data.frame(
    file = rep(names(code), lengths(assigned)),
    name = vapply(calls, function(x) as.character(x[[2]]), "")
  )
  found$uses <- lapply(calls, function(x) {
    codetools::findGlobals(rlang::new_function(NULL, x[[3]]))
  })
  found
}

# A row for each use of a name `from` one file, with the file that it leads
# `to`. With `methods`, a generic leads to its methods too.
uses_between <- function(found, methods = FALSE) {
  uses <- data.frame(
    from = rep(found$file, lengths(found$uses)), name = unlist(found$uses)
  )
  targets <- data.frame(name = found$name, to = found$file)
  if (methods) {
    generic <- sub("[.].*", "", found$name)
    targets <- rbind(targets, data.frame(name = generic, to = found$file))
  }
  unique(merge(uses, targets[targets$name %in% found$name, ]))
}

upward_calls <- function(found) {
  uses <- uses_between(found, methods = TRUE)
  uses <- uses[layer_of(uses$from) < layer_of(uses$to), ]
  sprintf("%s uses %s() of %s", uses$from, uses$name, uses$to)
}

# The most files that all lead to each other.
largest_cycle <- function(found) {
  files <- unique(found$file)
  uses <- uses_between(found)
  leads <- diag(length(files))
  leads[cbind(match(uses$from, files), match(uses$to, files))] <- 1
  for (doubling in seq_len(log2(length(files)) + 1)) {
    leads <- sign(leads %*% leads)
  }
  files[(leads * t(leads))[which.max(rowSums(leads * t(leads))), ] > 0]
}

ours <- definitions(lapply(
  stats::setNames(sources, basename(sources)), function(file) {
    as.list(parse(file, keep.source = FALSE))
  }
))

test_that("every file's name gives its layer", {
  files <- basename(sources)
  expect_identical(files[is.na(layer_of(files))], character())
})

test_that("no name is defined twice", {
  expect_identical(ours$name[duplicated(ours$name)], character())
})

test_that("nothing calls a layer above its own", {
  expect_identical(upward_calls(ours), character())
})

test_that("no more than five files form a cycle", {
  cycle <- largest_cycle(ours)
  expect(length(cycle) <= 5, paste("A cycle:", toString(cycle)))
})

test_that("only models know of Gaussian processes and standardized units", {
  uses <- uses_between(ours)
  inner <- grepl("^(gp_|standardizer$|fit_gp_)", uses$name)
  above <- grepl("^(problem|decide|verb|run|store|log)", uses$from)
  expect_identical(uses$name[inner & above], character())
})

test_that("these checks see an upward call, a method's too, and a cycle", {
  found <- definitions(list(
    `base-a.R` = alist(low <- function() high(), act <- function(x) 1),
    `model.R` = alist(middle <- function(x) c(low(), act(x))),
    `verb-b.R` = alist(high <- function() middle(), act.thing <- function(x) 1),
    `plot-c.R` = alist(apart <- function() high())
  ))
  expect_setequal(upward_calls(found), c(
    "base-a.R uses high() of verb-b.R", "model.R uses act() of verb-b.R"
  ))
  expect_identical(largest_cycle(found), c("base-a.R", "model.R", "verb-b.R"))
})
