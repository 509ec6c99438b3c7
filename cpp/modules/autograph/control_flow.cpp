// The steps of building a loop or a cond, which Python takes between calls of the program's own
// functions: as 1.x nodes, or as a 2.x While or If of traced bodies.
#include "graph/control_flow.h"

#include "graph/function.h"
#include "modules/autograph/bindings.h"

namespace graphloop::modules::tracing {
namespace {

using python::Args;
using python::Value;
using python::Vm;

Value control_context(Vm& vm, const Args& /*args*/) {
  return Value::integer(Runtime::of(vm).default_graph().graph().scope().context);
}

Value restore_control_context(Vm& vm, const Args& args) {
  args.expect(1);
  Runtime::of(vm).default_graph().graph().scope().context =
      static_cast<graph::ContextId>(python::to_index(vm, args[0]));
  return Value::none();
}

Value begin_loop(Vm& vm, const Args& args) {
  args.expect(4);
  std::vector<Shape> invariants;
  for (const Value& shape : python::to_vector(vm, args[1])) {
    invariants.push_back(to_shape(vm, shape));
  }
  const graph::LoopOptions options{python::to_index(vm, args[2]), python::truth(vm, args[3])};
  GraphBuilder builder(vm);
  return builder.wrap(
      graph::begin_loop(builder.graph(), builder.outputs_of(args[0]), invariants, options));
}

Value begin_loop_body(Vm& vm, const Args& args) {
  args.expect(1);
  GraphBuilder builder(vm);
  return builder.wrap(graph::begin_loop_body(builder.graph(), builder.output_of(args[0])));
}

Value end_loop(Vm& vm, const Args& args) {
  args.expect(1);
  GraphBuilder builder(vm);
  return builder.wrap(graph::end_loop(builder.graph(), builder.outputs_of(args[0])));
}

Value begin_cond(Vm& vm, const Args& args) {
  args.expect(1);
  GraphBuilder builder(vm);
  graph::begin_cond(builder.graph(), builder.output_of(args[0]));
  return Value::none();
}

Value branch_result(Vm& vm, const Args& args) {
  args.expect(1);
  GraphBuilder builder(vm);
  graph::Graph& graph = builder.graph();
  const auto* operation = args[0].as<OperationObject>();
  const graph::Output result =
      operation != nullptr ? graph::branch_result_after(graph, operation->id)
                           : graph::bring_into(graph, graph.scope().context,
                                               builder.output_of(args[0]), graph.scope().name);
  return wrap_output(vm, *builder.record(), result);
}

Value begin_else(Vm& vm, const Args& /*args*/) {
  graph::begin_else(GraphBuilder(vm).graph(), {});
  return Value::none();
}

Value end_cond(Vm& vm, const Args& args) {
  args.expect(2);
  GraphBuilder builder(vm);
  return builder.wrap(
      graph::end_cond(builder.graph(), builder.outputs_of(args[0]), builder.outputs_of(args[1])));
}

/// `parts` is a function's graph, its inputs and its outputs.
graph::Trace to_trace(Builder& builder, const Value& parts) {
  Vm& vm = builder.vm();
  const std::vector<Value> items = python::to_vector(vm, parts);
  const GraphRecord& record = to_graph(items.at(0));
  add_passed_constants(builder, record);
  const GraphInfo& info = record.info;
  return {cat(info.name, "_", info.serial), info.graph, unwrap_outputs(vm, items.at(1)),
          unwrap_outputs(vm, items.at(2))};
}

Value add_while(Vm& vm, const Args& args) {
  args.expect(5);
  const int64_t parallel_iterations = python::to_index(vm, args[4]);
  GraphBuilder builder(vm);
  const std::vector<graph::Output> initial = builder.outputs_of(args[0]);
  graph::Trace condition = to_trace(builder, args[1]);
  graph::Trace body = to_trace(builder, args[2]);
  const graph::NodeId node =
      graph::add_while(builder.graph(), initial, std::move(condition), std::move(body),
                       builder.unique_name({args[3], "while"}), parallel_iterations);
  return wrap_outputs_of(vm, *builder.record(), node);
}

Value add_if(Vm& vm, const Args& args) {
  args.expect(4);
  GraphBuilder builder(vm);
  const graph::Output predicate = builder.output_of(args[0]);
  graph::Trace if_true = to_trace(builder, args[1]);
  graph::Trace if_false = to_trace(builder, args[2]);
  const graph::NodeId node =
      graph::add_if(builder.graph(), predicate, std::move(if_true), std::move(if_false),
                    builder.unique_name({args[3], "cond"}));
  return wrap_outputs_of(vm, *builder.record(), node);
}

constexpr python::FunctionSpec kControlFlowFunctions[] = {
    {"control_context", control_context},
    {"restore_control_context", restore_control_context},
    {"begin_loop", begin_loop},
    {"begin_loop_body", begin_loop_body},
    {"end_loop", end_loop},
    {"begin_cond", begin_cond},
    {"branch_result", branch_result},
    {"begin_else", begin_else},
    {"end_cond", end_cond},
    {"add_while", add_while},
    {"add_if", add_if},
};

}  // namespace

void define_control_flow(Vm& /*vm*/, python::Module& module) {
  module.define(kControlFlowFunctions);
}

}  // namespace graphloop::modules::tracing
