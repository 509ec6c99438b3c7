// One tolerant scan reads the text as it was probably meant, noting each character that it had to
// read otherwise, and the statements from which indentation is guessed.
#include "api/repair.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <climits>
#include <utility>

#include "api/gutter.h"
#include "api/indentation.h"
#include "base/text.h"
#include "python/syntax/operators.h"
#include "python/syntax/tree.h"
#include "python/syntax/utf8.h"

namespace graphloop::api {
namespace {

namespace utf8 = python::utf8;

/// Far more than anyone pastes. The scan looks ahead, and cannot pause.
constexpr size_t kLongestRepaired = 256 << 10;

enum class Damage : uint8_t { kQuotes, kSigns, kEntities, kComments, kTabs, kMargin, kIndentation };

struct Wording {
  std::string_view cause;
  std::string_view remedy;
};

constexpr auto kWordings = std::to_array<Wording>({
    {"Python needs straight quotes, and these were made curly", "straighten the quotes"},
    {"Python needs plain signs, and this is a typographic one", "use plain signs"},
    {"The text seems to have been escaped for HTML", "undo the HTML escapes"},
    {"A comment in Python starts with #, not //", "start comments with #"},
    {"Tabs and spaces are mixed, so the indentation depends on the width of a tab",
     "turn the tabs into spaces"},
    {"The first line seems to have lost the indentation that the others have", "align the lines"},
    {"The indentation seems to have been lost in copying",
     "indent the blocks (a guess: check where each ends)"},
});

/// The ASCII character that a word processor or an input method turns into this one, or itself.
char32_t plain_form(char32_t code) {
  if (code >= 0x2018 && code <= 0x201B) return '\'';
  if (code >= 0x201C && code <= 0x201F) return '"';
  if (code == 0x2032 || code == 0x2033) return code == 0x2032 ? '\'' : '"';
  if ((code >= 0x2010 && code <= 0x2015) || code == 0x2212) return '-';
  if (code == 0xD7 || code == 0x2217) return '*';
  const char32_t narrow = code - 0xFEE0;
  return code >= 0xFF01 && code <= 0xFF5E && std::ispunct(static_cast<int>(narrow)) ? narrow : code;
}

struct Entity {
  std::string_view escaped;
  char plain;
};

constexpr auto kEntities = std::to_array<Entity>(
    {{"&lt;", '<'}, {"&gt;", '>'}, {"&amp;", '&'}, {"&quot;", '"'}, {"&#39;", '\''}});

bool is_name_part(char32_t code) {
  return code >= 0x80 || code == '_' || std::isalnum(static_cast<int>(code)) != 0;
}

class DamageScanner {
 public:
  explicit DamageScanner(std::string_view source) : source_(source) {
    while (at_ < source_.size()) scan_statement();
  }

  void add(Damage kind, const std::vector<advice::Edit>& more) {
    for (const advice::Edit& edit : more) note(kind, edit);
  }

  std::vector<Statement> statements;
  std::vector<advice::Edit> edits;  ///< Sorted, an insertion ahead of a replacement at its place.
  std::vector<Damage> kinds;        ///< Each once, by first appearance.

 private:
  void note(Damage kind, advice::Edit edit) {
    const auto place = std::ranges::lower_bound(edits, edit.begin, {}, &advice::Edit::begin);
    edits.insert(place, std::move(edit));
    if (std::ranges::find(kinds, kind) == kinds.end()) kinds.push_back(kind);
  }

  char32_t plain_at(size_t at) const {
    return at < source_.size() ? plain_form(utf8::code_at(source_, at)) : U'\n';
  }
  size_t after(size_t at) const { return at < source_.size() ? utf8::next(source_, at) : at; }
  size_t line_end() const { return std::min(source_.find('\n', at_), source_.size()); }

  /// Passes one character, and puts it in its plain form.
  void take(Damage kind) {
    const auto plain = static_cast<char>(plain_at(at_));
    const auto end = static_cast<uint32_t>(after(at_));
    if (end - at_ > 1) note(kind, {at_, end, std::string(1, plain)});
    at_ = end;
  }

  void scan_statement() {
    Statement statement{.line_begin = at_, .follows_blank = saw_blank_};
    at_ = static_cast<uint32_t>(std::min(source_.find_first_not_of(" \t", at_), source_.size()));
    statement.indent = at_ - statement.line_begin;
    saw_blank_ = saw_blank_ || plain_at(at_) == '\n';
    int depth = 0;
    while (at_ < source_.size() && (depth > 0 || source_[at_] != '\n')) {
      const char32_t code = plain_at(at_);
      if (code == '#' || opens_foreign_comment(statement)) {
        if (code == '#') take(Damage::kSigns);
        if (code == '/') note(Damage::kComments, {at_, at_ + 2, "#"});
        at_ = static_cast<uint32_t>(line_end());
      } else if (code == '"' || code == '\'') {
        scan_string(code);
        statement.words.emplace_back("'");
      } else if (const Entity* entity = entity_here()) {
        const auto end = static_cast<uint32_t>(at_ + entity->escaped.size());
        note(Damage::kEntities, {std::exchange(at_, end), end, std::string(1, entity->plain)});
        statement.words.emplace_back(1, entity->plain);
      } else if (is_name_part(code)) {
        statement.words.emplace_back(name_at(at_));
        at_ += static_cast<uint32_t>(statement.words.back().size());
      } else {
        const auto sign = static_cast<char>(code);
        take(Damage::kSigns);
        if (sign == '(' || sign == '[' || sign == '{') ++depth;
        if (sign == ')' || sign == ']' || sign == '}') --depth;
        if (sign == '\\') at_ = static_cast<uint32_t>(after(at_));
        if (sign > ' ' && sign != '\\') statement.words.emplace_back(1, sign);
      }
    }
    ++at_;
    if (statement.words.empty()) return;
    statements.push_back(std::move(statement));
    saw_blank_ = false;
  }

