// Conversion between plain dtypes, with the same result natively and in WebAssembly.
#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>

#include "tensor/tensor.h"

namespace graphloop {

/// As `static_cast`, except where C++ leaves it undefined: a NaN or a float out of range gives
/// what TensorFlow and NumPy give on x86, the least int32 or int64 cut down to the target.
template <typename To, typename From>
constexpr To cast_element(From value) {
  if constexpr (std::is_floating_point_v<From> && std::is_integral_v<To> &&
                !std::is_same_v<To, bool>) {
    if constexpr (std::is_same_v<To, uint64_t>) {
      if (value >= 0 && value < static_cast<From>(0x1p64)) return static_cast<To>(value);
    }
    using Wide =
        std::conditional_t<sizeof(To) < 4 || std::is_same_v<To, int32_t>, int32_t, int64_t>;
    constexpr Wide kLeast = std::numeric_limits<Wide>::min();
    const bool fits = value >= static_cast<From>(kLeast) && value < -static_cast<From>(kLeast);
    return static_cast<To>(fits ? static_cast<Wide>(value) : kLeast);
  } else {
    return static_cast<To>(value);
  }
}

/// Converts `count` contiguous elements. The two ranges must not overlap.
void cast_elements(DType from, const void* source, DType to, void* target, int64_t count);

/// The tensor itself if it already has that dtype.
Tensor cast(Budget& budget, const Tensor& tensor, DType dtype);

}  // namespace graphloop
