// The op table. One entry holds all that the graph knows of an op: TensorFlow's signature, a shape
// rule, a gradient and, for an elementwise op, its formula. The entries are in graph/ops/.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "graph/attrs.h"
#include "graph/formula.h"

namespace graphloop::graph {

class ShapeContext;
class GradientContext;

using ShapeRule = void (*)(ShapeContext&);
using GradientRule = void (*)(GradientContext&);

/// An input or output. Exactly one of `dtype`, `type_attr` and `type_list_attr` is set.
struct ArgDef {
  std::string_view name;
  std::optional<DType> dtype;
  std::string_view type_attr;       ///< "T"
  std::string_view type_list_attr;  ///< A list of tensors of mixed dtypes, such as "Tin".
  std::string_view number_attr;     ///< A list of this many tensors of one dtype, such as "N".
  bool is_ref = false;

  bool is_list() const { return !number_attr.empty() || !type_list_attr.empty(); }
};

struct AttrDef {
  std::string_view name;
  AttrKind kind;
  std::optional<AttrValue> default_value;
  DTypes allowed;         ///< For a type; empty allows any.
  bool inferred = false;  ///< Follows from the inputs (T, N, Tidx), so callers leave it out.
};

enum class State : uint8_t {
  kPure,     ///< The outputs depend on the inputs alone.
  kRandom,   ///< Draws anew each time, but may be pruned and reordered.
  kHandle,   ///< Names or makes a resource; neither reads nor changes one.
  kOrdered,  ///< Reads or advances state: in a function, runs in program order.
  kChanges,  ///< The same, and sets a variable or prints.
};

struct OpDef {
  std::string_view name;
  uint16_t index = 0;  ///< Its position in `all_ops()`, for tables kept by other layers.
  std::vector<ArgDef> inputs;
  std::vector<ArgDef> outputs;
  std::vector<AttrDef> attrs;
  State state = State::kPure;
  ShapeRule shape = nullptr;
  GradientRule gradient = nullptr;  ///< Null if TensorFlow would raise LookupError.
  Formula formula;                  ///< Empty unless elementwise. Inputs broadcast as in NumPy.

  bool is_stateful() const { return state != State::kPure; }
  bool is_elementwise() const { return !formula.empty(); }

  /// Whether a gradient flows through it, rather than stopping or raising.
  bool is_differentiable() const;

  /// Null if absent.
  const AttrDef* find_attr(std::string_view attr) const;
};

/// Immutable, so OpDefs can be compared by address and kept for ever.
std::span<const OpDef> all_ops();

/// Null if there is no such op.
const OpDef* find_op(std::string_view name);

/// Throws NotFoundError if there is no such op.
const OpDef& op_def(std::string_view name);

/// How many tensors an argument stands for, given a node's attributes.
size_t arg_size(const ArgDef& arg, const Attrs& attrs);

}  // namespace graphloop::graph
