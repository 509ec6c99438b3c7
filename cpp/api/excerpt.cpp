#include "api/excerpt.h"

#include <algorithm>
#include <cctype>
#include <optional>

#include "api/prose.h"
#include "base/text.h"
#include "python/syntax/line_scanner.h"
#include "python/syntax/tree.h"

namespace graphloop::api {
namespace {

/// Each costs a parse.
constexpr size_t kMostStrayJumps = 16;

/// Bytes of a no-break space count too, since that is what web pages indent with.
size_t width_of_indent(std::string_view line) {
  size_t at = 0;
  while (at < line.size()) {
    if (line.substr(at).starts_with("\u00A0")) {
      at += 2;
    } else if (line[at] == ' ' || line[at] == '\t') {
      ++at;
    } else {
      break;
    }
  }
  return at;
}

std::string_view past_indent(std::string_view line) { return line.substr(width_of_indent(line)); }

/// Gives each line that is not within a string or brackets the role that `judge` names.
template <typename Judge>
std::vector<LineRole> judge_lines(std::span<const std::string_view> lines, const Judge& judge) {
  std::vector<LineRole> roles(lines.size(), LineRole::kCode);
  python::LineScanner scanner;
  for (size_t i = 0; i < lines.size(); ++i) {
    const std::string_view text = past_indent(lines[i]);
    const bool is_in_block = scanner.at_statement() && text.size() < lines[i].size();
    if ((!scanner.in_string() && marks_omission(text)) || (is_in_block && is_pseudocode(text))) {
      roles[i] = LineRole::kOmission;
    } else if (scanner.at_statement() && !text.empty() && statement_in_bold(text).empty() &&
               judge(text)) {
      roles[i] = LineRole::kProse;
    } else {
      scanner.scan(lines[i]);
    }
  }
  return roles;
}

/// Calls `mend` on each character that is in no string or comment, with its line and its column. It
/// may change the line from there on, but not its length, and says whether it has.
template <typename Mend>
std::vector<uint32_t> mend_lines(std::string& text, const Mend& mend) {
  std::vector<uint32_t> changed;
  python::LineScanner scanner;
  uint32_t number = 1;
  for (size_t begin = 0, end = 0; begin < text.size(); begin = end + 1, ++number) {
    end = std::min(text.find('\n', begin), text.size());
    std::string line = text.substr(begin, end - begin);
    bool is_changed = false;
    scanner.scan(line, [&](size_t column) { is_changed |= mend(line, column); });
    if (!is_changed) continue;
    text.replace(begin, line.size(), line);
    changed.push_back(number);
  }
  return changed;
}

bool name_the_blank(std::string& line, size_t at) {
  const size_t length = length_of_blank(line, at);
  const auto is_no_name = [](unsigned char c) { return std::isalnum(c) == 0; };
  std::ranges::replace_if(std::span(line).subspan(at, length), is_no_name, '_');
  return length > 0;
}

/// A statement may follow another on its line, and so keeps both its indentation and its columns.
bool drop_bold(std::string& line, size_t at) {
  if (line[at] != '*' || at != width_of_indent(line)) return false;
  const size_t length = statement_in_bold(past_indent(line)).size();
  if (length == 0) return false;
  std::ranges::copy(std::string_view("0;"), &line[at]);
  std::fill_n(&line[at + 2 + length], 2, ' ');
  return true;
}

}  // namespace

std::vector<LineRole> roles_of_lines(std::span<const std::string_view> lines, bool is_post) {
  std::vector<LineRole> roles = judge_lines(lines, is_surely_prose);
  if (!is_post && std::ranges::find(roles, LineRole::kProse) == roles.end()) return roles;
  return judge_lines(lines, [](std::string_view text) { return !has_form_of_code(text); });
}

std::vector<Filler> fill_empty_blocks(std::span<const std::string_view> lines,
                                      std::span<const LineRole> roles) {
  std::vector<Filler> fillers;
  python::LineScanner scanner;
  std::string_view indent;  // Of the last statement.
  bool is_header = false;
  std::optional<size_t> vacancy;
  const auto settle = [&](size_t next_indent) {
    if (vacancy && next_indent <= indent.size())
      fillers.push_back({*vacancy, cat(indent, indent.starts_with('\t') ? "\t" : "    ", "pass")});
    vacancy.reset();
  };
  for (size_t i = 0; i < lines.size(); ++i) {
    const std::string_view line = lines[i];
    const size_t width = width_of_indent(line);
    if (width == line.size()) continue;
    if (roles[i] != LineRole::kCode || (scanner.at_statement() && line[width] == '#')) {
      // A comment that is not indented is more likely in a body that lost its indentation.
      const bool is_body = roles[i] != LineRole::kCode || width > indent.size();
      if (is_header && is_body && !vacancy) vacancy = i;
      continue;
    }
    if (scanner.at_statement()) {
      settle(width);
      indent = line.substr(0, width);
    }
    char last = ' ';
    scanner.scan(line, [&](size_t at) { last = line[at] > ' ' ? line[at] : last; });
    is_header = scanner.at_statement() && last == ':';
  }
  settle(0);
  return fillers;
}

std::vector<uint32_t> comment_out_remarks(std::string& text) {
  return mend_lines(text, [](std::string& line, size_t at) {
    if (!is_remark(std::string_view(line).substr(at))) return false;
    const size_t past = std::min(line.find(' ', at + 1), line.size());
    std::fill_n(&line[at + 1], past - at - 1, '#');
    return true;
  });
}

std::vector<uint32_t> drop_markup(std::string& text) {
  return mend_lines(text, [](std::string& line, size_t at) {
    return drop_bold(line, at) || name_the_blank(line, at);
  });
}

std::vector<uint32_t> drop_omitted_items(std::string& text) {
  std::vector<uint32_t> changed;
  python::LineScanner scanner;
  std::string brackets;
  char before = ' ';
  uint32_t number = 1;
  for (size_t begin = 0, end = 0; begin < text.size(); begin = end + 1, ++number) {
    end = std::min(text.find('\n', begin), text.size());
    scanner.scan(std::string_view(text).substr(begin, end - begin), [&](size_t column) {
      const size_t at = begin + column;
      const char c = text[at];
      if (c == '(' || c == '[' || c == '{') brackets += c;
      if ((c == ')' || c == ']' || c == '}') && !brackets.empty()) brackets.pop_back();
      if (c == ' ' || c == '\t') return;
      const size_t past = std::min(text.find_first_not_of('.', at), end);
      const size_t next = std::min(text.find_first_not_of(" \t\n", past), text.size());
      // In square brackets, three dots are an index.
      const bool is_item = past >= at + 2 && !brackets.empty() && brackets.back() != '[' &&
                           (before == ',' || before == '{') &&
                           (text[next] == ',' || text[next] == ')' || text[next] == '}');
      if (is_item) {
        text.replace(at, past - at, past - at, ' ');
        if (text[next] == ',') text[next] = ' ';
      } else if (past > at + 3) {
        text.replace(at + 3, past - at - 3, past - at - 3, ' ');
      }
      if (!is_item) before = c;
      if ((is_item || past > at + 3) && (changed.empty() || changed.back() != number))
        changed.push_back(number);
    });
  }
  return changed;
}

std::vector<uint32_t> disarm_stray_jumps(std::string& text) {
  std::string mended = text;
  std::vector<uint32_t> lines;
  while (lines.size() <= kMostStrayJumps) {
    const auto tree = python::parse("", mended);
    if (tree->root != nullptr) {
      text = std::move(mended);
      return lines;
    }
    const size_t at = std::min<size_t>(tree->fault.begin, mended.size());
    const size_t end =
        std::min(mended.find_first_not_of("abcdefghijklmnopqrstuvwxyz_", at), mended.size());
    if (!is_one_of(mended.substr(at, end - at), {"return", "yield", "break", "continue"})) break;
    const size_t next = mended.find_first_not_of(" \t", end);
    const bool has_value = next != std::string::npos && mended.find_first_of("\n#;", next) != next;
    std::string stand_in = has_value ? "_ =" : "pass";
    stand_in.resize(end - at, ' ');
    mended.replace(at, end - at, stand_in);
    lines.push_back(tree->fault.line);
  }
  return {};
}

}  // namespace graphloop::api
