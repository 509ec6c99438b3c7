#include "advice/noqa.h"

#include <cctype>

namespace graphloop::advice {
namespace {

void skip(std::string_view& text, std::string_view characters) {
  text.remove_prefix(std::min(text.find_first_not_of(characters), text.size()));
}

bool is_same_letter(char a, char b) {
  return std::tolower(static_cast<uint8_t>(a)) == std::tolower(static_cast<uint8_t>(b));
}

bool is_in_string(const Node& root, size_t offset) {
  bool found = false;
  python::walk(root, [&](const Node& node) {
    const bool holds_it = node.begin <= offset && offset < node.end;
    // Literals that are joined may have comments between them, and then span several lines.
    found |= holds_it && node.kind >= NodeKind::kStr && node.kind <= NodeKind::kFString &&
             node.line == node.end_line;
    return !node.is_expression() || holds_it;
  });
  return found;
}

/// Whether a word is some linter's code, such as E501, or could be a rule's name.
bool is_code_or_name(std::string_view word) {
  const size_t digits = word.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ");
  return mentions(word, "-") || (digits != 0 && digits != std::string_view::npos &&
                                 std::isdigit(static_cast<uint8_t>(word[digits])) != 0);
}

/// `comment` is what follows a `#`. Its list ends where its prose begins.
bool silences(std::string_view comment, std::string_view code, std::string_view name) {
  constexpr std::string_view kMark = "noqa";
  skip(comment, " \t");
  if (!std::ranges::equal(comment.substr(0, kMark.size()), kMark, is_same_letter)) return false;
  comment.remove_prefix(kMark.size());
  if (!comment.empty() && !mentions(" \t:#", comment.substr(0, 1))) return false;
  skip(comment, " \t");
  if (!comment.starts_with(':')) return true;
  comment.remove_prefix(1);
  for (skip(comment, " \t,"); !comment.empty(); skip(comment, " \t,")) {
    const std::string_view word = comment.substr(0, comment.find_first_of(" \t,#"));
    if (word == code || word == name) return true;
    comment.remove_prefix(word.size());
    if (word.empty() || (!is_code_or_name(word) && !comment.starts_with(','))) break;
  }
  return false;
}

}  // namespace

bool is_silenced(const SourceFile& file, uint32_t offset, std::string_view code,
                 std::string_view name) {
  const std::string_view text =
      std::string_view(file.text).substr(0, file.text.find_first_of("\r\n", offset));
  for (size_t hash = text.find('#', offset); hash != std::string_view::npos;
       hash = text.find('#', hash + 1)) {
    if (silences(text.substr(hash + 1), code, name) && !is_in_string(*file.root, hash)) return true;
  }
  return false;
}

}  // namespace graphloop::advice
