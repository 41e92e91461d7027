#include "gp_predict.h"

#include <math.h>

#ifdef _OPENMP
#include <omp.h>
#endif

#define WIDEST_PANEL 128

/* In multiply-adds: the least worth waking a thread for, and about how much to
 * do between polls. */
#define THREAD_WORK 1e6
#define POLL_WORK 2e8

/* Panels filled by threads before the main thread hands them to the BLAS. */
#define BLAS_PANELS 8

typedef struct {
  const gi_gp *gp;
  const gi_backend *backend;
  const gi_prediction *wanted;
  const double *factor;
  gi_points data;
  int width;
} prediction_job;

/* Scratch for `width` consecutive points, which run fastest in each array. */
typedef struct {
  double *points;     /* width by inputs */
  double *covariance; /* width by n; solved in place */
  double *slope;      /* width by n, or NULL */
  int first;
  int count; /* of real points; the rest repeat the last */
} panel;

static int thread_number(void) {
#ifdef _OPENMP
  return omp_get_thread_num();
#else
  return 0;
#endif
}

static void fill_panel(const prediction_job *job, int number, panel *p) {
  const gi_gp *gp = job->gp;
  const gi_prediction *wanted = job->wanted;
  const size_t width = (size_t)job->width;
  const size_t m = (size_t)wanted->m;
  p->first = number * job->width;
  p->count =
      wanted->m - p->first < job->width ? wanted->m - p->first : job->width;
  for (int k = 0; k < gp->inputs; k++) {
    const double inverse = 1.0 / gp->lengthscale[k];
    const double *input = wanted->x + k * m + p->first;
    for (int i = 0; i < job->width; i++) {
      p->points[k * width + i] =
          input[i < p->count ? i : p->count - 1] * inverse;
    }
  }
  const gi_points points = {p->points, job->data.cap, width, job->width,
                            gp->inputs};
  for (int j = 0; j < gp->n; j++) {
    job->backend->distances(&points, job->data.values + j, job->data.stride,
                            p->covariance + j * width);
  }
  job->backend->covariances(gp->kernel, gp->variance, width * gp->n,
                            p->covariance, p->slope);
  for (int c = 0; c < wanted->columns; c++) {
    const double *weight = wanted->weights + (size_t)c * gp->n;
    double sum[WIDEST_PANEL];
    job->backend->sum_panel(gp->n, weight, job->width, p->covariance, sum);
    for (int i = 0; i < p->count; i++) {
      wanted->sums[c * m + p->first + i] = sum[i];
    }
  }
}

/* Leaves K^-1 k in the panel when gradients are wanted. */
static void solve_panel(const prediction_job *job, const panel *p) {
  const int n = job->gp->n;
  double explained[WIDEST_PANEL];
  job->backend->solve_panel(n, job->factor, n, 0, job->width, p->covariance);
  job->backend->sum_panel(n, NULL, job->width, p->covariance, explained);
  for (int i = 0; i < p->count; i++) {
    job->wanted->variance[p->first + i] =
        fmax(job->gp->variance - explained[i], 0.0);
  }
  if (p->slope) {
    job->backend->solve_panel(n, job->factor, n, 1, job->width, p->covariance);
  }
}

/* The gradient of sum_j weight[j] f_j, where `pull` holds the derivatives of
 * the f_j in squared distance. NULL weights are all 1. */
static void chain_to_inputs(const prediction_job *job, const panel *p,
                            const double *pull, const double *weight,
                            double *out) {
  const gi_gp *gp = job->gp;
  const size_t width = (size_t)job->width;
  for (int k = 0; k < gp->inputs; k++) {
    const double *data = job->data.values + k * job->data.stride;
    double sum[WIDEST_PANEL];
    job->backend->sum_offsets(gp->categorical[k] ? 0 : gp->n, weight,
                              job->width, pull, p->points + k * width, data,
                              sum);
    for (int i = 0; i < p->count; i++) {
      out[(size_t)k * job->wanted->m + p->first + i] =
          2.0 * sum[i] / gp->lengthscale[k];
    }
  }
}

