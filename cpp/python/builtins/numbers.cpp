// The constructors and methods of bool, int and float, and the builtins that do arithmetic.
#include <bit>
#include <cmath>

#include "python/builtins/number_text.h"
#include "python/builtins/support.h"

namespace graphloop::python {
namespace {

const std::string* text_or_bytes(const Value& value) {
  if (const Str* text = value.as<Str>()) return &text->text();
  return value.is<Bytes>() ? &value.get<Bytes>().data : nullptr;
}

Value truncate_float(Vm& vm, double value) {
  if (std::abs(value) < 0x1p62) return Value::integer(static_cast<int64_t>(value));
  return make_int(vm, BigInt::from_double(value));
}

Value parse_int_argument(Vm& vm, const Value& value, int64_t base) {
  const std::string* text = text_or_bytes(value);
  if (text == nullptr)
    throw Error("TypeError", "int() can't convert non-string with explicit base");
  if (base != 0 && (base < 2 || base > 36)) {
    throw Error("ValueError", "int() base must be >= 2 and <= 36, or 0");
  }
  if (Value number = parse_big_int(vm, *text, static_cast<int>(base)); !number.empty())
    return number;
  throw Error("ValueError",
              cat("invalid literal for int() with base ", base, ": ", repr(vm, value)));
}

// The number itself for the builtin class, and a box around it for a subclass.
Value as_instance_of(Vm& vm, Type& cls, Value number) {
  if (cls.is_native()) return number;
  return vm.heap().make<Boxed>(&cls, std::move(number));
}

// The first argument of a method of `spec`.
const Value& number_self(Vm& vm, const Args& args, const TypeSpec& spec) {
  if (args.size() == 0 || !is_instance(vm, args[0], vm.type(spec))) {
    throw Error("TypeError", cat("descriptor '", args.callee().spec.name, "' requires a '",
                                 spec.name, "' object"));
  }
  return unboxed(args[0]);
}

BigInt int_self(Vm& vm, const Args& args) {
  return to_big_int(vm, number_self(vm, args, kIntType));
}

double float_self(Vm& vm, const Args& args) {
  return to_double(vm, number_self(vm, args, kFloatType));
}

Value bool_new(Vm& vm, const Args& args) {
  args.drop(1).expect(0, 1);
  return Value::boolean(args.size() == 2 && truth(vm, args[1]));
}

Value int_new(Vm& vm, const Args& args) {
  Type& cls = args.cls();
  const auto [x, base] = args.drop(1).bind({"x", "base"}, 0);
  if (x.empty()) return as_instance_of(vm, cls, Value::integer(0));
  return as_instance_of(
      vm, cls,
      base.empty() ? convert_to_int(vm, x) : parse_int_argument(vm, x, to_index(vm, base)));
}

Value int_identity(Vm& vm, const Args& args) { return make_int(vm, int_self(vm, args)); }

Value int_to_float(Vm& vm, const Args& args) { return Value::real(int_self(vm, args).to_double()); }

Value int_bit_length(Vm& vm, const Args& args) {
  return Value::integer(int_self(vm, args).bit_length());
}

Value int_bit_count(Vm& vm, const Args& args) {
  const BigInt self = int_self(vm, args);
  int64_t count = 0;
  for (const uint32_t word : self.words()) count += std::popcount(word);
  return Value::integer(count);
}

Value int_round(Vm& vm, const Args& args) {
  const BigInt self = int_self(vm, args);
  const auto [digits] = args.drop(1).bind({"ndigits"}, 0);
  if (!digits.given() || to_index(vm, digits) >= 0) return make_int(vm, self);
  if (to_index(vm, digits) < -self.bit_length()) return Value::integer(0);
  const BigInt unit = BigInt::pow(BigInt(10), -to_big_int(vm, digits));
  const auto [quotient, rest] = BigInt::divmod(self, unit);
  const BigInt odd = quotient & BigInt(1);
  const bool up = rest + rest + odd > unit;
  return make_int(vm, (quotient + BigInt(up ? 1 : 0)) * unit);
}

Value int_format(Vm& vm, const Args& args) {
  args.expect(2);
  const std::string& spec = to_text(vm, args[1]);
  if (spec.empty()) return vm.str(to_str(vm, args[0]));
  return vm.str(format_int(int_self(vm, args), FormatSpec::parse(spec, "int")));
}

Value int_repr(Vm& vm, const Args& args) { return vm.str(int_self(vm, args).to_string()); }

Value float_new(Vm& vm, const Args& args) {
  Type& cls = args.cls();
  args.drop(1).expect(0, 1);
  return as_instance_of(vm, cls, Value::real(args.size() == 2 ? convert_to_float(vm, args[1]) : 0));
}

Value float_identity(Vm& vm, const Args& args) { return Value::real(float_self(vm, args)); }
Value float_to_int(Vm& vm, const Args& args) { return truncate_float(vm, float_self(vm, args)); }
Value float_to_repr(Vm& vm, const Args& args) { return vm.str(float_repr(float_self(vm, args))); }

Value float_is_integer(Vm& vm, const Args& args) {
  const double self = float_self(vm, args);
  return Value::boolean(std::isfinite(self) && std::trunc(self) == self);
}

Value float_as_ratio(Vm& vm, const Args& args) {
  double scaled = float_self(vm, args);
  int64_t doublings = 0;
  while (std::isfinite(scaled) && std::trunc(scaled) != scaled) {
    scaled *= 2;
    ++doublings;
  }
  return vm.tuple({truncate_float(vm, scaled), make_int(vm, BigInt(1) << doublings)});
}

Value float_round(Vm& vm, const Args& args) {
  const double self = float_self(vm, args);
  const auto [digits] = args.drop(1).bind({"ndigits"}, 0);
  if (!digits.given()) return truncate_float(vm, std::nearbyint(self));
  return Value::real(round_decimal(self, to_index(vm, digits)));
}

Value float_format(Vm& vm, const Args& args) {
  args.expect(2);
  const std::string& spec = to_text(vm, args[1]);
  return vm.str(spec.empty() ? to_str(vm, args[0]) : format_float(float_self(vm, args), spec));
}

// A method that is rare enough to be written in Python, under the same name.
Value rare_number_method(Vm& vm, const Args& args) {
  return vm.tail_call("_math", args.callee().spec.name, args);
}

Value builtin_abs(Vm& vm, const Args& args) {
  args.expect(1);
  return unary(vm, UnaryOp::kAbs, args[0]);
}

Value builtin_round(Vm& vm, const Args& args) {
  const auto [number, digits] = args.bind({"number", "ndigits"}, 1);
  const Value* method = type_of(vm, number).lookup("__round__");
  if (method == nullptr) {
    throw Error("TypeError",
                cat("type ", type_name(vm, number), " doesn't define __round__ method"));
  }
  return digits.given() ? vm.tail_call(*method, {number, digits}) : vm.tail_call(*method, {number});
}

Value builtin_divmod(Vm& vm, const Args& args) {
  args.expect(2);
  if (const Value* method = type_of(vm, args[0]).lookup("__divmod__")) {
    return vm.tail_call(*method, args);
  }
  if (!all_plain(args.positional())) return vm.tail_call(kTwins, "divmod", args);
  return vm.tuple({binary(vm, BinaryOp::kFloorDiv, args[0], args[1]),
                   binary(vm, BinaryOp::kMod, args[0], args[1])});
}

Value builtin_pow(Vm& vm, const Args& args) {
  const auto [base, exponent, modulus] = args.bind({"base", "exp", "mod"}, 2);
  if (modulus.given()) return vm.tail_call("_math", "modular_power", {base, exponent, modulus});
  return binary(vm, BinaryOp::kPow, base, exponent);
}

// `bin`, `oct` and `hex`; the data is the format's type.
Value builtin_in_base(Vm& vm, const Args& args) {
  args.expect(1);
  const FormatSpec spec{.alternate = true, .type = static_cast<char>(args.data())};
  return vm.str(format_int(to_big_int(vm, args[0]), spec));
}

constexpr FunctionSpec kBoolMethods[] = {{"__new__", bool_new}};

constexpr FunctionSpec kIntMethods[] = {
    {"__new__", int_new},
    {"__repr__", int_repr},
    {"__format__", int_format},
    {"__int__", int_identity},
    {"__index__", int_identity},
    {"__float__", int_to_float},
    {"__round__", int_round},
    {"conjugate", int_identity},
    {"bit_length", int_bit_length},
    {"bit_count", int_bit_count},
    {"is_integer", [](Vm&, const Args&) { return Value::boolean(true); }},
    {"to_bytes", rare_number_method},
    {"from_bytes", rare_number_method, 0, Binding::kStaticMethod},
};

constexpr FunctionSpec kFloatMethods[] = {
    {"__new__", float_new},
    {"__repr__", float_to_repr},
    {"__format__", float_format},
    {"__int__", float_to_int},
    {"__float__", float_identity},
    {"__round__", float_round},
    {"conjugate", float_identity},
    {"is_integer", float_is_integer},
    {"as_integer_ratio", float_as_ratio},
};

constexpr PropertySpec kIntProperties[] = {
    {"real", convert_to_int},
    {"imag", [](Vm&, const Value&) { return Value::integer(0); }},
    {"numerator", convert_to_int},
    {"denominator", [](Vm&, const Value&) { return Value::integer(1); }},
};

constexpr PropertySpec kFloatProperties[] = {
    {"real", [](Vm&, const Value& self) { return self; }},
    {"imag", [](Vm&, const Value&) { return Value::real(0); }},
};

constexpr FunctionSpec kArithmeticFunctions[] = {
    {"abs", builtin_abs},          {"round", builtin_round},      {"divmod", builtin_divmod},
    {"pow", builtin_pow},          {"bin", builtin_in_base, 'b'}, {"oct", builtin_in_base, 'o'},
    {"hex", builtin_in_base, 'x'},
};

}  // namespace

Value convert_to_int(Vm& vm, const Value& value) {
  if (value.is_int_or_bool()) return Value::integer(value.as_int());
  if (value.is_float()) return truncate_float(vm, value.as_double());
  if (text_or_bytes(value) != nullptr) return parse_int_argument(vm, value, 10);
  Value result = call_special(vm, Special::kInt, value);
  if (result.empty()) result = call_special(vm, Special::kIndex, value);
  if (is_integer(result)) return make_int(vm, to_big_int(vm, result));
  if (!result.empty()) {
    throw Error("TypeError", cat("__int__ returned non-int (type ", type_name(vm, result), ")"));
  }
  throw Error("TypeError", cat("int() argument must be a string, a bytes-like object or a real "
                               "number, not '",
                               type_name(vm, value), "'"));
}

double convert_to_float(Vm& vm, const Value& value) {
  if (value.is_number()) return value.as_double();
  if (const std::string* text = text_or_bytes(value)) {
    if (const auto number = parse_float(*text)) return *number;
    throw Error("ValueError", cat("could not convert string to float: ", repr(vm, value)));
  }
  if (type_of(vm, value).special(Special::kFloat).empty() && !has_index(vm, value)) {
    throw Error("TypeError", cat("float() argument must be a string or a real number, not '",
                                 type_name(vm, value), "'"));
  }
  return to_double(vm, value);
}

void install_numbers(Vm& vm) {
  vm.type(kIntType).define(kIntMethods);
  vm.type(kIntType).define(kIntProperties);
  vm.type(kBoolType).define(kBoolMethods);
  vm.type(kFloatType).define(kFloatMethods);
  vm.type(kFloatType).define(kFloatProperties);
  vm.builtins().define(kArithmeticFunctions);
}

}  // namespace graphloop::python
