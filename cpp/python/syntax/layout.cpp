// Scans a source once, by logical lines.
#include "python/syntax/layout.h"

#include <algorithm>

#include "base/text.h"
#include "python/syntax/operators.h"
#include "python/syntax/utf8.h"

namespace graphloop::python {
namespace {

// What each counts for against the nesting limit.
constexpr size_t kLevelsPerBracket = 5;
constexpr size_t kLevelsPerIndent = 10;

bool is_line_break(char c) { return c == '\n' || c == '\r'; }
bool is_quote(char c) { return c == '\'' || c == '"'; }
bool is_word_byte(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
         static_cast<unsigned char>(c) >= 0x80;
}

// Spaces, quotes, dashes and signs that arrive with text copied from a page.
bool is_typographic(char32_t code) {
  return (code >= 0x80 && code <= 0xBF && code != 0xAA && code != 0xB5 && code != 0xBA) ||
         code == 0xD7 || code == 0xF7 || (code >= 0x2000 && code <= 0x206F) ||
         (code >= 0x2190 && code <= 0x2BFF) || (code >= 0x3000 && code <= 0x3004) ||
         (code >= 0xFF01 && code <= 0xFF0F) || (code >= 0xFF1A && code <= 0xFF20);
}

std::string code_point_label(char32_t code) {
  std::string label = "U+";
  for (int shift = 12; shift >= 0; shift -= 4) label += "0123456789ABCDEF"[(code >> shift) & 15];
  return label;
}

class LayoutScanner {
 public:
  LayoutScanner(std::string_view source, int nesting, Layout& layout)
      : source_(source), nesting_(nesting), layout_(layout) {}

  void scan() {
    if (const size_t null = source_.find('\0'); null != std::string_view::npos) {
      fail(null, "source code cannot contain null bytes");
    }
    if (const auto invalid = utf8::find_invalid(source_)) fail(*invalid, "the source is not UTF-8");
    if (source_.starts_with("\xEF\xBB\xBF")) mask(3, '\n');
    while (at_ < source_.size()) scan_line();
    if (opens_block_) fail_missing_block(layout_.lines.back().end - 1);
  }

 private:
  // Measured twice, with tabs of eight columns and of one: the two must order lines alike.
  struct Indent {
    int wide = 0;
    int narrow = 0;
  };
  struct Quoting {
    size_t begin;
    std::string_view close;
    bool raw;
    bool formatted;
  };

  [[noreturn]] void fail(size_t at, std::string message, const char* type = "SyntaxError",
                         Cause cause = Cause::kProgram) const {
    throw SyntaxFault{type,
                      std::move(message),
                      0,
                      static_cast<uint32_t>(at),
                      static_cast<uint32_t>(std::min(at + 1, source_.size())),
                      cause};
  }

  [[noreturn]] void fail_missing_block(size_t at) const {
    const uint32_t header = layout_.lines.back().begin;
    const std::string_view word = word_at(header);
    const std::string what = word == "def"     ? "function definition"
                             : word == "class" ? "class definition"
                                               : cat("'", word, "' statement");
    fail(at,
         cat("expected an indented block after ", what, " on line ",
             LineTable(source_).line_of(header)),
         "IndentationError");
  }

  char peek(size_t ahead = 0) const {
    return at_ + ahead < source_.size() ? source_[at_ + ahead] : '\0';
  }
  bool looking_at(std::string_view text) const { return source_.substr(at_).starts_with(text); }
  std::string_view word_at(size_t begin) const {
    size_t end = begin;
    while (end < source_.size() && is_word_byte(source_[end])) ++end;
    return source_.substr(begin, end - begin);
  }
  void mask(size_t count, char with) {
    for (; count > 0 && at_ < source_.size(); --count) layout_.plain[at_++] = with;
  }
  void mask_line_break(char last) {
    if (looking_at("\r\n")) mask(1, ' ');
    mask(1, last);
  }
  void skip_comment() {
    while (peek() != '\0' && !is_line_break(peek())) mask(1, ' ');
  }

  void scan_line() {
    const Indent indent = scan_indent();
    if (peek() == '#') skip_comment();
    if (peek() != '\0' && !is_line_break(peek())) {
      check_indent(indent);
      const size_t begin = at_;
      token_end_ = line_begin_ = begin;
      while (peek() != '\0' && (!brackets_.empty() || !is_line_break(peek()))) scan_token();
      if (!brackets_.empty()) {
        fail(brackets_.back(), cat("'", source_[brackets_.back()], "' was never closed"));
      }
      if (token_end_ == begin) fail(begin, "invalid syntax");
      layout_.lines.push_back({static_cast<uint32_t>(begin), static_cast<uint32_t>(token_end_)});
      opens_block_ = source_[token_end_ - 1] == ':';
    }
    mask_line_break('\n');
  }

