// Byte offsets as editors count: lines, and UTF-16 units.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace graphloop::api {

struct Position {
  uint32_t line = 1;    ///< From 1.
  uint32_t column = 1;  ///< From 1.
  uint32_t offset = 0;
};

class Positions {
 public:
  /// `text` must outlive this.
  explicit Positions(std::string_view text);

  Position at(uint32_t byte) const;
  /// A line without its ending, or "" if there is no such line.
  std::string_view line_text(uint32_t line) const;
  /// The byte at which the code of a line starts, past its indentation.
  uint32_t code_start(uint32_t line) const;

 private:
  struct LineStart {
    uint32_t byte;
    uint32_t offset;
  };

  std::string_view text_;
  std::vector<LineStart> lines_;
};

}  // namespace graphloop::api
