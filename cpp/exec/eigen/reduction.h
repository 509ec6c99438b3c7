// Reductions of whole axes, for the reduction kernels and for those made of them.
#pragma once

#include <cstdint>

#include "exec/buffer_pool.h"
#include "exec/eigen/copy.h"
#include "tensor/tensor.h"

namespace graphloop::exec {

enum class Reduction : uint8_t { kSum, kMean, kProduct, kMax, kMin };

/// Reduces each axis whose bit is set in `axes`, and leaves it with size 1.
Tensor reduce(BufferPool& pool, const Tensor& x, unsigned axes, Reduction reduction);

/// The sums or means along one axis of float32 or float64 elements, of which there are some.
void sum_floats_along(const Tensor& x, const AroundAxis& around, bool is_mean, Tensor& out);

}  // namespace graphloop::exec
