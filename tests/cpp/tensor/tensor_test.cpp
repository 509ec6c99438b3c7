// Shapes, buffers and casts.
#include "tensor/tensor.h"

#include <catch2/catch_test_macros.hpp>
#include <cmath>

#include "base/error.h"
#include "tensor/cast.h"

using namespace graphloop;

TEST_CASE("partial shapes merge, relax and broadcast as in TensorFlow") {
  CHECK(Shape{-1, 3}.merge({2, -1}) == Shape{2, 3});
  CHECK_FALSE(Shape{2}.merge({3}));
  CHECK(Shape{2, 3}.relax({4, 3}).to_string() == "[?,3]");
  CHECK_FALSE(Shape{2}.relax({2, 2}).has_rank());
  CHECK(broadcast_shapes({-1, 1, -1}, {4, 1}) == Shape{-1, 4, -1});
  CHECK(broadcast_shapes({-1}, {5}) == Shape{5});
  CHECK_FALSE(broadcast_shapes({2}, {3}));
}

TEST_CASE("a shared buffer is charged once") {
  Budget budget;
  {
    const Tensor flat = Tensor::zeros(budget, DType::kFloat32, {6});
    const Tensor grid = flat.reshaped({2, 3});
    CHECK(budget.used(Use::kTensors) == 24);
    CHECK_FALSE(grid.is_unique());
    CHECK(grid.clone(budget).to_ints() == grid.to_ints());
  }
  CHECK(budget.used() == 0);
}

TEST_CASE("an absurd shape is refused before anything is allocated") {
  Budget budget;
  const int64_t huge = int64_t{1} << 40;
  CHECK_THROWS_AS(Tensor(budget, DType::kFloat32, {huge, huge}), LimitError);
  CHECK_THROWS_AS(Tensor::zeros(budget, DType::kString, {huge}), LimitError);
  CHECK_THROWS_AS(Tensor(budget, DType::kFloat32, {-2}), Error);
}

TEST_CASE("casts truncate, wrap and saturate as on x86") {
  Budget budget;
  const Tensor floats = Tensor::vector<float>(budget, {-1.7F, 0, 300.5F, 3e9F, NAN});
  using Ints = std::vector<int64_t>;
  CHECK(cast(budget, floats, DType::kInt32).to_ints() == Ints{-1, 0, 300, INT32_MIN, INT32_MIN});
  CHECK(cast(budget, floats, DType::kUInt8).to_ints() == Ints{255, 0, 44, 0, 0});
  CHECK(cast(budget, floats, DType::kBool).to_ints() == Ints{1, 0, 1, 1, 1});
}
