// Runs a region on Eigen, a tile at a time, so that the values between its steps stay in cache.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "exec/eigen/primitives.h"
#include "exec/region.h"
#include "tensor/shape.h"

namespace graphloop::exec {

/// The elements of an input, the one element that stands for all of them, or a row that repeats.
struct Source {
  const std::byte* data = nullptr;
  bool uniform = false;
  bool repeats = false;
};

/// Whether broadcasting `row` to `shape` only repeats it, as a bias is repeated.
bool is_row_of(const Shape& row, const Shape& shape);

/// Room for tiles, which all of a runtime's programs share.
using TileScratch = std::vector<std::byte>;

class TileProgram {
 public:
  explicit TileProgram(const Region& region);

  /// If there is one output, it may be one of the inputs. The rows that repeat are `period` long.
  void run(std::span<const Source> inputs, std::span<std::byte* const> outputs, int64_t count,
           TileScratch& scratch, int64_t period = 0);

 private:
  static constexpr int kNoOutput = -1;

  /// Where a step's values are.
  struct Place {
    uint32_t tile = 0;
    int element_size = 0;
    int output = kNoOutput;  ///< The output that the step writes straight to.
    std::byte* data = nullptr;
  };

  struct Operation {
    PrimitiveKernel kernel;
    StepId step;
    std::array<StepId, 3> operands;
  };

  struct Constant {
    StepId step;
    uint64_t bits;
  };

  void assign_tiles(const Region& region);

  std::vector<Place> places_;
  std::vector<Operation> operations_;
  std::vector<Constant> constants_;
  std::vector<StepId> outputs_;
  uint32_t tile_count_ = 0;
  bool is_one_step_ = false;  ///< Then it needs no tiles, unless an input is uniform.
};

}  // namespace graphloop::exec
