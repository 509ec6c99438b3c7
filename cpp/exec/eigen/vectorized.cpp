// The float primitives that have vector code. The functions are Eigen's, which TensorFlow's own
// kernels use, so the roundings agree.
#include <functional>

#include "exec/eigen/eigen.h"
#include "exec/eigen/lanes.h"
#include "exec/eigen/primitives.h"

namespace graphloop::exec {
namespace {

template <typename T>
struct FlushOp {
  T operator()(T value) const { return flushed(value); }

  template <typename Packet>
  Packet packetOp(const Packet& values) const {
    namespace simd = Eigen::internal;
    const Packet sizes = simd::pabs(values);
    const Packet least = simd::pset1<Packet>(std::numeric_limits<T>::min());
    return simd::pxor(values, simd::pand(sizes, simd::pcmp_lt(sizes, least)));
  }
};

}  // namespace
}  // namespace graphloop::exec

template <typename T>
struct Eigen::internal::functor_traits<graphloop::exec::FlushOp<T>> {
  enum { Cost = 1, PacketAccess = packet_traits<T>::Vectorizable };
};

namespace graphloop::exec {
namespace {

template <typename T, int kSize = Eigen::Dynamic>
auto array_at(T* elements, int count) {
  using Array = Eigen::Array<std::remove_const_t<T>, kSize, 1>;
  return Eigen::Map<std::conditional_t<std::is_const_v<T>, const Array, Array>>(elements, count);
}

/// `Function` makes an Eigen expression of an array.
template <typename Function>
PrimitiveLoop function_loop(Function /*stateless*/) {
  return [](void* out, const void* a, const void* /*b*/, const void* /*c*/, int count) {
    const auto x = array_at(static_cast<const float*>(a), count);
    array_at(static_cast<float*>(out), count) = Function{}(x).unaryExpr(FlushOp<float>{});
  };
}

template <typename T, typename Operator>
void operator_loop(void* out, const void* a, const void* b, const void* /*c*/, int count) {
  // Eigen unrolls a block of fixed size. One vector at a time, the loop costs as much as its work.
  constexpr int kBlock = 64 / sizeof(T);
  auto* results = static_cast<T*>(out);
  const auto* x = static_cast<const T*>(a);
  const auto* y = static_cast<const T*>(b);
  int i = 0;
  for (; i + kBlock <= count; i += kBlock) {
    array_at<T, kBlock>(results + i, kBlock) = Operator{}(array_at<const T, kBlock>(x + i, kBlock),
                                                          array_at<const T, kBlock>(y + i, kBlock))
                                                   .unaryExpr(FlushOp<T>{});
  }
  for (; i < count; ++i) results[i] = flushed(Operator{}(x[i], y[i]));
}

template <typename T>
PrimitiveLoop arithmetic_loop(Primitive primitive) {
  switch (primitive) {
    case Primitive::kAdd: return operator_loop<T, std::plus<>>;
    case Primitive::kSub: return operator_loop<T, std::minus<>>;
    case Primitive::kMul: return operator_loop<T, std::multiplies<>>;
    case Primitive::kDiv: return operator_loop<T, std::divides<>>;
    default: return nullptr;
  }
}

using Bools [[gnu::vector_size(4)]] = int8_t;

/// `Function` takes two floats or two vectors, and gives the same or a comparison.
template <typename Function>
PrimitiveLoop lanes_loop(Function /*stateless*/) {
  return [](void* out, const void* a, const void* b, const void* /*c*/, int count) {
    for_lanes<float>(static_cast<size_t>(count), [=]<typename V>(V, size_t i) {
      const size_t at = i * sizeof(float);
      const V x = load<V>(static_cast<const std::byte*>(a) + at);
      auto* results = static_cast<std::byte*>(out);
      if constexpr (std::is_invocable_v<Function, V>) {
        store(results + at, Function{}(x));
      } else {
        const auto result = Function{}(x, load<V>(static_cast<const std::byte*>(b) + at));
        if constexpr (std::is_same_v<decltype(result), const V>) {
          store(results + at, result);
        } else if constexpr (std::is_same_v<V, Floats>) {
          store(results + i, __builtin_convertvector(-result, Bools));
        } else {
          store(results + i, result);
        }
      }
    });
  };
}

void select_floats(void* out, const void* a, const void* b, const void* c, int count) {
  for_lanes<float>(static_cast<size_t>(count), [=]<typename V>(V, size_t i) {
    const V if_true = load<V>(static_cast<const float*>(b) + i);
    const V if_false = load<V>(static_cast<const float*>(c) + i);
    const bool* condition = static_cast<const bool*>(a) + i;
    if constexpr (std::is_same_v<V, Floats>) {
      const Ints holds = __builtin_convertvector(load<Bools>(condition), Ints);
      store(static_cast<float*>(out) + i, holds != 0 ? if_true : if_false);
    } else {
      static_cast<float*>(out)[i] = *condition ? if_true : if_false;
    }
  });
}

PrimitiveLoop float32_loop(Primitive primitive) {
  switch (primitive) {
    case Primitive::kNeg: return lanes_loop([](auto x) { return -x; });
    case Primitive::kSqrt: return lanes_loop([](auto x) { return square_root(x); });
    case Primitive::kLess: return lanes_loop(std::less());
    case Primitive::kLessEqual: return lanes_loop(std::less_equal());
    case Primitive::kEqual: return lanes_loop(std::equal_to());
    // NOLINTBEGIN(misc-redundant-expression): only a NaN differs from itself.
    case Primitive::kMin:
      return lanes_loop([](auto x, auto y) { return y == y ? (y < x ? y : x) : y; });
    case Primitive::kMax:
      return lanes_loop([](auto x, auto y) { return y == y ? (x < y ? y : x) : y; });
    // NOLINTEND(misc-redundant-expression)
    case Primitive::kSelect: return select_floats;
    case Primitive::kExp: return function_loop([](const auto& x) { return x.exp(); });
    case Primitive::kLog: return function_loop([](const auto& x) { return x.log(); });
    case Primitive::kLog1p: return function_loop([](const auto& x) { return x.log1p(); });
    case Primitive::kSin: return function_loop([](const auto& x) { return x.sin(); });
    case Primitive::kCos: return function_loop([](const auto& x) { return x.cos(); });
    case Primitive::kTanh: return function_loop([](const auto& x) { return x.tanh(); });
    default: return arithmetic_loop<float>(primitive);
  }
}

}  // namespace

PrimitiveLoop vectorized_loop(Primitive primitive, DType dtype) {
  if (dtype == DType::kFloat32) return float32_loop(primitive);
  return dtype == DType::kFloat64 ? arithmetic_loop<double>(primitive) : nullptr;
}

}  // namespace graphloop::exec
