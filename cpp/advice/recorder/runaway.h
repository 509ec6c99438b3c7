// Ends a run early when one of its loops is bound to pass the limit on nodes. A loop of 10^9 turns
// shows all that there is to see in its first hundred thousand.
#pragma once

#include <vector>

#include "advice/profile/profile.h"
#include "modules/program.h"
#include "python/vm/attribution.h"

namespace graphloop::advice {

class RunawayWatch {
 public:
  /// Call between the steps of a run. `profile` is the one that is being recorded.
  void check(modules::Program& program, const Profile& profile, int64_t most_nodes);

 private:
  /// The graph's size and the loops' turns, when they were last looked at.
  int64_t nodes_ = 0;
  std::vector<python::Turn> turns_;
};

/// Ends a run that has gone on for a while without making a node or reaching new code.
class SteadyWatch {
 public:
  void check(modules::Program& program, const Profile& profile);

 private:
  int64_t work_ = 0;
  double since_ = 0;
};

}  // namespace graphloop::advice
