#include "strays.h"

#include <math.h>
#include <string.h>

#include "backend.h"

/* A panel solves for this many columns of K^-1 in the time of about one. */
#define FETCHED GI_TUNED_WIDTH

/* Column i of U^-T starts at row i, so it needs only the corner from there. */
void gi_precisions(const gi_host *host, int n, const double *factor,
                   double *precision) {
  const gi_backend *backend = gi_backend_choose(host->simd);
  const size_t width = (size_t)backend->panel_width;
  double *panel = gi_aligned_doubles(host, width * n);
  double *sums = gi_doubles(host, width);
  for (size_t first = 0; first < (size_t)n; first += width) {
    const size_t rest = n - first;
    const size_t count = rest < width ? rest : width;
    host->poll();
    memset(panel, 0, width * rest * sizeof(double));
    for (size_t lane = 0; lane < count; lane++) {
      panel[lane * width + lane] = 1.0;
    }
    backend->solve_panel((int)rest, factor + first * n + first, n, 0,
                         (int)width, panel);
    backend->sum_panel((int)rest, NULL, (int)width, panel, sums);
    memcpy(precision + first, sums, count * sizeof(double));
  }
}

typedef struct {
  int n;
  const double *factor;
  const gi_backend *backend;
  double *weights;
  double *precision;
  double *wanted; /* the doubt that would put each result at its limit */
  double *change; /* the ratio, at least 1, by which that moves its variance */
  double *panel;  /* columns of the undoubted K^-1 */
  int fetched[FETCHED];
} mending;

/* Returns the result that is furthest from its wanted doubt. */
static int find_worst(const mending *m, const gi_stray_rule *rule,
                      const double *doubt) {
  int worst = 0;
  for (int i = 0; i < m->n; i++) {
    const double variance = 1.0 / m->precision[i];
    const double error = m->weights[i] * variance;
    const double own = fmax(variance - doubt[i], rule->least_variance);
    const double sd =
        error / (error > 0.0 ? rule->good_limit : rule->poor_limit);
    m->wanted[i] = fmax(sd * sd - own, 0.0);
    const double ratio = (own + m->wanted[i]) / (own + doubt[i]);
    m->change[i] = fmax(ratio, 1.0 / ratio);
    worst = m->change[i] > m->change[worst] ? i : worst;
  }
  return worst;
}

/* The lane that holds the column of the `worst`. If none does, the next worst
 * are fetched with it, which uses `change` up. */
static int lane_of(mending *m, int worst) {
  for (int lane = 0; lane < FETCHED; lane++) {
    if (m->fetched[lane] == worst) {
      return lane;
    }
  }
  memset(m->panel, 0, (size_t)FETCHED * m->n * sizeof(double));
  for (int lane = 0; lane < FETCHED; lane++) {
    m->fetched[lane] = worst;
    m->panel[worst * FETCHED + lane] = 1.0;
    m->change[worst] = 0.0;
    for (int i = 0; i < m->n; i++) {
      worst = m->change[i] > m->change[worst] ? i : worst;
    }
  }
  m->backend->solve_panel(m->n, m->factor, m->n, 0, FETCHED, m->panel);
  m->backend->solve_panel(m->n, m->factor, m->n, 1, FETCHED, m->panel);
  return 0;
}

/* Takes `loss` times the outer square of `column` off K^-1, unless rounding
 * would leave it indefinite. */
static int discount(const mending *m, int worst, const double *column,
                    double loss) {
  for (int i = 0; i < m->n; i++) {
    if (!(m->precision[i] > loss * column[i] * column[i])) {
      return 0;
    }
  }
  const double pull = loss * m->weights[worst];
  for (int i = 0; i < m->n; i++) {
    m->precision[i] -= loss * column[i] * column[i];
    m->weights[i] -= pull * column[i];
  }
  return 1;
}

void gi_stray_doubt(const gi_host *host, int n, const double *factor,
                    const double *weights, const gi_stray_rule *rule,
                    double *doubt) {
  const size_t size = (size_t)n;
  mending m = {.n = n,
               .factor = factor,
               .backend = gi_backend_choose(host->simd),
               .weights = gi_doubles(host, size),
               .precision = gi_doubles(host, size),
               .wanted = gi_doubles(host, size),
               .change = gi_doubles(host, size),
               .panel = gi_aligned_doubles(host, FETCHED * size)};
  for (int lane = 0; lane < FETCHED; lane++) {
    m.fetched[lane] = -1;
  }
  double *columns = gi_doubles(host, size * rule->rounds);
  double *losses = gi_doubles(host, (size_t)rule->rounds);
  memcpy(m.weights, weights, size * sizeof(double));
  memset(doubt, 0, size * sizeof(double));
  gi_precisions(host, n, factor, m.precision);
  for (int round = 0; round < rule->rounds; round++) {
    const int worst = find_worst(&m, rule, doubt);
    if (!(log(m.change[worst]) >= rule->tolerance)) {
      return;
    }
    host->poll();
    const double *undoubted = m.panel + lane_of(&m, worst);
    double *column = columns + round * size;
    for (size_t i = 0; i < size; i++) {
      column[i] = undoubted[i * FETCHED];
    }
    for (int earlier = 0; earlier < round; earlier++) {
      const double *lost = columns + earlier * size;
      const double times = losses[earlier] * lost[worst];
      for (size_t i = 0; i < size; i++) {
        column[i] -= times * lost[i];
      }
    }
    const double added = m.wanted[worst] - doubt[worst];
    losses[round] = added / (1.0 + added * column[worst]);
    if (!discount(&m, worst, column, losses[round])) {
      return;
    }
    doubt[worst] = m.wanted[worst];
  }
}
