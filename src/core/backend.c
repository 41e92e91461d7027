/* The reference backend: plain loops, and the BLAS and LAPACK. */

#include "backend.h"

#include <math.h>
#include <string.h>

#include "blas.h"
#include "cholesky.h"

static double capped_square(double difference, double cap) {
  const double square = difference * difference;
  return square < cap ? square : cap;
}

static void distances(const gi_points *points, const double *centre,
                      size_t step, double *out) {
  for (int i = 0; i < points->count; i++) {
    out[i] = 0.0;
  }
  for (int k = 0; k < points->inputs; k++) {
    const double *input = points->values + k * points->stride;
    const double from = centre[k * step];
    const double cap = points->cap[k];
    for (int i = 0; i < points->count; i++) {
      out[i] += capped_square(input[i] - from, cap);
    }
  }
}

static void weigh_distances(const gi_points *points, const double *centre,
                            size_t step, const double *weight, double *sums) {
  for (int k = 0; k < points->inputs; k++) {
    const double *input = points->values + k * points->stride;
    double sum = 0.0;
    for (int i = 0; i < points->count; i++) {
      sum += weight[i] *
             capped_square(input[i] - centre[k * step], points->cap[k]);
    }
    sums[k] += sum;
  }
}

/* Rasmussen and Williams (2006), section 4.2. */
static void covariances(gi_kernel kernel, double variance, size_t count,
                        double *values, double *slope) {
  for (size_t i = 0; i < count; i++) {
    double derivative;
    if (kernel == GI_MATERN52) {
      const double s = sqrt(5.0 * values[i]);
      const double decay = variance * exp(-s);
      values[i] = (1.0 + s + s * s / 3.0) * decay;
      derivative = -5.0 / 6.0 * (1.0 + s) * decay;
    } else if (kernel == GI_MATERN32) {
      const double s = sqrt(3.0 * values[i]);
      const double decay = variance * exp(-s);
      values[i] = (1.0 + s) * decay;
      derivative = -1.5 * decay;
    } else {
      values[i] = variance * exp(-0.5 * values[i]);
      derivative = -0.5 * values[i];
    }
    if (slope) {
      slope[i] = derivative;
    }
  }
}

/* NOLINTBEGIN(readability-non-const-parameter): other backends use `panel`. */
static gi_status factorize(const gi_host *host, int n, double *matrix,
                           double *panel) {
  (void)panel;
  return gi_cholesky(host, n, matrix);
}

static void invert(const gi_host *host, int n, double *matrix, double *panel) {
  (void)panel;
  gi_cholesky_invert(host, n, matrix);
}
/* NOLINTEND(readability-non-const-parameter) */

static void solve_panel(int n, const double *factor, int stride, int transposed,
                        int width, double *panel) {
  const double one = 1.0;
  F77_CALL(dtrsm)
  ("R", "U", transposed ? "T" : "N", "N", &width, &n, &one, factor, &stride,
   panel, &width FCONE FCONE FCONE FCONE);
}

/* Loops of a fixed length of four are vectorized at -O2. */
static void sum_panel(int n, const double *weight, int width,
                      const double *panel, double *sums) {
  for (int i = 0; i < width; i += 4) {
    double sum[4] = {0.0, 0.0, 0.0, 0.0};
    for (int j = 0; j < n; j++) {
      const double *x = panel + (size_t)j * width + i;
      for (int lane = 0; lane < 4; lane++) {
        sum[lane] += (weight ? weight[j] : x[lane]) * x[lane];
      }
    }
    memcpy(sums + i, sum, sizeof sum);
  }
}

static void sum_offsets(int n, const double *weight, int width,
                        const double *panel, const double *x,
                        const double *centre, double *sums) {
  for (int i = 0; i < width; i += 4) {
    double sum[4] = {0.0, 0.0, 0.0, 0.0};
    for (int j = 0; j < n; j++) {
      const double *pull = panel + (size_t)j * width + i;
      const double times = weight ? weight[j] : 1.0;
      for (int lane = 0; lane < 4; lane++) {
        sum[lane] += times * pull[lane] * (x[i + lane] - centre[j]);
      }
    }
    memcpy(sums + i, sum, sizeof sum);
  }
}

static const gi_backend reference = {.name = "reference",
                                     .distances = distances,
                                     .weigh_distances = weigh_distances,
                                     .covariances = covariances,
                                     .factorize = factorize,
                                     .invert = invert,
                                     .solve_vector = gi_cholesky_solve,
                                     .solve_panel = solve_panel,
                                     .sum_panel = sum_panel,
                                     .sum_offsets = sum_offsets,
                                     .panel_width = 128,
                                     .solves_in_threads = 0};

const gi_backend *gi_backend_choose(int lanes) {
  const gi_backend *backend = lanes >= 4 ? gi_backend_four_lanes() : NULL;
  if (!backend && lanes >= 2) {
    backend = gi_backend_two_lanes();
  }
  return backend ? backend : &reference;
}
