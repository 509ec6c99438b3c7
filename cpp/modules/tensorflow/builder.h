// The one way from Python values to ops: it finds the graph that they belong in, converts them to
// tensors under TensorFlow's names, and then adds a node, or runs the op if there is no graph.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "graph/graph.h"
#include "modules/tensorflow/objects.h"
#include "python/object/value.h"

namespace graphloop::modules {

/// "outer/name/", or "" for the root.
std::string scope_path(const graph::Graph& graph, graph::Name name);

/// What `with scope(...) as name` yields: a name that is already unique, taken as it stands.
class ScopeName final : public python::Object {
 public:
  static const python::TypeSpec kType;
  ScopeName(GraphRecord& graph, graph::Name name) : graph(graph), name(name) {}

  std::string text() const { return scope_path(graph.graph(), name); }

  GraphRecord& graph;
  const graph::Name name;
};

/// A name that the program may have given, and the one to use if it did not.
struct NameRequest {
  NameRequest(const char* fallback) : fallback(fallback) {}
  NameRequest(std::string_view fallback) : fallback(fallback) {}
  NameRequest(const python::Value& given, std::string_view fallback)
      : given(given.given() ? &given : nullptr), fallback(fallback) {}

  const python::Value* given = nullptr;
  std::string_view fallback;
};

/// The dtype that a conversion must give, or else should give if the value allows.
struct Wanted {
  std::optional<DType> dtype = std::nullopt;
  std::optional<DType> hint = std::nullopt;
};

/// Lives for one native call, and puts the graph's name scope back when it ends.
class Builder {
 public:
  /// Builds in the function being traced, else in the graph of the symbolic tensors among
  /// `values` or the lists among them, else in the current graph, else eagerly.
  Builder(python::Vm& vm, std::span<const python::Value> values);
  Builder(const Builder&) = delete;
  Builder& operator=(const Builder&) = delete;
  ~Builder();

  python::Vm& vm() const { return vm_; }
  bool is_eager() const { return record_ == nullptr; }
  /// Null when eager.
  GraphRecord* record() const { return record_; }

  /// A new name in the current name scope. Eagerly, names mean nothing.
  graph::Name unique_name(NameRequest request);
  /// Makes a new name the name scope, and returns it.
  graph::Name enter(NameRequest request);

  /// `tf.convert_to_tensor`. A list that holds tensors is packed, a variable is read, and slices
  /// are added up.
  python::Value convert(const python::Value& value, Wanted wanted, NameRequest name = "");
  /// A Const, or an eager tensor. See `Graph::add_constant` for `stored_elements`.
  python::Value constant(Tensor value, NameRequest name,
                         std::optional<int64_t> stored_elements = std::nullopt);

  /// A tensor of unknown shape, which stands for what a sketch cannot build. Not when eager.
  python::Value unknown(DType dtype, Unknown kind);

  /// Makes an op of inputs that are tensors already, with lists flattened. The result is as for
  /// `apply`.
  python::Value emit(const graph::OpDef& op, graph::Name name,
                     std::span<const python::Value> tensors, const graph::Attrs& attrs = {});
  /// Makes an op as `tf.raw_ops` does, of one value or list for each of its inputs. The result is a
  /// tensor; a list if the op may have several; or, if it has none, the Operation (eagerly, None).
  python::Value apply(const graph::OpDef& op, NameRequest name,
                      std::span<const python::Value> inputs, const graph::Attrs& attrs = {});

  /// Any tensor as one of this graph, captured if it comes from outside. Not when eager.
  graph::Output output_of(const python::Value& tensor, NameRequest name = "Const");

 private:
  class NestedScope;

  bool holds_unknown(const python::Value& value, int depth) const;
  python::Value convert_unknown(const python::Value& value, Wanted wanted);
  python::Value read(const VariableCore& variable);
  python::Value pack(std::span<const python::Value> items, DType dtype, NameRequest name);
  graph::Output capture(const python::Value& eager, NameRequest name);
  python::Value add_node(const graph::OpDef& op, graph::Name name,
                         std::span<const python::Value> tensors, const graph::Attrs& attrs);
  python::Value run_now(const graph::OpDef& op, std::span<const python::Value> tensors,
                        const graph::Attrs& attrs);

  python::Vm& vm_;
  Runtime& runtime_;
  GraphRecord* record_;
  graph::Name outer_scope_;
};

/// A new name in the current name scope of a graph. Raises ValueError for one that is not valid.
graph::Name unique_name_in(python::Vm& vm, GraphRecord& record, NameRequest request);

/// The graph that a Builder of these values would build in. Null for eager execution.
GraphRecord* graph_for(python::Vm& vm, std::span<const python::Value> values);

/// One value or list for each of `op`'s inputs, as tensors with the lists flattened. What is not
/// yet a tensor takes the dtype that the op and its other inputs call for.
std::vector<python::Value> convert_inputs(Builder& builder, const graph::OpDef& op,
                                          std::span<const python::Value> inputs,
                                          const graph::Attrs& attrs);

/// Python's keyword arguments as attributes of `op`. Those that are None are left out. May ask.
graph::Attrs to_attrs(python::Vm& vm, const graph::OpDef& op, const python::Args& keywords);
python::Value wrap_attr(python::Vm& vm, const graph::AttrValue& value);

}  // namespace graphloop::modules
