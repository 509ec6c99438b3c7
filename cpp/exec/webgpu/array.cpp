// The device's ops that move elements about, and the CPU's that pass them on unread.
#include <algorithm>
#include <array>

#include "exec/eigen/slicing.h"
#include "exec/webgpu/kernels.h"
#include "graph/inference.h"

namespace graphloop::exec::webgpu {
namespace {

Tensor filled_with(const Context& c, Compute& gpu, int64_t value, const Shape& shape) {
  return spread(gpu, number_of(c, c.output_dtype(0), value), shape);
}

Tensor permute(Context& c, Compute& gpu) {
  const View whole(c.input(0).shape());
  View view(inferred_shape(c));
  for (int axis = 0; axis < view.shape.rank(); ++axis) {
    view.strides[axis] = whole.strides[checked_axis(c.input(1).int_at(axis), view.shape.rank())];
  }
  return gpu.copy_of(c.input(0), view, view.shape);
}

Tensor repeat(Context& c, Compute& gpu) {
  const Shape shape = inferred_shape(c);
  Shape once;
  Shape repeated;
  for (int axis = 0; axis < shape.rank(); ++axis) {
    const int64_t size = c.input(0).shape()[axis];
    once = once.concat({1, size});
    repeated = repeated.concat({shape[axis] / size, size});
  }
  return gpu.copy_of(c.input(0), View(once).broadcast(repeated), shape);
}

Tensor take_slice(Context& c, Compute& gpu) {
  const Shape shape = inferred_shape(c);
  View view(c.input(0).shape());
  for (int axis = 0; axis < shape.rank(); ++axis)
    view.narrow(axis, c.input(1).int_at(axis), shape[axis]);
  return gpu.copy_of(c.input(0), view, shape);
}

Tensor take_strided_slice(Context& c, Compute& gpu) {
  return gpu.copy_of(c.input(0), strided_slice_of(c, c.input(0).shape()).view, inferred_shape(c));
}

Tensor spread_strided_slice(Context& c, Compute& gpu) {
  const Shape whole = inferred_shape(c);
  const SliceOfTensor slice = strided_slice_of(c, whole);
  check_same_shape(slice.shape, c.input(4).shape(), "The slice and its gradient");
  Tensor result = filled_with(c, gpu, 0, whole);
  gpu.copy(result, slice.view, c.input(4), View(slice.view.shape));
  return result;
}

Tensor reverse_axes(Context& c, Compute& gpu) {
  View view(inferred_shape(c));
  for (const int64_t each : c.input(1).to_ints()) {
    const int axis = checked_axis(each, view.shape.rank());
    if (view.strides[axis] < 0) invalid("An axis is named twice");
    view.narrow(axis, view.shape[axis] - 1, view.shape[axis], -1);
  }
  return gpu.copy_of(c.input(0), view, view.shape);
}

Tensor surround(Context& c, Compute& gpu) {
  const Shape shape = inferred_shape(c);
  const Tensor& x = c.input(0);
  View middle(shape);
  for (int axis = 0; axis < x.rank(); ++axis) {
    middle.narrow(axis, c.input(1).int_at(int64_t{2} * axis), x.shape()[axis]);
  }
  Tensor padded =
      c.input_count() > 2 ? spread(gpu, c.input(2), shape) : filled_with(c, gpu, 0, shape);
  gpu.copy(padded, middle, x, View(x.shape()));
  return padded;
}

/// Joins the first `count` inputs. They may lack the axis, and are then one long in it.
Tensor join_inputs(Context& c, Compute& gpu, size_t count, int64_t axis_number) {
  const Shape shape = inferred_shape(c);
  const int axis = checked_axis(axis_number, shape.rank());
  Tensor joined = gpu.allocate(c.output_dtype(0), shape);
  int64_t start = 0;
  for (const Tensor& part : c.inputs(0, count)) {
    const int64_t length = part.rank() < shape.rank() ? 1 : part.shape()[axis];
    const View place = View(shape).narrow(axis, start, length);
    gpu.copy(joined, place, part, View(place.shape));
    start += length;
  }
  return joined;
}

/// Cuts an input into the op's outputs, which likewise may lack the axis.
Tensor cut_input(Context& c, Compute& gpu, size_t input, int64_t axis_number) {
  const Tensor& x = c.input(input);
  const int axis = checked_axis(axis_number, x.rank());
  const graph::Inference inference = graph::infer(c.op(), c.inputs(0, c.input_count()), c.attrs());
  std::vector<Tensor> parts;
  int64_t start = 0;
  for (const graph::TensorType& output : inference.outputs) {
    const Shape& shape = output.shape;
    if (shape.num_elements() <= 0) invalid("A part is empty");
    const int64_t length = shape.rank() < x.rank() ? 1 : shape[axis];
    parts.push_back(gpu.copy_of(x, View(x.shape()).narrow(axis, start, length), shape));
    start += length;
  }
  if (start != x.shape()[axis]) invalid("The parts do not make up the whole");
  for (size_t i = 1; i < parts.size(); ++i) c.set_output(i, std::move(parts[i]));
  return parts[0];
}

/// 1.x's `tf.where`, whose condition may also be a vector that chooses rows.
Tensor choose_rows(Context& c, Compute& gpu) {
  const Shape shape = inferred_shape(c);
  std::vector<Tensor> inputs = c.inputs(0, 3);
  Shape aligned = inputs[0].shape();
  while (aligned.rank() < shape.rank()) aligned.push_back(1);
  if (broadcast_shapes(aligned, shape) != shape) invalid("The condition does not fit");
  inputs[0] = inputs[0].reshaped(aligned);
  const Compute::Result chosen{c.output_dtype(0), "select(s2, s1, s0)"};
  return gpu.map("", {&chosen, 1}, inputs, shape).front();
}

Tensor mark_indices(Context& c, Compute& gpu) {
  const Shape shape = inferred_shape(c);
  if (c.input(2).rank() + c.input(3).rank() > 0) invalid("The values must be scalars");
  const AroundAxis around(shape, checked_axis(c.attr<int64_t>("axis"), shape.rank()));
  return gpu.generate(
      c.output_dtype(0), shape,
      {.code = "one_hot",
       .parameters = {around.length, around.inner},
       .inputs = {index_words(c, c.input(0), around.length), c.input(2), c.input(3)}});
}

Tensor gather_selection(Compute& gpu, const Tensor& source, const Selection& selection) {
  if (selection.starts.empty()) invalid("The result is empty");
  return gpu.gather(source, selection);
}

Tensor gather_on_device(Context& c, Compute& gpu) {
  const Tensor& source = value_of_input(c, 0);
  const bool by_rows = c.input_count() == 2 || c.axis_input(2, source.rank()) == 0;
  if (!by_rows || c.attr<int64_t>("batch_dims") != 0) invalid("Only rows are gathered");
  return gather_selection(gpu, source, select_rows(source.shape(), c.input(1)));
}

/// Input 0 is the tensor or variable, 1 the indices and 2 the updates.
template <auto kSelect, Primitive... kPrimitive>
Tensor scatter_on_device(Context& c, Compute& gpu) {
  const Tensor& before = value_of_input(c, 0);
  const Selection selection = kSelect(before.shape(), c.input(1));
  check_same_shape(selection.shape, c.input(2).shape(), "The selection and the updates");
  if (before.dtype() != c.input(2).dtype()) invalid("The updates have another dtype");
  return gpu.scatter(before, selection, c.input(2), {kPrimitive...});
}

Tensor add_up_segments(Context& c, Compute& gpu) {
  const Shape shape = inferred_shape(c);
  const Selection rows = select_rows(shape, c.input(1));
  check_same_shape(rows.shape, c.input(0).shape(), "The segments' rows and the data");
  return gpu.scatter(filled_with(c, gpu, 0, shape), rows, c.input(0), Primitive::kAdd);
}

constexpr InputSet kFourth = 8;
constexpr InputSet kFifth = 16;

constexpr auto kArrayDeviceKernels = std::to_array<DeviceKernel>({
    {"Fill", kSecond,
     [](Context& c, Compute& gpu) { return spread(gpu, c.input(1), inferred_shape(c)); }},
    {"BroadcastTo", kFirst,
     [](Context& c, Compute& gpu) { return spread(gpu, c.input(0), inferred_shape(c)); }},
    {"ZerosLike", kFirst,
     [](Context& c, Compute& gpu) { return filled_with(c, gpu, 0, c.input(0).shape()); }},
    {"OnesLike", kFirst,
     [](Context& c, Compute& gpu) { return filled_with(c, gpu, 1, c.input(0).shape()); }},
    {"OneHot", kThird | kFourth, mark_indices},
    {"Select", kEvery, choose_rows},
    {"Transpose", kFirst, permute},
    {"Tile", kFirst, repeat},
    {"Slice", kFirst, take_slice},
    {"StridedSlice", kFirst, take_strided_slice},
    {"StridedSliceGrad", kFifth, spread_strided_slice},
    {"ReverseV2", kFirst, reverse_axes},
    {"Pad", kFirst, surround},
    {"PadV2", kFirst | kThird, surround},
    {"ConcatV2", kAllButLast,
     [](Context& c, Compute& gpu) {
       return join_inputs(c, gpu, c.input_count() - 1, c.int_input(c.input_count() - 1));
     }},
    {"Pack", kEvery,
     [](Context& c, Compute& gpu) {
       return join_inputs(c, gpu, c.input_count(), c.attr<int64_t>("axis"));
     }},
    {"Split", kSecond,
     [](Context& c, Compute& gpu) { return cut_input(c, gpu, 1, c.int_input(0)); }},
    {"SplitV", kFirst,
     [](Context& c, Compute& gpu) { return cut_input(c, gpu, 0, c.int_input(2)); }},
    {"Unpack", kFirst,
     [](Context& c, Compute& gpu) { return cut_input(c, gpu, 0, c.attr<int64_t>("axis")); }},
    {"UnsortedSegmentSum", kFirst, add_up_segments},
    {"GatherV2", kFirst, gather_on_device},
    {"ResourceGather", kFirst, gather_on_device},
    {"GatherNd", kFirst,
     [](Context& c, Compute& gpu) {
       return gather_selection(gpu, c.input(0), select_cells(c.input(0).shape(), c.input(1)));
     }},
    {"TensorScatterUpdate", kFirst | kThird, scatter_on_device<select_cells>},
    {"TensorScatterAdd", kFirst | kThird, scatter_on_device<select_cells, Primitive::kAdd>},
    {"ScatterUpdate", kFirst | kThird, scatter_on_device<select_rows>},
    {"ScatterAdd", kFirst | kThird, scatter_on_device<select_rows, Primitive::kAdd>},
    {"ScatterSub", kFirst | kThird, scatter_on_device<select_rows, Primitive::kSub>},
    {"ScatterNdUpdate", kFirst | kThird, scatter_on_device<select_cells>},
    {"ScatterNdAdd", kFirst | kThird, scatter_on_device<select_cells, Primitive::kAdd>},
    {"ScatterNdSub", kFirst | kThird, scatter_on_device<select_cells, Primitive::kSub>},

    {"Assign", kEvery},
    {"ReadVariableOp", kEvery},
    {"IsVariableInitialized", kEvery},
    {"VarIsInitializedOp", kEvery},
    {"VariableShape", kEvery},
    {"Shape", kEvery},
    {"ShapeN", kEvery},
    {"Size", kEvery},
    {"Rank", kEvery},
    {"Reshape", kFirst},
    {"ExpandDims", kFirst},
    {"Squeeze", kFirst},
    {"EnsureShape", kFirst},
    {"IdentityN", kEvery},
    {"StackPushV2", kEvery},
});

}  // namespace

std::span<const DeviceKernel> array_device_kernels() { return kArrayDeviceKernels; }

}  // namespace graphloop::exec::webgpu
