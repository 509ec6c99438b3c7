// The 1.x TensorArray kernels, and the stacks on which a 1.x loop saves values for its gradient.
// Both last for one run. The float `flow` that the array ops pass along only puts them in order.
#include <map>
#include <utility>

#include "exec/eigen/copy.h"
#include "exec/eigen/tensor_list.h"

namespace graphloop::exec {
namespace {

struct TensorArray final : TensorList {
  using TensorList::TensorList;

  bool grows = false;
  bool clears_on_read = false;
  bool has_one_shape = false;
  /// Writes to a gradient array add up.
  bool is_gradient = false;
  /// What each element's shape was when it was written. The gradient arrays share it.
  std::shared_ptr<std::map<int64_t, Shape>> written = std::make_shared<std::map<int64_t, Shape>>();
  std::map<std::string, Tensor> gradients;
};

void set_flow(Context& c, size_t output) {
  c.set_output(output, zeros(c.pool(), DType::kFloat32, {}));
}

void create_array(Context& c) {
  auto array = std::make_shared<TensorArray>(c.budget(), c.attr<DType>("dtype"),
                                             c.attr<Shape>("element_shape"), c.int_input(0));
  array->grows = c.attr<bool>("dynamic_size");
  array->clears_on_read = c.attr<bool>("clear_after_read");
  array->has_one_shape = c.attr<bool>("identical_element_shapes");
  c.set_output(0, Tensor::from_payload(c.budget(), DType::kResource, std::move(array)));
  set_flow(c, 1);
}

void gradient_array(Context& c) {
  auto& array = c.payload<TensorArray>(0);
  Tensor& handle = array.gradients[c.attr<std::string>("source")];
  if (!handle.has_value()) {
    auto made = std::make_shared<TensorArray>(c.budget(), array.dtype(), array.element_shape(), 0);
    made->is_gradient = true;
    made->written = array.written;
    handle = Tensor::from_payload(c.budget(), DType::kResource, std::move(made));
  }
  static_cast<TensorArray&>(*handle.payload()).resize(array.size());
  c.set_output(0, handle);
  set_flow(c, 1);
}

void write_element(Context& c, TensorArray& array, int64_t index, Tensor value) {
  if (index >= array.size() && array.grows) array.resize(index + 1);
  if (index < 0 || index >= array.size()) {
    invalid("Tried to write to index ", index,
            " but array is not resizeable and size is: ", array.size());
  }
  const Tensor& before = array.elements()[index];
  if (array.is_gradient) {
    return array.set(index, before.has_value() ? c.run_op("AddN", {before, value}) : value);
  }
  const Shape shape = value.shape();
  if (!array.written->emplace(index, shape).second) {
    invalid("Could not write to TensorArray index ", index,
            " because it has already been written to.");
  }
  array.set(index, std::move(value));
  if (array.has_one_shape) array.refine(shape);
}

/// Has no value if the element was never written, and nothing says what shape it has.
Tensor read_element(Context& c, TensorArray& array, int64_t index) {
  if (array.dtype() != c.output_dtype(0)) {
    invalid("TensorArray dtype is ", dtype_name(array.dtype()), " but Op requested dtype ",
            dtype_name(c.output_dtype(0)), ".");
  }
  if (index < 0 || index >= array.size()) {
    invalid("Tried to read from index ", index, " but array size is: ", array.size());
  }
  Tensor& element = array.elements()[index];
  if (element.has_value()) return array.clears_on_read ? std::exchange(element, {}) : element;
  const auto written = array.written->find(index);
  if (written == array.written->end()) return {};
  if (array.is_gradient) return zeros(c.pool(), array.dtype(), written->second);
  invalid("Could not read index ", index,
          " twice because it was cleared after a previous read "
          "(perhaps try setting clear_after_read = false?).");
}

void write_one(Context& c) {
  write_element(c, c.payload<TensorArray>(0), c.int_input(1), c.input(2));
  set_flow(c, 0);
}

void scatter_rows(Context& c) {
  auto& array = c.payload<TensorArray>(0);
  const Tensor& indices = c.input(1);
  const Tensor& rows = c.input(2);
  if (rows.rank() == 0 || rows.shape()[0] != indices.size()) {
    invalid("Expected len(indices) == values.shape[0], but saw: ", indices.size(), " vs. ",
            rows.shape().to_string());
  }
  for (int64_t i = 0; i < indices.size(); ++i) {
    write_element(c, array, indices.int_at(i), slice_at(c.pool(), rows, i));
  }
  set_flow(c, 0);
}

void read_one(Context& c) {
  auto& array = c.payload<TensorArray>(0);
  Tensor value = read_element(c, array, c.int_input(1));
  if (!value.has_value() && !array.element_shape().is_fully_known()) {
    invalid("Could not read from TensorArray index ", c.int_input(1),
            " because it has not yet been written to.");
  }
  c.set_output(0, value.has_value() ? std::move(value)
                                    : zeros(c.pool(), array.dtype(), array.element_shape()));
}

void gather_rows(Context& c) {
  auto& array = c.payload<TensorArray>(0);
  array.refine(c.attr<Shape>("element_shape"));
  std::vector<Tensor> parts;
  for (const int64_t index : c.input(1).to_ints()) parts.push_back(read_element(c, array, index));
  stack_elements(c, std::move(parts), array.element_shape());
}

void concatenate_array(Context& c) {
  auto& array = c.payload<TensorArray>(0);
  std::vector<Tensor> parts;
  parts.reserve(array.elements().size());
  for (int64_t i = 0; i < array.size(); ++i) parts.push_back(read_element(c, array, i));
  const Shape& declared = array.element_shape();
  concatenate_elements(c, std::move(parts),
                       declared.is_fully_known()
                           ? declared
                           : Shape::of_rank(1).concat(c.attr<Shape>("element_shape_except0")));
}

void array_size(Context& c) { c.set_ints(0, {}, std::array{c.payload<TensorArray>(0).size()}); }

void close_array(Context& c) { c.payload<TensorArray>(0).resize(0); }

void create_stack(Context& c) {
  auto stack = std::make_shared<TensorList>(c.budget(), c.attr<DType>("elem_type"),
                                            Shape::unknown_rank(), 0);
  c.set_output(0, Tensor::from_payload(c.budget(), DType::kResource, std::move(stack)));
}

void push_on_stack(Context& c) {
  auto& stack = c.payload<TensorList>(0);
  stack.resize(stack.size() + 1);
  stack.set(stack.size() - 1, c.input(1));
  c.set_output(0, c.input(1));
}

void pop_from_stack(Context& c) {
  auto& stack = c.payload<TensorList>(0);
  if (stack.size() == 0) invalid("The stack is empty when calling Pop().");
  if (stack.dtype() != c.output_dtype(0)) invalid("The stack holds ", dtype_name(stack.dtype()));
  c.set_output(0, std::move(stack.elements().back()));
  stack.resize(stack.size() - 1);
}

constexpr KernelDef kTensorArrayKernels[] = {
    {"TensorArrayV3", create_array},
    {"TensorArrayGradV3", gradient_array},
    {"TensorArrayWriteV3", write_one},
    {"TensorArrayScatterV3", scatter_rows},
    {"TensorArrayReadV3", read_one},
    {"TensorArrayGatherV3", gather_rows},
    {"TensorArrayConcatV3", concatenate_array},
    {"TensorArraySizeV3", array_size},
    {"TensorArrayCloseV3", close_array},
    {"StackV2", create_stack},
    {"StackPushV2", push_on_stack},
    {"StackPopV2", pop_from_stack},
};

}  // namespace

std::span<const KernelDef> tensor_array_kernels() { return kTensorArrayKernels; }

}  // namespace graphloop::exec
