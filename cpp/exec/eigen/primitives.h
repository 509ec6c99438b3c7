// Each primitive of a region, as a loop over contiguous elements.
#pragma once

#include <cstddef>

#include "exec/region.h"

namespace graphloop::exec {

/// Operands past the arity are ignored. `out` may be one of them, but may not overlap one in part.
using PrimitiveLoop = void (*)(void* out, const void* a, const void* b, const void* c, int count);

/// Null where there is no vector code for it.
PrimitiveLoop vectorized_loop(Primitive primitive, DType dtype);

/// One step of a region, ready to run.
class PrimitiveKernel {
 public:
  PrimitiveKernel(const Region& region, const Step& step);

  void run(void* out, const void* a, const void* b, const void* c, int count) const;

 private:
  PrimitiveLoop loop_ = nullptr;  ///< Null for a cast.
  DType from_;
  DType to_;
};

/// Writes the value of a constant step as one element of its dtype.
void store_constant(const Step& step, std::byte* target);

}  // namespace graphloop::exec
