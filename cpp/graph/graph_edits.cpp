// What a graph does now and then: starting, copying, inferring a new signature, changing a node
// that is already there, and capturing. It is apart from graph.cpp so that it is compiled for size.
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "graph/constant_value.h"
#include "graph/graph.h"

namespace graphloop::graph {
namespace {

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

}  // namespace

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

uint32_t Graph::infer_signature(const OpDef& op, std::span<const Output> inputs, const Attrs& attrs,
                                Name name, Signatures::Question question) {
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
  record_bytes(id);
}

Output Graph::add_parameter(const TensorType& type, std::string_view name) {
  const NodeId id =
      add_in_context(op_def("Placeholder"), {}, {{"dtype", type.dtype}, {"shape", type.shape}},
                     names_.unique({}, name), kRootContext);
  set_type({id, 0}, {type.dtype, type.shape, false, type.handle});
  return {id, 0};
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

}  // namespace graphloop::graph
