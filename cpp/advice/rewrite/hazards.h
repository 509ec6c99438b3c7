// Preconditions that several fixes share. Each `require` throws Unfixable, with the line at fault.
#pragma once

#include "advice/rule.h"

namespace graphloop::advice {

/// "prints", "changes `log`": what an effect does, for a refusal.
std::string describe(const Draft& draft, const Effect& effect);
/// Refuses because a value that is now read once may not stay as it is.
[[noreturn]] void refuse_change(const Draft& draft, const Change& change);

/// A call in the reach of `code` that draws in the graph, or null.
const Node* draw_in(const Draft& draft, const Node& code);
/// The same, of one that is given a seed of its own.
const Node* op_seed_in(const Draft& draft, const Node& code);
/// A call anywhere that seeds a graph, or null.
const Node* graph_seed(const Draft& draft);

/// For an edit after which the nodes that `code` makes are named or numbered otherwise.
void require_nodes_unnamed(const Draft& draft, const Node& code);
/// For one after which there are fewer variables, or they have other names.
void require_variables_unnamed(const Draft& draft);
/// For one after which the tensors that `code` makes on its way are no longer in the graph, so
/// that nothing can feed them, or take a gradient with respect to them.
void require_intermediates_unused(const Draft& draft, const Node& code);
/// For one that puts `code` in a loop of the graph's, where some ops cannot go or act otherwise.
void require_fit_for_graph_loop(const Draft& draft, const Node& code);
/// For one that has the value of `tensor` computed at another time than the program asked for it.
void require_same_at_any_time(const Draft& draft, const Node& tensor);

/// The `call` of a Keras layer that leads to the node, or null.
const Node* layer_call_around(const Facts& facts, const Node& node);
/// For one that has Python loop or branch on a tensor in a tf.function.
void require_autograph(const Draft& draft, const Node& node);

/// The `__init__` of a method's class, if it runs to its end for every object that the method is
/// called on, before that call; else null.
const Node* sure_initializer(const Facts& facts, const Node& method);
/// Whether a value can be the key of a cache: it can be hashed, and equal ones act alike.
bool can_be_key(const Draft& draft, const Node& value);

/// The `jit_compile` argument of a function that leads to the node, or null.
const Node* compiled_by(const Draft& draft, const Node& node);

}  // namespace graphloop::advice
