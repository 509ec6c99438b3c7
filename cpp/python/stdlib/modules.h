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

// Gives `module` the attributes `names` of the embedded module `home`, without parsing that yet.
void add_lazy_attributes(Vm& vm, Module& module, std::string_view home,
                         std::initializer_list<std::string_view> names);

}  // namespace graphloop::python
