#include "nested.h"

#include <string.h>

#include "cholesky.h"

static void add_constant(double constant, size_t count, double *values) {
  for (size_t i = 0; i < count; i++) {
    values[i] += constant;
  }
}

gi_status gi_nested_factor(const gi_host *host, const gi_nested *model,
                           double noise, double *factor) {
  const gi_backend *backend = gi_backend_choose(host->simd);
  const gi_gp *gp = &model->gp;
  const size_t n = (size_t)gp->n;
  gi_gp_cross(host, gp, gp->x, gp->n, gp->x, gp->n, factor);
  add_constant(model->constant, n * n, factor);
  for (size_t j = 0; j < n; j++) {
    factor[j * n + j] += noise;
  }
  const gi_status status = backend->factorize(
      host, gp->n, factor, gi_doubles(host, n * backend->panel_width));
  gi_cholesky_to_upper(gp->n, factor);
  return status;
}

/* Covariances of `width` points, from point `first` on, with the model's. Past
 * the last point it repeats. */
static void fill_panel(const gi_backend *backend, const gi_nested *model,
                       const gi_points *data, const gi_points *all, int first,
                       double *scaled, double *panel) {
  const size_t width = (size_t)backend->panel_width;
  for (int k = 0; k < all->inputs; k++) {
    for (int i = 0; i < (int)width; i++) {
      const int point = first + i < all->count ? first + i : all->count - 1;
      scaled[k * width + i] = all->values[k * all->stride + point];
    }
  }
  const gi_points points = {scaled, all->cap, width, (int)width, all->inputs};
  for (int j = 0; j < data->count; j++) {
    backend->distances(&points, data->values + j, data->stride,
                       panel + j * width);
  }
  backend->covariances(model->gp.kernel, model->gp.variance,
                       width * data->count, panel, NULL);
  add_constant(model->constant, width * data->count, panel);
}

/* From the smallest set outward, so that each square is summed once. */
static void sum_sets(const gi_backend *backend,
                     const gi_nested_prediction *wanted, const double *panel,
                     int first, int points, double *sums) {
  const int width = backend->panel_width;
  for (int set = wanted->sets - 1; set >= 0; set--) {
    const int innermost = set == wanted->sets - 1;
    const int from = innermost ? 0 : wanted->count[set + 1];
    backend->sum_panel(wanted->count[set] - from, NULL, width,
                       panel + (size_t)from * width, sums);
    double *out = wanted->explained + (size_t)set * wanted->m + first;
    for (int i = 0; i < points; i++) {
      out[i] = sums[i] + (innermost ? 0.0 : out[wanted->m + i]);
    }
  }
}

void gi_nested_predict(const gi_host *host, const gi_nested *model,
                       const double *factor,
                       const gi_nested_prediction *wanted) {
  const gi_backend *backend = gi_backend_choose(host->simd);
  const gi_gp *gp = &model->gp;
  const int width = backend->panel_width;
  const size_t inputs = (size_t)gp->inputs;
  double *cap = gi_doubles(host, inputs);
  const gi_points data =
      gi_gp_scale(gp, gp->x, gp->n, gi_doubles(host, gp->n * inputs), cap);
  const gi_points all = gi_gp_scale(gp, wanted->x, wanted->m,
                                    gi_doubles(host, wanted->m * inputs), cap);
  double *scaled = gi_doubles(host, width * inputs);
  double *panel = gi_doubles(host, (size_t)width * gp->n);
  double *sums = gi_doubles(host, (size_t)width);
  for (int first = 0; first < wanted->m; first += width) {
    const int points = wanted->m - first < width ? wanted->m - first : width;
    fill_panel(backend, model, &data, &all, first, scaled, panel);
    backend->solve_panel(gp->n, factor, gp->n, 0, width, panel);
    backend->sum_panel(gp->n, wanted->weights, width, panel, sums);
    memcpy(wanted->sum + first, sums, points * sizeof(double));
    sum_sets(backend, wanted, panel, first, points, sums);
    host->poll();
  }
}
