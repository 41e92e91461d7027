#' Simulate a matrix of benchmark scores
#'
#' Simulated scores, for trying out [gi_race()]: they describe no real model.
#' Each arm has an ability and each item a difficulty, both normal, and a cell's
#' expected score is `pnorm(ability - difficulty)`.
#'
#' @param arms,items Whole numbers, for up to 100 million cells.
#' @param ... Must be empty.
#' @param mean A number between 0 and 1: the median arm's expected score.
#' @param spread A number: the standard deviation of the arms' expected scores,
#'   on the probit scale. The default gives about 0.15 on their own.
#' @param difficulty A number: the standard deviation of the difficulties.
#' @param binary Logical: scores of 0 or 1, or else Beta draws between them?
#' @param seed A whole number, or `NULL` to draw one.
#' @return A numeric matrix of arms by items, with row names. Its attribute
#'   `"cost"` is a named vector of simulated prices, with a mean of 1: they are
#'   log-normal, and their logarithm has a correlation of 0.6 with ability.
#' @examples
#' scores <- gi_simulate_scores(arms = 6, items = 200, seed = 1)
#' cbind(score = rowMeans(scores), price = attr(scores, "cost"))
#' @export
gi_simulate_scores <- function(arms, items, ..., mean = 0.55, spread = 0.4,
                               difficulty = 1, binary = TRUE, seed = NULL) {
  check_no_dots(...)
  arms <- check_count(arms, "arms")
  items <- check_count(items, "items")
  check_limit(arms * items, 1e8, "simulated cells")
  centre <- stats::qnorm(check_number(mean, "mean", 0, 1))
  spread <- check_number(spread, "spread", 0, 100)
  difficulty <- check_number(difficulty, "difficulty", 0, 100)
  binary <- check_flag(binary, "binary")
  # Keys that no problem uses, so that one seed can serve a race as well.
  key <- c(check_seed(seed), -1)
  talent <- random_normal(arms, c(key, 1))
  ability <- (centre + spread * talent) * sqrt(1 + difficulty^2)
  expected <- stats::pnorm(
    outer(ability, difficulty * random_normal(items, c(key, 2)), "-")
  )
  draw <- random_uniform(arms * items, c(key, 3))
  scores <- if (binary) {
    as.double(draw < expected)
  } else {
    with_random_key(
      c(key, 3), stats::rbeta(length(draw), 4 * expected, 4 * (1 - expected))
    )
  }
  labels <- sprintf("sim_%0*d", nchar(as.integer(arms)), seq_len(arms))
  price <- exp(0.6 * talent + 0.8 * random_normal(arms, c(key, 4)))
  structure(
    matrix(scores, arms, items, dimnames = list(labels, NULL)),
    cost = stats::setNames(price * arms / sum(price), labels)
  )
}
