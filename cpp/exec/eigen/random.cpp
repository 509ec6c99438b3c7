// Random ops. One with seeds draws TensorFlow's own values, so the way that each uses its stream
// is fixed. One without draws from a stream named by where the program made it. A stateless op is
// given its stream as inputs.
#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <numeric>

#include "exec/eigen/indexing.h"
#include "exec/eigen/philox.h"
#include "exec/kernel.h"
#include "exec/services.h"

namespace graphloop::exec {
namespace {

constexpr uint64_t kBlocksPerElement = 256;

/// A stream of which the next `blocks` blocks belong to this draw.
Philox stream_for(Context& c, uint64_t blocks) {
  const auto seed = c.attr<int64_t>("seed");
  const auto seed2 = c.attr<int64_t>("seed2");
  if (seed == 0 && seed2 == 0) return stream_of(c, {});
  uint64_t& used =
      c.session().seeded_draws[{seed, seed2, c.node() ? c.node()->id() : graph::kNoNode}];
  return stream_of(c, {static_cast<uint64_t>(seed), static_cast<uint64_t>(seed2),
                       std::exchange(used, used + blocks)});
}

/// Where an op gets its stream, given how many blocks it may use.
using RandomSource = Philox (*)(Context&, uint64_t);

/// Inputs 1 to 3 are the key, the counter and the algorithm.
Philox given_stream(Context& c) {
  if (c.input(1).size() != 1 || c.input(2).size() != 2)
    invalid("key must have shape [1], and counter shape [2]");
  constexpr int64_t kPhilox = 1;
  constexpr int64_t kAutoSelect = 3;
  if (c.int_input(3) != kPhilox && c.int_input(3) != kAutoSelect)
    invalid("Unsupported algorithm id: ", c.int_input(3));
  const uint64_t* counter = c.input(2).data<uint64_t>();
  return {*c.input(1).data<uint64_t>(), counter[1], counter[0]};
}

uint64_t next_wide(Philox& stream) {
  const uint64_t low = stream.next();
  return low | uint64_t{stream.next()} << 32U;
}

/// The key and the stream's number for a pair of seeds: one block of a fixed key's output.
std::array<uint64_t, 2> scrambled(const Tensor& seed) {
  if (seed.rank() != 1 || seed.size() != 2)
    invalid("seed must have shape [2], not ", seed.shape().to_string());
  Philox mixer(0x02461E293EC8F720, static_cast<uint64_t>(seed.int_at(1)),
               static_cast<uint64_t>(seed.int_at(0)));
  const uint64_t key = next_wide(mixer);
  return {key, next_wide(mixer)};
}

void key_and_counter(Context& c) {
  const auto [key, stream] = scrambled(c.input(0));
  *c.allocate_output(0, {1}).mutable_data<uint64_t>() = key;
  std::ranges::copy(std::array<uint64_t, 2>{0, stream},
                    c.allocate_output(1, {2}).mutable_data<uint64_t>());
}

Philox stream_of_seed_input(Context& c, uint64_t /*blocks*/) {
  const auto [key, stream] = scrambled(c.input(2));
  return {key, stream, 0};
}

/// In [0, 1): random bits as the mantissa of a number in [1, 2).
template <typename T>
T uniform(Philox& stream) {
  if constexpr (std::is_same_v<T, float>) {
    return std::bit_cast<float>(0x3F800000U | (stream.next() & 0x7FFFFFU)) - 1;
  } else {
    const uint64_t high = 0x3FF00000U | (stream.next() & 0xFFFFFU);
    return std::bit_cast<double>((high << 32U) | stream.next()) - 1;
  }
}

/// By the Box-Muller transform.
template <typename T>
std::array<T, 2> normal_pair(Philox& stream) {
  const T size = std::sqrt(-2 * std::log(std::max(uniform<T>(stream), static_cast<T>(1e-7))));
  const auto angle = static_cast<T>(2 * std::numbers::pi * uniform<T>(stream));
  return {std::sin(angle) * size, std::cos(angle) * size};
}

template <typename T>
void fill_uniform(Philox& stream, std::span<T> out) {
  for (T& value : out) value = uniform<T>(stream);
}

/// Draws again for any value that is not within `bound` of zero.
template <typename T>
void fill_normal(Philox& stream, std::span<T> out, T bound) {
  for (size_t filled = 0; filled < out.size();) {
    for (const T value : normal_pair<T>(stream)) {
      if (std::abs(value) < bound && filled < out.size()) out[filled++] = value;
    }
  }
}

/// Each block's worth of values has a stretch of the stream to itself.
template <typename T>
void fill_truncated(const Philox& stream, std::span<T> out) {
  constexpr size_t kGroup = 16 / sizeof(T);
  for (size_t first = 0; first < out.size(); first += kGroup) {
    Philox own = stream.skipped(first * (kBlocksPerElement / 4));
    fill_normal(own, out.subspan(first, std::min(kGroup, out.size() - first)), T{2});
  }
}

enum class Distribution : uint8_t { kUniform, kNormal, kTruncated };

void draw_floats(Context& c, Distribution distribution) {
  Tensor& out = c.allocate_output(0, c.shape_input(0));
  Philox stream = stream_for_draw(c, out.size());
  visit_float(out.dtype(), [&]<typename T>(T) {
    switch (distribution) {
      case Distribution::kUniform: return fill_uniform(stream, out.mutable_values<T>());
      case Distribution::kNormal: return fill_normal(stream, out.mutable_values<T>(), T{INFINITY});
      case Distribution::kTruncated: return fill_truncated(stream, out.mutable_values<T>());
    }
  });
}

/// From `least` on. A `range` of 0 means every value of the type.
void fill_integers(Philox stream, Tensor& out, uint64_t least, uint64_t range) {
  for (int64_t i = 0; i < out.size(); ++i) {
    const bool is_narrow = dtype_size(out.dtype()) == 4;
    const uint64_t bits = is_narrow ? stream.next() : next_wide(stream);
    const uint64_t value = range == 0 ? bits : least + bits % range;
    if (is_narrow) {
      out.mutable_data<uint32_t>()[i] = static_cast<uint32_t>(value);
    } else {
      out.mutable_data<uint64_t>()[i] = value;
    }
  }
}

/// `bounds` is the index of the first of the two inputs that hold them.
void draw_integers(Context& c, size_t bounds) {
  const int64_t least = c.int_input(bounds);
  const int64_t limit = c.int_input(bounds + 1);
  Tensor& out = c.allocate_output(0, c.shape_input(0));
  if (out.size() > 0 && least >= limit) invalid("Need minval < maxval: ", least, " >= ", limit);
  fill_integers(stream_for_draw(c, out.size()), out, static_cast<uint64_t>(least),
                static_cast<uint64_t>(limit) - static_cast<uint64_t>(least));
}

void draw_any_integers(Context& c) {
  fill_integers(given_stream(c), c.allocate_output(0, c.shape_input(0)), 0, 0);
}

void shuffle(Context& c) {
  const Tensor& x = c.input(0);
  if (x.size() <= 1 || x.shape()[0] == 1) return c.set_output(0, x);
  Tensor order = c.allocate(DType::kInt64, {x.shape()[0]});
  const std::span<int64_t> rows = order.mutable_values<int64_t>();
  std::iota(rows.begin(), rows.end(), 0);
  Philox stream = stream_for(c, (rows.size() + 2) / 4);
  for (size_t i = 0; i + 1 < rows.size(); ++i) {
    std::swap(rows[i], rows[i + stream.next() % (rows.size() - i)]);
  }
  c.set_output(0, gather(c.pool(), x, order, 0));
}

void multinomial(Context& c, RandomSource source) {
  const Tensor& logits = c.input(0);
  check_rank(logits, 2, "logits");
  const int64_t classes = logits.shape()[1];
  const int64_t samples = c.int_input(1);
  if (samples < 0) invalid("num_samples should be nonnegative, got ", samples);
  if (classes == 0) invalid("num_classes should be positive, got 0");
  Tensor drawn = c.allocate(DType::kInt64, {logits.shape()[0], samples});
  const int64_t words = (samples + 3) / 4 * 4 * 2;
  Philox stream = source(c, logits.shape()[0] * words * kBlocksPerElement);
  std::vector<double> totals(logits.size() == 0 ? 0 : classes);
  for (int64_t row = 0; row < logits.shape()[0]; ++row) {
    for (int64_t k = 0; k < classes; ++k) {
      const double logit = logits.double_at(row * classes + k);
      totals[k] = std::isfinite(logit) ? logit : std::numeric_limits<double>::lowest();
    }
    const double greatest = std::ranges::max(totals);
    double sum = 0;
    for (double& total : totals) total = sum += std::exp(total - greatest);
    for (int64_t& choice : drawn.mutable_values<int64_t>().subspan(row * samples, samples)) {
      choice = std::ranges::upper_bound(totals, uniform<double>(stream) * sum) - totals.begin();
    }
  }
  c.set_ints(0, drawn.shape(), drawn.values<int64_t>());
}

constexpr KernelDef kRandomKernels[] = {
    {"RandomUniform", [](Context& c) { draw_floats(c, Distribution::kUniform); }},
    {"RandomStandardNormal", [](Context& c) { draw_floats(c, Distribution::kNormal); }},
    {"TruncatedNormal", [](Context& c) { draw_floats(c, Distribution::kTruncated); }},
    {"RandomUniformInt", [](Context& c) { draw_integers(c, 1); }},
    {"RandomShuffle", shuffle},
    {"Multinomial", [](Context& c) { multinomial(c, stream_for); }},
    {"StatelessRandomGetKeyCounter", key_and_counter},
    {"StatelessRandomUniformV2", [](Context& c) { draw_floats(c, Distribution::kUniform); }},
    {"StatelessRandomNormalV2", [](Context& c) { draw_floats(c, Distribution::kNormal); }},
    {"StatelessTruncatedNormalV2", [](Context& c) { draw_floats(c, Distribution::kTruncated); }},
    {"StatelessRandomUniformIntV2", [](Context& c) { draw_integers(c, 4); }},
    {"StatelessRandomUniformFullIntV2", draw_any_integers},
    {"StatelessMultinomial", [](Context& c) { multinomial(c, stream_of_seed_input); }},
};

}  // namespace

Philox stream_of(Context& context, const std::array<uint64_t, 3>& seeds) {
  Services& services = context.services();
  if (const auto& choose = services.options.choose_stream) {
    const auto [key, index] = choose({context.origin(), seeds});
    return {key, index, 0};
  }
  if (seeds[0] != 0 || seeds[1] != 0) return {seeds[0], seeds[1], seeds[2]};
  return {context.origin().site, services.keyed_draws[context.origin().site]++, 0};
}

Philox stream_for_draw(Context& context, int64_t count) {
  return context.op().is_stateful() ? stream_for(context, count * kBlocksPerElement)
                                    : given_stream(context);
}

std::span<const KernelDef> random_kernels() { return kRandomKernels; }

}  // namespace graphloop::exec
