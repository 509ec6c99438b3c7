#include "modules/numpy/core/search.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

namespace graphloop::modules::numpy {
namespace {

constexpr uint64_t kSignBit = uint64_t{1} << 63;
constexpr uint64_t kNanKey = UINT64_MAX;

/// Unsigned integers in the order of the elements, so that one algorithm serves every kind.
Array ordering_keys(const Array& array) {
  Array keys = array.copy_as(lane_of(array.kind()));
  const Kind lane = keys.kind();
  keys.dtype = Kind::kUInt64;
  if (lane == Kind::kUInt64) return keys;
  for (uint64_t& key : std::span(keys.mutable_data<uint64_t>(), keys.size())) {
    if (lane == Kind::kInt64) {
      key ^= kSignBit;
    } else if (std::isnan(std::bit_cast<double>(key))) {
      key = kNanKey;
    } else {
      key = key > kSignBit ? ~key : key | kSignBit;  // The two zeros get one key.
    }
  }
  return keys;
}

}  // namespace

Array argsort_rows(const Array& array) {
  const Array keys = ordering_keys(array);
  Array order = Array::allocate(array.budget(), Kind::kInt64, array.shape);
  const int64_t length = array.shape[array.rank() - 1];
  const int64_t size = array.size();
  for (int64_t start = 0; start < size; start += length) {
    const uint64_t* const row = keys.data<uint64_t>() + start;
    int64_t* const positions = order.mutable_data<int64_t>() + start;
    std::iota(positions, positions + length, 0);
    std::sort(positions, positions + length,
              [row](int64_t a, int64_t b) { return row[a] != row[b] ? row[a] < row[b] : a < b; });
  }
  return order;
}

Array extreme_of_rows(const Array& array, bool greatest) {
  const Array keys = ordering_keys(array);
  const int last = array.rank() - 1;
  const int64_t length = array.shape[last];
  Array result = Array::allocate(array.budget(), Kind::kInt64, array.shape.slice(0, last));
  const uint64_t* row = keys.data<uint64_t>();
  for (int64_t& position : std::span(result.mutable_data<int64_t>(), result.size())) {
    const uint64_t* best = std::max_element(row, row + length);
    const bool is_nan = is_real(array.kind()) && *best == kNanKey;
    if (!greatest && !is_nan) best = std::min_element(row, row + length);
    position = best - row;
    row += length;
  }
  return result;
}

Array insertion_points(const Array& sorted, const Array& values, bool after) {
  const Array table = ordering_keys(sorted);
  const uint64_t* const first = table.data<uint64_t>();
  const uint64_t* const last = first + table.size();
  Array points = ordering_keys(values);
  for (uint64_t& key : std::span(points.mutable_data<uint64_t>(), points.size())) {
    key = (after ? std::upper_bound(first, last, key) : std::lower_bound(first, last, key)) - first;
  }
  points.dtype = Kind::kInt64;
  return points;
}

std::vector<Array> nonzero(const Array& array) {
  const Array mask = array.dense(Kind::kBool);
  const std::span flags(mask.data<bool>(), mask.size());
  const int64_t count = std::count(flags.begin(), flags.end(), true);
  std::vector<Array> coordinates(array.rank());
  int64_t step = 1;
  for (int axis = array.rank() - 1; axis >= 0; --axis) {
    coordinates[axis] = Array::allocate(array.budget(), Kind::kInt64, {count});
    auto* next = coordinates[axis].mutable_data<int64_t>();
    for (int64_t i = 0; i < std::ssize(flags); ++i) {
      if (flags[i]) *next++ = i / step % array.shape[axis];
    }
    step *= array.shape[axis];
  }
  return coordinates;
}

}  // namespace graphloop::modules::numpy
