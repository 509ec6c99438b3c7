// The gradients of conds and calls. That of a cond is another on the same predicate, and that of a
// call another call. What they need of the forward pass becomes further results of the original.
#include <array>

#include "graph/control_flow.h"
#include "graph/gradients/backprop.h"
#include "graph/gradients/draft.h"
#include "graph/gradients/slices.h"

namespace graphloop::graph {
namespace {

/// The needed inputs that one of these blocks takes to a result with a gradient.
std::vector<bool> active_inputs(const StructureRequest& request, std::span<const Block> blocks) {
  std::vector<bool> active(request.needed.size());
  for (const Block& block : blocks) {
    const Trail trail(*block.graph,
                      route_through(block, request.needed, which_are_set(request.output_grads)));
    for (const Binding& binding : block.bindings) {
      if (request.needed[binding.input] && trail.reaches(binding.inner))
        active[binding.input] = true;
    }
  }
  return active;
}

/// The values of some gradients, and then the indices of those that have any.
std::vector<Output> flatten(std::span<const Gradient> grads) {
  std::vector<Output> tensors;
  for (const Gradient& grad : grads) tensors.push_back(grad.values);
  for (const Gradient& grad : grads) {
    if (grad.indices) tensors.push_back(grad.indices);
  }
  return tensors;
}

/// A gradient for each `connected` input. `inner` holds one for each active input, and `outer` is
/// what `flatten` makes of them, as seen from outside the structure.
std::vector<Gradient> by_input(Backprop& parent, const Structure& structure,
                               const std::vector<bool>& active, const std::vector<bool>& connected,
                               std::span<const Gradient> inner, std::span<const Output> outer) {
  std::vector<Gradient> spread(active.size());
  size_t next = 0;
  size_t next_indices = inner.size();
  for (size_t i = 0; i < active.size(); ++i) {
    if (!active[i]) continue;
    const Output indices = inner[next].indices ? outer[next_indices++] : Output{};
    if (connected[i]) spread[i] = parent.gradient_for(structure.inputs[i], outer[next], indices);
    ++next;
  }
  return spread;
}

/// The attributes of a FakeParam, which is what the branch not taken gives in place of a value.
Attrs fake_attrs(const TensorType& type) { return {{"dtype", type.dtype}, {"shape", type.shape}}; }

/// One branch, or a callee.
class OnceBackprop : public BlockBackprop {
 public:
  OnceBackprop(Backprop& parent, const StructureRequest& request, size_t block, Graph& forward,
               Graph& backward)
      : BlockBackprop(parent, request.structure, request.structure.blocks[block], forward,
                      backward),
        request_(&request),
        block_(&request.structure.blocks[block]) {}

  /// A gradient for each active input, be it zeros.
  std::vector<Gradient> differentiate(const std::vector<bool>& active) {
    std::vector<Gradient> seeds = request_->output_grads;
    for (Gradient& seed : seeds) {
      for (Output* part : {&seed.values, &seed.indices, &seed.dense_shape}) {
        if (*part) *part = bring_in(*part);
      }
    }
    const std::vector<Gradient> grads = run(*block_, seeds, active);
    connected_ = which_are_set(grads);
    std::vector<Gradient> results;
    for (size_t i = 0; i < active.size(); ++i) {
      if (!active[i]) continue;
      results.push_back(connected_[i] ? grads[i] : Gradient{zeros_for(block_->parameter(i))});
    }
    return results;
  }

  /// By input: whether any gradient came back to it. An op on the way may have stopped it.
  const std::vector<bool>& connected() const { return connected_; }

 protected:
  const Block& block() const { return *block_; }

 private:
  Output bring_in(Output outer) {
    Graph& graph = backward();
    return bring_into(graph, graph.scope().context, graph.capture(parent().backward(), outer),
                      graph.scope().name);
  }

  const StructureRequest* request_;
  const Block* block_;
  std::vector<bool> connected_;
};

/// A branch of a 1.x cond, whose values leave it through new Merges.
class MergingBackprop final : public OnceBackprop {
 public:
  MergingBackprop(Backprop& parent, const StructureRequest& request, size_t block)
      : OnceBackprop(parent, request, block, parent.editable_forward(), parent.backward()) {}

 private:
  Output keep(Output tensor) override {
    Graph& graph = editable_forward();
    const ContextId branch = block().context;
    const bool taken_if = graph.contexts()[branch].taken_if;
    const ContextId other = taken_if ? branch + 1 : branch - 1;
    const Output fake{graph.add_in_context(op_def("FakeParam"), {}, fake_attrs(graph.type(tensor)),
                                           graph.unique_name("FakeParam"), other,
                                           {&graph.contexts()[other].pivot, 1}),
                      0};
    return parent().recall(taken_if ? add_cond_result(graph, branch, tensor, fake)
                                    : add_cond_result(graph, other, fake, tensor));
  }
};

/// A function that runs once, whose values leave it as new results.
class ReturningBackprop final : public OnceBackprop {
 public:
  ReturningBackprop(Backprop& parent, const StructureRequest& request, size_t block,
                    const Trace& forward, const Trace& backward)
      : OnceBackprop(parent, request, block, *forward.graph, *backward.graph) {}

