// Arithmetic, comparison and hashing of int, bool and float. An int that would overflow 64 bits
// goes to the library's big integers.
#include <cmath>
#include <limits>

#include "python/object/dispatch.h"
#include "python/python.h"

namespace graphloop::python {
namespace {

constexpr int64_t kHashModulus = (int64_t{1} << 61) - 1;
// Each integer up to this size is also a double.
constexpr int64_t kExactInDouble = int64_t{1} << 53;

bool is_any_number(const Value& value) { return value.is_number() || is_big_int(value); }
bool fits_double(int64_t value) { return value >= -kExactInDouble && value <= kExactInDouble; }
double widened(const Value& number) {
  return number.is_object() ? big_to_double(number) : number.as_double();
}
bool is_negative_int(const Value& value) {
  return value.is_object() ? big_compare(value, Value::integer(0)) < 0 : value.as_int() < 0;
}

Value float_power(Vm& vm, double base, double exponent) {
  if (base == 0 && exponent < 0 && std::isfinite(exponent)) {
    throw Error("ZeroDivisionError", "0.0 cannot be raised to a negative power");
  }
  const bool finite = std::isfinite(base) && std::isfinite(exponent);
  if (finite && base < 0 && exponent != std::floor(exponent)) {
    const Value complex = get_attr(vm, &vm.builtins(), "complex");
    return binary(vm, BinaryOp::kPow, call(vm, complex, {Value::real(base)}),
                  Value::real(exponent));
  }
  const double result = std::pow(base, exponent);
  if (finite && std::isinf(result))
    throw Error("OverflowError", "(34, 'Numerical result out of range')");
  return Value::real(result);
}

// The remainder takes the divisor's sign, and the quotient is exact for it.
Value float_divide_floor(BinaryOp op, double left, double right) {
  if (right == 0) {
    throw Error("ZeroDivisionError",
                op == BinaryOp::kMod ? "float modulo by zero" : "float floor division by zero");
  }
  double remainder = std::fmod(left, right);
  double quotient = (left - remainder) / right;
  if (remainder != 0 && (remainder < 0) != (right < 0)) {
    remainder += right;
    quotient -= 1;
  }
  if (op == BinaryOp::kMod)
    return Value::real(remainder == 0 ? std::copysign(0.0, right) : remainder);
  return Value::real(quotient == 0 ? std::copysign(0.0, left / right) : std::round(quotient));
}

Value float_binary(Vm& vm, BinaryOp op, double left, double right) {
  switch (op) {
    case BinaryOp::kAdd: return Value::real(left + right);
    case BinaryOp::kSub: return Value::real(left - right);
    case BinaryOp::kMul: return Value::real(left * right);
    case BinaryOp::kTrueDiv:
      if (right == 0) throw Error("ZeroDivisionError", "float division by zero");
      return Value::real(left / right);
    case BinaryOp::kFloorDiv:
    case BinaryOp::kMod: return float_divide_floor(op, left, right);
    case BinaryOp::kPow: return float_power(vm, left, right);
    default: return {};
  }
}

Value small_power(int64_t base, int64_t exponent) {
  int64_t result = 1;
  for (; exponent > 0; exponent /= 2) {
    if (exponent % 2 == 1 && __builtin_mul_overflow(result, base, &result)) return {};
    if (exponent > 1 && __builtin_mul_overflow(base, base, &base)) return {};
  }
  return Value::integer(result);
}

// Empty when 64 bits are too few.
Value small_binary(BinaryOp op, int64_t left, int64_t right) {
  int64_t result = 0;
  switch (op) {
    case BinaryOp::kAdd:
      return __builtin_add_overflow(left, right, &result) ? Value() : Value::integer(result);
    case BinaryOp::kSub:
      return __builtin_sub_overflow(left, right, &result) ? Value() : Value::integer(result);
    case BinaryOp::kMul:
      return __builtin_mul_overflow(left, right, &result) ? Value() : Value::integer(result);
    case BinaryOp::kTrueDiv:
      if (!fits_double(left) || !fits_double(right)) return {};
      return Value::real(static_cast<double>(left) / static_cast<double>(right));
    case BinaryOp::kFloorDiv:
    case BinaryOp::kMod: {
      if (right == -1 && left == std::numeric_limits<int64_t>::min()) return {};
      const bool adjust = left % right != 0 && (left < 0) != (right < 0);
      return Value::integer(op == BinaryOp::kMod ? left % right + (adjust ? right : 0)
                                                 : left / right - (adjust ? 1 : 0));
    }
    case BinaryOp::kPow: return small_power(left, right);
    case BinaryOp::kLShift:
      return right < 63 ? small_binary(BinaryOp::kMul, left, int64_t{1} << right) : Value();
    case BinaryOp::kRShift: return Value::integer(left >> (right < 63 ? right : 63));
    case BinaryOp::kAnd: return Value::integer(left & right);
    case BinaryOp::kOr: return Value::integer(left | right);
    default: return Value::integer(left ^ right);
  }
}

Value int_binary(Vm& vm, BinaryOp op, const Value& left, const Value& right) {
  using enum BinaryOp;
  if (op == kMatMul) return {};
  if (op >= kTrueDiv && op <= kMod && !right.is_object() && right.as_int() == 0) {
    throw Error("ZeroDivisionError", op == kTrueDiv ? "division by zero"
                                     : op == kMod   ? "integer modulo by zero"
                                                    : "integer division or modulo by zero");
  }
  if (op >= kPow && op <= kRShift && is_negative_int(right)) {
    if (op != kPow) throw Error("ValueError", "negative shift count");
    return float_power(vm, widened(left), widened(right));
  }
  if (!left.is_object() && !right.is_object()) {
    Value result = small_binary(op, left.as_int(), right.as_int());
    if (op >= kAnd && left.is_bool() && right.is_bool()) return Value::boolean(result.as_bool());
    if (!result.empty()) return result;
  }
  return big_binary(vm, op, left, right);
}

// Exact, which converting the int to a double would not be.
int order_of(int64_t integer, double real) {
  if (real >= 0x1p63) return -1;
  if (real < -0x1p63) return 1;
  const auto whole = static_cast<int64_t>(real);
  if (integer != whole) return integer < whole ? -1 : 1;
  const double fraction = real - static_cast<double>(whole);
  return fraction > 0 ? -1 : fraction < 0 ? 1 : 0;
}

Value number_unary(Vm& vm, UnaryOp op, const Value& self) {
  const Value& number = unboxed(self);
  if (number.is_float()) {
    const double value = number.as_double();
    if (op == UnaryOp::kInvert) return {};
    return Value::real(op == UnaryOp::kNeg   ? -value
                       : op == UnaryOp::kAbs ? std::fabs(value)
                                             : value);
  }
  if (!is_any_int(number)) return {};
  const bool negate = op != UnaryOp::kPos && (op != UnaryOp::kAbs || is_negative_int(number));
  return int_binary(vm, negate ? BinaryOp::kSub : BinaryOp::kAdd,
                    Value::integer(op == UnaryOp::kInvert ? -1 : 0), number);
}

const Value& number_argument(const Args& args) {
  args.expect(1);
  const Value& number = unboxed(args[0]);
  if (!is_any_number(number))
    throw Error("TypeError", cat(args.callee().spec.name, " needs a number"));
  return number;
}

Value number_hash(Vm& vm, const Args& args) {
  const Value& number = number_argument(args);
  return Value::integer(number.is_object() ? big_hash(number) : hash(vm, number));
}

Value number_bool(Vm& /*vm*/, const Args& args) {
  const Value& number = number_argument(args);
  return Value::boolean(number.is_object() || number.as_double() != 0);
}

constexpr FunctionSpec kNumberSpecials[] = {
    {"__hash__", number_hash},
    {"__bool__", number_bool},
};

}  // namespace

const TypeSpec kIntType{.name = "int",
                        .methods = kNumberSpecials,
                        .binary = number_binary,
                        .unary = number_unary,
                        .compare = number_compare};
const TypeSpec kBoolType{.name = "bool", .base = &kIntType};
const TypeSpec kFloatType{.name = "float",
                          .methods = kNumberSpecials,
                          .binary = number_binary,
                          .unary = number_unary,
                          .compare = number_compare};
const TypeSpec Boxed::kType{.name = "number"};

const Value& unboxed(const Value& value) {
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): callers pass no temporaries.
  return value.is<Boxed>() ? value.get<Boxed>().value : value;
}

