// Matches Python's arguments to an op's signature, by the rules of TensorFlow's generated wrappers.
#include <algorithm>

#include "base/text.h"
#include "modules/tensorflow/builder.h"
#include "python/python.h"

namespace graphloop::modules {

using python::Value;

namespace {

/// Converts an op's inputs in order, each settling the dtype of those that share its type.
class InputConverter {
 public:
  InputConverter(Builder& builder, const graph::OpDef& op, const graph::Attrs& attrs)
      : builder_(builder), op_(op), attrs_(attrs) {}

  /// Lets the tensors among `value` settle its type before anything is converted.
  void preview(const graph::ArgDef& arg, const Value& value) {
    const auto* items = arg.is_list() ? python::sequence_items(value) : nullptr;
    for (const Value& item : items != nullptr ? std::span(*items) : std::span(&value, 1)) {
      if (is_tensor_like(item)) return settle(arg, dtype_of(item));
    }
  }

  void add(const graph::ArgDef& arg, const Value& value) {
    if (!arg.is_list()) return add_one(arg, value, arg.name);
    const auto* items = python::sequence_items(value);
    if (items == nullptr) {
      throw Error("TypeError", cat("Expected list for '", arg.name, "' argument to '", op_.name,
                                   "' Op, not ", python::type_name(builder_.vm(), value), "."));
    }
    preview(arg, value);
    for (size_t i = 0; i < items->size(); ++i) {
      const Value& item = (*items)[i];
      add_one(arg, item, item.is<SymbolicTensor>() ? std::string() : cat(arg.name, "_", i));
    }
  }

  std::vector<Value> tensors;

 private:
  void add_one(const graph::ArgDef& arg, const Value& value, std::string_view name) {
    tensors.push_back(arg.is_ref ? reference(arg, value) : converted(arg, value, name));
    settle(arg, dtype_of(tensors.back()));
  }

  Value reference(const graph::ArgDef& arg, const Value& value) const {
    const auto* variable = value.as<VariableCore>();
    const Value& tensor = variable != nullptr ? variable->handle : value;
    if (tensor.is<TensorObject>() && tensor.get<TensorObject>().is_ref()) return tensor;
    throw Error("TypeError", cat("'", op_.name, "' Op requires that input '", arg.name,
                                 "' be a mutable tensor (e.g.: a tf.Variable)"));
  }

  /// A tensor of the wrong dtype passes, so that inference can name the clash.
  Value converted(const graph::ArgDef& arg, const Value& value, std::string_view name) const {
    if (is_tensor_like(value)) return builder_.convert(value, {}, name);
    if (const auto dtype = settled(arg)) return builder_.convert(value, {dtype}, name);
    Value natural = builder_.convert(value, {}, name);
    const graph::AttrDef* type = op_.find_attr(arg.type_attr);
    if (type == nullptr || !type->default_value || allows(*type, dtype_of(natural))) return natural;
    // An empty list is float32 by nature. TensorFlow too leaves its first attempt in the graph.
    return builder_.convert(value, {.hint = std::get<DType>(*type->default_value)}, name);
  }

  static bool allows(const graph::AttrDef& type, DType dtype) {
    return type.allowed.empty() ||
           std::find(type.allowed.begin(), type.allowed.end(), dtype) != type.allowed.end();
  }

  std::optional<DType> settled(const graph::ArgDef& arg) const {
    if (arg.type_attr.empty()) return arg.dtype;
    if (const auto* given = attrs_.find(arg.type_attr)) return std::get<DType>(*given);
    for (const auto& [name, dtype] : types_) {
      if (name == arg.type_attr) return dtype;
    }
    return std::nullopt;
  }

  void settle(const graph::ArgDef& arg, DType dtype) {
    if (!arg.type_attr.empty() && !settled(arg)) types_.emplace_back(arg.type_attr, dtype);
  }

