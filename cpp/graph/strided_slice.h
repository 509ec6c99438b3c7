// What a StridedSlice's bounds and masks select: Python's `x[1:, ..., None, -1]`, axis by axis.
#pragma once

#include <optional>
#include <vector>

#include "graph/attrs.h"
#include "graph/inference.h"

namespace graphloop::graph {

struct StridedSlice {
  /// What is read along one axis of the input.
  struct Axis {
    std::optional<int64_t> start;
    int64_t stride = 1;
    int64_t count = Shape::kUnknown;
  };

  std::vector<Axis> axes;
  Shape shape;  ///< Of the result: the counts, less the shrunk axes, plus the new ones.
};

/// `input` must have a rank. `attrs` holds the five masks. Throws ValueError for a bad index.
StridedSlice resolve_strided_slice(const Shape& input, const PartialInts& begin,
                                   const PartialInts& end, const PartialInts& strides,
                                   const Attrs& attrs);

}  // namespace graphloop::graph
