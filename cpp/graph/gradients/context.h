// What a gradient rule is given: one forward node and the gradients of its outputs. It sets those
// of the inputs.
#pragma once

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "graph/gradients.h"
#include "graph/gradients/value.h"

namespace graphloop::graph {

/// What holds throughout one call of `gradients`.
struct GradientCall {
  std::string source;  ///< Its name scope, which tells its gradient TensorArrays from others.
  bool gates;
  bool skips_unneeded;  ///< A tape does; `tf.gradients` builds every input's gradient.
  std::function<bool(NodeId)> ran_eagerly;
  const std::unordered_map<NodeId, NodeRule>* rules;
};

class GradientContext {
 public:
  GradientContext(Emitter& emitter, const GradientCall& call, Node node,
                  std::vector<Gradient> output_grads, std::vector<bool> needed)
      : emitter_(&emitter),
        call_(&call),
        node_(node),
        output_grads_(std::move(output_grads)),
        dense_grads_(output_grads_.size()),
        needed_(std::move(needed)),
        input_grads_(needed_.size()) {}

  Node node() const { return node_; }
  const std::string& source() const { return call_->source; }

  template <typename T>
  const T& attr(std::string_view name) const {
    return node_.attr<T>(name);
  }

  /// Those of the node's attributes that `op` takes too, apart from what its inputs imply.
  Attrs attrs_for(std::string_view op) const;

  size_t num_inputs() const { return needed_.size(); }
  Value input(size_t index = 0) const { return Value::forward(*emitter_, node_.input(index)); }
  Value output(uint32_t index = 0) const { return Value::forward(*emitter_, node_.output(index)); }

  bool has_grad(uint32_t output) const { return static_cast<bool>(output_grads_[output].values); }

  /// The dense gradient of an output; new zeros if it has none.
  Value grad(uint32_t output = 0) const;
  Values grads() const;

  /// The gradient of an output as it came, for the few rules that keep slices.
  const Gradient& gradient(uint32_t output = 0) const { return output_grads_[output]; }
  bool is_sparse() const { return static_cast<bool>(gradient().indices); }
  /// The first output's gradient: all of it if it is dense, and otherwise the rows that it has.
  Value rows() const { return Value::backward(*emitter_, gradient().values); }
  Value row_indices() const { return Value::backward(*emitter_, gradient().indices); }

  bool ran_eagerly() const { return call_->ran_eagerly && call_->ran_eagerly(node_.id()); }
  /// Whether a tape would tell TensorFlow's rule that the gradient of an input is of no use.
  bool may_skip(size_t input) const { return ran_eagerly() ? !needed_[input] : !wants(input); }

  /// Whether to build the gradient of an input, where TensorFlow's rule asks.
  bool wants(size_t input) const { return !call_->skips_unneeded || needed_[input]; }

  void set(size_t input, Value grad);
  void set(Value grad) { set(0, grad); }
  void set(size_t input, const Gradient& gradient) { input_grads_[input] = gradient; }
  /// `rows` take the place of `rows()`, in a gradient of the same form.
  void set_rows(size_t input, Value rows);
  void set_slices(size_t input, Value values, Value indices, Value dense_shape);

  std::span<const Gradient> input_grads() const { return input_grads_; }

 private:
  Emitter* emitter_;
  const GradientCall* call_;
  Node node_;
  std::vector<Gradient> output_grads_;
  mutable std::vector<Output> dense_grads_;
  std::vector<bool> needed_;
  std::vector<Gradient> input_grads_;
};

namespace ops {

/// The parameter of the many one-line rules.
using G = GradientContext&;

/// Passes the first output's gradient to the first input.
void identity_gradient(GradientContext& g);

/// Whether `x` may have been broadcast against `other`, as far as their static shapes tell.
bool may_be_broadcast(Value x, Value other);

/// Sums `dx` and `dy`, either of which may be none, over the axes along which `x` and `y` were
/// broadcast against each other.
std::pair<Value, Value> unbroadcast(Value x, Value y, Value dx, Value dy);

}  // namespace ops
}  // namespace graphloop::graph
