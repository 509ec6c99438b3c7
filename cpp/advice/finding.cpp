#include "advice/finding.h"

namespace graphloop::advice {

std::string apply_edits(std::string_view source, std::span<const Edit> edits) {
  std::string result;
  size_t copied = 0;
  for (const Edit& edit : edits) {
    result += source.substr(copied, edit.begin - copied);
    result += edit.text;
    copied = edit.end;
  }
  result += source.substr(copied);
  return result;
}

uint32_t offset_before(std::span<const Edit> edits, uint32_t offset) {
  for (const Edit& edit : edits) {
    if (offset < edit.begin) break;
    if (offset - edit.begin < edit.text.size()) return edit.begin;
    offset = offset - edit.text.size() + (edit.end - edit.begin);
  }
  return offset;
}

bool Fix::raises_peak() const {
  constexpr int64_t kNotablePeakBytes = 1 << 20;
  return before && after && before->finished &&
         after->tensor_peak_bytes > std::max(kNotablePeakBytes, 2 * before->tensor_peak_bytes);
}

std::string_view verdict_name(Verdict verdict) {
  if (verdict == Verdict::kVerified) return "verified";
  return verdict == Verdict::kFailed ? "failed" : "unverified";
}

std::string_view severity_name(Severity severity) {
  if (severity == Severity::kError) return "error";
  return severity == Severity::kWarning ? "warning" : "info";
}

}  // namespace graphloop::advice
