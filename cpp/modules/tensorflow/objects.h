// The native classes of `tensorflow`, and the ways between them and the engine's own types.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "graph/graph.h"
#include "modules/tensorflow/runtime.h"
#include "python/object/native.h"
#include "python/object/value.h"
#include "tensor/tensor.h"

namespace graphloop::modules {

// ---- Types and shapes ----

class DTypeObject final : public python::Object {
 public:
  static const python::TypeSpec kType;
  DTypeObject(DType dtype, bool is_ref) : dtype(dtype), is_ref(is_ref) {}

  const DType dtype;
  const bool is_ref;
};

python::Value wrap_dtype(python::Vm& vm, DType dtype, bool is_ref = false);
/// `tf.as_dtype(value)`. Raises TypeError.
python::Value as_dtype_object(python::Vm& vm, const python::Value& value);
/// The same, without the mark of a reference.
DType to_dtype(python::Vm& vm, const python::Value& value);
/// The same, and nothing for None.
std::optional<DType> to_optional_dtype(python::Vm& vm, const python::Value& value);
/// "float32" or "float32_ref".
std::string dtype_text(DType dtype, bool is_ref);

class DimensionObject final : public python::Object {
 public:
  static const python::TypeSpec kType;
  explicit DimensionObject(int64_t size) : size(size) {}

  const int64_t size;  ///< Or Shape::kUnknown.
};

/// A size, or Shape::kUnknown for None. Raises for a negative one. May ask.
int64_t to_dimension(python::Vm& vm, const python::Value& value);
python::Value size_or_none(int64_t size);

class ShapeObject final : public python::Object {
 public:
  static const python::TypeSpec kType;
  explicit ShapeObject(const Shape& shape) : shape(shape) {}

  const Shape shape;
};

python::Value wrap_shape(python::Vm& vm, const Shape& shape);
/// `tf.TensorShape(value)`: None has no rank, and a lone number is a vector's length. May ask.
Shape to_shape(python::Vm& vm, const python::Value& value);
/// As `str` gives it in the run's mode: "(?, 3)" or "(None, 3)".
std::string shape_text(python::Vm& vm, const Shape& shape);

// ---- Graphs ----

/// `GraphCore(kind="graph" | "trace" | "body", name, outer)`, the base of `tf.Graph`.
class GraphObject final : public python::Object {
 public:
  static const python::TypeSpec kType;

  GraphRecord* record = nullptr;  ///< Set by `__init__`.
};

/// Raises TypeError for anything but a graph.
GraphRecord& to_graph(const python::Value& value);

class OperationObject final : public python::Object {
 public:
  static const python::TypeSpec kType;
  OperationObject(GraphRecord& graph, graph::NodeId id);
  ~OperationObject() override;

  graph::Node node() const { return graph.graph().node(id); }

  GraphRecord& graph;
  const graph::NodeId id;
};

python::Value wrap_operation(python::Vm& vm, GraphRecord& graph, graph::NodeId id);

/// The `_class` entries that a node colocated with this one gets.
graph::Strings colocation_groups(graph::Node node);

/// `graph.as_graph_element(value)`: the SymbolicTensor or Operation of `graph` that a tensor, an
/// operation, a variable or a name stands for. Raises TypeError, ValueError or KeyError.
python::Value graph_element(python::Vm& vm, GraphRecord& graph, const python::Value& value);

// ---- Tensors ----

class TensorObject : public python::Object {
 public:
  static const python::TypeSpec kType;

  DType dtype() const;
  const Shape& shape() const;
  bool is_ref() const;
};

class SymbolicTensor final : public TensorObject {
 public:
  static const python::TypeSpec kType;
  SymbolicTensor(GraphRecord& graph, graph::Output output);
  ~SymbolicTensor() override;

  const graph::TensorType& tensor_type() const { return graph.graph().type(output); }
  std::string name() const { return graph.graph().name(output); }

  GraphRecord& graph;
  const graph::Output output;
};

/// What an eager handle to a variable says of that variable.
struct VariableTraits {
  graph::HandleData data;
  bool trainable;
};

class EagerTensor final : public TensorObject {
 public:
  static const python::TypeSpec kType;
  explicit EagerTensor(Tensor value) : value(std::move(value)) {}

  /// The type of a Placeholder that stands for it.
  graph::TensorType tensor_type() const;

  const Tensor value;
  std::unique_ptr<VariableTraits> variable;  ///< Set for a variable's handle.
};

python::Value wrap_output(python::Vm& vm, GraphRecord& graph, graph::Output output);
/// A list of all the outputs of a node.
python::Value wrap_outputs_of(python::Vm& vm, GraphRecord& graph, graph::NodeId node);
python::Value wrap_tensor(python::Vm& vm, Tensor value);

/// The native base of `tf.Variable`.
class VariableCore final : public python::Object {
 public:
  static const python::TypeSpec kType;

  /// Raises until `_bind` has been called.
  const python::Value& bound_handle() const;
  bool is_resource() const;

  python::Value handle;   ///< A VariableV2's output, or a resource.
  python::Value element;  ///< In a top-level graph, the read that was made with the variable.
  python::Value after;    ///< An Operation that each read must follow, if any.
  DType dtype = DType::kInvalid;
  Shape shape;
};

/// The native base of `tf.IndexedSlices`, which becomes dense wherever a tensor is wanted.
class SlicesCore final : public python::Object {
 public:
  static const python::TypeSpec kType;

  /// The values, the indices, and the dense shape unless it is None.
  std::span<const python::Value> tensors() const;

  std::array<python::Value, 3> parts;
};

/// Whether it is a tensor, a variable, or slices whose values are either.
bool is_tensor_like(const python::Value& value);
/// Of what `is_tensor_like`.
DType dtype_of(const python::Value& value);

}  // namespace graphloop::modules
