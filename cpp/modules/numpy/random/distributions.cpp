#include "modules/numpy/random/distributions.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace graphloop::modules::numpy {
namespace {

double normal_density(double x) { return std::exp(-0.5 * x * x); }
double exponential_density(double x) { return std::exp(-x); }

/// Whether a point at this share of a layer's height is under the curve.
bool is_under(const Ziggurat& ziggurat, int layer, double share, double density) {
  const double floor = ziggurat.height[layer];
  return (ziggurat.height[layer - 1] - floor) * share + floor < density;
}

/// The tail of Stirling's series for log(x!).
double stirling_tail(double x) {
  const double square = x * x;
  return (13680 - (462 - (132 - (99 - 140 / square) / square) / square) / square) / x / 166320;
}

/// The last step of BTPE: whether to accept `y`, proposed at height `v`, when the mode is `m`.
bool accepts_binomial(double n, double p, double m, double y, double v) {
  const double q = 1 - p;
  const double variance = n * p * q;
  const double k = std::abs(y - m);
  if (k <= 20 || k >= variance / 2 - 1) {
    const double odds = p / q;
    double ratio = 1;
    for (int64_t step = 1; step <= static_cast<int64_t>(k); ++step) {
      const double factor = odds * (n + 1) / (std::min(m, y) + static_cast<double>(step)) - odds;
      ratio = m < y ? ratio * factor : ratio / factor;
    }
    return v <= ratio;
  }
  const double slack = k / variance * ((k * (k / 3 + 0.625) + 1.0 / 6) / variance + 0.5);
  const double estimate = -k * k / (2 * variance);
  const double level = std::log(v);
  if (level < estimate - slack) return true;
  if (level > estimate + slack) return false;
  const double z = n + 1 - m;
  const double w = n - y + 1;
  return level <= (m + 0.5) * std::log((m + 1) / (y + 1)) + (n - m + 0.5) * std::log(z / w) +
                      (y - m) * std::log(w * p / ((y + 1) * q)) + stirling_tail(m + 1) +
                      stirling_tail(z) + stirling_tail(y + 1) + stirling_tail(w);
}

}  // namespace

Ziggurat::Ziggurat(double (*density)(double), double (*inverse)(double), double tail, double area)
    : tail(tail) {
  width[0] = area / density(tail);
  inner[0] = tail / width[0];
  height[0] = 1;
  double edge = tail;
  for (int layer = 255; layer > 0; --layer) {
    width[layer] = edge;
    height[layer] = density(edge);
    edge = layer > 1 ? inverse(area / edge + height[layer]) : 0;
    inner[layer] = edge / width[layer];
  }
}

Ziggurats::Ziggurats()
    : normal(
          normal_density, [](double y) { return std::sqrt(-2 * std::log(y)); }, 3.6541528853610088,
          0.004928673233974655),
      exponential(
          exponential_density, [](double y) { return -std::log(y); }, 7.6971174701310497,
          0.003949659822581557) {}

double Sampler::polar_normal() {
  if (bits_.spare_normal) return *std::exchange(bits_.spare_normal, std::nullopt);
  while (true) {
    const double x = 2 * uniform() - 1;
    const double y = 2 * uniform() - 1;
    const double square = x * x + y * y;
    if (square >= 1 || square == 0) continue;
    const double scale = std::sqrt(-2 * std::log(square) / square);
    bits_.spare_normal = scale * x;
    return scale * y;
  }
}

double Sampler::ziggurat_normal(bool is_single) {
  const Ziggurat& table = ziggurats_.normal;
  const auto chance = [&] { return is_single ? (bits_.next32() >> 8) * 0x1p-24 : uniform(); };
  while (true) {
    const uint64_t word = is_single ? bits_.next32() : bits_.next64();
    const int layer = static_cast<int>(word & 255);
    const double share =
        static_cast<double>(word >> 9 & (UINT64_MAX >> 12)) * (is_single ? 0x1p-23 : 0x1p-52);
    const double x = ((word & 256) != 0 ? -share : share) * table.width[layer];
    if (share < table.inner[layer]) return x;
    while (layer == 0) {
      const double beyond = -std::log1p(-chance()) / table.tail;
      if (-2 * std::log1p(-chance()) <= beyond * beyond) continue;
      return (word >> 17 & 1) != 0 ? -(table.tail + beyond) : table.tail + beyond;
    }
    if (is_under(table, layer, chance(), normal_density(x))) return x;
  }
}

double Sampler::exponential() {
  if (bits_.is_legacy()) return -std::log(1 - uniform());
  const Ziggurat& table = ziggurats_.exponential;
  while (true) {
    const uint64_t word = bits_.next64() >> 3;
    const int layer = static_cast<int>(word & 255);
    const double share = static_cast<double>(word >> 8) * 0x1p-53;
    const double x = share * table.width[layer];
    if (share < table.inner[layer]) return x;
    if (layer == 0) return table.tail - std::log1p(-uniform());
    if (is_under(table, layer, uniform(), exponential_density(x))) return x;
  }
}

