// Changes Python by its lines and tokens. Changing bytes seldom gets a program past the parser.
#pragma once

#include <array>
#include <cctype>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"

namespace graphloop::api::testing {

class Mutator {
 public:
  explicit Mutator(uint32_t seed) : random_(seed) {}

  /// Makes one small change, with material from `donor`.
  std::string program(std::string_view text, std::string_view donor) {
    if (text.empty() || donor.empty()) return cat(text, pick(kValues), '\n');
    const std::string_view line = line_in(text);
    const std::string_view token = token_in(text);
    const std::string_view indent = line.substr(0, line.find_first_not_of(' '));
    switch (random_() % 8) {
      case 0: return replaced(text, line, "");
      case 1: {
        std::string_view other = line_in(donor);
        other.remove_prefix(std::min(other.find_first_not_of(' '), other.size()));
        return replaced(text, line, cat(indent, other, line));
      }
      case 2: return replaced(text, line, cat(indent, pick(kHeaders), "\n ", line));
      case 3: return replaced(text, token, cat('(', token, pick(kOperators), pick(kValues), ')'));
      case 4: return replaced(text, token, token_in(donor));
      case 5: return replaced(text, token, token_in(text));
      default: return replaced(text, literal_in(text), pick(kValues));
    }
  }

  /// Adds one piece of what copying and pasting leave behind.
  std::string pasted(std::string_view text) {
    if (text.empty()) return std::string(pick(kLitter));
    if (random_() % 16 == 0) return with_gutter(text, pick(kGutters));
    const std::string_view place = random_() % 2 == 0 ? line_in(text) : token_in(text);
    return replaced(text, place.substr(0, 0), pick(kLitter));
  }

 private:
  // clang-format off
  static constexpr auto kValues = std::to_array<std::string_view>({
      "0", "-1", "1", "2**31", "-2**31", "2**32", "2**63", "-2**63", "2**63-1", "2**64", "10**30",
      "0.0", "1e308", "-1e19", "float('nan')", "float('inf')", "None", "True", "''", "'é😀'",
      "b'\\xff'", "[]", "()", "{}", "[[]]", "[None]", "[0, -1]", "[2**62, 4]", "{1}", "...",
      "range(0)", "iter([])", "slice(None, None, -1)", "object()", "type", "(lambda *a: a)"});
  static constexpr auto kOperators = std::to_array<std::string_view>(
      {"+", "-", "*", "//", "%", "**", "<<", ">>", "&", "<", "==", " in ", " and ", ","});
  static constexpr auto kHeaders = std::to_array<std::string_view>(
      {"for _ in range(30):", "if 1:", "if 0:", "while 1:", "def f():", "class C:"});
  static constexpr auto kLitter = std::to_array<std::string_view>({
      "\r\n", "\r", "\t", "    ", "\uFEFF", "\u00A0", "\u200B", "```", "```python\n", ">>> ", "... ",
      "In [1]: ", "Out[1]: ", "   ...: ", "%time ", "!ls", "%%", "“", "”", "‘", "’", "（", "–",
      "// note", "\\", "'''", "\"", "#", ":", "\n", "é"});
  static constexpr auto kGutters = std::to_array<std::string_view>({"> ", ">", "7\t", " 12 | ", "3. "});
  // clang-format on

  static std::string with_gutter(std::string_view text, std::string_view gutter) {
    std::string marked(gutter);
    for (const char c : text) marked += cat(c, c == '\n' ? gutter : "");
    return marked;
  }

  template <size_t N>
  std::string_view pick(const std::array<std::string_view, N>& choices) {
    return choices[random_() % N];
  }

  static std::string replaced(std::string_view text, std::string_view part, std::string_view with) {
    const auto begin = static_cast<size_t>(part.data() - text.data());
    return cat(text.substr(0, begin), with, text.substr(begin + part.size()));
  }

  std::string_view line_in(std::string_view text) {
    const size_t at = random_() % text.size();
    const size_t begin = at == 0 ? 0 : text.rfind('\n', at - 1) + 1;
    return text.substr(begin, std::min(text.find('\n', at), text.size()) + 1 - begin);
  }

  std::string_view token_in(std::string_view text) {
    const auto is_part = [&](size_t at) {
      return std::isalnum(static_cast<unsigned char>(text[at])) != 0 || text[at] == '_';
    };
    size_t begin = random_() % text.size();
    while (begin < text.size() && !is_part(begin)) ++begin;
    size_t end = begin;
    while (begin > 0 && is_part(begin - 1)) --begin;
    while (end < text.size() && is_part(end)) ++end;
    return text.substr(begin, end - begin);
  }

  /// A number, if one is soon found.
  std::string_view literal_in(std::string_view text) {
    std::string_view token = token_in(text);
    for (int tries = 0; tries < 8 && (token.empty() || token[0] > '9'); ++tries) {
      token = token_in(text);
    }
    return token;
  }

  std::mt19937 random_;
};

}  // namespace graphloop::api::testing
