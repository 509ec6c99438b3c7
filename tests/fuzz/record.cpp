// Fuzzes the reader of a record's profile, and the rules and fixes on whatever it accepts.
#include "advice/profile/record.h"

#include <array>
#include <cstring>
#include <random>

#include "advice/rule.h"
#include "base/error.h"

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t capacity);

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  std::optional<graphloop::advice::Record> record;
  try {
    record.emplace(std::string(data, data + size));
  } catch (const graphloop::Error&) {
    return 0;
  }
  graphloop::advice::diagnose(record->profile());
  return 0;
}

/// Most changes put other numbers in the place of a few, so that the input is still JSON.
extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t capacity,
                                          unsigned seed) {
  if (seed % 4 == 0) return LLVMFuzzerMutate(data, size, capacity);
  constexpr std::string_view kDigits = "0123456789";
  constexpr std::array kExtremes = {"-1", "300", "65536", "4000000000", "4398046511104"};
  std::minstd_rand random(seed);
  std::string text(data, data + size);
  for (unsigned left = 1 + random() % 6; left > 0 && !text.empty(); --left) {
    const size_t begin = text.find_first_of(kDigits, random() % text.size());
    if (begin == std::string::npos) continue;
    const std::string number = random() % 3 == 0 ? kExtremes.at(random() % kExtremes.size())
                                                 : std::to_string(random() % 12);
    text.replace(begin, text.find_first_not_of(kDigits, begin) - begin, number);
  }
  const size_t kept = std::min(text.size(), capacity);
  std::memcpy(data, text.data(), kept);
  return kept;
}
