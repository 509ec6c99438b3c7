// The notation that gradient rules are written in: tensors with operators, each use of which adds
// the nodes that the same expression would add in TensorFlow's Python.
#pragma once

#include <deque>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "graph/graph.h"

namespace graphloop::graph {

/// Where the nodes of a gradient go, and how they reach the values that the forward pass computed.
class Emitter {
 public:
  Emitter(const Graph& forward, Graph& backward) : forward_(&forward), backward_(&backward) {}
  Emitter(const Emitter&) = delete;
  Emitter& operator=(const Emitter&) = delete;
  virtual ~Emitter() = default;

  const Graph& forward() const { return *forward_; }
  Graph& backward() const { return *backward_; }

  /// A forward tensor as one that the gradient can use. In a loop, that keeps its every value.
  virtual Output recall(Output tensor) { return tensor; }

 protected:
  /// Ends the life of every Value that it has made.
  void forget_values() { values_.clear(); }

 private:
  friend class Value;

  /// What a Value points to.
  struct Held {
    Emitter* emitter;
    Output tensor;
    bool is_forward;
  };

  const Graph* forward_;
  Graph* backward_;
  std::deque<Held> values_;
};

/// A tensor of the forward pass or of the gradient. A forward one is recalled only when a node uses
/// it, so asking for its static shape or value costs nothing. The default is none.
///
/// It is one word, which WebAssembly passes in a register: anything larger goes through memory at
/// every use in every rule. What it points to lasts until the rule returns.
class Value {
 public:
  Value() = default;
  static Value forward(Emitter& emitter, Output tensor) { return {emitter, tensor, true}; }
  static Value backward(Emitter& emitter, Output tensor) { return {emitter, tensor, false}; }

  explicit operator bool() const { return held_ != nullptr && held_->tensor; }
  Emitter& emitter() const { return *held_->emitter; }

  const TensorType& type() const;
  DType dtype() const { return type().dtype; }
  const Shape& shape() const { return type().shape; }
  int rank() const { return shape().rank(); }

  /// Its elements, if it holds integers and all are known.
  std::optional<Ints> ints() const;

  /// As a tensor of the backward graph.
  Output use() const;

 private:
  Value(Emitter& emitter, Output tensor, bool is_forward);

  const Graph& graph() const;

  const Emitter::Held* held_ = nullptr;
};

using Values = std::vector<Value>;

/// Adds a node, and returns all its outputs. There must be at least one input.
Values op_list(std::string_view name, std::span<const Value> inputs, const Attrs& attrs = {});

/// Adds a node, and returns its first output.
Value op(std::string_view name, std::initializer_list<Value> inputs, const Attrs& attrs);
Value op(std::string_view name, std::initializer_list<Value> inputs);

// Constants, in the graph that `near` is for.

/// Of `near`'s dtype.
Value scalar(Value near, double number);
Value index_scalar(Value near, int64_t number, DType dtype = DType::kInt32);
Value index_vector(Value near, const Ints& numbers, DType dtype = DType::kInt32);

/// `number` throughout a fully known shape.
Value filled(Value near, DType dtype, const Shape& shape, double number);

Value operator-(Value x);
Value operator+(Value x, Value y);
Value operator-(Value x, Value y);
Value operator*(Value x, Value y);
Value operator/(Value x, Value y);
Value operator%(Value x, Value y);
inline Value operator+(double x, Value y) { return scalar(y, x) + y; }
inline Value operator-(double x, Value y) { return scalar(y, x) - y; }
inline Value operator-(Value x, double y) { return x - scalar(x, y); }
inline Value operator*(double x, Value y) { return scalar(y, x) * y; }

// Each of these is a Const where the static shape allows.
Value shape_of(Value x, DType dtype = DType::kInt32);
Value size_of(Value x);
Value rank_of(Value x);

/// For a variable's handle, these are of the variable.
Value zeros_like(Value x);
Value ones_like(Value x);

/// Always a Fill of x's shape, where TensorFlow makes one.
Value fill_as(Value x, double number);

Value cast_to(Value x, DType dtype);
Value reshape(Value x, Value shape);
Value reshape(Value x, const Ints& shape);
Value expand_dims(Value x, int64_t axis);
Value concat(Values parts, Value axis);
Value reduce_sum(Value x, Value axes, bool keep_dims = false);

Value gather(Value params, Value indices);
Value range(Value start, Value limit);
Value range(Value limit);

// `vector[first:]`, `vector[:end]` and `vector[index]`. A bound that is a tensor has shape [1].
Value elements_from(Value vector, int64_t first);
Value elements_from(Value vector, Value first);
Value elements_before(Value vector, Value end);
Value element_of(Value vector, int64_t index);

}  // namespace graphloop::graph
