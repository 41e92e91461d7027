#include "ffi.h"

#include <R_ext/Rdynload.h>
#include <R_ext/Visibility.h>

/* The cast through void (*)(void) tells the compiler that it is intended. */
#define ENTRY(name, arguments)                                                 \
  { #name, (DL_FUNC)(void (*)(void))(name), arguments }

static const R_CallMethodDef entries[] = {
    ENTRY(ffi_extremes, 1),
    ENTRY(ffi_gp_append, 3),
    ENTRY(ffi_gp_draw, 3),
    ENTRY(ffi_gp_fit, 4),
    ENTRY(ffi_gp_predict, 4),
    ENTRY(ffi_gp_solve, 3),
    ENTRY(ffi_host_describe, 0),
    ENTRY(ffi_index, 4),
    ENTRY(ffi_log_ei, 4),
    ENTRY(ffi_maximize, 5),
    ENTRY(ffi_nested_factor, 1),
    ENTRY(ffi_nested_predict, 4),
    ENTRY(ffi_race_add, 5),
    ENTRY(ffi_race_new, 1),
    ENTRY(ffi_race_reach, 4),
    ENTRY(ffi_race_targets, 2),
    ENTRY(ffi_race_variances, 1),
    ENTRY(ffi_random_uniform, 2),
    ENTRY(ffi_beta_table, 5),
    ENTRY(ffi_chain_index, 4),
    ENTRY(ffi_discrete_index, 3),
    ENTRY(ffi_rank_one, 5),
    ENTRY(ffi_set_columns, 4),
    ENTRY(ffi_stage_table, 3),
    ENTRY(ffi_sum_in_order, 4),
    ENTRY(ffi_top_arm, 3),
    ENTRY(ffi_nearest_rival, 10),
    ENTRY(ffi_polytope_points, 4),
    ENTRY(ffi_bet_against, 4),
    ENTRY(ffi_apart, 3),
    ENTRY(ffi_precisions, 1),
    ENTRY(ffi_stray_doubt, 2),
    {NULL, NULL, 0},
};

attribute_visible void R_init_gittinsopt(DllInfo *dll);

void R_init_gittinsopt(DllInfo *dll) {
  R_registerRoutines(dll, NULL, entries, NULL, NULL);
  R_useDynamicSymbols(dll, FALSE);
  R_forceSymbols(dll, TRUE);
  ffi_host_load();
  ffi_index_load();
}
