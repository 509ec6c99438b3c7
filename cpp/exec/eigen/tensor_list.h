// The elements of a 2.x TensorList or of a 1.x TensorArray. A list is a value, which is copied
// before a change unless it is the only copy; an array is a resource, and is changed in place.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "exec/kernel.h"

namespace graphloop::exec {

class TensorList : public Payload {
 public:
  TensorList(Budget& budget, DType dtype, const Shape& element_shape, int64_t size);

  DType dtype() const { return dtype_; }
  const Shape& element_shape() const { return element_shape_; }
  int64_t size() const { return std::ssize(elements_); }
  /// An element that has not been set has no value.
  std::span<Tensor> elements() { return elements_; }
  std::span<const Tensor> elements() const { return elements_; }

  void resize(int64_t size);
  /// The element must exist. Throws InvalidArgumentError if `value` has the wrong dtype or shape.
  void set(int64_t index, Tensor value);
  /// Adds what is known of the elements' shape.
  void refine(const Shape& element_shape);

 private:
  DType dtype_;
  Shape element_shape_;
  std::vector<Tensor> elements_;
  Charge charge_;
};

/// Sets output 0 to the parts stacked. Zeros stand in for those with no value.
void stack_elements(Context& context, std::vector<Tensor> parts, const Shape& element_shape);
/// Sets output 0 to the parts concatenated, and output 1 to their lengths.
void concatenate_elements(Context& context, std::vector<Tensor> parts, const Shape& element_shape);

/// A list of as many elements, all zeros.
Tensor zeros_like_list(Context& context, const TensorList& list);
/// The sum of the op's inputs, which are lists of one length.
Tensor add_lists(Context& context);

}  // namespace graphloop::exec
