// What a graph does for every node: adding it, and reading back what is not simply a column.
#include "graph/graph.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "base/error.h"
#include "base/text.h"
#include "graph/control_flow.h"
#include "graph/node_def.h"

namespace graphloop::graph {
namespace {

/// Inference is remembered for ops with up to this many inputs.
constexpr size_t kMostRememberedInputs = 6;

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

NodeId Graph::add(const OpDef& op, std::span<const Output> inputs, const Attrs& attrs, Name name) {
  check_not_finalized();
  const uint32_t signature = signature_for(op, inputs, attrs, name);
  const bool chained = kind_ == Kind::kFunction && op.state >= State::kOrdered;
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

  return infer_signature(op, inputs, attrs, name, question);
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
  record_bytes(id);
  return id;
}

int64_t Graph::count_bytes(NodeId id) const {
  const Node counted = node(id);
  int64_t attr_bytes = signatures_[rows_[id].signature].bytes;
  if (counted.is_constant()) {
    // A scalar's bits are read in place, since making a tensor of them could meet the budget.
    const TensorType& value_type = type(counted.output());
    attr_bytes += is_plain_scalar(value_type.dtype, value_type.shape)
                      ? scalar_attr_bytes(value_type.dtype, scalars_[rows_[id].inputs])
                      : value_attr_bytes(counted.value(), counted.stored_elements());
  }
  return node_bytes(counted, attr_bytes);
}

void Graph::record_bytes(NodeId id) {
  const int64_t bytes = count_bytes(id);
  rows_[id].bytes = static_cast<uint32_t>(std::min<int64_t>(bytes, kUncounted));
  totals_.node_bytes += bytes;
}

}  // namespace graphloop::graph
