// The nodes of 1.x loops and conds, and the rules by which other nodes are wired within them.
#include "graph/control_flow.h"

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/text.h"
#include "graph/loop_checks.h"

namespace graphloop::graph {
namespace {

NodeId add_plumbing(Graph& graph, std::string_view op, std::initializer_list<Output> inputs,
                    ContextId context, std::span<const NodeId> control_inputs = {}) {
  return graph.add_in_context(op_def(op), {inputs.begin(), inputs.size()}, {},
                              graph.unique_name(op), context, control_inputs);
}

/// Throws unless `user`, in `context`, may depend on `source`.
void check_visible(const Graph& graph, NodeId source, ContextId context, Name user) {
  const Contexts& contexts = graph.contexts();
  const ContextId home = graph.node(source).context();
  if (contexts.contains(home, context)) return;
  const bool in_loop = !contexts.contains(contexts.enclosing_loop(home), context);
  const std::string name = graph.node(source).name();
  throw Error("ValueError",
              cat("Cannot use '", name, "' as input to '", graph.names().spell(user), "' because '",
                  name, "' is in a ", in_loop ? "while loop" : "branch of a cond",
                  ". Return it from there instead."));
}

NodeId add_enter(Graph& graph, ContextId loop, Output tensor, bool is_constant, Name name_scope) {
  const Context& context = graph.contexts()[loop];
  std::vector<NodeId> controls = graph.scope().control_inputs_for({&tensor, 1});
  std::erase_if(controls, [&](NodeId node) {
    const ContextId home = graph.node(node).context();
    return !graph.contexts().contains(home, context.parent) ||
           graph.contexts().enclosing_loop(home) != graph.contexts().enclosing_loop(context.parent);
  });
  // A value that is constant in the enclosing loop would start this one even after the last turn.
  const Context& parent = graph.contexts()[context.parent];
  if (!is_constant && parent.kind == Context::Kind::kLoop &&
      graph.node(tensor).attrs().find("is_constant") != nullptr) {
    controls.push_back(parent.pivot);
  }
  const std::string_view op = is_constant && graph.type(tensor).is_ref ? "RefEnter" : "Enter";
  const NodeId enter = graph.add_in_context(op_def(op), {&tensor, 1},
                                            {{"frame_name", context.frame_name},
                                             {"is_constant", is_constant},
                                             {"parallel_iterations", context.parallel_iterations}},
                                            graph.names().unique(name_scope, op), loop, controls);
  graph.scope().note(enter);
  return enter;
}

Attrs colocated_with(Node node) {
  const AttrValue* group = node.attrs().find("_class");
  return {{"_class", group != nullptr ? *group : Strings{cat("loc:@", node.name())}}};
}

NodeId add_switch(Graph& graph, ContextId id, Output data, Name name_scope) {
  return graph.add_in_context(op_def(graph.type(data).is_ref ? "RefSwitch" : "Switch"),
                              std::array{data, graph.contexts()[id].predicate},
                              colocated_with(graph.node(data)),
                              graph.names().unique(name_scope, "Switch"), id);
}

Output capture_from_parent(Graph& graph, ContextId id, Output tensor, Name name_scope) {
  Context& context = graph.contexts()[id];
  if (const auto found = context.captures.find(tensor); found != context.captures.end()) {
    return found->second;
  }
  const Output inner =
      context.kind == Context::Kind::kLoop
          ? Output{add_enter(graph, id, tensor, true, name_scope), 0}
          : Output{add_switch(graph, id, tensor, name_scope), context.taken_if ? 1U : 0U};
  context.captures.emplace(tensor, inner);
  return inner;
}

bool is_loop_constant(Node node) {
  const AttrValue* is_constant = node.attrs().find("is_constant");
  return is_constant != nullptr && std::get<bool>(*is_constant);
}

bool needs_pivot(const Graph& graph, ContextId id, const Wiring& wiring) {
  const std::vector<NodeId>& controls = wiring.control_inputs;
  if (graph.contexts()[id].kind == Context::Kind::kLoop) {
    return controls.empty() &&
           std::all_of(wiring.inputs.begin(), wiring.inputs.end(),
                       [&](Output input) { return is_loop_constant(graph.node(input)); });
  }
  return wiring.inputs.empty() && std::none_of(controls.begin(), controls.end(), [&](NodeId node) {
           return graph.node(node).context() == id;
         });
}

/// A control edge cannot enter a loop, so the node waits for a copy of the source's output.
NodeId stand_in_for(Graph& graph, ContextId loop, NodeId source, Name name_scope) {
  const Output entered = bring_into(graph, loop, {source, 0}, name_scope);
  return graph.add_in_context(op_def("Identity"), {&entered, 1}, {},
                              graph.names().unique(name_scope, "Identity"), loop,
                              {&graph.contexts()[loop].pivot, 1});
}

std::vector<Output> bring_all_into(Graph& graph, ContextId context,
                                   std::span<const Output> tensors) {
  std::vector<Output> inner;
  inner.reserve(tensors.size());
  for (const Output tensor : tensors) {
    inner.push_back(bring_into(graph, context, tensor, graph.scope().name));
  }
  return inner;
}

Output scalar_predicate(const Graph& graph, Output predicate) {
  const TensorType& type = graph.type(predicate);
  if (type.dtype != DType::kBool) {
    throw Error("TypeError", cat("The condition must be a bool tensor, but ", graph.name(predicate),
                                 " has type ", dtype_name(type.dtype), "."));
  }
  return predicate;
}

}  // namespace

Output bring_into(Graph& graph, ContextId context, Output tensor, Name name_scope) {
  check_visible(graph, tensor.node, context, name_scope);
  std::vector<ContextId> path;
  for (const ContextId home = graph.node(tensor).context(); context != home;
       context = graph.contexts()[context].parent) {
    path.push_back(context);
  }
  for (; !path.empty(); path.pop_back()) {
    tensor = capture_from_parent(graph, path.back(), tensor, name_scope);
  }
  return tensor;
}

Wiring wire(Graph& graph, std::span<const Output> inputs, Name name) {
  const Contexts& contexts = graph.contexts();
  const ContextId id = graph.scope().context;
  const ContextId loop = contexts.enclosing_loop(id);

  Wiring wiring;
  std::vector<NodeId> outside_loop;
  for (const NodeId control : graph.scope().control_inputs_for(inputs)) {
    check_visible(graph, control, id, name);
    const bool same_loop = contexts.enclosing_loop(graph.node(control).context()) == loop;
    (same_loop ? wiring.control_inputs : outside_loop).push_back(control);
  }
  wiring.inputs.reserve(inputs.size());
  for (const Output input : inputs) wiring.inputs.push_back(bring_into(graph, id, input, name));
  if (id != kRootContext && needs_pivot(graph, id, wiring)) {
    wiring.control_inputs.push_back(contexts[id].pivot);
  }
  for (const NodeId control : outside_loop) {
    if (id == loop && graph.node(control).num_outputs() > 0) {
      wiring.control_inputs.push_back(stand_in_for(graph, loop, control, name));
    }
  }
  return wiring;
}

size_t open_loop_variable(Graph& graph, ContextId loop, Output initial, const Shape& invariant) {
  Context& context = graph.contexts()[loop];
  check_shape_invariant(graph, initial, invariant);
  initial = bring_into(graph, context.parent, initial, graph.scope().name);
  const Output enter{add_enter(graph, loop, initial, false, graph.scope().name), 0};
  TensorType type = graph.type(enter);
  type.shape = invariant;
  graph.set_type(enter, type);
  context.variables.push_back({enter.node, add_plumbing(graph, "Merge", {enter, enter}, loop)});
  graph.scope().note(context.variables.back().merge);
  return context.variables.size() - 1;
}

Output switch_loop_variable(Graph& graph, ContextId loop, size_t variable) {
  LoopVariable& nodes = graph.contexts()[loop].variables[variable];
  nodes.branch = add_switch(graph, loop, {nodes.merge, 0}, graph.scope().name);
  graph.scope().note(nodes.branch);
  return {nodes.branch, 1};
}

void close_loop_variable(Graph& graph, ContextId loop, size_t variable, Output next,
                         std::span<const NodeId> after) {
  LoopVariable& nodes = graph.contexts()[loop].variables[variable];
  const Name name = graph.unique_name("NextIteration");
  Wiring wiring{{bring_into(graph, loop, next, name)}, {after.begin(), after.end()}};
  if (needs_pivot(graph, loop, wiring)) {
    wiring.control_inputs.push_back(graph.contexts()[loop].pivot);
  }
  nodes.next = graph.add_in_context(op_def("NextIteration"), wiring.inputs, {}, name, loop,
                                    wiring.control_inputs);
  const Output enter{nodes.enter, 0};
  check_next_value(graph, graph.node(enter).input(0), graph.type(enter), graph.type(next));
  graph.rewire(nodes.merge, std::array{enter, Output{nodes.next, 0}},
               graph.node(nodes.merge).attrs());
}

Output exit_loop_variable(Graph& graph, ContextId loop, size_t variable) {
  Context& context = graph.contexts()[loop];
  LoopVariable& nodes = context.variables[variable];
  nodes.exit = add_plumbing(graph, "Exit", {{nodes.branch, 0}}, context.parent);
  graph.scope().note(nodes.exit);
  graph.contexts().set_ended_by(nodes.exit, loop);
  return {nodes.exit, 0};
}

std::vector<Output> begin_loop(Graph& graph, std::span<const Output> initial,
                               std::span<const Shape> invariants, LoopOptions options) {
  if (initial.empty()) throw Error("ValueError", "'loop_vars' must be provided.");
  Context context;
  context.kind = Context::Kind::kLoop;
  context.parent = graph.scope().context;
  context.frame_name = graph.names().spell(graph.unique_name("while_context"));
  context.parallel_iterations = options.parallel_iterations;
  context.back_prop = options.back_prop;
  const ContextId loop = graph.contexts().add(std::move(context));

  std::vector<Output> merges;
  for (size_t i = 0; i < initial.size(); ++i) {
    open_loop_variable(graph, loop, initial[i],
                       invariants.empty() ? graph.shape(initial[i]) : invariants[i]);
    merges.push_back({graph.contexts()[loop].variables[i].merge, 0});
  }
  graph.contexts()[loop].pivot = merges[0].node;
  graph.scope().context = loop;
  return merges;
}

std::vector<Output> begin_loop_body(Graph& graph, Output predicate) {
  const ContextId loop = graph.scope().context;
  Context& context = graph.contexts()[loop];
  context.predicate = {graph.add("LoopCond", {scalar_predicate(graph, predicate)}), 0};
  std::vector<Output> arguments;
  arguments.reserve(context.variables.size());
  for (size_t i = 0; i < context.variables.size(); ++i) {
    arguments.push_back(switch_loop_variable(graph, loop, i));
  }
  for (Output& argument : arguments) argument = {graph.add("Identity", {argument}), 0};
  context.pivot = arguments[0].node;
  return arguments;
}

std::vector<Output> end_loop(Graph& graph, std::span<const Output> next) {
  const ContextId loop = graph.scope().context;
  const Context& context = graph.contexts()[loop];
  if (next.size() != context.variables.size()) {
    throw Error("ValueError", cat("Number of inputs and outputs of 'body' must match 'loop_vars'. "
                                  "Got ",
                                  context.variables.size(),
                                  " for the number of inputs/"
                                  "outputs, and ",
                                  next.size(), " for 'loop_vars'."));
  }
  for (size_t i = 0; i < next.size(); ++i) close_loop_variable(graph, loop, i, next[i]);
  graph.scope().context = context.parent;
  std::vector<Output> results;
  results.reserve(next.size());
  for (size_t i = 0; i < next.size(); ++i) results.push_back(exit_loop_variable(graph, loop, i));
  return results;
}

void begin_cond(Graph& graph, Output predicate) {
  const NodeId split = graph.add("Switch", {scalar_predicate(graph, predicate), predicate});
  const ContextId cond = graph.contexts().size();
  for (const bool taken_if : {true, false}) {
    Context branch;
    branch.kind = Context::Kind::kBranch;
    branch.parent = graph.scope().context;
    branch.taken_if = taken_if;
    const ContextId id = graph.contexts().add(std::move(branch));
    const Output side{split, taken_if ? 1U : 0U};
    graph.contexts()[id].pivot =
        graph.add_in_context(op_def("Identity"), {&side, 1}, {},
                             graph.unique_name(taken_if ? "switch_t" : "switch_f"), id);
  }
  const Output shared{graph.add("Identity", {predicate}, {}, "pred_id"), 0};
  graph.contexts()[cond].predicate = shared;
  graph.contexts()[cond + 1].predicate = shared;
  graph.scope().context = cond;
}

std::vector<Output> begin_else(Graph& graph, std::span<const Output> results) {
  std::vector<Output> inner = bring_all_into(graph, graph.scope().context, results);
  ++graph.scope().context;
  return inner;
}

std::vector<Output> end_cond(Graph& graph, std::span<const Output> if_true,
                             std::span<const Output> if_false) {
  const ContextId cond = graph.scope().context - 1;
  std::vector<Output> results = bring_all_into(graph, cond + 1, if_false);
  graph.scope().context = graph.contexts()[cond].parent;
  if (if_true.size() != results.size()) {
    throw Error("ValueError", "'true_fn' and 'false_fn' must return the same number of results.");
  }
  for (size_t i = 0; i < results.size(); ++i) {
    if (graph.dtype(if_true[i]) != graph.dtype(results[i])) {
      throw Error("ValueError", cat("Outputs of 'true_fn' and 'false_fn' must have the same "
                                    "type(s). Received ",
                                    dtype_name(graph.dtype(if_true[i])), " from 'true_fn' and ",
                                    dtype_name(graph.dtype(results[i])), " from 'false_fn'."));
    }
    results[i] = add_cond_result(graph, cond, if_true[i], results[i]);
  }
  return results;
}

Output add_cond_result(Graph& graph, ContextId cond, Output if_true, Output if_false) {
  const bool is_ref = graph.type(if_true).is_ref && graph.type(if_false).is_ref;
  Context& context = graph.contexts()[cond];
  const NodeId merge =
      graph.add_in_context(op_def(is_ref ? "RefMerge" : "Merge"), std::array{if_false, if_true}, {},
                           graph.unique_name("Merge"), context.parent);
  context.merges.push_back(merge);
  graph.contexts().set_ended_by(merge, cond);
  return {merge, 0};
}

NodeId copy_node(Graph& graph, Node original, const OpDef& op, std::span<const Output> inputs,
                 Name name) {
  const NodeId copy = graph.add_in_context(op, inputs, original.attrs(), name, original.context());
  Contexts& contexts = graph.contexts();
  if (const ContextId cond = contexts.ended_by(original.id()); cond != kRootContext) {
    contexts[cond].merges.push_back(copy);
    contexts.set_ended_by(copy, cond);
  } else if (Context& branch = contexts[original.context()];
             op.name == "Switch" && inputs[1] == branch.predicate) {
    branch.captures.emplace(inputs[0], Output{copy, branch.taken_if ? 1U : 0U});
  }
  return copy;
}

Output branch_result_after(Graph& graph, NodeId operation) {
  const Output pivot{graph.contexts()[graph.scope().context].pivot, 0};
  return wait_for(graph, {&operation, 1}, pivot, "control_dependency");
}

Output wait_for(Graph& graph, std::span<const NodeId> nodes, Output tensor, std::string_view name) {
  const ControlDependencies after(graph, nodes);
  return {graph.add("Identity", {tensor}, colocated_with(graph.node(tensor)), name), 0};
}

bool is_fetchable(const Graph& graph, NodeId node) {
  return graph.node(node).context() == kRootContext;
}

}  // namespace graphloop::graph
