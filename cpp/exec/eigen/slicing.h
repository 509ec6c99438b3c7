// The part of a tensor that a strided slice names, for reading it or assigning to it.
#pragma once

#include "exec/eigen/copy.h"
#include "exec/kernel.h"

namespace graphloop::exec {

struct SliceOfTensor {
  View view;
  Shape shape;  ///< The view's, less the shrunk axes and with the new ones.
};

/// Inputs 1 to 3 are the bounds and strides, and the attributes hold the masks.
SliceOfTensor strided_slice_of(const Context& context, const Shape& whole);

/// Writes `values`, which must broadcast to the slice.
void assign_slice(BufferPool& pool, TensorWriter& writer, const SliceOfTensor& slice,
                  const Tensor& values);

}  // namespace graphloop::exec
