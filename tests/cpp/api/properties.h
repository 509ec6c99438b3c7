// What must hold for any input at all. The fuzzers and the seeded tests share these. Each gives
// the property that the input broke, or "".
#pragma once

#include <algorithm>
#include <string>

#include "advice/fixer.h"
#include "api/graphloop.h"
#include "api/pasted.h"
#include "api/repair.h"
#include "python/syntax/layout.h"
#include "python/syntax/tree.h"

namespace graphloop::api::testing {

constexpr int64_t kMemoryBytes = int64_t{48} << 20;
constexpr int64_t kNodes = 5000;

inline bool parses(const std::string& source) { return python::parse("", source)->root != nullptr; }

inline int line_count(std::string_view text) { return python::LineTable(text).line_of(UINT32_MAX); }

inline bool are_in_order(std::span<const advice::Edit> edits, size_t size) {
  uint32_t reached = 0;
  for (const advice::Edit& edit : edits) {
    if (edit.begin < reached || edit.end < edit.begin) return false;
    reached = edit.end;
  }
  return reached <= size;
}

/// A program ends with a report, and never with a fault of the engine's.
inline std::string try_program(std::string source, double seconds) {
  Job job({.source = std::move(source),
           .limits = {.seconds = seconds, .memory_bytes = kMemoryBytes, .nodes = kNodes},
           .picture = true});
  while (job.step(0.05) != Status::kDone) job.progress();
  job.picture();
  const std::string report = job.report();
  return report.find(R"("message":"a fault in graphloop)") == std::string::npos ? "" : report;
}

/// Clean-up and repair keep every line's number, and their edits land within the text as given.
inline std::string try_pasted(const std::string& given) {
  const PastedSource source(given, Reading::kFragment);
  const std::string& plain = source.plain();
  if (line_count(plain) != line_count(given)) return "clean-up changed the number of lines";

  const python::LineTable in_plain(plain);
  const python::LineTable in_given(given);
  for (uint32_t at = 0, last = 0; at <= plain.size(); ++at) {
    const uint32_t mapped = source.given_offset(at);
    if (mapped < last || mapped > given.size()) return "an offset was mapped out of order";
    if (in_plain.line_of(at) != in_given.line_of(mapped)) return "an offset changed its line";
    last = mapped;
  }

  const auto tree = python::parse("", plain);
  const auto repair = tree->root != nullptr ? std::nullopt : likely_repair(plain, tree->fault.line);
  if (!repair) return "";
  if (!are_in_order(repair->edits, plain.size())) return "a repair's edits overlap";
  if (line_count(advice::apply_edits(plain, repair->edits)) != line_count(plain)) {
    return "a repair changed the number of lines";
  }
  std::vector<advice::Edit> edits = repair->edits;
  for (advice::Edit& edit : edits) edit = source.given_edit(edit);
  return are_in_order(edits, given.size()) ? "" : "a repair's edits overlap in the text as given";
}

/// Every fix that is offered, verified or not, leaves a program that parses.
inline std::string try_fixer(const std::string& given, double seconds) {
  const PastedSource source(given);
  advice::Fixer fixer(
      {.source = source.plain(),
       .limits = {.seconds = seconds, .memory_bytes = kMemoryBytes, .nodes = kNodes}},
      {.unsafe = true});
  // A series of verifications is sound but slow, so it is stopped as a user would stop it.
  const Deadline patience = Deadline::after(seconds);
  while (fixer.step(Deadline::after(0.05)) != Status::kDone) {
    if (patience.passed()) fixer.stop();
  }
  for (const advice::Finding& finding : fixer.original().findings()) {
    for (const advice::Fix& fix : finding.fixes) {
      if (!are_in_order(fix.edits, source.plain().size())) return "overlapping edits: " + fix.id;
      if (!parses(advice::apply_edits(source.plain(), fix.edits))) return "bad syntax: " + fix.id;
    }
  }
  return fixer.applied().empty() || parses(fixer.source()) ? "" : "the fixed program is bad syntax";
}

}  // namespace graphloop::api::testing
