// Fuzzes the rules, the fixes and their verification.
#include "target.h"

namespace testing = graphloop::api::testing;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  return testing::require_none(testing::try_fixer(testing::text_of(data, size), 10));
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t capacity,
                                          unsigned seed) {
  return testing::mutate_program(data, size, capacity, seed);
}
