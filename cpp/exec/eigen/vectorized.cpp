// The float primitives that Eigen has vector code for. They are the functions that TensorFlow's
// own kernels use, so the roundings agree.
#include <Eigen/Core>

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
  enum { Cost = 4, PacketAccess = packet_traits<T>::Vectorizable };
};

namespace graphloop::exec {
namespace {

/// `Expression` makes an Eigen expression of one array or of two.
template <typename T, typename Expression>
PrimitiveLoop eigen_loop(Expression /*stateless*/) {
  return [](void* out, const void* a, const void* b, const void* /*c*/, int count) {
    using Array = Eigen::Array<T, Eigen::Dynamic, 1>;
    using Source = Eigen::Map<const Array>;
    Eigen::Map<Array> target(static_cast<T*>(out), count);
    const Source x(static_cast<const T*>(a), count);
    if constexpr (std::is_invocable_v<Expression, Source>) {
      target = Expression{}(x).unaryExpr(FlushOp<T>{});
    } else {
      const Source y(static_cast<const T*>(b), count);
      target = Expression{}(x, y).unaryExpr(FlushOp<T>{});
    }
  };
}

template <typename T>
PrimitiveLoop arithmetic_loop(Primitive primitive) {
  switch (primitive) {
    case Primitive::kAdd: return eigen_loop<T>([](const auto& x, const auto& y) { return x + y; });
    case Primitive::kSub: return eigen_loop<T>([](const auto& x, const auto& y) { return x - y; });
    case Primitive::kMul: return eigen_loop<T>([](const auto& x, const auto& y) { return x * y; });
    case Primitive::kDiv: return eigen_loop<T>([](const auto& x, const auto& y) { return x / y; });
    default: return nullptr;
  }
}

PrimitiveLoop float32_loop(Primitive primitive) {
  switch (primitive) {
    case Primitive::kExp: return eigen_loop<float>([](const auto& x) { return x.exp(); });
    case Primitive::kLog: return eigen_loop<float>([](const auto& x) { return x.log(); });
    case Primitive::kLog1p: return eigen_loop<float>([](const auto& x) { return x.log1p(); });
    case Primitive::kSin: return eigen_loop<float>([](const auto& x) { return x.sin(); });
    case Primitive::kCos: return eigen_loop<float>([](const auto& x) { return x.cos(); });
    case Primitive::kTanh: return eigen_loop<float>([](const auto& x) { return x.tanh(); });
    default: return arithmetic_loop<float>(primitive);
  }
}

}  // namespace

PrimitiveLoop vectorized_loop(Primitive primitive, DType dtype) {
  if (dtype == DType::kFloat32) return float32_loop(primitive);
  return dtype == DType::kFloat64 ? arithmetic_loop<double>(primitive) : nullptr;
}

}  // namespace graphloop::exec
