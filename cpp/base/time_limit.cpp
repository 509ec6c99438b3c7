// The limit in force, and the count of steps between readings of the clock.
#include "base/time_limit.h"

#include <utility>

#include "base/text.h"

namespace graphloop {
namespace {

constexpr int64_t kStepsBetweenClocks = 1'000'000;
/// Work that can pause gets this long to do so, and is then ended between two instructions.
constexpr double kGraceSeconds = 0.1;

thread_local TimeLimit* in_force = nullptr;

}  // namespace

LimitError out_of_time(double limit_seconds) {
  return {"time", cat("the program ran past the time limit of ", limit_seconds, " s"),
          Setting::kSeconds};
}

TimeLimit::TimeLimit(double limit_seconds, double seconds_used)
    : limit_seconds_(limit_seconds),
      end_(Deadline::after(limit_seconds - seconds_used + kGraceSeconds)),
      outer_(std::exchange(in_force, this)) {}

TimeLimit::~TimeLimit() { in_force = outer_; }

void TimeLimit::hasten(int& countdown) {
  if (in_force != nullptr) in_force->countdown_ = &countdown;
}

void spend(int64_t steps) {
  TimeLimit* limit = in_force;
  if (limit == nullptr) return;
  limit->steps_ += steps;
  if (limit->steps_ < kStepsBetweenClocks) return;
  limit->steps_ = 0;
  if (limit->countdown_ != nullptr) *limit->countdown_ = 0;
  if (!limit->end_.passed()) return;
  // Winding the run up takes steps too.
  limit->end_ = Deadline::never();
  throw out_of_time(limit->limit_seconds_);
}

}  // namespace graphloop
