// Each kind of wrapping narrows the view of some lines. What is left is then copied out by a
// scanner that knows strings and brackets, so that nothing inside them is touched.
#include "api/pasted.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <utility>

#include "base/text.h"
#include "python/syntax/line_scanner.h"
#include "python/syntax/tree.h"

namespace graphloop::api {
namespace {

using Lines = std::vector<std::string_view>;

/// Far more than anyone posts. A question takes several parses, which cannot pause.
constexpr size_t kLongestQuestion = 64 << 10;

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
/// No-break, en, em, thin, narrow no-break and ideographic spaces: what web pages indent with.
constexpr auto kOddSpaces =
    std::to_array<std::string_view>({"\u00A0", "\u2002", "\u2003", "\u2009", "\u202F", "\u3000"});
constexpr auto kInvisibles = std::to_array<std::string_view>({"\u200B", "\u200E", kByteOrderMark});

size_t prefix_among(std::string_view text, std::span<const std::string_view> prefixes) {
  const auto found = std::ranges::find_if(prefixes, [&](auto p) { return text.starts_with(p); });
  return found == prefixes.end() ? 0 : found->size();
}

std::string_view unindented(std::string_view line) {
  while (!line.empty()) {
    const size_t width = line[0] == ' ' || line[0] == '\t' ? 1 : prefix_among(line, kOddSpaces);
    if (width == 0) break;
    line.remove_prefix(width);
  }
  return line;
}

bool has_code(std::string_view line) {
  return !unindented(line).empty() && !unindented(line).starts_with('#');
}

void blank_out(std::string_view& line) { line.remove_prefix(line.size()); }

Lines split_lines(std::string_view text) {
  Lines lines;
  for (size_t end = 0; (end = text.find_first_of("\r\n")) != std::string_view::npos;) {
    lines.push_back(text.substr(0, end));
    text.remove_prefix(end + (text.substr(end).starts_with("\r\n") ? 2 : 1));
  }
  lines.push_back(text);
  return lines;
}

/// If there is a Markdown fence, only what is within fences is code.
void drop_fences(Lines& lines) {
  python::LineScanner scanner;
  std::vector<size_t> fences;
  for (size_t i = 0; i < lines.size(); ++i) {
    const std::string_view text = unindented(lines[i]);
    if (!scanner.in_string() && (text.starts_with("```") || text.starts_with("~~~"))) {
      fences.push_back(i);
    } else {
      scanner.scan(lines[i]);
    }
  }
  if (fences.empty()) return;
  // A selection often takes in the closing fence and misses the opening one.
  const bool only_closes = fences.size() == 1 && unindented(lines[fences[0]]).size() == 3 &&
                           std::any_of(lines.begin(), lines.begin() + fences[0], has_code);
  bool inside = only_closes;
  for (size_t i = 0; i < lines.size(); ++i) {
    const bool is_fence = std::ranges::binary_search(fences, i);
    if (is_fence || !inside) blank_out(lines[i]);
    if (is_fence) inside = !inside;
  }
}

/// What follows `prompt` and one space, if the line has it after its indentation.
std::optional<std::string_view> after_prompt(std::string_view line, std::string_view prompt) {
  line = unindented(line);
  if (!line.starts_with(prompt)) return std::nullopt;
  line.remove_prefix(prompt.size());
  if (prompt.ends_with('[')) {
    const size_t close = line.find("]:");
    if (close == std::string_view::npos || close != line.find_first_not_of("0123456789 *")) {
      return std::nullopt;
    }
    line.remove_prefix(close + 2);
  }
  return line.substr(line.starts_with(' ') ? 1 : 0);
}

/// The first line with a prompt, other than in a string as a doctest's is.
Lines::iterator first_prompt(Lines& lines) {
  python::LineScanner scanner;
  return std::ranges::find_if(lines, [&](std::string_view line) {
    if (scanner.at_statement() && (after_prompt(line, ">>>") || after_prompt(line, "In ["))) {
      return true;
    }
    scanner.scan(line);
    return false;
  });
}

/// Strips the prompts of a session, drops its output, and gives the prompt for a further line.
std::string drop_prompts(Lines& lines) {
  const auto first = first_prompt(lines);
  if (first == lines.end()) return "";
  // What comes before it is the interpreter's greeting, or code whose prompt was not selected.
  const bool has_greeting = std::any_of(lines.begin(), first, [](std::string_view line) {
    line = unindented(line);
    return line.starts_with("Python ") || line.starts_with("Type ") || line.starts_with("$ ");
  });
  if (has_greeting) std::for_each(lines.begin(), first, blank_out);
  const bool is_python = after_prompt(*first, ">>>").has_value();
  const auto first_input = after_prompt(*first, "In [");
  // In a terminal all input has a prompt. A notebook has one above each cell.
  const bool is_terminal = is_python || !first_input->empty();
  const std::string_view indent = first->substr(0, first->size() - unindented(*first).size());
  bool in_output = false;
  for (std::string_view& line : std::span(first, lines.end())) {
    auto code = after_prompt(line, is_python ? ">>>" : "In [");
    if (!code) code = after_prompt(line, is_python ? "..." : "...:");
    in_output = !code && (is_terminal || in_output || after_prompt(line, "Out["));
    if (code) line = *code;
    if (in_output) blank_out(line);
  }
  return is_terminal ? cat(indent, is_python ? "... " : "   ...: ") : "";
}

/// Removes the first statement's indent from every line, if all statements have it.
std::string drop_margin(std::span<std::string_view> lines) {
  const auto first = std::ranges::find_if(lines, has_code);
  if (first == lines.end()) return "";
  const std::string_view margin = first->substr(0, first->size() - unindented(*first).size());
  python::LineScanner scanner;
  for (const std::string_view line : lines) {
    if (scanner.at_statement() && has_code(line) && !line.starts_with(margin)) return "";
    scanner.scan(line);
  }
  for (std::string_view& line : lines) {
    if (line.starts_with(margin)) line.remove_prefix(margin.size());
  }
  return std::string(margin);
}

/// `%matplotlib inline`, `%%time`, `!ls`, `files = !ls`, `pip install x` or `tf.add?`. No Python
/// statement starts so.
bool is_magic(std::string_view statement) {
  const auto is_dotted_name = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' || c == '.';
  };
  const std::string_view rest(std::ranges::find_if_not(statement, is_dotted_name), statement.end());
  if (rest.starts_with('?') || rest.starts_with(" = !") || rest.starts_with(" = %")) return true;
  if (statement.starts_with("pip install ")) return true;
  const size_t name = statement.find_first_not_of('%');
  if (name == 0) return statement.starts_with('!');
  return name <= 2 && std::isalpha(static_cast<unsigned char>(statement[name])) != 0;
}

/// "Line 3 is" or "Lines 1 to 4 and 9 are", and then what.
std::string say_of_lines(std::span<const uint32_t> numbers, std::string_view what) {
  std::vector<std::string> runs;
  for (size_t first = 0, last = 0; first < numbers.size(); first = ++last) {
    while (last + 1 < numbers.size() && numbers[last + 1] == numbers[last] + 1) ++last;
    runs.push_back(first == last ? cat(numbers[first])
                                 : cat(numbers[first], " to ", numbers[last]));
  }
  const std::string all_but_last = join(std::span(runs).first(runs.size() - 1), ", ");
  return cat(numbers.size() > 1 ? "Lines " : "Line ", all_but_last, runs.size() > 1 ? " and " : "",
             runs.back(), numbers.size() > 1 ? " were " : " was ", what);
}

}  // namespace

