// Fuzzes the readers of saved graphs, and the search for series behind them.
#include <cstdio>
#include <cstdlib>

#include "saved/graphs.h"
#include "saved/properties.h"

namespace testing = graphloop::saved::testing;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string file(data, data + size);
  // An input that is too short for much of a file is also taken as the plan of a graph.
  std::string broken = testing::try_saved(file);
  if (broken.empty() && size < 64) broken = testing::try_saved(testing::graph_from(file));
  if (broken.empty()) return 0;
  std::fprintf(stderr, "broken property: %s\n", broken.c_str());
  std::abort();
}
