// A saved graph folded by series and scope, in the form that web/engine/picture.ts describes.
#pragma once

#include <string>

#include "saved/survey.h"

namespace graphloop::saved {

/// A JSON list: the graph and its largest functions. It is empty if the survey has no details.
std::string pictures_json(const Survey& graph);

}  // namespace graphloop::saved
