// The loops of an emitted function: over turns, and over tiles.
#include "exec/wasm/emitter.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "exec/wasm/assembler.h"
#include "exec/wasm/groups.h"

namespace graphloop::exec {
namespace {

// The parameters, and then the other integer locals.
constexpr Local kTable = 0;
constexpr Local kElement = 1;
constexpr Local kEnd = 2;
constexpr Local kMostTurns = 3;
constexpr Local kTurns = 4;
constexpr Local kTurnsLeft = 5;
constexpr Local kAddress = 6;
constexpr Local kColumn = 7;
constexpr Local kPeriod = kMostTurns;
constexpr uint32_t kIntegerLocals = 4;

constexpr uint32_t kPointerBytes = 4;

void call_kernel(const PrimitiveKernel* kernel, std::byte* out, const std::byte* operands,
                 int stride, int count) {
  kernel->run(out, operands, operands + stride, operands + 2 * stride, count);
}

/// Whether it may give a subnormal, and does no harm to one.
bool is_float_arithmetic(const Step& step) {
  return is_floating(step.dtype) &&
         (step.primitive == Primitive::kAdd || step.primitive == Primitive::kSub ||
          step.primitive == Primitive::kMul);
}

class Emitter {
 public:
  Emitter(const Region& region, Layout layout, Callbacks& callbacks)
      : region_(region),
        layout_(layout),
        callbacks_(callbacks),
        state_count_(layout.is_loop ? region.outputs().size() - 1 : 0),
        operand_bytes_(static_cast<uint32_t>(layout.groups * kGroupElements * sizeof(double))),
        values_(region.steps().size()) {
    callbacks.scratch.resize(4 * operand_bytes_);
  }

  std::vector<uint8_t> emit() {
    for (size_t id = 0; id < region_.steps().size(); ++id) {
      const Step& step = region_[id];
      if (step.primitive == Primitive::kConstant) values_[id].groups = {groups_.constant(step)};
      if (step.primitive == Primitive::kInput && step.uniform) load_input(id);
    }
    if (layout_.is_loop) count_turns();
    if (!std::ranges::all_of(region_.steps(), &Step::uniform)) run_tiles();
    code_.get(kTurns);
    return code_.finish();
  }

 private:
  /// A step's values in the current tile: one group if it is uniform.
  struct Value {
    std::vector<Group> groups;
    bool may_be_subnormal = false;
  };

  void count_turns() {
    code_.begin_loop();
    compute_steps(/*uniform_only=*/true);
    // The condition may be a state that is about to be replaced.
    const Group go_on = groups_.new_group(DType::kBool);
    groups_.assign({&go_on, 1}, values_[region_.outputs().back()].groups);
    carry_state(/*uniform_only=*/true);
    add_to(kTurns, 1);
    code_.get(kMostTurns);
    code_.op(Op::kI32LessUnsigned);
    code_.get(go_on.halves[0]);
    code_.simd(Simd::kAnyTrue);
    code_.op(Op::kI32And);
    code_.end_loop_if();
    for (size_t i = 0; i < state_count_; ++i) {
      if (region_[i].uniform) store_output(i, values_[i]);
    }
    store_output(state_count_, {{go_on}});
  }

  void run_tiles() {
    code_.begin_loop();
    for (size_t id = 0; id < region_.input_count(); ++id) {
      if (!region_[id].uniform || id < state_count_) load_input(id);
    }
    if (layout_.is_loop) {
      run_turns();
    } else {
      compute_steps(/*uniform_only=*/false);
      for (size_t i = 0; i < region_.outputs().size(); ++i) {
        store_output(i, values_[region_.outputs()[i]]);
      }
    }
    const auto tile = static_cast<int32_t>(layout_.groups * kGroupElements);
    if (layout_.rows != 0) {
      add_to(kColumn, tile);
      code_.integer(0);
      code_.get(kColumn);
      code_.get(kPeriod);
      code_.op(Op::kI32LessUnsigned);
      code_.op(Op::kSelect);
      code_.set(kColumn);
    }
    add_to(kElement, tile);
    code_.get(kEnd);
    code_.op(Op::kI32LessUnsigned);
    code_.end_loop_if();
  }

  void run_turns() {
    for (size_t i = 0; i < state_count_; ++i) {
      values_[i].may_be_subnormal = !region_[i].uniform && is_floating(region_[i].dtype);
    }
    code_.get(kTurns);
    code_.set(kTurnsLeft);
    code_.begin_loop();
    compute_steps(/*uniform_only=*/false);
    carry_state(/*uniform_only=*/false);
    add_to(kTurnsLeft, -1);
    code_.end_loop_if();
    for (size_t i = 0; i < state_count_; ++i) {
      if (!region_[i].uniform) store_output(i, flushed(values_[i]));
    }
  }

  /// In a tile, only the steps that its elements depend on are worth their callbacks.
  std::vector<bool> needed_by_tiles() const {
    std::vector<StepId> roots;
    for (const StepId output : region_.outputs()) {
      if (!region_[output].uniform) roots.push_back(output);
    }
    return region_.steps_behind(std::move(roots), state_count_);
  }

  bool is_computed(size_t id, bool uniform_only) const {
    return uniform_only ? region_[id].uniform : needed_[id];
  }

  void compute_steps(bool uniform_only) {
    for (size_t id = 0; id < region_.steps().size(); ++id) {
      const Step& step = region_[id];
      if (!step.used_operands().empty() && is_computed(id, uniform_only))
        values_[id] = compute(step);
    }
  }

