// Runs a loop's body and then its condition on symbols, with the shapes of the actual values.
#include "exec/plan/loop_fuser.h"

#include <algorithm>
#include <utility>

#include "exec/eigen/copy.h"

namespace graphloop::exec {
namespace {

constexpr size_t kMostLoopSteps = 400;

/// What stops a loop from being fused.
struct Obstacle {
  std::string reason;
};

/// What a slot holds: the result of a step, or the handle of a variable.
struct Symbol {
  StepId step = 0;
  Shape shape;
  std::optional<size_t> variable;
};

/// The op whose formula gives a variable's new value; "" for a plain assignment.
std::optional<std::string_view> assignment_of(std::string_view op) {
  if (op == "Assign" || op == "AssignVariableOp") return "";
  if (op == "AssignAdd" || op == "AssignAddVariableOp") return "AddV2";
  if (op == "AssignSub" || op == "AssignSubVariableOp") return "Sub";
  return std::nullopt;
}

class LoopFuser {
 public:
  LoopFuser(BufferPool& pool, const Control& control, std::span<const Tensor> values)
      : pool_(pool), control_(control), values_(values), arguments_(values.size()) {}

  LoopFusion fuse(LoopPart condition, LoopPart body) {
    add_state();
    add_invariants();
    const std::vector<Symbol> body_hoisted = add_inputs(body.hoisted);
    const std::vector<Symbol> condition_hoisted = add_inputs(condition.hoisted);
    spread_inputs();

    run_body(body.routine, body_hoisted);
    in_condition_ = true;
    const Symbol go_on = value_of(run(condition.routine, condition_hoisted).front());
    if (!go_on.shape.is_scalar() || loop_.turn[go_on.step].dtype != DType::kBool) {
      throw Obstacle{"its condition is not a scalar bool"};
    }
    loop_.turn.add_output(go_on.step);
    check_steps();
    return {std::move(loop_), {}, std::move(variables_)};
  }

  FusedLoop fuse_rounds(const Routine& body, int32_t rounds) {
    add_state();
    const StepId counter = add_input(Tensor::scalar(pool_.budget(), rounds)).step;
    ++state_count_;
    add_invariants();
    spread_inputs();

    run_body(body, {});
    Region& turn = loop_.turn;
    const StepId one = turn.add(Primitive::kConstant, DType::kInt32, {}, 1);
    turn.add_output(turn.add(Primitive::kSub, DType::kInt32, {counter, one}));
    turn.add_output(turn.add(Primitive::kLess, DType::kBool, {one, counter}));
    check_steps();
    return std::move(loop_);
  }

 private:
  void add_invariants() {
    for (uint32_t i = 0; i < values_.size(); ++i) {
      if (control_.invariant[i] && !arguments_[i].variable) arguments_[i] = add_input(values_[i]);
    }
  }

  void run_body(const Routine& body, const std::vector<Symbol>& hoisted) {
    const std::vector<Symbol> next = run(body, hoisted);
    for (size_t i = 0; i < next.size(); ++i) {
      if (next[i].variable) throw Obstacle{"it carries a variable from turn to turn"};
      add_output(arguments_[control_.carried[i]] = next[i]);
    }
    for (const Symbol& value : variable_values_) add_output(value);
  }

  void add_state() {
    for (const uint32_t i : control_.carried) arguments_[i] = add_input(values_[i]);
    for (uint32_t i = 0; i < values_.size(); ++i) {
      const Variable* variable = variable_of(values_[i]);
      if (variable == nullptr) continue;
      if (!variable->is_initialized()) throw Obstacle{"a variable has no value"};
      const auto same = [&](const Tensor& handle) { return variable_of(handle) == variable; };
      const auto index = std::ranges::find_if(variables_, same) - variables_.begin();
      arguments_[i].variable = static_cast<size_t>(index);
      if (index < std::ssize(variables_)) continue;
      variables_.push_back(values_[i]);
      variable_values_.push_back(add_input(variable->value()));
    }
    state_count_ = loop_.inputs.size();
  }

  Symbol add_input(const Tensor& value) {
    if (!has_lanes(value.dtype())) {
      throw Obstacle{cat("it uses a tensor of dtype ", dtype_name(value.dtype()))};
    }
    if (loop_.inputs.size() == kMostLoopSteps) throw Obstacle{"it uses too many tensors"};
    const std::optional<Shape> joined = broadcast_shapes(shape_, value.shape());
    if (!joined || value.size() == 0) throw Obstacle{"its tensors differ in shape"};
    shape_ = *joined;
    loop_.inputs.push_back(value);
    return {loop_.turn.add_input(value.dtype(), value.size() == 1), value.shape()};
  }

  std::vector<Symbol> add_inputs(std::span<const Tensor> values) {
    std::vector<Symbol> symbols;
    symbols.reserve(values.size());
    for (const Tensor& value : values) symbols.push_back(add_input(value));
    return symbols;
  }

  /// Broadcasts each invariant that is neither uniform nor whole.
  void spread_inputs() {
    loop_.elements = shape_.num_elements();
    const auto is_whole = [&](const Tensor& input) { return input.size() == loop_.elements; };
    if (std::ranges::none_of(loop_.inputs, is_whole)) throw Obstacle{"its tensors differ in shape"};
    for (size_t i = 0; i < loop_.inputs.size(); ++i) {
      Tensor& input = loop_.inputs[i];
      if (input.size() == 1 || is_whole(input)) continue;
      if (i < state_count_) throw Obstacle{"its variables differ in shape"};
      input = broadcast_to(pool_, input, shape_);
    }
  }