  Builder& builder_;
  const graph::OpDef& op_;
  const graph::Attrs& attrs_;
  std::vector<std::pair<std::string_view, DType>> types_;
};

std::string text_or_bytes(python::Vm& vm, const Value& value, std::string_view name) {
  if (const auto* bytes = value.as<python::Bytes>()) return bytes->data;
  return python::to_text(vm, value, name);
}

template <typename List, typename Convert>
List list_attr(python::Vm& vm, const Value& value, Convert convert) {
  List list;
  for (const Value& item : python::to_vector(vm, value)) list.push_back(convert(vm, item));
  return list;
}

float to_float_attr(python::Vm& vm, const Value& value) {
  return static_cast<float>(python::to_double(vm, value));
}

graph::AttrValue to_attr(python::Vm& vm, const graph::AttrDef& attr, const Value& value) {
  using graph::AttrKind;
  switch (attr.kind) {
    case AttrKind::kBool: return python::truth(vm, value);
    case AttrKind::kInt: return python::to_index(vm, value);
    case AttrKind::kFloat: return to_float_attr(vm, value);
    case AttrKind::kString: return text_or_bytes(vm, value, attr.name);
    case AttrKind::kType: return to_dtype(vm, value);
    case AttrKind::kShape: return to_shape(vm, value);
    case AttrKind::kInts: return list_attr<graph::Ints>(vm, value, python::to_index);
    case AttrKind::kFloats: return list_attr<graph::Floats>(vm, value, to_float_attr);
    case AttrKind::kTypes: return list_attr<graph::DTypes>(vm, value, to_dtype);
    case AttrKind::kShapes: return list_attr<graph::Shapes>(vm, value, to_shape);
    case AttrKind::kStrings:
      return list_attr<graph::Strings>(vm, value, [&](python::Vm&, const Value& item) {
        return text_or_bytes(vm, item, attr.name);
      });
    case AttrKind::kFunction: break;
  }
  throw Error("TypeError", cat("Attribute '", attr.name, "' takes a traced function."));
}

/// Python's form of each kind of attribute.
struct AttrWrapper {
  python::Vm& vm;

  Value operator()(bool value) const { return Value::boolean(value); }
  Value operator()(int64_t value) const { return Value::integer(value); }
  Value operator()(float value) const { return Value::real(value); }
  Value operator()(const std::string& value) const { return vm.bytes(value); }
  Value operator()(DType value) const { return wrap_dtype(vm, value); }
  Value operator()(const Shape& value) const { return wrap_shape(vm, value); }
  Value operator()(const graph::FunctionPtr& value) const { return vm.str(value->name); }
  template <typename T>
  Value operator()(const std::vector<T>& values) const {
    const auto list = vm.list();
    for (const T& value : values) list->append((*this)(value));
    return list;
  }
};

}  // namespace

std::vector<Value> convert_inputs(Builder& builder, const graph::OpDef& op,
                                  std::span<const Value> inputs, const graph::Attrs& attrs) {
  if (inputs.size() != op.inputs.size()) {
    throw Error("TypeError", cat("'", op.name, "' Op takes ", op.inputs.size(), " inputs, but ",
                                 inputs.size(), " were given."));
  }
  InputConverter converter(builder, op, attrs);
  converter.tensors.reserve(inputs.size());
  // In a graph the first input decides, so `tf.multiply(2, floats)` is an error only there.
  if (builder.is_eager()) {
    for (size_t i = 0; i < inputs.size(); ++i) converter.preview(op.inputs[i], inputs[i]);
  }
  for (size_t i = 0; i < inputs.size(); ++i) converter.add(op.inputs[i], inputs[i]);
  return std::move(converter.tensors);
}

graph::Attrs to_attrs(python::Vm& vm, const graph::OpDef& op, const python::Args& keywords) {
  graph::Attrs attrs;
  for (size_t i = 0; i < keywords.keyword_count(); ++i) {
    const std::string_view name = keywords.keyword_name(i);
    const Value& value = keywords.keyword_value(i);
    const graph::AttrDef* attr = op.find_attr(name);
    if (attr == nullptr) {
      throw Error("TypeError", cat("'", op.name, "' Op has no attribute '", name, "'."));
    }
    if (value.given()) attrs.set(name, to_attr(vm, *attr, value));
  }
  return attrs;
}

Value wrap_attr(python::Vm& vm, const graph::AttrValue& value) {
  return std::visit(AttrWrapper{vm}, value);
}

}  // namespace graphloop::modules
