// Tensors as text, in the two forms that TensorFlow's kernels have. A negative limit is none.
#pragma once

#include <cstdint>
#include <string>

#include "tensor/tensor.h"

namespace graphloop::exec {

/// As `tf.print` shows it: nested as in NumPy, with `edge` entries at each end of an axis.
std::string summarize_nested(const Tensor& tensor, int64_t edge);

/// As `tf.Print` and `tf.Assert` show it: on one line, and only its first `limit` elements.
std::string summarize_flat(const Tensor& tensor, int64_t limit);

}  // namespace graphloop::exec
