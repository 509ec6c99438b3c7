// Words for the names that a fix makes up. They decide nothing but how the fix reads.
#pragma once

#include <string>

#include "advice/rule.h"

namespace graphloop::advice {

/// A word for what an expression holds: "batch" for `self.batch[i]`, "grid" for `next_grid(n)`.
std::string noun_for(const Node& expression);
/// The same, but arithmetic is named for what it is used as: a slice's bound, a parameter, or the
/// variable that it is assigned to.
std::string noun_for_use(const Facts& facts, const Node& expression);
/// What a person would call the op that this expression makes.
std::string noun_for_op(const Facts& facts, const Node& expression);

}  // namespace graphloop::advice
