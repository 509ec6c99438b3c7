// The structured record of a graph's 1.x loops and conds. The graph holds their Enter, Switch and
// Merge nodes for counts and export; planning and gradients read this instead.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <vector>

#include "graph/ids.h"

namespace graphloop::graph {

/// The nodes that carry one variable round a loop.
struct LoopVariable {
  NodeId enter = kNoNode;
  NodeId merge = kNoNode;   ///< Output 0 is what the condition sees.
  NodeId branch = kNoNode;  ///< The Switch. Output 1 goes to the body, and output 0 to the Exit.
  NodeId next = kNoNode;
  NodeId exit = kNoNode;
};

struct Context {
  enum class Kind : uint8_t { kRoot, kLoop, kBranch };

  Kind kind = Kind::kRoot;
  ContextId parent = kRootContext;
  NodeId pivot = kNoNode;  ///< What a node with no other reason to wait here depends on.

  /// From a tensor of the parent to the output of the Enter or Switch that brings it in.
  std::map<Output, Output> captures;

  /// A loop's LoopCond, or a cond's `pred_id`.
  Output predicate;

  // Loops.
  std::string frame_name;
  int64_t parallel_iterations = 0;
  bool back_prop = true;
  bool is_gradient = false;  ///< It reads the stacks of another loop.
  std::vector<LoopVariable> variables;

  // Branches. The true branch of a cond is followed at once by its false branch.
  bool taken_if = false;
  std::vector<NodeId> merges;  ///< Of the whole cond, kept by its true branch.
};

/// Indexed by ContextId. References stay valid as it grows.
class Contexts {
 public:
  const Context& operator[](ContextId id) const { return contexts_[id]; }
  Context& operator[](ContextId id) { return contexts_[id]; }
  ContextId size() const { return static_cast<ContextId>(contexts_.size()); }

  ContextId add(Context context);

  /// Whether `inner` is `outer` or lies within it.
  bool contains(ContextId outer, ContextId inner) const;

  /// The innermost loop that is or encloses `id`, or kRootContext.
  ContextId enclosing_loop(ContextId id) const;

  /// The loop that an Exit leaves or the true branch that a cond's Merge joins; else kRootContext.
  /// Such a node itself belongs to the parent context.
  ContextId ended_by(NodeId node) const;
  void set_ended_by(NodeId node, ContextId id) { ends_[node] = id; }

 private:
  std::deque<Context> contexts_{Context{}};
  std::map<NodeId, ContextId> ends_;
};

}  // namespace graphloop::graph
