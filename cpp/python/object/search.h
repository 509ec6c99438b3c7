// Finding one string in another. The worst case is quadratic, so it answers to the time limit.
#pragma once

#include <algorithm>
#include <string_view>

#include "base/time_limit.h"

namespace graphloop::python {

// As `text.find(part, from)`.
inline size_t search(std::string_view text, std::string_view part, size_t from = 0) {
  if (part.empty()) return text.find(part, from);
  for (size_t at = from; at < text.size(); ++at) {
    const size_t start = text.find(part.front(), at);
    spend(static_cast<int64_t>(std::min(start, text.size()) - at + part.size()));
    if (start == std::string_view::npos || text.substr(start).starts_with(part)) return start;
    at = start;
  }
  return std::string_view::npos;
}

// As `text.rfind(part)`.
inline size_t search_backwards(std::string_view text, std::string_view part) {
  for (; text.size() >= part.size(); text.remove_suffix(1)) {
    if (text.ends_with(part)) return text.size() - part.size();
    spend(static_cast<int64_t>(part.size()));
  }
  return std::string_view::npos;
}

}  // namespace graphloop::python
