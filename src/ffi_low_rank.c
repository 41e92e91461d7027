#include "ffi.h"

#include <limits.h>
#include <string.h>

#include "core/low_rank.h"

/* One fit from `start`: a list of its `left` and `right` factors. */
SEXP ffi_rank_one(SEXP known, SEXP weight, SEXP start, SEXP rounds,
                  SEXP ridge) {
  const gi_host host = ffi_host();
  const int count = Rf_length(weight);
  const int rows = Rf_length(start);
  const int columns = ffi_int(ffi_field(known, "columns"), 1, INT_MAX);
  const gi_cells cells = {
      rows,
      columns,
      count,
      ffi_places(&host, ffi_field(known, "row"), count, rows),
      ffi_places(&host, ffi_field(known, "column"), count, columns),
      ffi_doubles(ffi_field(known, "value"), count)};
  const char *names[] = {"left", "right", ""};
  SEXP out = PROTECT(Rf_mkNamed(VECSXP, names));
  double *left = ffi_put(out, 0, Rf_allocVector(REALSXP, rows));
  double *right = ffi_put(out, 1, Rf_allocVector(REALSXP, columns));
  memcpy(left, ffi_doubles(start, rows), (size_t)rows * sizeof(double));
  gi_rank_one(&cells, ffi_doubles(weight, count), ffi_int(rounds, 1, 1000),
              ffi_double(ridge), left, right,
              gi_doubles(&host, (size_t)(rows > columns ? rows : columns)));
  UNPROTECT(1);
  return out;
}
