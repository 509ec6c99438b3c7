// A depth-first walk with its own stack, which emits each node as it leaves it.
#include "exec/plan/scheduler.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "exec/services.h"

namespace graphloop::exec {
namespace {

constexpr int kVisitsBetweenClocks = 4096;
/// A plan keeps its first constants ready. A longer chain makes the rest as it runs.
constexpr size_t kMostPlanConstants = 4096;

/// Ops whose output is their input. They cost no instruction, and pass a 1.x variable on as itself.
std::vector<const graph::OpDef*> identity_ops() {
  std::vector<const graph::OpDef*> ops;
  for (const KernelDef& kernel : identity_kernels()) ops.push_back(graph::find_op(kernel.op));
  return ops;
}

}  // namespace

Scheduler::Scheduler(Services& services, Plan& plan, BlockTask task, std::vector<BlockTask>& tasks)
    : services_(services),
      plan_(plan),
      task_(std::move(task)),
      tasks_(tasks),
      graph_(*task_.source->block.graph),
      routine_(task_.target->written),
      roots_(task_.results),
      accumulate_op_(graph::op_def("AccumulateNV2")),
      identity_ops_(identity_ops()) {
  routine_.graph = &graph_;
  routine_.argument_count = routine_.slot_count = task_.argument_count;
  for (const graph::NodeId effect : task_.source->block.effects) {
    roots_.push_back({effect, kControlEdge});
  }
  std::ranges::reverse(roots_);
}

Status Scheduler::step(Deadline deadline) {
  for (int moves = 1; !visits_.empty() || !roots_.empty(); ++moves) {
    if (moves % kVisitsBetweenClocks == 0 && deadline.passed()) return Status::kPaused;
    if (!visits_.empty()) {
      advance();
    } else {
      require(roots_.back());
      roots_.pop_back();
    }
  }
  finish();
  return Status::kDone;
}

void Scheduler::advance() {
  const size_t top = visits_.size() - 1;
  const graph::Node node = graph_.node(visits_[top].node);
  const PrunedStructure* pruned = visits_[top].structure;
  const std::span<const graph::NodeId> before =
      pruned != nullptr ? pruned->structure.after : node.control_inputs();
  const std::span<const graph::Output> inputs =
      pruned != nullptr ? pruned->structure.inputs : node.inputs();
  const bool accumulates = &node.op() == &accumulate_op_;
  for (size_t next = visits_[top].next_edge; next < before.size() + inputs.size(); ++next) {
    const bool is_input = next >= before.size();
    const size_t input = next - before.size();
    if (is_input && pruned != nullptr && !pruned->needs_input[input]) continue;
    const uint32_t level =
        require(is_input ? inputs[input] : graph::Output{before[next], kControlEdge});
    Visit& visit = visits_[top];
    visit.next_edge = static_cast<uint32_t>(next);
    if (level == 0) return;
    visit.level = std::max(visit.level, level);
    if (is_input && accumulates) accumulate(visit, inputs[input], input == 0);
  }
  const Visit visit = visits_.back();
  visits_.pop_back();
  placed_[visit.node] = pruned != nullptr ? place_structure(visit) : place_node(visit);
}

uint32_t Scheduler::require(graph::Output edge) {
  const PrunedBlock& block = *task_.source;
  if (block.bound_input(edge)) return 1;
  if (const uint32_t level = placed_[edge.node].level) return level;
  const graph::Node node = graph_.node(edge);
  if (block.is_outside(node)) return 1;
  Visit visit{edge.node};
  if (!block.structures.empty() && graph::ends_structure(node)) {
    visit.structure = block.structures.at(graph::structure_id(node));
  }
  // Only a loop's back edge could make the walk deeper than the graph is large.
  if (visits_.size() > graph_.size()) {
    throw OpError(Error("InvalidArgumentError", "A node within a loop is used outside it"), node);
  }
  visits_.push_back(visit);
  return 0;
}

Operand Scheduler::value_of(graph::Output tensor) {
  if (const auto input = task_.source->bound_input(tensor)) return {task_.arguments[*input], 0};
  const Placed& placed = placed_[tensor.node];
  if (placed.level == 0) {
    throw OpError(Error("InvalidArgumentError", "A tensor is used outside its loop or cond"),
                  graph_.node(tensor));
  }
  return {placed.value + tensor.index, 0};
}

Scheduler::Placed Scheduler::place_node(const Visit& visit) {
  const graph::Node node = graph_.node(visit.node);
  const graph::OpDef& op = node.op();
  if (&op == &accumulate_op_) {
    const Operand sum = partial_sums_.back();
    partial_sums_.pop_back();
    return {sum.slot, visit.level};
  }
  if (std::ranges::find(identity_ops_, &op) != identity_ops_.end()) {
    return {value_of(node.input(0)).slot, visit.level};
  }
  inputs_.clear();
  for (const graph::Output input : node.inputs()) inputs_.push_back(value_of(input));
  const uint32_t value = new_outputs(node.num_outputs());
  if (op.name == "NoOp") return {value, visit.level};

  Instruction instruction{.node = visit.node, .detail = op.index};
  if (inputs_.empty() && node.is_constant() && plan_.constants.size() < kMostPlanConstants) {
    instruction.code = Code::kConstant;
    instruction.detail = static_cast<uint32_t>(plan_.constants.size());
    plan_.constants.push_back(services_.perturbed(node.value()));
  }
  return {value, emit(instruction, visit.level, kernel_for(op).writes_variable)};
}

void Scheduler::accumulate(const Visit& visit, graph::Output input, bool is_first) {
  if (is_first) return partial_sums_.push_back(value_of(input));
  inputs_ = {partial_sums_.back(), value_of(input)};
  partial_sums_.back() = {new_outputs(1), 0};
  emit({.node = visit.node, .code = Code::kAccumulate}, visit.level, false);
}

Scheduler::Placed Scheduler::place_structure(const Visit& visit) {
  const PrunedStructure& pruned = *visit.structure;
  const graph::Structure& structure = pruned.structure;
  const graph::Node node = graph_.node(visit.node);
  Placed& whole = placed_structures_[&pruned];
  if (whole.level == 0) {
    inputs_.clear();
    for (size_t i = 0; i < structure.inputs.size(); ++i) {
      if (pruned.needs_input[i]) inputs_.push_back(value_of(structure.inputs[i]));
    }
    whole.value = new_outputs(static_cast<uint32_t>(structure.outputs.size()));
    const bool is_loop = structure.kind == graph::Structure::Kind::kLoop;
    const std::vector<bool>& kept = is_loop ? pruned.needs_input : pruned.needs_output;
    std::erase_if(outputs_, [&](Operand output) { return !kept[output.slot - whole.value]; });
    const Instruction instruction{
        .node = visit.node, .detail = add_control(pruned, node), .code = Code::kControl};
    whole.level = emit(instruction, visit.level, pruned.writes_variable);
  }
  return {whole.value + pruned.output_index(node.output()).value_or(0), whole.level};
}

uint32_t Scheduler::add_control(const PrunedStructure& pruned, graph::Node node) {
  const graph::Structure& structure = pruned.structure;
  Control& control = plan_.controls.emplace_back();
  control.kind = structure.kind;
  control.writes_variable = pruned.writes_variable;
  const bool is_loop = structure.kind == graph::Structure::Kind::kLoop;
  if (pruned.blocks.empty()) control.function = node.attr<graph::FunctionPtr>("f");

  std::vector<uint32_t> arguments(structure.inputs.size());
  std::vector<bool> has_result = pruned.needs_output;
  uint32_t count = 0;
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (is_loop) has_result[i] = pruned.needs_input[i] && !structure.invariant[i];
    if (!pruned.needs_input[i]) continue;
    if (is_loop) control.invariant.push_back(structure.invariant[i]);
    if (is_loop && has_result[i]) control.carried.push_back(count);
    arguments[i] = count++;
  }

