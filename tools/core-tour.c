/* Runs the core without R, for platforms that we can only emulate.
 *
 *   core-tour LANES...         for each, lines of backend, label and value
 *   core-tour lapack LANES...  the same, leaving most matrices to LAPACK
 *   core-tour fit LANES        one likelihood and gradient at n = 500, to count
 *                              instructions; at 0 lanes, only the preparation
 */

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "beta.h"
#include "bets.h"
#include "chain.h"
#include "gp_fit.h"
#include "gp_predict.h"
#include "index.h"
#include "nested.h"
#include "polytope.h"
#include "random.h"
#include "stages.h"
#include "strays.h"

#define INPUTS 6
#define THETA (INPUTS + 2)

static const int categorical[INPUTS] = {0, 0, 0, 0, 0, 1};
static const double lengthscale[INPUTS] = {0.3, 0.5, 0.9, 2.0, 0.7, 1.5};
static const double zeros[THETA];

/* Full of NaN, so that reading what was never written shows. */
static void *allocate(size_t count, size_t size) {
  void *memory = malloc(count * size);
  if (!memory) {
    abort();
  }
  return memset(memory, 0xff, count * size);
}

static void never_interrupt(void) {
}

static gi_host host = {allocate, never_interrupt, 2, 1, INT_MAX};

static void show(const char *label, size_t count, const double *values) {
  for (size_t i = 0; i < count; i++) {
    printf("%s %s %.17g\n", gi_backend_choose(host.simd)->name, label,
           values[i]);
  }
}

static void require(gi_status status) {
  if (status != GI_OK) {
    abort();
  }
}

static double *uniforms(int count, double key) {
  double *values = gi_doubles(&host, (size_t)count);
  gi_random_uniform(&key, 1, values, (size_t)count);
  return values;
}

static double *points(int count, double key) {
  double *x = uniforms(count * INPUTS, key);
  for (int i = count * (INPUTS - 1); i < count * INPUTS; i++) {
    x[i] = floor(3.0 * x[i]);
  }
  return x;
}

static gi_gp_data some_data(gi_kernel kernel, int n, double *theta) {
  const double *x = points(n, 1.0);
  double *y = uniforms(n, 2.0);
  double *noise = uniforms(n, 3.0);
  int *block = gi_ints(&host, (size_t)n);
  for (int i = 0; i < n; i++) {
    y[i] = 0.3 * y[i] + sin(5.0 * x[i]) * x[n + i] + x[2 * n + i];
    noise[i] *= 0.01;
    block[i] = i < 30 ? i % 3 : 0;
  }
  for (int k = 0; k < INPUTS; k++) {
    theta[k] = log(lengthscale[k]);
  }
  theta[INPUTS] = log(1.3);
  theta[INPUTS + 1] = log(0.05);
  return (gi_gp_data){
      .gp = {kernel, n, INPUTS, x, categorical, lengthscale, 1.3},
      .y = y,
      .noise = noise,
      .doubt = noise,
      .share = uniforms(n, 4.0),
      .block = block,
      .shift = 0.1,
      .mean = NAN};
}

/* Within `reach` of theta, under a standard normal prior around it. */
static double fit(const gi_gp_data *data, double *theta, double reach) {
  double centre[THETA], lower[THETA], upper[THETA], ones[THETA];
  for (int k = 0; k < THETA; k++) {
    centre[k] = theta[k];
    lower[k] = theta[k] - reach;
    upper[k] = theta[k] + reach;
    ones[k] = 1.0;
  }
  const gi_gp_prior prior = {lower, upper, zeros, zeros, centre, ones};
  return gi_gp_fit(&host, data, &prior, 1e-3, theta);
}

static void tour_gp(gi_kernel kernel, int n, int m) {
  double theta[THETA];
  const size_t size = (size_t)n;
  const gi_gp_data data = some_data(kernel, n, theta);
  gi_gp_solution solved = {.weights = gi_doubles(&host, size),
                           .factor = gi_doubles(&host, size * size),
                           .gradient = gi_doubles(&host, THETA)};
  require(gi_gp_solve(&host, &data, theta, &solved));
  show("likelihood", 1, &solved.log_likelihood);
  show("likelihood_gradient", THETA, solved.gradient);
  show("factor", size, solved.factor + (size - 1) * size);
  show("weights", size, solved.weights);
  double *by_result = gi_doubles(&host, size);
  gi_precisions(&host, n, solved.factor, by_result);
  show("precision", size, by_result);
  const gi_stray_rule strict = {0.5, 1.0, 1e-10, 0.1, 20};
  gi_stray_doubt(&host, n, solved.factor, solved.weights, &strict, by_result);
  show("doubt", size, by_result);

  const size_t slopes = (size_t)m * INPUTS;
  const gi_prediction predicted = {points(m, 5.0),
                                   m,
                                   solved.weights,
                                   1,
                                   gi_doubles(&host, (size_t)m),
                                   gi_doubles(&host, (size_t)m),
                                   gi_doubles(&host, slopes),
                                   gi_doubles(&host, slopes)};
  gi_gp_predict(&host, &data.gp, solved.factor, &predicted);
  show("mean", (size_t)m, predicted.sums);
  show("variance", (size_t)m, predicted.variance);
  show("mean_gradient", slopes, predicted.sums_gradient);
  show("variance_gradient", slopes, predicted.variance_gradient);

  const gi_nested nested = {data.gp, 0.5};
  const int sets[] = {n, n / 2};
  const gi_nested_prediction walks = {
      predicted.x, m, data.y, sets, 2, predicted.sums, predicted.sums_gradient};
  require(gi_nested_factor(&host, &nested, 0.05, solved.factor));
  gi_nested_predict(&host, &nested, solved.factor, &walks);
  show("nested_sum", (size_t)m, walks.sum);
  show("nested_explained", 2 * (size_t)m, walks.explained);
}

