// The ops of control flow. Their gradients are those of whole loops, conds and calls, which
// graph/gradients/ builds, so no rule here has one.
#include <array>

#include "graph/function.h"
#include "graph/gradients/context.h"
#include "graph/ops/shapes.h"
#include "graph/ops/table.h"

namespace graphloop::graph::ops {
namespace {

constexpr std::string_view kPassOn = "(data: T) -> (output: T) [T: type]";
constexpr std::string_view kWhile =
    "(input: T) -> (output: T) [T: types, cond: func, body: func, output_shapes: shapes=[], "
    "parallel_iterations: int=10]";
constexpr std::string_view kIf =
    "(cond: Tcond, input: Tin) -> (output: Tout) [Tcond: type, Tin: types, Tout: types, "
    "then_branch: func, else_branch: func, output_shapes: shapes=[]]";
constexpr std::string_view kCall =
    "(args: Tin) -> (output: Tout) [Tin: types, Tout: types, f: func, config: string='', "
    "config_proto: string='', executor_type: string='']";

void switch_shape(ShapeContext& c) {
  with_rank(c.input(1), 0);
  unchanged_shape(c);
}

void loop_cond_shape(ShapeContext& c) { c.set_output(with_rank(c.input(0), 0)); }

void merge_shape(ShapeContext& c) {
  Shape shape = c.input(0);
  for (size_t i = 0; i < c.num_inputs(); ++i) {
    shape = shape.relax(c.input(i));
    if (c.type(i).handle) c.outputs()[0].handle = c.type(i).handle;
  }
  c.set_output(shape);
  c.set_output({}, 1);
}

void check_arguments(const ShapeContext& c, const Function& function, size_t first) {
  if (function.inputs.size() + first != c.num_inputs()) {
    reject(function.name, " takes ", function.inputs.size(), " tensors");
  }
  for (size_t i = 0; i < function.inputs.size(); ++i) {
    if (function.graph->dtype(function.inputs[i]) != c.type(first + i).dtype) {
      reject("Argument ", i, " of ", function.name, " has the wrong type");
    }
  }
}

/// Where a function's results are handles, so are the node's.
void take_handles(ShapeContext& c, const Function& function) {
  merge_dims(std::ssize(c.outputs()), std::ssize(function.outputs));
  for (size_t i = 0; i < function.outputs.size(); ++i) {
    const TensorType& result = function.graph->type(function.outputs[i]);
    if (result.handle) c.outputs()[i].handle = result.handle;
  }
}

void while_shape(ShapeContext& c) {
  const Function& body = *c.attr<FunctionPtr>("body");
  check_arguments(c, *c.attr<FunctionPtr>("cond"), 0);
  check_arguments(c, body, 0);
  shapes_from_attr(c);
  take_handles(c, body);
}

void if_shape(ShapeContext& c) {
  shapes_from_attr(c);
  for (const std::string_view branch : {"else_branch", "then_branch"}) {
    check_arguments(c, *c.attr<FunctionPtr>(branch), 1);
    take_handles(c, *c.attr<FunctionPtr>(branch));
  }
}

void call_shape(ShapeContext& c) {
  const Function& function = *c.attr<FunctionPtr>("f");
  check_arguments(c, function, 0);
  take_handles(c, function);
  for (size_t i = 0; i < function.outputs.size(); ++i) {
    c.set_output(function.graph->shape(function.outputs[i]), i);
  }
}

void stack_push_shape(ShapeContext& c) { c.set_output(c.input(1)); }

constexpr auto kControlFlowOps = std::to_array<Entry>({
    {"NoOp", "() -> ()", unknown_shape, no_gradient},
    {"ControlTrigger", "() -> ()", unknown_shape, no_gradient},

    {"Enter",
     "(data: T) -> (output: T) [T: type, frame_name: string, is_constant: bool=false, "
     "parallel_iterations: int=10]",
     unchanged_shape},
    {"RefEnter",
     "(data: &T) -> (output: &T) [T: type, frame_name: string, is_constant: bool=false, "
     "parallel_iterations: int=10]",
     unchanged_shape},
    {"Exit", kPassOn, unchanged_shape},
    {"Switch", "(data: T, pred: bool) -> (output_false: T, output_true: T) [T: type]",
     switch_shape},
    {"RefSwitch", "(data: &T, pred: bool) -> (output_false: &T, output_true: &T) [T: type]",
     switch_shape},
    {"Merge", "(inputs: N*T) -> (output: T, value_index: int32) [T: type, N: int]", merge_shape},
    {"RefMerge", "(inputs: &N*T) -> (output: &T, value_index: int32) [T: type, N: int]",
     merge_shape},
    {"NextIteration", kPassOn, unchanged_shape},
    {"LoopCond", "(input: bool) -> (output: bool)", loop_cond_shape, no_gradient},
    {"RefIdentity", "(input: &T) -> (output: &T) [T: type]", unchanged_shape, identity_gradient},

    {"While", kWhile, while_shape, nullptr, State::kOrdered},
    {"StatelessWhile", kWhile, while_shape},
    {"If", kIf, if_shape, nullptr, State::kOrdered},
    {"StatelessIf", kIf, if_shape},
    {"StatefulPartitionedCall", kCall, call_shape, nullptr, State::kOrdered},
    {"PartitionedCall", kCall, call_shape},

    // These hold what the gradient of a cond or a 1.x loop needs of the forward pass.
    {"FakeParam", "() -> (output: dtype) [dtype: type, shape: shape]", shape_from_attr,
     no_gradient},
    {"StackV2", "(max_size: int32) -> (handle: resource) [elem_type: type, stack_name: string='']",
     scalar_shape, no_gradient, State::kOrdered},
    {"StackPushV2", "(handle: resource, elem: T) -> (output: T) [T: type, swap_memory: bool=false]",
     stack_push_shape, no_gradient, State::kOrdered},
    {"StackPopV2", "(handle: resource) -> (elem: elem_type) [elem_type: type]", unknown_shape,
     no_gradient, State::kOrdered},
});

}  // namespace

std::span<const Entry> control_flow_ops() { return kControlFlowOps; }

}  // namespace graphloop::graph::ops
