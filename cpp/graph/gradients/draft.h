// The functions that the gradient of a While, an If or a call is made of, while they are built.
#pragma once

#include <string_view>

#include "graph/function.h"

namespace graphloop::graph {

/// A copy of a forward function, to which parameters and results can be added. The original may be
/// cached and called elsewhere, so it is left alone.
Trace draft_from(const Function& forward);

/// An empty function named after `forward`, which captures from `outer`.
Trace draft_gradient(const Function& forward, Graph& outer);

}  // namespace graphloop::graph
