# Standard test functions. Each is evaluated `at` the rows of a matrix in the
# unit cube, and is least at `solution`.

ackley <- function(unit) {
  x <- 2 * unit - 1
  20 - 20 * exp(-0.2 * sqrt(rowMeans(x^2))) +
    exp(1) - exp(rowMeans(cos(2 * pi * x)))
}

levy <- function(unit) {
  w <- 1 + (20 * unit - 11) / 4
  last <- w[, ncol(w)]
  rest <- w[, -ncol(w), drop = FALSE]
  middle <- rowSums((rest - 1)^2 * (1 + 10 * sin(pi * rest + 1)^2))
  ends <- sin(pi * w[, 1])^2 + (last - 1)^2 * (1 + sin(2 * pi * last)^2)
  (middle + ends) / 100
}

rosenbrock <- function(unit) {
  x <- 15 * unit - 5
  before <- x[, -ncol(x), drop = FALSE]
  rowSums(100 * (x[, -1, drop = FALSE] - before^2)^2 + (before - 1)^2) / 1e5
}

branin <- function(unit) {
  a <- 15 * unit[, 1] - 5
  b <- 15 * unit[, 2]
  (b - 5.1 * a^2 / (4 * pi^2) + 5 * a / pi - 6)^2 +
    10 * (1 - 1 / (8 * pi)) * cos(a) + 10
}

hartmann6 <- function(unit) {
  depth <- c(1, 1.2, 3, 3.2)
  steepness <- rbind(
    c(10, 3, 17, 3.5, 1.7, 8), c(0.05, 10, 17, 0.1, 8, 14),
    c(3, 3.5, 1.7, 10, 17, 8), c(17, 8, 0.05, 10, 0.1, 14)
  )
  centre <- 1e-4 * rbind(
    c(1312, 1696, 5569, 124, 8283, 5886), c(2329, 4135, 8307, 3736, 1004, 9991),
    c(2348, 1451, 3522, 2883, 3047, 6650), c(4047, 8828, 8732, 5743, 1091, 381)
  )
  value <- 0
  for (well in 1:4) {
    distance <- colSums(steepness[well, ] * (t(unit) - centre[well, ])^2)
    value <- value - depth[well] * exp(-distance)
  }
  value
}

test_functions <- list(
  ackley = list(at = ackley, solution = 0.5),
  levy = list(at = levy, solution = 0.55),
  rosenbrock = list(at = rosenbrock, solution = 0.4),
  branin = list(at = branin, solution = c(pi + 5, 2.275) / 15),
  hartmann6 = list(at = hartmann6, solution = c(
    0.20168951, 0.15001069, 0.47687397, 0.27533243, 0.31165162, 0.65730053
  ))
)
