// Commas, escapes and numbers.
#include "base/json.h"

#include <array>
#include <cmath>
#include <cstdio>

namespace graphloop {
namespace {

/// The length of the well-formed multi-byte character that `text` starts with, or 0.
size_t multibyte_length(std::string_view text) {
  const auto byte = [&](size_t i) { return i < text.size() ? static_cast<uint8_t>(text[i]) : 0; };
  const int lead = byte(0);
  if (lead < 0xC2 || lead > 0xF4) return 0;
  const bool is_overlong = (lead == 0xE0 && byte(1) < 0xA0) || (lead == 0xF0 && byte(1) < 0x90);
  const bool is_no_character = (lead == 0xED && byte(1) > 0x9F) || (lead == 0xF4 && byte(1) > 0x8F);
  if (is_overlong || is_no_character) return 0;
  const size_t length = 2 + (lead >= 0xE0 ? 1 : 0) + (lead >= 0xF0 ? 1 : 0);
  for (size_t i = 1; i < length; ++i) {
    if ((byte(i) & 0xC0) != 0x80) return 0;
  }
  return length;
}

}  // namespace

void Json::literal(std::string_view token) {
  const bool is_first =
      text_.empty() || std::string_view("{[:").find(text_.back()) != std::string::npos;
  if (!is_first) text_ += ',';
  text_ += token;
}

Json& Json::key(std::string_view name) {
  value(name);
  text_ += ':';
  return *this;
}

void Json::value(double number) {
  std::array<char, 32> digits{};
  std::snprintf(digits.data(), digits.size(), "%.9g", number);
  literal(std::isfinite(number) ? digits.data() : "null");
}

void Json::value(std::string_view text) {
  literal("\"");
  while (!text.empty()) {
    const auto c = static_cast<uint8_t>(text.front());
    const size_t length = c < 0x80 ? 1 : multibyte_length(text);
    if (length == 0) {
      text_ += "\\ufffd";
    } else if (c == '\n') {
      text_ += "\\n";
    } else if (c < 0x20) {
      constexpr std::string_view kHex = "0123456789abcdef";
      text_ += {'\\', 'u', '0', '0', kHex[c / 16], kHex[c % 16]};
    } else {
      if (c == '"' || c == '\\') text_ += '\\';
      text_ += text.substr(0, length);
    }
    text.remove_prefix(length == 0 ? 1 : length);
  }
  text_ += '"';
}

}  // namespace graphloop
