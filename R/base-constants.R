# The constants of the default methods. vignette("methods") prints this file as
# a table, so each entry is one assignment under its reason. "Tuned" means
# chosen on the benchmarks in inst/bench, and not derived.

# The Gaussian process ---------------------------------------------------------

# Times the root of the number of inputs, as distances in the unit cube grow.
lengthscale_prior <- list(median = 0.25, log_sd = 1)
# The results' own variance, give or take the error of a small sample.
variance_prior <- list(median = 1, log_sd = 2)
# The nugget of readings that the user calls noisy: surely there.
readings_prior <- list(median = 0.1, log_sd = 1.5)
# That of costs, failures and gi_gp(), which may or may not be there.
noise_prior <- list(median = 0.05, log_sd = 3)
# That of a noise-free outcome: usually next to nothing.
roughness_prior <- list(median = 1e-4, log_sd = 5)
# Below this share of the outcome's variance, a nugget is only numerical.
least_nugget <- 1e-10
# Beside known noise, it keeps exact repeats of a point solvable.
known_noise_nugget <- 1e-8
# Poor results are erratic and matter little, so they get more of the roughness.
# The rate is tuned; the limits guard against ties at the top and outliers.
roughness_growth <- list(rate = 30, least_span = 0.05, most = 1e4)
# Caution falls by `step` until the lack of a better result has this `chance`,
# the usual test level. A gain within `polish` sd does not count as better.
caution_test <- list(step = 0.1, chance = 0.05, polish = 0.02)
# Fits are dear and soon settle: past `always` points, refit on this `growth`.
# Cold starts escape outgrown modes: at each fit to `cold`, then `every` so
# many points, and from one start only past `single`.
study_refits <- list(
  always = 60, growth = 1.04, cold = 40, every = 10, single = 100
)
# Past this many points, more barely move the hyperparameters.
most_for_fitting <- 1000
# Up to `points`, the fit is in doubt, so a standard error averages over these
# shifts of its logs. Noise is underrated more often than overrated.
error_grid <- list(
  points = 100, lengthscale = -2:2 * 0.4, variance = -1:1, nugget = -3:8
)
# summary() warns if results pass their `level` bound too often for `chance`.
calibration_test <- list(level = 0.99, chance = 0.005)
# A timing of zero would be an outlier in logs, so costs are fitted as at least
# the least positive one, and the median, over these.
cost_floor <- list(least = 2, median = 1000)

# Studies ----------------------------------------------------------------------

# The warm-up and caution are tuned against stopping too soon. The design may
# take a share of the budget, and the steps (without and with one) end a
# runaway.
study_defaults <- list(
  warmup = 10, caution = 1.5, design_share = 0.5, max_steps = c(300, 1000)
)
# Points per input and one, as published. With fewer than `least` there is no
# model, and `slack` lets a share be reached in spite of rounding.
design_size <- list(per_input = 2, least = 3, slack = 1e-6)
# Enough random hypercubes for a well spread one, while that is quick.
design_cubes <- list(tries = 20, most_points = 200)
# A design blind to cost is most of the bill once costs differ by `ratio`
# between these `quantiles` of a `sample`. `offset` median costs are added, to
# keep nearly free points from taking every place.
thrift <- list(ratio = 4, quantiles = c(0.1, 0.9), sample = 2000, offset = 0.1)
# Equal outcomes say little about the variance, until there are this many.
flat_after <- list(base = 25, per_input = 5)
# Without a model, the farthest of so many points is far enough.
blind_sample <- 200
# With nothing to recommend, the value to beat is so many sd below every result,
# so that any result is a gain.
hopeless_sds <- 10
# Uniform points find the hills, points `near` the best `anchors` polish them at
# every scale, and the doubt peaks on the `edges`, which a sample never hits.
study_pool <- list(
  base = 400, per_input = 150, most = 2500, anchors = 5, near = 250,
  steps = c(1e-4, 0.3), edges = 150
)
# Of the best `ranked`, starts so many lengthscales `apart` climb separate
# hills.
climb_starts <- list(count = 12, ranked = 500, apart = 0.25)
# The stop compares indices, so they are found finely; other scores only rank.
climb_tolerance <- list(index = 1e-9, other = 1e-4)
# Discrete inputs move from the best few points, until no move gains.
discrete_search <- list(rounds = 8, from = 4, levels = 100)
# Where gradients cannot go, random steps that shrink with each round.
random_search <- list(rounds = 5, points = 100, shrink = 0.3)
# With only a budget, the top index should beat the best value by so many sd for
# each try left beyond a reserve: bold at first, polishing at the end. Tuned.
study_pace <- list(per_try = 1e-3, reserve = 5, least = 1e-8, most = 0.1)

# Curves -----------------------------------------------------------------------

