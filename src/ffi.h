#ifndef GI_FFI_H
#define GI_FFI_H

#include <R.h>
#include <Rinternals.h>

#include "core/host.h"
#include "core/index.h"

/* R code checks what users pass. The checks here guard memory: they fail only
 * on a bug or on an object that was altered by hand. */

#define FFI_ANY_LENGTH (-1)

static inline void ffi_require(int holds, const char *expected) {
  if (!holds) {
    Rf_error("gittinsopt's C code expected %s. If no object was edited by "
             "hand, this is a bug in the package.",
             expected);
  }
}

/* ffi_values.c */
const double *ffi_doubles(SEXP x, R_xlen_t length);
const int *ffi_ints(SEXP x, R_xlen_t length);
double ffi_double(SEXP x);
int ffi_int(SEXP x, int lowest, int highest);
/* `count` places from 1 to `size`, counted from zero. */
const int *ffi_places(const gi_host *host, SEXP x, int count, int size);
int ffi_matrix_rows(SEXP x, int columns);
SEXP ffi_field(SEXP list, const char *name);
/* Stores `value` in a protected list, and returns its numbers. */
double *ffi_put(SEXP list, int position, SEXP value);
/* The least and the greatest of the numbers that are not NaN. */
SEXP ffi_extremes(SEXP x);

/* ffi_columns.c */
SEXP ffi_set_columns(SEXP env, SEXP at, SEXP values, SEXP names);
SEXP ffi_sum_in_order(SEXP trial, SEXP value, SEXP item, SEXP order);

/* ffi_contest.c */
SEXP ffi_bet_against(SEXP draws, SEXP rivals, SEXP holder, SEXP margin);
SEXP ffi_top_arm(SEXP score, SEXP tie_place, SEXP among);
SEXP ffi_nearest_rival(SEXP value, SEXP reach, SEXP likeness, SEXP open,
                       SEXP claimed, SEXP price, SEXP tie_place, SEXP entry_fee,
                       SEXP rivals, SEXP holder);

/* ffi_host.c */
void ffi_host_load(void);
gi_host ffi_host(void);
SEXP ffi_host_describe(void);

/* ffi_index.c */
void ffi_index_load(void);
const gi_index_table *ffi_index_table(void);
SEXP ffi_index(SEXP mean, SEXP sd, SEXP cost, SEXP gradient);
SEXP ffi_log_ei(SEXP mean, SEXP sd, SEXP threshold, SEXP gradient);

/* ffi_gp.c */
SEXP ffi_gp_fit(SEXP data, SEXP prior, SEXP start, SEXP tolerance);
SEXP ffi_gp_solve(SEXP data, SEXP theta, SEXP gradient);
SEXP ffi_gp_predict(SEXP model, SEXP x, SEXP weights, SEXP gradient);
SEXP ffi_precisions(SEXP factor);
SEXP ffi_stray_doubt(SEXP model, SEXP settings);
SEXP ffi_gp_append(SEXP model, SEXP point, SEXP noise);
SEXP ffi_gp_draw(SEXP model, SEXP x, SEXP normals);
SEXP ffi_nested_factor(SEXP model);
SEXP ffi_nested_predict(SEXP model, SEXP x, SEXP weights, SEXP count);

/* ffi_low_rank.c */
SEXP ffi_rank_one(SEXP known, SEXP weight, SEXP start, SEXP rounds, SEXP ridge);

/* ffi_optimizer.c */
SEXP ffi_apart(SEXP points, SEXP reach, SEXP most);
SEXP ffi_maximize(SEXP fn, SEXP starts, SEXP lower, SEXP upper, SEXP settings);

/* ffi_polytope.c */
SEXP ffi_polytope_points(SEXP list, SEXP targets, SEXP thresholds,
                         SEXP settings);

/* ffi_race.c */
SEXP ffi_race_new(SEXP plan);
SEXP ffi_race_add(SEXP model, SEXP sizes, SEXP arm, SEXP item, SEXP score);
SEXP ffi_race_targets(SEXP model, SEXP arms);
SEXP ffi_race_reach(SEXP model, SEXP arms, SEXP offers, SEXP side);
SEXP ffi_race_variances(SEXP model);

/* ffi_random.c */
SEXP ffi_random_uniform(SEXP count, SEXP key);

/* ffi_stages.c */
SEXP ffi_stage_table(SEXP sd, SEXP cost, SEXP at);
SEXP ffi_chain_index(SEXP transition, SEXP cost, SEXP reward, SEXP start);
SEXP ffi_discrete_index(SEXP values, SEXP probs, SEXP cost);
SEXP ffi_beta_table(SEXP items, SEXP batch, SEXP alpha, SEXP beta, SEXP cost);

#endif
