// Kernels that rearrange whole tensors: joining, splitting, transposing, tiling and padding.
#include <algorithm>

#include "exec/eigen/copy.h"
#include "exec/eigen/indexing.h"
#include "exec/kernel.h"
#include "graph/ops/shapes.h"

namespace graphloop::exec {
namespace {

using graph::ops::add_dims;
using graph::ops::multiply_dims;

void pack(Context& c) {
  const int axis = checked_axis(c.attr<int64_t>("axis"), c.input(0).rank() + 1);
  c.set_output(0, stack(c.pool(), c.inputs(0, c.input_count()), axis));
}

void unpack(Context& c) {
  const Tensor& x = c.input(0);
  const int axis = checked_axis(c.attr<int64_t>("axis"), x.rank());
  if (std::cmp_not_equal(x.shape()[axis], c.output_count())) {
    invalid("Input shape axis ", axis, " must equal ", c.output_count(), ", got shape ",
            x.shape().to_string());
  }
  for (size_t i = 0; i < c.output_count(); ++i) c.set_output(i, slice_at(c.pool(), x, i, axis));
}

void concat(Context& c) {
  const size_t count = c.input_count() - 1;
  if (c.input(0).rank() == 0) invalid("Can't concatenate scalars (use tf.stack instead)");
  const int axis = c.axis_input(count, c.input(0).rank());
  c.set_output(0, concatenate(c.pool(), c.inputs(0, count), axis));
}

void split_into(Context& c, const Tensor& x, int axis, std::span<const int64_t> sizes) {
  int64_t start = 0;
  for (size_t i = 0; i < sizes.size(); start += sizes[i++]) {
    const View part = View(x.shape()).narrow(axis, start, sizes[i]);
    c.set_output(i, gather_view(c.pool(), x, part, part.shape));
  }
}

void split_evenly(Context& c) {
  const Tensor& x = c.input(1);
  const int axis = c.axis_input(0, x.rank());
  const auto parts = static_cast<int64_t>(c.output_count());
  if (x.shape()[axis] % parts != 0) {
    invalid("Number of ways to split should evenly divide the split dimension, but got split_dim ",
            axis, " (size = ", x.shape()[axis], ") and num_split ", parts);
  }
  split_into(c, x, axis, std::vector<int64_t>(c.output_count(), x.shape()[axis] / parts));
}

void split_by_sizes(Context& c) {
  const Tensor& x = c.input(0);
  const int axis = c.axis_input(2, x.rank());
  std::vector<int64_t> sizes = c.input(1).to_ints();
  int64_t left = x.shape()[axis];
  for (const int64_t size : sizes) {
    if (size > 0 && left >= 0) left -= size;
  }
  if (const auto open = std::ranges::find(sizes, -1); open != sizes.end()) {
    *open = std::exchange(left, 0);
  }
  if (sizes.size() != c.output_count() || left != 0 || std::ranges::min(sizes) < 0) {
    invalid("The sizes of a split must add up to ", x.shape()[axis], ", and only one may be -1");
  }
  split_into(c, x, axis, sizes);
}

void check_permutation(const Tensor& permutation) {
  check_rank(permutation, 1, "A permutation");
  std::vector<bool> seen(permutation.size());
  for (const int64_t index : permutation.to_ints()) {
    if (index < 0 || index >= permutation.size()) {
      invalid(index, " is out of range [0 .. ", permutation.size(), ")");
    }
    if (seen[index]) invalid(index, " is duplicated in the permutation");
    seen[index] = true;
  }
}

void transpose(Context& c) {
  const Tensor& x = c.input(0);
  const Tensor& order = c.input(1);
  if (order.size() != x.rank()) {
    invalid("transpose expects a vector of size ", x.rank(), ". But input(1) is a vector of size ",
            order.size());
  }
  const View whole(x.shape());
  View view = whole;
  unsigned seen = 0;
  for (int axis = 0; axis < x.rank(); ++axis) {
    const int from = checked_axis(order.int_at(axis), x.rank());
    if ((seen & (1U << from)) != 0) invalid(from, " is duplicated in the permutation");
    seen |= 1U << from;
    view.shape[axis] = whole.shape[from];
    view.strides[axis] = whole.strides[from];
  }
  c.set_output(0, gather_view(c.pool(), x, view, view.shape));
}

void invert_permutation(Context& c) {
  const Tensor& x = c.input(0);
  check_permutation(x);
  std::vector<int64_t> inverse(x.size());
  for (int64_t i = 0; i < x.size(); ++i) inverse[x.int_at(i)] = i;
  c.set_ints(0, x.shape(), inverse);
}

void reverse(Context& c) {
  const Tensor& x = c.input(0);
  View view(x.shape());
  for (const int64_t each : c.input(1).to_ints()) {
    const int axis = checked_axis(each, x.rank());
    if (view.strides[axis] < 0) invalid("axis ", axis, " specified more than once.");
    view.narrow(axis, x.shape()[axis] - 1, x.shape()[axis], -1);
  }
  c.set_output(0, gather_view(c.pool(), x, view, x.shape()));
}

void broadcast(Context& c) {
  const Shape shape = c.shape_input(1);
  if (broadcast_shapes(c.input(0).shape(), shape) != shape) {
    invalid("Unable to broadcast tensor of shape ", c.input(0).shape().to_string(),
            " to tensor of shape ", shape.to_string());
  }
  c.set_output(0, broadcast_to(c.pool(), c.input(0), shape));
}

void tile(Context& c) {
  Tensor x = c.input(0);
  const Shape multiples = c.shape_input(1);
  if (multiples.rank() != x.rank()) {
    invalid("Expected multiples argument to be a vector of length ", x.rank(), " but got length ",
            multiples.rank());
  }
  for (int axis = x.rank() - 1; axis >= 0; --axis) {
    const int64_t outer = x.shape().slice(0, axis).num_elements();
    const int64_t block = x.shape().slice(axis, x.rank()).num_elements();
    Shape shape = x.shape();
    shape[axis] = multiply_dims(shape[axis], multiples[axis]);
    x = broadcast_to(c.pool(), x.reshaped({outer, 1, block}), {outer, multiples[axis], block})
            .reshaped(shape);
  }
  c.set_output(0, std::move(x));
}

void roll(Context& c) {
  Tensor x = c.input(0);
  check_same_shape(c.input(1).shape(), c.input(2).shape(), "shift and axis");
  for (int64_t i = 0; i < c.input(1).size(); ++i) {
    const int axis = checked_axis(c.input(2).int_at(i), x.rank());
    const int64_t size = x.shape()[axis];
    if (size == 0) continue;
    const int64_t shift = (c.input(1).int_at(i) % size + size) % size;
    const auto part = [&](int64_t start, int64_t count) {
      const View view = View(x.shape()).narrow(axis, start, count);
      return gather_view(c.pool(), x, view, view.shape);
    };
    x = concatenate(c.pool(), std::array{part(size - shift, shift), part(0, size - shift)}, axis);
  }
  c.set_output(0, std::move(x));
}

void reverse_sequence(Context& c) {
  const Tensor& x = c.input(0);
  const int steps = checked_axis(c.attr<int64_t>("seq_dim"), x.rank());
  const int batch = checked_axis(c.attr<int64_t>("batch_dim"), x.rank());
  if (steps == batch) invalid("batch_dim == seq_dim == ", steps);
  check_same_shape(c.input(1).shape(), {x.shape()[batch]}, "seq_lengths and the batch");
  TensorWriter writer(c.pool(), x.dtype(), x.shape());
  writer.copy(0, x, 0, x.size());
  for (int64_t i = 0; i < c.input(1).size(); ++i) {
    const int64_t length = checked_index(c.input(1), i, x.shape()[steps] + 1);
    const View sequence = View(x.shape()).narrow(batch, i, 1);
    writer.copy(View(sequence).narrow(steps, 0, length), x,
                View(sequence).narrow(steps, length - 1, length, -1));
  }
  c.set_output(0, writer.finish());
}

/// What goes before and after each axis.
std::vector<int64_t> paddings_of(const Context& c) {
  const int rank = c.input(0).rank();
  check_same_shape(c.input(1).shape(), {rank, 2}, "The paddings and [rank, 2]");
  std::vector<int64_t> paddings = c.input(1).to_ints();
  if (rank > 0 && std::ranges::min(paddings) < 0) invalid("Paddings must be non-negative");
  return paddings;
}

void pad(Context& c) {
  const Tensor& x = c.input(0);
  const std::vector<int64_t> paddings = paddings_of(c);
  Shape shape = x.shape();
  for (int i = 0; i < 2 * x.rank(); ++i) shape[i / 2] = add_dims(shape[i / 2], paddings[i]);
  TensorWriter writer(c.pool(), x.dtype(), shape);
  if (c.input_count() > 2) {
    check_rank(c.input(2), 0, "constant_values");
    writer.fill(c.input(2));
  } else {
    writer.fill_with_zeros();
  }
  View middle(shape);
  for (int axis = 0; axis < x.rank(); ++axis) {
    middle.narrow(axis, paddings[2 * axis], x.shape()[axis]);
  }
  writer.copy(middle, x, View(x.shape()));
  c.set_output(0, writer.finish());
}

void mirror_pad(Context& c) {
  Tensor x = c.input(0);
  const std::vector<int64_t> paddings = paddings_of(c);
  const int64_t edge = c.attr<std::string>("mode") == "REFLECT" ? 1 : 0;
  for (int axis = 0; axis < x.rank(); ++axis) {
    const int64_t size = x.shape()[axis];
    const int64_t before = paddings[2 * axis];
    const int64_t after = paddings[2 * axis + 1];
    if (std::max(before, after) > size - edge) {
      invalid("paddings must be no greater than ", size - edge, " in dimension ", axis);
    }
    const auto mirrored = [&](int64_t start, int64_t count) {
      const View view = View(x.shape()).narrow(axis, start, count, -1);
      return gather_view(c.pool(), x, view, view.shape);
    };
    const std::array parts{mirrored(before - 1 + edge, before), x,
                           mirrored(size - 1 - edge, after)};
    x = concatenate(c.pool(), parts, axis);
  }
  c.set_output(0, std::move(x));
}

/// 1.x's `tf.where`, whose condition may also be a vector that chooses rows.
void select(Context& c) {
  const Tensor& condition = c.input(0);
  const Shape& shape = c.input(1).shape();
  check_same_shape(shape, c.input(2).shape(), "'then' and 'else'");
  const bool by_rows = condition.rank() == 1 && shape.rank() > 0 && condition.size() == shape[0];
  if (condition.rank() > 0 && !by_rows) {
    check_same_shape(condition.shape(), shape, "The condition and the values");
  }
  Shape aligned = condition.shape();
  while (aligned.rank() < shape.rank()) aligned.push_back(1);
  c.set_output(0, c.run_op("SelectV2", {condition.reshaped(aligned), c.input(1), c.input(2)}));
}

constexpr KernelDef kArrayKernels[] = {
    {"Pack", pack},
    {"Unpack", unpack},
    {"ConcatV2", concat},
    {"Split", split_evenly},
    {"SplitV", split_by_sizes},
    {"Transpose", transpose},
    {"InvertPermutation", invert_permutation},
    {"ReverseV2", reverse},
    {"ReverseSequence", reverse_sequence},
    {"Roll", roll},
    {"BroadcastTo", broadcast},
    {"Tile", tile},
    {"Pad", pad},
    {"PadV2", pad},
    {"MirrorPad", mirror_pad},
    {"Select", select},
};

}  // namespace

std::span<const KernelDef> array_kernels() { return kArrayKernels; }

}  // namespace graphloop::exec
