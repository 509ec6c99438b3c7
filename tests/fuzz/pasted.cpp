// Fuzzes the clean-up of pasted text, its repair, and the parser behind them.
#include "target.h"

namespace testing = graphloop::api::testing;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  return testing::require_none(testing::try_pasted(testing::text_of(data, size)));
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t capacity,
                                          unsigned seed) {
  if (seed % 2 == 0) return LLVMFuzzerMutate(data, size, capacity);
  const std::string text = testing::Mutator(seed).pasted(testing::text_of(data, size));
  return testing::write_input(text, data, capacity);
}
