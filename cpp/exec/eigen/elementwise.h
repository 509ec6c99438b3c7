// The one kernel of all elementwise ops, which runs their formulas.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "exec/eigen/tile_program.h"
#include "exec/kernel.h"

namespace graphloop::exec {

/// A program for each op and dtype that has been used.
class ElementwisePrograms {
 public:
  /// `dtypes` has one for each input.
  TileProgram& find(const graph::OpDef& op, const graph::Attrs& attrs,
                    std::span<const DType> dtypes, DType result);

  TileScratch& scratch() { return scratch_; }

 private:
  struct Entry {
    DType operand;
    DType result;
    float attr;  ///< The value of the attribute that the formula reads, if it reads one.
    std::unique_ptr<TileProgram> program;
  };

  std::vector<std::vector<Entry>> by_op_;
  TileScratch scratch_;
};

/// A binary elementwise op whose result has its operands' dtype, for use within other kernels.
class Combiner {
 public:
  Combiner(Services& services, std::string_view op, DType dtype);

  /// `out` may be `a`. If `b` repeats, it is `period` long.
  void run(std::byte* out, const std::byte* a, Source b, int64_t count, int64_t period = 0) const;

 private:
  TileProgram& program_;
  TileScratch& scratch_;
};

void run_elementwise(Context& context);

/// Adds input 1 to input 0, in place if that is the last use of it.
void run_accumulate(Context& context);

}  // namespace graphloop::exec
