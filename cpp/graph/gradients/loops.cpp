// The gradient of a loop is another that takes the same turns in reverse. The forward loop gains a
// counter, and keeps what each turn computed: in 1.x on stacks, and in a While in lists.
#include <array>
#include <utility>

#include "base/error.h"
#include "graph/control_flow.h"
#include "graph/gradients/backprop.h"
#include "graph/gradients/draft.h"
#include "graph/gradients/slices.h"

namespace graphloop::graph {
namespace {

/// The backward loop's variables are a count of the turns left, then a gradient for each active
/// input. That of a variable is passed back from turn to turn; that of an invariant is a sum.
struct BackwardLoop {
  std::vector<bool> active;
  std::vector<size_t> inputs;  ///< The active ones.
  std::vector<Output> initial;
  std::vector<TensorType> types;

  /// By input. The slices of an invariant stay slices in a 1.x loop, and are dense in a While.
  std::vector<Gradient> slices = {};
};

BackwardLoop plan_backward_loop(Backprop& parent, const StructureRequest& request) {
  const Structure& loop = request.structure;
  const Block& body = loop.blocks[1];
  // A While takes zeros back along its unused variables too, which an infinite slope makes NaN.
  std::vector<bool> seeded = which_are_set(request.output_grads);
  for (size_t i = 0; body.context == kRootContext && i < seeded.size(); ++i) {
    if (!loop.invariant[i] && is_floating(parent.forward().dtype(loop.inputs[i]))) seeded[i] = true;
  }
  BackwardLoop plan{
      active_loop_inputs(loop, request.needed, seeded), {}, {Output{}}, {{DType::kInt32, {}}}};
  for (size_t i = 0; i < plan.active.size(); ++i) {
    if (!plan.active[i]) continue;
    Output grad = to_dense(parent, request.output_grads[i]);
    if (!grad) grad = parent.zeros_for(loop.invariant[i] ? loop.inputs[i] : loop.outputs[i]);
    plan.types.push_back(gradient_type(body.graph->type(body.parameter(i))));
    parent.backward().refine_shape(grad, plan.types.back().shape);
    plan.inputs.push_back(i);
    plan.initial.push_back(grad);
  }
  return plan;
}

Output add_int(Graph& graph, int32_t number) {
  return graph.add_constant(Tensor::scalar(graph.budget(), number), graph.unique_name("Const"));
}

Output add_with_int(Graph& graph, std::string_view op, Output tensor, int32_t number) {
  return {graph.add(op, {tensor, add_int(graph, number)}), 0};
}

/// One turn of the backward loop: its variables' next values.
std::vector<Output> take_backward_turn(Backprop& backprop, const Structure& loop,
                                       BackwardLoop& plan, std::span<const Output> current) {
  const Block& body = loop.blocks[1];
  std::vector<Gradient> seeds(plan.active.size());
  for (size_t k = 0; k < plan.inputs.size(); ++k) {
    if (!loop.invariant[plan.inputs[k]]) seeds[plan.inputs[k]] = {current[k + 1]};
  }
  std::vector<Gradient> grads = backprop.run(body, seeds, plan.active);
  plan.slices.resize(grads.size());

  std::vector<Output> next{add_with_int(backprop.backward(), "Sub", current[0], 1)};
  for (const size_t input : plan.inputs) {
    const Output sum = current[next.size()];
    if (grads[input].indices && loop.invariant[input] && body.context != kRootContext) {
      std::swap(plan.slices[input], grads[input]);
    }
    Output grad = to_dense(backprop, grads[input]);
    if (loop.invariant[input]) {
      const bool is_list = backprop.backward().dtype(sum) == DType::kVariant;
      grad = grad
                 ? op(is_list ? "AddN" : "AddV2", {backprop.value(sum), backprop.value(grad)}).use()
                 : sum;
    } else if (!grad) {
      grad = backprop.zeros_for(body.parameter(input));
    }
    backprop.backward().refine_shape(grad, plan.types[next.size()].shape);
    next.push_back(grad);
  }
  return next;
}

/// Makes nodes for a forward loop to start from, until the end of the C++ scope. They must not take
/// the caller's control dependencies, which may be on that loop's own results.
class BeforeLoop {
 public:
  BeforeLoop(Graph& graph, ContextId parent) : scope_(&graph.scope()) {
    scope_->push_no_control_inputs();
    scope_->context = parent;
  }
  BeforeLoop(const BeforeLoop&) = delete;
  BeforeLoop& operator=(const BeforeLoop&) = delete;
  ~BeforeLoop() { scope_->pop_control_inputs(); }

