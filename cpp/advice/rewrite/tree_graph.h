// Derives two functions from one that recurses over a tree: one that describes the tree in plain
// Python, and one that builds the graph for any tree. Each path through the original is a kind of
// node.
#pragma once

#include "advice/rewrite/staging.h"

namespace graphloop::advice {

struct TreeGraph {
  Recursion recursion;
  std::string code;    ///< The new functions.
  std::string inputs;  ///< The name of one that makes the placeholders or specs of a schedule.
};

struct TreeGraphOptions {
  bool is_batched = false;
  /// A schedule also lists the kinds of node that it has, and only those are built.
  bool builds_by_kinds = false;
};

/// For the recursion that the fault's stacks go through. Throws Unfixable.
TreeGraph write_tree_graph(Draft& draft, TreeGraphOptions options);

}  // namespace graphloop::advice