  void add_output(const Symbol& next) {
    const Tensor& now = loop_.inputs[loop_.turn.outputs().size()];
    if (next.shape != now.shape()) throw Obstacle{"a variable changes its shape"};
    loop_.turn.add_output(next.step);
  }

  std::vector<Symbol> run(const Routine& routine, const std::vector<Symbol>& hoisted) {
    std::vector<Symbol> slots = arguments_;
    slots.insert(slots.end(), hoisted.begin(), hoisted.end());
    slots.resize(routine.slot_count);
    const auto gather = [&](std::span<const Operand> operands) {
      std::vector<Symbol> symbols;
      symbols.reserve(operands.size());
      for (const Operand operand : operands) symbols.push_back(slots[operand.slot]);
      return symbols;
    };
    for (const Instruction& instruction : routine.code) {
      const graph::Node node = routine.graph->node(instruction.node);
      const Symbol result = apply(node, gather(routine.inputs(instruction)));
      for (const Operand output : routine.outputs(instruction)) slots[output.slot] = result;
    }
    return gather(routine.results);
  }

  Symbol apply(graph::Node node, const std::vector<Symbol>& inputs) {
    const graph::OpDef& op = node.op();
    if (op.is_elementwise()) {
      return compute(op, node.attrs(), inputs, node.graph().dtype(node.output()));
    }
    if (op.name == "AddN") {
      Symbol sum = value_of(inputs.front());
      for (size_t i = 1; i < inputs.size(); ++i) sum = combine("AddV2", sum, inputs[i]);
      return sum;
    }
    const Symbol& handle = inputs.front();
    if (!handle.variable) throw Obstacle{"it makes a variable"};
    const std::optional<std::string_view> formula = assignment_of(op.name);
    if (!formula) return value_of(handle);
    if (in_condition_) throw Obstacle{"its condition assigns to a variable"};
    Symbol& value = variable_values_[*handle.variable];
    value = formula->empty() ? value_of(inputs[1]) : combine(*formula, value, inputs[1]);
    return handle;
  }

  Symbol combine(std::string_view op, const Symbol& a, const Symbol& b) {
    return compute(graph::op_def(op), {}, {a, b}, loop_.turn[a.step].dtype);
  }

  Symbol compute(const graph::OpDef& op, const graph::Attrs& attrs,
                 const std::vector<Symbol>& inputs, DType dtype) {
    // One AddN may have more inputs than steps can be numbered.
    if (loop_.turn.steps().size() > kMostLoopSteps) throw Obstacle{"its body is too long"};
    Symbol result;
    std::vector<StepId> operands;
    for (const Symbol& input : inputs) {
      const Symbol& value = value_of(input);
      operands.push_back(value.step);
      result.shape = *broadcast_shapes(result.shape, value.shape);
    }
    result.step = loop_.turn.add_op(op, attrs, operands, dtype);
    return result;
  }

  const Symbol& value_of(const Symbol& symbol) const {
    // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): callers pass no temporaries.
    return symbol.variable ? variable_values_[*symbol.variable] : symbol;
  }

  void check_steps() const {
    if (loop_.turn.steps().size() > kMostLoopSteps) throw Obstacle{"its body is too long"};
    for (const Step& step : loop_.turn.steps()) {
      if (!has_lanes(step.dtype)) {
        throw Obstacle{cat("it computes in ", dtype_name(step.dtype))};
      }
      // An invariant divisor has passed the check in the turn that has run.
      const StepId divisor = step.operands[1];
      if (may_fail(step) && (divisor < state_count_ || divisor >= loop_.inputs.size())) {
        throw Obstacle{"an integer divisor or exponent changes from turn to turn"};
      }
    }
  }

  BufferPool& pool_;
  const Control& control_;
  std::span<const Tensor> values_;
  std::vector<Symbol> arguments_;
  std::vector<Tensor> variables_;
  std::vector<Symbol> variable_values_;
  FusedLoop loop_;
  Shape shape_;  ///< Of all the inputs broadcast together.
  size_t state_count_ = 0;
  bool in_condition_ = false;
};

}  // namespace

std::string obstacle_to_fusion(const Routine& routine) {
  if (routine.code.size() > kMostLoopSteps) return "its body is too long";
  for (const Instruction& instruction : routine.code) {
    const graph::Node node = routine.graph->node(instruction.node);
    const graph::OpDef& op = node.op();
    const bool fits = op.is_elementwise() || op.name == "AddN" || op.name == "ReadVariableOp" ||
                      assignment_of(op.name);
    if (instruction.code == Code::kControl) return "it holds a loop, cond or call";
    if (!fits) return cat(node.name(), " (", op.name, ") is not elementwise");
  }
  return "";
}

LoopFusion fuse_loop(BufferPool& pool, const Control& control, std::span<const Tensor> values,
                     LoopPart condition, LoopPart body) {
  try {
    return LoopFuser(pool, control, values).fuse(condition, body);
  } catch (Obstacle& obstacle) {
    return {.obstacle = std::move(obstacle.reason)};
  }
}

std::optional<FusedLoop> fuse_rounds(BufferPool& pool, const Control& control,
                                     std::span<const Tensor> values, const Routine& body,
                                     int32_t rounds) {
  try {
    return LoopFuser(pool, control, values).fuse_rounds(body, rounds);
  } catch (const Obstacle&) {
    return std::nullopt;
  }
}

}  // namespace graphloop::exec
