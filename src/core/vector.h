#ifndef GI_VECTOR_H
#define GI_VECTOR_H

/* All that the tuned backends know about an instruction set. A file defines
 * LANES first: 4 for AVX2 with FMA, or 2 for what every processor of its family
 * has, NEON or SSE2. `+`, `-` and `*` work on vectors too. */

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "backend.h"

#if LANES == 4
#include <immintrin.h>
/* So the package needs no compiler flag, and loads on older processors. */
#define TUNED static __attribute__((target("avx2,fma")))
#else
#ifdef __aarch64__
#include <arm_neon.h>
#else
#include <emmintrin.h>
#endif
#define TUNED static
#endif

#define INLINE TUNED inline __attribute__((always_inline))

/* For short loops over arrays that must end up in registers. */
#ifdef __clang__
#define UNROLLED _Pragma("clang loop unroll(full)")
#else
#define UNROLLED _Pragma("GCC unroll 24")
#endif

typedef double vector __attribute__((vector_size(LANES * sizeof(double))));
typedef uint64_t vector_bits __attribute__((vector_size(sizeof(vector))));

/* Each instruction set gives:
 *   all(x)              x in every lane
 *   add_product(s,a,b)  s + a b, and less_product(s,a,b), s - a b
 *   lesser(a, b)        the smaller, or b if a is NaN
 *   root(a)             the square root
 *   load_few, store_few fewer than LANES values; the other lanes load as 0
 *   ROWS                how many columns of a panel fit in the registers, as
 *                       running sums; it divides PANEL_WIDTH
 *   OUTRUNS_MEMORY      whether a large solve gains by fetching ahead */

#if LANES == 4

#define BACKEND_NAME "AVX2"
#define ROWS 4
#define OUTRUNS_MEMORY 1

INLINE vector all(double value) {
  return _mm256_set1_pd(value);
}

INLINE vector add_product(vector sum, vector a, vector b) {
  return _mm256_fmadd_pd(a, b, sum);
}

INLINE vector less_product(vector sum, vector a, vector b) {
  return _mm256_fnmadd_pd(a, b, sum);
}

INLINE vector lesser(vector a, vector b) {
  return _mm256_min_pd(a, b);
}

INLINE vector root(vector a) {
  return _mm256_sqrt_pd(a);
}

INLINE __m256i first_lanes(size_t count) {
  return _mm256_cmpgt_epi64(_mm256_set1_epi64x((long long)count),
                            _mm256_set_epi64x(3, 2, 1, 0));
}

INLINE vector load_few(const double *from, size_t count) {
  return _mm256_maskload_pd(from, first_lanes(count));
}

INLINE void store_few(double *to, size_t count, vector value) {
  _mm256_maskstore_pd(to, first_lanes(count), value);
}

#else

#define OUTRUNS_MEMORY 0

INLINE vector all(double value) {
  return (vector){value, value};
}

INLINE vector load_few(const double *from, size_t count) {
  (void)count;
  return (vector){*from, 0.0};
}

INLINE void store_few(double *to, size_t count, vector value) {
  (void)count;
  *to = value[0];
}

#ifdef __aarch64__

#define BACKEND_NAME "NEON"
#define ROWS 3

INLINE vector add_product(vector sum, vector a, vector b) {
  return vfmaq_f64(sum, a, b);
}

INLINE vector less_product(vector sum, vector a, vector b) {
  return vfmsq_f64(sum, a, b);
}

INLINE vector lesser(vector a, vector b) {
  return vminnmq_f64(a, b);
}

INLINE vector root(vector a) {
  return vsqrtq_f64(a);
}

#else

#define BACKEND_NAME "SSE2"
#define ROWS 2

INLINE vector add_product(vector sum, vector a, vector b) {
  return sum + a * b;
}

INLINE vector less_product(vector sum, vector a, vector b) {
  return sum - a * b;
}

INLINE vector lesser(vector a, vector b) {
  return _mm_min_pd(a, b);
}

INLINE vector root(vector a) {
  return _mm_sqrt_pd(a);
}

#endif
#endif

/* No load or store needs an aligned address. */
INLINE vector load(const double *from) {
  vector value;
  memcpy(&value, from, sizeof value);
  return value;
}

INLINE void store(double *to, vector value) {
  memcpy(to, &value, sizeof value);
}

/* These two stop at the array's end, `left` values away. */
INLINE vector load_within(const double *from, size_t left) {
  return left >= LANES ? load(from) : load_few(from, left);
}

INLINE void store_within(double *to, size_t left, vector value) {
  if (left >= LANES) {
    store(to, value);
  } else {
    store_few(to, left, value);
  }
}

INLINE double total(vector value) {
  double sum = value[0];
  UNROLLED for (int lane = 1; lane < LANES; lane++) {
    sum += value[lane];
  }
  return sum;
}

/* A panel's column is PARTS vectors. Working on all of them at once keeps the
 * arithmetic units busy. */
#define PANEL_WIDTH GI_TUNED_WIDTH
#define PARTS (PANEL_WIDTH / LANES)
#define EACH_PART(v) UNROLLED for (size_t v = 0; (v) < PARTS; (v)++)

#endif
