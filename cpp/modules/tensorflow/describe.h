// What a Python value is to TensorFlow, for code that studies a program without running it further.
#pragma once

#include <cstdint>

#include "graph/ids.h"
#include "modules/observer.h"
#include "python/object/value.h"
#include "tensor/tensor.h"

namespace graphloop::modules {

struct Description {
  enum class Kind : uint8_t {
    kOther,
    kGraphTensor,
    kEagerTensor,
    kVariable,
    kOperation,
    kArray,
    kNumpyScalar,
    kSession,
    kGraph,
  };

  Kind kind = Kind::kOther;
  DType dtype = DType::kInvalid;
  Shape shape{};
  /// Of an eager tensor or variable, an array or a NumPy scalar, if a tensor can hold it.
  Tensor data{};
  /// Of whatever is symbolic, and of a session or a graph.
  const GraphInfo* graph = nullptr;
  /// Of a graph tensor, of a variable's handle, or an operation's node.
  graph::Output output{};
};

/// Never asks, and runs no Python.
Description describe(python::Vm& vm, const python::Value& value);

}  // namespace graphloop::modules
