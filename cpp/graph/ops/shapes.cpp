// The checks that shape rules are written with, and the commonest rules.
#include "graph/ops/shapes.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace graphloop::graph {

std::optional<Ints> ShapeContext::ints(size_t input) const {
  return all_known(partial_ints(input));
}

std::optional<int64_t> ShapeContext::scalar(size_t input) const {
  const int64_t size = this->input(input).num_elements();
  if (size != ops::kUnknown && size != 1) ops::with_rank(this->input(input), 0);
  const std::optional<PartialInts> elements = partial_ints(input);
  return elements && elements->size() == 1 ? elements->front() : std::nullopt;
}

Shape ShapeContext::input_as_shape(size_t input) const {
  const int64_t rank = ops::with_rank(this->input(input), 1)[0];
  if (const std::optional<PartialInts> sizes = partial_ints(input)) return ops::shape_from(*sizes);
  const bool fits = rank != ops::kUnknown && rank <= Shape::kMaxRank;
  return fits ? Shape::of_rank(static_cast<int>(rank)) : Shape::unknown_rank();
}

namespace ops {

void throw_rejection(std::initializer_list<Piece> reason) {
  throw Error("ValueError", concatenate(reason));
}

Shape with_rank(const Shape& shape, int rank) {
  if (!shape.has_rank()) return Shape::of_rank(rank);
  if (shape.rank() != rank) reject("Shape must be rank ", rank, " but is rank ", shape.rank());
  return shape;
}

void check_rank_at_least(const Shape& shape, int rank) {
  if (shape.has_rank() && shape.rank() < rank) {
    reject("Shape must be at least rank ", rank, " but is rank ", shape.rank());
  }
}

Shape merge_shapes(const Shape& a, const Shape& b) {
  if (const std::optional<Shape> merged = a.merge(b)) return *merged;
  if (a.rank() != b.rank()) {
    reject("Shapes must be equal rank, but are ", a.rank(), " and ", b.rank());
  }
  int axis = 0;
  while (a[axis] == b[axis] || a[axis] == kUnknown || b[axis] == kUnknown) ++axis;
  reject("Dimension ", axis, " in both shapes must be equal, but are ", a[axis], " and ", b[axis],
         ". Shapes are ", a.to_string(), " and ", b.to_string(), ".");
}

int64_t merge_dims(int64_t a, int64_t b) {
  if (a == kUnknown) return b;
  if (b != kUnknown && a != b) reject("Dimensions must be equal, but are ", a, " and ", b);
  return a;
}

Shape broadcast(const Shape& a, const Shape& b) {
  if (const std::optional<Shape> both = broadcast_shapes(a, b)) return *both;
  for (int axis = -std::min(a.rank(), b.rank()); axis < 0; ++axis) {
    if (dim_of(a, axis) != 1 && dim_of(b, axis) != 1) merge_dims(dim_of(a, axis), dim_of(b, axis));
  }
  reject("Incompatible shapes");
}

int64_t add_dims(int64_t a, int64_t b) {
  if (a == kUnknown || b == kUnknown) return kUnknown;
  int64_t sum = 0;
  if (__builtin_add_overflow(a, b, &sum)) reject("Dimension size overflow");
  return sum;
}

int64_t multiply_dims(int64_t a, int64_t b) {
  if (a == 0 || b == 0) return 0;
  if (a == kUnknown || b == kUnknown) return kUnknown;
  int64_t product = 0;
  if (__builtin_mul_overflow(a, b, &product)) reject("Dimension size overflow");
  return product;
}

int checked_axis(int64_t axis, int rank) {
  if (axis < -rank || axis >= rank) {
    reject("Axis ", axis, " is not in the range [", -rank, ", ", rank, ")");
  }
  return static_cast<int>(axis < 0 ? axis + rank : axis);
}

int64_t dim_of(const Shape& shape, int axis) {
  if (!shape.has_rank()) return kUnknown;
  check_rank_at_least(shape, axis < 0 ? -axis : axis + 1);
  return shape[axis < 0 ? axis + shape.rank() : axis];
}

Shape dims_from(const Shape& shape, int first) {
  check_rank_at_least(shape, first);
  return shape.has_rank() ? shape.slice(first, shape.rank()) : shape;
}

Shape leading_dims(const Shape& shape, int count) {
  if (!shape.has_rank()) return count < 0 ? shape : Shape::of_rank(count);
  check_rank_at_least(shape, count < 0 ? -count : count);
  return shape.slice(0, count < 0 ? count + shape.rank() : count);
}

Shape shape_from(const PartialInts& sizes) {
  Shape shape;
  for (const std::optional<int64_t>& element : sizes) {
    const int64_t size = element.value_or(kUnknown);
    if (size < kUnknown) reject("Dimension ", size, " must be >= 0");
    shape.push_back(size);
  }
  return shape;
}

Shape held_shape(const TensorType& type) {
  if (type.handle) return type.handle->shape;
  const bool is_handle = type.dtype == DType::kResource || type.dtype == DType::kVariant;
  return is_handle ? Shape::unknown_rank() : type.shape;
}

Shape indexed_shape(const Shape& params, const Shape& indices) {
  const int64_t depth = dim_of(indices, -1);
  if (depth == kUnknown || !params.has_rank()) return Shape::unknown_rank();
  if (depth > params.rank()) {
    reject("indices.shape[-1] must be <= params.rank, but saw ", depth, " and ", params.rank());
  }
  return leading_dims(indices, -1).concat(dims_from(params, static_cast<int>(depth)));
}

void unknown_shape(ShapeContext& /*c*/) {}

void scalar_shape(ShapeContext& c) {
  for (TensorType& output : c.outputs()) output.shape = Shape{};
}

void unchanged_shape(ShapeContext& c) {
  for (TensorType& output : c.outputs()) {
    output.shape = c.input(0);
    output.handle = c.type(0).handle;
  }
}

void broadcast_shape(ShapeContext& c) {
  Shape shape = c.input(0);
  for (size_t i = 1; i < c.num_inputs(); ++i) shape = broadcast(shape, c.input(i));
  c.set_output(shape);
}

void shape_from_first_input(ShapeContext& c) { c.set_output(c.input_as_shape(0)); }

void shape_from_attr(ShapeContext& c) { c.set_output(c.attr<Shape>("shape")); }

void scatter_nd_into_shape(ShapeContext& c) {
  merge_shapes(c.input(2), indexed_shape(held_shape(c.type(0)), c.input(1)));
  unchanged_shape(c);
}

void shapes_from_attr(ShapeContext& c) {
  const auto& shapes = c.attr<Shapes>("output_shapes");
  if (shapes.size() != c.outputs().size()) reject("`output_shapes` must have one for each output");
  for (size_t i = 0; i < shapes.size(); ++i) c.set_output(shapes[i], i);
}

}  // namespace ops
}  // namespace graphloop::graph
