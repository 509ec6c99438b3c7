// The TensorList behind 2.x's TensorArray: a value, of which each op makes a changed copy.
// Its gradient is a list of the same length, in which an element that is not set is zeros.
#include <array>

#include "graph/gradients/context.h"
#include "graph/ops/shapes.h"
#include "graph/ops/table.h"

namespace graphloop::graph::ops {
namespace {

/// A scalar -1 stands for a shape of unknown rank.
Shape element_shape_input(const ShapeContext& c, size_t input) {
  return c.input(input).rank() == 1 ? c.input_as_shape(input) : Shape::unknown_rank();
}

/// Of the list in the first input, with what another input says of it.
Shape element_shape(const ShapeContext& c, size_t input) {
  return merge_shapes(held_shape(c.type(0)), element_shape_input(c, input));
}

void set_list(ShapeContext& c, const Shape& element) {
  c.set_output({});
  c.outputs()[0].handle = {c.attr<DType>("element_dtype"), element};
}

void new_list_shape(ShapeContext& c) { set_list(c, element_shape_input(c, 0)); }

void from_tensor_shape(ShapeContext& c) {
  set_list(c, merge_shapes(dims_from(c.input(0), 1), element_shape_input(c, 1)));
}

/// The item is the last input.
void list_with_item_shape(ShapeContext& c) {
  merge_shapes(held_shape(c.type(0)), c.input(c.num_inputs() - 1));
  set_list(c, held_shape(c.type(0)));
}

void list_stack_shape(ShapeContext& c) {
  c.set_output(shape_from({c.attr<int64_t>("num_elements")}).concat(element_shape(c, 1)));
}

void pop_back_shape(ShapeContext& c) {
  set_list(c, held_shape(c.type(0)));
  c.set_output(element_shape(c, 1), 1);
}

void list_gather_shape(ShapeContext& c) {
  c.set_output(with_rank(c.input(1), 1).concat(element_shape(c, 2)));
}

void list_concat_shape(ShapeContext& c) {
  c.set_output(Shape{kUnknown}.concat(dims_from(held_shape(c.type(0)), 1)));
  c.set_output({kUnknown}, 1);
}

Attrs of_elements(G g) { return {{"element_dtype", g.attr<DType>("element_dtype")}}; }

Value any_shape(G g) { return index_scalar(g.output(), -1); }

Value shape_of_rows(Value tensor) { return elements_from(shape_of(tensor), 1); }

Value input_length(G g) { return op("TensorListLength", {g.input(0)}); }

Value unset_like_input(G g) {
  return op("TensorListReserve", {any_shape(g), input_length(g)}, of_elements(g));
}

void from_tensor_gradient(G g) {
  g.set(op("TensorListStack", {g.grad(), shape_of_rows(g.input())}, of_elements(g)));
}

void get_item_gradient(G g) {
  g.set(op("TensorListSetItem", {unset_like_input(g), g.input(1), g.grad()}));
}

void set_item_gradient(G g) {
  const Value item =
      op("TensorListGetItem", {g.grad(), g.input(1), shape_of(g.input(2))}, of_elements(g));
  const Value rest = op("TensorListSetItem", {g.grad(), g.input(1), zeros_like(item)});
  const bool may_have_grown = g.attr<bool>("resize_if_index_out_of_bounds");
  g.set(0, may_have_grown ? op("TensorListResize", {rest, input_length(g)}) : rest);
  g.set(2, item);
}

void push_back_gradient(G g) {
  const Values popped =
      op_list("TensorListPopBack", Values{g.grad(), shape_of(g.input(1))}, of_elements(g));
  g.set(0, popped[0]);
  g.set(1, popped[1]);
}

/// An index that is read twice gets the sum of its gradients.
void list_gather_gradient(G g) {
  const Value rows = op("UnsortedSegmentSum", {g.grad(), g.input(1), input_length(g)});
  g.set(op("TensorListFromTensor", {rows, any_shape(g)}));
}

void list_scatter_gradient(G g) {
  const Value rows =
      op("TensorListGather", {g.grad(), g.input(2), shape_of_rows(g.input(1))}, of_elements(g));
  const Value rest =
      op("TensorListScatterIntoExistingList", {g.grad(), zeros_like(rows), g.input(2)});
  g.set(0, op("TensorListResize", {rest, input_length(g)}));
  g.set(1, rows);
}

constexpr auto kTensorListOps = std::to_array<Entry>({
    {"EmptyTensorList",
     "(element_shape: shape_type, max_num_elements: int32) -> (handle: variant) [element_dtype: "
     "type, shape_type: {index}]",
     new_list_shape, no_gradient},
    {"TensorListReserve",
     "(element_shape: shape_type, num_elements: int32) -> (handle: variant) [element_dtype: type, "
     "shape_type: {index}]",
     new_list_shape, no_gradient},
    {"TensorListFromTensor",
     "(tensor: element_dtype, element_shape: shape_type) -> (output_handle: variant) "
     "[element_dtype: type, shape_type: {index}]",
     from_tensor_shape, from_tensor_gradient},
    {"TensorListStack",
     "(input_handle: variant, element_shape: int32) -> (tensor: element_dtype) [element_dtype: "
     "type, num_elements: int=-1]",
     list_stack_shape, [](G g) { g.set(op("TensorListFromTensor", {g.grad(), any_shape(g)})); }},
    {"TensorListGetItem",
     "(input_handle: variant, index: int32, element_shape: int32) -> (item: element_dtype) "
     "[element_dtype: type]",
     [](ShapeContext& c) { c.set_output(element_shape(c, 2)); }, get_item_gradient},
    {"TensorListSetItem",
     "(input_handle: variant, index: int32, item: element_dtype) -> (output_handle: variant) "
     "[element_dtype: type, resize_if_index_out_of_bounds: bool=false]",
     list_with_item_shape, set_item_gradient},
    {"TensorListPushBack",
     "(input_handle: variant, tensor: element_dtype) -> (output_handle: variant) [element_dtype: "
     "type]",
     list_with_item_shape, push_back_gradient},
    {"TensorListPopBack",
     "(input_handle: variant, element_shape: int32) -> (output_handle: variant, tensor: "
     "element_dtype) [element_dtype: type]",
     pop_back_shape, [](G g) { g.set(op("TensorListPushBack", {g.grad(0), g.grad(1)})); }},
    {"TensorListLength", "(input_handle: variant) -> (length: int32)", scalar_shape, no_gradient},
    {"TensorListResize", "(input_handle: variant, size: int32) -> (output_handle: variant)",
     unchanged_shape, [](G g) { g.set(op("TensorListResize", {g.grad(), input_length(g)})); }},
    {"TensorListGather",
     "(input_handle: variant, indices: int32, element_shape: int32) -> (values: element_dtype) "
     "[element_dtype: type]",
     list_gather_shape, list_gather_gradient},
    {"TensorListScatterIntoExistingList",
     "(input_handle: variant, tensor: element_dtype, indices: int32) -> (output_handle: variant) "
     "[element_dtype: type]",
     unchanged_shape, list_scatter_gradient},
    {"TensorListConcatV2",
     "(input_handle: variant, element_shape: shape_type, leading_dims: int64) -> (tensor: "
     "element_dtype, lengths: int64) [element_dtype: type, shape_type: {index}]",
     list_concat_shape},
});

}  // namespace

std::span<const Entry> tensor_list_ops() { return kTensorListOps; }

}  // namespace graphloop::graph::ops
