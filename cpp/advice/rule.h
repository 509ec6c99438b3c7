// What a rule is, and what a fix is. A rule finds faults in a profile. A fix names the rules that
// it serves, and rewrites the source for one fault or throws Unfixable.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "advice/finding.h"
#include "advice/profile/profile.h"
#include "advice/rewrite/patch.h"

namespace graphloop::advice {

/// What a fix has to reduce.
enum class Gain : uint8_t { kNodes, kGraphBytes, kPeakBytes };

struct Fault {
  Finding finding;
  std::vector<const Growth*> growth;  ///< The surplus.
  std::vector<const Trace*> traces;
  Place loop;  ///< The loop that repeats it; empty if there is none.
  /// What a fix should rewrite: a loop, a function or a call, as the rule says. The first that a
  /// fix accepts is used.
  std::vector<Place> targets;
  Gain gain = Gain::kNodes;
};

/// One attempt at a fix. Writing it must depend on nothing but these, and take all of the
/// program's text through `patch`: verification writes it again over a shortened program.
struct Draft {
  const Profile& profile;
  const Fault& fault;
  const Node& target;
  Patch patch;

  std::string title;
  std::vector<std::string> notes;
  bool second_choice = false;  ///< Offer it after the others.
  /// With no turns the result has another type, as zeros have in place of a Python 0.
  bool needs_a_turn = false;
  /// It runs the session once a turn, so a long loop is verified on fewer turns only.
  bool runs_each_turn = false;

  /// Adds a note if the fault's ops draw random numbers, since moving them changes the draws.
  void note_random_draws();
};

struct FixKind {
  std::string_view id;
  std::string_view rules;    ///< The ids of those whose faults it may mend, with spaces between.
  int rank;                  ///< Among a rule's fixes, the lowest is tried first.
  std::string_view summary;  ///< For the table on those rules' pages.
  void (*write)(Draft& draft);
};

struct Rule {
  std::string_view id;
  int rank;  ///< Its place in the manual.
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
  const FixKind* kind = nullptr;
  Place target;
  bool needs_a_turn = false;
  bool runs_each_turn = false;
};

/// A fault, with a proposal for each of its finding's fixes.
struct Diagnosis {
  Fault fault;
  std::vector<Proposal> proposals;
};

/// Applies every rule. The most serious come first.
std::vector<Diagnosis> diagnose(const Profile& profile);

}  // namespace graphloop::advice
