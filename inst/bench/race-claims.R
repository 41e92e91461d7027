# Are the default race's claims true, and what do they cost? See races.md.
# Its one argument is the number of seeds.
source(file.path("inst", "bench", "common.R"))
source(file.path("inst", "bench", "race-simulated.R"))

recorded <- c("helm_gsm8k", "helm_mmlu", "openllm_ifeval", "reasoning_gpqa")
seeds <- seq_len(as.integer(c(commandArgs(TRUE), 20)[1]))

# A simulated matrix is drawn anew for each seed.
scores_of <- function(setting) {
  if (!setting$matrix %in% recorded) {
    set.seed(1000 + setting$seed)
    return(simulated[[setting$matrix]]())
  }
  path <- data_file("llm", paste0(setting$matrix, "_scores.csv.gz"))
  unname(as.matrix(utils::read.csv(path, row.names = 1)))
}

# Runs `measure(race, truth)`, where race(...) runs one and adds its `regret`
# and its `share` of the full cost, and gives the means by matrix.
measure_races <- function(name, matrices, seeds, measure) {
  settings <- all_settings(matrix = matrices, seed = seeds)
  folder <- paste0("race-claims-", name)
  runs <- run_resumably(folder, settings, function(setting) {
    scores <- scores_of(setting)
    truth <- rowMeans(scores)
    measure(truth = truth, function(..., budget = NULL) {
      race <- gi_run(fn = scores, gi_race(
        nrow(scores), ncol(scores), ...,
        budget = if (!is.null(budget)) round(budget * length(scores)),
        seed = setting$seed
      ))
      list(
        race = race, regret = max(truth) - truth[gi_best(race)$arm],
        share = gi_status(race)$spent / length(scores)
      )
    })
  })
  means <- summarize_by(runs, "matrix", \(x) lapply(x[-(1:2)], mean))
  show_table(name, means[match(matrices, means$matrix), ])
  by_seed <- summarize_by(runs, "seed", \(x) lapply(x[-(1:2)], mean))[-1]
  show_table("Over the matrices", data.frame(
    measure = names(by_seed), mean = colMeans(by_seed),
    se = vapply(by_seed, standard_error, 0)
  ))
}

at_stop <- function(race, truth) {
  run <- race(lambda = 1e-5)
  board <- gi_leaderboard(run$race)
  truth <- truth[board$arm]
  covered <- board$.lower - 1e-9 <= truth & truth <= board$.upper + 1e-9
  list(
    loss = 100 * (run$regret + 1e-5 * gi_status(run$race)$spent),
    p_best = board$.p_best[1], is_best = run$regret == 0,
    coverage = mean(covered), too_high = 100 * (board$.value[1] - truth[1]),
    bounded = run$regret <= gi_shortfall(run$race)$.upper + 1e-9
  )
}

at_budget <- function(race, truth) {
  rules <- list(
    default = NULL, halving = acq_successive_halving(),
    rejects = acq_successive_rejects()
  )
  lapply(rules, \(rule) 100 * race(budget = 0.03, acquisition = rule)$regret)
}

at_confidence <- function(race, truth, acquisition = NULL) {
  run <- race(
    budget = 1, stopping = stop_confident(0.95, tolerance = 0.01),
    acquisition = acquisition
  )
  list(right = run$regret <= 0.01 + 1e-9, share = run$share)
}

half <- utils::head(seeds, ceiling(length(seeds) / 2))
few <- utils::head(seeds, 3)
measure_races("stop", recorded, seeds, at_stop)
measure_races("stop", names(simulated), seeds, at_stop)
measure_races("budget", recorded, seeds, at_budget)
measure_races("budget", names(simulated), half, at_budget)
measure_races("confident", recorded, seeds, at_confidence)
measure_races("confident", names(simulated), few, at_confidence)
measure_races("even", recorded, 1, \(...) at_confidence(..., acq_random()))
