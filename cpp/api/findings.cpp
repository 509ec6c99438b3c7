#include "api/findings.h"

#include <algorithm>
#include <utility>

namespace graphloop::api {
namespace {

/// One line may be as long as the whole source, and many findings may quote it.
constexpr size_t kLongestQuote = 2000;

}  // namespace

void FindingWriter::set_main_file(std::string name, const PastedSource& source) {
  pasted_ = &source;
  files_.emplace(0, File{std::move(name), Positions(source.given())});
}

const FindingWriter::File& FindingWriter::file_of(uint32_t index) {
  if (const auto found = files_.find(index); found != files_.end()) return found->second;
  const python::SourceFile& sibling = *sources_[index];
  return files_.emplace(index, File{name_of(sibling.path), Positions(sibling.text)}).first->second;
}

void FindingWriter::write_range(uint32_t file, uint32_t begin, uint32_t end) {
  const Position from = file_of(file).positions.at(begin);
  const Position to = file_of(file).positions.at(end);
  json_.field("file", file_of(file).name);
  json_.field("line", from.line);
  json_.field("column", from.column);
  json_.field("endLine", to.line);
  json_.field("endColumn", to.column);
  json_.field("from", from.offset);
  json_.field("to", to.offset);
}

void FindingWriter::write_location(const Location& location) {
  const Positions& positions = file_of(location.file).positions;
  const bool is_pasted = location.file == 0 && pasted_ != nullptr;
  uint32_t begin = is_pasted ? pasted_->given_offset(location.begin) : location.begin;
  const uint32_t end = is_pasted ? pasted_->given_offset(location.end) : location.end;
  // In a chain of calls over several lines, Python blames the line of the method's name.
  if (positions.at(begin).line != location.line) begin = positions.code_start(location.line);
  write_range(location.file, begin, std::max(begin, end));
  json_.field("code", positions.line_text(location.line).substr(0, kLongestQuote));
}

void FindingWriter::write_findings(std::span<const advice::Finding> findings) {
  json_.key("findings").objects(findings, [&](const auto& finding) { write_finding(finding); });
}

void FindingWriter::write_finding(const advice::Finding& finding) {
  json_.field("rule", finding.rule);
  if (!finding.code.empty()) json_.field("code", finding.code);
  json_.field("severity", advice::severity_name(finding.severity));
  json_.key("lines").array(finding.locations, [&](const Location& at) { json_.value(at.line); });
  json_.key("locations").objects(finding.locations, [&](const auto& at) { write_location(at); });
  json_.key("otherLines").objects(finding.other_lines, [&](const auto& at) { write_location(at); });
  json_.field("message", finding.message);
  json_.field("advice", finding.by_hand);
  json_.field("estimated", finding.estimated);
  if (finding.quoted) json_.field("quoted", true);
  json_.field("turns", finding.turns);
  json_.field("nodesPerTurn", finding.nodes_per_turn);
  json_.field("bytesPerTurn", finding.bytes_per_turn);
  if (finding.forecast) {
    json_.key("forecast").object([&] {
      json_.field("turn", finding.forecast->turn);
      json_.field("tensorflowBytes", finding.forecast->process_bytes);
      json_.field("measuredTurns", finding.forecast->measured_turns);
    });
  }
  json_.key("fixes").objects(finding.fixes, [&](const advice::Fix& fix) {
    write_verdict(fix);
    write_edits(fix.file, fix.edits);
    json_.key("claims").object([&] {
      json_.field("gain", fix.claims.gain);
      json_.key("droppedLines").values(fix.claims.dropped_lines);
      json_.key("addedLines").values(fix.claims.added_lines);
      json_.field("sharesVariables", fix.claims.shares_variables);
      json_.field("draws", fix.claims.draws);
      json_.field("assumption", fix.claims.assumption);
    });
  });
}

void FindingWriter::write_verdict(const advice::Fix& fix) {
  const bool untried = fix.verdict == advice::Verdict::kUnverified && fix.reason.empty();
  json_.field("id", fix.id);
  json_.field("title", fix.title);
  json_.field("status", untried ? "unchecked" : advice::verdict_name(fix.verdict));
  json_.field("reason", fix.reason);
  json_.key("checks").objects(fix.checks, [&](const advice::Check& check) {
    json_.field("name", check.name);
    json_.field("passed", check.passed);
    json_.field("detail", check.detail);
  });
  json_.key("notes").values(fix.notes);
  json_.field("raisesPeak", fix.raises_peak());
  write_outcome("before", fix.before);
  write_outcome("after", fix.after);
  if (!fix.compared) return;
  json_.key("compared").object([&] {
    json_.field("before", fix.compared->first);
    json_.field("after", fix.compared->second);
  });
}

void FindingWriter::write_edits(uint32_t file, std::span<const advice::Edit> edits) {
  json_.key("edits").objects(edits, [&](const advice::Edit& plain) {
    const advice::Edit edit = file == 0 && pasted_ != nullptr ? pasted_->given_edit(plain) : plain;
    write_range(file, edit.begin, edit.end);
    json_.field("text", edit.text);
  });
}

void FindingWriter::write_outcome(std::string_view name,
                                  const std::optional<advice::Outcome>& outcome) {
  if (!outcome) return;
  json_.key(name).object([&] {
    json_.field("nodes", outcome->nodes);
    json_.field("graphBytes", outcome->graph_bytes);
    json_.field("tensorflowBytes", outcome->process_bytes);
    json_.field("tensorPeakBytes", outcome->tensor_peak_bytes);
    json_.field("traces", outcome->traces);
    json_.field("seconds", outcome->seconds);
    json_.field("finished", outcome->finished);
    if (outcome->turns) json_.field("turns", *outcome->turns);
    json_.field("stdout", outcome->output);
  });
}

}  // namespace graphloop::api
