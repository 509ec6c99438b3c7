// Checks a gradient against finite differences, and the shorthand that the cases are written in.
#pragma once

#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <functional>

#include "exec/session.h"
#include "graph/gradients.h"
#include "graph/gradients/value.h"
#include "tensor/cast.h"

namespace graphloop::graph::testing {

using X = const Values&;

struct GradientCase {
  std::string op;  ///< The op whose gradient it checks, or else a description.
  Shapes inputs;
  std::function<Value(X)> build;
  DType dtype = DType::kFloat64;
};

/// Distinct numbers between 0.1 and 0.9, so that no maximum is tied and no domain left.
inline std::vector<double> scattered(int64_t count, int64_t& drawn) {
  std::vector<double> numbers;
  numbers.reserve(static_cast<size_t>(count));
  for (int64_t i = 0; i < count; ++i) {
    numbers.push_back(0.1 + (0.8 * std::fmod(static_cast<double>(++drawn) * 0.6180339887, 1.0)));
  }
  return numbers;
}

class GradientCheck {
 public:
  GradientCheck(const GradientCase& test, bool static_shapes, exec::Backend backend)
      : test_(&test), runtime_(budget_, files_, {.backend = backend}) {
    Values inputs;
    for (const Shape& shape : test.inputs) {
      const Shape known = static_shapes ? shape : Shape::of_rank(shape.rank());
      xs_.push_back(graph_->add_parameter({test.dtype, known}, "x"));
      inputs.push_back(Value::backward(emitter_, xs_.back()));
      points_.push_back(scattered(shape.num_elements(), drawn_));
    }
    // The sine gives each element of the result a weight of its own.
    const Value result = cast_to(test.build(inputs), test.dtype);
    y_ = reduce_sum(reshape(op("Sin", {result}), Ints{-1}), index_scalar(result, 0)).use();
  }

  void run() {
    const bool is_double = test_->dtype == DType::kFloat64;
    const double step = is_double ? 1e-6 : 1e-2;
    const double tolerance = is_double ? 1e-5 : 5e-3;
    const std::vector<Gradient> grads = gradients(*graph_, {.ys = {y_}, .xs = xs_});
    for (size_t input = 0; input < xs_.size(); ++input) {
      REQUIRE(grads[input].values);
      const Tensor slopes = evaluate(grads[input].values);
      REQUIRE(slopes.shape() == test_->inputs[input]);
      for (int64_t i = 0; i < slopes.size(); ++i) {
        const double expected = slope(points_[input][static_cast<size_t>(i)], step);
        CAPTURE(input, i, expected, slopes.double_at(i));
        CHECK(std::abs(slopes.double_at(i) - expected) <= tolerance * (1 + std::abs(expected)));
      }
    }
  }

  bool uses(std::string_view op) const { return graph_->totals().ops[op_def(op).index] > 0; }

 private:
  double slope(double& coordinate, double step) {
    const double middle = coordinate;
    coordinate = middle + step;
    const double above = evaluate(y_).double_at(0);
    coordinate = middle - step;
    const double below = evaluate(y_).double_at(0);
    coordinate = middle;
    return (above - below) / (2 * step);
  }

  Tensor evaluate(Output fetch) {
    std::vector<exec::Feed> feeds;
    for (size_t i = 0; i < xs_.size(); ++i) {
      const Tensor point = Tensor::from<double>(budget_, test_->inputs[i], points_[i]);
      feeds.push_back({xs_[i], cast(budget_, point, test_->dtype)});
    }
    return session_.start({.fetches = {&fetch, 1}, .feeds = feeds}).finish()[0];
  }

  const GradientCase* test_;
  Budget budget_;
  Files files_{budget_};
  exec::Runtime runtime_;
  std::shared_ptr<Graph> graph_ = std::make_shared<Graph>(budget_);
  exec::Session session_{runtime_, graph_};
  Emitter emitter_{*graph_, *graph_};
  int64_t drawn_ = 0;
  std::vector<Output> xs_;
  std::vector<std::vector<double>> points_;
  Output y_;
};

inline Value ints(X x, const Ints& numbers) { return index_vector(x[0], numbers); }
inline Value one_int(X x, int64_t number) { return index_scalar(x[0], number); }
inline Value int_rows(X x, const Ints& numbers, int64_t width) {
  return reshape(ints(x, numbers), Ints{-1, width});
}
inline Value in(Value near, Output tensor) { return Value::backward(near.emitter(), tensor); }
inline Graph& graph_of(Value value) { return value.emitter().backward(); }
inline Value slope_of(Value y, Value x) {
  return in(y, gradients(graph_of(y), {.ys = {y.use()}, .xs = {x.use()}})[0].values);
}
inline Value in_order(X parts) { return (2 * parts[0]) + (parts[1] * parts[1]); }

}  // namespace graphloop::graph::testing