PastedSource::PastedSource(std::string given, Reading reading) : given_(std::move(given)) {
  if (const size_t end = given_.find_first_of("\r\n"); end != std::string::npos) {
    line_end_ = given_.compare(end, 2, "\r\n") == 0 ? "\r\n" : given_.substr(end, 1);
  }
  Lines lines = split_lines(given_);
  if (lines[0].starts_with(kByteOrderMark)) lines[0].remove_prefix(kByteOrderMark.size());
  if (given_.size() > kLongestQuestion) reading = Reading::kProgram;
  messages_ = take_messages(lines, reading != Reading::kProgram);
  const Lines unfenced = lines;
  drop_fences(lines);
  for (size_t i = 0; i < lines.size(); ++i) {
    const bool is_fence = unindented(unfenced[i]).find_first_of("`~") == 0;
    if (lines[i].empty() && has_code(unfenced[i]) && !is_fence) prose_ += cat(unfenced[i], '\n');
  }
  margins_[0] = drop_prompts(lines);
  margins_[0] += drop_margin(lines);
  copy(lines, {});
  if (reading == Reading::kProgram) return;
  if (messages_.empty() && python::parse("", plain_)->root != nullptr) return;
  read_as_question(std::move(lines));
  if (reading == Reading::kFragment) read_as_fragment();
}

