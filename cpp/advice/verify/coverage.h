// The statements that an edit bears on, that no run reached, and that the facts cannot answer for.
#pragma once

#include <string>

#include "advice/rule.h"
#include "modules/program.h"

namespace graphloop::advice {

/// Whether the fault is a 1.x chain whose end no run needed.
bool is_unfetched(const Profile& profile, const Fault& fault);

/// Why such statements leave the fix unverified, with their lines; "" if there are none. A record
/// has no `baseline`.
std::string uncovered_lines(const modules::Program* baseline, const Profile& profile,
                            const Fault& fault, const Facts& facts, const Fix& fix);

}  // namespace graphloop::advice
