// What stood to the left of the code where it was copied: line numbers, or the `>` of a quotation.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "advice/finding.h"

namespace graphloop::api {

enum class Gutter : uint8_t {
  kStraight,  ///< The code starts in one column.
  kRagged,    ///< It starts at one distance from numbers of different widths.
};

/// The edits that remove a gutter, if every line that is not blank has one. Otherwise none.
std::vector<advice::Edit> remove_gutter(std::string_view source, Gutter form);

}  // namespace graphloop::api
