// An eager tape sees the ops that a called function ran, where TensorFlow differentiates the
// function as a whole. The values are the same but for their form: a loop makes slices dense, and a
// branch that was not taken gives zeros and not None. These rules, on nodes that the tape puts
// around the call, restore that form.
#pragma once

#include <cstdint>
#include <vector>

#include "graph/function.h"
#include "graph/gradients.h"

namespace graphloop::graph {

enum class GradientForm : uint8_t { kNone, kDense, kSlices };

/// The form of each input's gradient. All are kNone if the function cannot be differentiated.
std::vector<GradientForm> gradient_forms(Budget& budget, const FunctionPtr& function);

/// For an IdentityN of an argument whose form is kSlices.
NodeRule rule_before_call();

/// For an IdentityN of the call's results, and then of arguments that have these forms.
NodeRule rule_after_call(std::vector<GradientForm> forms);

}  // namespace graphloop::graph
