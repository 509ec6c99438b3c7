// What 1.x and 2.x loops both demand of their variables.
#pragma once

#include "graph/graph.h"

namespace graphloop::graph {

/// Throws ValueError unless `invariant` covers the initial value's shape.
void check_shape_invariant(const Graph& graph, Output initial, const Shape& invariant);

/// Throws TypeError if a turn changes the variable's dtype, and ValueError if it may take the
/// variable outside its invariant.
void check_next_value(const Graph& graph, Output initial, const TensorType& invariant,
                      const TensorType& next);

}  // namespace graphloop::graph
