// Writing placeholders, and feeding them at the calls that run a graph.
#pragma once

#include <string>
#include <vector>

#include "advice/rule.h"

namespace graphloop::advice {

/// "tf.placeholder(tf.float32, [None, 3])"
std::string placeholder_code(const Patch& patch, std::string_view dtype, std::string_view shape);

/// For `dataset.make_one_shot_iterator()` or `tf.data.make_one_shot_iterator(dataset)`, the
/// dataset; null for any other node.
const Node* one_shot_dataset(const Facts& facts, const Node& node);
/// Has such a call make an initializable iterator.
void make_initializable(Patch& patch, const Node& maker);

/// What a `session.run`, `tensor.eval` or `op.run` asks for; null for any other node.
const Node* fetches_of(const Draft& draft, const Node& call);
/// The feed that such a call has, or null.
const Node* feed_of(const Draft& draft, const Node& call);
/// The session that it names, or null if it uses the default one.
const Node* session_of(const Draft& draft, const Node& call);
/// Adds "placeholder: value" entries to its feed. An entry that starts with `**` is a dict of them.
void add_feeds(Draft& draft, const Node& call, const std::vector<std::string>& entries);
/// A call that runs `fetch`, and feeds those entries.
std::string run_code(const Patch& patch, std::string_view session, std::string_view fetch,
                     const std::vector<std::string>& entries);
/// Adds code just after a statement that opens a session: for a `with`, at the top of its body.
void insert_in_session(Patch& patch, const Node& opening, std::string_view code);

/// A variable of the fix's own, which starts from `value`. It stays out of the program's
/// collections, checkpoints and numbering of variables.
std::string private_variable(const Draft& draft, std::string_view noun, std::string_view value,
                             std::string_view dtype = {});

}  // namespace graphloop::advice
