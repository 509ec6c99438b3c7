// What the kernels that change a variable share. Each serves a 1.x variable and a resource alike.
#pragma once

#include "exec/kernel.h"

namespace graphloop::exec {

/// The variable of an input, about to be changed. If the op has an output, and this is its first
/// input, the output is set to the variable.
Variable& variable_to_change(Context& context, size_t input = 0);

/// Its value, to be changed in place. `dtype` is what the op takes it to hold.
Tensor& value_to_change(Context& context, size_t input, DType dtype);

}  // namespace graphloop::exec
