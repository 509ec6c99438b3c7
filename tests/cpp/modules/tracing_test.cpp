// What a tf.function reports that a recording of TensorFlow cannot show: why it was traced again,
// its warnings, and that its work can be paused and bounded.
#include <catch2/catch_test_macros.hpp>
#include <string>
#include <vector>

#include "modules/program.h"

namespace graphloop::modules {
namespace {

struct TraceRecorder final : Observer {
  void on_trace(const TraceEvent& trace) override { traces.push_back(trace); }

  std::vector<TraceEvent> traces;
};

struct TracedRun {
  explicit TracedRun(const std::string& source) : program(options_for(source, recorder)) {}

  static ProgramOptions options_for(const std::string& source, Observer& observer) {
    ProgramOptions options;
    options.source = "import tensorflow as tf\n" + source;
    options.mode = Mode::kTf2;
    options.observers = {&observer};
    return options;
  }

  void finish() {
    while (program.step(Deadline::never()) != Status::kDone) {
    }
  }

  bool warned(std::string_view text) const {
    return program.standard_error().find(text) != std::string::npos;
  }

  TraceRecorder recorder;
  Program program;
};

std::string described(const TraceReason& reason) {
  return reason.argument + ": " + reason.before + " -> " + reason.after;
}

TEST_CASE("each trace says which argument differs from the previous one's") {
  TracedRun run(R"(
@tf.function
def f(x, options=None): return 0
f(tf.ones([2]))
f(tf.ones([3]))
f(tf.ones([3], tf.int32))
f(tf.ones([3], tf.int32), {"rate": 1})
f(tf.ones([3], tf.int32), {"rate": 2})
f(tf.ones([3], tf.int32), {"rate": 2, "more": 0})
f(tf.ones([2]))
)");
  run.finish();
  const std::vector<TraceEvent>& traces = run.recorder.traces;
  REQUIRE(traces.size() == 6);
  using Kind = TraceReason::Kind;
  CHECK(traces[0].reason.kind == Kind::kFirst);
  CHECK(traces[1].reason.kind == Kind::kShape);
  CHECK(described(traces[1].reason) == "x: (2,) -> (3,)");
  CHECK(traces[2].reason.kind == Kind::kDType);
  CHECK(described(traces[2].reason) == "x: float32 -> int32");
  CHECK(traces[4].reason.kind == Kind::kPythonValue);
  CHECK(described(traces[4].reason) == "options: 1 -> 2");
  CHECK(traces[5].reason.kind == Kind::kStructure);
  CHECK(traces[5].function == traces[0].function);
}

TEST_CASE("retracing is warned of from the fifth trace, even if the function is made anew") {
  const std::string loop = "):\n  tf.function(lambda: 0)()\n";
  TracedRun four("for _ in range(4" + loop);
  four.finish();
  CHECK(four.program.standard_error().empty());

  TracedRun many("for _ in range(9" + loop);
  many.finish();
  CHECK(many.warned("5 out of the last 5 calls"));
  CHECK(many.warned("6 out of the last 6 calls"));
  CHECK_FALSE(many.warned("7 out of"));
  CHECK(many.recorder.traces[1].function != many.recorder.traces[0].function);
}

TEST_CASE("a long Python loop is warned of only if it adds nodes") {
  const auto warns = [](const std::string& turns, const std::string& start) {
    TracedRun run("@tf.function\ndef f(x):\n  for _ in range(" + turns +
                  "):\n    x = -x\nf.get_concrete_function(" + start + ")\n");
    run.finish();
    REQUIRE(run.program.ending() == Ending::kFinished);
    return run.warned("Large unrolled loop");
  };
  CHECK(warns("50002", "tf.constant(1)"));
  CHECK_FALSE(warns("50000", "tf.constant(1)"));
  CHECK_FALSE(warns("50002", "1"));
}

TEST_CASE("an endless loop that is called under a tape can be stopped") {
  TracedRun run(R"(
@tf.function
def spin(x):
  while x > 0: x = x * 1.0
  return x
v = tf.Variable(1.0)
with tf.GradientTape(): spin(v * 2)
)");
  while (run.recorder.traces.empty()) {
    REQUIRE(run.program.step(Deadline::after(0.01)) == Status::kPaused);
  }
  CHECK(run.program.step(Deadline::after(0.01)) == Status::kPaused);
  run.program.stop();
  CHECK(run.program.ending() == Ending::kStopped);
}

TEST_CASE("a pipeline that cannot end, or is too deep, meets a limit") {
  TracedRun endless(R"(
@tf.function
def consume(dataset):
  for _ in dataset: pass
consume(tf.data.Dataset.range(3).repeat())
)");
  endless.finish();
  CHECK(endless.program.limit() == "time");

  TracedRun deep("d = tf.data.Dataset.range(3)\nfor _ in range(1000): d = d.take(3)\n");
  deep.finish();
  CHECK(deep.program.limit() == "pipeline");
}

}  // namespace
}  // namespace graphloop::modules
