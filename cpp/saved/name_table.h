// The nodes that were lately made or read, by the hashes of their names.
//
// A file of a gigabyte has twenty million names, so this is a cache of bounded size. What a series
// reads in every turn stays in it, and so does its previous turn.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

namespace graphloop::saved {

/// Nodes are numbered from 1 in the order of the file, through the graph and its functions.
using NodeNumber = uint32_t;

class NameTable {
 public:
  /// A name that was touched within about this many nodes is still here.
  static constexpr NodeNumber kMemory = 50'000;

  struct Entry {
    uint32_t check = 0;
    /// 0 for a name that is forgotten, is still to come, or is a function's argument.
    NodeNumber node = 0;
    NodeNumber last_touch = 0;
    uint32_t depth : 31 = 0;
    uint32_t is_variable : 1 = 0;
  };

  /// `buckets` is a power of two.
  explicit NameTable(size_t buckets = size_t{1} << 16U) : buckets_(buckets) {}

  /// The entry for a name, which is blank if there was none. It lasts until the next call.
  Entry& operator[](uint64_t hash) {
    const uint32_t check = static_cast<uint32_t>(hash) | 1U;
    Bucket& bucket = buckets_[(hash >> 40U) & (buckets_.size() - 1)];
    for (Entry& entry : bucket) {
      if (entry.check == check) return entry;
    }
    Entry& oldest = *std::ranges::min_element(bucket, {}, &Entry::last_touch);
    return oldest = {.check = check};
  }

 private:
  /// One line of the processor's cache.
  struct alignas(64) Bucket : std::array<Entry, 4> {};

  std::vector<Bucket> buckets_;
};

}  // namespace graphloop::saved