 private:
  Scope* scope_;
};

/// The turns of a 1.x loop are counted by a new variable, which also holds back each turn until the
/// last one's values are on their stacks. A nested loop keeps one stack over all the turns of the
/// outer ones, since Grappler drops the pushes onto a stack whose handle is itself pushed.
class TurnCounter {
 public:
  TurnCounter(const Backprop& parent, ContextId loop)
      : graph_(&parent.editable_forward()), loop_(loop), stack_home_(parent.outermost_context()) {
    Graph& graph = *graph_;
    const BeforeLoop before(graph, graph.contexts()[loop].parent);
    // What an earlier turn of the outer loop pushes must go on first.
    const NodeId outer_turn = parent.turn_start();
    graph.scope().push_control_inputs({&outer_turn, outer_turn == kNoNode ? 0U : 1U});
    const Output zero = add_int(graph, 0);
    graph.scope().pop_control_inputs();
    variable_ = open_loop_variable(graph, loop, zero, {});
    const Output current = switch_loop_variable(graph, loop, variable_);
    total_ = exit_loop_variable(graph, loop, variable_);
    const Placing within(graph, loop);
    next_ = add_with_int(graph, "AddV2", current, 1);
  }

  Output total() const { return total_; }
  NodeId turn_start() const { return next_.node; }

  /// Returns a new stack, onto which every turn pushes `tensor`.
  Output push_each_turn(Output tensor) {
    Graph& graph = *graph_;
    const BeforeLoop before(graph, home_for_stacks());
    const Output stack{
        graph.add("StackV2", {add_int(graph, -1)}, {{"elem_type", graph.dtype(tensor)}}, "f_acc"),
        0};
    const Name name = graph.unique_name("StackPushV2");
    pushes_.push_back(graph.add_in_context(
        op_def("StackPushV2"), std::array{bring_into(graph, loop_, stack, name), tensor}, {}, name,
        loop_, {&next_.node, 1}));
    return stack;
  }

  void close() { close_loop_variable(*graph_, loop_, variable_, next_, pushes_); }

 private:
  /// A gradient may be asked for in a branch that does not hold the loop.
  ContextId home_for_stacks() const {
    const Contexts& contexts = graph_->contexts();
    ContextId home = stack_home_;
    while (!contexts.contains(home, contexts[loop_].parent)) home = contexts[home].parent;
    return home;
  }

  Graph* graph_;
  ContextId loop_;
  ContextId stack_home_;
  size_t variable_;
  Output total_;
  Output next_;
  std::vector<NodeId> pushes_;
};

class StackBackprop final : public BlockBackprop {
 public:
  StackBackprop(Backprop& parent, const Structure& loop, TurnCounter& counter)
      : BlockBackprop(parent, loop, loop.blocks[1], parent.editable_forward(), parent.backward()),
        counter_(&counter) {}

  NodeId turn_start() const override { return counter_->turn_start(); }

 private:
  Output keep(Output tensor) override {
    TensorType type = forward().type(tensor);
    type.is_ref = false;
    const Output stack = counter_->push_each_turn(tensor);
    const Output popped{backward().add("StackPopV2", {stack}, {{"elem_type", type.dtype}}), 0};
    backward().set_type(popped, type);
    return popped;
  }

