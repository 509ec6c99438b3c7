// `np.dtype`, and the classes of the scalars, which also name dtypes.
#include <cmath>
#include <string>

#include "modules/numpy/bindings/conversion.h"
#include "modules/numpy/bindings/objects.h"
#include "python/syntax/utf8.h"

namespace graphloop::modules::numpy {
namespace {

/// `np.float32(x)`: a scalar, or an array for a sequence.
Value construct_scalar(Vm& vm, const Args& args) {
  args.expect(1, 2);
  const Kind kind = static_cast<Kind>(args.data());
  const Value nothing = is_text(kind) ? vm.str("") : Value::integer(0);
  return wrap_result(vm, to_array(vm, args.size() == 2 ? args[1] : nothing, kind));
}

Value text_scalar_repr(Vm& vm, const Args& args) {
  if (const auto* const text = args[0].as<python::Str>()) {
    return vm.str(cat("np.str_(", python::utf8::quote(text->text()), ")"));
  }
  return vm.str(cat("np.bytes_(", python::utf8::quote_bytes(args.self<python::Bytes>().data), ")"));
}

constexpr FunctionSpec constructor_spec(Kind kind) {
  return {"__new__", construct_scalar, static_cast<int>(kind)};
}
template <Kind kKind>
constexpr FunctionSpec kConstructor[] = {constructor_spec(kKind)};

constexpr FunctionSpec kIntegerMethods[] = {
    {"__index__",
     [](Vm& vm, const Args& args) { return python_number(vm, args.self<Scalar>().number); }},
};
constexpr FunctionSpec kFloatingMethods[] = {
    {"is_integer",
     [](Vm&, const Args& args) {
       const double value = args.self<Scalar>().number.to_double();
       return Value::boolean(std::isfinite(value) && value == std::trunc(value));
     }},
};
constexpr FunctionSpec kStrScalarMethods[] = {
    constructor_spec(Kind::kStr),
    {"__repr__", text_scalar_repr},
    {"item", [](Vm& vm, const Args& args) { return vm.str(args.self<python::Str>().text()); }},
};
constexpr FunctionSpec kBytesScalarMethods[] = {
    constructor_spec(Kind::kBytes),
    {"__repr__", text_scalar_repr},
    {"__str__",
     [](Vm& vm, const Args& args) {
       return vm.str(python::utf8::quote_bytes(args.self<python::Bytes>().data));
     }},
};

constexpr TypeSpec kNumberClass{"numpy.number", &Scalar::kType};
constexpr TypeSpec kIntegerClass{"numpy.integer", &kNumberClass, kIntegerMethods};
constexpr TypeSpec kSignedClass{"numpy.signedinteger", &kIntegerClass};
constexpr TypeSpec kUnsignedClass{"numpy.unsignedinteger", &kIntegerClass};
constexpr TypeSpec kInexactClass{"numpy.inexact", &kNumberClass};
constexpr TypeSpec kFloatingClass{"numpy.floating", &kInexactClass, kFloatingMethods};
constexpr const TypeSpec* kAbstractClasses[] = {&Scalar::kType, &kNumberClass,   &kIntegerClass,
                                                &kSignedClass,  &kUnsignedClass, &kInexactClass,
                                                &kFloatingClass};

constexpr TypeSpec kScalarClasses[kKindCount] = {
    {"numpy.bool", &Scalar::kType, kConstructor<Kind::kBool>},
    {"numpy.int8", &kSignedClass, kConstructor<Kind::kInt8>},
    {"numpy.int16", &kSignedClass, kConstructor<Kind::kInt16>},
    {"numpy.int32", &kSignedClass, kConstructor<Kind::kInt32>},
    {"numpy.int64", &kSignedClass, kConstructor<Kind::kInt64>},
    {"numpy.uint8", &kUnsignedClass, kConstructor<Kind::kUInt8>},
    {"numpy.uint16", &kUnsignedClass, kConstructor<Kind::kUInt16>},
    {"numpy.uint32", &kUnsignedClass, kConstructor<Kind::kUInt32>},
    {"numpy.uint64", &kUnsignedClass, kConstructor<Kind::kUInt64>},
    {"numpy.float16", &kFloatingClass, kConstructor<Kind::kFloat16>},
    {"numpy.float32", &kFloatingClass, kConstructor<Kind::kFloat32>},
    {.name = "numpy.float64",
     .base = &kFloatingClass,
     .methods = kConstructor<Kind::kFloat64>,
     .second_base = &python::kFloatType},
    {"numpy.bytes_", &python::Bytes::kType, kBytesScalarMethods},
    {"numpy.str_", &python::Str::kType, kStrScalarMethods},
    {"numpy.object_", &Scalar::kType, kConstructor<Kind::kObject>},
};

constexpr std::pair<const TypeSpec*, Kind> kBuiltinKinds[] = {
    {&python::kFloatType, Kind::kFloat64}, {&python::kIntType, Kind::kInt64},
    {&python::kBoolType, Kind::kBool},     {&python::Str::kType, Kind::kStr},
    {&python::Bytes::kType, Kind::kBytes}, {&python::kObjectType, Kind::kObject}};

Descr descr_in(const Value& self) { return self.get<DtypeObject>().descr; }

Value dtype_new(Vm& vm, const Args& args) {
  args.expect(2);
  return wrap_descr(vm, descr_argument(vm, args[1]).value_or(Kind::kFloat64));
}

Value dtype_repr(Vm& vm, const Args& args) {
  const Descr descr = args.self<DtypeObject>().descr;
  std::string text = descr.kind == Kind::kObject ? "O" : descr.to_string();
  if (text[0] == '|') text.erase(0, 1);
  return vm.str(cat("dtype('", text, "')"));
}

Value dtype_name_property(Vm& vm, const Value& self) {
  const Descr descr = descr_in(self);
  const std::string_view name = info(descr.kind).name;
  return vm.str(descr.width > 0 ? cat(name, 8 * descr.itemsize()) : std::string(name));
}

Value compare_dtypes(Vm& vm, python::CompareOp op, const Value& self, const Value& other) {
  const std::optional<Descr> descr = find_descr(vm, other);
  if (!descr || (op != python::CompareOp::kEq && op != python::CompareOp::kNe)) return {};
  return Value::boolean((descr_in(self) == *descr) == (op == python::CompareOp::kEq));
}

constexpr FunctionSpec kDtypeMethods[] = {
    {"__new__", dtype_new},
    {"__repr__", dtype_repr},
    {"__str__",
     [](Vm& vm, const Args& args) { return vm.str(args.self<DtypeObject>().descr.to_string()); }},
    {"__hash__",
     [](Vm&, const Args& args) {
       return Value::integer(static_cast<int>(args.self<DtypeObject>().descr.kind));
     }},
    {"__deepcopy__", [](Vm&, const Args& args) { return args[0]; }},
};

constexpr PropertySpec kDtypeProperties[] = {
    {"name", dtype_name_property},
    {"str", [](Vm& vm, const Value& self) { return vm.str(descr_in(self).typestr()); }},
    {"kind",
     [](Vm& vm, const Value& self) { return vm.str(cat(info(descr_in(self).kind).letter)); }},
    {"char", [](Vm& vm, const Value& self) { return vm.str(cat(info(descr_in(self).kind).code)); }},
    {"itemsize", [](Vm&, const Value& self) { return Value::integer(descr_in(self).itemsize()); }},
    {"type",
     [](Vm& vm, const Value& self) { return Value(&vm.type(scalar_spec(descr_in(self).kind))); }},
};

}  // namespace

const TypeSpec DtypeObject::kType{.name = "numpy.dtype",
                                  .methods = kDtypeMethods,
                                  .properties = kDtypeProperties,
                                  .compare = compare_dtypes};

const TypeSpec& scalar_spec(Kind kind) { return kScalarClasses[static_cast<int>(kind)]; }

std::span<const TypeSpec* const> abstract_scalar_specs() { return kAbstractClasses; }

std::optional<Descr> find_descr(Vm& vm, const Value& value) {
  if (const auto* const dtype = value.as<DtypeObject>()) return dtype->descr;
  if (const auto* const text = value.as<python::Str>()) return Descr::parse(text->text());
  const auto* const cls = value.as<python::Type>();
  if (cls == nullptr || !cls->is_native()) return std::nullopt;
  for (int i = 0; i < kKindCount; ++i) {
    if (&cls->native_spec() == &kScalarClasses[i]) return static_cast<Kind>(i);
  }
  for (const auto& [spec, kind] : kBuiltinKinds) {
    if (cls == &vm.type(*spec)) return kind;
  }
  return std::nullopt;
}

std::optional<Descr> descr_argument(Vm& vm, const Value& value) {
  if (!value.given()) return std::nullopt;
  if (const std::optional<Descr> descr = find_descr(vm, value)) return descr;
  throw Error("TypeError", cat("Cannot interpret ", python::repr(vm, value), " as a data type. ",
                               "Bools, integers, floats, text and objects are supported."));
}

}  // namespace graphloop::modules::numpy
