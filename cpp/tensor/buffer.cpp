// Allocation of tensor storage.
#include "tensor/buffer.h"

#include <limits>
#include <new>
#include <utility>

#include "base/error.h"
#include "base/text.h"

namespace graphloop {
namespace {

int64_t size_of_strings(const std::vector<std::string>& strings) {
  int64_t bytes = 0;
  for (const std::string& text : strings) {
    bytes += static_cast<int64_t>(sizeof(std::string) + text.size());
  }
  return bytes;
}

}  // namespace

Buffer::Buffer(Budget& budget, int64_t bytes) : charge_(budget, Use::kTensors, bytes) {
  if (std::cmp_less(bytes, std::numeric_limits<ptrdiff_t>::max() - kAlignment)) {
    const size_t padded = (static_cast<size_t>(bytes) + kAlignment - 1) / kAlignment * kAlignment;
    bytes_.reset(static_cast<std::byte*>(
        ::operator new(padded, std::align_val_t{kAlignment}, std::nothrow)));
  }
  if (!bytes_) throw LimitError("memory", cat("no room for a tensor of ", format_bytes(bytes)));
}

Buffer::Buffer(Budget& budget, std::vector<std::string> strings)
    : charge_(budget, Use::kTensors, size_of_strings(strings)), strings_(std::move(strings)) {}

Buffer::Buffer(Budget& budget, std::shared_ptr<Payload> payload)
    : charge_(budget, Use::kTensors), payload_(std::move(payload)) {}

void Buffer::Free::operator()(std::byte* bytes) const {
  ::operator delete(bytes, std::align_val_t{kAlignment});
}

}  // namespace graphloop
