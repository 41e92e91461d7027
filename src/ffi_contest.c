#include "ffi.h"

#include "core/bets.h"
#include "core/contest.h"

static SEXP arm_of(gi_pick pick) {
  return Rf_ScalarInteger(pick.arm < 0 ? NA_INTEGER : pick.arm + 1);
}

SEXP ffi_top_arm(SEXP score, SEXP tie_place, SEXP among) {
  const int arms = Rf_length(score);
  return arm_of(gi_top_arm(arms, ffi_doubles(score, arms),
                           ffi_ints(tie_place, arms),
                           Rf_isNull(among) ? NULL : ffi_ints(among, arms)));
}

/* The rival's `arm`, `index` and `reach`. */
SEXP ffi_nearest_rival(SEXP value, SEXP reach, SEXP likeness, SEXP open,
                       SEXP claimed, SEXP price, SEXP tie_place, SEXP entry_fee,
                       SEXP rivals, SEXP holder) {
  const int arms = Rf_length(rivals);
  const gi_field field = {.arms = arms,
                          .value = ffi_doubles(value, arms),
                          .reach = ffi_doubles(reach, arms),
                          .likeness = ffi_doubles(likeness, arms),
                          .open = ffi_ints(open, arms),
                          .claimed = ffi_doubles(claimed, arms),
                          .price = ffi_doubles(price, arms),
                          .tie_place = ffi_ints(tie_place, arms),
                          .entry_fee = ffi_double(entry_fee)};
  const gi_holder held = {
      .arm = ffi_int(ffi_field(holder, "arm"), 0, arms) - 1,
      .bar = ffi_double(ffi_field(holder, "bar")),
      .down = ffi_double(ffi_field(holder, "down")),
      .fade = ffi_double(ffi_field(holder, "fade")),
      .anchor = ffi_int(ffi_field(holder, "anchor"), 0, arms) - 1,
      .anchor_reach = ffi_double(ffi_field(holder, "anchor_reach"))};
  const gi_pick rival = gi_nearest_rival(&field, ffi_ints(rivals, arms), held);
  const double its_reach =
      rival.arm < 0 ? 0.0 : gi_rival_reach(&field, rival.arm, held);
  const char *names[] = {"arm", "index", "reach", ""};
  SEXP out = PROTECT(Rf_mkNamed(VECSXP, names));
  SET_VECTOR_ELT(out, 0, arm_of(rival));
  SET_VECTOR_ELT(out, 1, Rf_ScalarReal(rival.score));
  SET_VECTOR_ELT(out, 2, Rf_ScalarReal(its_reach));
  UNPROTECT(1);
  return out;
}

static gi_row open_row(SEXP row, int items) {
  const int count = Rf_length(row);
  const gi_row opened = {count < items ? count : items,
                         ffi_doubles(row, count)};
  return opened;
}

/* For each of a list of `rivals`. The `holder` may be NULL. */
SEXP ffi_bet_against(SEXP draws, SEXP rivals, SEXP holder, SEXP margin) {
  const gi_host host = ffi_host();
  const int items = Rf_length(ffi_field(draws, "weight"));
  const gi_draws opened = {
      .items = items,
      .finite = ffi_int(ffi_field(draws, "finite"), 0, 1),
      .weight = ffi_doubles(ffi_field(draws, "weight"), items),
      .stake = ffi_doubles(ffi_field(draws, "stake"), items),
      .ends_round = ffi_ints(ffi_field(draws, "ends_round"), items)};
  ffi_require(TYPEOF(rivals) == VECSXP && items > 0, "a race's rows");
  const gi_row none = {0, NULL};
  const gi_row held = Rf_isNull(holder) ? none : open_row(holder, items);
  const double lead = ffi_double(margin);
  SEXP out = PROTECT(Rf_allocVector(REALSXP, Rf_length(rivals)));
  double *wealth = REAL(out);
  for (int i = 0; i < Rf_length(rivals); i++) {
    wealth[i] = gi_bet_against(&opened, open_row(VECTOR_ELT(rivals, i), items),
                               Rf_isNull(holder) ? NULL : &held, lead);
    if (i % 256 == 255) {
      host.poll();
    }
  }
  UNPROTECT(1);
  return out;
}
