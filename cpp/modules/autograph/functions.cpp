// Function graphs from Python: their inputs and captures, calling a finished trace, and telling the
// observers of it.
#include <algorithm>

#include "exec/session.h"
#include "graph/function.h"
#include "modules/autograph/bindings.h"
#include "modules/autograph/replay.h"
#include "modules/tensorflow/hosting.h"
#include "python/syntax/tree.h"

namespace graphloop::modules::tracing {
namespace {

using python::Args;
using python::Value;
using python::Vm;

/// The type of an input that stands for a dtype, a tensor or a variable, and has this shape.
graph::TensorType parameter_type(Vm& vm, const Value& like, const Shape& shape) {
  if (const auto* variable = like.as<VariableCore>()) {
    return {DType::kResource, Shape{}, false, graph::HandleData{variable->dtype, shape}};
  }
  if (const auto* tensor = like.as<SymbolicTensor>()) {
    return {tensor->dtype(), shape, false, tensor->tensor_type().handle};
  }
  if (const auto* tensor = like.as<EagerTensor>()) {
    return {tensor->dtype(), shape, false, tensor->tensor_type().handle};
  }
  return {to_dtype(vm, like), shape};
}

Value add_parameter(Vm& vm, const Args& args) {
  args.expect(3);
  const graph::TensorType type = parameter_type(vm, args[0], to_shape(vm, args[1]));
  const std::string& name = python::to_text(vm, args[2]);
  const GraphBuilder builder(vm);
  const std::string_view valid = graph::is_valid_name(name, false) ? name : std::string_view("arg");
  return wrap_output(vm, *builder.record(), builder.graph().add_parameter(type, valid));
}

Value capture(Vm& vm, const Args& args) {
  args.expect(1);
  GraphBuilder builder(vm);
  return wrap_output(vm, *builder.record(), builder.output_of(args[0]));
}

Value captures(Vm& vm, const Args& args) {
  args.expect(1);
  GraphRecord& record = to_graph(args[0]);
  const auto pairs = vm.list();
  for (const auto& [tensor, inner] : record.eager_captures) {
    if (record.graph().node(inner).is_constant()) continue;
    pairs->append(vm.tuple({tensor, wrap_output(vm, record, inner)}));
  }
  for (const graph::Capture& each : record.graph().captures()) {
    pairs->append(vm.tuple(
        {wrap_output(vm, *record.outer, each.outer), wrap_output(vm, record, each.inner)}));
  }
  return pairs;
}

/// TensorFlow runs each op that is stateful, but for random ones and for reads that nothing uses.
bool has_required_effects(const graph::Graph& graph) {
  if (!graph.is_stateful()) return false;
  for (graph::NodeId id = 0; id < graph.size(); ++id) {
    const graph::Node node = graph.node(id);
    const auto is_read = [&](graph::Output input) {
      return graph.node(input).op().name == "ReadVariableOp";
    };
    const graph::OpDef& op = node.op();
    if (op.is_stateful() && op.state != graph::State::kRandom && !is_read(node.output()))
      return true;
    if (std::any_of(node.inputs().begin(), node.inputs().end(), is_read)) return true;
  }
  return false;
}

Value gather_effects(Vm& vm, const Args& /*args*/) {
  const GraphBuilder builder(vm);
  graph::Graph& graph = builder.graph();
  if (!has_required_effects(graph)) return Value::none();
  const graph::NodeId last = graph.last_effect();
  graph.add_in_context(graph::op_def("NoOp"), {}, {}, graph.unique_name("NoOp"),
                       graph::kRootContext, {&last, last == graph::kNoNode ? 0U : 1U});
  return Value::none();
}

Value lift(Vm& vm, const Args& args) {
  args.expect(3);
  const auto& tensor = args.self<SymbolicTensor>();
  graph::Block block;
  block.graph = &tensor.graph.graph();
  block.results = {tensor.output};
  for (const graph::Output inner : unwrap_outputs(vm, args[1])) {
    block.bindings.push_back({inner, static_cast<uint32_t>(block.bindings.size())});
  }
  return vm.start(replay_block(std::move(block), python::to_vector(vm, args[2]),
                               Replay::Follow::kData, args[0]));
}

Value repeat_operation(Vm& vm, const Args& args) {
  args.expect(2, 3);
  const std::vector<Value> inputs = python::to_vector(vm, args[1]);
  const graph::Node node = args.self<OperationObject>().node();
  Builder builder(vm, inputs);
  const Value name = args.size() > 2 ? args[2] : Value();
  return vm.list(repeat(builder, node, inputs, {name, node.op().name}));
}

Value is_elementwise(Vm& /*vm*/, const Args& args) {
  return Value::boolean(args.self<OperationObject>().node().op().is_elementwise());
}

/// Runs a trace for eager code.
class CallTask final : public HostingTask {
 public:
  CallTask(exec::Run run, const GraphInfo& trace, Origin origin)
      : run_(std::move(run)), trace_(trace), origin_(origin) {}

