// TensorFlow's kernels run with the processor set to flush subnormal results to zero. WebAssembly
// has no such setting, and is a hundred times slower on subnormals, so kernels flush by hand.
#pragma once

#include <cmath>
#include <limits>
#include <type_traits>

namespace graphloop::exec {

template <typename T>
T flushed(T value) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::abs(value) < std::numeric_limits<T>::min() ? std::copysign(T{0}, value) : value;
  } else {
    return value;
  }
}

}  // namespace graphloop::exec