static void differentiate_panel(const prediction_job *job, const panel *p) {
  const gi_prediction *wanted = job->wanted;
  const size_t n = (size_t)job->gp->n;
  const size_t slice = (size_t)wanted->m * job->gp->inputs;
  if (!p->slope) {
    return;
  }
  for (int c = 0; c < wanted->columns; c++) {
    chain_to_inputs(job, p, p->slope, wanted->weights + c * n,
                    wanted->sums_gradient + c * slice);
  }
  for (size_t i = 0; i < n * job->width; i++) {
    p->covariance[i] *= -2.0 * p->slope[i];
  }
  chain_to_inputs(job, p, p->covariance, NULL, wanted->variance_gradient);
}

static void run_in_threads(const prediction_job *job, panel *scratch, int from,
                           int to, int threads) {
  (void)threads;
#ifdef _OPENMP
#pragma omp parallel for num_threads(threads) if (threads > 1) schedule(guided)
#endif
  for (int number = from; number < to; number++) {
    panel own = scratch[thread_number()];
    fill_panel(job, number, &own);
    solve_panel(job, &own);
    differentiate_panel(job, &own);
  }
}

static void run_on_blas(const prediction_job *job, panel *scratch, int from,
                        int to, int threads) {
  (void)threads;
#ifdef _OPENMP
#pragma omp parallel for num_threads(threads) if (threads > 1)
#endif
  for (int number = from; number < to; number++) {
    fill_panel(job, number, &scratch[number - from]);
  }
  for (int number = from; number < to; number++) {
    solve_panel(job, &scratch[number - from]);
    differentiate_panel(job, &scratch[number - from]);
  }
}

static panel *allocate_panels(const gi_host *host, const prediction_job *job,
                              int count) {
  const size_t size = (size_t)job->width * job->gp->n;
  panel *panels = (panel *)host->allocate((size_t)count, sizeof(panel));
  for (int i = 0; i < count; i++) {
    panels[i].points = gi_doubles(host, (size_t)job->width * job->gp->inputs);
    panels[i].covariance = gi_aligned_doubles(host, size);
    panels[i].slope =
        job->wanted->sums_gradient ? gi_aligned_doubles(host, size) : NULL;
  }
  return panels;
}

void gi_gp_predict(const gi_host *host, const gi_gp *gp, const double *factor,
                   const gi_prediction *wanted) {
  if (wanted->m == 0) {
    return;
  }
  const gi_backend *backend = gi_backend_choose(host->simd);
  const int in_threads = backend->solves_in_threads;
  prediction_job job = {
      gp,
      backend,
      wanted,
      factor,
      gi_gp_scale(gp, gp->x, gp->n,
                  gi_doubles(host, (size_t)gp->n * gp->inputs),
                  gi_doubles(host, (size_t)gp->inputs)),
      backend->panel_width};
  if (!in_threads && wanted->m < job.width) {
    job.width = (wanted->m + 3) / 4 * 4;
  }
  const int panels = (wanted->m - 1) / job.width + 1;
  const double work = (wanted->sums_gradient ? 2.0 : 1.0) * job.width * gp->n *
                      (0.5 * gp->n + 3.0 * gp->inputs + 40.0);
  const int threads =
      panels > 1 && work * panels > THREAD_WORK ? host->threads : 1;
  const int at_once = in_threads
                          ? threads * (1 + (int)(POLL_WORK / work))
                          : 1 + (int)fmin(BLAS_PANELS - 1, POLL_WORK / work);
  panel *scratch = allocate_panels(
      host, &job, in_threads ? threads : (int)fmin(at_once, panels));
  for (int from = 0; from < panels; from += at_once) {
    const int to = panels - from < at_once ? panels : from + at_once;
    if (from > 0) {
      host->poll();
    }
    (in_threads ? run_in_threads : run_on_blas)(&job, scratch, from, to,
                                                threads);
  }
}
