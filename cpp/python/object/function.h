// The things that can be called, and the modules that hold them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "python/object/dict.h"
#include "python/object/native.h"
#include "python/object/value.h"

namespace graphloop::python {

struct Node;
struct Scope;
struct SourceFile;
struct Unit;

// A variable shared with an inner function.
class Cell final : public Object {
 public:
  static const TypeSpec kType;
  Value value;
};

// A `def` or `lambda`. Python sees `__name__`, `__qualname__`, `__module__`, `__doc__`,
// `__defaults__`, `__kwdefaults__`, `__annotations__` (as source text), `__globals__`, and a
// `__code__` with `co_name`, `co_varnames`, `co_argcount`, `co_posonlyargcount`,
// `co_kwonlyargcount`, `co_flags`, `co_filename` and `co_firstlineno`.
class Function final : public Object {
 public:
  static const TypeSpec kType;
  Function(Unit& unit, Ref<Dict> globals);

  // Its definition, which is the same for each function that one `def` makes.
  const Node& node() const;
  const SourceFile& file() const;
  bool is_generator() const;

  Unit& unit;
  const Ref<Dict> globals;
  std::string name;
  std::string qualified_name;
  std::vector<Value> defaults;  // Of the last positional parameters.
  Ref<Dict> keyword_defaults;   // May be null.
  std::vector<Value> closure;   // Cells.
};

// In a class it binds as a method, like a Function; anywhere else it is a plain callable.
class NativeFunction final : public Object {
 public:
  static const TypeSpec kType;
  explicit NativeFunction(const FunctionSpec& spec, Value captured = {})
      : spec(spec), captured(std::move(captured)) {}

  const FunctionSpec spec;  // The text of its name outlives the run.
  const Value captured;     // For closures: `args.callee().captured`.
  Type* owner = nullptr;    // The class that it was defined in, if any.
};

class BoundMethod final : public Object {
 public:
  static const TypeSpec kType;
  BoundMethod(Value function, Value self) : function(std::move(function)), self(std::move(self)) {}
  const Value function;
  const Value self;
};

// Its globals are its `attributes()`. A global `__getattr__(name)` supplies missing attributes.
class Module final : public Object {
 public:
  static const TypeSpec kType;
  explicit Module(std::string name) : name(std::move(name)) {}

  void set(std::string_view attribute, Value value) {
    ensure_attributes().set_name(attribute, std::move(value));
  }
  void define(std::span<const FunctionSpec> functions);

  const std::string name;
};

}  // namespace graphloop::python
