// The standard modules that are written in C++. The rest are in lib/.
#pragma once

#include <initializer_list>
#include <string_view>

#include "python/python.h"

namespace graphloop::python {

extern const ModuleSpec kFilesModule;
extern const ModuleSpec kMathModule;
extern const ModuleSpec kRandomModule;
extern const ModuleSpec kRunModule;
extern const ModuleSpec kSysModule;
extern const ModuleSpec kTimeModule;

// What the program has put in `sys.stdout`; empty while that is the run's own output.
Value replaced_stdout(Vm& vm);
// `sys.exit`.
Value exit_program(Vm& vm, const Args& args);

// The body of a native module's `__getattr__`: each of `names` is found in the embedded module
// `home`, which is not parsed until then.
inline Value lazy_attribute(Vm& vm, const Args& args, std::string_view home,
                            std::initializer_list<std::string_view> names) {
  args.expect(1);
  for (const std::string_view name : names) {
    if (name == to_text(vm, args[0])) return get_attr(vm, import_module(vm, home), name);
  }
  return {};
}

}  // namespace graphloop::python
