// The rules of Python that no grammar states: what can be assigned to, where `break`, `return`,
// `yield` and `*` may stand, and the order of arguments and parameters.
#pragma once

#include "python/syntax/tree.h"

namespace graphloop::python {

// Throws SyntaxFault, with no line, at the first breach. Needs the nodes' parents.
void validate(const Node& root);

}  // namespace graphloop::python
