// Integers past 64 bits as Python objects, and the conversions between the two sizes.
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
  return is_big_int(value) ? value.get<BigIntObject>().value : BigInt(value.as_int());
}

int64_t shift_count(const BigInt& count) { return count.to_int64().value_or(INT64_MAX); }

}  // namespace

bool is_big_int(const Value& value) { return value.is<BigIntObject>(); }

bool is_integer(const Value& value) {
  const Value& number = unboxed(value);
  return number.is_int_or_bool() || is_big_int(number);
}

BigInt to_big_int(Vm& vm, const Value& value) {
  if (is_integer(value)) return widen_integer(value);
  const Value index = call_special(vm, Special::kIndex, value);
  // For anything but an integer, `to_index` raises the right TypeError.
  return is_integer(index) ? widen_integer(index) : BigInt(to_index(vm, value));
}

Value make_int(Vm& vm, BigInt value) {
  if (const auto small = value.to_int64()) return Value::integer(*small);
  const Ref<BigIntObject> big = vm.heap().make<BigIntObject>(&vm.type(kIntType), std::move(value));
  big->charge(big->value.heap_bytes());
  return big;
}

Value parse_big_int(Vm& vm, std::string_view digits, int base) {
  return make_int(vm, BigInt::parse(digits, base).value());
}

Value big_binary(Vm& vm, BinaryOp op, const Value& left, const Value& right) {
  const BigInt a = widen_integer(left);
  const BigInt b = widen_integer(right);
  switch (op) {
    case BinaryOp::kAdd: return make_int(vm, a + b);
    case BinaryOp::kSub: return make_int(vm, a - b);
    case BinaryOp::kMul: return make_int(vm, a * b);
    case BinaryOp::kTrueDiv: return Value::real(BigInt::true_divide(a, b));
    case BinaryOp::kFloorDiv: return make_int(vm, BigInt::divmod(a, b).first);
    case BinaryOp::kMod: return make_int(vm, BigInt::divmod(a, b).second);
    case BinaryOp::kPow: return make_int(vm, BigInt::pow(a, b));
    case BinaryOp::kLShift: return make_int(vm, a << shift_count(b));
    case BinaryOp::kRShift: return make_int(vm, a >> shift_count(b));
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
