// The graph that TensorFlow would have built: append-only, never optimised, and stored by column,
// so that a million nodes take tens of megabytes and a fraction of a second.
//
// What nodes have in common (op, attributes, output types) is interned as a signature, and the
// inference that gives a signature is remembered, so adding one more `Mul` is a few appends.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/budget.h"
#include "base/origin.h"
#include "graph/column.h"
#include "graph/contexts.h"
#include "graph/ids.h"
#include "graph/inference.h"
#include "graph/names.h"
#include "graph/op_def.h"
#include "graph/scope.h"
#include "graph/signatures.h"
#include "graph/tensor_type.h"

namespace graphloop::graph {

class Graph;

/// A view of one node. It is two words, and valid for as long as its graph is.
class Node {
 public:
  Node(const Graph& graph, NodeId id) : graph_(&graph), id_(id) {}

  const Graph& graph() const { return *graph_; }
  NodeId id() const { return id_; }
  const OpDef& op() const;
  std::string name() const;
  Name stored_name() const;
  Origin origin() const;
  /// The reference is good until the next node is added.
  const std::string& device() const;
  ContextId context() const;

  /// The reference stays valid as the graph grows. Nodes alike share one Attrs.
  const Attrs& attrs() const;

  template <typename T>
  const T& attr(std::string_view name) const {
    return attrs().get<T>(name);
  }

  /// Lists are flattened. These spans stay valid as the graph grows.
  std::span<const Output> inputs() const;
  std::span<const NodeId> control_inputs() const;
  Output input(size_t index) const { return inputs()[index]; }

  uint32_t num_outputs() const;
  std::vector<Output> outputs() const;
  Output output(uint32_t index = 0) const { return {id_, index}; }

  bool is_constant() const;

  /// The value of a Const.
  Tensor value() const;

  /// How many leading elements of a Const's value its TensorProto spells out.
  int64_t stored_elements() const;

  /// What it adds to the GraphDef, exactly.
  int64_t bytes() const;

 private:
  const Graph* graph_;
  NodeId id_;
};

/// A tensor of the enclosing graph that a function's graph uses, and its Placeholder there.
struct Capture {
  Output outer;
  Output inner;
  std::optional<PartialInts> ints;  ///< What is known of its value, which may give shapes within.
};

/// Running totals, kept as nodes are added.
struct Totals {
  int64_t nodes = 0;
  int64_t node_bytes = 0;      ///< Of the NodeDefs; `graph_def_bytes` adds the rest of a GraphDef.
  int64_t constant_bytes = 0;  ///< Of the Consts' values in memory, were none of them shared.
  std::vector<int64_t> ops;    ///< Node counts, by `OpDef::index`.
};

class Graph {
 public:
  enum class Kind : uint8_t {
    kTopLevel,  ///< A tf.Graph: ops run only if something fetched depends on them.
    kFunction,  ///< A trace or a body: ops with effects are chained by control edges as they come.
  };

  /// `outer` is the graph that this one may capture from. It must live while captures are made.
  explicit Graph(Budget& budget, Kind kind = Kind::kTopLevel, Graph* outer = nullptr);

  // Reading.

  NodeId size() const { return static_cast<NodeId>(rows_.size()); }
  Node node(NodeId id) const { return {*this, id}; }
  Node node(Output output) const { return {*this, output.node}; }

  /// The reference stays valid as the graph grows.
  const TensorType& type(Output output) const;
  DType dtype(Output output) const { return type(output).dtype; }
  const Shape& shape(Output output) const { return type(output).shape; }

  /// "mul_7:0"
  std::string name(Output output) const;

  /// The first look-up indexes all the names, and later ones only those added since.
  std::optional<NodeId> find(std::string_view name) const;

  const Totals& totals() const { return totals_; }
  Budget& budget() const { return *budget_; }
  Kind kind() const { return kind_; }

