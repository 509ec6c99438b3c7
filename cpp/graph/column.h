// An append-only array in small pages. Unlike a vector it never holds twice what it needs, never
// copies as it grows, and keeps its elements where they are.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "base/budget.h"
#include "base/error.h"

namespace graphloop::graph {

template <typename T>
class Column {
 public:
  explicit Column(Budget& budget) : charge_(budget, Use::kGraph) {}

  uint32_t size() const { return size_; }
  const T& operator[](uint32_t index) const { return pages_[index / kPage][index % kPage]; }
  T& operator[](uint32_t index) { return pages_[index / kPage][index % kPage]; }

  uint32_t push_back(const T& element) { return append({&element, 1}); }

  /// Keeps `elements` contiguous, which may skip the rest of a page. Returns where they start.
  uint32_t append(std::span<const T> elements) {
    if (elements.empty()) return size_;
    if (elements.size() > (pages_.size() * kPage) - size_) add_block(elements.size());
    const uint32_t start = size_;
    std::copy(elements.begin(), elements.end(), &(*this)[start]);
    size_ += static_cast<uint32_t>(elements.size());
    return start;
  }

  /// Elements that one call of `append` stored.
  std::span<const T> run(uint32_t start, uint32_t count) const {
    return count == 0 ? std::span<const T>() : std::span<const T>(&(*this)[start], count);
  }

 private:
  static constexpr size_t kPage = 64;
  static constexpr size_t kMostPages = UINT32_MAX / kPage;

  void add_block(size_t elements) {
    const size_t pages = (elements + kPage - 1) / kPage;
    if (pages > kMostPages - pages_.size()) {
      throw LimitError("nodes", "The graph has more nodes or edges than can be numbered.");
    }
    charge_.grow(static_cast<int64_t>(pages * ((kPage * sizeof(T)) + (4 * sizeof(T*)))));
    T* const block = blocks_.emplace_back(pages * kPage).data();
    size_ = static_cast<uint32_t>(pages_.size() * kPage);
    for (size_t page = 0; page < pages; ++page) pages_.push_back(block + (page * kPage));
  }

  Charge charge_;
  std::vector<std::vector<T>> blocks_;
  std::vector<T*> pages_;
  uint32_t size_ = 0;
};

}  // namespace graphloop::graph
