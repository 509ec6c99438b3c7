#include "python/syntax/words.h"

#include <algorithm>
#include <string>

namespace graphloop::python {
namespace {

bool is_name_character(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
         static_cast<unsigned char>(c) >= 0x80;
}

// The end of the string literal that opens at `start`.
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

// Adds the words within the braces of an f-string, which are code.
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

// The word `offset` places from `index`, or nothing past either end.
std::string_view word_at(const Words& words, size_t index, int offset) {
  const size_t at = index + static_cast<size_t>(offset);
  return at < words.size() ? words[at] : std::string_view();
}

}  // namespace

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

bool is_name_word(std::string_view word) { return is_name_character(word[0]); }

bool uses_without_import(const Words& words, std::string_view alias) {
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

}  // namespace graphloop::python