 protected:
  Value proceed(Vm& vm, const Value& /*result*/) override {
    const Status status = run_.step(vm.deadline());
    if (status != Status::kDone) return status == Status::kPaused ? vm.pause() : vm.wait();
    for (Observer* observer : Runtime::of(vm).observers()) {
      observer->on_function_result(trace_, origin_, run_.results());
    }
    const auto results = vm.list();
    for (Tensor& tensor : run_.results()) results->append(wrap_tensor(vm, std::move(tensor)));
    run_.recycle();
    return results;
  }

 private:
  exec::Run run_;
  const GraphInfo& trace_;
  Origin origin_;
};

class FunctionObject final : public python::Object {
 public:
  static const python::TypeSpec kType;
  FunctionObject(GraphRecord& trace, graph::FunctionPtr function)
      : trace(trace), function(std::move(function)) {}

  GraphRecord& trace;
  const graph::FunctionPtr function;
  std::vector<graph::GradientForm> gradient_forms;  ///< Empty until it is called under a tape.
};

Value new_function(Vm& vm, const Args& args) {
  args.expect(4);
  GraphRecord& trace = to_graph(args[1]);
  const GraphInfo& info = trace.info;
  std::string name = cat("__inference_", info.name, "_", info.serial);
  std::erase_if(name, [](char letter) { return letter == '<' || letter == '>'; });
  return vm.make_as<FunctionObject>(
      args.cls(), trace,
      std::make_shared<const graph::Function>(graph::Function{
          std::move(name), info.graph, unwrap_outputs(vm, args[2]), unwrap_outputs(vm, args[3])}));
}

Value call_function(Vm& vm, const Args& args) {
  args.expect(2);
  auto& self = args.self<FunctionObject>();
  std::vector<Value> arguments = python::to_vector(vm, args[1]);
  if (GraphRecord* record = graph_for(vm, arguments)) {
    Builder builder(vm, arguments);
    Runtime::of(vm).check_can_grow(*record);
    std::vector<graph::Output> inputs;
    inputs.reserve(arguments.size());
    for (const Value& argument : arguments) inputs.push_back(builder.output_of(argument));
    add_passed_constants(builder, self.trace);
    return wrap_outputs_of(vm, *record, graph::add_call(record->graph(), self.function, inputs));
  }
  if (is_taped(vm, arguments)) {
    if (self.gradient_forms.empty())
      self.gradient_forms = graph::gradient_forms(vm.budget(), self.function);
    AfterReplay after = begin_taped_call(vm, self.gradient_forms, arguments);
    return vm.start(replay_block(graph::block_of(*self.function), std::move(arguments),
                                 Replay::Follow::kDataAndControl, args[0], std::move(after)));
  }
  std::vector<Tensor> tensors;
  tensors.reserve(arguments.size());
  for (const Value& argument : arguments) tensors.push_back(argument.get<EagerTensor>().value);
  exec::Run run = Runtime::of(vm).execution().eager_session().call(self.function, tensors);
  self.trace.info.nodes_when_run = self.trace.graph().size();
  return vm.start(std::make_unique<CallTask>(std::move(run), self.trace.info, vm.origin()));
}

Value apply_with_function(Vm& vm, const Args& args) {
  const auto& self = args.self<FunctionObject>();
  const graph::OpDef& op = graph::op_def(python::to_text(vm, args[1]));
  graph::Attrs attrs = to_attrs(vm, op, args);
  attrs.set(python::to_text(vm, args[2]), self.function);
  const std::span<const Value> inputs = args.positional().subspan(3);
  return apply_op(vm, op, op.name, inputs, attrs);
}

constexpr python::FunctionSpec kFunctionMethods[] = {
    {"__new__", new_function},
    {"call", call_function},
    {"apply", apply_with_function},
};
constexpr python::PropertySpec kFunctionProperties[] = {
    {"name",
     [](Vm& vm, const Value& self) { return vm.str(self.get<FunctionObject>().function->name); }},
};
const python::TypeSpec FunctionObject::kType{
    .name = "_tracing.Function", .methods = kFunctionMethods, .properties = kFunctionProperties};

/// What the observers are told of each trace of one tf.function.
class TraceLog final : public python::Object {
 public:
  static const python::TypeSpec kType;

