// Turns a region, or the turn of a fused loop, into a WebAssembly SIMD module.
//
// The module exports `run(table, begin, end, turns)`. `table` holds the address of each input and
// then of each output, and the elements from `begin` to `end` must be whole tiles. A region
// has no turns, and takes in their place the length of its repeated rows, in whole tiles too.
//
// A loop first runs its uniform steps alone, for at most `turns` turns, and stores their results.
// That tells it how many turns to give each tile, whose state it then keeps in registers for all of
// them. It returns that number.
//
// Flushing a subnormal costs more than the multiplication that made it. So in a loop the results of
// vector additions and multiplications are flushed only when something else reads them, or when
// they are stored. Everywhere else, results are those of the Eigen kernels to the bit.
#pragma once

#include <cstddef>
#include <cstdint>
#include <list>
#include <vector>

#include "exec/eigen/primitives.h"
#include "exec/region.h"

namespace graphloop::exec {

/// The elements in a group: one vector of 32-bit lanes, or two of 64-bit lanes.
inline constexpr int64_t kGroupElements = 4;

struct Layout {
  bool is_loop = false;
  int groups = 1;  ///< In a tile.
  /// A bit for each input of a region that is a repeated row.
  uint64_t rows = 0;
};

/// A step that has no SIMD instruction is spilled to `scratch` and run by its Eigen kernel.
/// The module holds these addresses, so this must outlive it.
struct Callbacks {
  std::list<PrimitiveKernel> kernels;
  std::vector<std::byte> scratch;
};

/// Whether a step needs no callback.
bool is_emitted_inline(const Region& region, const Step& step);

/// Every dtype must be float32, float64, int32, int64 or bool.
std::vector<uint8_t> emit_module(const Region& region, Layout layout, Callbacks& callbacks);

}  // namespace graphloop::exec
