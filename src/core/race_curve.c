#include "race.h"

#include <math.h>

#include "normal.h"
#include "race_constants.h"

/* How much easier or harder than unknown items the scored ones are, tabulated
 * by ability, so that an arm's mean needs no pass over the items. */

#define KNOT_GAP 0.3

static double knot(int k) {
  return KNOT_GAP * (k - 0.5 * (GI_RACE_KNOTS - 1));
}

static double listed_chance(const gi_race_item *item, double ability) {
  return gi_normal_cdf((ability - item->listed_mean) * item->listed_scale);
}

/* Its own weight, and a part of that of its group's unlisted items, which are
 * likely to be as hard. */
static double standing_for(const gi_race *race, int j) {
  const gi_race_group *group = &race->group[race->group_of[j]];
  const double unlisted =
      race->groups > 1 ? group->weight - group->listed_weight : 0.0;
  return race->weight[j] + unlisted / (group->listed + 1.0 / GROUP_VARIANCE);
}

static void list_item(const gi_race *race, int j, const double *unknown,
                      double votes) {
  gi_race_whole *whole = race->whole;
  gi_race_item *item = &race->item[j];
  const gi_race_item old = *item;
  const double variance = gi_item_variance(race, item);
  const double stretch = sqrt(1.0 + whole->item_variance);
  item->listed_mean = variance * item->evidence.pull;
  item->listed_scale = 1.0 / sqrt(1.0 + variance);
  item->listed_weight = standing_for(race, j);
  for (int k = 0; k < GI_RACE_KNOTS; k++) {
    const double ability = stretch * knot(k);
    const double excess = listed_chance(item, ability) - unknown[k];
    whole->curve[k] += item->listed_weight * excess;
    whole->voted_curve[k] += votes * excess;
    if (old.listed_scale > 0.0) {
      whole->curve[k] -=
          old.listed_weight * (listed_chance(&old, ability) - unknown[k]);
    }
  }
}

static void unknown_chances(double *unknown) {
  for (int k = 0; k < GI_RACE_KNOTS; k++) {
    unknown[k] = gi_normal_cdf(knot(k));
  }
}

void gi_race_list_item(const gi_race *race, int j) {
  double unknown[GI_RACE_KNOTS];
  unknown_chances(unknown);
  list_item(race, j, unknown, 0.0);
}

/* Spreads each arm's vote over its items. The arms' common level rests on so
 * many of them, in effect. */
static double count_voted_items(const gi_race *race) {
  for (int j = 0; j < race->items; j++) {
    race->item[j].votes = 0.0;
  }
  for (int c = 0; c < race->whole->cells; c++) {
    const gi_race_cell *cell = &race->cell[c];
    race->item[cell->item].votes += 1.0 / race->arm[cell->arm].count;
  }
  double total = 0.0;
  double squares = 0.0;
  for (int j = 0; j < race->items; j++) {
    total += race->item[j].votes;
    squares += race->item[j].votes * race->item[j].votes;
  }
  for (int j = 0; j < race->items; j++) {
    race->item[j].votes /= total;
  }
  return fmin(total * total / squares, race->whole->listed);
}

void gi_race_list_items(const gi_race *race) {
  double unknown[GI_RACE_KNOTS];
  unknown_chances(unknown);
  race->whole->usual_count = count_voted_items(race);
  for (int k = 0; k < GI_RACE_KNOTS; k++) {
    race->whole->curve[k] = race->whole->voted_curve[k] = 0.0;
  }
  for (int j = 0; j < race->items; j++) {
    race->item[j].listed_scale = 0.0;
    if (race->item[j].count > 0) {
      list_item(race, j, unknown, race->item[j].votes);
    }
  }
}

/* Cubic interpolation. */
double gi_race_read_curve(const double *curve, double z) {
  const double place = (z - knot(0)) / KNOT_GAP;
  if (place < 0.0 || place > GI_RACE_KNOTS - 1) {
    return 0.0;
  }
  const int k = (int)gi_clamp(place - 1.0, 0.0, GI_RACE_KNOTS - 4);
  const double t = place - k;
  return (t - 2) * (t - 3) * (3 * t * curve[k + 1] - (t - 1) * curve[k]) / 6 +
         t * (t - 1) * ((t - 2) * curve[k + 3] - 3 * (t - 3) * curve[k + 2]) /
             6;
}

int gi_race_on_curve(double z) {
  return fabs(z) <= -knot(0);
}
