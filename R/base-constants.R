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
# With noise, two points of a table are a further 1 / this apart: at the median,
# a fraction of a percent of the variance is each point's own.
own_lengthscale_prior <- list(median = 13, log_sd = 1.5)
# A column that comes within this share of zero is an amount, of which a little
# often does much.
amount_floor <- 0.02
# An amount is modelled by its log, after this share of its range is added.
# Tuned.
amount_shift <- 0.1
# Logs are taken if they fit better, given these odds. With fewer `inputs`, the
# results show the shape themselves, and logs would hide peaks at the far end.
amount_prior <- list(log_odds = 1, inputs = 3)
# Compression starts so many units below the median. Under noise that is lower,
# or it would bias the mean of a top that has been read again and again.
knee_depth <- c(exact = 0, noisy = 1)
# The median is of one result for each cell, with so many steps to an input.
warp_grid <- 5
# On a plateau, the unit is the step below it over this power of the ties.
plateau_power <- 2
# So many sd from what the others predict, a poor and a good result start to be
# discounted. A good one is what the search is for, so it must be further out,
# and so must a noisy one, or means would be biased. Tuned.
stray_limits <- list(exact = c(1.8, 6), noisy = c(2.6, 6))
# Each round mends the worst result's variance, unless its log is near enough.
stray_search <- list(rounds = 60L, tolerance = 0.1)
# Users are told of a result that is off by so many `sds`, and by a `gap` that
# matters beside the spread of the results, once there are `least` of those.
stray_report <- list(sds = 5, gap = 1, least = 6)
# Until the cost of so many average `tries` is spent, the sd is widened by this
# `power` of the ratio. Tuned.
thin_evidence <- list(tries = 25, power = 1 / 3)
# Likewise where an average try's price is below this many sd. Tuned.
rare_gains <- list(price = 0.02, power = 0.1)
# Wider than this, a model is no guide to where to look; and by so many
# `results`, however cheap, it needs no widening.
most_caution <- list(ever = 3, results = 200)
# Fits are dear and soon settle: past `always` points, refit on this `growth`.
# Cold starts escape outgrown modes: at each fit to `cold`, then `every` so
# many points. Past `single` they seldom win: one start, `again` on this growth.
study_refits <- list(
  always = 60, growth = 1.04, cold = 40, every = 10, single = 100, again = 1.25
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

# The warm-up is tuned against stopping too soon. The design may take a share of
# the budget, and the steps (without and with one) end a runaway.
study_defaults <- list(
  warmup = 10, design_share = 0.5, max_steps = c(300, 1000)
)
# Points per input and one, as published. With fewer than `least` there is no
# model, and `slack` lets a share be reached in spite of rounding.
design_size <- list(per_input = 2, least = 3, slack = 1e-6)
# An input is taken for rounded within a `share` of its range. Six digits in a
# `file` move it by less than this share of itself, and `arithmetic` by far
# less.
input_rounding <- list(share = 1e-3, file = 1e-5, arithmetic = 1e-12)
# Amounts that were weighed, or written to two digits, miss a mixture's total by
# up to this share of it.
mixture_rounding <- 0.02
# Linear constraints are met to a `tolerance` just above rounding. A point on
# their steps gets so many `visits`, and a proof or a full list a `thorough`
# second's worth. Tilts are held finite where a bound must be met exactly, and a
# step of the climb need be no longer than crosses the cube.
polytope_search <- list(
  tolerance = 1e-12, visits = 1000, thorough = 1e6, most_tilt = 1e6,
  longest = 10
)
# A table's design is only a random sample, which the model soon does better
# than. So the default one stops at so many rows, or one per input and one.
table_design <- 6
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
# every scale, and the doubt peaks on the `edges`, which a sample never hits. So
# many `climbs` follow, which gain nearly all in their first few `evaluations`.
# A quick search finds as much with a third of the points, as most hills that
# matter lie among the good results. Tuned.
study_searches <- list(
  thorough = list(
    base = 400, per_input = 150, most = 2500, anchors = 5, near = 250,
    steps = c(1e-4, 0.3), edges = 150, climbs = 11L, evaluations = 60L
  ),
  quick = list(
    base = 80, per_input = 30, most = 500, anchors = 20, near = 250,
    steps = c(2e-3, 0.3), edges = 50, climbs = 11L, evaluations = 10L
  ),
  light = list(
    base = 100, per_input = 38, most = 625, anchors = 5, near = 63,
    steps = c(1e-4, 0.3), edges = 38, climbs = 3L, evaluations = 10L
  )
)
# Of the best `ranked`, starts so many lengthscales `apart` climb separate
# hills. The search keeps this `count` of points.
climb_starts <- list(count = 12, ranked = 500, apart = 0.25)
# With so many tries `in_hand`, no stop hangs on the next, and it need only be
# somewhere good. One search then serves so many `picks`, with its peaks and
# the best `points` of its pool.
crowded_batch <- list(in_hand = 4, picks = 4, points = 40)
# The stop compares indices, so they are found finely; other scores only rank.
climb_tolerance <- list(index = 1e-9, other = 1e-4)
# At most so many points of an untried level share the price of its first try.
# Tuned.
level_mates <- 4
# Visits are planned to so many `setups`, each on its best `points`, which in a
# space come from a `sample`. More `tries` than these add little.
visit_size <- list(setups = 8, points = 60, sample = 150, tries = 30)
# A point within `reach` of a tried one repeats it, unless it promises its price
# and this `gain` in sd. Reach falls so as to take at most twice `room` of each
# input.
near_repeat <- list(reach = 0.01, gain = 1e-6, room = 0.2)
# Rounding moves a point evenly, by up to half a step. After so many `moves`,
# these multiples of their `quantile`, and of a step, are between half a step
# and a whole one.
bench_rounding <- list(moves = 3, quantile = 0.75, of_move = 2.5, of_gap = 0.55)
# lambda = "auto" prices an average try at this share of the gap from the median
# result to the best, so a hundred tries must win as much as choosing well did.
auto_share <- 0.01
# Under noise, a point is recommended once it is this likely to be on the right
# side of every limit. The best lies against one, so at 0.5 half would miss.
limit_level <- 0.9
# Blocks are named because they matter: their shifts may be half the variance.
shift_prior <- list(median = 0.5, log_sd = 2)
# From rates that are near the shares, these steps find the mode well enough.
newton_steps <- 3
# A sheet may have rounded a share to three decimals.
share_rounding <- 5e-4
# A try adds at least this `share` to what is known at its point, so that tries
# are few. Larger plans are so many `doublings` of that, in up to 2^`halvings`
# stages; more stages add little.
size_plans <- list(share = 0.5, doublings = 8, halvings = 2)
# Keeps a plan finite at a point that is known exactly.
least_plan_variance <- 1e-12
# While all results are equal, a try is this many times the mean size so far.
blind_growth <- 3
# How many sd of a study's outcome go with one of a source's: related tasks
# mostly agree in part, and may not at all.
likeness_prior <- list(mean = 0.5, sd = 0.5)
# Discrete inputs move from the best few points, until no move gains. Inputs
# that share a constraint also move in pairs, by a sample of the `trades`.
discrete_search <- list(rounds = 8, from = 4, levels = 100, trades = 500)
# A batch that shares inputs is tried out at so many `values` of them, this far
# `apart` in unit terms. Its first few `picks` have nearly all of its gain.
shared_search <- list(values = 4, apart = 0.1, picks = 6)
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
  lengthscale = 0.4, own = -2, constant = 0, sd = c(1, 1.5, 1.5),
  lower = c(-4, -5, -3), upper = c(5, 4, 5)
)
# The same for final values, with a log variance for the constant. It is vague,
# since it sets how far early values count, which runs should decide. Tuned.
finals_prior <- list(
  lengthscale = 0.4, own = -3, variance = -1.4, sd = c(1, 1.5, 2),
  lower = c(-4, -7, -12), upper = c(5, 4, 6)
)
# One finished run cannot show whether early values rank runs rightly.
least_finished <- 2
# There are many more steps than in a study, so refits are rarer and smaller.
curve_refits <- list(growth = 1.3, runs = 120)
# Some curves are calm and some erratic. Older surprises count less, by knot and
# by run, beside so many of the usual size.
surprise_memory <- list(by_knot = 0.7, knots = 2, by_run = 0.9, runs = 1)
# A change so many sd below its knot's median is a plunge. Tuned.
plunge_limit <- 2.2
# A reading is reported if it stands out from its run by so many `steps`, of a
# size that is this `quantile` of all the changes from stage to stage.
spike_report <- list(steps = 10, quantile = 0.75)
# Half a run that never ends early keeps every stage's chance above zero.
endless_runs <- 0.5
# Late stages are learned from few runs, so forecasts are too sure. That matters
# to a stop, so with a lambda the steps after the first are widened: by 1 + this
# over the root of the finished runs, or in the paper preset by this. Tuned.
late_stage_caution <- 2
# Much doubt about late stages is shared, so a run further along goes first if
# its index has this share of the top one's margin. Tuned.
further_share <- 0.5
# Exact tables are dear, so this many runs of each kind get one.
shortlisted_runs <- 4
# Steps below this share of the largest are slow to tabulate, and do not count.
least_table_step <- 0.03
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
# The default's `per_try`. Final values differ by less than curves do. Tuned.
finals_per_try <- 0.002
# The scale's unit is this quantile of the distances from the best value. Most
# are of first stages, and a `fine` one keeps the leaders apart. Of few runs it
# is too rough to price a stop, so a lambda gets the `steady` one. Tuned.
curves_unit <- c(fine = 0.25, steady = 0.5)
# Successive halving spends as much on each rung as on the winner. So the first
# leader waits until all runs have log(stages), to this base, times its stages.
scouting_base <- 4