double Sampler::small_gamma(double shape) {
  while (true) {
    const double u = uniform();
    const double v = exponential();
    const double y = u <= 1 - shape ? 0 : -std::log((1 - u) / shape);
    const double x = std::pow(u <= 1 - shape ? u : 1 - shape + shape * y, 1 / shape);
    if (x <= v + y) return x;
  }
}

// Marsaglia and Tsang's squeeze.
double Sampler::gamma(double shape) {
  if (shape == 0 || !std::isfinite(shape)) return shape;
  if (shape <= 1) return shape == 1 ? exponential() : small_gamma(shape);
  const double b = shape - 1.0 / 3;
  const double c = 1 / std::sqrt(9 * b);
  while (true) {
    const double x = normal();
    const double root = 1 + c * x;
    if (root <= 0) continue;
    const double v = root * root * root;
    const double u = uniform();
    if (u < 1 - 0.0331 * (x * x) * (x * x)) return b * v;
    if (std::log(u) < 0.5 * x * x + b * (1 - v + std::log(v))) return b * v;
  }
}

double Sampler::beta(double a, double b) {
  if (a > 1 || b > 1) {
    const double first = gamma(a);
    return first / (first + gamma(b));
  }
  while (true) {  // Jöhnk's method.
    const double u = uniform();
    const double v = uniform();
    const double x = std::pow(u, 1 / a);
    const double y = std::pow(v, 1 / b);
    if (x + y > 1) continue;
    return x + y > 0 ? x / (x + y) : 1 / (1 + std::exp(std::log(v) / b - std::log(u) / a));
  }
}

// Hörmann's transformed rejection, PTRS.
double Sampler::large_poisson(double mean) {
  const double b = 0.931 + 2.53 * std::sqrt(mean);
  const double a = -0.059 + 0.02483 * b;
  const double inverse_alpha = 1.1239 + 1.1328 / (b - 3.4);
  const double sure = 0.9277 - 3.6224 / (b - 2);
  while (true) {
    const double u = uniform() - 0.5;
    const double v = uniform();
    const double margin = 0.5 - std::abs(u);
    const double k = std::floor((2 * a / margin + b) * u + mean + 0.43);
    if (margin >= 0.07 && v <= sure) return k;
    if (k < 0 || (margin < 0.013 && v > margin)) continue;
    if (std::log(v) + std::log(inverse_alpha) - std::log(a / (margin * margin) + b) <=
        -mean + k * std::log(mean) - std::lgamma(k + 1)) {
      return k;
    }
  }
}

double Sampler::poisson(double mean) {
  if (mean >= 10) return large_poisson(mean);
  if (mean == 0) return 0;
  const double limit = std::exp(-mean);
  double product = uniform();
  int count = 0;
  for (; product > limit; ++count) product *= uniform();
  return count;
}

double Sampler::binomial_by_inversion(double trials, double chance) {
  const double miss = 1 - chance;
  const double mean = trials * chance;
  const double bound = std::min(trials, mean + 10 * std::sqrt(mean * miss + 1));
  while (true) {
    double u = uniform();
    double mass = std::exp(trials * std::log(miss));
    for (int count = 0; count <= bound; ++count) {
      if (u <= mass) return count;
      u -= mass;
      mass = (trials - count) * chance * mass / ((count + 1) * miss);
    }
  }
}

// Kachitvichyanukul and Schmeiser's BTPE: a triangle, two parallelograms and two exponential tails.
double Sampler::binomial_by_rejection(double trials, double chance) {
  const double miss = 1 - chance;
  const double peak = trials * chance + chance;
  const double mode = std::floor(peak);
  const double triangle = std::floor(2.195 * std::sqrt(trials * chance * miss) - 4.6 * miss) + 0.5;
  const double middle = mode + 0.5;
  const double left = middle - triangle;
  const double right = middle + triangle;
  const double c = 0.134 + 20.5 / (15.3 + mode);
  const auto rate = [](double a) { return a * (1 + a / 2); };
  const double left_rate = rate((peak - left) / (peak - left * chance));
  const double right_rate = rate((right - peak) / (right * miss));
  const double body = triangle * (1 + 2 * c);
  const double with_left = body + c / left_rate;
  while (true) {
    const double u = uniform() * (with_left + c / right_rate);
    double v = uniform();
    if (u <= triangle) return std::floor(middle - triangle * v + u);
    double x = 0;
    if (u <= body) {
      x = left + (u - triangle) / c;
      v = v * c + 1 - std::abs(mode - x + 0.5) / triangle;
      if (v > 1) continue;
    } else if (u <= with_left) {
      x = left + std::log(v) / left_rate;
      v *= (u - body) * left_rate;
    } else {
      x = right - std::log(v) / right_rate;
      v *= (u - with_left) * right_rate;
    }
    const double y = std::floor(x);
    if (y >= 0 && y <= trials && accepts_binomial(trials, chance, mode, y, v)) return y;
  }
}

double Sampler::binomial(double trials, double chance) {
  if (!bits_.is_legacy() && (trials == 0 || chance == 0)) return 0;
  const double lesser = std::min(chance, 1 - chance);
  const double count = lesser * trials <= 30 ? binomial_by_inversion(trials, lesser)
                                             : binomial_by_rejection(trials, lesser);
  return chance <= 0.5 ? count : trials - count;
}

}  // namespace graphloop::modules::numpy