static void tour_fit(void) {
  double theta[THETA];
  const gi_gp_data data = some_data(GI_MATERN52, 43, theta);
  const double height = fit(&data, theta, 5.0);
  show("fitted_height", 1, &height);
  show("fitted_theta", THETA, theta);
}

static void tour_indices(void) {
  static gi_index_table table;
  gi_index_table_fill(&table);
  for (int power = -300; power < 3; power += power < -20 ? 20 : 1) {
    const double found[] = {
        gi_gaussian_index(&table, 0.0, 1.0, pow(10.0, power), NULL),
        gi_log_improvement(0.1 * power, 1.0, 0.0, NULL)};
    show("index", 1, found);
    show("log_improvement", 1, found + 1);
  }
  const double sd[] = {1.0, 0.5, 0.2};
  const double cost[] = {0.1, 0.02, 0.3};
  double out[3], law[3];
  require(gi_stage_table(&host, &(gi_walk){3, sd, cost}, out, 3, sd, law));
  show("stage_table", 3, out);
  show("stage_law", 3, law);

  const gi_beta_test test = {12, 3, 1.5, 2.0, 0.01};
  double *index = gi_doubles(&host, gi_beta_states(&test));
  gi_beta_table(&host, &test, index);
  show("beta_table", gi_beta_states(&test), index);

  const double moves[] = {0.2, 0.0, 0.0, 0.5, 0.0, 0.0, 0.3, 0.0, 0.0};
  const double reward[] = {NAN, 1.0, 3.0};
  gi_chain_index(&host, &(gi_chain){3, moves, cost, reward}, 0, out, law);
  show("chain_index", 3, out);
}

static void tour_rest(void) {
  show("random", 9, uniforms(9, 0x1p52 + 1.0));

  const double ones[] = {1.0, 1.0, 1.0, 1.0, 1.0};
  const int ends[] = {1, 1, 1, 1, 1};
  const gi_row holder = {5, ones};
  const double wealth =
      gi_bet_against(&(gi_draws){5, 0, ones, ones, ends},
                     (gi_row){5, uniforms(5, 6.0)}, &holder, 0.01);
  show("bet", 1, &wealth);

  const double row[] = {0.48, 0.6, 0.64};
  const double level = 0.7, step = 0.25;
  const int held[] = {0, 0, 0};
  const gi_polytope plane = {3, 1, row, &level, &level, 1, &step, zeros, 1e-12};
  const gi_polytope_query query = {uniforms(3, 7.0), held, uniforms(3, 8.0), 5,
                                   50};
  double found[5 * 3];
  int complete = 0;
  const int count = gi_polytope_find(gi_polytope_start(&host, &plane), &query,
                                     found, &complete);
  show("polytope", 3 * (size_t)count, found);
}

/* Sizes leave every remainder of a vector, a tile and a panel. The last has
 * enough work for threads. */
static __attribute__((noinline)) void tour(void) {
  for (int n = 1; n <= 26; n++) {
    tour_gp((gi_kernel)(n % 3), n, 27 - n);
  }
  tour_gp(GI_MATERN52, 131, 101);
  tour_fit();
  tour_indices();
  tour_rest();
}

/* Each tour starts 16 bytes further down the stack than the last. */
static void tour_at(int depth) {
  volatile char shift[16 * depth];
  shift[0] = 0;
  tour();
  (void)shift[0];
}

int main(int count, char **arguments) {
  if (count == 3 && strcmp(arguments[1], "fit") == 0) {
    double theta[THETA];
    const gi_gp_data data = some_data(GI_MATERN52, 500, theta);
    host.simd = (int)strtol(arguments[2], NULL, 10);
    return host.simd > 0 && !isfinite(fit(&data, theta, 0.0));
  }
  const int hands_over = count > 1 && strcmp(arguments[1], "lapack") == 0;
  host.lapack_from = hands_over ? 3 : INT_MAX;
  for (int i = 1 + hands_over; i < count; i++) {
    host.simd = (int)strtol(arguments[i], NULL, 10);
    tour_at(i);
  }
  return 0;
}
