// What the rules share: a finding's figures and locations, and two readings of the profile.
#pragma once

#include <span>
#include <string>

#include "advice/rule.h"

namespace graphloop::advice {

/// Fills in the finding's totals from the fault's growth, and its locations from the line that
/// makes the most.
void measure_growth(Fault& fault, int64_t turns);
/// Sets the rates from the totals.
void set_rates(Finding& finding, int64_t turns);
/// For a fault that has been measured, in turns of `loop`, or with no loop in the finding's own.
std::optional<Forecast> forecast_of(const Profile& profile, const Fault& fault, const Node* loop);
/// Adds frames to the locations, innermost first, unless their lines are there.
void add_locations(Finding& finding, std::span<const Place> frames);
/// "3 nodes (150 B)"
std::string describe_turn(const Finding& finding);

/// Whether a loop goes over variables, layers or other parts of a model, and not over data or time.
bool goes_over_parts(const Profile& profile, const Node& loop);

/// Whether a flag or a file decides how many turns a loop around a stack takes.
bool count_is_input(const Profile& profile, const Stack& stack, const Place& loop);
/// Whether a function is a test, or a fixture for tests.
bool is_test(const SourceFile& file, const Node& function);

/// For the fault of an unrolled loop: why a loop in the graph would cost more than it saves, or "".
std::string why_a_loop_loses(const Profile& profile, const Fault& fault);

using TraceKey = std::function<const Node*(const Trace&)>;
/// A fault for the library's traces of each key, but for null.
std::vector<Fault> library_traces_by(const Profile& profile, const TraceKey& key_of);
/// Fills in the totals and locations of such a fault, puts a trace of its busiest call first, and
/// makes targets of that one's calls and functions. Returns how many traces the call made, or 0 if
/// they are too few to mention.
size_t measure_library_traces(const Profile& profile, Fault& fault);
/// Whether the trace is of a function that was given to tf.data.
bool is_pipeline_trace(const Trace& trace);
/// Whether it is of a loop that TensorFlow vectorised, as for a Jacobian.
bool is_vectorising_trace(const Profile& profile, const Trace& trace);

/// The faults of graphs that grow between runs, which two rules divide between them. A fault's
/// targets are the loops to leave, outermost first, or else the function that is called again.
std::vector<Fault> growth_between_runs(const Profile& profile);
/// "3 nodes (150 B) each time, 12 times", for a fault of that kind.
std::string describe_rounds(const Fault& fault);
/// Makes a rule's fault one of `graph-per-item`, if it comes of a recursion over each item's
/// structure. False if it is only a part of such a fault, and needs no finding.
bool claim_for_trees(const Profile& profile, std::string_view rule, Fault& fault);
/// Whether a fault of that kind builds a whole model or subgraph for each item.
bool rebuilds_a_model(const Profile& profile, const Fault& fault);

}  // namespace graphloop::advice
