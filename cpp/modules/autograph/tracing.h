// `_tracing`, the native half of what calls back into the program: control flow, tf.function,
// AutoGraph and gradients. Its Python half decides which nodes to make; see lib/_tracing.pyi.
#pragma once

#include "python/object/native.h"

namespace graphloop::modules {

extern const python::ModuleSpec kTracingModule;

}  // namespace graphloop::modules
