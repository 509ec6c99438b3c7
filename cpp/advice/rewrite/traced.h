// What the fixes for a retraced function share: its calls, what fewer traces would change, and
// making tensors of its parameters.
#pragma once

#include <string>

#include "advice/rewrite/promotion.h"
#include "advice/rule.h"

namespace graphloop::advice {

/// Every call of the function. Throws Unfixable if there may be one that cannot be edited.
Nodes all_calls(const Draft& draft);
/// Python runs a function's body once for each trace. This requires that it does nothing there but
/// build, and that it reads nothing that changes from call to call, but for the variables `passed`.
void require_one_trace_enough(Draft& draft, const Nodes& passed = {});
/// Whether these were Python numbers that differed from trace to trace.
bool is_changing_number(const Observed& seen);
/// `tf.constant(code)`, with the dtype if TensorFlow would pick another.
std::string as_constant(const Patch& patch, std::string_view code, DType dtype);
/// Rewrites the function's body for what `promotion` was told has become a tensor.
void promote_body(Draft& draft, Promotion& promotion);

}  // namespace graphloop::advice
