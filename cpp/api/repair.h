// What a web page, a word processor or another language's habits did to a program that now does
// not parse. The damage is ambiguous, so its repair is offered and never made silently.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "advice/finding.h"

namespace graphloop::api {

struct Repair {
  std::string cause;  ///< A sentence, to follow Python's own message.
  std::string title;
  std::vector<advice::Edit> edits;  ///< Sorted. They keep every line's number.
};

/// A repair that takes `source` past its syntax error on `line`, if one is known.
std::optional<Repair> likely_repair(std::string_view source, int line);

}  // namespace graphloop::api
