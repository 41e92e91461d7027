# A small call of each C entry point.
native_arguments <- function() {
  data <- gp_data(list(gi_real(0, 1)), cbind(c(0, 0.4, 1)), c(1, -1, 0.5))
  theta <- log(c(0.3, 1, 0.01))
  gp <- gp_solve(data, theta)
  runs <- run_kernel(theta, data$x, FALSE)
  new <- cbind(c(0.2, 0.7))
  bowl <- function(x) list(value = -x[, 1]^2, gradient = -2 * x)
  search <- list(first_step = 0.1, tolerance = 1e-9, evaluations = 2L)
  cells <- list(row = 1:2, column = 1:2, value = c(0.5, 1), columns = 2L)
  race <- race_belief(state_of(gi_race(2, 4, budget = 8, seed = 1)))$model$core
  offer <- list(pending = 0, left = 4, batch = 2, cost = 1e-3)
  holder <- list(
    arm = 1L, bar = 0.7, down = 0.1, fade = 0.1, anchor = 2L, anchor_reach = 0.1
  )
  draws <- list(
    finite = TRUE, weight = c(1, 1), stake = c(1, 1), ends_round = c(TRUE, TRUE)
  )
  list(
    ffi_apart = list(cbind(0, 0.1, 1), 0.5, 3L),
    ffi_bet_against = list(draws, list(c(0, 1)), 1, 0.1),
    ffi_beta_table = list(4L, 2L, 1, 1, 0.01),
    ffi_chain_index = list(c(0, 0, 1, 1), c(0.1, 0), c(NA, 1), 1L),
    ffi_discrete_index = list(c(2, 1), c(0.5, 0.5), 0.1),
    ffi_extremes = list(c(2, NA, -1)),
    ffi_gp_append = list(gp, 0.6, 0.01),
    ffi_gp_draw = list(gp, new, c(1, -1)),
    ffi_gp_fit = list(data, gp_prior(1, "noise"), theta, 1),
    ffi_gp_predict = list(gp, new, gp$weights, TRUE),
    ffi_gp_solve = list(data, theta, TRUE),
    ffi_host_describe = list(),
    ffi_index = list(c(0, 1), 1, 0.1, TRUE),
    ffi_log_ei = list(c(0, 1), 1, 0.1, TRUE),
    ffi_maximize = list(bowl, cbind(1), cbind(-2), cbind(2), search),
    ffi_nearest_rival = list(
      c(0.5, 0.6), c(0.2, 0), c(1, 0.5), c(TRUE, TRUE), c(2, 0), c(1, 1), 2:1,
      0.01, c(TRUE, TRUE), holder
    ),
    ffi_nested_factor = list(runs),
    ffi_nested_predict = list(runs, new, data$y, 3:2),
    ffi_polytope_points = list(
      new_polytope(cbind(1, 1), 1, 1, c(0.5, 0)), new, new,
      list(held = integer(2), points = 5L, visits = 20L)
    ),
    ffi_precisions = list(gp$factor),
    ffi_race_add = list(race, 2L, 1:2, 1:2, c(0, 1)),
    ffi_race_new = list(race[[1]]),
    ffi_race_reach = list(race, 1L, offer, 1L),
    ffi_race_targets = list(race, 1:2),
    ffi_race_variances = list(race),
    ffi_random_uniform = list(3L, c(1, 2)),
    ffi_rank_one = list(cells, c(1, 1), c(1, 1), 2L, 0.1),
    ffi_set_columns = list(new_env(a = "x"), 2:3, list(c("y", "z")), "a"),
    ffi_stage_table = list(c(1, 0.5), c(0.1, 0.1), c(-1, 1)),
    ffi_stray_doubt = list(
      gp, list(limits = c(0.1, 1), least = 1e-9, tolerance = 0.1, rounds = 3L)
    ),
    ffi_sum_in_order = list(1:2, c(0.5, 1), c(2, 1), 2:1),
    ffi_top_arm = list(c(1, 1, -Inf), 3:1, c(TRUE, FALSE, TRUE))
  )
}
