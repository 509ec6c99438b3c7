// A Python file compiled into the engine. cmake/embed.cmake writes one table of these a layer.
#pragma once

#include <span>
#include <string_view>

namespace graphloop {

struct EmbeddedFile {
  std::string_view path;  ///< Below the layer's lib folder: "collections/__init__.py".
  std::string_view text;  ///< Its packed tree. Under WebAssembly it is empty, and comes in a pack.
};

namespace python {
/// The files of cpp/python/lib, sorted by path.
std::span<const EmbeddedFile> embedded_library();
}  // namespace python

namespace modules {
/// The files of cpp/modules/lib, sorted by path.
std::span<const EmbeddedFile> embedded_library();
}  // namespace modules

}  // namespace graphloop
