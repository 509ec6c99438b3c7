#include "api/gutter.h"

#include <algorithm>
#include <cstdint>

namespace graphloop::api {
namespace {

constexpr size_t kNoCode = SIZE_MAX;

/// A line, with its columns.
struct MarkedLine {
  size_t begin;
  size_t length;
  size_t mark_end;
  size_t code;
};

size_t skip_all(std::string_view line, size_t from, std::string_view characters) {
  return std::min(line.find_first_not_of(characters, from), line.size());
}

/// Where a line's number or `>` ends, or 0 if it has neither.
size_t end_of_mark(std::string_view line) {
  const size_t begin = skip_all(line, 0, " \t");
  if (line[begin] == '>') return begin + 1;
  const size_t end = skip_all(line, begin, "0123456789");
  if (end == begin) return 0;
  const size_t bar = skip_all(line, end, " ");
  if (line.substr(bar).starts_with('|')) return bar + 1;
  return line.substr(end).starts_with('.') || line.substr(end).starts_with(':') ? end + 1 : end;
}

std::vector<MarkedLine> marked_lines(std::string_view source) {
  std::vector<MarkedLine> lines;
  for (size_t begin = 0, end = 0; begin < source.size(); begin = end + 1) {
    end = std::min(source.find_first_of("\r\n", begin), source.size());
    const std::string_view line = source.substr(begin, end - begin);
    if (skip_all(line, 0, " \t") == line.size()) continue;
    const size_t mark_end = end_of_mark(line);
    if (mark_end == 0) return {};
    lines.push_back({begin, line.size(), mark_end, line.find_first_not_of(" \t", mark_end)});
  }
  return lines;
}

}  // namespace

std::vector<advice::Edit> remove_gutter(std::string_view source, Gutter form) {
  const std::vector<MarkedLine> lines = marked_lines(source);
  if (lines.size() < 2) return {};
  const auto start_of = [&](const MarkedLine& line) {
    return form == Gutter::kRagged ? line.mark_end : 0;
  };
  size_t width = kNoCode;
  for (const MarkedLine& line : lines) {
    if (line.code != kNoCode) width = std::min(width, line.code - start_of(line));
  }
  std::vector<advice::Edit> edits;
  for (const MarkedLine& line : lines) {
    const size_t cut = line.code == kNoCode ? line.length : start_of(line) + width;
    if (cut < line.mark_end) return {};
    edits.push_back(
        {static_cast<uint32_t>(line.begin), static_cast<uint32_t>(line.begin + cut), ""});
  }
  return edits;
}

}  // namespace graphloop::api