  /// The functions that its nodes name, each once, in order of first use.
  std::span<const FunctionPtr> functions() const { return signatures_.functions(); }

  /// The structured record of its 1.x loops and conds.
  const Contexts& contexts() const { return contexts_; }
  Contexts& contexts() { return contexts_; }

  // Building. New nodes take their name scope, origin, device, colocation, control inputs and
  // control-flow context from `scope()`.

  Scope& scope() { return scope_; }
  const Scope& scope() const { return scope_; }
  Names& names() { return names_; }
  const Names& names() const { return names_; }

  /// A new name in the current name scope, for a node, a scope, or both.
  Name unique_name(std::string_view text) { return names_.unique(scope_.name, text); }

  /// Adds a node. See `infer` for `attrs` and the errors. Inside a 1.x loop or cond, tensors from
  /// outside are brought in by Enter and Switch nodes. Throws RuntimeError once finalized. An op
  /// that fails adds nothing.
  NodeId add(const OpDef& op, std::span<const Output> inputs, const Attrs& attrs, Name name);

  /// For brevity. The name defaults to the op's.
  NodeId add(std::string_view op, std::initializer_list<Output> inputs, const Attrs& attrs = {},
             std::string_view name = {});

  /// Adds a Const that shares `value`'s buffer. `tf.constant(0., shape=[9])` spells out only one
  /// element, which the last repeats to fill the shape: give that number as `stored_elements`.
  Output add_constant(const Tensor& value, Name name,
                      std::optional<int64_t> stored_elements = std::nullopt);

  /// `Tensor.set_shape`: merges in what is known. Throws ValueError on a contradiction.
  void refine_shape(Output output, const Shape& shape);

  /// Replaces what is known of a tensor, as when a Placeholder stands for a variable's handle.
  void set_type(Output output, const TensorType& type);

  /// Enters `tf.control_dependencies(nodes)`, which also marks each node with an attribute that
  /// counts towards the GraphDef's size. Leave it with `scope().pop_control_inputs()`.
  void push_control_dependencies(std::span<const NodeId> nodes);

  void finalize() { finalized_ = true; }
  void unfinalize() { finalized_ = false; }
  bool finalized() const { return finalized_; }

  // Functions.

  Graph* outer() const { return outer_; }

  /// `tensor`, of `owner`, as a tensor of this graph. `owner` is this graph or one that encloses
  /// it; each graph on the way gets a Placeholder, once. Throws ValueError for any other graph.
  Output capture(const Graph& owner, Output tensor);

  /// In order of first use.
  std::span<const Capture> captures() const { return captures_; }

  /// Adds a Placeholder of this type, outside any name scope and control dependencies.
  Output add_parameter(const TensorType& type, std::string_view name);

  /// The end of the chain of ops with effects, or kNoNode: running it runs them all, in order.
  NodeId last_effect() const { return last_effect_; }

  /// Whether any node is stateful, which decides between While and StatelessWhile and so on.
  bool is_stateful() const { return stateful_; }

  // For control flow and its gradients, which alone may touch what is already there.

  /// Like `add`, with exactly these inputs and control inputs, in this context.
  NodeId add_in_context(const OpDef& op, std::span<const Output> inputs, const Attrs& attrs,
                        Name name, ContextId context, std::span<const NodeId> control_inputs = {});

  /// Gives a node other inputs and attributes. Its outputs keep their types; more may follow.
  void rewire(NodeId id, std::span<const Output> inputs, const Attrs& attrs);

  /// Makes an existing Placeholder the capture of `outer`, which did not exist when it was needed.
  void adopt_capture(Output outer, Output inner);

  /// A graph with the same nodes under the same ids, and no outer graph.
  std::shared_ptr<Graph> copy() const;

 private:
  friend class Node;

  struct Row {
    uint32_t signature;
    uint32_t placement;
    uint32_t inputs;    ///< Where they start in `edges_`; for a Const, where its value is.
    uint32_t controls;  ///< Where their count, and then they, start in `controls_`.
    Name name;
    Origin origin;
    uint32_t bytes = 0;  ///< In the GraphDef. It is asked for by each reader of each node.
  };

