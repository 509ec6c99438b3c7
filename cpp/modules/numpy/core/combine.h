// Making one array from several: joining, choosing and multiplying.
#pragma once

#include <span>

#include "modules/numpy/core/array.h"

namespace graphloop::modules::numpy {

/// `np.concatenate` of one or more arrays of the same dtype.
Array concatenate_arrays(std::span<const Array> parts, int64_t axis);

/// `np.where` for two choices of the same dtype.
Array choose_where(const Array& condition, const Array& if_true, const Array& if_false);

/// `np.matmul` of two numeric arrays.
Array matrix_product(const Array& left, const Array& right);

}  // namespace graphloop::modules::numpy
