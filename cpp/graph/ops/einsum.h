// Einsum's equation, and the op's shape rule and gradient.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "graph/op_def.h"

namespace graphloop::graph::ops {

/// One letter for each axis. Those that an ellipsis stood for are digits, aligned at the right.
struct Einsum {
  Strings inputs;
  std::string output;
};

inline bool has_label(std::string_view labels, char label) {
  return labels.find(label) != std::string_view::npos;
}

/// Reads an equation with an explicit output, "...ij,jk->...ik", for inputs of these ranks.
/// Throws ValueError if they do not fit.
Einsum parse_einsum(std::string_view equation, std::span<const int> ranks);

void einsum_shape(ShapeContext& c);
void einsum_gradient(GradientContext& g);

}  // namespace graphloop::graph::ops
