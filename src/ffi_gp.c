#include "ffi.h"

#include <limits.h>
#include <string.h>

#include "core/gp_fit.h"
#include "core/gp_predict.h"
#include "core/nested.h"
#include "core/strays.h"

static const double *field_doubles(SEXP list, const char *name,
                                   R_xlen_t length) {
  return ffi_doubles(ffi_field(list, name), length);
}

static gi_gp read_points(SEXP list) {
  SEXP x = ffi_field(list, "x");
  gi_gp gp = {.n = ffi_matrix_rows(x, FFI_ANY_LENGTH)};
  if (gp.n < 1) {
    Rf_error("A Gaussian process needs at least one observation.");
  }
  gp.inputs = Rf_ncols(x);
  gp.x = REAL(x);
  gp.categorical = ffi_ints(ffi_field(list, "categorical"), gp.inputs);
  gp.kernel = (gi_kernel)ffi_int(ffi_field(list, "kernel"), GI_MATERN52,
                                 GI_SQUARED_EXPONENTIAL);
  return gp;
}

static gi_gp_data read_data(SEXP list) {
  gi_gp_data data = {.gp = read_points(list)};
  data.y = field_doubles(list, "y", data.gp.n);
  data.noise = field_doubles(list, "noise", data.gp.n);
  data.doubt = field_doubles(list, "doubt", data.gp.n);
  data.share = field_doubles(list, "share", data.gp.n);
  data.block = ffi_ints(ffi_field(list, "block"), data.gp.n);
  data.shift = ffi_double(ffi_field(list, "shift"));
  data.mean = ffi_double(ffi_field(list, "mean"));
  return data;
}

static gi_gp read_covariance(SEXP list) {
  gi_gp gp = read_points(list);
  gp.lengthscale = field_doubles(list, "lengthscale", gp.inputs);
  gp.variance = ffi_double(ffi_field(list, "variance"));
  return gp;
}

static gi_gp read_model(SEXP list, const double **factor) {
  const gi_gp gp = read_covariance(list);
  *factor = field_doubles(list, "factor", (R_xlen_t)gp.n * gp.n);
  return gp;
}

SEXP ffi_gp_fit(SEXP data, SEXP prior, SEXP start, SEXP tolerance) {
  const gi_host host = ffi_host();
  const gi_gp_data observed = read_data(data);
  const int size = observed.gp.inputs + 2;
  const gi_gp_prior beliefs = {field_doubles(prior, "lower", size),
                               field_doubles(prior, "upper", size),
                               field_doubles(prior, "power", size),
                               field_doubles(prior, "rate", size),
                               field_doubles(prior, "centre", size),
                               field_doubles(prior, "precision", size)};
  const char *names[] = {"theta", "log_posterior", ""};
  SEXP out = PROTECT(Rf_mkNamed(VECSXP, names));
  double *theta = ffi_put(out, 0, Rf_allocVector(REALSXP, size));
  memcpy(theta, ffi_doubles(start, size), size * sizeof(double));
  const double height =
      gi_gp_fit(&host, &observed, &beliefs, ffi_double(tolerance), theta);
  ffi_put(out, 1, Rf_ScalarReal(height));
  UNPROTECT(1);
  return out;
}

/* NULL if the covariance will not factorize. */
SEXP ffi_gp_solve(SEXP data, SEXP theta, SEXP gradient) {
  const gi_host host = ffi_host();
  const gi_gp_data observed = read_data(data);
  const int n = observed.gp.n;
  const int size = observed.gp.inputs + 2;
  const char *names[] = {"factor", "weights", "gradient", "log_likelihood",
                         "mean",   "jitter",  ""};
  SEXP out = PROTECT(Rf_mkNamed(VECSXP, names));
  gi_gp_solution solution = {.gradient = NULL};
  solution.factor = ffi_put(out, 0, Rf_allocMatrix(REALSXP, n, n));
  solution.weights = ffi_put(out, 1, Rf_allocVector(REALSXP, n));
  if (ffi_int(gradient, 0, 1)) {
    solution.gradient = ffi_put(out, 2, Rf_allocVector(REALSXP, size));
  }
  const gi_status status =
      gi_gp_solve(&host, &observed, ffi_doubles(theta, size), &solution);
  ffi_put(out, 3, Rf_ScalarReal(solution.log_likelihood));
  ffi_put(out, 4, Rf_ScalarReal(solution.mean));
  ffi_put(out, 5, Rf_ScalarReal(solution.jitter));
  UNPROTECT(1);
  return status == GI_OK ? out : R_NilValue;
}

SEXP ffi_precisions(SEXP factor) {
  const gi_host host = ffi_host();
  const int n = ffi_matrix_rows(factor, Rf_nrows(factor));
  SEXP out = PROTECT(Rf_allocVector(REALSXP, n));
  gi_precisions(&host, n, REAL(factor), REAL(out));
  UNPROTECT(1);
  return out;
}

