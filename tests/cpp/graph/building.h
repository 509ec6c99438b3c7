// Shorthand for building graphs in tests.
#pragma once

#include <catch2/catch_test_macros.hpp>
#include <functional>
#include <string>

#include "base/error.h"
#include "base/text.h"
#include "graph/graph.h"

namespace graphloop::graph::testing {

inline constexpr int64_t kAny = Shape::kUnknown;

struct Building {
  Budget budget;
  Graph graph{budget};

  Output add(std::string_view op, std::initializer_list<Output> inputs, const Attrs& attrs = {},
             std::string_view name = {}) {
    return {graph.add(op, inputs, attrs, name), 0};
  }
  Output input(const Shape& shape, DType dtype = DType::kFloat32) {
    return add("Placeholder", {}, {{"dtype", dtype}, {"shape", shape}});
  }
  Output constant(const Tensor& value) {
    return graph.add_constant(value, graph.unique_name("Const"));
  }
  Output number(int32_t value) { return constant(Tensor::scalar(budget, value)); }
  Output numbers(const std::vector<int32_t>& values) {
    return constant(Tensor::vector(budget, values));
  }
  std::string shape(Output tensor) const { return graph.shape(tensor).to_string(); }
  int64_t count(std::string_view op) const { return graph.totals().ops[op_def(op).index]; }
};

/// "ValueError: ...", or "" if nothing is thrown.
inline std::string error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return cat(error.type(), ": ", error.message());
  }
  return "";
}

}  // namespace graphloop::graph::testing
