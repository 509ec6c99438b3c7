// Whether a tensor that a loop carries keeps its shape, from the start or after one turn.
#pragma once

#include "advice/rule.h"

namespace graphloop::advice {

/// Its shape is settled after one turn if each turn only broadcasts it, or puts it through a layer
/// or a product whose width is another operand's. Returns the assignment of `path` in the loop that
/// does otherwise, or null.
const Node* unsettling_assignment(const Facts& facts, const Node& loop, std::string_view path,
                                  const std::vector<std::string>& carried);

/// The same question of a function that computes the `next` value of `state`, which is one of its
/// parameters or its recursive call. `carried` are all the parameters that change.
bool settles_in_one_step(const Facts& facts, const Node& function, const Node& next,
                         const Node& state, const Nodes& carried);

/// Whether the text shows that `state` is always a tensor, or a tuple of them, of the dtype and the
/// shape that its `next` value has.
bool has_settled_form(const Draft& draft, const Node& state, const Node& next);

}  // namespace graphloop::advice