  TurnCounter* counter_;
};

/// Gives a 1.x loop one more variable, which each turn extends by `rows`. Returns its final value.
Output append_each_turn(Backprop& parent, ContextId loop, Output initial, Output rows) {
  Graph& graph = parent.backward();
  Shape invariant = graph.shape(initial);
  if (invariant.has_rank()) invariant[0] = Shape::kUnknown;
  const size_t variable = open_loop_variable(graph, loop, initial, invariant);
  const Value current = parent.value(switch_loop_variable(graph, loop, variable));
  {
    const Placing within(graph, loop);
    const Value next = concat({current, parent.value(rows)}, index_scalar(current, 0));
    close_loop_variable(graph, loop, variable, next.use());
  }
  return exit_loop_variable(graph, loop, variable);
}

/// The slices of all turns. TensorFlow starts from a row of zeros at index 0, so an optimizer with
/// momentum always moves that row.
Gradient collect_slices(Backprop& parent, ContextId loop, Output input, const Gradient& of_turn) {
  const Gradient start = zero_slices(Value::forward(parent, input), 1);
  const Value index =
      cast_to(parent.value(start.indices), parent.backward().dtype(of_turn.indices));
  return {append_each_turn(parent, loop, start.values, of_turn.values),
          append_each_turn(parent, loop, index.use(), of_turn.indices), start.dense_shape};
}

std::vector<Output> differentiate_frame(Backprop& parent, const Structure& loop,
                                        BackwardLoop& plan) {
  Graph& graph = parent.backward();
  TurnCounter counter(parent, loop.blocks[1].context);
  plan.initial[0] = parent.recall(counter.total());
  Shapes invariants;
  for (const TensorType& type : plan.types) invariants.push_back(type.shape);

  // One turn at a time, so that TensorFlow too pops in order.
  const Output turns_left =
      begin_loop(graph, plan.initial, invariants, {.parallel_iterations = 1})[0];
  const ContextId backward = graph.scope().context;
  graph.contexts()[backward].is_gradient = true;
  const std::vector<Output> current =
      begin_loop_body(graph, add_with_int(graph, "GreaterEqual", turns_left, 1));
  StackBackprop backprop(parent, loop, counter);
  std::vector<Output> results = end_loop(graph, take_backward_turn(backprop, loop, plan, current));
  counter.close();
  for (const size_t input : plan.inputs) {
    Gradient& slices = plan.slices[input];
    if (slices.indices) slices = collect_slices(parent, backward, loop.inputs[input], slices);
  }
  return results;
}

/// The two functions of a While that is being built or extended.
struct LoopDraft {
  Trace condition;
  Trace body;

  /// Adds a variable, and returns it as the body sees it. The caller adds its result.
  Output add_variable(const TensorType& type, std::string_view name) {
    condition.parameters.push_back(condition.graph->add_parameter(type, name));
    return body.parameters.emplace_back(body.graph->add_parameter(type, name));
  }
};

TensorType list_of(const TensorType& element) {
  return {DType::kVariant, {}, false, HandleData{element.dtype, element.shape}};
}

class ListBackprop final : public BlockBackprop {
 public:
  ListBackprop(Backprop& parent, const Structure& loop, LoopDraft& forward, LoopDraft& backward)
      : BlockBackprop(parent, loop, loop.blocks[1], *forward.body.graph, *backward.body.graph),
        forward_(&forward),
        backward_(&backward) {}

  /// What the forward loop's new lists hold, and what each backward turn leaves of them.
  const DTypes& element_dtypes() const { return element_dtypes_; }
  const std::vector<Output>& popped_lists() const { return popped_lists_; }

 private:
  Output keep(Output tensor) override {
    const TensorType& type = forward().type(tensor);
    const Attrs of_elements{{"element_dtype", type.dtype}};
    element_dtypes_.push_back(type.dtype);

    const Output list = forward_->add_variable(list_of(type), "accumulator");
    forward_->body.results.push_back(
        {editable_forward().add("TensorListPushBack", {list, tensor}), 0});

    const Output left = backward_->add_variable(list_of(type), "accumulator");
    const NodeId pop =
        backward().add("TensorListPopBack", {left, add_int(backward(), -1)}, of_elements);
    popped_lists_.push_back({pop, 0});
    backward().set_type({pop, 1}, type);
    return {pop, 1};
  }

