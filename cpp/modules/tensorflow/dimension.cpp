// `tf.Dimension`: a size that may be unknown, which is what a 1.x shape is made of.
#include "base/text.h"
#include "modules/tensorflow/objects.h"
#include "modules/tensorflow/runtime.h"
#include "python/python.h"

namespace graphloop::modules {

using python::Args;
using python::Value;
using python::Vm;

namespace {

/// Nothing if `value` is no size at all, so that an operator can give way to it.
std::optional<int64_t> size_operand(Vm& vm, const Value& value) {
  if (value.is_none()) return Shape::kUnknown;
  if (const auto* dimension = value.as<DimensionObject>()) return dimension->size;
  if (is_tensor_like(value) || !python::has_index(vm, value)) return std::nullopt;
  return to_dimension(vm, value);
}

Value dimension_new(Vm& vm, const Args& args) {
  const auto [cls, value] = args.bind({"cls", "value"}, 2);
  return vm.make_as<DimensionObject>(args.cls(), to_dimension(vm, value));
}

Value dimension_repr(Vm& vm, const Args& args) {
  const int64_t size = args.self<DimensionObject>().size;
  return vm.str(size == Shape::kUnknown ? "Dimension(None)" : cat("Dimension(", size, ")"));
}

Value dimension_str(Vm& vm, const Args& args) {
  const int64_t size = args.self<DimensionObject>().size;
  return vm.str(size == Shape::kUnknown ? "?" : cat(size));
}

Value dimension_index(Vm& /*vm*/, const Args& args) {
  const int64_t size = args.self<DimensionObject>().size;
  if (size == Shape::kUnknown) throw Error("TypeError", "An unknown Dimension is not an integer.");
  return Value::integer(size);
}

Value dimension_bool(Vm& /*vm*/, const Args& args) {
  return Value::boolean(args.self<DimensionObject>().size > 0);
}

Value dimension_is_compatible_with(Vm& vm, const Args& args) {
  args.expect(2);
  const Shape own{args.self<DimensionObject>().size};
  return Value::boolean(own.is_compatible_with({to_dimension(vm, args[1])}));
}

Value dimension_binary(Vm& vm, python::BinaryOp op, const Value& left, const Value& right) {
  using enum python::BinaryOp;
  if (op != kAdd && op != kSub && op != kMul && op != kFloorDiv && op != kMod) return {};
  const auto x = size_operand(vm, left);
  const auto y = size_operand(vm, right);
  if (!x || !y) return {};
  if (*x == Shape::kUnknown || *y == Shape::kUnknown)
    return vm.make<DimensionObject>(Shape::kUnknown);
  const Value result = python::binary(vm, op, Value::integer(*x), Value::integer(*y));
  return vm.make<DimensionObject>(to_dimension(vm, result));
}

/// A comparison with an unknown size is itself unknown, which 1.x spells None.
Value dimension_compare(Vm& vm, python::CompareOp op, const Value& self, const Value& other) {
  const int64_t own = self.get<DimensionObject>().size;
  const auto size = other.is_int() && other.as_int() < 0 ? std::nullopt : size_operand(vm, other);
  if (!size) return {};
  if (own == Shape::kUnknown || *size == Shape::kUnknown) return Value::none();
  return Value::boolean(python::holds(op, own, *size));
}

constexpr python::FunctionSpec kDimensionMethods[] = {
    {"__new__", dimension_new},
    {"__repr__", dimension_repr},
    {"__str__", dimension_str},
    {"__index__", dimension_index},
    {"__int__", dimension_index},
    {"__bool__", dimension_bool},
    {"is_compatible_with", dimension_is_compatible_with},
};

constexpr python::PropertySpec kDimensionProperties[] = {
    {"value",
     [](Vm&, const Value& self) { return size_or_none(self.get<DimensionObject>().size); }},
};

}  // namespace

const python::TypeSpec DimensionObject::kType{
    .name = "tensorflow.python.framework.tensor_shape.Dimension",
    .methods = kDimensionMethods,
    .properties = kDimensionProperties,
    .binary = dimension_binary,
    .compare = dimension_compare};

int64_t to_dimension(Vm& vm, const Value& value) {
  if (value.is_none() || Runtime::of(vm).is_unknown(value)) return Shape::kUnknown;
  if (const auto* dimension = value.as<DimensionObject>()) return dimension->size;
  if (!python::has_index(vm, value)) {
    throw Error("TypeError", cat("Dimension value must be integer or None, got a value of type '",
                                 python::type_name(vm, value), "'"));
  }
  const int64_t size = python::to_index(vm, value);
  if (size < 0) throw Error("ValueError", cat("Dimension ", size, " must be >= 0"));
  return size;
}

Value size_or_none(int64_t size) {
  return size == Shape::kUnknown ? Value::none() : Value::integer(size);
}

}  // namespace graphloop::modules
