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
#include "python/syntax/place.h"

namespace graphloop::python {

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
