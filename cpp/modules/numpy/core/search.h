// Sorting and searching numeric arrays. NaN comes after every number, and ties keep their order.
#pragma once

#include <vector>

#include "modules/numpy/core/array.h"

namespace graphloop::modules::numpy {

/// The positions that sort each row of the last axis.
Array argsort_rows(const Array& array);

/// The position of the first greatest, or least, element in each row; a NaN wins both. The last
/// axis is not empty, and the result does without it.
Array extreme_of_rows(const Array& array, bool greatest);

/// Where each of `values` belongs in a sorted vector of the same kind: before its equals, or after.
Array insertion_points(const Array& sorted, const Array& values, bool after);

/// For each axis, the coordinates of the elements that are not zero.
std::vector<Array> nonzero(const Array& array);

}  // namespace graphloop::modules::numpy