  const Entity* entity_here() const {
    for (const Entity& entity : kEntities) {
      if (source_[at_] == '&' && source_.substr(at_).starts_with(entity.escaped)) return &entity;
    }
    return nullptr;
  }

  std::string_view name_at(size_t begin) const {
    size_t end = begin;
    while (is_name_part(plain_at(end))) end = after(end);
    return source_.substr(begin, end - begin);
  }

  /// `//` divides, unless it has nothing to divide or what follows is prose.
  bool opens_foreign_comment(const Statement& statement) const {
    if (!source_.substr(at_).starts_with("//")) return false;
    if (statement.words.empty()) return true;
    if (std::string_view(":;,([{").find(statement.words.back()) != std::string_view::npos) {
      return true;
    }
    const auto skip_spaces = [&](size_t at) {
      return std::min(source_.find_first_not_of(' ', at), source_.size());
    };
    const size_t begin = skip_spaces(at_ + 2);
    const std::string_view first = name_at(begin);
    const size_t next = skip_spaces(begin + first.size());
    const std::string_view second = name_at(next);
    if (first.empty()) return false;
    if (second.empty()) {
      const bool is_unbound = std::isdigit(static_cast<unsigned char>(first[0])) == 0 &&
                              source_.find(first) == begin && plain_at(next) == '\n';
      return plain_at(next) == '\'' || (is_unbound && !statements.empty());
    }
    return !python::continues_expression(second) && !is_one_of(second, {"else", "for"});
  }

  void scan_string(char32_t quote) {
    const auto is_triple = [&] {
      return plain_at(at_) == quote && plain_at(after(at_)) == quote &&
             plain_at(after(after(at_))) == quote;
    };
    const int count = is_triple() ? 3 : 1;
    // Within straight quotes a curly one is text, unless no straight one closes the string.
    const std::string closer(static_cast<size_t>(count), static_cast<char>(quote));
    const bool is_straight =
        source_[at_] == closer[0] &&
        source_.find(closer, at_ + count) < (count == 3 ? source_.size() : line_end());
    for (int i = 0; i < count; ++i) take(Damage::kQuotes);
    while (at_ < source_.size() && (count == 3 || source_[at_] != '\n')) {
      const bool is_curly = source_[at_] != closer[0];
      const bool is_apostrophe = is_curly && count == 1 && is_name_part(plain_at(after(at_)));
      if ((count == 3 ? is_triple() : plain_at(at_) == quote) && !(is_curly && is_straight) &&
          !is_apostrophe) {
        for (int i = 0; i < count; ++i) take(Damage::kQuotes);
        return;
      }
      at_ = static_cast<uint32_t>(after(source_[at_] == '\\' ? after(at_) : at_));
    }
  }

  std::string_view source_;
  uint32_t at_ = 0;
  bool saw_blank_ = false;
};

/// The line of the first fault that is left after the edits: 0 if there are no edits, and the
/// largest of all if there is no fault.
int line_reached(std::string_view source, const std::vector<advice::Edit>& edits) {
  if (edits.empty()) return 0;
  const auto repaired = python::parse("", advice::apply_edits(source, edits));
  return repaired->root != nullptr ? INT_MAX : repaired->fault.line;
}

std::optional<Repair> without_gutter(std::string_view source, int line) {
  std::optional<Repair> best;
  for (const Gutter form : {Gutter::kStraight, Gutter::kRagged}) {
    std::vector<advice::Edit> edits = remove_gutter(source, form);
    const int reached = line_reached(source, edits);
    if (reached <= line) continue;
    line = reached;
    best = {"Each line seems to have been copied with its number, or with a quotation's >.",
            "Remove what stands before each line", std::move(edits)};
  }
  return best;
}

Repair worded(const DamageScanner& scan) {
  std::vector<std::string> causes;
  std::vector<std::string> remedies;
  for (const Damage kind : scan.kinds) {
    causes.emplace_back(kWordings[static_cast<size_t>(kind)].cause);
    remedies.emplace_back(kWordings[static_cast<size_t>(kind)].remedy);
  }
  Repair repair{cat(join(causes, ". "), '.'), join(remedies, ", and "), scan.edits};
  repair.title[0] = static_cast<char>(std::toupper(repair.title[0]));
  return repair;
}

}  // namespace

std::optional<Repair> likely_repair(std::string_view source, int line) {
  if (source.size() > kLongestRepaired || utf8::find_invalid(source)) return std::nullopt;
  if (auto repair = without_gutter(source, line)) return repair;
  const DamageScanner scan(source);
  const auto with = [&](Damage kind, const std::vector<advice::Edit>& edits) {
    DamageScanner guess = scan;
    guess.add(kind, edits);
    return line_reached(source, guess.edits) > line ? std::optional(worded(guess)) : std::nullopt;
  };
  // Most editors show a tab as four columns, and Python 2 took it for eight.
  for (const uint32_t width : {4, 8}) {
    const std::vector<advice::Edit> edits = expand_mixed_tabs(source, scan.statements, width);
    if (edits.empty()) break;
    if (auto repair = with(Damage::kTabs, edits)) return repair;
  }
  const std::vector<advice::Edit> aligning = remove_margin(scan.statements);
  return aligning.empty() ? with(Damage::kIndentation, indent_blocks(scan.statements))
                          : with(Damage::kMargin, aligning);
}

}  // namespace graphloop::api
