# The speed of stage tables and of races. See races.md. Arguments name the parts
# to run, from "tables", "paper" and "default".
source(file.path("inst", "bench", "common.R"))

gain <- function(z) z * stats::pnorm(z) + stats::dnorm(z)

# The published scheme: the value is piecewise linear on one grid, each stage is
# one FFT convolution, and a root is the first node at or above zero.
grid_table <- function(sd, cost, points = 1025) {
  reach <- 5 * sqrt(sum(sd^2))
  grid <- seq(-reach, 1.01 * sum(cost) + reach, length.out = points)
  step <- grid[2] - grid[1]
  lags <- step * seq(1 - points, points - 1)
  size <- stats::nextn(length(lags))
  padded_fft <- function(x) stats::fft(c(x, double(size - length(x))))
  value <- grid
  root <- double(length(sd))
  for (t in rev(seq_along(sd))) {
    value <- pmax(value, 0)
    bends <- diff(c(0, diff(value) / step, 1))
    product <- padded_fft(bends) * padded_fft(sd[t] * gain(lags / sd[t]))
    smooth <- Re(stats::fft(product, inverse = TRUE)) / size
    value <- value[1] + smooth[points - 1 + seq_len(points)] - cost[t]
    root[t] <- grid[match(TRUE, value >= 0)]
  }
  -root
}

# The median of nine timings.
milliseconds <- function(fn, repeats) {
  stats::median(replicate(9, {
    system.time(for (i in seq_len(repeats)) fn())[["elapsed"]]
  })) * 1000 / repeats
}

compare_tables <- function() {
  oracle <- utils::read.csv("tests/testthat/oracles/stage_table.csv")
  oracle <- oracle[oracle$case == "p_T125_posterior_G", ]
  # 1,000 items in batches of 8, under the general prior.
  variance <- 1 / (25 + 32 * (0:124))
  sd <- (1 + 0.25 / 40) * variance / sqrt(variance + 0.25 / 8)
  cost <- rep(8e-4, 125)
  price <- exp(seq(0, log(200), length.out = 1500))
  measure <- function(table, repeats) {
    error <- table(oracle$sd, oracle$cost) - oracle$index_minus_mean
    data.frame(
      ms = milliseconds(function() table(sd, cost), repeats),
      oracle_error = max(abs(error))
    )
  }
  show_table("One table of 125 stages", cbind(
    method = c("gi_stage_table", "FFT grid"),
    rbind(measure(gi_stage_table, 100), measure(grid_table, 5))
  ))
  shared <- function() gi_stage_table(sd, cost, price = price)
  direct <- vapply(price, function(p) gi_stage_table(sd, p * cost), sd)
  show_table("1,500 prices over a 200-fold range", data.frame(
    ms = milliseconds(shared, 1), error = max(abs(shared() - direct))
  ))
}

# A study's state hangs on a weak reference, so two collections free it.
megabytes <- function() {
  gc()
  sum(gc()[, 2])
}

# Spends 10% of the cost of everything.
time_race <- function(arms, preset) {
  scores <- gi_simulate_scores(arms, 1000, seed = 1)
  price <- unname(attr(scores, "cost"))
  before <- megabytes()
  steps <- 0
  seconds <- system.time({
    race <- gi_race(
      arms, 1000,
      cost = price, lambda = 1e-4, budget = 0.1 * 1000 * sum(price),
      stopping = stop_never(), preset = preset, seed = 1
    )
    while (!gi_should_stop(race)) {
      rows <- gi_suggest(race)
      gi_observe(race, rows, scores[rows$arm[1], rows$item])
      steps <- steps + 1
    }
  })[["user.self"]]
  data.frame(
    arms = arms, steps = steps, cpu_seconds = seconds,
    step_ms = 1000 * seconds / steps, megabytes = megabytes() - before
  )
}

parts <- commandArgs(trailingOnly = TRUE)
if (length(parts) == 0) {
  parts <- c("tables", "paper", "default")
}
if ("tables" %in% parts) {
  compare_tables()
}
if ("paper" %in% parts) {
  title <- paste("The published race, in", utils::packageVersion("gittinsopt"))
  show_table(title, time_race(1500, "paper"))
}
if ("default" %in% parts) {
  both <- rbind(time_race(1500, "default"), time_race(15000, "default"))
  both$times <- both$cpu_seconds / both$cpu_seconds[1]
  show_table("The default race", both)
}
