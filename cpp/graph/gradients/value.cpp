// The nodes behind the notation of gradient rules.
#include "graph/gradients/value.h"

#include "graph/constant_value.h"
#include "tensor/cast.h"

namespace graphloop::graph {
namespace {

/// From this many elements, TensorFlow makes zeros and ones with a Fill.
constexpr int64_t kLeastFilled = 1000;

Value add_value(Value near, const Tensor& value, DType dtype,
                std::optional<int64_t> stored_elements = std::nullopt) {
  Graph& graph = near.emitter().backward();
  return Value::backward(near.emitter(),
                         graph.add_constant(cast(graph.budget(), value, dtype),
                                            graph.unique_name("Const"), stored_elements));
}

Budget& budget_of(Value near) { return near.emitter().backward().budget(); }

/// A variable's handle stands for the variable.
HandleData element_type(Value x) {
  return x.type().handle.value_or(HandleData{x.dtype(), x.shape()});
}

Value fill_like(Value x, double number) {
  const auto [dtype, shape] = element_type(x);
  if (shape.is_fully_known()) return filled(x, dtype, shape, number);
  return number == 0 && dtype == x.dtype() ? op("ZerosLike", {x}) : fill_as(x, number);
}

Value slice_vector(Value vector, Value begin, Value end, std::string_view mask) {
  return op("StridedSlice", {vector, begin, end, index_vector(vector, {1})},
            {{std::string(mask), int64_t{1}}});
}

}  // namespace

Value::Value(Emitter& emitter, Output tensor, bool is_forward)
    : held_(&emitter.values_.emplace_back(Emitter::Held{&emitter, tensor, is_forward})) {}

const Graph& Value::graph() const {
  return held_->is_forward ? emitter().forward() : emitter().backward();
}

const TensorType& Value::type() const { return graph().type(held_->tensor); }

std::optional<Ints> Value::ints() const { return all_known(constant_ints(graph(), held_->tensor)); }

Output Value::use() const {
  return held_->is_forward ? emitter().recall(held_->tensor) : held_->tensor;
}

Values op_list(std::string_view name, std::span<const Value> inputs, const Attrs& attrs) {
  std::vector<Output> tensors;
  tensors.reserve(inputs.size());
  for (const Value input : inputs) tensors.push_back(input.use());
  Emitter& emitter = inputs[0].emitter();
  Graph& graph = emitter.backward();
  const Node node = graph.node(graph.add(op_def(name), tensors, attrs, graph.unique_name(name)));
  Values outputs;
  for (uint32_t i = 0; i < node.num_outputs(); ++i) {
    outputs.push_back(Value::backward(emitter, node.output(i)));
  }
  return outputs;
}

Value op(std::string_view name, std::initializer_list<Value> inputs, const Attrs& attrs) {
  return op_list(name, {inputs.begin(), inputs.size()}, attrs)[0];
}

Value op(std::string_view name, std::initializer_list<Value> inputs) {
  return op(name, inputs, {});
}

Value scalar(Value near, double number) { return filled(near, near.dtype(), {}, number); }

Value index_scalar(Value near, int64_t number, DType dtype) {
  return add_value(near, Tensor::scalar(budget_of(near), number), dtype);
}

Value index_vector(Value near, const Ints& numbers, DType dtype) {
  return add_value(near, Tensor::vector(budget_of(near), numbers), dtype);
}

Value filled(Value near, DType dtype, const Shape& shape, double number) {
  if (shape.num_elements() >= kLeastFilled) {
    return op("Fill",
              {index_vector(near, {shape.begin(), shape.end()}), filled(near, dtype, {}, number)});
  }
  Tensor value(budget_of(near), DType::kFloat64, shape);
  std::fill_n(value.mutable_data<double>(), value.size(), number);
  return add_value(near, value, dtype, 1);
}

Value operator-(Value x) { return op("Neg", {x}); }
Value operator+(Value x, Value y) { return op("AddV2", {x, y}); }
Value operator-(Value x, Value y) { return op("Sub", {x, y}); }
Value operator*(Value x, Value y) { return op("Mul", {x, y}); }
Value operator/(Value x, Value y) { return op("RealDiv", {x, y}); }
Value operator%(Value x, Value y) { return op("FloorMod", {x, y}); }

Value shape_of(Value x, DType dtype) {
  const bool is_variable = x.dtype() == DType::kResource;
  const std::optional<HandleData>& variable = x.type().handle;
  const Shape shape =
      is_variable ? (variable ? variable->shape : Shape::unknown_rank()) : x.shape();
  if (shape.is_fully_known()) return index_vector(x, {shape.begin(), shape.end()}, dtype);
  return op(is_variable ? "VariableShape" : "Shape", {x}, {{"out_type", dtype}});
}

Value size_of(Value x) {
  return x.shape().is_fully_known() ? index_scalar(x, x.shape().num_elements()) : op("Size", {x});
}

Value rank_of(Value x) {
  return x.shape().has_rank() ? index_scalar(x, x.rank()) : op("Rank", {x});
}

Value zeros_like(Value x) {
  return x.dtype() == DType::kVariant ? op("ZerosLike", {x}) : fill_like(x, 0);
}

Value ones_like(Value x) { return fill_like(x, 1); }

Value fill_as(Value x, double number) {
  if (x.dtype() == DType::kVariant) return zeros_like(x);
  return op("Fill", {shape_of(x), filled(x, element_type(x).dtype, {}, number)});
}

Value cast_to(Value x, DType dtype) {
  return x.dtype() == dtype ? x : op("Cast", {x}, {{"DstT", dtype}});
}

Value reshape(Value x, Value shape) { return op("Reshape", {x, shape}); }

Value reshape(Value x, const Ints& shape) { return reshape(x, index_vector(x, shape)); }

Value expand_dims(Value x, int64_t axis) { return op("ExpandDims", {x, index_scalar(x, axis)}); }

Value concat(Values parts, Value axis) {
  if (parts.size() == 1) return parts[0];
  parts.push_back(axis);
  return op_list("ConcatV2", parts)[0];
}

Value reduce_sum(Value x, Value axes, bool keep_dims) {
  return op("Sum", {x, axes}, {{"keep_dims", keep_dims}});
}

Value elements_from(Value vector, int64_t first) {
  return elements_from(vector, index_vector(vector, {first}));
}

Value elements_from(Value vector, Value first) {
  return slice_vector(vector, first, index_vector(vector, {0}), "end_mask");
}

Value elements_before(Value vector, Value end) {
  return slice_vector(vector, index_vector(vector, {0}), end, "begin_mask");
}

Value element_of(Value vector, int64_t index) {
  const Value begin = index_vector(vector, {index});
  return slice_vector(vector, begin, index_vector(vector, {index + 1}), "shrink_axis_mask");
}

Value range(Value start, Value limit) { return op("Range", {start, limit, scalar(limit, 1)}); }

Value range(Value limit) { return range(scalar(limit, 0), limit); }

Value gather(Value params, Value indices) {
  return op("GatherV2", {params, indices, index_scalar(params, 0)});
}

}  // namespace graphloop::graph
