// Sixteen bytes of floats, for kernels that are written once for a vector and for one element.
// These are the compiler's own vectors, which stay fast in a file that is compiled for size.
#pragma once

#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

#include "exec/eigen/subnormals.h"

namespace graphloop::exec {

using Floats [[gnu::vector_size(16)]] = float;
using Doubles [[gnu::vector_size(16)]] = double;
/// Also what a comparison of Floats gives: all ones where it holds.
using Ints [[gnu::vector_size(16)]] = int32_t;

template <typename T>
using Lanes = std::conditional_t<std::is_same_v<T, float>, Floats, Doubles>;
template <typename T>
inline constexpr size_t kLanes = 16 / sizeof(T);

template <typename V>
[[gnu::always_inline]] inline V load(const void* from) {
  V value;
  std::memcpy(&value, from, sizeof(V));
  return value;
}

template <typename V>
[[gnu::always_inline]] inline V store(void* to, V value) {
  std::memcpy(to, &value, sizeof(V));
  return value;
}

[[gnu::always_inline]] inline Floats flushed(Floats values) {
  constexpr float kMin = std::numeric_limits<float>::min();
  // V8 builds a vector constant anew wherever it is used, which costs more than loading it.
  static const volatile Floats kLeast = {kMin, kMin, kMin, kMin};
#if __has_builtin(__builtin_elementwise_abs)
  const Floats sizes = __builtin_elementwise_abs(values);
#else
  const auto sizes = std::bit_cast<Floats>(std::bit_cast<Ints>(values) & INT32_MAX);
#endif
  const Ints kept = load<Ints>(&values) ^ (load<Ints>(&sizes) & (sizes < kLeast));
  return load<Floats>(&kept);
}

template <typename V>
[[gnu::always_inline]] inline V square_root(V values) {
#if __has_builtin(__builtin_elementwise_sqrt)
  return __builtin_elementwise_sqrt(values);
#else
  if constexpr (std::is_floating_point_v<V>) {
    return std::sqrt(values);
  } else {
    for (size_t i = 0; i < kLanes<float>; ++i) values[i] = std::sqrt(values[i]);
    return values;
  }
#endif
}

/// Covers `count` elements with calls of `f(zero, index)`. For float32, `zero` is Floats as long as
/// four elements are left. Otherwise it is a T.
template <typename T, typename F>
[[gnu::always_inline]] inline void for_lanes(size_t count, F f) {
  size_t i = 0;
  if constexpr (std::is_same_v<T, float>) {
    for (; i + kLanes<T> <= count; i += kLanes<T>) f(Floats{}, i);
  }
#ifdef __clang__
#pragma clang loop vectorize(disable) unroll(disable)
#endif
  for (; i < count; ++i) f(T{}, i);
}

}  // namespace graphloop::exec
