// Which variables a piece of code reads and assigns, and where each is live.
#pragma once

#include <set>
#include <string>
#include <unordered_map>

#include "python/syntax/tree.h"

namespace graphloop::python {

using NameSet = std::set<std::string, std::less<>>;

// The variables of the enclosing scope that a node touches. An inner function, class or
// comprehension counts as reading its free variables; its own variables do not appear.
struct NameUse {
  NameSet read;      // `x += 1` both reads and assigns x; `a.b = 1` reads a.
  NameSet assigned;  // By any binding: `=`, `for`, `as`, `import`, `def`, `del`, `:=`.
  // Attribute and subscript targets that have a `path_of`, in source order: `self.x`, `d['k']`.
  std::vector<const Node*> assigned_paths;
};
NameUse names_in(const Node& node);
// The names that an assignment to `target` binds.
NameSet names_bound_by(const Node& target);
// The name that a kAlias binds.
std::string_view imported_name(const Node& alias);

// "a", "a.b", "a[0]", "a['k'].c" or "a[i]" for such an expression, and "" for any other.
std::string path_of(const Node& node);

// Live variables: those whose value may still be read. What an inner function reads stays live
// from its definition on, and names declared `global` or `nonlocal` are live throughout.
class Liveness {
 public:
  // `scope` is a kModule, kFunction or kClass. Inner functions are not analysed.
  // AutoGraph takes a lambda to be called only where it stands: that is `lambdas_escape` false.
  explicit Liveness(const Node& scope, bool lambdas_escape = true);

  // For any statement of the scope. Before a loop's kBlock are those live at the start of a turn.
  const NameSet& before(const Node& statement) const { return sets_.at(&statement).before; }
  const NameSet& after(const Node& statement) const { return sets_.at(&statement).after; }

 private:
  class Analysis;
  struct Sets {
    NameSet before;
    NameSet after;
  };
  std::unordered_map<const Node*, Sets> sets_;
};

}  // namespace graphloop::python
