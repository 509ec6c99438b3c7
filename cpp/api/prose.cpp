// Python never has two names side by side, and a sentence has little else.
#include "api/prose.h"

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <string>

#include "base/text.h"

namespace graphloop::api {
namespace {

bool is_ascii(char c) { return static_cast<uint8_t>(c) < 0x80; }
bool is_letter(char c) { return !is_ascii(c) || std::isalpha(static_cast<uint8_t>(c)) != 0; }
bool is_word_part(char c) { return is_letter(c) || c == '_' || (c >= '0' && c <= '9'); }

std::string_view word_at(std::string_view line, size_t at) {
  const std::string_view rest = line.substr(std::min(at, line.size()));
  return {rest.begin(), std::ranges::find_if_not(rest, is_word_part)};
}

bool leads_statement(std::string_view word) {
  return is_one_of(
      word, {"assert", "async",  "await", "break",    "case", "class",   "continue", "def",
             "del",    "elif",   "else",  "except",   "exec", "finally", "for",      "from",
             "global", "import", "if",    "nonlocal", "pass", "print",   "raise",    "return",
             "match",  "try",    "while", "with",     "yield"});
}

bool is_reserved(std::string_view word) {
  return leads_statement(word) || is_one_of(word, {"and", "as", "in", "is", "lambda", "not", "or"});
}

/// What a line has outside its strings, its comment and the brackets of its calls.
struct Outline {
  int words = 0;
  int pairs = 0;  ///< Of words side by side, neither of them Python's.
  int foreign_letters = 0;
  bool assigns = false;
  bool calls = false;
  char last = ' ';
};

Outline outline_of(std::string_view line) {
  Outline outline;
  bool follows_name = false;
  int depth = 0;
  for (size_t at = 0; at < line.size() && line[at] != '#' && line.substr(at, 2) != "//";) {
    if (is_remark(line.substr(at))) break;
    const std::string_view word = word_at(line, at);
    const char c = line[at];
    const bool is_attached = at > 0 && line[at - 1] != ' ' && line[at - 1] != ':';
    at += std::max<size_t>({word.size(), length_of_blank(line, at), 1});
    if (c == ' ' || c == '\t' || c == '`') continue;
    outline.last = line[at - 1];
    const bool is_apostrophe = c == '\'' && is_attached && is_letter(line[at - 2]) &&
                               is_one_of(word_at(line, at), {"s", "t", "m", "d", "re", "ve", "ll"});
    if (is_apostrophe) continue;
    if (c == '"' || c == '\'') {
      while (at < line.size() && line[at] != c) at += line[at] == '\\' ? 2 : 1;
      ++at;
    } else if (c == '(' || c == '[' || c == '{') {
      outline.calls |= is_attached && c == '(';
      if (depth > 0 || is_attached || outline.assigns) ++depth;
    } else if (c == ')' || c == ']' || c == '}') {
      depth = std::max(0, depth - 1);
    }
    if (depth > 0) continue;
    outline.assigns |= c == '=';
    const bool is_name = is_letter(c) && !is_reserved(word);
    outline.words += is_letter(c) ? 1 : 0;
    outline.pairs += is_name && follows_name ? 1 : 0;
    outline.foreign_letters += static_cast<int>(
        std::ranges::count_if(word, [](char byte) { return static_cast<uint8_t>(byte) >= 0xE3; }));
    follows_name = is_name || c == ')';
  }
  return outline;
}

/// `a = `, `a.b[0] += ` or `a, b = `, whatever follows.
bool starts_by_assigning(std::string_view line) {
  const size_t sign = line.find('=');
  if (sign == std::string_view::npos || line.substr(sign).starts_with("==")) return false;
  const std::string_view target = line.substr(0, sign);
  const Outline outline = outline_of(target);
  return outline.words > 0 && outline.pairs == 0 && !outline.calls;
}

}  // namespace

bool is_surely_prose(std::string_view line) {
  const std::string_view first = word_at(line, 0);
  if (line.empty() || line.find_first_of("%!@") == 0 || starts_by_assigning(line)) return false;
  if (is_one_of(first, {"print", "def", "class"}) && !line.ends_with('.') && !line.ends_with('?'))
    return false;
  const Outline outline = outline_of(line);
  if (outline.pairs >= 2) return true;
  if (outline.assigns) return false;
  // Chinese and Japanese have no spaces between their words.
  if (outline.foreign_letters >= 6 && !leads_statement(first)) return true;
  if (first.empty() || std::isupper(static_cast<uint8_t>(first[0])) == 0) return false;
  if (outline.last == '!' && !outline.calls) return true;
  if (outline.pairs == 0 && outline.words < 4) return false;
  std::string lower(first);
  lower[0] = static_cast<char>(std::tolower(lower[0]));
  if (outline.last == ':') return !leads_statement(lower);
  return outline.last == '.' || outline.last == '?' || outline.words >= 3;
}

bool has_form_of_code(std::string_view line) {
  if (is_surely_prose(line)) return false;
  for (const std::string_view start : {"#", "//", "@", "%", "!", R"(""")", "'''", "r\"\"\""}) {
    if (line.starts_with(start)) return true;
  }
  const std::string_view first = word_at(line, 0);
  if (leads_statement(first)) return true;
  if (first.empty() ? line.find_first_of("([") != 0 : first[0] >= '0' && first[0] <= '9')
    return false;
  // `Edit: x = 1` and `step: 1, loss = 2` have a label, and `x: int = 1` has a type.
  const bool is_labelled = line.substr(first.size()).starts_with(':');
  const Outline outline = outline_of(line);
  if (starts_by_assigning(line) && outline.pairs < 2) {
    const std::string_view type = word_at(line, first.size() + 2);
    return !is_labelled || (line[0] >= '_' && !type.empty() && is_letter(type[0]));
  }
  return outline.calls && outline.pairs == 0 && !is_labelled && outline.last != '?' &&
         outline.last != ':';
}

bool is_remark(std::string_view rest) {
  if (rest.starts_with(" ←")) return true;
  if (!rest.starts_with(" <")) return false;
  const size_t past = std::min(rest.find_first_not_of("<-=", 1), rest.size());
  return past >= 4 && rest.substr(1, past - 1) != "<<=" &&
         (past == rest.size() || rest[past] == ' ');
}

size_t length_of_blank(std::string_view line, size_t at) {
  if (line[at] != '<' || word_at(line, at + 1).empty()) return 0;
  std::string_view before = line.substr(0, at);
  before = before.substr(0, before.find_last_not_of(' ') + 1);
  // Python has no `<` where a value starts.
  const bool is_value = before.ends_with(" in") ||
                        (!before.empty() && mentions("=([,:", before.substr(before.size() - 1)));
  const size_t close = is_value ? line.find('>', at) : std::string_view::npos;
  return close == std::string_view::npos ? 0 : close + 1 - at;
}

std::string_view statement_in_bold(std::string_view line) {
  line = line.substr(0, line.find_last_not_of(" \t") + 1);
  if (line.size() <= 4 || !line.starts_with("**") || !line.ends_with("**")) return {};
  const std::string_view within = line.substr(2, line.size() - 4);
  const Outline outline = outline_of(within);
  const bool is_simple = outline.last != ':' && (outline.assigns || outline.calls);
  return is_simple && has_form_of_code(within) ? within : std::string_view();
}

bool is_pseudocode(std::string_view line) {
  const Outline outline = outline_of(line);
  return outline.words >= 3 && outline.pairs > 0 && !leads_statement(word_at(line, 0)) &&
         std::ranges::all_of(line, [](char c) { return is_word_part(c) || c == ' '; });
}

bool marks_omission(std::string_view line) {
  line = line.substr(0, line.find('#'));
  line = line.substr(0, line.find_last_not_of(" \t") + 1);
  if (line.starts_with('<') && line.ends_with('>')) return true;
  if (line.size() > 2 && line.find_first_of("[(") == 0 &&
      line.find_last_of("])") == line.size() - 1)
    line = line.substr(1, line.size() - 2);
  for (const std::string_view dots : {"…", "⋮", "⋯"}) {
    if (line.starts_with(dots)) return true;
  }
  if (!line.starts_with('.')) return false;
  return line.find_first_not_of(". ") == std::string_view::npos ||
         (line.starts_with("..") && line.find_first_of(",)]") == std::string_view::npos);
}

}  // namespace graphloop::api
