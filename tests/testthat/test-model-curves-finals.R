test_that("readings err by the innovations to come, and by a possible lag", {
  model <- with_finals()
  finals <- model$finals
  kernel <- plain_covariance(model$unit, some_theta)
  plain <- Reduce(`+`, lapply(1:5, function(j) {
    known <- model$known[, j]
    left <- kernel - kernel[, known] %*%
      solve(kernel[known, known], kernel[known, ])
    model$loading[j]^2 * model$dynamics$variance[j] * left
  }))
  gain <- mean(model$z[1:3, 5] - model$z[1:3, 1])
  lag <- gain * tanh(pmax(2 - run_walks(model)$mean, 0) / gain) *
    finals$ahead[rowSums(model$known)]
  plain <- plain + outer(lag, lag) * (kernel - exp(some_theta[4]))
  expect_gt(max(lag), 0.1)
  expect_within(finals$error, plain, 1e-9)
})

test_that("final values are those of the Gaussian given the readings", {
  model <- with_finals()
  finals <- model$finals
  new <- cbind(0.5, 2)
  taken <- cbind(0.55, 2)
  prior <- 0.4 *
    plain_covariance(rbind(model$unit, taken, new), c(log(0.6), 0, -2, 0))
  read <- prior
  read[1:8, 1:8] <- read[1:8, 1:8] + finals$error
  variance <- function(rows) {
    diag(prior - prior[, rows] %*% solve(read[rows, rows], prior[rows, ]))
  }
  mean <- 1.5 + drop(prior[, 1:8] %*% solve(read[1:8, 1:8], finals$reading))
  expect_within(finals$mean, mean[1:8], 1e-9)
  expect_within(finals$mean[1:3], c(1, 1.5, 2), 1e-9)
  expect_within(finals$variance, variance(1:8)[1:8], 1e-9)
  crowded <- predict_finals(finals, new, taken)
  expect_within(crowded$mean, mean[10], 1e-9)
  expect_within(crowded$variance, variance(1:9)[10], 1e-9)

  gaps <- all_gaps(model$unit, model$categorical)
  deviance <- function(theta) {
    all <- finals$error +
      exp(theta[4]) * plain_covariance(model$unit, c(theta[1:3], 0))
    (log(det(all)) + sum(finals$reading * solve(all, finals$reading))) / 2
  }
  found <- finals_deviance(some_theta, finals, gaps)
  expect_within(found$value, deviance(some_theta), 1e-9)
  expect_within(found$gradient, differences(deviance, some_theta), 1e-6)
})

test_that("a walk resolves its variance ahead, and late if readings are poor", {
  for (size in c(1e-7, 0.4, 100)) {
    model <- with_finals(size)
    walks <- weighed_walks(model, run_walks(model), NULL, 1:8)
    expect_within(rowSums(walks$sd^2), model$finals$variance, 1e-9)
    expect_within(walks$sd[model$known], double(sum(model$known)), 1e-7)
  }
  model <- with_finals(1e-7)
  sd <- weighed_walks(model, run_walks(model), NULL, 1:8)$sd[4:8, ]
  expect_gt(min(sd[, 5]^2 / rowSums(sd^2)), 0.99)
})

test_that("the search turns to whole runs when early values mislead", {
  table <- gi_candidates(data.frame(x = seq(0, 1, length.out = 60)))
  searched <- function(early) {
    fn <- function(p) {
      final <- (p$x - 0.8)^2
      2 / p$.stage + if (p$.stage < 12) early(final) else final
    }
    runs <- lapply(1:2, function(seed) {
      gi_runs(some_curves(
        Inf, table, fn,
        lambda = NULL, budget = 120, seed = seed
      ))
    })
    done <- lapply(runs, function(x) x$x[x$.state == "finished"])
    list(
      finished = length(unlist(done)),
      miss = max(vapply(done, function(x) min(abs(x - 0.8)), 0))
    )
  }
  honest <- searched(identity)
  reversed <- searched(function(final) -final)
  expect_lt(honest$miss, 0.05)
  expect_lt(reversed$miss, 0.05)
  expect_gt(reversed$finished, honest$finished)
})

test_that("runs beyond those that the final values hold keep their order", {
  curves <- gi_curves(rate_table(200), 4, "minimize", budget = 100, seed = 1)
  rate <- rate_table(200)$table$rate
  earlier <- data.frame(
    rate = c(rep(rate[1:3], each = 4), rate[4:200]),
    .stage = c(rep(1:4, 3), rep(1, 197))
  )
  own <- random_normal(200, 1)[match(earlier$rate, rate)]
  gi_import(curves, earlier, value = own + 0.1 / earlier$.stage)
  runs <- gi_runs(curves)
  expect_gt(cor(runs$.value[150:200], random_normal(200, 1)[150:200]), 0.9)
})

test_that("a stop is not taken on the word of the fast learners", {
  table <- rate_table(40)
  finals <- decaying_loss(list(rate = table$table$rate, .stage = 12))
  gaps <- vapply(1:6, function(seed) {
    curves <- some_curves(Inf, table, lambda = 1e-3, seed = seed)
    gi_best(curves)$.value - min(finals)
  }, 0)
  # The fastest learner ends 0.18 behind, and a whole run costs 0.012.
  expect_lt(max(gaps), 0.06)
})
