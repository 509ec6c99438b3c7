// A value for each node that a walk meets, at a cost that follows the walk and not the graph.
#pragma once

#include <array>
#include <cstdint>
#include <unordered_map>

#include "graph/ids.h"

namespace graphloop::exec {

/// Nodes that are made together are used together, so they are kept in pages.
template <typename T>
class NodeTable {
 public:
  /// Value-initialised at first. The reference stays valid.
  T& operator[](graph::NodeId node) {
    const uint32_t number = node / kPageSize;
    Recent& recent = recent_[number % recent_.size()];
    if (recent.page == nullptr || recent.number != number) recent = {number, &pages_[number]};
    return (*recent.page)[node % kPageSize];
  }

 private:
  static constexpr uint32_t kPageSize = 64;
  using Page = std::array<T, kPageSize>;

  struct Recent {
    uint32_t number = 0;
    Page* page = nullptr;
  };

  std::unordered_map<uint32_t, Page> pages_;
  std::array<Recent, 8> recent_;
};

}  // namespace graphloop::exec
