#ifndef GI_VECTOR_TRIANGLE_H
#define GI_VECTOR_TRIANGLE_H

/* Triangular solves on panels of 12 right-hand sides, and the Cholesky factor
 * and inverse built from them. They spare users the reference BLAS, which is
 * several times slower, and threads may call the solves. */

#include <math.h>

#include "cholesky.h"
#include "host.h"
#include "vector.h"

/* A lower triangle and its right-hand sides, seen through strides. Negative
 * strides turn back substitution into forward substitution. */
typedef struct {
  int size;
  const double *entries;
  ptrdiff_t down;
  ptrdiff_t across;
  double *sides;
  ptrdiff_t next_side;
} triangle;

INLINE double *side(const triangle *t, int i) {
  return t->sides + i * t->next_side;
}

INLINE double entry(const triangle *t, int i, int k) {
  return t->entries[i * t->down + k * t->across];
}

/* Takes their multiples of the unknowns in [from, to) off `rows` sides, from
 * side i on. If `finish`, `to` is i, and those sides become unknowns too. This
 * is where the time goes: the running sums fill most of the registers. */
INLINE void reduce(const triangle *t, int i, int rows, int from, int to,
                   int finish) {
  vector sum[ROWS][PARTS];
  UNROLLED for (int r = 0; r < rows; r++) {
    EACH_PART(v) {
      sum[r][v] = load(side(t, i + r) + v * LANES);
    }
  }
  for (int k = from; k < to; k++) {
    if (OUTRUNS_MEMORY && rows == ROWS) {
      /* The next rows take turns, since a cache line lasts several steps. */
      const int ahead = i + 2 * ROWS <= t->size ? i + ROWS : i;
      __builtin_prefetch(t->entries + ahead * t->down +
                         (k & (ROWS - 1)) * t->down + k * t->across);
    }
    /* Along the shorter edge first, so that its values stay in registers. */
    UNROLLED for (int cell = 0; cell < rows * PARTS; cell++) {
      const int r = rows < PARTS ? cell % rows : cell / PARTS;
      const size_t v = rows < PARTS ? cell / rows : cell % PARTS;
      sum[r][v] = less_product(sum[r][v], load(side(t, k) + v * LANES),
                               all(entry(t, i + r, k)));
    }
  }
  UNROLLED for (int r = 0; r < rows; r++) {
    const vector scale = all(finish ? 1.0 / entry(t, i + r, i + r) : 1.0);
    EACH_PART(v) {
      sum[r][v] *= scale;
      store(side(t, i + r) + v * LANES, sum[r][v]);
    }
    UNROLLED for (int below = 1; below < rows; below++) {
      if (finish && below > r) {
        const vector times = all(entry(t, i + below, i + r));
        EACH_PART(v) {
          sum[below][v] = less_product(sum[below][v], sum[r][v], times);
        }
      }
    }
  }
}

/* Odd rows go first, where they are short. `t` comes by value, so that the
 * compiler need not reload it after each store. */
TUNED void substitute(triangle t) {
  int i = 0;
  for (; i < t.size % ROWS; i++) {
    reduce(&t, i, 1, 0, i, 1);
  }
  for (; i < t.size; i += ROWS) {
    reduce(&t, i, ROWS, 0, i, 1);
  }
}

TUNED void solve_panel(int n, const double *factor, int stride, int transposed,
                       int width, double *panel) {
  const ptrdiff_t last = n - 1;
  substitute(transposed ? (triangle){n, factor + last * stride + last, -1,
                                     -stride, panel + last * width, -width}
                        : (triangle){n, factor, stride, 1, panel, width});
}

TUNED void solve_vector(int n, const double *factor, int transposed,
                        double *x) {
  const size_t size = (size_t)n;
  for (size_t step = 0; step < size; step++) {
    const size_t j = transposed ? size - 1 - step : step;
    const double *column = factor + j * size;
    if (transposed) {
      vector sum = all(0.0);
      for (size_t i = j + 1; i < size; i += LANES) {
        sum = add_product(sum, load_within(column + i, size - i),
                          load_within(x + i, size - i));
      }
      x[j] = (x[j] - total(sum)) / column[j];
    } else {
      x[j] /= column[j];
      const vector known = all(x[j]);
      for (size_t i = j + 1; i < size; i += LANES) {
        store_within(x + i, size - i,
                     less_product(load_within(x + i, size - i), known,
                                  load_within(column + i, size - i)));
      }
    }
  }
}

/* Some consecutive rows of an n by n matrix, and the panel that holds them. */
typedef struct {
  double *matrix;
  double *panel;
  size_t n;
  int first;
  int count;
} band;

