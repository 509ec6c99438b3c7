// Integers past 64 bits as Python objects, the conversions between the two sizes, and their limit.
#include <algorithm>

#include "base/time_limit.h"
#include "python/builtins/support.h"

namespace graphloop::python {
namespace {

// Its Python class is `int` itself; `kType` only tells its layout apart.
class BigIntObject final : public Object {
 public:
  static const TypeSpec kType;
  explicit BigIntObject(BigInt value) : value(std::move(value)) {}
  const BigInt value;
};

const TypeSpec BigIntObject::kType{.name = "int", .base = &kIntType};

BigInt widen_integer(const Value& integer) {
  const Value& value = unboxed(integer);
  if (!is_big_int(value)) return BigInt(value.as_int());
  const BigInt& big = value.get<BigIntObject>().value;
  spend(big.heap_bytes());
  return big;
}

int64_t saturated(const BigInt& count) { return count.to_int64().value_or(INT64_MAX); }

// A lower bound for the operations whose result can be far larger than either operand.
double least_bits(BinaryOp op, const BigInt& a, const BigInt& b) {
  if (a.is_zero() || b.is_zero()) return 0;
  const auto bits = static_cast<double>(a.bit_length());
  switch (op) {
    case BinaryOp::kMul: return bits + static_cast<double>(b.bit_length() - 1);
    case BinaryOp::kPow: return (bits - 1) * static_cast<double>(saturated(b));
    case BinaryOp::kLShift: return bits + static_cast<double>(saturated(b));
    default: return 0;
  }
}

}  // namespace

bool is_big_int(const Value& value) { return value.is<BigIntObject>(); }

bool is_integer(const Value& value) { return is_any_int(unboxed(value)); }

BigInt to_big_int(Vm& vm, const Value& value) {
  if (is_integer(value)) return widen_integer(value);
  const Value index = call_special(vm, Special::kIndex, value);
  // For anything but an integer, `to_index` raises the right TypeError.
  return is_integer(index) ? widen_integer(index) : BigInt(to_index(vm, value));
}

void require_int_bits(Vm& vm, int64_t bits) {
  const int64_t most = std::max<int64_t>(vm.options().integer_bits, 64);
  if (bits > most) {
    throw Error("OverflowError", cat("integer too large: graphloop's limit is ", most, " bits"),
                Cause::kLimit, Setting::kIntegerBits);
  }
  vm.budget().require(bits / 8);
}

Value make_int(Vm& vm, BigInt value) {
  if (const auto small = value.to_int64()) return Value::integer(*small);
  require_int_bits(vm, value.bit_length());
  const Ref<BigIntObject> big = vm.heap().make<BigIntObject>(&vm.type(kIntType), std::move(value));
  big->charge(big->value.heap_bytes());
  return big;
}

Value parse_big_int(Vm& vm, std::string_view text, int base) {
  auto number = BigInt::parse(text, base, [&](int64_t bits) { require_int_bits(vm, bits); });
  return number ? make_int(vm, std::move(*number)) : Value();
}

Value big_binary(Vm& vm, BinaryOp op, const Value& left, const Value& right) {
  const BigInt a = widen_integer(left);
  const BigInt b = widen_integer(right);
  require_int_bits(vm, static_cast<int64_t>(std::min(least_bits(op, a, b), 0x1p62)));
  switch (op) {
    case BinaryOp::kAdd: return make_int(vm, a + b);
    case BinaryOp::kSub: return make_int(vm, a - b);
    case BinaryOp::kMul: return make_int(vm, a * b);
    case BinaryOp::kTrueDiv: return Value::real(BigInt::true_divide(a, b));
    case BinaryOp::kFloorDiv: return make_int(vm, BigInt::divmod(a, b).first);
    case BinaryOp::kMod: return make_int(vm, BigInt::divmod(a, b).second);
    case BinaryOp::kPow: return make_int(vm, BigInt::pow(a, b));
    case BinaryOp::kLShift: return make_int(vm, a << saturated(b));
    case BinaryOp::kRShift: return make_int(vm, a >> saturated(b));
    case BinaryOp::kAnd: return make_int(vm, a & b);
    case BinaryOp::kOr: return make_int(vm, a | b);
    case BinaryOp::kXor: return make_int(vm, a ^ b);
    case BinaryOp::kMatMul: break;
  }
  return {};
}

int big_compare(const Value& left, const Value& right) {
  if (left.is_float()) return -big_compare(right, left);
  const BigInt a = widen_integer(left);
  const std::partial_ordering order =
      right.is_float() ? a.compare(right.as_double()) : a <=> widen_integer(right);
  if (std::is_eq(order)) return 0;
  return std::is_lt(order) ? -1 : 1;
}

int64_t big_hash(const Value& value) { return widen_integer(value).hash(); }

double big_to_double(const Value& value) { return widen_integer(value).to_double(); }

}  // namespace graphloop::python