  Indent scan_indent() {
    Indent indent;
    for (;; ++at_) {
      if (peek() == ' ') {
        indent = {indent.wide + 1, indent.narrow + 1};
      } else if (peek() == '\t') {
        indent = {(indent.wide / 8 + 1) * 8, indent.narrow + 1};
      } else if (peek() == '\f') {
        indent = {};
      } else {
        return indent;
      }
    }
  }

  void check_indent(Indent indent) {
    bool consistent = true;
    if (indent.wide > indents_.back().wide) {
      if (!opens_block_) fail(at_, "unexpected indent", "IndentationError");
      if ((indents_.size() - 1) * kLevelsPerIndent >= nesting_) {
        fail(at_, "too many levels of indentation", "IndentationError", Cause::kLimit);
      }
      consistent = indent.narrow > indents_.back().narrow;
      indents_.push_back(indent);
    } else {
      while (indent.wide < indents_.back().wide) indents_.pop_back();
      if (indent.wide != indents_.back().wide) {
        fail(at_, "unindent does not match any outer indentation level", "IndentationError");
      }
      consistent = indent.narrow == indents_.back().narrow;
      if (consistent && opens_block_) fail_missing_block(at_);
    }
    if (!consistent) fail(at_, "inconsistent use of tabs and spaces in indentation", "TabError");
  }

  void scan_token() {
    const char c = peek();
    if (c == ' ' || c == '\t' || c == '\f' || is_line_break(c)) return mask(1, ' ');
    if (c == '#') return skip_comment();
    if ((c > 0 && c < ' ') || c == '\x7F') {
      fail(at_, cat("invalid non-printable character ", code_point_label(c)));
    }
    if (c == '\\') {
      if (!is_line_break(peek(1)))
        fail(at_, "unexpected character after line continuation character");
      mask(1, ' ');
      return mask_line_break(' ');
    }
    if (is_quote(c)) {
      scan_string("");
    } else if (is_word_byte(c)) {
      scan_word();
    } else {
      if (c == '*' && unpacks_a_display()) layout_.plain[at_] = '~';
      if (c == '(' || c == '[' || c == '{') open_bracket();
      if (c == ')' || c == ']' || c == '}') close_bracket();
      ++at_;
    }
    token_end_ = at_;
  }

  // Outside brackets the grammar takes `*name` but not `*(...)`, so that becomes a unary operator.
  bool unpacks_a_display() const {
    const size_t next = source_.find_first_not_of(" \t", at_ + 1);
    if (next == std::string_view::npos ||
        std::string_view("([{'\"").find(source_[next]) == std::string_view::npos)
      return false;
    if (token_end_ == line_begin_) return true;
    const std::string_view before = source_.substr(line_begin_, token_end_ - line_begin_);
    size_t start = before.size();
    while (start > 0 && is_word_byte(before[start - 1])) --start;
    const std::string_view word = before.substr(start);
    return before.ends_with(',') || before.ends_with('=') || before.ends_with('[') ||
           word == "return" || word == "yield" || word == "in";
  }

  void open_bracket() {
    if (brackets_.size() * kLevelsPerBracket >= nesting_)
      fail(at_, "too many nested parentheses", "SyntaxError", Cause::kLimit);
    brackets_.push_back(at_);
  }

  void close_bracket() {
    if (brackets_.empty()) fail(at_, cat("unmatched '", peek(), "'"));
    const char open = source_[brackets_.back()];
    if (peek() != (open == '(' ? ')' : open == '[' ? ']' : '}')) {
      fail(at_, cat("closing parenthesis '", peek(), "' does not match opening parenthesis '", open,
                    "'"));
    }
    brackets_.pop_back();
  }

  void scan_word() {
    const size_t begin = at_;
    const std::string_view word = word_at(begin);
    if (!utf8::is_ascii(word)) check_characters(begin, word);
    at_ += word.size();
    if (is_quote(peek()) && word.size() <= 2 &&
        word.find_first_not_of("rRbBfFuU") == std::string_view::npos) {
      return scan_string(word);
    }
    if (word == "type" && begin == line_begin_ && name_follows()) {
      fail(begin, "the 'type' statement is not supported", "SyntaxError", Cause::kUnsupported);
    }
    // The grammar takes `type(x).y = 1` for a type alias.
    if (word == "type" || word == "exec" || (word == "print" && !print_may_be_statement())) {
      layout_.plain[begin] = '_';
    }
  }

