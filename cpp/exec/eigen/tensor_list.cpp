// The TensorList kernels, which are what a 2.x TensorArray becomes in a function.
#include "exec/eigen/tensor_list.h"

#include <algorithm>
#include <utility>

#include "exec/eigen/copy.h"

namespace graphloop::exec {
namespace {

/// A shape as the list ops take it: -1 is an unknown size, or alone an unknown rank.
Shape partial_shape_input(const Context& c, size_t index) {
  const Tensor& sizes = c.input(index);
  if (sizes.rank() == 0) return Shape::unknown_rank();
  Shape shape;
  for (int64_t i = 0; i < sizes.size(); ++i)
    shape.push_back(std::max<int64_t>(sizes.int_at(i), -1));
  return shape;
}

Shape merged_element_shape(const Shape& a, const Shape& b) {
  const std::optional<Shape> merged = a.merge(b);
  if (!merged) invalid("Incompatible element shapes: ", a.to_string(), " vs. ", b.to_string());
  return *merged;
}

/// The shape of zeros that stand for a missing element: as declared, or like those that are there.
Shape shape_of_missing(std::span<const Tensor> parts, Shape shape) {
  for (size_t i = 0; i < parts.size() && !shape.is_fully_known(); ++i) {
    if (parts[i].has_value()) shape = merged_element_shape(shape, parts[i].shape());
  }
  if (!shape.is_fully_known()) {
    invalid(
        "Tried to read elements that were never written, and whose shape is not fully "
        "defined: ",
        shape.to_string());
  }
  return shape;
}

void fill_missing(Context& c, std::vector<Tensor>& parts, const Shape& element_shape) {
  if (std::ranges::all_of(parts, &Tensor::has_value)) return;
  const Tensor zero = zeros(c.pool(), c.output_dtype(0), shape_of_missing(parts, element_shape));
  for (Tensor& part : parts) {
    if (!part.has_value()) part = zero;
  }
}

Tensor new_list(Context& c, DType dtype, const Shape& element_shape, int64_t size) {
  return Tensor::from_payload(c.budget(), DType::kVariant,
                              std::make_shared<TensorList>(c.budget(), dtype, element_shape, size));
}

TensorList& list_in(const Tensor& handle) { return static_cast<TensorList&>(*handle.payload()); }

/// Sets output 0 to a list like input 0 that may be changed, and returns it.
TensorList& list_to_change(Context& c) {
  const TensorList& source = c.payload<TensorList>(0);
  Tensor handle = c.take(0);
  if (!handle.is_unique()) {
    Tensor copy = new_list(c, source.dtype(), source.element_shape(), source.size());
    std::ranges::copy(source.elements(), list_in(copy).elements().begin());
    handle = std::move(copy);
  }
  c.set_output(0, std::move(handle));
  return list_in(c.output(0));
}

/// Input 0, whose elements must have the dtype of `output`.
const TensorList& list_to_read(const Context& c, size_t output = 0) {
  const TensorList& list = c.payload<TensorList>(0);
  if (list.dtype() != c.output_dtype(output)) {
    invalid("Invalid data types; op elements ", dtype_name(c.output_dtype(output)),
            " but list elements ", dtype_name(list.dtype()));
  }
  return list;
}

const Tensor& element_at(const TensorList& list, int64_t index) {
  if (index < 0 || index >= list.size()) {
    invalid("Trying to access element ", index, " in a list with ", list.size(), " elements.");
  }
  return list.elements()[index];
}

/// `hint` is the input that says more of the elements' shape.
Shape element_shape_of(const Context& c, const TensorList& list, size_t hint) {
  return merged_element_shape(list.element_shape(), partial_shape_input(c, hint));
}

Tensor element_or_zeros(Context& c, const TensorList& list, int64_t index, size_t hint) {
  if (element_at(list, index).has_value()) return list.elements()[index];
  if (list.dtype() == DType::kVariant)
    return new_list(c, DType::kInvalid, Shape::unknown_rank(), 0);
  return zeros(c.pool(), list.dtype(),
               shape_of_missing(list.elements(), element_shape_of(c, list, hint)));
}

void empty_list(Context& c) {
  c.set_output(0, new_list(c, c.attr<DType>("element_dtype"), partial_shape_input(c, 0), 0));
}

void reserve_list(Context& c) {
  c.set_output(
      0, new_list(c, c.attr<DType>("element_dtype"), partial_shape_input(c, 0), c.int_input(1)));
}

void list_from_tensor(Context& c) {
  const Tensor& x = c.input(0);
  if (x.rank() == 0) invalid("Tensor must be at least a vector, but saw shape: []");
  const Shape row = merged_element_shape(x.shape().slice(1, x.rank()), partial_shape_input(c, 1));
  c.set_output(0, new_list(c, x.dtype(), row, x.shape()[0]));
  for (int64_t i = 0; i < x.shape()[0]; ++i) list_in(c.output(0)).set(i, slice_at(c.pool(), x, i));
}

void stack_list(Context& c) {
  const TensorList& list = list_to_read(c);
  const auto expected = c.attr<int64_t>("num_elements");
  if (expected >= 0 && expected != list.size()) {
    invalid("Operation expected a list with ", expected, " elements but got a list with ",
            list.size(), " elements.");
  }
  stack_elements(c, {list.elements().begin(), list.elements().end()}, element_shape_of(c, list, 1));
}

void concatenate_list(Context& c) {
  const TensorList& list = list_to_read(c);
  concatenate_elements(c, {list.elements().begin(), list.elements().end()},
                       element_shape_of(c, list, 1));
}

void gather_from_list(Context& c) {
  const TensorList& list = list_to_read(c);
  std::vector<Tensor> parts;
  for (const int64_t index : c.input(1).to_ints()) parts.push_back(element_at(list, index));
  stack_elements(c, std::move(parts), element_shape_of(c, list, 2));
}

void get_item(Context& c) {
  c.set_output(0, element_or_zeros(c, list_to_read(c), c.int_input(1), 2));
}

void set_item(Context& c) {
  TensorList& list = list_to_change(c);
  const int64_t index = c.int_input(1);
  if (index >= list.size() && c.attr<bool>("resize_if_index_out_of_bounds")) list.resize(index + 1);
  if (index < 0 || index >= list.size()) {
    invalid("Trying to modify element ", index, " in a list with ", list.size(), " elements.");
  }
  list.set(index, c.input(2));
}

void scatter_into_list(Context& c) {
  const Tensor& rows = c.input(1);
  const Tensor& indices = c.input(2);
  if (rows.rank() == 0 || rows.shape()[0] != indices.size()) {
    invalid("Expected len(indices) == tensor.shape[0], but saw: ", indices.size(), " vs. ",
            rows.shape().to_string());
  }
  TensorList& list = list_to_change(c);
  for (int64_t i = 0; i < indices.size(); ++i) {
    const int64_t index = indices.int_at(i);
    if (index < 0) invalid("Indices in TensorListScatter must all be non-negative.");
    if (index >= list.size()) list.resize(index + 1);
    list.set(index, slice_at(c.pool(), rows, i));
  }
}

void push_back(Context& c) {
  Tensor value = c.input(1);
  TensorList& list = list_to_change(c);
  list.resize(list.size() + 1);
  list.set(list.size() - 1, std::move(value));
}

void pop_back(Context& c) {
  const TensorList& source = list_to_read(c, 1);
  if (source.size() == 0) invalid("Trying to pop from an empty list.");
  c.set_output(1, element_or_zeros(c, source, source.size() - 1, 1));
  TensorList& list = list_to_change(c);
  list.resize(list.size() - 1);
}

void list_length(Context& c) { c.set_ints(0, {}, std::array{c.payload<TensorList>(0).size()}); }

constexpr KernelDef kListKernels[] = {
    {"EmptyTensorList", empty_list},
    {"TensorListReserve", reserve_list},
    {"TensorListFromTensor", list_from_tensor},
    {"TensorListStack", stack_list},
    {"TensorListConcatV2", concatenate_list},
    {"TensorListGather", gather_from_list},
    {"TensorListGetItem", get_item},
    {"TensorListSetItem", set_item},
    {"TensorListScatterIntoExistingList", scatter_into_list},
    {"TensorListPushBack", push_back},
    {"TensorListPopBack", pop_back},
    {"TensorListResize", [](Context& c) { list_to_change(c).resize(c.int_input(1)); }},
    {"TensorListLength", list_length},
};

}  // namespace

TensorList::TensorList(Budget& budget, DType dtype, const Shape& element_shape, int64_t size)
    : dtype_(dtype), element_shape_(element_shape), charge_(budget, Use::kObjects) {
  resize(size);
}

void TensorList::resize(int64_t size) {
  if (size < 0) invalid("The number of elements must not be negative, but is ", size);
  constexpr auto kElementBytes = static_cast<int64_t>(sizeof(Tensor));
  charge_.resize(std::min(size, INT64_MAX / kElementBytes) * kElementBytes);
  elements_.resize(static_cast<size_t>(size));
}

void TensorList::set(int64_t index, Tensor value) {
  if (value.dtype() != dtype_) {
    invalid("Invalid data types; the elements are ", dtype_name(dtype_), " but the value is ",
            dtype_name(value.dtype()));
  }
  if (!element_shape_.is_compatible_with(value.shape())) {
    invalid("Could not write element ", index, ": its shape is ", value.shape().to_string(),
            ", which is incompatible with the element shape ", element_shape_.to_string());
  }
  elements_[index] = std::move(value);
}

void TensorList::refine(const Shape& element_shape) {
  element_shape_ = merged_element_shape(element_shape_, element_shape);
}

void stack_elements(Context& context, std::vector<Tensor> parts, const Shape& element_shape) {
  fill_missing(context, parts, element_shape);
  context.set_output(0, parts.empty() ? zeros(context.pool(), context.output_dtype(0),
                                              Shape{0}.concat(shape_of_missing({}, element_shape)))
                                      : stack(context.pool(), parts));
}

void concatenate_elements(Context& context, std::vector<Tensor> parts, const Shape& element_shape) {
  fill_missing(context, parts, element_shape);
  if (parts.empty()) {
    Shape shape = element_shape;
    if (shape.rank() > 0) shape[0] = 0;
    context.set_output(0,
                       zeros(context.pool(), context.output_dtype(0), shape_of_missing({}, shape)));
  } else {
    context.set_output(0, concatenate(context.pool(), parts));
  }
  std::vector<int64_t> lengths;
  lengths.reserve(parts.size());
  for (const Tensor& part : parts) lengths.push_back(part.shape()[0]);
  context.set_ints(1, {std::ssize(lengths)}, lengths);
}

Tensor zeros_like_list(Context& context, const TensorList& list) {
  Tensor result = new_list(context, list.dtype(), list.element_shape(), list.size());
  // A missing element reads as zeros, if its shape can be told.
  if (list.element_shape().is_fully_known() && list.dtype() != DType::kVariant) return result;
  for (int64_t i = 0; i < list.size(); ++i) {
    const Tensor& element = list.elements()[i];
    if (element.has_value()) list_in(result).set(i, context.run_op("ZerosLike", {element}));
  }
  return result;
}

Tensor add_lists(Context& context) {
  const size_t count = context.input_count();
  TensorList& sum = list_to_change(context);
  for (size_t term = 1; term < count; ++term) {
    const TensorList& list = context.payload<TensorList>(term);
    if (list.size() != sum.size()) {
      invalid("Trying to add two lists of tensors with different lengths: ", sum.size(), " and ",
              list.size());
    }
    for (int64_t i = 0; i < list.size(); ++i) {
      const Tensor& element = list.elements()[i];
      const Tensor& before = sum.elements()[i];
      if (!element.has_value()) continue;
      sum.set(i, before.has_value() ? context.run_op("AddN", {before, element}) : element);
    }
  }
  return context.output(0);
}

std::span<const KernelDef> list_kernels() { return kListKernels; }

}  // namespace graphloop::exec
