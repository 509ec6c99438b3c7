// Reads loops, conds and calls out of a graph's contexts and function attributes.
#include "graph/structure.h"

#include <algorithm>
#include <map>
#include <utility>

namespace graphloop::graph {
namespace {

std::optional<Structure::Kind> functional_kind(const OpDef& op) {
  if (op.inputs.empty() || op.inputs.back().type_list_attr.empty()) return std::nullopt;
  if (op.name.ends_with("While")) return Structure::Kind::kLoop;
  if (op.name.ends_with("If")) return Structure::Kind::kBranch;
  if (op.name.ends_with("PartitionedCall")) return Structure::Kind::kCall;
  return std::nullopt;
}

/// Whether `result` is `parameter`, or a copy of it that waits for nothing.
bool passes_on(const Graph& graph, Output parameter, Output result) {
  while (result != parameter) {
    const Node node = graph.node(result);
    const bool copies = node.op().name == "Identity" || node.op().name == "NextIteration";
    if (!copies || !node.control_inputs().empty()) return false;
    result = node.input(0);
  }
  return true;
}

Structure functional_structure(Node node, Structure::Kind kind) {
  Structure structure{kind,
                      {node.inputs().begin(), node.inputs().end()},
                      {},
                      {},
                      {node.control_inputs().begin(), node.control_inputs().end()},
                      {}};
  structure.outputs = node.outputs();
  const auto add_block = [&](std::string_view attr) {
    structure.blocks.push_back(block_of(*node.attr<FunctionPtr>(attr)));
  };
  if (kind == Structure::Kind::kCall) {
    add_block("f");
  } else if (kind == Structure::Kind::kBranch) {
    add_block("then_branch");
    add_block("else_branch");
    for (Block& block : structure.blocks) {
      for (Binding& binding : block.bindings) ++binding.input;
    }
  } else {
    add_block("cond");
    add_block("body");
    const Block& body = structure.blocks[1];
    for (size_t i = 0; i < body.results.size(); ++i) {
      structure.invariant.push_back(
          passes_on(*body.graph, body.bindings[i].inner, body.results[i]));
    }
  }
  return structure;
}

Structure loop_structure(const Graph& graph, ContextId id) {
  const Context& loop = graph.contexts()[id];
  Structure structure{Structure::Kind::kLoop, {}, {}, {}, {}, {}};
  Block condition{&graph, id, {}, {loop.predicate}, {}};
  Block body{&graph, id, {}, {}, {}};
  const auto add_input = [&](NodeId enter, Output current) {
    const auto position = static_cast<uint32_t>(structure.inputs.size());
    const Node node = graph.node(enter);
    structure.inputs.push_back(node.input(0));
    structure.after.insert(structure.after.end(), node.control_inputs().begin(),
                           node.control_inputs().end());
    condition.bindings.push_back({current, position});
    body.bindings.push_back({current, position});
    return position;
  };
  for (const LoopVariable& variable : loop.variables) {
    // A counter that a gradient is still building has no way round yet.
    if (variable.next == kNoNode) continue;
    const Output argument{variable.branch, 1};
    const uint32_t position = add_input(variable.enter, {variable.merge, 0});
    body.bindings.push_back({argument, position});
    body.results.push_back({variable.next, 0});
    structure.outputs.push_back({variable.exit, 0});
    structure.invariant.push_back(passes_on(graph, argument, body.results.back()));
  }
  for (const auto& [outer, inner] : loop.captures) {
    add_input(inner.node, inner);
    body.results.push_back(inner);
    structure.outputs.emplace_back();
    structure.invariant.push_back(true);
  }
  std::sort(structure.after.begin(), structure.after.end());
  structure.after.erase(std::unique(structure.after.begin(), structure.after.end()),
                        structure.after.end());
  structure.blocks = {std::move(condition), std::move(body)};
  return structure;
}

Structure cond_structure(const Graph& graph, ContextId id) {
  const Context& cond = graph.contexts()[id];
  Structure structure{Structure::Kind::kBranch, {cond.predicate}, {}, {}, {}, {}};
  for (const NodeId merge : cond.merges) structure.outputs.push_back({merge, 0});
  std::map<Output, uint32_t> positions;
  for (const ContextId branch : {id, id + 1}) {
    const Context& context = graph.contexts()[branch];
    Block block{&graph, branch, {{graph.node(context.pivot).input(0), 0}}, {}, {}};
    for (const auto& [outer, inner] : context.captures) {
      const auto [entry, is_new] =
          positions.emplace(outer, static_cast<uint32_t>(structure.inputs.size()));
      if (is_new) structure.inputs.push_back(outer);
      block.bindings.push_back({inner, entry->second});
    }
    for (const NodeId merge : cond.merges) {
      block.results.push_back(graph.node(merge).input(context.taken_if ? 1 : 0));
    }
    structure.blocks.push_back(std::move(block));
  }
  return structure;
}

}  // namespace

Output Block::parameter(size_t input) const {
  for (const Binding& binding : bindings) {
    if (binding.input == input) return binding.inner;
  }
  return {};
}

bool ends_structure(Node node) {
  const OpDef& op = node.op();
  if (op.name == "Exit" || op.name.ends_with("Merge")) {
    return node.graph().contexts().ended_by(node.id()) != kRootContext;
  }
  return functional_kind(op).has_value();
}

NodeId structure_id(Node node) {
  const ContextId id = node.graph().contexts().ended_by(node.id());
  if (id == kRootContext) return node.id();
  const Context& context = node.graph().contexts()[id];
  return context.kind == Context::Kind::kLoop ? context.variables[0].exit : context.merges[0];
}

Structure structure_of(Node node) {
  if (const auto kind = functional_kind(node.op())) return functional_structure(node, *kind);
  const Graph& graph = node.graph();
  const ContextId id = graph.contexts().ended_by(node.id());
  return graph.contexts()[id].kind == Context::Kind::kLoop ? loop_structure(graph, id)
                                                           : cond_structure(graph, id);
}

Block block_of(const Function& function) {
  Block block{function.graph.get(), kRootContext, {}, function.outputs, {}};
  for (uint32_t i = 0; i < function.inputs.size(); ++i) {
    block.bindings.push_back({function.inputs[i], i});
  }
  if (function.graph->last_effect() != kNoNode) {
    block.effects.push_back(function.graph->last_effect());
  }
  return block;
}

}  // namespace graphloop::graph
