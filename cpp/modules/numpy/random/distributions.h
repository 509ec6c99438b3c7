// The distributions whose draws use a varying number of bits. The package builds the others from
// these with array arithmetic. Each is the published algorithm that NumPy uses, drawing in the
// same order, since anything else would give other numbers for the same seed.
#pragma once

#include <array>
#include <cstdint>

#include "modules/numpy/random/bit_generator.h"

namespace graphloop::modules::numpy {

/// Marsaglia and Tsang's 256 layers of equal area under a falling density.
struct Ziggurat {
  Ziggurat(double (*density)(double), double (*inverse)(double), double tail, double area);

  double tail;
  std::array<double, 256> width{};
  std::array<double, 256> inner{};  ///< The share of a layer's width that is all under the curve.
  std::array<double, 256> height{};
};

/// Computed once for a run, which costs less than shipping them.
struct Ziggurats {
  Ziggurats();

  Ziggurat normal;
  Ziggurat exponential;
};

/// Parameters are in range: the package checks them.
class Sampler {
 public:
  Sampler(BitGenerator& bits, const Ziggurats& ziggurats) : bits_(bits), ziggurats_(ziggurats) {}

  double uniform() { return bits_.next_double(); }
  double normal() { return bits_.is_legacy() ? polar_normal() : ziggurat_normal(false); }
  /// `is_single` spends 32 bits a draw, as NumPy does for float32.
  double ziggurat_normal(bool is_single);
  double exponential();
  double gamma(double shape);
  double beta(double a, double b);
  double poisson(double mean);
  double binomial(double trials, double chance);

 private:
  double polar_normal();
  double small_gamma(double shape);
  double large_poisson(double mean);
  double binomial_by_inversion(double trials, double chance);
  double binomial_by_rejection(double trials, double chance);

  BitGenerator& bits_;
  const Ziggurats& ziggurats_;
};

}  // namespace graphloop::modules::numpy
