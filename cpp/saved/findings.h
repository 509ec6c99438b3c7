// The findings about a saved graph. They are under the rules that a run of its program would break.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "saved/growth.h"

namespace graphloop::saved {

struct Rule {
  std::string_view name;
  std::string_view code;
};

struct Finding {
  Rule rule;
  bool is_warning = false;
  std::string message;
  std::string_view advice;
  /// The Python that usually makes such nodes.
  std::string python;
  int64_t turns = 1;
  Amount amount;
  /// The turn at which the GraphDef reaches 2 GB.
  std::optional<int64_t> turn_at_limit;
  /// An index among the series.
  std::optional<size_t> series;
};

/// "15,000 copies of `ScatterNdUpdate` with their constants".
std::string title_of(const Series& series);

/// The warnings first.
std::vector<Finding> findings_of(const Contents& contents, const std::vector<Series>& series,
                                 const std::optional<Growth>& growth);

}  // namespace graphloop::saved
