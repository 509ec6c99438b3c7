// Kernels that take regular parts of a tensor: slices, diagonals and bands.
#include "exec/eigen/slicing.h"

#include <algorithm>

#include "graph/strided_slice.h"

namespace graphloop::exec {
namespace {

void slice(Context& c) {
  const Tensor& x = c.input(0);
  if (c.input(1).size() != x.rank() || c.input(2).size() != x.rank()) {
    invalid("Expected begin and size arguments to be 1-D tensors of size ", x.rank());
  }
  View view(x.shape());
  for (int axis = 0; axis < x.rank(); ++axis) {
    const int64_t whole = x.shape()[axis];
    const int64_t begin = c.input(1).int_at(axis);
    if (begin < 0 || begin > whole) {
      invalid("Expected begin[", axis, "] in [0, ", whole, "], but got ", begin);
    }
    const int64_t size = c.input(2).int_at(axis) == -1 ? whole - begin : c.input(2).int_at(axis);
    if (size < 0 || size > whole - begin) {
      invalid("Expected size[", axis, "] in [0, ", whole - begin, "], but got ", size);
    }
    view.narrow(axis, begin, size);
  }
  c.set_output(0, gather_view(c.pool(), x, view, view.shape));
}

void strided_slice(Context& c) {
  const SliceOfTensor slice = strided_slice_of(c, c.input(0).shape());
  c.set_output(0, gather_view(c.pool(), c.input(0), slice.view, slice.shape));
}

void strided_slice_gradient(Context& c) {
  const Shape whole = c.shape_input(0);
  TensorWriter writer(c.pool(), c.output_dtype(0), whole);
  writer.fill_with_zeros();
  assign_slice(c.pool(), writer, strided_slice_of(c, whole), c.input(4));
  c.set_output(0, writer.finish());
}

/// A tensor seen as a batch of matrices.
struct Matrices {
  explicit Matrices(const Shape& shape) {
    if (shape.rank() < 2) invalid("input must be at least 2-dim, received ", shape.to_string());
    batch = shape.slice(0, shape.rank() - 2);
    rows = shape[shape.rank() - 2];
    columns = shape[shape.rank() - 1];
  }

  /// Diagonal `k` of each, which is above the main one if `k` is positive.
  View diagonal(int64_t k) const {
    if (k != 0 && (k <= -rows || k >= columns)) invalid("Diagonal ", k, " is out of bounds");
    const int64_t length =
        std::min(rows + std::min<int64_t>(k, 0), columns - std::max<int64_t>(k, 0));
    View view({batch.num_elements(), length});
    view.strides = {rows * columns, columns + 1};
    view.offset = k >= 0 ? k : -k * columns;
    return view;
  }

