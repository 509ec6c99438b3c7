// Reverse-mode differentiation: adds to a graph the nodes that compute its gradients.
#pragma once

#include <functional>
#include <string>
#include <unordered_map>
#include <vector>

#include "graph/graph.h"

namespace graphloop::graph {

/// A dense tensor or, if `indices` is set, TensorFlow's IndexedSlices: rows to be added up.
struct Gradient {
  Output values;  ///< None if the ys do not depend on this x.
  Output indices = {};
  Output dense_shape = {};
};

class GradientContext;
using NodeRule = std::function<void(GradientContext&)>;

struct GradientRequest {
  std::vector<Output> ys;

  /// Any tensors. For a resource variable, its handle, whose type must hold HandleData.
  std::vector<Output> xs;

  /// Empty, or one for each y, where none means ones.
  std::vector<Output> grad_ys;

  std::vector<Output> stop_gradients;

  /// For a tape: whether it recorded this node. If unset, every node counts.
  std::function<bool(NodeId)> recorded;

  /// For an eager tape: whether the program itself ran this node, and not a function that it
  /// called.
  std::function<bool(NodeId)> ran_eagerly;

  /// Rules that some nodes have in place of their op's.
  const std::unordered_map<NodeId, NodeRule>* rules = nullptr;

  /// Whether the gradient of a gather may come back as slices.
  bool keep_sparse = false;

  /// `gate_gradients`: no input's gradient is used before those of the op's other inputs are done.
  bool gate = false;

  /// The name scope, made unique within the current one.
  std::string name = "gradients";
};

/// `tf.gradients`: the derivative of the sum of the ys with respect to each x. Throws LookupError
/// if an op on the way has no gradient. A loop, cond or call on the way gains outputs that hold
/// what its gradient needs, so a tape over eager ops cannot feed the results of such a node.
std::vector<Gradient> gradients(Graph& graph, const GradientRequest& request);

}  // namespace graphloop::graph
