// Does again, op by op, what some nodes of a graph describe: eagerly, or in the current graph.
//
// Each op goes through a Builder, just as if the program had asked for it. So an open tape records
// it, and that is all it takes to differentiate a tf.function, or a gradient, in eager code.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "graph/structure.h"
#include "modules/tensorflow/builder.h"
#include "python/vm/task.h"

namespace graphloop::modules::tracing {

/// The tensor that stands for each output of a graph, by `Output::key`.
using OutputValues = std::unordered_map<uint64_t, python::Value>;

/// The outputs of another op like `node`, with these inputs.
std::vector<python::Value> repeat(Builder& builder, graph::Node node,
                                  std::span<const python::Value> inputs, NameRequest name);

/// One pass over the nodes that some results need.
class Replay {
 public:
  enum class Follow : uint8_t { kData, kDataAndControl };

  /// `known` must outlive it.
  explicit Replay(const graph::Graph& graph, const OutputValues* known = nullptr)
      : graph_(&graph), known_(known) {}

  void bind(graph::Output output, python::Value value) { values_[output.key()] = std::move(value); }

  /// Picks the nodes that lead from the outputs that have values to these ones. Raises LookupError
  /// if a Placeholder is among them.
  void schedule(std::span<const graph::Output> results, std::span<const graph::NodeId> effects,
                Follow follow);

  /// Goes on until the end, or until an eager pass meets a loop, cond, call or Python function.
  /// That node is returned, and the caller binds its outputs.
  std::optional<graph::Node> advance(Builder& builder);

  const python::Value& value_of(graph::Output output) const;
  std::vector<python::Value> values_of(std::span<const graph::Output> outputs) const;

 private:
  const python::Value* find(graph::Output output) const;

  const graph::Graph* graph_;
  const OutputValues* known_;
  OutputValues values_;
  std::vector<graph::NodeId> pending_;  ///< The next one last.
};

using AfterReplay = std::function<void(std::vector<python::Value>& results)>;

/// A task that replays `block`, with the loops, conds and calls in it, and gives a list of its
/// results. `owner` keeps its graph alive, and `known`, which holds outputs that have values.
std::unique_ptr<python::Task> replay_block(graph::Block block, std::vector<python::Value> inputs,
                                           Replay::Follow follow, python::Value owner,
                                           AfterReplay after = nullptr,
                                           const OutputValues* known = nullptr);

}  // namespace graphloop::modules::tracing
