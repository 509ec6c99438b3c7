// Casts go through the widest type of the source's kind, in blocks. That takes 44 small loops
// where one for each pair of dtypes would take 121.
#include "tensor/cast.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace graphloop {
namespace {

double decode_half(uint16_t bits) {
  const int exponent = bits >> 10 & 31;
  const int fraction = bits & 1023;
  double magnitude = std::ldexp(fraction + (exponent > 0 ? 1024 : 0), std::max(exponent, 1) - 25);
  if (exponent == 31) magnitude = fraction == 0 ? INFINITY : NAN;
  return (bits & 0x8000) != 0 ? -magnitude : magnitude;
}

uint16_t encode_half(double value) {
  const int sign = std::signbit(value) ? 0x8000 : 0;
  if (std::isnan(value)) return sign | 0x7E00;
  const double magnitude = std::min(std::abs(value), 65536.0);
  const int exponent = magnitude < 0x1p-14 ? -14 : std::ilogb(magnitude);
  // A fraction that rounds up to 2048 carries into the exponent, as far as infinity.
  const auto fraction = static_cast<int>(std::nearbyint(std::ldexp(magnitude, 10 - exponent)));
  return sign | (((exponent + 14) << 10) + fraction);
}

template <typename To, typename From>
void cast_loop(const From* source, To* target, int64_t count) {
#ifdef __clang__
#pragma clang loop unroll(disable)
#endif
  for (int64_t i = 0; i < count; ++i) target[i] = cast_element<To>(source[i]);
}

template <typename Wide>
void cast_from_wide(const Wide* source, DType to, void* target, int64_t offset, int64_t count) {
  if (to == DType::kFloat16) {
    uint16_t* halves = static_cast<uint16_t*>(target) + offset;
    for (int64_t i = 0; i < count; ++i) halves[i] = encode_half(static_cast<double>(source[i]));
    return;
  }
  visit(to, [&]<typename To>(To) { cast_loop(source, static_cast<To*>(target) + offset, count); });
}

template <typename From>
void cast_in_blocks(const From* source, DType to, void* target, int64_t count) {
  using Integer = std::conditional_t<std::is_same_v<From, uint64_t>, uint64_t, int64_t>;
  using Wide = std::conditional_t<std::is_floating_point_v<From>, double, Integer>;
  constexpr int64_t kBlock = 256;
  std::array<Wide, kBlock> block;
  for (int64_t done = 0; done < count; done += kBlock) {
    const int64_t length = std::min(kBlock, count - done);
    cast_loop(source + done, block.data(), length);
    cast_from_wide(block.data(), to, target, done, length);
  }
}

}  // namespace

void cast_elements(DType from, const void* source, DType to, void* target, int64_t count) {
  if (from == DType::kFloat16) {
    for (int64_t i = 0; i < count; ++i) {
      const double value = decode_half(static_cast<const uint16_t*>(source)[i]);
      cast_from_wide(&value, to, target, i, 1);
    }
    return;
  }
  visit(from, [&]<typename From>(From) {
    cast_in_blocks(static_cast<const From*>(source), to, target, count);
  });
}

Tensor cast(Budget& budget, const Tensor& tensor, DType dtype) {
  if (tensor.dtype() == dtype) return tensor;
  Tensor result(budget, dtype, tensor.shape());
  cast_elements(tensor.dtype(), tensor.bytes(), dtype, result.mutable_bytes(), tensor.size());
  return result;
}

}  // namespace graphloop
