mixed_boxes <- function() {
  list(
    normal = box_normal(1, 2, 0.3),
    discrete = box_discrete(c(-1, 2, 6), c(0.5, 0.3, 0.2), 0.4),
    stages = box_stages(0.5, c(2, 0, 1), c(0.1, 0.2, 0.3)),
    chain = box_chain(
      rbind(c(0.2, 0.5, 0, 0.3), c(0.4, 0, 0.4, 0.2), 0, 0),
      c(0.2, 0.3, 0, 0), c(NA, NA, 5, -1)
    )
  )
}

# Value iteration on the joint state of the chains: of the best policy, or of
# the one that `choose` gives.
joint_value <- function(chains, fallback, choose = NULL) {
  sizes <- vapply(chains, function(chain) length(chain$reward), 0)
  states <- as.matrix(expand.grid(lapply(sizes, seq_len)))
  stride <- cumprod(c(1, sizes))
  held <- fallback
  for (k in seq_along(chains)) {
    held <- pmax(chains[[k]]$reward[states[, k]], held, na.rm = TRUE)
  }
  action <- if (!is.null(choose)) apply(states, 1, choose)
  value <- held
  for (sweep in 1:300) {
    options <- vapply(seq_along(chains), function(k) {
      at <- states[, k]
      to <- outer(seq_along(at) - at * stride[k], 1:sizes[k] * stride[k], "+")
      go <- rowSums(chains[[k]]$transition[at, ] * value[as.vector(to)])
      ifelse(is.na(chains[[k]]$reward[at]), go - chains[[k]]$cost[at], -Inf)
    }, held)
    options <- cbind(held, options)
    best <- if (is.null(choose)) max.col(options, "first") else action + 1
    value <- options[cbind(seq_along(held), best)]
  }
  unname(value[1])
}

as_boxes <- function(chains, start = rep(1, length(chains))) {
  boxes <- Map(function(chain, at) {
    box_chain(chain$transition, chain$cost, chain$reward, at)
  }, chains, start)
  stats::setNames(boxes, seq_along(boxes))
}

test_that("the index policy earns what dynamic programming does", {
  withr::local_seed(3)
  for (case in 1:4) {
    chains <- replicate(3, simplify = FALSE, {
      moves <- matrix(rexp(16), 4)
      list(
        transition = moves / rowSums(moves), cost = runif(4, 0, 0.6),
        reward = c(NA, NA, runif(1, 0, 2), runif(1, 2, 6))
      )
    })
    next_box <- function(at) {
      boxes <- gi_boxes(as_boxes(chains, at), fallback = 1, seed = 1)
      if (gi_should_stop(boxes)) 0 else as.integer(gi_suggest(boxes)$box)
    }
    optimum <- joint_value(chains, 1)
    expect_within(joint_value(chains, 1, next_box), optimum, 1e-10)
    boxes <- gi_boxes(as_boxes(chains), fallback = 1)
    expect_within(gi_expected_value(boxes), optimum, 1e-10)
  }
})

test_that("selection values meet the oracle", {
  chains <- oracle_chains()
  oracle <- read_oracle("chain_selection.csv")
  values <- vapply(strsplit(oracle$chains, " "), function(names) {
    gi_expected_value(gi_boxes(as_boxes(chains[names])))
  }, 0)
  expect_within(values, oracle$value, 1e-10)
})

test_that("one box is worth its mean less its costs, or its option value", {
  for (box in mixed_boxes()[1:3]) {
    mean <- box$mean %||% sum(box$values * box$probs)
    value <- gi_expected_value(gi_boxes(list(a = box), lambda = 2))
    expect_within(value, mean - 2 * sum(box$cost), 1e-9)
  }
  one <- gi_boxes(mixed_boxes()[1], fallback = 1.5)
  option <- exp(gi_log_ei(1, 2, 1.5)) - 0.3
  expect_within(gi_expected_value(one), 1.5 + option, 1e-9)
})

test_that("the index earns 11.4 and EIPC 11.3 on the two boxes", {
  expect_equal(gi_expected_value(two_boxes()), 11.4)
  earned <- function(rule) {
    prizes <- expand.grid(a = c(14, 0), b = c(18, 0, 0, 0, 0))
    mean(apply(prizes, 1, function(prize) {
      boxes <- gi_run(two_boxes(acquisition = rule), function(x) prize[[x$box]])
      gi_status(boxes)$best - gi_status(boxes)$spent
    }))
  }
  expect_equal(earned(acq_pbgi()), 11.4)
  expect_equal(earned(acq_eipc()), 11.3)
  games <- simulate(two_boxes(), 1e5, seed = 1, acquisition = acq_eipc())
  expect_within(mean(games$net), 11.3, 0.03)
})