  for (size_t which = 0; which < pruned.blocks.size(); ++which) {
    const std::vector<graph::Output>& all = pruned.blocks[which]->block.results;
    std::vector<graph::Output> results;
    for (size_t i = 0; i < all.size(); ++i) {
      if ((is_loop && which == 0) || has_result[i]) results.push_back(all[i]);
    }
    control.blocks[which] = &plan_.blocks.emplace_back();
    tasks_.push_back(
        {pruned.blocks[which], control.blocks[which], std::move(results), arguments, count});
  }
  return static_cast<uint32_t>(plan_.controls.size() - 1);
}

uint32_t Scheduler::emit(Instruction instruction, uint32_t level, bool writes_variable) {
  if (routine_.code.empty()) {
    // Each node being visited will have an instruction, so a long chain is not copied as it grows.
    routine_.code.reserve(visits_.size() + visits_.size() / 8);
    routine_.operands.reserve(3 * routine_.code.capacity());
    ranks_.reserve(routine_.code.capacity());
  }
  routine_.append(instruction, inputs_, outputs_);
  // A function's effects are already chained in program order.
  if (graph_.kind() == graph::Graph::Kind::kFunction) return level;
  const uint32_t write = writes_variable ? 1 : 0;
  ranks_.push_back(2 * level + write);
  return level + write;
}

uint32_t Scheduler::new_outputs(uint32_t count) {
  const uint32_t first = routine_.slot_count;
  outputs_.clear();
  for (uint32_t i = 0; i < count; ++i) outputs_.push_back({routine_.slot_count++, 0});
  return first;
}

void Scheduler::finish() {
  for (const graph::Output result : task_.results) routine_.results.push_back(value_of(result));
  if (!std::ranges::is_sorted(ranks_)) {
    std::vector<uint64_t> order;
    order.reserve(ranks_.size());
    for (const uint64_t rank : ranks_) order.push_back((rank << 32U) | order.size());
    std::ranges::sort(order);
    const std::vector<Instruction> walked = routine_.code;
    for (size_t i = 0; i < order.size(); ++i) {
      routine_.code[i] = walked[static_cast<uint32_t>(order[i])];
    }
  }
  assign_slots(routine_);
  plan_.charge.grow(static_cast<int64_t>(sizeof(Block)) +
                    std::ssize(routine_.code) * static_cast<int64_t>(sizeof(Instruction)) +
                    std::ssize(routine_.operands) * static_cast<int64_t>(sizeof(Operand)));
}

}  // namespace graphloop::exec
