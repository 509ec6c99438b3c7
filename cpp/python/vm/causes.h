// The cause of an exception that nothing caught.
#pragma once

#include <string_view>

#include "base/cause.h"
#include "python/object/value.h"

namespace graphloop::python {

// What was stated where it was raised, or else what its class tells. An ImportError, a NameError,
// an OSError and their like are missing input. A NotImplementedError is unsupported, unless the
// program raised it, or an abstract method did, which gives no message.
Cause cause_of(Vm& vm, const Value& exception);

// Whether Python 2 or 3 comes with a module of this name that graphloop lacks.
bool is_lacking_standard_module(std::string_view name);

// Whether the value is a module that graphloop provides.
bool is_library_module(const Value& value);

}  // namespace graphloop::python
