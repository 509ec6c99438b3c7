// Python's and NumPy's data as tensors, with TensorFlow's choice of dtype: float32 and int32 for
// Python's numbers, an array's own for arrays, and never a Python float where an int is wanted.
#pragma once

#include "modules/tensorflow/builder.h"
#include "python/object/value.h"
#include "tensor/tensor.h"

namespace graphloop::modules {

/// For numbers, text, arrays, shapes, eager tensors and nested sequences of them. Eager execution
/// has slightly different rules. Raises TypeError or ValueError.
Tensor to_literal(python::Vm& vm, const python::Value& value, Wanted wanted, bool eager);

/// Whether a value is of a class that becomes a tensor, as opposed to one with operators of its
/// own.
bool may_become_tensor(const python::Value& value);

/// `values` in `shape`, which may be larger: its last element is repeated to fill it.
Tensor padded_to(Budget& budget, const Tensor& values, const Shape& shape);

}  // namespace graphloop::modules
