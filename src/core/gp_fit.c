#include "gp_fit.h"

#include <math.h>
#include <string.h>

#include "cholesky.h"
#include "normal.h"
#include "optimizer.h"

/* Jitter grows a hundredfold at each failure, from this share of the variance.
 */
#define FIRST_JITTER 1e-12
#define JITTER_TRIES 6

#define MOST_EVALUATIONS 200

typedef struct {
  const gi_host *host;
  const gi_backend *backend;
  const gi_gp_data *data;
  gi_gp gp;
  gi_points points;
  double nugget;
  double *lengthscale;
  double *scaled;
  double *cap;
  double *matrix; /* lower triangle: K, then its factor, then its inverse */
  double *slope;  /* packed below the diagonal, column after column */
  double *column;
  double *panel;
} workspace;

static workspace new_workspace(const gi_host *host, const gi_gp_data *data,
                               double *matrix, int for_gradient) {
  const size_t n = (size_t)data->gp.n;
  const size_t inputs = (size_t)data->gp.inputs;
  workspace w = {.host = host,
                 .backend = gi_backend_choose(host->simd),
                 .data = data,
                 .gp = data->gp,
                 .lengthscale = gi_doubles(host, inputs),
                 .scaled = gi_doubles(host, n * inputs),
                 .cap = gi_doubles(host, inputs),
                 .slope =
                     for_gradient ? gi_doubles(host, n * (n - 1) / 2) : NULL,
                 .column = gi_doubles(host, n)};
  w.panel = gi_aligned_doubles(host, n * w.backend->panel_width);
  w.matrix = matrix;
  w.gp.lengthscale = w.lengthscale;
  return w;
}

static void set_theta(workspace *w, const double *theta) {
  const int inputs = w->gp.inputs;
  for (int k = 0; k < inputs; k++) {
    w->lengthscale[k] = exp(theta[k]);
  }
  w->gp.variance = exp(theta[inputs]);
  w->nugget = exp(theta[inputs + 1]);
  w->points = gi_gp_scale(&w->gp, w->gp.x, w->gp.n, w->scaled, w->cap);
}

static gi_points points_after(const workspace *w, int j) {
  gi_points rest = w->points;
  rest.values += j + 1;
  rest.count -= j + 1;
  return rest;
}

static double noise_of(const workspace *w, int j) {
  const gi_gp_data *data = w->data;
  return w->nugget * data->share[j] + data->noise[j] + data->doubt[j];
}

/* To column j of the covariance, from its diagonal down. */
static void add_shift(const gi_gp_data *data, int j, double *diagonal) {
  for (int i = j; data->block[j] > 0 && i < data->gp.n; i++) {
    diagonal[i - j] += data->block[i] == data->block[j] ? data->shift : 0.0;
  }
}

/* What row and column j, from the diagonal on, add to tr((a a' - K^-1) S), with
 * S the covariance of the shifts. */
static double shift_term(const gi_gp_data *data, int j, const double *weights,
                         const double *inverse) {
  double sum = 0.0;
  for (int i = j; data->block[j] > 0 && i < data->gp.n; i++) {
    if (data->block[i] == data->block[j]) {
      sum += (i == j ? 1.0 : 2.0) * (weights[i] * weights[j] - inverse[i - j]);
    }
  }
  return data->shift * sum;
}

static void fill_covariance(const workspace *w, double jitter) {
  const size_t n = (size_t)w->gp.n;
  double *slope = w->slope;
  for (int j = 0; j < w->gp.n; j++) {
    const gi_points rest = points_after(w, j);
    double *diagonal = w->matrix + j * n + j;
    *diagonal = w->gp.variance + noise_of(w, j) + jitter;
    w->backend->distances(&rest, w->scaled + j, n, diagonal + 1);
    w->backend->covariances(w->gp.kernel, w->gp.variance, (size_t)rest.count,
                            diagonal + 1, slope);
    add_shift(w->data, j, diagonal);
    slope = slope ? slope + rest.count : NULL;
  }
}

static gi_status factorize(const workspace *w, double *jitter) {
  *jitter = 0.0;
  for (int attempt = 0; attempt <= JITTER_TRIES; attempt++) {
    fill_covariance(w, *jitter);
    if (w->backend->factorize(w->host, w->gp.n, w->matrix, w->panel) == GI_OK) {
      return GI_OK;
    }
    *jitter = attempt == 0 ? FIRST_JITTER * w->gp.variance : 100.0 * *jitter;
  }
  return GI_NOT_POSITIVE_DEFINITE;
}

static double dot(int n, const double *a, const double *b) {
  double sum = 0.0;
  for (int i = 0; i < n; i++) {
    sum += a[i] * b[i];
  }
  return sum;
}

