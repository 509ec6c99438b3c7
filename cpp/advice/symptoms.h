// What TensorFlow prints when a graph has grown too far, and the rule that explains each message.
#pragma once

#include <string_view>
#include <vector>

#include "advice/finding.h"

namespace graphloop::advice {

/// Where `text` first has one of the phrases, which have `|` between them, or npos.
size_t find_phrase(std::string_view text, std::string_view phrases);

/// Whether a line has one of those messages in it.
bool shows_a_symptom(std::string_view line);

/// Adds a finding that explains a pasted traceback or warning, unless it is none of those or was
/// explained already. What was found in the code that came with it settles the rule.
void explain_message(std::string_view text, uint32_t first_line, std::vector<Finding>& findings);

}  // namespace graphloop::advice