Value number_binary(Vm& vm, BinaryOp op, const Value& boxed_left, const Value& boxed_right) {
  const Value& left = unboxed(boxed_left);
  const Value& right = unboxed(boxed_right);
  if (!is_any_number(left) || !is_any_number(right)) return {};
  if (left.is_float() || right.is_float())
    return float_binary(vm, op, widened(left), widened(right));
  return int_binary(vm, op, left, right);
}

Value number_compare(Vm& /*vm*/, CompareOp op, const Value& boxed_left, const Value& boxed_right) {
  const Value& left = unboxed(boxed_left);
  const Value& right = unboxed(boxed_right);
  if (left.is_int_or_bool() && right.is_int_or_bool()) {
    return Value::boolean(holds(op, left.as_int(), right.as_int()));
  }
  if (left.is_float() && right.is_float()) {
    return Value::boolean(holds(op, left.as_double(), right.as_double()));
  }
  if (!is_any_number(left) || !is_any_number(right)) return {};
  if ((left.is_float() && std::isnan(left.as_double())) ||
      (right.is_float() && std::isnan(right.as_double()))) {
    return Value::boolean(op == CompareOp::kNe);
  }
  const int order = left.is_object() || right.is_object() ? big_compare(left, right)
                    : left.is_float() ? -order_of(right.as_int(), left.as_double())
                                      : order_of(left.as_int(), right.as_double());
  return Value::boolean(holds(op, order, 0));
}

int64_t hash_int(int64_t value) {
  const int64_t result = value % kHashModulus;
  return result == -1 ? -2 : result;
}

// The value modulo 2^61 - 1, so that it agrees with an equal int's. There, doubling is a rotation.
int64_t hash_double(double value) {
  if (!std::isfinite(value)) return std::isnan(value) ? 0 : value > 0 ? 314159 : -314159;
  int exponent = 0;
  const auto mantissa =
      static_cast<uint64_t>(std::ldexp(std::frexp(std::fabs(value), &exponent), 53));
  const int shift = ((exponent - 53) % 61 + 61) % 61;
  const auto rotated =
      static_cast<int64_t>(((mantissa << shift) & kHashModulus) | (mantissa >> (61 - shift)));
  return hash_int(value < 0 ? -rotated : rotated);
}

}  // namespace graphloop::python
