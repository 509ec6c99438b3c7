// The clocks of `time`; its calendar is in lib/_calendar.py. `sleep` moves the clocks on and never
// waits. The virtual clock ticks once a reading, so two runs that read it alike print alike.
#include <algorithm>
#include <chrono>
#include <cmath>

#include "python/builtins/support.h"
#include "python/stdlib/modules.h"

namespace graphloop::python {
namespace {

class RunClock {
 public:
  explicit RunClock(Vm& vm) : is_virtual_(vm.options().virtual_clock) {
    const std::chrono::duration<double> now = std::chrono::system_clock::now().time_since_epoch();
    epoch_ = is_virtual_ ? kVirtualEpoch : now.count();
  }

  double epoch() const { return epoch_; }
  void skip(double seconds) { skipped_ += seconds; }

  // Seconds since the epoch. Browsers round their clocks, so a reading is made later than the
  // last one: programs divide by the difference.
  double elapsed() {
    if (is_virtual_) return skipped_ += kVirtualTick;
    return last_ = std::max(monotonic_seconds() - started_ + skipped_, last_ + kLeastTick);
  }

 private:
  static constexpr double kVirtualEpoch = 1.7e9;
  static constexpr double kVirtualTick = 0x1p-10;
  static constexpr double kLeastTick = 0x1p-22;  // The spacing of floats near today's `time()`.

  bool is_virtual_;
  double epoch_;
  double started_ = monotonic_seconds();
  double skipped_ = 0;
  double last_ = 0;
};

// Bits of a row's data.
constexpr int kSince1970 = 1;
constexpr int kNanoseconds = 2;

Value time_read(Vm& vm, const Args& args) {
  args.expect(0);
  RunClock& clock = vm.state<RunClock>();
  const double seconds = clock.elapsed() + ((args.data() & kSince1970) != 0 ? clock.epoch() : 0);
  if ((args.data() & kNanoseconds) != 0) return convert_to_int(vm, Value::real(seconds * 1e9));
  return Value::real(seconds);
}

Value time_sleep(Vm& vm, const Args& args) {
  args.expect(1);
  const double seconds = to_double(vm, args[0]);
  if (seconds < 0 || !std::isfinite(seconds)) {
    throw Error("ValueError", "sleep length must be non-negative");
  }
  vm.state<RunClock>().skip(seconds);
  return Value::none();
}

constexpr FunctionSpec kTimeFunctions[] = {
    {"time", time_read, kSince1970}, {"time_ns", time_read, kSince1970 | kNanoseconds},
    {"perf_counter", time_read},     {"perf_counter_ns", time_read, kNanoseconds},
    {"monotonic", time_read},        {"monotonic_ns", time_read, kNanoseconds},
    {"process_time", time_read},     {"clock", time_read},
    {"sleep", time_sleep},
};

void initialize_time(Vm& vm, Module& module) {
  add_lazy_attributes(
      vm, module, "_calendar",
      {"asctime", "ctime", "gmtime", "localtime", "mktime", "strftime", "strptime", "struct_time"});
}

}  // namespace

const ModuleSpec kTimeModule{
    .name = "time", .functions = kTimeFunctions, .initialize = initialize_time};

}  // namespace graphloop::python
