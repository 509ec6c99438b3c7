// What a rule is, and what a fix is. A rule finds faults in a profile. A fix names the rules that
// it serves, and rewrites the source for one fault or throws Unfixable.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "advice/finding.h"
#include "advice/profile/profile.h"
#include "advice/rewrite/forms.h"
#include "advice/rewrite/patch.h"
#include "modules/program.h"

namespace graphloop::advice {

/// What a fix has to reduce.
enum class Gain : uint8_t { kNodes, kGraphBytes, kPeakBytes, kChainLength };

struct Fault {
  Finding finding;
  std::vector<const Growth*> growth;  ///< The surplus.
  std::vector<const Trace*> traces;
  const LibraryRepeat* repeat = nullptr;
  Place loop;  ///< The loop that repeats it; empty if there is none.
  /// What a fix should rewrite: a loop, a function or a call, as the rule says. The first that a
  /// fix accepts is used.
  std::vector<Place> targets;
  Gain gain = Gain::kNodes;
  bool count_is_input = false;  ///< It took few turns, but a flag or a file decides how many.
  bool is_over_trees = false;   ///< A recursion builds it, in another shape for each item.
  /// Set if a loop in the graph would cost more than it saves: a sentence with the figures.
  std::string loop_loses;

  /// The stacks that made its nodes or its traces.
  std::vector<const Stack*> stacks() const;
  /// Whether there was a new tf.function for most of its traces.
  bool is_made_again() const;
};

/// How the fixed program's runs and variables correspond to the original's. All that this does not
/// mention must agree one for one, and so must all that `Patch::extra` does not mark.
struct Mapping {
  Nodes dropped_runs;  ///< Calls whose results nothing used, and that are gone.
  /// Of the variables that were made again for each item, only the latest are left.
  bool shares_variables = false;
  /// It makes as many traces, and gains by letting go of the earlier ones.
  bool releases_traces = false;
  /// How it may differ for inputs that the text allows. If it is set, the fix stays unverified.
  std::string assumption;
};

/// Code that a fix has rewritten to build on placeholders of its own, for a Slice to move and feed.
struct StandIn {
  const Node* node;
  std::string prelude;                                     ///< Code that goes before it.
  std::vector<std::pair<std::string, std::string>> feeds;  ///< Placeholders, and their values.
  Nodes reads;  ///< The variables that it still builds with.
};

/// One attempt at a fix. Writing it must depend on nothing but these, and take all of the
/// program's text through `patch`: verification writes it again over a shortened program.
struct Draft {
  const Profile& profile;
  const Facts& facts;
  const Forms& forms;
  const Fault& fault;
  const Node& target;
  Patch patch;

  std::string title;
  std::vector<std::string> notes;
  Mapping mapping;
  bool second_choice = false;  ///< Offer it after the others.
  /// It counts on the text showing that the loop takes a turn.
  bool needs_a_turn = false;
  /// It runs the session once a turn, so a long loop is verified on fewer turns only.
  bool runs_each_turn = false;
  /// Variables that hold a tensor throughout the fixed code, though they began as numbers.
  std::vector<std::string> carried;
  std::vector<StandIn> stand_ins;

  /// "line 12", with the file if that is another.
  std::string where(const Node& node) const;
  /// Its code in backticks, cut short if it is long.
  std::string quote(const Node& node) const;
  template <class... Parts>
  [[noreturn]] void refuse(const Node& node, const Parts&... what) const {
    throw Unfixable{cat(where(node), " ", what...)};
  }
  /// Adds a note if the fault's ops draw random numbers, since moving them changes the draws.
  void note_random_draws();
};

/// Whether the node only goes into a count of the graph's nodes, bytes or traces.
bool measures_the_graph(const Facts& facts, const Node& node);

/// Whether the node prints fixed words, which in a tf.function only says that it is being traced.
bool announces_a_trace(const Facts& facts, const Node& node);

struct FixKind {
  std::string_view id;
  std::string_view rules;    ///< The ids of those whose faults it may mend, with spaces between.
  int rank;                  ///< Among a rule's fixes, the lowest is tried first.
  std::string_view summary;  ///< For the table on those rules' pages.
  void (*write)(Draft& draft);
  bool makes_graph_loop = false;  ///< Which is cheaper to build, and dearer to run.
};

struct Rule {
  std::string_view id;
  std::string_view code;  ///< What flake8 and Ruff accept after `noqa`. It never changes.
  int rank;               ///< Its place in the manual.
  std::string_view summary;
  std::string_view text;  ///< Its page of the manual, but for the table of fixes.
  /// Each finding needs a location, from `measure_growth` or `add_locations` in rules/rules.h.
  std::vector<Fault> (*find)(const Profile& profile);
};

/// Each `extern const Rule` in rules/ and each `extern const FixKind` in fixes/, in no order. The
/// build writes these two lists (cmake/registry.cmake).
std::span<const Rule* const> all_rules();
std::span<const FixKind* const> all_fixes();

/// A fix that could be written, and how to write it again.
struct Proposal {
  std::shared_ptr<const Facts> facts;
  Place target;
  /// Gives the fixed text, with its marks, on top of the edits that a patch has. Throws Unfixable.
  std::function<std::string(const Patch& base)> write;
  Mapping mapping;
  bool needs_a_turn = false;
  bool runs_each_turn = false;
};

/// A fault, with a proposal for each of its finding's fixes.
struct Diagnosis {
  Fault fault;
  std::vector<Proposal> proposals;
};

struct DiagnosisOptions {
  std::span<const std::string> ignored;     ///< Rules, by name or code.
  std::function<bool(const Fault&)> keeps;  ///< Unset, all are kept.
  /// The program that was profiled, if its fixes are to suit the project's other programs too.
  const modules::ProgramOptions* program = nullptr;
};

/// Applies every rule. The most serious come first.
std::vector<Diagnosis> diagnose(const Profile& profile, const DiagnosisOptions& options = {});
bool is_more_serious(const Diagnosis& a, const Diagnosis& b);
/// The code of a rule, or "".
std::string_view code_of(std::string_view rule);

}  // namespace graphloop::advice