  TraceEvent event;
  bool is_library = false;  ///< The function is Keras's or TensorFlow's own.
};

struct FunctionCount {
  uint32_t made = 0;
};

Value new_trace_log(Vm& vm, const Args& args) {
  args.expect(2);
  const auto log = vm.make_as<TraceLog>(args.cls());
  log->event.function = vm.state<FunctionCount>().made++;
  log->event.function_origin = vm.origin();
  if (const auto* function = args[1].as<python::Function>()) {
    log->is_library = !function->file().is_user();
    if (!log->is_library) {
      log->event.definition = python::Place{&function->file(), &function->node()}.location();
    }
  }
  return log;
}

TraceReason::Kind reason_kind(std::string_view name) {
  // In the order of the enumerators.
  constexpr std::string_view kNames[] = {"first", "value", "shape", "dtype", "structure", "object"};
  const std::string_view* found = std::find(std::begin(kNames), std::end(kNames) - 1, name);
  return static_cast<TraceReason::Kind>(found - std::begin(kNames));
}

Value log_trace(Vm& vm, const Args& args) {
  args.expect(6);
  const auto& log = args.self<TraceLog>();
  TraceEvent event = log.event;
  event.call = vm.origin();
  // Within another trace it is counted as part of that one, and within a 1.x graph likewise.
  const Runtime& runtime = Runtime::of(vm);
  if (log.is_library &&
      (runtime.is_tracing() || !runtime.executing_eagerly() || event.call.site == 0))
    return Value::none();
  GraphInfo& trace = to_graph(args[1]).info;
  trace.is_library = log.is_library;
  event.graph = &trace;
  event.reason = {reason_kind(python::to_text(vm, args[2])), python::to_text(vm, args[3]),
                  python::to_text(vm, args[4]), python::to_text(vm, args[5])};
  Runtime::of(vm).finish_trace(event);
  return Value::none();
}

Value logged_definition(Vm& vm, const Value& self) {
  const Location& place = self.get<TraceLog>().event.definition;
  return vm.tuple({Value::integer(place.file), Value::integer(place.begin)});
}

constexpr python::FunctionSpec kTraceLogMethods[] = {
    {"__new__", new_trace_log},
    {"add", log_trace},
};
constexpr python::PropertySpec kTraceLogProperties[] = {{"definition", logged_definition}};
const python::TypeSpec TraceLog::kType{
    .name = "_tracing.TraceLog", .methods = kTraceLogMethods, .properties = kTraceLogProperties};

constexpr python::FunctionSpec kFunctionGraphFunctions[] = {
    {"add_parameter", add_parameter},   {"capture", capture}, {"captures", captures},
    {"gather_effects", gather_effects}, {"lift", lift},       {"repeat", repeat_operation},
    {"is_elementwise", is_elementwise},
};

}  // namespace

void define_functions(Vm& vm, python::Module& module) {
  module.define(kFunctionGraphFunctions);
  module.set("Function", &vm.type<FunctionObject>());
  module.set("TraceLog", &vm.type<TraceLog>());
}

}  // namespace graphloop::modules::tracing
