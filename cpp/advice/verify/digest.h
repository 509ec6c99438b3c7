// When two tensors, or two texts, count as the same.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "tensor/tensor.h"

namespace graphloop::advice {

/// A tensor in bounded space. A small one is kept whole. A large one's floats are summed into
/// buckets, so that they can still be compared with a tolerance, and all else is hashed.
class Digest {
 public:
  explicit Digest(const Tensor& tensor);

  bool agrees_with(const Digest& other) const;
  int64_t cost() const { return 16 + std::ssize(buckets_); }
  /// "float32 [2,3] starting 0.5"
  std::string summary() const;

 private:
  DType dtype_;
  Shape shape_;
  std::vector<double> buckets_;
  double largest_ = 0;
  uint64_t hash_ = 0;
};

/// Equal but for spacing, the rounding of floats, and the names of symbolic tensors and ops.
bool same_text(std::string_view a, std::string_view b);

}  // namespace graphloop::advice
