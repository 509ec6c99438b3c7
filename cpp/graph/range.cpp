// TensorFlow's checks of a range, and its length without overflow.
#include "graph/range.h"

#include <algorithm>
#include <cmath>

#include "graph/ops/shapes.h"

namespace graphloop::graph {
namespace {

using ops::reject;

template <typename T>
void check_range(T start, T limit, T delta) {
  if (delta == 0) reject("Requires delta != 0: 0");
  if (delta > 0 && start > limit) {
    reject("Requires start <= limit when delta > 0: ", start, "/", limit);
  }
  if (delta < 0 && start < limit) {
    reject("Requires start >= limit when delta < 0: ", start, "/", limit);
  }
}

template <typename T>
int64_t float_range_size(T start, T limit, T delta) {
  check_range(start, limit, delta);
  const T size = std::ceil(std::abs((limit - start) / delta));
  if (std::isnan(size) || size >= T{0x1p63}) reject("The range is too long");
  return static_cast<int64_t>(size);
}

}  // namespace

int64_t range_size(int64_t start, int64_t limit, int64_t delta) {
  check_range(start, limit, delta);
  const auto difference = [](int64_t a, int64_t b) {
    return static_cast<uint64_t>(std::max(a, b)) - static_cast<uint64_t>(std::min(a, b));
  };
  if (start == limit) return 0;
  const uint64_t size = ((difference(start, limit) - 1) / difference(delta, 0)) + 1;
  if (size > uint64_t{INT64_MAX}) reject("The range is too long");
  return static_cast<int64_t>(size);
}

int64_t range_size(const Tensor& start, const Tensor& limit, const Tensor& delta) {
  switch (start.dtype()) {
    case DType::kFloat32:
      return float_range_size(*start.data<float>(), *limit.data<float>(), *delta.data<float>());
    case DType::kFloat64:
      return float_range_size(*start.data<double>(), *limit.data<double>(), *delta.data<double>());
    default: return range_size(start.int_at(0), limit.int_at(0), delta.int_at(0));
  }
}

}  // namespace graphloop::graph
