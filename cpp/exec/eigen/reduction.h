// Reductions of whole axes, for the reduction kernels and for those made of them.
#pragma once

#include <cstdint>

#include "exec/buffer_pool.h"
#include "tensor/tensor.h"

namespace graphloop::exec {

enum class Reduction : uint8_t { kSum, kMean, kProduct, kMax, kMin };

/// Reduces each axis whose bit is set in `axes`, and leaves it with size 1.
Tensor reduce(BufferPool& pool, const Tensor& x, unsigned axes, Reduction reduction);

}  // namespace graphloop::exec
