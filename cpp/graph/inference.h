// Checks one application of an op and works out its attributes and output types. It needs no graph,
// since eager ops go through it too.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "graph/op_def.h"
#include "graph/tensor_type.h"

namespace graphloop::graph {

/// More integers than this are data, which inference does not follow.
inline constexpr int64_t kMostKnownInts = 4096;

/// The elements of an integer scalar or vector, each of which may be unknown.
using PartialInts = std::vector<std::optional<int64_t>>;

/// The same integers, if none is missing.
std::optional<Ints> all_known(const std::optional<PartialInts>& ints);

/// The elements of an integer tensor, unless there are too many for a shape or a list of sizes.
std::optional<PartialInts> ints_of(const Tensor& tensor);

/// What inference may ask about an op's inputs. Lists are flattened.
class Operands {
 public:
  Operands() = default;
  Operands(const Operands&) = delete;
  Operands& operator=(const Operands&) = delete;
  virtual ~Operands() = default;

  /// Of the node, for messages.
  virtual std::string name() const = 0;

  virtual size_t size() const = 0;
  virtual const TensorType& type(size_t input) const = 0;

  /// The elements of an integer input in row-major order, as far as they are known.
  virtual std::optional<PartialInts> ints(size_t input) const = 0;

  /// The whole value, if it is known.
  virtual std::optional<Tensor> value(size_t input) const = 0;
};

struct Inference {
  Attrs attrs;  ///< Those given, those inferred, and the defaults of the rest.
  std::vector<TensorType> outputs;
};

/// Throws TypeError for a wrong dtype, attribute or number of inputs, and ValueError for shapes
/// that do not fit. An int is accepted for a float attribute, and an empty list for any list.
/// Attributes whose names start with an underscore pass unchecked.
Inference infer(const OpDef& op, const Operands& inputs, Attrs attrs);

/// For an eager op: every shape and value is known, and faults are InvalidArgumentErrors.
Inference infer(const OpDef& op, std::span<const Tensor> inputs, Attrs attrs);

}  // namespace graphloop::graph