test_that("simulated games of mixed boxes average to the expected value", {
  for (direction in c("maximize", "minimize")) {
    boxes <- gi_boxes(mixed_boxes(), direction, lambda = 0.7, seed = 1)
    net <- simulate(boxes, 1e5, seed = 2)$net
    expect_within(mean(net), gi_expected_value(boxes), 4 * sd(net) / sqrt(1e5))
    rival <- simulate(boxes, 1e5, seed = 2, acquisition = acq_ei())$net
    expect_gt(mean(net - rival) * direction_sign(direction), 0)
  }
})

test_that("EIPC wastes a budget on cheap boxes", {
  cheap <- stats::setNames(rep(list(box_normal(0, 0.05, 0.05)), 22), 1:22)
  boxes <- gi_boxes(
    c(cheap, list(dear = box_normal(0, 1, 1.1))),
    fallback = 0, lambda = 1e-4, budget = 1.1
  )
  games <- simulate(boxes, 4000, seed = 1)
  expect_within(mean(games$prize), dnorm(0), 0.03)
  rival <- simulate(boxes, 500, seed = 1, acquisition = acq_eipc())
  expect_lt(mean(rival$prize), 0.05 * sqrt(2 * log(22)))
  expect_lte(max(rival$spent), 1.1 + 1e-8)
})

test_that("boxes advance by their results, imported and corrected too", {
  boxes <- gi_boxes(mixed_boxes(), seed = 1)
  gi_import(boxes, data.frame(box = c("stages", "chain")), c(9, 2))
  trial <- gi_suggest(boxes)
  expect_identical(trial$box, "stages")
  expect_equal(trial$.index, 9 + gi_stage_table(c(0, 1), c(0.2, 0.3))[1])
  expect_setequal(gi_suggest(gi_copy(boxes), 9)$box, names(mixed_boxes())[-3])
  gi_observe(boxes, trial, 9)
  gi_observe(boxes, gi_suggest(boxes), 8)
  expect_identical(gi_status(boxes)$reason, "converged")
  expect_equal(gi_status(boxes)$spent, 0.5)
  expect_equal(gi_expected_value(boxes), 8)
  gi_correct(boxes, 4, -8)
  expect_false(gi_should_stop(boxes))
  expect_identical(gi_best(boxes)$.value, -8)
  expect_refused(gi_correct(boxes, 2, 3), "from state 1 to 3")
  expect_refused(
    gi_import(boxes, data.frame(box = "stages"), 1), "after its last", "state"
  )
})

test_that("boxes can be added, excluded and repriced", {
  boxes <- two_boxes(budget = 2)
  expect_identical(gi_best(boxes)$box, NA_character_)
  gi_update(boxes, lambda = 5)
  expect_identical(gi_status(boxes)$reason, "converged")
  gi_update(boxes, add = list(`{c}` = box_normal(50, 1, 3)))
  expect_identical(gi_status(boxes)$reason, "budget")
  gi_update(boxes, budget = 3)
  gi_observe(boxes, gi_suggest(boxes), 51)
  expect_output(print(boxes), "Best: 51, at box = \"{c}\"", fixed = TRUE)
  gi_update(boxes, exclude = "{c}")
  expect_identical(gi_best(boxes, Inf)$.value, 10)
})

test_that("a failure is charged and leaves the box closed", {
  boxes <- two_boxes(max_failures = 2)
  expect_warning(gi_run(boxes, function(x) stop("jammed")), "jammed")
  expect_identical(gi_status(boxes)$reason, "failing")
  expect_identical(gi_trials(boxes)$box, c("b", "b"))
  expect_equal(gi_expected_value(boxes), 11.4)
})

test_that("a custom rule sees the boxes in the user's terms", {
  lowest_mean <- acq_custom(function(points, status) -points$.mean)
  # The chain's mean is 1 and the discrete box's is 1.3.
  shelf <- replace(mixed_boxes(), "normal", list(box_normal(1.2, 2, 0.3)))
  boxes <- gi_boxes(shelf, "minimize", acquisition = lowest_mean)
  expect_identical(gi_suggest(boxes, 3)$box, c("stages", "chain", "normal"))
})

test_that("bad boxes are refused", {
  box <- box_normal(0, 1, 1)
  expect_refused(gi_boxes(box), "named list")
  expect_refused(gi_boxes(list(box)), "no name")
  expect_refused(gi_boxes(list(a = box, a = box)), "more than once")
  expect_refused(gi_boxes(list(a = 1)), "must be a box")
  expect_refused(gi_boxes(list(a = box), lambda = NULL), "lambda")
  expect_refused(gi_boxes(list(a = box), acquisition = acq_ucb_e()), "arms")
  expect_refused(box_normal(0, -1, 1), "sd")
  expect_refused(box_chain(diag(2), 1, c(NA, 1), start = 3), "start")
  expect_refused(gi_update(two_boxes(), cost = 2), "carry their own")
  expect_refused(gi_update(two_boxes(), exclude = "z"), "unknown box")
})
