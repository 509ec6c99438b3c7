// Finds which variables of each loop, and which results of each cond, a run needs.
//
// This comes before any ordering, since the walk may reach a loop by one of its results and only
// later find that it needs another, with other inputs.
#pragma once

#include <cstdint>
#include <list>
#include <map>
#include <optional>
#include <vector>

#include "base/deadline.h"
#include "exec/plan/node_table.h"
#include "graph/structure.h"

namespace graphloop::exec {

/// The index of an Output that stands for a control edge to its node.
inline constexpr uint32_t kControlEdge = UINT32_MAX;

struct PrunedStructure;

struct PrunedBlock {
  PrunedBlock(graph::Block source, PrunedStructure* structure);

  /// The input that `edge` stands for. A control edge matches any output of its node.
  std::optional<uint32_t> bound_input(graph::Output edge) const {
    return inputs.empty() ? std::nullopt : search_bindings(edge);
  }
  std::optional<uint32_t> search_bindings(graph::Output edge) const;
  /// Whether `node` lies outside this block, as a control input of a 1.x branch may.
  bool is_outside(graph::Node node) const;

  graph::Block block;
  std::map<graph::Output, uint32_t> inputs;              ///< Its bindings.
  PrunedStructure* owner;                                ///< Null for the run's own block.
  std::map<graph::NodeId, PrunedStructure*> structures;  ///< By `structure_id`.
  NodeTable<bool> seen;
};

struct PrunedStructure {
  /// Where `tensor` is among the outputs, or nothing.
  std::optional<uint32_t> output_index(graph::Output tensor) const;

  graph::Structure structure;  ///< Its blocks have moved to `blocks`.
  PrunedBlock* outer = nullptr;
  std::vector<PrunedBlock*> blocks;  ///< None for a call, which has a plan of its own.
  std::vector<bool> needs_input;
  std::vector<bool> needs_output;
  bool writes_variable = false;
};

class Pruner {
 public:
  explicit Pruner(graph::Block root);

  Status step(Deadline deadline);
  PrunedBlock& root() { return blocks_.front(); }

 private:
  struct Pending {
    PrunedBlock* block;
    graph::Output edge;
  };

  void visit(PrunedBlock& block, graph::Output edge);
  void visit_structure(PrunedBlock& block, graph::Node node, graph::Output edge);
  PrunedStructure& add_structure(PrunedBlock& outer, graph::Node node);
  void need_effects(PrunedBlock& block);
  void need_input(PrunedStructure& pruned, uint32_t input);
  void need_output(PrunedStructure& pruned, uint32_t output);

  std::list<PrunedBlock> blocks_;
  std::list<PrunedStructure> structures_;
  std::vector<Pending> pending_;
};

}  // namespace graphloop::exec
