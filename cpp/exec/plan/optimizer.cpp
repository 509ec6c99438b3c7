// Hoisting and fusion, each a pass over a routine whose slots are set once.
#include "exec/plan/optimizer.h"

#include <algorithm>
#include <map>
#include <utility>

namespace graphloop::exec {
namespace {

constexpr size_t kMostRegionOps = 64;
/// A region has a bit for each input that may be a row.
constexpr size_t kMostRowInputs = 64;

/// A routine with no code, whose values are those of `source`.
Routine empty_like(const Routine& source) {
  return {.graph = source.graph,
          .argument_count = source.argument_count,
          .slot_count = source.slot_count};
}

void copy_instruction(const Routine& source, const Instruction& instruction, Routine& target) {
  target.append(instruction, source.inputs(instruction), source.outputs(instruction));
}

/// Renumbers values so that `arguments` are the routine's arguments, in that order.
void set_arguments(Routine& routine, const std::vector<Operand>& arguments) {
  const auto count = static_cast<uint32_t>(arguments.size());
  std::map<uint32_t, uint32_t> places;
  for (uint32_t i = 0; i < count; ++i) places[uint32_t{arguments[i].slot}] = i;
  for (std::vector<Operand>* operands : {&routine.operands, &routine.results}) {
    for (Operand& operand : *operands) {
      const auto found = places.find(uint32_t{operand.slot});
      operand.slot = found != places.end() ? found->second : operand.slot + count;
    }
  }
  routine.argument_count = count;
  routine.slot_count += count;
}

class Hoister {
 public:
  Hoister(const Routine& source, const std::vector<bool>& invariant)
      : source_(source), is_fixed_(invariant) {
    is_fixed_.resize(source.slot_count);
  }

  void split(Routine& prologue, Routine& remainder) {
    prologue = remainder = empty_like(source_);
    for (const Instruction& instruction : source_.code) {
      const bool hoists = can_hoist(instruction);
      for (const Operand output : source_.outputs(instruction)) is_fixed_[output.slot] = hoists;
      copy_instruction(source_, instruction, hoists ? prologue : remainder);
    }
    remainder.results = source_.results;

    std::vector<Operand> arguments;
    arguments.reserve(source_.argument_count);
    for (uint32_t i = 0; i < source_.argument_count; ++i) arguments.push_back({i, 0});
    for (const std::vector<Operand>* operands : {&remainder.operands, &remainder.results}) {
      for (const Operand operand : *operands) {
        if (operand.slot < source_.argument_count || !is_fixed_[operand.slot]) continue;
        is_fixed_[operand.slot] = false;
        prologue.results.push_back(operand);
        arguments.push_back(operand);
      }
    }
    set_arguments(remainder, arguments);
  }

 private:
  bool can_hoist(const Instruction& instruction) const {
    if (instruction.code == Code::kConstant) return true;
    if (instruction.code != Code::kKernel) return false;
    const graph::Node node = source_.graph->node(instruction.node);
    if (node.op().is_stateful() || kernel_for(node.op()).writes_variable) return false;
    const auto is_fixed = [&](Operand input) -> bool { return is_fixed_[input.slot]; };
    return std::ranges::all_of(source_.inputs(instruction), is_fixed);
  }

  const Routine& source_;
  std::vector<bool> is_fixed_;
};

/// Gathers elementwise ops of one static shape into an open group. Whatever does not depend on the
/// group goes ahead of it, and whatever does closes it.
class RegionFuser {
 public:
  RegionFuser(const Routine& source, std::vector<Fusion>& regions, bool is_for_cpu)
      : source_(source),
        regions_(regions),
        is_for_cpu_(is_for_cpu),
        target_(empty_like(source)),
        reads_(source.slot_count) {
    for (const Instruction& instruction : source.code) {
      for (const Operand input : source.inputs(instruction)) ++reads_[input.slot];
    }
    for (const Operand result : source.results) ++reads_[result.slot];
  }

  Routine fuse() {
    for (const Instruction& instruction : source_.code) place(instruction);
    close_group();
    target_.results = source_.results;
    return std::move(target_);
  }

 private:
  graph::Node node_of(const Instruction& instruction) const {
    return source_.graph->node(instruction.node);
  }
  const Shape& shape_of(const Instruction& instruction) const {
    return source_.graph->shape({instruction.node, 0});
  }

  /// A bias along the last axis is added as any other row is.
  const graph::OpDef& op_of(const Instruction& instruction) const {
    const graph::Node node = node_of(instruction);
    const bool adds_row = node.op().name == "BiasAdd" &&
                          node.attrs().get<std::string>("data_format") == "NHWC" &&
                          is_row(source_.graph->shape(node.input(1)), instruction);
    return adds_row ? graph::op_def("AddV2") : node.op();
  }

  bool is_row(const Shape& input, const Instruction& instruction) const {
    const Shape& shape = shape_of(instruction);
    return is_for_cpu_ && input.rank() == 1 && shape.rank() > 1 &&
           input[0] == shape[shape.rank() - 1];
  }

