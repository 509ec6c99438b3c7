// Philox 4x32-10 (Salmon and others, 2011), the generator that TensorFlow's random ops use. Block
// n of a stream is a function of n alone, so a stream needs no state but a count.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace graphloop::exec {

class Context;

class Philox {
 public:
  Philox(uint64_t key, uint64_t stream, uint64_t first_block)
      : key_(key), stream_(stream), block_(first_block) {}

  /// The same stream, from `blocks` blocks past the next one.
  Philox skipped(uint64_t blocks) const { return {key_, stream_, block_ + blocks}; }

  /// The key, the next block's number and the stream's, for a device that makes the blocks itself.
  std::array<uint64_t, 3> position() const { return {key_, block_, stream_}; }

  uint32_t next() {
    if (used_ == words_.size()) refill();
    return words_[used_++];
  }

 private:
  static uint32_t low(uint64_t bits) { return static_cast<uint32_t>(bits); }
  static uint32_t high(uint64_t bits) { return static_cast<uint32_t>(bits >> 32U); }

  void refill() {
    words_ = {low(block_), high(block_), low(stream_), high(stream_)};
    for (uint32_t round = 0; round < 10; ++round) {
      const uint64_t first = uint64_t{0xD2511F53} * words_[0];
      const uint64_t second = uint64_t{0xCD9E8D57} * words_[2];
      words_ = {high(second) ^ words_[1] ^ (low(key_) + round * 0x9E3779B9), low(second),
                high(first) ^ words_[3] ^ (high(key_) + round * 0xBB67AE85), low(first)};
    }
    ++block_;
    used_ = 0;
  }

  uint64_t key_;
  uint64_t stream_;
  uint64_t block_;
  std::array<uint32_t, 4> words_{};
  size_t used_ = words_.size();
};

/// The stream at these seeds and this place, or a new one if there are none.
Philox stream_of(Context& context, const std::array<uint64_t, 3>& seeds);
/// The stream from which a random op, stateful or stateless, is to draw this many numbers.
Philox stream_for_draw(Context& context, int64_t count);

}  // namespace graphloop::exec