  void carry_state(bool uniform_only) {
    std::vector<Group> state;
    std::vector<Group> next;
    for (size_t i = 0; i < state_count_; ++i) {
      if (region_[i].uniform ? !is_computed(i, uniform_only) : uniform_only) continue;
      std::ranges::copy(values_[i].groups, std::back_inserter(state));
      std::ranges::copy(values_[region_.outputs()[i]].groups, std::back_inserter(next));
    }
    groups_.assign(state, next);
  }

  Value compute(const Step& step) {
    const bool defers = layout_.is_loop && !step.uniform && is_float_arithmetic(step);
    std::vector<Value> operands;
    for (const StepId id : step.used_operands()) {
      operands.push_back(defers ? values_[id] : flushed(values_[id]));
    }
    if (!is_emitted_inline(region_, step)) return call_back(step, operands);
    if (step.primitive == Primitive::kTanh)
      return flushed({groups_.tanh(operands[0].groups), true});

    Value result;
    for (int group = 0; group < group_count(step); ++group) {
      std::vector<Group> inputs;
      inputs.reserve(operands.size());
      for (const Value& operand : operands) inputs.push_back(group_of(operand, group));
      result.groups.push_back(groups_.compute(step, inputs));
    }
    result.may_be_subnormal = is_float_arithmetic(step) || step.primitive == Primitive::kDiv;
    return defers ? result : flushed(result);
  }

  /// The scratch holds the result, and then each operand.
  Value call_back(const Step& step, const std::vector<Value>& operands) {
    code_.address(callbacks_.scratch.data());
    code_.set(kAddress);
    for (uint32_t i = 0; i < operands.size(); ++i) {
      for (int group = 0; group < group_count(step); ++group) {
        const Group& source = group_of(operands[i], group);
        groups_.store(source, step.uniform, kAddress,
                      (i + 1) * operand_bytes_ + group_offset(source.dtype, group));
      }
    }
    code_.address(&callbacks_.kernels.emplace_back(region_, step));
    code_.get(kAddress);
    code_.address(callbacks_.scratch.data() + operand_bytes_);
    code_.integer(static_cast<int32_t>(operand_bytes_));
    code_.integer(static_cast<int32_t>(step.uniform ? 1 : layout_.groups * kGroupElements));
    code_.address(reinterpret_cast<const void*>(&call_kernel));
    code_.call_indirect();
    return load(step);
  }

  Value flushed(const Value& value) {
    if (!value.may_be_subnormal) return value;
    Value result;
    for (const Group& group : value.groups) result.groups.push_back(groups_.flushed(group));
    return result;
  }

  /// Points kAddress at the current tile of an entry of the table.
  void locate(size_t entry, const Step& step) {
    code_.get(kTable);
    code_.load_integer(static_cast<uint32_t>(entry) * kPointerBytes);
    if (!step.uniform) {
      code_.get(entry < 64 && (layout_.rows >> entry & 1U) != 0 ? kColumn : kElement);
      code_.integer(std::countr_zero(static_cast<unsigned>(dtype_size(step.dtype))));
      code_.op(Op::kI32ShiftLeft);
      code_.op(Op::kI32Add);
    }
    code_.set(kAddress);
  }

  Value load(const Step& step) {
    Value value;
    for (int group = 0; group < group_count(step); ++group) {
      value.groups.push_back(
          groups_.load(step.dtype, step.uniform, kAddress, group_offset(step.dtype, group)));
    }
    return value;
  }

  void load_input(size_t id) {
    locate(id, region_[id]);
    values_[id] = load(region_[id]);
  }

  void store_output(size_t output, const Value& value) {
    const Step& step = region_[region_.outputs()[output]];
    locate(region_.input_count() + output, step);
    for (int group = 0; group < group_count(step); ++group) {
      groups_.store(value.groups[group], step.uniform, kAddress, group_offset(step.dtype, group));
    }
  }

  /// Leaves the sum on the stack too.
  void add_to(Local counter, int32_t amount) {
    code_.get(counter);
    code_.integer(amount);
    code_.op(Op::kI32Add);
    code_.tee(counter);
  }

  int group_count(const Step& step) const { return step.uniform ? 1 : layout_.groups; }

  static const Group& group_of(const Value& value, int group) {
    return value.groups[value.groups.size() == 1 ? 0 : group];
  }

  static uint32_t group_offset(DType dtype, int group) {
    return static_cast<uint32_t>(group * kGroupElements * dtype_size(dtype));
  }

  const Region& region_;
  Layout layout_;
  Callbacks& callbacks_;
  size_t state_count_;
  uint32_t operand_bytes_;
  std::vector<Value> values_;
  std::vector<bool> needed_ = needed_by_tiles();
  Assembler code_{kIntegerLocals};
  GroupEmitter groups_{code_};
};

}  // namespace

bool is_emitted_inline(const Region& region, const Step& step) {
  const std::span<const StepId> operands = step.used_operands();
  return has_lanes(step.dtype) &&
         (operands.empty() || GroupEmitter::can_compute(step, region[operands.back()].dtype));
}

std::vector<uint8_t> emit_module(const Region& region, Layout layout, Callbacks& callbacks) {
  return Emitter(region, layout, callbacks).emit();
}

}  // namespace graphloop::exec