  bool name_follows() const {
    const std::string_view next =
        word_at(std::min(source_.find_first_not_of(" \t", at_), source_.size()));
    return !next.empty() && !continues_expression(next);
  }

  bool print_may_be_statement() const {
    const size_t next = source_.find_first_not_of(" \t", at_);
    return brackets_.empty() && next != std::string_view::npos && source_[next] != '(';
  }

  void check_characters(size_t begin, std::string_view word) const {
    for (size_t at = 0; at < word.size(); at = utf8::next(word, at)) {
      const char32_t code = utf8::code_at(word, at);
      if (!is_typographic(code)) continue;
      if (code == 0xA0 || (code >= 0x2000 && code <= 0x200F)) {
        fail(begin + at, cat("invalid non-printable character ", code_point_label(code)));
      }
      fail(begin + at,
           cat("invalid character '", utf8::encode(code), "' (", code_point_label(code), ")"));
    }
  }

  void scan_string(std::string_view prefix) {
    const bool triple = peek(1) == peek() && peek(2) == peek();
    const Quoting quoting{at_ - prefix.size(), source_.substr(at_, triple ? 3 : 1),
                          prefix.find_first_of("rR") != std::string_view::npos,
                          prefix.find_first_of("fF") != std::string_view::npos};
    at_ += quoting.close.size();
    while (!looking_at(quoting.close)) {
      if (quoting.formatted && (looking_at("{{") || looking_at("}}"))) {
        mask(2, 'x');
      } else if (quoting.formatted && peek() == '}') {
        fail(at_, "f-string: single '}' is not allowed");
      } else {
        scan_string_piece(quoting);
      }
    }
    at_ += quoting.close.size();
  }

  // One character, escape or replacement field.
  void scan_string_piece(const Quoting& quoting) {
    if (peek() == '\0' || (is_line_break(peek()) && quoting.close.size() == 1)) {
      fail(quoting.begin,
           cat("unterminated ", quoting.close.size() == 3 ? "triple-quoted " : "",
               "string literal (detected at line ", LineTable(source_).line_of(at_ - 1), ")"));
    }
    if (quoting.formatted && peek() == '{') return scan_field(quoting);
    if (peek() != '\\' || (quoting.formatted && (peek(1) == '{' || peek(1) == '}'))) {
      return mask(1, 'x');
    }
    mask(looking_at("\\\r\n") ? 3 : 2, 'x');
  }

  void scan_field(const Quoting& quoting) {
    open_bracket();
    ++at_;
    const size_t depth = brackets_.size();
    while (brackets_.size() > depth || (peek() != '}' && peek() != ':')) {
      if (peek() == '\0') fail(brackets_[depth - 1], "f-string: expecting '}'");
      scan_token();
    }
    if (peek() == ':') {
      ++at_;
      while (peek() != '}') {
        if (looking_at(quoting.close)) fail(at_, "f-string: expecting '}'");
        scan_string_piece(quoting);
      }
    }
    close_bracket();
    ++at_;
  }

  std::string_view source_;
  size_t nesting_;
  Layout& layout_;
  size_t at_ = 0;
  size_t line_begin_ = 0;
  size_t token_end_ = 0;
  bool opens_block_ = false;  // The last logical line ended with a colon.
  std::vector<size_t> brackets_;
  std::vector<Indent> indents_{Indent{}};
};

}  // namespace

Layout scan_layout(std::string_view source, int nesting) {
  Layout layout;
  layout.plain = cat(source, "\n");
  try {
    LayoutScanner(source, nesting, layout).scan();
  } catch (SyntaxFault& fault) {
    layout.fault = std::move(fault);
  }
  return layout;
}

LineTable::LineTable(std::string_view source) : starts_{0} {
  for (uint32_t at = 0; at < source.size(); ++at) {
    const bool before_newline = at + 1 < source.size() && source[at + 1] == '\n';
    if (source[at] == '\n' || (source[at] == '\r' && !before_newline)) starts_.push_back(at + 1);
  }
}

int LineTable::line_of(uint32_t offset) const {
  return static_cast<int>(std::upper_bound(starts_.begin(), starts_.end(), offset) -
                          starts_.begin());
}

}  // namespace graphloop::python
