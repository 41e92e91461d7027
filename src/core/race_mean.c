#include "race.h"

#include <math.h>

#include "normal.h"
#include "race_constants.h"
#include "race_luck.h"

/* From an arm's evidence to its expected mean on the items that it lacks. */

/* Newton's method, from a `z` that is near. */
static double probit_of(double chance, double z) {
  for (int k = 0; k < 30; k++) {
    const double step = (chance - gi_normal_cdf(z)) / gi_normal_pdf(z);
    z = gi_clamp(z + gi_clamp(step, -0.5, 0.5), -GI_RACE_FARTHEST,
                 GI_RACE_FARTHEST);
    if (fabs(step) < 1e-6) {
      break;
    }
  }
  return z;
}

/* Arms with more than n scores tie the difficulty of the first n items to that
 * of the later ones. This is the precision that they give, at n = 1, 2, 4, ...
 */
static void note_ties(const gi_race *race) {
  double *ties = race->whole->ties;
  for (int k = 0; k < GI_RACE_DEPTHS; k++) {
    ties[k] = 0.0;
  }
  for (int i = 0; i < race->arms; i++) {
    const gi_race_arm *arm = &race->arm[i];
    for (int k = 0; k < GI_RACE_DEPTHS && (1 << k) < arm->count; k++) {
      const double early = (double)(1 << k) / arm->count;
      ties[k] += arm->evidence.precision * early * (1.0 - early);
    }
  }
}

/* The variance of the mean difficulty of the items that an arm lacks, against
 * its own: by way of those that some arm has seen. Arms tie the two together
 * only as far as their luck differs. It moves all arms with as many scores
 * alike, so it widens their intervals but is no part of an index. */
static double shared_variance(const gi_race *race, const gi_race_arm *arm,
                              double lacking) {
  const gi_race_whole *whole = race->whole;
  if (whole->listed == 0) {
    return 0.0;
  }
  const double spread = whole->item_variance;
  /* An arm with few scores takes its level from the others. */
  const double count = fmax(arm->count, whole->usual_count);
  const double depth = fmin(log2(count), GI_RACE_DEPTHS - 2);
  const int k = (int)depth;
  const double tie =
      whole->ties[k] + (depth - k) * (whole->ties[k + 1] - whole->ties[k]);
  const double alike = gi_clamp(1.0 - whole->unlikeness, 0.0, 1.0);
  double variance = (1.0 - count / whole->listed) * spread *
                    (alike / count + (1.0 - alike) / (count + spread * tie));
  if (!race->finite) {
    variance += spread / whole->listed;
  } else if (whole->listed < race->items) {
    const double share =
        fmin((race->items - whole->listed_weight) / lacking, 1.0);
    variance += share * share * spread *
                (1.0 / (race->items - whole->listed) + 1.0 / whole->listed);
  }
  return variance / (1.0 + spread);
}

/* An arm's expected mean on the items that most arms have seen, and on all. */
typedef struct {
  double early;
  double overall;
} standing;

static standing standing_of(const gi_race *race, const gi_race_arm *arm) {
  const gi_race_whole *whole = race->whole;
  const double variance =
      1.0 / (arm->prior.precision + arm->evidence.precision);
  const double z =
      gi_normal_ability(arm) / sqrt(1.0 + whole->item_variance + variance);
  const double usual = gi_normal_cdf(z);
  const standing s = {
      usual + gi_race_read_curve(whole->voted_curve, z),
      usual + race->finite * gi_race_read_curve(whole->curve, z) / race->items};
  return s;
}

/* Only the leaders see the later items, and if they are relatives, their common
 * luck passes for difficulty, which hides the anchor's lead over the others.
 * The order is random, so its lead on n early items should be its lead on all,
 * give or take 1 / sqrt(n) of it. Returns what an arm's mean gains by trusting
 * the early items beyond that, and the square of the whole difference. */
static gi_moments hidden_lead(const gi_race *race, const gi_race_arm *arm) {
  gi_moments change = {0.0, 0.0};
  const gi_race_whole *whole = race->whole;
  if (whole->anchor < 0 || arm->count >= race->arm[whole->anchor].count) {
    return change;
  }
  const gi_race_arm *anchor = &race->arm[whole->anchor];
  const standing ours = standing_of(race, arm);
  const standing theirs = standing_of(race, anchor);
  const double lead = theirs.overall - ours.overall;
  const double hidden = (1.0 - (double)arm->count / anchor->count) *
                        (theirs.early - ours.early - lead);
  const double by_chance = lead * lead / whole->usual_count;
  change.variance = hidden * hidden;
  if (change.variance > by_chance) {
    change.mean = -hidden * (1.0 - by_chance / change.variance);
  }
  return change;
}

