// The float primitives that Eigen has vector code for. They are the functions that TensorFlow's
// own kernels use, so the roundings agree.
#include <functional>

#include "exec/eigen/eigen.h"
#include "exec/eigen/primitives.h"
#include "exec/eigen/subnormals.h"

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

PrimitiveLoop float32_loop(Primitive primitive) {
  switch (primitive) {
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
