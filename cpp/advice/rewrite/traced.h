// What the fixes for a retraced function share: its calls, and making tensors of its parameters.
#pragma once

#include <string>

#include "advice/rewrite/promotion.h"
#include "advice/rule.h"

namespace graphloop::advice {

/// The calls that traced the function, each once. Throws Unfixable if one is in another file.
Nodes tracing_calls(const Draft& draft);
/// Whether there was a new tf.function for most traces.
bool is_made_again(const Fault& fault);
/// Whether these are Python numbers that differ from trace to trace, and could be a tensor.
bool is_changing_number(const Observed& seen);
/// `tf.constant(code)`, with the dtype if TensorFlow would pick another.
std::string as_constant(const Patch& patch, std::string_view code, const Sample& value,
                        DType dtype);
/// Rewrites the function's body for what `promotion` was told has become a tensor.
void promote_body(Draft& draft, Promotion& promotion);

}  // namespace graphloop::advice
