// A block is taken to reach as far as the last statement that seems to need it: one that reads the
// loop's variable, updates a name from itself, or returns.
#include "api/indentation.h"

#include <algorithm>
#include <string_view>

#include "base/text.h"

namespace graphloop::api {
namespace {

using Words = std::span<const std::string>;

/// Python allows a hundred levels. The bound also keeps the recursion here shallow.
constexpr int kDeepestBlock = 100;
/// How many statements a guess looks ahead, which keeps the whole linear.
constexpr size_t kLongestGuess = 200;

bool opens_with(const Statement& statement, std::initializer_list<std::string_view> words) {
  return is_one_of(statement.words.front(), words);
}

bool has_word(Words words, std::string_view word) {
  return std::ranges::find(words, word) != words.end();
}

bool is_header(const Statement& statement) { return statement.words.back() == ":"; }

/// `x = f(x)`, `x += 1` or `xs.append(x)`.
bool accumulates(const Statement& statement) {
  const Words words = statement.words;
  if (words.size() < 3) return false;
  if (words[1] == "=") return has_word(words.subspan(2), words[0]);
  return words[1] == "." ? words[2] == "append" : words[1] != "(" && words[2] == "=";
}

/// The names that a `for` or `with` binds, or that a function takes.
std::vector<std::string> names_bound(const Statement& header) {
  std::vector<std::string> names;
  const Words words = header.words;
  for (size_t i = 1; i < words.size() && words[i] != "in"; ++i) {
    const std::string& before = words[i - 1];
    const bool binds =
        words[0] == "with" ? before == "as" : before == "for" || before == "(" || before == ",";
    if (binds && words[i] != ")" && words[i] != "(" && words[i] != "_") names.push_back(words[i]);
  }
  return names;
}

class BlockGuesser {
 public:
  explicit BlockGuesser(std::span<const Statement> statements) : all_(statements) {}

  std::vector<advice::Edit> edits() {
    for (size_t next = 0; next < all_.size();) next = place(next, 0, 0);
    return std::move(edits_);
  }

 private:
  /// Gives a statement `added` more levels, with its block and clauses. Returns what follows them.
  size_t place(size_t index, int added, int depth) {
    for (;;) {
      const Statement& header = all_[index++];
      if (added > 0) {
        const uint32_t at = header.line_begin + header.indent;
        edits_.push_back({at, at, std::string(static_cast<size_t>(added) * 4, ' ')});
      }
      if (!is_header(header) || index == all_.size() || depth == kDeepestBlock) return index;
      if (all_[index].indent > header.indent) {
        while (index < all_.size() && all_[index].indent > header.indent) {
          index = place(index, added, depth + 1);
        }
      } else {
        for (const size_t end = likely_end(index - 1); index < end;) {
          index = place(index, added + 1, depth + 1);
        }
      }
      const bool goes_on = index < all_.size() && all_[index].indent == header.indent &&
                           continues(header, all_[index]);
      if (!goes_on) return index;
    }
  }

  static bool continues(const Statement& header, const Statement& clause) {
    if (opens_with(header, {"if", "elif"})) return opens_with(clause, {"elif", "else"});
    return opens_with(header, {"try", "except"}) &&
           opens_with(clause, {"except", "else", "finally"});
  }

  size_t likely_end(size_t index) const {
    const Statement& header = all_[index];
    const std::vector<std::string> names = names_bound(header);
    const bool is_loop = opens_with(header, {"for", "while"});
    const bool is_class = opens_with(header, {"class"});
    const bool is_function = opens_with(header, {"def"});
    const bool binds = is_function || opens_with(header, {"for", "with"});
    size_t end = index + 2;
    for (size_t i = end; i < std::min(all_.size(), index + kLongestGuess); ++i) {
      const Statement& next = all_[i];
      if (next.indent < header.indent) break;
      if (opens_with(next, {"def", "class", "@"})) {
        if (is_class && next.words[0] == "@") continue;
        if (!is_class || !has_word(next.words, "self")) break;
        end = i + 1;
      }
      // A blank line ends a paragraph, and so a loop or branch, but not a function.
      if (next.follows_blank && !is_class && !is_function && header.words[0] != "with") break;
      if (is_function && header.words.size() > 1 && has_word(next.words, header.words[1]) &&
          next.words[0] != "return") {
        break;
      }
      if (continues(header, next)) return i;
      if (next.words[0] == header.words[0] && !is_loop) break;
      if (is_loop && next.words[0] == "return") break;
      if (is_loop && next.words[0] == "for" && names_bound(next) == names) break;
      const bool reads = binds && std::ranges::any_of(names, [&](const std::string& name) {
                           return has_word(next.words, name);
                         });
      if (reads || (is_loop && (accumulates(next) || opens_with(next, {"break", "continue"}))) ||
          (is_function && opens_with(next, {"return", "yield"}))) {
        end = i + 1;
      }
    }
    return end;
  }

  std::span<const Statement> all_;
  std::vector<advice::Edit> edits_;
};

}  // namespace

std::vector<advice::Edit> indent_blocks(std::span<const Statement> statements) {
  return BlockGuesser(statements).edits();
}

std::vector<advice::Edit> remove_margin(std::span<const Statement> statements) {
  std::vector<advice::Edit> edits;
  if (statements.size() < 2 || statements[0].indent > 0 || is_header(statements[0])) return edits;
  const uint32_t margin = statements[1].indent;
  for (const Statement& statement : statements.subspan(1)) {
    if (margin == 0 || statement.indent < margin) return {};
    edits.push_back({statement.line_begin, statement.line_begin + margin, ""});
  }
  return edits;
}

std::vector<advice::Edit> expand_mixed_tabs(std::string_view source,
                                            std::span<const Statement> statements, uint32_t width) {
  std::vector<advice::Edit> edits;
  bool has_spaces = false;
  for (const Statement& statement : statements) {
    const std::string_view indent = source.substr(statement.line_begin, statement.indent);
    has_spaces = has_spaces || indent.find(' ') != std::string_view::npos;
    if (indent.find('\t') == std::string_view::npos) continue;
    std::string spaces;
    for (const char c : indent) spaces.append(c == ' ' ? 1 : width - spaces.size() % width, ' ');
    edits.push_back({statement.line_begin, statement.line_begin + statement.indent, spaces});
  }
  if (!has_spaces) edits.clear();
  return edits;
}

}  // namespace graphloop::api
