// Runs a program, says what makes its graph grow, and verifies the fixes. It can pause throughout.
//
//   Analysis analysis(options, {.verify = true});
//   while (analysis.step(Deadline::after(0.01)) != Status::kDone) show(analysis.progress());
//   show(analysis.findings());
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "advice/finding.h"
#include "advice/outcome.h"
#include "advice/reach.h"
#include "base/deadline.h"
#include "modules/program.h"

namespace graphloop::advice {

enum class Phase : uint8_t {
  kRunning,     ///< The program runs; its totals are live.
  kDiagnosing,  ///< The program has ended, and its report can be read.
  kVerifying,   ///< The findings can be read. Their fixes get their verdicts one by one.
  kDone,
};
std::string_view phase_name(Phase phase);

struct Progress {
  Phase phase = Phase::kRunning;
  int fixes_done = 0;  ///< Of those to verify; for a Fixer, how many it has applied.
  int fixes_total = 0;
};

struct AnalysisOptions {
  bool verify = false;       ///< Go on to verify every fix.
  bool will_verify = false;  ///< `Analysis::verify` may be called, though `verify` is not set.
  bool sketch = false;       ///< Sketch what the run does not reach, and judge that too.
  bool ends_early = false;   ///< End a run that is doing nothing new.
  bool examples = false;     ///< Make up a call for each tf.function that nothing calls.
  /// Whether to note the values that the run fetches, without which no fix can be verified.
  bool notes_values = true;
  /// Run a program again as 2.x, if 1.x was a guess that showed no growth and printed no values.
  bool prints_values = false;
  std::vector<std::string> ignored;  ///< Rules, by name or code.
};

class Analysis {
 public:
  explicit Analysis(modules::ProgramOptions program, AnalysisOptions options = {});
  Analysis(const Analysis&) = delete;
  Analysis& operator=(const Analysis&) = delete;
  ~Analysis();

  /// Never throws for what the program does.
  Status step(Deadline deadline);
  /// While running, ends the program, which is then judged on what it did so far: keep calling
  /// `step`. While verifying, leaves the remaining fixes unverified.
  void stop();
  Progress progress() const;

  /// Once the findings can be read, queues one fix for `step` to verify, unless that was done.
  /// Fixes keep their places; they are put in order of verdict only under `options.verify`.
  void verify(size_t finding, size_t fix);

  /// The program as written. Verification leaves it as it ended.
  const modules::Program& program() const;
  /// The sketch, if that stands for the program; else as `program`.
  const modules::Program& judged() const;
  /// Whether another run may yet take that one's place, so that its output should not be shown.
  bool output_may_change() const;
  /// Errors, then warnings, then the rest; the largest first. Empty before kVerifying.
  std::span<const Finding> findings() const;
  /// The files that their locations refer to. A sketch may import more than `program` did.
  const std::vector<const SourceFile*>& sources() const;
  /// Under `options.sketch`, once the findings can be read.
  std::span<const FileCoverage> coverage() const;
  /// Why having no findings would prove nothing, or "" if it would.
  const std::string& inconclusive() const;
  /// The calls that ran after the program, whether given or made up.
  const std::string& example() const;
  /// Whether the program could not run here, and is judged on a sketch.
  bool is_sketch() const;
  /// What a sketch, of the whole or of the rest, took for granted.
  std::span<const std::string> assumptions() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace graphloop::advice
