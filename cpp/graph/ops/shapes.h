// What a shape rule is given, the checks that it is written with, and the commonest rules.
// A check that fails throws ValueError, to which inference adds the op and its input shapes.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "base/text.h"
#include "graph/inference.h"

namespace graphloop::graph {

class ShapeContext {
 public:
  ShapeContext(const Operands& inputs, const Attrs& attrs, std::span<TensorType> outputs)
      : inputs_(&inputs), attrs_(&attrs), outputs_(outputs) {}

  size_t num_inputs() const { return inputs_->size(); }
  const TensorType& type(size_t input) const { return inputs_->type(input); }
  const Shape& input(size_t input) const { return type(input).shape; }

  const Attrs& attrs() const { return *attrs_; }

  template <typename T>
  const T& attr(std::string_view name) const {
    return attrs_->get<T>(name);
  }

  /// The elements of an integer input, if all are known.
  std::optional<Ints> ints(size_t input) const;
  std::optional<PartialInts> partial_ints(size_t input) const { return inputs_->ints(input); }
  std::optional<Tensor> value(size_t input) const { return inputs_->value(input); }

  /// The value of an integer input that must have one element.
  std::optional<int64_t> scalar(size_t input) const;

  /// An integer vector read as a shape, in which -1 is an unknown size.
  Shape input_as_shape(size_t input) const;

  /// Their dtypes are set already, and their shapes unknown.
  std::span<TensorType> outputs() const { return outputs_; }
  void set_output(const Shape& shape, size_t output = 0) { outputs_[output].shape = shape; }

 private:
  const Operands* inputs_;
  const Attrs* attrs_;
  std::span<TensorType> outputs_;
};

namespace ops {

inline constexpr int64_t kUnknown = Shape::kUnknown;

[[noreturn]] void throw_rejection(std::initializer_list<Piece> reason);

/// Throws ValueError, with the message that `cat` would make.
template <typename... Parts>
[[noreturn]] void reject(const Parts&... parts) {
  throw_rejection({Piece(parts)...});
}

/// `shape`, with that rank if it had none.
Shape with_rank(const Shape& shape, int rank);
void check_rank_at_least(const Shape& shape, int rank);
Shape merge_shapes(const Shape& a, const Shape& b);
int64_t merge_dims(int64_t a, int64_t b);
Shape broadcast(const Shape& a, const Shape& b);

/// Unknown if either is, unless the other is a zero factor.
int64_t add_dims(int64_t a, int64_t b);
int64_t multiply_dims(int64_t a, int64_t b);

/// An axis in [-rank, rank), counted from the front.
int checked_axis(int64_t axis, int rank);

/// The size of an axis, counted from the back if negative; unknown if the rank is.
int64_t dim_of(const Shape& shape, int axis);

/// The dimensions from `first` on.
Shape dims_from(const Shape& shape, int first);

/// The first `count` dimensions or, if that is negative, all but so many.
Shape leading_dims(const Shape& shape, int count);

/// A vector of known and unknown integers as a shape.
Shape shape_from(const PartialInts& sizes);

/// The shape of a variable's value, whether it is given by ref or by handle, or of one element of
/// a TensorArray or TensorList.
Shape held_shape(const TensorType& type);

/// The shape of what `indices`, whose last axis holds coordinates, pick from `params`.
Shape indexed_shape(const Shape& params, const Shape& indices);

void unknown_shape(ShapeContext& c);
void scalar_shape(ShapeContext& c);

/// Every output is like the first input.
void unchanged_shape(ShapeContext& c);
void broadcast_shape(ShapeContext& c);

/// The output's shape is the value of the first input.
void shape_from_first_input(ShapeContext& c);

/// The output's shape is the attribute `shape`.
void shape_from_attr(ShapeContext& c);

/// For (tensor or variable, indices, updates), where the indices hold coordinates.
void scatter_nd_into_shape(ShapeContext& c);

/// The outputs' shapes are the attribute `output_shapes`.
void shapes_from_attr(ShapeContext& c);

}  // namespace ops
}  // namespace graphloop::graph
