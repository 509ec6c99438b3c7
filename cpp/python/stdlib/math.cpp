// `math` on floats. Its functions of integers and of iterables are in lib/_math.py.
#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "python/builtins/support.h"
#include "python/stdlib/modules.h"

namespace graphloop::python {
namespace {

// What an infinite result from finite arguments means.
enum Infinity : uint8_t { kPole, kOverflow };

Value checked_result(double result, double x, double y, int infinity) {
  const bool overflowed = std::isinf(result) && std::isfinite(x) && std::isfinite(y);
  if (overflowed && infinity == kOverflow) throw Error("OverflowError", "math range error");
  if (overflowed || (std::isnan(result) && !std::isnan(x) && !std::isnan(y))) {
    throw Error("ValueError", "math domain error");
  }
  return Value::real(result);
}

double only_float(Vm& vm, const Args& args) {
  args.expect(1);
  return to_double(vm, args[0]);
}

struct UnaryFunction {
  std::string_view name;
  double (*apply)(double);
  Infinity infinity = kPole;
};

constexpr UnaryFunction kUnaryFunctions[] = {
    {"acos", [](double x) { return std::acos(x); }},
    {"acosh", [](double x) { return std::acosh(x); }},
    {"asin", [](double x) { return std::asin(x); }},
    {"asinh", [](double x) { return std::asinh(x); }},
    {"atan", [](double x) { return std::atan(x); }},
    {"atanh", [](double x) { return std::atanh(x); }},
    {"cbrt", [](double x) { return std::cbrt(x); }},
    {"cos", [](double x) { return std::cos(x); }},
    {"cosh", [](double x) { return std::cosh(x); }, kOverflow},
    {"degrees", [](double x) { return x * (180 / std::numbers::pi); }, kOverflow},
    {"erf", [](double x) { return std::erf(x); }},
    {"erfc", [](double x) { return std::erfc(x); }},
    {"exp", [](double x) { return std::exp(x); }, kOverflow},
    {"exp2", [](double x) { return std::exp2(x); }, kOverflow},
    {"expm1", [](double x) { return std::expm1(x); }, kOverflow},
    {"fabs", [](double x) { return std::fabs(x); }},
    {"gamma", [](double x) { return x == 0 ? std::nan("") : std::tgamma(x); }, kOverflow},
    {"lgamma", [](double x) { return std::lgamma(x); }},
    {"log1p", [](double x) { return std::log1p(x); }},
    {"radians", [](double x) { return x * (std::numbers::pi / 180); }},
    {"sin", [](double x) { return std::sin(x); }},
    {"sinh", [](double x) { return std::sinh(x); }, kOverflow},
    {"sqrt", [](double x) { return std::sqrt(x); }},
    {"tan", [](double x) { return std::tan(x); }},
    {"tanh", [](double x) { return std::tanh(x); }},
};

// The data is the index in `kUnaryFunctions`.
Value math_unary(Vm& vm, const Args& args) {
  const UnaryFunction& function = kUnaryFunctions[args.data()];
  const double x = only_float(vm, args);
  return checked_result(function.apply(x), x, 0, function.infinity);
}

struct BinaryFunction {
  std::string_view name;
  double (*apply)(double, double);
};

constexpr BinaryFunction kBinaryFunctions[] = {
    {"atan2", [](double x, double y) { return std::atan2(x, y); }},
    {"copysign", [](double x, double y) { return std::copysign(x, y); }},
    {"fmod", [](double x, double y) { return std::fmod(x, y); }},
    {"ldexp",
     [](double x, double y) {
       return std::ldexp(x, static_cast<int>(std::fmin(std::fmax(y, -1e4), 1e4)));
     }},
    {"nextafter", [](double x, double y) { return std::nextafter(x, y); }},
    {"pow", [](double x, double y) { return std::pow(x, y); }},
    {"remainder", [](double x, double y) { return std::remainder(x, y); }},
};

// The data is the index in `kBinaryFunctions`.
Value math_binary(Vm& vm, const Args& args) {
  args.expect(2);
  const double x = to_double(vm, args[0]);
  const double y = to_double(vm, args[1]);
  return checked_result(kBinaryFunctions[args.data()].apply(x, y), x, y,
                        x == 0 ? kPole : kOverflow);
}

// `base` is 2, 10, or 0 for e.
double logarithm(Vm& vm, const Value& value, int base) {
  const auto log = [&](double x) {
    if (x <= 0) throw Error("ValueError", "math domain error");
    if (base == 0) return std::log(x);
    return base == 2 ? std::log2(x) : std::log10(x);
  };
  if (!is_big_int(value)) return log(to_double(vm, value));
  // An int may be too large for a float, though its logarithm is not.
  const BigInt big = to_big_int(vm, value);
  const int64_t dropped = big.bit_length() < 1024 ? 0 : big.bit_length() - 64;
  return log((big >> dropped).to_double()) + static_cast<double>(dropped) * log(2);
}

Value math_log(Vm& vm, const Args& args) {
  args.expect(1, args.data() == 0 ? 2 : 1);
  Value result = Value::real(logarithm(vm, args[0], args.data()));
  if (args.size() == 1) return result;
  return binary(vm, BinaryOp::kTrueDiv, result, Value::real(logarithm(vm, args[1], 0)));
}

// The data is the direction: down, towards zero, or up.
Value math_to_integer(Vm& vm, const Args& args) {
  args.expect(1);
  if (is_integer(args[0])) return convert_to_int(vm, args[0]);
  if (args[0].is_object()) {
    const std::string name = cat("__", args.callee().spec.name, "__");
    if (const Value* method = type_of(vm, args[0]).lookup(name)) return vm.tail_call(*method, args);
  }
  double x = to_double(vm, args[0]);
  if (args.data() != 0) x = args.data() < 0 ? std::floor(x) : std::ceil(x);
  return convert_to_int(vm, Value::real(x));
}

Value math_isnan(Vm& vm, const Args& args) {
  return Value::boolean(std::isnan(only_float(vm, args)));
}
Value math_isinf(Vm& vm, const Args& args) {
  return Value::boolean(std::isinf(only_float(vm, args)));
}
Value math_isfinite(Vm& vm, const Args& args) {
  return Value::boolean(std::isfinite(only_float(vm, args)));
}

Value math_isclose(Vm& vm, const Args& args) {
  const auto [first, second, rel_tol, abs_tol] = args.bind({"a", "b", "rel_tol", "abs_tol"}, 2);
  const double a = to_double(vm, first);
  const double b = to_double(vm, second);
  const double relative = rel_tol.empty() ? 1e-9 : to_double(vm, rel_tol);
  const double absolute = abs_tol.empty() ? 0 : to_double(vm, abs_tol);
  if (relative < 0 || absolute < 0) throw Error("ValueError", "tolerances must be non-negative");
  if (std::isinf(a) || std::isinf(b)) return Value::boolean(a == b);
  return Value::boolean(std::abs(a - b) <=
                        std::max(relative * std::max(std::abs(a), std::abs(b)), absolute));
}

Value math_hypot(Vm& vm, const Args& args) {
  args.expect(0, SIZE_MAX);
  long double norm = 0;
  for (const Value& side : args.positional()) norm = std::hypot(norm, to_double(vm, side) * 1.0L);
  return Value::real(static_cast<double>(norm));
}

Value math_modf(Vm& vm, const Args& args) {
  double whole = 0;
  const double fraction = std::modf(only_float(vm, args), &whole);
  return vm.tuple({Value::real(fraction), Value::real(whole)});
}

Value math_frexp(Vm& vm, const Args& args) {
  int exponent = 0;
  const double fraction = std::frexp(only_float(vm, args), &exponent);
  return vm.tuple({Value::real(fraction), Value::integer(exponent)});
}

constexpr FunctionSpec kMathFunctions[] = {
    {"log", math_log},
    {"log2", math_log, 2},
    {"log10", math_log, 10},
    {"floor", math_to_integer, -1},
    {"trunc", math_to_integer, 0},
    {"ceil", math_to_integer, 1},
    {"isnan", math_isnan},
    {"isinf", math_isinf},
    {"isfinite", math_isfinite},
    {"isclose", math_isclose},
    {"hypot", math_hypot},
    {"modf", math_modf},
    {"frexp", math_frexp},
};

void initialize_math(Vm& vm, Module& module) {
  const auto define = [&](std::string_view name, NativeFn function, ptrdiff_t index) {
    module.set(name,
               vm.make<NativeFunction>(FunctionSpec{name, function, static_cast<int>(index)}));
  };
  for (const auto& row : kUnaryFunctions) define(row.name, math_unary, &row - kUnaryFunctions);
  for (const auto& row : kBinaryFunctions) define(row.name, math_binary, &row - kBinaryFunctions);
  module.set("pi", Value::real(std::numbers::pi));
  module.set("tau", Value::real(2 * std::numbers::pi));
  module.set("e", Value::real(std::numbers::e));
  module.set("inf", Value::real(std::numeric_limits<double>::infinity()));
  module.set("nan", Value::real(std::numeric_limits<double>::quiet_NaN()));
  add_lazy_attributes(
      vm, module, "_math",
      {"comb", "dist", "factorial", "fsum", "gcd", "isqrt", "lcm", "perm", "prod", "sumprod"});
}

}  // namespace

const ModuleSpec kMathModule{
    .name = "math", .functions = kMathFunctions, .initialize = initialize_math};

}  // namespace graphloop::python
