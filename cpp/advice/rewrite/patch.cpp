#include "advice/rewrite/patch.h"

#include <cctype>

#include "base/text.h"
#include "python/syntax/line_scanner.h"

namespace graphloop::advice {
namespace {

constexpr size_t kLineWidth = 99;
constexpr char kExtraMark = '\0';  // No source has one.
constexpr std::string_view kBlanks = " \t";

/// Replaces the prefix `from` by `to` on each line that is not blank. The lines of a string are
/// its value, and so stay as they are, but for a docstring's.
std::string reindent(std::string_view code, std::string_view from, std::string_view to) {
  std::string result;
  python::LineScanner scanner;
  bool in_docstring = false;
  while (!code.empty()) {
    std::string_view line = code.substr(0, std::min(code.find('\n'), code.size() - 1) + 1);
    code.remove_prefix(line.size());
    const size_t first = line.find_first_not_of(" \t\r\n");
    const bool is_blank = first == std::string_view::npos;
    if (!scanner.in_string())
      in_docstring = !is_blank && scanner.at_statement() && line.find_first_of("\"'") == first;
    const bool is_value = scanner.in_string() && !in_docstring;
    scanner.scan(line.substr(0, line.find_first_of("\r\n")));
    if (!is_blank && !is_value) {
      if (line.starts_with(from)) line.remove_prefix(from.size());
      result += to;
    }
    result += line;
  }
  return result;
}

std::string with_final_newline(std::string code) {
  if (!code.empty() && code.back() != '\n') code += '\n';
  return code;
}

std::string with_crlf(std::string_view text) {
  std::string result;
  for (const char c : text) {
    if (c == '\n' && !result.ends_with('\r')) result += '\r';
    result += c;
  }
  return result;
}

/// Before Python 3.12, no line may break within the braces of an f-string.
bool may_break_line(const Node& node) {
  return node.is_statement() ||
         (!node.is(NodeKind::kFString) && (node.parent == nullptr || may_break_line(*node.parent)));
}

/// An insertion at either end of a range belongs to what is around the range.
bool lies_in(const Edit& edit, uint32_t begin, uint32_t end) {
  if (edit.begin == edit.end) return edit.begin > begin && edit.end < end;
  return edit.begin >= begin && edit.end <= end;
}

}  // namespace

Patch::Patch(const Api& api, const Node& place)
    : api_(&api), place_(&place), file_(api.unit_of(place).file), source_(file_->text) {
  read_conventions();
  read_names_for_tensorflow();
}

std::string Patch::extra(std::string_view call) { return cat(kExtraMark, call); }

std::vector<Edit> Patch::edits() const {
  std::vector<Edit> result = edits_;
  for (Edit& edit : result) {
    std::erase(edit.text, kExtraMark);
    if (mentions(source_, "\r\n")) edit.text = with_crlf(edit.text);
  }
  return result;
}

std::string Patch::marked_text() const { return apply_edits(source_, edits_); }

std::vector<uint32_t> Patch::take_marks(std::string& text) {
  std::vector<uint32_t> offsets;
  for (size_t at = 0; (at = text.find(kExtraMark, at)) != std::string::npos;) {
    offsets.push_back(at);
    text.erase(at, 1);
  }
  return offsets;
}

std::string Patch::text(uint32_t begin, uint32_t end) const {
  std::vector<Edit> inner;
  for (const Edit& edit : edits_) {
    if (lies_in(edit, begin, end))
      inner.push_back({edit.begin - begin, edit.end - begin, edit.text});
  }
  return apply_edits(source_.substr(begin, end - begin), inner);
}

void Patch::replace(uint32_t begin, uint32_t end, std::string text) {
  std::erase_if(edits_, [&](const Edit& edit) { return lies_in(edit, begin, end); });
  for (const Edit& edit : edits_) {
    if (edit.begin < end && begin < edit.end) throw Unfixable{"two of its edits would overlap"};
  }
  const auto after = std::find_if(edits_.begin(), edits_.end(), [&](const Edit& edit) {
    return edit.begin > begin || (edit.begin == begin && edit.end > end);
  });
  edits_.insert(after, {begin, end, std::move(text)});
}

std::string Patch::moved_text(const Node& node) const {
  const std::string raw = text(node);
  // Line breaks that brackets around the node allowed need brackets of their own.
  const bool loose = mentions(raw, "\n") && node.is_expression() &&
                     node.kind > NodeKind::kKeyword && !is_comprehension(node);
  return reindent(loose ? cat("(", raw, ")") : raw, indent_at(statement_of(node).begin), "");
}

std::string Patch::assignment_code(std::string_view name, const Node& node) const {
  const std::string code = moved_text(node) + "\n";
  const size_t second = code.find('\n') + 1;
  const size_t column = node.begin - line_start(node.begin);
  const std::string old_margin(
      column - std::min(column, indent_at(statement_of(node).begin).size()), ' ');
  const std::string_view rest = std::string_view(code).substr(second);
  if (!rest.starts_with(old_margin)) return cat(name, " = ", code);
  return cat(name, " = ", code.substr(0, second),
             reindent(rest, old_margin, std::string(name.size() + 3, ' ')));
}

std::string Patch::operand(const Node& node) const {
  const std::string code = moved_text(node);
  const bool became_a_name = std::all_of(code.begin(), code.end(), [](char c) {
    return c == '_' || std::isalnum(static_cast<uint8_t>(c)) != 0;
  });
  const bool tight = node.kind <= NodeKind::kCall || is_comprehension(node) || became_a_name;
  return tight ? code : cat("(", code, ")");
}

void Patch::unwrap(const Node& outer, const Node& inner, const std::string& text) {
  const Node& user = *outer.parent;
  const bool is_operand = (user.kind >= NodeKind::kUnary && user.kind <= NodeKind::kCompare) ||
                          (user.kind >= NodeKind::kAttribute && user.kind <= NodeKind::kCall &&
                           user.children[0] == &outer);
  const bool is_loose = inner.kind > NodeKind::kCall && (is_operand || mentions(text, "\n"));
  replace(outer, is_loose ? cat("(", text, ")") : text);
}

bool Patch::lost_parentheses(const Node& node) const {
  return node.parenthesized && std::any_of(edits_.begin(), edits_.end(), [&](const Edit& edit) {
           return edit.begin + 1 == node.begin && edit.end == node.end + 1;
         });
}

std::string Patch::text(const Node& node) const {
  const uint32_t margin = lost_parentheses(node) ? 1 : 0;
  return text(node.begin - margin, node.end + margin);
}

void Patch::replace(const Node& node, std::string text) {
  const uint32_t margin = lost_parentheses(node) ? 1 : 0;
  replace(node.begin - margin, node.end + margin, std::move(text));
}

void Patch::pass_to(const Node& node, std::string_view callee, std::string_view more_arguments) {
  replace_by_atom(
      node, cat(callee, "(", text(node), more_arguments.empty() ? "" : ", ", more_arguments, ")"));
}

void Patch::replace_by_atom(const Node& node, std::string text) {
  const bool hugged =
      node.parenthesized && source_[node.begin - 1] == '(' && source_[node.end] == ')';
  const uint32_t margin = hugged ? 1 : 0;
  replace(node.begin - margin, node.end + margin, std::move(text));
}

void Patch::wrap(const Node& node, std::string_view before, std::string_view after) {
  replace(node, cat(before, text(node), after));
}

void Patch::append_item(const Node& brackets, std::string_view item, bool wraps) {
  const uint32_t closer = brackets.end - 1;
  if (brackets.size() == (brackets.is(NodeKind::kCall) ? 1 : 0)) {
    return replace(closer, closer, std::string(item));
  }
  uint32_t position = brackets.last().end;
  while (position < closer && source_[position] == ')') ++position;
  if (position > closer) throw Unfixable{"a generator is the call's only argument"};
  const uint32_t opener =
      brackets.is(NodeKind::kCall) ? source_.find('(', Call(brackets).callee.end) : brackets.begin;
  const uint32_t start = line_start(opener);
  const std::string_view indent = indent_at(opener);
  const size_t column = text(start, opener + 1).size();
  const size_t width = text(line_start(position), line_end(position)).size() + item.size();
  const bool breaks =
      wraps && may_break_line(brackets) && width > kLineWidth && column + item.size() < kLineWidth;
  replace(
      position, position,
      cat(",", breaks ? cat("\n", indent, std::string(column - indent.size(), ' ')) : " ", item));
}

void Patch::remove_argument(const Node& given) {
  const Node& previous = *sibling(given, -1);
  if (&previous == given.parent->children[0]) {
    return replace(given.begin, sibling(given, 1)->begin, "");
  }
  replace(source_.rfind(',', given.begin), given.end, "");
}

uint32_t Patch::line_start(uint32_t position) const {
  return position == 0 ? 0 : static_cast<uint32_t>(source_.rfind('\n', position - 1) + 1);
}

uint32_t Patch::line_end(uint32_t position) const {
  return std::min(source_.find('\n', position), source_.size() - 1) + 1;
}

std::string_view Patch::indent_at(uint32_t position) const {
  const std::string_view line = source_.substr(line_start(position));
  return line.substr(0, line.find_first_not_of(kBlanks));
}

uint32_t Patch::first_line(const Node& statement) const {
  const uint32_t start = line_start(statement.begin);
  if (start + indent_at(start).size() != statement.begin) {
    throw Unfixable{cat("line ", statement.line, " holds more than one statement")};
  }
  const auto definition = as<Definition>(statement);
  const bool is_decorated = definition && !definition->decorators.empty();
  return is_decorated ? line_start(definition->decorators[0]->begin) : start;
}

uint32_t Patch::first_comment(const Node& statement) const {
  uint32_t start = first_line(statement);
  const Node* previous = sibling(statement, -1);
  const std::string opening = cat(indent_at(start), "#");
  while (start > 0) {
    const uint32_t above = line_start(start - 1);
    if (above == 0 || (previous != nullptr && above < previous->end)) break;
    if (!source_.substr(above).starts_with(opening)) break;
    start = above;
  }
  return start;
}

uint32_t Patch::past_last_line(const Node& statement) const {
  const uint32_t end = line_end(statement.end - 1);
  const Node* next = sibling(statement, 1);
  if (next != nullptr && next->begin < end) {
    throw Unfixable{cat("line ", next->line, " holds more than one statement")};
  }
  return end;
}

/// Just past the colon.
uint32_t Patch::header_end(const Node& compound) const {
  const Node& body = body_of(compound);
  const Node* header = sibling(body, -1);
  return source_.find(':', header != nullptr ? header->end : compound.begin) + 1;
}

std::string Patch::cut(const Node& statement, bool with_gap) {
  const uint32_t begin = first_comment(statement);
  const uint32_t end = past_last_line(statement);
  std::string code = reindent(text(begin, end), indent_at(statement.begin), "");
  const size_t next = with_gap ? source_.find_first_not_of(" \t\r\n", end) : std::string_view::npos;
  replace(begin, next == std::string_view::npos ? end : line_start(next), "");
  return with_final_newline(std::move(code));
}

std::string Patch::body_code(const Node& compound) const {
  const Node& body = body_of(compound);
  const uint32_t below = line_end(header_end(compound));
  const uint32_t end = line_end(body.end - 1);
  if (body.begin < below) return with_final_newline(text(body.begin, end));
  // Starting at the header's line end takes in what was inserted above the first statement.
  return with_final_newline(reindent(text(below - 1, end).substr(1), indent_at(body.begin), ""));
}

std::string Patch::header_comment(const Node& compound) const {
  const uint32_t colon = header_end(compound);
  if (body_of(compound).begin < line_end(colon)) return "";
  const std::string_view rest = source_.substr(colon, line_end(colon) - colon);
  return std::string(rest.substr(0, rest.find_last_not_of(" \t\r\n") + 1));
}

void Patch::replace_statement(const Node& statement, std::string_view code) {
  replace(first_line(statement), past_last_line(statement),
          reindent(code, "", indent_at(statement.begin)));
}

void Patch::insert_before(const Node& statement, std::string_view code) {
  if (code.empty()) return;
  const uint32_t position = first_comment(statement);
  replace(position, position, reindent(code, "", indent_at(statement.begin)));
}

void Patch::insert_first(const Node& statement, std::string_view code) {
  const uint32_t position = first_comment(statement);
  edits_.insert(
      std::ranges::find_if(edits_, [&](const Edit& edit) { return edit.begin >= position; }),
      {position, position, reindent(code, "", indent_at(statement.begin))});
}

void Patch::insert_after(const Node& statement, std::string_view code) {
  if (code.empty()) return;
  const uint32_t position = past_last_line(statement);
  const bool unended = source_[position - 1] != '\n';
  replace(position, position,
          cat(unended ? "\n" : "", reindent(code, "", indent_at(statement.begin))));
}

std::string Patch::gap_above(const Node& statement) const {
  const std::string_view above = source_.substr(0, first_comment(statement));
  return above.ends_with("\n\n\n") || above.ends_with("\n\r\n\r\n") ? "\n\n" : "\n";
}

bool Patch::follows_directly(const Node& statement) const {
  const Node* previous = sibling(statement, -1);
  return previous != nullptr && line_end(previous->end - 1) == line_start(statement.begin);
}

std::string Patch::indented(std::string_view code) const { return reindent(code, "", indent_); }

std::string Patch::call_code(const Node& beside, std::string_view head,
                             const std::vector<std::string>& arguments) const {
  const size_t room = kLineWidth - std::min(kLineWidth, indent_at(beside.begin).size());
  const std::string list = join(arguments, ", ");
  if (head.size() + list.size() + 2 <= room) return cat(head, "(", list, ")\n");
  const bool fits = indent_.size() + list.size() < room;
  return cat(head, "(\n", indented(fits ? list : join(arguments, ",\n")), ")\n");
}

std::string Patch::call_text(const Node& place, std::string_view head,
                             const std::vector<std::string>& arguments) const {
  if (!may_break_line(place)) return cat(head, "(", join(arguments, ", "), ")");
  const std::string_view indent = indent_at(place.begin);
  const size_t column = place.begin - line_start(place.begin) - indent.size();
  // Padding stands for what is already on the line.
  const std::string code = call_code(place, cat(std::string(column, ' '), head), arguments);
  const std::string lines = reindent(code.substr(column, code.size() - column - 1), "", indent);
  return lines.substr(indent.size());
}

}  // namespace graphloop::advice