# Tuners -----------------------------------------------------------------------

# With fewer than `least` folds, little is saved by leaving some out. With more
# than `most`, a look takes several, so that deciding stays cheap.
fold_looks <- list(least = 4, most = 25)
# Until scores tell, their noise is this `share` of the variance between folds.
# The guess counts as so many `pooled` scores, and the pool as so many of a
# configuration's `own`. It takes the better half, or at `least` so many.
fold_prior <- list(share = 0.25, pooled = 3, own = 6, least = 3)
# With no lambda and nothing new to try, all of a configuration's folds are
# priced at so many sd, so that only a hopeless one is left unfinished.
spare_fold_price <- 1e-3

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
# Tuned.
look_parts <- list(first = 8, later = 2)
# With a lambda, a first look at every arm may be `worth` this share of the
# range, or cost a batch for so many `arms`; it is at `least` this share of one.
first_round <- list(worth = 0.002, arms = 32, least = 0.25)
# A few items may be odd ones, so many arms take their first looks on different
# items: in teams of so many `arms`, up to the `most` teams.
opening_teams <- list(arms = 20, most = 16)
# A score of the leader serves every contest, so its reach counts so many times
# in the choice between it and its rival. Tuned.
holder_weight <- 2
# A round of grouped items has about so many, so that it can follow the weights.
round_size <- list(least = 16, per_group = 2)
# Chances come from draws of the arms within so many `sds` of the lead: the
# `most`, or as few as the `least` where they would pass so many `cells`.
race_draws <- list(sds = 4, most = 4000, least = 100, cells = 2e6)
# summary() names the arms that are this like the leader, or more.
relative_likeness <- 0.5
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
# and `hope` sd are highest: no others are likely to be the best. Those with
# a `remote` chance of meeting the limits come last.
prb_draws <- list(
  looks = c(64, 128, 256, 512, 1000), risk = 0.05, points = 2000, hope = 5,
  remote = 0.01
)

# Forecasts --------------------------------------------------------------------

# gi_shortfall() draws so many futures, of the most hopeful points or runs.
shortfall_size <- list(draws = 400, points = 1000, runs = 300)
# Real outcomes have more in their upper tail than the default study's model, so
# its sd is multiplied by this. Tuned, for 90% bounds that hold on real tables.
shortfall_widening <- 1.35
# gi_effects() averages so many draws over so many points, which leaves an error
# of a few percent of the outcome's sd.
effect_size <- list(draws = 200, points = 10000)
# Enough `knots` for two waves, given so many points for each. The spline is
# fitted to `bins`, and read at so many `settings`.
effect_curve <- list(knots = 13, per_knot = 10, bins = 200, settings = 41)
# Undoing a logarithm gives a draw tails that would swamp any mean, so it stops
# this share of the results' range beyond them.
effect_reach <- 0.5
# The level of the bound that print() gives.
verdict_level <- 0.9
# gi_what_if() plays on the most promising options only, to answer in seconds.
# An arm's looks grow by a factor.
game_size <- list(
  points = 400, tries = 200, runs = 40, arms = 20000, growth = 1.4
)
