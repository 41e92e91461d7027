#ifndef GI_GP_FIT_H
#define GI_GP_FIT_H

#include "gp.h"

/* Hyperparameters travel as `theta`, of length inputs + 2: the logarithms of
 * the lengthscales, the variance and the nugget (a noise variance to be
 * fitted). */
typedef struct {
  gi_gp gp; /* its lengthscale and variance are ignored */
  const double *y;
  const double *noise; /* known variances, added to the nugget */
  const double *doubt; /* more variance, for observations that are discounted */
  const double *share; /* how much of the nugget each observation has */
  const int *block;    /* those with the same positive code share a shift */
  double shift;        /* its variance */
  double mean;         /* NaN: use the one of greatest likelihood */
} gi_gp_data;

/* The log prior of each entry t of theta is
 *   power t - rate exp(t) - precision (t - centre)^2 / 2,
 * which covers gamma and log-normal densities. Equal bounds fix an entry. */
typedef struct {
  const double *lower;
  const double *upper;
  const double *power;
  const double *rate;
  const double *centre;
  const double *precision;
} gi_gp_prior;

typedef struct {
  double log_likelihood;
  double mean;
  double jitter;    /* added to the diagonal so that it would factorize */
  double *weights;  /* n: K^-1 (y - mean) */
  double *factor;   /* n by n */
  double *gradient; /* of log_likelihood in theta, or NULL for none */
} gi_gp_solution;

gi_status gi_gp_solve(const gi_host *host, const gi_gp_data *data,
                      const double *theta, gi_gp_solution *solution);

/* Climbs from `theta` to a mode of the posterior, in place, and returns the log
 * posterior there, up to a constant: -Inf if nothing factorized. */
double gi_gp_fit(const gi_host *host, const gi_gp_data *data,
                 const gi_gp_prior *prior, double tolerance, double *theta);

#endif
