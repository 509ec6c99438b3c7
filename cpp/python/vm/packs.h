// Gets the trees of embedded Python. A native build holds them all. In WebAssembly the table has
// only their paths, and the host fetches them in packs as they are first asked for.
#pragma once

#include <optional>
#include <string>

#include "base/embedded.h"

namespace graphloop::python {

// Nothing, while the host has yet to fetch it. The run then waits, and asks again at its next step.
// A host that cannot get it drops the job, so that no program or sketch sees the failure.
std::optional<std::string> read_tree(const EmbeddedFile& file);

}  // namespace graphloop::python
