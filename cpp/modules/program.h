// One run of a Python source file, with `tensorflow` and `numpy` at hand. It can pause at any
// point, and what it has built stays readable however it ends. Several may be alive at once.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/budget.h"
#include "base/cause.h"
#include "base/deadline.h"
#include "base/files.h"
#include "base/origin.h"
#include "exec/runtime.h"
#include "modules/mode.h"
#include "modules/observer.h"
#include "modules/project.h"

namespace graphloop::python {
class Host;
class Vm;
}  // namespace graphloop::python

namespace graphloop::modules {

struct Limits {
  double seconds = 600;  ///< Spent within `step`.
  int64_t memory_bytes = Budget::kDefaultLimit;
  int64_t nodes = 20'000'000;  ///< In all graphs together.
  int64_t output_bytes = int64_t{16} << 20;
  int64_t recursion = 1000;  ///< Until the program calls `sys.setrecursionlimit`.
  int64_t nesting = 1000;  ///< Of a source's syntax. No more than `python::kMaxNesting` is granted.
  int64_t integer_bits = int64_t{1} << 20;
};

/// The name of `ProgramOptions::epilogue` among the sources.
inline constexpr std::string_view kEpilogueFile = "<example>";

struct ProgramOptions {
  std::string path = "program.py";  ///< From the top of `files`. It runs in its own folder.
  std::string source;
  std::string epilogue;  ///< Runs in the same globals once `source` has run to its end.
  std::shared_ptr<const FileSource> files;  ///< Sibling modules and data.
  std::vector<std::string> arguments;       ///< `sys.argv[1:]`.
  /// What is known of `files` as they were given, and their trees. Either may be null.
  std::shared_ptr<const Project> project;
  std::shared_ptr<python::Trees> trees;

  std::optional<Mode> mode;  ///< Unset, it is read from the source and the siblings it imports.
  /// In place of `mode`, all that another run chose. An edit to the source then changes none of it.
  std::optional<ModeChoice> mode_choice;
  exec::Options execution;  ///< The backend, the GPU, random keys. Its `write` is set for you.
  Limits limits;

  /// Time advances only as the program reads it, so that two runs print the same.
  bool virtual_clock = false;
  /// When false, `Graph.finalize` leaves the graph open, so that what it would refuse can be seen.
  bool enforce_finalize = true;

  /// These must outlive the Program.
  std::vector<Observer*> observers;
  std::vector<python::Host*> hosts;
};

/// The mode that a program with these options starts in. See `Project::mode_of` for `others`.
ModeChoice mode_for(const ProgramOptions& options, std::span<const std::string> others = {});

struct ProgramTotals {
  int64_t nodes = 0;        ///< In all graphs, bodies included.
  int64_t graph_bytes = 0;  ///< Their GraphDefs together.
  int64_t tensor_bytes = 0;
  int64_t tensor_peak_bytes = 0;
  int64_t session_runs = 0;
  int64_t traces = 0;                 ///< The program's and the libraries'.
  int64_t traces_since_reset = 0;     ///< Since Keras's session or the default graph was cleared.
  int64_t longest_concatenation = 0;  ///< Of datasets, each made from the one before.
  double seconds = 0;
};

struct ErrorFrame {
  Location location;
  std::string function;
};

using graphloop::Cause;

struct ProgramError {
  std::string type;  ///< The exception's class, or "LimitError".
  std::string message;
  std::vector<ErrorFrame> frames;  ///< The program's own, outermost first.
  Cause cause = Cause::kProgram;
  Setting setting = Setting::kNone;  ///< For `Cause::kLimit`, the one to raise, if there is one.
};

enum class Ending : uint8_t { kRunning, kFinished, kFailed, kLimit, kStopped };

class Program {
 public:
  /// Runs nothing yet. A syntax error shows as `error()` after the first step.
  explicit Program(ProgramOptions options);
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program();

  /// Never throws for what the program does. After kDone, `ending` says how it ended.
  Status step(Deadline deadline);
  /// Ends the run where it stands.
  void stop();

  /// Cheap enough to ask after every step.
  ProgramTotals totals() const;

  Ending ending() const;
  /// Set for kFailed and kLimit.
  const std::optional<ProgramError>& error() const;
  /// For kLimit: "time", "memory", "nodes" or "output".
  const std::string& limit() const;
  /// What the program gave to `sys.exit`, or 0.
  int exit_status() const;

  const std::string& standard_output() const;
  const std::string& standard_error() const;
  /// What graphloop did on the user's behalf, such as supplying an import.
  std::span<const std::string> notes() const;
  const Files& files() const;
  /// It may be null.
  const std::shared_ptr<const Project>& project() const;

  const ModeChoice& mode() const;
  /// Whether the program imported `tensorflow`, or was given it.
  bool used_tensorflow() const;
  /// Whether it made text of a tensor or a variable of a graph, which gives a name and no value.
  bool described_graph_tensor() const;

  /// The report's: top-level graphs that have nodes by creation, then traces by completion. A
  /// trace's `inner` is `graph::inner_nodes`.
  std::vector<const GraphInfo*> graphs() const;
  /// The outermost traces that Keras and TensorFlow made of their own functions, by completion.
  std::vector<const GraphInfo*> library_traces() const;
  /// `graphs`, and then `library_traces`: all that counts towards the program's size.
  std::vector<const GraphInfo*> counted_graphs() const;
  /// Every graph by serial, with bodies and unfinished traces.
  std::vector<const GraphInfo*> all_graphs() const;

  /// For globals, files, sites and turns.
  python::Vm& vm() const;
  /// For the backend in force, statistics and notes.
  exec::Runtime& execution() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace graphloop::modules
