# The default race against the published one, at the stop. The published race's
# figures come from race-real.R. See races.md.
source(file.path("inst", "bench", "common.R"))
source(file.path("inst", "bench", "race-methods.R"))
source(file.path("inst", "bench", "race-tasks.R"))

published <- c(gittins_g = 1e-4, `gittins_g_1e-5` = 1e-5)
settings <- all_settings(
  lambda = unname(published), costs = c("unit", "price"), matrix = matrices,
  seed = 1:10
)
runs <- run_resumably("race-default", settings, function(setting) {
  task <- task_of(setting)
  race <- run_race(task, new_race(
    task, setting$seed,
    lambda = setting$lambda, preset = "default"
  ))
  list(
    regret = regret_of(task, gi_best(race)$arm), spent = gi_status(race)$spent,
    full_cost = full_cost(task)
  )
})

by <- c("matrix", "costs", "lambda")
cells <- summarize_by(runs, by, function(x) {
  list(
    share = mean(x$spent / x$full_cost), regret = mean(x$regret),
    adjusted = mean(x$regret + x$lambda * x$spent)
  )
})
paper <- utils::read.csv("inst/bench/results/race-stops.csv")
paper <- paper[paper$at == "natural" & paper$method %in% names(published), ]
paper$lambda <- published[paper$method]
cells <- merge(cells, paper[names(cells)], by, suffixes = c("", "_paper"))
cells$ratio <- cells$adjusted / cells$adjusted_paper
show_table("At the stop", cells)

describe <- \(x) list(ratio = geometric_mean(x$ratio), worst = max(x$ratio))
show_table("Default over paper", summarize_by(cells, "matrix", describe))
show_table("All together", as.data.frame(describe(cells)))
