// How long work pauses. Whatever can take long has `Status step(Deadline)`, and returns at the
// deadline so that its host can show progress, hear Stop, or let the GPU answer.
#pragma once

#include <cstdint>
#include <limits>

namespace graphloop {

enum class Status : uint8_t {
  kDone,
  kPaused,   ///< The deadline passed; call `step` again.
  kWaiting,  ///< Blocked on the GPU; call `step` again once the host has heard from it.
};

/// Seconds on a steady clock. In WebAssembly a reading is a call into JavaScript of about 100 ns,
/// so a hot loop looks only every few thousand steps.
double monotonic_seconds();

class Deadline {
 public:
  static Deadline after(double seconds) { return Deadline(monotonic_seconds() + seconds); }
  static Deadline never() { return Deadline(std::numeric_limits<double>::infinity()); }

  bool passed() const { return monotonic_seconds() >= at_; }
  double seconds_left() const { return at_ - monotonic_seconds(); }

 private:
  explicit Deadline(double at) : at_(at) {}

  double at_;
};

}  // namespace graphloop
