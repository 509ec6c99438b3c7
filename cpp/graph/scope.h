// What a graph's `with` blocks have set, which every new node inherits.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/origin.h"
#include "graph/attrs.h"
#include "graph/ids.h"
#include "graph/names.h"

namespace graphloop::graph {

class Scope {
 public:
  Name name;
  Origin origin;
  std::string device;  ///< As the NodeDef spells it: "/device:CPU:0".
  Strings colocation;  ///< The `_class` attribute, sorted: "loc:@weights". Empty for none.
  ContextId context = kRootContext;

  /// Makes new nodes wait for these. See also `Graph::push_control_dependencies`.
  void push_control_inputs(std::span<const NodeId> nodes);

  /// Enters `tf.control_dependencies(None)`, which also leaves any 1.x loop or cond.
  void push_no_control_inputs();

  /// Leaves either.
  void pop_control_inputs();

  bool has_control_inputs() const { return !blocks_.empty() && !blocks_.back().clears; }

  /// The control inputs of a new node. As in TensorFlow, a block adds none to a node that reads
  /// from another made within it.
  std::vector<NodeId> control_inputs_for(std::span<const Output> inputs) const;

  /// Notes that a node was made within the blocks in force.
  void note(NodeId node);

 private:
  struct Block {
    std::vector<NodeId> nodes;
    std::vector<NodeId> made_within;  ///< Ascending.
    bool clears;
    ContextId saved_context;
  };

  size_t first_in_force() const;

  std::vector<Block> blocks_;
};

}  // namespace graphloop::graph
