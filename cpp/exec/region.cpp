// Building a region from the op table's formulas.
#include "exec/region.h"

#include <algorithm>
#include <bit>
#include <cassert>

namespace graphloop::exec {
namespace {

DType widened(DType dtype) {
  if (dtype == DType::kUInt32) return DType::kInt64;
  if (dtype == DType::kFloat16) return DType::kFloat32;
  return is_integer(dtype) && dtype_size(dtype) < 4 ? DType::kInt32 : dtype;
}

bool is_comparison(Primitive primitive) {
  return primitive == Primitive::kLess || primitive == Primitive::kLessEqual ||
         primitive == Primitive::kEqual || primitive == Primitive::kNotEqual;
}

bool is_rounding(Primitive primitive) {
  return primitive == Primitive::kFloor || primitive == Primitive::kCeil ||
         primitive == Primitive::kRound;
}

template <typename T>
void append_bytes(std::string& text, T value) {
  const auto bytes = std::bit_cast<std::array<char, sizeof(T)>>(value);
  text.append(bytes.data(), bytes.size());
}

}  // namespace

Region Region::of_op(const graph::OpDef& op, const graph::Attrs& attrs,
                     std::span<const DType> dtypes, DType result) {
  Region region;
  std::vector<StepId> operands;
  operands.reserve(dtypes.size());
  for (const DType dtype : dtypes) operands.push_back(region.add_input(dtype, false));
  region.add_output(region.add_op(op, attrs, operands, result));
  return region;
}

StepId Region::add_input(DType dtype, bool uniform) {
  assert(steps_.size() == input_count_);
  steps_.push_back({.dtype = dtype, .uniform = uniform});
  return static_cast<StepId>(input_count_++);
}

StepId Region::add_op(const graph::OpDef& op, const graph::Attrs& attrs,
                      std::span<const StepId> operands, DType result) {
  // Only a select's first operand differs in dtype from the last.
  const DType working = widened(steps_[operands.back()].dtype);
  std::vector<StepId> added;
  const auto translate = [&](const graph::Step& step) {
    const auto count = static_cast<size_t>(graph::arity(step.primitive));
    std::array<StepId, 3> sources{};
    for (size_t i = 0; i < count; ++i) sources[i] = added[step.operands[i]];
    switch (step.primitive) {
      case Primitive::kInput:
        return converted(operands[step.index], widened(steps_[operands[step.index]].dtype));
      case Primitive::kConstant: return add(Primitive::kConstant, working, {}, step.constant);
      case Primitive::kAttr:
        return add(Primitive::kConstant, working, {}, attrs.get<float>(op.attrs[step.index].name));
      case Primitive::kCast: return converted(sources[0], result);
      default: break;
    }
    const DType dtype = steps_[sources[count - 1]].dtype;
    if (is_rounding(step.primitive) && is_integer(dtype)) return sources[0];
    return add(step.primitive, is_comparison(step.primitive) ? DType::kBool : dtype, sources);
  };
  for (const graph::Step& step : op.formula) added.push_back(translate(step));
  return converted(added.back(), result);
}

StepId Region::add(Primitive primitive, DType dtype, std::array<StepId, 3> operands,
                   double constant) {
  const auto same = std::ranges::find_if(steps_, [&](const Step& step) {
    return step.primitive == primitive && step.dtype == dtype && step.operands == operands &&
           std::bit_cast<uint64_t>(step.constant) == std::bit_cast<uint64_t>(constant);
  });
  if (same != steps_.end()) return static_cast<StepId>(same - steps_.begin());
  Step step{primitive, dtype, true, operands, constant};
  for (const StepId operand : step.used_operands()) step.uniform &= steps_[operand].uniform;
  steps_.push_back(step);
  return static_cast<StepId>(steps_.size() - 1);
}

StepId Region::converted(StepId step, DType dtype) {
  return steps_[step].dtype == dtype ? step : add(Primitive::kCast, dtype, {step});
}

std::vector<bool> Region::steps_behind(std::vector<StepId> roots, size_t state_count) const {
  std::vector<bool> needed(steps_.size());
  while (!roots.empty()) {
    const StepId id = roots.back();
    roots.pop_back();
    if (needed[id]) continue;
    needed[id] = true;
    if (id < state_count) roots.push_back(outputs_[id]);
    for (const StepId operand : steps_[id].used_operands()) roots.push_back(operand);
  }
  return needed;
}

std::string Region::key() const {
  std::string key;
  append_bytes(key, static_cast<StepId>(steps_.size()));
  for (const Step& step : steps_) {
    append_bytes(key, step.primitive);
    append_bytes(key, step.dtype);
    append_bytes(key, step.uniform);
    for (const StepId operand : step.used_operands()) append_bytes(key, operand);
    if (step.primitive == Primitive::kConstant) append_bytes(key, step.constant);
  }
  for (const StepId output : outputs_) append_bytes(key, output);
  return key;
}

bool may_fail(const Step& step) {
  switch (step.primitive) {
    case Primitive::kDiv:
    case Primitive::kMod:
    case Primitive::kFloorDiv:
    case Primitive::kFloorMod:
    case Primitive::kPow: return is_integer(step.dtype);
    default: return false;
  }
}

}  // namespace graphloop::exec
