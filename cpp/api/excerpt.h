// Makes Python of the code in a posted question, which has prose around it and parts left out.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace graphloop::api {

/// What a line is to the program.
enum class LineRole : uint8_t { kCode, kProse, kOmission };

/// A role for each line. There is prose only if some line is surely that, or if `is_post` says so.
std::vector<LineRole> roles_of_lines(std::span<const std::string_view> lines, bool is_post);

/// A `pass` for a block that has only comments, prose or omissions.
struct Filler {
  size_t line = 0;  ///< From 0: the first of those, which it replaces.
  std::string text;
};
std::vector<Filler> fill_empty_blocks(std::span<const std::string_view> lines,
                                      std::span<const LineRole> roles);

/// Makes a comment of each remark such as `<-- slow here`, and gives their lines.
std::vector<uint32_t> comment_out_remarks(std::string& text);

/// Takes the bold marks off a statement, makes an undefined name of a value such as `<my data>`,
/// each in as many bytes, and gives their lines.
std::vector<uint32_t> drop_markup(std::string& text);

/// Blanks the dots of `f(a=1, ...)` and `{k: v, ...}`, cuts `....` to three, and gives their lines.
std::vector<uint32_t> drop_omitted_items(std::string& text);

/// A function's or a loop's body may come without its header. This has each `return`, `yield`,
/// `break` and `continue` that then has nothing to leave go on instead, in as many bytes, and gives
/// their lines. It changes nothing unless that makes the text parse.
std::vector<uint32_t> disarm_stray_jumps(std::string& text);

}  // namespace graphloop::api
