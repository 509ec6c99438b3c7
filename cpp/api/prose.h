// Tells the lines of a posted question apart: its code, its prose, and its marks for omitted code.
// Each function takes a line without its indentation, at which a statement could start.
#pragma once

#include <string_view>

namespace graphloop::api {

/// Whether it is beyond doubt a sentence or a title, and not a statement with a slip in it.
bool is_surely_prose(std::string_view line);

/// Whether it has the form of a statement or a comment, though it may be damaged.
bool has_form_of_code(std::string_view line);

/// Whether the rest of a line, from a space on, is a remark that an arrow points at the code.
bool is_remark(std::string_view rest);

/// How long the `<my data>` is that stands for a value at this column, or 0 if there is none.
size_t length_of_blank(std::string_view line, size_t at);

/// What is within Markdown's bold marks, if those are around all of a simple statement.
std::string_view statement_in_bold(std::string_view line);

/// Whether it is a few words and nothing else, such as `do something with x`.
bool is_pseudocode(std::string_view line);

/// Whether it only says that code was left out: `....`, `[...]`, `... more layers ...` or `<snip>`.
bool marks_omission(std::string_view line);

}  // namespace graphloop::api
