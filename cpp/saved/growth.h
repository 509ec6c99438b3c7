// What was added between two files of one job, and when a graph that goes on so will reach 2 GB.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "saved/series.h"

namespace graphloop::saved {

inline constexpr int64_t kGraphDefLimit = int64_t{1} << 31U;

struct Share {
  std::string name;
  Amount amount;
};

/// The heaviest first. They count the nodes of functions too.
std::vector<Share> shares_by_op(const Survey& graph);
/// By the outermost name scope, without its counter. The nodes of functions are left out.
std::vector<Share> shares_by_scope(const Survey& graph);

/// How a graph of `bytes` came to grow by `added` in `turns` turns.
struct Pace {
  int64_t bytes = 0;
  int64_t added = 0;
  int64_t turns = 0;
  /// How many numbered names that wrote, and the turns that their counters stand at.
  int64_t names = 0;
  int64_t turns_so_far = 0;
};

/// How many more turns it takes to reach the limit. Unset if that is never.
std::optional<int64_t> turns_left(const Pace& pace);

struct Steps {
  int64_t earlier = 0;
  int64_t later = 0;
};

struct Growth {
  Amount added;
  std::vector<Share> ops;
  /// Nodes of the earlier graph that the later one lacks. A job removes none.
  int64_t missing = 0;
  /// For each series of the later file.
  std::vector<int64_t> added_turns;
  std::optional<Steps> steps;
  std::optional<int64_t> step_at_limit;
};

/// Both must have a graph. `series` are those of `later`.
Growth growth_between(const Contents& earlier, const Contents& later,
                      const std::vector<Series>& series, std::optional<Steps> steps);

}  // namespace graphloop::saved