  /// The forward tensors that must become results.
  const std::vector<Output>& kept() const { return kept_; }

  /// Once they have, from this output of the forward node on.
  void connect(Node node, size_t first_output) {
    for (size_t i = 0; i < parameters_.size(); ++i) {
      const Output result = node.output(static_cast<uint32_t>(first_output + i));
      backward().adopt_capture(parent().recall(result), parameters_[i]);
    }
  }

 private:
  Output keep(Output tensor) override {
    kept_.push_back(tensor);
    return parameters_.emplace_back(backward().add_parameter(forward().type(tensor), "kept"));
  }

  std::vector<Output> kept_;
  std::vector<Output> parameters_;
};

/// Zeros for each active input of the other branch.
std::vector<Output> zeros_for_inputs(Backprop& parent, const Structure& cond,
                                     const std::vector<bool>& active) {
  std::vector<Output> zeros;
  for (size_t i = 0; i < active.size(); ++i) {
    if (active[i]) zeros.push_back(fill_as(Value::forward(parent, cond.inputs[i]), 0).use());
  }
  return zeros;
}

/// One branch of the gradient of a 1.x cond.
struct MergedBranch {
  std::vector<bool> active;
  ContextId context = kRootContext;
  std::vector<Gradient> grads = {};
  std::vector<bool> connected = {};
};

/// `merged` holds the values of a branch's gradients, each merged with the other branch's zeros.
/// Slices have their indices merged too, with those of every row.
std::vector<Gradient> leave_branch(Backprop& parent, const Structure& cond,
                                   const MergedBranch& branch, std::span<const Output> merged) {
  Graph& graph = parent.backward();
  const bool taken_if = graph.contexts()[branch.context].taken_if;
  const ContextId other = taken_if ? branch.context + 1 : branch.context - 1;
  std::vector<Output> outer(merged.begin(), merged.end());
  auto grad = branch.grads.begin();
  for (size_t i = 0; i < branch.active.size(); ++i) {
    const Output indices = branch.active[i] ? (grad++)->indices : Output{};
    if (!indices) continue;
    const Value count = element_of(shape_of(Value::forward(parent, cond.inputs[i])), 0);
    const Output every_row = cast_to(range(count), graph.dtype(indices)).use();
    const Output all = bring_into(graph, other, every_row, graph.scope().name);
    const Output own = bring_into(graph, branch.context, indices, graph.scope().name);
    outer.push_back(taken_if ? add_cond_result(graph, branch.context, own, all)
                             : add_cond_result(graph, other, all, own));
  }
  return by_input(parent, cond, branch.active, branch.connected, branch.grads, outer);
}

/// As in TensorFlow, each branch's gradients are merged with zeros, and then added up.
std::vector<Gradient> differentiate_cond(Backprop& parent, const StructureRequest& request) {
  const Structure& cond = request.structure;
  Graph& graph = parent.backward();
  MergedBranch first{active_inputs(request, std::span(cond.blocks).first(1))};
  MergedBranch second{active_inputs(request, std::span(cond.blocks).last(1))};
  const auto differentiate = [&](MergedBranch& branch, size_t block) {
    branch.context = graph.scope().context;
    MergingBackprop backprop(parent, request, block);
    branch.grads = backprop.differentiate(branch.active);
    branch.connected = backprop.connected();
    std::vector<Output> values = flatten(branch.grads);
    values.resize(branch.grads.size());
    return values;
  };
  const auto joined = [](std::vector<Output> front, const std::vector<Output>& back) {
    front.insert(front.end(), back.begin(), back.end());
    return front;
  };

  begin_cond(graph, parent.recall(cond.inputs[0]));
  const std::vector<Output> true_values = differentiate(first, 0);
  const std::vector<Output> if_true =
      begin_else(graph, joined(true_values, zeros_for_inputs(parent, cond, second.active)));
  const std::vector<Output> false_values = differentiate(second, 1);
  const std::vector<Output> merged =
      end_cond(graph, if_true, joined(zeros_for_inputs(parent, cond, first.active), false_values));

  std::vector<Gradient> grads =
      leave_branch(parent, cond, first, std::span(merged).first(true_values.size()));
  const std::vector<Gradient> others =
      leave_branch(parent, cond, second, std::span(merged).last(false_values.size()));
  for (size_t i = 0; i < grads.size(); ++i) grads[i] = parent.sum(grads[i], others[i]);
  return grads;
}

/// Where either branch gives slices, so must the other, with indices of the same dtype.
void match_forms(Backprop& first, Gradient& a, Backprop& second, Gradient& b) {
  if (!a.indices && !b.indices) return;
  a = to_slices(first, a);
  b = to_slices(second, b);
  const DType dtype =
      common_index_dtype(first.backward().dtype(a.indices), second.backward().dtype(b.indices));
  a.indices = cast_to(first.value(a.indices), dtype).use();
  b.indices = cast_to(second.value(b.indices), dtype).use();
}

/// Adds `kept` to the results of one branch, and as many fakes to the other's.
void return_from(Trace& branch, std::span<const Output> kept, Trace& other) {
  for (const Output tensor : kept) {
    branch.results.push_back(tensor);
    other.results.push_back(
        {other.graph->add("FakeParam", {}, fake_attrs(branch.graph->type(tensor))), 0});
  }
}

std::vector<Gradient> differentiate_if(Backprop& parent, const StructureRequest& request,
                                       const std::vector<bool>& active) {
  const Node node = request.node;
  Graph& graph = parent.backward();
  const Function& then_branch = *node.attr<FunctionPtr>("then_branch");
  const Function& else_branch = *node.attr<FunctionPtr>("else_branch");
  std::array forward{draft_from(then_branch), draft_from(else_branch)};
  std::array backward{draft_gradient(then_branch, graph), draft_gradient(else_branch, graph)};
  ReturningBackprop if_true(parent, request, 0, forward[0], backward[0]);
  ReturningBackprop if_false(parent, request, 1, forward[1], backward[1]);
  std::array grads{if_true.differentiate(active), if_false.differentiate(active)};
  for (size_t i = 0; i < grads[0].size(); ++i)
    match_forms(if_true, grads[0][i], if_false, grads[1][i]);
  backward[0].results = flatten(grads[0]);
  backward[1].results = flatten(grads[1]);

  const size_t outputs = node.num_outputs();
  return_from(forward[0], if_true.kept(), forward[1]);
  return_from(forward[1], if_false.kept(), forward[0]);
  parent.editable_forward().rewire(node.id(), request.structure.inputs,
                                   if_attrs(to_function(forward[0]), to_function(forward[1])));
  if_true.connect(node, outputs);
  if_false.connect(node, outputs + if_true.kept().size());
  const NodeId id = add_if(graph, parent.recall(node.input(0)), backward[0], backward[1],
                           graph.unique_name("If"));
  std::vector<bool> connected = if_true.connected();
  for (size_t i = 0; i < connected.size(); ++i)
    connected[i] = connected[i] || if_false.connected()[i];
  return by_input(parent, request.structure, active, connected, grads[0], graph.node(id).outputs());
}

}  // namespace

std::vector<Gradient> differentiate_branch(Backprop& parent, const StructureRequest& request) {
  const std::vector<bool> active = active_inputs(request, request.structure.blocks);
  if (active == std::vector(active.size(), false)) return {};
  if (request.structure.blocks[0].context != kRootContext)
    return differentiate_cond(parent, request);
  return differentiate_if(parent, request, active);
}

std::vector<Gradient> differentiate_call(Backprop& parent, const StructureRequest& request) {
  const std::vector<bool> active = active_inputs(request, request.structure.blocks);
  if (active == std::vector(active.size(), false)) return {};
  const Node node = request.node;
  Graph& graph = parent.backward();
  const Function& callee = *node.attr<FunctionPtr>("f");
  Trace forward = draft_from(callee);
  Trace backward = draft_gradient(callee, graph);
  // Slices may come out of a call's gradient, but none go in.
  StructureRequest dense = request;
  for (Gradient& grad : dense.output_grads) grad = {to_dense(parent, grad)};
  ReturningBackprop backprop(parent, dense, 0, forward, backward);
  const std::vector<Gradient> grads = backprop.differentiate(active);
  backward.results = flatten(grads);

  const size_t outputs = node.num_outputs();
  forward.results.insert(forward.results.end(), backprop.kept().begin(), backprop.kept().end());
  parent.editable_forward().rewire(node.id(), request.structure.inputs,
                                   call_attrs(to_function(forward)));
  backprop.connect(node, outputs);
  std::vector<Output> arguments;
  for (const Capture& capture : backward.graph->captures()) {
    arguments.push_back(capture.outer);
    backward.parameters.push_back(capture.inner);
  }
  const NodeId id = add_call(graph, to_function(backward), arguments);
  return by_input(parent, request.structure, active, backprop.connected(), grads,
                  graph.node(id).outputs());
}

}  // namespace graphloop::graph
