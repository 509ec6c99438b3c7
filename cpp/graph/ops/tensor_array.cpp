// The TensorArray of 1.x: a resource, whose ops are put in order by passing on a scalar, the flow.
// Its gradient is a second array, which reads write to and writes read from.
#include <array>

#include "graph/gradients/context.h"
#include "graph/ops/shapes.h"
#include "graph/ops/table.h"

namespace graphloop::graph::ops {
namespace {

void tensor_array_shape(ShapeContext& c) {
  with_rank(c.input(0), 0);
  c.set_output({2});
  c.set_output({}, 1);
  c.outputs()[0].handle = {c.attr<DType>("dtype"), c.attr<Shape>("element_shape")};
}

void gradient_array_shape(ShapeContext& c) {
  unchanged_shape(c);
  c.outputs()[1] = {DType::kFloat32, {}};
}

void array_read_shape(ShapeContext& c) {
  with_rank(c.input(1), 0);
  c.set_output(held_shape(c.type(0)));
}

void array_write_shape(ShapeContext& c) {
  with_rank(c.input(1), 0);
  merge_shapes(held_shape(c.type(0)), c.input(2));
  scalar_shape(c);
}

void array_gather_shape(ShapeContext& c) {
  const Shape element = merge_shapes(held_shape(c.type(0)), c.attr<Shape>("element_shape"));
  c.set_output(with_rank(c.input(1), 1).concat(element));
}

void array_scatter_shape(ShapeContext& c) {
  merge_shapes(c.input(2), with_rank(c.input(1), 1).concat(held_shape(c.type(0))));
  scalar_shape(c);
}

void array_concat_shape(ShapeContext& c) {
  c.set_output(Shape{kUnknown}.concat(c.attr<Shape>("element_shape_except0")));
  c.set_output({kUnknown}, 1);
}

Value gradient_array(G g, Value flow) {
  return op("TensorArrayGradV3", {g.input(0), flow}, {{"source", g.source()}});
}

/// For a read or a gather.
void array_reading_gradient(G g, std::string_view write) {
  const Value flow = op("Identity", {g.input(2)});
  g.set(2, op(write, {gradient_array(g, flow), g.input(1), g.grad(), flow}));
}

/// For a write or a scatter. The forward write must have happened, since it may grow the array.
void array_writing_gradient(G g, std::string_view read) {
  const Value flow = g.grad() + op("Identity", {g.output()});
  g.set(2, op(read, {gradient_array(g, flow), g.input(1), flow}, {{"dtype", g.attr<DType>("T")}}));
  g.set(3, flow);
}

constexpr auto kTensorArrayOps = std::to_array<Entry>({
    {"TensorArrayV3",
     "(size: int32) -> (handle: resource, flow: float32) [dtype: type, element_shape: shape=?, "
     "dynamic_size: bool=false, clear_after_read: bool=true, identical_element_shapes: bool=false, "
     "tensor_array_name: string='']",
     tensor_array_shape, no_gradient, State::kHandle},
    {"TensorArrayGradV3",
     "(handle: resource, flow_in: float32) -> (grad_handle: resource, flow_out: float32) [source: "
     "string]",
     gradient_array_shape, no_gradient, State::kHandle},
    {"TensorArrayReadV3",
     "(handle: resource, index: int32, flow_in: float32) -> (value: dtype) [dtype: type]",
     array_read_shape, [](G g) { array_reading_gradient(g, "TensorArrayWriteV3"); },
     State::kOrdered},
    {"TensorArrayWriteV3",
     "(handle: resource, index: int32, value: T, flow_in: float32) -> (flow_out: float32) [T: "
     "type]",
     array_write_shape, [](G g) { array_writing_gradient(g, "TensorArrayReadV3"); },
     State::kOrdered},
    {"TensorArrayGatherV3",
     "(handle: resource, indices: int32, flow_in: float32) -> (value: dtype) [dtype: type, "
     "element_shape: shape=?]",
     array_gather_shape, [](G g) { array_reading_gradient(g, "TensorArrayScatterV3"); },
     State::kOrdered},
    {"TensorArrayScatterV3",
     "(handle: resource, indices: int32, value: T, flow_in: float32) -> (flow_out: float32) [T: "
     "type]",
     array_scatter_shape, [](G g) { array_writing_gradient(g, "TensorArrayGatherV3"); },
     State::kOrdered},
    {"TensorArraySizeV3", "(handle: resource, flow_in: float32) -> (size: int32)", scalar_shape,
     no_gradient, State::kOrdered},
    {"TensorArrayConcatV3",
     "(handle: resource, flow_in: float32) -> (value: dtype, lengths: int64) [dtype: type, "
     "element_shape_except0: shape=?]",
     array_concat_shape, nullptr, State::kOrdered},
    {"TensorArrayCloseV3", "(handle: resource) -> ()", unknown_shape, no_gradient, State::kOrdered},
});

}  // namespace

std::span<const Entry> tensor_array_ops() { return kTensorArrayOps; }

}  // namespace graphloop::graph::ops
