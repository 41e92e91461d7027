#include "ffi.h"

/* The bookkeeping that a race does at every step, where R's copies would take
 * longer than the mathematics. */

static int all_within(SEXP at, R_xlen_t length) {
  const int *place = INTEGER(at);
  for (R_xlen_t i = 0; i < Rf_xlength(at); i++) {
    if (place[i] < 1 || place[i] > length) {
      return 0;
    }
  }
  return 1;
}

/* Only where R would neither copy, convert nor grow the column. */
static int stored_in_place(SEXP column, SEXP at, SEXP value) {
  const R_xlen_t step = Rf_xlength(value) > 1;
  const int type = TYPEOF(column);
  if (MAYBE_SHARED(column) || ALTREP(column) || type != TYPEOF(value) ||
      type == CPLXSXP || type == RAWSXP || type == EXPRSXP ||
      TYPEOF(at) != INTSXP ||
      Rf_xlength(value) != (step ? Rf_xlength(at) : 1) ||
      !all_within(at, Rf_xlength(column))) {
    return 0;
  }
  const int *place = INTEGER(at);
  for (R_xlen_t i = 0; i < Rf_xlength(at); i++) {
    if (type == REALSXP) {
      REAL(column)[place[i] - 1] = REAL(value)[i * step];
    } else if (type == LGLSXP || type == INTSXP) {
      INTEGER(column)[place[i] - 1] = INTEGER(value)[i * step];
    } else if (type == STRSXP) {
      SET_STRING_ELT(column, place[i] - 1, STRING_ELT(value, i * step));
    } else {
      SET_VECTOR_ELT(column, place[i] - 1, VECTOR_ELT(value, i * step));
    }
  }
  return 1;
}

/* Runs `name[at] <- value` inside `env`, for each name and value. There, R
 * changes and grows the vector in place; from outside, it would copy it. */
SEXP ffi_set_columns(SEXP env, SEXP at, SEXP values, SEXP names) {
  ffi_require(Rf_isEnvironment(env) && Rf_isVector(at) &&
                  TYPEOF(values) == VECSXP && Rf_isString(names) &&
                  Rf_xlength(names) == Rf_xlength(values),
              "a study's columns");
  SEXP target = PROTECT(Rf_lang3(R_BracketSymbol, R_NilValue, at));
  SEXP call = PROTECT(Rf_lang3(Rf_install("<-"), target, R_NilValue));
  for (R_xlen_t k = 0; k < Rf_xlength(values); k++) {
    SEXP value = VECTOR_ELT(values, k);
    ffi_require(Rf_isVector(value), "a study's columns");
    SEXP name = Rf_installChar(STRING_ELT(names, k));
    SEXP column = PROTECT(Rf_eval(name, env));
    if (!stored_in_place(column, at, value)) {
      SETCADR(target, name);
      SETCADDR(call, value);
      Rf_eval(call, env);
    }
    UNPROTECT(1);
  }
  UNPROTECT(2);
  return R_NilValue;
}

/* sum(value[trial]) if item[trial] is the start of `order`, and else NA. */
SEXP ffi_sum_in_order(SEXP trial, SEXP value, SEXP item, SEXP order) {
  const R_xlen_t count = Rf_xlength(trial);
  if (count == 0 || count > Rf_xlength(order)) {
    return Rf_ScalarReal(NA_REAL);
  }
  const int *row = ffi_ints(trial, count);
  const int *wanted = ffi_ints(order, FFI_ANY_LENGTH);
  const double *values = ffi_doubles(value, FFI_ANY_LENGTH);
  const double *items = ffi_doubles(item, FFI_ANY_LENGTH);
  const R_xlen_t rows = Rf_xlength(value);
  ffi_require(rows <= Rf_xlength(item), "a study's columns");
  double sum = 0.0;
  for (R_xlen_t i = 0; i < count; i++) {
    if (row[i] < 1 || row[i] > rows || items[row[i] - 1] != wanted[i]) {
      return Rf_ScalarReal(NA_REAL);
    }
    sum += values[row[i] - 1];
  }
  return Rf_ScalarReal(sum);
}
