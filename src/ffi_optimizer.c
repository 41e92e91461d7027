/* Climbs from many starts in lockstep, so that each round makes one call to a
 * vectorized R function, which spreads the starts over threads. */

#include "ffi.h"

#include <limits.h>

#include "core/optimizer.h"

/* One row for each search that is still going. */
static SEXP gather_trials(const gi_optimizer *searches, const int *live,
                          int count, int size) {
  SEXP points = Rf_allocMatrix(REALSXP, count, size);
  double *out = REAL(points);
  for (int i = 0; i < count; i++) {
    for (int k = 0; k < size; k++) {
      out[(size_t)k * count + i] = searches[live[i]].trial[k];
    }
  }
  return points;
}

/* Returns how many searches go on, and lists them in `live`. */
static int advance(SEXP fn, gi_optimizer *searches, int *live, int count,
                   double *downhill) {
  const int size = searches[0].size;
  SEXP points = PROTECT(gather_trials(searches, live, count, size));
  SEXP call = PROTECT(Rf_lang2(fn, points));
  SEXP answer = PROTECT(Rf_eval(call, R_BaseEnv));
  const double *value = ffi_doubles(ffi_field(answer, "value"), count);
  const double *gradient =
      ffi_doubles(ffi_field(answer, "gradient"), (R_xlen_t)count * size);
  int going = 0;
  for (int i = 0; i < count; i++) {
    gi_optimizer *search = &searches[live[i]];
    for (int k = 0; k < size; k++) {
      downhill[k] = -gradient[(size_t)k * count + i];
    }
    gi_optimizer_tell(search, -value[i], downhill);
    if (!search->done) {
      live[going++] = live[i];
    }
  }
  UNPROTECT(3);
  return going;
}

static double squared_distance(const double *a, const double *b, int size) {
  double sum = 0.0;
  for (int k = 0; k < size; k++) {
    sum += (a[k] - b[k]) * (a[k] - b[k]);
  }
  return sum;
}

/* The numbers of up to `most` columns, taken in order, each more than `reach`
 * from those taken before it. */
SEXP ffi_apart(SEXP points, SEXP reach, SEXP most) {
  const int size = ffi_matrix_rows(points, FFI_ANY_LENGTH);
  const int wanted = ffi_int(most, 1, INT_MAX);
  const double least = ffi_double(reach) * ffi_double(reach);
  const double *x = REAL(points);
  SEXP out = PROTECT(Rf_allocVector(INTSXP, wanted));
  int *taken = INTEGER(out);
  int count = 0;
  for (int j = 0; j < Rf_ncols(points) && count < wanted; j++) {
    int apart = 1;
    for (int i = 0; i < count && apart; i++) {
      apart = squared_distance(x + (size_t)j * size,
                               x + (size_t)(taken[i] - 1) * size, size) > least;
    }
    if (apart) {
      taken[count++] = j + 1;
    }
  }
  out = Rf_lengthgets(out, count);
  UNPROTECT(1);
  return out;
}

/* `starts`, `lower` and `upper` have one column per search. */
SEXP ffi_maximize(SEXP fn, SEXP starts, SEXP lower, SEXP upper, SEXP settings) {
  const gi_host host = ffi_host();
  const int size = ffi_matrix_rows(starts, FFI_ANY_LENGTH);
  const int count = Rf_ncols(starts);
  const double *low = ffi_doubles(lower, Rf_xlength(starts));
  const double *high = ffi_doubles(upper, Rf_xlength(starts));
  const gi_optimizer_settings chosen = {
      ffi_double(ffi_field(settings, "first_step")),
      ffi_double(ffi_field(settings, "tolerance")),
      ffi_int(ffi_field(settings, "evaluations"), 1, INT_MAX)};
  gi_optimizer *searches =
      (gi_optimizer *)host.allocate((size_t)count, sizeof(gi_optimizer));
  int *live = gi_ints(&host, (size_t)count);
  double *downhill = gi_doubles(&host, (size_t)size);
  for (int i = 0; i < count; i++) {
    const size_t first = (size_t)i * size;
    gi_optimizer_start(&host, &searches[i], size, REAL(starts) + first,
                       low + first, high + first, &chosen);
    live[i] = i;
  }
  for (int going = count; going > 0;) {
    host.poll();
    going = advance(fn, searches, live, going, downhill);
  }
  const char *names[] = {"x", "value", ""};
  SEXP out = PROTECT(Rf_mkNamed(VECSXP, names));
  double *x = ffi_put(out, 0, Rf_allocMatrix(REALSXP, count, size));
  double *value = ffi_put(out, 1, Rf_allocVector(REALSXP, count));
  for (int i = 0; i < count; i++) {
    value[i] = -searches[i].value;
    for (int k = 0; k < size; k++) {
      x[(size_t)k * count + i] = searches[i].x[k];
    }
  }
  UNPROTECT(1);
  return out;
}
