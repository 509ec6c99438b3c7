// Eigen, configured. Few files include this, since it is slow to compile.
#pragma once

#ifdef __EMSCRIPTEN__
#include <smmintrin.h>

namespace graphloop::exec {

/// V8 builds a vector constant anew wherever it is used. A value that the compiler cannot see into
/// is made once, before the loop.
template <typename Vector>
[[gnu::always_inline]] inline Vector made_once(Vector value) {
  asm("" : "+r"(value));
  return value;
}

}  // namespace graphloop::exec

// Eigen's vector code is SSE's, which Emscripten imitates. It converts floats to integers one by
// one, to keep what SSE gives for a NaN or an overflow. Eigen uses neither result.
#define _mm_cvttps_epi32(x) ((__m128i)wasm_i32x4_trunc_sat_f32x4((v128_t)(x)))
#define _mm_set_ps1(x) graphloop::exec::made_once(_mm_set_ps1(x))
#define _mm_set1_epi32(x) graphloop::exec::made_once(_mm_set1_epi32(x))
#endif

#include <Eigen/Core>
