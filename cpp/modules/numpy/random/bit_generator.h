// The two sources of random bits: MT19937 behind `np.random.seed` and `RandomState`, and PCG64
// behind `default_rng`. Each hands out its bits in NumPy's order, so a seed gives NumPy's numbers.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <variant>

#include "python/stdlib/mersenne_twister.h"

namespace graphloop::modules::numpy {

/// O'Neill's PCG XSL RR 128/64.
class Pcg64 {
 public:
  /// The high and low words of the starting state, then those of the stream.
  explicit Pcg64(std::span<const uint64_t, 4> seed);

  uint64_t next();

 private:
  // It lives in a Python object, and those are aligned to 8 bytes in WebAssembly.
  __extension__ using Wide [[gnu::aligned(8)]] = unsigned __int128;

  Wide state_ = 0;
  Wide increment_;
};

class BitGenerator {
 public:
  explicit BitGenerator(const python::MersenneTwister& twister) : source_(twister) {}
  explicit BitGenerator(const Pcg64& pcg) : source_(pcg) {}

  /// Null unless this is the legacy generator, whose distributions NumPy has frozen.
  const python::MersenneTwister* twister() const {
    return std::get_if<python::MersenneTwister>(&source_);
  }
  bool is_legacy() const { return twister() != nullptr; }

  uint32_t next32();
  uint64_t next64();
  /// In [0, 1).
  double next_double();

  /// The polar method makes normal deviates in pairs.
  std::optional<double> spare_normal;

 private:
  std::variant<python::MersenneTwister, Pcg64> source_;
  std::optional<uint32_t> spare_half_;
};

/// Uniform integers from 0 to a bound. Those of a narrow type are cut from one 32-bit word.
class BoundedIntegers {
 public:
  /// `width` is 1, 8, 16, 32 or 64 bits. Rejection is by mask, or else by Lemire's product.
  BoundedIntegers(BitGenerator& bits, int width, bool by_mask)
      : bits_(bits), width_(width), by_mask_(by_mask) {}

  uint64_t next(uint64_t most);

 private:
  uint64_t take(int width);

  BitGenerator& bits_;
  int width_;
  bool by_mask_;
  uint32_t word_ = 0;
  int bits_left_ = 0;
};

}  // namespace graphloop::modules::numpy
