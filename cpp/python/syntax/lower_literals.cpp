// Lowers numbers, strings and f-strings. Their text comes from the source itself, since tree-sitter
// sees strings masked.
#include <algorithm>
#include <charconv>

#include "base/text.h"
#include "python/syntax/lowering.h"
#include "python/syntax/utf8.h"

namespace graphloop::python {
namespace {

bool has_letter(std::string_view prefix, char lower) {
  return std::any_of(prefix.begin(), prefix.end(), [&](char c) { return (c | 0x20) == lower; });
}

// Turns the inside of a string literal into its value.
class Unescaper {
 public:
  Unescaper(std::string_view text, std::string_view prefix, uint32_t offset)
      : text_(text), prefix_(prefix), offset_(offset), bytes_(has_letter(prefix, 'b')) {}

  std::string run() {
    if (bytes_ && !utf8::is_ascii(text_)) fail("bytes can only contain ASCII literal characters");
    const bool raw = has_letter(prefix_, 'r');
    const bool formatted = has_letter(prefix_, 'f');
    while (at_ < text_.size()) {
      const char c = take();
      if (c == '\\' && !raw && at_ < text_.size()) {
        escape();
        continue;
      }
      if (formatted && (c == '{' || c == '}')) ++at_;
      value_ += c;
    }
    return std::move(value_);
  }

 private:
  [[noreturn]] void fail(std::string message, Cause cause = Cause::kProgram) const {
    throw SyntaxFault{"SyntaxError",
                      std::move(message),
                      0,
                      offset_,
                      static_cast<uint32_t>(offset_ + text_.size()),
                      cause};
  }

  // Any line ending reads as "\n".
  char take() {
    const char c = text_[at_++];
    if (c != '\r') return c;
    if (at_ < text_.size() && text_[at_] == '\n') ++at_;
    return '\n';
  }

  void escape() {
    constexpr std::string_view kLetters = "\\'\"abfnrtv";
    constexpr std::string_view kValues = "\\'\"\a\b\f\n\r\t\v";
    const char c = take();
    if (c == '\n') return;
    if (const size_t known = kLetters.find(c); known != std::string_view::npos) {
      value_ += kValues[known];
    } else if (c >= '0' && c <= '7') {
      --at_;
      code(8, 1, 3);
    } else if (c == 'x') {
      code(16, 2, 2);
    } else if (!bytes_ && (c == 'u' || c == 'U')) {
      code(16, c == 'u' ? 4 : 8, c == 'u' ? 4 : 8);
    } else if (!bytes_ && c == 'N') {
      fail("\\N{...} escapes are not supported: write the character itself", Cause::kUnsupported);
    } else {
      value_ += '\\';
      --at_;
    }
  }

  void code(int base, int least, int most) {
    const std::string_view digits = text_.substr(at_, most);
    uint32_t number = 0;
    const auto count =
        std::from_chars(digits.data(), digits.data() + digits.size(), number, base).ptr -
        digits.data();
    if (count < least || number > utf8::kMaxCodePoint) {
      fail(cat("(unicode error) malformed \\", text_[at_ - 1], " escape"));
    }
    at_ += count;
    value_ += bytes_ ? std::string(1, static_cast<char>(number)) : utf8::encode(number);
  }

