// Kernels whose indices are data: gathers, scatters and searches.
#include "exec/eigen/indexing.h"

#include <algorithm>
#include <map>
#include <utility>

#include "exec/eigen/copy.h"
#include "exec/eigen/elementwise.h"
#include "tensor/cast.h"

namespace graphloop::exec {
namespace {

void gather_along_axis(Context& c) {
  const int axis = c.axis_input(2, c.input(0).rank());
  c.set_output(0, gather(c.pool(), c.input(0), c.input(1), axis, c.attr<int64_t>("batch_dims")));
}

void gather_cells(Context& c) {
  const Tensor& params = c.input(0);
  const Selection selection = select_cells(params.shape(), c.input(1));
  TensorWriter writer(c.pool(), params.dtype(), selection.shape);
  for (size_t i = 0; i < selection.starts.size(); ++i) {
    writer.copy(i * selection.block, params, selection.starts[i], selection.block);
  }
  c.set_output(0, writer.finish());
}

void scatter_into_zeros(Context& c) {
  const Tensor& updates = c.input(1);
  const Shape shape = c.shape_input(2);
  const std::string_view op = updates.dtype() == DType::kBool ? "LogicalOr" : "AddV2";
  c.set_output(0, scatter(c, zeros(c.pool(), updates.dtype(), shape),
                          select_cells(shape, c.input(0)), updates, op));
}

void scatter_into_copy(Context& c, std::string_view op) {
  Tensor target = c.take(0);
  if (!target.is_unique()) target = target.clone(c.budget());
  const Selection selection = select_cells(target.shape(), c.input(1));
  c.set_output(0, scatter(c, std::move(target), selection, c.input(2), op));
}

void dynamic_stitch(Context& c) {
  const size_t count = c.input_count() / 2;
  const Tensor& first = c.input(count);
  int64_t rows = 0;
  for (size_t i = 0; i < count; ++i) {
    for (const int64_t index : c.input(i).to_ints()) rows = std::max(rows, index + 1);
  }
  const int leading = std::min(c.input(0).rank(), first.rank());
  const Shape shape = Shape{rows}.concat(first.shape().slice(leading, first.rank()));
  Tensor merged = zeros(c.pool(), first.dtype(), shape);
  for (size_t i = 0; i < count; ++i) {
    merged = scatter(c, std::move(merged), select_rows(shape, c.input(i)), c.input(count + i), "");
  }
  c.set_output(0, std::move(merged));
}

void one_hot(Context& c) {
  const Tensor& indices = c.input(0);
  const int64_t depth = c.int_input(1);
  if (depth < 0) invalid("depth must be non-negative, got: ", depth);
  check_rank(c.input(2), 0, "on_value");
  check_rank(c.input(3), 0, "off_value");
  const int axis = checked_axis(c.attr<int64_t>("axis"), indices.rank() + 1);
  Shape shape = indices.shape();
  shape.insert(axis, depth);
  const int64_t inner = AroundAxis(shape, axis).inner;
  TensorWriter writer(c.pool(), c.output_dtype(0), shape);
  writer.fill(c.input(3));
  for (int64_t i = 0; i < indices.size(); ++i) {
    const int64_t index = indices.int_at(i);
    if (index < 0 || index >= depth) continue;
    writer.copy((i / inner * depth + index) * inner + i % inner, c.input(2), 0, 1);
  }
  c.set_output(0, writer.finish());
}

void where(Context& c) {
  const Tensor mask = cast(c.budget(), c.input(0), DType::kBool);
  const std::span<const bool> flags = mask.values<bool>();
  const View view(mask.shape());
  const Shape shape{std::ranges::count(flags, true), mask.rank()};
  auto* out = c.allocate_output(0, shape).mutable_data<int64_t>();
  for (int64_t i = 0; i < mask.size(); ++i) {
    for (int axis = 0; flags[i] && axis < mask.rank(); ++axis) {
      *out++ = i / view.strides[axis] % view.shape[axis];
    }
  }
}

void unique(Context& c) {
  const Tensor& x = c.input(0);
  check_rank(x, 1, "The input of Unique");
  const auto size = static_cast<size_t>(dtype_size(x.dtype()));
  std::map<std::string_view, int64_t> numbers;
  std::vector<int64_t> firsts;
  std::vector<int64_t> positions;
  for (int64_t i = 0; i < x.size(); ++i) {
    std::string_view key = size == 0 ? std::string_view(x.strings()[i])
                                     : std::string_view(x.data<char>() + i * size, size);
    // Zero and minus zero are equal, and no NaN equals another.
    const double number = is_floating(x.dtype()) ? x.double_at(i) : 1;
    if (number == 0) key = {};
    if (std::isnan(number)) numbers.erase(key);
    const auto [entry, is_new] = numbers.emplace(key, std::ssize(firsts));
    if (is_new) firsts.push_back(i);
    positions.push_back(entry->second);
  }
  c.set_output(0, gather(c.pool(), x, Tensor::vector(c.budget(), firsts), 0));
  c.set_ints(1, x.shape(), positions);
  if (c.output_count() == 2) return;
  std::vector<int64_t> counts(firsts.size());
  for (const int64_t position : positions) ++counts[position];
  c.set_ints(2, {std::ssize(counts)}, counts);
}

constexpr KernelDef kIndexingKernels[] = {
    {"GatherV2", gather_along_axis},
    {"GatherNd", gather_cells},
    {"ScatterNd", scatter_into_zeros},
    {"TensorScatterUpdate", [](Context& c) { scatter_into_copy(c, ""); }},
    {"TensorScatterAdd", [](Context& c) { scatter_into_copy(c, "AddV2"); }},
    {"TensorScatterSub", [](Context& c) { scatter_into_copy(c, "Sub"); }},
    {"TensorScatterMax", [](Context& c) { scatter_into_copy(c, "Maximum"); }},
    {"TensorScatterMin", [](Context& c) { scatter_into_copy(c, "Minimum"); }},
    {"DynamicStitch", dynamic_stitch},
    {"OneHot", one_hot},
    {"Where", where},
    {"Unique", unique},
    {"UniqueWithCounts", unique},
};

}  // namespace

int64_t checked_index(const Tensor& indices, int64_t position, int64_t limit) {
  const int64_t index = indices.int_at(position);
  if (index < 0 || index >= limit) {
    invalid("indices[", position, "] = ", index, " is not in [0, ", limit, ")");
  }
  return index;
}

Selection select_rows(const Shape& whole, const Tensor& indices) {
  if (whole.rank() == 0) invalid("params must be at least 1-D, got shape []");
  const Shape row = whole.slice(1, whole.rank());
  Selection selection{{}, row.num_elements(), indices.shape().concat(row)};
  for (int64_t i = 0; i < indices.size(); ++i) {
    selection.starts.push_back(checked_index(indices, i, whole[0]) * selection.block);
  }
  return selection;
}

Selection select_cells(const Shape& whole, const Tensor& indices) {
  if (indices.rank() == 0) invalid("indices must be at least a vector");
  const int64_t depth = indices.shape()[indices.rank() - 1];
  if (depth > whole.rank()) {
    invalid("index innermost dimension length must be <= params rank; saw: ", depth, " vs. ",
            whole.rank());
  }
  const Shape cells = indices.shape().slice(0, indices.rank() - 1);
  const Shape block = whole.slice(static_cast<int>(depth), whole.rank());
  Selection selection{{}, block.num_elements(), cells.concat(block)};
  // Indices with no coordinates take no memory, so the budget has not bounded their number.
  constexpr int64_t kMostEmptyIndices = 1 << 24;
  if (depth == 0 && cells.num_elements() > kMostEmptyIndices) {
    invalid("indices has too many elements");
  }
  const View view(whole);
  for (int64_t i = 0; i < cells.num_elements(); ++i) {
    int64_t& start = selection.starts.emplace_back(0);
    for (int axis = 0; axis < depth; ++axis) {
      start += checked_index(indices, i * depth + axis, whole[axis]) * view.strides[axis];
    }
  }
  return selection;
}

Tensor scatter(Context& context, Tensor target, const Selection& selection, const Tensor& updates,
               std::string_view op) {
  if (updates.rank() > 0 && updates.shape() != selection.shape) {
    invalid("The indices select a tensor of shape ", selection.shape.to_string(),
            ", but the updates have shape ", updates.shape().to_string());
  }
  const Tensor values = broadcast_to(context.pool(), updates, selection.shape);
  if (op.empty()) {
    TensorWriter writer(context.pool(), std::move(target));
    for (size_t i = 0; i < selection.starts.size(); ++i) {
      writer.copy(selection.starts[i], values, i * selection.block, selection.block);
    }
    return writer.finish();
  }
  const Combiner combine(context.services(), op, target.dtype());
  const int64_t size = dtype_size(target.dtype());
  for (size_t i = 0; i < selection.starts.size(); ++i) {
    std::byte* block = target.mutable_bytes() + selection.starts[i] * size;
    combine.run(block, block, {values.bytes() + i * selection.block * size}, selection.block);
  }
  return target;
}

Tensor gather(BufferPool& pool, const Tensor& params, const Tensor& indices, int axis,
              int64_t batch_dims) {
  checked_axis(axis, params.rank());
  const int leading = static_cast<int>(batch_dims < 0 ? batch_dims + indices.rank() : batch_dims);
  if (leading < 0 || leading > std::min(axis, indices.rank())) {
    invalid("batch_dims (", batch_dims, ") must be at most the axis and the rank of the indices");
  }
  const Shape batch = params.shape().slice(0, leading);
  check_same_shape(batch, indices.shape().slice(0, leading), "The batches of params and indices");
  const Shape picks = indices.shape().slice(leading, indices.rank());
  const Shape shape = params.shape().slice(0, axis).concat(picks).concat(
      params.shape().slice(axis + 1, params.rank()));
  TensorWriter writer(pool, params.dtype(), shape);
  const auto [outer, length, inner] = AroundAxis(params.shape(), axis);
  const int64_t count = picks.num_elements();
  for (int64_t row = 0; count > 0 && row < outer; ++row) {
    const int64_t first_index = row / (outer / batch.num_elements()) * count;
    for (int64_t i = 0; i < count; ++i) {
      const int64_t index = checked_index(indices, first_index + i, length);
      writer.copy((row * count + i) * inner, params, (row * length + index) * inner, inner);
    }
  }
  return writer.finish();
}

std::span<const KernelDef> indexing_kernels() { return kIndexingKernels; }

}  // namespace graphloop::exec
