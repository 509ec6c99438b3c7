// Small questions about the syntax tree that rules and fixes share.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "advice/lists.h"
#include "advice/views.h"
#include "base/text.h"
#include "python/syntax/names.h"
#include "python/syntax/place.h"
#include "python/syntax/symbols.h"

namespace graphloop::advice {

using python::is_target;
using python::NameSet;
using python::path_of;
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
/// The function, lambda or module whose call evaluates the node. A class's body is part of the
/// code around it.
const Node& routine_of(const Node& node);
/// The node itself if it is a statement, else the nearest statement around it.
const Node& statement_of(const Node& node);
/// The statement of the module that holds the node.
const Node& top_level_statement(const Node& node);
/// The block of a loop, `with`, function, class or module.
const Node& body_of(const Node& compound);
/// The first statement of such a block that is not its docstring, unless that is all there is.
const Node& first_statement(const Node& compound);
/// The statement `offset` places after this one in its block, or null.
const Node* sibling(const Node& statement, int offset);
/// The class of which a function is an instance method, or null.
const Node* class_of_method(const Node& function);
/// What an instance method calls its object, or "" for any other node.
std::string_view self_of(const Node& function);
/// The `__init__` of a class, or null.
const Node* initializer_of(const Node& owner);
bool is_loop_statement(const Node& node);
bool is_comprehension(const Node& node);
bool is_sequence_display(const Node& node);
bool is_name(const Node& node, std::string_view name);
bool is_docstring(const Node& statement);
/// The value of a number as written, with or without a sign.
std::optional<double> number_of(const Node& node);
/// Whether two expressions are written alike, whatever their spacing and brackets.
bool same_code(const Node& a, const Node& b);

/// Whether a name is read. The target of `+=` is.
bool is_read(const Node& node);
/// Whether the node is a name, or an attribute of a method's object.
bool is_variable(const Node& node);
/// Where a name, or a path such as `self.state`, is written below `root`.
Nodes uses_of(const Node& root, std::string_view path);
/// The name that an attribute, item or call starts with: `a` of `a.b(x)[0]`. It may be null.
const Node* root_of(const Node& expression);
/// What an assignment gives this target, if that is written out, or null. For `+=` it is the
/// statement.
const Node* assigned_value(const Node& target);
/// The name that a statement `name = ...` assigns, or "".
std::string_view assigned_name(const Node& statement);

/// Whether the node is the `f` of `f(x)`.
bool is_callee(const Node& node);
/// The node's parent, or for a keyword's value, the call.
const Node& user_of(const Node& node);
/// The call that is all of an expression statement, or null.
const Node* call_in(const Node& statement);

}  // namespace graphloop::advice
