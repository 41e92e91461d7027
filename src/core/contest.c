#include "contest.h"

#include <math.h>

static const gi_pick nobody = {-1, -HUGE_VAL};

static inline int beats(int arm, double score, gi_pick best,
                        const int *tie_place) {
  return score >= best.score && (score > best.score || best.arm < 0 ||
                                 tie_place[arm] < tie_place[best.arm]);
}

gi_pick gi_top_arm(int arms, const double *score, const int *tie_place,
                   const int *among) {
  gi_pick best = nobody;
  for (int arm = 0; arm < arms; arm++) {
    if (beats(arm, score[arm], best, tie_place) && (!among || among[arm])) {
      best = (gi_pick){arm, score[arm]};
    }
  }
  return best;
}

double gi_rival_reach(const gi_field *field, int arm, gi_holder holder) {
  if (!field->open[arm]) {
    return 0.0;
  }
  return arm == holder.anchor ? holder.anchor_reach : field->reach[arm];
}

static double rival_index(const gi_field *field, int arm, gi_holder holder) {
  const double faded = holder.down - holder.fade * field->likeness[arm];
  const double down = faded > 0.0 ? faded : 0.0;
  const double value = field->value[arm];
  const double reach = gi_rival_reach(field, arm, holder);
  /* An arm cannot be recommended without a score, so one that is not worth a
   * look for what it would reveal must pay for it. */
  if (reach == 0.0 && field->open[arm] && field->claimed[arm] == 0.0) {
    const double fee = field->entry_fee * field->price[arm];
    return value - (fee < 1e300 ? fee : 1e300);
  }
  /* Where neither side is worth a score, there is no contest to win. */
  if (reach == 0.0 && down == 0.0) {
    return value < holder.bar ? value : holder.bar;
  }
  return value + sqrt(reach * reach + down * down);
}

gi_pick gi_nearest_rival(const gi_field *field, const int *rivals,
                         gi_holder holder) {
  gi_pick best = nobody;
  /* Most arms are too far behind to need their index worked out. The bar to
   * that is a little below the best index, so that rounding hides no tie. */
  double bar = -HUGE_VAL;
  const double down = holder.down * holder.down;
  for (int arm = 0; arm < field->arms; arm++) {
    const double gap = bar - field->value[arm];
    const double most = field->reach[arm] * field->reach[arm] + down;
    if ((gap * fabs(gap) <= most * (1.0 + 1e-12) || arm == holder.anchor) &&
        rivals[arm] && arm != holder.arm) {
      const double index = rival_index(field, arm, holder);
      if (beats(arm, index, best, field->tie_place)) {
        best = (gi_pick){arm, index};
        bar = index - 1e-12 * fabs(index);
      }
    }
  }
  return best;
}
