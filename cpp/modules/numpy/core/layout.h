// The order of an array's axes in memory. NumPy lays a result out as its operands are, which
// decides whether a later `reshape` or `ravel` is a view that can be written through, or a copy.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "modules/numpy/core/array.h"

namespace graphloop::modules::numpy {

/// Every axis, from the one with the longest stride. Empty stands for row-major.
using AxisOrder = std::vector<int>;

/// What NumPy's `order=` asks of a copy of `like`: "C", "F", "A" or "K". Raises ValueError.
AxisOrder order_named(std::string_view letter, const Array& like);

/// `array` if it is one block in that order, and otherwise a copy that is.
Array in_order(const Array& array, const AxisOrder& order);
Array copy_in_order(const Array& array, const AxisOrder& order);

/// A new result, laid out as the operands agree. Their axes are matched to its own from the last.
Array laid_out_like(const Array& result, std::span<const Array> operands);

}  // namespace graphloop::modules::numpy
