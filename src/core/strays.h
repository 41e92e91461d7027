#ifndef GI_STRAYS_H
#define GI_STRAYS_H

#include "host.h"

/* What the other results say of each. `factor` is U, n by n and upper
 * triangular, with U'U = K, the covariance of the results. */

/* The diagonal of K^-1: the precision of each result, given the others. */
void gi_precisions(const gi_host *host, int n, const double *factor,
                   double *precision);

typedef struct {
  double poor_limit; /* in sd, for a result below what the others predict */
  double good_limit;
  double least_variance;
  double tolerance; /* a change in a log variance that is not worth making */
  int rounds;
} gi_stray_rule;

/* The extra variance, `doubt`, that leaves no result past its limit. The worst
 * goes first, since a stray makes its neighbours look wrong too. `weights` are
 * K^-1 (y - mean). */
void gi_stray_doubt(const gi_host *host, int n, const double *factor,
                    const double *weights, const gi_stray_rule *rule,
                    double *doubt);

#endif
