// Guesses the blocks of a program whose indentation is lost or inconsistent.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "advice/finding.h"

namespace graphloop::api {

/// A logical line.
struct Statement {
  uint32_t line_begin = 0;
  uint32_t indent = 0;  ///< In bytes.
  bool follows_blank = false;
  std::vector<std::string> words;  ///< Names and single signs. A string is one quote.
};

/// Indents the body of each header that has none. Blocks that are indented are kept as they are.
std::vector<advice::Edit> indent_blocks(std::span<const Statement> statements);

/// Removes the margin of all statements but the first, as when a selection began after it.
std::vector<advice::Edit> remove_margin(std::span<const Statement> statements);

/// Spells each indent in spaces, if some have tabs and some spaces.
std::vector<advice::Edit> expand_mixed_tabs(std::string_view source,
                                            std::span<const Statement> statements, uint32_t width);

}  // namespace graphloop::api
