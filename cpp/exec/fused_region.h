// A run of elementwise ops that is executed as one, with no tensors between them. It starts on
// Eigen, and is compiled to WebAssembly once it has done enough work to repay that.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "exec/eigen/tile_program.h"
#include "exec/kernel.h"
#include "exec/region.h"

namespace graphloop::exec {

class WasmFunction;

class FusedRegion {
 public:
  /// `rows` has a bit for each input that is a row, to be repeated as a bias is.
  FusedRegion(Region region, uint64_t rows);

  const Region& region() const { return region_; }

  /// False, with nothing done, unless the uniform inputs are scalars, the rows fit, and the rest
  /// have one shape, all on the CPU. One output may take the buffer of an input's last use.
  bool run(Services& services, Tensor* slots, std::span<const Operand> inputs,
           std::span<const Operand> outputs);

 private:
  /// Null if the inputs do not fit.
  const Shape* bind_inputs(const Tensor* slots, std::span<const Operand> inputs);
  /// Null if there is none that nothing else reads.
  const Tensor* input_to_overwrite(const Tensor* slots, std::span<const Operand> inputs) const;
  /// Runs the whole groups of elements, moves past them, and returns how many elements are left.
  int64_t run_compiled(int64_t count);

  Region region_;
  uint64_t rows_;
  int64_t period_ = 0;  ///< The length of the rows.
  TileProgram program_;
  std::shared_ptr<WasmFunction> compiled_;
  int64_t work_until_compiled_;
  std::vector<Source> sources_;
  std::vector<std::byte*> targets_;
  std::vector<const void*> table_;
};

}  // namespace graphloop::exec