INLINE double *band_cell(const band *b, int lane, int k) {
  return b->panel + (size_t)k * PANEL_WIDTH + lane;
}

/* The first of the band's rows that has column k in the lower triangle. */
INLINE int first_lane(const band *b, int k) {
  return k > b->first ? k - b->first : 0;
}

INLINE void copy_column(double *to, const double *from, double times) {
  EACH_PART(v) {
    store(to + v * LANES, load(from + v * LANES) * all(times));
  }
}

/* Left of its corner a band is whole, since only the first can be narrow. */
TUNED void load_band(band b) {
  const double *rows = b.matrix + b.first;
  for (int k = 0; k < b.first; k++) {
    copy_column(band_cell(&b, 0, k), rows + k * b.n, 1.0);
  }
  for (int k = b.first; k < b.first + b.count; k++) {
    memset(band_cell(&b, 0, k), 0, PANEL_WIDTH * sizeof(double));
    for (int lane = first_lane(&b, k); lane < b.count; lane++) {
      *band_cell(&b, lane, k) = rows[k * b.n + lane];
    }
  }
}

/* Into both triangles, so that either substitution reads along memory. */
TUNED void store_band(band b) {
  for (int k = 0; k < b.first; k++) {
    copy_column(b.matrix + k * b.n + b.first, band_cell(&b, 0, k), 1.0);
  }
  for (int lane = 0; lane < b.count; lane++) {
    double *mirror = b.matrix + (b.first + lane) * b.n;
    for (int k = 0; k < b.first; k++) {
      mirror[k] = *band_cell(&b, lane, k);
    }
  }
}

TUNED gi_status factorize_corner(band b, triangle t) {
  const int end = b.first + b.count;
  for (int i = b.first; i < end && b.first > 0; i += ROWS) {
    reduce(&t, i, ROWS, 0, b.first, 0);
  }
  for (int i = b.first; i < end; i++) {
    reduce(&t, i, 1, b.first, i, 0);
    const double pivot = *band_cell(&b, i - b.first, i);
    if (!(pivot > 0.0)) {
      return GI_NOT_POSITIVE_DEFINITE;
    }
    copy_column(side(&t, i), side(&t, i), 1.0 / sqrt(pivot));
    for (int row = i; row < end; row++) {
      b.matrix[i * b.n + row] = b.matrix[row * b.n + i] =
          *band_cell(&b, row - b.first, i);
    }
  }
  return GI_OK;
}

INLINE int lapack_is_faster(const gi_host *host, int n) {
  return n / LANES >= host->lapack_from;
}

/* A band of the factor solves against the factor of the rows above it. */
TUNED gi_status factorize(const gi_host *host, int n, double *matrix,
                          double *panel) {
  if (lapack_is_faster(host, n)) {
    return gi_cholesky(host, n, matrix);
  }
  band b = {.n = (size_t)n, .first = 0, .count = (n - 1) % PANEL_WIDTH + 1};
  b.matrix = matrix;
  b.panel = panel;
  for (; b.first < n; b.first += b.count, b.count = PANEL_WIDTH) {
    const triangle t = {b.first, matrix, n, 1, panel, PANEL_WIDTH};
    host->poll();
    load_band(b);
    substitute(t);
    store_band(b);
    if (factorize_corner(b, t) != GI_OK) {
      return GI_NOT_POSITIVE_DEFINITE;
    }
  }
  return GI_OK;
}

/* From its diagonal on, a band of the inverse needs only the factor's rows and
 * columns from there on, so it can overwrite what later bands do not use. */
TUNED void invert(const gi_host *host, int n, double *matrix, double *panel) {
  if (lapack_is_faster(host, n)) {
    gi_cholesky_invert(host, n, matrix);
    return;
  }
  const size_t size = (size_t)n;
  for (int first = 0; first < n; first += PANEL_WIDTH) {
    const int rest = n - first;
    const int count = rest < PANEL_WIDTH ? rest : PANEL_WIDTH;
    double *corner = matrix + first * (size + 1);
    double *last = panel + (size_t)(rest - 1) * PANEL_WIDTH;
    host->poll();
    memset(panel, 0, (size_t)rest * PANEL_WIDTH * sizeof(double));
    for (int lane = 0; lane < count; lane++) {
      panel[lane * PANEL_WIDTH + lane] = 1.0;
    }
    substitute((triangle){rest, corner, n, 1, panel, PANEL_WIDTH});
    substitute(
        (triangle){rest, matrix + size * size - 1, -n, -1, last, -PANEL_WIDTH});
    for (int lane = 0; lane < count; lane++) {
      for (int k = lane; k < rest; k++) {
        corner[lane * size + k] = panel[k * PANEL_WIDTH + lane];
      }
    }
  }
}

#endif
