// One view of every loop, cond and call, whether it is made of 1.x nodes or of functions.
//
// To plan a block, walk back from its results and effects, along inputs and control inputs, and
// stop at any node with a bound output. Within 1.x blocks, LoopCond and NextIteration are then
// identities, and no Enter or Switch is ever reached.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "graph/function.h"
#include "graph/graph.h"

namespace graphloop::graph {

/// Within a block, `inner` stands for one of the structure's inputs (in a loop, for its current
/// value). An input may be bound more than once, or not at all.
struct Binding {
  Output inner;
  uint32_t input;
};

struct Block {
  const Graph* graph = nullptr;  ///< A function's graph, or for 1.x the structure's own.

  /// For 1.x, the context of the block's own nodes. The walk can leave it only from a branch, along
  /// a control input; such a node belongs to an enclosing block.
  ContextId context = kRootContext;

  std::vector<Binding> bindings;
  std::vector<Output> results;
  std::vector<NodeId> effects;  ///< These run whenever the block does, needed or not.

  /// The first tensor bound to this input, or none.
  Output parameter(size_t input) const;
};

struct Structure {
  enum class Kind : uint8_t {
    /// `blocks` is {condition, body}. `inputs`, `outputs`, `invariant` and the body's results
    /// correspond one to one. A variable that nothing needed depends on must not be computed:
    /// in 1.x, neither its initial value nor its assigns run.
    kLoop,
    /// `blocks` is {if true, if false}, and `inputs[0]` the predicate. Likewise pruned by output.
    kBranch,
    /// `blocks` is {callee}.
    kCall,
  };

  Kind kind;
  std::vector<Output> inputs;
  std::vector<Output> outputs;  ///< None for what a 1.x loop merely captures.
  std::vector<bool> invariant;  ///< Whether a loop's body passes this input on unchanged.
  std::vector<NodeId> after;    ///< Control inputs of the whole.
  std::vector<Block> blocks;
};

/// Whether this node gives the results of a structure: a While, an If, a call, an Exit, or a cond's
/// Merge.
bool ends_structure(Node node);

/// The same number for all the nodes that end one structure, and for no others in that graph.
NodeId structure_id(Node node);

/// The structure that `node` ends. Gradients may later add inputs and outputs to it.
Structure structure_of(Node node);

/// A function as a block, whose inputs are the function's.
Block block_of(const Function& function);

}  // namespace graphloop::graph
