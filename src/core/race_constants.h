#ifndef GI_RACE_CONSTANTS_H
#define GI_RACE_CONSTANTS_H

/* The constants of the default race. vignette("methods") prints them as a
 * table, so each entry stands under its reason. */

/* Items of a benchmark differ about this much in probit. Few arms see each, so
 * the guess counts as many items. */
#define ITEM_VARIANCE 0.7
#define ITEM_WEIGHT 60.0
/* Before any score, the arms' common level may lie over most of the range. */
#define LEVEL_VARIANCE 0.3
/* So may one arm about that level, and a few arms are enough to correct it. */
#define ARM_VARIANCE 0.4
#define ARM_WEIGHT 6.0
/* A feature may explain some of that, or nothing, so its prior is weak. */
#define TERM_VARIANCE 0.1
#define TERM_WEIGHT 0.5
/* An arm's noise leans on the usual arm's, as on so many scores, so that a few
 * equal ones do not make it look certain. */
#define DISPERSION_WEIGHT 4.0
/* Difficulties are estimated, so this share of their variance is taken to stay
 * in a score. */
#define UNEXPLAINED 0.2
/* An index changes slowly with the length of a look, so a few lengths do. */
#define LOOK_GROWTH 4.0
/* The gains that set an index lie about this many sd past it. */
#define PAST_INDEX 0.4
/* Beyond this probit Phi is so flat that a score would seem to tell nothing. */
#define FLAT_PROBIT 2.5
/* A graded score that is next to impossible must not throw the fit, so its
 * surprise is held to the larger of these. */
#define SURPRISE_PROBIT 3.0
#define SURPRISE_SDS 5.0
/* A long look can be broken off, so only this share of it is charged for. */
#define CHARGED 0.3
/* A winner is apt to be an outlier, so an index takes the prior's variance to
 * be this many times what was learned. */
#define DOUBT 1.5
/* Real arms differ in more than one ability, so what is reported takes their
 * variance to be this many times the model's. */
#define MISFIT 1.35
/* All scores are gone over again when their number has grown by this share,
 * which keeps the work linear; more often if many came at once. */
#define GROWTH 0.1
#define SWEEPS 2
#define MORE_SWEEPS 20
/* Early scores move an arm or an item most, so up to these counts each batch
 * revisits it. */
#define YOUNG_ARM 32
#define YOUNG_ITEM 16

#endif
