// What is known of a tensor before anything runs.
#pragma once

#include <optional>

#include "tensor/tensor.h"

namespace graphloop::graph {

/// What a resource or variant scalar stands for: a variable's value, or one element of a
/// TensorArray or TensorList.
struct HandleData {
  DType dtype;
  Shape shape;

  bool operator==(const HandleData&) const = default;
};

struct TensorType {
  DType dtype;
  Shape shape;
  bool is_ref = false;  ///< A 1.x variable itself ("float32_ref"), not a snapshot of its value.
  std::optional<HandleData> handle = std::nullopt;

  bool operator==(const TensorType&) const = default;
};

}  // namespace graphloop::graph
