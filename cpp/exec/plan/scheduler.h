// Puts one block's nodes in the order in which they will run.
//
// The order is depth-first from the results, left to right, which frees tensors early and is the
// order that `tensor_peak_bytes` is defined by. In a 1.x graph a write to a variable then waits for
// all that does not depend on it. That is how TensorFlow's races come out in practice: the loss
// fetched beside a training step is the loss before the step.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "base/deadline.h"
#include "exec/plan/node_table.h"
#include "exec/plan/plan.h"
#include "exec/plan/pruner.h"

namespace graphloop::exec {

/// A block that is still to be scheduled.
struct BlockTask {
  const PrunedBlock* source;
  Block* target;
  std::vector<graph::Output> results;
  std::vector<uint32_t> arguments;  ///< For each input that is needed, its place among those.
  uint32_t argument_count;
};

class Scheduler {
 public:
  /// The blocks of the loops and conds that it meets are added to `tasks`.
  Scheduler(Services& services, Plan& plan, BlockTask task, std::vector<BlockTask>& tasks);

  Status step(Deadline deadline);

 private:
  struct Placed {
    uint32_t value = 0;  ///< Of the first output; the others follow.
    /// How many writes must come before whatever depends on it, plus 1. It is 0 until placed.
    uint32_t level = 0;
  };

  /// A node whose dependencies are being placed.
  struct Visit {
    graph::NodeId node;
    uint32_t next_edge = 0;
    uint32_t level = 1;
    const PrunedStructure* structure = nullptr;
  };

  void advance();
  /// Returns the level of what `edge` leads to, or starts a visit to it and returns 0.
  uint32_t require(graph::Output edge);
  Operand value_of(graph::Output tensor);

  Placed place_node(const Visit& visit);
  Placed place_structure(const Visit& visit);
  void accumulate(const Visit& visit, graph::Output input, bool is_first);
  uint32_t add_control(const PrunedStructure& pruned, graph::Node node);
  /// Emits `instruction` on `inputs_` and `outputs_`, and returns the level of its results.
  uint32_t emit(Instruction instruction, uint32_t level, bool writes_variable);
  uint32_t new_outputs(uint32_t count);
  void finish();

  Services& services_;
  Plan& plan_;
  BlockTask task_;
  std::vector<BlockTask>& tasks_;
  const graph::Graph& graph_;
  Routine& routine_;

  std::vector<graph::Output> roots_;  ///< In reverse.
  std::vector<Visit> visits_;
  NodeTable<Placed> placed_;
  std::map<const PrunedStructure*, Placed> placed_structures_;
  std::vector<Operand> partial_sums_;  ///< One for each AccumulateNV2 among the visits.
  std::vector<uint32_t> ranks_;        ///< Instructions are sorted by these in the end.
  std::vector<Operand> inputs_;
  std::vector<Operand> outputs_;

  const graph::OpDef& accumulate_op_;
  std::vector<const graph::OpDef*> identity_ops_;
};

}  // namespace graphloop::exec