void PastedSource::read_as_fragment() {
  std::vector<uint32_t> marked;
  std::vector<uint32_t> shortened;
  if (python::parse("", plain_)->root == nullptr) {
    marked = drop_markup(plain_);
    shortened = drop_omitted_items(plain_);
  }
  const std::vector<uint32_t> jumps = disarm_stray_jumps(plain_);
  is_reworded_ = !marked.empty() || !shortened.empty() || !jumps.empty();
  if (!marked.empty())
    liberties_.push_back(say_of_lines(marked, "read without the bold marks or angle brackets."));
  if (!shortened.empty()) liberties_.push_back(say_of_lines(shortened, "read without the dots."));
  if (!jumps.empty()) {
    liberties_.push_back(say_of_lines(
        jumps, "taken for part of a function or a loop that is not shown, and did not leave it."));
  }
}

void PastedSource::read_as_question(Lines lines) {
  const std::vector<LineRole> roles = roles_of_lines(lines, !messages_.empty() || !prose_.empty());
  const auto offset_of = [&](std::string_view part) {
    return static_cast<uint32_t>(part.data() - given_.data());
  };
  // Each piece of code between two of prose may have been copied with a margin of its own.
  const Lines whole = lines;
  const std::string common = margins_[0];
  for (size_t first = 0, end = 0; first < lines.size(); first = ++end) {
    for (; end < lines.size(); ++end) {
      if (roles[end] == LineRole::kProse && unindented(lines[end]) == lines[end]) break;
      if (roles[end] != LineRole::kCode) blank_out(lines[end]);
    }
    if (first == end) continue;
    const uint32_t begin = first == 0 ? 0 : offset_of(whole[first - 1]) + whole[first - 1].size();
    margins_[begin] = common + drop_margin(std::span(lines).subspan(first, end - first));
  }
  std::vector<uint32_t> prose;
  std::vector<uint32_t> omitted;
  for (uint32_t i = 0; i < lines.size(); ++i) {
    if (roles[i] == LineRole::kCode) continue;
    lines[i] = whole[i];
    (roles[i] == LineRole::kProse ? prose : omitted).push_back(i + 1);
    if (roles[i] == LineRole::kProse) prose_ += cat(whole[i], '\n');
  }
  const std::vector<Filler> fillers = fill_empty_blocks(lines, roles);
  for (const Filler& filler : fillers) {
    if (roles[filler.line] == LineRole::kCode) omitted.push_back(filler.line + 1);
  }
  std::ranges::sort(omitted);
  for (size_t i = 0; i < lines.size(); ++i) {
    if (roles[i] != LineRole::kCode) blank_out(lines[i]);
  }
  copy(lines, fillers);
  if (const std::vector<uint32_t> remarked = comment_out_remarks(plain_); !remarked.empty())
    liberties_.push_back(say_of_lines(remarked, "read only as far as the arrow."));
  if (!prose.empty()) liberties_.push_back(say_of_lines(prose, "taken for prose, and not run."));
  if (!omitted.empty())
    liberties_.push_back(say_of_lines(omitted, "taken to stand for code that was left out."));
}

