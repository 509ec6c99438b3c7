// Reachability through loops and conds, from one work list.
#include "exec/plan/pruner.h"

#include <algorithm>
#include <utility>

#include "exec/kernel.h"

namespace graphloop::exec {
namespace {

using StructureKind = graph::Structure::Kind;

constexpr int kEdgesBetweenClocks = 4096;

void mark_as_writing(const PrunedBlock& block) {
  for (PrunedStructure* each = block.owner; each != nullptr; each = each->outer->owner) {
    each->writes_variable = true;
  }
}

}  // namespace

PrunedBlock::PrunedBlock(graph::Block source, PrunedStructure* structure)
    : block(std::move(source)), owner(structure) {
  for (const graph::Binding& binding : block.bindings) inputs.emplace(binding.inner, binding.input);
}

std::optional<uint32_t> PrunedBlock::search_bindings(graph::Output edge) const {
  const bool is_control = edge.index == kControlEdge;
  const graph::Output least{edge.node, is_control ? 0 : edge.index};
  const auto found = inputs.lower_bound(least);
  if (found == inputs.end() || found->first.node != edge.node) return std::nullopt;
  if (!is_control && found->first != edge) return std::nullopt;
  return found->second;
}

bool PrunedBlock::is_outside(graph::Node node) const {
  return block.context != graph::kRootContext &&
         !block.graph->contexts().contains(block.context, node.context());
}

std::optional<uint32_t> PrunedStructure::output_index(graph::Output tensor) const {
  const auto found = std::ranges::find(structure.outputs, tensor);
  if (found == structure.outputs.end()) return std::nullopt;
  return static_cast<uint32_t>(found - structure.outputs.begin());
}

Pruner::Pruner(graph::Block root) {
  PrunedBlock& block = blocks_.emplace_back(std::move(root), nullptr);
  const graph::Graph& graph = *block.block.graph;
  if (graph.contexts().size() == 1 && graph.functions().empty()) return;
  for (const graph::Output result : block.block.results) pending_.push_back({&block, result});
  need_effects(block);
}

Status Pruner::step(Deadline deadline) {
  for (int edges = 1; !pending_.empty(); ++edges) {
    if (edges % kEdgesBetweenClocks == 0 && deadline.passed()) return Status::kPaused;
    const Pending next = pending_.back();
    pending_.pop_back();
    visit(*next.block, next.edge);
  }
  return Status::kDone;
}

void Pruner::visit(PrunedBlock& block, graph::Output edge) {
  if (const auto input = block.bound_input(edge)) {
    if (block.owner != nullptr && edge.index != kControlEdge) need_input(*block.owner, *input);
    return;
  }
  const graph::Node node = block.block.graph->node(edge);
  const bool outside = block.is_outside(node);
  if (!outside && graph::ends_structure(node)) return visit_structure(block, node, edge);
  if (std::exchange(block.seen[edge.node], true)) return;
  if (outside) {
    block.owner->structure.after.push_back(edge.node);
    pending_.push_back({block.owner->outer, {edge.node, kControlEdge}});
    return;
  }
  if (kernel_for(node.op()).writes_variable) mark_as_writing(block);
  for (const graph::Output input : node.inputs()) pending_.push_back({&block, input});
  for (const graph::NodeId before : node.control_inputs()) {
    pending_.push_back({&block, {before, kControlEdge}});
  }
}

void Pruner::visit_structure(PrunedBlock& block, graph::Node node, graph::Output edge) {
  PrunedStructure*& pruned = block.structures[graph::structure_id(node)];
  if (pruned == nullptr) pruned = &add_structure(block, node);
  if (edge.index != kControlEdge) {
    if (const auto output = pruned->output_index(edge)) need_output(*pruned, *output);
    return;
  }
  // To wait for an Exit or a Merge is to need its value.
  for (uint32_t index = 0; index < node.num_outputs(); ++index) {
    if (const auto output = pruned->output_index(node.output(index))) need_output(*pruned, *output);
  }
}

PrunedStructure& Pruner::add_structure(PrunedBlock& outer, graph::Node node) {
  PrunedStructure& pruned = structures_.emplace_back();
  graph::Structure& structure = pruned.structure = graph::structure_of(node);
  pruned.outer = &outer;
  pruned.needs_input.resize(structure.inputs.size());
  pruned.needs_output.resize(structure.outputs.size());
  for (const graph::NodeId before : structure.after) {
    pending_.push_back({&outer, {before, kControlEdge}});
  }

  if (structure.kind == StructureKind::kCall) {
    for (uint32_t input = 0; input < structure.inputs.size(); ++input) need_input(pruned, input);
    pruned.needs_output.flip();
    pruned.writes_variable = structure.blocks.front().graph->is_stateful();
    if (pruned.writes_variable) mark_as_writing(outer);
    return pruned;
  }
  for (graph::Block& block : structure.blocks) {
    pruned.blocks.push_back(&blocks_.emplace_back(std::move(block), &pruned));
    need_effects(*pruned.blocks.back());
  }
  if (structure.kind == StructureKind::kLoop) {
    pending_.push_back({pruned.blocks[0], pruned.blocks[0]->block.results.front()});
  } else {
    need_input(pruned, 0);
  }
  return pruned;
}

void Pruner::need_effects(PrunedBlock& block) {
  for (const graph::NodeId effect : block.block.effects) {
    pending_.push_back({&block, {effect, kControlEdge}});
  }
}

void Pruner::need_input(PrunedStructure& pruned, uint32_t input) {
  if (pruned.needs_input[input]) return;
  pruned.needs_input[input] = true;
  pending_.push_back({pruned.outer, pruned.structure.inputs[input]});
  if (pruned.structure.kind == StructureKind::kLoop && !pruned.structure.invariant[input]) {
    pending_.push_back({pruned.blocks[1], pruned.blocks[1]->block.results[input]});
  }
}

void Pruner::need_output(PrunedStructure& pruned, uint32_t output) {
  if (pruned.needs_output[output]) return;
  pruned.needs_output[output] = true;
  if (pruned.structure.kind == StructureKind::kLoop) return need_input(pruned, output);
  for (PrunedBlock* branch : pruned.blocks) {
    pending_.push_back({branch, branch->block.results[output]});
  }
}

}  // namespace graphloop::exec
