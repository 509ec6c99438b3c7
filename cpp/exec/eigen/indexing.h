// Gathering and scattering by index, which tensors and variables share.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "exec/kernel.h"

namespace graphloop::exec {

/// Blocks of a tensor that indices pick out. The indices have been checked.
struct Selection {
  std::vector<int64_t> starts;
  int64_t block = 0;  ///< The elements in each.
  Shape shape;        ///< Of all of them together.
};

/// One of `indices`, which must be below `limit`.
int64_t checked_index(const Tensor& indices, int64_t position, int64_t limit);
/// Each index names a position of the first axis.
Selection select_rows(const Shape& whole, const Tensor& indices);
/// The last axis of `indices` holds positions of the leading axes.
Selection select_cells(const Shape& whole, const Tensor& indices);

/// Changes the selected blocks of `target`, which nothing else may be reading, and returns it.
/// `op` names the elementwise op that combines a block with its update, or is "" to replace it.
Tensor scatter(Context& context, Tensor target, const Selection& selection, const Tensor& updates,
               std::string_view op);

Tensor gather(BufferPool& pool, const Tensor& params, const Tensor& indices, int axis,
              int64_t batch_dims = 0);

}  // namespace graphloop::exec
