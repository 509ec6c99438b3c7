// What each primitive means, as plain loops that the compiler vectorises where it can.
#include "exec/eigen/primitives.h"

#include <cmath>
#include <cstring>
#include <type_traits>

#include "exec/eigen/subnormals.h"
#include "exec/kernel.h"
#include "tensor/cast.h"

namespace graphloop::exec {
namespace {

template <typename T, typename F>
PrimitiveLoop unary_loop(F /*stateless*/) {
  return [](void* out, const void* a, const void* /*b*/, const void* /*c*/, int count) {
    const auto* x = static_cast<const T*>(a);
    for (int i = 0; i < count; ++i) static_cast<T*>(out)[i] = static_cast<T>(F{}(x[i]));
  };
}

template <typename T, typename Result = T, typename F>
PrimitiveLoop binary_loop(F /*stateless*/) {
  return [](void* out, const void* a, const void* b, const void* /*c*/, int count) {
    const auto* x = static_cast<const T*>(a);
    const auto* y = static_cast<const T*>(b);
    auto* results = static_cast<Result*>(out);
    for (int i = 0; i < count; ++i) results[i] = static_cast<Result>(F{}(x[i], y[i]));
  };
}

template <typename T>
void select_loop(void* out, const void* a, const void* b, const void* c, int count) {
  for (int i = 0; i < count; ++i) {
    const T if_true = static_cast<const T*>(b)[i];
    const T if_false = static_cast<const T*>(c)[i];
    static_cast<T*>(out)[i] = static_cast<const bool*>(a)[i] ? if_true : if_false;
  }
}

template <typename T>
PrimitiveLoop ordering_loop(Primitive primitive) {
  switch (primitive) {
    case Primitive::kLess: return binary_loop<T, bool>([](T x, T y) { return x < y; });
    case Primitive::kLessEqual: return binary_loop<T, bool>([](T x, T y) { return x <= y; });
    case Primitive::kEqual: return binary_loop<T, bool>([](T x, T y) { return x == y; });
    case Primitive::kNotEqual: return binary_loop<T, bool>([](T x, T y) { return x != y; });
    case Primitive::kMin:
      return binary_loop<T>([](T x, T y) { return y < x || std::isnan(y) ? y : x; });
    case Primitive::kMax:
      return binary_loop<T>([](T x, T y) { return y > x || std::isnan(y) ? y : x; });
    case Primitive::kSelect: return select_loop<T>;
    default: return nullptr;
  }
}

template <typename T>
T float_floor_mod(T x, T y) {
  const T remainder = std::fmod(x, y);
  return remainder != 0 && (remainder < 0) != (y < 0) ? remainder + y : remainder;
}

template <typename T>
PrimitiveLoop float_loop(Primitive primitive) {
  switch (primitive) {
    case Primitive::kNeg: return unary_loop<T>([](T x) { return -x; });
    case Primitive::kAbs: return unary_loop<T>([](T x) { return std::abs(x); });
    case Primitive::kFloor: return unary_loop<T>([](T x) { return std::floor(x); });
    case Primitive::kCeil: return unary_loop<T>([](T x) { return std::ceil(x); });
    case Primitive::kRound: return unary_loop<T>([](T x) { return std::nearbyint(x); });
    case Primitive::kSqrt: return unary_loop<T>([](T x) { return std::sqrt(x); });
    case Primitive::kExp: return unary_loop<T>([](double x) { return flushed(std::exp(x)); });
    case Primitive::kExpm1: return unary_loop<T>([](double x) { return std::expm1(x); });
    case Primitive::kLog: return unary_loop<T>([](double x) { return std::log(x); });
    case Primitive::kLog1p: return unary_loop<T>([](double x) { return std::log1p(x); });
    case Primitive::kSin: return unary_loop<T>([](double x) { return std::sin(x); });
    case Primitive::kCos: return unary_loop<T>([](double x) { return std::cos(x); });
    case Primitive::kTan: return unary_loop<T>([](double x) { return std::tan(x); });
    case Primitive::kAsin: return unary_loop<T>([](double x) { return std::asin(x); });
    case Primitive::kAcos: return unary_loop<T>([](double x) { return std::acos(x); });
    case Primitive::kAtan: return unary_loop<T>([](double x) { return std::atan(x); });
    case Primitive::kSinh: return unary_loop<T>([](double x) { return std::sinh(x); });
    case Primitive::kCosh: return unary_loop<T>([](double x) { return std::cosh(x); });
    case Primitive::kTanh: return unary_loop<T>([](double x) { return std::tanh(x); });
    case Primitive::kErf: return unary_loop<T>([](double x) { return std::erf(x); });
    case Primitive::kLgamma: return unary_loop<T>([](double x) { return std::lgamma(x); });
    case Primitive::kMod: return binary_loop<T>([](T x, T y) { return std::fmod(x, y); });
    case Primitive::kFloorDiv:
      return binary_loop<T>([](T x, T y) { return std::floor(flushed(x / y)); });
    case Primitive::kFloorMod:
      return binary_loop<T>([](T x, T y) { return float_floor_mod(x, y); });
    case Primitive::kPow: return binary_loop<T>([](T x, T y) { return flushed(std::pow(x, y)); });
    case Primitive::kAtan2:
      return binary_loop<T>([](double y, double x) { return std::atan2(y, x); });
    default: return ordering_loop<T>(primitive);
  }
}

/// The quotient and remainder of truncating division.
template <typename T>
std::pair<T, T> divided(T x, T y) {
  if (y == 0) invalid("Integer division by zero");
  if constexpr (std::is_signed_v<T>) {
    // The least integer over -1 would trap.
    if (y == -1) return {static_cast<T>(0 - static_cast<std::make_unsigned_t<T>>(x)), 0};
  }
  return {x / y, x % y};
}

template <typename T>
std::pair<T, T> floor_divided(T x, T y) {
  const auto [quotient, remainder] = divided(x, y);
  if (remainder == 0 || std::cmp_less(remainder, 0) == std::cmp_less(y, 0)) {
    return {quotient, remainder};
  }
  return {quotient - 1, remainder + y};
}

template <typename T>
T integer_power(T base, T exponent) {
  if (std::cmp_less(exponent, 0)) {
    invalid("Integers to negative integer powers are not allowed");
  }
  std::make_unsigned_t<T> result = 1;
  for (auto square = static_cast<decltype(result)>(base); exponent != 0; exponent /= 2) {
    if (exponent % 2 != 0) result *= square;
    square *= square;
  }
  return static_cast<T>(result);
}

template <typename T>
PrimitiveLoop integer_loop(Primitive primitive) {
  using Bits = std::make_unsigned_t<T>;
  switch (primitive) {
    case Primitive::kNeg: return unary_loop<T>([](Bits x) { return 0 - x; });
    case Primitive::kAbs:
      return unary_loop<T>([](T x) { return std::cmp_less(x, 0) ? 0 - Bits(x) : Bits(x); });
    case Primitive::kAdd: return binary_loop<T>([](Bits x, Bits y) { return x + y; });
    case Primitive::kSub: return binary_loop<T>([](Bits x, Bits y) { return x - y; });
    case Primitive::kMul: return binary_loop<T>([](Bits x, Bits y) { return x * y; });
    case Primitive::kDiv: return binary_loop<T>([](T x, T y) { return divided(x, y).first; });
    case Primitive::kMod: return binary_loop<T>([](T x, T y) { return divided(x, y).second; });
    case Primitive::kFloorDiv:
      return binary_loop<T>([](T x, T y) { return floor_divided(x, y).first; });
    case Primitive::kFloorMod:
      return binary_loop<T>([](T x, T y) { return floor_divided(x, y).second; });
    case Primitive::kPow: return binary_loop<T>([](T x, T y) { return integer_power(x, y); });
    default: return ordering_loop<T>(primitive);
  }
}

PrimitiveLoop bool_loop(Primitive primitive) {
  using Byte = uint8_t;
  switch (primitive) {
    case Primitive::kNot: return unary_loop<Byte>([](Byte x) { return x ^ 1U; });
    case Primitive::kAnd: return binary_loop<Byte>([](Byte x, Byte y) { return x & y; });
    case Primitive::kOr: return binary_loop<Byte>([](Byte x, Byte y) { return x | y; });
    case Primitive::kEqual: return binary_loop<Byte>([](Byte x, Byte y) { return x == y; });
    case Primitive::kNotEqual: return binary_loop<Byte>([](Byte x, Byte y) { return x != y; });
    case Primitive::kSelect: return select_loop<Byte>;
    default: return nullptr;
  }
}

PrimitiveLoop loop_for(Primitive primitive, DType dtype) {
  if (const PrimitiveLoop loop = vectorized_loop(primitive, dtype)) return loop;
  switch (dtype) {
    case DType::kFloat32: return float_loop<float>(primitive);
    case DType::kFloat64: return float_loop<double>(primitive);
    case DType::kInt32: return integer_loop<int32_t>(primitive);
    case DType::kInt64: return integer_loop<int64_t>(primitive);
    case DType::kUInt64: return integer_loop<uint64_t>(primitive);
    case DType::kBool: return bool_loop(primitive);
    default: return nullptr;
  }
}

}  // namespace

PrimitiveKernel::PrimitiveKernel(const Region& region, const Step& step)
    : from_(region[step.used_operands().back()].dtype), to_(step.dtype) {
  if (step.primitive == Primitive::kCast) return;
  loop_ = loop_for(step.primitive, from_);
  if (loop_ == nullptr) invalid("This op has no kernel for ", dtype_name(from_));
}

void PrimitiveKernel::run(void* out, const void* a, const void* b, const void* c, int count) const {
  if (loop_ != nullptr) return loop_(out, a, b, c, count);
  cast_elements(from_, a, to_, out, count);
}

void store_constant(const Step& step, std::byte* target) {
  cast_elements(DType::kFloat64, &step.constant, step.dtype, target, 1);
}

}  // namespace graphloop::exec
