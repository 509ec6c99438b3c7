// Reuse of buffers by exact size.
#include "exec/buffer_pool.h"

#include <utility>

namespace graphloop::exec {
namespace {

constexpr size_t kMostIdleBuffers = 96;
constexpr int64_t kMostIdleBytes = int64_t{16} << 20;

}  // namespace

Tensor BufferPool::allocate(DType dtype, const Shape& shape) {
  const int64_t count = shape.num_elements();
  // A size that no budget admits is left for the constructor to refuse.
  if (count >= 0 && count <= budget_.limit()) {
    const int64_t bytes = count * dtype_size(dtype);
    for (auto each = idle_.end(); each != idle_.begin();) {
      if ((*--each)->size() != bytes) continue;
      Tensor tensor(dtype, shape, std::move(*each));
      idle_.erase(each);
      idle_bytes_ -= bytes;
      return tensor;
    }
    if (bytes > budget_.limit() - budget_.used()) clear();
  }
  trim();
  return {budget_, dtype, shape};
}

void BufferPool::release(Tensor& tensor) {
  if (tensor.is_unique() && tensor.size() > 0 && tensor.bytes() != nullptr) {
    if (idle_.size() == kMostIdleBuffers) {
      idle_bytes_ -= idle_.front()->size();
      idle_.erase(idle_.begin());
    }
    idle_bytes_ += tensor.buffer()->size();
    idle_.push_back(tensor.buffer());
  }
  tensor.reset();
}

void BufferPool::trim() {
  if (idle_bytes_ > kMostIdleBytes) clear();
}

void BufferPool::clear() {
  idle_.clear();
  idle_bytes_ = 0;
}

}  // namespace graphloop::exec
