// All that the page needs to draw a run's graphs, as JSON (web/engine/picture.ts describes it).
#pragma once

#include <string>

#include "api/picture/usage.h"
#include "modules/program.h"

namespace graphloop::api {

std::string picture_json(const modules::Program& program, const Usage& usage);

}  // namespace graphloop::api