  bool is_fusible(const Instruction& instruction) const {
    const graph::Node node = node_of(instruction);
    if (instruction.code != Code::kKernel || !op_of(instruction).is_elementwise()) return false;
    const graph::Graph& graph = node.graph();
    const DType dtype = graph.dtype(node.output());
    // An error must name its node.
    const auto fails = [&](const graph::Step& step) { return may_fail({step.primitive, dtype}); };
    return is_plain(dtype) && std::ranges::none_of(op_of(instruction).formula, fails) &&
           std::ranges::all_of(node.inputs(), [&](graph::Output input) {
             const Shape& shape = graph.shape(input);
             return is_plain(graph.dtype(input)) &&
                    (shape.is_scalar() || shape == shape_of(instruction) ||
                     is_row(shape, instruction));
           });
  }

  bool may_pass_group(const Instruction& instruction) const {
    const auto is_in_group = [&](Operand input) { return made_.contains(uint32_t{input.slot}); };
    return instruction.code != Code::kControl &&
           !kernel_for(node_of(instruction).op()).writes_variable &&
           std::ranges::none_of(source_.inputs(instruction), is_in_group);
  }

  void place(const Instruction& instruction) {
    const bool fusible = is_fusible(instruction);
    const bool belongs =
        fusible && (group_.empty() || shape_of(instruction) == shape_of(*group_.front()));
    if (!belongs) {
      const bool starts_group = fusible && !shape_of(instruction).is_scalar();
      if (starts_group || !may_pass_group(instruction)) close_group();
      if (!starts_group) return copy_instruction(source_, instruction, target_);
    }
    group_.push_back(&instruction);
    made_[uint32_t{source_.outputs(instruction).front().slot}] = 0;
    if (group_.size() == kMostRegionOps) close_group();
  }

  /// One step on two whole tensors, or on one, is a single loop already.
  bool gains_alone(const Instruction& instruction) const {
    return is_for_cpu_ && !shape_of(instruction).is_scalar() &&
           op_of(instruction).formula.size() > instruction.input_count + 1;
  }

  void close_group() {
    if (group_.size() == 1 && !gains_alone(*group_.front())) {
      copy_instruction(source_, *group_.front(), target_);
    } else if (!group_.empty()) {
      emit_region();
    }
    group_.clear();
    made_.clear();
  }

  void emit_region() {
    Region region;
    std::map<uint32_t, StepId> steps = made_;
    std::vector<Operand> inputs;
    uint64_t rows = 0;
    for (const Instruction* instruction : group_) {
      const std::span<const Operand> operands = source_.inputs(*instruction);
      for (size_t i = 0; i < operands.size(); ++i) {
        const uint32_t value = operands[i].slot;
        if (made_.contains(value)) --reads_[value];
        if (steps.contains(value)) continue;
        const graph::TensorType& type = source_.graph->type(node_of(*instruction).input(i));
        steps[value] = region.add_input(type.dtype, type.shape.is_scalar());
        // A later row is taken for a whole tensor, and the ops then run one by one.
        if (is_row(type.shape, *instruction) && inputs.size() < kMostRowInputs) {
          rows |= uint64_t{1} << inputs.size();
        }
        inputs.push_back(operands[i]);
      }
    }

    Routine separate = empty_like(source_);
    for (const Instruction* instruction : group_) {
      const graph::Node node = node_of(*instruction);
      std::vector<StepId> operands;
      for (const Operand input : source_.inputs(*instruction)) {
        operands.push_back(steps[uint32_t{input.slot}]);
      }
      const Operand output = source_.outputs(*instruction).front();
      const DType dtype = source_.graph->dtype(node.output());
      const StepId step = region.add_op(op_of(*instruction), node.attrs(), operands, dtype);
      steps[uint32_t{output.slot}] = step;
      copy_instruction(source_, *instruction, separate);
      if (reads_[output.slot] == 0) continue;
      region.add_output(step);
      separate.results.push_back(output);
    }

    const auto index = static_cast<uint32_t>(regions_.size());
    target_.append({.node = group_.back()->node, .detail = index, .code = Code::kFused}, inputs,
                   separate.results);
    set_arguments(separate, inputs);
    assign_slots(separate);
    regions_.push_back({FusedRegion(std::move(region), rows), std::move(separate)});
  }

  const Routine& source_;
  std::vector<Fusion>& regions_;
  bool is_for_cpu_;
  Routine target_;
  std::vector<uint32_t> reads_;  ///< Of each value, but for those within its own region.
  std::vector<const Instruction*> group_;
  std::map<uint32_t, StepId> made_;  ///< The values that the group makes.
};

}  // namespace

std::shared_ptr<Optimized> optimize(const Routine& written, const std::vector<bool>& invariant,
                                    bool is_for_cpu) {
  auto optimized = std::make_shared<Optimized>();
  const Routine source = with_single_assignment(written);
  Hoister(source, invariant).split(optimized->prologue, optimized->remainder);
  optimized->fused = RegionFuser(optimized->remainder, optimized->regions, is_for_cpu).fuse();
  assign_slots(optimized->prologue);
  assign_slots(optimized->remainder);
  assign_slots(optimized->fused);
  return optimized;
}

}  // namespace graphloop::exec