SEXP ffi_stray_doubt(SEXP model, SEXP settings) {
  const gi_host host = ffi_host();
  const double *factor = NULL;
  const int n = read_model(model, &factor).n;
  const double *limits = field_doubles(settings, "limits", 2);
  const gi_stray_rule rule = {
      limits[0], limits[1], ffi_double(ffi_field(settings, "least")),
      ffi_double(ffi_field(settings, "tolerance")),
      ffi_int(ffi_field(settings, "rounds"), 1, INT_MAX)};
  SEXP out = PROTECT(Rf_allocVector(REALSXP, n));
  gi_stray_doubt(&host, n, factor, field_doubles(model, "weights", n), &rule,
                 REAL(out));
  UNPROTECT(1);
  return out;
}

SEXP ffi_gp_predict(SEXP model, SEXP x, SEXP weights, SEXP gradient) {
  const gi_host host = ffi_host();
  const double *factor = NULL;
  const gi_gp gp = read_model(model, &factor);
  const int m = ffi_matrix_rows(x, gp.inputs);
  const int columns = (int)(Rf_xlength(weights) / gp.n);
  gi_prediction wanted = {.x = REAL(x),
                          .m = m,
                          .columns = columns,
                          .weights =
                              ffi_doubles(weights, (R_xlen_t)gp.n * columns)};
  const char *names[] = {"sums", "variance", "d_sums", "d_variance", ""};
  SEXP out = PROTECT(Rf_mkNamed(VECSXP, names));
  wanted.sums = ffi_put(out, 0, Rf_allocMatrix(REALSXP, m, columns));
  wanted.variance = ffi_put(out, 1, Rf_allocVector(REALSXP, m));
  if (ffi_int(gradient, 0, 1)) {
    wanted.sums_gradient =
        ffi_put(out, 2, Rf_allocMatrix(REALSXP, m, gp.inputs * columns));
    wanted.variance_gradient =
        ffi_put(out, 3, Rf_allocMatrix(REALSXP, m, gp.inputs));
  }
  gi_gp_predict(&host, &gp, factor, &wanted);
  UNPROTECT(1);
  return out;
}

SEXP ffi_gp_append(SEXP model, SEXP point, SEXP noise) {
  const gi_host host = ffi_host();
  const double *factor = NULL;
  const gi_gp gp = read_model(model, &factor);
  const char *names[] = {"factor", "jitter", ""};
  SEXP out = PROTECT(Rf_mkNamed(VECSXP, names));
  double *grown = ffi_put(out, 0, Rf_allocMatrix(REALSXP, gp.n + 1, gp.n + 1));
  const double jitter =
      gi_gp_append(&host, &gp, factor, ffi_doubles(point, gp.inputs),
                   ffi_double(noise), grown);
  ffi_put(out, 1, Rf_ScalarReal(jitter));
  UNPROTECT(1);
  return out;
}

SEXP ffi_gp_draw(SEXP model, SEXP x, SEXP normals) {
  const gi_host host = ffi_host();
  const double *factor = NULL;
  const gi_gp gp = read_model(model, &factor);
  const int m = ffi_matrix_rows(x, gp.inputs);
  const int draws = m > 0 ? (int)(Rf_xlength(normals) / m) : 0;
  const double *standard = ffi_doubles(normals, (R_xlen_t)m * draws);
  SEXP out = PROTECT(Rf_allocMatrix(REALSXP, m, draws));
  if (draws > 0) {
    gi_gp_draw(&host, &gp, factor, REAL(x), m, standard, draws, REAL(out));
  }
  UNPROTECT(1);
  return out;
}

/* NULL if the covariance will not factorize. */
SEXP ffi_nested_factor(SEXP model) {
  const gi_host host = ffi_host();
  const gi_nested nested = {read_covariance(model),
                            ffi_double(ffi_field(model, "constant"))};
  const double noise = ffi_double(ffi_field(model, "own"));
  SEXP out = PROTECT(Rf_allocMatrix(REALSXP, nested.gp.n, nested.gp.n));
  const gi_status status = gi_nested_factor(&host, &nested, noise, REAL(out));
  UNPROTECT(1);
  return status == GI_OK ? out : R_NilValue;
}

SEXP ffi_nested_predict(SEXP model, SEXP x, SEXP weights, SEXP count) {
  const gi_host host = ffi_host();
  const double *factor = NULL;
  const gi_nested nested = {read_model(model, &factor),
                            ffi_double(ffi_field(model, "constant"))};
  const int m = ffi_matrix_rows(x, nested.gp.inputs);
  gi_nested_prediction wanted = {.x = REAL(x),
                                 .m = m,
                                 .weights = ffi_doubles(weights, nested.gp.n),
                                 .count = ffi_ints(count, FFI_ANY_LENGTH),
                                 .sets = Rf_length(count)};
  for (int set = 0; set < wanted.sets; set++) {
    const int most = set > 0 ? wanted.count[set - 1] : nested.gp.n;
    if (wanted.count[set] < 0 || wanted.count[set] > most) {
      Rf_error("The sets of points are not nested.");
    }
  }
  const char *names[] = {"sum", "explained", ""};
  SEXP out = PROTECT(Rf_mkNamed(VECSXP, names));
  wanted.sum = ffi_put(out, 0, Rf_allocVector(REALSXP, m));
  wanted.explained = ffi_put(out, 1, Rf_allocMatrix(REALSXP, m, wanted.sets));
  gi_nested_predict(&host, &nested, factor, &wanted);
  UNPROTECT(1);
  return out;
}
