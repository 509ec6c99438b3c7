// Tells the lines of a posted question apart: its code, its prose, and its marks for omitted code.
// Each function takes a line without its indentation, at which a statement could start.
#pragma once

#include <string_view>

namespace graphloop::api {

/// Whether it is beyond doubt a sentence or a title, and not a statement with a slip in it.
bool is_surely_prose(std::string_view line);

/// Whether it has the form of a statement or a comment, though it may be damaged.
bool has_form_of_code(std::string_view line);

/// Whether it is a few words and nothing else, such as `do something with x`.
bool is_pseudocode(std::string_view line);

/// Whether it only says that code was left out: `....`, `[...]`, `... more layers ...` or `<snip>`.
bool marks_omission(std::string_view line);

}  // namespace graphloop::api
