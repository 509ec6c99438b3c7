// Which of a program's TensorFlow code was run, which was only sketched, and which neither.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "advice/profile/profile.h"

namespace graphloop::advice {

/// Why a line was not run; or, if it was not sketched either, why not.
enum class Reason : uint8_t { kStopped, kUncalled, kHandler, kBranch };
std::string_view reason_name(Reason reason);

struct Gap {
  int line = 0;
  bool sketched = false;
  Reason reason = Reason::kBranch;
};

/// The lines of one file that call TensorFlow. A line counts as the least reached of its calls.
struct FileCoverage {
  std::string path;
  std::vector<int> run;
  std::vector<Gap> gaps;
};

/// A run or a sketch.
struct Pass {
  const Profile& profile;
  bool finished = false;
};

/// The main file, and then the lines that were reached in each that it imported.
std::vector<FileCoverage> coverage_of(const Pass& run, const Pass* sketch);

/// Whether the run passed by code that might build a graph, in the main file or in a function that
/// it entered.
bool left_code_unreached(const Profile& run);

}  // namespace graphloop::advice
