// The functions of `_tensorflow`.
#include "modules/tensorflow/module.h"

#include "base/text.h"
#include "exec/accelerator.h"
#include "exec/offload.h"
#include "exec/variable.h"
#include "graph/constant_value.h"
#include "graph/ops/table.h"
#include "modules/numpy/numpy.h"
#include "modules/tensorflow/builder.h"
#include "modules/tensorflow/hosting.h"
#include "modules/tensorflow/literals.h"
#include "modules/tensorflow/scope.h"
#include "modules/tensorflow/session.h"
#include "python/python.h"

namespace graphloop::modules {

using python::Args;
using python::Value;
using python::Vm;

namespace {

const graph::OpDef& op_named(Vm& vm, const Value& type) {
  const std::string& name = python::to_text(vm, type, "type");
  if (const graph::OpDef* op = graph::find_op(name)) return *op;
  throw Error("NotImplementedError", cat("graphloop does not support the op ", name));
}

Value make_op(Vm& vm, const Args& args) {
  if (args.size() < 2) throw Error("TypeError", "op() takes the op's type and a name");
  const graph::OpDef& op = op_named(vm, args[0]);
  const graph::Attrs attrs = to_attrs(vm, op, args);
  const std::span<const Value> inputs = args.positional().subspan(2);
  return apply_op(vm, op, {args[1], op.name}, inputs, attrs);
}

Value make_flat_op(Vm& vm, const Args& args) {
  if (args.size() < 2) throw Error("TypeError", "op() takes the op's type and a name");
  const graph::OpDef& op = op_named(vm, args[0]);
  const std::span<const Value> inputs = args.positional().subspan(2);
  Builder builder(vm, inputs);
  return builder.emit(op, builder.unique_name({args[1], op.name}), inputs, to_attrs(vm, op, args));
}

template <std::vector<graph::ArgDef> graph::OpDef::* kArguments>
Value op_argument_names(Vm& vm, const Args& args) {
  args.expect(1);
  const auto names = vm.list();
  for (const graph::ArgDef& argument : op_named(vm, args[0]).*kArguments)
    names->append(&vm.intern(argument.name));
  return names;
}

Value exports_of_op_table(Vm& vm, const Args& /*args*/) {
  const auto rows = vm.list();
  const auto add_row = [&](std::string_view namespaces, std::string names) {
    rows->append(
        vm.tuple({&vm.intern("raw_ops"), &vm.intern(namespaces), vm.str(std::move(names))}));
  };
  for (const graph::ops::ElementwiseEntry& entry : graph::ops::elementwise_ops()) {
    const size_t colon = entry.function.find(':');
    for (size_t gap = entry.function.find(' ', colon); gap != std::string_view::npos;) {
      const size_t begin = gap + 1;
      gap = entry.function.find(' ', begin);
      add_row(entry.function.substr(0, colon),
              cat(entry.function.substr(begin, gap - begin), "=", entry.name));
    }
  }
  std::string types;
  for (const graph::OpDef& op : graph::all_ops()) types.append(op.name).push_back(' ');
  add_row("tf.raw_ops", std::move(types));
  return rows;
}

Value convert_value(Vm& vm, const Args& args) {
  const auto [value, dtype, name, hint] = args.bind({"value", "dtype", "name", "hint"}, 1);
  if (value.is<SymbolicTensor>() && !dtype.given()) return value;
  const Wanted wanted{to_optional_dtype(vm, dtype), to_optional_dtype(vm, hint)};
  return Builder(vm, {&value, 1}).convert(value, wanted, {name, ""});
}

/// 2.x repeats only a lone element to fill a constant's shape. 1.x repeats the last of any number.
enum class Padding : uint8_t { kLoneElement, kLastElement };

void check_constant_fits(const Tensor& values, const Shape& shape, Padding padding) {
  if (!shape.is_fully_known())
    throw Error("TypeError", "The shape of a constant must be fully known.");
  if (padding == Padding::kLastElement && values.size() > shape.num_elements()) {
    throw Error("ValueError", cat("Too many elements provided. Takes at most ",
                                  shape.num_elements(), ", but got ", values.size(), "."));
  }
  if (padding == Padding::kLoneElement && values.size() != 1 &&
      values.size() != shape.num_elements()) {
    throw Error("TypeError",
                cat("Expected ", shape.num_elements(), " elements for a constant of shape ",
                    shape.to_string(), ", but got ", values.size(), "."));
  }
}

bool starts_with_complex(const Value& value, int depth) {
  const auto* items = depth > 0 ? python::sequence_items(value) : nullptr;
  if (items != nullptr) return !items->empty() && starts_with_complex(items->front(), depth - 1);
  return value.is_object() && value.object()->type().name == "complex";
}

Value make_constant(Vm& vm, const Args& args) {
  const auto [value, dtype, dims, name, verify] =
      args.bind({"value", "dtype", "shape", "name", "verify_shape"}, 1);
  if (starts_with_complex(value, 4))
    return vm.tail_call("tensorflow._src.complex_tensors", "constant", args);
  const Wanted wanted{to_optional_dtype(vm, dtype)};
  const std::optional<Shape> shape =
      dims.given() ? std::optional(to_shape(vm, dims)) : std::nullopt;
  const bool verifies = verify.given() && python::truth(vm, verify);
  Builder builder(vm, {});
  if (builder.is_eager() && is_tensor_like(value) && !shape) return builder.convert(value, wanted);

  const Tensor values = to_literal(vm, value, wanted, builder.is_eager());
  if (!shape) return builder.constant(values, {name, "Const"});
  if (verifies && values.shape() != *shape) {
    throw Error("TypeError", cat("Expected Tensor's shape: ", shape_text(vm, *shape), ", but got ",
                                 shape_text(vm, values.shape()), "."));
  }
  check_constant_fits(values, *shape, static_cast<Padding>(args.data()));
  const bool is_padded = values.size() < shape->num_elements();
  return builder.constant(padded_to(vm.budget(), values, *shape), {name, "Const"},
                          is_padded ? std::optional(values.size()) : std::nullopt);
}

Value static_value(Vm& vm, const Args& args) {
  args.expect(1);
  if (const auto* eager = args[0].as<EagerTensor>()) return numpy::to_numpy(vm, eager->value);
  if (const auto* tensor = args[0].as<SymbolicTensor>()) {
    const std::optional<Tensor> value =
        graph::constant_value(tensor->graph.graph(), tensor->output);
    return value ? numpy::to_numpy(vm, *value) : Value::none();
  }
  return args[0].is<VariableCore>() ? Value::none() : args[0];
}

Value make_variable_handle(Vm& vm, const Args& args) {
  const auto [name, dtype, shape, trainable] =
      args.bind({"name", "dtype", "shape", "trainable"}, 4);
  auto traits = std::make_unique<VariableTraits>(
      VariableTraits{{to_dtype(vm, dtype), to_shape(vm, shape)}, python::truth(vm, trainable)});
  const auto handle = vm.make<EagerTensor>(
      exec::make_variable(Runtime::of(vm).execution(), python::to_text(vm, name)));
  handle->variable = std::move(traits);
  return handle;
}

Value graph_or_none(const GraphRecord* graph) {
  return graph != nullptr ? graph->object : Value::none();
}

Value push_current_graph(Vm& vm, const Args& args) {
  args.expect(1);
  Runtime::of(vm).push_graph(args[0].is_none() ? nullptr : &to_graph(args[0]));
  return Value::none();
}

template <void (Runtime::*kAction)()>
Value runtime_action(Vm& vm, const Args& args) {
  args.expect(0);
  (Runtime::of(vm).*kAction)();
  return Value::none();
}

Value set_v2_behavior(Vm& vm, const Args& args) {
  args.expect(1);
  Runtime::of(vm).set_v2_behavior(python::truth(vm, args[0]));
  return Value::none();
}

Value plain_symbols(Vm& vm, const Args& /*args*/) {
  const auto symbols = vm.list();
  for (const std::string& symbol : Runtime::of(vm).mode().plain_symbols)
    symbols->append(vm.str(symbol));
  return symbols;
}

Value use_v1_api(Vm& vm, const Args& /*args*/) {
  Runtime::of(vm).use_v1_api();
  return Value::none();
}

Value note_description(Vm& vm, const Args& /*args*/) {
  Runtime::of(vm).described_graph_tensor = true;
  return Value::none();
}

Value set_eager_execution(Vm& vm, const Args& args) {
  args.expect(1);
  Runtime::of(vm).set_eager(python::truth(vm, args[0]));
  return Value::none();
}

Value set_default_graph_class(Vm& vm, const Args& args) {
  Runtime::of(vm).set_graph_class(args.cls());
  return Value::none();
}

Value restart_seeded_ops(Vm& vm, const Args& /*args*/) {
  Runtime::of(vm).execution().restart_seeded_ops();
  return Value::none();
}

/// Brings back the variables that an op on `inputs` may use, or with no inputs all. False to wait.
bool has_variables(Vm& vm, std::span<const Tensor> inputs) {
  exec::Runtime& execution = Runtime::of(vm).execution();
  if (inputs.empty() || !execution.options().gpu) return execution.bring_back_variables();
  return execution.options().gpu->offload()->bring_back_for(execution.services(), inputs);
}

std::vector<Tensor> eager_values(std::span<const Value> tensors) {
  std::vector<Tensor> values;
  values.reserve(tensors.size());
  for (const Value& tensor : tensors) values.push_back(tensor.get<EagerTensor>().value);
  return values;
}

class VariablesTask final : public python::Task {
 public:
  explicit VariablesTask(std::vector<Tensor> inputs) : inputs_(std::move(inputs)) {}

