// What gradient rules share.
#include "graph/gradients/context.h"

#include <algorithm>

#include "graph/gradients/slices.h"

namespace graphloop::graph {
namespace {

struct BroadcastAxes {
  Ints of_x;
  Ints of_y;
};

int64_t size_from_back(const Shape& shape, int distance) {
  return distance > shape.rank() ? 1 : shape[shape.rank() - distance];
}

std::optional<BroadcastAxes> static_broadcast_axes(const Shape& x, const Shape& y) {
  if (!x.has_rank() || !y.has_rank()) return std::nullopt;
  BroadcastAxes axes;
  const int rank = std::max(x.rank(), y.rank());
  for (int axis = 0; axis < rank; ++axis) {
    const int64_t x_size = size_from_back(x, rank - axis);
    const int64_t y_size = size_from_back(y, rank - axis);
    if (x_size == 1 && y_size != 1) {
      axes.of_x.push_back(axis);
    } else if (y_size == 1 && x_size != 1) {
      axes.of_y.push_back(axis);
    } else if (x_size == Shape::kUnknown || y_size == Shape::kUnknown) {
      return std::nullopt;
    }
  }
  return axes;
}

Value sum_to(Value grad, Value axes, Value shape) {
  return reshape(reduce_sum(grad, axes, true), shape);
}

}  // namespace

Attrs GradientContext::attrs_for(std::string_view op) const {
  Attrs attrs;
  for (const AttrDef& def : op_def(op).attrs) {
    const AttrValue* value = node_.attrs().find(def.name);
    if (value != nullptr && !def.inferred) attrs.set(def.name, *value);
  }
  return attrs;
}

Value GradientContext::grad(uint32_t output) const {
  if (!has_grad(output)) return zeros_like(this->output(output));
  Output& dense = dense_grads_[output];
  if (!dense) dense = to_dense(*emitter_, output_grads_[output]);
  return Value::backward(*emitter_, dense);
}

Values GradientContext::grads() const {
  Values all;
  for (uint32_t i = 0; i < node_.num_outputs(); ++i) all.push_back(grad(i));
  return all;
}

void GradientContext::set(size_t input, Value grad) {
  if (grad) input_grads_[input] = {grad.use()};
}

void GradientContext::set_rows(size_t input, Value rows) {
  input_grads_[input] = {rows.use(), gradient().indices, gradient().dense_shape};
}

void GradientContext::set_slices(size_t input, Value values, Value indices, Value dense_shape) {
  input_grads_[input] = {values.use(), indices.use(), dense_shape.use()};
}

void ops::identity_gradient(GradientContext& g) { g.set(0, g.gradient()); }

bool ops::may_be_broadcast(Value x, Value other) {
  const std::optional<BroadcastAxes> axes = static_broadcast_axes(x.shape(), other.shape());
  return !axes || !axes->of_x.empty() || x.rank() < other.rank();
}

std::pair<Value, Value> ops::unbroadcast(Value x, Value y, Value dx, Value dy) {
  const std::optional<BroadcastAxes> axes = static_broadcast_axes(x.shape(), y.shape());
  if (!axes) {
    const Values shapes{shape_of(x), shape_of(y)};
    const Values found = op_list("BroadcastGradientArgs", shapes);
    if (dx) dx = sum_to(dx, found[0], shapes[0]);
    if (dy) dy = sum_to(dy, found[1], shapes[1]);
    return {dx, dy};
  }
  // TensorFlow makes both shapes whether it uses them or not.
  const Value x_shape = shape_of(x);
  const Value y_shape = shape_of(y);
  if (dx && (!axes->of_x.empty() || x.rank() < y.rank())) {
    dx = sum_to(dx, index_vector(dx, axes->of_x), x_shape);
  }
  if (dy && (!axes->of_y.empty() || y.rank() < x.rank())) {
    dy = sum_to(dy, index_vector(dy, axes->of_y), y_shape);
  }
  return {dx, dy};
}

}  // namespace graphloop::graph
