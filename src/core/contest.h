#ifndef GI_CONTEST_H
#define GI_CONTEST_H

/* The passes over all arms that a race makes at every step. Arms count from 0,
 * and R/problem-race-contest.R explains the terms. */
typedef struct {
  int arms;
  const double *value;
  const double *reach;    /* upward; it counts only for an open arm */
  const double *likeness; /* to the anchor */
  const int *open;
  const double *claimed;
  const double *price;
  const int *tie_place;
  double entry_fee; /* in units of the score, at a price of 1 */
} gi_field;

typedef struct {
  int arm; /* -1 if there is none */
  double score;
} gi_pick;

/* The greatest score, and among equals the least `tie_place`. Only the arms
 * flagged in `among` count, unless that is NULL. */
gi_pick gi_top_arm(int arms, const double *score, const int *tie_place,
                   const int *among);

/* An arm that is beaten at `bar`. Its reach downward is `down`, less `fade`
 * times the likeness of its rival. Against it, the `anchor` has a reach of its
 * own. Either arm may be -1. */
typedef struct {
  int arm;
  double bar;
  double down;
  double fade;
  int anchor;
  double anchor_reach;
} gi_holder;

/* An arm's reach upward in a contest with the holder. */
double gi_rival_reach(const gi_field *field, int arm, gi_holder holder);

/* The one of `rivals`, the holder aside, with the top index against it. */
gi_pick gi_nearest_rival(const gi_field *field, const int *rivals,
                         gi_holder holder);

#endif
