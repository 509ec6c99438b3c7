#include "modules/numpy/random/bit_generator.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace graphloop::modules::numpy {

Pcg64::Pcg64(std::span<const uint64_t, 4> seed)
    : increment_((Wide{seed[2]} << 64 | seed[3]) << 1 | 1) {
  next();
  state_ += Wide{seed[0]} << 64 | seed[1];
  next();
}

uint64_t Pcg64::next() {
  constexpr Wide kMultiplier = Wide{0x2360ED051FC65DA4} << 64 | 0x4385DF649FCCF645;
  state_ = state_ * kMultiplier + increment_;
  return std::rotr(static_cast<uint64_t>(state_ >> 64) ^ static_cast<uint64_t>(state_),
                   static_cast<int>(state_ >> 122));
}

uint32_t BitGenerator::next32() {
  if (auto* const twister = std::get_if<python::MersenneTwister>(&source_)) return twister->next();
  if (spare_half_) return *std::exchange(spare_half_, std::nullopt);
  const uint64_t both = next64();
  spare_half_ = both >> 32;
  return static_cast<uint32_t>(both);
}

uint64_t BitGenerator::next64() {
  if (auto* const pcg = std::get_if<Pcg64>(&source_)) return pcg->next();
  const uint64_t high = next32();
  return high << 32 | next32();
}

double BitGenerator::next_double() {
  auto* const twister = std::get_if<python::MersenneTwister>(&source_);
  return twister != nullptr ? twister->next_double()
                            : static_cast<double>(next64() >> 11) * 0x1p-53;
}

uint64_t BoundedIntegers::take(int width) {
  if (width >= 32) return width == 64 ? bits_.next64() : bits_.next32();
  if (bits_left_ == 0) {
    word_ = bits_.next32();
    bits_left_ = 32;
  }
  bits_left_ -= width;
  return std::exchange(word_, word_ >> width) & ((1U << width) - 1);
}

uint64_t BoundedIntegers::next(uint64_t most) {
  if (most == 0) return 0;
  const int width = most > UINT32_MAX ? 64 : std::min(width_, 32);
  const uint64_t all = UINT64_MAX >> (64 - width);
  if (by_mask_ || most == all) {
    const uint64_t mask = UINT64_MAX >> std::countl_zero(most);
    uint64_t value = 0;
    do value = take(width) & mask;
    while (value > most);
    return value;
  }
  __extension__ using Wide = unsigned __int128;
  const uint64_t threshold = (all - most) % (most + 1);
  Wide product = 0;
  do product = Wide{take(width)} * (most + 1);
  while ((product & all) < threshold);
  return static_cast<uint64_t>(product >> width);
}

}  // namespace graphloop::modules::numpy
