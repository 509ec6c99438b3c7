// Elementwise arithmetic in a form that no backend owns: a straight line of typed steps.
//
// The op table gives each elementwise op a formula over primitives. A backend knows only the
// primitives, so a new op needs no backend code, and fusing ops is joining their steps.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "graph/op_def.h"
#include "tensor/dtype.h"

namespace graphloop::exec {

using graph::Primitive;

/// The index of a step in its region.
using StepId = uint16_t;

/// The operands of a step share one dtype, but for the first of kSelect. Integers wrap, kCast is
/// `cast_element`, and kAttr does not occur.
struct Step {
  Primitive primitive = Primitive::kInput;
  DType dtype = DType::kInvalid;  ///< Of the result.
  bool uniform = false;           ///< One value serves every element: a scalar, or made of scalars.
  std::array<StepId, 3> operands{};  ///< Earlier steps; those past the arity are 0.
  double constant = 0;

  std::span<const StepId> used_operands() const {
    return {operands.data(), static_cast<size_t>(graph::arity(primitive))};
  }
};

class Region {
 public:
  /// One elementwise op, on inputs of these dtypes that are not uniform.
  static Region of_op(const graph::OpDef& op, const graph::Attrs& attrs,
                      std::span<const DType> dtypes, DType result);

  /// Adds the next input. Inputs come before all other steps, so input `i` is step `i`.
  StepId add_input(DType dtype, bool uniform);
  /// Adds the steps of an elementwise op. Narrow integers are widened on the way in, so that
  /// backends need fewer dtypes, and the last step is cast to `result`.
  StepId add_op(const graph::OpDef& op, const graph::Attrs& attrs, std::span<const StepId> operands,
                DType result);
  /// Adds one step, unless the same one is there already.
  StepId add(Primitive primitive, DType dtype, std::array<StepId, 3> operands, double constant = 0);
  void add_output(StepId step) { outputs_.push_back(step); }

  std::span<const Step> steps() const { return steps_; }
  const Step& operator[](size_t step) const { return steps_[step]; }
  size_t input_count() const { return input_count_; }
  std::span<const StepId> outputs() const { return outputs_; }

  /// Marks `roots` and the steps that they depend on. In a loop, each of the first `state_count`
  /// inputs depends on the output that it becomes.
  std::vector<bool> steps_behind(std::vector<StepId> roots, size_t state_count) const;

  /// Equal for regions of the same structure, to cache compiled code by.
  std::string key() const;

 private:
  StepId converted(StepId step, DType dtype);

  std::vector<Step> steps_;
  std::vector<StepId> outputs_;
  size_t input_count_ = 0;
};

/// The dtypes that emitted code computes in, and so those of a fused loop.
constexpr bool has_lanes(DType dtype) {
  return dtype == DType::kFloat32 || dtype == DType::kFloat64 || dtype == DType::kInt32 ||
         dtype == DType::kInt64 || dtype == DType::kBool;
}

/// Whether `step` raises an error for some values of its second operand, as integer division does.
bool may_fail(const Step& step);

}  // namespace graphloop::exec
