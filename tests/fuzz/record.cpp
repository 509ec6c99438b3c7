// Fuzzes the reader of a record's profile, and the rules and fixes on whatever it accepts.
#include <random>

#include "api/graphloop.h"
#include "target.h"

namespace testing = graphloop::api::testing;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string answer = graphloop::api::diagnose_record(testing::text_of(data, size), {}, {});
  const bool is_whole = answer.starts_with(R"({"findings")") || answer.starts_with(R"({"error")");
  return testing::require_none(is_whole ? "" : "the answer has findings or an error");
}

/// Most changes put other numbers in the place of a few, so that the input is still JSON.
extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t capacity,
                                          unsigned seed) {
  if (seed % 4 == 0) return LLVMFuzzerMutate(data, size, capacity);
  constexpr std::string_view kDigits = "0123456789";
  constexpr std::array kExtremes = {"-1", "300", "65536", "4000000000", "4398046511104"};
  std::minstd_rand random(seed);
  std::string text = testing::text_of(data, size);
  for (unsigned left = 1 + random() % 6; left > 0 && !text.empty(); --left) {
    const size_t begin = text.find_first_of(kDigits, random() % text.size());
    if (begin == std::string::npos) continue;
    const std::string number = random() % 3 == 0 ? kExtremes.at(random() % kExtremes.size())
                                                 : std::to_string(random() % 12);
    text.replace(begin, text.find_first_not_of(kDigits, begin) - begin, number);
  }
  return testing::write_input(text, data, capacity);
}
