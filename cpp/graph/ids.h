// How nodes, their outputs and their control-flow contexts are referred to within one graph.
#pragma once

#include <compare>
#include <cstdint>

namespace graphloop::graph {

/// Nodes are numbered from 0 in order of creation.
using NodeId = uint32_t;
inline constexpr NodeId kNoNode = UINT32_MAX;

/// A 1.x loop, or one branch of a 1.x cond.
using ContextId = uint32_t;
inline constexpr ContextId kRootContext = 0;

/// A symbolic tensor: `name:index`. The default is none, and tests false.
struct Output {
  NodeId node = kNoNode;
  uint32_t index = 0;

  explicit operator bool() const { return node != kNoNode; }
  uint64_t key() const { return (uint64_t{node} << 32U) | index; }
  auto operator<=>(const Output&) const = default;
};

}  // namespace graphloop::graph
