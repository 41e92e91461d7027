#include "race_luck.h"

#include <math.h>

#include "normal.h"
#include "race_constants.h"

#define MOST_LIKENESS 0.98

typedef struct {
  double chance;
  double slope; /* of that in the ability */
  double noise;
} expectation;

static expectation expect(const gi_race *race, const gi_race_arm *arm,
                          const gi_race_item *item, double ability) {
  const double scale = item->listed_scale;
  const double z = gi_clamp((ability - item->listed_mean) * scale,
                            -GI_RACE_FARTHEST, GI_RACE_FARTHEST);
  const double density = gi_normal_pdf(z);
  expectation e = {gi_normal_cdf(z), density * scale, race->noise};
  if (race->noise == 0.0) {
    const double of_item = density * density * (1.0 - scale * scale);
    e.noise = arm->dispersion * (e.chance * (1.0 - e.chance) - of_item);
  }
  return e;
}

gi_tally gi_race_tally(const gi_race *race, int i, double ability) {
  const gi_race_arm *arm = &race->arm[i];
  gi_tally t = {0};
  for (int c = arm->latest; c >= 0; c = race->cell[c].earlier) {
    const int j = race->cell[c].item;
    const gi_race_item *item = &race->item[j];
    const expectation e = expect(race, arm, item, ability);
    const double luck = race->cell[c].score - e.chance;
    gi_race_group *group = &race->group[race->group_of[j]];
    group->count++;
    group->seen_weight += race->weight[j];
    group->luck += luck;
    t.expected += race->weight[j] * e.chance;
    t.slope += e.slope;
    t.luck += luck;
    t.noise += e.noise;
    if (item->anchor_noise > 0.0 && i != race->whole->anchor) {
      t.common++;
      t.common_noise += e.noise;
      t.anchor_noise += item->anchor_noise;
      t.anchor_luck += item->anchor_luck;
      t.weighted_anchor_luck += race->weight[j] * item->anchor_luck;
      t.disagreement += (luck - item->anchor_luck) * (luck - item->anchor_luck);
    }
  }
  return t;
}

int gi_race_choose_anchor(const gi_race *race) {
  int anchor = -1;
  double last = HUGE_VAL;
  for (int place = 0; place < ANCHOR_PLACES; place++) {
    int next = -1;
    double best = -HUGE_VAL;
    for (int i = 0; i < race->arms; i++) {
      const gi_race_arm *arm = &race->arm[i];
      const double merit =
          gi_normal_ability(arm) -
          1.0 / sqrt(arm->prior.precision + arm->evidence.precision);
      if (arm->count > 0 && merit < last && merit > best) {
        next = i;
        best = merit;
      }
    }
    if (next >= 0 &&
        (anchor < 0 || race->arm[next].count > race->arm[anchor].count)) {
      anchor = next;
    }
    last = best;
  }
  return anchor < 0 ? race->cell[0].arm : anchor;
}

void gi_race_note_anchor_luck(const gi_race *race) {
  const gi_race_arm *arm = &race->arm[race->whole->anchor];
  const double ability = gi_normal_ability(arm);
  race->whole->anchor_luck = 0.0;
  for (int c = arm->latest; c >= 0; c = race->cell[c].earlier) {
    const int j = race->cell[c].item;
    const expectation e = expect(race, arm, &race->item[j], ability);
    race->item[j].anchor_luck = race->cell[c].score - e.chance;
    race->item[j].anchor_noise = e.noise;
    race->whole->anchor_luck += race->weight[j] * race->item[j].anchor_luck;
  }
}

/* Two arms whose luck has correlation r disagree 1 - r times as much as
 * strangers would. Disagreements are counted, so that the usual ratio can stand
 * in while there are few: one is 1 for 0s and 1s, and less for close grades. */
double gi_race_likeness(const gi_race *race, const gi_race_arm *arm,
                        const gi_tally *t, gi_lessons *learned) {
  const double usual = race->whole->unlikeness;
  double seen = 0.0;
  double expected = 0.0;
  if (t->common > 1.0) {
    const double noise = t->common_noise + t->anchor_noise;
    const double one = arm->graded ? fmin(6.0 * noise / t->common, 1.0) : 1.0;
    seen = t->disagreement / one;
    expected = noise / one;
  }
  learned->disagreements += seen;
  learned->expected += expected;
  const double ratio =
      (seen + LIKENESS_WEIGHT * usual) / (expected + LIKENESS_WEIGHT);
  return gi_clamp(1.0 - ratio, 0.0, MOST_LIKENESS);
}

gi_moments gi_race_group_form(const gi_race *race, const gi_race_arm *arm,
                              const gi_tally *t, gi_lessons *learned) {
  const double lacking = fmax(gi_weight_lacking(race, arm), 1e-9);
  const double ratio = race->whole->group_variance;
  gi_moments form = {0.0, 0.0};
  for (int g = 0; g < race->groups && arm->count > 0; g++) {
    gi_race_group *group = &race->group[g];
    const double n = group->count;
    const double noise = t->noise / arm->count;
    const double luck = group->luck - n * t->luck / arm->count;
    const double share = (group->weight - group->seen_weight) / lacking;
    const double excess = share - n / arm->count;
    const double left = ratio / (1.0 + ratio * n);
    const double apart = n * (1.0 - n / arm->count);
    if (race->groups > 1) {
      form.mean += excess * left * luck;
      form.variance += excess * excess * left * noise;
      /* Each group's squared luck, weighted by its precision. */
      const double weight =
          1.0 / ((1.0 + ratio * apart) * (1.0 + ratio * apart));
      learned->products += weight * (luck * luck / noise - apart);
      learned->pairs += weight * apart * apart;
    }
    group->count = 0;
    group->seen_weight = group->luck = 0.0;
  }
  return form;
}
