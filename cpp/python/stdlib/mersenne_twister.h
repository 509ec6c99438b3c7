// MT19937 with the seedings that CPython's `random` and NumPy's `RandomState` use, so that a seed
// gives their sequences. `std::mt19937` has neither the array seeding nor a readable state.
#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace graphloop::python {

class MersenneTwister {
 public:
  static constexpr uint32_t kSize = 624;

  struct State {
    std::array<uint32_t, kSize> key{};
    uint32_t position = kSize;
  };

  // `init_genrand`: what `np.random.seed(int)` does.
  explicit MersenneTwister(uint32_t seed = 0);
  // `init_by_array`: what `random.seed(int)` and `np.random.seed(array)` do. `key` is not empty.
  explicit MersenneTwister(std::span<const uint32_t> key);
  explicit MersenneTwister(const State& state) : state_(state) {}

  uint32_t next();
  // In [0, 1), with 53 random bits from two words.
  double next_double();

  const State& state() const { return state_; }

 private:
  void refill();

  State state_;
};

}  // namespace graphloop::python
