// Running an analysis or a fixer to its end.
#pragma once

#include <fstream>
#include <iterator>
#include <memory>
#include <string>
#include <string_view>

#include "advice/analysis.h"
#include "advice/fixer.h"
#include "base/text.h"

namespace graphloop::advice::testing {

template <class Job>
void finish(Job& job) {
  while (job.step(Deadline::after(0.01)) != Status::kDone) {
  }
}

inline std::unique_ptr<Analysis> analyse(modules::ProgramOptions options, bool verify = true) {
  auto analysis = std::make_unique<Analysis>(std::move(options), AnalysisOptions{.verify = verify});
  finish(*analysis);
  return analysis;
}

inline std::string read_file(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

}  // namespace graphloop::advice::testing
