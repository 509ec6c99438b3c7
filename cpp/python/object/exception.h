// Python exceptions, and how C++ raises and inspects them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/cause.h"
#include "base/origin.h"
#include "python/object/builtin_types.h"
#include "python/object/value.h"

namespace graphloop::python {

struct Node;
struct SourceFile;

// A place in a program: the expression or statement that a frame is running.
struct Place {
  const SourceFile* file = nullptr;
  const Node* node = nullptr;

  // The line that CPython reports: that of the method's name in a call chain, else the first.
  int line() const;
  // The name of the function or class around it, or "<module>".
  std::string_view function() const;
  Location location() const;
};

class Exception final : public Object {
 public:
  static const TypeSpec kType;  // BaseException

  Ref<Tuple> args;
  Value cause = Value::none();
  Value context = Value::none();
  bool suppress_context = false;
  std::vector<Place> traceback;  // The user frames that it has reached, innermost first.
  // For the report of an uncaught exception only, and not part of `str(exception)`.
  std::string hint;
  Location bad_syntax;
  std::optional<Cause> stated_cause;  // Unset where its class tells.
  Setting setting = Setting::kNone;
};

// Thrown by C++ to raise this very object. `Error` does for a class name and a message.
struct Raised {
  Value exception;
};

// An instance of an exception class, made without running its `__init__`.
Ref<Exception> make_exception(Type& type, std::vector<Value> args);
// Raises the class registered under `type` with one argument: `raise(vm, "KeyError", key)`.
[[noreturn]] void raise(Vm& vm, std::string_view type, Value argument);
// Whether `exception` is an instance of the class registered under `type`.
bool is_exception(Vm& vm, const Value& exception, std::string_view type);

// ". Did you mean: 'reduce_sum'?" for the candidate nearest to `name`, or "" when none is near.
std::string did_you_mean(std::string_view name, const std::vector<std::string>& candidates);

}  // namespace graphloop::python