# Curves change on the scale of log time, so little is lost between knots that
# grow by a factor. One just short of the end would add nothing.
knot_spacing <- list(all = 8, fourth = 5.2, growth = 1.5, end_gap = 1.15)
# A run seldom forgets its level or keeps its speed, and neighbouring knots
# behave alike, over this `range` of them. The limits keep forecasts stable.
dynamics_prior <- list(
  sd = c(level = 0.2, momentum = 0.3), range = 3,
  level = c(-1, 0.1), momentum = c(-0.9, 0.9)
)
# Late knots have few runs, so a variance leans on a `share` of the one before,
# as on so many runs. Shares are for the second knot, and for later ones.
knot_variance_prior <- list(
  first = 0.1, share = c(0.3, 0.8), early_runs = 1, later_runs = 3, least = 1e-6
)
# Curves are smoother in the inputs than final values, and mostly explained by
# them: the centres of the log lengthscale, own log odds and log constant.
run_kernel_prior <- list(
  lengthscale = 0.4, own = -2, constant = 0, sd = c(1, 1.5, 1.5)
)
# There are many more steps than in a study, so refits are rarer and smaller.
curve_refits <- list(growth = 1.3, runs = 120)
# Some curves are calm and some erratic. Older surprises count less, by knot and
# by run, beside so many of the usual size.
surprise_memory <- list(by_knot = 0.7, knots = 2, by_run = 0.9, runs = 1)
# Half a run that never ends early keeps every stage's chance above zero.
endless_runs <- 0.5
# Late stages are learned from few runs, so forecasts are too sure. That matters
# to a stop, so with a lambda the steps after the first are widened. Tuned.
late_stage_caution <- 2
# Much doubt about late stages is shared, so a run further along goes first if
# its index has this share of the top one's margin. Tuned.
further_share <- 0.5
# Exact tables are dear: so many of each kind get one. Steps below `least_step`
# of the largest are slow to tabulate, and do not count.
run_tables <- list(shortlist = 4, least_step = 0.03)
# New configurations weighed at a step, and before giving up.
curves_pool <- list(
  usual = 250, thorough = 5000, most = 2000, anchors = 5, near = 100,
  steps = c(0.02, 0.4), edges = 0
)
# A table's sample keeps the last step's best, so the search builds on itself.
most_favourites <- 15
# One leg among many moves the model little, so one decision covers a leg for
# so many `runs`, up to the spend over `parts`, and so many lengthscales
# `apart`.
agenda_size <- list(runs = 15, parts = 20, apart = 0.2)
# As for studies. First stages are cheap, so the design takes a smaller share.
curves_defaults <- list(warmup = 10, design_share = 0.25, max_runs = 300)
# Equal first values may yet part, so one run in so many goes to the end.
blind_runs_per_finish <- 4
# As for studies, by whole runs and on the curves' scale. Tuned.
curves_pace <- list(per_try = 0.01, reserve = 2, least = 1e-3, most = 0.2)

# Races ------------------------------------------------------------------------

# With only a budget, lambda starts where all of it is `worth` this share of the
# range, which is too high, and falls whenever nothing pays.
pooled_ladder <- list(worth = 0.05, divisor = 2, deepest = 40)
# The published index charges for finishing an arm. Were that large, a small
# budget would go on the cheapest, so it counts as at least so many whole
# `arms`.
independent_ladder <- list(arms = 20, divisor = 4, deepest = 12)
# A budget that is small for the arms goes further in short looks: the first is
# an arm's share over `first`, and later ones what it has had over `later`.
look_parts <- list(first = 3, later = 2)
# The guess at unknown prices is rounded to so many steps a doubling, so that it
# seldom moves every index.
price_guess_steps <- 8
# A number is cut into so many `bins` unless its values recur, and not at all
# among more than `most` numbers. Slopes are held within `reach` sd.
feature_bends <- list(bins = 8, values = 300, most = 10, reach = 3)

# The other rules --------------------------------------------------------------

# Srinivas et al. (2010) at a risk of 0.1, scaled by a fifth, as is usual.
confidence_width <- list(six_risks = 0.6, times = 0.4)
# stop_ucb_lcb() refits to at least so many results, as published.
least_refitted <- 20
# stop_prb() draws in `looks` that share a `risk`, on the `points` whose mean
# and `hope` sd are highest: no others are likely to be the best.
prb_draws <- list(
  looks = c(64, 128, 256, 512, 1000), risk = 0.05, points = 2000, hope = 5
)

# Forecasts of spend -----------------------------------------------------------

# gi_what_if() plays on the most promising options only, to answer in seconds.
# An arm's looks grow by a factor.
game_size <- list(
  points = 400, tries = 200, runs = 40, arms = 20000, growth = 1.4
)
