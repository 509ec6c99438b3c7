// The sibling modules that a program imports, and the imports that it takes for granted.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/files.h"

namespace graphloop::modules {

/// `source`, and then the modules in `files` that it imports, directly or not.
std::vector<std::string> with_imported_siblings(std::string source, const FileSource* files);

/// Whether `source` uses `alias.something` and has nothing that could bind `alias`.
bool uses_without_import(std::string_view source, std::string_view alias);

}  // namespace graphloop::modules
