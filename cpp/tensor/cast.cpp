// Casts go through the widest type of the source's kind, in blocks. That takes 44 small loops
// where one for each pair of dtypes would take 121.
#include "tensor/cast.h"

#include <algorithm>
#include <array>

namespace graphloop {
namespace {

template <typename To, typename From>
void cast_loop(const From* source, To* target, int64_t count) {
#ifdef __clang__
#pragma clang loop unroll(disable)
#endif
  for (int64_t i = 0; i < count; ++i) target[i] = cast_element<To>(source[i]);
}

template <typename Wide>
void cast_from_wide(const Wide* source, DType to, void* target, int64_t offset, int64_t count) {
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
