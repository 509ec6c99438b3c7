// What can be known of a tensor's value without running the graph.
#pragma once

#include <optional>

#include "graph/graph.h"
#include "graph/inference.h"

namespace graphloop::graph {

/// `tf.get_static_value`: a Const, or integers that follow from Consts and static shapes through
/// the ops that TensorFlow's Python looks through. Not arithmetic: which nodes TensorFlow's
/// functions make depends on where it gives up.
std::optional<Tensor> constant_value(const Graph& graph, Output tensor);

/// The elements of a small integer tensor as far as they are known, through arithmetic and slicing
/// too, as shape inference sees them. Nothing if not even their number is known.
std::optional<PartialInts> constant_ints(const Graph& graph, Output tensor);

}  // namespace graphloop::graph
