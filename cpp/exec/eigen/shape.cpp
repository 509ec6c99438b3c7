// Kernels that read or change shapes, and touch no elements.
#include <algorithm>
#include <array>

#include "exec/kernel.h"

namespace graphloop::exec {
namespace {

void set_shape_output(Context& c, size_t index, const Shape& shape) {
  c.set_ints(index, {shape.rank()}, shape.dims());
}

void shapes(Context& c) {
  for (size_t i = 0; i < c.input_count(); ++i) set_shape_output(c, i, c.input(i).shape());
}

void variable_shape(Context& c) { set_shape_output(c, 0, c.payload<Variable>(0).value().shape()); }

void size_of(Context& c) { c.set_ints(0, {}, std::array{c.input(0).size()}); }

void rank_of(Context& c) { c.set_ints(0, {}, std::array<int64_t, 1>{c.input(0).rank()}); }

/// As in TensorFlow, an empty batch of `[0, 2, 3]` that is reshaped to `[0, -1]` has 6 columns.
int64_t nonzero_product(Shape shape) {
  for (int axis = 0; axis < shape.rank(); ++axis) shape[axis] = std::max<int64_t>(shape[axis], 1);
  return shape.num_elements();
}

void reshape(Context& c) {
  const Tensor& x = c.input(0);
  const Tensor& sizes = c.input(1);
  if (sizes.rank() > 1) check_rank(sizes, 1, "The shape of a Reshape");
  Shape shape;
  std::optional<int> open_axis;
  for (int axis = 0; axis < sizes.size(); ++axis) {
    const int64_t size = sizes.int_at(axis);
    if (size < -1) invalid("Size ", axis, " must be non-negative, not ", size);
    if (size == -1 && open_axis) {
      invalid("Only one input size may be -1, not both ", *open_axis, " and ", axis);
    }
    if (size == -1) open_axis = axis;
    shape.push_back(size == -1 ? 1 : size);
  }
  const int64_t known = shape.num_elements();
  if (open_axis && known > 0) shape[*open_axis] = x.size() / known;
  if (open_axis && known == 0)
    shape[*open_axis] = nonzero_product(x.shape()) / nonzero_product(shape);
  if (shape.num_elements() != x.size()) {
    invalid("Input to reshape is a tensor with ", x.size(), " values, but the requested shape ",
            open_axis ? "requires a multiple of " : "has ", known);
  }
  c.set_output(0, x.reshaped(shape));
}

void expand_dims(Context& c) {
  Shape shape = c.input(0).shape();
  shape.insert(c.axis_input(1, shape.rank() + 1), 1);
  c.set_output(0, c.input(0).reshaped(shape));
}

void squeeze(Context& c) {
  const Tensor& x = c.input(0);
  const auto& chosen = c.attr<graph::Ints>("squeeze_dims");
  Shape shape;
  for (int axis = 0; axis < x.rank(); ++axis) {
    const int64_t size = x.shape()[axis];
    const auto is_this = [&](int64_t each) { return checked_axis(each, x.rank()) == axis; };
    if (chosen.empty() ? size != 1 : std::ranges::none_of(chosen, is_this)) {
      shape.push_back(size);
    } else if (size != 1) {
      invalid("Can not squeeze dim[", axis, "], expected a dimension of 1, got ", size);
    }
  }
  c.set_output(0, x.reshaped(shape));
}

Shape broadcast_shape_inputs(const Context& c) {
  const std::optional<Shape> shape = broadcast_shapes(c.shape_input(0), c.shape_input(1));
  if (!shape) {
    invalid("Incompatible shapes: ", c.shape_input(0).to_string(), " vs. ",
            c.shape_input(1).to_string());
  }
  return *shape;
}

void broadcast_args(Context& c) { set_shape_output(c, 0, broadcast_shape_inputs(c)); }

/// For each operand, the axes over which its gradient is summed.
void broadcast_gradient_args(Context& c) {
  const Shape whole = broadcast_shape_inputs(c);
  const bool alike = c.shape_input(0) == c.shape_input(1);
  for (size_t i = 0; i < 2; ++i) {
    const Shape shape = c.shape_input(i);
    const int added = whole.rank() - shape.rank();
    Shape axes;
    for (int axis = 0; axis < whole.rank() && !alike; ++axis) {
      if (axis < added || shape[axis - added] == 1) axes.push_back(axis);
    }
    set_shape_output(c, i, axes);
  }
}

void concat_offset(Context& c) {
  const int rank = c.shape_input(1).rank();
  const int axis = c.axis_input(0, rank);
  Shape offset;
  while (offset.rank() < rank) offset.push_back(0);
  for (size_t i = 0; i < c.output_count(); ++i) {
    const Shape shape = c.shape_input(i + 1);
    if (shape.rank() != rank) invalid("The shapes given to ConcatOffset differ in rank");
    set_shape_output(c, i, offset);
    offset[axis] += shape[axis];
  }
}

constexpr KernelDef kShapeKernels[] = {
    {"Shape", shapes},
    {"ShapeN", shapes},
    {"VariableShape", variable_shape},
    {"Size", size_of},
    {"Rank", rank_of},
    {"Reshape", reshape},
    {"ExpandDims", expand_dims},
    {"Squeeze", squeeze},
    {"BroadcastArgs", broadcast_args},
    {"BroadcastGradientArgs", broadcast_gradient_args},
    {"ConcatOffset", concat_offset},
};

}  // namespace

std::span<const KernelDef> shape_kernels() { return kShapeKernels; }

}  // namespace graphloop::exec
