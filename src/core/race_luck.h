#ifndef GI_RACE_LUCK_H
#define GI_RACE_LUCK_H

#include "race.h"

/* A score's luck is its excess over what ability and difficulty lead one to
 * expect. An arm shares some with the anchor, and has some by group. */

static inline double gi_normal_ability(const gi_race_arm *arm) {
  return (arm->prior.pull + arm->evidence.pull) /
         (arm->prior.precision + arm->evidence.precision);
}

/* Sums over an arm's scores, and over those that the anchor has too. */
typedef struct {
  double expected; /* weighted */
  double slope;
  double luck;
  double noise;
  double common;
  double common_noise;
  double anchor_noise;
  double anchor_luck;
  double weighted_anchor_luck;
  double disagreement; /* the squared differences in luck */
} gi_tally;

/* What the arms teach about the usual one: ratios of sums. */
typedef struct {
  double disagreements, expected;
  double products, pairs;
} gi_lessons;

/* It also adds to the groups' sums, so gi_race_group_form() must follow. */
gi_tally gi_race_tally(const gi_race *race, int i, double ability);

/* An arm may be better in some groups than in others. That matters where the
 * weight that it lacks is not spread over them as its scores are. Returns what
 * this adds to its expected mean there, and clears the groups' sums. */
gi_moments gi_race_group_form(const gi_race *race, const gi_race_arm *arm,
                              const gi_tally *t, gi_lessons *learned);

/* The correlation of an arm's luck with the anchor's. */
double gi_race_likeness(const gi_race *race, const gi_race_arm *arm,
                        const gi_tally *t, gi_lessons *learned);

/* Of the few best arms by ability less one sd, the one with the most scores. */
int gi_race_choose_anchor(const gi_race *race);

/* Notes the anchor's luck on each of its items, and in all. */
void gi_race_note_anchor_luck(const gi_race *race);

#endif
