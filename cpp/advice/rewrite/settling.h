// Whether a tensor that a loop carries has its last shape after one turn, whatever it starts with.
#pragma once

#include "advice/facts/facts.h"

namespace graphloop::advice {

/// It has if each turn only broadcasts it, or puts it through a layer or a product whose width is
/// another operand's. Returns the assignment of `path` in the loop that does otherwise, or null.
const Node* unsettling_assignment(const Facts& facts, const Node& loop, std::string_view path,
                                  const std::vector<std::string>& carried);

}  // namespace graphloop::advice
