// What can be held against a fix without running it.
#pragma once

#include <string>

#include "advice/syntax.h"

namespace graphloop::advice {

/// Why the fixed text could not run where the original can: it does not parse, or reads a name
/// that nothing has assigned by then. "" if neither is so.
std::string incoherence(const SourceFile& original, std::string fixed);

}  // namespace graphloop::advice
