// The gradients of conds and calls. That of a cond is another on the same predicate, and that of a
// call another call. What they need of the forward pass becomes further results of the original.
#include <array>

#include "graph/control_flow.h"
#include "graph/gradients/backprop.h"
#include "graph/gradients/draft.h"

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

/// `values` holds one for each active input.
std::vector<Output> by_input(const std::vector<bool>& active, std::span<const Output> values) {
  std::vector<Output> spread;
  spread.reserve(active.size());
  auto next = values.begin();
  for (const bool is_active : active) spread.push_back(is_active ? *next++ : Output{});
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
  std::vector<Output> differentiate(const std::vector<bool>& active) {
    std::vector<Output> seeds = request_->output_grads;
    for (Output& seed : seeds) {
      if (seed) seed = bring_in(seed);
    }
    const std::vector<Output> grads = run(*block_, seeds, active);
    std::vector<Output> results;
    for (size_t i = 0; i < active.size(); ++i) {
      if (active[i]) results.push_back(grads[i] ? grads[i] : zeros_for(block_->parameter(i)));
    }
    return results;
  }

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

/// As in TensorFlow, each branch's gradients are merged with zeros, and then added up.
std::vector<Output> differentiate_cond(Backprop& parent, const StructureRequest& request) {
  const Structure& cond = request.structure;
  const std::vector<bool> true_inputs = active_inputs(request, std::span(cond.blocks).first(1));
  const std::vector<bool> false_inputs = active_inputs(request, std::span(cond.blocks).last(1));
  const auto joined = [](std::vector<Output> first, const std::vector<Output>& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
  };

  Graph& graph = parent.backward();
  begin_cond(graph, parent.recall(cond.inputs[0]));
  const std::vector<Output> true_grads =
      MergingBackprop(parent, request, 0).differentiate(true_inputs);
  const std::vector<Output> if_true =
      begin_else(graph, joined(true_grads, zeros_for_inputs(parent, cond, false_inputs)));
  const std::vector<Output> false_grads =
      MergingBackprop(parent, request, 1).differentiate(false_inputs);
  const std::vector<Output> merged =
      end_cond(graph, if_true, joined(zeros_for_inputs(parent, cond, true_inputs), false_grads));

  std::vector<Output> grads = by_input(true_inputs, merged);
  const std::vector<Output> others =
      by_input(false_inputs, std::span(merged).subspan(true_grads.size()));
  for (size_t i = 0; i < grads.size(); ++i) grads[i] = parent.sum(grads[i], others[i]);
  return grads;
}

/// Adds `kept` to the results of one branch, and as many fakes to the other's.
void return_from(Trace& branch, std::span<const Output> kept, Trace& other) {
  for (const Output tensor : kept) {
    branch.results.push_back(tensor);
    other.results.push_back(
        {other.graph->add("FakeParam", {}, fake_attrs(branch.graph->type(tensor))), 0});
  }
}

std::vector<Output> differentiate_if(Backprop& parent, const StructureRequest& request,
                                     const std::vector<bool>& active) {
  const Node node = request.node;
  Graph& graph = parent.backward();
  const Function& then_branch = *node.attr<FunctionPtr>("then_branch");
  const Function& else_branch = *node.attr<FunctionPtr>("else_branch");
  std::array forward{draft_from(then_branch), draft_from(else_branch)};
  std::array backward{draft_gradient(then_branch, graph), draft_gradient(else_branch, graph)};
  ReturningBackprop if_true(parent, request, 0, forward[0], backward[0]);
  ReturningBackprop if_false(parent, request, 1, forward[1], backward[1]);
  backward[0].results = if_true.differentiate(active);
  backward[1].results = if_false.differentiate(active);

  const size_t outputs = node.num_outputs();
  return_from(forward[0], if_true.kept(), forward[1]);
  return_from(forward[1], if_false.kept(), forward[0]);
  parent.editable_forward().rewire(node.id(), request.structure.inputs,
                                   if_attrs(to_function(forward[0]), to_function(forward[1])));
  if_true.connect(node, outputs);
  if_false.connect(node, outputs + if_true.kept().size());
  return graph
      .node(add_if(graph, parent.recall(node.input(0)), backward[0], backward[1],
                   graph.unique_name("If")))
      .outputs();
}

}  // namespace

std::vector<Output> differentiate_branch(Backprop& parent, const StructureRequest& request) {
  const std::vector<bool> active = active_inputs(request, request.structure.blocks);
  if (active == std::vector(active.size(), false)) return {};
  if (request.structure.blocks[0].context != kRootContext)
    return differentiate_cond(parent, request);
  return by_input(active, differentiate_if(parent, request, active));
}

std::vector<Output> differentiate_call(Backprop& parent, const StructureRequest& request) {
  const std::vector<bool> active = active_inputs(request, request.structure.blocks);
  if (active == std::vector(active.size(), false)) return {};
  const Node node = request.node;
  Graph& graph = parent.backward();
  const Function& callee = *node.attr<FunctionPtr>("f");
  Trace forward = draft_from(callee);
  Trace backward = draft_gradient(callee, graph);
  ReturningBackprop backprop(parent, request, 0, forward, backward);
  backward.results = backprop.differentiate(active);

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
  return by_input(active, graph.node(add_call(graph, to_function(backward), arguments)).outputs());
}

}  // namespace graphloop::graph
