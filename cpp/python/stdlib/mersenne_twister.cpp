// Matsumoto and Nishimura's generator; the constants are those of their 2002 reference.
#include "python/stdlib/mersenne_twister.h"

#include <algorithm>

namespace graphloop::python {

MersenneTwister::MersenneTwister(uint32_t seed) {
  for (uint32_t i = 0; i < kSize; ++i) {
    state_.key[i] = seed;
    seed = (1812433253U * (seed ^ (seed >> 30))) + i + 1;
  }
}

MersenneTwister::MersenneTwister(std::span<const uint32_t> key) : MersenneTwister(19650218U) {
  auto& words = state_.key;
  uint32_t i = 1;
  const auto mix = [&](uint32_t multiplier, uint32_t addend) {
    words[i] = (words[i] ^ ((words[i - 1] ^ (words[i - 1] >> 30)) * multiplier)) + addend;
    if (++i == kSize) {
      words[0] = words[kSize - 1];
      i = 1;
    }
  };
  for (size_t k = 0; k < std::max<size_t>(kSize, key.size()); ++k) {
    const size_t j = k % key.size();
    mix(1664525U, key[j] + static_cast<uint32_t>(j));
  }
  for (uint32_t k = 1; k < kSize; ++k) mix(1566083941U, 0 - i);
  words[0] = 0x80000000U;
}

void MersenneTwister::refill() {
  auto& words = state_.key;
  for (uint32_t i = 0; i < kSize; ++i) {
    const uint32_t joined = (words[i] & 0x80000000U) | (words[(i + 1) % kSize] & 0x7FFFFFFFU);
    words[i] = words[(i + 397) % kSize] ^ (joined >> 1) ^ ((joined & 1) * 0x9908B0DFU);
  }
  state_.position = 0;
}

uint32_t MersenneTwister::next() {
  if (state_.position >= kSize) refill();
  uint32_t word = state_.key[state_.position++];
  word ^= word >> 11;
  word ^= (word << 7) & 0x9D2C5680U;
  word ^= (word << 15) & 0xEFC60000U;
  return word ^ (word >> 18);
}

double MersenneTwister::next_double() {
  const double high = next() >> 5;
  const double low = next() >> 6;
  return ((high * 0x1p26) + low) * 0x1p-53;
}

}  // namespace graphloop::python
