// Decides at which `if` statements a sketch takes the side that the test did not choose.
#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>

#include "advice/profile/profile.h"

namespace graphloop::advice {

class Branches {
 public:
  /// Whether to take both sides this time. `is_running`: the program has run or traced a graph.
  bool explores_both(const Profile& profile, const Place& statement, bool outcome, bool is_running);
  /// The program has ended, and from now on the sketch makes the calls.
  void assume_calls() { are_calls_assumed_ = true; }

 private:
  struct Seen {
    bool outcomes[2] = {false, false};
    int64_t streak = 0;  ///< How often in a row its test has come out as `last`.
    bool last = false;
    bool was_forced = false;
    std::optional<bool> is_setting;
    std::optional<bool> is_counter;
  };

  std::unordered_map<const Node*, Seen> seen_;
  bool are_calls_assumed_ = false;
};

}  // namespace graphloop::advice
