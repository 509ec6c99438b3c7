// The statements that an edit bears on, that no run reached, and that the facts cannot answer for.
#pragma once

#include <string>

#include "advice/rule.h"
#include "modules/program.h"

namespace graphloop::advice {

/// Why such statements leave the fix unverified, with their lines; "" if there are none.
std::string uncovered_lines(const modules::Program& baseline, const Profile& profile,
                            const Fault& fault, const Facts& facts, const Fix& fix);

}  // namespace graphloop::advice
