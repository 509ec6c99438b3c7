// Makes up a call for each tf.function that nothing calls, so that a pasted function shows its
// graph and can have its fixes verified. The arguments are found by trial, in a run of the program
// that is then thrown away: modules/lib/_examples.py is the search.
#pragma once

#include <optional>
#include <string>

#include "modules/program.h"

namespace graphloop::advice {

/// The run that searches, or nothing if `finished`, a run of `options`, left no function uncalled.
std::optional<modules::ProgramOptions> search_for_examples(modules::ProgramOptions options,
                                                           const modules::Program& finished);

/// The calls that such a run found, one to a line.
std::string examples_found(const modules::Program& search);

}  // namespace graphloop::advice
