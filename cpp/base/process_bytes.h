// What TensorFlow's process holds for a node, apart from a constant's data, once it is built and
// once its graph has run. docs/performance.md measures both.
#pragma once

#include <cstdint>

namespace graphloop {

inline constexpr int64_t kProcessBytesPerNode = 3800;
inline constexpr int64_t kProcessBytesPerRunNode = 10'900;

}  // namespace graphloop
