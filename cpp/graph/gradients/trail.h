// The part of a graph that a gradient passes through: the nodes that lie between some sources and
// some results. A whole loop, cond or call counts as one step.
#pragma once

#include <functional>
#include <span>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "graph/structure.h"

namespace graphloop::graph {

struct Route {
  std::vector<Output> results;
  std::vector<Output> sources;
  std::vector<Output> stops;  ///< Nothing that these are computed from is looked at.
  std::function<bool(NodeId)> recorded = nullptr;
};

class Trail {
 public:
  Trail(const Graph& graph, const Route& route);

  /// Each comes after those that it reads. A structure appears as its `structure_id`.
  std::span<const NodeId> steps() const { return steps_; }

  /// Null for a plain node.
  const Structure* structure(NodeId step) const;

  /// Whether a tensor that the results depend on is a source, or depends on one.
  bool depends_on_source(Output tensor) const;

  /// Whether the results depend on this source.
  bool reaches(Output source) const { return sources_.at(source.key()); }

  bool is_stop(Output tensor) const { return stops_.contains(tensor.key()); }

 private:
  void follow(Output result);
  bool enter(Output tensor);
  NodeId step_of(Output tensor) const;
  std::span<const Output> inputs_of(NodeId step) const;
  bool reads_stacks(NodeId step) const;

  const Graph* graph_;
  std::function<bool(NodeId)> recorded_;
  NodeId first_source_ = kNoNode;
  std::unordered_map<uint64_t, bool> sources_;
  std::unordered_set<uint64_t> stops_;
  std::unordered_map<NodeId, bool> visited_;  ///< To whether the step depends on a source.
  std::unordered_map<NodeId, Structure> structures_;
  std::vector<NodeId> steps_;
};

/// Whether a gradient can flow along a tensor of this dtype.
bool carries_gradient(DType dtype);

/// The route through a block from the chosen inputs to the chosen results.
Route route_through(const Block& block, const std::vector<bool>& inputs,
                    const std::vector<bool>& results);

/// Of the `needed` inputs of a loop, and the variables that come to depend on them, those that the
/// outputs in `seeded` depend on, over any number of turns.
std::vector<bool> active_loop_inputs(const Structure& loop, std::vector<bool> needed,
                                     std::vector<bool> seeded);

}  // namespace graphloop::graph