  /// In `Row::bytes`, for a node that is too large for it.
  static constexpr uint32_t kUncounted = UINT32_MAX;

  struct Placement {
    ContextId context;
    uint32_t device;
  };

  struct Constant {
    Tensor value;
    int64_t stored_elements;
  };

  void check_not_finalized() const;
  uint32_t signature_for(const OpDef& op, std::span<const Output> inputs, const Attrs& attrs,
                         Name name);
  uint32_t infer_signature(const OpDef& op, std::span<const Output> inputs, const Attrs& attrs,
                           Name name, Signatures::Question question);
  uint32_t constant_signature(const Tensor& value);
  uint32_t store_constant(const Tensor& value, int64_t stored_elements);
  uint32_t placement_in(ContextId context);
  uint32_t store_controls(std::span<const NodeId> control_inputs);
  NodeId append(uint32_t signature, uint32_t inputs, Name name, ContextId context,
                std::span<const NodeId> control_inputs);
  int64_t count_bytes(NodeId id) const;
  /// Counts a node that is new or changed, and adds it to the total.
  void record_bytes(NodeId id);
  void replace(NodeId id, uint32_t signature, uint32_t inputs);
  Output capture_from_outer(Output tensor);

  Budget* budget_;
  const OpDef* const_op_;
  Kind kind_;
  Graph* outer_;
  Names names_;
  Scope scope_;
  Contexts contexts_;
  Signatures signatures_;
  Column<Row> rows_;
  Column<Output> edges_;
  Column<NodeId> controls_;
  Column<uint64_t> scalars_;  ///< The bits of numeric scalar Consts, which need no buffer each.
  std::vector<Constant> constants_;
  std::unordered_map<DType, uint32_t> scalar_signatures_;
  std::vector<Placement> placements_;
  std::vector<std::string> devices_;
  std::vector<Capture> captures_;
  std::unordered_map<uint64_t, Output> captured_;
  mutable std::unordered_map<uint64_t, NodeId> nodes_by_name_;
  mutable NodeId indexed_ = 0;
  mutable Charge charge_;
  Totals totals_;
  NodeId last_effect_ = kNoNode;
  bool stateful_ = false;
  bool finalized_ = false;
};

inline const OpDef& Node::op() const {
  return *graph_->signatures_[graph_->rows_[id_].signature].op;
}

inline const Attrs& Node::attrs() const {
  return *graph_->signatures_[graph_->rows_[id_].signature].attrs;
}

inline std::span<const Output> Node::inputs() const {
  const Graph::Row& row = graph_->rows_[id_];
  return graph_->edges_.run(row.inputs, graph_->signatures_[row.signature].num_inputs);
}

inline std::span<const NodeId> Node::control_inputs() const {
  const uint32_t start = graph_->rows_[id_].controls;
  return graph_->controls_.run(start + 1, graph_->controls_[start]);
}

inline uint32_t Node::num_outputs() const {
  return static_cast<uint32_t>(graph_->signatures_[graph_->rows_[id_].signature].outputs.size());
}

inline bool Node::is_constant() const { return &op() == graph_->const_op_; }

inline Name Node::stored_name() const { return graph_->rows_[id_].name; }

inline Origin Node::origin() const { return graph_->rows_[id_].origin; }

inline int64_t Node::bytes() const {
  const uint32_t bytes = graph_->rows_[id_].bytes;
  return bytes != Graph::kUncounted ? bytes : graph_->count_bytes(id_);
}

inline ContextId Node::context() const {
  return graph_->placements_[graph_->rows_[id_].placement].context;
}

inline const TensorType& Graph::type(Output output) const {
  return *signatures_[rows_[output.node].signature].outputs[output.index];
}

}  // namespace graphloop::graph
