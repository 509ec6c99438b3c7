// Mixing words into a hash, for the graph's interning tables.
#pragma once

#include <cstdint>

namespace graphloop::graph {

inline uint64_t mix(uint64_t hash, uint64_t word) {
  constexpr uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
  const uint64_t product = (hash ^ word) * kGoldenRatio;
  return product ^ (product >> 32U);
}

inline uint64_t mix(uint64_t hash, const void* address) {
  return mix(hash, uint64_t{reinterpret_cast<uintptr_t>(address)});
}

}  // namespace graphloop::graph
