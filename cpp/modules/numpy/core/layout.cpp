// Finds the order that strides imply, by the rules of NumPy's iterator.
#include "modules/numpy/core/layout.h"

#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <optional>

#include "base/error.h"
#include "base/text.h"

namespace graphloop::modules::numpy {
namespace {

AxisOrder row_major(int rank) {
  AxisOrder order(rank);
  std::iota(order.begin(), order.end(), 0);
  return order;
}

/// Zero where the operand does not move along that axis of a result of this rank.
int64_t step_along(const Array& operand, int axis, int rank) {
  const int own = axis - (rank - operand.rank());
  return own < 0 || operand.shape[own] == 1 ? 0 : std::abs(operand.strides[own]);
}

/// Nothing if no operand moves along both. Where operands disagree, row-major wins.
std::optional<bool> lies_inside(int axis, int other, int rank, std::span<const Array> operands) {
  std::optional<bool> inside;
  for (const Array& operand : operands) {
    const int64_t step = step_along(operand, axis, rank);
    const int64_t other_step = step_along(operand, other, rank);
    if (step != 0 && other_step != 0) inside = inside.value_or(true) && step < other_step;
  }
  return inside;
}

}  // namespace

AxisOrder order_named(std::string_view letter, const Array& like) {
  if (letter.size() != 1 || std::string_view("CFAK").find(letter) == std::string_view::npos) {
    throw Error("ValueError",
                cat("order must be one of 'C', 'F', 'A', or 'K' (got '", letter, "')"));
  }
  if (letter == "C" || (letter != "F" && like.is_contiguous())) return {};
  AxisOrder order = row_major(like.rank());
  if (letter == "F" || like.transposed().is_contiguous()) return {order.rbegin(), order.rend()};
  if (letter == "A") return {};
  for (int i = 1; i < like.rank(); ++i) {
    const auto step = [&](int place) { return std::abs(like.strides[order[place]]); };
    for (int j = i; j > 0 && step(j) > step(j - 1); --j) std::swap(order[j], order[j - 1]);
  }
  return order;
}

Array copy_in_order(const Array& array, const AxisOrder& order) {
  if (order.empty()) return array.copy();
  AxisOrder back(order.size());
  for (int place = 0; place < array.rank(); ++place) back[order[place]] = place;
  return array.permuted(order).copy().permuted(back);
}

Array in_order(const Array& array, const AxisOrder& order) {
  const bool is_block =
      order.empty() ? array.is_contiguous() : array.permuted(order).is_contiguous();
  return is_block ? array : copy_in_order(array, order);
}

Array laid_out_like(const Array& result, std::span<const Array> operands) {
  const int rank = result.rank();
  if (rank < 2 || std::ranges::all_of(operands, &Array::is_contiguous)) return result;
  AxisOrder order = row_major(rank);
  for (int i = rank - 2; i >= 0; --i) {
    int place = i;
    for (int j = i + 1; j < rank; ++j) {
      const std::optional<bool> inside = lies_inside(order[i], order[j], rank, operands);
      if (inside == false) break;
      if (inside) place = j;
    }
    std::rotate(order.begin() + i, order.begin() + i + 1, order.begin() + place + 1);
  }
  return in_order(result, order);
}

}  // namespace graphloop::modules::numpy
