// Guesses the blocks of a program that has lost some or all of its indentation.
#pragma once

#include <cstdint>
#include <span>
#include <string>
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

}  // namespace graphloop::api
