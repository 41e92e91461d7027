#ifndef GI_RACE_H
#define GI_RACE_H

#include "host.h"
#include "index.h"

/* The belief of a race. A score lies in [0, 1], and its expected value is
 * p = Phi(ability of its arm - difficulty of its item). Its variance about that
 * is dispersion * p (1 - p), where an arm with only 0s and 1s has dispersion 1.
 * Difficulties are normal about zero, and abilities lie about a sum of effects
 * of the arms' features, in a shape that is learned, as is every variance. An
 * arm may share some of its luck on each item with the leading arm, the anchor.
 *
 * The fit is expectation propagation (Minka 2001), with each score linearized
 * about what the others predict for it. A new score is folded in at once, and
 * all are gone over again whenever their number has grown by a set share. So
 * the belief is a function of the scores and the order in which they came. */

#define GI_RACE_KNOTS 25
#define GI_RACE_BUMPS 13
#define GI_RACE_DEPTHS 22
#define GI_RACE_FARTHEST 5.5 /* probit */

/* A normal factor, as its precision and its precision times its mean. */
typedef struct {
  double precision;
  double pull;
} gi_message;

typedef struct {
  gi_message to_arm;
  gi_message to_item;
  double score;
  int arm;
  int item;
  int earlier; /* the same arm's previous cell, or -1 */
} gi_race_cell;

typedef struct {
  gi_message evidence;
  double listed_mean;  /* as it stands in the model's `curve` */
  double listed_scale; /* 1 / sqrt(1 + variance), or 0 before any score */
  double listed_weight;
  double votes;        /* its share of the arms' attention */
  double anchor_luck;  /* the anchor's score, less its expectation */
  double anchor_noise; /* the variance of that, or 0 if it has no score */
  int count;
} gi_race_item;

typedef struct {
  double weight;
  double listed_weight;
  int listed;
  /* Room for the sums over one arm's scores. */
  int count;
  double seen_weight;
  double luck;
} gi_race_group;

typedef struct {
  gi_message evidence;
  gi_message usual; /* its normal prior, given the other arms */
  gi_message prior; /* the normal factor that acts as the shaped prior does */
  double total;
  double earned;       /* the same, with the items' weights */
  double seen_weight;  /* of its items */
  double seen_squares; /* of those weights */
  double dispersion;
  double likeness; /* the correlation of its luck with the anchor's */
  double probit;   /* of its expected mean on the items that it lacks */
  double variance; /* of that, were the overall level of the items known */
  double shared;   /* what not knowing that level adds */
  double doubting_shift;    /* of the probit, under the index's wider prior */
  double doubting_variance; /* likewise */
  int count;
  int latest; /* its last cell, or -1 */
  int graded; /* has it a score other than 0 or 1? */
} gi_race_arm;

/* What the model learns about the race as a whole. */
typedef struct {
  double item_variance;
  double arm_variance; /* beyond what features explain */
  double dispersion;   /* of the usual arm */
  /* By ability: the listed items' expected total, less that of as many unknown
   * items. */
  double curve[GI_RACE_KNOTS];
  /* The same as a mean, with each item weighted by its `votes`. */
  double voted_curve[GI_RACE_KNOTS];
  double shape[GI_RACE_BUMPS]; /* of the prior: see race_shape.c */
  double ties[GI_RACE_DEPTHS]; /* see shared_variance() */
  double usual_count;          /* see count_voted_items() */
  double unlikeness;           /* 1 - likeness, of the usual arm */
  double anchor_luck;          /* its weighted total */
  double group_variance;       /* of an arm's luck by group, over its noise */
  double listed_weight;
  double weight_squares; /* of all the items */
  int anchor;            /* -1 before any score */
  int relate_at;         /* the anchor's count at which to look again */
  int cells;
  int listed;
  int refit_at;
} gi_race_whole;

/* An arm's expected ability is the sum over terms of a weight times one of the
 * effects. The first term is the intercept. */
typedef struct {
  int terms;
  int effects;
  const int *effect;    /* arms by terms, from 0; -1 for one of its own */
  const double *weight; /* likewise */
  const int *term_of;   /* by effect */
  double *variance;     /* by term, of its effects */
  double *work;         /* room for effects * (effects + 1) + 2 * terms */
} gi_race_design;

