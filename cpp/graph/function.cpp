// Turns traces into functions, and functions into While, If and call nodes.
#include "graph/function.h"

#include <algorithm>
#include <array>
#include <unordered_set>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "graph/loop_checks.h"

namespace graphloop::graph {
namespace {

/// What either trace captures, each once.
std::vector<Output> captured_by(const Trace& first, const Trace& second) {
  std::vector<Output> captured;
  std::unordered_set<uint64_t> seen;
  for (const Trace* trace : {&first, &second}) {
    for (const Capture& capture : trace->graph->captures()) {
      if (seen.insert(capture.outer.key()).second) captured.push_back(capture.outer);
    }
  }
  return captured;
}

/// Gives a trace a parameter for each of `captured`, whether it uses that one or not.
void take_captures(Trace& trace, const Graph& outer, std::span<const Output> captured) {
  for (const Output tensor : captured) {
    trace.parameters.push_back(trace.graph->capture(outer, tensor));
  }
}

void check_loop(const Graph& graph, std::span<const Output> initial, const Trace& condition,
                const Trace& body) {
  if (body.results.size() != initial.size()) {
    throw Error("ValueError", cat("The loop has ", initial.size(),
                                  " variables, but its body returns ", body.results.size(), "."));
  }
  if (condition.results.size() != 1 ||
      condition.graph->dtype(condition.results[0]) != DType::kBool) {
    throw Error("TypeError", "The condition of a loop must return one bool tensor.");
  }
  for (size_t i = 0; i < initial.size(); ++i) {
    const TensorType& invariant = body.graph->type(body.parameters[i]);
    check_shape_invariant(graph, initial[i], invariant.shape);
    check_next_value(graph, initial[i], invariant, body.graph->type(body.results[i]));
  }
}

DTypes dtypes_of(const Graph& graph, std::span<const Output> tensors) {
  DTypes dtypes;
  for (const Output tensor : tensors) dtypes.push_back(graph.dtype(tensor));
  return dtypes;
}

}  // namespace

std::vector<FunctionPtr> library_of(const Graph& graph) {
  struct Visit {
    FunctionPtr function;  ///< Null for `graph` itself.
    std::span<const FunctionPtr> callees;
  };
  std::vector<FunctionPtr> library;
  std::unordered_set<const Function*> seen;
  std::vector<Visit> stack{{nullptr, graph.functions()}};
  while (!stack.empty()) {
    Visit& top = stack.back();
    if (top.callees.empty()) {
      if (top.function) library.push_back(top.function);
      stack.pop_back();
      continue;
    }
    const FunctionPtr& callee = top.callees.front();
    top.callees = top.callees.subspan(1);
    if (seen.insert(callee.get()).second) stack.push_back({callee, callee->graph->functions()});
  }
  return library;
}

int64_t inner_nodes(const Graph& graph) {
  int64_t nodes = 0;
  for (const FunctionPtr& function : library_of(graph)) {
    nodes += function->graph->totals().nodes - std::ssize(function->inputs);
  }
  return nodes;
}

FunctionPtr to_function(Trace trace) {
  return std::make_shared<const Function>(Function{std::move(trace.name), std::move(trace.graph),
                                                   std::move(trace.parameters),
                                                   std::move(trace.results)});
}

Attrs call_attrs(const FunctionPtr& function) {
  return {{"f", function}, {"Tout", dtypes_of(*function->graph, function->outputs)}};
}

Attrs while_attrs(const FunctionPtr& condition, const FunctionPtr& body,
                  int64_t parallel_iterations) {
  Shapes shapes;
  for (const Output parameter : body->inputs) shapes.push_back(body->graph->shape(parameter));
  return {{"cond", condition},
          {"body", body},
          {"output_shapes", std::move(shapes)},
          {"parallel_iterations", parallel_iterations}};
}

Attrs if_attrs(const FunctionPtr& if_true, const FunctionPtr& if_false) {
  Shapes shapes;
  for (size_t i = 0; i < if_true->outputs.size(); ++i) {
    shapes.push_back(if_true->graph->shape(if_true->outputs[i])
                         .relax(if_false->graph->shape(if_false->outputs[i])));
  }
  return {{"then_branch", if_true},
          {"else_branch", if_false},
          {"Tout", dtypes_of(*if_true->graph, if_true->outputs)},
          {"output_shapes", std::move(shapes)}};
}

NodeId add_call(Graph& graph, const FunctionPtr& function, std::span<const Output> arguments) {
  const OpDef& op =
      op_def(function->graph->is_stateful() ? "StatefulPartitionedCall" : "PartitionedCall");
  return graph.add(op, arguments, call_attrs(function), graph.unique_name(op.name));
}

NodeId add_while(Graph& graph, std::span<const Output> initial, Trace condition, Trace body,
                 Name name, int64_t parallel_iterations) {
  check_loop(graph, initial, condition, body);
  const std::vector<Output> captured = captured_by(condition, body);
  take_captures(condition, graph, captured);
  take_captures(body, graph, captured);
  body.results.insert(body.results.end(), body.parameters.end() - std::ssize(captured),
                      body.parameters.end());
  std::vector<Output> inputs(initial.begin(), initial.end());
  inputs.insert(inputs.end(), captured.begin(), captured.end());

  const bool stateful = condition.graph->is_stateful() || body.graph->is_stateful();
  const Attrs attrs = while_attrs(to_function(std::move(condition)), to_function(std::move(body)),
                                  parallel_iterations);
  return graph.add(op_def(stateful ? "While" : "StatelessWhile"), inputs, attrs, name);
}

NodeId add_if(Graph& graph, Output predicate, Trace if_true, Trace if_false, Name name) {
  if (dtypes_of(*if_true.graph, if_true.results) != dtypes_of(*if_false.graph, if_false.results)) {
    throw Error("TypeError",
                "true_fn and false_fn arguments to tf.cond must have the same number, "
                "type, and overall structure of return values.");
  }
  std::vector<Output> inputs = captured_by(if_true, if_false);
  take_captures(if_true, graph, inputs);
  take_captures(if_false, graph, inputs);
  inputs.insert(inputs.begin(), predicate);

  const bool stateful = if_true.graph->is_stateful() || if_false.graph->is_stateful();
  const Attrs attrs = if_attrs(to_function(std::move(if_true)), to_function(std::move(if_false)));
  return graph.add(op_def(stateful ? "If" : "StatelessIf"), inputs, attrs, name);
}

}  // namespace graphloop::graph