static void summarize(const gi_race *race, int i, gi_lessons *learned) {
  const gi_race_whole *whole = race->whole;
  gi_race_arm *arm = &race->arm[i];
  const double stretch = sqrt(1.0 + whole->item_variance);
  const double fitted = gi_normal_ability(arm);
  const gi_tally t = gi_race_tally(race, i, fitted);
  const gi_moments form = gi_race_group_form(race, arm, &t, learned);
  /* The luck that it shares with the anchor is taken out of its evidence, which
   * is then the sharper, the more other items the anchor has. */
  gi_message evidence = arm->evidence;
  double echo = 0.0;
  arm->likeness =
      i == whole->anchor ? 0.0 : gi_race_likeness(race, arm, &t, learned);
  if (t.common > 0.0) {
    const double known = 1.0 - t.common / race->arm[whole->anchor].count;
    const double left =
        1.0 - arm->likeness * arm->likeness * known * t.common / arm->count;
    echo = arm->likeness * sqrt(t.common_noise / t.anchor_noise);
    evidence.pull -= evidence.precision * echo * t.anchor_luck / t.slope;
    evidence.pull /= left;
    evidence.precision /= left;
  }
  const gi_moments ability = gi_race_ability(race, i, evidence, 1.0);
  const gi_moments doubting = gi_race_ability(race, i, evidence, DOUBT);
  const double lacking = fmax(gi_weight_lacking(race, arm), 1e-9);
  arm->probit =
      gi_clamp(ability.mean / stretch, -GI_RACE_FARTHEST, GI_RACE_FARTHEST);
  const double slope =
      gi_normal_pdf(gi_clamp(arm->probit, -FLAT_PROBIT, FLAT_PROBIT));
  const double of_groups = form.variance / (slope * slope);
  arm->variance = ability.variance / (stretch * stretch) + of_groups;
  arm->doubting_variance = doubting.variance / (stretch * stretch) + of_groups;
  arm->doubting_shift = (doubting.mean - ability.mean) / stretch;
  const gi_moments hidden = hidden_lead(race, arm);
  arm->shared =
      shared_variance(race, arm, lacking) + hidden.variance / (slope * slope);
  if (arm->count == race->items && race->finite) {
    return;
  }
  /* Its other items are easier or harder than usual, by what other arms made of
   * them, and it will share the anchor's luck on them. */
  const double z =
      gi_clamp(fitted / stretch, -GI_RACE_FARTHEST, GI_RACE_FARTHEST);
  double excess = form.mean + hidden.mean;
  if (race->finite && gi_race_on_curve(z)) {
    excess += (gi_race_read_curve(whole->curve, z) +
               arm->seen_weight * gi_normal_cdf(z) - t.expected +
               echo * (whole->anchor_luck - t.weighted_anchor_luck)) /
              lacking;
  }
  const double usual = gi_normal_cdf(arm->probit);
  arm->probit = probit_of(
      gi_clamp(usual + excess, 0.05 * usual, 0.95 + 0.05 * usual), arm->probit);
}

void gi_race_summarize(const gi_race *race, int i) {
  gi_lessons unused = {0};
  if (i == race->whole->anchor) {
    gi_race_note_anchor_luck(race);
  }
  summarize(race, i, &unused);
}

void gi_race_summarize_all(const gi_race *race, int learn) {
  gi_race_whole *whole = race->whole;
  if (learn) {
    whole->anchor = gi_race_choose_anchor(race);
    for (int j = 0; j < race->items; j++) {
      race->item[j].anchor_noise = 0.0;
    }
  }
  gi_race_note_anchor_luck(race);
  note_ties(race);
  gi_lessons learned = {LIKENESS_WEIGHT * (1.0 - LIKENESS), LIKENESS_WEIGHT,
                        GROUP_WEIGHT * GROUP_VARIANCE, GROUP_WEIGHT};
  for (int i = 0; i < race->arms; i++) {
    summarize(race, i, &learned);
  }
  if (learn) {
    whole->unlikeness = learned.disagreements / learned.expected;
    whole->group_variance = fmax(learned.products / learned.pairs, 1e-3);
  }
  whole->relate_at =
      (int)ceil(race->arm[whole->anchor].count * (1.0 + ANCHOR_GROWTH));
}
