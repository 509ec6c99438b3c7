// The storage behind tensors and arrays. A buffer is shared by pointer, and is charged to its
// run's budget once however many tensors use it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "base/budget.h"

namespace graphloop {

/// What a resource or variant tensor stands for: a variable, a tensor list, an iterator.
class Payload {
 public:
  virtual ~Payload() = default;
};

/// Holds one of three things: plain bytes, strings, or a payload.
class Buffer {
 public:
  /// The bytes are aligned for SIMD, and rounded up so that a whole last vector may be touched.
  static constexpr size_t kAlignment = 16;

  /// Uninitialised bytes.
  Buffer(Budget& budget, int64_t bytes);
  Buffer(Budget& budget, std::vector<std::string> strings);
  Buffer(Budget& budget, std::shared_ptr<Payload> payload);

  std::byte* data() const { return bytes_.get(); }
  /// The bytes that the buffer is charged for.
  int64_t size() const { return charge_.bytes(); }
  const std::vector<std::string>& strings() const { return strings_; }
  const std::shared_ptr<Payload>& payload() const { return payload_; }

 private:
  struct Free {
    void operator()(std::byte* bytes) const;
  };

  Charge charge_;
  std::unique_ptr<std::byte, Free> bytes_;
  std::vector<std::string> strings_;
  std::shared_ptr<Payload> payload_;
};

}  // namespace graphloop