  Shape batch;
  int64_t rows;
  int64_t columns;
};

int64_t single_diagonal(const Tensor& k) {
  if (k.size() == 0 || k.int_at(0) != k.int_at(k.size() - 1)) {
    throw Error("UnimplementedError", "A band of several diagonals is not supported");
  }
  return k.int_at(0);
}

void diag(Context& c) {
  const Tensor& x = c.input(0);
  if (x.rank() == 0) invalid("Input must be at least rank 1, got 0");
  TensorWriter writer(c.pool(), x.dtype(), x.shape().concat(x.shape()));
  writer.fill_with_zeros();
  const View diagonal = Matrices({x.size(), x.size()}).diagonal(0);
  writer.copy(diagonal, x, View(diagonal.shape));
  c.set_output(0, writer.finish());
}

void diag_part(Context& c) {
  const Tensor& x = c.input(0);
  const Shape half = x.shape().slice(0, x.rank() / 2);
  check_same_shape(half, x.shape().slice(half.rank(), x.rank()), "The halves of DiagPart's input");
  const int64_t size = half.num_elements();
  c.set_output(0, gather_view(c.pool(), x, Matrices({size, size}).diagonal(0), half));
}

void matrix_diag(Context& c) {
  const Tensor& x = c.input(0);
  if (x.rank() == 0) invalid("diagonal must be at least 1-dim");
  check_rank(c.input(4), 0, "padding_value");
  const int64_t k = single_diagonal(c.input(1));
  const int64_t length = x.shape()[x.rank() - 1];
  int64_t rows = c.int_input(2);
  int64_t columns = c.int_input(3);
  if (rows < 0 && columns < 0) rows = columns = length + std::abs(k);
  if (rows < 0) rows = length - std::min<int64_t>(k, 0);
  if (columns < 0) columns = length + std::max<int64_t>(k, 0);
  const Shape shape = x.shape().slice(0, x.rank() - 1).concat({rows, columns});
  TensorWriter writer(c.pool(), x.dtype(), shape);
  const View diagonal = Matrices(shape).diagonal(k);
  if (diagonal.shape[1] != length) {
    invalid("The number of rows or columns is not consistent with the diagonal's length");
  }
  writer.fill(c.input(4));
  writer.copy(diagonal, x, View(diagonal.shape));
  c.set_output(0, writer.finish());
}

void matrix_diag_part(Context& c) {
  const Matrices matrices(c.input(0).shape());
  const View diagonal = matrices.diagonal(single_diagonal(c.input(1)));
  const Shape shape = matrices.batch.concat({diagonal.shape[1]});
  c.set_output(0, gather_view(c.pool(), c.input(0), diagonal, shape));
}

void matrix_band_part(Context& c) {
  const Tensor& x = c.input(0);
  const Matrices matrices(x.shape());
  const int64_t below = c.int_input(1);
  const int64_t above = c.int_input(2);
  const int64_t columns = matrices.columns;
  TensorWriter writer(c.pool(), x.dtype(), x.shape());
  writer.fill_with_zeros();
  for (int64_t start = 0; start < x.size(); start += columns) {
    const int64_t row = start / columns % matrices.rows;
    const int64_t first = below < 0 ? 0 : std::max<int64_t>(row - below, 0);
    const int64_t end = above < 0 || above >= columns - row ? columns : row + above + 1;
    writer.copy(start + first, x, start + first, end - first);
  }
  c.set_output(0, writer.finish());
}

constexpr KernelDef kSlicingKernels[] = {
    {"Slice", slice},
    {"StridedSlice", strided_slice},
    {"StridedSliceGrad", strided_slice_gradient},
    {"Diag", diag},
    {"DiagPart", diag_part},
    {"MatrixDiagV3", matrix_diag},
    {"MatrixDiagPartV3", matrix_diag_part},
    {"MatrixBandPart", matrix_band_part},
};

}  // namespace

SliceOfTensor strided_slice_of(const Context& context, const Shape& whole) {
  const auto bounds = [&](size_t input) {
    const Tensor& values = context.input(input);
    check_same_shape(values.shape(), {context.input(1).size()}, "begin, end and strides");
    graph::PartialInts ints(values.size());
    for (int64_t i = 0; i < values.size(); ++i) ints[i] = values.int_at(i);
    return ints;
  };
  const graph::StridedSlice slice =
      graph::resolve_strided_slice(whole, bounds(1), bounds(2), bounds(3), context.attrs());
  View view(whole);
  for (int axis = 0; axis < whole.rank(); ++axis) {
    const graph::StridedSlice::Axis& taken = slice.axes[axis];
    view.narrow(axis, taken.start.value_or(0), taken.count, taken.stride);
  }
  return {view, slice.shape};
}

void assign_slice(BufferPool& pool, TensorWriter& writer, const SliceOfTensor& slice,
                  const Tensor& values) {
  if (broadcast_shapes(values.shape(), slice.shape) != slice.shape) {
    invalid("sliced l-value shape ", slice.shape.to_string(), " does not match r-value shape ",
            values.shape().to_string());
  }
  writer.copy(slice.view, broadcast_to(pool, values, slice.shape), View(slice.view.shape));
}

std::span<const KernelDef> slicing_kernels() { return kSlicingKernels; }

}  // namespace graphloop::exec
