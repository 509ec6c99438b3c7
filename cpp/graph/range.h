// How many elements a Range has, for its shape rule and its kernel alike.
#pragma once

#include <cstdint>

#include "tensor/tensor.h"

namespace graphloop::graph {

/// Throws ValueError if the range leads away from its limit, or is too long to count.
int64_t range_size(int64_t start, int64_t limit, int64_t delta);

/// The same for scalars of one dtype. Floats are counted in their own precision.
int64_t range_size(const Tensor& start, const Tensor& limit, const Tensor& delta);

}  // namespace graphloop::graph
