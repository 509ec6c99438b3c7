// The one product of float matrices, which serves MatMul, the convolutions and their gradients.
//
// The left matrix is read in place. Its element (i, k) lies at the sum of two offsets, one listed
// for its row and one for its column, and that describes a transpose or an image's patches as well
// as a plain matrix. The right matrix is packed, a block at a time, in the order that it is read.
#pragma once

#include <cstddef>
#include <cstdint>

#include "tensor/tensor.h"

namespace graphloop::exec {

/// The offsets, in elements, that three nested loops visit. The innermost comes first.
struct Lattice {
  struct Axis {
    size_t count = 1;
    size_t stride = 0;
  };

  size_t size() const { return inner.count * middle.count * outer.count; }

  Axis inner;
  Axis middle;
  Axis outer;
};

/// `c[results[i] + j] = sum over k of a[rows[i] + depth[k]] * b[k * b_down + j * b_across]`.
/// No dimension is empty, one of `b`'s strides is 1, and `c` overlaps neither operand.
struct Product {
  const std::byte* a = nullptr;
  Lattice rows;
  Lattice depth;
  const std::byte* b = nullptr;
  size_t columns = 0;
  size_t b_down = 0;
  size_t b_across = 1;
  std::byte* c = nullptr;
  Lattice results;
  /// Adds to `c`, whose rows may then overlap each other.
  bool adds = false;
  /// `b` is what `pack_whole` made.
  bool is_packed = false;
};

/// A kernel keeps the sums of a tile in registers: this many rows of two vectors.
inline constexpr size_t kTileRows = 4;
inline constexpr size_t kPanelBytes = 32;

/// What a kernel is given: whole tiles, and at least one each way. Offsets and steps are in bytes.
struct Tiles {
  const std::byte* const* a_rows;
  std::byte* const* c_rows;
  size_t row_count;
  const size_t* depth;
  const size_t* depth_end;
  const std::byte* b;
  size_t b_step;      ///< From one row of a panel to the next.
  size_t panel_step;  ///< From one panel to the next.
  size_t row_bytes;   ///< How much of each row of `c` to make.
  int32_t kept;       ///< All ones to add to `c`, and zero to replace it.
};

using TileKernel = void (*)(const Tiles& tiles);
/// Gives a kernel for float32 that is faster than the portable one, or null.
using KernelSource = TileKernel (*)();

/// `dtype` is float32 or float64, and `source` may be null. Subnormal results are flushed.
void multiply(DType dtype, const Product& product, KernelSource source);

/// All of `b` in panels, for a matrix that many products share.
Tensor pack_whole(Budget& budget, DType dtype, const Product& product);

}  // namespace graphloop::exec
