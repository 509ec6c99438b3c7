// What an expression was seen to evaluate to. It tells rules what a loop goes over, and a fix which
// edit is likely to fit. What holds for other inputs is for the facts to say.
#pragma once

#include <cstdint>

#include "graph/graph.h"
#include "tensor/shape.h"

namespace graphloop::advice {

enum class Kind : uint8_t {
  kUnseen,
  kOther,
  kNone,
  kText,
  kMapping,
  kRange,
  kBool,
  kInt,
  kFloat,
  kArray,  ///< Of NumPy, or one of its scalars.
  kEager,
  kTensor,
  kVariable,
  kOperation,
};

/// One value. A list or tuple, however nested, is described as if its leaves were stacked.
struct Sample {
  Kind kind = Kind::kUnseen;
  bool is_list = false;
  bool ragged = false;  ///< Its items differ in dtype or shape, so they could not be stacked.
  int64_t length = 0;   ///< Of a list or range.
  DType dtype = DType::kInvalid;  ///< For Python numbers, what TensorFlow would convert them to.
  Shape shape;
  double checksum = 0;    ///< Of numbers. It does not depend on their dtype or shape.
  uint64_t identity = 0;  ///< Of all else.
  uint32_t graph = 0;     ///< With `node`, a graph's tensor or a list's first. No record has these.
  graph::NodeId node = graph::kNoNode;
  bool holds_gradients = false;  ///< Set only on a list that a loop goes over.

  bool is_python_number() const { return !is_list && kind >= Kind::kBool && kind <= Kind::kFloat; }
  /// Numbers that are known to Python, which TensorFlow would make into a constant.
  bool is_data() const { return kind >= Kind::kBool && kind <= Kind::kArray && !ragged; }
  bool is_symbolic() const { return kind >= Kind::kTensor; }
  /// One tensor or variable, of a graph or not.
  bool is_tensor() const { return !is_list && kind >= Kind::kEager && kind <= Kind::kVariable; }
};

/// The samples of one expression, together.
struct Observed {
  Sample first;
  Sample last;
  int64_t samples = 0;
  int64_t evaluations = 0;
  bool varies = false;
  int64_t graph_bytes = 0;        ///< The size of all graphs, at the last sample.
  int64_t samples_at_growth = 0;  ///< How many samples there were when that last changed.
  Shape shape;  ///< The most specific one that covers every sample of the last one's kind.

  bool seen() const { return samples > 0; }
  /// Returns how many evaluations to skip: none at first, then ever more.
  uint32_t add(const Sample& sample, int64_t graph_bytes_now = 0);
};

}  // namespace graphloop::advice
