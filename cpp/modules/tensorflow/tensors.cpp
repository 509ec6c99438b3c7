// `tf.Tensor` in its two forms, an output of a node and a value, and the base of `tf.Variable`.
#include "base/text.h"
#include "modules/numpy/numpy.h"
#include "modules/tensorflow/objects.h"
#include "modules/tensorflow/operators.h"
#include "python/python.h"

namespace graphloop::modules {

using python::Args;
using python::Value;
using python::Vm;

namespace {

// ---- What both forms share ----

Value tensor_hash(Vm& vm, const Args& args) {
  args.expect(1);
  if (compares_by_value(vm, args[0])) {
    throw Error("TypeError", cat(args[0].is<VariableCore>() ? "Variable" : "Tensor",
                                 " is unhashable. Instead, use its ref() as the key."));
  }
  return Value::integer(static_cast<int64_t>(reinterpret_cast<uintptr_t>(args[0].object()) >> 4U));
}

Value tensor_shape(Vm& vm, const Value& self) {
  return wrap_shape(vm, self.get<TensorObject>().shape());
}

Value tensor_dtype(Vm& vm, const Value& self) {
  return wrap_dtype(vm, self.get<TensorObject>().dtype(), self.get<TensorObject>().is_ref());
}

Value tensor_set_shape(Vm& vm, const Args& args) {
  const auto [self, given] = args.bind({"self", "shape"}, 2);
  const Shape shape = to_shape(vm, given);
  if (const auto* symbolic = self.as<SymbolicTensor>()) {
    symbolic->graph.graph().refine_shape(symbolic->output, shape);
  } else if (const Shape& own = args.self<TensorObject>().shape(); !own.is_compatible_with(shape)) {
    throw Error("ValueError",
                cat("Tensor's shape ", shape_text(vm, own),
                    " is not compatible with supplied shape ", shape_text(vm, shape)));
  }
  return Value::none();
}

/// Its presence makes `array * tensor` give way to the tensor.
Value array_priority(Vm& /*vm*/, const Value& /*self*/) { return Value::integer(100); }

constexpr python::FunctionSpec kTensorMethods[] = {
    {"__hash__", tensor_hash},
    {"set_shape", tensor_set_shape},
    {"get_shape",
     [](Vm& vm, const Args& args) { return wrap_shape(vm, args.self<TensorObject>().shape()); }},
};

constexpr python::PropertySpec kTensorProperties[] = {
    {"shape", tensor_shape},
    {"dtype", tensor_dtype},
    {"ndim",
     [](Vm&, const Value& self) { return size_or_none(self.get<TensorObject>().shape().rank()); }},
    {"__array_priority__", array_priority},
};

// ---- Symbolic tensors ----

Value symbolic_repr(Vm& vm, const Args& args) {
  Runtime::of(vm).described_graph_tensor = true;
  const auto& self = args.self<SymbolicTensor>();
  return vm.str(cat("<tf.Tensor '", self.name(), "' shape=", shape_text(vm, self.shape()),
                    " dtype=", dtype_text(self.dtype(), self.is_ref()), ">"));
}

Value symbolic_str(Vm& vm, const Args& args) {
  Runtime::of(vm).described_graph_tensor = true;
  const auto& self = args.self<SymbolicTensor>();
  const std::string& device = self.graph.graph().node(self.output).device();
  return vm.str(cat("Tensor(\"", self.name(), "\"",
                    self.shape().has_rank() ? ", shape=" + shape_text(vm, self.shape()) : "",
                    ", dtype=", dtype_text(self.dtype(), self.is_ref()),
                    device.empty() ? "" : ", device=", device, ")"));
}

Value symbolic_bool(Vm& /*vm*/, const Args& args) {
  const bool traced = args.self<SymbolicTensor>().graph.is_function();
  throw Error("OperatorNotAllowedInGraphError",
              cat("Using a symbolic `tf.Tensor` as a Python `bool` is not allowed",
                  traced ? " where AutoGraph does not apply." : " in Graph execution.",
                  " Use tf.cond or tf.while_loop", traced ? "." : ", or run the tensor first."));
}

Value symbolic_len(Vm& /*vm*/, const Args& args) {
  throw Error(
      "TypeError",
      cat("len is not well defined for a symbolic Tensor (", args.self<SymbolicTensor>().name(),
          "). Please call `x.shape` rather than `len(x)` for shape information."));
}

Value symbolic_array(Vm& /*vm*/, const Args& args) {
  throw Error("NotImplementedError",
              cat("Cannot convert a symbolic tf.Tensor (", args.self<SymbolicTensor>().name(),
                  ") to a numpy array. This error may indicate that you're trying to pass a Tensor "
                  "to a NumPy call, which is not supported."),
              Cause::kProgram);
}

Value symbolic_consumers(Vm& vm, const Args& args) {
  const auto& self = args.self<SymbolicTensor>();
  const graph::Graph& graph = self.graph.graph();
  const auto consumers = vm.list();
  for (graph::NodeId id = 0; id < graph.size(); ++id) {
    for (const graph::Output input : graph.node(id).inputs()) {
      if (input == self.output) consumers->append(wrap_operation(vm, self.graph, id));
    }
  }
  return consumers;
}

const SymbolicTensor& symbolic_self(const Value& self) { return self.get<SymbolicTensor>(); }

constexpr python::FunctionSpec kSymbolicMethods[] = {
    {"__repr__", symbolic_repr}, {"__str__", symbolic_str},     {"__bool__", symbolic_bool},
    {"__len__", symbolic_len},   {"__array__", symbolic_array}, {"consumers", symbolic_consumers},
};

constexpr python::PropertySpec kSymbolicProperties[] = {
    {"name", [](Vm& vm, const Value& self) { return vm.str(symbolic_self(self).name()); }},
    {"graph", [](Vm&, const Value& self) { return symbolic_self(self).graph.object; }},
    {"value_index",
     [](Vm&, const Value& self) { return Value::integer(symbolic_self(self).output.index); }},
    {"op",
     [](Vm& vm, const Value& self) {
       return wrap_operation(vm, symbolic_self(self).graph, symbolic_self(self).output.node);
     }},
    {"device",
     [](Vm& vm, const Value& self) {
       const SymbolicTensor& tensor = symbolic_self(self);
       return vm.str(tensor.graph.graph().node(tensor.output).device());
     }},
};

// ---- Eager tensors ----

/// The value of a tensor that has elements, unlike a handle.
const Tensor& eager_elements(const Args& args) {
  const Tensor& value = args.self<EagerTensor>().value;
  if (is_plain(value.dtype()) || value.dtype() == DType::kString) return value;
  throw Error("InvalidArgumentError", cat("Cannot convert a Tensor of dtype ",
                                          dtype_name(value.dtype()), " to a NumPy array."));
}

/// The one element of a tensor, as Python's own type.
Value only_item(Vm& vm, const Tensor& value) {
  if (value.size() != 1) {
    throw Error("TypeError", "only length-1 arrays can be converted to Python scalars");
  }
  return numpy::to_item(vm, value);
}

std::string value_text(Vm& vm, const Tensor& value, bool as_repr) {
  if (!is_plain(value.dtype()) && value.dtype() != DType::kString) return "<unprintable>";
  if (as_repr && value.rank() == 0) return python::repr(vm, only_item(vm, value));
  const std::string text = as_repr ? numpy::tensor_repr(vm, value) : numpy::tensor_str(vm, value);
  return text.find('\n') == std::string::npos ? text : "\n" + text;
}

Value eager_repr(Vm& vm, const Args& args) {
  const Tensor& value = args.self<EagerTensor>().value;
  return vm.str(cat("<tf.Tensor: shape=", shape_text(vm, value.shape()), ", dtype=",
                    dtype_name(value.dtype()), ", numpy=", value_text(vm, value, true), ">"));
}

Value eager_str(Vm& vm, const Args& args) {
  const Tensor& value = args.self<EagerTensor>().value;
  return vm.str(cat("tf.Tensor(", value_text(vm, value, false), ", shape=",
                    shape_text(vm, value.shape()), ", dtype=", dtype_name(value.dtype()), ")"));
}

Value eager_format(Vm& vm, const Args& args) {
  args.expect(2);
  const Value value = numpy::to_numpy(vm, eager_elements(args));
  return vm.str(python::format(vm, value, python::to_text(vm, args[1])));
}

Value eager_bool(Vm& vm, const Args& args) {
  return Value::boolean(python::truth(vm, numpy::to_numpy(vm, eager_elements(args))));
}

Value eager_int(Vm& vm, const Args& args) {
  return vm.tail_call(&vm.type(python::kIntType), {only_item(vm, eager_elements(args))});
}

Value eager_float(Vm& vm, const Args& args) {
  return vm.tail_call(&vm.type(python::kFloatType), {only_item(vm, eager_elements(args))});
}

Value eager_index(Vm& vm, const Args& args) {
  const Tensor& value = eager_elements(args);
  if (is_integer(value.dtype()) && value.rank() == 0) return numpy::to_item(vm, value);
  throw Error("TypeError", "only integer scalar tensors can be converted to an index");
}

Value eager_len(Vm& /*vm*/, const Args& args) {
  const Shape& shape = args.self<EagerTensor>().shape();
  if (shape.is_scalar()) throw Error("TypeError", "Scalar tensor has no `len()`");
  return Value::integer(shape[0]);
}

constexpr python::FunctionSpec kEagerMethods[] = {
    {"__repr__", eager_repr},
    {"__str__", eager_str},
    {"__format__", eager_format},
    {"__bool__", eager_bool},
    {"__int__", eager_int},
    {"__float__", eager_float},
    {"__index__", eager_index},
    {"__len__", eager_len},
    {"__array__",
     [](Vm& vm, const Args& args) { return numpy::to_ndarray(vm, eager_elements(args)); }},
    {"numpy", [](Vm& vm, const Args& args) { return numpy::to_numpy(vm, eager_elements(args)); }},
    {"_value_repr",
     [](Vm& vm, const Args& args) { return vm.str(value_text(vm, eager_elements(args), true)); }},
};

constexpr python::PropertySpec kEagerProperties[] = {
    {"device",
     [](Vm& vm, const Value&) { return vm.str("/job:localhost/replica:0/task:0/device:CPU:0"); }},
};

// ---- Variables ----

Value variable_bind(Vm& vm, const Args& args) {
  const auto [self, handle, dtype, shape, element, after] =
      args.bind({"self", "handle", "dtype", "shape", "element", "after"}, 5);
  if (!handle.is<TensorObject>()) throw Error("TypeError", "A variable's handle must be a tensor.");
  auto& variable = args.self<VariableCore>();
  variable.dtype = to_dtype(vm, dtype);
  variable.shape = to_shape(vm, shape);
  variable.handle = handle;
  variable.element = element;
  variable.after = after;
  return Value::none();
}

constexpr python::FunctionSpec kVariableMethods[] = {
    {"__new__",
     [](Vm& vm, const Args& args) -> Value { return vm.make_as<VariableCore>(args.cls()); }},
    {"__hash__", tensor_hash},
    {"_bind", variable_bind},
};

constexpr python::PropertySpec kVariableProperties[] = {
    {"_handle", [](Vm&, const Value& self) { return self.get<VariableCore>().bound_handle(); }},
    {"shape",
     [](Vm& vm, const Value& self) { return wrap_shape(vm, self.get<VariableCore>().shape); }},
    {"dtype",
     [](Vm& vm, const Value& self) {
       return wrap_dtype(vm, self.get<VariableCore>().dtype,
                         !self.get<VariableCore>().is_resource());
     }},
    {"__array_priority__", array_priority},
};

}  // namespace

const python::TypeSpec TensorObject::kType{.name = "tensorflow.python.framework.tensor.Tensor",
                                           .methods = kTensorMethods,
                                           .properties = kTensorProperties,
                                           .binary = tensor_binary,
                                           .unary = tensor_unary,
                                           .compare = tensor_compare,
                                           .has_attributes = true};

const python::TypeSpec SymbolicTensor::kType{
    .name = "tensorflow.python.framework.ops.SymbolicTensor",
    .base = &TensorObject::kType,
    .methods = kSymbolicMethods,
    .properties = kSymbolicProperties,
    .has_attributes = true};

const python::TypeSpec EagerTensor::kType{.name = "tensorflow.python.framework.ops.EagerTensor",
                                          .base = &TensorObject::kType,
                                          .methods = kEagerMethods,
                                          .properties = kEagerProperties,
                                          .has_attributes = true};

const python::TypeSpec VariableCore::kType{.name = "tensorflow.VariableCore",
                                           .methods = kVariableMethods,
                                           .properties = kVariableProperties,
                                           .binary = tensor_binary,
                                           .unary = tensor_unary,
                                           .compare = tensor_compare};

DType TensorObject::dtype() const {
  if (is<SymbolicTensor>()) return static_cast<const SymbolicTensor*>(this)->tensor_type().dtype;
  return static_cast<const EagerTensor*>(this)->value.dtype();
}

const Shape& TensorObject::shape() const {
  if (is<SymbolicTensor>()) return static_cast<const SymbolicTensor*>(this)->tensor_type().shape;
  return static_cast<const EagerTensor*>(this)->value.shape();
}

bool TensorObject::is_ref() const {
  return is<SymbolicTensor>() && static_cast<const SymbolicTensor*>(this)->tensor_type().is_ref;
}

SymbolicTensor::SymbolicTensor(GraphRecord& graph, graph::Output output)
    : graph(graph), output(output) {}

SymbolicTensor::~SymbolicTensor() {
  if (output.index == 0) {
    graph.live_first_outputs[output.node] = nullptr;
  } else {
    graph.live_objects.erase(output.key());
  }
}

graph::TensorType EagerTensor::tensor_type() const {
  graph::TensorType type{value.dtype(), value.shape()};
  if (variable) type.handle = variable->data;
  return type;
}

Value wrap_output(Vm& vm, GraphRecord& graph, graph::Output output) {
  std::vector<python::Object*>& firsts = graph.live_first_outputs;
  while (firsts.size() <= output.node) firsts.push_back(nullptr);
  python::Object*& live =
      output.index == 0 ? firsts[output.node] : graph.live_objects[output.key()];
  if (live != nullptr) return live;
  Value made = vm.make<SymbolicTensor>(graph, output);
  live = made.object();
  return made;
}

Value wrap_outputs_of(Vm& vm, GraphRecord& graph, graph::NodeId node) {
  const auto list = vm.list();
  for (uint32_t i = 0; i < graph.graph().node(node).num_outputs(); ++i) {
    list->append(wrap_output(vm, graph, {node, i}));
  }
  return list;
}

Value wrap_tensor(Vm& vm, Tensor value) { return vm.make<EagerTensor>(std::move(value)); }

const Value& VariableCore::bound_handle() const {
  if (handle.empty()) throw Error("ValueError", "The variable has not been created yet.");
  return handle;
}

bool VariableCore::is_resource() const {
  return bound_handle().get<TensorObject>().dtype() == DType::kResource;
}

bool is_tensor_like(const Value& value) {
  if (value.is<SymbolicTensor>() || value.is<EagerTensor>() || value.is<VariableCore>())
    return true;
  return value.is<SlicesCore>() && is_tensor_like(value.get<SlicesCore>().parts[0]);
}

DType dtype_of(const Value& value) {
  if (const auto* slices = value.as<SlicesCore>()) return dtype_of(slices->parts[0]);
  const auto* variable = value.as<VariableCore>();
  return variable != nullptr ? variable->dtype : value.get<TensorObject>().dtype();
}

}  // namespace graphloop::modules
