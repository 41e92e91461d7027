#ifndef GI_BACKEND_H
#define GI_BACKEND_H

#include "host.h"

typedef enum { GI_MATERN52, GI_MATERN32, GI_SQUARED_EXPONENTIAL } gi_kernel;

/* Points already divided by their lengthscales, one input after another.
 * Squared differences in input k count up to cap[k], which makes all levels of
 * a factor equally far apart. */
typedef struct {
  const double *values;
  const double *cap;
  size_t stride; /* from one input to the next */
  int count;
  int inputs;
} gi_points;

/* Every backend can solve a panel of this width. */
#define GI_TUNED_WIDTH 12

/* The inner loops of a Gaussian process, in one version per instruction set. A
 * point's result never depends on its neighbours in the array. */
typedef struct {
  const char *name;
  /* out[i] = squared distance from point i to `centre`, whose inputs lie
   * `step` apart. */
  void (*distances)(const gi_points *points, const double *centre, size_t step,
                    double *out);
  /* sums[k] += sum over i of weight[i] * input k's share of that distance. */
  void (*weigh_distances)(const gi_points *points, const double *centre,
                          size_t step, const double *weight, double *sums);
  /* Turns squared distances into covariances, in place. `slope`, unless NULL,
   * gets their derivatives in the squared distance. */
  void (*covariances)(gi_kernel kernel, double variance, size_t count,
                      double *values, double *slope);
  /* Replaces the lower triangle of an n by n `matrix` with its Cholesky factor.
   * The upper triangle and `panel`, panel_width by n, are scratch. */
  gi_status (*factorize)(const gi_host *host, int n, double *matrix,
                         double *panel);
  /* From what factorize() left to the lower triangle of the inverse. */
  void (*invert)(const gi_host *host, int n, double *matrix, double *panel);
  /* Replaces `x` with L^-1 x, or with L^-T x if `transposed`, where L is the
   * lower triangle that factorize() left. */
  void (*solve_vector)(int n, const double *factor, int transposed, double *x);
  /* Replaces the `width` by n matrix `panel` with panel U^-1, or with
   * panel U^-T if `transposed`. U is n by n and upper triangular, and its
   * columns lie `stride` apart. */
  void (*solve_panel)(int n, const double *factor, int stride, int transposed,
                      int width, double *panel);
  /* The sum of each of the panel's rows, weighted, or of its squares if
   * `weight` is NULL. `width` is a multiple of 4. */
  void (*sum_panel)(int n, const double *weight, int width, const double *panel,
                    double *sums);
  /* sums[i] = sum over j of weight[j] panel[i, j] (x[i] - centre[j]). NULL
   * weights are all 1. */
  void (*sum_offsets)(int n, const double *weight, int width,
                      const double *panel, const double *x,
                      const double *centre, double *sums);
  int panel_width;
  int solves_in_threads; /* if so, `width` must be panel_width */
} gi_backend;

/* The widest backend that this processor runs, of at most `lanes` lanes. The
 * reference backend has one. */
const gi_backend *gi_backend_choose(int lanes);

/* NULL where the compiler or the processor lacks them. */
const gi_backend *gi_backend_four_lanes(void);
const gi_backend *gi_backend_two_lanes(void);

#endif
