// Reads a program's words. A scan of tokens is enough, and works on source that does not parse.
#include "modules/imports.h"

#include <algorithm>
#include <set>

namespace graphloop::modules {
namespace {

/// Each is a name, or one character of anything else.
using Words = std::vector<std::string_view>;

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
void add_field_words(std::string_view literal, Words& words) {
  int depth = 0;
  for (size_t at = 0; at < literal.size();) {
    const size_t end = std::max(at + 1, end_of_name(literal, at));
    if (literal[at] == '}') depth = std::max(depth - 1, 0);
    if (depth > 0) words.push_back(literal.substr(at, end - at));
    if (literal[at] == '{') ++depth;
    at = end;
  }
}

Words words_of(std::string_view source) {
  Words words;
  for (size_t at = 0; at < source.size();) {
    const char c = source[at];
    size_t end = std::max(at + 1, end_of_name(source, at));
    if (c == '#') {
      end = std::min(source.find('\n', at), source.size());
    } else if (c == '"' || c == '\'') {
      end = end_of_string(source, at);
      if (at > 0 && source[at - 1] == 'f') add_field_words(source.substr(at, end - at), words);
    } else if (c != ' ' && c != '\t' && c != '\r') {
      words.push_back(source.substr(at, end - at));
    }
    at = end;
  }
  return words;
}

/// The word `offset` places from `index`, or nothing past either end.
std::string_view word_at(const Words& words, size_t index, int offset) {
  const size_t at = index + static_cast<size_t>(offset);
  return at < words.size() ? words[at] : std::string_view();
}

/// The files that could hold the module whose dotted name starts at `index`, and its members.
std::vector<std::string> files_named_at(const Words& words, size_t index) {
  std::vector<std::string> paths;
  std::string stem;
  for (; index < words.size(); index += 2) {
    stem += words[index];
    paths.push_back(stem + ".py");
    paths.push_back(stem + "/__init__.py");
    const std::string_view next = word_at(words, index, 1);
    if (next != "." && next != "import") break;
    stem += '/';
  }
  return paths;
}

}  // namespace

std::vector<std::string> with_imported_siblings(std::string source, const FileSource* files) {
  std::vector<std::string> sources;
  sources.push_back(std::move(source));
  std::set<std::string> tried;
  for (size_t next = 0; files != nullptr && next < sources.size(); ++next) {
    const std::string text = sources[next];
    const Words words = words_of(text);
    bool importing = false;
    for (size_t index = 0; index + 1 < words.size(); ++index) {
      const std::string_view word = words[index];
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
  const Words words = words_of(source);
  bool used = false;
  for (size_t index = 0; index < words.size(); ++index) {
    const std::string_view before = word_at(words, index, -1);
    if (words[index] == "*" && before == "import") return false;
    if (words[index] != alias || before == ".") continue;
    if (word_at(words, index, 1) != ".") return false;
    used = true;
  }
  return used;
}

}  // namespace graphloop::modules
