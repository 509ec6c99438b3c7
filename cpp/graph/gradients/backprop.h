// Carries gradients back along a trail, node by node. There is one Backprop for the graph, and one
// more for each block within it, which differ only in how they recall forward values.
#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "graph/gradients/context.h"
#include "graph/gradients/trail.h"

namespace graphloop::graph {

class Backprop : public Emitter {
 public:
  Backprop(const GradientCall& call, Graph& forward, Graph& backward)
      : Emitter(forward, backward),
        call_(&call),
        forward_(&forward),
        backward_context_(backward.scope().context) {}

  const GradientCall& call() const { return *call_; }

  /// The gradient of a structure adds outputs to it.
  Graph& editable_forward() const { return *forward_; }

  /// The gradient of each of the route's sources, given one for each of its results.
  std::vector<Gradient> run(const Route& route, std::span<const Gradient> seeds);

  /// The gradient of each `wanted` input of a block, given some of its results'. Where there is
  /// none, so is the gradient.
  std::vector<Gradient> run(const Block& block, std::span<const Gradient> seeds,
                            const std::vector<bool>& wanted);

  Value value(Output tensor) { return Value::backward(*this, tensor); }
  Output zeros_for(Output forward_tensor);

  /// The gradient of a forward tensor, from the values and any indices that left a structure.
  Gradient gradient_for(Output forward_tensor, Output values, Output indices);

  /// Either may be none.
  Gradient sum(const Gradient& a, const Gradient& b);

  /// For 1.x loops: the context that the gradient was asked for in, where their stacks are made.
  virtual ContextId outermost_context() const { return backward_context_; }
  /// The node that starts a turn of the nearest 1.x loop that is being differentiated, if any.
  virtual NodeId turn_start() const { return kNoNode; }

 protected:
  /// Where its own nodes go.
  ContextId backward_context() const { return backward_context_; }

 private:
  void add_term(Output tensor, const Gradient& term);
  Gradient total(Output tensor);
  std::vector<Gradient> output_grads(const Trail& trail, std::span<const Output> outputs);
  void step_through_node(const Trail& trail, Node node);
  void step_through_structure(const Trail& trail, Node node, const Structure& structure);
  void gate(std::vector<Gradient>& grads);

  const GradientCall* call_;
  Graph* forward_;
  ContextId backward_context_;
  std::unordered_map<uint64_t, std::vector<Gradient>> terms_;
};

/// A Backprop through one block of a structure. It takes a constant or an unchanging input as it
/// is, and leaves to its subclass how to keep what the block computed.
class BlockBackprop : public Backprop {
 public:
  /// `forward` has the block's nodes: it is the block's graph, or a copy.
  BlockBackprop(Backprop& parent, const Structure& structure, const Block& block, Graph& forward,
                Graph& backward);

  Output recall(Output tensor) final;
  ContextId outermost_context() const final { return parent_->outermost_context(); }
  NodeId turn_start() const override { return parent_->turn_start(); }

 protected:
  Backprop& parent() const { return *parent_; }

  /// Makes a value that the block computed available to its gradient.
  virtual Output keep(Output tensor) = 0;

 private:
  Backprop* parent_;
  std::unordered_map<uint64_t, Output> inputs_;
  std::unordered_map<uint64_t, Output> recalled_;
};

/// What is asked of the gradient of one loop, cond or call.
struct StructureRequest {
  Node node;
  const Structure& structure;
  std::vector<Gradient> output_grads;  ///< At least one is set.
  std::vector<bool> needed;            ///< By input.
};

// Each returns a gradient, or none, for every input.
std::vector<Gradient> differentiate_loop(Backprop& parent, const StructureRequest& request);
std::vector<Gradient> differentiate_branch(Backprop& parent, const StructureRequest& request);
std::vector<Gradient> differentiate_call(Backprop& parent, const StructureRequest& request);

/// The type of a tensor's gradient: for a variable's handle, that of its value.
TensorType gradient_type(const TensorType& type);

/// Whether it is a float tensor, or the handle of a float variable.
bool holds_floats(const TensorType& type);

std::vector<bool> which_are_set(std::span<const Gradient> gradients);

/// Sets where a graph's new nodes go, until the end of the C++ scope.
class Placing {
 public:
  Placing(Graph& graph, ContextId context) : Placing(graph, context, graph.scope().name) {}
  Placing(Graph& graph, ContextId context, Name name_scope);
  Placing(const Placing&) = delete;
  Placing& operator=(const Placing&) = delete;
  ~Placing();

 private:
  Scope* scope_;
  ContextId saved_context_;
  Name saved_name_;
};

}  // namespace graphloop::graph
