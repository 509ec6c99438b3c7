// Adding nodes to a graph, and reading back what is not simply a column.
#include "graph/graph.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "graph/constant_value.h"
#include "graph/control_flow.h"
#include "graph/node_def.h"

namespace graphloop::graph {
namespace {

/// Inference is remembered for ops with up to this many inputs.
constexpr size_t kMostRememberedInputs = 6;
constexpr int64_t kNameIndexBytes = 32;

class GraphOperands final : public Operands {
 public:
  GraphOperands(const Graph& graph, std::span<const Output> inputs, Name name)
      : graph_(&graph), inputs_(inputs), name_(name) {}

  std::string name() const override { return graph_->names().spell(name_); }
  size_t size() const override { return inputs_.size(); }
  const TensorType& type(size_t input) const override { return graph_->type(inputs_[input]); }

  std::optional<PartialInts> ints(size_t input) const override {
    saw_values_ = true;
    return constant_ints(*graph_, inputs_[input]);
  }

  std::optional<Tensor> value(size_t input) const override {
    saw_values_ = true;
    return constant_value(*graph_, inputs_[input]);
  }

  /// Whether the answer may differ for other inputs of the same types.
  bool saw_values() const { return saw_values_; }

 private:
  const Graph* graph_;
  std::span<const Output> inputs_;
  Name name_;
  mutable bool saw_values_ = false;
};

bool is_plain_scalar(DType dtype, const Shape& shape) {
  return shape.is_scalar() && is_plain(dtype);
}

}  // namespace

std::string Node::name() const { return graph_->names_.spell(stored_name()); }

const std::string& Node::device() const {
  return graph_->devices_[graph_->placements_[graph_->rows_[id_].placement].device];
}

std::vector<Output> Node::outputs() const {
  std::vector<Output> all;
  all.reserve(num_outputs());
  for (uint32_t i = 0; i < num_outputs(); ++i) all.push_back(output(i));
  return all;
}

Tensor Node::value() const {
  const TensorType& type = graph_->type(output());
  const uint32_t place = graph_->rows_[id_].inputs;
  if (!is_plain_scalar(type.dtype, type.shape)) return graph_->constants_[place].value;
  Tensor scalar(graph_->budget(), type.dtype, Shape{});
  std::memcpy(scalar.mutable_bytes(), &graph_->scalars_[place],
              static_cast<size_t>(dtype_size(type.dtype)));
  return scalar;
}

int64_t Node::stored_elements() const {
  const TensorType& type = graph_->type(output());
  if (is_plain_scalar(type.dtype, type.shape)) return 1;
  return graph_->constants_[graph_->rows_[id_].inputs].stored_elements;
}

int64_t Node::bytes() const {
  const Graph::Row& row = graph_->rows_[id_];
  int64_t attr_bytes = graph_->signatures_[row.signature].bytes;
  if (!is_constant()) return node_bytes(*this, attr_bytes);

  // A scalar's bits are read in place: this is asked of every node of a graph that is out of
  // memory.
  const TensorType& type = graph_->type(output());
  attr_bytes += is_plain_scalar(type.dtype, type.shape)
                    ? scalar_attr_bytes(type.dtype, graph_->scalars_[row.inputs])
                    : value_attr_bytes(value(), stored_elements());
  return node_bytes(*this, attr_bytes);
}

Graph::Graph(Budget& budget, Kind kind, Graph* outer)
    : budget_(&budget),
      const_op_(&op_def("Const")),
      kind_(kind),
      outer_(outer),
      names_(budget),
      signatures_(budget),
      rows_(budget),
      edges_(budget),
      controls_(budget),
      scalars_(budget),
      placements_{{kRootContext, 0}},
      devices_(1),
      charge_(budget, Use::kGraph) {
  controls_.push_back(0);  // The empty list, which most nodes share.
  totals_.ops.resize(all_ops().size());
  charge_.grow(int64_t{sizeof(Graph)} + (std::ssize(totals_.ops) * int64_t{sizeof(int64_t)}));
}

std::string Graph::name(Output output) const { return cat(node(output).name(), ":", output.index); }

std::optional<NodeId> Graph::find(std::string_view name) const {
  const std::optional<Name> stored = names_.find(name);
  if (!stored || name.ends_with('/')) return std::nullopt;
  charge_.grow(kNameIndexBytes * (size() - indexed_));
  for (; indexed_ < size(); ++indexed_)
    nodes_by_name_.emplace(rows_[indexed_].name.key(), indexed_);
  const auto found = nodes_by_name_.find(stored->key());
  return found == nodes_by_name_.end() ? std::nullopt : std::optional(found->second);
}

NodeId Graph::add(const OpDef& op, std::span<const Output> inputs, const Attrs& attrs, Name name) {
  check_not_finalized();
  const uint32_t signature = signature_for(op, inputs, attrs, name);
  const bool chained = kind_ == Kind::kFunction && op.state == State::kOrdered;
  if (contexts_.size() == 1 && !scope_.has_control_inputs() && !chained) {
    return append(signature, edges_.append(inputs), name, kRootContext, {});
  }

  Wiring wiring = wire(*this, inputs, name);
  std::vector<NodeId>& controls = wiring.control_inputs;
  if (chained && last_effect_ != kNoNode &&
      std::find(controls.begin(), controls.end(), last_effect_) == controls.end()) {
    controls.push_back(last_effect_);
  }
  const NodeId id = append(signature, edges_.append(wiring.inputs), name, scope_.context, controls);
  scope_.note(id);
  if (chained) last_effect_ = id;
  return id;
}

NodeId Graph::add(std::string_view op, std::initializer_list<Output> inputs, const Attrs& attrs,
                  std::string_view name) {
  return add(op_def(op), {inputs.begin(), inputs.size()}, attrs,
             unique_name(name.empty() ? op : name));
}

NodeId Graph::add_in_context(const OpDef& op, std::span<const Output> inputs, const Attrs& attrs,
                             Name name, ContextId context, std::span<const NodeId> control_inputs) {
  check_not_finalized();
  const uint32_t signature = signature_for(op, inputs, attrs, name);
  return append(signature, edges_.append(inputs), name, context, control_inputs);
}

Output Graph::add_constant(const Tensor& value, Name name, std::optional<int64_t> stored_elements) {
  check_not_finalized();
  const uint32_t signature = constant_signature(value);
  const uint32_t place = store_constant(value, stored_elements.value_or(value.size()));
  const bool plain = scope_.context == kRootContext && !scope_.has_control_inputs();
  const NodeId id = append(signature, place, name, scope_.context,
                           plain ? std::vector<NodeId>() : wire(*this, {}, name).control_inputs);
  scope_.note(id);
  totals_.constant_bytes += value.byte_size();
  return {id, 0};
}

Output Graph::add_parameter(const TensorType& type, std::string_view name) {
  const NodeId id =
      add_in_context(op_def("Placeholder"), {}, {{"dtype", type.dtype}, {"shape", type.shape}},
                     names_.unique({}, name), kRootContext);
  set_type({id, 0}, {type.dtype, type.shape, false, type.handle});
  return {id, 0};
}

void Graph::refine_shape(Output output, const Shape& shape) {
  TensorType refined = type(output);
  const std::optional<Shape> merged = refined.shape.merge(shape);
  if (!merged) {
    throw Error("ValueError", cat("Shapes ", refined.shape.to_string(), " and ", shape.to_string(),
                                  " are incompatible"));
  }
  refined.shape = *merged;
  set_type(output, refined);
}

void Graph::set_type(Output output, const TensorType& type) {
  if (this->type(output) == type) return;
  Signature signature = signatures_[rows_[output.node].signature];
  signature.outputs[output.index] = signatures_.intern(type);
  rows_[output.node].signature = signatures_.intern(
      *signature.op, signature.attrs, std::move(signature.outputs), signature.num_inputs);
}

void Graph::rewire(NodeId id, std::span<const Output> inputs, const Attrs& attrs) {
  check_not_finalized();
  const Row& row = rows_[id];
  Inference inferred = infer(node(id).op(), GraphOperands(*this, inputs, row.name), attrs);
  std::vector<const TensorType*> outputs = signatures_[row.signature].outputs;
  for (size_t i = outputs.size(); i < inferred.outputs.size(); ++i) {
    outputs.push_back(signatures_.intern(inferred.outputs[i]));
  }
  const uint32_t signature = signatures_.intern(node(id).op(), signatures_.intern(inferred.attrs),
                                                std::move(outputs), inputs.size());
  replace(id, signature, edges_.append(inputs));
}

void Graph::push_control_dependencies(std::span<const NodeId> nodes) {
  for (const NodeId id : nodes) {
    Signature old = signatures_[rows_[id].signature];
    Attrs marked = *old.attrs;
    marked.set("_has_manual_control_dependencies", true);
    replace(id,
            signatures_.intern(*old.op, signatures_.intern(marked), std::move(old.outputs),
                               old.num_inputs),
            rows_[id].inputs);
  }
  scope_.push_control_inputs(nodes);
}

void Graph::replace(NodeId id, uint32_t signature, uint32_t inputs) {
  totals_.node_bytes -= node(id).bytes();
  rows_[id].signature = signature;
  rows_[id].inputs = inputs;
  totals_.node_bytes += node(id).bytes();
}

Output Graph::capture(const Graph& owner, Output tensor) {
  std::vector<Graph*> path;
  for (Graph* graph = this; graph != &owner; graph = graph->outer_) {
    if (graph->outer_ == nullptr) {
      throw Error("ValueError", cat("Tensor ", owner.name(tensor),
                                    " belongs to another graph, and cannot be used here."));
    }
    path.push_back(graph);
  }
  for (; !path.empty(); path.pop_back()) tensor = path.back()->capture_from_outer(tensor);
  return tensor;
}

Output Graph::capture_from_outer(Output tensor) {
  if (const auto found = captured_.find(tensor.key()); found != captured_.end()) {
    return found->second;
  }
  const Output inner = add_parameter(outer_->type(tensor), outer_->node(tensor).name());
  adopt_capture(tensor, inner);
  return inner;
}

void Graph::adopt_capture(Output outer, Output inner) {
  captures_.push_back({outer, inner, constant_ints(*outer_, outer)});
  captured_.emplace(outer.key(), inner);
}

std::shared_ptr<Graph> Graph::copy() const {
  auto copy = std::make_shared<Graph>(*budget_, kind_);
  for (NodeId id = 0; id < size(); ++id) {
    const Node original = node(id);
    Row row = rows_[id];
    Signature signature = signatures_[row.signature];
    for (const TensorType*& type : signature.outputs) type = copy->signatures_.intern(*type);
    row.signature =
        copy->signatures_.intern(*signature.op, copy->signatures_.intern(*signature.attrs),
                                 std::move(signature.outputs), signature.num_inputs);
    row.inputs = original.is_constant()
                     ? copy->store_constant(original.value(), original.stored_elements())
                     : copy->edges_.append(original.inputs());
    row.controls = copy->store_controls(original.control_inputs());
    row.name = copy->names_.unique({}, original.name());
    copy->rows_.push_back(row);
  }
  copy->contexts_ = contexts_;
  copy->placements_ = placements_;
  copy->devices_ = devices_;
  copy->captures_ = captures_;
  copy->totals_ = totals_;
  copy->last_effect_ = last_effect_;
  copy->stateful_ = stateful_;
  return copy;
}

void Graph::check_not_finalized() const {
  if (finalized_) throw Error("RuntimeError", "Graph is finalized and cannot be modified.");
}

uint32_t Graph::signature_for(const OpDef& op, std::span<const Output> inputs, const Attrs& attrs,
                              Name name) {
  if (!scope_.colocation.empty() && attrs.find("_class") == nullptr) {
    Attrs colocated = attrs;
    colocated.set("_class", scope_.colocation);
    return signature_for(op, inputs, colocated, name);
  }

  std::array<const void*, 2 + kMostRememberedInputs> parts{&op};
  Signatures::Question question;
  if (inputs.size() <= kMostRememberedInputs) {
    parts[1] = attrs.empty() ? nullptr : signatures_.intern(attrs);
    for (size_t i = 0; i < inputs.size(); ++i) parts[2 + i] = &type(inputs[i]);
    question = std::span(parts).first(2 + inputs.size());
    if (const std::optional<uint32_t> known = signatures_.recall(question)) return *known;
  }

  if (&op == const_op_) throw Error("ValueError", "A Const needs a value: use tf.constant.");
  const GraphOperands operands(*this, inputs, name);
  const Inference inferred = infer(op, operands, attrs);
  std::vector<const TensorType*> outputs;
  outputs.reserve(inferred.outputs.size());
  for (const TensorType& output : inferred.outputs) outputs.push_back(signatures_.intern(output));
  const uint32_t signature =
      signatures_.intern(op, signatures_.intern(inferred.attrs), std::move(outputs), inputs.size());
  if (!question.empty() && !operands.saw_values()) signatures_.remember(question, signature);
  return signature;
}

uint32_t Graph::constant_signature(const Tensor& value) {
  const bool common = value.shape().is_scalar() && scope_.colocation.empty();
  if (const auto found = scalar_signatures_.find(value.dtype());
      common && found != scalar_signatures_.end()) {
    return found->second;
  }
  Attrs attrs{{"dtype", value.dtype()}};
  if (!scope_.colocation.empty()) attrs.set("_class", scope_.colocation);
  const uint32_t signature =
      signatures_.intern(*const_op_, signatures_.intern(attrs),
                         {signatures_.intern(TensorType{value.dtype(), value.shape()})}, 0);
  if (common) scalar_signatures_.emplace(value.dtype(), signature);
  return signature;
}

uint32_t Graph::store_constant(const Tensor& value, int64_t stored_elements) {
  if (is_plain_scalar(value.dtype(), value.shape())) {
    uint64_t bits = 0;
    std::memcpy(&bits, value.bytes(), static_cast<size_t>(dtype_size(value.dtype())));
    return scalars_.push_back(bits);
  }
  if (!is_plain(value.dtype()) && value.dtype() != DType::kString) {
    throw Error("TypeError", cat("A ", dtype_name(value.dtype()), " tensor cannot be a constant."));
  }
  charge_.grow(int64_t{sizeof(Constant) + sizeof(Buffer)});
  constants_.push_back({value, std::min(stored_elements, value.size())});
  return static_cast<uint32_t>(constants_.size() - 1);
}

/// Only a run of nodes with the same placement shares an entry, which costs no search.
uint32_t Graph::placement_in(ContextId context) {
  if (context == kRootContext && scope_.device.empty()) return 0;
  const auto device = static_cast<uint32_t>(
      std::find(devices_.begin(), devices_.end(), scope_.device) - devices_.begin());
  if (device == devices_.size()) devices_.push_back(scope_.device);
  if (placements_.back().context != context || placements_.back().device != device) {
    charge_.grow(int64_t{sizeof(Placement)});
    placements_.push_back({context, device});
  }
  return static_cast<uint32_t>(placements_.size() - 1);
}

uint32_t Graph::store_controls(std::span<const NodeId> control_inputs) {
  if (control_inputs.empty()) return 0;
  std::vector<NodeId> counted{static_cast<NodeId>(control_inputs.size())};
  counted.insert(counted.end(), control_inputs.begin(), control_inputs.end());
  return controls_.append(counted);
}

NodeId Graph::append(uint32_t signature, uint32_t inputs, Name name, ContextId context,
                     std::span<const NodeId> control_inputs) {
  const NodeId id = rows_.push_back({signature, placement_in(context), inputs,
                                     store_controls(control_inputs), name, scope_.origin});
  const OpDef& op = *signatures_[signature].op;
  stateful_ = stateful_ || op.is_stateful();
  ++totals_.nodes;
  ++totals_.ops[op.index];
  totals_.node_bytes += node(id).bytes();
  return id;
}

}  // namespace graphloop::graph
