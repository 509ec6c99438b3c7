// What each name in a file stands for: whose variable it is, and which imported symbol, if any.
#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "python/syntax/tree.h"

namespace graphloop::python {

// Whether the node is assigned to or deleted, alone or in a tuple.
bool is_target(const Node& node);
// The name that a kName, kParameter, kFunction, kClass or kAlias binds.
std::string_view bound_name(const Node& binding);

class Symbols {
 public:
  // The file must have parsed, and must outlive this.
  explicit Symbols(const SourceFile& file);
  // The same, made once for a tree and kept with it.
  static const Symbols& in(const SourceFile& file);

  // The qualified name of an expression, whatever it was imported as: "tensorflow.nn.relu",
  // "builtins.range". It is "" for the program's own values. Where `tf`, `np` or `numpy` is used
  // and never bound, it is the module that everyone means by it.
  std::string of(const Node& expression) const { return resolve(expression, 0); }

  // The function, lambda, comprehension, class or module whose variable `name` is at `place`.
  const Node& owner(const Node& place, std::string_view name) const;
  // All that binds a variable, in the order of the text: kName, kParameter, kFunction, kClass and
  // kAlias nodes.
  std::span<const Node* const> bindings(const Node& owner, std::string_view name) const;

 private:
  using Variable = std::pair<const Node*, std::string_view>;

  void bind(const Node& binding);
  std::string resolve(const Node& expression, int depth) const;
  std::string resolve_unbound(const std::string& name) const;

  const Node& root_;
  std::map<Variable, std::vector<const Node*>> bindings_;
  std::map<Variable, NodeKind> declared_;  // kGlobal or kNonlocal.
  std::string starred_;                    // The last module of a `from ... import *`.
};

}  // namespace graphloop::python
