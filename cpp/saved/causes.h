// The Python that usually makes a series, and what to write in its place.
#pragma once

#include <string>
#include <string_view>

#include "saved/series.h"

namespace graphloop::saved {

struct UsualCause {
  std::string python;
  std::string_view advice;
};

/// For a series that is not by design.
UsualCause usual_cause(const Series& series);

}  // namespace graphloop::saved
