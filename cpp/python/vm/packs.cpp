// Asks the host's `readTree` (web/engine/core.d.ts).
#include "python/vm/packs.h"

#ifdef __EMSCRIPTEN__
#include <emscripten/val.h>
#endif

namespace graphloop::python {

std::optional<std::string> read_tree(const EmbeddedFile& file) {
#ifdef __EMSCRIPTEN__
  const auto tree = emscripten::val::module_property("readTree")(std::string(file.path));
  if (tree.isUndefined()) return std::nullopt;
  return tree.as<std::string>();
#else
  return std::string(file.text);
#endif
}

}  // namespace graphloop::python
