// Folds a graph into nested boxes, few enough to lay out however many nodes there are.
//
// Nodes are numbered as they are made, so a Python loop, one of its turns, a name scope and a
// source line are each a range of numbers. A box is such a range, and folding is one scan a level.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "graph/graph.h"
#include "python/vm/attribution.h"

namespace graphloop::api {

struct Box {
  enum class Kind : uint8_t {
    kGraph,  ///< A whole graph: the program's, a trace, or the body of a node.
    kLoop,   ///< What a Python loop made. It shows its first and last turns.
    kTurn,
    kLine,
    kScope,
    kWhile,  ///< The name scope of a 1.x in-graph loop.
    kRest,   ///< Turns or boxes that are left out.
    kNode,   ///< Its children, if any, are the graphs of its functions.
  };

  Kind kind = Kind::kNode;
  const graph::Graph* graph = nullptr;
  graph::NodeId first = 0;
  graph::NodeId end = 0;
  std::string label;
  int64_t repeats = 0;    ///< The turns that a kLoop or a kRest stands for.
  size_t loop_depth = 0;  ///< How many Python loops enclose it.
  std::vector<Box> children;
};

/// `allowance` is how many more boxes may be made. Once it is spent, boxes stay closed.
Box fold_graph(const graph::Graph& graph, const python::Attribution& attribution,
               int64_t& allowance);

}  // namespace graphloop::api