/* Returns (y - mean)' K^-1 (y - mean). */
static double solve_weights(const workspace *w, gi_gp_solution *out) {
  const int n = w->gp.n;
  double *ones = w->column;
  const int fit_mean = isnan(w->data->mean);
  out->mean = fit_mean ? 0.0 : w->data->mean;
  for (int i = 0; i < n; i++) {
    out->weights[i] = w->data->y[i] - out->mean;
    ones[i] = 1.0;
  }
  w->backend->solve_vector(n, w->matrix, 0, out->weights);
  if (fit_mean) {
    w->backend->solve_vector(n, w->matrix, 0, ones);
    out->mean = dot(n, ones, out->weights) / dot(n, ones, ones);
    for (int i = 0; i < n; i++) {
      out->weights[i] -= out->mean * ones[i];
    }
  }
  const double misfit = dot(n, out->weights, out->weights);
  w->backend->solve_vector(n, w->matrix, 1, out->weights);
  return misfit;
}

/* d log L = tr((a a' - K^-1) dK) / 2, with a the weights (Rasmussen and
 * Williams 2006, equation 5.9). A fitted mean adds nothing, being at its
 * optimum. The variance's term is what the noise leaves of tr(.. K). */
static void differentiate(const workspace *w, double misfit,
                          const gi_gp_solution *out) {
  const size_t n = (size_t)w->gp.n;
  const int inputs = w->gp.inputs;
  const double *weights = out->weights;
  const double *slope = w->slope;
  double trace = 0.0;
  double noise_term = 0.0;
  w->backend->invert(w->host, w->gp.n, w->matrix, w->panel);
  memset(out->gradient, 0, inputs * sizeof(double));
  for (int j = 0; j < w->gp.n; j++) {
    const gi_points rest = points_after(w, j);
    const double *inverse = w->matrix + j * n + j;
    const double own = weights[j] * weights[j] - inverse[0];
    trace += own * w->data->share[j];
    noise_term +=
        own * noise_of(w, j) + shift_term(w->data, j, weights, inverse);
    for (int i = 0; i < rest.count; i++) {
      w->column[i] =
          -2.0 * slope[i] * (weights[j] * weights[j + 1 + i] - inverse[i + 1]);
    }
    w->backend->weigh_distances(&rest, w->scaled + j, n, w->column,
                                out->gradient);
    slope += rest.count;
  }
  out->gradient[inputs] = 0.5 * (misfit - (double)n - noise_term);
  out->gradient[inputs + 1] = 0.5 * w->nugget * trace;
}

static gi_status evaluate(workspace *w, const double *theta,
                          gi_gp_solution *out) {
  const size_t n = (size_t)w->gp.n;
  set_theta(w, theta);
  if (factorize(w, &out->jitter) != GI_OK) {
    return GI_NOT_POSITIVE_DEFINITE;
  }
  const double misfit = solve_weights(w, out);
  out->log_likelihood = (double)n * GI_LOG_NORMAL_PEAK - 0.5 * misfit;
  for (size_t j = 0; j < n; j++) {
    out->log_likelihood -= log(w->matrix[j * n + j]);
  }
  if (out->gradient) {
    differentiate(w, misfit, out);
  }
  return GI_OK;
}

gi_status gi_gp_solve(const gi_host *host, const gi_gp_data *data,
                      const double *theta, gi_gp_solution *solution) {
  workspace w =
      new_workspace(host, data, solution->factor, solution->gradient != NULL);
  gi_status status = evaluate(&w, theta, solution);
  if (status == GI_OK && solution->gradient) {
    /* The gradient used the factor up. */
    status = factorize(&w, &solution->jitter);
  }
  gi_cholesky_to_upper(data->gp.n, w.matrix);
  return status;
}

/* Turns the likelihood's gradient into that of the negated log posterior, and
 * returns the log prior. */
static double apply_prior(const gi_gp_prior *prior, int size,
                          const double *theta, double *gradient) {
  double log_prior = 0.0;
  for (int k = 0; k < size; k++) {
    if (prior->lower[k] == prior->upper[k]) {
      gradient[k] = 0.0;
      continue;
    }
    const double decay = prior->rate[k] * exp(theta[k]);
    const double offset = theta[k] - prior->centre[k];
    log_prior += prior->power[k] * theta[k] - decay -
                 0.5 * prior->precision[k] * offset * offset;
    gradient[k] =
        decay + prior->precision[k] * offset - prior->power[k] - gradient[k];
  }
  return log_prior;
}

double gi_gp_fit(const gi_host *host, const gi_gp_data *data,
                 const gi_gp_prior *prior, double tolerance, double *theta) {
  const size_t n = (size_t)data->gp.n;
  const int size = data->gp.inputs + 2;
  const gi_optimizer_settings settings = {.first_step = 0.5,
                                          .tolerance = tolerance,
                                          .most_evaluations = MOST_EVALUATIONS};
  workspace w = new_workspace(host, data, gi_doubles(host, n * n), 1);
  gi_gp_solution at = {.weights = gi_doubles(host, n),
                       .gradient = gi_doubles(host, (size_t)size)};
  gi_optimizer search;
  gi_optimizer_start(host, &search, size, theta, prior->lower, prior->upper,
                     &settings);
  while (!search.done) {
    double loss = INFINITY;
    if (evaluate(&w, search.trial, &at) == GI_OK) {
      loss = -at.log_likelihood -
             apply_prior(prior, size, search.trial, at.gradient);
    }
    gi_optimizer_tell(&search, loss, at.gradient);
  }
  memcpy(theta, search.x, size * sizeof(double));
  return -search.value;
}
