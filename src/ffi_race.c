#include "ffi.h"

#include <limits.h>
#include <string.h>

#include "core/race.h"

/* A model is a list: the plan that R made, and then blocks of raw memory, which
 * are changed in place. R keeps it in a cache, and never saves or copies it. */
enum { PLAN, WHOLE, ARMS, ITEMS, GROUPS, VARIANCES, WORK, CELLS, PARTS };

/* The block, grown with zeros to at least `size` bytes. */
static void *block(SEXP model, int part, size_t size) {
  SEXP old = VECTOR_ELT(model, part);
  ffi_require(old == R_NilValue || TYPEOF(old) == RAWSXP, "a race's model");
  const size_t had = (size_t)Rf_xlength(old);
  if (had >= size && old != R_NilValue) {
    return RAW(old);
  }
  const size_t room = size > 2 * had ? size : 2 * had;
  SEXP grown = Rf_allocVector(RAWSXP, (R_xlen_t)room);
  memset(RAW(grown), 0, room);
  if (had > 0) {
    memcpy(RAW(grown), RAW(old), had);
  }
  SET_VECTOR_ELT(model, part, grown);
  return RAW(grown);
}

/* With room for `more` cells. */
static gi_race open_model(SEXP model, int more) {
  ffi_require(TYPEOF(model) == VECSXP && Rf_length(model) == PARTS,
              "a race's model");
  SEXP plan = VECTOR_ELT(model, PLAN);
  gi_race race;
  gi_race_design *design = &race.design;
  race.arms = ffi_int(ffi_field(plan, "arms"), 1, INT_MAX);
  race.items = ffi_int(ffi_field(plan, "items"), 1, INT_MAX);
  race.finite = ffi_int(ffi_field(plan, "finite"), 0, 1);
  race.all_stated = ffi_int(ffi_field(plan, "all_stated"), 0, 1);
  race.groups = ffi_int(ffi_field(plan, "groups"), 1, race.items);
  race.group_of = ffi_ints(ffi_field(plan, "group_of"), race.items);
  race.weight = ffi_doubles(ffi_field(plan, "item_weight"), race.items);
  race.noise = ffi_double(ffi_field(plan, "noise"));
  race.stated_mean = ffi_doubles(ffi_field(plan, "mean"), race.arms);
  race.stated_variance = ffi_doubles(ffi_field(plan, "variance"), race.arms);
  design->terms = ffi_int(ffi_field(plan, "terms"), 1, INT_MAX);
  design->effects = Rf_length(ffi_field(plan, "term_of"));
  const R_xlen_t entries = (R_xlen_t)race.arms * design->terms;
  design->effect = ffi_ints(ffi_field(plan, "effect"), entries);
  design->weight = ffi_doubles(ffi_field(plan, "weight"), entries);
  design->term_of = ffi_ints(ffi_field(plan, "term_of"), design->effects);
  const size_t terms = (size_t)design->terms;
  const size_t effects = (size_t)design->effects;
  design->variance = block(model, VARIANCES, terms * sizeof(double));
  design->work = block(model, WORK,
                       (effects * (effects + 1) + 2 * terms) * sizeof(double));
  race.whole = block(model, WHOLE, sizeof(gi_race_whole));
  race.arm = block(model, ARMS, (size_t)race.arms * sizeof(gi_race_arm));
  race.item = block(model, ITEMS, (size_t)race.items * sizeof(gi_race_item));
  race.group =
      block(model, GROUPS, (size_t)race.groups * sizeof(gi_race_group));
  ffi_require(more <= INT_MAX / 2 - race.whole->cells, "a race's model");
  race.cell = block(model, CELLS,
                    (size_t)(race.whole->cells + more) * sizeof(gi_race_cell));
  return race;
}

SEXP ffi_race_new(SEXP plan) {
  const gi_host host = ffi_host();
  SEXP model = PROTECT(Rf_allocVector(VECSXP, PARTS));
  SET_VECTOR_ELT(model, PLAN, plan);
  const gi_race race = open_model(model, 1);
  const gi_race_design *design = &race.design;
  for (size_t k = 0; k < (size_t)race.arms * design->terms; k++) {
    ffi_require(design->effect[k] < design->effects, "a race's model");
  }
  for (int e = 0; e < design->effects; e++) {
    ffi_require(design->term_of[e] >= 0 && design->term_of[e] < design->terms,
                "a race's model");
  }
  for (int j = 0; j < race.items; j++) {
    ffi_require(race.group_of[j] >= 0 && race.group_of[j] < race.groups,
                "a race's model");
  }
  gi_race_start(&host, &race);
  UNPROTECT(1);
  return model;
}

