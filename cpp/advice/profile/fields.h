// The names that a record gives to the fields of a profile. `visit` is called with each name and
// field. The probe writes the same names (web/probe), and a stored name never changes.
#pragma once

#include <array>
#include <string_view>

#include "advice/profile/profile.h"

namespace graphloop::advice {

/// In the order of the enumerators.
constexpr auto names_of(Kind /*kind*/) {
  return std::to_array<std::string_view>({"unseen", "other", "none", "text", "mapping", "range",
                                          "bool", "int", "float", "array", "eager", "tensor",
                                          "variable", "operation"});
}
constexpr auto names_of(modules::TraceReason::Kind /*kind*/) {
  return std::to_array<std::string_view>(
      {"first", "value", "shape", "dtype", "structure", "object"});
}
constexpr auto names_of(modules::RepeatEvent::Kind /*kind*/) {
  return std::to_array<std::string_view>({"concatenation", "unrolled"});
}

void fields(auto& visit, GraphSummary& graph) {
  visit("serial", graph.serial);
  visit("name", graph.name);
  visit("isTrace", graph.is_trace);
  visit("wasRun", graph.was_run);
  visit("isStateful", graph.is_stateful);
}

void fields(auto& visit, Repeat& repeat) {
  visit("loop", repeat.loop);
  visit("acrossRuns", repeat.across_runs);
  visit("withinRun", repeat.within_run);
  visit("longest", repeat.longest);
  visit("advance", repeat.advance);
}

void fields(auto& visit, Conversion& conversion) {
  visit("dtype", conversion.dtype);
  visit("size", conversion.size);
  visit("content", conversion.checksum);
  visit("varies", conversion.varies);
}

void fields(auto& visit, Growth& growth) {
  visit("stack", growth.stack);
  visit("graph", growth.graph);
  visit("nodes", growth.nodes);
  visit("bytes", growth.bytes);
  visit("turns", growth.turns);
  visit("rounds", growth.rounds);
  visit("loops", growth.loops);
  visit("names", growth.names);
  visit("bytesByDoubling", growth.bytes_by_doubling);
  visit("afterFinalize", growth.after_finalize);
  visit("makesVariables", growth.makes_variables);
  visit("remakesVariables", growth.remakes_variables);
  visit("makesPlaceholders", growth.makes_placeholders);
  visit("makesRandom", growth.makes_random);
  visit("repeatsASeed", growth.repeats_a_seed);
  visit("makesEffects", growth.makes_effects);
  visit("conversions", growth.conversions);
  visit("firstNode", growth.first_node);
  visit("lastNode", growth.last_node);
  visit("largestConstant", growth.largest_constant);
  visit("constantBytes", growth.largest_constant_bytes);
  visit("constantDtype", growth.constant_dtype);
  visit("constantShape", growth.constant_shape);
  visit("terms", growth.terms);
  visit("termBytes", growth.term_bytes);
}

void fields(auto& visit, RunSite& site) {
  visit("stack", site.stack);
  visit("graph", site.graph);
  visit("runs", site.runs);
  visit("sessions", site.sessions);
  visit("needed", site.needed);
}

void fields(auto& visit, Trace& trace) {
  visit("graph", trace.graph);
  visit("function", trace.function);
  visit("definition", trace.definition);
  visit("madeAt", trace.made_at);
  visit("call", trace.call);
  visit("loops", trace.loops);
  visit("turn", trace.turn);
  visit("reason", trace.reason.kind);
  visit("argument", trace.reason.argument);
  visit("before", trace.reason.before);
  visit("after", trace.reason.after);
  visit("nodes", trace.nodes);
  visit("bytes", trace.bytes);
  visit("calls", trace.calls);
}

void fields(auto& visit, LibraryRepeat& repeat) {
  visit("kind", repeat.kind);
  visit("stack", repeat.stack);
  visit("declared", repeat.declared);
  visit("loops", repeat.loops);
  visit("count", repeat.count);
  visit("nodes", repeat.nodes);
  visit("bytes", repeat.bytes);
}

void fields(auto& visit, Sample& sample) {
  visit("kind", sample.kind);
  visit("isList", sample.is_list);
  visit("ragged", sample.ragged);
  visit("length", sample.length);
  visit("dtype", sample.dtype);
  visit("shape", sample.shape);
  visit("content", sample.checksum);
  visit("holdsGradients", sample.holds_gradients);
}

void fields(auto& visit, Observed& seen) {
  visit("first", seen.first);
  visit("last", seen.last);
  visit("samples", seen.samples);
  visit("evaluations", seen.evaluations);
  visit("varies", seen.varies);
  visit("shape", seen.shape);
}

/// Before these come "files" and "places", and after them "values".
void fields(auto& visit, Profile& profile) {
  visit("tf1", profile.tf1);
  visit("modeGuessed", profile.mode_guessed);
  visit("hasGaps", profile.has_gaps);
  visit("graphs", profile.graphs);
  visit("growth", profile.growth);
  visit("runs", profile.run_sites);
  visit("traces", profile.traces);
  visit("library", profile.library);
  visit("repeats", profile.repeats);
}

}  // namespace graphloop::advice
