// What a run cost, and how to say that it failed.
#pragma once

#include <cstdint>
#include <string>

#include "advice/finding.h"
#include "modules/program.h"

namespace graphloop::advice {

/// An estimate of what TensorFlow's process would hold for all of the program's graphs. Cheap.
int64_t process_bytes(const modules::Program& program);

Outcome outcome_of(const modules::Program& program);

/// "stopped with NameError on line 3, and what follows was not checked"
std::string describe_stop(const modules::ProgramError& error);

}  // namespace graphloop::advice
