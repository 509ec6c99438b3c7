// The SIMD instructions for one group of four elements: moving it, and each primitive on it.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "exec/region.h"
#include "exec/wasm/assembler.h"

namespace graphloop::exec {

/// Four elements in locals. A 64-bit dtype uses both, and a bool is a mask of 32-bit lanes.
struct Group {
  DType dtype = DType::kInvalid;
  std::array<Local, 2> halves{};

  size_t vector_count() const { return dtype_size(dtype) == 8 ? 2 : 1; }
};

class GroupEmitter {
 public:
  explicit GroupEmitter(Assembler& code) : code_(code) {}

  /// Whether `compute` or `tanh` takes this step. `operand` is the dtype of its last operand.
  static bool can_compute(const Step& step, DType operand);

  Group new_group(DType dtype);
  Group constant(const Step& step);
  Group compute(const Step& step, std::span<const Group> operands);
  /// Not flushed. Its steps are a long chain, so the groups take them side by side.
  std::vector<Group> tanh(const std::vector<Group>& groups);
  /// With subnormals made zero.
  Group flushed(const Group& group);
  /// Sets each of `targets` to the source beside it, all at once.
  void assign(std::span<const Group> targets, std::span<const Group> sources);

  // These use the address in the local `base`. A uniform group is one element in memory.
  Group load(DType dtype, bool uniform, Local base, uint32_t offset);
  void store(const Group& group, bool uniform, Local base, uint32_t offset);

 private:
  /// One instruction on each group of float32. `right` may have one group for all.
  std::vector<Group> combine(Primitive primitive, const std::vector<Group>& left,
                             const std::vector<Group>& right);
  Group cast(const Group& source, DType dtype);
  /// Pushes a vector whose first two 32-bit lanes are one half of a group's.
  void push_half(Local vector, size_t half);

  Assembler& code_;
};

}  // namespace graphloop::exec
