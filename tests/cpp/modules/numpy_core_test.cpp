// What the recorded NumPy programs cannot see: who shares a buffer, and what the budget is charged.
#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <cstdint>
#include <vector>

#include "base/error.h"
#include "modules/numpy/core/array.h"
#include "modules/numpy/core/ufunc.h"

namespace graphloop::modules::numpy {
namespace {

Tensor six_counts(Budget& budget) { return Tensor::vector<int64_t>(budget, {0, 1, 2, 3, 4, 5}); }

void fill_with(const Array& array, int64_t value) {
  assign(array, Array::from_number(array.budget(), Number::integer(value)));
}

TEST_CASE("an array shares a tensor's buffer until it is written to") {
  Budget budget;
  const Tensor constant = six_counts(budget);
  const Array array = Array::from_tensor(budget, constant);
  const Array view = array.narrowed(0, 4, 2);
  CHECK(array.bytes() == constant.bytes());

  fill_with(view, 9);
  CHECK(constant.to_ints() == std::vector<int64_t>{0, 1, 2, 3, 4, 5});
  CHECK(array.to_tensor().to_ints() == std::vector<int64_t>{0, 1, 2, 3, 9, 9});
}

TEST_CASE("a tensor made from an array keeps its value when the array changes") {
  Budget budget;
  const Array array = Array::from_tensor(budget, six_counts(budget));
  const Tensor before = array.to_tensor();
  CHECK(before.bytes() == array.bytes());

  apply(ufunc_named("add"), Kind::kInt64, std::array{array, array}, array);
  CHECK(before.to_ints() == std::vector<int64_t>{0, 1, 2, 3, 4, 5});
  CHECK(array.to_tensor().to_ints() == std::vector<int64_t>{0, 2, 4, 6, 8, 10});
}

TEST_CASE("a tensor made from a slice does not hold the whole buffer") {
  Budget budget;
  const Array array = Array::from_tensor(budget, six_counts(budget));
  CHECK(array.narrowed(0, 0, 2).to_tensor().buffer()->size() == 16);
}

TEST_CASE("reshaping gives a view exactly when the strides allow one") {
  Budget budget;
  const Array table = Array::from_tensor(budget, six_counts(budget)).reshaped({2, 3});
  CHECK(table.narrowed(1, 1, 1).reshaped({1, 2}).storage == table.storage);
  const Array flat = table.transposed().reshaped({6});
  CHECK(flat.storage != table.storage);
  CHECK(flat.to_tensor().to_ints() == std::vector<int64_t>{0, 3, 1, 4, 2, 5});
}

TEST_CASE("arrays are charged while they live, and refused past the budget") {
  Budget budget(1000);
  for (const Kind kind : {Kind::kFloat64, Kind::kObject}) {
    {
      const Array array = Array::allocate(budget, kind, {10});
      CHECK(budget.used() >= 80);
    }
    CHECK(budget.used() == 0);
    CHECK_THROWS_AS(Array::allocate(budget, kind, {1000}), LimitError);
    CHECK_THROWS_AS(Array::allocate(budget, kind, {INT64_MAX, 2, 0}), Error);
  }
}

TEST_CASE("every float16 survives a round trip, and ties round to even") {
  int changed = 0;
  for (uint32_t pattern = 0; pattern <= UINT16_MAX; ++pattern) {
    const auto bits = static_cast<uint16_t>(pattern);
    const Number half(Kind::kFloat16, Kind::kFloat16, &bits);
    const Number again = half.to(Kind::kFloat64).to(Kind::kFloat16);
    if (!std::isnan(half.to_double()) && again.bytes != half.bytes) ++changed;
  }
  CHECK(changed == 0);
  CHECK(Number::real(2049).to(Kind::kFloat16).to_double() == 2048);
  CHECK(Number::real(2051).to(Kind::kFloat16).to_double() == 2052);
  CHECK(std::isinf(Number::real(65520).to(Kind::kFloat16).to_double()));
}

}  // namespace
}  // namespace graphloop::modules::numpy
