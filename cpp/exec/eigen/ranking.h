// The order in which TensorFlow's TopKV2 gives the greatest elements of a row.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace graphloop::exec {

/// The positions of the `k` greatest, where 0 < k <= row.size(). A NaN is neither less nor greater
/// than anything, so where it ends up, and what it keeps apart, depends on each step of the sort.
/// This takes the steps of TensorFlow on Linux, which are those of GNU's C++ library.
std::vector<int64_t> rank_among_nans(std::span<const double> row, int64_t k);

}  // namespace graphloop::exec
