// Reads a program's words. A scan of tokens is enough, and works on source that does not parse.
#include "modules/mode.h"

#include <algorithm>
#include <array>
#include <optional>
#include <set>

#include "base/text.h"

namespace graphloop::modules {
namespace {

constexpr auto kTf1Names = std::to_array<std::string_view>({
    "Session",
    "InteractiveSession",
    "MonitoredTrainingSession",
    "MonitoredSession",
    "Supervisor",
    "placeholder",
    "placeholder_with_default",
    "disable_v2_behavior",
    "disable_eager_execution",
    "global_variables_initializer",
    "initialize_all_variables",
    "get_variable",
    "variable_scope",
    "enable_eager_execution",
    "get_session",
});

constexpr auto kTf2Names = std::to_array<std::string_view>({
    "GradientTape",
    "keras",

    "enable_v2_behavior",
    "TensorSpec",
    "executing_eagerly",
    "autograph",
    "vectorized_map",
});

/// These are signs only straight after `tf.`: they are common words, or 2.x programs reach for them
/// in `tf.compat.v1`.
constexpr auto kTf1Members = std::to_array<std::string_view>(
    {"reset_default_graph", "get_default_graph", "contrib", "layers", "random_normal",
     "random_uniform", "truncated_normal", "set_random_seed", "trainable_variables", "assign"});
constexpr auto kTf2Members =
    std::to_array<std::string_view>({"function", "Module", "optimizers", "print"});

/// A name, or one character of anything else.
struct Word {
  std::string_view text;
  uint32_t line;
};

bool is_name_character(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
         static_cast<unsigned char>(c) >= 0x80;
}

/// The end of the string literal that opens at `start`.
size_t end_of_string(std::string_view source, size_t start) {
  const std::string triple(3, source[start]);
  const size_t quotes = source.substr(start, 3) == triple ? 3 : 1;
  for (size_t at = start + quotes; at < source.size(); ++at) {
    if (source[at] == '\\') {
      ++at;
    } else if (source.substr(at, quotes) == source.substr(start, quotes)) {
      return at + quotes;
    } else if (source[at] == '\n' && quotes == 1) {
      return at;
    }
  }
  return source.size();
}

size_t end_of_name(std::string_view source, size_t at) {
  while (at < source.size() && is_name_character(source[at])) ++at;
  return at;
}

/// Adds the words within the braces of an f-string, which are code.
void add_field_words(std::string_view literal, uint32_t line, std::vector<Word>& words) {
  int depth = 0;
  for (size_t at = 0; at < literal.size();) {
    const size_t end = std::max(at + 1, end_of_name(literal, at));
    if (literal[at] == '}') depth = std::max(depth - 1, 0);
    if (depth > 0) words.push_back({literal.substr(at, end - at), line});
    if (literal[at] == '{') ++depth;
    at = end;
  }
}

std::vector<Word> words_of(std::string_view source) {
  std::vector<Word> words;
  uint32_t line = 1;
  for (size_t at = 0; at < source.size();) {
    const char c = source[at];
    size_t end = std::max(at + 1, end_of_name(source, at));
    if (c == '#') {
      end = std::min(source.find('\n', at), source.size());
    } else if (c == '"' || c == '\'') {
      end = end_of_string(source, at);
      if (at > 0 && source[at - 1] == 'f')
        add_field_words(source.substr(at, end - at), line, words);
    } else if (c != ' ' && c != '\t' && c != '\r') {
      words.push_back({source.substr(at, end - at), line});
    }
    const std::string_view passed = source.substr(at, end - at);
    line += static_cast<uint32_t>(std::count(passed.begin(), passed.end(), '\n'));
    at = end;
  }
  return words;
}

/// The word `offset` places from `index`, or nothing past either end.
std::string_view word_at(const std::vector<Word>& words, size_t index, int offset) {
  const size_t at = index + static_cast<size_t>(offset);
  return at < words.size() ? words[at].text : std::string_view();
}

bool is_among(std::span<const std::string_view> names, std::string_view name) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

/// How to name the word at `index` to the user, if it is a sign of `mode`.
std::optional<std::string> sign_of(Mode mode, const std::vector<Word>& words, size_t index) {
  const std::string_view name = words[index].text;
  const std::string_view before = word_at(words, index, -1);
  const std::string_view owner = before == "." ? word_at(words, index, -2) : "";
  const bool follows_tf = owner == "tf" || owner == "tensorflow";
  if (follows_tf &&
      (mode == Mode::kTf1 ? is_among(kTf1Members, name) : is_among(kTf2Members, name))) {
    return cat("tf.", name);
  }
  if (mode == Mode::kTf1) {
    const bool is_member = !owner.empty() && owner != "self" && owner != "requests";
    if (is_among(kTf1Names, name) && (is_member || before == "import")) return std::string(name);
    return std::nullopt;
  }
  if (is_among(kTf2Names, name)) return std::string(name);
  if (name == "set_seed" && owner == "random") return "tf.random.set_seed";
  if (name == "numpy" && before == "." && word_at(words, index, 1) == "(") return ".numpy()";
  return std::nullopt;
}

/// The files that could hold the module whose dotted name starts at `index`, and its members.
std::vector<std::string> files_named_at(const std::vector<Word>& words, size_t index) {
  std::vector<std::string> paths;
  std::string stem;
  for (; index < words.size(); index += 2) {
    stem += words[index].text;
    paths.push_back(stem + ".py");
    paths.push_back(stem + "/__init__.py");
    const std::string_view next = word_at(words, index, 1);
    if (next != "." && next != "import") break;
    stem += '/';
  }
  return paths;
}

}  // namespace

ModeChoice choose_mode(std::span<const std::string> sources) {
  for (const Mode mode : {Mode::kTf1, Mode::kTf2}) {
    for (const std::string& source : sources) {
      const std::vector<Word> words = words_of(source);
      for (size_t index = 0; index < words.size(); ++index) {
        if (const auto sign = sign_of(mode, words, index)) {
          const bool is_main = &source == sources.data();
          const std::string place =
              is_main ? cat("on line ", words[index].line) : "in another file";
          return {mode, true, cat("uses ", *sign, " ", place)};
        }
      }
    }
  }
  return {Mode::kTf1, false, "shows no sign of either version"};
}

std::vector<std::string> with_imported_siblings(std::string source, const FileSource* files) {
  std::vector<std::string> sources;
  sources.push_back(std::move(source));
  std::set<std::string> tried;
  for (size_t next = 0; files != nullptr && next < sources.size(); ++next) {
    const std::string text = sources[next];
    const std::vector<Word> words = words_of(text);
    bool importing = false;
    for (size_t index = 0; index + 1 < words.size(); ++index) {
      const std::string_view word = words[index].text;
      const bool opens = word == "import" || word == "from";
      importing = opens || (importing && word != "\n");
      if (!opens && !(importing && word == ",")) continue;
      for (const std::string& path : files_named_at(words, index + 1)) {
        if (!is_name_character(path[0]) || !tried.insert(path).second) continue;
        if (auto sibling = files->read(path)) sources.push_back(std::move(*sibling));
      }
    }
  }
  return sources;
}

bool uses_without_import(std::string_view source, std::string_view alias) {
  const std::vector<Word> words = words_of(source);
  bool used = false;
  for (size_t index = 0; index < words.size(); ++index) {
    const std::string_view before = word_at(words, index, -1);
    if (words[index].text == "*" && before == "import") return false;
    if (words[index].text != alias || before == ".") continue;
    if (word_at(words, index, 1) != ".") return false;
    used = true;
  }
  return used;
}

}  // namespace graphloop::modules
