// A source as a list of words, for questions that do not need it to parse.
#pragma once

#include <string_view>
#include <vector>

namespace graphloop::python {

// Each is a name, or one character of anything else. Comments, strings and blanks are left out, and
// line ends and the fields of f-strings are kept.
using Words = std::vector<std::string_view>;

Words words_of(std::string_view source);
bool is_name_word(std::string_view word);

// Whether `alias.something` is among the words, and nothing that could bind `alias`.
bool uses_without_import(const Words& words, std::string_view alias);

}  // namespace graphloop::python
