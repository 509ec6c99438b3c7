// Which assignment a variable's value comes from, within one loop or function. A variable is a
// name or an attribute of `self`. Order in the text stands for order in time, which is exact for
// straight code and for one turn of a loop; verification catches what that misses.
#pragma once

#include <string>
#include <vector>

#include "advice/syntax.h"

namespace graphloop::advice {

bool is_variable(const Node& node);
/// The variables that are read at or below `root`, but for those that it binds for itself.
Nodes variables_read(const Node& root);
/// Whether the statement is `name.append(...)` or `name.extend(...)`.
bool is_append(const Node& statement);

struct Binding {
  std::string name;       ///< "x" or "self.x"
  const Node* target;     ///< The variable, or a kParameter or kFunction.
  const Node* statement;  ///< Null for a parameter.
  uint32_t from;          ///< Where it takes effect.
};

class Bindings {
 public:
  /// `region` is a statement; for a function, its parameters and body.
  explicit Bindings(const Node& region);

  const std::vector<Binding>& all() const { return bindings_; }
  std::vector<const Binding*> of(std::string_view name) const;
  /// The last one before a use, or null. For a target that is not also read, its own.
  const Binding* reaching(const Node& variable) const;

 private:
  std::vector<Binding> bindings_;  ///< In order of `from`.
};

}  // namespace graphloop::advice