typedef struct {
  int arms;
  int items;
  int finite;   /* is the target the mean of these items, or of their source? */
  double noise; /* a stated variance of scores about an arm's mean, or 0 */
  /* A stated prior for each arm's probit; a variance of 0 has it learned. */
  const double *stated_mean;
  const double *stated_variance;
  int all_stated; /* is every arm's stated? */
  int groups;
  const int *group_of;  /* by item, from 0 */
  const double *weight; /* by item, with a mean of 1 */
  gi_race_design design;
  gi_race_group *group;
  gi_race_whole *whole;
  gi_race_arm *arm;
  gi_race_item *item;
  gi_race_cell *cell;
} gi_race;

/* race_fit.c */

/* Fills zeroed memory with the belief before any score. */
void gi_race_start(const gi_host *host, const gi_race *race);

/* Takes in scores that came together. The cells must have room for them.
 * Returns whether the laws of other arms than theirs have changed. */
int gi_race_add(const gi_host *host, const gi_race *race, int count,
                const int *arm, const int *item, const double *score);

/* The variance of Phi(X), for a normal X with E Phi(X) = Phi(z) and
 * share = var X / (1 + var X). Good to 1% for |z| < 3 and share < 0.9. */
double gi_probit_variance(double z, double share);

/* race_prior.c */

/* Sets each arm's prior from the others' evidence. With `learn`, it also takes
 * one step toward the most probable variances. */
void gi_race_share(const gi_host *host, const gi_race *race, int learn);

/* A step toward the most probable log of a variance with a log-normal prior,
 * from the `squares` of the effects' means and their degrees of `freedom`
 * (MacKay 1992). */
double gi_next_variance(double variance, double squares, double freedom,
                        double median, double log_sd);

/* race_shape.c */

typedef struct {
  double mean;
  double variance;
} gi_moments;

/* Of an arm's ability, given `evidence`, were its prior's variance multiplied
 * by `doubt`. */
gi_moments gi_race_ability(const gi_race *race, int i, gi_message evidence,
                           double doubt);

/* Sets an arm's `prior` from its `usual` one and its evidence. */
void gi_race_shape_prior(const gi_race *race, int i);

/* One step toward the most probable shape of the prior. */
void gi_race_learn_shape(const gi_race *race);

/* race_curve.c */

/* Brings an item's part in the curve up to date, or every item's. */
void gi_race_list_item(const gi_race *race, int j);
void gi_race_list_items(const gi_race *race);

/* A curve at the probit `z`. It is zero unless that is on the curve. */
double gi_race_read_curve(const double *curve, double z);
int gi_race_on_curve(double z);

/* race_mean.c */

/* Sets what an arm's evidence says of its mean, or every arm's. With `learn`,
 * the anchor is chosen anew, and what is usual for an arm is learned. */
void gi_race_summarize(const gi_race *race, int i);
void gi_race_summarize_all(const gi_race *race, int learn);

static inline double gi_clamp(double x, double lowest, double highest) {
  return x < lowest ? lowest : x > highest ? highest : x;
}

static inline double gi_item_variance(const gi_race *race,
                                      const gi_race_item *item) {
  const double spread = race->whole->item_variance;
  return spread / (1.0 + spread * item->evidence.precision);
}

/* The weight of the items that an arm lacks; 0 exactly if there are none. */
static inline double gi_weight_lacking(const gi_race *race,
                                       const gi_race_arm *arm) {
  const double lacking = race->items - arm->seen_weight;
  return arm->count == race->items ? 0.0 : lacking > 1e-9 ? lacking : 1e-9;
}

/* race_index.c */

/* An arm's target is base + weight * Phi(X), X ~ N(probit, spread^2). */
typedef struct {
  double base;
  double weight;
  double probit;
  double spread;
  double own_spread; /* without the part that all arms share */
  double mean;
  double sd;
  double noise; /* the sd of its next score, given the item's difficulty */
} gi_race_target;

gi_race_target gi_race_target_of(const gi_race *race, int i);

/* What more scores of an arm can be bought. */
typedef struct {
  double pending;
  double left;
  double batch;
  double cost; /* of one, in units of the score */
} gi_race_offer;

/* How far above its mean (`side` 1) or below it (-1) a sure alternative can
 * lie, for more scores of the arm to be worth buying. It is 0 if they are not
 * even at a tie. */
double gi_race_reach(const gi_index_table *table, const gi_race *race, int i,
                     gi_race_offer offer, int side);

#endif
