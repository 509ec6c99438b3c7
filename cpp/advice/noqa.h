// `# noqa` comments, read as flake8 and Ruff read them.
#pragma once

#include <string_view>

#include "advice/syntax.h"

namespace graphloop::advice {

/// Whether the line that holds byte `offset` ends in a bare `# noqa`, or in one that lists a rule
/// by its code or its name.
bool is_silenced(const SourceFile& file, uint32_t offset, std::string_view code,
                 std::string_view name);

}  // namespace graphloop::advice
