#include "race.h"

#include <math.h>

#include "normal.h"
#include "race_constants.h"

/* The variance of a score at probit `z`, once its item's difficulty is
 * removed. */
static double score_noise(const gi_race *race, const gi_race_arm *arm, double z,
                          double unexplained) {
  if (race->noise > 0.0) {
    return race->noise;
  }
  const double items = race->whole->item_variance;
  const double chance = gi_normal_cdf(z);
  const double of_items = gi_probit_variance(z, items / (1.0 + items));
  return arm->dispersion * fmax(chance * (1.0 - chance) - of_items, 0.0) +
         unexplained * of_items;
}

static double probit_noise(const gi_race *race, const gi_race_arm *arm,
                           double z, double unexplained) {
  const double held = fmax(fmin(z, FLAT_PROBIT), -FLAT_PROBIT);
  const double slope = gi_normal_pdf(held);
  return score_noise(race, arm, held, unexplained) / (slope * slope);
}

/* So many items of equal weight would be as noisy as those that it lacks. */
static double items_lacking(const gi_race *race, const gi_race_arm *arm) {
  const double weight = gi_weight_lacking(race, arm);
  const double squares = race->whole->weight_squares - arm->seen_squares;
  return gi_clamp(weight * weight / fmax(squares, 1e-18), 1.0,
                  fmax(race->items - arm->count, 1.0));
}

static double share_lacking(const gi_race *race, const gi_race_arm *arm) {
  return race->finite ? gi_weight_lacking(race, arm) / race->items : 1.0;
}

gi_race_target gi_race_target_of(const gi_race *race, int i) {
  const gi_race_arm *arm = &race->arm[i];
  const double lacking = items_lacking(race, arm);
  const double z = arm->probit / sqrt(1.0 + arm->variance);
  const double own =
      arm->variance + (race->finite
                           ? probit_noise(race, arm, arm->probit, 0.0) / lacking
                           : 0.0);
  /* As in Student's interval, noise that is guessed from few grades widens it.
   */
  const double guessed =
      arm->graded && race->noise == 0.0
          ? DISPERSION_WEIGHT / (DISPERSION_WEIGHT + arm->count)
          : 0.0;
  const double variance =
      own + arm->shared + (MISFIT + guessed) * arm->variance;
  gi_race_target target;
  target.base = race->finite ? arm->earned / race->items : 0.0;
  target.weight = share_lacking(race, arm);
  target.probit = arm->probit;
  target.spread = sqrt(variance);
  target.own_spread = sqrt(own);
  target.mean = target.base + target.weight * gi_normal_cdf(z);
  target.sd =
      target.weight * sqrt(gi_probit_variance(z, variance / (1.0 + variance)));
  target.noise = sqrt(score_noise(race, arm, z, UNEXPLAINED));
  return target;
}

/* An arm's probit as a normal walk, turned so that the side in question is up.
 */
typedef struct {
  double start;
  double variance;
  double lacking; /* items; infinite for the latent target */
  double noise;   /* of one score */
} walk;

static walk doubting_walk(const gi_race *race, const gi_race_arm *arm,
                          int side) {
  const walk w = {side * arm->probit + fmax(side * arm->doubting_shift, 0.0),
                  arm->doubting_variance,
                  race->finite ? items_lacking(race, arm) : INFINITY, 0.0};
  return w;
}

/* The sd of the move that `count` scores bring, after `pending` others. */
static double walk_sd(const walk *w, double pending, double count) {
  const double before = pending * w->variance + w->noise;
  return (w->variance + w->noise / w->lacking) *
         sqrt(count * w->noise / (before * (before + count * w->variance)));
}

/* A step of Newton's method from `reach` to the one-box index of a look. A gain
 * in probit is worth the slope of Phi where it falls, a little past the index,
 * so the index and the price of the look depend on each other. */
static double step_to_index(const gi_index_table *table, const walk *w,
                            double sd, double cost, double reach) {
  const double at = fmax(fmin(w->start + reach + PAST_INDEX * sd, 8.0), -8.0);
  const double charge = fmin(cost / gi_normal_pdf(at), 1e100);
  gi_slopes slopes;
  const double index = gi_gaussian_index(table, 0.0, sd, charge, &slopes);
  const double pull = fmax(-slopes.d_cost * charge * at, -0.5);
  return (index + pull * reach) / (1.0 + pull);
}

/* The best one-box index over looks of 1, 4, 16, ... batches, found on the
 * probit scale, where the walk is near to normal. */
double gi_race_reach(const gi_index_table *table, const gi_race *race, int i,
                     gi_race_offer offer, int side) {
  const gi_race_arm *arm = &race->arm[i];
  if (offer.left < 1.0) {
    return 0.0;
  }
  walk w = doubting_walk(race, arm, side);
  const double weight = share_lacking(race, arm);
  const double first = fmin(offer.batch, offer.left);
  const double cost = fmax(offer.cost, 1e-100) / weight;
  const double own = 1.0 - arm->likeness * arm->likeness;
  double reach = sqrt(w.variance);
  for (int round = 0; round < 3; round++) {
    w.noise = own * probit_noise(race, arm, w.start + 0.5 * reach, UNEXPLAINED);
    double best = 0.0;
    double size = 0.0;
    while (size < offer.left) {
      size = fmin(fmax(LOOK_GROWTH * size, first), offer.left);
      const double sd = walk_sd(&w, offer.pending, size);
      const double charge = cost * (first + CHARGED * (size - first));
      best = fmax(best, step_to_index(table, &w, sd, charge, reach));
    }
    if (best == 0.0 && reach == 0.0) {
      break; /* any further round would be this one again */
    }
    reach = best;
  }
  if (reach == 0.0) {
    return 0.0;
  }
  /* An arm that has far to go is well known by the time that it gets there. */
  const double unknown = w.variance * w.variance / (w.variance + reach * reach);
  const double rise =
      gi_normal_cdf((w.start + reach) / sqrt(1.0 + unknown)) -
      gi_normal_cdf(side * arm->probit / sqrt(1.0 + arm->variance));
  return weight * fmax(rise, 0.0);
}
