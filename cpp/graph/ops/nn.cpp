// The dense ops of tf.nn: biases, softmax and losses.
#include <array>

#include "graph/gradients/context.h"
#include "graph/ops/shapes.h"
#include "graph/ops/table.h"

namespace graphloop::graph::ops {
namespace {

int channel_axis(const Attrs& attrs) {
  return attrs.get<std::string>("data_format") == "NCHW" ? 1 : -1;
}

void bias_add_shape(ShapeContext& c) {
  Shape shape = c.input(0);
  const int64_t channels = with_rank(c.input(1), 1)[0];
  if (!shape.has_rank()) return;
  check_rank_at_least(shape, 2);
  const int axis = checked_axis(channel_axis(c.attrs()), shape.rank());
  shape[axis] = merge_dims(shape[axis], channels);
  c.set_output(shape);
}

void bias_add_gradient(G g) {
  g.set(0, g.gradient());
  g.set(1, op("BiasAddGrad", {g.grad()}, g.attrs_for("BiasAddGrad")));
}

void bias_add_grad_shape(ShapeContext& c) {
  c.set_output({dim_of(c.input(0), channel_axis(c.attrs()))});
}

void bias_add_grad_gradient(G g) {
  g.set(op("BiasAdd", {zeros_like(g.input()), g.grad()}, g.attrs_for("BiasAdd")));
}

void softmax_shape(ShapeContext& c) {
  check_rank_at_least(c.input(0), 1);
  c.set_output(c.input(0));
}

Value sum_of_rows(Value x) { return reduce_sum(x, index_scalar(x, -1), true); }

/// The gradient of the logits, from that of their softmax.
Value through_softmax(Value grad, Value softmax) {
  return (grad - sum_of_rows(grad * softmax)) * softmax;
}

void log_softmax_gradient(G g) {
  const Value softmax = op("Exp", {g.output()});
  g.set(g.grad() - (sum_of_rows(g.grad()) * softmax));
}

void cross_entropy_shape(ShapeContext& c) {
  const Shape logits = broadcast(with_rank(c.input(0), 2), with_rank(c.input(1), 2));
  c.set_output({logits[0]});
  c.set_output(logits, 1);
}

void sparse_cross_entropy_shape(ShapeContext& c) {
  Shape logits = with_rank(c.input(0), 2);
  logits[0] = merge_dims(logits[0], with_rank(c.input(1), 1)[0]);
  c.set_output({logits[0]});
  c.set_output(logits, 1);
}

/// The op's second output is the loss's slope, softmax - labels. Only a second derivative
/// sends a gradient back through that.
void sparse_cross_entropy_gradient(G g) {
  const Value grad = expand_dims(g.grad(), -1) * g.output(1);
  g.set(g.has_grad(1) ? grad + through_softmax(g.grad(1), op("Softmax", {g.input()})) : grad);
}

void cross_entropy_gradient(G g) {
  sparse_cross_entropy_gradient(g);
  const Value grad = expand_dims(g.grad(), -1) * -op("LogSoftmax", {g.input()});
  g.set(1, g.has_grad(1) ? grad - g.grad(1) : grad);
}

void in_top_k_shape(ShapeContext& c) {
  c.set_output({merge_dims(with_rank(c.input(0), 2)[0], with_rank(c.input(1), 1)[0])});
}

constexpr auto kNnOps = std::to_array<Entry>({
    {"BiasAdd", "(value: T, bias: T) -> (output: T) [T: {number}, data_format: string='NHWC']",
     bias_add_shape, bias_add_gradient},
    {"BiasAddGrad", "(out_backprop: T) -> (output: T) [T: {number}, data_format: string='NHWC']",
     bias_add_grad_shape, bias_add_grad_gradient},
    {"Softmax", "(logits: T) -> (softmax: T) [T: {real}]", softmax_shape,
     [](G g) { g.set(through_softmax(g.grad(), g.output())); }},
    {"LogSoftmax", "(logits: T) -> (logsoftmax: T) [T: {real}]", softmax_shape,
     log_softmax_gradient},
    {"SoftmaxCrossEntropyWithLogits",
     "(features: T, labels: T) -> (loss: T, backprop: T) [T: {real}]", cross_entropy_shape,
     cross_entropy_gradient},
    {"SparseSoftmaxCrossEntropyWithLogits",
     "(features: T, labels: Tlabels) -> (loss: T, backprop: T) [T: {real}, Tlabels: {index}=int64]",
     sparse_cross_entropy_shape, sparse_cross_entropy_gradient},
    {"L2Loss", "(t: T) -> (output: T) [T: {real}]", scalar_shape,
     [](G g) { g.set(g.input() * g.grad()); }},
    {"InTopKV2", "(predictions: float32, targets: T, k: T) -> (precision: bool) [T: {index}=int32]",
     in_top_k_shape, no_gradient},
});

}  // namespace

std::span<const Entry> nn_ops() { return kNnOps; }

}  // namespace graphloop::graph::ops
