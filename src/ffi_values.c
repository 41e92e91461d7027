#include "ffi.h"

#include <string.h>

static int has_length(SEXP x, R_xlen_t length) {
  return length == FFI_ANY_LENGTH || Rf_xlength(x) == length;
}

const double *ffi_doubles(SEXP x, R_xlen_t length) {
  ffi_require(TYPEOF(x) == REALSXP && has_length(x, length),
              "doubles, of a matching length");
  return REAL(x);
}

const int *ffi_ints(SEXP x, R_xlen_t length) {
  ffi_require((TYPEOF(x) == INTSXP || TYPEOF(x) == LGLSXP) &&
                  has_length(x, length),
              "integers, of a matching length");
  return INTEGER(x);
}

double ffi_double(SEXP x) {
  return ffi_doubles(x, 1)[0];
}

int ffi_int(SEXP x, int lowest, int highest) {
  const int value = ffi_ints(x, 1)[0];
  ffi_require(value >= lowest && value <= highest, "an integer in range");
  return value;
}

const int *ffi_places(const gi_host *host, SEXP x, int count, int size) {
  const int *given = ffi_ints(x, count);
  int *out = gi_ints(host, (size_t)count);
  for (int i = 0; i < count; i++) {
    ffi_require(given[i] >= 1 && given[i] <= size, "places in range");
    out[i] = given[i] - 1;
  }
  return out;
}

int ffi_matrix_rows(SEXP x, int columns) {
  ffi_require(TYPEOF(x) == REALSXP && Rf_isMatrix(x) &&
                  (columns == FFI_ANY_LENGTH || Rf_ncols(x) == columns),
              "a matrix of doubles, of a matching width");
  return Rf_nrows(x);
}

SEXP ffi_field(SEXP list, const char *name) {
  ffi_require(TYPEOF(list) == VECSXP, "a list");
  SEXP names = Rf_getAttrib(list, R_NamesSymbol);
  for (R_xlen_t i = 0; i < Rf_xlength(names); i++) {
    if (strcmp(CHAR(STRING_ELT(names, i)), name) == 0) {
      return VECTOR_ELT(list, i);
    }
  }
  ffi_require(0, name);
  return R_NilValue;
}

double *ffi_put(SEXP list, int position, SEXP value) {
  SET_VECTOR_ELT(list, position, value);
  return REAL(value);
}

SEXP ffi_extremes(SEXP x) {
  const double *values = ffi_doubles(x, FFI_ANY_LENGTH);
  const R_xlen_t n = Rf_xlength(x);
  double least = R_PosInf;
  double greatest = R_NegInf;
  for (R_xlen_t i = 0; i < n; i++) {
    least = values[i] < least ? values[i] : least;
    greatest = values[i] > greatest ? values[i] : greatest;
  }
  SEXP ends = Rf_allocVector(REALSXP, 2);
  REAL(ends)[0] = least;
  REAL(ends)[1] = greatest;
  return ends;
}
