// Gradients that are some rows of a tensor. A row may come more than once, and whether its copies
// are added before or after they are clipped or squared changes the result. So slices are kept just
// as long as TensorFlow keeps them.
#pragma once

#include <span>

#include "graph/gradients.h"
#include "graph/gradients/value.h"

namespace graphloop::graph {

/// Adds up the rows of slices. Anything else is left as it is.
Output to_dense(Emitter& emitter, const Gradient& gradient);

/// Slices that hold each row of a dense gradient once. Anything else is left as it is.
Gradient to_slices(Emitter& emitter, const Gradient& gradient);

/// The sum of one or more gradients: all their rows if all are slices, and otherwise dense.
Gradient aggregate(Emitter& emitter, std::span<const Gradient> terms);

/// The dtype that holds the indices of any of these.
DType common_index_dtype(DType a, DType b);

/// The gradient of `x` that is `count` rows of zeros, all at index 0.
Gradient zero_slices(Value x, int64_t count);

}  // namespace graphloop::graph
