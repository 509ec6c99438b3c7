// Shorthand for building a graph and running it in tests.
#pragma once

#include <catch2/catch_test_macros.hpp>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/text.h"
#include "exec/eigen/summarize.h"
#include "exec/session.h"
#include "graph/control_flow.h"

namespace graphloop::exec::testing {

using graph::Attrs;
using graph::Output;
using Outputs = std::vector<Output>;

/// A tensor on one line: "[[1 2] [3 4]]".
inline std::string text(const Tensor& tensor) {
  std::string line;
  for (const char c : summarize_nested(tensor, -1)) {
    if (c != '\n' && (c != ' ' || !line.ends_with(' '))) line += c;
  }
  return line;
}

/// "InvalidArgumentError: ...", or "" if nothing is thrown.
inline std::string error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return cat(error.type(), ": ", error.message());
  }
  return "";
}

struct Running {
  explicit Running(Options options = {}) : runtime(budget, files, std::move(options)) {}

  Tensor floats(const Shape& shape, const std::vector<float>& values) {
    return Tensor::from<float>(budget, shape, values);
  }
  Tensor floats(const std::vector<float>& values) { return Tensor::vector(budget, values); }
  Tensor ints(const Shape& shape, const std::vector<int32_t>& values) {
    return Tensor::from<int32_t>(budget, shape, values);
  }
  Tensor ints(const std::vector<int32_t>& values) { return Tensor::vector(budget, values); }
  template <typename T>
  Tensor scalar(T value) {
    return Tensor::scalar(budget, value);
  }

  Output add(std::string_view op, std::initializer_list<Output> inputs, const Attrs& attrs = {}) {
    return {graph->add(op, inputs, attrs), 0};
  }
  Output constant(const Tensor& value) {
    return graph->add_constant(value, graph->unique_name("Const"));
  }
  template <typename T>
  Output number(T value) {
    return constant(scalar(value));
  }
  Output filled(int32_t size, float value) {
    return add("Fill", {constant(ints({size})), number(value)});
  }
  Output placeholder(const Shape& shape = Shape::unknown_rank()) {
    return add("Placeholder", {}, {{"dtype", DType::kFloat32}, {"shape", shape}});
  }
  /// A 1.x variable, initialised.
  Output variable(const Tensor& value) {
    const Output ref = add("VariableV2", {}, {{"dtype", value.dtype()}, {"shape", value.shape()}});
    run({add("Assign", {ref, constant(value)})});
    return ref;
  }
  /// `tensor`, once `first` has run.
  Output after(Output first, Output tensor) {
    graph->scope().push_control_inputs(std::array{first.node});
    const Output copy = add("Identity", {tensor});
    graph->scope().pop_control_inputs();
    return copy;
  }

  /// A 1.x loop of `turns` turns. The body is given the counter and then the state.
  Outputs loop(int32_t turns, Outputs state, const std::function<Outputs(const Outputs&)>& body) {
    state.insert(state.begin(), number(0));
    const Outputs merged = graph::begin_loop(*graph, state);
    const Outputs now = graph::begin_loop_body(*graph, add("Less", {merged[0], number(turns)}));
    Outputs next = body(now);
    next.insert(next.begin(), add("AddV2", {now[0], number(1)}));
    const Outputs last = graph::end_loop(*graph, next);
    return {last.begin() + 1, last.end()};
  }

  std::vector<Tensor> run(const Outputs& fetches, const std::vector<Feed>& feeds = {}) {
    return session.start({.fetches = fetches, .feeds = feeds}).finish();
  }
  std::string show(Output fetch, const std::vector<Feed>& feeds = {}) {
    return text(run({fetch}, feeds).front());
  }
  const Statistics& statistics() const { return runtime.statistics(); }

  Budget budget;
  Files files{budget};
  Runtime runtime;
  std::shared_ptr<graph::Graph> graph = std::make_shared<graph::Graph>(budget);
  Session session{runtime, graph};
};

}  // namespace graphloop::exec::testing