  Value resume(Vm& vm, const Value& /*result*/) override {
    return has_variables(vm, inputs_) ? Value::none() : vm.wait();
  }

 private:
  std::vector<Tensor> inputs_;
};

Value bring_back_variables(Vm& vm, const Args& args) {
  std::vector<Tensor> inputs;
  for (size_t i = 0; i < args.size(); ++i) {
    if (args[i].is<EagerTensor>()) inputs.push_back(args[i].get<EagerTensor>().value);
  }
  return vm.start(std::make_unique<VariablesTask>(std::move(inputs)));
}

Value error_class_named(Vm& vm, const Args& args) {
  args.expect(1);
  python::Type* cls = vm.exception_class(python::to_text(vm, args[0]));
  return cls != nullptr ? Value(cls) : Value::none();
}

Value nearest_among(Vm& vm, const Args& args) {
  args.expect(2);
  std::vector<std::string> names;
  for (const Value& name : python::to_vector(vm, args[1]))
    names.push_back(python::to_text(vm, name));
  return vm.str(nearest_name(python::to_text(vm, args[0]), names));
}

Value add_report_note(Vm& vm, const Args& args) {
  args.expect(1);
  vm.note(python::to_text(vm, args[0]));
  return Value::none();
}

constexpr python::FunctionSpec kTensorFlowFunctions[] = {
    {"op", make_op},
    {"flat_op", make_flat_op},
    {"op_inputs", op_argument_names<&graph::OpDef::inputs>},
    {"op_outputs", op_argument_names<&graph::OpDef::outputs>},
    {"op_exports", exports_of_op_table},
    {"convert", convert_value},
    {"constant", make_constant, static_cast<int>(Padding::kLoneElement)},
    {"constant_v1", make_constant, static_cast<int>(Padding::kLastElement)},
    {"constant_value", static_value},
    {"variable_handle", make_variable_handle},
    {"as_dtype",
     [](Vm& vm, const Args& args) { return as_dtype_object(vm, args.bind({"type_value"}, 1)[0]); }},
    {"is_tf2", [](Vm& vm, const Args&) { return Value::boolean(Runtime::of(vm).is_tf2()); }},
    {"executing_eagerly",
     [](Vm& vm, const Args&) { return Value::boolean(Runtime::of(vm).executing_eagerly()); }},
    {"has_v1_api",
     [](Vm& vm, const Args&) { return Value::boolean(Runtime::of(vm).mode().v1_api); }},
    {"plain_symbols", plain_symbols},
    {"is_graph_program",
     [](Vm& vm, const Args&) { return Value::boolean(Runtime::of(vm).mode().mode == Mode::kTf1); }},
    {"use_v1_api", use_v1_api},
    {"set_v2_behavior", set_v2_behavior},
    {"note_description", note_description},
    {"set_eager", set_eager_execution},
    {"default_graph", [](Vm& vm, const Args&) { return Runtime::of(vm).default_graph().object; }},
    {"outermost_graph",
     [](Vm& vm, const Args&) { return graph_or_none(Runtime::of(vm).outermost_graph()); }},
    {"push_graph", push_current_graph},
    {"pop_graph", runtime_action<&Runtime::pop_graph>},
    {"reset_default_graph", runtime_action<&Runtime::reset_default_graph>},
    {"set_graph_class", set_default_graph_class},
    {"restart_seeded_ops", restart_seeded_ops},
    {"bring_back_variables", bring_back_variables},
    {"error_class", error_class_named},
    {"nearest_name", nearest_among},
    {"note", add_report_note},
};

constexpr const python::TypeSpec* kTensorFlowTypes[] = {
    &DTypeObject::kType,    &DimensionObject::kType, &ShapeObject::kType,     &TensorObject::kType,
    &SymbolicTensor::kType, &EagerTensor::kType,     &OperationObject::kType, &VariableCore::kType,
    &GraphObject::kType,    &SessionObject::kType,   &ScopeBlock::kType,      &SlicesCore::kType,
};

}  // namespace

void await_variables(Vm& vm) { await_variables_of(vm, {}); }

void await_variables_of(Vm& vm, std::span<const Value> tensors) {
  if (!Runtime::of(vm).execution().options().gpu || has_variables(vm, eager_values(tensors)))
    return;
  const Value module = python::import_module(vm, kTensorFlowModule.name);
  python::call(vm, python::get_attr(vm, module, "bring_back_variables"), tensors);
}

const python::ModuleSpec kTensorFlowModule{
    .name = "_tensorflow", .functions = kTensorFlowFunctions, .types = kTensorFlowTypes};

}  // namespace graphloop::modules