void PastedSource::copy(std::span<const std::string_view> lines, std::span<const Filler> fillers) {
  plain_.clear();
  anchors_ = {{0, 0}};
  skipped_lines_.clear();
  python::LineScanner scanner;
  for (uint32_t number = 1; number <= lines.size(); ++number) {
    std::string_view line = lines[number - 1];
    if (!fillers.empty() && fillers[0].line == number - 1) {
      put(fillers[0].text + (line.empty() ? "" : "  "), line);
      line = unindented(line);
      fillers = fillers.subspan(1);
    }
    const std::string_view statement = unindented(line);
    const bool skip = scanner.at_statement() && is_magic(statement);
    const std::string_view code = skip ? line.substr(0, line.size() - statement.size()) : line;
    size_t copied = 0;
    scanner.scan(code, [&](size_t i) {
      const size_t space = prefix_among(code.substr(i), kOddSpaces);
      const size_t width = space > 0 ? space : prefix_among(code.substr(i), kInvisibles);
      if (width == 0) return;
      keep(code.substr(copied, i - copied));
      put(space > 0 ? " " : "", code.substr(i));
      copied = i + width;
    });
    keep(code.substr(copied));
    if (skip && statement.starts_with("%time ")) {
      keep(unindented(statement.substr(statement.find(' '))));
    } else if (skip) {
      put("pass  # ", statement);
      keep(statement);
      skipped_lines_.push_back(number);
    }
    if (number < lines.size()) put("\n", line.substr(line.size()));
  }
}

void PastedSource::keep(std::string_view part) { put(part, part); }

void PastedSource::put(std::string_view text, std::string_view in_place_of) {
  const Anchor here{static_cast<uint32_t>(plain_.size()),
                    static_cast<uint32_t>(in_place_of.data() - given_.data())};
  if (here.given - here.plain != anchors_.back().given - anchors_.back().plain) {
    anchors_.push_back(here);
  }
  plain_ += text;
}

uint32_t PastedSource::given_offset(uint32_t plain_offset) const {
  const auto next = std::ranges::upper_bound(anchors_, plain_offset, {}, &Anchor::plain);
  const auto limit = next == anchors_.end() ? static_cast<uint32_t>(given_.size()) : next->given;
  return std::min((next - 1)->given + (plain_offset - (next - 1)->plain), limit);
}

advice::Edit PastedSource::given_edit(const advice::Edit& edit) const {
  // Where a line begins with nothing taken from it, such as after the last, it has no margin yet.
  const auto lacks_margin = [&](uint32_t given) {
    return given == 0 || given_[given - 1] == '\n' || given_[given - 1] == '\r';
  };
  advice::Edit mapped{given_offset(edit.begin), given_offset(edit.end), ""};
  const std::string& margin = std::prev(margins_.upper_bound(mapped.begin))->second;
  // A blank line gets no margin, so new text that starts with one goes in ahead of the margin.
  const std::string_view before = std::string_view(given_).substr(0, mapped.begin);
  if (edit.text.starts_with('\n') && before.ends_with(margin) &&
      lacks_margin(mapped.begin - margin.size())) {
    mapped.begin -= static_cast<uint32_t>(margin.size());
  }
  bool owes_margin = lacks_margin(mapped.begin);
  for (const char c : edit.text) {
    if (c != '\n' && owes_margin) mapped.text += margin;
    mapped.text += c == '\n' ? line_end_ : std::string(1, c);
    owes_margin = c == '\n';
  }
  const bool code_follows = edit.end < plain_.size() && plain_[edit.end] != '\n';
  if (owes_margin && code_follows && !lacks_margin(mapped.end)) mapped.text += margin;
  return mapped;
}

}  // namespace graphloop::api