  LoopDraft* forward_;
  LoopDraft* backward_;
  DTypes element_dtypes_;
  std::vector<Output> popped_lists_;
};

/// Gives a While the functions of `extended`, whose new variables are a counter and some lists.
void extend_while(Graph& graph, Node node, const LoopDraft& extended, const DTypes& lists) {
  const BeforeLoop before(graph, node.context());
  std::vector<Output> inputs(node.inputs().begin(), node.inputs().end());
  inputs.push_back(add_int(graph, 0));
  for (const DType dtype : lists) {
    const Output any_shape = add_int(graph, -1);
    const Output any_length = add_int(graph, -1);
    inputs.push_back(
        {graph.add("EmptyTensorList", {any_shape, any_length}, {{"element_dtype", dtype}}), 0});
  }
  graph.rewire(node.id(), inputs,
               while_attrs(to_function(extended.condition), to_function(extended.body),
                           node.attr<int64_t>("parallel_iterations")));
}

std::vector<Output> differentiate_while(Backprop& parent, const StructureRequest& request,
                                        BackwardLoop& plan) {
  const Node node = request.node;
  Graph& graph = parent.backward();
  const Function& condition = *node.attr<FunctionPtr>("cond");
  const Function& body = *node.attr<FunctionPtr>("body");

  // TensorFlow makes zeros for every output that has no gradient, whether one is passed back or
  // not.
  for (uint32_t i = 0; i < plan.active.size(); ++i) {
    const TensorType& type = parent.forward().type(node.output(i));
    if (!plan.active[i] && is_plain(type.dtype) && type.shape.is_fully_known())
      parent.zeros_for(node.output(i));
  }

  LoopDraft forward{draft_from(condition), draft_from(body)};
  const Output turn = forward.add_variable(plan.types[0], "turn");
  forward.body.results.push_back(add_with_int(*forward.body.graph, "AddV2", turn, 1));

  LoopDraft backward{draft_gradient(condition, graph), draft_gradient(body, graph)};
  std::vector<Output> current;
  current.reserve(plan.types.size());
  for (const TensorType& type : plan.types) current.push_back(backward.add_variable(type, "grad"));
  backward.condition.results = {
      add_with_int(*backward.condition.graph, "GreaterEqual", backward.condition.parameters[0], 1)};
  ListBackprop backprop(parent, request.structure, forward, backward);
  std::vector<Output>& results = backward.body.results;
  results = take_backward_turn(backprop, request.structure, plan, current);
  results.insert(results.end(), backprop.popped_lists().begin(), backprop.popped_lists().end());

  const uint32_t counter = node.num_outputs();
  extend_while(parent.editable_forward(), node, forward, backprop.element_dtypes());

  plan.initial[0] = parent.recall(node.output(counter));
  for (uint32_t list = counter + 1; list < node.num_outputs(); ++list) {
    plan.initial.push_back(parent.recall(node.output(list)));
  }
  const NodeId id = add_while(graph, plan.initial, backward.condition, backward.body,
                              graph.unique_name("while_grad"));
  std::vector<Output> outputs = graph.node(id).outputs();
  // TensorFlow follows every output of a While with an Identity.
  for (Output& output : outputs) output = {graph.add("Identity", {output}), 0};
  return outputs;
}

}  // namespace

std::vector<Gradient> differentiate_loop(Backprop& parent, const StructureRequest& request) {
  const ContextId frame = request.structure.blocks[1].context;
  const Context& context = parent.forward().contexts()[frame];
  if (context.is_gradient)
    throw Error("TypeError", "Second-order gradient for while loops not supported.");
  if (!context.back_prop) return {};
  BackwardLoop plan = plan_backward_loop(parent, request);
  if (plan.inputs.empty()) return {};

  const std::vector<Output> results = frame == kRootContext
                                          ? differentiate_while(parent, request, plan)
                                          : differentiate_frame(parent, request.structure, plan);
  std::vector<Gradient> grads = std::move(plan.slices);
  for (size_t k = 0; k < plan.inputs.size(); ++k) {
    if (Gradient& grad = grads[plan.inputs[k]]; !grad.indices) grad = {results[k + 1]};
  }
  return grads;
}

}  // namespace graphloop::graph
