// The lexical pass before tree-sitter. The grammar is made for editors: it accepts bad indentation
// and stray line breaks, and misreads some good code. So this pass checks brackets, strings and
// indentation as CPython's tokenizer does, and hands over a plainer text with the same offsets.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "python/syntax/tree.h"

namespace graphloop::python {

// From its first token to its last.
struct LogicalLine {
  uint32_t begin;
  uint32_t end;
};

struct Layout {
  // The source with each logical line on one physical line, comments blanked, the text of strings
  // masked, and the grammar's soft keywords disguised where they are ordinary names.
  std::string plain;
  std::vector<LogicalLine> lines;    // Those that end before the fault, if there is one.
  std::optional<SyntaxFault> fault;  // Its `line` is not set.
};

// `nesting` is as for `parse`.
Layout scan_layout(std::string_view source, int nesting);

// Finds the line of a byte offset.
class LineTable {
 public:
  explicit LineTable(std::string_view source);
  int line_of(uint32_t offset) const;

 private:
  std::vector<uint32_t> starts_;
};

}  // namespace graphloop::python
