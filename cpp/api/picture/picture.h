// All that the page needs to draw a run's graphs, as JSON (web/engine/picture.ts describes it).
#pragma once

#include <optional>
#include <string>

#include "api/picture/usage.h"
#include "modules/program.h"

namespace graphloop::api {

/// `only` is an index into the program's graphs. Unset, all are drawn, or the largest of many.
std::string picture_json(const modules::Program& program, const Usage& usage,
                         std::optional<size_t> only = std::nullopt);

}  // namespace graphloop::api