  std::string_view text_;
  std::string_view prefix_;
  uint32_t offset_;
  bool bytes_;
  size_t at_ = 0;
  std::string value_;
};

}  // namespace

Node* Lowering::number(Concrete from, NodeKind kind) {
  Node* node = make(kind, from);
  std::string& text = node->text;
  for (const char c : text_of(from)) {
    if (c != '_' && c != 'l' && c != 'L')
      text += c >= 'A' && c <= 'Z' ? static_cast<char>(c + 32) : c;
  }
  if (text_of(from).ends_with('_')) fail(from, "invalid decimal literal");
  if (text.ends_with('j')) {
    text.pop_back();
    node->kind = NodeKind::kImaginary;
  } else if (kind == NodeKind::kInt && text[0] == '0' &&
             text.find_first_not_of("0123456789") == std::string::npos &&
             text.find_first_not_of('0') != std::string::npos) {
    fail(from,
         "leading zeros in decimal integer literals are not permitted; use an 0o prefix for octal "
         "integers");
  }
  return node;
}

Node* Lowering::strings(Concrete from, NodeKind /*kind*/) {
  const std::vector<Concrete> literals = from.type() == "string" ? std::vector{from} : from.parts();
  Node* node = make(NodeKind::kFString, from);
  size_t bytes = 0;
  for (const Concrete literal : literals) {
    const std::vector<Concrete> tokens = literal.tokens();
    const std::string_view opening = text_of(tokens.front());
    if (opening.ends_with('`'))
      fail(literal, "backquotes are not supported: use repr()", Cause::kUnsupported);
    const std::string_view prefix = opening.substr(0, opening.find_first_of("'\""));
    bytes += has_letter(prefix, 'b') ? 1 : 0;
    const uint32_t quotes = opening.size() - prefix.size();
    add_string_pieces(*node, literal, tokens.front().end(), literal.end() - quotes, prefix);
  }
  if (bytes != 0 && bytes != literals.size()) fail(from, "cannot mix bytes and nonbytes literals");
  if (node->size() > 1 || (node->size() == 1 && node->last().is(NodeKind::kField))) return node;
  node->kind = bytes != 0 ? NodeKind::kBytes : NodeKind::kStr;
  if (node->size() == 1) {
    // The lone piece is the newest node.
    node->text = std::move(file_.nodes.back().text);
    node->children.clear();
    file_.nodes.pop_back();
  }
  return node;
}

// Adds what lies from `begin` to `end`: the fields among `from`'s children, and the text between.
void Lowering::add_string_pieces(Node& into, Concrete from, uint32_t begin, uint32_t end,
                                 std::string_view prefix) {
  const auto add_until = [&](uint32_t stop) {
    if (stop <= begin) return;
    const std::string_view text = std::string_view(file_.text).substr(begin, stop - begin);
    add_text(into, begin, stop, Unescaper(text, prefix, begin).run());
  };
  if (has_letter(prefix, 'f')) {
    for (const Concrete part : from.parts()) {
      if (part.type() != "interpolation" && part.type() != "format_expression") continue;
      add_until(part.begin());
      add_field(into, part, prefix);
      begin = part.end();
    }
  }
  add_until(end);
}

void Lowering::add_text(Node& into, uint32_t begin, uint32_t end, std::string_view text) {
  if (into.children.empty() || !into.last().is(NodeKind::kStr)) {
    into.children.push_back(make(NodeKind::kStr, begin, end));
  }
  Node& piece = file_.nodes[into.last().id];
  piece.text += text;
  piece.end = end;
}

void Lowering::add_field(Node& into, Concrete from, std::string_view prefix) {
  Node* field = make(NodeKind::kField, from, {expression(from.field("expression")), nullptr});
  const Concrete conversion = from.field("type_conversion");
  if (conversion) {
    field->op = text_of(conversion).back();
    if (field->op != 'r' && field->op != 's' && field->op != 'a') {
      fail(conversion, "f-string: invalid conversion character: expected 's', 'r', or 'a'");
    }
  }
  const Concrete spec = from.field("format_specifier");
  if (spec) {
    Node* format = make(NodeKind::kFString, spec.begin() + 1, from.end() - 1);
    add_string_pieces(*format, spec, format->begin, format->end, prefix);
    field->children[1] = format;
  }
  if (from.has_token("=")) {
    const uint32_t begin = from.begin() + 1;
    const uint32_t end = conversion ? conversion.begin() : spec ? spec.begin() : from.end() - 1;
    add_text(into, begin, end, std::string_view(file_.text).substr(begin, end - begin));
    if (!conversion && !spec) field->op = 'r';
  }
  into.children.push_back(field);
}

}  // namespace graphloop::python
