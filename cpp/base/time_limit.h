// The time limit, for work that cannot pause: one huge product, comparison or search. Such work
// says how much it has done, and is ended by an exception once the run's time is up.
//
// Threading a handle down to every such loop would touch most signatures, so the limit in force is
// kept by the thread. It lasts for one slice of one run, and so runs still share nothing.
#pragma once

#include <cstdint>

#include "base/deadline.h"
#include "base/error.h"

namespace graphloop {

/// Counts `steps` of about a nanosecond. Throws LimitError if a TimeLimit is in force and past.
void spend(int64_t steps);

LimitError out_of_time(double limit_seconds);

/// In force while it lives.
class TimeLimit {
 public:
  TimeLimit(double limit_seconds, double seconds_used);
  TimeLimit(const TimeLimit&) = delete;
  TimeLimit& operator=(const TimeLimit&) = delete;
  ~TimeLimit();

  /// Has heavy work zero this count of steps until its owner next looks at the clock, so that a
  /// loop of slow steps still pauses. It must outlive the limit in force, if there is one.
  static void hasten(int& countdown);

 private:
  friend void spend(int64_t steps);

  double limit_seconds_;
  Deadline end_;
  int64_t steps_ = 0;
  int* countdown_ = nullptr;
  TimeLimit* outer_;
};

}  // namespace graphloop
