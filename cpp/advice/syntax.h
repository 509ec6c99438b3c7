// Small questions about the syntax tree that rules and fixes share.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "advice/lists.h"
#include "base/text.h"
#include "python/object/exception.h"
#include "python/syntax/names.h"
#include "python/syntax/tree.h"

namespace graphloop::advice {

using python::NameSet;
using python::Node;
using python::NodeKind;
using python::Place;
using python::SourceFile;
using Nodes = std::vector<const Node*>;

/// Refers to any `bool(const Node&)` for the length of a call, so that a search is compiled once.
class NodeTest {
 public:
  NodeTest(bool (&function)(const Node&)) : function_(function) {}
  template <class Lambda>
  NodeTest(const Lambda& lambda)
      : lambda_(&lambda), call_([](const void* erased, const Node& node) -> bool {
          return (*static_cast<const Lambda*>(erased))(node);
        }) {}

  bool operator()(const Node& node) const {
    return function_ != nullptr ? function_(node) : call_(lambda_, node);
  }

 private:
  bool (*function_)(const Node&) = nullptr;
  const void* lambda_ = nullptr;
  bool (*call_)(const void*, const Node&) = nullptr;
};

/// `root` and the nodes below it for which `test` holds, parents first.
Nodes find_all(const Node& root, const NodeTest& test);
bool has_any(const Node& root, const NodeTest& test);
Nodes nodes_of_kind(const Node& root, NodeKind kind);
bool has_kind(const Node& root, std::initializer_list<NodeKind> kinds);

/// Whether `inner` is `outer` or lies below it.
bool within(const Node& inner, const Node& outer);
/// The function, class or module whose body holds the node. Lambdas do not count.
const Node& scope_of(const Node& node);
/// The node itself if it is a statement, else the nearest statement around it.
const Node& statement_of(const Node& node);
/// The statement of the module that holds the node.
const Node& top_level_statement(const Node& node);
/// The block of a loop, `with`, function, class or module.
const Node& body_of(const Node& compound);
/// The statement `offset` places after this one in its block, or null.
const Node* sibling(const Node& statement, int offset);
/// The class of which a function is an instance method, or null.
const Node* class_of_method(const Node& function);
/// The `__init__` of a class, or null.
const Node* initializer_of(const Node& owner);
bool is_loop_statement(const Node& node);
bool is_comprehension(const Node& node);
bool is_sequence_display(const Node& node);
bool is_name(const Node& node, std::string_view name);
/// A number as written, with or without a sign.
bool is_number(const Node& node);
bool is_docstring(const Node& statement);
/// Whether the node is a call of `print`.
bool is_print(const Node& node);

/// Whether the node is assigned to: by `=`, `+=`, `for` or `as`, alone or in a tuple.
bool is_target(const Node& node);
/// Whether a name is read. The target of `+=` is.
bool is_read(const Node& node);
/// The first of these uses of a variable that reads it, or null.
const Node* first_read(const Nodes& uses);
/// The lambda, comprehension or function that makes a name its own, if one lies within `limit`.
const Node* inner_binder(const Node& name, const Node& limit);
/// Where `name` occurs below `root` and means the variable that it means at `root`.
Nodes occurrences(const Node& root, std::string_view name);
/// The parameters of a function and the names that it assigns, but for those declared `global`.
NameSet locals_of(const Node& function);

/// Whether the node is the `f` of `f(x)`.
bool is_callee(const Node& node);
/// The node's parent, or for a keyword's value, the call.
const Node& user_of(const Node& node);
/// "assign" for a call of `tf.assign` or of `v.assign`; "" if the node is no such call.
std::string_view callee_name(const Node& node);
/// The `v` of `v.assign(x)`, or null.
const Node* receiver(const Node& call);
/// "tf" for `tf.nn.relu(x)[0]`; "" if the expression does not start with a name.
std::string_view root_name(const Node& expression);
/// The argument at `position` or named `keyword`, or null.
const Node* argument(const Node& call, size_t position, std::string_view keyword = {});
inline constexpr size_t kKeywordOnly = SIZE_MAX;
/// The name that a statement `name = ...` assigns, or "".
std::string_view assigned_name(const Node& statement);

}  // namespace graphloop::advice
