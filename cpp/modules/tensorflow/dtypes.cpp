// `tf.DType`, and the many ways in which a program may name one.
#include <cfloat>

#include "base/text.h"
#include "modules/numpy/numpy.h"
#include "modules/tensorflow/objects.h"
#include "python/python.h"

namespace graphloop::modules {

using python::Args;
using python::Value;
using python::Vm;

namespace {

constexpr std::string_view kRefSuffix = "_ref";
/// TensorFlow's DataType numbers a reference this far above its base.
constexpr int kRefEnumOffset = 100;

std::optional<DType> dtype_named(std::string_view name) {
  if (name == "float") return DType::kFloat32;
  if (name == "half") return DType::kFloat16;
  if (name == "double") return DType::kFloat64;
  if (name == "int") return DType::kInt64;
  if (name == "str") return DType::kString;
  return dtype_from_name(name);
}

/// Empty if `value` names no dtype.
Value find_dtype(Vm& vm, const Value& value) {
  if (value.is<DTypeObject>()) return value;
  std::string_view name;
  if (const auto* text = value.as<python::Str>()) name = text->text();
  if (const auto* cls = value.as<python::Type>(); cls && cls->module != "numpy") name = cls->name;
  if (value.is_int() && value.as_int() == static_cast<uint8_t>(value.as_int())) {
    name = dtype_name(static_cast<DType>(value.as_int()));
  }
  const bool is_ref = name.ends_with(kRefSuffix);
  if (is_ref) name.remove_suffix(kRefSuffix.size());
  const std::optional<DType> dtype =
      name.empty() ? numpy::tensor_dtype(vm, value) : dtype_named(name);
  return dtype ? wrap_dtype(vm, *dtype, is_ref) : Value();
}

const DTypeObject& dtype_self(const Value& self) { return self.get<DTypeObject>(); }

template <bool (*kTest)(DType)>
Value dtype_is(Vm& /*vm*/, const Value& self) {
  return Value::boolean(kTest(dtype_self(self).dtype));
}

bool is_bool_dtype(DType dtype) { return dtype == DType::kBool; }
bool is_complex_dtype(DType /*dtype*/) { return false; }
bool is_numeric_dtype(DType dtype) { return is_floating(dtype) || is_integer(dtype); }

Value dtype_extreme(Vm& vm, DType dtype, bool largest) {
  if (is_floating(dtype)) {
    constexpr double kLargestHalf = 65504;
    double most = dtype == DType::kFloat32 ? FLT_MAX : DBL_MAX;
    if (dtype == DType::kFloat16) most = kLargestHalf;
    return Value::real(largest ? most : -most);
  }
  if (!is_integer(dtype)) {
    throw Error("TypeError", cat("Cannot find the extreme values of ", dtype_name(dtype), "."));
  }
  if (dtype == DType::kUInt64 && largest) return python::parse_big_int(vm, "ffffffffffffffff", 16);
  const int magnitude_bits = dtype_size(dtype) * 8 - (is_signed_integer(dtype) ? 1 : 0);
  const auto most = static_cast<int64_t>(UINT64_MAX >> static_cast<unsigned>(64 - magnitude_bits));
  if (largest) return Value::integer(most);
  return Value::integer(is_signed_integer(dtype) ? -most - 1 : 0);
}

int dtype_number(const DTypeObject& dtype) {
  return static_cast<int>(dtype.dtype) + (dtype.is_ref ? kRefEnumOffset : 0);
}

Value dtype_repr(Vm& vm, const Args& args) {
  const auto& self = args.self<DTypeObject>();
  return vm.str("tf." + dtype_text(self.dtype, self.is_ref));
}

Value dtype_str(Vm& vm, const Args& args) {
  const auto& self = args.self<DTypeObject>();
  return vm.str(cat("<dtype: '", dtype_text(self.dtype, self.is_ref), "'>"));
}

Value dtype_hash(Vm& /*vm*/, const Args& args) {
  return Value::integer(dtype_number(args.self<DTypeObject>()));
}

Value dtype_is_compatible_with(Vm& vm, const Args& args) {
  args.expect(2);
  return Value::boolean(args.self<DTypeObject>().dtype == to_dtype(vm, args[1]));
}

Value dtype_compare(Vm& vm, python::CompareOp op, const Value& self, const Value& other) {
  if (op != python::CompareOp::kEq && op != python::CompareOp::kNe) return {};
  return Value::boolean(find_dtype(vm, other).same(self) == (op == python::CompareOp::kEq));
}

Value dtype_base(Vm& vm, const Value& self) { return wrap_dtype(vm, dtype_self(self).dtype); }

constexpr python::FunctionSpec kDTypeMethods[] = {
    {"__repr__", dtype_repr},
    {"__str__", dtype_str},
    {"__hash__", dtype_hash},
    {"is_compatible_with", dtype_is_compatible_with},
};

constexpr python::PropertySpec kDTypeProperties[] = {
    {"name",
     [](Vm& vm, const Value& self) {
       return vm.str(dtype_text(dtype_self(self).dtype, dtype_self(self).is_ref));
     }},
    {"base_dtype", dtype_base},
    {"real_dtype", dtype_base},
    {"is_ref", [](Vm&, const Value& self) { return Value::boolean(dtype_self(self).is_ref); }},
    {"is_bool", dtype_is<is_bool_dtype>},
    {"is_complex", dtype_is<is_complex_dtype>},
    {"is_floating", dtype_is<is_floating>},
    {"is_integer", dtype_is<is_integer>},
    {"is_numeric", dtype_is<is_numeric_dtype>},
    {"is_unsigned", dtype_is<is_unsigned_integer>},
    {"size",
     [](Vm&, const Value& self) { return Value::integer(dtype_size(dtype_self(self).dtype)); }},
    {"min",
     [](Vm& vm, const Value& self) { return dtype_extreme(vm, dtype_self(self).dtype, false); }},
    {"max",
     [](Vm& vm, const Value& self) { return dtype_extreme(vm, dtype_self(self).dtype, true); }},
    {"as_datatype_enum",
     [](Vm&, const Value& self) { return Value::integer(dtype_number(dtype_self(self))); }},
    {"as_numpy_dtype",
     [](Vm& vm, const Value& self) { return numpy::scalar_class(vm, dtype_self(self).dtype); }},
};

}  // namespace

const python::TypeSpec DTypeObject::kType{.name = "tensorflow.python.framework.dtypes.DType",
                                          .methods = kDTypeMethods,
                                          .properties = kDTypeProperties,
                                          .compare = dtype_compare};

std::string dtype_text(DType dtype, bool is_ref) {
  return cat(dtype_name(dtype), is_ref ? kRefSuffix : "");
}

Value wrap_dtype(Vm& vm, DType dtype, bool is_ref) {
  Value& known = Runtime::of(vm).dtype_objects[static_cast<size_t>(dtype) * 2 + (is_ref ? 1 : 0)];
  if (known.empty()) known = vm.make<DTypeObject>(dtype, is_ref);
  return known;
}

Value as_dtype_object(Vm& vm, const Value& value) {
  Value found = find_dtype(vm, value);
  if (!found.empty()) return found;
  throw Error("TypeError",
              cat("Cannot convert ", python::repr(vm, value), " to a TensorFlow DType. ",
                  "graphloop has float16, float32, float64, the integers, bool and string."),
              Cause::kUnsupported);
}

DType to_dtype(Vm& vm, const Value& value) {
  return as_dtype_object(vm, value).get<DTypeObject>().dtype;
}

std::optional<DType> to_optional_dtype(Vm& vm, const Value& value) {
  return value.given() ? std::optional(to_dtype(vm, value)) : std::nullopt;
}

}  // namespace graphloop::modules