/* Takes in groups of scores of the given `sizes`, in turn. Returns whether all
 * the arms may have changed. */
SEXP ffi_race_add(SEXP model, SEXP sizes, SEXP arm, SEXP item, SEXP score) {
  const gi_host host = ffi_host();
  const int count = Rf_length(score);
  const gi_race race = open_model(model, count);
  const int *size = ffi_ints(sizes, FFI_ANY_LENGTH);
  const int *arms = ffi_places(&host, arm, count, race.arms);
  const int *items = ffi_places(&host, item, count, race.items);
  const double *scores = ffi_doubles(score, count);
  int all = 0;
  for (int k = 0, done = 0; k < Rf_length(sizes); done += size[k++]) {
    ffi_require(size[k] > 0 && size[k] <= count - done, "a race's model");
    all |= gi_race_add(&host, &race, size[k], arms + done, items + done,
                       scores + done);
  }
  return Rf_ScalarLogical(all);
}

/* The anchor is the one arm with a likeness of 1. */
SEXP ffi_race_targets(SEXP model, SEXP arms) {
  const gi_host host = ffi_host();
  const gi_race race = open_model(model, 0);
  const int count = Rf_length(arms);
  const int *arm = ffi_places(&host, arms, count, race.arms);
  const char *names[] = {"base",       "weight",   "probit", "spread",
                         "own_spread", "mean",     "sd",     "noise",
                         "graded",     "likeness", ""};
  enum { COLUMNS = 10 };
  SEXP out = PROTECT(Rf_mkNamed(VECSXP, names));
  double *column[COLUMNS];
  for (int k = 0; k < COLUMNS; k++) {
    column[k] = ffi_put(out, k, Rf_allocVector(REALSXP, count));
  }
  for (int i = 0; i < count; i++) {
    const gi_race_target t = gi_race_target_of(&race, arm[i]);
    const double row[COLUMNS] = {
        t.base,
        t.weight,
        t.probit,
        t.spread,
        t.own_spread,
        t.mean,
        t.sd,
        t.noise,
        race.arm[arm[i]].graded,
        arm[i] == race.whole->anchor ? 1.0 : race.arm[arm[i]].likeness};
    for (int k = 0; k < COLUMNS; k++) {
      column[k][i] = row[k];
    }
  }
  UNPROTECT(1);
  return out;
}

SEXP ffi_race_reach(SEXP model, SEXP arms, SEXP offers, SEXP side) {
  const gi_host host = ffi_host();
  const gi_race race = open_model(model, 0);
  const int count = Rf_length(arms);
  const int *arm = ffi_places(&host, arms, count, race.arms);
  const double *pending = ffi_doubles(ffi_field(offers, "pending"), count);
  const double *left = ffi_doubles(ffi_field(offers, "left"), count);
  const double *batch = ffi_doubles(ffi_field(offers, "batch"), count);
  const double *cost = ffi_doubles(ffi_field(offers, "cost"), count);
  const int sign = ffi_int(side, -1, 1);
  SEXP out = PROTECT(Rf_allocVector(REALSXP, count));
  for (int i = 0; i < count; i++) {
    ffi_require(batch[i] >= 1.0 && left[i] <= race.items, "a race's model");
    const gi_race_offer offer = {pending[i], left[i], batch[i], cost[i]};
    REAL(out)[i] = gi_race_reach(ffi_index_table(), &race, arm[i], offer, sign);
    if (i % 4096 == 4095) {
      host.poll();
    }
  }
  UNPROTECT(1);
  return out;
}

/* Of the items, of the arms on their own, and of each term's effects. */
SEXP ffi_race_variances(SEXP model) {
  const gi_race race = open_model(model, 0);
  SEXP out = Rf_allocVector(REALSXP, 2 + race.design.terms);
  REAL(out)[0] = race.whole->item_variance;
  REAL(out)[1] = race.whole->arm_variance;
  memcpy(REAL(out) + 2, race.design.variance,
         (size_t)race.design.terms * sizeof(double));
  return out;
}
