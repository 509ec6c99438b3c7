// What the libFuzzer targets share: how an input fails, and how one is made from another.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "api/mutation.h"
#include "api/properties.h"

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t capacity);

namespace graphloop::api::testing {

inline std::string text_of(const uint8_t* data, size_t size) { return {data, data + size}; }

inline int require_none(const std::string& broken) {
  if (broken.empty()) return 0;
  std::fprintf(stderr, "broken property: %s\n", broken.c_str());
  std::abort();
}

inline size_t write_input(const std::string& text, uint8_t* data, size_t capacity) {
  const size_t size = std::min(text.size(), capacity);
  std::memcpy(data, text.data(), size);
  return size;
}

/// One change in five is libFuzzer's own, of bytes.
inline size_t mutate_program(uint8_t* data, size_t size, size_t capacity, unsigned seed) {
  if (seed % 5 == 0) return LLVMFuzzerMutate(data, size, capacity);
  static std::string previous;
  const std::string text = text_of(data, size);
  const std::string donor = std::exchange(previous, text);
  return write_input(Mutator(seed).program(text, donor), data, capacity);
}

}  // namespace graphloop::api::testing
