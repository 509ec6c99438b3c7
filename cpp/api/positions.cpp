// An index of line starts, in both units.
#include "api/positions.h"

#include <algorithm>

namespace graphloop::api {
namespace {

/// The UTF-16 units that a byte of UTF-8 accounts for.
uint32_t utf16_units(char c) {
  const auto byte = static_cast<uint8_t>(c);
  if ((byte & 0xC0) == 0x80) return 0;
  return byte >= 0xF0 ? 2 : 1;
}

}  // namespace

Positions::Positions(std::string_view text) : text_(text), lines_{{0, 0}} {
  uint32_t offset = 0;
  for (uint32_t i = 0; i < text.size(); ++i) {
    offset += utf16_units(text[i]);
    const bool is_lone_return = text[i] == '\r' && text.substr(i + 1, 1) != "\n";
    if (text[i] == '\n' || is_lone_return) lines_.push_back({i + 1, offset});
  }
}

Position Positions::at(uint32_t byte) const {
  byte = std::min(byte, static_cast<uint32_t>(text_.size()));
  const auto next = std::ranges::upper_bound(lines_, byte, {}, &LineStart::byte);
  const LineStart& start = *(next - 1);
  uint32_t units = 0;
  for (uint32_t i = start.byte; i < byte; ++i) units += utf16_units(text_[i]);
  return {static_cast<uint32_t>(next - lines_.begin()), units + 1, start.offset + units};
}

std::string_view Positions::line_text(uint32_t line) const {
  if (line == 0 || line > lines_.size()) return {};
  const std::string_view rest = text_.substr(lines_[line - 1].byte);
  return rest.substr(0, rest.find_first_of("\r\n"));
}

uint32_t Positions::code_start(uint32_t line) const {
  if (line == 0 || line > lines_.size()) return 0;
  const std::string_view code = line_text(line);
  const size_t indent = std::min(code.find_first_not_of(" \t"), code.size());
  return lines_[line - 1].byte + static_cast<uint32_t>(indent);
}

}  // namespace graphloop::api
