// What graphloop has to say about a program, as plain data: findings, their fixes, and what was
// done to verify each fix.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/origin.h"

namespace graphloop::advice {

/// Replaces a range of bytes. An empty range inserts.
struct Edit {
  uint32_t begin = 0;
  uint32_t end = 0;
  std::string text;
};

/// `edits` are sorted and do not overlap.
std::string apply_edits(std::string_view source, std::span<const Edit> edits);
/// Where a byte of the edited text came from. One that an edit wrote came from that edit's start.
uint32_t offset_before(std::span<const Edit> edits, uint32_t offset);

/// What a run cost and what it printed. In TF1 the sizes are those of the largest graph. In TF2
/// they are those of all traces together, bodies included, since a process keeps them all.
struct Outcome {
  int64_t nodes = 0;
  int64_t graph_bytes = 0;
  int64_t process_bytes = 0;  ///< An estimate of TensorFlow's own memory for the graph.
  int64_t tensor_peak_bytes = 0;
  int64_t traces = 0;
  double seconds = 0;
  bool finished = false;  ///< False if the run failed, was stopped or hit a limit.
  std::string output;
  std::optional<int> turns;  ///< Set if its loop was cut to this many.
};

/// One comparison of the original with the fixed program.
struct Check {
  std::string name;  ///< "output", "fetched values", "1 turn"...
  bool passed = false;
  std::string detail;  ///< What was compared, or where the two differed.
};

enum class Verdict : uint8_t { kUnverified, kVerified, kFailed };
std::string_view verdict_name(Verdict verdict);

/// What a fix means to change, for a comparison that is made outside the engine.
struct Claims {
  std::string_view gain;           ///< "nodes", "bytes", or "other" if a graph's size is not it.
  std::vector<int> dropped_lines;  ///< Of the original: the runs and calls that are gone.
  std::vector<int> added_lines;    ///< Of the fixed text: those that are new.
  bool shares_variables = false;
  bool draws = false;      ///< It moves random ops.
  std::string assumption;  ///< What no comparison can show, so that it stays unverified.
};

struct Fix {
  std::string id;  ///< Unique within its finding: "while-loop", "hoist".
  std::string title;
  uint32_t file = 0;  ///< As in a Location. A fix edits one file.
  std::string path;
  std::vector<Edit> edits;
  std::vector<std::string> notes;   ///< What the user should know before taking it.
  bool leaves_inner_loops = false;  ///< It is for the outermost of several loops that unroll.
  Claims claims;

  Verdict verdict = Verdict::kUnverified;
  std::string reason;  ///< Why it is unverified or failed; empty until it has been tried.
  std::vector<Check> checks;
  std::optional<Outcome> before;  ///< Both are set once the fixed program has run.
  std::optional<Outcome> after;
  /// What the two versions printed when they were compared, if that was not in those runs.
  std::optional<std::pair<std::string, std::string>> compared;

  /// Whether it was seen to keep far more tensors alive than the original does.
  bool raises_peak() const;
};

enum class Severity : uint8_t { kInfo, kWarning, kError };
std::string_view severity_name(Severity severity);

/// Where the graph is headed if it keeps growing at the measured rate.
struct Forecast {
  int64_t turn = 0;            ///< The turn at which the GraphDef reaches 2 GB.
  int64_t process_bytes = 0;   ///< An estimate of TensorFlow's memory by then.
  int64_t measured_turns = 0;  ///< Those that it rests on, with any that made no node.
};

struct Finding {
  std::string rule;
  std::string code;  ///< The rule's: "GL001".
  Severity severity = Severity::kWarning;
  /// First the line that makes most of the surplus, then the calls and the loop that lead there.
  std::vector<Location> locations;
  std::vector<Location> other_lines;  ///< Some that make the rest of it.
  std::string message;

  int64_t turns = 0;  ///< How often the nodes were made; for `retracing`, the number of traces.
  int64_t nodes = 0;  ///< Over all of those turns.
  int64_t bytes = 0;
  double nodes_per_turn = 0;
  double bytes_per_turn = 0;
  bool estimated = false;    ///< The figures come from a sketch, and were not measured.
  bool is_at_least = false;  ///< Some of it is of unknown size, and counts as one node.
  bool quoted = false;       ///< It explains a pasted message, and has no figures.
  std::optional<Forecast> forecast;

  std::string by_hand;     ///< What to do if no fix suits, and why none could be written.
  std::vector<Fix> fixes;  ///< The best first. After verification, verified ones lead.
};

/// A rule's page of the manual.
struct RulePage {
  std::string_view id;
  std::string_view code;
  std::string_view summary;  ///< One sentence.
  std::string text;          ///< Markdown, with no heading of its own.
};

std::vector<RulePage> rule_pages();

}  // namespace graphloop::advice
