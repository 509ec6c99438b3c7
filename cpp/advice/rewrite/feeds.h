// Writing placeholders, and feeding them at the calls that run a graph.
#pragma once

#include <string>
#include <vector>

#include "advice/rule.h"

namespace graphloop::advice {

/// "tf.placeholder(tf.float32, [None, 3])"
std::string placeholder_code(const Patch& patch, DType dtype, const Shape& shape);
/// The dtype that a placeholder for this data needs.
DType dtype_to_feed(const Profile& profile, const Node& data);
/// A word for what an expression holds: "batch" for `self.batch[i]`, "grid" for `next_grid(n)`.
std::string noun_for(const Node& expression);
/// The same, but arithmetic is named for what it is used as: a slice's bound, a parameter, or the
/// variable that it is assigned to.
std::string noun_for_use(const Profile& profile, const Node& expression);
/// The value of `tf.constant(value)` or `tf.convert_to_tensor(value)`, unless a shape is given.
const Node* converted_value(const Node& call);

bool makes_variable(const Node& node);
bool makes_one_shot_iterator(const Node& node);
bool initializes_variables(const Node& node);

/// What a `session.run`, `tensor.eval` or `op.run` asks for; null for any other call. One in a
/// branch that never ran is known by its name.
const Node* fetches_of(const Profile& profile, const Node& call);
/// Adds "placeholder: value" entries to the feed of such a call.
void add_feeds(const Profile& profile, Patch& patch, const Node& call,
               const std::vector<std::string>& entries);
/// A statement that runs `fetch`, and feeds those entries.
std::string run_code(std::string_view session, std::string_view fetch,
                     const std::vector<std::string>& entries);
/// Adds code just after a statement that opens a session: for a `with`, at the top of its body.
void insert_in_session(Patch& patch, const Node& opening, std::string_view code);
/// The session that such a call names, or null if it uses the default one.
const Node* session_of(const Profile& profile, const Node& call);

}  // namespace graphloop::advice
