# Models of a race's arms. They are fed score by score, on the maximizing scale,
# and `total` and `count` sum up each arm's scores.

# The `lower` and `upper` ends of every arm's central interval, and the `laws`
# for chance_of_best().
arm_intervals <- function(model, mean, sd, level) UseMethod("arm_intervals")

# The published model: arms are independent, and an arm's prior counts as
# `weight` scores at its `mean`.
new_independent_model <- function(mean, weight, noise, items, finite) {
  structure(class = "independent_model", list(
    mean = mean, weight = weight, noise = noise, items = items, finite = finite
  ))
}

# The `mean` and `sd` of the targets of `arms`.
independent_law <- function(model, arms, total, count) {
  model <- unclass(model)
  weight <- model$weight[arms]
  variance <- 1 / (weight + count)
  mean <- (weight * model$mean[arms] + total) * variance
  if (model$finite) {
    unseen <- model$items - count
    mean <- (total + unseen * mean) / model$items
    variance <- unseen * (unseen * variance + 1) / model$items^2
  }
  list(mean = mean, sd = model$noise * sqrt(variance))
}

#' @export
arm_intervals.independent_model <- function(model, mean, sd, level) {
  reach <- stats::qnorm((1 - level) / 2, lower.tail = FALSE) * sd
  list(lower = mean - reach, upper = mean + reach, laws = normal_laws(mean, sd))
}

# The laws of the arms' means, on the maximizing scale, as `quantile(z, arms)`
# at a normal score and its inverse `normal_score(x, arms)`.
normal_laws <- function(mean, sd) {
  list(
    quantile = function(z, arms) mean[arms] + z * sd[arms],
    normal_score = function(x, arms) (x - mean[arms]) / sd[arms]
  )
}

# For independent `laws`, some perhaps certain. Across each cell of a grid, the
# rise in the maximum's distribution function is shared out by the rise in each
# one's logarithm. A narrow contender lies close to `lowest`, so a geometric
# grid from there resolves them all. Good to about 1e-4.
chance_of_best <- function(laws, arms) {
  chance <- double(length(arms))
  low <- laws$quantile(-6, arms)
  high <- laws$quantile(6, arms)
  lowest <- max(low, -Inf)
  unsure <- which(high > lowest)
  log_cdf <- function(x) {
    z <- laws$normal_score(x, arms[unsure])
    stats::pnorm(pmax.int(z, -30), log.p = TRUE)
  }
  before <- log_cdf(lowest)
  sure <- high == low & high >= lowest - 1e-12 * abs(lowest)
  chance[sure] <- exp(sum(before)) / sum(sure)
  if (length(unsure) == 0) {
    return(chance)
  }
  ends <- c(min((high - low)[unsure]) / 600, max(high) - lowest)
  for (step in exp(seq(log(ends[1]), log(ends[2]), length.out = 1000))) {
    after <- log_cdf(lowest + step)
    rise <- after - before
    chance[unsure] <- chance[unsure] +
      rise / max(sum(rise), 1e-300) * (exp(sum(after)) - exp(sum(before)))
    before <- after
  }
  chance / sum(chance)
}
