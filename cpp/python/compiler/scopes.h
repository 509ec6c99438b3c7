// Works out where each variable of a file lives. A unit is what gets a frame: a module, function,
// class body or generator expression. Other comprehensions are scopes within a unit's frame.
#pragma once

#include <deque>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "python/compiler/code.h"
#include "python/syntax/tree.h"

namespace graphloop::python {

class ScopeTable;

struct Variable {
  Unit* unit = nullptr;
  int slot = 0;
  bool captured = false;  // An inner unit uses it, so its slot holds a Cell.
};

struct Scope {
  enum class Kind : uint8_t { kModule, kClass, kFunction, kComprehension };

  Kind kind;
  Scope* parent;
  Unit* unit;
  std::unordered_map<std::string_view, Variable> variables;
  std::unordered_set<std::string_view> class_names;  // Bound in a class body.
  std::unordered_set<std::string_view> globals;
  std::unordered_set<std::string_view> nonlocals;

  // Null for a global or a name of this class body.
  Variable* find(std::string_view name);
};

// Parameters take the first slots, in source order.
struct Signature {
  int positional_only = 0;
  int positional = 0;  // Those above included.
  int count = 0;
  int defaults = 0;         // Keyword-only ones included.
  int var_positional = -1;  // Slots, or -1.
  int var_keyword = -1;
};

struct Unit {
  // A cell that comes from the enclosing unit.
  struct Capture {
    const Variable* variable;
    int outer_slot;
    int slot;
  };

  ScopeTable* table = nullptr;
  const SourceFile* file = nullptr;
  const Node* node = nullptr;
  Unit* parent = nullptr;
  Scope* scope = nullptr;
  std::string name;
  std::string qualified_name;
  std::string_view class_name;  // Of the innermost class, for private names.
  Signature signature;
  bool is_generator = false;
  std::vector<std::string_view> slot_names;
  std::vector<int> cells;  // Slots that get a new Cell on entry.
  std::vector<Capture> captures;

  // Each is compiled when first needed.
  std::unique_ptr<Code> plain;
  std::unique_ptr<Code> staged;
  Value code_object;  // `__code__`

  // A `def` or a `lambda`.
  bool is_function() const { return scope->kind == Scope::Kind::kFunction; }
  // The slot through which this unit reaches a variable of its own or of an enclosing unit.
  int slot_of(Variable& variable);
};

class ScopeTable {
 public:
  // Throws SyntaxFault for a `nonlocal` with nothing to refer to, and the like.
  explicit ScopeTable(const SourceFile& file);

  Unit& module() { return units_.front(); }
  // Of a function, lambda, class or comprehension.
  Scope& scope_of(const Node& node) const { return *by_node_.at(&node); }

 private:
  class Builder;

  std::deque<Unit> units_;
  std::deque<Scope> scopes_;
  std::unordered_map<const Node*, Scope*> by_node_;
};

// Within a class, `__name` is private: it stands for `_Class__name`.
std::string member_name(std::string_view class_name, std::string_view name);

// The variable through which methods know their class.
inline constexpr std::string_view kClassVariable = "__class__";

}  // namespace graphloop::python
