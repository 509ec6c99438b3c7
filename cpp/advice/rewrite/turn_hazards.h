// What changes when the graph decides what Python used to: which code is built, and which turns'
// results are computed. Each `require` throws Unfixable, with the line at fault.
#pragma once

#include "advice/rule.h"

namespace graphloop::advice {

/// A node in the reach of `code` that may raise for some input while the ops are built, or null.
/// What passes `is_deferred` is computed only when the graph runs.
const Node* may_raise(const Draft& draft, const Node& code, const NodeTest& is_deferred);

/// A size, a bound or a stride in `loop` that the input chooses and that goes into the value, or
/// null.
const Node* size_from_input(const Draft& draft, const Node& value, const Node& loop);

/// For a branch whose test becomes the graph's. Both arms are then built, whatever the input.
/// `may_never_turn`: for some input, the original may have built only one of them in some trace.
void require_both_arms_harmless(const Draft& draft, const Node& branch, bool may_never_turn,
                                const NodeTest& is_deferred);

/// For a value of which only some turns' are used: all are now computed, and differentiated.
void require_unused_turns_harmless(const Draft& draft, const Node& loop, const Node& value);
/// The same for the items of a list, if the code after the loop may pick among them.
void require_unused_items_harmless(const Draft& draft, const Node& loop, const Node& list,
                                   const Node& item);

/// A variable that a graph loop reads gets a gradient of zeros where it used to get None.
void require_variables_connected(const Draft& draft, const Node& loop);

}  // namespace graphloop::advice
